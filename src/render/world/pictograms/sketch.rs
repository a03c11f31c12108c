//! A pen and a brush for drawing one pictogram in its own units.

use crate::{
    grid::Point,
    render::{
        colour::Rgb,
        drawing::{Ink, Line, LinePoint, Mark},
    },
    seed::Seed,
};

/// The opacity of the pen's ink, which lets a little of the paper through.
const INK_OPACITY: f32 = 0.92;

/// A pictogram being drawn. Its x runs from -1 on the left to 1 on the right, and its y from 0 at
/// the foot up to 1. Strokes lie over all washes.
pub struct Sketch {
    foot: Point,
    /// The pixels of one unit across and of one unit up.
    unit_px: Point,
    pen_px: f32,
    seed: Seed,
    pub ink: Rgb,
    washes: Vec<Mark>,
    strokes: Vec<Line>,
}

/// The point at these coordinates, for lists of them.
pub const fn at(x: f32, y: f32) -> Point {
    Point::new(x, y)
}

impl Sketch {
    pub fn new(foot: Point, unit_px: Point, pen_px: f32, seed: Seed, ink: Rgb) -> Self {
        Self { foot, unit_px, pen_px, seed, ink, washes: Vec::new(), strokes: Vec::new() }
    }

    /// Half the width and the height, in pens.
    pub fn size(&self) -> Point {
        self.unit_px * (1.0 / self.pen_px)
    }

    /// The next random number within `most` of 0.
    pub fn wobble(&mut self, most: f32) -> f32 {
        self.seed = self.seed.nth(0);
        most * self.seed.signed()
    }

    /// Fills a polygon.
    pub fn wash(&mut self, ring: impl IntoIterator<Item = Point>, ink: Ink) {
        let ring = ring.into_iter().map(|at| self.to_px(at)).collect();
        self.washes.extend(Mark::shape(&[ring], ink));
    }

    /// A line whose width in pens changes evenly through these values.
    pub fn stroke(&mut self, points: &[Point], widths: &[f32]) {
        let last = (points.len() - 1) as f32;
        let point = |(index, &at): (usize, &Point)| {
            let position = index as f32 / last * (widths.len() - 1) as f32;
            let pens = crate::grid::filter::linear(widths, position, |&width| width);
            LinePoint { at: self.to_px(at), width_px: pens * self.pen_px }
        };
        self.strokes.push(Line::new(points.iter().enumerate().map(point).collect()));
    }

    /// Puts the strokes so far under the washes that follow.
    pub fn dry(&mut self) {
        let lines = std::mem::take(&mut self.strokes);
        self.washes.push(Mark::Lines { lines, ink: Ink::new(self.ink, INK_OPACITY) });
    }

    pub fn finish(mut self) -> Vec<Mark> {
        self.dry();
        self.washes
    }

    fn to_px(&self, at: Point) -> Point {
        self.foot + Point::new(at.x * self.unit_px.x, -at.y * self.unit_px.y)
    }
}

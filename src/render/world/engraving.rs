//! The ornaments of the parchment style: waterlines and a compass rose.

use tiny_skia::{FillRule, Mask, Path, Transform};

use super::{contours, lattice::Lattice, projection::Projector, theme::Theme, viewport::Viewport};
use crate::{
    grid::{Point, Raster, Size, clearance, parallel},
    render::{
        drawing::{Ink, Lettering, Line, Mark},
        text::{Face, Fonts},
    },
};

/// Each waterline's distance from the shore in pens, and its opacity.
const WATERLINES: [(f32, f32); 5] =
    [(2.8, 0.55), (5.6, 0.42), (9.2, 0.3), (14.0, 0.2), (20.5, 0.12)];
/// From the middle of the rose to its farthest part, in pens.
pub const ROSE_RADIUS: f32 = 58.0;

/// Lines in the water that echo the shore, fainter as they spread.
pub fn waterlines(water: &Path, viewport: Viewport, theme: &Theme) -> Vec<Mark> {
    let pen = viewport.pen_px;
    let [width, height] =
        [viewport.width, viewport.height].map(|px| (px as f32 / pen) as usize + 2);
    let (Ok(size), Some(mut mask)) =
        (Size::new(width, height), Mask::new(width as u32, height as u32))
    else {
        return Vec::new();
    };
    mask.fill_path(water, FillRule::EvenOdd, false, Transform::from_scale(1.0 / pen, 1.0 / pen));
    // The outline of a projection is no shore.
    let is_open = Raster::from_fn(size, |x, y| {
        let is_beyond = |it: Projector| !it.holds(Point::new(x as f32, y as f32) * pen, -2.0 * pen);
        mask.data()[y * width + x] > 0 || viewport.projector.is_some_and(is_beyond)
    });
    let from_shore = clearance(&is_open);
    let pens = Lattice::new(size, [1, 1]);
    let from_shore = pens.heights(&from_shore, pens.whole().grown(3)).blurred().blurred();
    let waterline = |(distance, opacity): (f32, f32)| {
        let lines =
            contours::isolines(&from_shore, distance, |sample| pens.centre(sample) * pen, pen);
        let lines = lines.iter().map(|points| Line::uniform(points, 0.55 * pen)).collect();
        Mark::Lines { lines, ink: Ink::new(theme.water_ink, opacity) }
    };
    parallel::map(WATERLINES, waterline)
}

/// A star of eight points, each half dark and half light, in a double ring.
pub fn compass_rose(centre: Point, pen: f32, theme: &Theme, fonts: &Fonts) -> Vec<Mark> {
    let ink = Ink::solid(theme.ink);
    let toward = |turns: f32, pens: f32| {
        let (sin, cos) = libm::sincosf(turns * std::f32::consts::TAU);
        centre + Point::new(sin, -cos) * (pens * pen)
    };
    let circle = |pens: f32| (0..96).map(|step| toward(step as f32 / 96.0, pens)).collect();
    let tick = |step: u8| {
        let turns = f32::from(step) / 32.0;
        Line::uniform(&[toward(turns, 27.0), toward(turns, 30.5)], 0.6 * pen)
    };
    let mut marks = vec![
        Mark::outlines(&[circle(27.0), circle(30.5)], 0.6 * pen, ink),
        Mark::Lines { lines: (0..32).map(tick).collect(), ink },
    ];
    for (first_turn, length, waist) in [(0.125, 26.0, 6.0), (0.0, 42.0, 8.0)] {
        for turns in (0..4).map(|quarter| first_turn + quarter as f32 / 4.0) {
            let half = |side: f32| vec![centre, toward(turns, length), toward(turns + side, waist)];
            marks.extend(Mark::shape(&[half(-0.125)], Ink::solid(theme.paper)));
            marks.extend(Mark::shape(&[half(0.125)], ink));
            marks.push(Mark::outlines(&[half(-0.125), half(0.125)], 0.6 * pen, ink));
        }
    }
    let font = fonts.font(Face::Bold, 15.0 * pen);
    let start = toward(0.0, 46.0) - Point::new(0.5 * font.width_px("N"), 0.0);
    marks.extend(Lettering::horizontal("N", font, start, ink));
    marks
}

//! Lines, shapes and lettering in pixel coordinates, to paint or to write as vectors.

mod band;
pub mod polyline;

use std::ops::{Add, Mul};

use tiny_skia::{LineJoin, Path, PathBuilder, Stroke};

use super::{
    colour::Rgb,
    text::{Face, Font, Image, Shapes},
};
use crate::grid::Point;
pub use band::{BAND_ROWS, Band, in_bands, page};

/// Something drawn.
#[derive(Clone, Debug)]
pub enum Mark {
    /// Lines in one ink, which is no darker where they cross.
    Lines { lines: Vec<Line>, ink: Ink },
    /// A shape, filled by the even-odd rule.
    Shape { outline: Path, ink: Ink },
    /// Text.
    Text(Box<Lettering>),
}

impl Mark {
    /// The shape within these rings, if there are any.
    pub fn shape(rings: &[Vec<Point>], ink: Ink) -> Option<Self> {
        Some(Self::Shape { outline: path_of(rings)?, ink })
    }

    /// A rectangle between two opposite corners.
    pub fn rectangle(from: Point, to: Point, ink: Ink) -> Option<Self> {
        Self::shape(&[polyline::rectangle(from, to)], ink)
    }

    /// The outlines of these rings.
    pub fn outlines(rings: &[Vec<Point>], width_px: f32, ink: Ink) -> Self {
        let closed = |ring: &Vec<Point>| Line::uniform(ring.iter().chain(ring.first()), width_px);
        Self::Lines { lines: rings.iter().map(closed).collect(), ink }
    }
}

/// Marks that belong together, under a name that a drawing program shows.
#[derive(Clone, Debug)]
pub struct Layer {
    pub name: &'static str,
    pub marks: Vec<Mark>,
}

impl Layer {
    pub fn new(name: &'static str, marks: impl IntoIterator<Item = Mark>) -> Self {
        Self { name, marks: marks.into_iter().collect() }
    }
}

/// A colour that may let what is beneath show.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ink {
    pub colour: Rgb,
    pub opacity: f32,
}

impl Ink {
    pub const fn new(colour: Rgb, opacity: f32) -> Self {
        Self { colour, opacity }
    }

    pub const fn solid(colour: Rgb) -> Self {
        Self::new(colour, 1.0)
    }
}

/// A point of a line, and the line's width there.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LinePoint {
    pub at: Point,
    pub width_px: f32,
}

impl Add for LinePoint {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self { at: self.at + other.at, width_px: self.width_px + other.width_px }
    }
}

impl Mul<f32> for LinePoint {
    type Output = Self;
    fn mul(self, factor: f32) -> Self {
        Self { at: self.at * factor, width_px: self.width_px * factor }
    }
}

/// A line with round ends, whose width may change along it.
#[derive(Clone, Debug)]
pub struct Line {
    points: Vec<LinePoint>,
    /// The corners of a box that holds all its ink.
    bounds: [Point; 2],
}

impl Line {
    pub fn new(points: Vec<LinePoint>) -> Self {
        let [from, to] = Point::bounds(points.iter().map(|point| point.at));
        let widest_px = points.iter().map(|point| point.width_px).fold(0.0, f32::max);
        let margin = Point::new(widest_px, widest_px);
        Self { points, bounds: [from - margin, to + margin] }
    }

    /// A line of one width.
    pub fn uniform<'a>(points: impl IntoIterator<Item = &'a Point>, width_px: f32) -> Self {
        Self::new(points.into_iter().map(|&at| LinePoint { at, width_px }).collect())
    }

    pub fn points(&self) -> &[LinePoint] {
        &self.points
    }
}

/// A line of text on a baseline that may curve.
#[derive(Clone, Debug)]
pub struct Lettering {
    pub text: String,
    pub face: Face,
    pub size_px: f32,
    pub tracking_px: f32,
    /// It runs from the text's left end to its right. Two points make it straight.
    pub baseline: Vec<Point>,
    pub ink: Ink,
    /// The outline that sets the letters off from a busy background.
    pub halo: Option<Ink>,
    pub shapes: Shapes,
    halo_outline: Option<Path>,
    /// The images of `shapes`, reduced for painting.
    images: Vec<Image>,
}

impl Lettering {
    /// The width of the stroke around the letters that makes their halo, in ems.
    pub const HALO_WIDTH: f32 = 0.23;

    /// The mark, unless the text is blank.
    pub fn mark(
        text: &str,
        font: Font,
        baseline: Vec<Point>,
        ink: Ink,
        halo: Option<Ink>,
    ) -> Option<Mark> {
        let shapes = font.set(text, |along| polyline::point_at(&baseline, along));
        if shapes.outline.is_none() && shapes.images.is_empty() {
            return None;
        }
        let Font { face, size_px, tracking_px, .. } = font;
        let width = Self::HALO_WIDTH * size_px;
        let stroke = Stroke { width, line_join: LineJoin::Round, ..Stroke::default() };
        Some(Mark::Text(Box::new(Self {
            text: text.to_owned(),
            halo_outline: halo.and_then(|_| shapes.outline.as_ref()?.stroke(&stroke, 1.0)),
            images: shapes.images.iter().map(Image::reduced).collect(),
            face,
            size_px,
            tracking_px,
            baseline,
            ink,
            halo,
            shapes,
        })))
    }

    /// Level text without a halo, whose baseline starts at a point.
    pub fn horizontal(text: &str, font: Font, start: Point, ink: Ink) -> Option<Mark> {
        let end = start + Point::new(font.width_px(text), 0.0);
        Self::mark(text, font, vec![start, end], ink, None)
    }
}

/// One path of closed rings, if there are any.
pub fn path_of(rings: &[Vec<Point>]) -> Option<Path> {
    let mut path = PathBuilder::new();
    for (first, rest) in rings.iter().filter_map(|ring| ring.split_first()) {
        path.move_to(first.x, first.y);
        rest.iter().for_each(|point| path.line_to(point.x, point.y));
        path.close();
    }
    path.finish()
}

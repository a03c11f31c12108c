//! Drawing a mountain, a hill and a dune. The light comes from the left.
//!
//! The numbers here are coordinates within a [`Sketch`], and widths in pens.

use super::sketch::{Sketch, at};
use crate::{
    grid::{Point, filter::linear},
    render::{
        colour::Rgb,
        drawing::{Ink, polyline},
    },
};

const SHADE: Rgb = Rgb::hex(0x8a6a44);
const SUNLIT: Rgb = Rgb::hex(0xfff8e2);
const SNOW: Rgb = Rgb::hex(0xfffef8);
const SAND: Rgb = Rgb::hex(0xc89448);
/// The pens between the strokes that shade a slope.
const HATCH_SPACING: f32 = 1.9;

/// Two flanks, a ridge that zigzags down between them, and hatching on the side in shadow.
pub fn mountain(sketch: &mut Sketch, paper: Rgb, has_snow: bool) {
    let apex = at(sketch.wobble(0.16), 1.0);
    let [left, right] = [-1.0, 1.0].map(|side| flank(sketch, apex, side));
    let turn = sketch.wobble(1.0).signum();
    let bends = [(0.07, 0.76), (-0.06, 0.56), (0.1, 0.33), (-0.02, 0.14), (0.06, -0.06)];
    let bends = bends.map(|(x, y)| {
        let x = apex.x * y + x * turn + 0.08 * (1.0 - y) + sketch.wobble(0.04);
        at(x, y + sketch.wobble(0.04))
    });
    let ridge = Vec::from_iter([apex].into_iter().chain(bends));

    let base = [at(0.5, -0.06), at(0.0, -0.1), at(-0.5, -0.06)];
    let body = left.iter().rev().chain(&right).chain(&base).copied();
    sketch.wash(body, Ink::solid(paper));
    let lit = left[..5].iter().rev().chain(&ridge[..5]).copied();
    sketch.wash(lit, Ink::new(SUNLIT, 0.4));
    if has_snow {
        let edge = [right[2], at(0.2, 0.66), ridge[2], at(-0.1, 0.64), at(-0.2, 0.48), left[2]];
        sketch.wash([left[1], apex, right[1]].into_iter().chain(edge), Ink::solid(SNOW));
    }
    let shadow = right.iter().rev().chain(&ridge).copied().chain([at(0.45, 0.08)]);
    sketch.wash(shadow, Ink::new(SHADE, 0.42));

    let weight = (sketch.size().y / 20.0).sqrt();
    sketch.stroke(&left, &[1.15 * weight, 0.95 * weight, 0.2]);
    sketch.stroke(&right, &[1.3 * weight, 1.35 * weight, 0.25]);
    sketch.stroke(&ridge, &[1.0 * weight, 0.8 * weight, 0.15]);
    let count = (0.85 * sketch.size().y / HATCH_SPACING) as usize;
    for index in 1..count {
        let down = index as f32 / count as f32;
        let start = along(&ridge, 0.92 * down);
        let length = (0.1 + 0.42 * down + sketch.wobble(0.08)).min(0.06 + 0.9 * (start.y + 0.05));
        sketch.stroke(&[start, start + at(0.95 * length, -length * 0.8)], &[0.62, 0.12]);
    }
    // A spur on each flank.
    sketch.stroke(&[left[3], left[3] + at(0.1, -0.14), left[3] + at(0.05, -0.28)], &[0.6, 0.1]);
    sketch.stroke(&[right[3], right[3] + at(-0.04, -0.14), right[3] + at(0.06, -0.3)], &[0.7, 0.1]);
}

/// The skyline from the apex down to one side. It is steepest at the top, and may have a shoulder.
fn flank(sketch: &mut Sketch, apex: Point, side: f32) -> [Point; 7] {
    let plain = [
        (0.0, 1.0),
        (0.13, 0.83),
        (0.29, 0.6),
        (0.45, 0.46),
        (0.62, 0.25),
        (0.82, 0.1),
        (1.05, 0.0),
    ];
    let shouldered = [
        (0.0, 1.0),
        (0.14, 0.8),
        (0.31, 0.55),
        (0.45, 0.6),
        (0.65, 0.29),
        (0.84, 0.11),
        (1.05, 0.0),
    ];
    let points = if sketch.wobble(1.0) > 0.25 { shouldered } else { plain };
    points.map(|(x, y)| {
        let rough = if x == 0.0 { 0.0 } else { 0.03 };
        at(apex.x * y + side * x + sketch.wobble(rough), y + sketch.wobble(rough))
    })
}

/// One rounded stroke, with a little shade under its right end.
pub fn hill(sketch: &mut Sketch, paper: Rgb) {
    let lean = sketch.wobble(0.14);
    let corners = [
        at(-1.1, 0.0),
        at(-0.7, 0.3),
        at(lean - 0.3, 1.08),
        at(lean + 0.3, 1.08),
        at(0.75, 0.3),
        at(1.1, 0.02),
    ];
    let skyline = polyline::chaikin_line(&polyline::chaikin_line(&corners));
    sketch.wash(skyline.iter().copied(), Ink::solid(paper));
    let shadow = skyline[skyline.len() / 2..].iter().copied().chain([at(0.3, 0.0), at(0.3, 0.5)]);
    sketch.wash(shadow, Ink::new(SHADE, 0.3));
    sketch.stroke(&skyline, &[0.2, 0.8, 1.05, 0.25]);
    for share in [0.58, 0.67, 0.76] {
        let start = along(&skyline, share);
        sketch.stroke(&[start, start + at(-0.1, -0.6 * start.y - 0.1)], &[0.5, 0.12]);
    }
}

/// A long windward slope, and a curved slip face in shadow.
pub fn dune(sketch: &mut Sketch, paper: Rgb) {
    let crest = at(0.2 + sketch.wobble(0.15), 1.0);
    let windward = polyline::chaikin_line(&[at(-1.1, 0.05), at(-0.5, 0.25), at(-0.1, 0.85), crest]);
    let lee = polyline::chaikin_line(&[crest, at(0.6, 0.35), at(1.1, 0.1)]);
    let brink =
        polyline::chaikin_line(&[crest, at(crest.x - 0.15, 0.4), at(0.4, 0.0), at(0.15, -0.45)]);
    sketch.wash(windward.iter().chain(&lee).copied(), Ink::new(paper, 0.6));
    sketch.wash(lee.iter().rev().chain(&brink).copied(), Ink::new(SAND, 0.45));
    sketch.ink = sketch.ink.towards(SAND, 0.45);
    sketch.stroke(&windward, &[0.15, 0.7]);
    sketch.stroke(&lee, &[0.7, 0.15]);
    sketch.stroke(&brink, &[0.6, 0.15]);
}

/// The point at a share of the way through a list of points.
fn along(points: &[Point], share: f32) -> Point {
    let position = share * (points.len() - 1) as f32;
    at(linear(points, position, |it| it.x), linear(points, position, |it| it.y))
}

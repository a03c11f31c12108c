//! Drawing trees, reeds and grass. The light comes from the left.
//!
//! The numbers here are coordinates within a [`Sketch`], and widths in pens.

use super::sketch::{Sketch, at};
use crate::{
    grid::Point,
    render::{
        colour::Rgb,
        drawing::{Ink, polyline},
    },
};

const LEAF: Rgb = Rgb::hex(0x909a5e);
const NEEDLE: Rgb = Rgb::hex(0x6c8864);
const DARK_LEAF: Rgb = Rgb::hex(0x34441e);
const MARSH_WATER: Rgb = Rgb::hex(0x3c6468);

/// A crown of round lobes on a short trunk.
pub fn broadleaf(sketch: &mut Sketch, paper: Rgb) {
    const LOBES: usize = 6;
    let turn = sketch.wobble(0.08);
    let point = |step: usize| {
        let radius = [0.84, 1.0, 1.0][step % 3];
        let way = Point::heading(turn - 0.25 + step as f32 / (3 * LOBES) as f32) * radius;
        at(way.x, 0.62 + 0.39 * way.y)
    };
    let crown = Vec::from_iter((0..=3 * LOBES).map(point));
    let green = paper.towards(LEAF, 0.56 + sketch.wobble(0.14));
    sketch.ink = sketch.ink.towards(DARK_LEAF, 0.5);
    sketch.wash(crown.iter().copied(), Ink::solid(green));
    let shadow = crown[..8].iter().copied().chain([at(0.35, 0.58), at(-0.1, 0.4), crown[16]]);
    sketch.wash(shadow, Ink::new(DARK_LEAF, 0.3));
    sketch.stroke(&crown, &[0.7, 0.75, 0.45, 0.4, 0.7]);
    sketch.stroke(&[at(0.0, 0.3), at(0.0, 0.0)], &[0.75, 0.9]);
}

/// Three tiers of branches.
pub fn conifer(sketch: &mut Sketch, paper: Rgb) {
    let right = [
        at(0.0, 1.0),
        at(0.5, 0.66),
        at(0.26, 0.66),
        at(0.78, 0.4),
        at(0.44, 0.4),
        at(1.0, 0.15),
        at(0.0, 0.17),
    ];
    let left = right.map(|it| at(-it.x, it.y));
    let green = paper.towards(NEEDLE, 0.68 + sketch.wobble(0.12));
    sketch.ink = sketch.ink.towards(DARK_LEAF, 0.5);
    sketch.wash(right.into_iter().chain(left.into_iter().rev()), Ink::solid(green));
    sketch.wash(right, Ink::new(DARK_LEAF, 0.35));
    sketch.stroke(&left, &[0.45]);
    sketch.stroke(&right, &[0.5, 0.7]);
    sketch.stroke(&[at(0.0, 0.17), at(0.0, 0.0)], &[0.8]);
}

/// A leaning trunk, and fronds that droop from its top.
pub fn palm(sketch: &mut Sketch) {
    let top = at(sketch.wobble(0.25), 0.8);
    sketch.ink = sketch.ink.towards(DARK_LEAF, 0.8);
    sketch.stroke(&[at(0.0, 0.0), at(0.2 * top.x, 0.4), top], &[0.9, 0.6]);
    for (out, up) in
        [(-1.0, -0.2), (-0.85, 0.08), (-0.2, 0.24), (0.5, 0.2), (1.0, 0.0), (0.8, -0.24)]
    {
        let frond = [top, top + at(0.55 * out, 0.5 * up + 0.11), top + at(out, up)];
        sketch.stroke(&polyline::chaikin_line(&frond), &[0.5, 1.25, 0.2]);
    }
}

/// A flat crown on a forked trunk.
pub fn acacia(sketch: &mut Sketch, paper: Rgb) {
    let crown =
        polyline::chaikin_ring(&[at(-1.2, 0.6), at(-0.5, 1.02), at(0.5, 1.02), at(1.2, 0.6)]);
    sketch.wash(crown.iter().copied(), Ink::solid(paper.towards(LEAF, 0.75)));
    sketch.stroke(&Vec::from_iter(crown.iter().chain(crown.first()).copied()), &[0.5]);
    sketch.stroke(&[at(0.0, 0.0), at(0.0, 0.28), at(-0.35, 0.6)], &[0.8, 0.45]);
    sketch.stroke(&[at(0.0, 0.28), at(0.35, 0.6)], &[0.6, 0.45]);
}

/// A tuft that stands in lines of water.
pub fn reeds(sketch: &mut Sketch) {
    sketch.ink = sketch.ink.towards(MARSH_WATER, 0.7);
    tuft(sketch, &[(-0.6, 0.5), (-0.3, 0.8), (0.0, 1.0), (0.3, 0.8), (0.6, 0.5)]);
    sketch.stroke(&[at(-1.0, 0.0), at(0.0, 0.0), at(1.0, 0.0)], &[0.25, 0.6, 0.25]);
    let shift = sketch.wobble(0.3);
    sketch.stroke(&[at(shift - 0.5, -0.38), at(shift + 0.5, -0.38)], &[0.4]);
}

pub fn grass(sketch: &mut Sketch) {
    sketch.ink = sketch.ink.towards(LEAF, 0.55);
    tuft(sketch, &[(-0.9, 0.7), (0.0, 1.0), (0.9, 0.7)]);
}

fn tuft(sketch: &mut Sketch, tips: &[(f32, f32)]) {
    for &(x, y) in tips {
        sketch.stroke(&[at(0.55 * x, 0.0), at(x, y)], &[0.6, 0.25]);
    }
}

//! Lines of equal height.

use super::{
    backdrop::Backdrop,
    lattice::{Lattice, Plane, Sample},
    projection::Projector,
    relief::Relief,
    scale::round_down,
    trace::{self, Crossing},
    viewport::Viewport,
};
use crate::{
    grid::{Point, parallel},
    render::{
        colour::Rgb,
        drawing::{Ink, Line, Mark, polyline},
    },
    world::World,
};

/// On steep land, contours are at least this many pens apart.
const CLOSEST: f32 = 2.0;
/// The interval is chosen for about this many levels at most, which bounds the work.
const MOST_LEVELS: f32 = 150.0;
/// Every fifth contour is heavier, and carries its height.
const INDEX_EVERY: i64 = 5;

/// The width of an index contour, in pens.
const INDEX_WIDTH: f32 = 0.95;
/// The width of the contours between those, in pens.
const INTERMEDIATE_WIDTH: f32 = 0.45;
/// Detail that blurring took out is restored in proportion to a cell's side over this many pens.
const FULL_DETAIL_CELL: f32 = 6.0;
/// The most that is restored, so that contours are always smoothed a little.
const MOST_DETAIL: f32 = 0.7;
/// Contours are traced this share of their interval too low.
const LEVEL_OFFSET: f32 = 1e-3;
/// A contour of no more than this many pens is only a speck, and is left out.
const SHORTEST: f32 = 9.0;

pub struct Contour {
    pub height_m: f32,
    pub is_index: bool,
    /// In pixels.
    pub points: Vec<Point>,
}

/// The contours that show in a picture.
pub struct Contours {
    pub interval_m: f32,
    pub lines: Vec<Contour>,
}

impl Contours {
    pub const INK: Ink = Ink::new(Rgb::hex(0xa8642c), 0.8);
    pub const LABEL_COLOUR: Rgb = Rgb::hex(0x80400e);

    pub fn new(Backdrop { world, viewport, relief, .. }: &Backdrop) -> Self {
        let interval_m = interval_m(relief, *viewport);
        Self { interval_m, lines: of_land(world, *viewport, interval_m) }
    }

    pub fn mark(&self, pen_px: f32) -> Mark {
        let line = |it: &Contour| {
            Line::uniform(
                &it.points,
                pen_px * if it.is_index { INDEX_WIDTH } else { INTERMEDIATE_WIDTH },
            )
        };
        Mark::Lines { lines: self.lines.iter().map(line).collect(), ink: Self::INK }
    }
}

/// The round height between contours that suits the land and the scale.
fn interval_m(relief: &Relief, viewport: Viewport) -> f32 {
    let crowded_m = relief.steep * CLOSEST * viewport.pen_px * viewport.metres_per_px;
    let least_m = crowded_m.max((relief.land_m[1] - relief.land_m[0]) / MOST_LEVELS);
    round_down(2.0 * f64::from(least_m)) as f32
}

fn of_land(world: &World, viewport: Viewport, interval_m: f32) -> Vec<Contour> {
    let lattice = Lattice::of(viewport);
    let window = lattice.under(viewport).grown(4);
    let exact = lattice.heights(&world.water.ground_m, window);
    let blurred = exact.blurred();
    // Where cells are as small as pixels, their roughness is only noise.
    let roughness = (viewport.cell_side_px() / viewport.pen_px / FULL_DETAIL_CELL).min(MOST_DETAIL);
    let heights_m = Plane::from_fn(blurred.window(), |sample| match blurred[sample] {
        smooth if smooth.is_nan() => exact[sample],
        smooth => smooth + (exact[sample] - smooth) * roughness,
    });
    let Some((low_m, high_m)) = world.water.surface_m.range() else { return Vec::new() };
    let levels = Vec::from_iter(
        (low_m / interval_m).floor() as i64 + 1..=(high_m / interval_m).floor() as i64,
    );

    let place = |sample| lattice.centre(sample);
    let in_picture = |line: Vec<Point>| match viewport.projector.is_some_and(Projector::is_globe) {
        true => viewport.lines(line),
        false => vec![line.into_iter().map(|at| viewport.project(at)).collect()],
    };
    parallel::flat_map(&levels, |&level| {
        let height_m = (level as f64 * f64::from(interval_m)) as f32;
        // Heights in whole metres would put many samples exactly on the line.
        let lines = isolines(
            &heights_m,
            height_m - LEVEL_OFFSET * interval_m,
            place,
            viewport.cell_side_px(),
        );
        let lines = lines
            .into_iter()
            .flat_map(in_picture)
            .filter(|line| polyline::length(line) > SHORTEST * viewport.pen_px);
        lines.map(move |points| Contour { height_m, is_index: level % INDEX_EVERY == 0, points })
    })
}

/// The smooth lines along which a plane has a value. They break off at NaN and at its sides.
pub fn isolines(
    plane: &Plane<f32>,
    level: f32,
    place: impl Fn(Sample) -> Point,
    spacing_px: f32,
) -> Vec<Vec<Point>> {
    let point = |&Crossing { inside, outside }: &Crossing| {
        let lower =
            plane.window().contains(outside).then(|| plane[outside]).filter(|it| !it.is_nan())?;
        Some(
            place(inside)
                .towards(place(outside), (plane[inside] - level) / (plane[inside] - lower)),
        )
    };
    let passes = 0..polyline::chaikin_passes(spacing_px);
    let mut lines = Vec::new();
    for ring in trace::rings(plane, |value| value >= level) {
        let mut points: Vec<Option<Point>> = ring.iter().map(point).collect();
        if let Some(gap) = points.iter().position(Option::is_none) {
            points.rotate_left(gap);
            for part in points.split(Option::is_none).filter(|part| part.len() > 1) {
                let line = part.iter().flatten().copied().collect();
                lines.push(
                    passes.clone().fold(line, |line: Vec<_>, _| polyline::chaikin_line(&line)),
                );
            }
        } else {
            let ring = points.into_iter().flatten().collect();
            let mut ring =
                passes.clone().fold(ring, |ring: Vec<_>, _| polyline::chaikin_ring(&ring));
            ring.push(ring[0]);
            lines.push(ring);
        }
    }
    lines
}

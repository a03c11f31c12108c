//! Smooth outlines of the sea, the lakes, the salt pans and what is outside the map.
//!
//! Each point of an outline may slide only between the centres of the cells on its two sides. So
//! smoothing takes out the steps, but cannot close a strait or drown an islet.

use super::{
    lattice::{Lattice, Plane},
    projection::Projector,
    trace::{self, Crossing},
    viewport::Viewport,
};
use crate::{
    grid::{Point, Raster, parallel},
    hydro::{Cover, Water},
    render::drawing::polyline,
};

/// A block counts as water from this share of its cells, under a half so that narrow lakes last.
const LEAST_SHARE: f32 = 0.4;
const SMOOTHING_PASSES: usize = 10;
/// How close to a cell's centre an outline may come, as a share of the way to the next.
const LEEWAY: f32 = 0.06;
/// Smoothing would shrink a ring of fewer crossings to a speck.
const FEWEST_TO_SMOOTH: usize = 11;

/// The weight of an estimate from the depth and the rise on the two sides of a shore.
const SLOPED_WEIGHT: f32 = 0.3;
/// The weight of the midpoint, which is only a guess, where those are unknown.
const MIDPOINT_WEIGHT: f32 = 0.05;
/// Points start within these shares of their spans, so that a ring too small to smooth has some
/// area.
const LEAST_FIRST_SHARE: f32 = 0.3;
const MOST_FIRST_SHARE: f32 = 0.7;
/// The share of the way to its neighbours' middle that a point aims for. A full step would
/// oscillate.
const SMOOTHING_RATE: f32 = 0.7;
/// The same share for the last pass, in which points may leave their spans.
const FINAL_SMOOTHING_RATE: f32 = 0.4;

/// The rings, in pixels, around the cells whose cover is `wanted`.
pub fn outlines(
    water: &Water,
    cover: &Raster<Cover>,
    viewport: Viewport,
    wanted: impl Fn(Cover) -> bool + Sync,
) -> Vec<Vec<Point>> {
    outlines_over([&water.ground_m, &water.surface_m], cover, viewport, &wanted)
}

/// The same, given only the ground and the surface of the water.
pub fn outlines_over(
    [ground_m, surface_m]: [&Raster<f32>; 2],
    cover: &Raster<Cover>,
    viewport: Viewport,
    wanted: &(dyn Fn(Cover) -> bool + Sync),
) -> Vec<Vec<Point>> {
    let mut by_code = [false; 256];
    (0..=u8::MAX).filter_map(Cover::from_code).for_each(|it| by_code[it as usize] = wanted(it));
    let wanted = |cover: Cover| by_code[cover as usize];
    let lattice = Lattice::of(viewport);
    // With this margin, the sides of the window bend nothing that is in the picture.
    let window = lattice.under(viewport).grown(SMOOTHING_PASSES as i32 + 4);
    let share_at = |sample| lattice.mean(cover, sample, |cover| f32::from(wanted(cover)));
    let mut region = match lattice.step {
        [1, 1] => lattice.gather(cover, window, wanted),
        _ => Plane::from_fn(window, |sample| share_at(sample) >= LEAST_SHARE),
    };
    if viewport.projector.is_some_and(Projector::is_globe) {
        region = near_side(&region, lattice, viewport);
    }

    let estimate = |&Crossing { inside, outside }: &Crossing| {
        if lattice.step != [1, 1] {
            return Estimate::between(
                share_at(inside) - LEAST_SHARE,
                LEAST_SHARE - share_at(outside),
            );
        }
        let (wet, dry) = (lattice.cell(inside), lattice.cell(outside));
        let level_m = surface_m[wet];
        Estimate::between(level_m - ground_m[wet], ground_m[dry] - level_m)
    };
    let outline = |ring: Vec<Crossing>| {
        let estimates: Vec<_> = ring.iter().map(estimate).collect();
        let span = |it: &Crossing| [it.inside, it.outside].map(|sample| lattice.centre(sample));
        let spans: Vec<_> = ring.iter().map(span).collect();
        let smooth = smooth(&spans, &estimates);
        let rounded = (0..polyline::chaikin_passes(viewport.cell_side_px()))
            .fold(smooth, |ring, _| polyline::chaikin_ring(&ring));
        rounded.into_iter().map(|at| viewport.project_traced(at)).collect()
    };
    parallel::map_owned(trace::rings(&region, |inside| inside), outline)
}

/// The region without what lies far behind a globe.
fn near_side(region: &Plane<bool>, lattice: Lattice, viewport: Viewport) -> Plane<bool> {
    let window = region.window();
    Plane::from_rows(window, &|y, row| {
        let seen = viewport.near_side(lattice.centre((0, y)).y);
        for ((out, &is_inside), x) in row.iter_mut().zip(region.row(y)).zip(window.columns()) {
            *out = is_inside && seen.contains(&lattice.centre((x, y)).x);
        }
    })
}

/// Where along a crossing the shore seems to lie.
#[derive(Clone, Copy)]
struct Estimate {
    share: f32,
    /// Its weight against that of smoothness, which is 1.
    weight: f32,
}

impl Estimate {
    /// From how deep the water is on one side and how high the land on the other.
    fn between(depth: f32, rise: f32) -> Self {
        if depth > 0.0 && rise > 0.0 {
            Self { share: depth / (depth + rise), weight: SLOPED_WEIGHT }
        } else {
            Self { share: 0.5, weight: MIDPOINT_WEIGHT }
        }
    }
}

/// Slides each point along its span toward the line between its neighbours.
fn smooth(spans: &[[Point; 2]], estimates: &[Estimate]) -> Vec<Point> {
    let count = spans.len();
    let first_guess = |([from, to], estimate): (&[Point; 2], &Estimate)| {
        from.towards(*to, estimate.share.clamp(LEAST_FIRST_SHARE, MOST_FIRST_SHARE))
    };
    let mut points: Vec<_> = spans.iter().zip(estimates).map(first_guess).collect();
    if count < FEWEST_TO_SMOOTH {
        return points;
    }
    for _ in 0..SMOOTHING_PASSES {
        let slide = |index: usize| {
            let ([from, to], Estimate { share, weight }) = (spans[index], estimates[index]);
            let (aim, way) =
                (points[index].towards(between(&points, index), SMOOTHING_RATE), to - from);
            let smooth_share = (aim - from).dot(way) / way.dot(way);
            let share = (smooth_share + weight * share) / (1.0 + weight);
            from.towards(to, share.clamp(LEEWAY, 1.0 - LEEWAY))
        };
        points = (0..count).map(slide).collect();
    }
    // Points that their spans held back would still line up with the grid.
    (0..count)
        .map(|index| points[index].towards(between(&points, index), FINAL_SMOOTHING_RATE))
        .collect()
}

/// The middle of a point's neighbours on a ring.
fn between(ring: &[Point], index: usize) -> Point {
    ring[(index + ring.len() - 1) % ring.len()].towards(ring[(index + 1) % ring.len()], 0.5)
}

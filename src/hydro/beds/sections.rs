//! The shape of a wide river across its axis: its width, its pools and bars, and its banks.

use super::{
    Site,
    axis::{Axis, AxisPoint},
    profile::Stage,
};
use crate::{
    grid::{Point, smoothstep},
    hydro::Cover,
};

/// A bend has its full effect from this curvature on, per width.
const FULL_CURVATURE: f32 = 0.35;
/// A pool lies this many widths downstream of its bend's apex.
const POOL_LAG_WIDTHS: f32 = 0.6;
/// The deep line of a straight river still swings from side to side: by this share of a full bend's
/// effect, over this many widths.
const SWING: f32 = 0.8;
const SWING_WIDTHS: f32 = 2.5;
/// The depth and the width at a riffle and in a pool, as shares of the reach's own.
const DEPTHS: [f32; 2] = [0.65, 1.35];
const WIDTHS: [f32; 2] = [1.1, 0.88];
/// Each bank comes and goes by this share of the half width, over this many widths, and by a third
/// of that over a quarter of the length.
const UNEVENNESS: f32 = 0.19;
const UNEVENNESS_WIDTHS: f32 = 1.2;
/// A river of fewer cells across than the first figure has even banks, as it would otherwise look
/// like a string of beads. From the second on they are fully uneven.
const UNEVEN_CELLS: [f32; 2] = [2.5, 9.0];
/// No river has less than this many cells from its axis to a bank, so its cells touch by their sides.
const LEAST_HALF_CELLS: f32 = 0.8;
/// Between walls that rise from the first to the second of these shares of its width, a river narrows
/// to this share, and deepens to match.
const GORGE_WALLS: [f32; 2] = [0.05, 0.3];
const GORGE_WIDTH: f32 = 0.62;
/// A plunge pool is deeper by this share of its fall, up to this share of the width. It is up to this
/// share wider, and this many widths long.
const PLUNGE_DEPTH: f32 = 0.45;
const DEEPEST_PLUNGE_WIDTHS: f32 = 0.3;
const PLUNGE_WIDENING: f32 = 0.22;
const PLUNGE_WIDTHS: f32 = 1.1;
/// The mean slopes of a point bar, a plain bank and a cut bank.
const BANK_SLOPES: [f32; 3] = [0.05, 0.25, 0.8];
/// A bank is at least this many cells wide. It is no more than this many widths, unless it would
/// then be steeper than a cut bank.
const LEAST_BANK_CELLS: f32 = 2.0;
const WIDEST_BANK_WIDTHS: f32 = 0.6;

const SWING_NOISE: u64 = 1;
const BANK_NOISE: u64 = 2;

/// The river at a point of its axis. Pairs are left and right, looking downstream.
#[derive(Clone, Copy)]
pub(super) struct Section {
    pub at: Point,
    /// The unit direction toward the right bank.
    pub right: Point,
    /// The width that goes with its discharge.
    pub width_m: f32,
    pub stage: Stage,
    /// The mean depth here.
    pub depth_m: f32,
    /// From -1 in a full turn to the left, through 0 on a riffle, to 1 in one to the right.
    pub bend: f32,
    /// From the axis to the water's edge.
    pub half_m: [f32; 2],
    /// From the water's edge to where the land is as it was.
    pub bank_m: [f32; 2],
}

pub(super) fn along(site: &Site, axis: &Axis, profile: &[Stage]) -> Vec<Section> {
    let (bends, plunges) = (bends(site, axis), plunge_depths_m(axis, profile));
    let (widths_m, narrowings) =
        (axis.smoothed(&axis.map(|it| it.width_m), 2.0), gorges(site, axis));
    let fades = fades(site, axis);
    let section = |(index, point): (usize, &AxisPoint)| {
        let (stage, bend, plunge_m) = (profile[index], bends[index], plunges[index]);
        let width_m = widths_m[index];
        let liveliness = smoothstep(UNEVEN_CELLS[0], UNEVEN_CELLS[1], width_m / site.cell_m());
        let in_pool =
            |[riffle, pool]: [f32; 2]| riffle + (pool - riffle) * smoothstep(0.0, 1.0, bend.abs());
        let widening =
            in_pool(WIDTHS) + PLUNGE_WIDENING * plunge_m / (plunge_m + 2.0 * stage.depth_m);
        let half_m = [0, 1].map(|side| {
            let noise = |octave: u64, widths| {
                site.noise(BANK_NOISE + 2 * octave + side, point.at, widths * width_m)
            };
            let uneven = noise(0, UNEVENNESS_WIDTHS) + noise(1, UNEVENNESS_WIDTHS / 4.0) / 3.0;
            let share = 1.0 + (widening + UNEVENNESS * uneven - 1.0) * liveliness;
            (share * narrowings[index] * width_m / 2.0).max(LEAST_HALF_CELLS * site.cell_m())
        });
        let depth_m =
            (stage.depth_m * in_pool(DEPTHS) / narrowings[index] + plunge_m) * fades[index];
        let AxisPoint { at, right, .. } = *point;
        Section { at, right, width_m, stage, depth_m, bend, half_m, bank_m: [0.0; 2] }
    };
    with_banks(site, axis, axis.points.iter().enumerate().map(section).collect())
}

/// Gives sections banks that are as wide as their height and their slope call for.
pub(super) fn with_banks(site: &Site, axis: &Axis, mut sections: Vec<Section>) -> Vec<Section> {
    for (side, sign) in [(0, -1.0), (1, 1.0)] {
        let width_m = |it: &Section| {
            let edge = site.cell_at(it.at + it.right * (sign * it.half_m[side]));
            let height_m = edge.map_or(0.0, |cell| site.water.surface_m[cell] - it.stage.level_m);
            let height_m = height_m.min(site.max_depth_m()).max(it.stage.depth_m / 2.0);
            let inside = it.bend * sign;
            let [plain, other] =
                [1, if inside > 0.0 { 0 } else { 2 }].map(|kind| 1.0 / BANK_SLOPES[kind]);
            let run = plain + (other - plain) * smoothstep(0.0, 1.0, inside.abs());
            (height_m * run).min((WIDEST_BANK_WIDTHS * it.width_m).max(height_m / BANK_SLOPES[2]))
        };
        let widths_m = axis.smoothed(&sections.iter().map(width_m).collect::<Vec<_>>(), 1.0);
        for (section, width_m) in sections.iter_mut().zip(widths_m) {
            section.bank_m[side] = width_m.max(LEAST_BANK_CELLS * site.cell_m());
        }
    }
    sections
}

/// The [`Section::bend`] at each point.
fn bends(site: &Site, axis: &Axis) -> Vec<f32> {
    let (points, last) = (&axis.points, axis.points.len() - 1);
    let turn = |(index, point): (usize, &AxisPoint)| {
        let apex =
            index.saturating_sub((POOL_LAG_WIDTHS * point.width_m / point.spacing_m) as usize);
        let three = [apex.saturating_sub(1), apex, (apex + 1).min(last)].map(|it| points[it].at);
        Point::curvature(three) * point.width_m / FULL_CURVATURE
    };
    let turns = axis.smoothed(&points.iter().enumerate().map(turn).collect::<Vec<_>>(), 1.2);
    let bend = |(point, turn): (&AxisPoint, f32)| {
        let swing = SWING * site.noise(SWING_NOISE, point.at, SWING_WIDTHS * point.width_m);
        libm::tanhf(1.5 * (turn + swing * (1.0 - turn.abs()).max(0.0)))
    };
    points.iter().zip(turns).map(bend).collect()
}

/// The share of its width that the river keeps at each point, between the walls that are there.
fn gorges(site: &Site, axis: &Axis) -> Vec<f32> {
    let narrowing = |point: &AxisPoint| {
        let wall_m = |side: f32| {
            let edge = site.cell_at(point.at + point.right * (side * point.width_m / 2.0));
            edge.map_or(0.0, |cell| site.water.surface_m[cell] - point.surface_m)
        };
        let walls = (wall_m(-1.0) + wall_m(1.0)) / 2.0 / point.width_m;
        1.0 + (GORGE_WIDTH - 1.0) * smoothstep(GORGE_WALLS[0], GORGE_WALLS[1], walls)
    };
    axis.smoothed(&axis.map(narrowing), 2.0)
}

/// The share of its depth that the bed keeps at each point. It fades out under a lake or the sea.
fn fades(site: &Site, axis: &Axis) -> Vec<f32> {
    let is_offshore = |point: &&AxisPoint| {
        let cover = |across: f32| {
            Some(
                site.water.cover
                    [site.cell_at(point.at + point.right * (across * point.width_m))?],
            )
        };
        [-0.4, 0.0, 0.4].into_iter().all(|it| matches!(cover(it), Some(Cover::Lake | Cover::Sea)))
    };
    let last = axis.points.len() - 1;
    let before = axis.points.iter().take_while(is_offshore).count() as f32;
    let beyond = axis.points.iter().rev().take_while(is_offshore).count() as f32;
    let fade = |index: usize| {
        smoothstep(-1.0, before, index as f32) * smoothstep(-1.0, beyond, (last - index) as f32)
    };
    (0..=last).map(fade).collect()
}

/// The depth that the falls above have scoured at each point. It is gone by the next lip.
fn plunge_depths_m(axis: &Axis, profile: &[Stage]) -> Vec<f32> {
    let mut depths_m = vec![0.0; profile.len()];
    for (lip, point) in axis.points.iter().enumerate().filter(|it| profile[it.0].fall_m > 0.0) {
        let deepest_m =
            (PLUNGE_DEPTH * profile[lip].fall_m).min(DEEPEST_PLUNGE_WIDTHS * point.width_m);
        let longest = (PLUNGE_WIDTHS * point.width_m / point.spacing_m) as usize + 2;
        let pool =
            profile[lip + 1..].iter().take(longest).take_while(|it| it.fall_m == 0.0).count();
        for below in 1..=pool {
            let share = below as f32 / (pool + 1) as f32;
            // This is deepest a third of the way along, where it is 1.
            depths_m[lip + below] = deepest_m * 6.75 * share * (1.0 - share).powi(2);
        }
    }
    depths_m
}

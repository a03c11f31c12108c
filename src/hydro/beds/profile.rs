//! The level of the water along a wide river.
//!
//! It lies below all the ground that the river covers. On a steep reach it is a staircase: each pool
//! is cut down to the lip of the next step (Montgomery and Buffington 1997).

use super::{Site, axis::Axis, stems::Stem};
use crate::{grid::smoothstep, hydro::Hydraulics};

/// Banks stand this many mean depths above the water.
const FREEBOARD_DEPTHS: f32 = 0.6;
/// The ground is examined up to this many widths from the axis, and a cell further.
const BANK_WIDTHS: f32 = 0.55;
/// The slope that sets the depth, and the height of the banks, are averaged over so many widths.
const REACH_WIDTHS: f32 = 4.0;
/// The level takes at most this share of the deepest cut, and leaves the rest for the bed.
pub(super) const CUT_SHARE: f32 = 0.8;
/// A reach starts to form steps at the first slope, and is all steps from the second on.
const STEP_SLOPES: [f32; 2] = [0.015, 0.04];
/// The share of its fall that such a reach makes in the steps. The rest tilts the pools.
const STEPPED_SHARE: f32 = 0.94;
/// Lips are at least this many widths apart, and this many cells.
const POOL_WIDTHS: f32 = 0.9;
const LEAST_POOL_CELLS: f32 = 3.0;
/// They come closer where a step would otherwise pass this share of the deepest cut.
const HIGHEST_STEP_SHARE: f32 = 0.3;
/// How much chance adds to or takes from a place's claim to be a lip.
const LIP_CHANCE: f32 = 0.35;
/// In a river that is graded already, a stretch steeper than this is a step that was interpolated.
const BLURRED_STEP_SLOPE: f32 = 0.12;
const LIP_NOISE: u64 = 0;

/// The water at a point of an axis.
#[derive(Clone, Copy)]
pub(super) struct Stage {
    /// Its level as it arrives. It never rises along the axis.
    pub level_m: f32,
    /// The step that it drops over here.
    pub fall_m: f32,
    /// The lowest that the level may be.
    pub floor_m: f32,
    /// The mean depth of the reach.
    pub depth_m: f32,
}

pub(super) fn along(site: &Site, stem: &Stem, axis: &Axis) -> Vec<Stage> {
    let depths_m = depths_m(axis);
    let (floors_m, ceilings_m) = (floors_m(site, stem, axis), ceilings_m(site, axis, &depths_m));
    // Brinks that are lower than the river is deep are drowned, such as those of rounded heights.
    let rounded_m = axis.smoothed(&ceilings_m, REACH_WIDTHS);
    let mut level_m = f32::INFINITY;
    let stage = |index: usize| {
        let (ceiling_m, depth_m, floor_m) = (ceilings_m[index], depths_m[index], floors_m[index]);
        let drowned_m = rounded_m[index].max(ceiling_m - depth_m / 2.0).min(ceiling_m);
        let wanted_m = if site.is_graded(&axis.points[index]) { ceiling_m } else { drowned_m };
        level_m = level_m.min(wanted_m.max(floor_m));
        Stage { level_m, fall_m: 0.0, floor_m, depth_m }
    };
    let mut profile: Vec<_> = (0..axis.points.len()).map(stage).collect();
    for &[lip, next] in lips(site, axis, &profile).array_windows() {
        if !site.is_graded(&axis.points[next]) {
            cut_pool(axis, &mut profile, [lip, next]);
        }
    }
    sharpen_steps(site, axis, &mut profile);
    profile
}

/// Makes each blurred step of a graded river one fall again, or several if it is too high for one.
fn sharpen_steps(site: &Site, axis: &Axis, profile: &mut [Stage]) {
    let (highest_m, mut lip) = (HIGHEST_STEP_SHARE * site.max_depth_m(), 0);
    for (index, point) in axis.points.iter().enumerate() {
        let next_m = profile[(index + 1).min(profile.len() - 1)].level_m;
        let is_steep = site.is_graded(point)
            && profile[index].level_m - next_m > BLURRED_STEP_SLOPE * point.spacing_m;
        if !is_steep || profile[lip].level_m - profile[index].level_m > highest_m {
            if index > lip {
                cut_pool(axis, profile, [lip, index]);
            }
            lip = if is_steep { index } else { index + 1 };
        }
    }
}

fn depths_m(axis: &Axis) -> Vec<f32> {
    let falls = axis.points.array_windows().map(|[a, b]| (a.surface_m - b.surface_m) / a.spacing_m);
    let mut slopes: Vec<_> = falls.collect();
    slopes.push(slopes[slopes.len() - 1]);
    let slopes = axis.smoothed(&slopes, REACH_WIDTHS);
    let depths = axis.points.iter().zip(slopes);
    let depths = depths.map(|(point, slope)| Hydraulics::new(point.discharge_m3s, slope).depth_m);
    axis.smoothed(&depths.collect::<Vec<_>>(), REACH_WIDTHS / 2.0)
}

/// The lowest level at each point, from which the river can still get to its mouth.
fn floors_m(site: &Site, stem: &Stem, axis: &Axis) -> Vec<f32> {
    let mut floor_m = stem.mouth.map_or(f32::MIN, |mouth| site.water.surface_m[mouth]);
    let mut floors_m = vec![0.0; axis.points.len()];
    for (point, own_m) in axis.points.iter().zip(&mut floors_m).rev() {
        let cut_m = point.elevation_m - CUT_SHARE * site.max_depth_m();
        // In the lake that it comes out of, the river is at that lake's level.
        let is_in_source = stem.source_level_m == Some(point.surface_m)
            && site.cell_at(point.at).is_some_and(|cell| !site.is_dry(cell));
        floor_m =
            floor_m.max(if is_in_source { point.surface_m } else { cut_m.min(point.surface_m) });
        *own_m = floor_m;
    }
    floors_m
}

/// The highest level at each point: that of the lowest ground across the river, less what the banks
/// lack of their height. It never rises.
fn ceilings_m(site: &Site, axis: &Axis, depths_m: &[f32]) -> Vec<f32> {
    let (mut lowest_m, mut lacks_m) = (Vec::new(), Vec::new());
    for (point, depth_m) in axis.points.iter().zip(depths_m) {
        let cells = (BANK_WIDTHS * point.width_m / site.cell_m()) as i32 + 1;
        let across =
            |away: i32| site.cell_at(point.at + point.right * (away as f32 * site.cell_m()));
        let height_m = |cell| site.water.surface_m[cell];
        let low_m =
            (-cells..=cells).filter_map(across).map(height_m).fold(point.surface_m, f32::min);
        // Where the river meets other water or the rim, it has no banks to lack anything.
        let bank_m = |away| across(away).filter(|&it| site.is_dry(it)).map(height_m);
        let banks_m = bank_m(-cells).zip(bank_m(cells)).map(|(left, right)| left.min(right));
        let banks_m = banks_m.filter(|_| !site.is_graded(point));
        lacks_m.push(banks_m.map_or(0.0, |m| (FREEBOARD_DEPTHS * depth_m - (m - low_m)).max(0.0)));
        lowest_m.push(low_m);
    }
    let lowered = lowest_m.into_iter().zip(axis.smoothed(&lacks_m, REACH_WIDTHS));
    let falling = lowered.scan(f32::INFINITY, |ceiling_m, (low_m, lack_m)| {
        *ceiling_m = ceiling_m.min(low_m - lack_m);
        Some(*ceiling_m)
    });
    falling.collect()
}

/// The points where a step would form if the reach were steep: those with the greatest fall just
/// below them, give or take some chance. Each is decided by the river nearby alone.
fn lips(site: &Site, axis: &Axis, profile: &[Stage]) -> Vec<usize> {
    let (last, highest_m) = (profile.len() - 1, HIGHEST_STEP_SHARE * site.max_depth_m());
    let fall_m = |from: usize, points: usize| {
        profile[from].level_m - profile[(from + points).min(last)].level_m
    };
    let claim = |(index, point): (usize, &super::axis::AxisPoint)| {
        let least = (LEAST_POOL_CELLS * site.cell_m() / point.spacing_m).ceil() as usize;
        let pool = ((POOL_WIDTHS * point.width_m / point.spacing_m) as usize).max(least);
        let reach = (least..pool).find(|&it| fall_m(index, it) > highest_m).unwrap_or(pool);
        let pool_m = (POOL_WIDTHS * point.width_m).max(LEAST_POOL_CELLS * site.cell_m());
        let chance = 1.0 + LIP_CHANCE * site.noise(LIP_NOISE, point.at, pool_m / 2.0);
        (fall_m(index, pool) * chance, reach)
    };
    let claims: Vec<_> = axis.points.iter().enumerate().map(claim).collect();
    let is_lip = |&index: &usize| {
        let (own, reach) = claims[index];
        let mut rivals = index.saturating_sub(reach)..(index + reach).min(last);
        index == last || rivals.all(|other| (claims[other].0, other) <= (own, index))
    };
    // A long slope may have no best place, and is then cut into steps of the greatest height.
    let mut lips = vec![0];
    for index in 1..=last {
        let above = lips[lips.len() - 1];
        let is_overdue = index - above >= claims[above].1
            && fall_m(above, index - above) > highest_m
            || index - above >= 4 * claims[above].1;
        if is_lip(&index) || is_overdue {
            lips.push(index);
        }
    }
    lips
}

/// Moves the fall between two lips to the first, as far as the slope between them calls for it.
fn cut_pool(axis: &Axis, profile: &mut [Stage], [lip, next]: [usize; 2]) {
    let (top_m, foot_m) = (profile[lip].level_m, profile[next].level_m);
    let slope = (top_m - foot_m) / ((next - lip) as f32 * axis.points[lip].spacing_m);
    let share = STEPPED_SHARE * smoothstep(STEP_SLOPES[0], STEP_SLOPES[1], slope);
    let lowered = |stage: &Stage| {
        let level_m = stage.level_m + (foot_m - stage.level_m) * share;
        level_m.max(stage.floor_m).clamp(foot_m, stage.level_m)
    };
    profile[lip].fall_m = top_m - lowered(&profile[lip]);
    profile[lip + 1..next].iter_mut().for_each(|stage| stage.level_m = lowered(stage));
}

//! Stretches finished land until each summit has its height.
//!
//! Only a stretch that the seed alone decides covers the whole map. Every other one fades out around
//! its own range, so that an edit there changes no height elsewhere.

use super::{
    EditError,
    curves::Ramp,
    plan::{Massif, Plan},
};
use crate::grid::{Point, Raster};

/// The broad stretch scales low ground by no less and no more than these shares of what it scales
/// the peak by. Within them, low ground keeps its height.
const FOOT_STRETCH_SHARES: [f32; 2] = [0.8, 1.4];
/// More stretch than this would make an inland map's slopes too steep to stand.
const GREATEST_INLAND_STRETCH: f32 = 1.05;
/// Above this share of the peak, the seed's other mountains are bent down to stay under it.
const RIVAL_SHARE: f32 = 0.88;
/// By the distance from the seed's peak in map sides, the share of its own stretch.
const AROUND_PEAK: Ramp = Ramp(0.2, 0.05);
/// Where less than this share of that peak is left, an edit has taken it away.
const LEAST_PEAK_SHARE: f32 = 0.75;

/// A range's summit is sought where it has more than this share of the say.
const CORE_WEIGHT: f32 = 0.9;
/// The bounds of one round's stretch, which keep the order of heights, and the most rounds.
const STRETCH: [f32; 2] = [0.55, 1.8];
const ROUNDS: usize = 3;
/// A summit is high enough within the first share of its height, and has failed beyond the second.
const TOLERANCE: [f32; 2] = [0.000_2, 0.05];

/// The highest point of the seed's own land on the plan's grid.
#[derive(Clone, Copy)]
pub(super) struct Peak {
    share: Point,
    height_m: f32,
}

impl Peak {
    pub fn of(height_m: &Raster<f32>) -> Self {
        let size = height_m.size();
        let top = size.cells().max_by(|&a, &b| height_m[a].total_cmp(&height_m[b]));
        let (x, y) = top.map_or((0, 0), |cell| size.xy(cell));
        Self { share: size.share(x, y), height_m: height_m[(x, y)] }
    }
}

/// Gives the peak and the massifs their heights. Inland the peak is stretched only a little, and the
/// rest is returned, to lift the map by. Also returns the first massif that cannot have its height.
/// `coarse_m` is the same land on the plan's grid.
pub(super) fn raise(
    height_m: &mut Raster<f32>,
    plan: &Plan,
    peak: Peak,
    coarse_m: &Raster<f32>,
) -> (f32, Option<EditError>) {
    let massifs = &plan.authored.massifs;
    let mut unclaimed = Raster::filled(plan.grid.size, 1.0_f32);
    for massif in massifs {
        unclaimed.update_with(&massif.weight, |left, weight| (left - weight).max(0.0));
    }
    let relief_m = plan.relief_m.filter(|_| peak.height_m > 0.0);
    let lift_m = relief_m.map_or(0.0, |relief_m| {
        let most = if plan.shape.has_sea() { f32::MAX } else { GREATEST_INLAND_STRETCH };
        let top_m = relief_m.min(most * peak.height_m);
        stretch_broadly(height_m, peak.height_m, top_m, &unclaimed);
        let at = plan.grid.position(peak.share);
        let mut weight = plan.grid.field(|other| AROUND_PEAK.at((other - at).length()));
        weight.update_with(&unclaimed, |near, unclaimed| near * unclaimed);
        if summit_m(coarse_m, &weight) > LEAST_PEAK_SHARE * peak.height_m {
            stretch(height_m, &[(&weight, top_m)]);
        }
        relief_m - top_m
    });

    let base_m = plan.base_m + lift_m;
    let goals: Vec<_> = massifs.iter().map(|it| (&it.weight, it.height_m - base_m)).collect();
    stretch(height_m, &goals);
    let failure = |massif: &Massif| {
        let (key, reached_m) = (massif.key.clone()?, base_m + summit_m(height_m, &massif.weight));
        let cause = match reached_m / massif.height_m - 1.0 {
            error if error.abs() < TOLERANCE[1] => return None,
            _ if reached_m == base_m => {
                "belongs to a range that a higher one hides: move it".into()
            }
            error if error > 0.0 => {
                format!("is too low for the land there: use {reached_m:.0} or more")
            }
            _ => {
                format!("is too high for so narrow a range: widen it, or use up to {reached_m:.0}")
            }
        };
        Some(EditError { key, cause })
    };
    (lift_m, massifs.iter().find_map(failure))
}

/// Stretches all land so that `from_m` becomes `to_m`, and keeps what is `unclaimed` under that.
fn stretch_broadly(height_m: &mut Raster<f32>, from_m: f32, to_m: f32, unclaimed: &Raster<f32>) {
    let (size, at_top) = (height_m.size(), to_m / from_m);
    let at_foot = 1_f32.clamp(FOOT_STRETCH_SHARES[0] * at_top, FOOT_STRETCH_SHARES[1] * at_top);
    let room_m = (1.0 - RIVAL_SHARE) * to_m;
    height_m.update(|x, y, height_m| {
        *height_m *= at_foot + (at_top - at_foot) * (*height_m / from_m).clamp(0.0, 1.0);
        let over_m = *height_m - (to_m - room_m);
        if over_m > 0.0 {
            let excess_m = over_m - room_m * libm::tanhf(over_m / room_m);
            *height_m -= excess_m * unclaimed.sample_share(size.share(x, y));
        }
    });
}

/// Stretches the land under each weight until its summit has the height that goes with it.
fn stretch(height_m: &mut Raster<f32>, goals: &[(&Raster<f32>, f32)]) {
    for _ in 0..ROUNDS {
        let mut gain = None;
        for &(weight, goal_m) in goals {
            let top_m = summit_m(height_m, weight);
            let excess = (goal_m / top_m).clamp(STRETCH[0], STRETCH[1]) - 1.0;
            if top_m > 0.0 && excess.abs() > TOLERANCE[0] {
                let gain = gain.get_or_insert_with(|| Raster::filled(weight.size(), 0.0));
                let full = excess / top_m.sqrt();
                gain.update_with(weight, |gain, weight| gain + full * weight);
            }
        }
        let Some(gain) = gain else { break };
        // The root spares the low ground at a range's foot.
        height_m.update_with(&gain.resampled(height_m.size()), |height_m, gain| {
            height_m * (1.0 + gain * height_m.max(0.0).sqrt())
        });
    }
}

/// The greatest height in the core of a weight, which lies on a coarser grid. At least 0.
fn summit_m(height_m: &Raster<f32>, weight: &Raster<f32>) -> f32 {
    let (fine, coarse) = (height_m.size(), weight.size());
    let span = |at: usize, from: usize, to: usize| at * to / from..((at + 1) * to).div_ceil(from);
    let core = coarse.cells().filter(|&cell| weight[cell] > CORE_WEIGHT);
    let heights_m = core.map(|cell| coarse.xy(cell)).flat_map(|(x, y)| {
        let columns = span(x, coarse.width(), fine.width());
        span(y, coarse.height(), fine.height()).flat_map(move |y| &height_m.row(y)[columns.clone()])
    });
    heights_m.fold(0.0, |top_m, &height_m| top_m.max(height_m))
}

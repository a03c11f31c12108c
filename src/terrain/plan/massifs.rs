//! Mountains that have a height of their own: placed and painted ones, and all those of a sketch.
//!
//! The steepness of the seed's ranges is tuned while they rise, by the height of the highest. That
//! would let an edit change every range. A massif's steepness follows from its own height and width
//! alone, and its summit is stretched to the exact height at the end.

use super::{PlanGrid, SIDE, ranges};
use crate::{
    grid::Raster,
    terrain::{curves::Ramp, erosion::stream_power::area_factor},
};

/// A massif's summit comes out this many times as high as the climb of one straight valley, since
/// rivers wind and the land around it rises too.
const SUMMIT_FACTOR: f32 = 2.05;
/// That valley's catchment is the square of its length, counted from this many cells beyond the crest.
const CREST_CELLS: f32 = 1.5;
const STEEPNESS: [f32; 2] = [0.002, 2.5];
/// Rounds of blur that take the folds out of the uplift.
const FOLD_BLUR: usize = 8;
/// By that uplift, as a share of its greatest, how much the massif decides the heights.
const FOOTPRINT: Ramp = Ramp(0.0, 0.4);

/// Mountains before it is settled which of them decides where.
pub(super) struct Draft {
    /// From 0 to about 1.
    pub uplift: Raster<f32>,
    /// In map sides.
    pub half_width: f32,
    /// Of the summit, above the sea.
    pub height_m: f32,
    /// The key of the config that gave that height, if one did.
    pub key: Option<String>,
}

/// Mountains whose summit is stretched to its height.
#[derive(Clone)]
pub(in crate::terrain) struct Massif {
    /// From 0 to 1: how far it decides the heights. All weights together are at most 1.
    pub weight: Raster<f32>,
    pub height_m: f32,
    pub key: Option<String>,
}

/// The massifs, and the steepness that they add to the land. Where they overlap, the steeper wins.
pub(super) fn settle(
    grid: PlanGrid,
    drafts: Vec<Draft>,
    base_m: f32,
) -> (Vec<Massif>, Raster<f32>) {
    let [mut steepness, mut all_claims] = [0, 1].map(|_| Raster::filled(grid.size, 0.0_f32));
    let mut claimants = Vec::new();
    for draft in drafts {
        let own = steepness_for(grid, draft.half_width, draft.height_m - base_m);
        steepness.update_with(&draft.uplift, |most, uplift| most.max(own * uplift));
        let broad = draft.uplift.blurred(FOLD_BLUR);
        let greatest = broad.range().map_or(0.0, |(_, most)| most).max(f32::MIN_POSITIVE);
        let claim = move |uplift: f32| (draft.height_m * uplift / greatest).powi(6);
        all_claims.update_with(&broad, |sum, uplift| sum + claim(uplift));
        claimants.push((
            Massif { weight: broad, height_m: draft.height_m, key: draft.key },
            greatest,
            claim,
        ));
    }
    let massifs = claimants.into_iter().map(|(mut massif, greatest, claim)| {
        massif.weight.update_with(&all_claims, |uplift, all| {
            FOOTPRINT.at(uplift / greatest) * claim(uplift) / all.max(f32::MIN_POSITIVE)
        });
        massif
    });
    (massifs.collect(), steepness)
}

/// The steepness at which a valley that runs from the crest to the foot falls by about this relief.
fn steepness_for(grid: PlanGrid, half_width: f32, relief_m: f32) -> f32 {
    const STEPS: usize = 32;
    let (cell_km, half_width_km) = (grid.side_km / SIDE as f32, half_width * grid.side_km);
    let step_km = ranges::FOOT_HALF_WIDTHS * half_width_km / STEPS as f32;
    let fall_m = |step: usize| {
        let length_km = (step as f32 + 0.5) * step_km;
        let catchment_km2 = (length_km + CREST_CELLS * cell_km).powi(2);
        1000.0 * step_km * ranges::profile(length_km / half_width_km) * area_factor(catchment_km2)
    };
    let unit_fall_m: f32 = (0..STEPS).map(fall_m).sum();
    (relief_m / (SUMMIT_FACTOR * unit_fall_m)).clamp(STEEPNESS[0], STEEPNESS[1])
}

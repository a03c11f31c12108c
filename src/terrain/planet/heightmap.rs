//! Erosion of a planet's given heights, which keeps their coasts, their broad shape and their basins.

use super::{
    erosion::{Rivers, bumps},
    globe::Globe,
};
use crate::{grid::Raster, seed::Seed, terrain::HeightmapErosion};

/// With an amount of 1, the bumps that start valleys are this share of the height, and erosion takes so
/// many steps.
const BUMP_SHARE: f32 = 0.25;
const STEPS: f32 = 5.0;
/// A closed basin, such as a crater, silts up by this share of the relief, and keeps the rest of its depth.
const SILT_SHARE: f32 = 0.03;

/// The eroded heights. The sea and the no-data stay as they are.
pub(crate) fn erode_heights(given: &HeightmapErosion, seed: Seed) -> Raster<f32> {
    let HeightmapErosion { frame, elevation_m, is_sea, sea_level_m, amount } = *given;
    let globe = Globe::new(frame.size());
    let (lowest_m, highest_m) = elevation_m.range().unwrap_or_default();
    let base_m = if is_sea.values().contains(&true) { sea_level_m } else { lowest_m };
    let given_m = elevation_m.map(|m| (m - base_m).max(0.0)).enlarged(globe.size);
    let fixed = elevation_m.map(|m| f32::from(m <= base_m || m.is_nan()));
    let mut is_fixed = fixed.resampled(globe.size).map(|share| share >= 0.5);
    // Even a dry planet's water must end somewhere.
    let lowest = globe.size.cells().min_by(|&a, &b| given_m[a].total_cmp(&given_m[b]));
    lowest.into_iter().for_each(|cell| is_fixed[cell] = true);

    let rivers = Rivers::new(&globe, &is_fixed);
    let filled_m = rivers
        .route(&given_m, seed)
        .climb(given_m.clone(), |_, _, own_m, below_m| own_m.max(below_m));
    let noise = bumps(&globe, seed, &|x, y| !is_fixed[(x, y)]);
    let mut height_m = filled_m.zip_map(&noise, |m, noise| m * (1.0 + amount * BUMP_SHARE * noise));
    rivers.erode(&mut height_m, &filled_m, (amount * STEPS).ceil() as u64, seed);
    let height_m = rivers.silted(&height_m, &rivers.route(&height_m, seed));

    let silt_m = SILT_SHARE * (highest_m - base_m);
    let mut eroded_m =
        elevation_m.map(|m| if m > base_m { base_m } else { m }).resampled(globe.size);
    eroded_m.update(|x, y, m| {
        if !is_fixed[(x, y)] {
            let (own_m, spill_m) = (given_m[(x, y)], filled_m[(x, y)]);
            let left = if spill_m - own_m > silt_m { (own_m + silt_m) / spill_m } else { 1.0 };
            *m = base_m + left * height_m[(x, y)];
        }
    });
    eroded_m
}

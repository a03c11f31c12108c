//! A planet's land from grid to grid, and its finish: coasts, the sea floor and lakes.

use super::{
    erosion::{Rivers, SHORE_M, bumps},
    globe::Globe,
    relief::Relief,
};
use crate::{
    grid::{Frame, Raster, Size, noise::Spectrum},
    hydro::{Boundary, Land},
    seed::Seed,
    terrain::{
        Character, TerrainSettings,
        curves::{Linear, Ramp},
    },
};

/// The steps of erosion on a grid half as fine as the plan's, which settle the great rivers, on the
/// plan's own, and on each finer one.
const STEPS: [u64; 3] = [8, 4, 3];
/// The bumps of each grid are as high as the plan's roughness, times its cells' share of the plan's to
/// this power.
const ROUGHNESS_EXPONENT: f32 = 0.25;
/// A grid moves a ragged coast by about this many of its cells, and by no more than this distance.
const COAST_CELLS: f32 = 2.6;
const COASTAL: f32 = 0.03;

/// By how far a cell is within a placed range, how fully it is scaled with the summit.
const PLACED_CORE: Ramp = Ramp(0.0, 0.3);

/// The sea has risen into the valleys by this many times `terrain.drowning_m`, as the cells hold only
/// the greatest of them, but by no more than this share of the mean height around.
const DROWNING_FACTOR: f32 = 3.0;
const DROWNED_SHARE: f32 = 0.55;
/// By the distance from the coast, how far the land has sunk.
const SINKING: Ramp = Ramp(0.045, 0.0);
/// By the distance from the detailed coast, how far the floor has fallen to the planned depth.
const OFFSHORE: Ramp = Ramp(0.001, -0.008);
/// By the depth, the height of the hills that each cell of the floor has.
const FLOOR_NOISE: Spectrum = Spectrum::new(70.0, 1, 1.0);
const FLOOR_ROUGHNESS: f32 = 0.04;
const FLOOR_BLUR: usize = 4;

/// By the mean height around, how far the land sags into a lake.
const SAG_M: Linear = Linear(45.0, 0.36);
/// By that sag from 0 to 1, the share of its depth that a hollow keeps when the others silt up.
const UNSILTED: Ramp = Ramp(0.0, 0.25);
/// Shallower water silts up anywhere. A lake is made this much deeper, which is more than carving cuts.
const LEAST_DEPTH_M: f32 = 4.0;
const DEEPENING_M: f32 = 70.0;

/// Land that is being eroded.
pub(super) struct Surface {
    /// Positive on land.
    land: Raster<f32>,
    /// 0 at sea.
    height_m: Raster<f32>,
}

impl Surface {
    /// The land on the plan's grid, with its great valleys.
    pub fn planned(relief: &Relief, seed: Seed) -> Self {
        let plan = relief.land.size();
        let coarse = plan.with_longer_side(plan.width() / 2);
        let [coarse_m, land] = [&relief.height_m, &relief.land].map(|it| it.resampled(coarse));
        let mut surface = Self { land, height_m: coarse_m.clone() };
        surface.erode(relief, STEPS[0], seed.derive("coarse grid"));
        // The valleys are carried over as the share of the height that they leave.
        let left = surface
            .height_m
            .zip_map(&coarse_m, |m, whole_m| if m > 0.0 { m / whole_m } else { 0.7 });
        let height_m =
            relief.height_m.zip_map(&left.enlarged(plan), |m, left| m * left.min(1.0).sqrt());
        surface = Self { land: relief.land.clone(), height_m };
        surface.erode(relief, STEPS[1], seed.derive("plan grid"));
        surface
    }

    /// The land on a finer grid, with the coves and valleys that this is the first to show.
    pub fn refined(self, size: Size, relief: &Relief, seed: Seed) -> Self {
        let (globe, mut land) = (Globe::new(size), self.land.enlarged(size));
        let coves = bumps(&globe, seed.derive("coves"), &|x, y| land[(x, y)].abs() < COASTAL);
        let coves = coves.zip_map(&relief.ragged.resampled(size), |noise, ragged| noise * ragged);
        land.update_with(&coves, |land, coves| land + COAST_CELLS * globe.cell() * coves);
        let mut surface = Self { land, height_m: self.height_m.enlarged(size) };
        surface.erode(relief, STEPS[2], seed);
        surface
    }

    fn erode(&mut self, relief: &Relief, steps: u64, seed: Seed) {
        let (globe, is_sea) = (Globe::new(self.land.size()), self.land.map(|land| land <= 0.0));
        self.height_m.update_with(&is_sea, |m, is_sea| if is_sea { 0.0 } else { m.max(SHORE_M) });
        let kept_m = self.height_m.clone();
        let fineness = relief.land.size().width() as f32 / globe.size.width() as f32;
        let share = libm::powf(fineness.min(1.0), ROUGHNESS_EXPONENT);
        let bumps_m = bumps(&globe, seed.derive("bumps"), &|x, y| !is_sea[(x, y)])
            .zip_map(&relief.roughness_m.resampled(globe.size), |noise, m| share * noise * m);
        self.height_m.update_with(&bumps_m, |m, bump_m| m + bump_m.max(-0.6 * m));
        Rivers::new(&globe, &is_sea).erode(&mut self.height_m, &kept_m, steps, seed);
    }

    /// The heights on the grid of a frame, with the sea floor, and with no hollows but those of lakes.
    pub fn finish(
        self,
        frame: &Frame,
        relief: &Relief,
        character: &Character,
        settings: &TerrainSettings,
        seed: Seed,
    ) -> Raster<f32> {
        let globe = Globe::new(frame.size());
        let on_grid = |field: Raster<f32>| {
            if field.size() == globe.size { field } else { field.enlarged(globe.size) }
        };
        let [land, mut height_m] = [self.land, self.height_m].map(on_grid);
        raise_peaks(&mut height_m, character.peak_m as f32);
        for (range, summit_m) in &relief.summits {
            raise_summit(&mut height_m, &range.resampled(globe.size), *summit_m);
        }

        let (mean_m, drowning_m) =
            (relief.height_m.clone().blurred(4), DROWNING_FACTOR * settings.drowning_m as f32);
        let sunk_m = Raster::from_fn(mean_m.size(), |x, y| {
            let ragged = relief.ragged[(x, y)];
            drowning_m.min(DROWNED_SHARE * mean_m[(x, y)])
                * ragged
                * ragged
                * SINKING.at(relief.land[(x, y)])
        });
        // Without the blur, a steep floor would show the plan's cells.
        let rounds = (globe.size.width() / relief.depth_m.size().width()).min(FLOOR_BLUR);
        let (sunk_m, depth_m) = (on_grid(sunk_m), on_grid(relief.depth_m.clone()).blurred(rounds));
        let hills = globe.noise(FLOOR_NOISE, seed.derive("floor"));
        height_m.update(|x, y, m| {
            let floor_m = depth_m[(x, y)]
                * OFFSHORE.at(land[(x, y)])
                * (1.0 + FLOOR_ROUGHNESS * hills[(x, y)]);
            *m = if land[(x, y)] > 0.0 { *m } else { -SHORE_M - floor_m } - sunk_m[(x, y)];
        });

        let boundary = Boundary::open(&height_m, 0.0).on_planet(frame, &height_m, true);
        let is_sea = Land::within(frame, &height_m, &boundary).sea();
        let sag_m = on_grid(relief.lakes.zip_map(&mean_m, |lake, mean_m| lake * SAG_M.at(mean_m)));
        height_m.update_with(&sag_m, |m, sag_m| if m > 0.0 { (m - sag_m).max(SHORE_M) } else { m });
        silt_up(&globe, height_m, &is_sea, &on_grid(relief.lakes.clone()), seed)
    }
}

/// Stretches the high ground until the highest peak has this height. Low ground changes least.
fn raise_peaks(height_m: &mut Raster<f32>, peak_m: f32) {
    if let Some((_, top_m)) = height_m.range().filter(|&(_, top_m)| top_m > SHORE_M) {
        let (at_top, at_foot) = (peak_m / top_m, (1.4 * peak_m / top_m).min(1.0));
        height_m.update(|_, _, m| *m *= at_foot + (at_top - at_foot) * *m / top_m);
    }
}

/// Scales a placed range, which is where `range` is above 0, until its summit has this height.
fn raise_summit(height_m: &mut Raster<f32>, range: &Raster<f32>, summit_m: f32) {
    let core_m = height_m.zip_map(range, |m, range| m * PLACED_CORE.at(range));
    if let Some((_, top_m)) = core_m.range().filter(|&(_, top_m)| top_m > SHORE_M) {
        height_m.update_with(range, |m, range| {
            m * (1.0 + (summit_m / top_m - 1.0) * PLACED_CORE.at(range))
        });
    }
}

/// Fills every hollow, but for those where `lakes` is above 0, which it deepens.
fn silt_up(
    globe: &Globe,
    height_m: Raster<f32>,
    is_sea: &Raster<bool>,
    lakes: &Raster<f32>,
    seed: Seed,
) -> Raster<f32> {
    let rivers = Rivers::new(globe, is_sea);
    let drainage = rivers.route(&height_m, seed.derive("floors"));
    let spill_m = drainage.climb(height_m.clone(), |_, _, own_m, below_m| own_m.max(below_m));
    let mut silted_m = rivers.silted(&height_m, &drainage);
    let coastal = is_sea.map(f32::from).blurred(1);
    silted_m.update(|x, y, m| {
        let depth_m =
            (spill_m[(x, y)] - height_m[(x, y)]) * UNSILTED.at(lakes[(x, y)]) - LEAST_DEPTH_M;
        if depth_m > 0.0 && coastal[(x, y)] == 0.0 {
            *m = spill_m[(x, y)] - depth_m - DEEPENING_M * depth_m / (depth_m + LEAST_DEPTH_M);
        }
    });
    silted_m
}

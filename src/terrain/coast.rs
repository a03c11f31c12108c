//! The shoreline, the rise of the sea into the valleys, and the floor of the sea. Distances are in
//! map sides.

use super::{
    curves::{Linear, Ramp},
    deltas::Delta,
    erosion::Ground,
    plan::Plan,
};
use crate::grid::{Point, Raster, Size, clearance, noise::Spectrum, smoothstep};

/// The amplitude of the shoreline's detail on the first grid, and the share that each finer grid
/// keeps.
const DETAIL_AMPLITUDE: f32 = 0.5;
const DETAIL_PERSISTENCE: f32 = 0.78;
/// The detail is added to the plan's `land` at this strength, which makes the coast ragged.
const COAST_DETAIL: f32 = 0.04;

/// Rounds of blur that take the creases out of the distances from the coast, inland and offshore.
const INLAND_BLUR: usize = 4;
const OFFSHORE_BLUR: usize = 2;

/// A coast sinks by at most this share of the mean height around it, which so many rounds of blur
/// give. A plain would vanish under a rise that only wets the feet of hills.
const SINKING_SHARE: f32 = 0.6;
const MEAN_HEIGHT_BLUR: usize = 40;
/// Coasts sink only where this noise, plus the amount of ice, is high, so that they vary.
const SINKING_NOISE: Spectrum = Spectrum::new(2.5, 2, 0.4);
const SINKING: Ramp = Ramp(-0.3, 0.4);
/// By the amount of ice, how far inland the sinking reaches. Fjords are long.
const SINKING_REACH: Linear = Linear(0.14, 0.45);
/// By a delta's radius, the distances from its mouth between which the sinking returns, and the
/// number of radii within which the sea stays shallow enough to build in.
const DELTA_UNSUNK: [Linear; 2] = [Linear(0.02, 1.0), Linear(0.06, 2.0)];
const DELTA_SHALLOW_RADII: f32 = 1.4;

/// The depths of the continental shelf and of the abyssal plain, on a map of the given side. They
/// grow as the root of the side, up to a factor, so that a small map has no cliff under the sea.
const SHELF_M: f32 = 140.0;
const ABYSS_M: f32 = 3000.0;
const REFERENCE_SIDE_KM: f32 = 400.0;
const GREATEST_DEPTH_FACTOR: f32 = 1.3;
/// The shelf has half its depth this far out.
const SHELF_HALF_DEPTH_DISTANCE: f32 = 0.02;
/// By this noise, the width of the shelf, which never vanishes.
const SHELF_NOISE: Spectrum = Spectrum::new(3.5, 5, 0.55);
const SHELF_WIDTH: Linear = Linear(1.0, 0.8);
const NARROWEST_SHELF: f32 = 0.004;
/// By a random number, the width of a passive coast's shelf. By the uplift nearby, after so many
/// rounds of blur on a small grid, how passive the coast is: under a range the floor drops at once.
const PASSIVE_SHELF: Linear = Linear(0.035, 0.075);
const PASSIVE: Ramp = Ramp(0.13, 0.01);
const UPLIFT_SIDE: usize = 64;
const UPLIFT_BLUR: usize = 30;
/// By the distance past the shelf's edge, the continental slope.
const CONTINENTAL_SLOPE: Ramp = Ramp(-0.005, 0.11);
/// By the size of this noise, the share of the abyss's depth, which gives it ridges.
const RIDGE_NOISE: Spectrum = Spectrum::new(7.0, 4, 0.55);
const RIDGES: Linear = Linear(1.0, -0.3);
/// All sea is at least this deep. By `land`, the floor then falls away from the detailed coast,
/// and by the detail noise it is rough.
const SHALLOWEST_M: f32 = 0.5;
const SHORE: Ramp = Ramp(0.0, -0.04);
const FLOOR_ROUGHNESS: Linear = Linear(1.0, 0.1);

/// By `land`, an inland basin's floor rises this far from its shore to its middle. Its water then
/// stands along the foot of the slopes, in pans and shallow lakes.
const BASIN_FLOOR: Ramp = Ramp(0.0, -0.015);
const BASIN_FLOOR_M: f32 = 5.0;

/// Where land ends, in the detail of one grid.
pub(super) struct Shoreline {
    /// The plan's `land`, with that detail.
    pub land: Raster<f32>,
    /// Noise, about -1 to 1.
    detail: Raster<f32>,
    /// Of the finest octave of that noise.
    amplitude: f32,
}

impl Shoreline {
    pub fn new(plan: &Plan, size: Size) -> Self {
        Self::with_octave(plan, Raster::filled(size, 0.0), DETAIL_AMPLITUDE)
    }

    pub fn refined(self, plan: &Plan, size: Size) -> Self {
        Self::with_octave(plan, self.detail.resampled(size), self.amplitude * DETAIL_PERSISTENCE)
    }

    fn with_octave(plan: &Plan, mut detail: Raster<f32>, amplitude: f32) -> Self {
        let size = detail.size();
        let seed = plan.seed.derive("grain").nth(size.longer_side() as u64);
        detail.update(|x, y, detail| {
            *detail += amplitude * seed.nth(size.cell(x, y).index() as u64).signed()
        });
        let land = match plan.drawn_coast() {
            Some(coast) => coast.land(size),
            None => {
                let land = plan.land.resampled(size);
                land.zip_map(&detail, |land, detail| land + COAST_DETAIL * detail)
            }
        };
        Self { land, detail, amplitude }
    }

    /// Makes all that is not land an outlet, no higher than the sea.
    pub fn flood(&self, ground: &mut Ground) {
        ground.is_outlet = self.land.map(|land| land <= 0.0);
        ground.height_m.update_with(&self.land, |m, land| if land <= 0.0 { m.min(0.0) } else { m });
    }

    /// Gives the level basin floors of an inland map a little relief.
    pub fn shape_basin_floors(&self, ground: &mut Ground) {
        ground.height_m.update_with(&self.land, |m, land| m + BASIN_FLOOR_M * BASIN_FLOOR.at(land));
    }
}

/// Sinks hilly coasts until the sea enters their valleys, and lays a shelf and a deep beyond them.
pub(super) fn drown(
    ground: &mut Ground,
    shoreline: &Shoreline,
    plan: &Plan,
    coarse_m: &Raster<f32>,
    drowning_m: f32,
    deltas: &[Delta],
) {
    let grid = plan.grid;
    let side = grid.size.longer_side() as f32;
    let inland = clearance(&plan.land.map(|land| land > 0.0)).blurred(INLAND_BLUR);
    let from_mouth = |delta: &Delta, x, y| {
        (Point::new(x as f32, y as f32) * (1.0 / grid.size.width() as f32) - delta.mouth).length()
    };
    let is_open_sea = |x, y| {
        let is_clear = |delta: &Delta| from_mouth(delta, x, y) > DELTA_SHALLOW_RADII * delta.radius;
        plan.land[(x, y)] <= 0.0 && deltas.iter().all(is_clear)
    };
    let offshore = clearance(&Raster::from_fn(grid.size, is_open_sea)).blurred(OFFSHORE_BLUR);
    let mean_height_m = coarse_m.clone().blurred(MEAN_HEIGHT_BLUR);
    let sinking = SINKING_NOISE.seeded(plan.seed.derive("sinking"));
    let sinking = grid.broad_field(|at| SINKING.at(sinking.at(at) + plan.conditions.ice));
    let sunk_m = Raster::from_fn(grid.size, |x, y| {
        let clear_of = |delta: &Delta| {
            let [near, far] = DELTA_UNSUNK.map(|distance| distance.at(delta.radius));
            smoothstep(near, far, from_mouth(delta, x, y))
        };
        let most_m = plan.free[(x, y)]
            * drowning_m.min(SINKING_SHARE * mean_height_m[(x, y)].max(0.0))
            * sinking[(x, y)]
            * deltas.iter().map(clear_of).product::<f32>();
        most_m * smoothstep(SINKING_REACH.at(plan.conditions.ice), 0.0, inland[(x, y)] / side)
    });

    let shelf = SHELF_NOISE.seeded(plan.seed.derive("shelf"));
    let ridges = RIDGE_NOISE.seeded(plan.seed.derive("sea floor"));
    let scale = (grid.side_km / REFERENCE_SIDE_KM).sqrt().min(GREATEST_DEPTH_FACTOR);
    let uplift =
        plan.mountains.resampled(grid.size.with_longer_side(UPLIFT_SIDE)).blurred(UPLIFT_BLUR);
    let widest = PASSIVE_SHELF.at(plan.seed.derive("shelf width").unit());
    let floor_m = grid.field(|at| {
        let out = offshore.sample_share(grid.share(at)) / side;
        if out == 0.0 {
            return 0.0;
        }
        let width =
            widest * PASSIVE.at(uplift.sample_share(grid.share(at))) * SHELF_WIDTH.at(shelf.at(at));
        let deep = CONTINENTAL_SLOPE.at(out - width.max(NARROWEST_SHELF));
        let shelf_m = SHELF_M * out / (out + SHELF_HALF_DEPTH_DISTANCE);
        scale * (shelf_m + ABYSS_M * deep * RIDGES.at(ridges.at(at).abs()))
    });

    let [sunk_m, floor_m] = [sunk_m, floor_m].map(|field| field.resampled(ground.size()));
    ground.height_m.update(|x, y, height_m| {
        let (land, roughness) =
            (shoreline.land[(x, y)], FLOOR_ROUGHNESS.at(shoreline.detail[(x, y)]));
        let depth_m = || SHALLOWEST_M + floor_m[(x, y)] * SHORE.at(land) * roughness;
        *height_m -= sunk_m[(x, y)] + if land > 0.0 { 0.0 } else { depth_m() };
    });
}

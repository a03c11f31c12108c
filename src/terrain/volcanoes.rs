//! Volcanoes: cones that are piled on the land before its last erosion, which gullies them.

use super::{
    curves::{Linear, Ramp},
    erosion::Ground,
    plan::{Plan, PlanGrid},
};
use crate::{
    grid::{Point, Raster, noise::Spectrum},
    seed::Seed,
};

/// The number of volcanoes with an amount of 1, on a map with at least this side.
const FULL_COUNT_SIDE_KM: f32 = 120.0;
const MOST_VOLCANOES: f32 = 11.0;
/// By the amount, the height of the first as a share of the relief. By a random number, the share
/// of that which the others have.
const GREATEST_HEIGHT_SHARE: Linear = Linear(0.45, 0.65);
const LESSER_HEIGHT_SHARE: Linear = Linear(0.12, 0.6);
/// A cone's foot is this many heights from its vent, but within these shares of the map's side.
const RADIUS_HEIGHTS: f32 = 5.5;
const RADIUS_SHARES: [f32; 2] = [0.01, 0.26];
/// Its height falls off exponentially, at this rate a radius, which makes the top as steep as talus.
const FALL_RATE: f32 = 3.0;
/// Noise, in waves a radius, that gives it buttresses and lobes, and by how much.
const FLANK_NOISE: Spectrum = Spectrum::new(2.2, 4, 0.55);
const FLANK_SHARE: f32 = 0.2;
/// The same noise, read around the vent at this radius and outward at this rate, lays out the first
/// valleys, which move the contours by this share.
const SECTORS: f32 = 0.55;
const SECTOR_WINDING: f32 = 0.45;
const SECTOR_DEPTH: f32 = 0.3;
/// By noise and a random number, how far fresh lava has smoothed a flank.
const YOUTH: Ramp = Ramp(-0.9, 0.5);
/// By the square of a random number, a crater's radius as a share of the cone's. The widest are
/// calderas.
const CRATER_SHARE: Linear = Linear(0.02, 0.1);
/// A crater is this share of its radius deep, and holds a lake if that radius is at least so many
/// cells.
const CRATER_DEPTH_SHARE: f32 = 0.45;
const LAKE_CRATER_CELLS: f32 = 2.5;
/// By distance in radii, how far a cone has buried the hills under it, and the `land` that it makes.
const BURIAL: Ramp = Ramp(0.95, 0.35);
const CONE_LAND: Linear = Linear(0.3, -0.33);
/// It stands on the ground after this many rounds of blur.
const BURIED_BLUR: usize = 40;

/// Each takes the best of this many sites along one arc, which scatter by this share of the map's
/// side.
const SITES: u64 = 6;
const ARC_SCATTER: f32 = 0.16;
const ARC_LENGTH: f32 = 0.72;

/// One volcano. Lengths are in map sides.
#[derive(Clone)]
pub(super) struct Volcano {
    vent: Point,
    radius: f32,
    height_m: f32,
    seed: Seed,
}

/// A chain of volcanoes along the strike, which prefer the land and keep their distance.
pub(super) fn site(
    grid: PlanGrid,
    land: &Raster<f32>,
    amount: f32,
    relief_m: f32,
    strike: f32,
    seed: Seed,
) -> Vec<Volcano> {
    let (along, mut volcanoes) = (Point::heading(strike), Vec::<Volcano>::new());
    for n in
        0..(MOST_VOLCANOES * amount * (grid.side_km / FULL_COUNT_SIDE_KM).min(1.0)).ceil() as u64
    {
        let seed = seed.derive("volcanoes").nth(n);
        let share = if n == 0 { 1.0 } else { LESSER_HEIGHT_SHARE.at(seed.unit()) };
        let height_m = relief_m * GREATEST_HEIGHT_SHARE.at(amount) * share;
        let radius = RADIUS_HEIGHTS * height_m / 1000.0 / grid.side_km;
        let (radius, height_m) =
            (radius.min(RADIUS_SHARES[1]), height_m * (RADIUS_SHARES[1] / radius).min(1.0));
        let score = |&at: &Point| {
            let room = volcanoes.iter().map(|it| (it.vent - at).length() / (it.radius + radius));
            land.sample_share(grid.share(at)).min(radius) / radius + 2.0 * room.fold(1.0, f32::min)
        };
        let sites = (0..SITES).map(|n| seed.nth(n)).map(|site| {
            let off = along * (0.5 * ARC_LENGTH * site.signed())
                + along.perpendicular() * (ARC_SCATTER * site.nth(0).signed());
            Point::new(off.x * grid.extent.x, off.y * grid.extent.y) * (1.0 - 2.0 * radius)
        });
        let vent = sites.max_by(|a, b| score(a).total_cmp(&score(b))).unwrap_or_default();
        volcanoes.extend((radius >= RADIUS_SHARES[0]).then_some(Volcano {
            vent,
            radius,
            height_m,
            seed,
        }));
    }
    volcanoes
}

/// Piles up the plan's cones. Returns 1 in the craters that hold a lake, and 0 elsewhere.
pub(super) fn erupt(ground: &mut Ground, plan: &Plan) -> Raster<f32> {
    let mut lakes = Raster::filled(ground.size(), 0.0);
    if !plan.volcanoes.is_empty() {
        let buried_m = ground.height_m.clone().blurred(BURIED_BLUR);
        plan.volcanoes.iter().rev().for_each(|it| it.erupt(ground, plan, &buried_m, &mut lakes));
    }
    lakes
}

impl Volcano {
    /// The plan's `land` that it gives a position, so that it rises from the sea if it must.
    pub fn land_at(&self, at: Point) -> f32 {
        CONE_LAND.at((at - self.vent).length() / self.radius)
    }

    fn erupt(
        &self,
        ground: &mut Ground,
        plan: &Plan,
        buried_m: &Raster<f32>,
        lakes: &mut Raster<f32>,
    ) {
        let (size, flanks) = (ground.size(), FLANK_NOISE.seeded(self.seed));
        let radius_cells = self.radius * size.longer_side() as f32;
        let vent = size.at_share(plan.grid.share(self.vent));
        let crater = CRATER_SHARE.at(self.seed.derive("crater").unit().powi(2));
        let crater_depth_m = CRATER_DEPTH_SHARE * crater * radius_cells * ground.cell_m();
        // On high ground it is smaller, so as not to pass the peak.
        let height_m = (self.height_m - buried_m.sample(vent)).max(0.3 * self.height_m);
        let foot = libm::expf(-FALL_RATE);
        for cell in size.square_around(vent, radius_cells * 1.6) {
            let off = (size.centre(cell) - vent) * (1.0 / radius_cells);
            let out = off.length() * (1.0 + FLANK_SHARE * flanks.at(off));
            let sector = flanks.at(off.unit() * SECTORS + off * SECTOR_WINDING);
            let youth = YOUTH
                .at(flanks.at(off.unit() * 0.3 + off * 0.3) + self.seed.derive("age").signed());
            let out = out * (1.0 + SECTOR_DEPTH * (1.0 - 0.7 * youth) * (0.4 - sector.abs()));
            let cone_m = height_m * (libm::expf(-FALL_RATE * out.max(crater)) - foot).max(0.0)
                / (1.0 - foot);
            let bowl = (1.0 - (out / crater).powi(4)).max(0.0);
            let old_m = ground.height_m[cell];
            let base_m =
                buried_m[cell] - (buried_m[cell] - old_m).max(0.0) * (1.0 - BURIAL.at(out));
            let new_m = base_m + cone_m - crater_depth_m * bowl;
            if !ground.is_outlet[cell] && out < 1.0 && (new_m > old_m || out < crater) {
                ground.planed[cell] = youth * BURIAL.at(0.7 * out);
                ground.height_m[cell] += (new_m - old_m) * plan.free[cell];
            }
            if crater * radius_cells >= LAKE_CRATER_CELLS && out < crater {
                lakes[cell] = 1.0;
            }
        }
    }
}

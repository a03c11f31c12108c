//! Erosion, coarse to fine.
//!
//! On each grid, valleys shift and capture each other until they settle. Then the grid is doubled,
//! and smaller valleys grow between them.

use super::{
    Shape,
    curves::{Linear, Ramp},
    plan::{self, Plan},
    stream_power::{StreamPower, area_factor},
};
use crate::{
    grid::{Cell, Frame, Point, Raster, Size, noise::white},
    hydro::Drainage,
    seed::Seed,
};

/// The cells on the longer side of the coarsest grid, which is just enough for the main rivers.
const COARSEST_SIDE: usize = 64;
/// The steps on each grid. Finer grids have less to settle, and take as many as the last.
const STEPS: [usize; 6] = [36, 18, 9, 5, 3, 3];

/// The first surface only steers the first rivers, which never move far afterwards. It rises this
/// much inland, under mountains and toward the map's edge, and has bumps that break ties.
const FIRST_RISE_M: f32 = 30.0;
const FIRST_BUMPS_M: f32 = 2.0;
/// By distance from the middle in map sides, where it rises toward the edge to turn rivers inward.
const FIRST_WALLS: Ramp = Ramp(0.4, 0.5);
/// Behind a straight coast it tilts by this much instead, to gather the water into few rivers. The
/// tilt toward the middle of a south coast is full where the plan's `land` reaches the second value.
const COASTAL_TILT_M: f32 = 150.0;
const FULL_TILT_LAND: f32 = 0.2;

/// The amplitude of the detail noise on the first grid, and the share that each finer grid keeps.
const DETAIL_AMPLITUDE: f32 = 0.5;
const DETAIL_PERSISTENCE: f32 = 0.78;
/// The detail is added to the plan's `land` at this strength, which makes the coast ragged.
const COAST_DETAIL: f32 = 0.04;
/// Refining warps the land by up to this many coarse cells, so that straight valleys begin to wind.
const WARP_CELLS: f32 = 0.75;
/// Rock varies in hardness over this many cells. By the noise, the factor on the steepness, which
/// has a floor so that no ground becomes level.
const HARDNESS_CELLS: usize = 5;
const HARDNESS: Linear = Linear(1.0, 0.6);
const LEAST_HARDNESS: f32 = 0.15;

/// The two coarsest grids tune the mountains' steepness until they reach this share of the planned
/// relief. The finer grids add the rest, as ridges.
const COARSE_RELIEF_SHARE: f32 = 0.78;
/// The first guess at that steepness, its bounds, and the most error that one step corrects for.
const FIRST_MOUNTAIN_STEEPNESS: f32 = 0.15;
const MOUNTAIN_STEEPNESS: [f32; 2] = [0.01, 6.0];
const GREATEST_CORRECTION: f32 = 2.0;

/// A placed river is taken to rise this share of the map's side above its first point, and to climb
/// half as fast as its catchment would have it, so that its valley is lower than its rivals.
const PLACED_HEADWATER_SHARE: f32 = 0.05;
const PLACED_CLIMB_M_PER_KM: f32 = 500.0;

/// The land on one grid.
#[derive(Clone)]
pub(super) struct Relief {
    pub frame: Frame,
    pub height_m: Raster<f32>,
    /// The plan's `land`, with detail down to this grid.
    pub land: Raster<f32>,
    /// Noise with detail down to this grid, about -1 to 1.
    pub detail: Raster<f32>,
}

/// The plan, and the land as it was on the plan's grid. Large landforms are sited on this, so that
/// they lie in the same places at every size.
pub(super) struct CoarseLand {
    pub plan: Plan,
    pub relief: Relief,
    pub drainage: Drainage,
}

/// The eroded land, on the frame's grid or, if that is smaller, on the plan's.
pub(super) fn erode(
    frame: &Frame,
    plan: Plan,
    advance: &mut dyn FnMut(f32),
) -> (Relief, CoarseLand) {
    let sizes = grids(frame.size());
    let steps = |level: usize| STEPS[level.min(STEPS.len() - 1)];
    let work = |levels: usize| {
        (0..levels).map(|level| (sizes[level].count() * steps(level)) as f32).sum::<f32>()
    };
    let mut eroder =
        Eroder { plan: &plan, world: frame, mountain_steepness: FIRST_MOUNTAIN_STEEPNESS };
    let mut relief = eroder.first(sizes[0]);
    let mut on_plan_grid = None;
    for (level, &size) in sizes.iter().enumerate() {
        if level > 0 {
            relief = eroder.refined(relief, size, level);
        }
        let drainage = eroder.erode_level(&mut relief, level, steps(level));
        if size == plan.grid.size && on_plan_grid.is_none() {
            on_plan_grid = Some((relief.clone(), drainage));
        }
        advance(work(level + 1) / work(sizes.len()));
    }
    let (coarse, drainage) = on_plan_grid.expect("the grids include the plan's");
    (relief, CoarseLand { plan, relief: coarse, drainage })
}

/// Grids that double up to the plan's and on, and then the world's own if it is finer than the
/// plan's. A grid with over four fifths of the world's side would add too little, and is left out.
fn grids(size: Size) -> Vec<Size> {
    let side = size.longer_side();
    let sides = std::iter::successors(Some(COARSEST_SIDE), |side| Some(side * 2));
    let sides = sides.take_while(|&coarse| coarse <= plan::SIDE || coarse * 5 <= side * 4);
    let coarser = sides.map(|side| size.with_longer_side(side));
    coarser.chain((side > plan::SIDE).then_some(size)).collect()
}

impl Relief {
    pub fn cell_km2(&self) -> f32 {
        (self.frame.row_cell_area_m2(0) / 1e6) as f32
    }
}

struct Eroder<'a> {
    plan: &'a Plan,
    world: &'a Frame,
    /// The steepness of an uplift of 1. The coarse grids tune it to give the plan's relief.
    mountain_steepness: f32,
}

impl Eroder<'_> {
    fn noise(&self, size: Size, purpose: &str, level: usize) -> Raster<f32> {
        white(size, self.seed(purpose, level))
    }

    fn seed(&self, purpose: &str, level: usize) -> Seed {
        self.plan.seed.derive(purpose).nth(level as u64)
    }

    fn relief(&self, height_m: Raster<f32>, detail: Raster<f32>) -> Relief {
        let (size, [width_m, length_m]) = (height_m.size(), self.world.extent_m());
        let cell_size_m = [width_m / size.width() as f64, length_m / size.height() as f64];
        let mut land = self.plan.land.resampled(size);
        land.update_with(&detail, |land, detail| land + COAST_DETAIL * detail);
        Relief { frame: Frame::fictional(size, cell_size_m), height_m, land, detail }
    }

    fn first(&self, size: Size) -> Relief {
        let [land, mountains] =
            [&self.plan.land, &self.plan.mountains].map(|it| it.resampled(size));
        let bumps = self.noise(size, "bumps", 0);
        let start = |x, y| {
            let (off_centre, inland) = (size.share(x, y) - plan::MIDDLE, land[(x, y)].max(0.0));
            let tilt_m = match self.plan.shape {
                Shape::SouthCoast => {
                    COASTAL_TILT_M * off_centre.x.abs() * inland.min(FULL_TILT_LAND)
                        / FULL_TILT_LAND
                }
                Shape::WestCoast => COASTAL_TILT_M * inland,
                _ => FIRST_RISE_M * FIRST_WALLS.at(off_centre.x.abs().max(off_centre.y.abs())),
            };
            tilt_m
                + FIRST_RISE_M * inland
                + FIRST_RISE_M * mountains[(x, y)]
                + FIRST_BUMPS_M * (1.0 + bumps[(x, y)])
        };
        let detail = self.noise(size, "grain", 0).map(|noise| DETAIL_AMPLITUDE * noise);
        self.relief(Raster::from_fn(size, start), detail)
    }

    /// The land on a finer grid, warped a little and with one more octave of detail.
    fn refined(&self, coarse: Relief, size: Size, level: usize) -> Relief {
        let from = coarse.frame.size();
        // The warp's nodes are a cell and a half apart, so that they do not line up with the cells.
        let nodes = from.with_longer_side(from.longer_side() * 2 / 3);
        let [mut height_m, warp_y] =
            ["push x", "push y"].map(|name| self.noise(nodes, name, level).resampled(size));
        height_m.update(|x, y, value| {
            let warp = Point::new(*value, warp_y[(x, y)]) * WARP_CELLS;
            *value = coarse.height_m.sample(from.at_share(size.share(x, y)) + warp);
        });
        let amplitude = DETAIL_AMPLITUDE * libm::powf(DETAIL_PERSISTENCE, level as f32);
        let (seed, mut detail) = (self.seed("grain", level), coarse.detail.resampled(size));
        detail.update(|x, y, detail| {
            *detail += amplitude * seed.nth(size.cell(x, y).index() as u64).signed()
        });
        self.relief(height_m, detail)
    }

    /// Erodes one grid, and returns its last drainage.
    fn erode_level(&mut self, relief: &mut Relief, level: usize, steps: usize) -> Drainage {
        let size = relief.frame.size();
        let mut is_outlet = relief.land.map(|land| land <= 0.0);
        relief.height_m.update_with(&is_outlet, |m, is_outlet| if is_outlet { 0.0 } else { m });
        let steepness = self.steepness(relief, level);
        for valley in &self.plan.rivers {
            self.fix_valley(&plan::rivers::cells(valley, size), relief, &steepness, &mut is_outlet);
        }
        let (caprock_m, glaciers) = (self.plan.caprock_m.resampled(size), self.plan.glaciers);
        let jitter = self.seed("jitter", level);
        let mut erosion = StreamPower { is_outlet, steepness, caprock_m, glaciers, jitter };
        for _ in 1..steps {
            let (_, top_m) = erosion.step(&relief.frame, &mut relief.height_m);
            if let (Some(relief_m), 0 | 1) = (self.plan.relief_m, level) {
                let error = COARSE_RELIEF_SHARE * relief_m / top_m;
                let correction = error.clamp(1.0 / GREATEST_CORRECTION, GREATEST_CORRECTION).sqrt();
                let [least, most] = MOUNTAIN_STEEPNESS;
                self.mountain_steepness = (self.mountain_steepness * correction).clamp(least, most);
                erosion.steepness = self.steepness(relief, level);
            }
        }
        erosion.step(&relief.frame, &mut relief.height_m).0
    }

    /// The plan's steepness, in rock that is harder here and softer there.
    fn steepness(&self, relief: &Relief, level: usize) -> Raster<f32> {
        let (plan, size) = (self.plan, relief.frame.size());
        let coarser = std::cmp::min_by_key(size, plan.grid.size, |size| size.count());
        let [mut broad, mountains] =
            [&plan.lowland, &plan.mountains].map(|it| it.resampled(coarser));
        broad.update_with(&mountains, |lowland, uplift| lowland + self.mountain_steepness * uplift);
        let nodes = size.with_longer_side(size.longer_side() / HARDNESS_CELLS);
        let crags = self.noise(nodes, "crags", level).resampled(size);
        let mut steepness = broad.resampled(size);
        steepness.update(|x, y, steepness| {
            *steepness *= HARDNESS.at(relief.detail[(x, y)] + crags[(x, y)]).max(LEAST_HARDNESS)
        });
        steepness
    }

    /// Makes a placed river's cells outlets, with a great river's gentle slope. The land around
    /// then erodes toward it.
    fn fix_valley(
        &self,
        cells: &[Cell],
        relief: &mut Relief,
        steepness: &Raster<f32>,
        is_outlet: &mut Raster<bool>,
    ) {
        let (plan, cell_km) = (self.plan, relief.cell_km2().sqrt());
        let mut height_m = 0.0;
        for (from_source, &cell) in cells.iter().enumerate().rev() {
            let length_km =
                from_source as f32 * cell_km + PLACED_HEADWATER_SHARE * plan.grid.side_km;
            // The catchment is the square of the length, which is Hack's law roughly.
            let area_factor = area_factor(length_km * length_km, plan.glaciers);
            let rise_m = PLACED_CLIMB_M_PER_KM * cell_km * steepness[cell] * area_factor;
            height_m = if is_outlet[cell] { relief.height_m[cell] } else { height_m + rise_m };
            (relief.height_m[cell], is_outlet[cell]) = (height_m, true);
        }
    }
}

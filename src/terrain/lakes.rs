//! Basins for lakes.
//!
//! Each is a stretch of valley that ice or a rift has widened and deepened. It is cut before the
//! last erosion, and stays open when every other hollow silts up.

use super::{
    PlacedLake, Shape,
    curves::{Linear, Ramp},
    erosion::{
        Ground,
        valleys::{self, Section},
    },
    plan::{Plan, PlanGrid, share_of},
};
use crate::{
    grid::{
        Cell, Point, Raster, Size,
        noise::{Spectrum, ValueNoise},
    },
    hydro::Drainage,
    seed::Seed,
};

/// The number of lakes with an amount of 1, on a map with at least this side. A smaller map has
/// fewer.
const MOST_LAKES: f32 = 30.0;
const FULL_COUNT_SIDE_KM: f32 = 250.0;
/// Each trough adds lakes: this many if troughs cover the whole map.
const LAKES_IN_TROUGHS: f32 = 40.0;
/// A lake lies in the nearest valley within this many plan cells of a random point. A trough counts
/// as this share of its distance.
const SEARCH_CELLS: f32 = 12.0;
const TROUGH_DISTANCE_SHARE: f32 = 0.3;
/// A lake needs a catchment of this many plan cells to fill it. So that it makes no bay, it needs
/// this much `land` and height.
const CATCHMENT_CELLS: u32 = 120;
const LEAST_LAND: f32 = 0.08;
const LEAST_LEVEL_M: f32 = 25.0;
/// In plan cells, the least size of a lake and what is added to it, divided by its rank counted from
/// [`FIRST_RANK`]. So a few are large and many are small.
const LENGTH_CELLS: [f32; 2] = [6.0, 100.0];
const HALF_WIDTH_CELLS: [f32; 2] = [0.7, 4.5];
const FIRST_RANK: f32 = 3.0;
/// A lake ends where its valley has risen by this share of a cell's side, and by no more than this
/// height.
const VALLEY_RISE_SHARE: f32 = 0.2;
const GREATEST_VALLEY_RISE_M: f32 = 130.0;
/// Its width varies by noise, over this many half widths.
const WIDTH_VARIATION: Linear = Linear(0.35, 1.1);
const VARIATION_WIDTHS: f32 = 1.5;
/// It wanders by this share of its half width, over this many half widths.
const WANDER_SHARE: f32 = 0.6;
const WANDER_WIDTHS: f32 = 1.4;
/// Its bed is this share of its half width deep, up to a limit.
const DEPTH_SHARE: f32 = 0.12;
const DEEPEST_M: f32 = 50.0;
/// The land around it sinks by the fall across this many cells, up to a limit.
const SAG_CELLS: f32 = 1.2;
const GREATEST_SAG_M: f32 = 60.0;
/// By the slope around it, the slope of its shores, up to a limit.
const SHORE_SLOPE: Linear = Linear(0.004, 0.9);
const STEEPEST_SHORE: f32 = 0.5;

/// A placed lake's default width, as a share of the map's side, its least half width in cells, and
/// the least height of its floor until erosion is over.
const PLACED_WIDTH_SHARE: f32 = 0.04;
const LEAST_PLACED_CELLS: f32 = 1.6;
const LEAST_PLACED_FLOOR_M: f32 = 3.0;
/// It is this many times as long as it is wide, and bends by up to this many turns.
const PLACED_ELONGATION: f32 = 2.2;
const PLACED_BEND: f32 = 0.22;
/// By how far a cell is within its basin, the share of its depth.
const PLACED_BED: Ramp = Ramp(0.55, 1.0);

/// Basins that ice left in its troughs stay open where this noise is high, in waves a side.
const OPEN_NOISE: Spectrum = Spectrum::new(7.0, 2, 0.4);
const OPEN: Ramp = Ramp(0.25, 0.45);
/// A basin is open as far as this many rounds of blur, times this factor, reach.
const SHORE_BLUR: usize = 5;
const SHORE_SPREAD: f32 = 3.0;
/// By how open a basin is, the share of its depth that silt has left.
const UNSILTED: Ramp = Ramp(0.25, 0.75);
/// Shoals rise where this noise, in waves a side, is high. They are this share of a plan cell's
/// side thick, up to a limit.
const SHOAL_NOISE: Spectrum = Spectrum::new(42.0, 4, 0.62);
const SHOALS: Ramp = Ramp(-0.55, 0.9);
const SHOAL_SHARE: f32 = 0.1;
const THICKEST_SHOAL_M: f32 = 55.0;
/// Water shallower than this is silted up anywhere.
const LEAST_DEPTH_M: f32 = 1.5;
/// A lake is made this much deeper, which is more than carving cuts by default. Half of that is
/// reached where it was as deep as the second value.
const DEEPENING_M: f32 = 62.0;
const HALF_DEEPENING_M: f32 = 6.0;

/// Digs random lakes on the plan's grid, above all in troughs. Returns where basins stay open, from
/// 0 to 1.
///
/// The seed alone gives each lake its size and rough place, so an edit changes no lake far away.
pub(super) fn dig_random(
    ground: &mut Ground,
    plan: &Plan,
    drainage: &Drainage,
    troughs: &Raster<f32>,
    amount: f32,
) -> Raster<f32> {
    let (size, seed, cell_m) = (ground.size(), plan.seed.derive("lakes"), ground.cell_m());
    let suits = |&cell: &Cell| {
        drainage.receiver[cell].is_some()
            && drainage.cells[cell] >= CATCHMENT_CELLS
            && plan.land[cell] > LEAST_LAND
            && plan.free[cell] == 1.0
            && ground.height_m[cell] > LEAST_LEVEL_M
    };
    let valley_near = |point: Point| {
        let distance = |cell: Cell| {
            (size.centre(cell) - point).length()
                * (1.0 - (1.0 - TROUGH_DISTANCE_SHARE) * troughs[cell])
        };
        let sites = size.square_around(point, SEARCH_CELLS).filter(suits);
        sites.min_by(|&a, &b| distance(a).total_cmp(&distance(b)))
    };
    let scale = (plan.grid.side_km / FULL_COUNT_SIDE_KM).min(1.0).sqrt();
    let share = typical_valley_share(plan.shape);
    let anywhere = (MOST_LAKES * amount * scale / share) as u64;
    let in_troughs = (LAKES_IN_TROUGHS * amount.sqrt() * scale) as u64;
    let around = ground.slope().blurred(12);
    let mut sections = Vec::new();
    for n in 0..anywhere + in_troughs {
        let (seed, rank) = (seed.nth(n), FIRST_RANK + n.min(anywhere) as f32 * share);
        let point = size.at_share(Point::new(seed.derive("x").unit(), seed.derive("y").unit()));
        let is_drawn = n < anywhere || troughs.sample(point) > 0.5;
        let Some(site) = valley_near(point).filter(|_| is_drawn) else { continue };
        let level_m = ground.height_m[site];
        let highest_m = level_m + (VALLEY_RISE_SHARE * cell_m).min(GREATEST_VALLEY_RISE_M);
        let valley = std::iter::successors(Some(site), |&cell| valleys::main_donor(drainage, cell))
            .take((LENGTH_CELLS[0] + LENGTH_CELLS[1] / rank) as usize)
            .take_while(|&cell| ground.height_m[cell] < highest_m && plan.free[cell] > 0.5);
        let line: Vec<_> = valley.map(|cell| size.centre(cell)).collect();
        let half_width =
            (HALF_WIDTH_CELLS[0] + HALF_WIDTH_CELLS[1] / rank).min(0.2 * line.len() as f32);
        if half_width >= HALF_WIDTH_CELLS[0] {
            let basin = Basin { line, half_width, level_m, slope: around[site] };
            sections.extend(basin.sections(cell_m, seed));
        }
    }
    let open = up_side_valleys(valleys::cut(ground, &sections, seed));
    // The land around sags too, so that the water reaches between its spurs, unless ice has cut
    // them off.
    let sag_m = open.zip_map(&around, |open, slope| {
        open * open * (SAG_CELLS * cell_m * slope).min(GREATEST_SAG_M)
    });
    ground
        .height_m
        .update(|x, y, height_m| *height_m -= sag_m[(x, y)] * (1.0 - plan.conditions.ice));
    open
}

/// The share of a typical map of this shape that lies near a valley which can hold a lake.
fn typical_valley_share(shape: Shape) -> f32 {
    match shape {
        Shape::Archipelago => 0.1,
        Shape::Continent | Shape::Island => 0.32,
        Shape::SouthCoast | Shape::WestCoast => 0.5,
        _ => 0.9,
    }
}

/// Widens a basin's mask, so that the shore follows the contours into the mouths of side valleys.
fn up_side_valleys(open: Raster<f32>) -> Raster<f32> {
    open.blurred(SHORE_BLUR).map(|open| (SHORE_SPREAD * open).min(1.0))
}

/// Where the basins that ice has left in its troughs stay open, from 0 to 1.
pub(super) fn left_by_ice(plan: &Plan, troughs: &Raster<f32>, amount: f32) -> Raster<f32> {
    let noise = OPEN_NOISE.seeded(plan.seed.derive("rock basins"));
    let mut open = plan.grid.broad_field(|at| OPEN.at(noise.at(at)) * f32::from(amount > 0.0));
    let troughs = up_side_valleys(troughs.clone());
    open.update(|x, y, open| *open *= troughs[(x, y)] * plan.free[(x, y)]);
    open
}

impl PlacedLake {
    pub(super) fn width_km_on(&self, grid: PlanGrid) -> f32 {
        self.width_km.map_or(PLACED_WIDTH_SHARE * grid.side_km, |km| km as f32)
    }

    /// Half its width, in cells of this ground.
    pub(super) fn half_width(&self, ground: &Ground, plan: &Plan) -> f32 {
        500.0 * self.width_km_on(plan.grid) / PLACED_ELONGATION.sqrt() / ground.cell_m()
    }

    /// Digs its basin along the lie of the land, below all the ground around it. Returns where that
    /// is.
    pub(super) fn dig(&self, ground: &mut Ground, plan: &Plan) -> Raster<f32> {
        let (size, half_width) =
            (ground.size(), self.half_width(ground, plan).max(LEAST_PLACED_CELLS));
        let middle = size.at_share(share_of(&self.at));
        let seed =
            plan.seed.derive("placed lakes").nth(self.at[0].to_bits()).nth(self.at[1].to_bits());
        let steps = (half_width * PLACED_ELONGATION).ceil() as i32;
        let line_toward = |bearing: f32| -> Vec<Point> {
            let bent = |step: i32| {
                bearing + PLACED_BEND * 0.5 * seed.signed() * step as f32 / steps as f32
            };
            (-steps..=steps).map(|step| middle + Point::heading(bent(step)) * step as f32).collect()
        };
        let sum_m = |line: &Vec<Point>| {
            line.iter()
                .map(|&at| ground.height_m.sample(at).abs().max(ground.height_m.sample(middle)))
                .sum::<f32>()
        };
        let lines = (0..12).map(|n| line_toward(seed.unit() + n as f32 / 24.0));
        let line = lines.min_by(|a, b| sum_m(a).total_cmp(&sum_m(b))).unwrap_or_default();
        let near = || line.iter().flat_map(|&at| size.square_around(at, 1.3 * half_width + 1.0));
        let level_m = near().map(|cell| ground.height_m[cell]).fold(f32::MAX, f32::min).max(0.0);
        let slope = ground.slope();
        let slope = near().map(|cell| slope[cell]).sum::<f32>() / near().count() as f32;
        let mut sections =
            Basin { line, half_width, level_m, slope }.sections(ground.cell_m(), seed);
        let central = sections[steps as usize];
        let half_width = central.half_width.max(LEAST_PLACED_CELLS);
        sections.push(Section { at: middle, half_width, ..central });
        // It gets its depth last, or the sea could find a way in.
        sections.iter_mut().for_each(|it| it.floor_m = it.floor_m.max(LEAST_PLACED_FLOOR_M));
        valleys::cut(ground, &sections, seed)
    }
}

/// A lake's basin. Lengths are in cells.
struct Basin {
    line: Vec<Point>,
    half_width: f32,
    level_m: f32,
    /// Of the land around it.
    slope: f32,
}

impl Basin {
    fn sections(&self, cell_m: f32, seed: Seed) -> Vec<Section> {
        let section = |(index, &at): (usize, &Point)| {
            let along = (index as f32 + 0.5) / self.line.len() as f32;
            let variation = ValueNoise(seed)
                .at([(index as f32 / VARIATION_WIDTHS / self.half_width).into(), 0.0]);
            let half_width = self.half_width
                * (4.0 * along * (1.0 - along)).sqrt()
                * WIDTH_VARIATION.at(variation);
            // A second row of the noise moves the basin from side to side, which makes bays and
            // capes.
            let aside = Point::heading(
                2.0 * ValueNoise(seed)
                    .at([(index as f32 / WANDER_WIDTHS / self.half_width).into(), 9.0]),
            );
            let at = at + aside * (WANDER_SHARE * half_width);
            let depth_m = (DEPTH_SHARE * half_width * cell_m).min(DEEPEST_M);
            let wall_slope = SHORE_SLOPE.at(self.slope).min(STEEPEST_SHORE);
            Section { at, floor_m: self.level_m - depth_m, half_width, rise_m: depth_m, wall_slope }
        };
        self.line.iter().enumerate().map(section).collect()
    }
}

/// Raises the ground to `silted_m`, except in the basins that are `open`, on a grid of any size.
pub(super) fn silt_up_others(
    ground: &mut Ground,
    drainage: &Drainage,
    silted_m: &Raster<f32>,
    open: &Raster<f32>,
) {
    let (size, spill_m) = (ground.size(), ground.filled(drainage));
    let height_m = Raster::from_fn(size, |x, y| {
        let (level_m, depth_m) =
            (silted_m[(x, y)], spill_m[(x, y)] - ground.height_m[(x, y)] - LEAST_DEPTH_M);
        if depth_m > 0.0 {
            level_m - depth_m * UNSILTED.at(open.sample_share(size.share(x, y)))
        } else {
            level_m
        }
    });
    ground.sediment_m.update(|x, y, sediment_m| {
        *sediment_m += (height_m[(x, y)] - ground.height_m[(x, y)]).max(0.0)
    });
    ground.height_m = height_m;
}

/// The cells of one of the author's lakes, each with its share of the full depth.
pub(super) struct Bed(pub Vec<(Cell, f32)>);

impl Bed {
    /// That of a placed lake's basin, on a grid of any size.
    pub fn of_basin(basin: &Raster<f32>, size: Size) -> Self {
        let basin = basin.resampled(size);
        let cells = size.cells().filter(|&cell| basin[cell] > PLACED_BED.0);
        Self(cells.map(|cell| (cell, PLACED_BED.at(basin[cell]))).collect())
    }

    /// Levels the surface of land and lakes over it, to the lowest that it touches. Returns that.
    pub fn level(&self, level_m: &mut Raster<f32>) -> f32 {
        let size = level_m.size();
        let touched = self.0.iter().flat_map(|&(cell, _)| size.neighbours(cell));
        let lowest_m = touched.map(|(_, cell)| level_m[cell]).fold(f32::MAX, f32::min);
        self.0.iter().for_each(|&(cell, _)| level_m[cell] = lowest_m);
        lowest_m
    }

    /// Digs it out below that level, whatever erosion has done to it.
    pub fn dig(&self, height_m: &mut Raster<f32>, level_m: &mut Raster<f32>) {
        let lowest_m = self.level(level_m);
        for &(cell, share) in &self.0 {
            height_m[cell] = height_m[cell].min(lowest_m - DEEPENING_M * share);
        }
    }
}

/// Builds spits, capes and islands of silt in the shallows of the lakes that lie under `level_m`.
pub(super) fn shoal(height_m: &mut Raster<f32>, level_m: &Raster<f32>, plan: &Plan) {
    let (size, noise) = (height_m.size(), SHOAL_NOISE.seeded(plan.seed.derive("shoals")));
    let plan_cell_m = 1000.0 * plan.grid.side_km / plan.grid.size.longer_side() as f32;
    let thickest_m = (SHOAL_SHARE * plan_cell_m).min(THICKEST_SHOAL_M);
    height_m.update(|x, y, bed_m| {
        if *bed_m < level_m[(x, y)] {
            let silt_m = thickest_m * SHOALS.at(noise.at(plan.grid.position(size.share(x, y))));
            *bed_m = (*bed_m + silt_m).min(level_m[(x, y)]);
        }
    });
}

/// Deepens what lies under `level_m`, so that carving cannot drain it.
pub(super) fn deepen(height_m: &mut Raster<f32>, level_m: &Raster<f32>) {
    height_m.update_with(level_m, |bed_m, level_m| {
        bed_m - DEEPENING_M * (level_m - bed_m) / (level_m - bed_m + HALF_DEEPENING_M)
    });
}

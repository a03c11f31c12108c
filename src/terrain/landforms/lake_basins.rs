//! Basins for lakes and fjords.
//!
//! Each sinks a stretch of real valley by about the depth of the valley itself, so that its shores
//! follow the spurs and side valleys. What is then under water is deepened, too far to be drained.

use std::cmp::Reverse;

use super::stamp;
use crate::{
    grid::{Cell, Raster, noise::Spectrum, smoothstep},
    terrain::{
        PlacedLake, Recipe,
        curves::{Linear, Ramp},
        erosion::{CoarseLand, Relief},
        plan::share_of,
    },
};

/// A valley's depth is how far it lies below the land after this many rounds of blur.
const VALLEY_BLUR: usize = 8;

/// Ice forms where the mean height, after this much blur, passes the snow line, and is thickest
/// from this many times that height. With hardly any ice, the line is at this share of the relief.
const SNOW_BLUR: usize = 60;
const FULL_ICE_RATIO: f32 = 1.5;
const SNOW_LINE_SHARE: f32 = 0.4;
/// By the root of the catchment in plan cells, the flux of ice. Only trunk glaciers dig.
const ICE_FLUX: Ramp = Ramp(3.0, 14.0);
/// Rock is weak where this noise is high. Less ice lowers the noise, by this much with none.
const WEAK_ROCK_NOISE: Spectrum = Spectrum::new(9.0, 2, 0.4);
const WEAK_ROCK: Ramp = Ramp(0.2, 0.65);
const WEAK_ROCK_SHIFT: f32 = 0.3;
/// By the rock's weakness, how many times its own depth ice deepens a valley.
const GLACIAL_DEEPENING: Linear = Linear(1.2, 1.2);
/// Rounds of blur that widen the dug valley into a trough, and the ice to the trough's sides.
const TROUGH_BLUR: usize = 2;
const ICE_BLUR: usize = 4;
/// A trough stays open where the rock is weakest and there is some ice. The rest fill with sediment.
const OPEN_ROCK: Ramp = Ramp(0.5, 0.9);
const OPEN_ICE: Ramp = Ramp(0.02, 0.15);

/// The number of rifts with the most lakes.
const MOST_RIFTS: f32 = 30.0;
/// A rift needs a catchment of this many plan cells to fill it. So that it makes no bay, it needs
/// this much `land`, and by its valley's depth this height in metres.
const RIFT_CATCHMENT_CELLS: u32 = 150;
const RIFT_LAND: f32 = 0.1;
const RIFT_HEIGHT_M: Linear = Linear(10.0, 0.6);
/// In plan cells, the least size of a rift and what is added to it, divided by its rank counted
/// from [`FIRST_RIFT_RANK`]. So a few are large and many are small.
const RIFT_LENGTH_CELLS: [usize; 2] = [5, 60];
const RIFT_RADIUS_CELLS: [f32; 2] = [4.0, 14.0];
const FIRST_RIFT_RANK: usize = 3;
/// A rift sinks by this many times the ruggedness, which is enough to drown its valley's floor.
const RIFT_DEPTH_RATIO: f32 = 2.6;
/// Ruggedness is the land's distance from its blurred self, averaged nearby and then around. These
/// are the rounds of those three blurs.
const RUGGEDNESS_BLURS: [usize; 3] = [3, 1, 5];
/// It is at most this many times that nearby. If level ground at the foot of a slope sank as the
/// slope does, it would make a bowl.
const RUGGEDNESS_RATIO: f32 = 1.3;

/// A placed lake's default width, as a share of the map's side.
const PLACED_WIDTH_SHARE: f32 = 0.04;
/// The land sinks over a radius wider than the lake, but never too few cells to hold one.
const PLACED_RADIUS_M_PER_KM: f32 = 850.0;
const LEAST_PLACED_RADIUS_CELLS: f32 = 2.5;
/// A ring this wide has no gap between its cells for water to leave by.
const RING_CELLS: f32 = 1.5;
/// Within these shares of the radius, the land sinks fully, and no sediment fills it.
const PLACED_FLOOR_SHARE: f32 = 0.3;
const PLACED_OPEN_SHARE: f32 = 0.7;
/// By the floor's height above the ring in metres, how far it sinks, to be surely under water.
const PLACED_DEPTH_M: Linear = Linear(3.0, 1.05);
/// Noise, with its frequency in waves a radius, that breaks the round shore into coves.
const COVE_NOISE: Spectrum = Spectrum::new(1.5, 4, 0.6);

/// By the height in metres, up to a limit, the silt in a half-open basin. High valleys get more.
const SILT_M: Linear = Linear(0.3, 0.02);
const SILTIEST_HEIGHT_M: f32 = 1500.0;
/// A lake is dug this much deeper than the land sank, so that carving cannot drain it. Half of that
/// is reached where the land sank by the second depth.
const DEEPENING_M: f32 = 110.0;
const HALF_DEEPENING_M: f32 = 1.5;

/// Fields on the plan's grid.
pub(super) struct LakeBasins {
    sunk_m: Raster<f32>,
    /// 1 where a basin stays open, and 0 where sediment fills it.
    open: Raster<f32>,
}

impl LakeBasins {
    /// Sites the basins, and sinks the land there.
    pub fn sink(relief: &mut Relief, coarse: &CoarseLand, recipe: &Recipe) -> Self {
        let (coarse_m, size) = (&coarse.relief.height_m, relief.frame.size());
        let mut valley_depth_m = coarse_m.clone().blurred(VALLEY_BLUR);
        valley_depth_m.update_with(coarse_m, |around_m, own_m| (around_m - own_m).max(0.0));
        let mut basins = Self::glacial(coarse, &valley_depth_m, recipe.settings.glaciers as f32);
        basins.add_rifts(coarse, &valley_depth_m, recipe.settings.lakes as f32);
        for field in [&mut basins.sunk_m, &mut basins.open] {
            field.update_with(&coarse.plan.free, |value, free| value * free);
        }
        relief.height_m.update_with(&basins.sunk_m.resampled(size), |m, sunk_m| m - sunk_m);
        recipe.placed.lake.iter().for_each(|lake| basins.add_placed(relief, coarse, lake));
        basins
    }

    /// Ice digs where it is thick, in deep valleys, and so leaves a sill where it spreads out.
    fn glacial(coarse: &CoarseLand, valley_depth_m: &Raster<f32>, amount: f32) -> Self {
        let (grid, seed) = (coarse.plan.grid, coarse.plan.seed);
        let noise = WEAK_ROCK_NOISE.seeded(seed.derive("rock basins"));
        let weakness =
            grid.broad_field(|at| WEAK_ROCK.at(noise.at(at) + WEAK_ROCK_SHIFT * (amount - 1.0)));
        let high_m = coarse.relief.height_m.clone().blurred(SNOW_BLUR);
        let snow_line_m = coarse.plan.relief_m.unwrap_or(f32::MAX)
            * SNOW_LINE_SHARE
            * (1.0 - amount)
            * (1.0 - amount);
        let ice = Raster::from_fn(grid.size, |x, y| {
            let flux = ICE_FLUX.at((coarse.drainage.cells[(x, y)] as f32).sqrt());
            flux * smoothstep(snow_line_m, FULL_ICE_RATIO * snow_line_m + 1.0, high_m[(x, y)])
                * f32::from(coarse.relief.land[(x, y)] > 0.0)
        });
        let dug = |x, y| {
            amount * ice[(x, y)] * valley_depth_m[(x, y)] * GLACIAL_DEEPENING.at(weakness[(x, y)])
        };
        let near_ice = ice.clone().blurred(ICE_BLUR);
        Self {
            sunk_m: Raster::from_fn(grid.size, dug).blurred(TROUGH_BLUR),
            open: Raster::from_fn(grid.size, |x, y| {
                OPEN_ROCK.at(weakness[(x, y)]) * OPEN_ICE.at(amount * near_ice[(x, y)])
            }),
        }
    }

    /// Rifts and dammed valleys: a few long stretches and many short ones.
    fn add_rifts(&mut self, coarse: &CoarseLand, valley_depth_m: &Raster<f32>, amount: f32) {
        let (height_m, drainage) = (&coarse.relief.height_m, &coarse.drainage);
        let (size, seed) = (height_m.size(), coarse.plan.seed.derive("rifts"));
        let is_inland = |cell: Cell| {
            coarse.relief.land[cell] > RIFT_LAND
                && height_m[cell] > RIFT_HEIGHT_M.at(valley_depth_m[cell])
        };
        let suits = |&cell: &Cell| {
            drainage.receiver[cell].is_some()
                && drainage.cells[cell] >= RIFT_CATCHMENT_CELLS
                && is_inland(cell)
        };
        let mut sites: Vec<_> = size.cells().filter(suits).collect();
        sites.sort_by_key(|cell| Reverse(seed.nth(cell.index() as u64).0));
        let main_donor = |&cell: &Cell| {
            let neighbours = size.neighbours(cell).map(|(_, other)| other);
            neighbours
                .filter(|&other| drainage.downstream(other) == Some(cell))
                .max_by_key(|&other| drainage.cells[other])
        };
        let mut rifts = Raster::filled(size, 0.0_f32);
        for (rank, &site) in (FIRST_RIFT_RANK..).zip(&sites).take((amount * MOST_RIFTS) as usize) {
            let length = RIFT_LENGTH_CELLS[0] + RIFT_LENGTH_CELLS[1] / rank;
            let radius = RIFT_RADIUS_CELLS[0] + RIFT_RADIUS_CELLS[1] / rank as f32;
            for cell in std::iter::successors(Some(site), main_donor).take(length) {
                stamp(&mut rifts, size.centre(cell), radius, &|off, rift| {
                    *rift = rift.max(smoothstep(radius, 0.0, off.length()))
                });
            }
        }
        let [smooth, nearby, around] = RUGGEDNESS_BLURS;
        let smooth_m = height_m.clone().blurred(smooth);
        let near_m =
            height_m.zip_map(&smooth_m, |m, smooth_m| (m - smooth_m).abs()).blurred(nearby);
        let around_m = near_m.clone().blurred(around);
        self.sunk_m.update(|x, y, sunk_m| {
            let ruggedness_m = around_m[(x, y)].min(RUGGEDNESS_RATIO * near_m[(x, y)]);
            *sunk_m = sunk_m.max(RIFT_DEPTH_RATIO * rifts[(x, y)] * ruggedness_m)
        });
        self.open.update_with(&rifts, f32::max);
    }

    /// Sinks a point below all the ground on a ring around it.
    fn add_placed(&mut self, relief: &mut Relief, coarse: &CoarseLand, lake: &PlacedLake) {
        let (size, grid, share) = (relief.frame.size(), coarse.plan.grid, share_of(&lake.at));
        let width_km = lake.width_km.map_or(PLACED_WIDTH_SHARE * grid.side_km, |km| km as f32);
        let cell_m = relief.frame.cell_size_m()[0] as f32;
        let radius = (PLACED_RADIUS_M_PER_KM * width_km / cell_m).max(LEAST_PLACED_RADIUS_CELLS);
        let (ring, floor) = (radius - RING_CELLS, PLACED_FLOOR_SHARE * radius);
        let middle = size.at_share(share);
        let heights_within = |near: f32, far: f32| {
            let is_between =
                move |&cell: &Cell| (near..far).contains(&(size.centre(cell) - middle).length());
            size.square_around(middle, far).filter(is_between).map(|cell| relief.height_m[cell])
        };
        let ring_m = heights_within(ring, radius).fold(f32::MAX, f32::min);
        let inner_m = heights_within(0.0, floor.max(RING_CELLS)).fold(f32::MIN, f32::max);
        // On the shore it would only make a bay.
        if (0.0..f32::MAX).contains(&ring_m) {
            let depth_m = PLACED_DEPTH_M.at((inner_m - ring_m).max(0.0));
            let coves = Spectrum { frequency: COVE_NOISE.frequency / radius, ..COVE_NOISE };
            let coves = coves.seeded(coarse.plan.seed.derive("coves"));
            stamp(&mut relief.height_m, middle, radius, &|off, height_m| {
                let distance = off.length() * (1.0 + coves.at(middle + off).max(0.0));
                *height_m -= depth_m * smoothstep(ring, floor, distance)
            });
            let radius = radius * grid.size.width() as f32 / size.width() as f32 + RING_CELLS;
            stamp(&mut self.open, grid.size.at_share(share), radius, &|off, open| {
                *open = open.max(smoothstep(radius, PLACED_OPEN_SHARE * radius, off.length()))
            });
        }
    }

    /// The filled land, with the open basins dug out of it again.
    pub fn dig_out(&self, mut height_m: Raster<f32>, filled_m: &Raster<f32>) -> Raster<f32> {
        let size = height_m.size();
        height_m.update(|x, y, height_m| {
            let depth_m = filled_m[(x, y)] - *height_m;
            *height_m = filled_m[(x, y)];
            if depth_m > 0.0 {
                // Toward its ends a basin keeps only its deepest part, so it tapers into the valleys.
                let open = self.open.sample_share(size.share(x, y));
                let silt_m = SILT_M.at(height_m.clamp(0.0, SILTIEST_HEIGHT_M)) * (1.0 - open)
                    / open.max(1e-6);
                let depth_m = (depth_m - silt_m).max(0.0);
                *height_m -= depth_m + DEEPENING_M * depth_m / (depth_m + HALF_DEEPENING_M);
            }
        });
        height_m
    }
}

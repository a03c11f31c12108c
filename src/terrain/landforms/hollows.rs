//! Hollows for lakes and fjords.
//!
//! Each sinks a stretch of real valley by about the depth of the valley itself, so that its shores
//! follow the spurs and side valleys. What is then under water is deepened, too far to be drained.

use std::cmp::Reverse;

use super::stamp;
use crate::{
    grid::{Cell, Raster, smoothstep},
    terrain::{
        PlacedLake, Recipe,
        erosion::{Relief, Survey},
        fractal::Fractal,
        plan::share_of,
    },
};

/// How much deeper a lake is dug than the land sank.
const DEEPENING_M: f32 = 110.0;

/// Fields on the plan's grid.
pub(super) struct Hollows {
    sunk_m: Raster<f32>,
    /// 1 where a hollow stays open, and 0 where sediment fills it.
    open: Raster<f32>,
}

impl Hollows {
    /// Sites the hollows, and sinks the land there.
    pub fn sink(relief: &mut Relief, survey: &Survey, recipe: &Recipe) -> Self {
        let (coarse_m, size) = (&survey.relief.height_m, relief.frame.size());
        let mut valley_depth_m = coarse_m.clone().blurred(8);
        valley_depth_m.update(|x, y, around_m| *around_m = (*around_m - coarse_m[(x, y)]).max(0.0));
        let mut hollows = Self::glacial(survey, &valley_depth_m, recipe.settings.glaciers as f32);
        hollows.add_rifts(survey, &valley_depth_m, recipe.settings.lakes as f32);
        for field in [&mut hollows.sunk_m, &mut hollows.open] {
            field.update(|x, y, value| *value *= survey.plan.free[(x, y)]);
        }
        let sunk_m = hollows.sunk_m.resampled(size);
        relief.height_m.update(|x, y, height_m| *height_m -= sunk_m[(x, y)]);
        recipe.placed.lake.iter().for_each(|lake| hollows.add_placed(relief, survey, lake));
        hollows
    }

    /// Ice digs where it is thick, in deep valleys, and so leaves a sill where it spreads out.
    fn glacial(survey: &Survey, valley_depth_m: &Raster<f32>, amount: f32) -> Self {
        let (sheet, seed) = (survey.plan.sheet, survey.plan.seed);
        let basins = Fractal::new(seed.derive("rock basins"), 9.0, 2, 0.4);
        let basins =
            sheet.broad_field(|at| smoothstep(0.2, 0.65, basins.at(at) + 0.3 * (amount - 1.0)));
        let high_m = survey.relief.height_m.clone().blurred(60);
        let snow_line_m =
            survey.plan.relief_m.unwrap_or(f32::MAX) * 0.4 * (1.0 - amount) * (1.0 - amount);
        let ice = Raster::from_fn(sheet.size, |x, y| {
            let flux = smoothstep(3.0, 14.0, (survey.drainage.cells[(x, y)] as f32).sqrt());
            flux * smoothstep(snow_line_m, 1.5 * snow_line_m + 1.0, high_m[(x, y)])
                * f32::from(survey.relief.land[(x, y)] > 0.0)
        });
        let dug =
            |x, y| amount * ice[(x, y)] * valley_depth_m[(x, y)] * (1.2 + 1.2 * basins[(x, y)]);
        let near_ice = ice.clone().blurred(4);
        Self {
            sunk_m: Raster::from_fn(sheet.size, dug).blurred(2),
            open: Raster::from_fn(sheet.size, |x, y| {
                smoothstep(0.5, 0.9, basins[(x, y)])
                    * smoothstep(0.02, 0.15, amount * near_ice[(x, y)])
            }),
        }
    }

    /// Rifts and dammed valleys: a few long stretches and many short ones.
    fn add_rifts(&mut self, survey: &Survey, valley_depth_m: &Raster<f32>, amount: f32) {
        let (height_m, drainage) = (&survey.relief.height_m, &survey.drainage);
        let (size, seed) = (height_m.size(), survey.plan.seed.derive("rifts"));
        let is_inland = |cell: Cell| {
            survey.relief.land[cell] > 0.1 && height_m[cell] > 10.0 + 0.6 * valley_depth_m[cell]
        };
        let suits = |&cell: &Cell| {
            drainage.receiver[cell].is_some() && drainage.cells[cell] >= 150 && is_inland(cell)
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
        for (rank, &site) in sites.iter().take((amount * 30.0) as usize).enumerate() {
            let (length, radius) = (5 + 60 / (rank + 3), 4.0 + 14.0 / (rank + 3) as f32);
            for cell in std::iter::successors(Some(site), main_donor).take(length) {
                stamp(&mut rifts, size.centre(cell), radius, &|off, rift| {
                    *rift = rift.max(smoothstep(radius, 0.0, off.length()))
                });
            }
        }
        let smooth_m = height_m.clone().blurred(3);
        let near_m =
            Raster::from_fn(size, |x, y| (height_m[(x, y)] - smooth_m[(x, y)]).abs()).blurred(1);
        // Level ground at the foot of a slope must not sink as the slope does, or it makes a bowl.
        let mut ruggedness_m = near_m.clone().blurred(5);
        ruggedness_m.update(|x, y, around_m| *around_m = around_m.min(1.3 * near_m[(x, y)]));
        self.sunk_m.update(|x, y, sunk_m| {
            *sunk_m = sunk_m.max(2.6 * rifts[(x, y)] * ruggedness_m[(x, y)])
        });
        self.open.update(|x, y, open| *open = open.max(rifts[(x, y)]));
    }

    /// Sinks a point below all the ground on a ring around it.
    fn add_placed(&mut self, relief: &mut Relief, survey: &Survey, lake: &PlacedLake) {
        let (size, sheet, share) = (relief.frame.size(), survey.plan.sheet, share_of(&lake.at));
        let width_km = lake.width_km.map_or(0.04 * sheet.side_km, |km| km as f32);
        let radius = (850.0 * width_km / relief.frame.cell_size_m()[0] as f32).max(2.5);
        let middle = size.at_share(share);
        let heights_within = |near: f32, far: f32| {
            let is_between =
                move |&cell: &Cell| (near..far).contains(&(size.centre(cell) - middle).length());
            size.square_around(middle, far).filter(is_between).map(|cell| relief.height_m[cell])
        };
        let ring_m = heights_within(radius - 1.5, radius).fold(f32::MAX, f32::min);
        let inner_m = heights_within(0.0, (0.3 * radius).max(1.5)).fold(f32::MIN, f32::max);
        // On the shore it would only make a bay.
        if (0.0..f32::MAX).contains(&ring_m) {
            let depth_m = 1.05 * (inner_m - ring_m).max(0.0) + 3.0;
            let coves = Fractal::new(survey.plan.seed.derive("coves"), 1.5 / radius, 4, 0.6);
            stamp(&mut relief.height_m, middle, radius, &|off, height_m| {
                *height_m -= depth_m
                    * smoothstep(
                        radius - 1.5,
                        0.3 * radius,
                        off.length() * (1.0 + coves.at(middle + off).max(0.0)),
                    )
            });
            let radius = radius * sheet.size.width() as f32 / size.width() as f32 + 1.5;
            stamp(&mut self.open, sheet.size.at_share(share), radius, &|off, open| {
                *open = open.max(smoothstep(radius, 0.7 * radius, off.length()))
            });
        }
    }

    /// The filled land, with the open hollows dug out of it again.
    pub fn dig_out(&self, mut height_m: Raster<f32>, filled_m: &Raster<f32>) -> Raster<f32> {
        let size = height_m.size();
        height_m.update(|x, y, height_m| {
            let depth_m = filled_m[(x, y)] - *height_m;
            *height_m = filled_m[(x, y)];
            if depth_m > 0.0 {
                // Toward its ends a hollow keeps only its deepest part, so it tapers into the valleys.
                let open = self.open.sample_share(size.share(x, y));
                let silt_m =
                    (0.3 + 0.02 * height_m.clamp(0.0, 1500.0)) * (1.0 - open) / open.max(1e-6);
                let depth_m = (depth_m - silt_m).max(0.0);
                *height_m -= depth_m + DEEPENING_M * depth_m / (depth_m + 1.5);
            }
        });
        height_m
    }
}

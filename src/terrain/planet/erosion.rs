//! Erosion on the sphere.
//!
//! Each step is one of implicit stream power (Braun and Willett 2013), with true catchments and
//! distances, across the seam:
//!
//! ```text
//! h' = (h + F · h'_receiver) / (1 + F),  where F = K · √A · dt / dx
//! ```
//!
//! The land is then lifted until its mean heights are what they were. That plays the part of uplift, so
//! valleys deepen and ridges rise while ranges and plateaus stay where they are.

use super::globe::Globe;
use crate::{
    grid::{Direction, Frame, Raster, noise::Spectrum},
    hydro::Drainage,
    seed::Seed,
    terrain::curves::Linear,
};

/// F for a catchment of one cell, and the most that it gets. A valley moves that many cells upstream
/// in a step.
const INCISION_NUMBER: f32 = 0.2;
const GREATEST_INCISION_NUMBER: f32 = 1.1;
/// The share of a step's incision that lowers the banks, and not the channel's own cell.
const BANK_SHARE: f32 = 0.2;
/// The share of what blocks a valley that is cut away. The valley is filled up to the rest.
const BREACHED_SHARE: f32 = 0.8;
/// A river falls by at least this much in a radius.
const LEAST_FALL_M: f32 = 60.0;
/// By one over the root of its catchment in square radii, how far a silted valley falls in a radius, up to
/// a limit. On a floor that is all but level, any change would turn the river another way.
const SILTED_FALL_M: Linear = Linear(LEAST_FALL_M, 10.0);
const STEEPEST_SILT_M: f32 = 400.0;
/// Mean heights are taken on a grid this many times as coarse, after so many rounds of blur.
const MEAN_CELLS: usize = 2;
const MEAN_BLUR: usize = 3;
/// Keeps the ratio of two heights near the sea from being wild.
const LOW_M: f32 = 5.0;
/// Catchments are counted in whole units, so that their sums do not depend on the order of the cells.
const UNITS_PER_CELL: f32 = 1024.0;
/// The bumps that start new valleys are this many cells long.
const BUMP_CELLS: f32 = 2.4;

/// Land stays at least this far above the sea.
pub(super) const SHORE_M: f32 = 0.5;

/// Noise that is a few cells long, on the land and near it.
pub(super) fn bumps(
    globe: &Globe,
    seed: Seed,
    is_wanted: &(dyn Fn(usize, usize) -> bool + Sync),
) -> Raster<f32> {
    let noise = Spectrum::new(1.0 / (BUMP_CELLS * globe.cell()), 1, 1.0).solid(seed);
    Raster::from_fn(globe.size, |x, y| if is_wanted(x, y) { noise.at(globe.at(x, y)) } else { 0.0 })
}

/// The rivers of one grid.
pub(super) struct Rivers<'a> {
    globe: &'a Globe,
    frame: Frame,
    is_sea: &'a Raster<bool>,
    /// By row and direction: the distance to a neighbour, in heights of a cell.
    steps: Vec<[f32; 8]>,
}

impl<'a> Rivers<'a> {
    pub fn new(globe: &'a Globe, is_sea: &'a Raster<bool>) -> Self {
        let frame = globe.frame();
        let steps =
            |y| Direction::ALL.map(|way| (frame.step_m(y, way) / frame.cell_size_m()[1]) as f32);
        Self { globe, is_sea, steps: (0..globe.size.height()).map(steps).collect(), frame }
    }

    pub fn route(&self, height_m: &Raster<f32>, jitter: Seed) -> Drainage {
        Drainage::route(&self.frame, height_m, self.is_sea, jitter)
    }

    /// Erodes heights that are 0 at sea, and keeps their means at those of `kept_m`.
    pub fn erode(&self, height_m: &mut Raster<f32>, kept_m: &Raster<f32>, steps: u64, seed: Seed) {
        let nodes = self.globe.size.with_longer_side(self.globe.size.width() / MEAN_CELLS);
        let means = |height_m: &Raster<f32>| height_m.resampled(nodes).blurred(MEAN_BLUR);
        let kept_m = means(kept_m);
        for step in 0..steps {
            self.incise(height_m, &self.route(height_m, seed.derive("jitter").nth(step)));
            let lift = kept_m
                .zip_map(&means(height_m), |kept_m, mean_m| (kept_m + LOW_M) / (mean_m + LOW_M));
            height_m.update_with(&lift.resampled(self.globe.size), |m, lift| m * lift);
        }
        self.globe.filter_poles(height_m);
    }

    fn incise(&self, height_m: &mut Raster<f32>, drainage: &Drainage) {
        let mut breached_m = height_m.clone();
        drainage.descend(&mut breached_m, f32::min);
        breached_m.update_with(height_m, |lowest_m, m| m + BREACHED_SHARE * (lowest_m - m));
        let (catchments, size) = (self.catchments(drainage), self.globe.size);
        let cut_m = drainage.climb(breached_m, |cell, way, own_m, below_m| {
            let step = self.steps[size.xy(cell).1][way.index()];
            let cells = catchments[cell] as f32 / UNITS_PER_CELL;
            let number = (INCISION_NUMBER * cells.sqrt()).min(GREATEST_INCISION_NUMBER) / step;
            ((own_m + number * below_m) / (1.0 + number))
                .max(below_m + LEAST_FALL_M * self.globe.cell() * step)
        });
        let cut_m = height_m.zip_map(&cut_m, |old_m, new_m| old_m - new_m);
        let banks_m = cut_m.clone().blurred(1);
        height_m.update(|x, y, m| {
            let cut_m = cut_m[(x, y)] + BANK_SHARE * (banks_m[(x, y)] - cut_m[(x, y)]).max(0.0);
            *m = if self.is_sea[(x, y)] { 0.0 } else { (*m - cut_m).max(0.3 * *m).max(SHORE_M) };
        });
        self.extend_to_poles(height_m);
    }

    /// The area that drains through each cell, in [`UNITS_PER_CELL`] of a cell on the equator.
    fn catchments(&self, drainage: &Drainage) -> Raster<u64> {
        let mut area = Raster::from_fn(self.globe.size, |_, y| {
            (UNITS_PER_CELL * self.globe.narrowing(y)) as u64
        });
        drainage.descend(&mut area, |below, own| below + own);
        area
    }

    /// The land with every hollow silted up to a slope on which its river can flow.
    pub fn silted(&self, height_m: &Raster<f32>, drainage: &Drainage) -> Raster<f32> {
        let (catchments, side) = (self.catchments(drainage), self.globe.cell());
        let mut silted_m = drainage.climb(height_m.clone(), |cell, way, own_m, below_m| {
            let step = self.steps[self.globe.size.xy(cell).1][way.index()];
            let root = side * (catchments[cell] as f32 / UNITS_PER_CELL).sqrt();
            let fall_m = SILTED_FALL_M.at(1.0 / root).min(STEEPEST_SILT_M) * side * step;
            own_m.max(below_m.max(0.0) + fall_m).max(SHORE_M)
        });
        self.extend_to_poles(&mut silted_m);
        silted_m
    }

    /// Gives the polar rows, which routing treats as walls, the heights beside them.
    fn extend_to_poles(&self, height_m: &mut Raster<f32>) {
        let last = self.globe.size.height() - 1;
        for x in 0..self.globe.size.width() {
            for (pole, beside) in [(0, 1), (last, last - 1)] {
                if !self.is_sea[(x, pole)] {
                    height_m[(x, pole)] = height_m[(x, beside)].max(SHORE_M);
                }
            }
        }
    }
}

//! One step of stream-power erosion.
//!
//! Land that is lifted at a rate U, and drained by a river of catchment A and slope S, changes as
//!
//! ```text
//! dh/dt = U − K · A^m · S^n
//! ```
//!
//! where K is the erodibility. At steady state the two terms balance, which gives
//!
//! ```text
//! S = (U / K)^(1/n) · A^(−m/n)
//! ```
//!
//! So U and K matter only through the *steepness* (U / K)^(1/n), which is the slope where A is one
//! square kilometre, and m and n only through the *concavity* m/n, which is 5/16 here. A step routes
//! the water, rebuilds the heights with that slope from the outlets upward, and moves the land part
//! of the way there.

use super::curves::Linear;
use crate::{
    grid::{Direction, Frame, Raster},
    hydro::Drainage,
    seed::Seed,
};

/// Slopes level off toward the angle of repose, which is about 40°.
const REPOSE_SLOPE: f32 = 0.85;
/// The slope that the greatest river needs to move its sediment.
const TRANSPORT_SLOPE: f32 = 0.00045;
/// Hillsides drain as if they had this much more area, or ridges would be needles.
const HILLSLOPE_KM2: f32 = 0.02;
/// The share of its slope that land keeps above the caprock, so that plateaus are almost level.
const CAPROCK_SLOPE_SHARE: f32 = 0.04;

/// By the amount of ice, the share of [`TRANSPORT_SLOPE`] that is left: ice needs little slope.
const GLACIAL_TRANSPORT: Linear = Linear(1.0, -0.8);
/// Under full ice, catchments smaller than this have one slope, which makes a trough's even walls.
const GLACIAL_WALL_KM2: f32 = 2.5;
/// Catchments smaller than this are still up to twice as steep, so that ridges stay sharp.
const GLACIAL_RIDGE_KM2: f32 = 0.05;
/// Full ice flattens trunk valleys by this much for each kilometre of the catchment's square root.
const GLACIAL_FLATTENING_PER_KM: f32 = 0.7;

/// A cell that drains c cells moves `CREEP_RATE / (CREEP_OFFSET + c^1.5)` of the way to the mean of
/// its neighbours. That is half of the way on a ridge, and next to nothing in a channel.
const CREEP_RATE: f32 = 2.5;
const CREEP_OFFSET: f32 = 4.0;

/// One step of erosion on given land: routes the water to the edge, through pits too, and moves the
/// heights halfway to those at which it balances an even uplift. `steepness` is then the slope of a
/// valley that drains one square kilometre. The heights must all be finite.
pub fn erode_once(frame: &Frame, height_m: &mut Raster<f32>, steepness: f32, seed: Seed) {
    let size = frame.size();
    let erosion = StreamPower {
        is_outlet: Raster::from_fn(size, |x, y| size.is_edge_at(x, y)),
        steepness: Raster::filled(size, steepness),
        caprock_m: Raster::filled(size, f32::MAX),
        glaciers: 0.0,
        jitter: seed,
    };
    erosion.step(frame, height_m);
}

/// The terms of the stream-power law on one grid.
pub(super) struct StreamPower {
    /// The cells that keep their height, and take the water.
    pub is_outlet: Raster<bool>,
    /// (U / K)^(1/n): the slope of a valley that drains one square kilometre.
    pub steepness: Raster<f32>,
    pub caprock_m: Raster<f32>,
    pub glaciers: f32,
    pub jitter: Seed,
}

impl StreamPower {
    /// Erodes the heights. Returns the drainage that did it, and the highest steady height.
    pub fn step(&self, frame: &Frame, height_m: &mut Raster<f32>) -> (Drainage, f32) {
        let drainage = Drainage::route(frame, height_m, &self.is_outlet, self.jitter);
        let mut steady_m = self.steady_heights(frame, height_m, &drainage);
        let top_m = steady_m.range().map_or(0.0, |(_, top_m)| top_m);
        // Going only halfway lets divides shift and valleys capture each other.
        steady_m.update_with(height_m, |steady_m, old_m| 0.5 * (steady_m + old_m));
        extend_to_edge(&mut steady_m, &self.is_outlet);
        creep(&steady_m, &drainage, height_m);
        (drainage, top_m)
    }

    /// The heights at which erosion by this drainage would balance the uplift.
    fn steady_heights(
        &self,
        frame: &Frame,
        height_m: &Raster<f32>,
        drainage: &Drainage,
    ) -> Raster<f32> {
        let (cell_km2, steps_m) = ((frame.row_cell_area_m2(0) / 1e6) as f32, steps_m(frame));
        // The climb starts from each cell's slope, and at the outlets from their heights.
        let mut start = Raster::filled(frame.size(), 0.0);
        start.update_rows(&|y, row| {
            let cells = self.steepness.row(y).iter().zip(drainage.cells.row(y));
            for (slope, (steepness, &cells)) in row.iter_mut().zip(cells) {
                let steady = steepness * area_factor(cells as i32 as f32 * cell_km2, self.glaciers);
                *slope = TRANSPORT_SLOPE * GLACIAL_TRANSPORT.at(self.glaciers)
                    + steady * REPOSE_SLOPE
                        / (steady * steady + REPOSE_SLOPE * REPOSE_SLOPE).sqrt();
            }
            let cells = drainage.receiver.row(y).iter().zip(height_m.row(y));
            for (start, (way, &height_m)) in row.iter_mut().zip(cells) {
                *start = if way.is_some() { *start } else { height_m };
            }
        });
        drainage.climb(start, |cell, way, slope, below_m| {
            let rise_m = slope * steps_m[way.index()];
            let under_cap_m = (self.caprock_m[cell] - below_m).max(0.0).min(rise_m);
            below_m + under_cap_m + CAPROCK_SLOPE_SHARE * (rise_m - under_cap_m)
        })
    }
}

/// The distance to each neighbour.
pub(super) fn steps_m(frame: &Frame) -> [f32; 8] {
    Direction::ALL.map(|way| frame.step_m(0, way) as f32)
}

/// A^(−m/n), with the corrections for ice: the steady slope of a valley of this area, as a share of
/// the steepness.
#[inline]
pub(super) fn area_factor(area_km2: f32, glaciers: f32) -> f32 {
    let ridges = 1.0 + GLACIAL_RIDGE_KM2 * glaciers / (area_km2 + GLACIAL_RIDGE_KM2);
    // A^(−5/16) is A^(1/8) · A^(1/16) / A^(1/2), and square roots are far quicker than a power.
    let a_half = (area_km2 + HILLSLOPE_KM2 + GLACIAL_WALL_KM2 * glaciers).sqrt();
    let a_eighth = a_half.sqrt().sqrt();
    let flattening = 1.0 + GLACIAL_FLATTENING_PER_KM * glaciers * glaciers * a_half;
    ridges * a_eighth * a_eighth.sqrt() / a_half / flattening
}

/// Gives the edge, which routing treats as a wall, the heights just inside it.
pub(super) fn extend_to_edge(height_m: &mut Raster<f32>, is_outlet: &Raster<bool>) {
    let (width, height) = (height_m.size().width(), height_m.size().height());
    let rows = (0..width).flat_map(|x| [(x, 0), (x, height - 1)]);
    for (x, y) in rows.chain((0..height).flat_map(|y| [(0, y), (width - 1, y)])) {
        if !is_outlet[(x, y)] {
            height_m[(x, y)] = height_m[(x.min(width - 2).max(1), y.min(height - 2).max(1))];
        }
    }
}

/// Soil creep, or hillslope diffusion: rounds off the cells that little water crosses, and leaves the channels sharp.
fn creep(before_m: &Raster<f32>, drainage: &Drainage, after_m: &mut Raster<f32>) {
    let size = before_m.size();
    after_m.update_rows(&|y, row| {
        row.copy_from_slice(before_m.row(y));
        if y == 0 || y == size.height() - 1 {
            return;
        }
        let [north, here, south] = [y - 1, y, y + 1].map(|y| &before_m.row(y)[..row.len()]);
        let (cells, receiver) =
            (&drainage.cells.row(y)[..row.len()], &drainage.receiver.row(y)[..row.len()]);
        for x in 1..row.len() - 1 {
            let around_m = 0.25 * ((here[x - 1] + here[x + 1]) + (north[x] + south[x]));
            let cells = cells[x] as i32 as f32;
            let rate = if receiver[x].is_some() { CREEP_RATE } else { 0.0 }
                / (CREEP_OFFSET + cells * cells.sqrt());
            row[x] += (around_m - here[x]) * rate;
        }
    });
}

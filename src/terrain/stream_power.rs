//! One step of stream-power erosion.
//!
//! Where uplift U and erosion balance, a valley that drains an area A has the slope U·A^-θ. A step
//! routes the water, rebuilds the heights with that slope from the outlets upward, and moves the
//! land halfway there.

use crate::{
    grid::{Direction, Frame, Raster},
    hydro::Drainage,
    seed::Seed,
};

/// The angle of repose, about.
const STEEPEST: f32 = 0.85;
/// The slope that the greatest river needs to move its sediment.
const GENTLEST: f32 = 0.00045;
/// Hillsides drain as if they had this much more area, or ridges would be needles.
const HILLSIDE_KM2: f32 = 0.02;

/// One step of erosion on given land: routes the water to the edge, through pits too, and moves the
/// heights halfway to those at which it balances an even uplift. `steepness` is then the slope of a
/// valley that drains one square kilometre. The heights must all be finite.
pub fn erode_once(frame: &Frame, height_m: &mut Raster<f32>, steepness: f32, seed: Seed) {
    let size = frame.size();
    let forces = Forces {
        is_outlet: Raster::from_fn(size, |x, y| size.is_edge_at(x, y)),
        steepness: Raster::filled(size, steepness),
        caprock_m: Raster::filled(size, f32::MAX),
        glaciers: 0.0,
        jitter: seed,
    };
    forces.step(frame, height_m);
}

/// What shapes the land on one grid.
pub(super) struct Forces {
    /// The cells that keep their height, and take the water.
    pub is_outlet: Raster<bool>,
    /// The slope of a valley that drains one square kilometre.
    pub steepness: Raster<f32>,
    pub caprock_m: Raster<f32>,
    pub glaciers: f32,
    pub jitter: Seed,
}

impl Forces {
    /// Erodes the heights. Returns the drainage that did it, and the highest steady height.
    pub fn step(&self, frame: &Frame, height_m: &mut Raster<f32>) -> (Drainage, f32) {
        let drainage = Drainage::route(frame, height_m, &self.is_outlet, self.jitter);
        let mut steady_m = self.steady_heights(frame, height_m, &drainage);
        let top_m = steady_m.range().map_or(0.0, |(_, top_m)| top_m);
        steady_m.update_rows(&|y, row| {
            row.iter_mut()
                .zip(height_m.row(y))
                .for_each(|(steady_m, old_m)| *steady_m = 0.5 * (*steady_m + old_m))
        });
        mend_edge(&mut steady_m, &self.is_outlet);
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
                let free = steepness * concave(cells as i32 as f32 * cell_km2, self.glaciers);
                *slope = GENTLEST * (1.0 - 0.8 * self.glaciers)
                    + free * STEEPEST / (free * free + STEEPEST * STEEPEST).sqrt();
            }
            let cells = drainage.receiver.row(y).iter().zip(height_m.row(y));
            for (start, (way, &height_m)) in row.iter_mut().zip(cells) {
                *start = if way.is_some() { *start } else { height_m };
            }
        });
        drainage.climb(start, |cell, way, slope, below_m| {
            let rise_m = slope * steps_m[way.index()];
            // Above the caprock the land is a table, which the canyons only eat into.
            let under_cap_m = (self.caprock_m[cell] - below_m).max(0.0).min(rise_m);
            below_m + under_cap_m + 0.04 * (rise_m - under_cap_m)
        })
    }
}

/// The distance to each neighbour.
pub(super) fn steps_m(frame: &Frame) -> [f32; 8] {
    Direction::ALL.map(|way| frame.step_m(0, way) as f32)
}

/// The slope of a valley of this area, as a share of that of one square kilometre.
///
/// For rivers it is A^-5/16. Ice leaves trunk valleys flatter than that, between walls that are as
/// steep in every small gully as on the open face.
#[inline]
pub(super) fn concave(area_km2: f32, glaciers: f32) -> f32 {
    let root = (area_km2 + HILLSIDE_KM2 + 2.5 * glaciers).sqrt();
    let gullies = 1.0 + 0.05 * glaciers / (area_km2 + 0.05);
    let eighth = root.sqrt().sqrt();
    gullies * eighth * eighth.sqrt() / root / (1.0 + 0.7 * glaciers * glaciers * root)
}

/// Gives the edge, which routing treats as a wall, the heights just inside it.
pub(super) fn mend_edge(height_m: &mut Raster<f32>, is_outlet: &Raster<bool>) {
    let (width, height) = (height_m.size().width(), height_m.size().height());
    let rows = (0..width).flat_map(|x| [(x, 0), (x, height - 1)]);
    for (x, y) in rows.chain((0..height).flat_map(|y| [(0, y), (width - 1, y)])) {
        if !is_outlet[(x, y)] {
            height_m[(x, y)] = height_m[(x.min(width - 2).max(1), y.min(height - 2).max(1))];
        }
    }
}

/// Soil creep: rounds off the cells that little water crosses, and leaves the channels sharp.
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
            let rate = if receiver[x].is_some() { 2.5 } else { 0.0 } / (4.0 + cells * cells.sqrt());
            row[x] += (around_m - here[x]) * rate;
        }
    });
}

//! The coarse grid on which the weather is worked out.
//!
//! Lengths here are kilometres on the ground, so the narrow cells near a pole need no special case.
//! Nothing depends on a column's number, so turning a planet only turns its weather.

use super::Latitudes;
use crate::grid::{Frame, Raster, Size};

/// The cells on the longer side. A small map has fewer, since one valley has one climate, and a
/// planet has more, to keep its ranges.
const SIDE: usize = 160;
const MOST_SIDE: usize = 360;
const CELL_M: [f64; 2] = [1200.0, 100_000.0];
/// A small map is no continent, however many degrees it is given.
const LEAST_PLANET_SCALE: f64 = 0.4;

/// What a mean counts beyond the edge of a map that is not a planet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Beyond {
    /// Zeros, as for the open sea in a field of land or of heights.
    Zero,
    /// Nothing: the mean is of the part on the map.
    Omitted,
}

/// The broad shape of the land.
pub(super) struct Lattice {
    pub size: Size,
    /// By row.
    pub latitude_deg: Vec<f32>,
    /// By row.
    pub cell_width_km: Vec<f64>,
    pub cell_height_km: f64,
    /// The length of the map's degrees, as a share of the Earth's.
    pub planet_scale: f32,
    /// The mean height above the sea.
    pub altitude_m: Raster<f32>,
    /// The share of each cell that is land.
    pub land: Raster<f32>,
    /// The size of the map itself.
    fine: Size,
}

impl Lattice {
    pub fn new(frame: &Frame, altitude_m: &Raster<f32>, latitudes: Latitudes) -> Self {
        let (fine, [width_m, height_m]) = (frame.size(), frame.extent_m());
        let [most, least] = CELL_M.map(|cell_m| (width_m.max(height_m) / cell_m) as usize);
        // An even number of columns has the same cells after half a turn.
        let side = least.clamp(SIDE, MOST_SIDE).min(most) & !1;
        let size = match fine.wraps() && side >= fine.longer_side() {
            true => fine,
            false => fine.with_longer_side(side),
        };
        let coarse = frame.resized(size);
        let reduced = |field: &Raster<f32>| {
            let field = if size == fine { field.clone() } else { field.resampled(size) };
            // This also takes no-data for the sea.
            Raster::from_fn(size, |x, y| field[(x, y)].max(0.0))
        };
        Self {
            size,
            latitude_deg: latitudes.of_rows(size.height()),
            cell_width_km: Vec::from_iter(
                (0..size.height()).map(|y| coarse.row_cell_size_m(y)[0] / 1000.0),
            ),
            cell_height_km: coarse.cell_size_m()[1] / 1000.0,
            planet_scale: (height_m / Frame::METRES_PER_DEGREE / latitudes.span_deg)
                .clamp(LEAST_PLANET_SCALE, 1.0) as f32,
            altitude_m: reduced(altitude_m),
            land: reduced(&altitude_m.map(|altitude_m| f32::from(altitude_m > 0.0))),
            fine,
        }
    }

    /// The column and row of the map that lie in the middle of a cell of this grid.
    pub fn on_map(&self, x: usize, y: usize) -> (usize, usize) {
        let middle = |at: usize, fine: usize, coarse: usize| (2 * at + 1) * fine / (2 * coarse);
        (
            middle(x, self.fine.width(), self.size.width()),
            middle(y, self.fine.height(), self.size.height()),
        )
    }

    /// A field of this grid on the map, by cubic B-splines, which neither crease nor overshoot.
    /// `finish` gets each row while it is still in the cache.
    pub fn enlarged(
        &self,
        field: &Raster<f32>,
        finish: &(dyn Fn(usize, &mut [f32]) + Sync),
    ) -> Raster<f32> {
        let (width, height) = (self.size.width(), self.size.height());
        let columns =
            Vec::from_iter((0..self.fine.width()).map(|x| taps(x, self.fine.width(), width)));
        let mut finer = Raster::filled(self.fine, 0.0);
        finer.update_rows(&|y, row| {
            let (first, down) = taps(y, self.fine.height(), height);
            let rows =
                [0, 1, 2, 3].map(|n| field.row((first + n).saturating_sub(2).min(height - 1)));
            let blend = Vec::from_iter((0..width + 4).map(|padded| {
                let x = self.size.column(padded as isize - 2);
                weighted(&rows.map(|row| row[x]), down)
            }));
            for (value, &(first, across)) in row.iter_mut().zip(&columns) {
                *value = weighted(&blend[first..first + 4], across);
            }
            finish(y, row);
        });
        finer
    }

    /// The mean of a field over the land, or over everything if there is no land.
    pub fn mean_on_land(&self, field: &Raster<f32>) -> f32 {
        let has_land = self.land.values().iter().any(|&land| land > 0.0);
        let (mut sum, mut weights) = (0.0, 0.0);
        for (y, width_km) in self.cell_width_km.iter().enumerate() {
            for (&value, &land) in field.row(y).iter().zip(self.land.row(y)) {
                let weight = width_km * if has_land { f64::from(land) } else { 1.0 };
                (sum, weights) = (sum + weight * f64::from(value), weights + weight);
            }
        }
        (sum / weights) as f32
    }

    /// For each cell, the mean along its row between two distances to the east.
    pub fn along_rows(
        &self,
        field: &Raster<f32>,
        east_km: [f32; 2],
        beyond: Beyond,
    ) -> Raster<f32> {
        let mut means = Raster::filled(self.size, 0.0);
        means.update_rows(&|y, row| {
            let window = east_km.map(|km| f64::from(km) / self.cell_width_km[y]);
            running_means(field.row(y), window, (!self.size.wraps()).then_some(beyond), row);
        });
        means
    }

    /// For each cell, the mean along its column between two distances to the south.
    pub fn along_columns(
        &self,
        field: &Raster<f32>,
        south_km: [f32; 2],
        beyond: Beyond,
    ) -> Raster<f32> {
        let window = south_km.map(|km| f64::from(km) / self.cell_height_km);
        let beyond = if self.size.wraps() { Beyond::Omitted } else { beyond };
        let mut means = Raster::filled(self.size, 0.0);
        let mut out = vec![0.0; self.size.height()];
        for x in 0..self.size.width() {
            let column = Vec::from_iter((0..out.len()).map(|y| field[(x, y)]));
            running_means(&column, window, Some(beyond), &mut out);
            out.iter().enumerate().for_each(|(y, &mean)| means[(x, y)] = mean);
        }
        means
    }

    /// For each cell, the mean over the square that reaches so far from it.
    pub fn around(&self, field: &Raster<f32>, reach_km: f32, beyond: Beyond) -> Raster<f32> {
        let window_km = [-reach_km, reach_km];
        self.along_rows(&self.along_columns(field, window_km, beyond), window_km, beyond)
    }

    /// A field blurred with a standard deviation of about 0.8 times the reach.
    pub fn smoothed(&self, field: &Raster<f32>, reach_km: f32) -> Raster<f32> {
        self.around(&self.around(field, reach_km, Beyond::Omitted), reach_km, Beyond::Omitted)
    }
}

/// The first of the four coarse cells that a fine one blends, counted from two before the grid, and
/// their weights. Whole numbers keep the weights the same wherever the two grids line up alike.
fn taps(at: usize, fine: usize, coarse: usize) -> (usize, [f32; 4]) {
    let (position, unit) = ((2 * at + 1) * coarse + fine, 2 * fine);
    let t = (position % unit) as f32 / unit as f32;
    let outer = |t: f32| t * t * t / 6.0;
    let inner = |t: f32| 2.0 / 3.0 - t * t * (1.0 - t / 2.0);
    (position / unit, [outer(1.0 - t), inner(t), inner(1.0 - t), outer(t)])
}

#[inline]
fn weighted(values: &[f32], weights: [f32; 4]) -> f32 {
    (values[0] * weights[0] + values[1] * weights[1])
        + (values[2] * weights[2] + values[3] * weights[3])
}

/// For each cell of a line of values that are not negative, the mean between two offsets from its
/// middle, which are in cells and must not both lie on one side of it. Without a `beyond`, the line
/// is a ring.
fn running_means(line: &[f32], window: [f64; 2], beyond: Option<Beyond>, out: &mut [f32]) {
    const STEPS: f64 = (1 << 28) as f64;
    let count = line.len();
    // Sums of whole steps are exact, and so do not depend on where a ring begins.
    let mut sums = vec![0_i64; count + 1];
    for (index, &value) in line.iter().enumerate() {
        sums[index + 1] = sums[index] + (f64::from(value) * STEPS) as i64;
    }
    // Near a pole a window would go around the planet many times.
    let most = if beyond.is_none() { count as f64 - 1.0 } else { f64::MAX };
    let window = window.map(|offset| offset.clamp(-most, most));
    let [from, to] = window.map(|offset| {
        let whole = (offset + 0.5).floor();
        (whole as isize, offset + 0.5 - whole)
    });
    let (count, total) = (count as isize, sums[count]);
    // The sum of the cells before this one, and its own value.
    let up_to = |index: isize| {
        let within = |index: isize, laps: i64| (sums[index as usize] + laps, line[index as usize]);
        match beyond {
            _ if (0..count).contains(&index) => within(index, 0),
            None if index < 0 => within(index + count, -total),
            None => within(index - count, total),
            _ if index < 0 => (0, 0.0),
            _ => (total, 0.0),
        }
    };
    for (index, mean) in (0..).zip(out) {
        let middle = index as f64 + 0.5;
        let length = match beyond {
            Some(Beyond::Omitted) => window[1].min(count as f64 - middle) - window[0].max(-middle),
            _ => window[1] - window[0],
        };
        let ((before, first), (through, last)) = (up_to(index + from.0), up_to(index + to.0));
        let sum =
            (through - before) as f64 / STEPS + to.1 * f64::from(last) - from.1 * f64::from(first);
        *mean = (sum / length).max(0.0) as f32;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn running_means_agree_with_plain_sums() {
        const STEPS_A_CELL: f64 = 8.0;
        let line = [3.0, 1.0, 4.0, 1.0, 5.0, 9.0, 2.0];
        for window in [[-0.25, 0.25], [-1.75, 2.5], [0.0, 5.125], [-6.0, 0.0]] {
            for beyond in [None, Some(Beyond::Zero), Some(Beyond::Omitted)] {
                let mut means = [0.0; 7];
                running_means(&line, window, beyond, &mut means);
                for (index, mean) in means.into_iter().enumerate() {
                    let [from, to] = window.map(|offset| (offset * STEPS_A_CELL) as i32);
                    let samples = Vec::from_iter((from..to).filter_map(|step| {
                        let at = index as f64 + 0.5 + (f64::from(step) + 0.5) / STEPS_A_CELL;
                        match beyond {
                            Some(Beyond::Zero) if !(0.0..7.0).contains(&at) => Some(0.0),
                            Some(Beyond::Omitted) if !(0.0..7.0).contains(&at) => None,
                            _ => Some(line[at.rem_euclid(7.0) as usize]),
                        }
                    }));
                    let plain = samples.iter().sum::<f32>() / samples.len() as f32;
                    assert!((mean - plain).abs() < 1e-5, "{window:?}, {beyond:?}, {index}");
                }
            }
        }
    }
}

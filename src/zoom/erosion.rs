//! Erodes the land of one tile.
//!
//! On cells that are coarser than a hillside, the water is routed a few times over, and each time
//! every cell moves toward the height at which stream-power erosion would be steady:
//!
//! ```text
//! slope = steepness · catchment^(−3/8)
//! ```
//!
//! The steepness is whatever keeps the mean slope of the land around. Catchments that are too small
//! for a channel all have one slope, which makes plain faces and sharp ridges. On finer cells no
//! new valleys form, and the water only deepens its channels.

use super::{level::Tile, tune};
use crate::{
    grid::{Direction, Frame, Point, Raster, Size, smoothstep},
    hydro::Drainage,
};

/// The least catchment of a valley. It gives hillsides about 150 m long.
const VALLEY_HEAD_M2: f32 = 20_000.0;
/// The least catchment of a wash, which is cut into a hillside or a valley's floor.
const WASH_HEAD_M2: f32 = 4_000.0;
/// The least slope along a flow path.
const LEAST_SLOPE: f32 = 2e-4;
/// Means over the land around are taken on blocks of this many cells a side.
const BLOCK_CELLS: usize = 4;

/// A tile's land while it is eroded.
pub(super) struct Eroder<'a> {
    tile: &'a Tile,
    frame: Frame,
    /// The cells that keep their heights, and take the water.
    is_fixed: &'a Raster<bool>,
    /// The catchments that the level before found.
    inherited_m2: &'a Raster<f32>,
    steps_m: [f32; 8],
}

/// Where the water went, and how much land it drained.
pub(super) struct Flow {
    drainage: Drainage,
    pub area_m2: Raster<f32>,
}

impl<'a> Eroder<'a> {
    pub fn new(tile: &'a Tile, is_fixed: &'a Raster<bool>, inherited_m2: &'a Raster<f32>) -> Self {
        let frame = Frame::fictional(tile.size(), tile.cell_m.map(f64::from));
        let steps_m = Direction::ALL.map(|way| frame.step_m(0, way) as f32);
        Self { tile, frame, is_fixed, inherited_m2, steps_m }
    }

    /// A cell's catchment is its own within the tile, or the greatest that a cell upstream inherited.
    fn route(&self, height_m: &Raster<f32>, step: u64) -> Flow {
        let Tile { region, seed, cell_m, .. } = *self.tile;
        let (jitter, corner) = (seed.derive("jitter").nth(step), [region.x, region.y]);
        let drainage = Drainage::route_part(&self.frame, height_m, self.is_fixed, jitter, corner);
        let mut area_m2 = self.inherited_m2.clone();
        drainage.descend(&mut area_m2, f32::max);
        area_m2
            .update_with(&drainage.cells, |m2, cells| m2.max(cells as f32 * cell_m[0] * cell_m[1]));
        Flow { drainage, area_m2 }
    }

    /// Cuts valleys and sharpens ridges. `dissection` is the share of that change which each cell
    /// takes. What is broader than a few cells stays as it was.
    pub fn cut_valleys(&self, height_m: &mut Raster<f32>, dissection: &Raster<f32>) -> Flow {
        let (tile, before_m) = (self.tile, height_m.clone());
        let least_cells = if tile.is_last { tune("HCL", 8.0) } else { tune("HC", 1.0) };
        let mut slope = around(&slopes(height_m, tile), 0);
        let (least_m2, hv, hs) =
            (least_cells * tile.side_m * tile.side_m, tune("HV", 0.5), tune("HS", 0.3));
        let head_m2 = slope.zip_map(&tile.landscape_noise(1700.0), |slope, noise| {
            let spread = 1.0 + hv * noise;
            (VALLEY_HEAD_M2 * (hs / slope.max(1e-3)).clamp(1.0, 3.0)).max(least_m2)
                * spread
                * spread
        });
        let (g0, g1) = (tune("G0", 1.3), tune("G1", 0.95));
        slope.update(|_, _, it| *it *= g0 + (g1 - g0) * smoothstep(0.1, 0.4, *it));
        let crags = tune("CRAG", 0.35);
        slope.update_with(&tile.noise("crags", 4.3), |slope, noise| slope * (1.0 + crags * noise));
        let (w, gain, repose) = (tune("W", 0.85), tune("GAIN", 1.0), tune("REP", 0.55));
        let mut step = |number| {
            let flow = self.route(height_m, number);
            self.breach(height_m, &flow, tune("BR", 0.7));
            let mut steady = flow.area_m2.zip_map(&head_m2, |m2, head_m2| {
                let root = (head_m2 / m2.max(head_m2)).sqrt().sqrt();
                root * root.sqrt()
            });
            let mean = around(&steady, tune("SB", 0.0) as usize);
            steady.update_with(&mean, |it, mean| gain * it / mean);
            steady.update_with(&slope, |it, slope| (it * slope).min(slope.max(repose)));
            *height_m = flow.drainage.climb(height_m.clone(), |cell, way, own_m, below_m| {
                let step_m = self.steps_m[way.index()];
                let moved_m = own_m + w * (below_m + steady[cell] * step_m - own_m);
                moved_m.max(below_m + LEAST_SLOPE * step_m)
            });
            flow
        };
        let flow = (1..if tile.is_last { tune("STL", 2.0) } else { tune("STEPS", 3.0) } as u64)
            .fold(step(0), |_, number| step(number));

        let mut change_m = height_m.zip_map(&before_m, |after, before| after - before);
        let creep = if tile.is_last { tune("CRL", 0.6) } else { tune("CREEP", 0.2) };
        change_m.update_with(&change_m.clone().blurred(1), |m, soft_m| m + creep * (soft_m - m));
        change_m
            .update_with(&around(&change_m, tune("HP", 3.0) as usize), |m, broad_m| m - broad_m);
        change_m.update_with(dissection, |m, share| m * share);
        change_m.update_with(self.is_fixed, |m, is_fixed| if is_fixed { 0.0 } else { m });
        *height_m = before_m.zip_map(&change_m, |before, change| before + change);
        flow
    }

    /// Deepens the washes and brooks by a share of a cell's side. Over the levels that makes a notch
    /// with rounded shoulders.
    pub fn cut_washes(&self, height_m: &mut Raster<f32>) -> Flow {
        let flow = self.route(height_m, 0);
        let (side_m, wash) = (self.tile.side_m, tune("WASH", 0.45));
        let mut depth_m =
            flow.area_m2.zip_map(&around(&slopes(height_m, self.tile), 0), |m2, slope| {
                let size = smoothstep(1.0, 2.5, (m2 / WASH_HEAD_M2).sqrt().sqrt());
                wash * side_m * size * slope.min(0.6).sqrt()
            });
        depth_m.update_with(&depth_m.clone().blurred(2), |m, soft_m| 0.25 * m + 1.4 * soft_m);
        depth_m.update_with(self.is_fixed, |m, is_fixed| if is_fixed { 0.0 } else { m });
        height_m.update_with(&depth_m, |m, depth_m| m - depth_m);
        flow
    }

    /// Makes every flow path fall: mostly by cutting through what blocks it, and then by filling.
    pub fn drain(&self, height_m: &mut Raster<f32>, flow: &Flow) {
        self.breach(height_m, flow, tune("BR2", 0.8));
        *height_m = flow.drainage.climb(height_m.clone(), |_, way, own_m, below_m| {
            own_m.max(below_m + LEAST_SLOPE * self.steps_m[way.index()])
        });
    }

    /// Lowers each cell that stands above one upstream of it, by this share of the difference.
    fn breach(&self, height_m: &mut Raster<f32>, flow: &Flow, share: f32) {
        let mut excess_m = height_m.clone();
        flow.drainage.descend(&mut excess_m, f32::min);
        excess_m.update_with(height_m, |lowest_m, m| m - lowest_m);
        // The cut is a valley, and not a slot.
        excess_m.update_with(&excess_m.clone().blurred(1), |m, soft_m| m.max(1.6 * soft_m));
        excess_m.update_with(self.is_fixed, |m, is_fixed| if is_fixed { 0.0 } else { m });
        height_m.update_with(&excess_m, |m, excess_m| m - share * excess_m);
    }
}

/// The mean of a tile's values around each cell: over a block, and blurred by so many rounds more.
pub(super) fn around(values: &Raster<f32>, rounds: usize) -> Raster<f32> {
    let size = values.size();
    let blocks = Size::new(size.width() / BLOCK_CELLS, size.height() / BLOCK_CELLS);
    let mut means = Raster::filled(blocks.expect("a tile has many blocks"), 0.0);
    means.update_rows(&|y, sums| {
        for row in (y * BLOCK_CELLS..).take(BLOCK_CELLS).map(|y| values.row(y)) {
            for (sum, block) in sums.iter_mut().zip(row.as_chunks::<BLOCK_CELLS>().0) {
                *sum += block.iter().sum::<f32>() / (BLOCK_CELLS * BLOCK_CELLS) as f32;
            }
        }
    });
    means.blurred(rounds).resampled(size)
}

pub(super) fn slopes(height_m: &Raster<f32>, tile: &Tile) -> Raster<f32> {
    let (size, per_m) = (height_m.size(), tile.cell_m.map(|side_m| 0.5 / side_m));
    let mut slopes = Raster::filled(size, 0.0);
    slopes.update_rows(&|y, row| {
        let y = y.clamp(1, size.height() - 2);
        let [north, here, south] = [y - 1, y, y + 1].map(|y| height_m.row(y));
        let beside = here.array_windows().zip(north[1..].iter().zip(&south[1..]));
        for (slope, ([west, _, east], (north, south))) in row[1..].iter_mut().zip(beside) {
            *slope = Point::new((east - west) * per_m[0], (south - north) * per_m[1]).length();
        }
        (row[0], row[size.width() - 1]) = (row[1], row[size.width() - 2]);
    });
    slopes
}

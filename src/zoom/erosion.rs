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

use super::level::{Tile, around};
use crate::{
    grid::{Direction, Frame, Point, Raster, smoothstep},
    hydro::Drainage,
};

/// The least catchment of a valley on steep land. It gives hillsides about 150 m long.
const VALLEY_HEAD_M2: f32 = 20_000.0;
/// On a slope that is gentler than this, a head needs more catchment, up to so many times as much.
const STEEP_SLOPE: f32 = 0.3;
const MOST_HEAD_RATIO: f32 = 3.0;
/// Hillsides are longer here and shorter there, by up to this share, in patches of this length.
const HILLSIDE_SPREAD: f32 = 0.5;
const HILLSIDE_PATCH_M: f32 = 1700.0;
/// Coarse cells hide more of the slope of low hills than of mountains. A level multiplies the first
/// of these slopes by the first gain, and the second by the second.
const HIDING_SLOPES: [f32; 2] = [0.1, 0.4];
const SLOPE_GAINS: [f32; 2] = [1.3, 0.95];
/// Rock makes a slope steeper or gentler by up to this share, over this many cells.
const CRAG_SHARE: f32 = 0.35;
const CRAG_CELLS: f64 = 4.3;
/// Erosion makes no slope steeper than this, unless the land around it is.
const THRESHOLD_SLOPE: f32 = 0.55;
/// A step moves a cell this share of the way to its steady height.
const RELAXATION: f32 = 0.85;
/// A level raises a cell by less than its own slope rises over this many cells.
const MOST_RAISING_CELLS: f32 = 1.5;
/// A change is broad if it is left after this many rounds of blur over the blocks of [`around`].
const BROAD_ROUNDS: usize = 3;
/// A cell is on the side of a fixed valley if this share of the cells as far around it is fixed.
const VALLEY_SIDE_SHARE: f32 = 0.1;

/// The least catchment of a wash, which is cut into a hillside or a valley's floor.
const WASH_HEAD_M2: f32 = 3_000.0;
/// A wash has its full depth where the fourth root of its catchment is this many times its head's.
const FULL_WASH_RATIO: f32 = 2.5;
/// A level deepens it by this share of a cell's side, times the root of the slope.
const WASH_DEPTH_CELLS: f32 = 0.7;
/// The share of that cut which is confined to the wash's own cell.
const NOTCH_SHARE: f32 = 0.15;

/// A flow path rises at least at this slope, or by this much in a cell if that is less.
const LEAST_SLOPE: f32 = 2e-4;
const LEAST_RISE_M: f32 = 0.005;
/// The share of what blocks a flow path that is cut away. The path is filled up to the rest.
const BREACHED_SHARE: f32 = 0.75;
/// The cells beside a breach are cut by this many times the blurred cut, so that it is no slot.
const BREACH_SPREAD: f32 = 1.6;

/// How hard a level is eroded.
struct Effort {
    steps: u64,
    /// The least catchment of a valley, in cells.
    head_cells: f32,
    /// The share of the change that is blurred.
    creep: f32,
}

/// No later level will smooth the last one, so it gets no rills of a single cell.
const INNER_LEVEL: Effort = Effort { steps: 3, head_cells: 1.0, creep: 0.2 };
const LAST_LEVEL: Effort = Effort { steps: 2, head_cells: 8.0, creep: 0.6 };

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
        let Effort { steps, head_cells, creep } =
            if self.tile.is_last { LAST_LEVEL } else { INNER_LEVEL };
        let own_slope = self.tile.slopes(height_m);
        let slope = around(&own_slope, 0);
        let (head_m2, mean_slope) =
            (self.valley_heads(&slope, head_cells), self.mean_slopes(slope));
        let mut eroded_m = height_m.clone();
        let mut step = |number| {
            let flow = self.route(&eroded_m, number);
            self.breach(&mut eroded_m, &flow);
            let steady = steady_slopes(&flow, &head_m2, &mean_slope);
            eroded_m = flow.drainage.climb(eroded_m.clone(), |cell, way, own_m, below_m| {
                let step_m = self.steps_m[way.index()];
                let moved_m = own_m + RELAXATION * (below_m + steady[cell] * step_m - own_m);
                moved_m.max(below_m + least_rise_m(step_m))
            });
            flow
        };
        let flow = (1..steps).fold(step(0), |_, number| step(number));

        let mut change_m = eroded_m.zip_map(height_m, |after, before| after - before);
        change_m.update_with(&change_m.clone().blurred(1), |m, soft_m| m + creep * (soft_m - m));
        change_m.update_with(&self.broad_part(&change_m), |m, broad_m| m - broad_m);
        // Level ground beside a valley would otherwise take the valley's slope, and become a ridge.
        change_m.update_with(&own_slope.blurred(1), |m, slope| {
            let most_m = MOST_RAISING_CELLS * self.tile.side_m * slope;
            if m > 0.0 {
                m * most_m / Point::new(m, most_m).length().max(f32::MIN_POSITIVE)
            } else {
                m
            }
        });
        change_m.update_with(dissection, |m, share| m * share);
        self.apply(height_m, change_m);
        flow
    }

    /// What is broad in a change. The widening of a fixed valley is left out, since making up for it
    /// would raise a ridge along each side.
    fn broad_part(&self, change_m: &Raster<f32>) -> Raster<f32> {
        let size = self.tile.size();
        let fixed = Raster::from_fn(size, |x, y| {
            f32::from(self.is_fixed[(x, y)] && !size.is_edge_at(x, y))
        });
        around(change_m, BROAD_ROUNDS).zip_map(&around(&fixed, BROAD_ROUNDS), |m, fixed| {
            m.max(m * smoothstep(VALLEY_SIDE_SHARE, 0.0, fixed))
        })
    }

    /// The least catchment of a valley at each cell.
    fn valley_heads(&self, slope: &Raster<f32>, least_cells: f32) -> Raster<f32> {
        let least_m2 = least_cells * self.tile.side_m * self.tile.side_m;
        slope.zip_map(&self.tile.landscape_noise(HILLSIDE_PATCH_M), |slope, noise| {
            let spread = 1.0 + HILLSIDE_SPREAD * noise;
            (VALLEY_HEAD_M2 * head_ratio(slope)).max(least_m2) * spread * spread
        })
    }

    /// The mean slope that the land around each cell is to have.
    fn mean_slopes(&self, mut slope: Raster<f32>) -> Raster<f32> {
        slope.update_with(&self.tile.noise("crags", CRAG_CELLS), |slope, noise| {
            let steep = smoothstep(HIDING_SLOPES[0], HIDING_SLOPES[1], slope);
            let gain = SLOPE_GAINS[0] + (SLOPE_GAINS[1] - SLOPE_GAINS[0]) * steep;
            slope * gain * (1.0 + CRAG_SHARE * noise)
        });
        slope
    }

    /// Deepens the washes and brooks by a share of a cell's side. Over the levels that makes a notch
    /// with rounded shoulders.
    pub fn cut_washes(&self, height_m: &mut Raster<f32>) -> Flow {
        let flow = self.route(height_m, 0);
        let slope = around(&self.tile.slopes(height_m), 0);
        let mut change_m = flow.area_m2.zip_map(&slope, |m2, slope| {
            let ratio = (m2 / (WASH_HEAD_M2 * head_ratio(slope))).sqrt().sqrt();
            let depth = smoothstep(1.0, FULL_WASH_RATIO, ratio) * slope.min(THRESHOLD_SLOPE).sqrt();
            -WASH_DEPTH_CELLS * self.tile.side_m * depth
        });
        change_m.update_with(&change_m.clone().blurred(2), |m, soft_m| {
            soft_m + NOTCH_SHARE * (m - soft_m)
        });
        self.apply(height_m, change_m);
        flow
    }

    /// Makes every flow path fall: mostly by cutting through what blocks it, and then by filling.
    pub fn drain(&self, height_m: &mut Raster<f32>, flow: &Flow) {
        self.breach(height_m, flow);
        *height_m = flow.drainage.climb(height_m.clone(), |_, way, own_m, below_m| {
            own_m.max(below_m + least_rise_m(self.steps_m[way.index()]))
        });
    }

    /// Lowers each cell that stands above one upstream of it.
    fn breach(&self, height_m: &mut Raster<f32>, flow: &Flow) {
        let mut change_m = height_m.clone();
        flow.drainage.descend(&mut change_m, f32::min);
        change_m.update_with(height_m, |lowest_m, m| BREACHED_SHARE * (lowest_m - m));
        change_m
            .update_with(&change_m.clone().blurred(1), |m, soft_m| m.min(BREACH_SPREAD * soft_m));
        self.apply(height_m, change_m);
    }

    /// Changes the cells that are not fixed.
    fn apply(&self, height_m: &mut Raster<f32>, mut change_m: Raster<f32>) {
        change_m.update_with(self.is_fixed, |m, is_fixed| if is_fixed { 0.0 } else { m });
        height_m.update_with(&change_m, |m, change_m| m + change_m);
    }
}

#[inline]
fn least_rise_m(step_m: f32) -> f32 {
    (LEAST_SLOPE * step_m).min(LEAST_RISE_M)
}

/// How many times more catchment a channel needs on a slope than on steep land.
#[inline]
fn head_ratio(slope: f32) -> f32 {
    (STEEP_SLOPE / slope).clamp(1.0, MOST_HEAD_RATIO)
}

/// The slopes at which erosion by this flow would be steady.
fn steady_slopes(flow: &Flow, head_m2: &Raster<f32>, mean_slope: &Raster<f32>) -> Raster<f32> {
    let mut steady = flow.area_m2.zip_map(head_m2, |m2, head_m2| {
        let fourth_root = (head_m2 / m2.max(head_m2)).sqrt().sqrt();
        fourth_root * fourth_root.sqrt()
    });
    steady.update_with(&around(&steady, 0), |own, mean| own / mean);
    steady.update_with(mean_slope, |ratio, mean| (ratio * mean).min(mean.max(THRESHOLD_SLOPE)));
    steady
}

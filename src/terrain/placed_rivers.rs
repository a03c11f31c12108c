//! The beds of placed rivers.

use super::{
    erosion::{Ground, stream_power::area_factor},
    plan::Plan,
    waterfalls::{STEP_FACTOR, gorge_cells},
};
use crate::grid::Raster;

/// A placed river is taken to rise this share of the map's side above its first point, and to climb
/// half as fast as its catchment would have it, so that its valley is lower than its rivals.
const HEADWATER_SHARE: f32 = 0.05;
const CLIMB_M_PER_KM: f32 = 500.0;
/// Each cell of its bed has at most this share of the last one's height, so it falls.
pub(super) const BED_FALL_SHARE: f32 = 0.9999;

/// Gives each river its bed, from the mouth up, and makes that an outlet for the land around it.
pub(super) fn fix_valleys(plan: &Plan, steepness: &Raster<f32>, ground: &mut Ground) {
    let (size, cell_km) = (ground.size(), ground.cell_m() / 1000.0);
    for valley in &plan.rivers {
        let (cells, mut height_m) = (valley.cells(size), 0.0);
        let mut brinks = valley.brinks(&cells, size);
        for (from_source, &cell) in cells.iter().enumerate().rev() {
            if ground.is_outlet[cell] {
                height_m = ground.height_m[cell];
                continue;
            }
            let length_km = from_source as f32 * cell_km + HEADWATER_SHARE * plan.grid.side_km;
            // The catchment is the square of the length, which is Hack's law roughly.
            let slope = CLIMB_M_PER_KM * steepness[cell] * area_factor(length_km * length_km);
            let passed =
                brinks.extract_if(.., |&mut (at, _)| at + gorge_cells(size) >= from_source);
            height_m += slope * cell_km + STEP_FACTOR * passed.map(|it| it.1).sum::<f32>();
            (ground.height_m[cell], ground.is_outlet[cell]) = (height_m, true);
        }
    }
}

/// Cuts each river's bed below all the ground beside it, and lower at every step, so that its water
/// has no other way to go. It passes through `lakes`, of any size, and does not drain them.
pub(super) fn incise(height_m: &mut Raster<f32>, plan: &Plan, lakes: &[Raster<f32>]) {
    let size = height_m.size();
    let is_lake = |cell| {
        let (x, y) = size.xy(cell);
        lakes.iter().any(|basin| basin.sample_share(size.share(x, y)) > 0.0)
    };
    for valley in plan.rivers.iter().rev() {
        let beside_m = |cell| {
            let beside = size.neighbours(cell).filter(|&(_, other)| !is_lake(other));
            let heights_m = beside.map(|(_, other)| height_m[other]).filter(|&m| m > 0.0);
            heights_m.fold(height_m[cell], f32::min)
        };
        let cells = valley.cells(size).into_iter().filter(|&cell| !is_lake(cell));
        let on_land = cells.take_while(|&cell| height_m[cell] > 0.0);
        let bed: Vec<_> = on_land.map(|cell| (cell, beside_m(cell))).collect();
        let mut bed_m = f32::MAX;
        for (cell, beside_m) in bed {
            bed_m = BED_FALL_SHARE * bed_m.min(beside_m);
            height_m[cell] = bed_m;
        }
    }
}

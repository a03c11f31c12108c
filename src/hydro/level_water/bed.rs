//! Plausible beds under surveyed water: shelving from the shore, and levelling out far from it.

use super::sheets::Sheet;
use crate::{
    grid::{Cell, Raster, Size, clearance},
    hydro::{Land, land::RiverCell},
};

/// The slope of a bed at the shore.
const SHORE_SLOPE: f32 = 0.08;
/// The depths that the beds of lakes and of rivers approach far from the shore.
const DEEPEST_LAKE_M: f32 = 120.0;
const DEEPEST_RIVER_M: f32 = 8.0;
/// Water has some depth even where no carving is allowed. The laws tolerate twice this.
pub(in crate::hydro) const LEAST_DEPTH_M: f32 = 0.005;

/// Each cell of a lake with the height of its bed.
pub(super) fn of_lake(
    land: &Land,
    cells: &[Cell],
    level_m: f32,
    max_depth_m: f32,
) -> Vec<(Cell, f32)> {
    let deepest_m = DEEPEST_LAKE_M.min(max_depth_m);
    let with_bed = |(&cell, offshore)| {
        (cell, bed_m(land, level_m, offshore, deepest_m).min(land.elevation_m[cell]))
    };
    cells.iter().zip(distances_from_shore(land, cells)).map(with_bed).collect()
}

pub(super) fn of_river(land: &Land, cells: &[Cell], max_depth_m: f32) -> Vec<RiverCell> {
    let deepest_m = DEEPEST_RIVER_M.min(max_depth_m);
    let with_bed = |(&cell, offshore)| RiverCell {
        cell,
        offshore,
        bed_m: bed_m(land, land.elevation_m[cell], offshore, deepest_m),
    };
    cells.iter().zip(distances_from_shore(land, cells)).map(with_bed).collect()
}

/// The cells from a sheet's middle to its shore.
pub(super) fn half_width(land: &Land, sheet: &Sheet) -> f32 {
    distances_from_shore(land, &sheet.cells).into_iter().fold(0.0, f32::max)
}

fn bed_m(land: &Land, level_m: f32, offshore_cells: f32, deepest_m: f32) -> f32 {
    let shelving_m = SHORE_SLOPE * (offshore_cells - 0.5) * land.frame.cell_size_m()[1] as f32;
    let depth_m = deepest_m * shelving_m / (deepest_m + shelving_m);
    (level_m - depth_m.max(LEAST_DEPTH_M)).min(level_m.next_down())
}

/// How many cells each of these is from the nearest other one. The map's edge is no shore.
fn distances_from_shore(land: &Land, cells: &[Cell]) -> Vec<f32> {
    let size = land.size();
    let span = |along: fn((usize, usize)) -> usize, side: usize| {
        let positions = cells.iter().map(|&cell| along(size.xy(cell)));
        let (first, last) = (positions.clone().min().unwrap_or(0), positions.max().unwrap_or(0));
        first.saturating_sub(1)..(last + 2).min(side)
    };
    let (columns, rows) = (span(|at| at.0, size.width()), span(|at| at.1, size.height()));
    let within = |cell: Cell| (size.xy(cell).0 - columns.start, size.xy(cell).1 - rows.start);
    let bounds = Size::new(columns.len(), rows.len()).expect("a cell with its margin is two wide");
    let mut is_water = Raster::filled(bounds, false);
    cells.iter().for_each(|&cell| is_water[within(cell)] = true);
    let distance = clearance(&is_water);
    cells.iter().map(|&cell| distance[within(cell)]).collect()
}

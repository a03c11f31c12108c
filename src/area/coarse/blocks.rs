//! Surveys a grid in blocks that are fixed to the lattice.
//!
//! The ponds and river beds of a zoom depend on its rim, and whether a thin lake is whole depends on
//! how much of it is seen. So each block is always surveyed with the same margin, whatever part of
//! it is wanted, and every window gets the same answer for a plot.

use rustc_hash::FxHashMap;

use super::{
    layout::Layout,
    plots::CoarseGrid,
    shores,
    survey::{Source, survey},
};
use crate::{
    grid::{Cell, Frame, Point, Region, Size, parallel},
    hydro::{Lake, LakeId},
    world::World,
    zoom::{Window, ZoomError, ZoomedLand},
};

/// In plots.
const BLOCK_SIDE: usize = 100;
/// A zoom's heights are the same in any window, so they are made for so many blocks a side at once.
const BATCH_BLOCKS: usize = 8;
/// In plots. A river's bed feels the rim of a zoom for a few widths.
const BLOCK_MARGIN: i32 = 24;
/// Plots of this many cells a side, or more, are surveyed on the world itself.
const LEAST_UNZOOMED_CELLS: f64 = 0.75;
/// A zoom's lake is the world's if it is this near to one of its cells, and this near to its level.
const SAME_LAKE_CELLS: f32 = 1.0;
const SAME_LEVEL_M: f32 = 0.25;
/// So many of its cells are tried.
const LAKE_SAMPLES: usize = 16;

/// The factor of the zoom whose cells are no larger than plots of this many cells, as far as zooms
/// go. It is 1 if the world's own will do.
pub fn zoom_factor(frame: &Frame, cells: [f64; 2]) -> usize {
    let side = cells[0].max(cells[1]);
    let factor = if side < LEAST_UNZOOMED_CELLS { (1.0 / side).ceil() as usize } else { 1 };
    match Window::around(frame, [0.0; 2], Size::SMALLEST, factor) {
        Err(ZoomError::TooFine { most, .. }) => most.max(1),
        _ => factor,
    }
}

pub fn survey_all(grid: &mut CoarseGrid) {
    let (world, lattice) = (grid.world, grid.layout.lattice);
    let lakes = lake_cells(&world.lakes, &|index, _| Some(LakeId(index)));
    let seen = |blocks: Region| blocks.grown(BLOCK_MARGIN).overlap(lattice.whole());
    let wanted = grid.layout.spots.rescaled(BLOCK_SIDE, 1).rescaled(1, BLOCK_SIDE);
    for batch in squares(wanted, BATCH_BLOCKS * BLOCK_SIDE) {
        let window = zoom_window(grid, seen(batch));
        // A zoom fails only where the world has no data, and there the blocks stay empty.
        let land = window.and_then(|(window, _)| ZoomedLand::new(world, window).ok());
        grid.zoomed_lines.extend(land.iter().flat_map(ZoomedLand::river_lines));
        let surveyed = |&own: &Region| {
            let layout = Layout::new(&world.frame, lattice, seen(own));
            let mut block = CoarseGrid::empty(world, layout, grid.rules, grid.factor);
            if grid.factor == 1 {
                survey(&mut block, &Source { world, corner: [0.0; 2], lakes: &lakes });
            } else if let Some((land, (window, corner))) =
                land.as_ref().zip(zoom_window(grid, seen(own)))
                && let Ok(zoomed) = land.zoom(window)
            {
                survey_zoom(&mut block, &zoomed, corner, &lakes);
            }
            shores::keep_whole(&mut block);
            block
        };
        let blocks = squares(batch, BLOCK_SIDE);
        for (block, &own) in parallel::map(&blocks, surveyed).into_iter().zip(&blocks) {
            take(grid, block, own);
        }
    }
}

/// A region cut into squares from its own corner. The last ones may be smaller.
fn squares(region: Region, side: usize) -> Vec<Region> {
    let square = |x, y| Region { x, y, width: side, height: side }.overlap(region);
    let row = |y| region.columns().step_by(side).map(move |x| square(x, y));
    region.rows().step_by(side).flat_map(row).collect()
}

/// The zoom's window that holds some plots, and its corner. None if the grid needs no zoom.
fn zoom_window(grid: &CoarseGrid, spots: Region) -> Option<(Window, [f64; 2])> {
    let (frame, factor) = (&grid.world.frame, grid.factor as f64);
    let sides = [frame.size().width(), frame.size().height()];
    let [columns, rows] = [(0, spots.columns()), (1, spots.rows())].map(|(axis, range)| {
        let fine = |edge: i32| f64::from(edge) * grid.layout.cells[axis] * factor;
        let end = fine(range.end).ceil().clamp(Size::MIN_SIDE as f64, sides[axis] as f64 * factor);
        [fine(range.start).floor().min(end - Size::MIN_SIDE as f64), end]
    });
    let centre = [columns, rows].map(|[first, end]| first.midpoint(end) / factor);
    let [width, height] = [columns, rows].map(|[first, end]| (end - first) as usize);
    let window = Window::around(frame, centre, Size::new(width, height).ok()?, grid.factor);
    Some((window.ok()?, [columns[0], rows[0]]))
}

fn survey_zoom(
    block: &mut CoarseGrid,
    zoomed: &World,
    corner: [f64; 2],
    world_lakes: &FxHashMap<Cell, LakeId>,
) {
    let (world, factor) = (block.world, block.factor as f64);
    let size = world.frame.size();
    let same_lake = |_, lake: &Lake| {
        let samples = lake.cells.iter().step_by(lake.cells.len().div_ceil(LAKE_SAMPLES));
        let near = samples.flat_map(|&cell| {
            let Point { x, y } = zoomed.frame.size().centre(cell);
            let [x, y] = [(0, x), (1, y)].map(|(axis, at)| (corner[axis] + f64::from(at)) / factor);
            size.square_around(Point::new(x as f32, y as f32), SAME_LAKE_CELLS)
        });
        let mut ids = near.filter_map(|cell| world_lakes.get(&cell).copied());
        ids.find(|id| (world.lakes[id.0].level_m - lake.level_m).abs() < SAME_LEVEL_M)
    };
    let lakes = lake_cells(&zoomed.lakes, &same_lake);
    survey(block, &Source { world: zoomed, corner, lakes: &lakes });
}

fn lake_cells(
    lakes: &[Lake],
    id_of: &dyn Fn(usize, &Lake) -> Option<LakeId>,
) -> FxHashMap<Cell, LakeId> {
    let known = lakes.iter().enumerate().filter_map(|(at, lake)| Some((id_of(at, lake)?, lake)));
    known.flat_map(|(id, lake)| lake.cells.iter().map(move |&cell| (cell, id))).collect()
}

/// Moves a block's own plots to the grid, as far as they are on it.
fn take(grid: &mut CoarseGrid, block: CoarseGrid, own: Region) {
    let layout = grid.layout;
    let moved =
        |plot| layout.plot(block.layout.spot(plot)).filter(|it| own.contains(layout.spot(*it)));
    for (from, to) in block.size.cells().filter_map(|plot| Some((plot, moved(plot)?))) {
        (grid.plots[to], grid.ground[to]) = (block.plots[from], block.ground[from]);
    }
    grid.brooks.extend(block.brooks.into_iter().filter_map(|(at, it)| Some((moved(at)?, it))));
    grid.falls.extend(block.falls.into_iter().filter_map(|(at, it)| Some((moved(at)?, it))));
}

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
    grid::{Cell, Frame, Point, Region, Size},
    hydro::{Lake, LakeId},
    zoom::{Window, ZoomError, zoom},
};

/// In plots. A block's zoom is about one of the tiles that zooms are made of.
const BLOCK_SIDE: usize = 160;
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
    let blocks = grid.layout.spots.rescaled(BLOCK_SIDE, 1);
    for (x, y) in blocks.rows().flat_map(|y| blocks.columns().map(move |x| (x, y))) {
        let own = Region { x, y, width: 1, height: 1 }.rescaled(1, BLOCK_SIDE);
        let seen = own.grown(BLOCK_MARGIN).overlap(lattice.whole());
        let layout = Layout::new(&world.frame, lattice, seen);
        let mut block = CoarseGrid::empty(world, layout, grid.rules, grid.factor);
        match grid.factor {
            1 => survey(&mut block, &Source { world, corner: [0.0; 2], lakes: &lakes }),
            _ => survey_zoom(&mut block, &lakes),
        }
        shores::keep_whole(&mut block);
        take(grid, block, own);
    }
}

fn survey_zoom(block: &mut CoarseGrid, world_lakes: &FxHashMap<Cell, LakeId>) {
    let (world, spots, factor) = (block.world, block.layout.spots, block.factor as f64);
    let size = world.frame.size();
    let [columns, rows] = [(0, spots.columns(), size.width()), (1, spots.rows(), size.height())]
        .map(|(axis, range, side)| {
            let fine = |edge: i32| f64::from(edge) * block.layout.cells[axis] * factor;
            [fine(range.start).floor(), fine(range.end).ceil().min(side as f64 * factor)]
        });
    let corner = [columns[0], rows[0]];
    let centre = [columns, rows].map(|[first, end]| first.midpoint(end) / factor);
    let [width, height] = [columns, rows].map(|[first, end]| (end - first) as usize);
    let fine = Size::new(width.max(Size::MIN_SIDE), height.max(Size::MIN_SIDE));
    let window =
        fine.ok().and_then(|it| Window::around(&world.frame, centre, it, block.factor).ok());
    // A zoom fails only where the world has no data, and there the block stays empty.
    let Some(zoomed) = window.and_then(|it| zoom(world, it, &mut |_| {}).ok()) else { return };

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
    survey(block, &Source { world: &zoomed, corner, lakes: &lakes });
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
    grid.summits.extend(block.summits.into_iter().filter_map(|(at, it)| Some((moved(at)?, it))));
}

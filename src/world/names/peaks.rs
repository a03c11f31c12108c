//! The summits that stand out most.

use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashSet;

use crate::{
    grid::{Cell, Raster, Size},
    hydro::Water,
};

/// Prominence is measured among blocks of cells, at most this many a side.
const BLOCKS: usize = 192;
/// The share of the whole relief by which a named peak rises above its col.
const LEAST_PROMINENCE: f32 = 0.05;
/// More names than this would crowd a map.
const MOST_PEAKS: usize = 80;
/// Any other peak rises at least this far above every way to higher ground, or to the rim.
const LEAST_PROMINENCE_M: f32 = 30.0;

/// The summits by prominence, the greatest first. A slope that runs off the map has none.
pub fn find(water: &Water) -> Vec<Cell> {
    let tops = highest_in_blocks(&water.surface_m);
    let height = |block: Cell| tops[block].map_or(f32::NAN, |cell| water.surface_m[cell]);
    let mut descending: Vec<_> =
        tops.size().cells().filter(|&block| tops[block].is_some()).collect();
    descending.sort_by(|&a, &b| height(b).total_cmp(&height(a)));
    let (Some(&highest), Some(&lowest)) = (descending.first(), descending.last()) else {
        return Vec::new();
    };
    let relief_m = height(highest) - height(lowest);

    // Let the water fall: islands appear at summits, and the lower of two ends at their col.
    let mut islands = UnionFind::<usize>::new(tops.size().count());
    let mut rank_of_summit = vec![usize::MAX; tops.size().count()];
    let mut peaks = vec![(relief_m, highest)];
    for (rank, &block) in descending.iter().enumerate() {
        rank_of_summit[block.index()] = rank;
        for (_, neighbour) in tops.size().neighbours(block) {
            let [ours, theirs] =
                [block, neighbour].map(|b| rank_of_summit[islands.find(b.index())]);
            if theirs != usize::MAX && islands.union(block.index(), neighbour.index()) {
                let lower = descending[ours.max(theirs)];
                peaks.push((height(lower) - height(block), lower));
                rank_of_summit[islands.find(block.index())] = ours.min(theirs);
            }
        }
    }
    peaks.retain(|&(prominence_m, _)| prominence_m > LEAST_PROMINENCE * relief_m);
    peaks.sort_by(|a, b| b.0.total_cmp(&a.0));

    let cells = peaks.into_iter().filter_map(|(_, block)| tops[block]);
    cells.filter(|&cell| is_summit(water, cell)).take(MOST_PEAKS).collect()
}

/// Whether a cell is dry, and no neighbour is higher or off the map.
pub fn is_summit(water: &Water, cell: Cell) -> bool {
    let size = water.cover.size();
    let is_lower = |(_, other)| water.surface_m[other] <= water.surface_m[cell];
    !water.cover[cell].is_open_water() && !size.is_edge(cell) && size.neighbours(cell).all(is_lower)
}

/// Whether a summit stands out. The land may rise on beyond the rim, so that counts as higher ground.
pub fn is_prominent(water: &Water, summit: Cell) -> bool {
    let (size, surface_m) = (water.cover.size(), &water.surface_m);
    let (mut seen, mut front) = (FxHashSet::from_iter([summit]), vec![summit]);
    while let Some(cell) = front.pop() {
        if size.is_edge(cell) || surface_m[cell] > surface_m[summit] {
            return false;
        }
        let is_high = |&other: &Cell| surface_m[other] > surface_m[summit] - LEAST_PROMINENCE_M;
        let high = size.neighbours(cell).map(|(_, other)| other).filter(is_high);
        front.extend(high.filter(|&other| seen.insert(other)));
    }
    true
}

/// The highest cell of each block, unless the block is outside the map.
fn highest_in_blocks(height_m: &Raster<f32>) -> Raster<Option<Cell>> {
    let size = height_m.size();
    let side = size.longer_side().div_ceil(BLOCKS);
    let count = |cells: usize| cells.div_ceil(side).max(Size::MIN_SIDE);
    let blocks = Size::new(count(size.width()), count(size.height())).expect("no larger a grid");
    Raster::from_fn(blocks.wrapping(size.wraps()), |column, row| {
        let mut top = (f32::NEG_INFINITY, None);
        for y in row * side..((row + 1) * side).min(size.height()) {
            for x in column * side..((column + 1) * side).min(size.width()) {
                if height_m[(x, y)] > top.0 {
                    top = (height_m[(x, y)], Some(size.cell(x, y)));
                }
            }
        }
        top.1
    })
}

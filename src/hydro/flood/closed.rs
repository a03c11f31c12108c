//! Raises a closed lake until it evaporates what really flows into it.

use std::{cmp::Reverse, collections::BinaryHeap};

use crate::{
    grid::{Cell, Raster},
    hydro::{
        Land,
        basins::{hierarchy::Depression, sortable},
        land::CellKind,
        supply::{Flow, Supply},
        visited::Visited,
    },
};

/// A lake stands halfway from its highest cell to the next, but at most this far above the first.
const MOST_RISE_M: f32 = 1.0;
/// A lake whose inflow makes up less of its possible loss is dry most of the year: a salt pan.
const LEAST_LAKE_LOSS_SHARE: f64 = 0.5;

/// A lake with no outlet, in balance.
pub(super) struct ClosedLake {
    pub cells: Vec<Cell>,
    pub level_m: f32,
    /// The share of its cells' possible loss that its inflow makes up.
    pub loss_share: f64,
    /// Whether it is dry most of the year.
    pub is_pan: bool,
}

/// The depression gets this supply, which is more than it could lose when full.
pub(super) struct Overflow(pub Flow);

/// Floods outward from `pit`, lowest cell first.
///
/// `flow` was accumulated with the cells up to the depression's floor as sinks. Water that enters
/// a depression never leaves it, so the supply measured there holds for every higher level too.
pub(super) fn balance(
    land: &Land,
    supply: &Supply,
    flow: &Raster<Flow>,
    depression: &Depression,
    pit: Cell,
    visited: &mut Visited,
) -> Result<ClosedLake, Overflow> {
    let (size, height_m) = (land.size(), &land.height_m);
    visited.clear();
    visited.insert(pit);
    let mut shore = BinaryHeap::from([Reverse((sortable(height_m[pit]), pit))]);
    let (mut cells, mut top_m) = (Vec::new(), depression.floor_m);
    let (mut received, mut demand) = (0, 0);
    let mut next_m = depression.spill.height_m;
    while let Some(Reverse((_, cell))) = shore.pop() {
        next_m = height_m[cell];
        if next_m > top_m && demand >= received {
            break;
        }
        if next_m >= depression.spill.height_m {
            return Err(Overflow(received));
        }
        top_m = top_m.max(next_m);
        received += if next_m <= depression.floor_m { flow[cell] } else { 0 };
        demand += supply.demand(cell, size.xy(cell).1);
        cells.push(cell);
        for (_, other) in size.neighbours(cell).filter(|&(_, other)| visited.insert(other)) {
            shore.push(Reverse((sortable(height_m[other]), other)));
        }
    }

    let total = |of: &dyn Fn(Cell, usize) -> Flow| {
        cells.iter().map(|&cell| of(cell, size.xy(cell).1)).sum::<Flow>()
    };
    let inflow = received - total(&|cell, y| supply.land(cell, y));
    let loss = total(&|cell, y| (-supply.lake(cell, y)).max(0));
    let area = total(&|_, y| supply.flow_of(1.0, y));
    let loss_share = if loss > 0 { inflow as f64 / loss as f64 } else { 0.0 };

    let level_m = (top_m + ((next_m - top_m) / 2.0).min(MOST_RISE_M)).max(top_m.next_up());
    let depth_m = cells.iter().map(|&cell| f64::from(level_m - height_m[cell])).sum::<f64>()
        / cells.len() as f64;
    let evaporates_in_a_season = depth_m * 1000.0 < loss as f64 / area as f64 / 2.0;
    let is_pond = area < supply.min_lake_area && depression.lowest_m > land.sea_level_m;
    // A held lake has yet to get its bed, and lies just under its level.
    let (is_pan, floor_m) = if land.kind[pit] == CellKind::Lake {
        let is_wall = |(_, other): (_, Cell)| land.kind[other] == CellKind::Wall;
        let is_fed_from_outside = cells.iter().any(|&cell| size.neighbours(cell).any(is_wall));
        (
            loss_share < LEAST_LAKE_LOSS_SHARE && !is_fed_from_outside,
            top_m.max(height_m[pit].next_up()),
        )
    } else {
        (loss_share < LEAST_LAKE_LOSS_SHARE || evaporates_in_a_season || is_pond, top_m)
    };
    Ok(ClosedLake { cells, level_m: if is_pan { floor_m } else { level_m }, loss_share, is_pan })
}

//! Takes back the part of a trench that would lie under a lake.
//!
//! A pit is cut open toward a lower one, which may then fill up to the rim of the map. The water
//! would back up the trench as a canal. The trench need only reach down to the water's level.

use super::Incision;
use crate::{
    grid::Cell,
    hydro::{Land, basins::hierarchy::Pass, flood::BasinGraph, land::CellKind},
};

/// A shorter canal is just an inlet of its lake, and not worth a new basin graph.
const LEAST_CANAL_CELLS: usize = 16;

/// Raises the incisions under each such lake that has a canal to its level, and returns their
/// cells.
pub(super) fn drowned_trenches(
    land: &mut Land,
    graph: &BasinGraph,
    rounds: &mut [Vec<Incision>],
) -> Vec<Cell> {
    let (hierarchy, pools) = (&graph.basins.hierarchy, &graph.pools.all);
    let (mut pool_of, mut stack) = (vec![None; graph.basins.pit.len()], Vec::new());
    for (index, pool) in pools.iter().enumerate() {
        let is_lake = !graph.budget.silts[pool.depression.index()];
        if let Some(exit) = pool.exit.filter(|exit| is_lake && is_held_by_rim(land, graph, exit)) {
            hierarchy.drain(pool.depression, exit, &mut stack, |_, pass| {
                pool_of[pass.out_of.index()] = Some((index, exit.height_m));
            });
        }
    }
    let lake_over = |incision: &Incision| {
        let lake = pool_of[graph.basins.label[incision.cell].index()];
        lake.filter(|&(_, level_m)| incision.height_m < level_m)
    };
    let mut canal_cells = vec![0; pools.len()];
    for incision in rounds.iter().flatten() {
        if let Some((pool, level_m)) = lake_over(incision) {
            canal_cells[pool] += usize::from(land.elevation_m[incision.cell] >= level_m);
        }
    }
    let mut raised = Vec::new();
    for incision in rounds.iter_mut().flatten() {
        if let Some((_, level_m)) =
            lake_over(incision).filter(|lake| canal_cells[lake.0] >= LEAST_CANAL_CELLS)
        {
            incision.height_m = level_m.min(land.elevation_m[incision.cell] + 0.0);
            land.height_m[incision.cell] = incision.height_m;
            raised.push(incision.cell);
        }
    }
    raised
}

/// Whether a lake's outflow leaves the map at the lake's own level.
fn is_held_by_rim(land: &Land, graph: &BasinGraph, exit: &Pass) -> bool {
    let size = land.size();
    let below = |&cell: &Cell| Some(size.step(cell, graph.basins.receiver[cell]?));
    let way = std::iter::successors(Some(size.step(exit.from, exit.direction)), below);
    // No-data has no height, and so is not lower.
    let is_lower = |&cell: &Cell| land.height_m[cell] < exit.height_m;
    way.take_while(|cell| !is_lower(cell)).any(|cell| land.kind[cell] != CellKind::Inland)
}

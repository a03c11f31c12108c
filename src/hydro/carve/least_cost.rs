//! Opens each blocked pit along the path that moves the least earth (after Lindsay 2016).
//!
//! The basin graph says which pits carry much flow. All of them search for an exit at once, on the
//! same ground; their cuts then send the water on to lower pits, which make the next round.

use std::{cmp::Reverse, collections::BinaryHeap};

use rustc_hash::FxHashMap;

use super::{CarveSettings, CutCost, Incision, backward};
use crate::{
    grid::{Cell, Direction, parallel},
    hydro::{
        Land, Phase,
        basins::{Basins, labels::BasinId},
        flood::BasinGraph,
        land::CellKind,
        supply::{Flow, Supply},
        visited::Visited,
    },
};

/// Added to the cost of each cut cell, so that of two equal cuts the shorter wins.
const CELL_COST_M: f32 = 0.01;
/// Exits are searched for in at most this many parallel tasks, as each allocates a bit a cell.
const MOST_TASKS: usize = 16;

pub(super) fn carve(
    land: &mut Land,
    supply: &Supply,
    settings: CarveSettings,
    enter: &mut dyn FnMut(Phase),
) -> (BasinGraph, Vec<Vec<Incision>>) {
    let mut rounds = Vec::new();
    // The flow with which each pit last tried. It tries again only with twice as much.
    let mut tried = FxHashMap::<Cell, Flow>::default();
    let mut graph = BasinGraph::new(land, supply, enter);
    loop {
        enter(Phase::Carve);
        let pits = &graph.basins.pit;
        let (mut blocked, holds_lake) = blocked_flows(land, &graph, settings);
        let is_due = |tried: &FxHashMap<_, _>, basin: BasinId, flow: Option<Flow>| {
            // Half a stream, so that cuts which gather a little more water need no new graph.
            let worth_it = |&flow: &Flow| flow >= supply.stream / 2;
            flow.filter(worth_it).is_some_and(|flow| {
                tried.get(&pits[basin.index()]).is_none_or(|&last| flow / 2 > last)
            })
        };
        let basins = (1..pits.len() as u32).map(BasinId);
        let mut due: Vec<_> =
            basins.filter(|&basin| is_due(&tried, basin, blocked[basin.index()])).collect();
        // What the first cuts leave is mostly ponds that will silt up, and not worth a new graph.
        if !rounds.is_empty()
            && !due.iter().any(|basin| {
                holds_lake[basin.index()] && blocked[basin.index()] >= Some(supply.stream)
            })
        {
            return (graph, rounds);
        }
        let rounds_before = rounds.len();
        while !due.is_empty() {
            let flows: Vec<_> = due
                .iter()
                .filter_map(|basin| Some((*basin, blocked[basin.index()].take()?)))
                .collect();
            tried.extend(flows.iter().map(|&(basin, flow)| (pits[basin.index()], flow)));
            let exits: Vec<_> = parallel::map_with(
                &flows,
                flows.len() / MOST_TASKS + 1,
                || Search::new(land, &graph.basins, settings),
                |search, &(basin, flow)| {
                    search.cheapest_exit(basin, CutCost::limit(flow, supply.stream, settings))
                },
            );

            let mut cuts = Vec::new();
            due.clear();
            for (&(basin, flow), path) in flows.iter().zip(exits) {
                let Some(&end) = path.first() else { continue };
                let height_m = land.height_m[pits[basin.index()]];
                // The rim of a part is never cut: the pit fills up to it.
                let is_at_rim = land.is_part && land.kind[end] != CellKind::Inland;
                let height_m = if is_at_rim { height_m.max(land.height_m[end]) } else { height_m };
                cuts.extend(path.iter().map(|&cell| Incision { cell, height_m }));
                let below = graph.basins.label[end];
                blocked[below.index()] = blocked[below.index()].map(|own| own.max(flow));
                due.extend(is_due(&tried, below, blocked[below.index()]).then_some(below));
            }
            cuts.retain(|cut| {
                let lowers = cut.height_m < land.height_m[cut.cell];
                land.height_m[cut.cell] = land.height_m[cut.cell].min(cut.height_m);
                lowers
            });
            rounds.extend((!cuts.is_empty()).then_some(cuts));
        }
        if rounds.len() == rounds_before {
            return (graph, rounds);
        }
        let cut = rounds[rounds_before..].iter().flatten().map(|cut| cut.cell).collect();
        graph = graph.updated(cut, land, supply, enter);
    }
}

/// By basin: the flow through its pit. None where cutting is no use: the basin never fills, or it
/// lies under a lake that no cut could drain. Also whether cutting it would drain a lake.
fn blocked_flows(
    land: &Land,
    graph: &BasinGraph,
    settings: CarveSettings,
) -> (Vec<Option<Flow>>, Vec<bool>) {
    let hierarchy = &graph.basins.hierarchy;
    let mut flows = graph.budget.yields.clone();
    let (mut blocked, mut holds_lake) = (vec![None; flows.len()], vec![false; flows.len()]);
    let mut stack = Vec::new();
    for pool in &graph.pools.all {
        let Some(exit) = pool.exit else { continue };
        let lowest_m = hierarchy[pool.depression].lowest_m;
        let may_drain = land.may_stay_dry(lowest_m, exit.height_m)
            && exit.height_m - lowest_m <= settings.max_depth_m as f32;
        hierarchy.drain(pool.depression, exit, &mut stack, |leaf, pass| {
            let flow = flows[pass.out_of.index()];
            blocked[pass.out_of.index()] = may_drain.then_some(flow);
            let is_deepest = leaf.lowest_m == lowest_m;
            holds_lake[pass.out_of.index()] =
                is_deepest && !graph.budget.silts[pool.depression.index()];
            let outflow = pool.supply - graph.budget.demand[pool.depression.index()];
            flows[pass.into.index()] += if pass.out_of == exit.out_of { outflow } else { flow };
        });
    }
    (blocked, holds_lake)
}

/// Dijkstra's search from a pit. A cell costs the same from every side, so the first path to reach
/// it is the cheapest.
struct Search<'a> {
    land: &'a Land<'a>,
    basins: &'a Basins,
    settings: CarveSettings,
    visited: Visited,
    steps: Vec<Step>,
    /// The bits of a cost, which sort as it does, and a place in `steps`.
    queue: BinaryHeap<Reverse<u64>>,
}

#[derive(Clone, Copy)]
struct Step {
    cell: Cell,
    previous: u32,
    cut_cells: u32,
}

impl<'a> Search<'a> {
    fn new(land: &'a Land, basins: &'a Basins, settings: CarveSettings) -> Self {
        Self {
            land,
            basins,
            settings,
            visited: Visited::new(land.size()),
            steps: Vec::new(),
            queue: BinaryHeap::new(),
        }
    }

    /// The cells from the exit back to the pit, or none if no exit is within the limit.
    fn cheapest_exit(&mut self, basin: BasinId, limit: CutCost) -> Vec<Cell> {
        let (size, pit) = (self.land.size(), self.basins.pit[basin.index()]);
        let path = self.cheapest_within(basin, limit, |_| true);
        let end = path.first().filter(|_| self.land.is_part);
        match end.and_then(|&end| backward::up_the_valley(self.land, pit, end, &mut self.visited)) {
            Some(upstream) => self.cheapest_within(basin, limit, |cell| {
                size.offset(size.centre(pit), size.centre(cell)).dot(upstream) <= upstream.length()
            }),
            None => path,
        }
    }

    fn cheapest_within(
        &mut self,
        basin: BasinId,
        limit: CutCost,
        is_allowed: impl Fn(Cell) -> bool,
    ) -> Vec<Cell> {
        let (land, pit) = (self.land, self.basins.pit[basin.index()]);
        let level_m = land.height_m[pit];
        self.visited.clear();
        self.visited.insert(pit);
        self.steps.clear();
        self.steps.push(Step { cell: pit, previous: 0, cut_cells: 0 });
        self.queue.clear();
        self.queue.push(Reverse(0));
        let mut beside_no_data = None;
        while let Some(Reverse(entry)) = self.queue.pop() {
            let (cost_m, at) = (f32::from_bits((entry >> 32) as u32), entry as u32);
            let Step { cell, cut_cells, .. } = self.steps[at as usize];
            if !land.kind[cell].drains() || self.drains_past(cell, basin, level_m) {
                return self.path_to(at);
            }
            if land.kind[cell] == CellKind::BesideNoData {
                beside_no_data.get_or_insert(at);
            }
            for direction in Direction::SIDES_FIRST {
                let cell = land.size().step(cell, direction);
                if !self.visited.insert(cell) || !is_allowed(cell) {
                    continue;
                }
                let depth_m = land.height_m[cell] - level_m;
                // The rim of a part is not cut, so all the ground searched so far would fill up to it.
                let is_rim = land.is_part && land.kind[cell] == CellKind::Outlet;
                let cells = if is_rim { self.steps.len() as f32 } else { 1.0 };
                let (cost_m, cut_cells) = if depth_m > 0.0 {
                    (cost_m + self.earth_m(depth_m) * cells + CELL_COST_M, cut_cells + 1)
                } else {
                    (cost_m, cut_cells)
                };
                let affordable = cost_m <= limit.earth_m + CELL_COST_M * cut_cells as f32
                    && cut_cells <= limit.cells;
                if affordable && (depth_m <= 0.0 || land.may_lower(cell, level_m, self.settings)) {
                    self.queue
                        .push(Reverse(u64::from(cost_m.to_bits()) << 32 | self.steps.len() as u64));
                    self.steps.push(Step { cell, previous: at, cut_cells });
                }
            }
        }
        // A river leaves by the side of a clipped map only if it has no exit within it.
        beside_no_data.map_or_else(Vec::new, |at| self.path_to(at))
    }

    /// What a cut in one cell costs. On a planet it is a gorge within the cell, whose section grows as
    /// the square of its depth. A river then keeps to its long valley, and takes no short cut over hills.
    fn earth_m(&self, depth_m: f32) -> f32 {
        match self.land.size().wraps() {
            true => depth_m * depth_m / self.settings.max_depth_m.max(1.0) as f32,
            false => depth_m,
        }
    }

    /// Whether water at `level_m` would run from this cell to a lower pit than that of `basin`.
    /// Of two equally low pits the earlier counts as lower, so they never drain into each other.
    fn drains_past(&self, cell: Cell, basin: BasinId, level_m: f32) -> bool {
        let height_m = &self.land.height_m;
        height_m[cell] < level_m
            || height_m[cell] == level_m && {
                let other = self.basins.label[cell];
                other < basin || height_m[self.basins.pit[other.index()]] < level_m
            }
    }

    fn path_to(&self, at: u32) -> Vec<Cell> {
        let back = |&at: &u32| (at > 0).then(|| self.steps[at as usize].previous);
        std::iter::successors(Some(at), back).map(|at| self.steps[at as usize].cell).collect()
    }
}

//! Floods what was not carved, and runs the water over the result.
//!
//! The basin graph estimates each depression's inflow from single receivers. The real runoff
//! spreads, so it differs a little: closed lakes take their level from the real figure, and if one
//! then overflows, the graph is settled again with the difference added.

mod ancestors;
pub(super) mod budget;
mod closed;
mod layers;
pub(super) mod settle;
mod sums;
mod uncross;

use std::hint::select_unpredictable;

use super::{
    Cover, Land, Phase, Settings, Water,
    basins::{Basins, Exit, descent::Descent, labels::BasinId, open_passes},
    land::CellKind,
    level_water::wide_rivers,
    runoff::{Shares, sweep},
    supply::{Flow, Supply},
    visited::Visited,
};
use crate::grid::{Cell, Direction, Raster, parallel};
use budget::Budget;
use closed::Overflow;
use settle::Pools;

/// Closed lakes are balanced in at most this many parallel tasks, as each allocates a bit a cell.
const MOST_TASKS: usize = 16;

/// The basin graph with its sums, and where the water stands on it.
pub(super) struct BasinGraph {
    pub basins: Basins,
    pub budget: Budget,
    pub pools: Pools,
}

impl BasinGraph {
    /// Surveys the land with its held lakes as depressions, and leaves them as flats.
    pub fn new(land: &mut Land, supply: &Supply, enter: &mut dyn FnMut(Phase)) -> Self {
        enter(Phase::Runoff);
        land.sink_held_lakes();
        Self::settled(Basins::of(land), land, supply, enter)
    }

    /// The same, for land whose heights have changed only in these cells.
    pub fn updated(
        self,
        mut changed: Vec<Cell>,
        land: &mut Land,
        supply: &Supply,
        enter: &mut dyn FnMut(Phase),
    ) -> Self {
        if changed.is_empty() {
            return self;
        }
        enter(Phase::Runoff);
        drop((self.budget, self.pools));
        changed.extend(land.sink_held_lakes());
        Self::settled(self.basins.updated(land, &changed), land, supply, enter)
    }

    fn into_label(self) -> Raster<BasinId> {
        self.basins.label
    }

    fn settled(
        basins: Basins,
        land: &mut Land,
        supply: &Supply,
        enter: &mut dyn FnMut(Phase),
    ) -> Self {
        enter(Phase::Flood);
        let budget = Budget::of(land, supply, &basins);
        let pools = Pools::new(&basins.hierarchy, &budget);
        land.raise_held_lakes();
        Self { basins, budget, pools }
    }
}

/// The pools laid on the grid, with each closed lake at its lowest.
struct Flooded {
    surface_m: Raster<f32>,
    /// Land, lake, sea or outside; a closed lake is a salt pan so far.
    cover: Raster<Cover>,
    /// Each cell's flow direction if it has no lower neighbour.
    receiver: Raster<Option<Direction>>,
    /// By basin: the water over its pit.
    surfaces: Vec<PoolSurface>,
    /// By basin: the pass that it drains over.
    exits: Vec<Option<Exit>>,
    wide_rivers: wide_rivers::Gathered,
}

/// One pool's water.
#[derive(Clone, Copy)]
struct PoolSurface {
    level_m: f32,
    /// What covers the ground below that.
    cover: Cover,
    /// The last cell of a fresh lake.
    last: Option<Cell>,
}

/// `graph` is that of the land as it stands, if carving has left one.
pub(super) fn flood(
    mut land: Land,
    supply: Supply,
    graph: Option<BasinGraph>,
    settings: &Settings,
    enter: &mut dyn FnMut(Phase),
) -> Water {
    let mut graph = graph.unwrap_or_else(|| BasinGraph::new(&mut land, &supply, enter));
    land.sink_held_lakes();
    // Each repeat adds water to a depression that then fills, so the repeats end.
    loop {
        enter(Phase::Flood);
        let mut flooded = Flooded::new(&land, &graph);
        enter(Phase::Runoff);
        let flow = flooded.run_water(&land, &supply, settings);
        enter(Phase::Flood);

        let BasinGraph { basins, budget, pools } = &mut graph;
        let closed: Vec<_> = pools.all.iter().filter(|pool| pool.exit.is_none()).collect();
        let balances: Vec<_> = parallel::map_with(
            &closed,
            closed.len() / MOST_TASKS + 1,
            || Visited::new(land.size()),
            |visited, pool| {
                let depression = &basins.hierarchy[pool.depression];
                let pit = basins.pit[depression.spill.out_of.index()];
                closed::balance(&land, &supply, &flow, depression, pit, visited)
            },
        );
        if balances.iter().all(Result::is_ok) {
            let label = graph.into_label();
            let lakes = balances.into_iter().flatten().collect();
            return layers::finish(land, supply, flooded, label, flow, lakes);
        }
        for (pool, balance) in closed.iter().zip(balances) {
            if let Err(Overflow(real)) = balance {
                let basin = basins.hierarchy[pool.depression].spill.out_of;
                budget.yields[basin.index()] += real - pool.supply;
            }
        }
        *pools = Pools::new(&basins.hierarchy, budget);
    }
}

impl Flooded {
    fn new(land: &Land, BasinGraph { basins, budget, pools }: &BasinGraph) -> Self {
        let hierarchy = &basins.hierarchy;
        let dry = PoolSurface { level_m: f32::NEG_INFINITY, cover: Cover::Land, last: None };
        let (mut surfaces, mut exits) = (vec![dry; basins.pit.len()], vec![None; basins.pit.len()]);
        let mut stack = Vec::new();
        for pool in &pools.all {
            let depression = &hierarchy[pool.depression];
            let surface = match pool.exit {
                None => {
                    PoolSurface { level_m: depression.floor_m, cover: Cover::SaltPan, last: None }
                }
                Some(exit) if budget.silts[pool.depression.index()] => {
                    PoolSurface { level_m: exit.height_m, ..dry }
                }
                Some(exit) => {
                    let down = |&cell: &Cell| Some(land.size().step(cell, basins.receiver[cell]?));
                    let last = std::iter::successors(Some(exit.from), down)
                        .find(|&cell| land.height_m[cell] < exit.height_m);
                    PoolSurface { level_m: exit.height_m, cover: Cover::Lake, last }
                }
            };
            let exit = pool.exit.unwrap_or(depression.spill);
            hierarchy.drain(pool.depression, exit, &mut stack, |_, pass| {
                surfaces[pass.out_of.index()] = surface;
                exits[pass.out_of.index()] = pool.exit.map(|_| (pass.from, pass.direction));
            });
        }
        let open = || {
            let mut receiver = basins.receiver.clone();
            open_passes(land, &mut receiver, &exits);
            receiver
        };
        let (receiver, (surface_m, cover)) =
            parallel::join(open, || submerge(land, &basins.label, &surfaces));
        Self { surface_m, cover, receiver, surfaces, exits, wide_rivers: Default::default() }
    }

    /// Settles the receivers, and returns each cell's flow.
    ///
    /// Water goes to every lower neighbour, and where there is none, to one receiver across the
    /// flat. Those receivers form a tree, so there is no loop.
    fn run_water(&mut self, land: &Land, supply: &Supply, settings: &Settings) -> Raster<Flow> {
        let Descent { steepest, mut receiver_mask } = Descent::of(land, &self.surface_m);
        self.receiver.update_rows(&|y, row| {
            for (direction, (steepest, &cover)) in
                row.iter_mut().zip(steepest.row(y).iter().zip(self.cover.row(y)))
            {
                *direction = steepest.or(*direction).filter(|_| cover != Cover::SaltPan);
            }
        });
        drop(steepest);
        self.uncross_passes();
        receiver_mask.update_with(&self.receiver, |codes, direction| {
            codes | direction.map_or(0, Direction::code)
        });
        self.wide_rivers = wide_rivers::gather(land, &self.surface_m, &mut self.receiver);
        for &cell in self.wide_rivers.lines.iter().chain(&self.wide_rivers.sides) {
            receiver_mask[cell] = self.receiver[cell].map_or(0, Direction::code);
        }

        let size = land.size();
        let mut flow = Raster::filled(size, 0);
        flow.update_rows(&|y, row| {
            let (flow_of, yields) =
                (supply.flow_in_row(y), supply.row_mm(y).zip(self.cover.row(y)));
            for (flow, ([land_mm, lake_mm], &cover)) in row.iter_mut().zip(yields) {
                *flow = flow_of(select_unpredictable(cover == Cover::Lake, lake_mm, land_mm));
            }
        });
        supply.inflows.iter().for_each(|&(cell, inflow)| flow[cell] += inflow);
        let shares = Shares::new(land.frame, settings.runoff, supply.stream);
        let split = |cells: &[Cell], flows: &mut [Flow], amounts: &mut [[Flow; 8]]| {
            // A lake's losses add up on the way to its outlet, but it passes no negative flow
            // downstream.
            for (&cell, flow) in cells.iter().zip(&mut *flows).filter(|(_, flow)| **flow < 0) {
                if self.receiver[cell]
                    .is_some_and(|direction| self.cover[size.step(cell, direction)] != Cover::Lake)
                {
                    *flow = 0;
                }
            }
            shares.split_batch(
                &self.surface_m,
                cells,
                (&self.receiver, &receiver_mask),
                flows,
                amounts,
            );
        };
        sweep::accumulate(&receiver_mask, &mut flow, split, None);
        flow
    }
}

/// The surface and the cover of land on which each basin holds its pool.
fn submerge(
    land: &Land,
    label: &Raster<BasinId>,
    surfaces: &[PoolSurface],
) -> (Raster<f32>, Raster<Cover>) {
    let mut surface_m = Raster::filled(land.size(), 0.0);
    let mut cover = Raster::filled(land.size(), Cover::Land);
    parallel::for_each(
        surface_m.rows_mut().zip(cover.rows_mut()).enumerate(),
        |(y, (surface_m, cover))| {
            let cells = label.row(y).iter().zip(land.height_m.row(y).iter().zip(land.kind.row(y)));
            for ((surface_m, cover), (basin, (&ground_m, kind))) in
                surface_m.iter_mut().zip(cover).zip(cells)
            {
                let surface = surfaces[basin.index()];
                let is_under = (ground_m < surface.level_m)
                    | (ground_m == surface.level_m) & (surface.cover == Cover::SaltPan);
                let bare = match kind {
                    CellKind::Sea => Cover::Sea,
                    CellKind::NoData => Cover::Outside,
                    _ => Cover::Land,
                };
                *surface_m = select_unpredictable(is_under, surface.level_m, ground_m);
                *cover = select_unpredictable(is_under, surface.cover, bare);
            }
        },
    );
    (surface_m, cover)
}

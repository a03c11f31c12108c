//! The rule: which cells are blocked, and which cut frees one.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    grid::{Cell, Direction, Raster},
    hydro::{
        Land, Settings,
        basins::{descent::Descent, drain_flats, sortable},
        carve::{CarveSettings, CutCost, Incision},
        land::CellKind,
        runoff::{Shares, sweep},
        supply::{Flow, Supply},
    },
};

/// How far under the blocked cell its neighbour is cut.
const CUT_BELOW_M: f32 = 0.01;
/// On pitted land no stream gathers before some pits are open, so the yield of this many average
/// cells is also enough flow to cut.
const LEAST_CATCHMENT_CELLS: Flow = 24;

/// Highest first, and then the first in the grid. One word, so that a heap compares without branches.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Priority(u64);

impl Priority {
    pub fn cell(self) -> Cell {
        Cell::new(!(self.0 as u32) as usize)
    }

    pub fn is_as_high_as(self, other: Self) -> bool {
        self.0 >> 32 >= other.0 >> 32
    }
}

/// The land, its flow, and the rule.
pub struct Carver<'a, 'b> {
    pub land: &'a mut Land<'b>,
    settings: CarveSettings,
    pub shares: Shares,
    stream: Flow,
    least_flow: Flow,
    /// The flow directions across the flats of the uncut land. Each holds for as long as it stays
    /// level.
    flat_direction: Raster<Option<Direction>>,
    pub flow: Raster<Flow>,
    /// For the cell at the head of a trench: what the trench has cost.
    spent: FxHashMap<Cell, CutCost>,
    given_up: FxHashSet<Cell>,
}

impl<'a, 'b> Carver<'a, 'b> {
    pub fn new(land: &'a mut Land<'b>, supply: &Supply, settings: &Settings) -> Self {
        let size = land.size();
        let Descent { steepest: mut flat_direction, receiver_mask: lower } =
            Descent::of(land, &land.height_m);
        drain_flats(land, &mut flat_direction);
        flat_direction
            .update(|x, y, direction| *direction = direction.filter(|_| lower[(x, y)] == 0));
        let total: Flow = size.cells().map(|cell| supply.land(cell, size.xy(cell).1)).sum();
        let cells = land.kind.values().iter().filter(|kind| kind.is_land()).count().max(1);
        let mut carver = Self {
            settings: settings.carve,
            shares: Shares::new(land.frame, settings.runoff, supply.stream),
            stream: supply.stream,
            least_flow: (total / cells as Flow * LEAST_CATCHMENT_CELLS).min(supply.stream).max(1),
            flat_direction,
            flow: Raster::filled(size, 0),
            spent: FxHashMap::default(),
            given_up: FxHashSet::default(),
            land,
        };
        carver.recompute(supply);
        carver
    }

    pub fn recompute(&mut self, supply: &Supply) {
        let size = self.land.size();
        let Descent { steepest: mut main, mut receiver_mask } =
            Descent::of(self.land, &self.land.height_m);
        main.update(|x, y, direction| {
            *direction = direction.or_else(|| self.direction_across_flat(size.cell(x, y)))
        });
        receiver_mask.update(|x, y, codes| *codes |= main[(x, y)].map_or(0, Direction::code));
        self.flow.update(|x, y, flow| *flow = supply.land(size.cell(x, y), y));
        supply.inflows.iter().for_each(|&(cell, inflow)| self.flow[cell] += inflow);
        let (shares, height_m) = (&self.shares, &self.land.height_m);
        let split = |cells: &[Cell], flows: &mut [Flow], amounts: &mut [[Flow; 8]]| {
            shares.split_batch(height_m, cells, (&main, &receiver_mask), flows, amounts);
        };
        sweep::accumulate(&receiver_mask, &mut self.flow, split, None);
    }

    fn direction_across_flat(&self, cell: Cell) -> Option<Direction> {
        let height_m = &self.land.height_m;
        let is_uncut = height_m[cell] >= self.land.elevation_m[cell];
        self.flat_direction[cell].filter(|&direction| {
            is_uncut && height_m[self.land.size().step(cell, direction)] == height_m[cell]
        })
    }

    pub fn main_direction(&self, cell: Cell) -> Option<Direction> {
        if !self.land.kind[cell].drains() {
            return None;
        }
        let (height_m, size) = (&self.land.height_m, self.land.size());
        let slopes = self.shares.slopes(height_m, cell).to_array();
        // A slope's bits sort as it does. Ties go to the first direction.
        let rank = |direction: usize| {
            let is_lower = height_m[size.step(cell, Direction::ALL[direction])] < height_m[cell];
            u64::from(slopes[direction].to_bits()) << 4
                | u64::from(is_lower) << 3
                | (7 - direction) as u64
        };
        match (0..8).map(rank).max() {
            Some(best @ 8..) => Some(Direction::ALL[7 - best as usize % 8]),
            _ => self.direction_across_flat(cell),
        }
    }

    /// What a cell with this flow sends in each direction.
    pub fn outflows(&self, cell: Cell, flow: Flow) -> [Flow; 8] {
        self.main_direction(cell)
            .map_or([0; 8], |main| self.shares.split(&self.land.height_m, cell, main, [flow])[0])
    }

    pub fn is_blocked(&self, cell: Cell) -> bool {
        self.flow[cell] >= self.least_flow
            && self.land.kind[cell] == CellKind::Inland
            && self.main_direction(cell).is_none()
            && !self.given_up.contains(&cell)
    }

    pub fn priority(&self, cell: Cell) -> Priority {
        Priority(
            u64::from(sortable(self.land.height_m[cell])) << 32 | u64::from(!(cell.index() as u32)),
        )
    }

    /// The cut that unblocks a cell. If it cannot afford that, it is given up to flooding.
    pub fn decide(&mut self, cell: Cell) -> Option<Incision> {
        let (height_m, size) = (&self.land.height_m, self.land.size());
        let inflow = |&heading: &Direction| {
            let donor = size.step(cell, heading.opposite());
            Reverse(self.outflows(donor, self.flow[donor])[heading.index()])
        };
        let heading = Direction::ALL.into_iter().min_by_key(inflow)?;
        let ahead = [0, -1, 1].map(|eighths| size.step(cell, heading.turned(eighths)));
        let next = ahead.into_iter().min_by_key(|&next| sortable(height_m[next]))?;
        let cut = Incision {
            cell: next,
            height_m: (height_m[cell] - CUT_BELOW_M).min(height_m[cell].next_down()),
        };

        let before = self.spent.remove(&cell).unwrap_or(CutCost { earth_m: 0.0, cells: 0 });
        let spent = CutCost {
            earth_m: before.earth_m + height_m[next] - height_m[cell],
            cells: before.cells + 1,
        };
        let limit = CutCost::limit(self.flow[cell], self.stream, self.settings);
        if spent.earth_m > limit.earth_m
            || spent.cells > limit.cells
            || self.land.is_part && self.land.kind[next] != CellKind::Inland
            || !self.land.may_lower(next, cut.height_m, self.settings)
        {
            self.given_up.insert(cell);
            return None;
        }
        self.spent.insert(next, spent);
        Some(cut)
    }
}

//! The simple rule: take the highest blocked cell with much flow, and of the three neighbours
//! facing away from its main inflow, lower the lowest to just under it. Update the flow; repeat.
//!
//! Only the flow that a cut changed is updated. [`naive`] recomputes all of it, for comparison.

use std::{cmp::Reverse, collections::BinaryHeap};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Allowance, CarveSettings, Cut};
use crate::{
    grid::{Cell, Direction, Raster},
    hydro::{
        Land, Settings, Weather,
        basins::{descent::Descent, drain_flats, sortable},
        land::Site,
        runoff::{Shares, sweep},
        supply::{Flow, Supply},
    },
};

/// How far under the blocked cell its neighbour is cut.
const JUST_UNDER_M: f32 = 0.01;
/// On pitted land no stream gathers before some pits are open, so the yield of this many average
/// cells is also much flow.
const MUCH_CELLS: Flow = 24;

/// The cuts, found by updating only what each changed.
pub fn incremental(mut land: Land, weather: Weather, settings: &Settings) -> Vec<Cut> {
    let supply = Supply::new(&land, weather, settings);
    carve(&mut land, &supply, settings)
}

/// The same cuts, found by recomputing all flow after each. It stops after `most` of them.
pub fn naive(mut land: Land, weather: Weather, settings: &Settings, most: usize) -> Vec<Cut> {
    let supply = Supply::new(&land, weather, settings);
    let size = land.size();
    let mut digger = Digger::new(&mut land, &supply, settings);
    let mut cuts = Vec::new();
    while cuts.len() < most {
        let blocked = size.cells().filter(|&cell| digger.is_blocked(cell));
        let Some(cell) = blocked.max_by_key(|&cell| digger.priority(cell)) else { break };
        if let Some(cut) = digger.decide(cell) {
            digger.land.height_m[cut.cell] = cut.height_m;
            digger.recompute(&supply);
            cuts.push(cut);
        }
    }
    cuts
}

pub(super) fn carve(land: &mut Land, supply: &Supply, settings: &Settings) -> Vec<Cut> {
    let size = land.size();
    let mut digger = Digger::new(land, supply, settings);
    let blocked = size.cells().filter(|&cell| digger.is_blocked(cell));
    let mut blocked: BinaryHeap<_> = blocked.map(|cell| digger.priority(cell)).collect();
    let mut update = Update::default();
    let mut cuts = Vec::new();
    while let Some(entry @ (_, Reverse(cell))) = blocked.pop() {
        let is_current = entry == digger.priority(cell) && digger.is_blocked(cell);
        if let Some(cut) = is_current.then(|| digger.decide(cell)).flatten() {
            update.apply(&mut digger, cut, &mut blocked);
            cuts.push(cut);
        }
    }
    cuts
}

/// Highest first, and then the first in the grid.
type Priority = (u32, Reverse<Cell>);

/// The land, its flow, and the rule.
struct Digger<'a, 'b> {
    land: &'a mut Land<'b>,
    settings: CarveSettings,
    shares: Shares,
    stream: Flow,
    much: Flow,
    /// The ways across the flats of the uncut land. Each holds for as long as it stays level.
    level_way: Raster<Option<Direction>>,
    flow: Raster<Flow>,
    /// For the cell at the head of a trench: what the trench has cost.
    spent: FxHashMap<Cell, Allowance>,
    given_up: FxHashSet<Cell>,
}

impl<'a, 'b> Digger<'a, 'b> {
    fn new(land: &'a mut Land<'b>, supply: &Supply, settings: &Settings) -> Self {
        let size = land.size();
        let Descent { steepest: mut level_way, ways: lower } = Descent::of(land, &land.height_m);
        drain_flats(land, &mut level_way);
        level_way.update(|x, y, way| *way = way.filter(|_| lower[(x, y)] == 0));
        let total: Flow = size.cells().map(|cell| supply.land(cell, size.xy(cell).1)).sum();
        let cells = land.site.values().iter().filter(|site| site.is_land()).count().max(1);
        let mut digger = Self {
            settings: settings.carve,
            shares: Shares::new(land.frame, settings.runoff, supply.stream),
            stream: supply.stream,
            much: (total / cells as Flow * MUCH_CELLS).min(supply.stream).max(1),
            level_way,
            flow: Raster::filled(size, 0),
            spent: FxHashMap::default(),
            given_up: FxHashSet::default(),
            land,
        };
        digger.recompute(supply);
        digger
    }

    fn recompute(&mut self, supply: &Supply) {
        let size = self.land.size();
        let Descent { steepest: mut main, mut ways } = Descent::of(self.land, &self.land.height_m);
        main.update(|x, y, way| *way = way.or_else(|| self.way_across(size.cell(x, y))));
        ways.update(|x, y, codes| *codes |= main[(x, y)].map_or(0, Direction::code));
        self.flow.update(|x, y, flow| *flow = supply.land(size.cell(x, y), y));
        let (shares, height_m) = (&self.shares, &self.land.height_m);
        let split = |cells: &[Cell], flows: &mut [Flow], amounts: &mut [[Flow; 8]]| {
            shares.split_batch(height_m, cells, &main, flows, amounts);
        };
        sweep::accumulate(&ways, &mut self.flow, split, None);
    }

    fn way_across(&self, cell: Cell) -> Option<Direction> {
        let height_m = &self.land.height_m;
        let is_uncut = height_m[cell] == self.land.elevation_m[cell];
        self.level_way[cell]
            .filter(|&way| is_uncut && height_m[self.land.size().step(cell, way)] == height_m[cell])
    }

    fn main_way(&self, cell: Cell) -> Option<Direction> {
        if !self.land.site[cell].drains() {
            return None;
        }
        let (height_m, size) = (&self.land.height_m, self.land.size());
        let slopes = self.shares.slopes(height_m, cell).to_array();
        // A slope's bits sort as it does. Ties go to the first direction.
        let rank = |way: usize| {
            let is_lower = height_m[size.step(cell, Direction::ALL[way])] < height_m[cell];
            u64::from(slopes[way].to_bits()) << 4 | u64::from(is_lower) << 3 | (7 - way) as u64
        };
        match (0..8).map(rank).max() {
            Some(best @ 8..) => Some(Direction::ALL[7 - best as usize % 8]),
            _ => self.way_across(cell),
        }
    }

    /// What a cell with this flow sends each way.
    fn outflows(&self, cell: Cell, flow: Flow) -> [Flow; 8] {
        self.main_way(cell)
            .map_or([0; 8], |main| self.shares.split(&self.land.height_m, cell, main, [flow])[0])
    }

    fn is_blocked(&self, cell: Cell) -> bool {
        self.flow[cell] >= self.much
            && self.land.site[cell] == Site::Inland
            && self.main_way(cell).is_none()
            && !self.given_up.contains(&cell)
    }

    fn priority(&self, cell: Cell) -> Priority {
        (sortable(self.land.height_m[cell]), Reverse(cell))
    }

    /// The cut that unblocks a cell. If it cannot afford that, it is given up to flooding.
    fn decide(&mut self, cell: Cell) -> Option<Cut> {
        let (height_m, size) = (&self.land.height_m, self.land.size());
        let inflow = |&heading: &Direction| {
            let donor = size.step(cell, heading.opposite());
            Reverse(self.outflows(donor, self.flow[donor])[heading.index()])
        };
        let heading = Direction::ALL.into_iter().min_by_key(inflow)?;
        let ahead = [0, -1, 1].map(|eighths| size.step(cell, heading.turned(eighths)));
        let next = ahead.into_iter().min_by_key(|&next| sortable(height_m[next]))?;
        let cut = Cut {
            cell: next,
            height_m: (height_m[cell] - JUST_UNDER_M).min(height_m[cell].next_down()),
        };

        let before = self.spent.remove(&cell).unwrap_or(Allowance { earth_m: 0.0, cells: 0 });
        let spent = Allowance {
            earth_m: before.earth_m + height_m[next] - height_m[cell],
            cells: before.cells + 1,
        };
        let allowance = Allowance::new(self.flow[cell], self.stream, self.settings);
        if spent.earth_m > allowance.earth_m
            || spent.cells > allowance.cells
            || !self.land.may_cut(next, cut.height_m, self.settings)
        {
            self.given_up.insert(cell);
            return None;
        }
        self.spent.insert(next, spent);
        Some(cut)
    }
}

/// Carries a cut's effect downstream, highest cell first, until it dies out.
#[derive(Default)]
struct Update {
    queue: BinaryHeap<Priority>,
    /// For each queued cell: the flow that its receivers have had from it so far.
    sent: FxHashMap<Cell, Flow>,
}

impl Update {
    fn apply(&mut self, digger: &mut Digger, cut: Cut, blocked: &mut BinaryHeap<Priority>) {
        // These cells' shares change. They take back what they sent, and then send it anew.
        let around =
            digger.land.size().neighbours(cut.cell).map(|(_, cell)| cell).chain([cut.cell]);
        let taken_back: Vec<_> =
            around.map(|cell| (cell, digger.outflows(cell, digger.flow[cell]))).collect();
        digger.land.height_m[cut.cell] = cut.height_m;
        for &(cell, _) in &taken_back {
            self.sent.insert(cell, 0);
            self.queue.push(digger.priority(cell));
        }
        for (cell, amounts) in taken_back {
            self.send(digger, cell, amounts.map(|amount| -amount));
        }

        while let Some((_, Reverse(cell))) = self.queue.pop() {
            let flow = digger.flow[cell];
            let sent = self.sent.remove(&cell).unwrap_or(flow);
            if let Some(main) = digger.main_way(cell) {
                if sent != flow {
                    let [old, new] =
                        digger.shares.split(&digger.land.height_m, cell, main, [sent, flow]);
                    self.send(digger, cell, std::array::from_fn(|way| new[way] - old[way]));
                }
            } else if digger.is_blocked(cell) {
                blocked.push(digger.priority(cell));
            }
        }
    }

    fn send(&mut self, digger: &mut Digger, from: Cell, changes: [Flow; 8]) {
        for (way, change) in
            Direction::ALL.into_iter().zip(changes).filter(|&(_, change)| change != 0)
        {
            let cell = digger.land.size().step(from, way);
            self.sent.entry(cell).or_insert_with(|| {
                self.queue.push(digger.priority(cell));
                digger.flow[cell]
            });
            digger.flow[cell] += change;
        }
    }
}

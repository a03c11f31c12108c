//! Runs the water again over the cells that the beds have changed, and over all that they drain to.
//!
//! The rest of the map keeps its discharge, and gives the same shares to its neighbours as before.

use super::Site;
use crate::{
    grid::{Cell, Direction, Frame},
    hydro::{
        Cover, MAX_LOSS_MM, Water, YEAR_S, boundary::rim_cells, cell_index::CellIndex,
        land::WALL_M, runoff::Shares, supply::Flow,
    },
};

/// The greatest discharge in the changed cells is counted in this many bits, which leaves room for a
/// thousand such rivers to meet.
const FLOW_BITS: i32 = 52;
/// Discharges are stored with 24 bits, and are compared with this much to spare.
const ROUNDING: f64 = 1e-6;

/// The cells of the rim that take no water, as those across the valley of an entering river do.
pub(super) fn walls(frame: &Frame, water: &Water) -> Vec<Cell> {
    let mut walls = rim_cells(&water.ground_m);
    walls.retain(|&cell| {
        let own_m3s = own_m3s(frame, water, cell);
        water.receiver[cell].is_none()
            && matches!(water.cover[cell], Cover::Land | Cover::Stream | Cover::River)
            && f64::from(water.discharge_m3s[cell]) <= own_m3s * (1.0 + ROUNDING)
    });
    walls
}

/// What a cell adds by its runoff and its inflow.
fn own_m3s(frame: &Frame, water: &Water, cell: Cell) -> f64 {
    f64::from(water.runoff_mm[cell]) * m3s_per_mm(frame, cell) + f64::from(water.inflow_m3s(cell))
}

fn m3s_per_mm(frame: &Frame, cell: Cell) -> f64 {
    frame.cell_area_m2(cell) / 1000.0 / YEAR_S
}

/// Brings the receivers of the banks, the discharge and the classes of channels up to date.
pub(super) fn update(site: Site, index: &mut CellIndex) {
    let Site { frame, water, settings, walls, changed, .. } = site;
    let most_m3s = changed.iter().map(|&cell| water.discharge_m3s[cell]).fold(0.0, f32::max);
    let flow_per_m3s = libm::scalbn(1.0, FLOW_BITS - libm::frexpf(most_m3s).1);
    let threshold = |m3s: f64| ((m3s * (1.0 - ROUNDING) * flow_per_m3s) as Flow).max(1);
    let [stream, river] =
        [settings.hydrology.stream_m3s, settings.hydrology.river_m3s].map(threshold);
    let shares = Shares::new(frame, settings.hydrology.runoff, stream);

    let raise = |&wall: &Cell| std::mem::replace(&mut water.surface_m[wall], WALL_M);
    let wall_heights_m: Vec<_> = walls.iter().map(raise).collect();
    index.clear();
    changed.into_iter().for_each(|cell| _ = index.insert(cell));
    let changed = index.cells().len();
    for number in 0..changed {
        frame.size().neighbours(index.cells()[number]).for_each(|(_, it)| _ = index.insert(it));
    }
    let mut runoff = Runoff { frame, water, index, shares, flow_per_m3s, lakes: Vec::new() };
    runoff.steepen(changed);
    let nodes = runoff.spread_downstream();
    let flows = runoff.accumulate(&nodes);
    let Runoff { water, index, .. } = runoff;
    walls.iter().zip(wall_heights_m).for_each(|(&wall, m)| water.surface_m[wall] = m);

    for (&cell, &node) in index.cells().iter().zip(&nodes) {
        let flow = flows[node as usize];
        if water.cover[cell] != Cover::Outside {
            water.discharge_m3s[cell] = (flow as f64 / flow_per_m3s) as f32;
        }
        if water.cover[cell] == Cover::Land || water.cover[cell].is_channel() {
            water.cover[cell] = match flow {
                flow if flow >= river.max(stream) => Cover::River,
                flow if flow >= stream => Cover::Stream,
                _ if water.is_wide_river(cell) => Cover::RiverSide,
                _ => Cover::Land,
            };
        }
    }
}

/// A lake or a salt pan, which passes its water on as a whole.
struct Pool {
    /// The node that stands for all its cells.
    node: usize,
    cells: Vec<Cell>,
    /// The cell that takes its outflow, unless it is closed or spills off the map.
    outlet: Option<Cell>,
}

struct Runoff<'a> {
    frame: &'a Frame,
    water: &'a mut Water,
    /// The cells whose discharge is worked out again.
    index: &'a mut CellIndex,
    shares: Shares,
    flow_per_m3s: f64,
    /// In the order of their nodes.
    lakes: Vec<Pool>,
}

impl Runoff<'_> {
    fn is_pool(&self, cell: Cell) -> bool {
        matches!(self.water.cover[cell], Cover::Lake | Cover::SaltPan)
    }

    /// Whether a cell is dry ground from which water runs on.
    fn is_slope(&self, cell: Cell) -> bool {
        let water = &*self.water;
        water.receiver[cell].is_some() && water.cover[cell].is_land() && !water.is_wide_river(cell)
    }

    /// Turns each dry cell to its steepest way down that crosses no other flow. It turns only to
    /// the first `changed` cells of the index, so that no stream is sent to another basin.
    fn steepen(&mut self, changed: usize) {
        let size = self.frame.size();
        for &cell in self.index.cells() {
            if !self.is_slope(cell) {
                continue;
            }
            let slopes = self.shares.slopes(&self.water.surface_m, cell).to_array();
            let crosses = |way: Direction, turn: i32| {
                let corner = size.step(cell, way.turned(turn));
                way.is_diagonal() && self.water.receiver[corner] == Some(way.turned(-2 * turn))
            };
            let open = Direction::ALL.into_iter().filter(|way| slopes[way.index()] > 0.0);
            let open = open.filter(|&way| {
                let is_changed =
                    self.index.get(size.step(cell, way)).is_some_and(|it| it < changed);
                self.water.receiver[cell] == Some(way)
                    || is_changed && !crosses(way, -1) && !crosses(way, 1)
            });
            let steepest = open.max_by_key(|way| slopes[way.index()].to_bits());
            self.water.receiver[cell] = steepest.or(self.water.receiver[cell]);
        }
    }

    /// The D8 codes of the neighbours that a cell may send water to.
    fn outlets(&self, cell: Cell) -> u8 {
        let Some(main) = self.water.receiver[cell] else { return 0 };
        if !self.is_slope(cell) {
            return main.code();
        }
        let slopes = self.shares.slopes(&self.water.surface_m, cell).to_array();
        if slopes.iter().any(|&slope| slope > slopes[main.index()] * 1.001) {
            return main.code();
        }
        let lower = Direction::ALL.into_iter().filter(|way| slopes[way.index()] > 0.0);
        lower.fold(main.code(), |codes, way| codes | way.code())
    }

    /// Each neighbour that a cell may send water to, with what it gets of a flow.
    fn split(&self, cell: Cell, flow: Flow) -> impl Iterator<Item = (Cell, Flow)> + use<> {
        let (codes, size) = (self.outlets(cell), self.frame.size());
        let [amounts] = match self.water.receiver[cell] {
            Some(main) if codes != main.code() && flow > 0 => {
                self.shares.split(&self.water.surface_m, cell, main, [flow])
            }
            _ => [[flow; 8]],
        };
        let ways = Direction::ALL.into_iter().filter(move |way| codes & way.code() != 0);
        ways.map(move |way| (size.step(cell, way), amounts[way.index()]))
    }

    /// Adds all that lies downstream to the index, with whole lakes and their shores. Returns the
    /// node of each cell, which is its own number except in a lake.
    fn spread_downstream(&mut self) -> Vec<u32> {
        const UNKNOWN: u32 = u32::MAX;
        let (size, mut nodes, mut number) = (self.frame.size(), Vec::new(), 0);
        while let Some(&cell) = self.index.cells().get(number) {
            nodes.resize(self.index.cells().len(), UNKNOWN);
            if nodes[number] == UNKNOWN && self.is_pool(cell) {
                let (mut cells, mut next) = (vec![cell], 0);
                nodes[number] = number as u32;
                while let Some(&inside) = cells.get(next) {
                    for (_, other) in size.neighbours(inside) {
                        let beside = self.index.insert(other);
                        nodes.resize(self.index.cells().len(), UNKNOWN);
                        if nodes[beside] == UNKNOWN
                            && self.water.cover[other] == self.water.cover[cell]
                        {
                            nodes[beside] = number as u32;
                            cells.push(other);
                        }
                    }
                    next += 1;
                }
                let mut exits = cells.iter().filter_map(|&cell| self.water.downstream(cell));
                let outlet = exits.find(|&next| self.water.cover[next] != self.water.cover[cell]);
                self.lakes.push(Pool { node: number, cells, outlet });
            } else if nodes[number] == UNKNOWN {
                nodes[number] = number as u32;
                self.split(cell, 0).for_each(|(below, _)| _ = self.index.insert(below));
            }
            number += 1;
        }
        nodes
    }

    fn flow(&self, m3s: f64) -> Flow {
        (m3s * self.flow_per_m3s).ceil() as Flow
    }

    /// What a cell adds, and what it gets from the cells that keep their discharge.
    fn supply(&self, cell: Cell) -> Flow {
        let mut supply = self.flow(own_m3s(self.frame, self.water, cell));
        if !self.is_pool(cell) {
            for (_, other) in self.frame.size().neighbours(cell) {
                if self.index.get(other).is_none() {
                    let amounts =
                        self.split(other, self.flow(self.water.discharge_m3s[other].into()));
                    supply += amounts.filter(|it| it.0 == cell).map(|it| it.1).sum::<Flow>();
                }
            }
        }
        supply
    }

    /// The flow through each node, from the sources down.
    fn accumulate(&mut self, nodes: &[u32]) -> Vec<Flow> {
        let (mut flows, mut waiting) = (vec![0; nodes.len()], vec![0_u32; nodes.len()]);
        let is_node = |&number: &usize| nodes[number] as usize == number;
        for (&cell, &node) in self.index.cells().iter().zip(nodes) {
            flows[node as usize] += self.supply(cell);
        }
        let mut below = Vec::new();
        for node in (0..nodes.len()).filter(is_node) {
            self.send(nodes, node, 0, &mut below);
            below.iter().for_each(|&(next, _)| waiting[next] += 1);
        }
        let mut ready: Vec<_> =
            (0..nodes.len()).filter(is_node).filter(|&it| waiting[it] == 0).collect();
        while let Some(node) = ready.pop() {
            if let Some(pool) = self.pool(node) {
                flows[node] = self.balance(pool, flows[node]);
            }
            self.send(nodes, node, flows[node], &mut below);
            for &(next, amount) in &below {
                flows[next] += amount;
                waiting[next] -= 1;
                ready.extend((waiting[next] == 0).then_some(next));
            }
        }
        flows
    }

    /// The place in `lakes` of a node that is one.
    fn pool(&self, node: usize) -> Option<usize> {
        let is_pool = self.is_pool(self.index.cells()[node]);
        is_pool.then(|| self.lakes.partition_point(|pool| pool.node < node))
    }

    /// Lists the nodes that a node sends to, with what each gets of a flow.
    fn send(&self, nodes: &[u32], node: usize, flow: Flow, below: &mut Vec<(usize, Flow)>) {
        let to_node = |(cell, amount)| Some((nodes[self.index.get(cell)?] as usize, amount));
        below.clear();
        match self.pool(node) {
            Some(pool) => below.extend(self.lakes[pool].outlet.and_then(|it| to_node((it, flow)))),
            None => below.extend(self.split(self.index.cells()[node], flow).filter_map(to_node)),
        }
    }

    /// A lake's outflow. If it is closed or gets less than it loses, its losses are made to fit.
    fn balance(&mut self, pool: usize, net: Flow) -> Flow {
        let (cells, water) = (&self.lakes[pool].cells, &mut *self.water);
        if net >= 0 && cells.iter().any(|&cell| water.receiver[cell].is_some()) {
            return net;
        }
        let weight = |water: &Water, cell: Cell| {
            if net < 0 { (-water.runoff_mm[cell]).max(0.0) } else { 1.0 }
        };
        let weighted =
            cells.iter().map(|&it| f64::from(weight(water, it)) * m3s_per_mm(self.frame, it));
        let mm_per_weight = (net as f64 / self.flow_per_m3s / weighted.sum::<f64>()) as f32;
        for &cell in cells {
            let change_mm = weight(water, cell) * mm_per_weight.max(-1.0);
            water.runoff_mm[cell] = (water.runoff_mm[cell] - change_mm).max(-MAX_LOSS_MM);
        }
        0
    }
}

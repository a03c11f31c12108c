//! Gathers the water of a surveyed river into one line down its middle.
//!
//! Left to itself, each level step would spill along its whole edge, in many parallel channels.

use std::{cmp::Reverse, collections::BinaryHeap};

use crate::{
    grid::{Cell, Direction, Raster},
    hydro::{
        Cover, Land, Water,
        basins::sortable,
        land::{CellKind, RiverCell},
    },
};

/// The cells that [`gather`] has given a receiver.
#[derive(Default)]
pub(in crate::hydro) struct Gathered {
    /// Those of the middle lines.
    pub lines: Vec<Cell>,
    /// Those that drain to them.
    pub sides: Vec<Cell>,
}

/// Leads every cell of the land's wide rivers to their middle line, and down that to the mouth.
/// `receiver` holds the flow directions on the flooded `surface_m`.
pub(in crate::hydro) fn gather(
    land: &Land,
    surface_m: &Raster<f32>,
    receiver: &mut Raster<Option<Direction>>,
) -> Gathered {
    let is_flowing = |it: &RiverCell| {
        land.kind[it.cell] == CellKind::River && surface_m[it.cell] == land.elevation_m[it.cell]
    };
    let cells: Vec<_> = land.wide_rivers.iter().copied().filter(is_flowing).collect();
    let mut router = Router { surface_m, is_done: vec![false; cells.len()], cells };
    let mut mouths: Vec<_> =
        (0..router.cells.len()).filter(|&at| router.leaves_river(at, receiver)).collect();
    let lowest_and_midmost = |&at: &usize| {
        (sortable(surface_m[router.cells[at].cell]), Reverse(sortable(router.cells[at].offshore)))
    };
    mouths.sort_by_key(lowest_and_midmost);
    let mut gathered = Gathered::default();
    for mouth in mouths {
        if !router.is_done[mouth] {
            router.route_to(mouth, receiver, &mut gathered);
        }
    }
    gathered
}

struct Router<'a> {
    surface_m: &'a Raster<f32>,
    /// In the order of the grid.
    cells: Vec<RiverCell>,
    is_done: Vec<bool>,
}

impl Router<'_> {
    fn position(&self, cell: Cell) -> Option<usize> {
        self.cells.binary_search_by_key(&cell, |it| it.cell).ok()
    }

    /// Whether a cell's water leaves the river, and does not come back to it at the same level.
    fn leaves_river(&self, at: usize, receiver: &Raster<Option<Direction>>) -> bool {
        let start = self.cells[at].cell;
        let below = |&cell: &Cell| Some(receiver.size().step(cell, receiver[cell]?));
        let mut path = std::iter::successors(below(&start), below).peekable();
        path.peek().is_some_and(|&next| self.position(next).is_none())
            && (path.take_while(|&cell| self.surface_m[cell] == self.surface_m[start]))
                .all(|cell| self.position(cell).is_none())
    }

    /// Routes all that can reach `mouth`: first the line that keeps furthest from the banks, from
    /// the river's head, and then every other cell to that line by the shortest path.
    fn route_to(
        &mut self,
        mouth: usize,
        receiver: &mut Raster<Option<Direction>>,
        gathered: &mut Gathered,
    ) {
        let size = receiver.size();
        let reached = self.search(&[mouth], |it| 1.0 / (it.offshore * it.offshore), receiver);
        let highest_and_midmost = |&at: &usize| {
            (sortable(self.surface_m[self.cells[at].cell]), sortable(self.cells[at].offshore))
        };
        let head = reached.iter().copied().max_by_key(highest_and_midmost).unwrap_or(mouth);
        let below = |&at: &usize| {
            let cell = self.cells[at].cell;
            self.position(size.step(cell, receiver[cell]?)).filter(|_| at != mouth)
        };
        let line: Vec<_> = std::iter::successors(Some(head), below).collect();
        reached.iter().for_each(|&at| self.is_done[at] = false);
        // The search reaches its sources first.
        let reached = self.search(&line, |_| 1.0, receiver);
        gathered.lines.extend(line.iter().map(|&at| self.cells[at].cell));
        gathered.sides.extend(reached[line.len()..].iter().map(|&at| self.cells[at].cell));
    }

    /// Whether the four cells around a diagonal step are river at one level. Any other diagonal could
    /// cross the flow between the other two.
    fn is_level_square(&self, cell: Cell, diagonal: Direction) -> bool {
        let corners =
            [-1, 0, 1].map(|turn| self.surface_m.size().step(cell, diagonal.turned(turn)));
        corners.iter().all(|&other| {
            self.position(other).is_some() && self.surface_m[other] == self.surface_m[cell]
        })
    }

    /// Dijkstra's search upstream from `sources`, which keep their receivers. Returns what it reached.
    fn search(
        &mut self,
        sources: &[usize],
        cost_of: impl Fn(&RiverCell) -> f32,
        receiver: &mut Raster<Option<Direction>>,
    ) -> Vec<usize> {
        let mut queue: BinaryHeap<_> = sources.iter().map(|&at| Reverse((0, at, None))).collect();
        let mut reached = Vec::new();
        while let Some(Reverse((cost_bits, at, direction))) = queue.pop() {
            if std::mem::replace(&mut self.is_done[at], true) {
                continue;
            }
            let cell = self.cells[at].cell;
            receiver[cell] = direction.or(receiver[cell]);
            reached.push(at);
            for (direction, other) in receiver.size().neighbours(cell) {
                if direction.is_diagonal() && !self.is_level_square(cell, direction) {
                    continue;
                }
                let above = self.position(other).filter(|&above| !self.is_done[above]);
                if let Some(above) = above.filter(|_| self.surface_m[other] >= self.surface_m[cell])
                {
                    let length =
                        if direction.is_diagonal() { std::f32::consts::SQRT_2 } else { 1.0 };
                    let cost = f32::from_bits(cost_bits) + length * cost_of(&self.cells[above]);
                    queue.push(Reverse((cost.to_bits(), above, Some(direction.opposite()))));
                }
            }
        }
        reached
    }
}

/// Puts the wide rivers under water, apart from cells whose water goes on over dry land. A tributary
/// that crosses the `sides` is part of the river there.
pub(in crate::hydro) fn finish(
    cells: &[RiverCell],
    sides: &[Cell],
    elevation_m: &Raster<f32>,
    water: &mut Water,
) {
    let is_open = |it: &&RiverCell| water.surface_m[it.cell] == elevation_m[it.cell];
    let cells: Vec<_> = cells.iter().filter(is_open).collect();
    for &&RiverCell { cell, .. } in &cells {
        if water.cover[cell] == Cover::Land {
            water.cover[cell] = Cover::RiverSide;
        }
    }
    for &cell in sides {
        if water.cover[cell].is_channel() {
            water.cover[cell] = Cover::RiverSide;
        }
    }
    let flows_onto_land = |water: &Water, cell: Cell| {
        water.cover[cell] == Cover::RiverSide
            && water.downstream(cell).is_some_and(|next| water.cover[next] == Cover::Land)
    };
    let mut to_check: Vec<_> = cells.iter().map(|it| it.cell).collect();
    while let Some(cell) = to_check.pop() {
        if flows_onto_land(water, cell) {
            water.cover[cell] = Cover::Land;
            to_check.extend(water.cover.size().neighbours(cell).map(|(_, other)| other));
        }
    }
    for &RiverCell { cell, bed_m, .. } in cells {
        if water.cover[cell] == Cover::RiverSide || water.cover[cell].is_channel() {
            water.ground_m[cell] = bed_m;
        }
    }
}

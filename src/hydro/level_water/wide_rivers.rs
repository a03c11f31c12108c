//! Gathers the water of a surveyed river into one line down its middle.
//!
//! Left to itself, each level step would spill along its whole edge, in many parallel channels.

use std::cmp::Reverse;

use crate::{
    grid::{Cell, Direction, Raster},
    hydro::{
        Cover, Land, Water,
        basins::sortable,
        cell_index::CellIndex,
        land::{CellKind, RiverCell},
        upstream::{Router, Search, Step},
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
    let mut gathered = Gathered::default();
    if cells.is_empty() {
        return gathered;
    }
    let mut index = CellIndex::new(land.size());
    cells.iter().for_each(|it| _ = index.insert(it.cell));
    let mut river = River { surface_m, receiver, cells, index: &index, shuns_banks: false };
    let mut mouths: Vec<_> = (0..river.cells.len()).filter(|&at| river.is_left_at(at)).collect();
    let lowest_and_midmost = |&at: &usize| {
        (sortable(surface_m[river.cells[at].cell]), Reverse(sortable(river.cells[at].offshore)))
    };
    mouths.sort_by_key(lowest_and_midmost);
    let mut search = Search::new(&index);
    for mouth in mouths {
        if !search.is_settled(mouth) {
            river.route_to(mouth, &mut search, &mut gathered);
        }
    }
    gathered
}

struct River<'a> {
    surface_m: &'a Raster<f32>,
    receiver: &'a mut Raster<Option<Direction>>,
    /// By their numbers in `index`.
    cells: Vec<RiverCell>,
    index: &'a CellIndex,
    /// Whether a way costs more near the banks.
    shuns_banks: bool,
}

impl River<'_> {
    fn downstream(&self, cell: Cell) -> Option<Cell> {
        Some(self.receiver.size().step(cell, self.receiver[cell]?))
    }

    /// Whether a cell's water leaves the river, and does not come back to it at the same level.
    fn is_left_at(&self, at: usize) -> bool {
        let start = self.cells[at].cell;
        let below = |&cell: &Cell| self.downstream(cell);
        let mut path = std::iter::successors(below(&start), below).peekable();
        path.peek().is_some_and(|&next| self.index.get(next).is_none())
            && (path.take_while(|&cell| self.surface_m[cell] == self.surface_m[start]))
                .all(|cell| self.index.get(cell).is_none())
    }

    /// Routes all that can reach `mouth`: first the line that keeps furthest from the banks, from
    /// the river's head, and then every other cell to that line by the shortest path.
    fn route_to(&mut self, mouth: usize, search: &mut Search, gathered: &mut Gathered) {
        self.shuns_banks = true;
        let reached = search.run(&[mouth], None, self);
        let highest_and_midmost = |&at: &usize| {
            (sortable(self.surface_m[self.cells[at].cell]), sortable(self.cells[at].offshore))
        };
        let head = reached.iter().copied().max_by_key(highest_and_midmost).unwrap_or(mouth);
        let below = |&at: &usize| {
            self.index.get(self.downstream(self.cells[at].cell)?).filter(|_| at != mouth)
        };
        let line: Vec<_> = std::iter::successors(Some(head), below).collect();
        search.forget(&reached);
        self.shuns_banks = false;
        let reached = search.run(&line, None, self);
        gathered.lines.extend(line.iter().map(|&at| self.cells[at].cell));
        gathered.sides.extend(reached[line.len()..].iter().map(|&at| self.cells[at].cell));
    }

    /// Whether the four cells around a diagonal step are river at one level. Any other diagonal could
    /// cross the flow between the other two.
    fn is_level_square(&self, cell: Cell, diagonal: Direction) -> bool {
        let corners =
            [-1, 0, 1].map(|turn| self.surface_m.size().step(cell, diagonal.turned(turn)));
        corners.iter().all(|&other| {
            self.index.get(other).is_some() && self.surface_m[other] == self.surface_m[cell]
        })
    }
}

impl Router for River<'_> {
    fn cost(&self, Step { from, direction, to }: Step) -> Option<f32> {
        let RiverCell { cell, offshore, .. } = self.cells[from];
        let is_open = self.surface_m[cell] >= self.surface_m[self.cells[to].cell]
            && (!direction.is_diagonal() || self.is_level_square(cell, direction));
        is_open.then(|| if self.shuns_banks { 1.0 / (offshore * offshore) } else { 1.0 })
    }

    fn take(&mut self, step: Step) {
        self.receiver[self.cells[step.from].cell] = Some(step.direction);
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

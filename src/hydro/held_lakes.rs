//! Lakes whose level is given, and not found by flooding.
//!
//! Carving sees such a lake as a flat that may not be cut, and so opens its outlet down to its level.
//! The basin graph sees it sunk by the least step of a float, which makes it a depression like any
//! other, with one outlet. Its bed is put in last.

use std::{cmp::Reverse, collections::BinaryHeap};

use super::{
    Cover, LakeKind, Land, Water,
    basins::sortable,
    land::{CellKind, HeldLake},
    visited::Visited,
};
use crate::grid::{Cell, Direction, Raster};

impl Land<'_> {
    /// Holds a lake of a larger land over these cells, which are joined, in the order of the grid,
    /// and all below `level_m`. A salt lake or pan stays one, even if the rim cuts it.
    #[must_use]
    pub(crate) fn with_lake(mut self, cells: &[Cell], level_m: f32, kind: LakeKind) -> Self {
        let bed = cells.iter().map(|&cell| (cell, self.elevation_m[cell])).collect();
        let closed_as = match kind {
            LakeKind::Fresh { .. } => None,
            LakeKind::Salt => Some(Cover::Lake),
            LakeKind::SaltPan => Some(Cover::SaltPan),
        };
        self.hold(HeldLake { level_m, bed, closed_as });
        self
    }

    /// Holds a lake over all the ground below `level_m` that is joined to a cell of the rim.
    pub(super) fn hold_level(&mut self, from: Cell, level_m: f32, visited: &mut Visited) {
        let is_under = |cell: Cell| self.kind[cell].is_land() && self.elevation_m[cell] < level_m;
        if is_under(from) {
            let cells = visited.region(self.size(), from, is_under);
            let bed = cells.iter().map(|&cell| (cell, self.elevation_m[cell])).collect();
            self.hold(HeldLake { level_m, bed, closed_as: None });
        }
    }

    pub(super) fn hold(&mut self, lake: HeldLake) {
        for cell in lake.cells() {
            if self.kind[cell] != CellKind::Wall {
                self.height_m[cell] = lake.level_m + 0.0;
            }
            if self.kind[cell] == CellKind::Inland {
                self.kind[cell] = CellKind::Lake;
            }
        }
        self.held_lakes.push(lake);
    }

    /// Turns the held lakes from flats into depressions. Returns the cells that became shore or
    /// wall.
    pub(super) fn sink_held_lakes(&mut self) -> Vec<Cell> {
        let mut changed = Vec::new();
        let (size, lakes) = (self.size(), std::mem::take(&mut self.held_lakes));
        for lake in &lakes {
            // Water cannot stand beside lower ground, so a cell there is part of the shore.
            for cell in lake.cells() {
                let is_lower = |(_, other): (_, Cell)| self.height_m[other] < lake.level_m;
                if self.kind[cell] == CellKind::Lake && size.neighbours(cell).any(is_lower) {
                    self.kind[cell] = CellKind::Inland;
                    changed.push(cell);
                }
            }
            // A lake has one outlet, so one cell in the middle of its rim stays open.
            let rim = self.open_rim(lake);
            for (_, &cell) in rim.iter().enumerate().filter(|&(index, _)| index != rim.len() / 2) {
                self.raise_wall(cell);
                changed.push(cell);
            }
        }
        self.held_lakes = lakes;
        self.set_held_lakes(f32::next_down);
        changed
    }

    /// Turns the held lakes back into flats.
    pub(super) fn raise_held_lakes(&mut self) {
        self.set_held_lakes(|level_m| level_m + 0.0);
    }

    fn set_held_lakes(&mut self, height_m: fn(f32) -> f32) {
        for lake in &self.held_lakes {
            for cell in lake.cells().filter(|&cell| self.kind[cell] == CellKind::Lake) {
                self.height_m[cell] = height_m(lake.level_m);
            }
        }
    }

    /// Walls in each lake that runs off the map but has a downhill path across it, over a sill of
    /// up to `sill_m`. Carving then opens that path.
    pub(super) fn prefer_outlets_on_map(&mut self, sill_m: f32) {
        let (lakes, mut visited) =
            (std::mem::take(&mut self.held_lakes), Visited::new(self.size()));
        for lake in &lakes {
            let rim = self.open_rim(lake);
            if !rim.is_empty() && self.has_downhill_path(lake, sill_m, &mut visited) {
                self.wall_up_to(lake.level_m, rim);
            }
        }
        self.held_lakes = lakes;
    }

    /// Walls these cells of the rim, and the rim beside them as far as it is at `level_m`.
    fn wall_up_to(&mut self, level_m: f32, mut front: Vec<Cell>) {
        while let Some(cell) = front.pop() {
            if self.kind[cell] == CellKind::Outlet && self.height_m[cell] == level_m {
                self.raise_wall(cell);
                front.extend(self.size().neighbours(cell).map(|(_, other)| other));
            }
        }
    }

    /// The cells by which a lake's water can leave the map.
    fn open_rim(&self, lake: &HeldLake) -> Vec<Cell> {
        let touches_water = |cell| {
            self.size().neighbours(cell).any(|(_, other)| self.kind[other] == CellKind::Lake)
        };
        lake.cells()
            .filter(|&cell| self.kind[cell] == CellKind::Outlet && touches_water(cell))
            .collect()
    }

    /// Whether water can run from a lake to a lower outlet without rising more than `sill_m`.
    fn has_downhill_path(&self, lake: &HeldLake, sill_m: f32, visited: &mut Visited) -> bool {
        visited.clear();
        let entry = |cell: Cell| Reverse((sortable(self.height_m[cell]), cell));
        let water = lake.cells().filter(|&cell| self.kind[cell] == CellKind::Lake);
        let mut front: BinaryHeap<_> =
            water.filter(|&cell| visited.insert(cell)).map(entry).collect();
        while let Some(Reverse((_, cell))) = front.pop() {
            if self.kind[cell] != CellKind::Inland && self.height_m[cell] < lake.level_m {
                return true;
            }
            for (_, other) in self.size().neighbours(cell).filter(|_| self.kind[cell].drains()) {
                if self.height_m[other] <= lake.level_m + sill_m && visited.insert(other) {
                    front.push(entry(other));
                }
            }
        }
        false
    }
}

/// Extends each held lake over its cells on the rim, and gives it its bed.
pub(super) fn finish(lakes: &[HeldLake], kind: &Raster<CellKind>, water: &mut Water) {
    let beds = || lakes.iter().flat_map(|lake| &lake.bed);
    let is_under =
        |&&(cell, bed_m): &&(Cell, f32)| !kind[cell].drains() && bed_m < water.surface_m[cell];
    let rim: Vec<_> = beds().filter(is_under).map(|&(cell, _)| cell).collect();
    for &cell in &rim {
        // An outlet that gets no water is as good as a wall.
        if kind[cell] == CellKind::Wall || kind[cell] == CellKind::Outlet && !has_donor(cell, water)
        {
            submerge_wall(cell, water);
        }
    }
    let mut visited = Visited::new(kind.size());
    for outlet in rim.into_iter().filter(|&cell| kind[cell] == CellKind::Outlet) {
        if lake_beside(outlet, water).is_some_and(|(_, exit)| exit == Some(outlet)) {
            // The lake's outflow is now what leaves the map here.
            let outflow_m3s = water.discharge_m3s[outlet];
            water.cover[outlet] = Cover::Lake;
            for &cell in
                visited.region(kind.size(), outlet, |cell| water.cover[cell] == Cover::Lake)
            {
                water.discharge_m3s[cell] = outflow_m3s;
            }
        }
    }
    for &(cell, bed_m) in beds() {
        if water.cover[cell] == Cover::Lake {
            // A trench may have been cut deeper, through what had become shore.
            water.ground_m[cell] = water.ground_m[cell].min(bed_m);
        }
    }
    for lake in lakes {
        lake.closed_as.into_iter().for_each(|cover| close(lake, cover, water, &mut visited));
    }
}

/// Gives a lake that is known to be closed its own cover and level, and takes its receivers away.
/// What it cannot evaporate still leaves by one cell of the rim, for the rest of the lake.
///
/// It is left as it is if it spills over land, or has risen over more ground.
fn close(lake: &HeldLake, cover: Cover, water: &mut Water, visited: &mut Visited) {
    let is_still = |cell: Cell| matches!(water.cover[cell], Cover::Lake | Cover::SaltPan);
    let Some(start) = lake.cells().find(|&cell| is_still(cell)) else { return };
    let (size, bed_m) = (water.cover.size(), |cell: Cell| {
        lake.bed.binary_search_by_key(&cell, |it| it.0).map(|at| lake.bed[at].1)
    });
    visited.clear();
    let cells = visited.region(size, start, is_still);
    let is_closed = |&cell: &Cell| {
        let is_held = |(_, other): (_, Cell)| water.surface_m[other] >= lake.level_m;
        // The cell of the rim that the rest leaves by has the runoff of land.
        let is_exit = size.is_edge(cell) && water.receiver[cell].is_none();
        bed_m(cell).is_ok()
            && (water.runoff_mm[cell] <= 0.0 || is_exit)
            && water.downstream(cell).is_none_or(is_still)
            && size.neighbours(cell).filter(|it| water.cover[it.1] != Cover::Outside).all(is_held)
    };
    if !cells.iter().all(is_closed) {
        return;
    }
    for &cell in cells {
        if water.receiver[cell].take().is_some() {
            water.discharge_m3s[cell] = 0.0;
        }
        let bed_m = bed_m(cell).ok().filter(|_| cover == Cover::Lake);
        (water.cover[cell], water.surface_m[cell]) = (cover, lake.level_m);
        water.ground_m[cell] = bed_m.unwrap_or(lake.level_m);
    }
}

fn has_donor(cell: Cell, water: &Water) -> bool {
    water.cover.size().neighbours(cell).any(|(_, other)| {
        water.surface_m[other] > water.surface_m[cell] || water.downstream(other) == Some(cell)
    })
}

/// Rain on a wall leaves the map, which it cannot do from a lake, so the cell then yields nothing.
fn submerge_wall(wall: Cell, water: &mut Water) {
    let has_inflow = water.inflow_m3s(wall) > 0.0;
    if let Some((direction, exit)) = lake_beside(wall, water).filter(|_| !has_inflow) {
        water.discharge_m3s[wall] = water.discharge_m3s[water.cover.size().step(wall, direction)];
        (water.cover[wall], water.runoff_mm[wall]) = (Cover::Lake, 0.0);
        water.receiver[wall] = exit.map(|_| direction);
    }
}

/// The direction of the one lake that a cell could be part of, and the cell that takes that lake's
/// outflow.
fn lake_beside(cell: Cell, water: &Water) -> Option<(Direction, Option<Cell>)> {
    let around = || water.cover.size().neighbours(cell);
    let is_lake = |cell: Cell| water.cover[cell] == Cover::Lake;
    let exit_from = |start: Cell| {
        std::iter::successors(Some(start), |&cell| water.downstream(cell)).find(|&it| !is_lake(it))
    };
    let (direction, first) = around().find(|&(_, other)| is_lake(other))?;
    let (level_m, exit) = (water.surface_m[first], exit_from(first));
    let is_obstacle = |(_, other): (_, Cell)| {
        let height_m = water.surface_m[other];
        height_m < level_m || is_lake(other) && (height_m > level_m || exit_from(other) != exit)
    };
    (water.surface_m[cell] == level_m && !around().any(is_obstacle)).then_some((direction, exit))
}

//! Drainage across level ground, with no height changed.
//!
//! A flat drains toward its exits and away from the higher ground around it, so that water gathers
//! along its middle (Barnes, Lehman and Mulla 2014).

use rayon::prelude::*;

use crate::{
    grid::{Cell, Direction, Raster},
    hydro::{Land, land::Site},
};

/// Gives a receiver to the cells that have no lower neighbour, and returns the pits: one cell of
/// each flat that has no way out.
pub(crate) fn drain_flats(land: &Land, receiver: &mut Raster<Option<Direction>>) -> Vec<Cell> {
    let size = land.size();
    let bands = (0..size.height().div_ceil(BAND_ROWS)).into_par_iter();
    let bands: Vec<_> = bands.map(|band| Level::in_band(land, receiver, band)).collect();
    let mut pits: Vec<_> = bands.iter().flat_map(|band| &band.lone_pits).copied().collect();

    let mut flat = Flat { land, slot: Raster::filled(size, 0), cells: Vec::new() };
    for &cell in bands.iter().flat_map(|band| &band.inner) {
        if flat.slot[cell] == 0 {
            flat.gather(cell, receiver);
            pits.extend(flat.drain(receiver));
        }
    }
    for &(cell, way) in bands.iter().flat_map(|band| &band.beside_exit) {
        receiver[cell] = Some(way);
    }
    pits
}

const BAND_ROWS: usize = 32;

/// The cells of some rows that have no lower neighbour. Only the inner ones need a search.
#[derive(Default)]
struct Level {
    /// Those with only higher neighbours.
    lone_pits: Vec<Cell>,
    /// Those beside a cell as high that has a way on, and the way there.
    beside_exit: Vec<(Cell, Direction)>,
    inner: Vec<Cell>,
}

impl Level {
    fn in_band(land: &Land, receiver: &Raster<Option<Direction>>, band: usize) -> Self {
        let (size, mut level) = (land.size(), Self::default());
        let is_level = |cell: Cell| receiver[cell].is_none() & land.site[cell].drains();
        let mut columns = vec![0; size.width()];
        for y in band * BAND_ROWS..((band + 1) * BAND_ROWS).min(size.height()) {
            let mut count = 0;
            for (x, (way, site)) in receiver.row(y).iter().zip(land.site.row(y)).enumerate() {
                columns[count] = x;
                count += usize::from(way.is_none() & site.drains());
            }
            for cell in columns[..count].iter().map(|&x| size.cell(x, y)) {
                let (here_m, around) = (land.height_m[cell], Direction::SIDES_FIRST);
                let beside_m = |way| land.height_m[size.step(cell, way)];
                let is_exit =
                    |&way: &Direction| beside_m(way) == here_m && !is_level(size.step(cell, way));
                if around.into_iter().all(|way| beside_m(way) > here_m) {
                    level.lone_pits.push(cell);
                } else if let Some(way) = around.into_iter().find(is_exit) {
                    level.beside_exit.push((cell, way));
                } else {
                    level.inner.push(cell);
                }
            }
        }
        level
    }
}
const FAR: i32 = i32::MAX;

/// One connected flat at a time.
struct Flat<'a> {
    land: &'a Land<'a>,
    /// One more than a cell's position in the `cells` of its flat; 0 if it is in none so far.
    slot: Raster<u32>,
    cells: Vec<Cell>,
}

impl Flat<'_> {
    fn gather(&mut self, start: Cell, receiver: &Raster<Option<Direction>>) {
        self.cells.clear();
        self.cells.push(start);
        self.slot[start] = 1;
        let mut next = 0;
        while let Some(&cell) = self.cells.get(next) {
            next += 1;
            for direction in Direction::ALL {
                // Two neighbours that both have no way down are equally high.
                let other = self.land.size().step(cell, direction);
                if self.slot[other] == 0
                    && receiver[other].is_none()
                    && self.land.site[other].drains()
                {
                    self.cells.push(other);
                    self.slot[other] = self.cells.len() as u32;
                }
            }
        }
    }

    /// The position in `cells` of a neighbour, if it is in this flat. Flats never touch.
    fn neighbour(&self, cell: Cell, direction: Direction) -> Option<usize> {
        (self.slot[self.land.size().step(cell, direction)] as usize).checked_sub(1)
    }

    /// The steps from each cell to the nearest of those that `is_source` picks by position.
    fn distances(&self, is_source: impl Fn(usize) -> bool) -> Vec<i32> {
        let mut distance = vec![FAR; self.cells.len()];
        let mut queue: Vec<usize> = (0..self.cells.len()).filter(|&at| is_source(at)).collect();
        queue.iter().for_each(|&at| distance[at] = 0);
        let mut next = 0;
        while let Some(&at) = queue.get(next).filter(|_| queue.len() < self.cells.len()) {
            next += 1;
            for other in
                Direction::ALL.into_iter().filter_map(|d| self.neighbour(self.cells[at], d))
            {
                if distance[other] == FAR {
                    distance[other] = distance[at] + 1;
                    queue.push(other);
                }
            }
        }
        distance
    }

    /// Sets the flat's receivers, and returns its pit if it has no way out.
    fn drain(&self, receiver: &mut Raster<Option<Direction>>) -> Option<Cell> {
        let height_m = &self.land.height_m;
        let beside = |cell, direction| height_m[self.land.size().step(cell, direction)];

        let mut has_exit = false;
        for &cell in &self.cells {
            let is_exit = |&d: &Direction| {
                beside(cell, d) == height_m[cell] && self.neighbour(cell, d).is_none()
            };
            receiver[cell] = Direction::SIDES_FIRST.into_iter().find(is_exit);
            has_exit |= receiver[cell].is_some();
        }

        let from_higher = self.distances(|at| {
            Direction::ALL.into_iter().any(|d| beside(self.cells[at], d) > height_m[self.cells[at]])
        });
        let is_beside_void = |at: usize| self.land.site[self.cells[at]] == Site::BesideVoid;
        let positions = 0..self.cells.len();
        let mut pit = None;
        let to_exit = if has_exit {
            self.distances(|at| receiver[self.cells[at]].is_some())
        } else if positions.clone().any(is_beside_void) {
            self.distances(is_beside_void)
        } else {
            pit = positions.max_by_key(|&at| from_higher[at]);
            self.distances(|at| Some(at) == pit)
        };

        // The pull of the exit counts double, so every cell has a neighbour of lower rank.
        let rank = |at: usize| 2 * i64::from(to_exit[at]) - i64::from(from_higher[at]);
        for (at, &cell) in self.cells.iter().enumerate().filter(|&(at, _)| to_exit[at] > 0) {
            let ways = Direction::SIDES_FIRST
                .into_iter()
                .filter_map(|d| Some((d, self.neighbour(cell, d)?)));
            let rise = |&(d, other): &(Direction, usize)| {
                (rank(other) - rank(at)) * if d.is_diagonal() { 5 } else { 7 }
            };
            receiver[cell] = ways.min_by_key(rise).map(|(direction, _)| direction);
        }
        pit.map(|at| self.cells[at])
    }
}

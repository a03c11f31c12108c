//! A set of cells for a search that touches a small part of a large grid.

use rustc_hash::FxHashSet;

use crate::grid::{Cell, Direction, Size};

/// One bit a cell, cleared in time proportional to the cells marked.
pub(crate) struct Visited {
    words: Vec<u64>,
    marked: Vec<Cell>,
}

impl Visited {
    pub fn new(size: Size) -> Self {
        Self { words: vec![0; size.count().div_ceil(64)], marked: Vec::new() }
    }

    /// Marks a cell, and says whether it was new.
    #[inline]
    pub fn insert(&mut self, cell: Cell) -> bool {
        let (word, bit) = (&mut self.words[cell.index() / 64], 1 << (cell.index() % 64));
        let is_new = *word & bit == 0;
        if is_new {
            *word |= bit;
            self.marked.push(cell);
        }
        is_new
    }

    /// Marks a cell and its neighbours.
    pub fn insert_around(&mut self, size: Size, cell: Cell) {
        self.insert(cell);
        size.neighbours(cell).for_each(|(_, other)| _ = self.insert(other));
    }

    #[inline]
    pub fn contains(&self, cell: Cell) -> bool {
        self.words[cell.index() / 64] & 1 << (cell.index() % 64) != 0
    }

    /// The marked cells, in the order of their marking.
    pub fn cells(&self) -> &[Cell] {
        &self.marked
    }

    pub fn clear(&mut self) {
        for cell in self.marked.drain(..) {
            self.words[cell.index() / 64] = 0;
        }
    }

    /// The unmarked cells joined to `start` through cells that belong, which it marks.
    pub fn region(&mut self, size: Size, start: Cell, belongs: impl Fn(Cell) -> bool) -> &[Cell] {
        let first = self.marked.len();
        self.insert(start);
        self.spread_from(first, size, usize::MAX, |_, _, neighbour| belongs(neighbour));
        &self.marked[first..]
    }

    /// Marks all that the marked cells lead to by steps that are `open`, which is given a cell, a
    /// direction and the neighbour there. Returns all the marked cells, unless they are more than
    /// `most`.
    pub fn spread(
        &mut self,
        size: Size,
        most: usize,
        open: impl Fn(Cell, Direction, Cell) -> bool,
    ) -> Option<&[Cell]> {
        self.spread_from(0, size, most, open);
        (self.marked.len() <= most).then_some(&self.marked)
    }

    fn spread_from(
        &mut self,
        mut next: usize,
        size: Size,
        most: usize,
        open: impl Fn(Cell, Direction, Cell) -> bool,
    ) {
        while let Some(&cell) = self.marked.get(next).filter(|_| self.marked.len() <= most) {
            next += 1;
            for (way, neighbour) in size.neighbours(cell) {
                if open(cell, way, neighbour) {
                    self.insert(neighbour);
                }
            }
        }
    }
}

/// [`Visited::region`] with no memory for the rest of the grid. It lists the nearest cells first, and
/// stops once it has more than `most`.
pub(super) fn small_region(
    size: Size,
    start: Cell,
    most: usize,
    belongs: impl Fn(Cell) -> bool,
) -> Vec<Cell> {
    let (mut cells, mut seen, mut next) = (vec![start], FxHashSet::from_iter([start]), 0);
    while let Some(&cell) = cells.get(next).filter(|_| cells.len() <= most) {
        let around = size.neighbours(cell).map(|(_, other)| other);
        cells.extend(around.filter(|&other| belongs(other) && seen.insert(other)));
        next += 1;
    }
    cells
}

//! A set of cells for a search that touches a small part of a large grid.

use rustc_hash::FxHashSet;

use crate::grid::{Cell, Size};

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

    pub fn clear(&mut self) {
        for cell in self.marked.drain(..) {
            self.words[cell.index() / 64] = 0;
        }
    }

    /// The unmarked cells joined to `start` through cells that belong, which it marks.
    pub fn region(&mut self, size: Size, start: Cell, belongs: impl Fn(Cell) -> bool) -> &[Cell] {
        let first = self.marked.len();
        self.insert(start);
        let mut next = first;
        while let Some(&cell) = self.marked.get(next) {
            next += 1;
            for (_, neighbour) in size.neighbours(cell) {
                if belongs(neighbour) {
                    self.insert(neighbour);
                }
            }
        }
        &self.marked[first..]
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

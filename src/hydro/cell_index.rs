//! Numbers for a few cells of a large grid, so that their data can be kept in short arrays.

use crate::grid::{Cell, Direction, Raster, Size};

/// Cells that are numbered from 0, in the order in which they were added.
pub(super) struct CellIndex {
    /// One more than each cell's number, or 0. Pages that are never written take no memory.
    numbers: Raster<u32>,
    cells: Vec<Cell>,
}

impl CellIndex {
    pub fn new(size: Size) -> Self {
        Self { numbers: Raster::filled(size, 0), cells: Vec::new() }
    }

    /// The cells, by number.
    #[inline]
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    #[inline]
    pub fn get(&self, cell: Cell) -> Option<usize> {
        (self.numbers[cell] as usize).checked_sub(1)
    }

    /// The number of a cell, which is added if it is new.
    #[inline]
    pub fn insert(&mut self, cell: Cell) -> usize {
        self.get(cell).unwrap_or_else(|| {
            self.cells.push(cell);
            self.numbers[cell] = self.cells.len() as u32;
            self.cells.len() - 1
        })
    }

    /// The neighbours of a numbered cell that have numbers too.
    #[inline]
    pub fn neighbours(&self, number: usize) -> impl Iterator<Item = (Direction, usize)> {
        let around = self.numbers.size().neighbours(self.cells[number]);
        around.filter_map(|(direction, cell)| Some((direction, self.get(cell)?)))
    }

    pub fn clear(&mut self) {
        self.cells.drain(..).for_each(|cell| self.numbers[cell] = 0);
    }
}

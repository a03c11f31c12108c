//! The outline of a set of cells, as polygons that are valid under the OGC's rules.
//!
//! A ring may not touch itself. So cells that meet only at a corner become separate polygons, and
//! where one polygon meets itself at a corner, what it encloses becomes a hole.

use crate::grid::{Cell, Direction, Point, Raster, Size};

/// Closed, with its cells on the left: anticlockwise outside, and clockwise around a hole.
pub type Ring = Vec<Point>;

const SIDES: [Direction; 4] =
    [Direction::East, Direction::South, Direction::West, Direction::North];
const UNCLAIMED: u32 = u32::MAX;

/// Scratch space for tracing sets of cells.
pub struct Tracer {
    /// For each cell the number, from 1, of its part: the cells joined to it by sides.
    part: Raster<u32>,
    parts: u32,
    /// Every ring runs along the north side of some cell.
    north_traced: Raster<bool>,
}

impl Tracer {
    pub fn new(size: Size) -> Self {
        Self { part: Raster::filled(size, 0), parts: 0, north_traced: Raster::filled(size, false) }
    }

    /// The polygons of cells that are given in index order. Each has its outer ring first.
    pub fn outline(&mut self, cells: &[Cell]) -> Vec<Vec<Ring>> {
        for &cell in cells {
            (self.part[cell], self.north_traced[cell]) = (UNCLAIMED, false);
        }
        let first_part = self.parts + 1;
        let mut polygons: Vec<Vec<Ring>> = Vec::new();
        for &cell in cells {
            if self.part[cell] == UNCLAIMED {
                self.claim_part(cell);
                polygons.push(Vec::new());
            }
            if !self.north_traced[cell] && self.beside(cell, Direction::North).is_none() {
                polygons[(self.part[cell] - first_part) as usize].push(self.ring(cell));
            }
        }
        polygons
    }

    fn claim_part(&mut self, start: Cell) {
        self.parts += 1;
        self.part[start] = self.parts;
        let mut pending = vec![start];
        while let Some(cell) = pending.pop() {
            for side in SIDES {
                let next = self.part.size().neighbour(cell, side);
                if let Some(next) = next.filter(|&next| self.part[next] == UNCLAIMED) {
                    self.part[next] = self.parts;
                    pending.push(next);
                }
            }
        }
    }

    /// The neighbour, if it is of the same part.
    fn beside(&self, cell: Cell, direction: Direction) -> Option<Cell> {
        self.part
            .size()
            .neighbour(cell, direction)
            .filter(|&next| self.part[next] == self.part[cell])
    }

    /// Walks west along the north side of `start`, and on until it is back.
    fn ring(&mut self, start: Cell) -> Ring {
        let (mut cell, mut heading) = (start, Direction::West);
        let mut ring = Ring::new();
        loop {
            self.north_traced[cell] |= heading == Direction::West;
            let ahead_right = heading.turned(1);
            let (dx, dy) = ahead_right.offset();
            let corner = self.part.size().centre(cell) + Point::new(dx as f32, dy as f32) * 0.5;
            if let Some(next) = self.beside(cell, ahead_right) {
                ring.push(corner);
                (cell, heading) = (next, heading.turned(2));
            } else if let Some(next) = self.beside(cell, heading) {
                cell = next;
            } else {
                ring.push(corner);
                heading = heading.turned(-2);
            }
            if (cell, heading) == (start, Direction::West) {
                ring.push(ring[0]);
                return ring;
            }
        }
    }
}

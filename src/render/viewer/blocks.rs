//! A world's drainage in square blocks of cells, few enough for a browser.
//!
//! A block is stood for by its representative, the cell with the most water. It drains to the next block
//! whose representative that water passes, so blocks keep the real network and cannot
//! form a loop.

use crate::{
    grid::{Cell, Size, parallel},
    world::World,
};

pub struct Blocks {
    /// The cells on a block's side.
    pub side: usize,
    /// The blocks across and down.
    pub counts: [usize; 2],
    pub representative: Vec<Cell>,
    cells: Size,
}

impl Blocks {
    pub fn new(world: &World, most_a_side: usize) -> Self {
        let (cells, water) = (world.frame.size(), &world.water);
        let side = cells.width().max(cells.height()).div_ceil(most_a_side.max(1));
        let counts = [cells.width().div_ceil(side), cells.height().div_ceil(side)];
        let representative = parallel::map(0..counts[0] * counts[1], |block| {
            let (left, top) = (block % counts[0] * side, block / counts[0] * side);
            let columns = left..(left + side).min(cells.width());
            let rows = top..(top + side).min(cells.height());
            let members = rows.flat_map(|y| columns.clone().map(move |x| cells.cell(x, y)));
            let flow = |cell: Cell| water.discharge_m3s[cell].max(-1.0);
            members.max_by(|&a, &b| flow(a).total_cmp(&flow(b))).unwrap_or(cells.cell(left, top))
        });
        Self { side, counts, representative, cells }
    }

    /// The block that holds a cell.
    pub fn of(&self, cell: Cell) -> usize {
        let (x, y) = self.cells.xy(cell);
        y / self.side * self.counts[0] + x / self.side
    }

    /// For each block, how far on in the list the block is that it drains to, or 0 for none; and
    /// then the cover of the cell in which its water ends.
    pub fn links(&self, world: &World) -> (Vec<i32>, Vec<i32>) {
        let water = &world.water;
        let link = |(block, &representative): (usize, &Cell)| {
            let mut last = representative;
            let way = std::iter::successors(water.downstream(representative), |&cell| {
                water.downstream(cell)
            });
            for cell in way.take(self.cells.count()) {
                last = cell;
                if self.representative[self.of(cell)] == cell {
                    break;
                }
            }
            let next = self.of(last);
            let is_joined = self.representative[next] == last
                || water.receiver[self.representative[next]].is_none();
            match next as i32 - block as i32 {
                step if step != 0 && is_joined => (step, 0),
                _ => (0, water.cover[last] as i32),
            }
        };
        parallel::map(self.representative.iter().enumerate(), link).into_iter().unzip()
    }

    /// For each block, the number from 1 of the group that holds its representative, or 0.
    pub fn label<'a>(&self, groups: impl Iterator<Item = (usize, &'a [Cell])>) -> Vec<i32> {
        let mut labels = vec![0; self.representative.len()];
        for (number, cells) in groups {
            for &cell in cells.iter().filter(|&&cell| self.representative[self.of(cell)] == cell) {
                labels[self.of(cell)] = number as i32 + 1;
            }
        }
        labels
    }
}

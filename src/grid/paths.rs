//! Cheapest paths over cells, or over anything else that is numbered like them (Dijkstra 1959).

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BinaryHeap},
};

use super::Cell;

/// Calls its second argument with each cell that can follow the first, and the cost of that step.
pub type Steps<'a> = &'a dyn Fn(Cell, &mut dyn FnMut(Cell, f32));

/// Marks a cell whose cost is final. Indices need only 30 bits.
const SETTLED: u32 = 1 << 31;

/// The workspace of a search. It starts as zeroed memory, and each search clears only what the last
/// one touched, so a short search on a large grid is cheap.
pub struct Paths {
    cost: Vec<f32>,
    /// One more than the index of the cell before, or 0 if the cell was not reached.
    before: Vec<u32>,
    touched: Vec<Cell>,
}

/// The cheapest path between two groups of starts.
pub struct Link {
    pub groups: [usize; 2],
    pub cost: f32,
    /// From a start of the first group to one of the second.
    pub cells: Vec<Cell>,
}

impl Paths {
    pub fn new(cells: usize) -> Self {
        Self { cost: vec![0.0; cells], before: vec![0; cells], touched: Vec::new() }
    }

    /// Spreads from the starts until it settles the goal, or all that it can reach. Returns the
    /// cells that it settled, the cheapest first.
    pub fn spread(&mut self, starts: &[Cell], goal: Option<Cell>, steps: Steps) -> Vec<Cell> {
        self.touched.drain(..).for_each(|cell| self.before[cell.index()] = 0);
        // Costs are not negative, so their bits are in the same order.
        let entry =
            |cell: Cell, cost: f32| Reverse(u64::from(cost.to_bits()) << 32 | cell.index() as u64);
        let mut queue = BinaryHeap::new();
        for &start in starts {
            self.offer(start, start, 0.0);
            queue.push(entry(start, 0.0));
        }
        let mut settled = Vec::new();
        while let Some(Reverse(bits)) = queue.pop() {
            let cell = Cell::new(bits as u32 as usize);
            if self.before[cell.index()] & SETTLED != 0 {
                continue;
            }
            self.before[cell.index()] |= SETTLED;
            settled.push(cell);
            if Some(cell) == goal {
                break;
            }
            let here = self.cost[cell.index()];
            steps(cell, &mut |next, cost| {
                if self.offer(next, cell, here + cost) {
                    queue.push(entry(next, here + cost));
                }
            });
        }
        settled
    }

    /// Records a way to a cell, if it is the cheapest so far.
    fn offer(&mut self, cell: Cell, before: Cell, cost: f32) -> bool {
        let index = cell.index();
        if self.before[index] == 0 {
            self.touched.push(cell);
        } else if cost >= self.cost[index] {
            return false;
        }
        (self.cost[index], self.before[index]) = (cost, before.index() as u32 + 1);
        true
    }

    /// The path from a cell that was reached back to its start.
    pub fn back_from(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        std::iter::successors(Some(cell), |&cell| {
            let before = Cell::new((self.before[cell.index()] & !SETTLED) as usize - 1);
            (before != cell).then_some(before)
        })
    }

    /// The cheapest path from one cell to another, if there is any.
    pub fn between(&mut self, from: Cell, to: Cell, steps: Steps) -> Option<Vec<Cell>> {
        let has_arrived = self.spread(&[from], Some(to), steps).last() == Some(&to);
        has_arrived.then(|| self.back_from(to).collect::<Vec<_>>().into_iter().rev().collect())
    }

    /// A link for each two groups whose searches meet, the cheapest first. These hold a minimum
    /// spanning tree of the groups (Mehlhorn 1988), and cost one search for them all.
    pub fn links(&mut self, starts: &[(Cell, usize)], steps: Steps) -> Vec<Link> {
        let mut group = vec![usize::MAX; self.cost.len()];
        let mut meetings: BTreeMap<[usize; 2], (f32, [Cell; 2])> = BTreeMap::new();
        let mut meet = |groups: [usize; 2], cost: f32, cells| {
            let best = meetings.entry(groups).or_insert((cost, cells));
            if cost < best.0 {
                *best = (cost, cells);
            }
        };
        for &(cell, own) in starts {
            match group[cell.index()] {
                usize::MAX => group[cell.index()] = own,
                other if other != own => meet([other.min(own), other.max(own)], 0.0, [cell; 2]),
                _ => {}
            }
        }
        let cells: Vec<_> = starts.iter().map(|start| start.0).collect();
        let settled = self.spread(&cells, None, steps);
        for &cell in &settled {
            group[cell.index()] = group[self.back_from(cell).nth(1).unwrap_or(cell).index()];
        }
        for &cell in &settled {
            steps(cell, &mut |next, cost| {
                let groups = [cell, next].map(|it| group[it.index()]);
                if groups[0] < groups[1] {
                    let cost = self.cost[cell.index()] + cost + self.cost[next.index()];
                    meet(groups, cost, [cell, next]);
                }
            });
        }
        let link = |(groups, (cost, [near, far])): (_, (_, [Cell; 2]))| {
            let mut cells: Vec<_> = self.back_from(near).collect();
            cells.reverse();
            cells.extend(self.back_from(far));
            Link { groups, cost, cells }
        };
        let mut links: Vec<_> = meetings.into_iter().map(link).collect();
        links.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        links
    }
}

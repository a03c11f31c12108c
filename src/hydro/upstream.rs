//! Dijkstra's search against the flow, which gives the cells of a wide river their receivers.

use std::{cmp::Reverse, collections::BinaryHeap, f32::consts::SQRT_2};

use super::cell_index::CellIndex;
use crate::grid::Direction;

/// A step of water between two neighbours, which are given by their numbers in a [`CellIndex`].
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub from: usize,
    pub direction: Direction,
    pub to: usize,
}

/// Where water may go, and what follows when it does.
pub(super) trait Router {
    /// The cost of a step for each cell of its length, or nothing if it may not be taken.
    fn cost(&self, step: Step) -> Option<f32>;
    /// Hears that this is the first step of a cell's cheapest way. `step.to` has its own already.
    fn take(&mut self, step: Step);
}

#[derive(Clone, Copy)]
struct Mark {
    cost: f32,
    direction: Option<Direction>,
    is_settled: bool,
}

const UNREACHED: Mark = Mark { cost: f32::INFINITY, direction: None, is_settled: false };

/// A search, which passes over the cells that its earlier runs have settled.
pub(super) struct Search<'a> {
    index: &'a CellIndex,
    marks: Vec<Mark>,
    queue: BinaryHeap<Reverse<(u32, u32)>>,
}

impl<'a> Search<'a> {
    pub fn new(index: &'a CellIndex) -> Self {
        Self { index, marks: vec![UNREACHED; index.cells().len()], queue: BinaryHeap::new() }
    }

    pub fn is_settled(&self, number: usize) -> bool {
        self.marks[number].is_settled
    }

    /// Lets a later run reach these cells again.
    pub fn forget(&mut self, numbers: &[usize]) {
        numbers.iter().for_each(|&number| self.marks[number] = UNREACHED);
    }

    /// Finds the way from each cell to one of the `sinks`, or stops once `goal` has one. Returns
    /// the cells that it reached, the sinks first.
    pub fn run(
        &mut self,
        sinks: &[usize],
        goal: Option<usize>,
        router: &mut impl Router,
    ) -> Vec<usize> {
        for &sink in sinks {
            self.marks[sink].cost = 0.0;
            self.queue.push(Reverse((0, sink as u32)));
        }
        let (index, mut reached) = (self.index, Vec::new());
        while let Some(Reverse((cost_bits, number))) = self.queue.pop() {
            let (from, mark) = (number as usize, self.marks[number as usize]);
            if mark.is_settled || mark.cost.to_bits() != cost_bits {
                continue;
            }
            let onward =
                || index.neighbours(from).map(|(direction, to)| Step { from, direction, to });
            if let Some(step) = onward().find(|step| Some(step.direction) == mark.direction) {
                // A step that was open when it was offered may since have been crossed by another.
                if router.cost(step).is_none() {
                    self.marks[from] = UNREACHED;
                    onward().for_each(|step| self.offer(step, router));
                    continue;
                }
                router.take(step);
            }
            self.marks[from].is_settled = true;
            reached.push(from);
            if goal == Some(from) {
                break;
            }
            for Step { direction, to: above, .. } in onward() {
                self.offer(Step { from: above, direction: direction.opposite(), to: from }, router);
            }
        }
        reached
    }

    #[inline]
    fn offer(&mut self, step: Step, router: &impl Router) {
        let (above, below) = (self.marks[step.from], self.marks[step.to]);
        let length = if step.direction.is_diagonal() { SQRT_2 } else { 1.0 };
        if below.is_settled
            && !above.is_settled
            && let Some(per_cell) = router.cost(step)
        {
            let (cost, direction) = (below.cost + length * per_cell, Some(step.direction));
            if (cost, direction) < (above.cost, above.direction) {
                self.marks[step.from] = Mark { cost, direction, is_settled: false };
                self.queue.push(Reverse((cost.to_bits(), step.from as u32)));
            }
        }
    }
}

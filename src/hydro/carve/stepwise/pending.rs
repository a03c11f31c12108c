//! The changes of flow that cuts have made, on their way downstream.
//!
//! A cell's flow depends on nothing lower, so a change need go no further than the height of the
//! next cut. There it waits, and those of many cuts go on together.

use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::carver::{Carver, Priority};
use crate::{
    grid::{Cell, Direction},
    hydro::{carve::Incision, supply::Flow},
};

#[derive(Default)]
pub struct Pending {
    queue: BinaryHeap<Priority>,
    /// For each queued cell: the flow that its receivers have had from it so far.
    sent: FxHashMap<Cell, Flow>,
}

impl Pending {
    /// The cut cell and the higher ones around it will share their water differently. They take
    /// back what they sent, and are queued to send it anew.
    pub fn make(&mut self, cut: Incision, carver: &mut Carver) {
        let around = carver.land.size().neighbours(cut.cell).map(|(_, cell)| cell);
        let mut taken_back = Vec::with_capacity(9);
        for cell in around.chain([cut.cell]) {
            if carver.land.height_m[cell] > cut.height_m {
                let sent = self.sent.insert(cell, 0).unwrap_or(carver.flow[cell]);
                taken_back.push((cell, carver.outflows(cell, sent)));
            }
        }
        carver.land.height_m[cut.cell] = cut.height_m;
        for (cell, amounts) in taken_back {
            self.queue.push(carver.priority(cell));
            self.send(carver, cell, amounts.map(|amount| -amount));
        }
    }

    /// Makes the flow right at the highest blocked cell and above it, noting those that it blocks.
    pub fn carry_down_to_highest(
        &mut self,
        blocked: &mut BinaryHeap<Priority>,
        carver: &mut Carver,
    ) {
        while let Some(&next) = self.queue.peek()
            && blocked.peek().is_none_or(|&highest| next.is_as_high_as(highest))
        {
            self.queue.pop();
            let cell = next.cell();
            let flow = carver.flow[cell];
            let sent = self.sent.remove(&cell).unwrap_or(flow);
            if let Some(main) = carver.main_direction(cell) {
                if sent != flow {
                    let [old, new] =
                        carver.shares.split(&carver.land.height_m, cell, main, [sent, flow]);
                    self.send(
                        carver,
                        cell,
                        std::array::from_fn(|direction| new[direction] - old[direction]),
                    );
                }
            } else if carver.is_blocked(cell) {
                blocked.push(carver.priority(cell));
            }
        }
    }

    fn send(&mut self, carver: &mut Carver, from: Cell, changes: [Flow; 8]) {
        for (direction, change) in
            Direction::ALL.into_iter().zip(changes).filter(|&(_, change)| change != 0)
        {
            let cell = carver.land.size().step(from, direction);
            self.sent.entry(cell).or_insert_with(|| {
                self.queue.push(carver.priority(cell));
                carver.flow[cell]
            });
            carver.flow[cell] += change;
        }
    }
}

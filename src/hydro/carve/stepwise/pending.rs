//! The changes of flow that cuts have made, on their way downstream.
//!
//! A cell's flow depends on nothing lower, so a change need go no further than the height of the
//! next cut. There it waits, and those of many cuts go on together.

use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::digger::{Digger, Priority};
use crate::{
    grid::{Cell, Direction},
    hydro::{carve::Cut, supply::Flow},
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
    pub fn make(&mut self, cut: Cut, digger: &mut Digger) {
        let around = digger.land.size().neighbours(cut.cell).map(|(_, cell)| cell);
        let mut taken_back = Vec::with_capacity(9);
        for cell in around.chain([cut.cell]) {
            if digger.land.height_m[cell] > cut.height_m {
                let sent = self.sent.insert(cell, 0).unwrap_or(digger.flow[cell]);
                taken_back.push((cell, digger.outflows(cell, sent)));
            }
        }
        digger.land.height_m[cut.cell] = cut.height_m;
        for (cell, amounts) in taken_back {
            self.queue.push(digger.priority(cell));
            self.send(digger, cell, amounts.map(|amount| -amount));
        }
    }

    /// Makes the flow right at the highest blocked cell and above it, noting those that it blocks.
    pub fn carry_down_to_highest(
        &mut self,
        blocked: &mut BinaryHeap<Priority>,
        digger: &mut Digger,
    ) {
        while let Some(&next) = self.queue.peek()
            && blocked.peek().is_none_or(|&highest| next.is_as_high_as(highest))
        {
            self.queue.pop();
            let cell = next.cell();
            let flow = digger.flow[cell];
            let sent = self.sent.remove(&cell).unwrap_or(flow);
            if let Some(main) = digger.main_way(cell) {
                if sent != flow {
                    let [old, new] =
                        digger.shares.split(&digger.land.height_m, cell, main, [sent, flow]);
                    self.send(digger, cell, std::array::from_fn(|way| new[way] - old[way]));
                }
            } else if digger.is_blocked(cell) {
                blocked.push(digger.priority(cell));
            }
        }
    }

    fn send(&mut self, digger: &mut Digger, from: Cell, changes: [Flow; 8]) {
        for (way, change) in
            Direction::ALL.into_iter().zip(changes).filter(|&(_, change)| change != 0)
        {
            let cell = digger.land.size().step(from, way);
            self.sent.entry(cell).or_insert_with(|| {
                self.queue.push(digger.priority(cell));
                digger.flow[cell]
            });
            digger.flow[cell] += change;
        }
    }
}

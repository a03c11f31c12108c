//! The simple rule: take the highest blocked cell with much flow, and of the three neighbours
//! facing away from its main inflow, lower the lowest to just under it. Update the flow; repeat.
//!
//! Only the flow that a cut changed is updated. [`naive`] recomputes all of it, for comparison.

mod carver;
mod pending;

use std::collections::BinaryHeap;

use super::Incision;
use crate::hydro::{Land, Settings, Weather, supply::Supply};
use carver::Carver;
use pending::Pending;

/// The cuts, found by updating only what each changed.
pub fn incremental(mut land: Land, weather: Weather, settings: &Settings) -> Vec<Incision> {
    let supply = Supply::new(&land, weather, settings);
    carve(&mut land, &supply, settings)
}

/// The same cuts, found by recomputing all flow after each. It stops after `most` of them.
pub fn naive(mut land: Land, weather: Weather, settings: &Settings, most: usize) -> Vec<Incision> {
    let supply = Supply::new(&land, weather, settings);
    let size = land.size();
    let mut carver = Carver::new(&mut land, &supply, settings);
    let mut cuts = Vec::new();
    while cuts.len() < most {
        let blocked = size.cells().filter(|&cell| carver.is_blocked(cell));
        let Some(cell) = blocked.max_by_key(|&cell| carver.priority(cell)) else { break };
        if let Some(cut) = carver.decide(cell) {
            carver.land.height_m[cut.cell] = cut.height_m;
            carver.recompute(&supply);
            cuts.push(cut);
        }
    }
    cuts
}

pub(super) fn carve(land: &mut Land, supply: &Supply, settings: &Settings) -> Vec<Incision> {
    let size = land.size();
    let mut carver = Carver::new(land, supply, settings);
    let blocked = size.cells().filter(|&cell| carver.is_blocked(cell));
    let mut blocked: BinaryHeap<_> = blocked.map(|cell| carver.priority(cell)).collect();
    let mut pending = Pending::default();
    let mut cuts = Vec::new();
    loop {
        pending.carry_down_to_highest(&mut blocked, &mut carver);
        let Some(entry) = blocked.pop() else { return cuts };
        let cell = entry.cell();
        let is_current = entry == carver.priority(cell) && carver.is_blocked(cell);
        if let Some(cut) = is_current.then(|| carver.decide(cell)).flatten() {
            pending.make(cut, &mut carver);
            cuts.push(cut);
        }
    }
}

//! Finds the wide rivers, each from its head to the larger water that it ends in.

use std::{cmp::Reverse, collections::VecDeque};

use super::{Site, ponds};
use crate::{
    grid::{Cell, Frame, parallel},
    hydro::{Cover, Hydraulics, Water},
};

/// Where a wide river starts.
#[derive(Clone, Copy)]
pub(super) struct Head {
    cell: Cell,
    /// The discharge at its other end.
    most_m3s: f32,
}

/// A wide river that is still one cell wide.
pub(super) struct Stem {
    /// Its dry cells, downstream.
    pub cells: Vec<Cell>,
    /// The discharge in each.
    pub discharge_m3s: Vec<f32>,
    /// The cell of the lake or the wide river that it comes out of.
    pub source: Option<Cell>,
    /// The level of that water.
    pub source_level_m: Option<f32>,
    /// The cell of the water that it enters. Without one, it leaves the map.
    pub mouth: Option<Cell>,
}

impl Stem {
    /// The river as it runs now, since the bed of a larger one may have cut it short or swallowed it.
    pub fn follow(site: &Site, head: Head) -> Option<Self> {
        let water = &*site.water;
        let way = std::iter::successors(Some(head.cell), |&cell| water.downstream(cell));
        let cells: Vec<_> = way.take_while(|&cell| site.is_dry(cell)).collect();
        let mouth = water.downstream(*cells.last()?);
        // The discharges are still those from before any bed was cut.
        let discharge_m3s = cells.iter().scan(0.0_f32, |m3s, &cell| {
            *m3s = m3s.max(water.discharge_m3s[cell]).min(head.most_m3s);
            Some(*m3s)
        });
        let discharge_m3s = discharge_m3s.collect();
        let source = water.largest_donor(head.cell).filter(|&cell| !site.is_dry(cell));
        let source_level_m = source.map(|cell| water.surface_m[cell]);
        Some(Self { cells, discharge_m3s, source, source_level_m, mouth })
    }
}

fn is_wide(water: &Water, cell: Cell, least_m3s: f32) -> bool {
    water.discharge_m3s[cell] >= least_m3s
        && water.cover[cell].is_channel()
        && !water.is_wide_river(cell)
}

/// The channel cells that carry a wide river and have no bed, in the order of the grid.
pub(super) fn wide_cells(frame: &Frame, water: &Water) -> Vec<Cell> {
    let (size, least_m3s) = (frame.size(), Hydraulics::least_wide_m3s(frame));
    let has_any = |&y: &usize| {
        water.discharge_m3s.row(y).iter().fold(false, |found, &m3s| found | (m3s >= least_m3s))
    };
    let in_row = |y| {
        let cells = (0..size.width()).map(move |x| size.cell(x, y));
        cells.filter(|&cell| is_wide(water, cell, least_m3s))
    };
    parallel::flat_map(0..size.height(), |y| Some(y).filter(has_any).into_iter().flat_map(in_row))
}

/// The heads of the rivers that these cells make, each before those of its tributaries.
pub(super) fn heads(site: &mut Site, mut wide: Vec<Cell>) -> Vec<Head> {
    ponds::run_through(site, &mut wide);
    let (water, least_m3s) = (&*site.water, Hydraulics::least_wide_m3s(site.frame));
    let is_wide = |cell: &Cell| is_wide(water, *cell, least_m3s);
    let largest_first = |&cell: &Cell| (Reverse(water.discharge_m3s[cell].to_bits()), cell);
    wide.retain(|&cell| water.downstream(cell).filter(is_wide).is_none());
    wide.sort_by_key(largest_first);

    let (mut ends, mut heads) = (VecDeque::from(wide), Vec::new());
    while let Some(mut cell) = ends.pop_front() {
        let most_m3s = water.discharge_m3s[cell];
        loop {
            let mut donors: Vec<_> = water.donors(cell).filter(is_wide).collect();
            donors.sort_by_key(largest_first);
            // A river that comes out of a lake starts there, whatever joins it in its first cell.
            let is_outlet =
                water.largest_donor(cell).is_some_and(|it| water.cover[it] == Cover::Lake);
            let main = donors.first().copied().filter(|_| !is_outlet);
            ends.extend(&donors[usize::from(main.is_some())..]);
            let Some(main) = main else { break };
            cell = main;
        }
        heads.push(Head { cell, most_m3s });
    }
    heads
}

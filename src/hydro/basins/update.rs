//! Brings the basins up to date after a few cells have changed.
//!
//! Only the cells around the change get new receivers, only those upstream of them new labels, and
//! only their steps new crossings. The result is the very one that a new survey would give.

use super::{
    Basins,
    descent::Descent,
    flats::drain_flats_among,
    joins,
    labels::BasinId,
    passes::{self, Crossing},
};
use crate::{
    grid::{Cell, Direction, Raster, parallel},
    hydro::{Land, visited::Visited},
};

/// A new survey is quicker if more than one in this many cells lies at the change or upstream of
/// it.
const LEAST_CELLS_PER_STALE: usize = 48;
/// The label of a cell whose pit has yet to be found.
const UNKNOWN: BasinId = BasinId(u32::MAX);

impl Basins {
    /// The basins of the land, which has other heights or kinds in the `changed` cells than it had.
    pub fn updated(self, land: &Land, changed: &[Cell]) -> Self {
        let most_stale = land.size().count() / LEAST_CELLS_PER_STALE;
        self.patched(land, changed, most_stale).unwrap_or_else(|| Self::of(land))
    }

    /// The same, unless that means labelling more than `most_stale` cells again.
    pub(super) fn patched(self, land: &Land, changed: &[Cell], most_stale: usize) -> Option<Self> {
        let Self { mut receiver, mut label, pit, crossings, hierarchy } = self;
        drop(hierarchy);
        let size = land.size();
        let mut stale = Visited::new(size);
        // Each changed cell makes its eight neighbours stale too.
        if 9 * changed.len() > most_stale {
            return None;
        }
        changed.iter().for_each(|&cell| stale.insert_around(size, cell));
        // A flat drains as a whole.
        let is_level_with = |cell: Cell, _, other: Cell| {
            land.height_m[other] == land.height_m[cell] && land.kind[other].drains()
        };
        let mut rerouted = stale.spread(size, most_stale, is_level_with)?.to_vec();
        rerouted.sort_unstable();
        Descent::update(land, &rerouted, &mut receiver);
        let mut new_pit = drain_flats_among(land, &rerouted, &mut receiver);
        new_pit.extend(pit[1..].iter().filter(|&&pit| !stale.contains(pit)));
        new_pit.sort();
        new_pit.insert(BasinId::OUTSIDE.index(), pit[BasinId::OUTSIDE.index()]);

        let is_donor = |_, way: Direction, other: Cell| receiver[other] == Some(way.opposite());
        let upstream = stale.spread(size, most_stale, is_donor)?.to_vec();
        let renumbered = renumbering(&pit, &new_pit);
        label.update(|_, _, basin| *basin = renumbered[basin.index()]);
        relabel(&upstream, &receiver, &new_pit, &mut label);

        // A step may have been left out for the sake of two others in a triangle with it.
        upstream.iter().for_each(|&cell| stale.insert_around(size, cell));
        let steps_from = |&cell: &Cell| passes::steps_from(cell, &land.height_m, &label);
        let mut new_crossings = parallel::flat_map(stale.cells(), steps_from);
        passes::sort(&mut new_crossings, rayon::current_num_threads());
        let crossings = merged(kept(crossings, &stale, &renumbered), &new_crossings);
        let hierarchy = joins::hierarchy(land, &new_pit, &crossings);
        Some(Self { receiver, label, pit: new_pit, crossings, hierarchy })
    }
}

/// By old basin: the new one that has the same pit. Both lists of pits are in the order of the
/// grid.
fn renumbering(old: &[Cell], new: &[Cell]) -> Vec<BasinId> {
    let mut new = new.iter().zip(0..).skip(1).peekable();
    let same_pit = |pit: &Cell| {
        while new.next_if(|(other, _)| *other < pit).is_some() {}
        new.next_if(|(other, _)| *other == pit).map_or(UNKNOWN, |(_, basin)| BasinId(basin))
    };
    std::iter::once(BasinId::OUTSIDE).chain(old[1..].iter().map(same_pit)).collect()
}

/// Labels `cells` again, which include all that drain to any of them.
fn relabel(
    cells: &[Cell],
    receiver: &Raster<Option<Direction>>,
    pits: &[Cell],
    label: &mut Raster<BasinId>,
) {
    let basin_at_end = |cell: Cell| {
        pits[1..].binary_search(&cell).map_or(BasinId::OUTSIDE, |at| BasinId(at as u32 + 1))
    };
    for &cell in cells {
        label[cell] = if receiver[cell].is_some() { UNKNOWN } else { basin_at_end(cell) };
    }
    let mut path = Vec::new();
    for &start in cells {
        let mut cell = start;
        while let Some(way) = receiver[cell].filter(|_| label[cell] == UNKNOWN) {
            path.push(cell);
            cell = receiver.size().step(cell, way);
        }
        let basin = label[cell];
        path.drain(..).for_each(|passed| label[passed] = basin);
    }
}

/// The crossings that start from no stale cell, between their basins' new numbers.
fn kept(mut crossings: Vec<Crossing>, stale: &Visited, renumbered: &[BasinId]) -> Vec<Crossing> {
    crossings.retain_mut(|crossing| {
        crossing.basins.iter_mut().for_each(|basin| *basin = renumbered[basin.index()]);
        !stale.contains(crossing.start())
    });
    crossings
}

/// Two lists of crossings from low to high, as one.
fn merged(mut many: Vec<Crossing>, few: &[Crossing]) -> Vec<Crossing> {
    let mut end = many.len();
    many.extend(few);
    for (before, &crossing) in few.iter().enumerate().rev() {
        let higher =
            many[..end].iter().rev().take_while(|it| it.order() > crossing.order()).count();
        many.copy_within(end - higher..end, end - higher + before + 1);
        end -= higher;
        many[end + before] = crossing;
    }
    many
}

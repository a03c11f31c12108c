//! Joins the basins by their passes, from low to high, into the [`Hierarchy`].
//!
//! The passes that join two sets are the spanning tree of Cordonnier, Bovy and Braun (2019).

use petgraph::unionfind::UnionFind;

use super::{
    hierarchy::{Depression, DepressionId, Hierarchy, Pass},
    labels::BasinId,
    passes::Crossing,
};
use crate::{
    grid::{Cell, Direction},
    hydro::Land,
};

/// A set of basins that water has joined, and that has not spilled yet.
#[derive(Clone, Copy)]
struct Filling {
    /// How many; 0 once they drain outside.
    basins: u32,
    /// For more than one: where its children are, one after the other, among those that have
    /// spilled.
    children: u32,
    in_first_child: u32,
    floor_m: f32,
    lowest_m: f32,
}

/// A depression, in the order of spilling.
#[derive(Clone, Copy)]
struct Spilled {
    filling: Filling,
    crossing: u32,
    side: u8,
}

/// Where a depression goes: the first id and the first rank of all that it holds.
#[derive(Clone, Copy, Default)]
struct Place {
    id: u32,
    rank: u32,
}

impl Place {
    fn after(self, basins: u32) -> Self {
        Self { id: self.id + 2 * basins - 1, rank: self.rank + basins }
    }
}

/// `pits` is by basin, and `crossings` from low to high.
pub(crate) fn hierarchy(land: &Land, pits: &[Cell], crossings: &[Crossing]) -> Hierarchy {
    let (spilled, outermost) = spill_in_turn(land, pits, crossings);

    // The outside takes the first id and the first rank.
    let mut next = Place::default().after(1);
    let mut places = vec![Place::default(); spilled.len()];
    let place_outermost = |&at: &u32| {
        places[at as usize] = next;
        next = next.after(spilled[at as usize].filling.basins);
        DepressionId(next.id - 1)
    };
    let outermost = outermost.iter().map(place_outermost).collect();
    let mut depressions = vec![OUTSIDE; next.id as usize];
    let mut leaf = vec![DepressionId(0); pits.len()];
    for (at, &Spilled { filling, crossing, side }) in spilled.iter().enumerate().rev() {
        let (place, spill) =
            (places[at], crossings[crossing as usize].pass(side.into(), land.size()));
        let id = DepressionId(place.after(filling.basins).id - 1);
        let Filling { floor_m, lowest_m, .. } = filling;
        depressions[id.index()] =
            Depression { spill, floor_m, lowest_m, ranks: place.rank..place.rank + filling.basins };
        if filling.basins == 1 {
            leaf[spill.out_of.index()] = id;
        } else {
            let first = filling.children as usize;
            (places[first], places[first + 1]) = (place, place.after(filling.in_first_child));
        }
    }
    Hierarchy { depressions, outermost, leaf }
}

/// The outside as a depression: one that holds no water.
const OUTSIDE: Depression = Depression {
    spill: Pass {
        height_m: f32::NEG_INFINITY,
        from: Cell::new(0),
        direction: Direction::East,
        out_of: BasinId::OUTSIDE,
        into: BasinId::OUTSIDE,
    },
    floor_m: f32::NEG_INFINITY,
    lowest_m: f32::NEG_INFINITY,
    ranks: 0..1,
};

/// A crossing that joins two sets of basins. Each set goes by the number of one of them.
struct Union {
    crossing: u32,
    sets: [u32; 2],
    joined: u32,
}

/// Kruskal's algorithm. It does nothing else, so that what it reads stays in the cache.
fn spanning_tree(basins: usize, crossings: &[Crossing]) -> Vec<Union> {
    let (mut sets, mut unions) = (UnionFind::<u32>::new(basins), Vec::with_capacity(basins));
    for (crossing, &Crossing { basins: [a, b], .. }) in (0..).zip(crossings) {
        let (a, b) = (sets.find_mut(a.0), sets.find_mut(b.0));
        if a != b {
            sets.union(a, b);
            unions.push(Union { crossing, sets: [a, b], joined: sets.find(a) });
        }
    }
    unions
}

/// The depressions as they spill. Also returns where the depressions that are part of no other are.
fn spill_in_turn(land: &Land, pits: &[Cell], crossings: &[Crossing]) -> (Vec<Spilled>, Vec<u32>) {
    let alone = |&pit: &Cell| {
        let height_m = land.height_m[pit];
        Filling { basins: 1, children: 0, in_first_child: 0, floor_m: height_m, lowest_m: height_m }
    };
    let mut fillings: Vec<_> = pits.iter().map(alone).collect();
    fillings[BasinId::OUTSIDE.index()].basins = 0;
    let (mut spilled, mut outermost) = (Vec::with_capacity(2 * pits.len()), Vec::new());
    for union in spanning_tree(pits.len(), crossings) {
        let crossing = crossings[union.crossing as usize];
        let lower = usize::from(crossing.basins[0] > crossing.basins[1]);
        let spilling = |side: usize| Spilled {
            filling: fillings[union.sets[side] as usize],
            crossing: union.crossing,
            side: side as u8,
        };
        let (a, b) = (spilling(lower), spilling(1 - lower));
        let children = spilled.len() as u32;
        let mut joined = Filling {
            basins: a.filling.basins + b.filling.basins,
            children,
            in_first_child: a.filling.basins,
            floor_m: crossing.height_m(),
            lowest_m: a.filling.lowest_m.min(b.filling.lowest_m),
        };
        if a.filling.basins > 0 && b.filling.basins > 0 {
            spilled.extend([a, b]);
        } else {
            spilled.push(if a.filling.basins > 0 { a } else { b });
            outermost.push(children);
            joined.basins = 0;
        }
        fillings[union.joined as usize] = joined;
    }
    (spilled, outermost)
}

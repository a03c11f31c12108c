//! The kinds of tile.

use crate::{
    climate::Biome,
    grid::Direction,
    world::{RoadClass, TownSize},
};

/// A bit for each of the eight neighbours, as in [`Direction::code`].
pub type Neighbours = u8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tile {
    Ground {
        biome: Biome,
        variant: u8,
    },
    /// A biome spilling in from these neighbours.
    Edge {
        biome: Biome,
        from: Neighbours,
    },
    Feature(Feature),
    /// `shore` is the dry neighbours of still water, and `arms` the width class of the river on the
    /// east, south, west and north side.
    Water {
        body: Body,
        shore: Neighbours,
        arms: [u8; 4],
    },
    Deep {
        shallow: Neighbours,
    },
    Current {
        toward: Option<Direction>,
        strength: u8,
        depth: u8,
    },
    /// A road to these neighbours. Over a lake or the sea it is a bridge, or stands for a ferry.
    Road {
        arms: Neighbours,
        class: RoadClass,
        is_bridge: bool,
    },
    Town(TownSize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Body {
    River,
    Lake,
    Sea,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Feature {
    SnowPeak,
    Mountain,
    Hill,
    Conifer,
    Broadleaf,
    Palm,
    Bush,
    Reeds,
}

/// Every tile of the `current` layer, so that a designer can paint any of them.
pub fn currents() -> impl Iterator<Item = Tile> {
    let sides = Direction::ALL.into_iter().step_by(2);
    let flowing = sides.flat_map(|side| (1..=3).map(move |strength| (Some(side), strength)));
    let kinds = flowing.chain([(None, 0)]);
    kinds.flat_map(|(toward, strength)| {
        [1, 2].map(|depth| Tile::Current { toward, strength, depth })
    })
}

//! The [`Area`]: its locations in order, and which lies beside which.

use std::ops::Index;

use super::{At, Heading, Item, Keyword, Location, Npc, Placed, Seams, Way, builder::Recipe};
use crate::grid::parallel;

/// A location's place in [`Area::locations`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LocationId(u32);

impl LocationId {
    const NONE: Self = Self(u32::MAX);

    /// The index into [`Area::locations`].
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// An exit that leads to a location.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Exit {
    /// Its direction.
    pub heading: Heading,
    /// How it is taken.
    pub way: Way,
    /// Where it leads.
    pub to: LocationId,
}

/// A location and a side of its water's surface. Only a bridge has both.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    /// The location.
    pub location: LocationId,
    /// In the water, rather than on the ground or the deck.
    pub in_water: bool,
}

/// The locations of a text game. An area may break its [laws](super::laws), so that they can be
/// checked.
#[derive(Clone, Debug, PartialEq)]
pub struct Area {
    /// The area's name.
    pub name: String,
    /// Where a player begins.
    pub start: At,
    /// The items that lie about.
    pub items: Vec<Placed<Item>>,
    /// The creatures.
    pub npcs: Vec<Placed<Npc>>,
    /// How it was cut, unless it was written by hand or by the first release.
    pub recipe: Option<Recipe>,
    /// What it lacks for want of its neighbours.
    pub seams: Seams,
    locations: Vec<Location>,
    /// For each heading, each location's neighbour.
    neighbours: Vec<Vec<LocationId>>,
}

impl Area {
    /// The most locations that an area may hold.
    pub(crate) const MAX_LOCATIONS: usize = 1_000_000;

    /// An area of these locations, given in any order, with no items or creatures yet.
    pub fn new(name: impl Into<String>, start: At, mut locations: Vec<Location>) -> Self {
        locations.sort_by_key(|location| location.at);
        let coordinates: Vec<At> = locations.iter().map(|location| location.at).collect();
        let neighbours = parallel::map(Heading::ALL, |&heading| neighbours(&coordinates, heading));
        let (items, npcs, seams) = Default::default();
        Self { name: name.into(), start, items, npcs, recipe: None, seams, locations, neighbours }
    }

    pub(super) fn into_locations(self) -> Vec<Location> {
        self.locations
    }

    /// The locations, ordered by x, then y, then z.
    pub fn locations(&self) -> &[Location] {
        &self.locations
    }

    /// The locations with their ids.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (LocationId, &Location)> + Clone {
        (0..self.locations.len() as u32).map(LocationId).zip(&self.locations)
    }

    /// Changes a location.
    ///
    /// # Panics
    /// If the change moves it.
    pub fn edit(&mut self, id: LocationId, change: impl FnOnce(&mut Location)) {
        let location = &mut self.locations[id.index()];
        let at = location.at;
        change(location);
        assert_eq!(location.at, at, "a location cannot move");
    }

    /// The location at these coordinates.
    pub fn find(&self, at: At) -> Option<LocationId> {
        let index = self.locations.partition_point(|location| location.at < at);
        (self.locations.get(index)?.at == at).then_some(LocationId(index as u32))
    }

    /// The adjacent location, whether or not an exit leads there.
    pub fn neighbour(&self, id: LocationId, heading: Heading) -> Option<LocationId> {
        Some(self.neighbours[heading as usize][id.index()]).filter(|&to| to != LocationId::NONE)
    }

    /// The exit in one direction, if it leads to a location.
    pub fn exit(&self, id: LocationId, heading: Heading) -> Option<Exit> {
        Some(Exit { heading, way: self[id].exits.get(heading)?, to: self.neighbour(id, heading)? })
    }

    /// The exits that lead to a location, clockwise from north.
    pub fn exits(&self, id: LocationId) -> impl Iterator<Item = Exit> + Clone {
        Heading::ALL.iter().filter_map(move |&heading| self.exit(id, heading))
    }

    /// The location that the current leads to.
    pub fn downstream(&self, id: LocationId) -> Option<LocationId> {
        Some(self.exit(id, self[id].current()?)?.to)
    }

    /// Where one is after appearing at a location: on its feet, unless it is all water.
    pub fn footing(&self, location: LocationId) -> Position {
        Position { location, in_water: !self[location].kind.has_footing() }
    }

    /// Where one is after taking an exit: swimming to a bridge ends under it.
    pub(crate) fn arrival(&self, exit: Exit) -> Position {
        match exit.way {
            Way::Swim => Position { location: exit.to, in_water: self[exit.to].kind.is_wet() },
            _ => self.footing(exit.to),
        }
    }

    /// The exits open from a position: a deck has only walked ones, and water only swum ones.
    pub fn open_exits(&self, from: Position) -> impl Iterator<Item = Exit> + Clone {
        let location = &self[from.location];
        self.exits(from.location).filter(move |exit| match exit.way {
            Way::Swim => from.in_water == location.kind.is_wet() && location.may_swim(exit.heading),
            _ => !from.in_water,
        })
    }
}

impl Index<LocationId> for Area {
    type Output = Location;

    fn index(&self, id: LocationId) -> &Location {
        &self.locations[id.index()]
    }
}

/// A step keeps the order of sorted coordinates, so one merge finds every neighbour.
fn neighbours(sorted: &[At], heading: Heading) -> Vec<LocationId> {
    let mut cursor = 0;
    let neighbour = |at: &At| {
        let wanted = at.step(heading);
        while sorted.get(cursor).is_some_and(|&other| other < wanted) {
            cursor += 1;
        }
        if sorted.get(cursor) == Some(&wanted) {
            LocationId(cursor as u32)
        } else {
            LocationId::NONE
        }
    };
    sorted.iter().map(neighbour).collect()
}

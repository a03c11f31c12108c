//! The named places of a world.

use std::collections::BTreeMap;

use super::TownId;
use crate::{
    grid::{Cell, Point},
    hydro::{LakeId, RiverId},
    terrain::NamedKind,
};

/// What a name belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum PlaceKind {
    /// A river, from source to mouth.
    River(RiverId),
    /// A lake or a salt pan.
    Lake(LakeId),
    /// A summit.
    Peak,
    /// An ocean, sea, gulf, bay or strait.
    Sea,
    /// A settlement of any size.
    Town(TownId),
    /// A range of mountains or hills.
    Range,
    /// A stretch of country of one character, such as a desert, a forest or an island.
    Region,
}

impl PlaceKind {
    /// Its name in files.
    pub fn name(self) -> &'static str {
        self.named().name()
    }

    /// The kind alone, as a config gives it.
    pub fn named(self) -> NamedKind {
        match self {
            Self::River(_) => NamedKind::River,
            Self::Lake(_) => NamedKind::Lake,
            Self::Peak => NamedKind::Peak,
            Self::Sea => NamedKind::Sea,
            Self::Town(_) => NamedKind::Town,
            Self::Range => NamedKind::Range,
            Self::Region => NamedKind::Region,
        }
    }
}

/// Something with a name.
#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    /// What it is.
    pub kind: PlaceKind,
    /// Its whole name, as a map shows it.
    pub name: String,
    /// A cell of it: a river's last, a lake's first, the summit, open water, or else its middle.
    pub cell: Cell,
    /// A smooth line of two or more points along a range or a region, in cells, for its label to
    /// follow. Other places have none. On a planet it may jump by the map's width at the seam.
    pub spine: Vec<Point>,
}

impl Place {
    /// A place without a spine.
    pub fn new(kind: PlaceKind, name: String, cell: Cell) -> Self {
        Self { kind, name, cell, spine: Vec::new() }
    }
}

/// All named places.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Gazetteer {
    places: Vec<Place>,
    by_kind: BTreeMap<PlaceKind, usize>,
    lost: Vec<String>,
}

impl Gazetteer {
    /// Indexes places. Within a kind, the most notable comes first.
    pub fn new(places: Vec<Place>) -> Self {
        let by_kind = places.iter().enumerate().map(|(index, place)| (place.kind, index)).collect();
        Self { places, by_kind, lost: Vec::new() }
    }

    pub(crate) fn with_lost(self, lost: Vec<String>) -> Self {
        Self { lost, ..self }
    }

    /// The pinned names whose places are gone.
    pub fn lost(&self) -> &[String] {
        &self.lost
    }

    /// Every place. Within a kind, the most notable comes first.
    pub fn places(&self) -> &[Place] {
        &self.places
    }

    /// A river's name, if it has one.
    pub fn river(&self, river: RiverId) -> Option<&str> {
        self.name_of(PlaceKind::River(river))
    }

    /// A lake's name, if it has one.
    pub fn lake(&self, lake: LakeId) -> Option<&str> {
        self.name_of(PlaceKind::Lake(lake))
    }

    /// A town's name, if it has one.
    pub fn town(&self, town: TownId) -> Option<&str> {
        self.name_of(PlaceKind::Town(town))
    }

    fn name_of(&self, kind: PlaceKind) -> Option<&str> {
        self.by_kind.get(&kind).map(|&index| self.places[index].name.as_str())
    }
}

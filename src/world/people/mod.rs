//! Towns, and the roads between them.
//!
//! `country` surveys the land at the scale of the distance between towns. `sites` lists where towns
//! could stand, and `towns` chooses among those. `routes` decides which are joined, `network` lays the
//! roads on the world's cells, each in its `corridor`, and `crossings` finds their fords, bridges
//! and ferries.

mod corridor;
mod country;
pub(crate) mod crossings;
mod network;
pub(crate) mod routes;
mod sites;
pub(crate) mod towns;

use serde::{Deserialize, Serialize};

use super::Gazetteer;
pub use crate::terrain::TownSize;
use crate::{
    grid::{Frame, Point},
    hydro::RiverId,
};
pub(crate) use country::Country;
pub(crate) use network::Network;

/// Where the people of a world live and travel.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct People {
    /// Every settlement, the largest first.
    pub towns: Vec<Town>,
    /// Every road, the highest class first. Roads meet only at their ends.
    pub roads: Vec<Road>,
}

/// A town's place in [`People::towns`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TownId(pub usize);

/// A settlement of any size.
#[derive(Clone, Debug, PartialEq)]
pub struct Town {
    /// Its name, which the world's [`Gazetteer`](super::Gazetteer) has too.
    pub name: String,
    /// Its middle, in cells. The cell there is not under water.
    pub at: Point,
    /// How large it is.
    pub size: TownSize,
    /// Why it stands there.
    pub site: Site,
}

/// Why a town stands where it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Site {
    /// On the sea, at a river's mouth or in a sheltered bay.
    Harbour,
    /// Where two rivers meet.
    Confluence,
    /// Where a river is shallow enough to wade.
    Ford,
    /// On a river that is too deep to wade.
    Riverside,
    /// As far up a river as boats can come from the sea.
    HeadOfNavigation,
    /// On the shore of a lake.
    Lakeside,
    /// On a brook or a spring, away from larger water.
    Inland,
    /// Where the config puts it.
    Placed,
}

/// A stretch of road between two towns or junctions.
#[derive(Clone, Debug, PartialEq)]
pub struct Road {
    /// The name of the route that it is part of, as in "Alder-Birch Road".
    pub name: String,
    /// How much traffic it carries.
    pub class: RoadClass,
    /// Two or more points, in cells. On a planet it may jump by about the map's width at the seam.
    pub line: Vec<Point>,
    /// Where it crosses water, in order along the line.
    pub crossings: Vec<Crossing>,
}

/// How much traffic a road carries.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RoadClass {
    /// A way to a village or a hamlet.
    Track,
    /// A way between towns.
    Road,
    /// A way between cities.
    Highway,
}

/// Where a road crosses water.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Crossing {
    /// A point of the road in the water, in cells.
    pub at: Point,
    /// How it crosses.
    pub kind: CrossingKind,
    /// The river, unless the water is a lake or the sea.
    pub river: Option<RiverId>,
    /// The river's flow there, or 0.
    pub discharge_m3s: f32,
}

/// How a road crosses water.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CrossingKind {
    /// Through water that is shallow enough to wade.
    Ford,
    /// Over water that is narrow enough to span.
    Bridge,
    /// By boat.
    Ferry,
}

impl People {
    /// The towns with the names that they were given, and the roads between them if the config asks.
    pub(super) fn new(country: &Country, mut towns: Vec<Town>, names: &Gazetteer) -> Self {
        take_names(&mut towns, names);
        if !country.world.config.people.roads || towns.len() < 2 {
            return Self { towns, roads: Vec::new() };
        }
        let mut network = Network::new(country);
        network.lay(&routes::plan(country, &Vec::from_iter(&towns), &[]));
        let size = country.world.frame.size();
        let stops: Vec<_> = towns.iter().map(|town| size.cell_at(town.at)).collect();
        Self { towns, roads: network.into_roads(&stops) }
    }
}

/// Gives each town the name that the gazetteer has for it.
pub(crate) fn take_names(towns: &mut [Town], names: &Gazetteer) {
    for (id, town) in towns.iter_mut().enumerate() {
        town.name = names.town(TownId(id)).unwrap_or(&town.name).to_owned();
    }
}

impl Road {
    /// Its length on the ground.
    pub fn length_m(&self, frame: &Frame) -> f64 {
        self.line.array_windows().map(|&[from, to]| frame.distance_m(from, to)).sum()
    }
}

impl Site {
    /// Its name in files.
    pub fn name(self) -> &'static str {
        match self {
            Self::Harbour => "harbour",
            Self::Confluence => "confluence",
            Self::Ford => "ford",
            Self::Riverside => "riverside",
            Self::HeadOfNavigation => "head_of_navigation",
            Self::Lakeside => "lakeside",
            Self::Inland => "inland",
            Self::Placed => "placed",
        }
    }
}

impl RoadClass {
    /// Its name in files.
    pub fn name(self) -> &'static str {
        ["track", "road", "highway"][self as usize]
    }
}

impl CrossingKind {
    /// Its name in files.
    pub fn name(self) -> &'static str {
        ["ford", "bridge", "ferry"][self as usize]
    }
}

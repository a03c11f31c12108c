//! A world as the locations of a text game: their exits, currents and sectors, and their laws.

mod atlas;
pub mod builder;
pub(crate) mod coarse;
mod coordinates;
pub mod editing;
mod ignored;
mod join;
mod keyword;
pub(crate) mod landmarks;
pub mod laws;
mod location;
pub mod player_map;
mod population;
mod seams;
mod sectors;
pub mod text_map;
mod tinted;

pub use atlas::{Area, Exit, LocationId, Position};
pub use coordinates::{At, Heading, ParseError};
pub use ignored::ignored_settings;
pub use join::{JoinError, Joined, join};
pub use keyword::Keyword;
pub use location::{Coast, Depth, Exits, Kind, Location, Terrain, Upstream, Water, Way};
pub use population::{Habitat, Item, Npc, Placed};
pub use seams::Seams;
pub(crate) use sectors::SECTOR_SIDE;
pub use sectors::{Arms, Sector, SectorAt};
pub use tinted::{Tint, Tinted};

/// [`builder`], under the names that the first release gave it.
pub mod cutting {
    pub use super::builder::{BuildError as CutError, BuiltArea as Cut, build as cut, *};
}

//! The config, the pipeline, and the [`World`] that it makes.

mod author;
pub(crate) mod chart;
pub mod config;
pub(crate) mod difference;
pub(crate) mod expect;
pub(crate) mod figure;
mod font_file;
mod frozen_lakes;
pub(crate) mod heightfield;
mod inflows;
mod map_settings;
pub mod names;
pub mod people;
mod pipeline;
mod placed_water;
mod places;
mod planet;
pub mod report;
pub mod search;
mod source;
mod stage_cache;
pub mod stages;
pub(crate) mod waterways;

use crate::{
    climate::{Biome, Climate},
    grid::{Frame, Raster},
    hydro::{Current, Lake, RiverNetwork, Water},
    terrain::Geology,
};
pub use config::{Config, ConfigError};
pub use expect::{Bounds, Expectations};
pub use font_file::FontFile;
pub(crate) use frozen_lakes::freeze_lakes;
pub use map_settings::{MapSettings, MapStyle, Projection};
pub use people::{Crossing, CrossingKind, People, Road, RoadClass, Site, Town, TownId, TownSize};
pub use pipeline::Stage;
pub(crate) use pipeline::lakes_and_rivers;
pub use places::{Gazetteer, Place, PlaceKind};
pub use report::Report;
pub use source::Source;
pub use stage_cache::StageCache;

/// A landscape and its water.
#[derive(Clone, Debug)]
pub struct World {
    /// What it was made from, with every default resolved.
    pub config: Config,
    /// Its size, and where it lies.
    pub frame: Frame,
    /// The land before carving.
    pub elevation_m: Raster<f32>,
    /// Its rock and sediment, if it was eroded.
    pub geology: Option<Geology>,
    /// Its weather.
    pub climate: Climate,
    /// Where its water is and goes.
    pub water: Water,
    /// How its water moves, if a river is wider than a cell.
    pub current: Option<Current>,
    /// Its lakes and salt pans, largest first.
    pub lakes: Vec<Lake>,
    /// Its streams and rivers.
    pub rivers: RiverNetwork,
    /// What grows on it.
    pub biome: Raster<Biome>,
    /// Its named places.
    pub names: Gazetteer,
    /// Its towns and roads.
    pub people: People,
}

//! The config: everything that a world is made from.

mod climate;
mod derived;
mod error;
mod heightmap;
mod ignored;
mod people;
mod placed;
mod placed_climate;
mod presets;
mod sections;
mod validate;
mod zoom;

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{MapSettings, expect::Expectations};
pub use crate::hydro::SeaExtent;
use crate::{
    climate::ClimateSettings,
    grid::{Frame, Raster, Size},
    hydro::{Boundary, carve::CarveSettings, coast, laws::Terms, runoff::RunoffSettings},
    terrain::{Placed, PlacedName, Sketch, TerrainSettings},
};
pub use derived::{Derived, ResolvedConfig};
pub use error::ConfigError;
pub use heightmap::{ByteOrder, Encoding, FirstRow, HeightmapSettings, SampleType};
pub use ignored::Ignored;
pub(crate) use people::MOST_PINS;
pub use people::{LanguageFamily, NameSettings, PeopleSettings};
pub use presets::PRESETS;
pub use sections::{LakeSettings, RiverSettings, WorldSettings};
pub use zoom::ZoomSettings;

/// The cells on the longer side of a generated world, unless the config says otherwise.
const DEFAULT_SIDE: usize = 1024;

/// Everything that a world is made from. Every key has a default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    /// Its seed and extent.
    pub world: WorldSettings,
    /// Where the world lies on its parent, if it is a zoom. Such a config cannot be generated from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub zoom: Option<ZoomSettings>,
    /// An elevation file to use in place of generated land.
    #[serde(skip_serializing_if = "HeightmapSettings::is_empty")]
    pub heightmap: HeightmapSettings,
    /// The character of generated land.
    pub terrain: TerrainSettings,
    /// Ranges, lakes, rivers and inflows at given positions.
    #[serde(skip_serializing_if = "Placed::is_empty")]
    pub place: Placed,
    /// The weather.
    pub climate: ClimateSettings,
    /// How water spreads.
    pub runoff: RunoffSettings,
    /// How blocked minima are cut.
    pub carve: CarveSettings,
    /// What counts as a stream and as a river.
    pub rivers: RiverSettings,
    /// What counts as a lake.
    pub lakes: LakeSettings,
    /// Towns and roads.
    #[serde(skip_serializing_if = "people::is_default")]
    pub people: PeopleSettings,
    /// How places get their names.
    #[serde(skip_serializing_if = "people::is_default")]
    pub names: NameSettings,
    /// New names for places, by their generated names.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub rename: BTreeMap<String, String>,
    /// How the map is drawn.
    pub map: MapSettings,
    /// Bounds on figures of the report. A run that misses one ends with exit status 1.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    #[schemars(schema_with = "super::expect::schema")]
    pub expect: Expectations,
    /// Which values of a world's own config were worked out, and not chosen.
    #[serde(skip_serializing_if = "Derived::is_empty")]
    pub derived: Derived,
    /// The names of an earlier world, each kept wherever its place still is.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub pin: Vec<PlacedName>,
}

impl Config {
    /// Whether the land comes from a heightmap.
    pub(crate) fn is_imported(&self) -> bool {
        self.heightmap.file.is_some()
    }

    /// Whether the land comes from a parent world.
    pub fn is_zoomed(&self) -> bool {
        self.zoom.is_some()
    }

    /// The size of the land that is generated from this, by chance or after a sketch.
    pub(super) fn generated_size(&self, sketch: Option<&Sketch>) -> Size {
        if self.is_planet() {
            return self.planet_size(DEFAULT_SIDE);
        }
        let shape = sketch.map_or(Size::SMALLEST, Sketch::size);
        self.chosen().world.size.unwrap_or(shape.with_longer_side(DEFAULT_SIDE))
    }

    /// The size of the land that is made from a heightmap, which only erosion may change. One
    /// number, which reads as a square, keeps the heightmap's shape.
    pub(crate) fn imported_size(&self, own: Size) -> Size {
        match self.chosen().world.size.filter(|_| self.heightmap.erosion_amount().is_some()) {
            Some(size) if size.width() == size.height() => own.with_longer_side(size.width()),
            size => size.unwrap_or(own),
        }
    }

    /// What lies beyond the rim of these heights.
    pub(super) fn boundary(&self, frame: &Frame, elevation_m: &Raster<f32>) -> Boundary {
        let extent = self.heightmap.sea.unwrap_or(SeaExtent::LowGround);
        let boundary = coast::boundary(elevation_m, self.world.sea_level_m as f32, extent);
        match frame.size().wraps() {
            true => boundary.on_planet(frame, elevation_m, extent != SeaExtent::None),
            false => boundary,
        }
    }

    /// What the water laws need to know of a world that was made from this config.
    pub fn terms(&self) -> Terms {
        Terms {
            sea_level_m: self.world.sea_level_m as f32,
            stream_m3s: self.rivers.stream_m3s.filter(|_| self.runoff.converge),
            max_depth_m: self.carve.max_depth_m,
            is_part: self.is_imported() || self.is_zoomed() || self.heightmap.sea.is_some(),
        }
    }
}

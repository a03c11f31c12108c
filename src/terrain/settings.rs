//! The character of a generated landscape.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::SketchKind;

/// How land and sea are laid out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Shape {
    /// One land mass with peninsulas, gulfs and offshore islands.
    #[default]
    Continent,
    /// One island that rises to its middle.
    Island,
    /// Many islands.
    Archipelago,
    /// Land to the north and sea to the south.
    SouthCoast,
    /// Land to the east and sea to the west.
    WestCoast,
    /// Land to every edge, drained by a few great valleys.
    Inland,
    /// Land to every edge, in ranges around basins with no way out.
    Basins,
}

impl Shape {
    /// Whether the low ground is sea.
    pub fn has_sea(self) -> bool {
        !matches!(self, Self::Inland | Self::Basins)
    }
}

/// The character of a generated landscape. An amount runs from 0, for none, to 1. The seed chooses
/// the keys that have no default.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct TerrainSettings {
    /// How land and sea are laid out. By default a continent, but inland on a map under 30 km wide.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shape: Option<Shape>,
    /// A PNG or JPEG drawing that takes the place of the shape: an outline, a mask, or a painting of
    /// sea, lowland, hills and mountains.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sketch: Option<PathBuf>,
    /// What the sketch is. By default that is worked out from it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sketch_kind: Option<SketchKind>,
    /// A position that is sea in an outline. By default the sea is what has most of the edge.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sketch_sea: Option<[f64; 2]>,
    /// How ragged a sketch's coast is made. By default it moves about 1 % of the land.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sketch_roughness: Option<f64>,
    /// About how much of the map is land, where the shape has a sea.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub land_share: Option<f64>,
    /// The height of the highest mountain above the sea.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub peak_m: Option<f64>,
    /// The amount of mountains.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mountains: Option<f64>,
    /// The amount of hills.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hills: Option<f64>,
    /// The amount of plateaus with canyons.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plateaus: Option<f64>,
    /// The amount of ice that once cut cirques, troughs, ribbon lakes and fjords.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub glaciers: Option<f64>,
    /// How tightly the beds of rock are folded, into long ridges and valleys.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub folding: Option<f64>,
    /// The amount of volcanoes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub volcanoes: Option<f64>,
    /// The amount of sediment in valley floors, fans and deltas.
    pub sediment: f64,
    /// The amount of hollows for lakes.
    pub lakes: f64,
    /// How far the sea has risen into the valleys of hilly coasts.
    pub drowning_m: f64,
}

impl Default for TerrainSettings {
    fn default() -> Self {
        Self {
            shape: None,
            sketch: None,
            sketch_kind: None,
            sketch_sea: None,
            sketch_roughness: None,
            land_share: None,
            peak_m: None,
            mountains: None,
            hills: None,
            plateaus: None,
            glaciers: None,
            folding: None,
            volcanoes: None,
            sediment: 0.5,
            lakes: 0.5,
            drowning_m: 90.0,
        }
    }
}

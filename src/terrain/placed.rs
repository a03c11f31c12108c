//! What an author puts on a landscape. A position is `[x, y]`, from `[0, 0]` in the north-west
//! corner to `[1, 1]` in the south-east.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Feature, Move, Removal};

/// Features at given positions: `[x, y]`, from `[0, 0]` in the north-west to `[1, 1]` in the
/// south-east.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Placed {
    /// Mountain ranges.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub range: Vec<PlacedRange>,
    /// Lakes.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub lake: Vec<PlacedLake>,
    /// Rivers.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub river: Vec<PlacedRiver>,
    /// Lakes and ranges that the seed made, and that are taken away.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub remove: Vec<Removal>,
    /// Lakes and ranges that the seed made, and that are put elsewhere.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub r#move: Vec<Move>,
    /// Rivers that enter the map, and springs. These work on a heightmap too.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub inflow: Vec<PlacedInflow>,
    /// Deserts, rainforests, and colder or wetter country. These work on a heightmap too.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub climate: Vec<crate::climate::PlacedClimate>,
    /// Towns. These work on a heightmap too.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub town: Vec<super::PlacedTown>,
    /// Names for the rivers, lakes, peaks, seas, towns, ranges and regions at given positions.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub name: Vec<super::PlacedName>,
}

impl Placed {
    /// Whether nothing is placed.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Whether anything is placed that changes the land itself.
    pub(crate) fn shapes_land(&self) -> bool {
        self.changes_uplift() || self.vacated(Feature::Lake).next().is_some()
    }

    /// Whether anything is placed that may change how the land rises.
    pub(super) fn changes_uplift(&self) -> bool {
        !(self.range.is_empty() && self.lake.is_empty() && self.river.is_empty())
            || self.vacated(Feature::Range).next().is_some()
    }
}

/// A mountain range along a line. It raises land out of the sea if it must.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PlacedRange {
    /// Two or more positions along its crest.
    pub path: Vec<[f64; 2]>,
    /// From foot to foot. By default an eighth of the map.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub width_km: Option<f64>,
    /// The height of its summit above the sea. By default that of `terrain.peak_m`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub height_m: Option<f64>,
    /// Its name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
}

/// A lake at a point.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PlacedLake {
    /// A position that it covers.
    pub at: [f64; 2],
    /// About how far it reaches across. By default a twenty-fifth of the map.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub width_km: Option<f64>,
    /// Its name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
}

/// A river along a path. From its last point it goes on to the nearest sea.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PlacedRiver {
    /// Two or more positions that it passes, from upstream to downstream.
    pub path: Vec<[f64; 2]>,
    /// The least discharge at its last point. Springs along its course make up what the rain does not give.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub discharge_m3s: Option<f64>,
    /// Its waterfalls.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub waterfalls: Vec<PlacedWaterfall>,
    /// Its name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
}

/// A waterfall of a placed river.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PlacedWaterfall {
    /// A position on the river's path.
    pub at: [f64; 2],
    /// How far it falls. By default 50.
    #[serde(default = "PlacedWaterfall::default_height_m")]
    pub height_m: f64,
}

impl PlacedWaterfall {
    fn default_height_m() -> f64 {
        50.0
    }
}

/// Water from outside: a river that enters the map if it lies on the rim, and otherwise a spring.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PlacedInflow {
    /// Where it enters.
    pub at: [f64; 2],
    /// How much enters.
    pub discharge_m3s: f64,
}

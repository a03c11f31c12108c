//! What an author may say about the weather.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Latitudes, PlacedClimate};
use crate::{grid::Frame, seed::Seed};

/// A heightmap this long or longer spans several climates.
const LEAST_VARIED_M: f64 = 1_000_000.0;

/// How rain and evaporation vary over the map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ClimateModel {
    /// The winds of each latitude carry moisture inland, drop it on slopes, and leave rain shadows.
    Winds,
    /// Not at all.
    Uniform,
}

impl ClimateModel {
    /// The model that suits a heightmap of this extent.
    pub(crate) fn for_heightmap(frame: &Frame) -> Self {
        let is_varied = frame.extent_m().iter().any(|&side_m| side_m >= LEAST_VARIED_M);
        if is_varied { Self::Winds } else { Self::Uniform }
    }
}

/// What the weather is like.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ClimateSettings {
    /// How rain and evaporation vary. By default `winds`, but `uniform` on a heightmap under
    /// 1,000 km.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<ClimateModel>,
    /// A year's rain and snow, on average over the land. Unless you set it, the `winds` bring what
    /// suits the latitude and the land.
    pub rain_mm: f64,
    /// What open water loses in a year, on average over the land. Unless you set it, it follows the
    /// warmth and the cloud under the `winds`.
    pub evaporation_mm: f64,
    /// The compass bearing that the prevailing wind comes from: 270 is a west wind. Unless you set
    /// it, each latitude has its own.
    pub wind_from_deg: f64,
    /// The latitude of the map's middle, negative in the south. By default that of a heightmap that
    /// knows it, and otherwise 42.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub latitude_deg: Option<f64>,
    /// The degrees of latitude from the map's northern edge to its southern. By default as on the
    /// Earth, but an invented map of 3,000 km spans 60, so that it has both desert and tundra.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub latitude_span_deg: Option<f64>,
}

impl Default for ClimateSettings {
    fn default() -> Self {
        Self::DEFAULT
    }
}

impl ClimateSettings {
    pub(crate) const DEFAULT: Self = Self {
        model: None,
        rain_mm: 1000.0,
        evaporation_mm: 900.0,
        wind_from_deg: 255.0,
        latitude_deg: None,
        latitude_span_deg: None,
    };

    /// The latitudes of a map.
    pub fn latitudes(&self, frame: &Frame) -> Latitudes {
        Latitudes::new(frame, self.latitude_deg, self.latitude_span_deg)
    }

    /// The latitude of the middle of a map.
    pub fn latitude_on(&self, frame: &Frame) -> f64 {
        self.latitudes(frame).middle_deg
    }
}

/// All that decides the weather, apart from the land.
#[derive(Clone, Copy, Debug)]
pub struct ClimateRecipe<'a> {
    /// How rain and evaporation vary.
    pub model: ClimateModel,
    /// Where the map lies.
    pub latitudes: Latitudes,
    /// The mean rain over the land, if it is chosen.
    pub rain_mm: Option<f64>,
    /// The mean potential evaporation over the land, if it is chosen.
    pub evaporation_mm: Option<f64>,
    /// The prevailing wind of the whole map, if it is chosen.
    pub wind_from_deg: Option<f64>,
    /// The climates at given positions. Each overrules those before it.
    pub placed: &'a [PlacedClimate],
    /// What roughens their edges.
    pub seed: Seed,
}

impl ClimateRecipe<'_> {
    /// The recipe that places nothing, and chooses the settings that differ from their defaults.
    pub fn new(frame: &Frame, settings: &ClimateSettings) -> Self {
        let default = ClimateSettings::DEFAULT;
        let chosen = |value: f64, default: f64| (value != default).then_some(value);
        Self {
            model: settings.model.unwrap_or(ClimateModel::Winds),
            latitudes: settings.latitudes(frame),
            rain_mm: chosen(settings.rain_mm, default.rain_mm),
            evaporation_mm: chosen(settings.evaporation_mm, default.evaporation_mm),
            wind_from_deg: chosen(settings.wind_from_deg, default.wind_from_deg),
            placed: &[],
            seed: Seed(0),
        }
    }
}

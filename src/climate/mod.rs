//! Temperature, rain and evaporation before the hydrology, and biomes after it.

mod biome;
mod ecology;
mod winds;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::grid::{Crs, Frame, Point, Raster};
pub use biome::Biome;
pub(crate) use ecology::{Wetting, biomes};

/// The latitude of a map that does not give its own: temperate, with snow only on mountains.
pub(crate) const DEFAULT_LATITUDE_DEG: f64 = 42.0;
/// The share of the rain that runs off land in a uniform climate.
const UNIFORM_RUNOFF: f32 = 0.4;
/// The mean temperature on the equator, and its fall with the square and with the fourth power of
/// the latitude's sine. These are roughly the Earth's.
const EQUATOR_C: f64 = 27.0;
const POLEWARD_COOLING_C: [f64; 2] = [26.0, 12.0];
/// The lapse rate: the cooling of the air with height.
pub(crate) const LAPSE_C_PER_M: f32 = 0.0062;

/// How rain and evaporation vary over the map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ClimateModel {
    /// Winds carry moisture inland, drop it on slopes, and leave rain shadows.
    Winds,
    /// Not at all.
    Uniform,
}

/// What the weather is like.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ClimateSettings {
    /// How rain and evaporation vary. By default `winds`, but `uniform` on a heightmap.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<ClimateModel>,
    /// A year's rain and snow, on average over the land.
    pub rain_mm: f64,
    /// What open water loses in a year, on average over the land.
    pub evaporation_mm: f64,
    /// The compass bearing that the prevailing wind comes from: 270 is a west wind.
    pub wind_from_deg: f64,
    /// The latitude of the map's middle, negative in the south. By default that of a heightmap in
    /// degrees, and otherwise 42.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub latitude_deg: Option<f64>,
}

impl Default for ClimateSettings {
    fn default() -> Self {
        Self {
            model: None,
            rain_mm: 1000.0,
            evaporation_mm: 900.0,
            wind_from_deg: 255.0,
            latitude_deg: None,
        }
    }
}

impl ClimateSettings {
    /// The latitude of the middle of a map.
    pub fn latitude_on(&self, frame: &Frame) -> f64 {
        let middle = Point::new(0.0, frame.size().height() as f32 / 2.0);
        self.latitude_deg.unwrap_or(match frame.placement().crs {
            Crs::Geographic(_) => (frame.coordinates(middle)[1] * 100.0).round() / 100.0,
            _ => DEFAULT_LATITUDE_DEG,
        })
    }
}

/// The weather of an average year. It is NaN outside the map.
#[derive(Clone, Debug)]
pub struct Climate {
    /// The mean temperature.
    pub temperature_c: Raster<f32>,
    /// Rain and snow.
    pub rain_mm: Raster<f32>,
    /// What open water would lose.
    pub evaporation_mm: Raster<f32>,
}

impl Climate {
    /// The weather over a landscape, and what each cell would yield as dry land in a year.
    pub fn over(
        frame: &Frame,
        elevation_m: &Raster<f32>,
        sea_level_m: f32,
        settings: &ClimateSettings,
    ) -> (Self, Raster<f32>) {
        let size = frame.size();
        // Unlike `max`, this keeps no-data.
        let altitude_m = elevation_m
            .map(|height_m| if height_m < sea_level_m { 0.0 } else { height_m - sea_level_m });
        let (latitude_deg, row_deg) =
            (settings.latitude_on(frame), frame.cell_size_m()[1] / Frame::METRES_PER_DEGREE);
        let lowland_c: Vec<_> = (0..size.height())
            .map(|y| sea_level_c(latitude_deg + row_deg * (size.height() as f64 / 2.0 - y as f64)))
            .collect();
        let temperature_c =
            Raster::from_fn(size, |x, y| lowland_c[y] - LAPSE_C_PER_M * altitude_m[(x, y)]);

        let everywhere = |mm: f64| {
            altitude_m.map(|altitude_m| if altitude_m.is_nan() { f32::NAN } else { mm as f32 })
        };
        let (rain_mm, evaporation_mm) = match settings.model {
            Some(ClimateModel::Uniform) => {
                (everywhere(settings.rain_mm), everywhere(settings.evaporation_mm))
            }
            _ => winds::weather(frame, &altitude_m, &temperature_c, settings),
        };
        drop(altitude_m);
        let climate = Self { temperature_c, rain_mm, evaporation_mm };
        let runoff_mm = climate.land_runoff_mm(settings);
        (climate, runoff_mm)
    }

    /// What each cell would yield as dry land in a year.
    pub fn land_runoff_mm(&self, settings: &ClimateSettings) -> Raster<f32> {
        match settings.model {
            Some(ClimateModel::Uniform) => self.rain_mm.map(|mm| UNIFORM_RUNOFF * mm),
            _ => self.rain_mm.zip_map(&self.evaporation_mm, runoff_of),
        }
    }
}

/// The mean temperature at sea level: 27 °C on the equator, 13 °C at 42°, and freezing near 62°.
fn sea_level_c(latitude_deg: f64) -> f32 {
    let sine = libm::sin(latitude_deg.clamp(-90.0, 90.0).to_radians());
    let [square_c, fourth_c] = POLEWARD_COOLING_C;
    (EQUATOR_C - square_c * sine * sine - fourth_c * sine * sine * sine * sine) as f32
}

/// The rain that land does not give back to the air, by the Turc-Pike curve.
#[inline]
fn runoff_of(rain_mm: f32, evaporation_mm: f32) -> f32 {
    rain_mm
        - rain_mm * evaporation_mm
            / (rain_mm * rain_mm + evaporation_mm * evaporation_mm).sqrt().max(1e-3)
}

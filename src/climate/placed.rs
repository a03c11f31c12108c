//! Climate at given positions: a desert here, and colder there.
//!
//! It is laid over the finished weather, so it changes nothing beyond its own edge.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    Climate, ClimateRecipe, MOST_EVAPORATION_MM, MOST_RAIN_MM, evaporation::potential_mm,
    footprint::Footprint, rounded_c, rounded_mm, temperature::LAPSE_C_PER_M,
};
use crate::grid::{Frame, Raster};

/// Less rain than this counts as this much when it is blended, which is done by ratios.
const LEAST_BLENDED_MM: f32 = 1.0;
/// Where the rain is brought within limits, it keeps this power of its own variation.
const VARIATION: f32 = 0.25;

/// A climate around a point or within an outline, which fades out across a natural edge.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct PlacedClimate {
    /// The position of its middle. Give this or `outline`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<[f64; 2]>,
    /// About how far it reaches from `at`. By default a tenth of the map.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub radius_km: Option<f64>,
    /// Three or more positions around it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub outline: Vec<[f64; 2]>,
    /// What should grow there. Rain and warmth change as far as that needs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub biome: Option<PlacedBiome>,
    /// A year's rain there.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rain_mm: Option<f64>,
    /// What its rain is multiplied by: 2 is twice as wet.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rain_factor: Option<f64>,
    /// How much warmer it is, or colder if negative.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub warmer_c: Option<f64>,
}

/// A biome that a climate can bring about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum PlacedBiome {
    /// Hardly anything.
    Desert,
    /// Dry scrub and steppe.
    #[serde(alias = "steppe")]
    Shrubland,
    /// Temperate grass.
    Grassland,
    /// Hot grass with scattered trees.
    Savanna,
    /// Temperate forest.
    Forest,
    /// Forest that is always wet.
    #[serde(alias = "jungle")]
    Rainforest,
    /// Cold conifer forest.
    Taiga,
    /// Moss and meadow beyond the tree line.
    Tundra,
    /// Lasting snow and ice.
    #[serde(alias = "ice")]
    Snow,
}

/// A climate that gives a biome even in gullies and on spurs. See `ecology`.
struct Needs {
    /// The least and the most rain, divided by potential evaporation.
    moisture: [f32; 2],
    /// The coldest year and summer at sea level, so that mountains stay colder.
    least_c: [f32; 2],
    /// The warmest year and summer on the ground.
    most_c: [f32; 2],
}

impl PlacedBiome {
    fn needs(self) -> Needs {
        const ANY: f32 = 1000.0;
        let (moisture, least_c, most_c) = match self {
            Self::Desert => ([0.0, 0.09], [10.0, 22.0], [ANY, ANY]),
            Self::Shrubland => ([0.3, 0.35], [10.0, 20.0], [ANY, ANY]),
            Self::Grassland => ([0.6, 0.7], [12.0, 20.0], [17.5, ANY]),
            Self::Savanna => ([0.6, 0.7], [27.0, 30.0], [ANY, ANY]),
            Self::Forest => ([1.25, 2.0], [13.0, 20.0], [17.5, ANY]),
            Self::Rainforest => ([3.4, ANY], [14.0, 20.0], [ANY, ANY]),
            Self::Taiga => ([1.25, ANY], [-ANY, 16.0], [4.0, ANY]),
            Self::Tundra => ([0.0, ANY], [-ANY, 8.5], [0.0, 8.5]),
            Self::Snow => ([0.0, ANY], [-ANY, -ANY], [-10.0, -3.0]),
        };
        Needs { moisture, least_c, most_c }
    }
}

/// The weather of one cell.
#[derive(Clone, Copy)]
struct Weather {
    /// Of the year and of its summer.
    celsius: [f32; 2],
    rain_mm: f32,
    evaporation_mm: f32,
}

impl Weather {
    /// The same place with other temperatures and rain, and the evaporation that goes with them.
    fn with(self, celsius: [f32; 2], rain_mm: f32) -> Self {
        let potential_mm = |[year_c, summer_c]: [f32; 2], mm| potential_mm(year_c, summer_c, mm);
        let rain_mm = rounded_mm(rain_mm).min(MOST_RAIN_MM);
        let ratio = potential_mm(celsius, rain_mm) / potential_mm(self.celsius, self.rain_mm);
        Self {
            celsius,
            rain_mm,
            evaporation_mm: rounded_mm(self.evaporation_mm * ratio).min(MOST_EVAPORATION_MM),
        }
    }

    fn suited_to(self, needs: &Needs, altitude_m: f32) -> Self {
        /// The rain changes the cloud, and so the evaporation that it has to match.
        const ROUNDS: usize = 4;
        /// The temperate rain from which `VARIATION` is measured.
        const USUAL_MM: f32 = 1000.0;
        let [year_c, summer_c] = [0, 1].map(|n| {
            self.celsius[n].max(needs.least_c[n] - LAPSE_C_PER_M * altitude_m).min(needs.most_c[n])
        });
        let celsius = [year_c, summer_c.max(year_c)];
        // Only a limit that is far from the other has room for variation.
        let variation = libm::powf(self.rain_mm / USUAL_MM, VARIATION);
        let [least, most] = match needs.moisture {
            [0.0, most] => [0.0, most * variation.min(1.5)],
            [least, most] => [(least * variation.max(1.0)).min(most), most],
        };
        (0..ROUNDS).fold(self.with(celsius, self.rain_mm), |weather, _| {
            let potential_mm = weather.evaporation_mm.max(1.0);
            self.with(celsius, self.rain_mm.clamp(least * potential_mm, most * potential_mm))
        })
    }
}

impl PlacedClimate {
    /// What this makes of a cell's weather, where it has a weight from 0 to 1.
    fn applied(&self, old: Weather, altitude_m: f32, weight: f32) -> Weather {
        let new = self.biome.map_or(old, |biome| old.suited_to(&biome.needs(), altitude_m));
        let rain_mm = self.rain_mm.map_or(new.rain_mm, |mm| mm as f32)
            * self.rain_factor.unwrap_or(1.0) as f32;
        let celsius = [0, 1].map(|n| {
            let change_c = new.celsius[n] + self.warmer_c.unwrap_or(0.0) as f32 - old.celsius[n];
            old.celsius[n] + weight * change_c
        });
        let [from_mm, to_mm] = [old.rain_mm, rain_mm].map(|mm| mm + LEAST_BLENDED_MM);
        let blended_mm = from_mm * libm::powf(to_mm / from_mm, weight) - LEAST_BLENDED_MM;
        old.with(celsius.map(rounded_c), blended_mm.max(0.0))
    }
}

impl Climate {
    pub(super) fn place(
        &mut self,
        frame: &Frame,
        altitude_m: &Raster<f32>,
        recipe: &ClimateRecipe,
    ) {
        if recipe.placed.is_empty() {
            return;
        }
        let mut cells = Raster::from_fn(frame.size(), |x, y| {
            let layers = [&self.temperature_c, &self.summer_c, &self.rain_mm, &self.evaporation_mm];
            layers.map(|layer| layer[(x, y)])
        });
        for placed in recipe.placed {
            let footprint = Footprint::new(frame, placed, recipe.seed);
            cells.update_rows(&|y, row| {
                for (x, weight) in footprint.row(y).filter(|&(x, _)| !altitude_m[(x, y)].is_nan()) {
                    let [year_c, summer_c, rain_mm, evaporation_mm] = row[x];
                    let old = Weather { celsius: [year_c, summer_c], rain_mm, evaporation_mm };
                    let new = placed.applied(old, altitude_m[(x, y)], weight);
                    row[x] = [new.celsius[0], new.celsius[1], new.rain_mm, new.evaporation_mm];
                }
            });
        }
        let Self { temperature_c, summer_c, rain_mm, evaporation_mm } = self;
        for (n, layer) in [temperature_c, summer_c, rain_mm, evaporation_mm].into_iter().enumerate()
        {
            layer.update(|x, y, value| *value = cells[(x, y)][n]);
        }
    }
}

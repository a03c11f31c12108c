//! Temperature, rain and evaporation before the hydrology, and biomes after it.
//!
//! The weather is worked out on a coarse `lattice`. The `surroundings` of each place bend the belts
//! of the `circulation`, whose `winds` bring the rain. What the author has `placed` is laid over the
//! result, and broad snow then becomes an `ice` sheet.

mod biome;
mod circulation;
mod ecology;
mod evaporation;
mod footprint;
mod ice;
mod latitudes;
mod lattice;
mod placed;
mod settings;
mod surroundings;
mod temperature;
mod winds;

use crate::grid::{Frame, Raster};
pub use biome::Biome;
pub(crate) use circulation::prevailing_wind_deg;
pub(crate) use ecology::{Wetting, biomes};
pub(crate) use latitudes::DEFAULT_LATITUDE_DEG;
pub use latitudes::Latitudes;
use lattice::Lattice;
pub use placed::{PlacedBiome, PlacedClimate};
pub use settings::{ClimateModel, ClimateRecipe, ClimateSettings};
use surroundings::Surroundings;
use temperature::Temperatures;
pub(crate) use temperature::{LAPSE_C_PER_M, MARITIME_SUMMER_C};

/// The share of the rain that runs off land in a uniform climate.
const UNIFORM_RUNOFF: f32 = 0.4;
/// No cell gets more rain than about the wettest place on Earth, or loses more than the laws allow.
const MOST_RAIN_MM: f32 = 20_000.0;
const MOST_EVAPORATION_MM: f32 = 5_000.0;

/// The weather of an average year. It is NaN outside the map.
#[derive(Clone, Debug)]
pub struct Climate {
    /// The mean temperature.
    pub temperature_c: Raster<f32>,
    /// The mean temperature of the warmest month.
    pub summer_c: Raster<f32>,
    /// Rain and snow.
    pub rain_mm: Raster<f32>,
    /// What open water would lose. An ice sheet loses all that falls on it.
    pub evaporation_mm: Raster<f32>,
}

impl Climate {
    /// The weather over a landscape, and what each cell would yield as dry land in a year. Settings
    /// that have their defaults are left to the latitude and the land.
    pub fn over(
        frame: &Frame,
        elevation_m: &Raster<f32>,
        sea_level_m: f32,
        settings: &ClimateSettings,
    ) -> (Self, Raster<f32>) {
        let climate =
            Self::new(frame, elevation_m, sea_level_m, &ClimateRecipe::new(frame, settings));
        let runoff_mm = climate.land_runoff_mm(settings);
        (climate, runoff_mm)
    }

    /// The weather that a recipe gives over a landscape.
    pub fn new(
        frame: &Frame,
        elevation_m: &Raster<f32>,
        sea_level_m: f32,
        recipe: &ClimateRecipe,
    ) -> Self {
        // Unlike `max`, this keeps no-data.
        let altitude_m = elevation_m
            .map(|height_m| if height_m < sea_level_m { 0.0 } else { height_m - sea_level_m });
        match recipe.model {
            ClimateModel::Uniform => Self::uniform(frame, &altitude_m, recipe),
            ClimateModel::Winds => Self::of_winds(frame, &altitude_m, recipe),
        }
    }

    fn uniform(frame: &Frame, altitude_m: &Raster<f32>, recipe: &ClimateRecipe) -> Self {
        let [rain_mm, evaporation_mm] = [
            recipe.rain_mm.unwrap_or(ClimateSettings::DEFAULT.rain_mm),
            recipe.evaporation_mm.unwrap_or(ClimateSettings::DEFAULT.evaporation_mm),
        ]
        .map(|mm| altitude_m.map(|m| if m.is_nan() { f32::NAN } else { mm as f32 }));
        let Temperatures { year_c, summer_c } =
            Temperatures::maritime(recipe.latitudes, altitude_m);
        let mut climate = Self { temperature_c: year_c, summer_c, rain_mm, evaporation_mm };
        climate.place(frame, altitude_m, recipe);
        climate
    }

    fn of_winds(frame: &Frame, altitude_m: &Raster<f32>, recipe: &ClimateRecipe) -> Self {
        let lattice = Lattice::new(frame, altitude_m, recipe.latitudes);
        let surroundings = Surroundings::of(&lattice);
        let anomalies = Temperatures::anomalies(&lattice, &surroundings);
        let [rain_mm, evaporation_mm] =
            rain_and_evaporation(&lattice, &surroundings, &anomalies.on(&lattice), recipe);

        let on_map = |field: &Raster<f32>, most_mm: f32| {
            lattice.enlarged(field, &|y, row| {
                for (mm, m) in row.iter_mut().zip(altitude_m.row(y)) {
                    *mm = if m.is_nan() { f32::NAN } else { rounded_mm(*mm).min(most_mm) };
                }
            })
        };
        let Temperatures { year_c, summer_c } =
            anomalies.on_map(&lattice, recipe.latitudes, altitude_m);
        let mut climate = Self {
            temperature_c: year_c,
            summer_c,
            rain_mm: on_map(&rain_mm, MOST_RAIN_MM),
            evaporation_mm: on_map(&evaporation_mm, MOST_EVAPORATION_MM),
        };
        climate.place(frame, altitude_m, recipe);
        climate.grow_ice_sheets(&lattice, altitude_m);
        climate
    }

    /// What each cell would yield as dry land in a year.
    pub fn land_runoff_mm(&self, settings: &ClimateSettings) -> Raster<f32> {
        if settings.model == Some(ClimateModel::Uniform) {
            return self.rain_mm.map(|mm| UNIFORM_RUNOFF * mm);
        }
        let mut runoff_mm = self.summer_c.copied();
        runoff_mm.update_rows(&|y, row| {
            let water_mm = self.rain_mm.row(y).iter().zip(self.evaporation_mm.row(y));
            for (value, (&rain, &lost)) in row.iter_mut().zip(water_mm) {
                let (summer_c, mm) = (*value, evaporation::runoff_mm(rain, lost));
                *value = if ice::is_ice_sheet(summer_c, rain, lost) { 0.0 } else { mm };
            }
        });
        runoff_mm
    }
}

/// Rain and potential evaporation on the lattice. Only a mean that is chosen ties far places together.
fn rain_and_evaporation(
    lattice: &Lattice,
    surroundings: &Raster<Surroundings>,
    Temperatures { year_c, summer_c }: &Temperatures,
    recipe: &ClimateRecipe,
) -> [Raster<f32>; 2] {
    let with_mean = |field: Raster<f32>, mean: Option<f64>| match mean {
        Some(mean) => {
            let factor = mean as f32 / lattice.mean_on_land(&field);
            field.map(|value| value * factor)
        }
        None => field,
    };
    let rain_mm = winds::rain_mm(lattice, surroundings, recipe.wind_from_deg);
    let rain_mm = with_mean(rain_mm, recipe.rain_mm);
    let evaporation_mm = Raster::from_fn(lattice.size, |x, y| {
        evaporation::potential_mm(year_c[(x, y)], summer_c[(x, y)], rain_mm[(x, y)])
    });
    [rain_mm, with_mean(evaporation_mm, recipe.evaporation_mm)]
}

/// A temperature to 1/32 °C. Finer digits mean nothing, and their noise does not compress in a file.
#[inline]
fn rounded_c(celsius: f32) -> f32 {
    /// A float of this size has such steps.
    const LARGE: f32 = (3 << 17) as f32;
    celsius + LARGE - LARGE
}

/// An amount of water to ten significant bits, or a millimetre in a thousand, for the same reason.
#[inline]
fn rounded_mm(mm: f32) -> f32 {
    const DROPPED_BITS: u32 = 14;
    f32::from_bits((mm.to_bits() + (1 << (DROPPED_BITS - 1))) >> DROPPED_BITS << DROPPED_BITS)
}

//! The climate of a config: what it chooses, and the record of what the winds gave for the rest.

use super::{Config, ResolvedConfig};
use crate::{
    climate::{Climate, ClimateModel, ClimateRecipe, prevailing_wind_deg},
    grid::{Frame, Raster, parallel},
    seed::Seed,
};

/// The means are recorded to this step, so that a small edit seldom changes them.
const RECORDED_MM: f64 = 10.0;

impl ResolvedConfig {
    /// All that decides the weather, apart from the land.
    pub fn climate_recipe(&self, frame: &Frame) -> ClimateRecipe<'_> {
        let chosen = |value: f64, derived: Option<f64>| (derived != Some(value)).then_some(value);
        let (climate, derived) = (&self.climate, &self.derived);
        ClimateRecipe {
            rain_mm: chosen(climate.rain_mm, derived.rain_mm),
            evaporation_mm: chosen(climate.evaporation_mm, derived.evaporation_mm),
            wind_from_deg: chosen(climate.wind_from_deg, derived.wind_from_deg),
            placed: &self.place.climate,
            seed: Seed(self.world.seed).derive("placed climate"),
            ..ClimateRecipe::new(frame, climate)
        }
    }

    /// The config of a world with this weather. The climate's keys that were not chosen now say what
    /// the winds gave, so that an author can change them from there.
    pub(crate) fn recording(
        self,
        frame: &Frame,
        elevation_m: &Raster<f32>,
        weather: &Climate,
    ) -> Config {
        let recipe = self.climate_recipe(frame);
        if recipe.model != ClimateModel::Winds || self.is_zoomed() {
            return self.into();
        }
        let sea_level_m = self.world.sea_level_m as f32;
        let mean_mm = |layer| {
            let mm = mean_on_land(frame, layer, elevation_m, sea_level_m)?;
            Some((mm / RECORDED_MM).round() * RECORDED_MM)
        };
        let found = [
            (recipe.rain_mm, mean_mm(&weather.rain_mm)),
            (recipe.evaporation_mm, mean_mm(&weather.evaporation_mm)),
            (recipe.wind_from_deg, Some(prevailing_wind_deg(recipe.latitudes.middle_deg))),
        ];
        let mut config = Config::from(self);
        let [_, keys @ ..] = config.defaulted_keys();
        for (key, found) in keys.into_iter().zip(found) {
            if let (None, Some(value)) = found {
                (*key.value, *key.derived) = (value, Some(value));
            }
        }
        config
    }
}

/// The mean of a layer over the ground above the sea, if there is any.
fn mean_on_land(
    frame: &Frame,
    layer: &Raster<f32>,
    elevation_m: &Raster<f32>,
    sea_level_m: f32,
) -> Option<f64> {
    let rows = parallel::map(0..frame.size().height(), |y| {
        let cells = layer.row(y).iter().zip(elevation_m.row(y)).filter(|it| *it.1 > sea_level_m);
        let sums = cells.fold([0.0; 2], |[sum, count], it| [sum + f64::from(*it.0), count + 1.0]);
        sums.map(|sum| sum * frame.row_cell_area_m2(y))
    });
    let [sum, area_m2] = [0, 1].map(|n| rows.iter().map(|row| row[n]).sum::<f64>());
    (area_m2 > 0.0).then(|| sum / area_m2)
}

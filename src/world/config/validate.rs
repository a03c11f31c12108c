//! The range of every value.

use std::ops::RangeInclusive;

use super::{Config, ConfigError};
use crate::{
    hydro::{MAX_LOSS_MM, MAX_RAIN_MM},
    world::expect,
};

pub(super) fn within(
    key: &str,
    value: Option<f64>,
    range: RangeInclusive<f64>,
) -> Result<(), ConfigError> {
    match value.filter(|value| !range.contains(value)) {
        Some(value) => Err(ConfigError::new(
            key,
            format!("{value} is out of range: use {} to {}", range.start(), range.end()),
        )),
        None => Ok(()),
    }
}

impl Config {
    /// Checks each value against its own range.
    pub(crate) fn check_ranges(&self) -> Result<(), ConfigError> {
        let Self { world, heightmap, terrain, climate, rivers, .. } = self;
        let (height_m, amount) = (-50_000.0..=50_000.0, 0.0..=1.0);
        let ranges = [
            ("world.width_km", Some(world.width_km), 1.0..=10_000.0),
            ("world.radius_km", world.radius_km, 100.0..=100_000.0),
            ("world.sea_level_m", Some(world.sea_level_m), height_m),
            ("terrain.land_share", terrain.land_share, 0.02..=0.95),
            ("terrain.peak_m", terrain.peak_m, 10.0..=12_000.0),
            ("terrain.mountains", terrain.mountains, amount.clone()),
            ("terrain.hills", terrain.hills, amount.clone()),
            ("terrain.plateaus", terrain.plateaus, amount.clone()),
            ("terrain.glaciers", terrain.glaciers, amount.clone()),
            ("terrain.folding", terrain.folding, amount.clone()),
            ("terrain.volcanoes", terrain.volcanoes, amount.clone()),
            ("terrain.sketch_roughness", terrain.sketch_roughness, amount.clone()),
            ("terrain.sediment", Some(terrain.sediment), amount.clone()),
            ("terrain.lakes", Some(terrain.lakes), amount),
            ("terrain.drowning_m", Some(terrain.drowning_m), 0.0..=1000.0),
            ("climate.rain_mm", Some(climate.rain_mm), 0.0..=MAX_RAIN_MM.into()),
            ("climate.evaporation_mm", Some(climate.evaporation_mm), 0.0..=MAX_LOSS_MM.into()),
            ("climate.wind_from_deg", Some(climate.wind_from_deg), 0.0..=360.0),
            ("climate.latitude_deg", climate.latitude_deg, -90.0..=90.0),
            ("climate.latitude_span_deg", climate.latitude_span_deg, 0.0..=180.0),
            ("runoff.exponent", Some(self.runoff.exponent), 0.0..=100.0),
            ("carve.max_depth_m", Some(self.carve.max_depth_m), 0.0..=10_000.0),
            ("rivers.stream_m3s", rivers.stream_m3s, 1e-15..=1e9),
            ("rivers.river_m3s", rivers.river_m3s, 1e-15..=1e11),
            ("lakes.min_area_km2", self.lakes.min_area_km2, 0.0..=1e9),
        ];
        let mut ranges = ranges.into_iter().chain(heightmap.ranges());
        ranges.try_for_each(|(key, value, range)| within(key, value, range))?;
        let files = [("heightmap.file", &heightmap.file), ("terrain.sketch", &terrain.sketch)];
        if let Some((key, _)) = files.iter().find(|(_, file)| **file == Some("".into())) {
            return Err(ConfigError::new(*key, "is empty: name a file, or leave the key out"));
        }
        expect::check(&self.expect)?;
        self.check_people()?;
        if let Some((old, _)) = self.rename.iter().find(|(_, new)| new.trim().is_empty()) {
            return Err(ConfigError::new(format!("rename.{old}"), "needs a new name"));
        }
        for (index, placed) in self.place.climate.iter().enumerate() {
            super::placed_climate::check(index, placed)?;
        }
        self.check_placed()
    }

    /// Checks the ranges, and that the values agree with each other.
    pub fn validate(&self) -> Result<(), ConfigError> {
        self.check_ranges()?;
        self.check_planet()?;
        let refuse = |key, cause: &str| Err(ConfigError::new(key, cause));
        match self {
            Self { rivers, .. }
                if rivers
                    .river_m3s
                    .zip(rivers.stream_m3s)
                    .is_some_and(|(river, stream)| river < stream) =>
            {
                refuse("rivers.river_m3s", "is less than rivers.stream_m3s: a river is the larger")
            }
            Self { heightmap, .. } if heightmap.file.is_none() && heightmap.describes_file() => {
                refuse(
                    "heightmap.file",
                    "is needed for the other heightmap keys: name the file, or drop them",
                )
            }
            Self { terrain, .. } if self.is_imported() && terrain.sketch.is_some() => {
                refuse("terrain.sketch", "cannot be used with a heightmap: choose one")
            }
            Self { place, .. } if self.is_imported() && place.shapes_land() => refuse(
                "place",
                "ranges, lakes and rivers shape generated land: a heightmap takes only inflows, \
                 climates, towns and names",
            ),
            _ => Ok(()),
        }
    }
}

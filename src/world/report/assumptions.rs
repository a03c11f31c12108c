//! What was assumed about the water of a heightmap, in sentences for its user.

use crate::{
    climate::{ClimateModel, ClimateSettings},
    grid::Cell,
    hydro::{Cover, SeaExtent},
    wording::significant,
    world::World,
};

/// So many carved cells may lie under a lake at their own former height by chance.
const CHANCE_CELLS: usize = 16;

/// The heights that a picture's shades were given.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ShadeScale {
    /// The height of black.
    pub black_m: f64,
    /// The rise from one shade to the next. Floats have one such step, from black to white.
    pub step_m: f64,
}

impl World {
    /// What was assumed about the sea and the level ground of a heightmap, each with the key that
    /// changes it.
    pub fn assumptions(&self, shades: Option<ShadeScale>) -> Vec<String> {
        let water =
            [self.assumed_sea_level(shades), self.assumed_sea(), self.assumed_level_water()];
        water.into_iter().chain([self.assumed_climate()]).flatten().collect()
    }

    /// Only the map's extent tells whether a wind has any effect, so the config alone cannot.
    fn assumed_climate(&self) -> Option<String> {
        let has_wind = self.config.climate.wind_from_deg != ClimateSettings::DEFAULT.wind_from_deg;
        (has_wind && self.config.derived.model == Some(ClimateModel::Uniform)).then(|| {
            "Gave this small map one climate, so climate.wind_from_deg is ignored: set \
             climate.model = \"winds\" for rain shadows."
                .into()
        })
    }

    fn assumed_sea_level(&self, shades: Option<ShadeScale>) -> Option<String> {
        let (ShadeScale { black_m, step_m }, level_m) =
            shades.zip(self.config.derived.sea_level_m)?;
        let shade = significant((level_m - black_m) / step_m, 5);
        (self.config.heightmap.sea != Some(SeaExtent::None)).then(|| {
            format!(
                "A picture cannot say where its sea is. Put the sea at shade {shade}, which is {} m: \
                 set world.sea_level_m to move it, by {} m a shade.",
                significant(level_m, 6),
                significant(step_m, 4),
            )
        })
    }

    fn assumed_sea(&self) -> Option<String> {
        let level_m = significant(self.config.world.sea_level_m, 6);
        Some(match self.config.derived.sea? {
            SeaExtent::LowGround if self.frame.size().wraps() => format!(
                "Took the map for a planet, and its great basins at or below {level_m} m for the \
                 oceans: set world.planet = false if it is flat, or heightmap.sea = \"none\" if it is \
                 dry."
            ),
            SeaExtent::LowGround if self.water.cover.values().contains(&Cover::Sea) => format!(
                "Took the ground at or below {level_m} m that reaches the edge for the sea: set \
                 heightmap.sea = \"none\" if it is dry."
            ),
            SeaExtent::LevelSheet => format!(
                "Took the level sheet at {level_m} m for the sea, and lower ground apart from it for \
                 dry land: set heightmap.sea = \"low-ground\" if that is sea too."
            ),
            SeaExtent::NoData => "Took no-data for the sea, as the land falls toward it: set \
                 heightmap.sea = \"low-ground\" if the land goes on there."
                .into(),
            _ => return None,
        })
    }

    fn assumed_level_water(&self) -> Option<String> {
        self.config.derived.level_water?;
        let cells = self.frame.size().cells().filter(|&cell| self.is_surveyed_water(cell));
        let areas_m2: Vec<_> = cells.map(|cell| self.frame.cell_area_m2(cell)).collect();
        let area_km2 = areas_m2.iter().sum::<f64>() / 1e6;
        (areas_m2.len() > CHANCE_CELLS).then(|| {
            format!(
                "Took {} km² of dead-level ground for the surface of lakes and rivers, and gave it a \
                 bed: set heightmap.level_water = false if it is land.",
                significant(area_km2, 3)
            )
        })
    }

    /// Whether the heightmap holds the water's surface at a cell, and not its bed.
    pub(crate) fn is_surveyed_water(&self, cell: Cell) -> bool {
        let surface_m = self.water.surface_m[cell];
        self.config.heightmap.level_water == Some(true)
            && self.elevation_m[cell] == surface_m
            && self.water.ground_m[cell] < surface_m
    }
}

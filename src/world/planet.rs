//! What the pipeline does only for a planet.

use super::{Config, ConfigError, config::ResolvedConfig, stages};
use crate::{
    climate::Climate,
    grid::{Frame, Raster, Size},
    hydro::{self, Phase, Water, Weather},
    seed::Seed,
    terrain::{Placed, Shape},
};

/// The fewest rows of a generated planet.
const LEAST_SIDE: usize = 8;

impl Config {
    /// Whether the config itself asks for a planet.
    pub fn is_planet(&self) -> bool {
        self.world.planet.unwrap_or(self.world.radius_km.is_some())
    }

    /// The size of a generated planet. One number, which reads as a square, gives its columns.
    pub(super) fn planet_size(&self, default_columns: usize) -> Size {
        let asked = self.chosen().world.size;
        let columns = asked.map_or(default_columns, Size::width);
        let oblong = asked.filter(|size| size.width() != size.height());
        oblong.or(Size::new(columns, columns / 2).ok()).unwrap_or(Size::SMALLEST).wrapping(true)
    }

    /// Refuses what cannot be on a planet.
    pub(super) fn check_planet(&self) -> Result<(), ConfigError> {
        if !self.is_planet() || self.is_imported() {
            return Ok(());
        }
        if self.planet_size(LEAST_SIDE * 2).height() < LEAST_SIDE
            || self.world.size.is_some_and(|it| it.width() < LEAST_SIDE)
        {
            let cause = format!(
                "is too small for a planet: give it {}x{LEAST_SIDE} cells or more",
                2 * LEAST_SIDE
            );
            return Err(ConfigError::new("world.size", cause));
        }
        if !matches!(
            self.terrain.shape,
            None | Some(Shape::Continent | Shape::Island | Shape::Archipelago)
        ) {
            let cause = "is a shape for a flat map: on a planet use \"continent\" for several continents, \
                         \"island\" for one, or \"archipelago\" for many small ones";
            return Err(ConfigError::new("terrain.shape", cause));
        }
        let Placed { lake, river, remove, r#move, .. } = &self.place;
        let counts = [
            ("lake", lake.len()),
            ("river", river.len()),
            ("remove", remove.len()),
            ("move", r#move.len()),
        ];
        counts.into_iter().find(|&(_, count)| count > 0).map_or(Ok(()), |(key, _)| {
            let cause = "cannot be used on a planet: shape its land with place.range or a sketch";
            Err(ConfigError::new(format!("place.{key}"), cause))
        })
    }

    pub(super) fn radius_m(&self) -> f64 {
        self.world.radius_km.map_or(Frame::EARTH_RADIUS_M, |km| 1000.0 * km)
    }

    /// Given heights as a planet, if they go around one or the config says that they do.
    pub(super) fn wrap(&self, frame: Frame, heights_m: Raster<f32>) -> (Frame, Raster<f32>) {
        let size = frame.size();
        let frame = match frame.circles_in(size.width()) {
            true if self.world.planet != Some(false) => {
                let ratio =
                    self.world.radius_km.map_or(1.0, |_| self.radius_m() / frame.radius_m());
                let cell_size_m = frame.cell_size_m().map(|side_m| side_m * ratio);
                frame.wrapping(true).with_cell_size_m(cell_size_m)
            }
            false if self.is_planet() => Frame::planet(size, self.radius_m()),
            _ => return (frame, heights_m),
        };
        (frame, heights_m.wrapping(true))
    }
}

/// Runs the hydrology on a planet.
///
/// Ties between equal heights go to the earlier cell. So that they do not depend on where the map was
/// cut open, the columns are counted from a meridian that the heights themselves choose.
pub(super) fn water(
    config: &ResolvedConfig,
    frame: &Frame,
    elevation_m: &Raster<f32>,
    (climate, land_runoff_mm): (&Climate, Raster<f32>),
    enter: &mut dyn FnMut(Phase),
) -> Result<Water, ConfigError> {
    let (width, mut config) = (frame.size().width(), config.clone());
    let first = own_meridian(elevation_m, config.world.sea_level_m as f32);
    for inflow in &mut config.0.place.inflow {
        inflow.at[0] = (inflow.at[0] - first as f64 / width as f64).rem_euclid(1.0);
    }
    let [elevation_m, land_runoff_mm, rain_mm, evaporation_mm] = [
        elevation_m.clone(),
        land_runoff_mm,
        climate.rain_mm.clone(),
        climate.evaporation_mm.clone(),
    ]
    .map(|layer| layer.turned(first));
    let land = stages::land(&config, frame, &elevation_m)?;
    let weather = Weather { land_runoff_mm, rain_mm: &rain_mm, evaporation_mm: &evaporation_mm };
    Ok(hydro::run(land, weather, &config.hydrology(), enter).0.turned(width - first))
}

/// The column with the least land. Of several, a hash of their heights chooses.
fn own_meridian(elevation_m: &Raster<f32>, sea_level_m: f32) -> usize {
    let size = elevation_m.size();
    let mut columns = vec![(0_u32, 0_u64); size.width()];
    for y in 0..size.height() {
        for ((land, hash), &m) in columns.iter_mut().zip(elevation_m.row(y)) {
            *land += u32::from(m > sea_level_m);
            *hash = Seed(*hash).nth(m.to_bits().into()).0;
        }
    }
    (0..size.width()).min_by_key(|&x| columns[x]).unwrap_or(0)
}

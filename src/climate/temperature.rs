//! The warmth of the year and of its summer.
//!
//! Both follow the latitude and the height. Far from the sea, summers are hotter and winters much
//! colder. Currents warm the west coasts of high latitudes, and ice chills the land around it.

use super::{
    latitudes::{Latitudes, by_latitude},
    lattice::{Beyond, Lattice},
    rounded_c,
    surroundings::Surroundings,
};
use crate::grid::{Raster, smoothstep};

/// The lapse rate: the cooling of the air with height.
pub(crate) const LAPSE_C_PER_M: f32 = 0.0062;
/// How much warmer than the year its warmest month is, by a temperate sea.
pub(crate) const MARITIME_SUMMER_C: f32 = 8.5;

/// The mean temperature on the equator, and its fall with the square and with the fourth power of
/// the latitude's sine. These are roughly the Earth's.
const EQUATOR_C: f64 = 27.0;
const POLEWARD_COOLING_C: [f64; 2] = [26.0, 12.0];
/// The share of `MARITIME_SUMMER_C` that each 10° of latitude has.
const SEASONS: [f32; 10] = [0.2, 0.3, 0.55, 0.85, 1.0, 1.0, 1.0, 1.0, 0.9, 0.8];
/// What the middle of a continent adds to the year and to its summer, and a west coast to both.
const INLAND_YEAR_C: [f32; 10] = [0.0, 1.5, 2.5, 1.5, 0.0, -1.0, -2.5, -6.0, -10.0, -12.0];
const INLAND_SUMMER_C: [f32; 10] = [0.5, 3.0, 6.0, 7.0, 7.0, 6.5, 9.5, 7.0, -3.0, -8.0];
const WEST_COAST_C: [f32; 10] = [-1.0, -2.0, -4.0, -3.0, 0.0, 4.0, 7.0, 6.0, 0.0, 0.0];
/// The shares of land around a place at which it starts to be continental, and is fully so.
const CONTINENTAL_SHARE: [f32; 2] = [0.15, 0.9];
/// The sun heats a plateau from below, which undoes this share of the lapse rate above a height.
const PLATEAU_HEATING: f32 = 0.4;
const PLATEAU_FLOOR_M: f32 = 1500.0;
const PLATEAU_REACH_KM: f32 = 400.0;
/// Ice reflects the sun. It cools a place this much if all within a reach is frozen in summer.
const ICE_COOLING_C: f32 = 10.0;
const ICE_REACH_KM: f32 = 450.0;
/// A smaller share of ice, as on a range, cools nothing.
const LEAST_ICE_SHARE: f32 = 0.1;
/// The summers at which land starts to count as frozen, and counts fully.
const FROZEN_C: [f32; 2] = [1.0, -3.0];

/// The mean temperatures of the year and of its warmest month.
pub(super) struct Temperatures {
    pub year_c: Raster<f32>,
    pub summer_c: Raster<f32>,
}

impl Temperatures {
    /// What the lie of the land adds to the temperatures of each latitude and height.
    pub fn anomalies(lattice: &Lattice, surroundings: &Raster<Surroundings>) -> Self {
        let broad_m = lattice.around(&lattice.altitude_m, PLATEAU_REACH_KM, Beyond::Zero);
        let anomaly = |inland_c: &[f32]| {
            Raster::from_fn(lattice.size, |x, y| {
                let (around, latitude_deg) = (surroundings[(x, y)], lattice.latitude_deg[y]);
                let [coastal, continental] = CONTINENTAL_SHARE;
                // The westerlies bring the air of whatever lies to the west.
                let land = (3.0 * around.west + around.east + around.north + around.south) / 6.0;
                let plateau_m = (broad_m[(x, y)] - PLATEAU_FLOOR_M).max(0.0);
                let sunshine = libm::cosf(latitude_deg.to_radians());
                by_latitude(inland_c, latitude_deg) * smoothstep(coastal, continental, land)
                    + by_latitude(&WEST_COAST_C, latitude_deg)
                        * smoothstep(coastal, continental, around.east)
                        * (1.0 - around.west)
                    + PLATEAU_HEATING * LAPSE_C_PER_M * plateau_m * sunshine
            })
        };
        let mut anomalies =
            Self { year_c: anomaly(&INLAND_YEAR_C), summer_c: anomaly(&INLAND_SUMMER_C) };

        let summer_c = anomalies.on(lattice).summer_c;
        let ice = summer_c.zip_map(&lattice.land, |celsius, land| {
            land * smoothstep(FROZEN_C[0], FROZEN_C[1], celsius)
        });
        let ice = lattice.around(&ice, ICE_REACH_KM, Beyond::Zero);
        for field in [&mut anomalies.year_c, &mut anomalies.summer_c] {
            field.update_with(&ice, |celsius, ice| {
                celsius - ICE_COOLING_C * (ice - LEAST_ICE_SHARE).max(0.0)
            });
        }
        anomalies
    }

    /// The temperatures that these anomalies give on the lattice.
    pub fn on(&self, lattice: &Lattice) -> Self {
        let anomalies = [self.year_c.clone(), self.summer_c.clone()];
        Self::with_anomalies(anomalies, &lattice.latitude_deg, &lattice.altitude_m)
    }

    /// The temperatures of the latitude and the height alone.
    pub fn maritime(latitudes: Latitudes, altitude_m: &Raster<f32>) -> Self {
        let size = altitude_m.size();
        let none = [0.0; 2].map(|celsius| Raster::filled(size, celsius));
        Self::with_anomalies(none, &latitudes.of_rows(size.height()), altitude_m)
    }

    fn with_anomalies(
        [mut year_c, mut summer_c]: [Raster<f32>; 2],
        latitude_deg: &[f32],
        altitude_m: &Raster<f32>,
    ) -> Self {
        for (field, season_c) in [(&mut year_c, 0.0), (&mut summer_c, MARITIME_SUMMER_C)] {
            field.update_rows(&|y, row| {
                add_climate(row, season_c, latitude_deg[y], altitude_m.row(y))
            });
        }
        Self { year_c, summer_c }
    }

    /// The temperatures that these anomalies give on the map.
    pub fn on_map(
        &self,
        lattice: &Lattice,
        latitudes: Latitudes,
        altitude_m: &Raster<f32>,
    ) -> Self {
        let latitude_deg = latitudes.of_rows(altitude_m.size().height());
        let with_anomalies = |field: &Raster<f32>, summer_c| {
            lattice.enlarged(field, &|y, row| {
                add_climate(row, summer_c, latitude_deg[y], altitude_m.row(y))
            })
        };
        Self {
            year_c: with_anomalies(&self.year_c, 0.0),
            summer_c: with_anomalies(&self.summer_c, MARITIME_SUMMER_C),
        }
    }
}

/// Turns a row of anomalies into temperatures, in a season that is this much warmer than the year
/// by a temperate sea.
fn add_climate(row: &mut [f32], season_c: f32, latitude_deg: f32, altitude_m: &[f32]) {
    let lowland_c = sea_level_c(latitude_deg) + season_c * by_latitude(&SEASONS, latitude_deg);
    for (celsius, altitude_m) in row.iter_mut().zip(altitude_m) {
        *celsius = rounded_c(*celsius + lowland_c - LAPSE_C_PER_M * altitude_m);
    }
}

/// The mean temperature at sea level: 27 °C on the equator, 13 °C at 42°, and freezing near 62°.
fn sea_level_c(latitude_deg: f32) -> f32 {
    let sine = libm::sin(f64::from(latitude_deg).to_radians());
    let [square_c, fourth_c] = POLEWARD_COOLING_C;
    (EQUATOR_C - square_c * sine * sine - fourth_c * sine * sine * sine * sine) as f32
}

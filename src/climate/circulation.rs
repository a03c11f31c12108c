//! The belts of wind and rain, and how the seasons and the continents bend them.
//!
//! Air rises and rains in the intertropical convergence zone (ITCZ), sinks over the subtropics, and
//! rains again in the storms of the westerlies. The belts follow the sun. In
//! summer a continent draws air in and turns it cyclonically, which is the monsoon: it wets the east
//! coast, while air sinks over the cold current of the west coast, and to the west of a great
//! plateau. The tables were fitted to places on the Earth: see `docs/climate.md`.

use super::{latitudes::by_latitude, surroundings::Surroundings};
use crate::grid::Point;

/// The sun's position in each quarter of the year, from -1 in the south to 1 in the north.
pub(super) const SEASONS: [f32; 4] = [-0.95, -0.4, 0.4, 0.95];

/// How far the belts follow the sun, at each 10° of latitude.
const SHIFT_DEG: [f32; 10] = [5.5, 8.0, 9.5, 1.5, 5.5, 4.0, 4.0, 4.0, 4.0, 4.0];
/// How much further a great plateau on the sun's side draws them.
const PLATEAU_SHIFT_DEG: f32 = 24.0;
/// The share of that pull, and of the monsoon's wind, at each 10°.
const MONSOON: [f32; 10] = [1.0, 1.0, 0.9, 0.9, 0.9, 0.4, 0.0, 0.0, 0.0, 0.0];

/// The mean wind at each 10° from the ITCZ. A wind of length 1 is steady, and one of 0 has no
/// prevailing direction.
const EASTWARD: [f32; 10] = [-0.25, -0.8, -0.8, -0.1, 0.9, 0.9, 0.6, 0.1, -0.3, -0.2];
const POLEWARD: [f32; 10] = [0.0, -0.25, -0.25, 0.0, 0.25, 0.25, 0.15, 0.0, -0.1, 0.0];
/// What the monsoon adds in summer, toward the land and cyclonically around it, where there is
/// land on one side and none on the other.
const INFLOW: f32 = 1.2;
const CYCLONE: f32 = 0.5;
/// What a great plateau adds to that land.
const PLATEAU_PULL: f32 = 2.2;
/// Within this latitude the Earth's rotation turns the wind less and less.
const TURNING_DEG: f32 = 10.0;

/// The yearly rain of moist air over a plain, at each 5° from the ITCZ.
const BELT_MM: [f32; 19] = [
    4250.0, 3350.0, 1700.0, 790.0, 520.0, 540.0, 720.0, 1000.0, 1250.0, 1350.0, 1300.0, 1250.0,
    1000.0, 720.0, 490.0, 350.0, 250.0, 200.0, 150.0,
];
/// Sinking air divides that by e to these powers, at each 10° of latitude.
const WEST_COAST_SINKING: [f32; 10] = [0.4, 0.0, 1.6, 4.5, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0];
const INTERIOR_SINKING: [f32; 10] = [0.2, 0.2, 3.6, 0.8, 0.1, 0.1, 0.0, 0.0, 0.0, 0.0];
const EAST_COAST_SINKING: [f32; 10] = [0.35, 0.95, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0];
const PLATEAU_SINKING: [f32; 10] = [0.6, 1.0, 1.8, 1.2, 1.0, 1.6, 0.0, 0.0, 0.0, 0.0];
/// A great plateau toward the pole undoes the sinking in its summer, by this power of e.
const PLATEAU_LIFT: f32 = 2.2;
/// The rain that an east coast adds, at each 10°.
const EAST_COAST_MM: [f32; 10] = [60.0, 0.0, 1950.0, 1700.0, 1350.0, 360.0, 0.0, 0.0, 0.0, 0.0];
/// It comes from a warm sea, so land toward the equator takes this share of it.
const WARM_SEA_SHARE: f32 = 0.6;
/// High ground to the west turns moist air toward the pole, which adds this much rain.
const BARRIER_MM: [f32; 10] = [0.0, 700.0, 1650.0, 1250.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0];
/// Air that blows steadily toward the pole rises, which multiplies its rain by e to this power.
const POLEWARD_LIFT: f32 = 0.4;

/// The air over one place in one season.
#[derive(Clone, Copy, Debug)]
pub(super) struct Air {
    /// The mean wind, toward the east and the south, with a length of at most 1.
    pub wind: Point,
    /// What moist air would drop on a plain if the season lasted a year.
    pub rain_mm: f32,
}

/// The belts at one latitude.
pub(super) struct Belt {
    latitude_deg: f32,
    /// From -1 in the south to 1 in the north, and between them only near the equator.
    hemisphere: f32,
    shift_deg: f32,
    monsoon: f32,
    west_coast_sinking: f32,
    interior_sinking: f32,
    plateau_sinking: f32,
    east_coast_sinking: f32,
    east_coast_mm: f32,
    barrier_mm: f32,
}

impl Belt {
    pub fn at(latitude_deg: f32) -> Self {
        let here = |table: &[f32]| by_latitude(table, latitude_deg);
        Self {
            latitude_deg,
            hemisphere: (latitude_deg / TURNING_DEG).clamp(-1.0, 1.0),
            shift_deg: here(&SHIFT_DEG),
            monsoon: here(&MONSOON),
            west_coast_sinking: here(&WEST_COAST_SINKING),
            interior_sinking: here(&INTERIOR_SINKING),
            plateau_sinking: here(&PLATEAU_SINKING),
            east_coast_sinking: here(&EAST_COAST_SINKING),
            east_coast_mm: here(&EAST_COAST_MM),
            barrier_mm: here(&BARRIER_MM),
        }
    }

    /// The air in one of the [`SEASONS`].
    #[inline]
    pub fn air(&self, sun: f32, around: Surroundings) -> Air {
        let plateau = if sun > 0.0 { around.plateau_north } else { around.plateau_south };
        let pull_deg = self.monsoon * PLATEAU_SHIFT_DEG * plateau;
        let from_itcz_deg = self.latitude_deg - sun * (self.shift_deg + pull_deg);
        let summer = (sun * self.hemisphere).max(0.0);

        let southward = -by_latitude(&POLEWARD, from_itcz_deg) * from_itcz_deg.signum();
        let to_land = Point::new(
            around.east - around.west,
            around.south - around.north
                + PLATEAU_PULL * (around.plateau_south - around.plateau_north),
        );
        let monsoon = to_land * INFLOW + to_land.perpendicular() * (CYCLONE * self.hemisphere);
        let wind = Point::new(by_latitude(&EASTWARD, from_itcz_deg), southward)
            + monsoon * (summer * self.monsoon);
        let wind = wind * (1.0 / wind.length().max(1.0));

        let sinking = self.west_coast_sinking * around.west_coast()
            + self.east_coast_sinking * around.east_coast()
            + self.interior_sinking * around.interior()
            + self.plateau_sinking * around.plateau_east;
        let lift = (PLATEAU_LIFT * plateau * summer).min(sinking)
            - POLEWARD_LIFT * wind.y * self.hemisphere;
        let equatorward = if self.latitude_deg > 0.0 { around.south } else { around.north };
        let rain_mm = by_latitude(&BELT_MM, from_itcz_deg)
            + self.east_coast_mm * around.east_coast() * (1.0 - WARM_SEA_SHARE * equatorward)
            + self.barrier_mm * around.plateau_west;
        Air { wind, rain_mm: rain_mm * libm::expf(lift - sinking) }
    }
}

/// The compass bearing that the wind mostly comes from at a latitude, over the open sea.
pub(crate) fn prevailing_wind_deg(latitude_deg: f64) -> f64 {
    let belt = Belt::at(latitude_deg as f32);
    let winds = SEASONS.map(|sun| belt.air(sun, Surroundings::default()).wind);
    let Point { x, y } = winds.into_iter().fold(Point::default(), |sum, wind| sum + wind);
    libm::atan2(f64::from(-x), f64::from(y)).to_degrees().round().rem_euclid(360.0)
}

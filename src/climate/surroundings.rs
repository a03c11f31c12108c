//! How land and sea lie around each place, over thousands of kilometres.
//!
//! The sea is taken to surround a map that is not a planet, so all of this is next to nothing on a
//! small one. Only high ground of a continent's size counts, so one range acts mainly
//! nearby.

use super::lattice::{Beyond, Lattice};
use crate::grid::{Raster, smoothstep};

/// Coasts are blurred by this much first, so that no cape shows far inland.
const COAST_BLUR_KM: f32 = 240.0;
/// How far land counts along each of the four directions, and to either side of that line. These
/// shrink with the degrees of a smaller planet.
const WEST_KM: f32 = 2200.0;
const EAST_KM: f32 = 5050.0;
const MERIDIONAL_KM: f32 = 1900.0;
const BREADTH_KM: f32 = 1050.0;
/// The same for high ground.
const PLATEAU_EAST_KM: f32 = 3800.0;
const PLATEAU_WEST_KM: f32 = 1250.0;
const PLATEAU_MERIDIONAL_KM: f32 = 1450.0;
const PLATEAU_BREADTH_KM: f32 = 1350.0;
/// The mean heights over such a stretch at which it starts to count as a plateau, and counts fully.
const PLATEAU_M: [f32; 2] = [460.0, 1800.0];

/// What lies around one place. Each is from 0 to 1.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Surroundings {
    /// The shares of land in each direction.
    pub west: f32,
    pub east: f32,
    pub north: f32,
    pub south: f32,
    /// How much of a great plateau lies in each direction.
    pub plateau_west: f32,
    pub plateau_east: f32,
    pub plateau_north: f32,
    pub plateau_south: f32,
}

impl Surroundings {
    pub fn of(lattice: &Lattice) -> Raster<Self> {
        let scale = lattice.planet_scale;
        let rows = |field: &_, from, to| lattice.along_rows(field, [from, to], Beyond::Zero);
        let columns = |field: &_, from, to| lattice.along_columns(field, [from, to], Beyond::Zero);

        let land = lattice.around(&lattice.land, COAST_BLUR_KM * scale, Beyond::Zero);
        let belt = columns(&land, -BREADTH_KM * scale, BREADTH_KM * scale);
        let (west, east) = (rows(&belt, -WEST_KM * scale, 0.0), rows(&belt, 0.0, EAST_KM * scale));
        let strip = rows(&land, -BREADTH_KM * scale, BREADTH_KM * scale);
        let north = columns(&strip, -MERIDIONAL_KM * scale, 0.0);
        let south = columns(&strip, 0.0, MERIDIONAL_KM * scale);

        let belt_m = columns(&lattice.altitude_m, -PLATEAU_BREADTH_KM, PLATEAU_BREADTH_KM);
        let west_m = rows(&belt_m, -PLATEAU_WEST_KM, 0.0);
        let east_m = rows(&belt_m, 0.0, PLATEAU_EAST_KM);
        let strip_m = rows(&lattice.altitude_m, -PLATEAU_BREADTH_KM, PLATEAU_BREADTH_KM);
        let north_m = columns(&strip_m, -PLATEAU_MERIDIONAL_KM, 0.0);
        let south_m = columns(&strip_m, 0.0, PLATEAU_MERIDIONAL_KM);
        let plateau = |mean_m: f32| smoothstep(PLATEAU_M[0], PLATEAU_M[1], mean_m);

        Raster::from_fn(lattice.size, |x, y| Self {
            west: west[(x, y)],
            east: east[(x, y)],
            north: north[(x, y)],
            south: south[(x, y)],
            plateau_west: plateau(west_m[(x, y)]),
            plateau_east: plateau(east_m[(x, y)]),
            plateau_north: plateau(north_m[(x, y)]),
            plateau_south: plateau(south_m[(x, y)]),
        })
    }

    /// How much this is the western side of a continent, with an ocean before it.
    pub fn west_coast(self) -> f32 {
        self.east * (1.0 - self.west)
    }

    /// How much this is the eastern side.
    pub fn east_coast(self) -> f32 {
        self.west * (1.0 - self.east)
    }

    /// How much this is the middle.
    pub fn interior(self) -> f32 {
        self.west * self.east
    }
}

//! Rain from the winds of all seasons.
//!
//! Air takes up moisture over the sea and drops a little of it everywhere. Forced up a slope it
//! drops much more, and sinking behind a ridge hardly any. That is worked out once for a steady wind
//! from each of twelve directions. Each place and season then mixes those by its own wind rose.

use super::{
    circulation::{Belt, SEASONS},
    latitudes::by_latitude,
    lattice::Lattice,
    surroundings::Surroundings,
};
use crate::grid::{Point, Raster, Size, parallel};

const DIRECTIONS: usize = 12;
/// The first direction, unless a wind is chosen. The rest then mirror each other both ways.
const FIRST_DIRECTION_DEG: f64 = 255.0;
/// The share of the year in which the wind comes from any direction alike.
const VARIABLE_SHARE: f32 = 0.09;
/// Air that climbs this far drops all but 1/e of its moisture.
const MOISTURE_SCALE_HEIGHT_M: f32 = 1400.0;
/// The distance over which the sea refills the air.
const SEA_KM: f32 = 340.0;
/// Land gives back some of its rain, above all under forest. So far inland the air keeps this share
/// of its moisture, at each 10° of latitude, and it nears that share over this distance.
const INLAND_MOISTURE: [f32; 10] = [0.8, 0.85, 0.55, 0.35, 0.15, 0.35, 0.4, 0.4, 0.4, 0.3];
const LAND_KM: f32 = 420.0;
/// The most that a slope adds, in units of the rain on a windward plain, and the share of its
/// moisture that air must lose in a kilometre to add half of that.
const OROGRAPHIC_RAIN: f32 = 2.5;
const HALF_OROGRAPHIC_PER_KM: f32 = 0.007;
/// Sinking air clears: rain is divided by 1 plus this for each metre that it sinks in a kilometre.
const RAIN_SHADOW_KM_PER_M: f32 = 0.06;
/// The rain that comes whatever the wind, as a share of that on a windward plain.
const STORM_RAIN: f32 = 0.09;
/// Air flows over the broad shape of the land, and rain drifts as it falls. Both are smoothed over
/// so many cells, but no more than a distance.
const BLUR_CELLS: f32 = 1.7;
const MOST_BLUR_KM: f32 = 25.0;

/// A year's rain on the lattice. A chosen wind prevails everywhere and in every season.
pub(super) fn rain_mm(
    lattice: &Lattice,
    surroundings: &Raster<Surroundings>,
    wind_from_deg: Option<f64>,
) -> Raster<f32> {
    let size = lattice.size;
    let blur_km = (BLUR_CELLS * lattice.cell_height_km as f32).min(MOST_BLUR_KM);
    let ground_m = lattice.smoothed(&lattice.altitude_m, blur_km);
    let directions: [Point; DIRECTIONS] = std::array::from_fn(|n| {
        let from_deg = wind_from_deg.unwrap_or(FIRST_DIRECTION_DEG);
        let from = (from_deg + 360.0 * n as f64 / DIRECTIONS as f64).to_radians();
        Point::new(-libm::sin(from) as f32, libm::cos(from) as f32)
    });
    let rains = parallel::map(&directions, |&wind| advect(lattice, &ground_m, wind));

    let mut rain_mm = Raster::filled(size, 0.0);
    rain_mm.update_rows(&|y, row| {
        let belt = Belt::at(lattice.latitude_deg[y]);
        for (x, rain_mm) in row.iter_mut().enumerate() {
            let rains = std::array::from_fn(|n| rains[n][(x, y)]);
            for sun in SEASONS {
                let air = belt.air(sun, surroundings[(x, y)]);
                let wind = if wind_from_deg.is_some() { directions[0] } else { air.wind };
                let share = mixed(&rains, &directions, wind) + STORM_RAIN;
                *rain_mm += air.rain_mm * share / SEASONS.len() as f32;
            }
        }
    });
    lattice.smoothed(&rain_mm, blur_km)
}

/// The mean of the rains of all directions, by the wind rose around a mean wind. A steady wind
/// strays by about 28°.
#[inline]
fn mixed(rains: &[f32; DIRECTIONS], directions: &[Point; DIRECTIONS], wind: Point) -> f32 {
    let weights = directions.map(|way| (0..3).fold(1.0 + wind.dot(way), |it, _| it * it));
    let weighted = rains.iter().zip(weights).map(|(rain, weight)| rain * weight).sum::<f32>();
    (1.0 - VARIABLE_SHARE) * weighted / weights.iter().sum::<f32>()
        + VARIABLE_SHARE * rains.iter().sum::<f32>() / DIRECTIONS as f32
}

/// How the air of one cell follows from that of the cell before it in its row.
#[derive(Clone, Copy, Default)]
struct Step {
    /// Its moisture is `kept` times that cell's, plus `gained`.
    kept: f64,
    gained: f64,
    /// Its rain, for each unit of moisture.
    rain: f32,
}

/// The rain of one steady wind, in units of that on a windward plain. Air enters a map moist.
fn advect(lattice: &Lattice, ground_m: &Raster<f32>, wind: Point) -> Raster<f32> {
    let size = lattice.size;
    let downwind = |side: usize, is_forward: bool| {
        Vec::from_iter((0..side).map(|step| if is_forward { step } else { side - 1 - step }))
    };
    let (columns, rows) =
        (downwind(size.width(), wind.x > 0.0), downwind(size.height(), wind.y > 0.0));
    let mut rain = Raster::filled(size, 0.0);
    let mut moisture = vec![1.0_f32; size.width()];
    let mut steps = vec![Step::default(); size.width()];
    for (j, &y) in rows.iter().enumerate() {
        // A cell's air is a mix of its two upwind neighbours', so a sweep from that corner has both.
        let from_x = wind.x.abs() / lattice.cell_width_km[y] as f32;
        let from_y = wind.y.abs() / lattice.cell_height_km as f32;
        let (across, step_km) = (from_x / (from_x + from_y), 1.0 / (from_x + from_y));
        let inland = by_latitude(&INLAND_MOISTURE, lattice.latitude_deg[y]);
        let (row_m, row_before_m) = (ground_m.row(y), ground_m.row(rows[j.saturating_sub(1)]));
        let mut before_m = row_m[columns[if size.wraps() { size.width() - 1 } else { 0 }]];
        for (step, &x) in steps.iter_mut().zip(&columns) {
            let upwind_m = across * before_m + (1.0 - across) * row_before_m[x];
            let climb_m_per_km = (row_m[x] - upwind_m) / step_km;
            before_m = row_m[x];

            let loss_per_km = climb_m_per_km.max(0.0) / MOISTURE_SCALE_HEIGHT_M;
            let land = lattice.land[(x, y)];
            let (from_sea, from_land) = ((1.0 - land) * step_km / SEA_KM, land * step_km / LAND_KM);
            let left = 1.0 / (1.0 + loss_per_km * step_km + from_sea + from_land);
            let gained = (1.0 - across) * moisture[x] + from_sea + from_land * inland;
            let shadow = 1.0 + RAIN_SHADOW_KM_PER_M * (-climb_m_per_km).max(0.0);
            let orographic = OROGRAPHIC_RAIN * loss_per_km / (loss_per_km + HALF_OROGRAPHIC_PER_KM);
            *step = Step {
                kept: f64::from(left * across),
                gained: f64::from(left * gained),
                rain: 1.0 / shadow + orographic,
            };
        }
        let mut air = entering(size, &steps);
        for (step, &x) in steps.iter().zip(&columns) {
            air = step.kept * air + step.gained;
            (moisture[x], rain[(x, y)]) = (air as f32, air as f32 * step.rain);
        }
    }
    rain
}

/// The moisture that enters a row. On a planet it is that which comes back the same after one lap.
fn entering(size: Size, steps: &[Step]) -> f64 {
    if !size.wraps() {
        return 1.0;
    }
    let lap = |(kept, gained), step: &Step| (kept * step.kept, gained * step.kept + step.gained);
    let (kept, gained) = steps.iter().fold((1.0, 0.0), lap);
    (gained / (1.0 - kept).max(f64::EPSILON)).min(1.0)
}

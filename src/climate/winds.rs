//! Rain and evaporation under a prevailing wind.
//!
//! Air takes up moisture over the sea and drops a little of it everywhere. Forced up a slope it
//! drops much more, and sinking behind a ridge hardly any. Weather is broad, so all this is worked
//! out on one small grid.

use super::ClimateSettings;
use crate::grid::{Frame, Raster, parallel};

/// The cells on the longer side of that grid, unless they would be smaller than weather is: one
/// valley has one climate.
const SIDE: usize = 160;
const LEAST_CELL_M: f64 = 1200.0;
/// Each wind as degrees off the prevailing one, with its share of the year.
const WINDS: [(f64, f32); 7] = [
    (0.0, 0.32),
    (-17.0, 0.2),
    (19.0, 0.2),
    (-48.0, 0.11),
    (52.0, 0.11),
    (-130.0, 0.03),
    (140.0, 0.03),
];
/// Air that climbs this far drops all but 1/e of its moisture.
const MOISTURE_SCALE_HEIGHT_M: f32 = 1250.0;
/// The distances over which air dries out above a plain, and is refilled by the sea and by land.
const DRYING_KM: f32 = 500.0;
const SEA_KM: f32 = 60.0;
const LAND_KM: f32 = 1500.0;
/// The most that a slope adds, in units of the rain on a windward plain, and the share of its
/// moisture that air must lose in a kilometre to add half of that.
const OROGRAPHIC_RAIN: f32 = 2.5;
const HALF_OROGRAPHIC_PER_KM: f32 = 0.02;
/// Sinking air clears: rain is divided by 1 plus this for each metre that it sinks in a kilometre.
const RAIN_SHADOW_KM_PER_M: f32 = 0.06;
/// The rain that comes whatever the wind, as a share of that on a windward plain.
const STORM_RAIN: f32 = 0.08;
/// Rounds of blur. Air flows over the broad shape of the land, and rain drifts as it falls.
const GROUND_BLUR: usize = 3;
const RAIN_BLUR: usize = 4;
/// Potential evaporation grows with the degrees above this temperature, and counts at least a few.
const EVAPORATION_ZERO_C: f32 = -14.0;
const LEAST_EVAPORATION_DEGREES: f32 = 2.0;
/// It is multiplied by `OVERCAST + SUNSHINE / (CLOUD_RAIN + rain)`, with the mean rain as 1, since
/// dry country has clear skies. That is about three times as much in a desert as in the wettest
/// place.
const OVERCAST: f32 = 0.6;
const SUNSHINE: f32 = 0.8;
const CLOUD_RAIN: f32 = 0.6;
/// No cell gets more rain than about the wettest place on Earth, or loses more than the laws allow.
const MOST_RAIN_MM: f32 = 20_000.0;
const MOST_EVAPORATION_MM: f32 = 5_000.0;

/// Rain and evaporation, whose means over the land are those of the settings.
pub(super) fn weather(
    frame: &Frame,
    altitude_m: &Raster<f32>,
    temperature_c: &Raster<f32>,
    settings: &ClimateSettings,
) -> (Raster<f32>, Raster<f32>) {
    let [width_m, height_m] = frame.extent_m();
    let side = SIDE.min((width_m.max(height_m) / LEAST_CELL_M) as usize);
    let (size, coarse) = (frame.size(), frame.size().with_longer_side(side));
    let ground_m = altitude_m.resampled(coarse).map(|altitude_m| altitude_m.max(0.0));
    let is_land = ground_m.map(|altitude_m| altitude_m > 0.0);
    let ground_m = ground_m.blurred(GROUND_BLUR);
    let cell_km =
        [width_m / coarse.width() as f64, height_m / coarse.height() as f64].map(|m| m / 1000.0);
    let rains: Vec<_> = parallel::map(WINDS.iter(), |(off_deg, _)| {
        advect(&ground_m, &is_land, cell_km, settings.wind_from_deg + off_deg)
    });
    let year =
        |x, y| rains.iter().zip(WINDS).map(|(rain, (_, share))| rain[(x, y)] * share).sum::<f32>();

    let rain = Raster::from_fn(coarse, year).blurred(RAIN_BLUR).map(|rain| rain + STORM_RAIN);
    let rain = with_mean(rain, &is_land, 1.0);

    let coarse_c = temperature_c.resampled(coarse);
    let potential_evaporation = coarse_c.zip_map(&rain, |celsius, rain| {
        let degrees = (celsius - EVAPORATION_ZERO_C).max(LEAST_EVAPORATION_DEGREES);
        degrees * (OVERCAST + SUNSHINE / (CLOUD_RAIN + rain))
    });
    let evaporation_mm = with_mean(potential_evaporation, &is_land, settings.evaporation_mm as f32);

    let on_map = |field: &Raster<f32>, factor: f32, most: f32| {
        let at = |x, y| (factor * field.sample_share(size.share(x, y))).min(most);
        Raster::from_fn(size, |x, y| if altitude_m[(x, y)].is_nan() { f32::NAN } else { at(x, y) })
    };
    let rain_mm = on_map(&rain, settings.rain_mm as f32, MOST_RAIN_MM);
    (rain_mm, on_map(&evaporation_mm, 1.0, MOST_EVAPORATION_MM))
}

/// Scales a field to a mean over the land, or over everything if there is no land.
fn with_mean(field: Raster<f32>, is_land: &Raster<bool>, mean: f32) -> Raster<f32> {
    let has_land = is_land.values().contains(&true);
    let values =
        field.values().iter().zip(is_land.values()).filter(|(_, land)| **land || !has_land);
    let (sum, count) =
        values.fold((0.0, 0.0), |(sum, count), (&value, _)| (sum + f64::from(value), count + 1.0));
    field.map(|value| value * mean * (count / sum) as f32)
}

/// The rain of one steady wind, in any unit.
fn advect(
    ground_m: &Raster<f32>,
    is_land: &Raster<bool>,
    cell_km: [f64; 2],
    from_deg: f64,
) -> Raster<f32> {
    let size = ground_m.size();
    let (east, south) = (-libm::sin(from_deg.to_radians()), libm::cos(from_deg.to_radians()));
    // A cell's air is a mix of its two upwind neighbours', so a sweep from that corner has both.
    let (from_x, from_y) = (east.abs() / cell_km[0], south.abs() / cell_km[1]);
    let (across, step_km) = ((from_x / (from_x + from_y)) as f32, (1.0 / (from_x + from_y)) as f32);
    let downwind =
        |step: usize, side: usize, forward: bool| if forward { step } else { side - 1 - step };
    let (column, row) =
        (|i| downwind(i, size.width(), east > 0.0), |j| downwind(j, size.height(), south > 0.0));

    let (mut moisture, mut rain) = (Raster::filled(size, 1.0_f32), Raster::filled(size, 0.0));
    for (i, j) in (0..size.height()).flat_map(|j| (0..size.width()).map(move |i| (i, j))) {
        let here = (column(i), row(j));
        let upwind = |field: &Raster<f32>| {
            across * field[(column(i.saturating_sub(1)), here.1)]
                + (1.0 - across) * field[(here.0, row(j.saturating_sub(1)))]
        };
        let climb_m_per_km = (ground_m[here] - upwind(ground_m)) / step_km;
        let shadow = 1.0 + RAIN_SHADOW_KM_PER_M * (-climb_m_per_km).max(0.0);
        let loss_per_km = climb_m_per_km.max(0.0) / MOISTURE_SCALE_HEIGHT_M;
        let left = upwind(&moisture) / (1.0 + (loss_per_km + 1.0 / DRYING_KM) * step_km);
        let refill = step_km / (step_km + if is_land[here] { LAND_KM } else { SEA_KM });
        moisture[here] = left + (1.0 - left) * refill;
        let orographic = OROGRAPHIC_RAIN * loss_per_km / (loss_per_km + HALF_OROGRAPHIC_PER_KM);
        rain[here] = left * (1.0 / shadow + orographic);
    }
    rain
}

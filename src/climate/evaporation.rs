//! Potential evaporation, and the runoff that it leaves.

use super::temperature::MARITIME_SUMMER_C;

/// Potential evaporation grows by so much a year with each degree above this temperature, and counts
/// at least a few.
const MM_PER_DEGREE: f32 = 32.0;
const ZERO_C: f32 = -14.0;
const LEAST_DEGREES: f32 = 2.0;
/// A summer that is hotter than by the sea counts for this share of its excess.
const SUMMER_SHARE: f32 = 0.05;
/// It is multiplied by `OVERCAST + SUNSHINE_MM / (CLOUD_MM + rain)`, since dry country has clear
/// skies. That is about three times as much in a desert as in the wettest place.
const OVERCAST: f32 = 0.6;
const SUNSHINE_MM: f32 = 800.0;
const CLOUD_MM: f32 = 600.0;

/// What open water would lose in a year.
#[inline]
pub(super) fn potential_mm(year_c: f32, summer_c: f32, rain_mm: f32) -> f32 {
    let excess_c = (summer_c - year_c - MARITIME_SUMMER_C).max(0.0);
    let degrees = (year_c + SUMMER_SHARE * excess_c - ZERO_C).max(LEAST_DEGREES);
    MM_PER_DEGREE * degrees * (OVERCAST + SUNSHINE_MM / (CLOUD_MM + rain_mm))
}

/// The rain that land does not give back to the air, by the Turc-Pike curve.
#[inline]
pub(super) fn runoff_mm(rain_mm: f32, evaporation_mm: f32) -> f32 {
    rain_mm
        - rain_mm * evaporation_mm
            / (rain_mm * rain_mm + evaporation_mm * evaporation_mm).sqrt().max(1e-3)
}

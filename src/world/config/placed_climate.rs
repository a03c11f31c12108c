//! The checks of `[[place.climate]]`.

use super::{
    ConfigError,
    placed::{Entry, MOST_PLACED},
};
use crate::{climate::PlacedClimate, hydro::MAX_RAIN_MM};

const RADIUS_KM: [f64; 2] = [0.01, 10_000.0];
const RAIN_FACTOR: [f64; 2] = [0.0, 100.0];
const WARMER_C: [f64; 2] = [-60.0, 60.0];

pub(super) fn check(index: usize, placed: &PlacedClimate) -> Result<(), ConfigError> {
    let &PlacedClimate { at, radius_km, ref outline, biome, rain_mm, rain_factor, warmer_c } =
        placed;
    let entry = Entry::new("place.climate", index)?;
    match at {
        None if outline.is_empty() => {
            entry.refuse("at", "is needed: give either `at` or `outline`")
        }
        Some(_) if !outline.is_empty() => {
            entry.refuse("outline", "cannot be used with `at`: choose one")
        }
        Some(at) => entry.position("at", &at),
        None if !(3..=MOST_PLACED).contains(&outline.len()) => {
            entry.refuse("outline", format!("needs 3 to {MOST_PLACED} points"))
        }
        None if radius_km.is_some() => {
            entry.refuse("radius_km", "goes with `at`: an outline has its own size")
        }
        None => outline.iter().try_for_each(|at| entry.position("outline", at)),
    }?;
    if biome.is_none() && rain_mm.or(rain_factor).or(warmer_c).is_none() {
        entry.refuse(
            "biome",
            "is needed, or this changes nothing: give it, `rain_mm`, `rain_factor` or `warmer_c`",
        )?;
    }
    if rain_mm.is_some() && rain_factor.is_some() {
        entry.refuse("rain_factor", "cannot be used with `rain_mm`: choose one")?;
    }
    entry.value("radius_km", radius_km, RADIUS_KM)?;
    entry.value("rain_mm", rain_mm, [0.0, MAX_RAIN_MM.into()])?;
    entry.value("rain_factor", rain_factor, RAIN_FACTOR)?;
    entry.value("warmer_c", warmer_c, WARMER_C)
}

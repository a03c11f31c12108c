//! From a file's numbers to metres.

use std::sync::atomic::{AtomicBool, Ordering};

use rayon::prelude::*;

use super::{Contents, Scale, Unit};
use crate::{formats::geotiff::keys::FOOT_M, grid::Raster};

/// From black to white, unless the user says otherwise.
const DEFAULT_RELIEF_M: f32 = 2000.0;
/// Beyond the highest mountain of Mars.
const FARTHEST_M: f32 = 30_000.0;
/// Values that surveys use for no-data, often without saying so.
const NO_DATA_CODES: [f32; 11] = [
    -999999.0, -99999.0, -32768.0, -32767.0, -9999.9, -9999.0, -999.0, 9999.0, 32767.0, 65535.0,
    99999.0,
];
/// How far such a code must lie from every other value, so that a real trench is safe.
const CODE_GAP: f32 = 500.0;

/// Reads pixels as greys, and notices if one has a colour.
pub struct Greys {
    is_colour: bool,
    has_alpha: bool,
    tolerance: f32,
    found_colour: AtomicBool,
}

impl Greys {
    pub fn new(is_colour: bool, has_alpha: bool, white: f32) -> Self {
        // A paint program's colour profile leaves greys a shade or two apart.
        Self { is_colour, has_alpha, tolerance: white / 64.0, found_colour: false.into() }
    }

    #[inline]
    pub fn value(&self, bands: &[f32]) -> f32 {
        if self.has_alpha && bands[bands.len() - 1] == 0.0 {
            return f32::NAN;
        }
        if self.is_colour && bands[1..3].iter().any(|b| (b - bands[0]).abs() > self.tolerance) {
            self.found_colour.store(true, Ordering::Relaxed);
        }
        bands[0]
    }

    pub fn finish(self) -> Result<(), String> {
        if self.found_colour.into_inner() {
            return Err(
                "is in colour, so it does not say which land is higher: save it in greys, \
                        or decode Terrain-RGB and Terrarium tiles to a GeoTIFF"
                    .into(),
            );
        }
        Ok(())
    }
}

/// Takes out the well-known codes for no-data that stand far apart from the heights.
pub fn drop_undeclared_no_data(contents: &mut Contents) {
    if !matches!(contents.unit, Unit::Heights { .. }) {
        return;
    }
    while let Some((low, high)) = contents.values.range().filter(|(low, high)| low < high) {
        let values = contents.values.values_mut();
        let is_code = |&code: &f32| {
            let is_near = |&value: &f32| value != code && (value - code).abs() < CODE_GAP;
            NO_DATA_CODES.contains(&code) && !values.par_iter().any(is_near)
        };
        let is_type_limit = |value: f32| value.is_finite() && value.abs() >= i32::MAX as f32;
        let found = [low, high].into_iter().find(|end| is_type_limit(*end) || is_code(end));
        let Some(code) = found else { return };
        let matches = |value: f32| value == code || is_type_limit(code) && is_type_limit(value);
        values.par_iter_mut().filter(|value| matches(**value)).for_each(|value| *value = f32::NAN);
        contents
            .assumed
            .push(format!("Took {code:?} for no-data, which the file does not declare."));
    }
}

/// Converts the values, and refuses any that no land has.
pub fn to_metres(contents: &mut Contents, scale: &Scale) -> Result<(), String> {
    let Contents { values, unit, keys, assumed, .. } = contents;
    refuse_beyond(values, f32::MAX)?;
    match *unit {
        Unit::OurMetres => {}
        Unit::Shades(white) => {
            let default_min = scale.max_m.filter(|&max| max <= 0.0).map(|m| m - DEFAULT_RELIEF_M);
            let min = scale.min_m.or(default_min).unwrap_or(0.0);
            let max = scale.max_m.unwrap_or(min + DEFAULT_RELIEF_M);
            if scale.min_m.is_none() || scale.max_m.is_none() {
                assumed.push(format!(
                    "Took black for {min} m and white for {max} m: set heightmap.min_m and \
                     heightmap.max_m."
                ));
            }
            stretch(values, (0.0, white), (min, max))?;
        }
        Unit::Heights { scale, offset, unit_m } => {
            let in_feet = keys.linear_unit_m().ok().filter(|unit| (unit - FOOT_M).abs() < 1e-3);
            if unit_m.is_none() && in_feet.is_some() {
                assumed.push(
                    "Took the heights for feet, like the coordinates: set heightmap.min_m and \
                     heightmap.max_m if they are not."
                        .into(),
                );
            }
            let unit_m = unit_m.or(in_feet).unwrap_or(1.0);
            rescale(values, scale * unit_m, offset * unit_m);
        }
    }
    let (low, high) = values.range().ok_or("holds only no-data")?;
    if !matches!(unit, Unit::Shades(_)) && (scale.min_m.is_some() || scale.max_m.is_some()) {
        let (min, max) = (scale.min_m.unwrap_or(low), scale.max_m.unwrap_or(high));
        assumed.push(format!(
            "Stretched the file's heights, {low} to {high} m, to {min} to {max} m, because \
             heightmap.min_m or heightmap.max_m is set."
        ));
        stretch(values, (low, high), (min, max))?;
    }
    refuse_beyond(values, FARTHEST_M)
}

fn stretch(
    values: &mut Raster<f32>,
    from: (f32, f32),
    (min, max): (f32, f32),
) -> Result<(), String> {
    if !(min < max && (max - min).is_finite()) {
        return Err(format!(
            "its heights would run from {min} to {max} m: set heightmap.min_m below heightmap.max_m"
        ));
    }
    let [low, high, min, max] = [from.0, from.1, min, max].map(f64::from);
    // Dividing last keeps a height exact wherever it is a whole number, as sea level is.
    let height = |value: f64| (min * (high - value) + max * (value - low)) / (high - low);
    values.update(|_, _, value| {
        *value = if low < high {
            height(f64::from(*value)) as f32
        } else {
            *value - low as f32 + min as f32
        };
    });
    Ok(())
}

fn rescale(values: &mut Raster<f32>, factor: f64, offset: f64) {
    if (factor, offset) != (1.0, 0.0) {
        values.update(|_, _, value| *value = (f64::from(*value) * factor + offset) as f32);
    }
}

fn refuse_beyond(values: &Raster<f32>, limit: f32) -> Result<(), String> {
    let rows = values.values().par_chunks(values.size().width());
    let is_beyond = |value: &f32| value.abs() > limit;
    let Some(y) = rows.position_first(|row| row.iter().any(is_beyond)) else { return Ok(()) };
    let x = values.row(y).iter().position(is_beyond).unwrap_or(0);
    Err(format!(
        "column {x}, row {y} is {:?} m high, and no land is beyond ±{FARTHEST_M} m: declare that \
         value as no-data, or set heightmap.min_m and heightmap.max_m if the unit is not metres",
        values[(x, y)]
    ))
}

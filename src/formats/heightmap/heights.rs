//! From a file's numbers to metres.

use super::{Contents, ShadeScale, Unit};
use crate::{
    formats::{
        crs::{self, Vertical},
        geotiff::keys::FOOT_M,
    },
    grid::Raster,
    world::config::HeightmapSettings,
};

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

/// Takes out the well-known codes for no-data that stand far apart from the heights.
pub fn drop_undeclared_no_data(contents: &mut Contents) {
    if !matches!(contents.unit, Unit::Heights { .. }) {
        return;
    }
    while let Some((low, high)) = contents.values.range().filter(|(low, high)| low < high) {
        let values = contents.values.values_mut();
        let is_code = |&code: &f32| {
            let is_near = |&value: &f32| value != code && (value - code).abs() < CODE_GAP;
            NO_DATA_CODES.contains(&code) && !values.iter().any(is_near)
        };
        let is_type_limit = |value: f32| value.is_finite() && value.abs() >= i32::MAX as f32;
        let found = [low, high].into_iter().find(|end| is_type_limit(*end) || is_code(end));
        let Some(code) = found else { return };
        let matches = |value: f32| value == code || is_type_limit(code) && is_type_limit(value);
        values.iter_mut().filter(|value| matches(**value)).for_each(|value| *value = f32::NAN);
        contents
            .assumed
            .push(format!("Took {code:?} for no-data, which the file does not declare."));
    }
}

/// Converts the values, and refuses any that no land has. Returns the scale of a picture's shades
/// if the height of black had to be assumed.
pub fn to_metres(
    contents: &mut Contents,
    settings: &HeightmapSettings,
) -> Result<Option<ShadeScale>, String> {
    refuse_beyond(&contents.values, f32::MAX)?;
    contents.values.range().ok_or("holds only no-data")?;
    let given_m = [settings.min_m, settings.max_m].map(|height| height.map(|height| height as f32));
    let assumed_shades = match contents.unit {
        Unit::Shades { white, range_m } if settings.unit_m.is_none() => {
            let stated_m = [0, 1].map(|end| given_m[end].or(range_m.map(|range| range[end])));
            let scale = shades_to_metres(contents, white, stated_m)?;
            // Where white is as many metres as it has shades, the shades are true elevations.
            (stated_m[0].is_none() && stated_m[1] != Some(white)).then_some(scale)
        }
        _ => heights_to_metres(contents, settings.unit_m, given_m).map(|()| None)?,
    };
    refuse_beyond(&contents.values, FARTHEST_M).map(|()| assumed_shades)
}

/// Applies the file's scale, offset and unit, and then any range that the user gave.
fn heights_to_metres(
    contents: &mut Contents,
    given_unit_m: Option<f64>,
    given_m: [Option<f32>; 2],
) -> Result<(), String> {
    let [scale, offset] = match contents.unit {
        Unit::Heights { scale, offset } => [scale, offset],
        _ => [1.0, 0.0],
    };
    let unit_m = given_unit_m.map_or_else(|| own_unit_m(contents, [scale, offset]), Ok)?;
    rescale(&mut contents.values, scale * unit_m, offset * unit_m);

    let (low, high) =
        contents.values.range().ok_or("has a scale or an offset that is not a number")?;
    if given_m != [None; 2] {
        let (min, max) = (given_m[0].unwrap_or(low), given_m[1].unwrap_or(high));
        contents.assumed.push(format!(
            "Stretched the file's heights, {low} to {high} m, to {min} to {max} m, because \
             heightmap.min_m or heightmap.max_m is set."
        ));
        stretch(&mut contents.values, (low, high), (min, max))?;
    }
    Ok(())
}

/// Gives black and white their stated heights, or else the default ones.
fn shades_to_metres(
    contents: &mut Contents,
    white: f32,
    [min_m, max_m]: [Option<f32>; 2],
) -> Result<ShadeScale, String> {
    let default_min = max_m.filter(|&max| max <= 0.0).map(|max| max - DEFAULT_RELIEF_M);
    let min = min_m.or(default_min).unwrap_or(0.0);
    let max = max_m.unwrap_or(min + DEFAULT_RELIEF_M);
    if min_m.is_none() || max_m.is_none() {
        contents.assumed.push(format!(
            "Took black for {min} m and white for {max} m: set heightmap.min_m and heightmap.max_m."
        ));
    }
    stretch(&mut contents.values, (0.0, white), (min, max))?;
    let [black_m, white_m] = [min, max].map(f64::from);
    Ok(ShadeScale { black_m, step_m: (white_m - black_m) / f64::from(white) })
}

/// The metres in a unit of the file's heights, which is negative if they are depths.
fn own_unit_m(contents: &mut Contents, [scale, offset]: [f64; 2]) -> Result<f64, String> {
    match contents.vertical {
        _ if contents.unit == Unit::OurMetres => Ok(1.0),
        Vertical::Up(unit_m) => Ok(unit_m),
        Vertical::Down(unit_m) => {
            // Many surveys name a system of depths, and yet store the sea floor below 0.
            let (low, high) = contents.values.range().unwrap_or_default();
            let are_depths = f64::from(low + high) / 2.0 * scale + offset > 0.0;
            contents.assumed.push(format!(
                "The file's vertical axis points down. Took its values for {}: set heightmap.unit_m \
                 to {} if they are not.",
                if are_depths { "depths" } else { "heights, since they are mostly negative" },
                if are_depths { unit_m } else { -unit_m }
            ));
            Ok(if are_depths { -unit_m } else { unit_m })
        }
        Vertical::Unknown(code) => Err(format!(
            "its heights are in EPSG:{code}, which is not a known vertical system or unit: set \
             heightmap.unit_m to the metres in one of its units"
        )),
        Vertical::Unstated => {
            let foot_m =
                crs::linear_unit_m(&contents.keys).filter(|unit| (unit - FOOT_M).abs() < 1e-3);
            if foot_m.is_some() {
                contents.assumed.push(
                    "Took the heights for feet, like the coordinates: set heightmap.unit_m to 1 if \
                     they are metres."
                        .into(),
                );
            }
            Ok(foot_m.unwrap_or(1.0))
        }
    }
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
        values.update(|_, _, value| *value = (f64::from(*value) * factor + offset) as f32 + 0.0);
    }
}

fn refuse_beyond(values: &Raster<f32>, limit: f32) -> Result<(), String> {
    let mut rows = values.values().chunks(values.size().width());
    let is_beyond = |value: &f32| value.abs() > limit;
    let Some(y) = rows.position(|row| row.iter().any(is_beyond)) else { return Ok(()) };
    let x = values.row(y).iter().position(is_beyond).unwrap_or(0);
    Err(format!(
        "column {x}, row {y} is {:?} m high, and no land is beyond ±{FARTHEST_M} m: declare that \
         value as no-data, or set heightmap.unit_m if the unit is not metres",
        values[(x, y)]
    ))
}

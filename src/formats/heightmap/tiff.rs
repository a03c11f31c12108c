//! GeoTIFF, and plain TIFF as terrain editors write it.

use super::{Contents, Input, Unit, colours::PixelReader};
use crate::{
    formats::{
        crs::{self, Vertical},
        gdal,
        geotiff::{
            Sample, Tiff,
            keys::{self, FOOT_M, SURVEY_FOOT_M},
        },
    },
    grid::Raster,
};

pub fn read(input: Input) -> Result<Contents, String> {
    let mut tiff = Tiff::open(input.path)?;
    let (transform, keys) = (tiff.transform()?, tiff.keys()?);
    let unit = stated_unit(&mut tiff, keys.has(keys::VERTICAL_CRS))?;
    let (keys, vertical) = crs::split(keys);
    let mut contents = Contents { transform, keys, ..read_pixels(&mut tiff, input)? };
    let Unit::Shades { white, .. } = contents.unit else {
        // The colours were a tile's heights.
        return Ok(contents);
    };
    contents.vertical = band_unit(&mut tiff, vertical, &mut contents.assumed)?;
    let states_nothing = unit == Unit::HEIGHTS && contents.vertical == Vertical::Unstated;
    if !(states_nothing && transform.is_none() && is_picture(&contents.values, tiff.sample)) {
        contents.unit = unit;
    } else if tiff.is_white_zero() {
        contents.values.update(|_, _, shade| *shade = white - *shade);
    }
    Ok(contents)
}

fn read_pixels(tiff: &mut Tiff, input: Input) -> Result<Contents, String> {
    let no_data = tiff.no_data()?;
    if no_data.is_none() && tiff.has_mask()? {
        let command = gdal::command(gdal::WARP, input.path);
        return Err(format!(
            "marks no-data with a mask band, which cannot be read: convert it with {command}"
        ));
    }
    let palette = tiff.palette()?.map(|palette| greys(&palette, input)).transpose()?;
    (input.admit)(tiff.size)?;

    let (is_colour, has_alpha) = (tiff.is_colour(), tiff.has_alpha()?);
    let white = if palette.is_some() { 255.0 } else { white(tiff.sample).unwrap_or(1.0) };
    let reader = PixelReader::new(is_colour, has_alpha, white, input.settings.encoding);
    let data_bands = if is_colour { 3 } else { 1 };
    let mut values = tiff.pixels(|bands| {
        let is_no_data = bands[..data_bands].iter().all(|&band| Some(band) == no_data);
        if is_no_data { f32::NAN } else { reader.value(bands) }
    })?;
    if let Some(greys) = palette {
        let grey = |index: f32| greys.get(index as usize).filter(|_| !index.is_nan());
        values.update(|_, _, value| *value = grey(*value).copied().unwrap_or(f32::NAN));
    }
    let mut contents = reader.finish(values)?;
    if !is_colour && tiff.bands > 1 + usize::from(has_alpha) {
        contents
            .assumed
            .push(format!("Took the first of the {} bands for the heights.", tiff.bands));
    }
    Ok(contents)
}

/// The shade of each entry of a palette, which must have no colours.
fn greys(palette: &[[u8; 3]], input: Input) -> Result<Vec<f32>, String> {
    if palette.iter().any(|&[red, green, blue]| red != green || red != blue) {
        return Err(format!(
            "has a palette of colours, which does not say which land is higher. If the values under \
             it are the heights, {}. If redder is higher, convert it with {}",
            input.convert(),
            gdal::command("gdal_translate -expand gray", input.path)
        ));
    }
    Ok(palette.iter().map(|colour| colour[0].into()).collect())
}

/// Full white, for the types that pictures come in.
fn white(sample: Sample) -> Option<f32> {
    match sample {
        Sample::Unsigned(8) => Some(255.0),
        Sample::Unsigned(16) => Some(65535.0),
        Sample::Float(_) => Some(1.0),
        _ => None,
    }
}

/// Whether the values of a TIFF that lies nowhere are shades rather than metres.
fn is_picture(values: &Raster<f32>, sample: Sample) -> bool {
    const ABOVE_EVEREST_M: f32 = 9000.0;
    match sample {
        Sample::Unsigned(8) => true,
        Sample::Unsigned(16) => values.range().is_some_and(|(_, high)| high > ABOVE_EVEREST_M),
        Sample::Float(_) => Unit::of_floats(values) != Unit::HEIGHTS,
        _ => false,
    }
}

/// The scale and the offset, which GDAL keeps in its metadata or, if the file has a vertical
/// system, in the z of the tags that place it.
fn stated_unit(tiff: &mut Tiff, has_vertical_system: bool) -> Result<Unit, String> {
    if tiff.is_our_layer() {
        return Ok(Unit::OurMetres);
    }
    let mut number = |role: &str| match tiff.band_metadata(role)? {
        None => Ok(None),
        Some(text) => {
            text.parse().map(Some).map_err(|_| format!("its {role} {text:?} is not a number"))
        }
    };
    let [scale, offset] = match [number("scale")?, number("offset")?] {
        [None, None] if has_vertical_system => tiff.z_scale_and_offset()?,
        [scale, offset] => [scale.unwrap_or(1.0), offset.unwrap_or(0.0)],
    };
    Ok(Unit::Heights { scale, offset })
}

/// The unit that GDAL's metadata gives the band, which overrules that of the vertical system.
fn band_unit(
    tiff: &mut Tiff,
    system: Vertical,
    assumed: &mut Vec<String>,
) -> Result<Vertical, String> {
    let name = tiff.band_metadata("unittype")?.unwrap_or_default();
    let unit_m = match name.to_lowercase().replace("meter", "metre").trim_end_matches('s') {
        "m" | "metre" => 1.0,
        "dm" | "decimetre" => 0.1,
        "cm" | "centimetre" => 0.01,
        "mm" | "millimetre" => 0.001,
        "km" | "kilometre" => 1000.0,
        "ft" | "foot" | "feet" | "international foot" => FOOT_M,
        "us survey foot" | "us survey feet" | "us-ft" | "ftu" | "foot_u" => SURVEY_FOOT_M,
        unknown => {
            if !unknown.is_empty() && system == Vertical::Unstated {
                assumed.push(format!("The heights have the unknown unit {name:?}, which was ignored: set heightmap.unit_m."));
            }
            return Ok(system);
        }
    };
    Ok(if matches!(system, Vertical::Down(_)) {
        Vertical::Down(unit_m)
    } else {
        Vertical::Up(unit_m)
    })
}

//! SRTM `.hgt`: one degree square of big-endian metres, placed by its name.

use super::{Contents, Input, Keys, Transform, Unit, raw::read_samples, raw_sample::Sample};
use crate::{
    formats::geotiff::keys::WGS_84,
    world::config::{ByteOrder, SampleType},
};

/// How many times wider than high a cell is in degrees. Tiles toward the poles have fewer columns.
const CELL_ASPECTS: [u64; 7] = [1, 2, 3, 4, 5, 6, 10];

pub fn read(input: Input) -> Result<Contents, String> {
    let width = input.settings.width.or_else(|| tile_width(input.bytes)).ok_or_else(|| {
        format!(
            "its {} bytes are not a tile of 16-bit values, such as 1201 × 1201 or 1801 × 3601: it is \
             cut short, or needs heightmap.width",
            input.bytes
        )
    })?;
    let mut values = read_samples(input, Sample(SampleType::I16, ByteOrder::Big), width)?;
    values.update(|_, _, value| {
        if *value == f32::from(i16::MIN) {
            *value = f32::NAN;
        }
    });
    let size = values.size();
    let step = [size.width(), size.height()].map(|samples| 1.0 / (samples - 1) as f64);
    let mut contents = Contents::unplaced(values, Unit::HEIGHTS);
    let name = input.path.file_name().unwrap_or_default().to_string_lossy().to_uppercase();
    match name.as_bytes().windows(7).find_map(south_west) {
        Some([west, south]) => {
            // The outer samples lie on the whole degrees.
            let corner = [west - step[0] / 2.0, south + 1.0 + step[1] / 2.0];
            contents.transform = Some(Transform { corner, step: [step[0], -step[1]] });
            contents.keys = Keys::geographic(WGS_84);
        }
        None => contents.assumed.push(
            "The name does not say where the tile lies, as N44W072.hgt does: give it its own name \
             back to place and scale it."
                .into(),
        ),
    }
    Ok(contents)
}

/// The samples in a row of the tile that has this length.
fn tile_width(bytes: u64) -> Option<usize> {
    CELL_ASPECTS.into_iter().find_map(|aspect| {
        let cells = (bytes / 2 / aspect).isqrt() - u64::from(aspect == 1 && bytes > 1);
        // The standard tiles have whole minutes of cells, which a file that is cut short has not.
        let is_standard = aspect == 1 || cells.is_multiple_of(60);
        (is_standard && (cells + 1) * (cells * aspect + 1) * 2 == bytes)
            .then_some(cells as usize + 1)
    })
}

/// The longitude and latitude in a name such as `N44W072`.
fn south_west(name: &[u8]) -> Option<[f64; 2]> {
    let degrees = |text: &[u8], signs: [u8; 2]| {
        let sign = [1, -1][signs.iter().position(|&sign| sign == text[0])?];
        let digit = |sum, &byte: &u8| Some(sum * 10 + char::from(byte).to_digit(10)? as i32);
        Some(sign * text[1..].iter().try_fold(0, digit)?)
    };
    let (south, west) = (degrees(&name[..3], *b"NS")?, degrees(&name[3..], *b"EW")?);
    ((-90..90).contains(&south) && (-180..180).contains(&west)).then(|| [west.into(), south.into()])
}

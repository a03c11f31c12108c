//! Raw files: samples without a header.
//!
//! The layout comes from the user's keys, from our own export's record or from the file's name.
//! What none of those gives, `raw_layout` infers from the samples.

use std::io::{Read, Seek, SeekFrom};

use super::{Contents, Export, Input, Unit, extension, plain, raw_layout, raw_sample::Sample};
use crate::{
    grid::{Raster, Size},
    world::config::{ByteOrder, SampleType},
};

/// How much of a file is examined for its layout: 128 rows of the widest map of floats.
const EXCERPT_BYTES: u64 = 1 << 24;

pub fn read(input: Input, export: Option<&Export>) -> Result<Contents, String> {
    if ["hdr", "HDR"].iter().any(|header| input.path.with_extension(header).is_file())
        && input.settings.sample_type.is_none()
    {
        return Err(format!(
            "is described by the .hdr file beside it, which is not read: {}",
            input.convert()
        ));
    }
    let settings = input.settings;
    let name = input.path.file_stem().unwrap_or_default().to_string_lossy();
    let exported =
        export.map(|export| export.size).filter(|size| size.count() as u64 * 2 == input.bytes);
    let named = name
        .split(['_', '-', ' ', '.'])
        .find_map(|word| word.parse::<Size>().ok().filter(|_| word.contains(['x', 'X'])));
    let stated_size = exported.or(named);

    let excerpt = read_excerpt(input)?;
    let sample = match exported {
        Some(_) => Sample(
            settings.sample_type.unwrap_or(SampleType::U16),
            settings.byte_order.unwrap_or(ByteOrder::Little),
        ),
        None => {
            raw_layout::sample(&excerpt, &possible_types(input, stated_size), settings.byte_order)
        }
    };
    let count = input.bytes / sample.bytes() as u64;
    let stated_width = stated_size.filter(|size| size.count() as u64 == count).map(Size::width);
    let width = match settings.width.or(stated_width) {
        Some(width) => Ok(width),
        None => raw_layout::width(&sample.decode(&excerpt), count),
    };
    let values =
        read_samples(input, sample, width.map_err(|likely| no_whole_rows(input, sample, likely))?)?;

    let size = values.size();
    let unit = match sample.0 {
        SampleType::U8 => Unit::Shades { white: 255.0, range_m: named_range_m(&name) },
        SampleType::U16 => Unit::Shades { white: 65535.0, range_m: named_range_m(&name) },
        SampleType::I16 => Unit::HEIGHTS,
        SampleType::F32 => Unit::of_floats(&values),
    };
    let mut contents = Contents::unplaced(values, unit);
    if exported.is_none() && (settings.width.is_none() || settings.sample_type.is_none()) {
        contents.assumed.push(format!(
            "Took the file for {size} {}: set heightmap.width, heightmap.sample_type and \
             heightmap.byte_order.",
            sample.describe()
        ));
    }
    if exported.is_none() && settings.first_row.is_none() {
        contents.assumed.push(
            "Took the first row for the northern one: set heightmap.first_row to \"south\" if the \
             file is from Unity."
                .into(),
        );
    }
    Ok(contents)
}

/// The types of sample that the user's key, the extension and the file's length leave open.
fn possible_types(input: Input, stated_size: Option<Size>) -> Vec<SampleType> {
    use SampleType::{F32, I16, U8, U16};
    let stated_bytes = stated_size.map(|size| input.bytes as f64 / size.count() as f64);
    match (input.settings.sample_type, extension(input.path).as_str(), stated_bytes) {
        (Some(given), ..) => vec![given],
        (_, "r16", _) | (_, "raw", Some(2.0)) => vec![U16, I16],
        (_, "r8", _) | (_, "raw", Some(1.0)) => vec![U8],
        (_, "r32" | "f32", _) | (_, "raw", Some(4.0)) => vec![F32],
        _ => vec![U16, I16, U8, F32],
    }
}

/// The range in a name such as `height_256x64_-12.5_to_840`, as our exports for Godot have it.
fn named_range_m(name: &str) -> Option<[f32; 2]> {
    let (before, max) = name.rsplit_once("_to_")?;
    let (before, min) = before.rsplit_once('_')?;
    before.rsplit('_').next()?.parse::<Size>().ok()?;
    Some([min.parse().ok()?, max.parse().ok()?])
}

/// The middle of the file, from a multiple of every sample's length.
fn read_excerpt(input: Input) -> Result<Vec<u8>, String> {
    let (mut file, mut excerpt) = (input.open()?, Vec::new());
    let start = input.bytes.saturating_sub(EXCERPT_BYTES) / 8 * 4;
    file.seek(SeekFrom::Start(start)).map_err(plain)?;
    file.take(EXCERPT_BYTES).read_to_end(&mut excerpt).map_err(plain)?;
    Ok(excerpt)
}

/// Reads the whole file as rows of this many samples.
pub fn read_samples(input: Input, sample: Sample, width: usize) -> Result<Raster<f32>, String> {
    let row_bytes = (width as u64).saturating_mul(sample.bytes() as u64);
    if !input.bytes.is_multiple_of(row_bytes) {
        return Err(no_whole_rows(input, sample, Some(width)));
    }
    let size = input.admit_size(width, (input.bytes / row_bytes) as usize, 1.0)?;
    let mut bytes = vec![0; size.count() * sample.bytes()];
    input.open()?.read_exact(&mut bytes).map_err(plain)?;
    Ok(Raster::from_vec(size, sample.decode(&bytes)))
}

fn no_whole_rows(input: Input, sample: Sample, width: Option<usize>) -> String {
    let shape = width.map_or("a square of".into(), |width| format!("whole rows of {width}"));
    format!(
        "its {} bytes are not {shape} {}: it is cut short, or needs the right heightmap.width and \
         heightmap.sample_type",
        input.bytes,
        sample.describe()
    )
}

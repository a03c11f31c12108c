//! GeoTIFF: the layers of a world folder, and the decoder behind imported heightmaps.

mod as_stored;
mod decode;
pub(super) mod keys;
mod predictor;
mod transform;
mod write;

use std::path::Path;

use super::{FileError, InFile};
use crate::grid::{Frame, Raster};
pub(super) use decode::{Sample, Tiff};
pub(super) use transform::Transform;
pub use write::{write_f32, write_u8};

/// The Software tag of our own layers, about which nothing need be guessed.
const SOFTWARE: &str = "thalweg";

/// Reads a layer exactly as [`write_f32`] wrote it.
pub fn read_f32(path: &Path) -> Result<(Raster<f32>, Frame), FileError> {
    read_layer(path, Sample::Float(32), |value| value).in_file(path)
}

/// Reads a layer exactly as [`write_u8`] wrote it.
pub fn read_u8(path: &Path) -> Result<(Raster<u8>, Frame), FileError> {
    read_layer(path, Sample::Unsigned(8), |value| value as u8).in_file(path)
}

fn read_layer<T: Copy + Default + Send + Sync>(
    path: &Path,
    sample: Sample,
    convert: impl Fn(f32) -> T + Sync,
) -> Result<(Raster<T>, Frame), String> {
    let mut tiff = Tiff::open(path)?;
    if tiff.sample != sample || tiff.bands != 1 {
        return Err(format!("is not a layer of {sample} values: generate the world again"));
    }
    let transform = tiff.transform()?.filter(|transform| transform.is_north_up());
    let transform = transform.ok_or("has lost its georeferencing: generate the world again")?;
    let keys = tiff.keys()?;
    // The report has the size of the cells, so a system that cannot be measured is no obstacle.
    let face_value = if keys.is_geographic() { Frame::METRES_PER_DEGREE } else { 1.0 };
    let scale = transform.measure(tiff.size, &keys);
    let latitude_deg = scale.as_ref().ok().and_then(|scale| scale.latitude_deg);
    let metres_per_unit = scale.map_or([face_value; 2], |scale| scale.metres_per_unit);
    let frame =
        transform.frame(tiff.size, keys, metres_per_unit)?.with_projected_latitude(latitude_deg);
    Ok((tiff.pixels(|bands| convert(bands[0]))?, frame))
}

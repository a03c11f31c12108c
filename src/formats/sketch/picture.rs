//! The pixels of a sketch's file: upright, opaque, and no more of them than a map can use.

use std::{fs::File, io::BufReader, path::Path};

use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, RgbaImage};

use crate::{
    formats::jpeg,
    grid::{Raster, Size},
};

/// The longest side of a sketch, in pixels. One that is longer than the second is shrunk.
const LONGEST_SIDE: usize = 8192;
const WORKING_SIDE: usize = 2048;
/// A pixel is white if no colour is fainter than this.
const WHITE: u8 = 200;

/// The pixels of a file, and whether its compression is lossy.
pub fn read(path: &Path) -> Result<(Raster<[u8; 3]>, bool), String> {
    let file = BufReader::new(File::open(path).map_err(|error| error.to_string())?);
    let reader = ImageReader::new(file).with_guessed_format().map_err(|error| error.to_string())?;
    let admit = |[width, height]: [usize; 2]| match width.max(height) {
        ..=LONGEST_SIDE => Ok(()),
        _ => {
            Err(format!("is {width} × {height} pixels: shrink it to {LONGEST_SIDE} a side or less"))
        }
    };
    let unreadable = |error| format!("cannot be read as a PNG or JPEG picture: {error}");
    let format = reader.format();
    let (mut picture, orientation) = if format == Some(ImageFormat::Jpeg) {
        jpeg::read(reader.into_inner(), &|sides, _| admit(sides))?
    } else {
        let mut decoder = reader.into_decoder().map_err(unreadable)?;
        admit(<[u32; 2]>::from(decoder.dimensions()).map(|side| side as usize))?;
        let orientation = decoder.orientation().map_err(unreadable)?;
        (DynamicImage::from_decoder(decoder).map_err(unreadable)?, orientation)
    };
    picture.apply_orientation(orientation);
    let is_lossy = matches!(format, Some(ImageFormat::Jpeg | ImageFormat::WebP));
    Ok((flattened(&picture.into_rgba8())?, is_lossy))
}

/// The picture on white paper, or on black if it is drawn in white alone.
fn flattened(picture: &RgbaImage) -> Result<Raster<[u8; 3]>, String> {
    let mut opaque = picture.pixels().filter(|pixel| pixel[3] >= 128).peekable();
    let is_white =
        opaque.peek().is_some() && opaque.all(|it| it.0[..3].iter().all(|&c| c >= WHITE));
    let paper = if is_white { 0 } else { 255 };
    let (width, height) = (picture.width() as usize, picture.height() as usize);
    let step = width.max(height).div_ceil(WORKING_SIDE);
    let size = Size::new(width / step, height / step).map_err(|error| error.to_string())?;
    Ok(Raster::from_fn(size, |x, y| {
        let mut sums = [0; 3];
        for within in 0..step * step {
            let (x, y) = (x * step + within % step, y * step + within / step);
            let [colour @ .., alpha] = picture.get_pixel(x as u32, y as u32).0.map(u32::from);
            (0..3).for_each(|n| sums[n] += colour[n] * alpha + paper * (255 - alpha));
        }
        sums.map(|sum| (sum / (255 * step * step) as u32) as u8)
    }))
}

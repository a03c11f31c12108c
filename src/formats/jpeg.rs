//! Reading and writing JPEG.

use std::io::{self, BufRead, Seek, Write};

use image::{DynamicImage, GrayImage, RgbImage, codecs::jpeg::JpegEncoder, metadata::Orientation};
use zune_jpeg::{
    JpegDecoder,
    zune_core::{colorspace::ColorSpace, options::DecoderOptions},
};

use super::heightmap::damaged;
use crate::render::Picture;

/// Of 100: high, since maps have thin lines and lettering.
const QUALITY: u8 = 88;

pub fn write(out: impl Write, picture: &Picture) -> io::Result<()> {
    let written = JpegEncoder::new_with_quality(out, QUALITY).encode_image(picture);
    written.map_err(io::Error::other)
}

/// A picture, and how a viewer should turn it. `admit` may refuse it by its width and height.
///
/// It decodes strictly. Through `image`, the missing part of a damaged file would come back as grey.
pub(super) fn read(
    file: impl BufRead + Seek,
    admit: &dyn Fn([usize; 2], Orientation) -> Result<(), String>,
) -> Result<(DynamicImage, Orientation), String> {
    let options = DecoderOptions::default()
        .set_strict_mode(true)
        .set_max_width(usize::MAX)
        .set_max_height(usize::MAX);
    let mut decoder = JpegDecoder::new_with_options(file, options);
    decoder.decode_headers().map_err(damaged)?;
    let (width, height) = decoder.dimensions().unwrap_or_default();
    let orientation = decoder.exif().and_then(|exif| Orientation::from_exif_chunk(exif));
    let orientation = orientation.unwrap_or(Orientation::NoTransforms);
    admit([width, height], orientation)?;

    let is_grey = decoder.input_colorspace() == Some(ColorSpace::Luma);
    let colours = if is_grey { ColorSpace::Luma } else { ColorSpace::RGB };
    decoder.set_options(options.jpeg_set_out_colorspace(colours));
    let (bytes, width, height) = (decoder.decode().map_err(damaged)?, width as u32, height as u32);
    let picture = match is_grey {
        true => GrayImage::from_raw(width, height, bytes).map(DynamicImage::from),
        false => RgbImage::from_raw(width, height, bytes).map(DynamicImage::from),
    };
    Ok((picture.ok_or_else(|| damaged("pixels are missing"))?, orientation))
}

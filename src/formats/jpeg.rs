//! Writing pictures as JPEG.

use std::io::{self, Write};

use image::codecs::jpeg::JpegEncoder;

use crate::render::Picture;

/// Of 100: high, since maps have thin lines and lettering.
const QUALITY: u8 = 88;

pub fn write(out: impl Write, picture: &Picture) -> io::Result<()> {
    let written = JpegEncoder::new_with_quality(out, QUALITY).encode_image(picture);
    written.map_err(io::Error::other)
}

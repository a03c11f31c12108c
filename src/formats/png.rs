//! Writing pictures as PNG.

use std::io::{self, Write};

use png::{BitDepth, BlendOp, ColorType, Compression, Encoder, Filter};

use crate::render::{Picture, world::AnimationFrame};

/// Frames are first compared so many pixels at a time, as most of them stay the same.
const STRETCH_PIXELS: usize = 256;

/// Writes a picture.
pub fn write(out: impl Write, picture: &Picture) -> io::Result<()> {
    let mut writer = encoder(out, picture.dimensions()).write_header()?;
    writer.write_image_data(picture)?;
    Ok(writer.finish()?)
}

/// Writes a picture that comes as strips of whole rows, without holding more than one.
pub fn write_strips(
    out: impl Write,
    dimensions: (u32, u32),
    strips: impl Iterator<Item = Picture>,
) -> io::Result<()> {
    let mut writer = encoder(out, dimensions).write_header()?;
    let mut stream = writer.stream_writer_with_size(1 << 20)?;
    for strip in strips {
        stream.write_all(&strip)?;
    }
    stream.finish()?;
    Ok(writer.finish()?)
}

/// Writes an animated PNG that loops. Each frame holds only the pixels that changed.
pub fn write_animation(
    out: impl Write,
    (width, height): (u32, u32),
    frames: impl ExactSizeIterator<Item = io::Result<AnimationFrame>>,
) -> io::Result<()> {
    let mut encoder = Encoder::new(out, width, height);
    encoder.set_color(ColorType::Rgba);
    encoder.set_animated(frames.len() as u32, 0)?;
    encoder.set_compression(Compression::Fast);
    let mut writer = encoder.write_header()?;
    let mut before: Option<Picture> = None;
    for frame in frames {
        let AnimationFrame { picture, pause } = frame?;
        let (pixels, mut changes) = (picture.as_chunks::<3>().0, vec![[0; 4]; picture.len() / 3]);
        let old = before.as_ref().map_or(&[][..], |before| before.as_chunks::<3>().0);
        let stretches = changes.chunks_mut(STRETCH_PIXELS).zip(pixels.chunks(STRETCH_PIXELS));
        for (number, (changes, pixels)) in stretches.enumerate() {
            let old = old.get(number * STRETCH_PIXELS..).unwrap_or_default();
            if !old.starts_with(pixels) {
                for (at, &[red, green, blue]) in
                    pixels.iter().enumerate().filter(|&(at, new)| old.get(at) != Some(new))
                {
                    changes[at] = [red, green, blue, u8::MAX];
                }
            }
        }
        // Later frames are mostly zeros, which a filter would only spread.
        writer.set_filter(if before.is_some() { Filter::NoFilter } else { Filter::Paeth });
        writer.set_frame_delay(pause.as_millis() as u16, 1000)?;
        writer.set_blend_op(BlendOp::Over)?;
        writer.write_image_data(changes.as_flattened())?;
        before = Some(picture);
    }
    Ok(writer.finish()?)
}

/// Compresses lightly: the usual setting would take longer than drawing the picture.
fn encoder<W: Write>(out: W, (width, height): (u32, u32)) -> Encoder<'static, W> {
    let mut encoder = Encoder::new(out, width, height);
    encoder.set_color(ColorType::Rgb);
    encoder.set_depth(BitDepth::Eight);
    encoder.set_compression(Compression::Fast);
    encoder.set_filter(Filter::Paeth);
    encoder
}

//! PNG, JPEG, BMP, WebP and TGA: shades of grey or a tile's colours, with transparency as no-data.

use std::io::{Read, Seek, SeekFrom};

use image::{
    DynamicImage, ImageDecoder,
    codecs::{bmp::BmpDecoder, tga::TgaDecoder, webp::WebPDecoder},
    metadata::Orientation,
};
use png::{BitDepth, Transformations};

use super::{Contents, Input, Unit, colours::PixelReader, damaged, plain, ringing};
use crate::{
    formats::jpeg,
    grid::{Raster, Size},
};

/// The most that deflate can shrink its input.
const DEFLATE_RATIO: f64 = 1032.0;
/// A JPEG spends at least a bit on each block of 8 × 8 pixels.
const JPEG_CELLS_A_BYTE: f64 = 512.0;
/// BMP and TGA spend at least two bytes on a run of up to 255 pixels.
const RUN_LENGTH_CELLS_A_BYTE: f64 = 128.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Codec {
    Png,
    Jpeg,
    Bmp,
    WebP,
    Tga,
}

/// Decoded pixels. Samples of two bytes are big-endian.
struct Pixels {
    size: Size,
    bytes: Vec<u8>,
    bands: usize,
    sample_bytes: usize,
}

pub fn read(input: Input, codec: Codec) -> Result<Contents, String> {
    let file = input.open()?;
    let pixels = match codec {
        Codec::Png => decode_png(input),
        Codec::Jpeg => decode_jpeg(input),
        Codec::Bmp => {
            decode(input, BmpDecoder::new(file).map_err(damaged)?, RUN_LENGTH_CELLS_A_BYTE)
        }
        Codec::Tga => {
            decode(input, TgaDecoder::new(file).map_err(damaged)?, RUN_LENGTH_CELLS_A_BYTE)
        }
        // A few bytes of lossless WebP can hold any number of equal pixels.
        Codec::WebP => decode(input, WebPDecoder::new(file).map_err(damaged)?, f64::INFINITY),
    }?;
    let mut contents = pixels.into_contents(input)?;
    if codec == Codec::Jpeg || codec == Codec::WebP && is_lossy_webp(input)? {
        if !matches!(contents.unit, Unit::Shades { .. }) {
            return Err(
                "is a tile whose heights were ruined by lossy compression: get it as PNG or \
                        as lossless WebP"
                    .into(),
            );
        }
        ringing::remove(&mut contents.values);
        contents.assumed.push(
            "The picture's compression is lossy, so hollows that its noise could have made were \
             filled: use a PNG to keep them."
                .into(),
        );
    }
    Ok(contents)
}

impl Pixels {
    fn into_contents(self, input: Input) -> Result<Contents, String> {
        let Self { size, bytes, bands, sample_bytes } = self;
        let pixel_bytes = bands * sample_bytes;
        // Some programs write a band of alpha that they do not use, and leave it at 0.
        let is_opaque =
            |pixel: &[u8]| pixel[pixel_bytes - sample_bytes..].iter().any(|&byte| byte > 0);
        let has_alpha = bands % 2 == 0 && bytes.chunks(pixel_bytes).any(is_opaque);
        let white = if sample_bytes == 2 { 65535.0 } else { 255.0 };
        let reader = PixelReader::new(bands >= 3, has_alpha, white, input.settings.encoding);
        let values = Raster::from_fn(size, |x, y| {
            let bytes = &bytes[size.cell(x, y).index() * pixel_bytes..][..pixel_bytes];
            let mut pixel = [0.0; 4];
            for (band, bytes) in pixel.iter_mut().zip(bytes.chunks(sample_bytes)) {
                *band = bytes.iter().fold(0.0, |high, &low| high * 256.0 + f32::from(low));
            }
            reader.value(&pixel[..bands])
        });
        reader.finish(values)
    }

    /// The pixels of an 8-bit picture, turned as its Exif data tells a viewer to.
    fn upright(mut picture: DynamicImage, orientation: Orientation) -> Result<Self, String> {
        picture.apply_orientation(orientation);
        let size = Size::new(picture.width() as usize, picture.height() as usize).map_err(plain)?;
        let bands = picture.color().channel_count().into();
        Ok(Self { size, bands, sample_bytes: 1, bytes: picture.into_bytes() })
    }
}

/// Admits a picture by the size that it has once it is upright.
fn admit_upright(
    input: Input,
    [width, height]: [usize; 2],
    orientation: Orientation,
    most_cells_a_byte: f64,
) -> Result<Size, String> {
    use Orientation::{Rotate90, Rotate90FlipH, Rotate270, Rotate270FlipH};
    match orientation {
        Rotate90 | Rotate90FlipH | Rotate270 | Rotate270FlipH => {
            input.admit_size(height, width, most_cells_a_byte)
        }
        _ => input.admit_size(width, height, most_cells_a_byte),
    }
}

fn decode_png(input: Input) -> Result<Pixels, String> {
    let mut decoder = png::Decoder::new(input.open()?);
    decoder.set_transformations(Transformations::EXPAND);
    decoder.set_ignore_text_chunk(true);
    let header = decoder.read_header_info().map_err(damaged)?;
    let most_cells_a_byte = DEFLATE_RATIO * 8.0 / header.bits_per_pixel() as f64;
    let size =
        input.admit_size(header.width as usize, header.height as usize, most_cells_a_byte)?;

    let mut reader = decoder.read_info().map_err(damaged)?;
    let mut bytes = vec![0; reader.output_buffer_size().ok_or("is too large for memory")?];
    let frame = reader.next_frame(&mut bytes).map_err(damaged)?;
    if (frame.width as usize, frame.height as usize) != (size.width(), size.height()) {
        return Err("is an animation whose first frame does not fill it".into());
    }
    let sample_bytes = if frame.bit_depth == BitDepth::Sixteen { 2 } else { 1 };
    Ok(Pixels { size, bytes, bands: frame.color_type.samples(), sample_bytes })
}

fn decode_jpeg(input: Input) -> Result<Pixels, String> {
    let admit = |sides, turn| admit_upright(input, sides, turn, JPEG_CELLS_A_BYTE).map(drop);
    let (picture, orientation) = jpeg::read(input.open()?, &admit)?;
    Pixels::upright(picture, orientation)
}

fn decode(
    input: Input,
    mut decoder: impl ImageDecoder,
    most_cells_a_byte: f64,
) -> Result<Pixels, String> {
    let (width, height) = decoder.dimensions();
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    admit_upright(input, [width as usize, height as usize], orientation, most_cells_a_byte)?;
    Pixels::upright(DynamicImage::from_decoder(decoder).map_err(damaged)?, orientation)
}

/// Whether a WebP's pixels are in a `VP8 ` chunk, and not in a lossless `VP8L` one.
fn is_lossy_webp(input: Input) -> Result<bool, String> {
    const RIFF_HEADER_BYTES: u64 = 12;
    const FRAME_HEADER_BYTES: i64 = 16;
    let mut file = input.open()?;
    file.seek(SeekFrom::Start(RIFF_HEADER_BYTES)).map_err(plain)?;
    let mut header = [[0; 4]; 2];
    loop {
        file.read_exact(header.as_flattened_mut()).map_err(damaged)?;
        let length = i64::from(u32::from_le_bytes(header[1]));
        let skipped = match &header[0] {
            b"VP8 " => return Ok(true),
            b"VP8L" => return Ok(false),
            // An animation's frame has its pixels in chunks of its own.
            b"ANMF" => FRAME_HEADER_BYTES,
            _ => length + length % 2,
        };
        file.seek_relative(skipped).map_err(plain)?;
    }
}

//! Writing layers, compressed as GDAL's `COMPRESS=DEFLATE` and, for floats, `PREDICTOR=3`.

use std::io::{self, Seek, Write};

use tiff::{
    TiffError, TiffResult,
    encoder::{DirectoryEncoder, TiffEncoder, TiffKind},
    tags::{CompressionMethod, PhotometricInterpretation, Predictor, SampleFormat, Tag},
};
use zlib_rs::{DeflateConfig, Strategy};

use super::{SOFTWARE, keys, predictor};
use crate::grid::{Frame, Placement, Raster, Size, parallel};

const STRIP_BYTES: usize = 1 << 18;
/// So many strips are compressed at once.
const BATCH_STRIPS: usize = 64;
/// The most pixel bytes that leave room within a classic TIFF's 32-bit offsets for the tags, and for
/// strips that grow when compressed.
const CLASSIC_BYTES: u64 = (1 << 32) - (1 << 29);

/// Writes a layer of floats, whose no-data is NaN.
pub fn write_f32(
    out: &mut (impl Write + Seek),
    layer: &Raster<f32>,
    frame: &Frame,
) -> io::Result<()> {
    let encode_row = &|y, bytes: &mut [u8]| predictor::apply(layer.row(y), bytes);
    Layer { size: layer.size(), frame, sample: FLOAT, encode_row }.write(out)
}

/// Writes a layer of bytes, whose no-data is 255.
pub fn write_u8(
    out: &mut (impl Write + Seek),
    layer: &Raster<u8>,
    frame: &Frame,
) -> io::Result<()> {
    let encode_row = &|y, bytes: &mut [u8]| bytes.copy_from_slice(layer.row(y));
    Layer { size: layer.size(), frame, sample: BYTE, encode_row }.write(out)
}

/// How the values of a layer are stored.
struct Sample {
    bytes: usize,
    format: SampleFormat,
    predictor: Predictor,
    no_data: &'static str,
}

const FLOAT: Sample = Sample {
    bytes: 4,
    format: SampleFormat::IEEEFP,
    predictor: Predictor::FloatingPoint,
    no_data: "nan",
};
const BYTE: Sample =
    Sample { bytes: 1, format: SampleFormat::Uint, predictor: Predictor::None, no_data: "255" };

struct Layer<'a> {
    size: Size,
    frame: &'a Frame,
    sample: Sample,
    encode_row: &'a (dyn Fn(usize, &mut [u8]) + Sync),
}

impl Layer<'_> {
    fn write(&self, out: &mut (impl Write + Seek)) -> io::Result<()> {
        let written = if (self.size.count() * self.sample.bytes) as u64 > CLASSIC_BYTES {
            TiffEncoder::new_big(out).and_then(|encoder| self.encode(encoder))
        } else {
            TiffEncoder::new(out).and_then(|encoder| self.encode(encoder))
        };
        written.map_err(|error| match error {
            TiffError::IoError(error) => error,
            other => io::Error::other(other),
        })
    }

    /// The crate's own image encoder has no predictor for floats, and compresses on one thread.
    fn encode<K: TiffKind>(
        &self,
        mut encoder: TiffEncoder<impl Write + Seek, K>,
    ) -> TiffResult<()> {
        let (Self { size, sample, .. }, mut tags) = (self, encoder.image_directory()?);
        let rows = (STRIP_BYTES / (size.width() * sample.bytes)).min(size.height());
        let (mut offsets, mut lengths) = (Vec::new(), Vec::new());
        for batch in Vec::from_iter((0..size.height()).step_by(rows)).chunks(BATCH_STRIPS) {
            for strip in parallel::map(batch, |&y| self.strip(y, rows.min(size.height() - y))) {
                offsets.push(K::convert_offset(tags.write_data(&strip[..])?)?);
                lengths.push(K::convert_offset(strip.len() as u64)?);
            }
        }
        tags.write_tag(Tag::ImageWidth, size.width() as u32)?;
        tags.write_tag(Tag::ImageLength, size.height() as u32)?;
        tags.write_tag(Tag::BitsPerSample, 8 * sample.bytes as u16)?;
        tags.write_tag(Tag::SamplesPerPixel, 1_u16)?;
        tags.write_tag(Tag::SampleFormat, sample.format.to_u16())?;
        tags.write_tag(
            Tag::PhotometricInterpretation,
            PhotometricInterpretation::BlackIsZero.to_u16(),
        )?;
        tags.write_tag(Tag::Compression, CompressionMethod::Deflate.to_u16())?;
        tags.write_tag(Tag::Predictor, sample.predictor.to_u16())?;
        tags.write_tag(Tag::RowsPerStrip, rows as u32)?;
        tags.write_tag(Tag::StripOffsets, K::convert_slice(&offsets))?;
        tags.write_tag(Tag::StripByteCounts, K::convert_slice(&lengths))?;
        tags.write_tag(Tag::Software, SOFTWARE)?;
        tags.write_tag(Tag::GdalNodata, sample.no_data)?;
        write_placement(&mut tags, self.frame.placement())?;
        tags.finish()
    }

    fn strip(&self, first_row: usize, rows: usize) -> Vec<u8> {
        let row_bytes = self.size.width() * self.sample.bytes;
        let mut bytes = vec![0; rows * row_bytes];
        (first_row..)
            .zip(bytes.chunks_mut(row_bytes))
            .for_each(|(y, row)| (self.encode_row)(y, row));
        // Searching for more than runs is slower and gains nothing, and what a search finds depends
        // on the processor.
        let config = DeflateConfig { strategy: Strategy::Rle, ..DeflateConfig::new(1) };
        let mut strip = vec![0; zlib_rs::compress_bound(bytes.len())];
        let length = zlib_rs::compress_slice(&mut strip, &bytes, config).0.len();
        strip.truncate(length);
        strip
    }
}

fn write_placement(
    tags: &mut DirectoryEncoder<impl Write + Seek, impl TiffKind>,
    placement: &Placement,
) -> TiffResult<()> {
    let Placement { crs, west, north, step } = placement;
    tags.write_tag(Tag::ModelPixelScaleTag, &[step[0], step[1], 0.0][..])?;
    tags.write_tag(Tag::ModelTiepointTag, &[0.0, 0.0, 0.0, *west, *north, 0.0][..])?;
    let keys = keys::of(crs);
    if !keys.directory.is_empty() {
        tags.write_tag(Tag::GeoKeyDirectoryTag, &keys.directory[..])?;
    }
    if !keys.doubles.is_empty() {
        tags.write_tag(Tag::GeoDoubleParamsTag, &keys.doubles[..])?;
    }
    if !keys.text.is_empty() {
        tags.write_tag(Tag::GeoAsciiParamsTag, keys.text.as_str())?;
    }
    Ok(())
}

//! A TIFF's pixels and tags, with everything refused that the decoder would misread.

use std::{
    fmt,
    fs::File,
    io::BufReader,
    path::{Path, PathBuf},
};

use tiff::{
    TiffError,
    decoder::{ChunkType, Decoder, DecodingResult, Limits},
    tags::{Tag, Type, ValueBuffer},
};

use super::{
    SOFTWARE, Transform,
    as_stored::{self, AsStored},
    keys::{self, Keys},
    predictor,
};
use crate::{
    formats::gdal,
    grid::{GeoKeys, Raster, Size, parallel},
};

const GDAL_METADATA: Tag = Tag::Unknown(42112);
const MOST_BANDS: usize = 4;

type FileDecoder = Decoder<BufReader<AsStored<File>>>;

/// The type of a TIFF's values, with their bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sample {
    Unsigned(u64),
    Signed(u64),
    Float(u64),
}

impl fmt::Display for Sample {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unsigned(bits) => write!(f, "u{bits}"),
            Self::Signed(bits) => write!(f, "i{bits}"),
            Self::Float(bits) => write!(f, "f{bits}"),
        }
    }
}

/// An open TIFF whose header has been checked against the file's length.
pub struct Tiff {
    pub size: Size,
    pub sample: Sample,
    pub bands: usize,
    photometric: u64,
    path: PathBuf,
    decoder: FileDecoder,
}

impl Tiff {
    pub fn open(path: &Path) -> Result<Self, String> {
        let mut decoder = open_decoder(path)?;
        let (width, height) = decoder.dimensions().map_err(damaged)?;
        let size = Size::new(width as usize, height as usize).map_err(|error| error.to_string())?;
        let (sample, photometric) = (Sample::Float(32), decoder.inner().get_ref().photometric);
        let mut tiff = Self { size, sample, bands: 1, photometric, path: path.to_owned(), decoder };
        let bits = tiff.first(Tag::BitsPerSample, 1)?;
        tiff.sample = match (tiff.first(Tag::SampleFormat, 1)?, bits) {
            (1, 8 | 16 | 32 | 64) => Sample::Unsigned(bits),
            (2, 8 | 16 | 32 | 64) => Sample::Signed(bits),
            (3, 16 | 32 | 64) => Sample::Float(bits),
            (1..=3, _) => {
                return Err(unreadable(path, &format!("has {bits}-bit values")));
            }
            _ => return Err("holds complex or untyped values, not heights".into()),
        };
        tiff.bands = tiff.first(Tag::SamplesPerPixel, 1)? as usize;
        if tiff.bands > MOST_BANDS {
            return Err(unreadable(path, &format!("has {} bands", tiff.bands)));
        }
        if photometric > as_stored::PALETTE {
            return Err(unreadable(path, "holds its colours as CMYK, YCbCr or Lab"));
        }
        if tiff.first(Tag::Orientation, 1)? != 1 {
            return Err("has an Orientation tag that turns it: save it upright".into());
        }
        tiff.check_chunks(bits / 8)?;
        Ok(tiff)
    }

    /// Refuses strips and tiles that are missing, or too short for what they claim to hold.
    fn check_chunks(&mut self, sample_bytes: u64) -> Result<(), String> {
        let ratio = best_ratio(self.first(Tag::Compression, 1)?).map_err(|name| {
            unreadable(&self.path, &format!("is compressed with {name}, which cannot be read"))
        })?;
        let (kind, offsets, lengths) = match self.decoder.get_chunk_type() {
            ChunkType::Strip => ("strip", Tag::StripOffsets, Tag::StripByteCounts),
            ChunkType::Tile => ("tile", Tag::TileOffsets, Tag::TileByteCounts),
        };
        let (offsets, lengths) = (self.integers(offsets)?, self.integers(lengths)?);
        let file_bytes = self.path.metadata().map_or(0, |file| file.len());
        let pixel_bytes = sample_bytes * (self.bands / self.planes()?) as u64;
        let width = u64::from(self.decoder.chunk_dimensions().0);
        if width > Size::MAX_SIDE as u64 {
            return Err(format!("is damaged: its tiles claim to be {width} cells wide"));
        }
        let per_plane = offsets.len() / self.planes()?;
        for (index, (&offset, &length)) in offsets.iter().zip(&lengths).enumerate() {
            if offset == 0 || length == 0 {
                return Err(unreadable(
                    &self.path,
                    &format!("is sparse ({kind} {index} is left out)"),
                ));
            }
            if offset.saturating_add(length) > file_bytes {
                return Err(format!("is cut short: {kind} {index} lies past its end"));
            }
            let rows = self.decoder.chunk_data_dimensions((index % per_plane) as u32).1;
            if length.saturating_mul(ratio) < width * u64::from(rows) * pixel_bytes {
                let size = self.size;
                return Err(format!("claims {size} cells, but {kind} {index} holds too few"));
            }
        }
        Ok(())
    }

    fn planes(&mut self) -> Result<usize, String> {
        Ok(if self.first(Tag::PlanarConfiguration, 1)? == 2 { self.bands } else { 1 })
    }

    /// Converts the bands of each pixel, decoding rows of strips or tiles in parallel.
    pub fn pixels<T: Copy + Default + Send + Sync>(
        &mut self,
        convert: impl Fn(&[f32]) -> T + Sync,
    ) -> Result<Raster<T>, String> {
        let (size, bands, planes, path) = (self.size, self.bands, self.planes()?, &self.path);
        let (chunk_width, chunk_height) = self.decoder.chunk_dimensions();
        let chunk_height = (chunk_height as usize).min(size.height());
        let across = size.width().div_ceil(chunk_width as usize);
        let down = size.height().div_ceil(chunk_height);
        let rows_a_task = down.div_ceil(rayon::current_num_threads());
        let mut raster = Raster::filled(size, T::default());
        let tasks = raster.values_mut().chunks_mut(rows_a_task * chunk_height * size.width());
        let decode = |(task, values): (usize, &mut [T])| -> Result<(), String> {
            // No tag is read from here on, and `check_chunks` has bounded each strip and tile.
            let mut decoder = open_decoder(path)?.with_limits(Limits::unlimited());
            for (row, values) in values.chunks_mut(chunk_height * size.width()).enumerate() {
                for column in 0..across {
                    let first = (task * rows_a_task + row) * across + column;
                    let indices = (0..planes).map(|plane| plane * across * down + first);
                    let chunk = read_chunk(&mut decoder, indices)
                        .map_err(|error| undecodable(path, error))?;
                    let left = column * chunk_width as usize;

                    let lines = values
                        .chunks_mut(size.width())
                        .zip(chunk.chunks(chunk_width as usize * bands));
                    for (line, pixels) in lines {
                        for (value, pixel) in line[left..].iter_mut().zip(pixels.chunks(bands)) {
                            *value = convert(pixel);
                        }
                    }
                }
            }
            Ok(())
        };
        parallel::map_owned(tasks.enumerate(), decode).into_iter().try_for_each(|done| done)?;
        Ok(raster)
    }

    pub fn transform(&mut self) -> Result<Option<Transform>, String> {
        let scale = self.doubles(Tag::ModelPixelScaleTag)?;
        let tie = self.doubles(Tag::ModelTiepointTag)?;
        let matrix = self.doubles(Tag::ModelTransformationTag)?;
        let (origin, step) = match (&scale[..], &tie[..], &matrix[..]) {
            // Like GDAL, take a negative height for a slip of the sign, not for south-up.
            (&[width, height, ..], &[column, row, _, x, y, ..], _) if width != 0.0 => {
                ([x - column * width, y + row * height.abs()], [width, -height.abs()])
            }
            (_, _, &[width, shear_x, _, x, shear_y, height, _, y, ..]) => {
                if shear_x.abs().max(shear_y.abs()) > 1e-7 * width.abs() {
                    return Err(Transform::rotated(&self.path));
                }
                ([x, y], [width, height])
            }
            (&[width, height, ..], ..) if width != 0.0 => ([0.0, 0.0], [width, -height.abs()]),
            _ => return Ok(None),
        };
        let is_point = self.keys()?.code(keys::RASTER_TYPE) == Some(keys::PIXEL_IS_POINT);
        let shift = if is_point { 0.5 } else { 0.0 };
        Ok(Some(Transform { corner: [0, 1].map(|axis| origin[axis] - shift * step[axis]), step }))
    }

    /// The scale and the offset of the values, from the z of the tags that place the file.
    pub fn z_scale_and_offset(&mut self) -> Result<[f64; 2], String> {
        let scale = self.doubles(Tag::ModelPixelScaleTag)?.get(2).copied();
        let scale = scale.filter(|&scale| scale != 0.0).unwrap_or(1.0);
        Ok(match self.doubles(Tag::ModelTiepointTag)?[..] {
            [_, _, value, _, _, height, ..] => [scale, height - value * scale],
            _ => [scale, 0.0],
        })
    }

    pub fn keys(&mut self) -> Result<Keys, String> {
        let directory = self.integers(Tag::GeoKeyDirectoryTag)?;
        Ok(Keys::unpack(&GeoKeys {
            directory: directory.into_iter().map(|number| number as u16).collect(),
            doubles: self.doubles(Tag::GeoDoubleParamsTag)?,
            text: self.text(Tag::GeoAsciiParamsTag)?,
        }))
    }

    pub fn no_data(&mut self) -> Result<Option<f32>, String> {
        match self.text(Tag::GdalNodata)?.trim() {
            "" => Ok(None),
            text => match text.replace(',', ".").parse::<f64>() {
                Ok(value) => Ok(Some(value as f32)),
                Err(_) => Err(format!("its no-data value {text:?} is not a number")),
            },
        }
    }

    /// What GDAL recorded about the first band in this role, such as `scale` or `unittype`.
    pub fn band_metadata(&mut self, role: &str) -> Result<Option<String>, String> {
        let (xml, role) = (self.text(GDAL_METADATA)?, format!("role=\"{role}\""));
        let mut items = xml.split("<Item").filter_map(|item| item.split_once('>'));
        let item = items.find(|(head, _)| head.contains(&role) && head.contains("sample=\"0\""));
        Ok(item.and_then(|(_, rest)| rest.split('<').next()).map(|value| value.trim().to_owned()))
    }

    /// Whether the first three bands are red, green and blue.
    pub fn is_colour(&self) -> bool {
        self.bands >= 3 && self.photometric == as_stored::RGB
    }

    /// Whether a viewer shows the lowest value as white. The pixels are read as they are stored.
    pub fn is_white_zero(&self) -> bool {
        self.photometric == as_stored::WHITE_IS_ZERO
    }

    /// The red, green and blue that each value stands for, if the values are indices.
    pub fn palette(&mut self) -> Result<Option<Vec<[u8; 3]>>, String> {
        if self.photometric != as_stored::PALETTE {
            return Ok(None);
        }
        let levels = self.integers(Tag::ColorMap)?;
        // The standard asks for 16 bits, but some writers store 8.
        let shift = if levels.iter().all(|&level| level < 256) { 0 } else { 8 };
        let count = levels.len() / 3;
        let colour = |index| [0, 1, 2].map(|band| (levels[band * count + index] >> shift) as u8);
        Ok(Some((0..count).map(colour).collect()))
    }

    /// Whether the last band is opacity.
    pub fn has_alpha(&mut self) -> Result<bool, String> {
        Ok(self.bands > 1 && matches!(self.integers(Tag::ExtraSamples)?.last(), Some(1 | 2)))
    }

    /// Whether a further image marks the cells that have no data.
    pub fn has_mask(&self) -> Result<bool, String> {
        let mut decoder = open_decoder(&self.path)?;
        // A mask follows the image or its overviews, of which there are at most 15.
        for _ in 0..16 {
            if !decoder.more_images() || decoder.next_image().is_err() {
                break;
            }
            let kind = decoder.find_tag_unsigned::<u32>(Tag::NewSubfileType).map_err(damaged)?;
            if kind.is_some_and(|kind| kind & 4 != 0) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub fn is_our_layer(&mut self) -> bool {
        self.text(Tag::Software).is_ok_and(|name| name == SOFTWARE)
    }

    fn integers(&mut self, tag: Tag) -> Result<Vec<u64>, String> {
        Ok(self.decoder.find_tag_unsigned_vec(tag).map_err(damaged)?.unwrap_or_default())
    }

    fn first(&mut self, tag: Tag, default: u64) -> Result<u64, String> {
        Ok(self.integers(tag)?.first().copied().unwrap_or(default))
    }

    fn doubles(&mut self, tag: Tag) -> Result<Vec<f64>, String> {
        let value = self.decoder.find_tag(tag).map_err(damaged)?;
        value.map_or(Ok(Vec::new()), |value| value.into_f64_vec().map_err(damaged))
    }

    /// Read as bytes, because citations come in any encoding.
    fn text(&mut self, tag: Tag) -> Result<String, String> {
        let mut buffer = ValueBuffer::empty(Type::ASCII);
        self.decoder.image_ifd().find_tag_buf(tag, &mut buffer).map_err(damaged)?;
        let bytes = buffer.as_bytes();
        Ok(keys::ascii(&bytes[..bytes.iter().rposition(|&byte| byte != 0).map_or(0, |at| at + 1)]))
    }
}

fn open_decoder(path: &Path) -> Result<FileDecoder, String> {
    let file = File::open(path).and_then(AsStored::new).map_err(|error| error.to_string())?;
    Decoder::new(BufReader::new(file)).map_err(|error| undecodable(path, error))
}

/// The most that a compression method can shrink its input, or its name if it cannot be read.
fn best_ratio(compression: u64) -> Result<u64, String> {
    let name = match compression {
        1 => return Ok(1),
        32773 => return Ok(64),
        8 | 32946 => return Ok(1032),
        5 => return Ok(4096),
        50000 => return Ok(1 << 16),
        6 | 7 => "JPEG".to_owned(),
        34712 => "JPEG 2000".to_owned(),
        34887 => "LERC".to_owned(),
        34925 => "LZMA".to_owned(),
        50001 => "WebP".to_owned(),
        50002 | 52546 => "JPEG XL".to_owned(),
        other => format!("method {other}"),
    };
    Err(name)
}

/// One strip or tile as floats with its bands interleaved, given its index in each plane.
///
/// A tile at the right edge keeps its padding. To leave that out, the decoder would read row by
/// row, and its LZW reader takes some such short reads for the end of the data.
fn read_chunk(
    decoder: &mut FileDecoder,
    indices: impl Iterator<Item = usize>,
) -> Result<Vec<f32>, TiffError> {
    let mut planes = Vec::new();
    for index in indices {
        let index = index as u32;
        let layout = decoder.image_chunk_buffer_layout(index)?;
        let (columns, rows) = decoder.chunk_data_dimensions(index);
        let pixel_bytes = layout.len / (columns as usize * rows as usize);
        let row_bytes = pixel_bytes * decoder.chunk_dimensions().0 as usize;
        let mut chunk = DecodingResult::U8(Vec::new());
        decoder.read_chunk_to_buffer(&mut chunk, index, row_bytes)?;
        let mut values = floats(chunk);
        if decoder.inner().get_ref().hides_predictor {
            predictor::undo(&mut values, decoder.chunk_dimensions().0 as usize);
        }
        planes.push(values);
    }
    if planes.len() == 1 {
        return Ok(planes.remove(0));
    }
    let pixels = planes.iter().map(Vec::len).min().unwrap_or(0);
    Ok((0..pixels).flat_map(|pixel| planes.iter().map(move |plane| plane[pixel])).collect())
}

fn floats(chunk: DecodingResult) -> Vec<f32> {
    fn each<T>(values: Vec<T>, convert: impl Fn(T) -> f32) -> Vec<f32> {
        values.into_iter().map(convert).collect()
    }
    match chunk {
        DecodingResult::F32(values) => values,
        DecodingResult::F16(values) => each(values, f32::from),
        DecodingResult::F64(values) => each(values, |value| value as f32),
        DecodingResult::U8(values) => each(values, f32::from),
        DecodingResult::U16(values) => each(values, f32::from),
        DecodingResult::U32(values) => each(values, |value| value as f32),
        DecodingResult::U64(values) => each(values, |value| value as f32),
        DecodingResult::I8(values) => each(values, f32::from),
        DecodingResult::I16(values) => each(values, f32::from),
        DecodingResult::I32(values) => each(values, |value| value as f32),
        DecodingResult::I64(values) => each(values, |value| value as f32),
    }
}

/// The message for a sound file that uses something which we do not read.
fn unreadable(path: &Path, cause: &str) -> String {
    format!("{cause}: convert it with {}", gdal::command(gdal::TRANSLATE, path))
}

fn undecodable(path: &Path, error: TiffError) -> String {
    match error {
        TiffError::UnsupportedError(kind) => unreadable(path, &format!("cannot be read ({kind})")),
        other => damaged(other),
    }
}

fn damaged(error: TiffError) -> String {
    format!("is damaged or cut short ({error})")
}

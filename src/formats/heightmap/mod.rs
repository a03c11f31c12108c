//! Reading elevation files. Each format's module says what its file holds; `heights` and
//! `position` then turn that into metres and a place, the same way for all.

mod ascii_grid;
mod colours;
mod exported;
mod exr;
mod heights;
mod picture;
mod position;
mod raw;
mod raw_layout;
mod raw_sample;
mod ringing;
mod sidecar;
mod srtm;
mod tiff;

use std::{
    fs::File,
    io::{BufReader, Read},
    path::{Path, PathBuf},
};

use super::{
    FileError, InFile,
    crs::Vertical,
    gdal,
    geotiff::{Transform, keys::Keys},
};
pub use crate::world::report::ShadeScale;
use crate::{
    grid::{Frame, Raster, Size, fill_holes},
    world::config::HeightmapSettings,
};
use exported::Export;

/// What the user says about a file's scale. A value that is given overrules the file.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Scale {
    /// A cell's width and height.
    pub cell_size_m: Option<[f64; 2]>,
    /// The height of black, or of the lowest cell in a file that holds heights.
    pub min_m: Option<f32>,
    /// The height of full white, or of the highest cell in a file that holds heights.
    pub max_m: Option<f32>,
}

/// An elevation file, in metres and north-up.
#[derive(Clone, Debug)]
pub struct Heightmap {
    /// Its size, and where it lies.
    pub frame: Frame,
    /// Its heights. NaN is no-data that is joined to the edge.
    pub elevation_m: Raster<f32>,
    /// How a picture's shades became heights, if nothing said how high black is. The height of 0 m
    /// is then only a convention, and need not be the level of the sea. `None` for true elevations.
    pub assumed_shades: Option<ShadeScale>,
    /// How many cells of no-data inside the map were interpolated.
    pub holes_filled: usize,
    /// Sentences for the user: what was assumed, and the key that sets it.
    pub assumed: Vec<String>,
    /// The file, then any beside it that were read.
    pub files: Vec<PathBuf>,
}

/// Judges a file's size before its cells are read.
pub type Admit<'a> = &'a dyn Fn(Size) -> Result<(), String>;

/// The file that is being read, and what the user says about it.
#[derive(Clone, Copy)]
struct Input<'a> {
    path: &'a Path,
    bytes: u64,
    settings: &'a HeightmapSettings,
    admit: Admit<'a>,
}

impl Input<'_> {
    fn open(&self) -> Result<BufReader<File>, String> {
        File::open(self.path).map(BufReader::new).map_err(plain)
    }

    /// Accepts the size in a header, unless no file of this length could hold so many cells.
    fn admit_size(
        &self,
        width: usize,
        height: usize,
        most_cells_a_byte: f64,
    ) -> Result<Size, String> {
        let size = Size::new(width, height).map_err(plain)?;
        if size.count() as f64 > self.bytes as f64 * most_cells_a_byte {
            return Err(format!("claims {size} cells, but is too short to hold them"));
        }
        (self.admit)(size).map(|()| size)
    }

    /// The advice for a file that GDAL can read and we cannot.
    fn convert(&self) -> String {
        format!("convert it with {}", gdal::command(gdal::TRANSLATE, self.path))
    }
}

/// What a file's numbers are.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Unit {
    /// Shades of grey from 0 to `white`, and the heights of those two if the file gives them.
    Shades { white: f32, range_m: Option<[f32; 2]> },
    /// Heights, of which one is `scale` units and 0 is `offset` units of the vertical axis.
    Heights { scale: f64, offset: f64 },
    /// Metres that we wrote, where no value is a code for no-data.
    OurMetres,
}

impl Unit {
    const HEIGHTS: Self = Self::Heights { scale: 1.0, offset: 0.0 };

    const fn shades(white: f32) -> Self {
        Self::Shades { white, range_m: None }
    }

    /// Floats that lie nowhere are shades if they run from 0 to 1, and otherwise heights.
    fn of_floats(values: &Raster<f32>) -> Self {
        // Resampling a picture overshoots black and white a little.
        const SHADES: std::ops::RangeInclusive<f32> = -0.1..=1.1;
        let are_shades = |(low, high)| SHADES.contains(&low) && SHADES.contains(&high);
        if values.range().is_some_and(are_shades) { Self::shades(1.0) } else { Self::HEIGHTS }
    }
}

/// A file's contents in its own order and units, with declared no-data as NaN.
struct Contents {
    values: Raster<f32>,
    unit: Unit,
    vertical: Vertical,
    transform: Option<Transform>,
    keys: Keys,
    /// Whether the coordinates are written as degrees, although no system may be named.
    is_in_degrees: bool,
    assumed: Vec<String>,
}

impl Contents {
    fn unplaced(values: Raster<f32>, unit: Unit) -> Self {
        let (vertical, keys) = Default::default();
        Self {
            values,
            unit,
            vertical,
            transform: None,
            keys,
            is_in_degrees: false,
            assumed: Vec::new(),
        }
    }
}

/// Reads an elevation file, given only its scale. See [`read_with`].
pub fn read(path: &Path, scale: &Scale, admit: Admit) -> Result<Heightmap, FileError> {
    let [min_m, max_m] = [scale.min_m, scale.max_m].map(|height| height.map(f64::from));
    let settings =
        HeightmapSettings { cell_size_m: scale.cell_size_m, min_m, max_m, ..Default::default() };
    read_with(path, &settings, admit)
}

/// Reads a GeoTIFF; a PNG, JPEG, BMP, WebP, TGA or OpenEXR picture; an ESRI or GRASS ASCII grid; an
/// SRTM `.hgt`; or a raw file. The file that is read is `path`, whichever the settings name.
///
/// `admit` sees the size in the file's header before any cell is read, and may refuse it.
pub fn read_with(
    path: &Path,
    settings: &HeightmapSettings,
    admit: Admit,
) -> Result<Heightmap, FileError> {
    let metadata = std::fs::metadata(path).in_file(path)?;
    let input = Input { path, bytes: metadata.len(), settings, admit };
    if !metadata.is_file() {
        let cause = format!("is not a file. If it is an ArcInfo grid, {}", input.convert());
        return Err(FileError::new(path, cause));
    }
    let format = Format::of(input).in_file(path)?;
    let export = Export::beside(path);
    let mut contents = format.decode(input, export.as_ref()).in_file(path)?;

    let mut files = vec![path.to_owned()];
    let mut settings = settings.clone();
    match export.filter(|export| export.size == contents.values.size()) {
        Some(export) => files.extend(export.complete(&mut contents, &mut settings)?),
        None => files.extend(sidecar::complete(path, &mut contents)?),
    }
    heights::drop_undeclared_no_data(&mut contents);
    let frame = position::settle(&mut contents, &settings, path).in_file(path)?;
    let assumed_shades = heights::to_metres(&mut contents, &settings).in_file(path)?;
    let Contents { values: mut elevation_m, assumed, .. } = contents;
    let holes_filled = fill_holes(&mut elevation_m);
    Ok(Heightmap { frame, elevation_m, assumed_shades, holes_filled, assumed, files })
}

#[derive(Clone, Copy, PartialEq)]
enum Format {
    AsciiGrid,
    Exr,
    Picture(picture::Codec),
    Raw,
    Srtm,
    Tiff,
}

impl Format {
    /// Tells the format by its first bytes or, for those that have no signature, by the extension.
    fn of(input: Input) -> Result<Self, String> {
        use picture::Codec;
        let mut start = Vec::new();
        input.open()?.take(4096).read_to_end(&mut start).map_err(plain)?;
        Ok(match (extension(input.path).as_str(), &start[..]) {
            (_, []) => return Err("is empty".into()),
            ("hgt", _) => Self::Srtm,
            ("raw" | "r8" | "r16" | "r32" | "f32", _) => Self::Raw,
            (_, [0x89, b'P', b'N', b'G', ..]) => Self::Picture(Codec::Png),
            (_, [0xff, 0xd8, 0xff, ..]) => Self::Picture(Codec::Jpeg),
            (_, [b'B', b'M', _, _, _, _, 0, 0, 0, 0, ..]) | ("bmp", [b'B', b'M', ..]) => {
                Self::Picture(Codec::Bmp)
            }
            (_, [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..]) => {
                Self::Picture(Codec::WebP)
            }
            (_, [0x76, 0x2f, 0x31, 0x01, ..]) => Self::Exr,
            (_, [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..]) => Self::Tiff,
            ("tga", _) => Self::Picture(Codec::Tga),
            (_, [b'P', b'K', 3, 4, ..] | [0x1f, 0x8b, ..]) => {
                return Err("is an archive: unpack it".into());
            }
            (extension, _) if ascii_grid::is_one(extension, &start) => Self::AsciiGrid,
            _ if input.settings.sample_type.is_some() => Self::Raw,
            _ => {
                return Err(format!(
                    "is not a GeoTIFF, PNG, JPEG, BMP, WebP, TGA, EXR, ASCII grid, .hgt or raw \
                     file. If it is in another GIS format, {}. If it is raw samples without a \
                     header, set heightmap.sample_type",
                    input.convert()
                ));
            }
        })
    }

    fn decode(self, input: Input, export: Option<&Export>) -> Result<Contents, String> {
        let settings = input.settings;
        let is_raw = self == Self::Raw;
        let has_colours = matches!(self, Self::Picture(_) | Self::Tiff);
        let misplaced = [
            ("width", settings.width.is_some() && !is_raw && self != Self::Srtm),
            ("sample_type", settings.sample_type.is_some() && !is_raw),
            ("byte_order", settings.byte_order.is_some() && !is_raw),
            ("encoding", settings.encoding.is_some() && !has_colours),
        ];
        if let Some((key, _)) = misplaced.iter().find(|(_, is_misplaced)| *is_misplaced) {
            return Err(format!(
                "is in a format that has no use for heightmap.{key}: delete that key"
            ));
        }
        match self {
            Self::AsciiGrid => ascii_grid::read(input),
            Self::Exr => exr::read(input),
            Self::Picture(codec) => picture::read(input, codec),
            Self::Raw => raw::read(input, export),
            Self::Srtm => srtm::read(input),
            Self::Tiff => tiff::read(input),
        }
    }
}

/// A file's extension in lower case.
fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// An error as the words that follow a file's name.
fn plain(error: impl ToString) -> String {
    error.to_string()
}

/// A decoder's error as the words that follow a file's name.
pub(super) fn damaged(error: impl std::fmt::Display) -> String {
    format!("is damaged or cut short ({})", error.to_string().trim())
}

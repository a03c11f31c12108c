//! Reading elevation files. Each format's module says what its file holds; `heights` and
//! `position` then turn that into metres and a place, the same way for all.

mod ascii_grid;
mod heights;
mod png;
mod position;
mod raw;
mod sidecar;
mod srtm;
mod tiff;

use std::{
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

use super::{
    FileError, InFile,
    geotiff::{Transform, keys::Keys},
};
use crate::grid::{Frame, Raster, Size, fill_holes};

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
    /// Whether the heights are a picture's shades, and nothing said how high black is. The height
    /// of 0 m is then only a convention, and need not be the level of the sea.
    pub is_zero_assumed: bool,
    /// How many cells of no-data inside the map were interpolated.
    pub holes_filled: usize,
    /// Sentences for the user: what was assumed, and the key that sets it.
    pub assumed: Vec<String>,
    /// The file, then any beside it that were read. Those share its name up to the extension.
    pub files: Vec<PathBuf>,
}

/// Judges a file's size before its cells are read.
pub type Admit<'a> = &'a dyn Fn(Size) -> Result<(), String>;

/// What a file's numbers are.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Unit {
    /// Shades of grey from 0 to this white.
    Shades(f32),
    /// Heights, of which one is `scale` units and 0 is `offset` units. The unit may be unstated.
    Heights { scale: f64, offset: f64, unit_m: Option<f64> },
    /// Metres that we wrote, where no value is a code for no-data.
    OurMetres,
}

impl Unit {
    const UNSTATED: Self = Self::Heights { scale: 1.0, offset: 0.0, unit_m: None };
}

/// A file's contents in its own order and units, with declared no-data as NaN.
struct Contents {
    values: Raster<f32>,
    unit: Unit,
    transform: Option<Transform>,
    keys: Keys,
    assumed: Vec<String>,
}

impl Contents {
    fn unplaced(values: Raster<f32>, unit: Unit) -> Self {
        Self { values, unit, transform: None, keys: Keys::default(), assumed: Vec::new() }
    }
}

/// Reads a PNG, GeoTIFF, ESRI ASCII grid, SRTM `.hgt` or square `.r16` or `.raw` file.
///
/// `admit` sees the size in the file's header before any cell is read, and may refuse it.
pub fn read(path: &Path, scale: &Scale, admit: Admit) -> Result<Heightmap, FileError> {
    let mut contents = decode(path, admit).in_file(path)?;
    let mut files = vec![path.to_owned()];
    files.extend(sidecar::complete(path, &mut contents)?);
    heights::drop_undeclared_no_data(&mut contents);
    let frame = position::settle(&mut contents, scale.cell_size_m).in_file(path)?;
    heights::to_metres(&mut contents, scale).in_file(path)?;
    // Where white is as many metres as it has shades, the shades are true elevations.
    let is_zero_assumed = matches!(contents.unit, Unit::Shades(white)
        if scale.min_m.is_none() && scale.max_m != Some(white));
    let Contents { values: mut elevation_m, assumed, .. } = contents;
    let holes_filled = fill_holes(&mut elevation_m);
    Ok(Heightmap { frame, elevation_m, is_zero_assumed, holes_filled, assumed, files })
}

/// Tells the format by its first bytes or, for those that have no header, by the extension.
fn decode(path: &Path, admit: Admit) -> Result<Contents, String> {
    let bytes = std::fs::metadata(path).map_err(plain)?;
    if !bytes.is_file() {
        return Err("is not a file".into());
    }
    let mut start = Vec::new();
    File::open(path).and_then(|file| file.take(4096).read_to_end(&mut start)).map_err(plain)?;
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    match (extension.as_str(), &start[..]) {
        (_, []) => Err("is empty".into()),
        ("hgt", _) => srtm::read(path, bytes.len(), admit),
        ("r16" | "raw", _) => raw::read(path, bytes.len(), admit),
        (_, [0x89, b'P', b'N', b'G', ..]) => png::read(path, bytes.len(), admit),
        (_, [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..]) => tiff::read(path, admit),
        (_, [b'P', b'K', 3, 4, ..] | [0x1f, 0x8b, ..]) => Err("is an archive: unpack it".into()),
        _ if extension == "asc" || ascii_grid::has_header(&start) => {
            ascii_grid::read(path, bytes.len(), admit)
        }
        _ => Err("is not a PNG, GeoTIFF, ESRI ASCII grid, .hgt, .r16 or .raw file".into()),
    }
}

/// An error as the words that follow a file's name.
fn plain(error: impl ToString) -> String {
    error.to_string()
}

//! Reading a world folder.

use std::path::Path;

use serde::Deserialize;

use super::{CONFIG, CURRENT, GEOLOGY, INFLOW, KIND, NAMES, REPORT, RIVERS, layer, names, people};
use crate::{
    climate::{Biome, Climate, MARITIME_SUMMER_C},
    formats::{
        FileError, InFile, area_json, config, geojson, geotiff, output,
        text::{SETTINGS_LIMIT_MIB, read_text},
    },
    grid::{Direction, Frame, Raster, Size},
    hydro::{
        Cover, Current, Inflow, Water,
        laws::{Examiner, RiverLine},
    },
    terrain::Geology,
    world::{Config, Report, World, lakes_and_rivers, people::take_names},
};

/// What the water laws speak of. It may break them.
#[derive(Clone, Debug)]
pub struct Layers {
    /// What the world was made from.
    pub config: Config,
    /// Its size, and where it lies.
    pub frame: Frame,
    /// The land before carving.
    pub elevation_m: Raster<f32>,
    /// Its water.
    pub water: Water,
}

impl Layers {
    /// Prepares to prove the water laws.
    pub fn examiner(&self) -> Examiner<'_> {
        Examiner::new(&self.frame, &self.elevation_m, &self.water, self.config.terms())
    }
}

/// The part of `report.json` that every version has.
#[derive(Deserialize)]
pub(super) struct Header {
    format: u32,
    width: usize,
    height: usize,
    #[serde(default)]
    wraps: bool,
    #[serde(default)]
    cell_size_m: [f64; 2],
    pub files: Vec<String>,
}

impl Header {
    fn cell_size_m(&self, folder: &Path) -> Result<[f64; 2], FileError> {
        let is_usable = self.cell_size_m.iter().all(|side_m| (1e-12..=1e8).contains(side_m));
        let cause = "has no usable cell_size_m: generate the world again";
        is_usable
            .then_some(self.cell_size_m)
            .ok_or_else(|| FileError::new(&folder.join(REPORT), cause))
    }
}

pub(super) fn read_header(folder: &Path) -> Result<Header, FileError> {
    output::recover(folder)?;
    let path = folder.join(REPORT);
    if !path.is_file() {
        let cause = if folder.join(area_json::FILE_NAME).exists() {
            "is an area, and this needs a world: give the folder that `thalweg generate` made"
        } else if folder.exists() {
            "is not a finished world folder: it has no report.json"
        } else {
            "there is no such folder"
        };
        return Err(FileError::new(folder, cause));
    }
    let header: Header =
        serde_json::from_str(&read_text(&path, SETTINGS_LIMIT_MIB)?).in_file(&path)?;
    if !(1..=Report::FORMAT).contains(&header.format) {
        return Err(FileError::new(
            &path,
            format!(
                "has format {}, and this release reads 1 to {}: upgrade thalweg",
                header.format,
                Report::FORMAT
            ),
        ));
    }
    Ok(header)
}

/// Reads the layers of one world, which must all have the report's size.
struct LayerReader<'a> {
    folder: &'a Path,
    header: Header,
}

impl LayerReader<'_> {
    fn sized<T>(
        &self,
        name: &str,
        read: impl Fn(&Path) -> Result<(Raster<T>, Frame), FileError>,
    ) -> Result<(Raster<T>, Frame), FileError> {
        let path = self.folder.join(layer(name));
        let (raster, frame) = read(&path)?;
        let Header { width, height, wraps, .. } = self.header;
        if (raster.size().width(), raster.size().height()) != (width, height) {
            return Err(FileError::new(
                &path,
                format!("is {}, but the report says {width}x{height}", raster.size()),
            ));
        }
        Ok((raster.wrapping(wraps), frame.wrapping(wraps)))
    }

    fn floats(&self, name: &str) -> Result<Raster<f32>, FileError> {
        Ok(self.sized(name, geotiff::read_f32)?.0)
    }

    /// A group of layers that only some worlds have.
    fn optional<const N: usize>(
        &self,
        names: [&str; N],
    ) -> Result<Option<[Raster<f32>; N]>, FileError> {
        let listed = names.into_iter().filter(|name| self.header.files.contains(&layer(name)));
        let layers: Vec<_> = listed.map(|name| self.floats(name)).collect::<Result<_, _>>()?;
        Ok(layers.try_into().ok())
    }

    fn inflows(&self) -> Result<Vec<Inflow>, FileError> {
        let Some([inflow_m3s]) = self.optional([INFLOW])? else { return Ok(Vec::new()) };
        let cells = inflow_m3s.size().cells().filter(|&cell| inflow_m3s[cell] > 0.0);
        Ok(cells.map(|cell| Inflow { cell, discharge_m3s: inflow_m3s[cell] }).collect())
    }

    fn codes<T: Copy + Default + Send + Sync>(
        &self,
        name: &str,
        decode: impl Fn(u8) -> Option<T> + Sync,
    ) -> Result<Raster<T>, FileError> {
        let (codes, _) = self.sized(name, geotiff::read_u8)?;
        if let Some(cell) = codes.size().cells().find(|&cell| decode(codes[cell]).is_none()) {
            let (x, y) = codes.size().xy(cell);
            let cause =
                format!("column {x}, row {y} holds {}, which is no {name} code", codes[cell]);
            return Err(FileError::new(&self.folder.join(layer(name)), cause));
        }
        Ok(codes.map(|code| decode(code).unwrap_or_default()))
    }
}

/// Runs `read`, and runs it again if another command replaced the world meanwhile.
pub fn consistently<T, E: From<FileError>>(
    folder: &Path,
    read: impl Fn() -> Result<T, E>,
) -> Result<T, E> {
    output::read_between_commits(folder, KIND, read)
}

/// Reads a world's config and water, without judging them.
pub fn read_layers(folder: &Path) -> Result<Layers, FileError> {
    consistently(folder, || layers(folder))
}

/// The lines of `rivers.geojson`, unless the folder has format 1, which had no law of lines.
pub fn read_river_lines(folder: &Path, frame: &Frame) -> Result<Option<Vec<RiverLine>>, FileError> {
    let has_the_law = read_header(folder)?.format > 1;
    has_the_law.then(|| geojson::read_river_lines(&folder.join(RIVERS), frame)).transpose()
}

/// A world's size, from its report alone.
pub fn read_size(folder: &Path) -> Result<Size, FileError> {
    let Header { width, height, wraps, .. } = read_header(folder)?;
    Ok(Size::new(width, height).in_file(&folder.join(REPORT))?.wrapping(wraps))
}

/// A world's size and the size of its cells, from its report alone. It does not say where they lie.
pub fn read_grid(folder: &Path) -> Result<Frame, FileError> {
    let (size, cell_size_m) = (read_size(folder)?, read_header(folder)?.cell_size_m(folder)?);
    Ok(match size.wraps() {
        true => Frame::planet(size, Frame::EARTH_RADIUS_M).with_cell_size_m(cell_size_m),
        false => Frame::fictional(size, cell_size_m),
    })
}

fn layers(folder: &Path) -> Result<Layers, FileError> {
    let reader = LayerReader { folder, header: read_header(folder)? };
    if !reader.header.files.contains(&layer("ground")) {
        return Err(FileError::new(
            folder,
            "is a preview, which has no layers: generate the whole world",
        ));
    }
    let config = config::read(&folder.join(CONFIG))?;
    let (ground_m, frame) = reader.sized("ground", geotiff::read_f32)?;
    // The water was worked out for these cells, however a later release measures their system.
    let frame = frame.with_cell_size_m(reader.header.cell_size_m(folder)?);
    let receiver = |code| {
        if matches!(code, 0 | 255) { Some(None) } else { Direction::from_code(code).map(Some) }
    };
    let water = Water {
        ground_m,
        surface_m: reader.floats("surface")?,
        runoff_mm: reader.floats("runoff")?,
        discharge_m3s: reader.floats("discharge")?,
        receiver: reader.codes("receiver", receiver)?,
        cover: reader.codes("water", Cover::from_code)?,
        inflows: reader.inflows()?,
    };
    Ok(Layers { config, frame, elevation_m: reader.floats("elevation")?, water })
}

/// Reads a whole world. One that breaks a water law is refused, since all that uses it counts on them.
pub fn read(folder: &Path) -> Result<World, FileError> {
    consistently(folder, || {
        let layers = layers(folder)?;
        if let Some((law, breach)) = layers.examiner().first_breach() {
            return Err(FileError::new(
                folder,
                format!("breaks the law `{law}` ({breach}): generate it again"),
            ));
        }
        read_rest(folder, layers)
    })
}

/// Reads the rest of a world whose layers keep the water laws.
pub fn read_rest(folder: &Path, layers: Layers) -> Result<World, FileError> {
    let reader = LayerReader { folder, header: read_header(folder)? };
    let Layers { config, frame, elevation_m, water } = layers;
    let temperature_c = reader.floats("temperature")?;
    let summer_c = match reader.optional(["summer"])? {
        Some([summer_c]) => summer_c,
        // Worlds from before the seasons had the tree line that this gives.
        None => temperature_c.map(|celsius| celsius + MARITIME_SUMMER_C),
    };
    let climate = Climate {
        temperature_c,
        summer_c,
        rain_mm: reader.floats("rain")?,
        evaporation_mm: reader.floats("evaporation")?,
    };
    let biome = reader.codes("biome", Biome::from_code)?;
    let (lakes, rivers) = lakes_and_rivers(&config, &frame, &water);
    let geology = (reader.optional(GEOLOGY)?).map(|[hardness, sediment_m, eroded_m]| Geology {
        hardness,
        sediment_m,
        eroded_m,
    });
    let current =
        reader.optional(CURRENT)?.map(|[east_ms, north_ms]| Current { east_ms, north_ms });
    let mut world = World {
        config,
        frame,
        elevation_m,
        geology,
        climate,
        water,
        current,
        lakes,
        rivers,
        biome,
        names: Default::default(),
        people: Default::default(),
    };
    world.people = people::read(folder, &reader.header.files, &world)?;
    world.names = names::read(&folder.join(NAMES), &world)?;
    take_names(&mut world.people.towns, &world.names);
    Ok(world)
}

//! Writing a world folder.

use std::{
    fs::{self, File},
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use super::{
    CONFIG, CURRENT, GEOLOGY, INFLOW, KIND, LAKES, NAMES, Provenance, REPORT, RIVERS, ROADS,
    SETTLEMENTS, layer, names, own_config, read::read_header,
};
use crate::{
    formats::{
        FileError, InFile, geojson, geotiff,
        output::{Listing, Mark, OutputFolder, Overwrite},
        png,
        text::{SETTINGS_LIMIT_MIB, read_text},
    },
    grid::{Direction, Raster, parallel},
    hydro::{Cover, Current},
    render::world::{Map, Options, View},
    terrain::Geology,
    world::{FontFile, Report, World},
};

/// How much of a world is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// Every file.
    Whole,
    /// Only the map and the report.
    Preview,
}

type Writer = fn(&mut BufWriter<File>, &World) -> io::Result<()>;

/// The subfolder for copies of the files that the world was made from.
const SOURCE: &str = "source";

/// A world stands alone, so it never writes through a link into another folder.
const LISTING: Listing = Listing { replaces_links: true, ..Listing::single(KIND) };

const PICTURES: [(&str, View); 2] = [("map.png", View::Map), ("flow.png", View::Flow)];

const VECTORS: [(&str, Writer); 5] = [
    (RIVERS, geojson::write_rivers),
    (LAKES, geojson::write_lakes),
    (SETTLEMENTS, geojson::write_towns),
    (ROADS, geojson::write_roads),
    (NAMES, names::write),
];

const LAYERS: [(&str, Writer); 12] = [
    ("elevation", |out, w| geotiff::write_f32(out, &w.elevation_m, &w.frame)),
    ("ground", |out, w| geotiff::write_f32(out, &w.water.ground_m, &w.frame)),
    ("surface", |out, w| geotiff::write_f32(out, &w.water.surface_m, &w.frame)),
    ("runoff", |out, w| geotiff::write_f32(out, &w.water.runoff_mm, &w.frame)),
    ("discharge", |out, w| geotiff::write_f32(out, &w.water.discharge_m3s, &w.frame)),
    ("temperature", |out, w| geotiff::write_f32(out, &w.climate.temperature_c, &w.frame)),
    ("summer", |out, w| geotiff::write_f32(out, &w.climate.summer_c, &w.frame)),
    ("rain", |out, w| geotiff::write_f32(out, &w.climate.rain_mm, &w.frame)),
    ("evaporation", |out, w| geotiff::write_f32(out, &w.climate.evaporation_mm, &w.frame)),
    ("receiver", |out, w| geotiff::write_u8(out, &receiver_codes(w), &w.frame)),
    ("water", |out, w| geotiff::write_u8(out, &w.water.cover.map(|cover| cover as u8), &w.frame)),
    ("biome", |out, w| geotiff::write_u8(out, &w.biome.map(|biome| biome as u8), &w.frame)),
];

/// Writes a whole world that was made without files, replacing an earlier one.
pub fn write(folder: &Path, world: &World) -> Result<Report, FileError> {
    let writer = WorldWriter::create(folder, Extent::Whole, false)?;
    writer.draw(world)?;
    writer.finish(world, &Provenance::default())
}

/// A world folder on its way to the disk. Nothing shows there until [`finish`](Self::finish).
///
/// An earlier world there is replaced. Those of its files that were changed, and the copies of its
/// sources, are kept: as `NAME.edited-N` if their names are needed, with a warning through `log`.
#[derive(Debug)]
pub struct WorldWriter {
    folder: OutputFolder,
    extent: Extent,
    /// The files of the earlier world here.
    earlier: Vec<PathBuf>,
    /// Whether the new world is made from the folder's own config.
    reads_own_config: bool,
}

impl WorldWriter {
    /// Claims a folder. A file in the way that is no part of an earlier world is an error now,
    /// before the work. With `force` it is kept as `NAME.edited-N`.
    pub fn create(path: &Path, extent: Extent, force: bool) -> Result<Self, FileError> {
        // In format 1, only the report lists the files.
        let reported = read_header(path).map(|header| header.files).unwrap_or_default();
        let mut earlier = Vec::from_iter(reported.into_iter().map(PathBuf::from));
        let overwrite =
            if force { Overwrite::Anything } else { Overwrite::Earlier(earlier.clone()) };
        let mut folder = OutputFolder::listed(path, overwrite, LISTING)?;
        earlier.extend(folder.earlier_files().cloned());
        if extent == Extent::Preview && !force && earlier.contains(&PathBuf::from(CONFIG)) {
            return Err(FileError::in_the_way(
                path,
                "holds a whole world, which a preview would remove: choose another folder",
            ));
        }
        file_names(extent).iter().try_for_each(|name| folder.check(name))?;
        folder.protect(SOURCE);
        Ok(Self { folder, extent, earlier, reads_own_config: false })
    }

    /// Keeps the bytes of a file that the new world is made from, should it lie in the folder.
    pub(crate) fn protect_input(&mut self, input: &Path) -> Result<(), FileError> {
        if let Some(name) = self.name_of_input(input)? {
            self.reads_own_config |= name == Path::new(CONFIG);
            self.folder.protect(name);
        }
        Ok(())
    }

    /// An input's name in the folder. It fails if a preview would take that input's world away.
    fn name_of_input(&self, input: &Path) -> Result<Option<PathBuf>, FileError> {
        let real = fs::canonicalize(input).ok();
        let mut names = self
            .earlier
            .iter()
            .cloned()
            .chain(file_names(self.extent).into_iter().map(PathBuf::from));
        let name =
            names.find(|name| real.is_some() && fs::canonicalize(self.path(name)).ok() == real);
        if self.extent == Extent::Preview
            && name.as_ref().is_some_and(|it| self.earlier.contains(it))
        {
            let cause =
                "is part of the world here, and a preview would remove it: choose another folder";
            return Err(FileError::new(input, cause));
        }
        Ok(name)
    }

    fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.destination().join(name)
    }

    /// Fails now, before the work, if the copy of a source would overwrite a file of the user's, or
    /// if a preview would remove the world that the source is part of.
    pub fn check_source(&self, provenance: &Provenance) -> Result<(), FileError> {
        provenance.files.iter().try_for_each(|file| {
            self.name_of_input(file)?;
            let name = copy_name(file);
            let is_there = || same_bytes(file, &self.path(&name)).unwrap_or(false);
            if self.extent == Extent::Preview || is_there() {
                Ok(())
            } else {
                self.folder.check(name)
            }
        })
    }

    /// Draws the pictures.
    pub fn draw(&self, world: &World) -> Result<(), FileError> {
        let pictures = &PICTURES[..if self.extent == Extent::Whole { 2 } else { 1 }];
        parallel::try_for_each(pictures, |&(name, view)| {
            let map = Map::new(world, &Options::of(world, view)).in_file(&self.path(name))?;
            let picture = map.picture();
            self.folder.write(name, |out| Mark::Png.write(out, |out| png::write(out, &picture)))
        })
    }

    /// Writes everything else, and moves the world into place.
    pub fn finish(mut self, world: &World, provenance: &Provenance) -> Result<Report, FileError> {
        let fonts = &world.config.map.font;
        let mut inputs = provenance.files.iter().chain(fonts.iter().map(|font| &font.path));
        inputs.try_for_each(|file| self.protect_input(file))?;
        let mut report = Report {
            assumed: [provenance.assumed.clone(), world.assumptions(provenance.assumed_shades)]
                .concat(),
            files: file_names(self.extent),
            ..Report::of(world)
        };
        report.counts.holes_filled = provenance.holes_filled;
        if self.extent == Extent::Whole {
            self.write_data(world)?;
            self.write_config(world)?;
            report.files.extend(self.write_optional_layers(world)?);
            for file in &provenance.files {
                report.files.push(self.copy_source(file)?);
            }
            for (font, name) in fonts.iter().zip(font_copy_names(fonts)) {
                if !report.files.contains(&name) {
                    self.folder.write(&name, |out| out.write_all(&font.bytes))?;
                    report.files.push(name);
                }
            }
        }
        self.folder
            .write(REPORT, |out| writeln!(out, "{}", serde_json::to_string_pretty(&report)?))?;
        // What is left of the earlier world would pass for part of this one.
        let whole = file_names(Extent::Whole);
        let listed = Vec::from_iter(self.folder.earlier_files().cloned());
        for name in self.earlier.iter().filter(|name| !name.starts_with(SOURCE)) {
            if listed.contains(name) || whole.iter().any(|ours| name == Path::new(ours)) {
                self.folder.remove(name);
            }
        }
        self.folder.commit(REPORT)?;
        Ok(report)
    }

    fn write_data(&self, world: &World) -> Result<(), FileError> {
        let vectors = VECTORS.map(|(name, write)| (name.to_owned(), write));
        let layers = LAYERS.map(|(name, write)| (layer(name), write));
        let files = Vec::from_iter(vectors.into_iter().chain(layers));
        parallel::try_for_each(&files, |(name, write)| {
            self.folder.write(name, |out| write(out, world))
        })
    }

    /// Writes the layers that only some worlds have, and returns their names.
    fn write_optional_layers(&self, world: &World) -> Result<Vec<String>, FileError> {
        let inflow_m3s = (!world.water.inflows.is_empty()).then(|| inflow_layer(world));
        let mut layers = Vec::from_iter(inflow_m3s.as_ref().map(|raster| (INFLOW, raster)));
        if let Some(Geology { hardness, sediment_m, eroded_m }) = &world.geology {
            layers.extend(GEOLOGY.into_iter().zip([hardness, sediment_m, eroded_m]));
        }
        if let Some(Current { east_ms, north_ms }) = &world.current {
            layers.extend(CURRENT.into_iter().zip([east_ms, north_ms]));
        }
        let write = |&(name, raster): &(&str, &Raster<f32>)| {
            self.folder.write(layer(name), |out| geotiff::write_f32(out, raster, &world.frame))?;
            Ok(layer(name))
        };
        parallel::map(&layers, write).into_iter().collect()
    }

    /// The config that this run read stays untouched if it is still true of the world. If not, it is
    /// kept beside the new one, which takes over its comments where it can.
    fn write_config(&mut self, world: &World) -> Result<(), FileError> {
        let path = self.path(CONFIG);
        let mut text = config_text(world).in_file(&path)?;
        if self.reads_own_config {
            let own = read_text(&path, SETTINGS_LIMIT_MIB)?;
            if own_config::says_the_same(&own, &text) {
                self.folder.leave_untouched(CONFIG);
            } else if let Some(updated) = own_config::updated(&own, &text) {
                text = updated;
            }
        }
        self.folder.write(CONFIG, |out| out.write_all(text.as_bytes()))
    }

    /// Copies a source into the folder, and returns the copy's name.
    fn copy_source(&mut self, file: &Path) -> Result<String, FileError> {
        let (name, mut source) = (copy_name(file), File::open(file).in_file(file)?);
        self.folder.write(&name, |out| io::copy(&mut source, out).map(drop))?;
        // The sidecars of an earlier source of this name would be read as the new one's.
        let is_sidecar = |earlier: &&PathBuf| {
            let prefix = earlier.file_prefix().unwrap_or_default().to_string_lossy();
            let is_an_exports = earlier.ends_with("terrain.json") || prefix.starts_with("outside");
            earlier.starts_with(SOURCE)
                && (is_an_exports || earlier.file_prefix() == file.file_prefix())
        };
        self.earlier.iter().filter(is_sidecar).for_each(|earlier| self.folder.remove(earlier));
        Ok(name)
    }
}

fn file_names(extent: Extent) -> Vec<String> {
    let mut names = vec![REPORT.to_owned(), PICTURES[0].0.to_owned()];
    if extent == Extent::Whole {
        names.push(PICTURES[1].0.to_owned());
        names.extend(VECTORS.map(|(name, _)| name.to_owned()));
        names.push(CONFIG.to_owned());
        names.extend(LAYERS.map(|(name, _)| layer(name)));
    }
    names
}

/// Where the folder keeps its copy of a source file.
fn copy_name(source: &Path) -> String {
    format!("{SOURCE}/{}", source.file_name().unwrap_or_default().to_string_lossy())
}

/// Where the folder keeps its copy of each font. One that shares its name with an earlier, different
/// font goes into a numbered folder.
fn font_copy_names(fonts: &[FontFile]) -> Vec<String> {
    let copy_name = |font: &FontFile| {
        let file_name = font.path.file_name().unwrap_or_default();
        let has_name = |other: &&FontFile| {
            other.path.file_name().is_some_and(|it| it.eq_ignore_ascii_case(file_name))
        };
        let folder = match fonts.iter().filter(has_name).position(|it| it.bytes == font.bytes) {
            Some(0) | None => String::new(),
            Some(earlier) => format!("{}/", earlier + 1),
        };
        format!("{SOURCE}/fonts/{folder}{}", file_name.display())
    };
    fonts.iter().map(copy_name).collect()
}

fn same_bytes(a: &Path, b: &Path) -> io::Result<bool> {
    Ok(a.metadata()?.len() == b.metadata()?.len() && fs::read(a)? == fs::read(b)?)
}

fn config_text(world: &World) -> Result<String, toml::ser::Error> {
    let mut config = world.config.clone();
    if let Some(path) = config.heightmap.file.as_mut().or(config.terrain.sketch.as_mut()) {
        *path = copy_name(path).into();
    }
    for (font, name) in config.map.font.iter_mut().zip(font_copy_names(&world.config.map.font)) {
        font.path = name.into();
    }
    let text = toml::to_string(&config)?;
    let heading = if config.is_zoomed() {
        "# Every setting of this world. It is a zoom, so only `thalweg zoom` on its parent makes it again."
    } else {
        "# Every setting of this world. Generating from this file makes it again.\n\
         # A value that is repeated under [derived] is worked out anew each time, until you change it."
    };
    Ok(format!("{heading}\n\n{text}"))
}

fn inflow_layer(world: &World) -> Raster<f32> {
    let mut inflow_m3s = world.elevation_m.map(|m| if m.is_nan() { f32::NAN } else { 0.0 });
    world.water.inflows.iter().for_each(|inflow| inflow_m3s[inflow.cell] = inflow.discharge_m3s);
    inflow_m3s
}

fn receiver_codes(world: &World) -> Raster<u8> {
    Raster::from_fn(world.frame.size(), |x, y| match world.water.cover[(x, y)] {
        Cover::Outside => 255,
        _ => world.water.receiver[(x, y)].map_or(0, Direction::code),
    })
}

//! Writing a world folder.

use std::{
    fs::{self, File},
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use rayon::prelude::*;

use super::{CONFIG, NAMES, Provenance, REPORT, layer, names, read::read_header};
use crate::{
    formats::{
        FileError, InFile, geojson, geotiff,
        output::{OutputFolder, Overwrite},
        png,
    },
    grid::{Direction, Raster},
    hydro::Cover,
    render::world::{Map, Options, View},
    world::{Report, World},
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

const PICTURES: [(&str, View); 2] = [("map.png", View::Map), ("flow.png", View::Flow)];

const VECTORS: [(&str, Writer); 4] = [
    ("rivers.geojson", geojson::write_rivers),
    ("lakes.geojson", geojson::write_lakes),
    (NAMES, names::write),
    (CONFIG, write_config),
];

const LAYERS: [(&str, Writer); 11] = [
    ("elevation", |out, w| geotiff::write_f32(out, &w.elevation_m, &w.frame)),
    ("ground", |out, w| geotiff::write_f32(out, &w.water.ground_m, &w.frame)),
    ("surface", |out, w| geotiff::write_f32(out, &w.water.surface_m, &w.frame)),
    ("runoff", |out, w| geotiff::write_f32(out, &w.water.runoff_mm, &w.frame)),
    ("discharge", |out, w| geotiff::write_f32(out, &w.water.discharge_m3s, &w.frame)),
    ("temperature", |out, w| geotiff::write_f32(out, &w.climate.temperature_c, &w.frame)),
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
#[derive(Debug)]
pub struct WorldWriter {
    folder: OutputFolder,
    extent: Extent,
    /// The files of the earlier world here.
    earlier: Vec<PathBuf>,
    path: PathBuf,
}

impl WorldWriter {
    /// Claims a folder. An earlier world's files will be replaced; any other file in the way is an
    /// error now, before the work, unless `force` is set.
    pub fn create(path: &Path, extent: Extent, force: bool) -> Result<Self, FileError> {
        let earlier: Vec<PathBuf> = read_header(path)
            .map_or(Vec::new(), |header| header.files.iter().map(PathBuf::from).collect());
        if extent == Extent::Preview && !force && earlier.contains(&PathBuf::from(CONFIG)) {
            return Err(FileError::new(
                path,
                "holds a whole world, which a preview would remove: choose another folder, or give --force",
            ));
        }
        let overwrite = if force { Overwrite::Anything } else { Overwrite::Only(earlier.clone()) };
        let writer = Self {
            folder: OutputFolder::create(path, overwrite)?,
            extent,
            earlier,
            path: path.into(),
        };
        file_names(extent).iter().try_for_each(|name| writer.folder.check(name))?;
        Ok(writer)
    }

    /// Refuses a preview that would remove a file that it is made from.
    pub(crate) fn spare(&self, input: &Path) -> Result<(), FileError> {
        let real = fs::canonicalize(input).ok();
        let mut earlier = self.earlier.iter().filter_map(|name| self.folder.existing(name));
        if self.extent == Extent::Preview && earlier.any(|path| Some(path) == real) {
            let cause = "is needed for this preview, which would remove it: choose another folder";
            return Err(FileError::new(input, cause));
        }
        Ok(())
    }

    /// Fails now, before the work, if a source file would be removed, or its copy overwrite another.
    pub fn check_source(&self, provenance: &Provenance) -> Result<(), FileError> {
        provenance.files.iter().try_for_each(|file| self.spare(file))?;
        let copied = provenance.files.iter().filter(|_| self.extent == Extent::Whole);
        let mut missing = copied.filter(|file| !self.has_copy(file));
        missing.try_for_each(|file| self.folder.check(copy_name(file)))
    }

    fn has_copy(&self, file: &Path) -> bool {
        same_bytes(file, &self.path.join(copy_name(file))).unwrap_or(false)
    }

    /// Draws the pictures.
    pub fn draw(&self, world: &World) -> Result<(), FileError> {
        let pictures = &PICTURES[..if self.extent == Extent::Whole { 2 } else { 1 }];
        pictures.par_iter().try_for_each(|&(name, view)| {
            let map = Map::new(world, &Options::of(world, view)).in_file(&self.path.join(name))?;
            self.folder.write(name, |out| png::write(out, &map.picture()))
        })
    }

    /// Writes everything else, and moves the world into place.
    pub fn finish(mut self, world: &World, provenance: &Provenance) -> Result<Report, FileError> {
        let mut report = Report {
            assumed: provenance.assumed.clone(),
            files: file_names(self.extent),
            ..Report::of(world)
        };
        report.counts.holes_filled = provenance.holes_filled;
        if self.extent == Extent::Whole {
            let vectors = VECTORS.map(|(name, write)| (name.to_owned(), write));
            let files: Vec<_> = vectors
                .into_iter()
                .chain(LAYERS.map(|(name, write)| (layer(name), write)))
                .collect();
            files
                .par_iter()
                .with_max_len(1)
                .try_for_each(|(name, write)| self.folder.write(name, |out| write(out, world)))?;
            if !world.water.inflows.is_empty() {
                self.folder.write(layer("inflow"), |out| write_inflow(out, world))?;
                report.files.push(layer("inflow"));
            }
            for file in &provenance.files {
                let name = copy_name(file);
                // If the same bytes are there already they stay, and stay the user's if they were.
                let is_there = self.has_copy(file);
                if !is_there {
                    let mut source = File::open(file).in_file(file)?;
                    self.folder.write(&name, |out| io::copy(&mut source, out).map(drop))?;
                }
                report.files.extend(
                    (!is_there || self.earlier.contains(&PathBuf::from(&name))).then_some(name),
                );
            }
        }
        self.folder
            .write(REPORT, |out| writeln!(out, "{}", serde_json::to_string_pretty(&report)?))?;
        // What is left of the earlier world would pass for part of this one.
        let whole = [file_names(Extent::Whole), vec![layer("inflow")]].concat();
        let is_ours = |name: &str| {
            whole.iter().any(|ours| ours == name) || name == copy_name(Path::new(name))
        };
        for name in self.earlier.iter().filter_map(|name| name.to_str()) {
            if is_ours(name) && !report.files.iter().any(|kept| kept == name) {
                self.folder.remove(name);
            }
        }
        self.folder.commit(REPORT)?;
        Ok(report)
    }
}

fn file_names(extent: Extent) -> Vec<String> {
    let mut names = vec![REPORT.to_owned(), PICTURES[0].0.to_owned()];
    if extent == Extent::Whole {
        names.push(PICTURES[1].0.to_owned());
        names.extend(VECTORS.map(|(name, _)| name.to_owned()));
        names.extend(LAYERS.map(|(name, _)| layer(name)));
    }
    names
}

/// Where the folder keeps its copy of a source file.
fn copy_name(source: &Path) -> String {
    format!("source/{}", source.file_name().unwrap_or_default().to_string_lossy())
}

fn same_bytes(a: &Path, b: &Path) -> io::Result<bool> {
    Ok(a.metadata()?.len() == b.metadata()?.len() && fs::read(a)? == fs::read(b)?)
}

fn write_config(out: &mut BufWriter<File>, world: &World) -> io::Result<()> {
    let mut config = world.config.clone();
    if let Some(path) = config.heightmap.file.as_mut().or(config.terrain.sketch.as_mut()) {
        *path = copy_name(path).into();
    }
    let text = toml::to_string(&config).map_err(io::Error::other)?;
    write!(
        out,
        "# Every setting of this world. Generating from this file makes it again.\n\
         # A value that is repeated under [derived] is worked out anew each time, until you change it.\n\n{text}"
    )
}

fn write_inflow(out: &mut BufWriter<File>, world: &World) -> io::Result<()> {
    let mut inflow_m3s = world.elevation_m.map(|m| if m.is_nan() { f32::NAN } else { 0.0 });
    world.water.inflows.iter().for_each(|inflow| inflow_m3s[inflow.cell] = inflow.discharge_m3s);
    geotiff::write_f32(out, &inflow_m3s, &world.frame)
}

fn receiver_codes(world: &World) -> Raster<u8> {
    Raster::from_fn(world.frame.size(), |x, y| match world.water.cover[(x, y)] {
        Cover::Outside => 255,
        _ => world.water.receiver[(x, y)].map_or(0, Direction::code),
    })
}

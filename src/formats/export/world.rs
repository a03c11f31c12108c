//! The formats for a world: their sizes, and the pictures that go into them.

use std::path::{Path, PathBuf};

use clap::ValueEnum;

use super::{Engine, EngineOptions, ExportError, Exported};
use crate::{
    formats::{
        FileError,
        engine::{self, Plan},
        gltf,
        output::{Listing, OutputFolder, Overwrite},
        tiled, viewer, world_folder,
    },
    render::{
        Picture,
        world::{self as map, PictureSize, View},
    },
    world::World,
};

const MODEL: &str = "world.glb";
const PAGE: &str = "index.html";

/// The programs that a world can be written for.
#[derive(Clone, Debug, PartialEq)]
pub enum WorldFormat {
    /// Heights, water, flow, weights and splines for a game engine.
    Engine(Engine, EngineOptions),
    /// One `.glb` model.
    Gltf {
        /// The vertices on the longer side. Unset, one a cell up to 513.
        side: Option<usize>,
        /// The model's metres for one of the world's.
        scale: f64,
    },
    /// A tile map with its tileset.
    Tiled {
        /// The tiles on the longer side. Unset, one a cell up to 128.
        side: Option<usize>,
    },
    /// One web page to explore.
    Html {
        /// The most blocks on the longer side. Unset, 2048.
        side: Option<usize>,
        /// The world's folder, for the `thalweg area` command that the page offers.
        world_folder: PathBuf,
    },
}

impl WorldFormat {
    /// Fails now, before the work, if the main file is in the way.
    pub(crate) fn claim(&self, folder: &Path, force: bool) -> Result<OutputFolder, FileError> {
        if matches!(self, Self::Engine(..)) && world_folder::read_size(folder).is_ok() {
            let cause = "holds a world, which has a flow.png of its own: choose another folder";
            return Err(FileError::new(folder, cause));
        }
        let (main_file, kind) = self.names();
        let out = OutputFolder::listed(folder, Overwrite::forced(force), Listing::single(kind))?;
        out.check(main_file)?;
        Ok(out)
    }

    /// The file to open first, and the kind of the folder's manifest.
    fn names(&self) -> (&'static str, &'static str) {
        match self {
            Self::Engine(..) => (engine::NOTE, "terrain"),
            Self::Gltf { .. } => (MODEL, "model"),
            Self::Tiled { .. } => (tiled::MAP, "tiled"),
            Self::Html { .. } => (PAGE, "viewer"),
        }
    }

    /// The memory that writing takes besides the world, rounded up from what is measured.
    pub(crate) fn memory_bytes(&self, world: &World) -> Result<u64, ExportError> {
        let (cells, side) = (world.frame.size(), self.side(world)?);
        let samples = cells.with_longer_side(side).count();
        let bytes = match self {
            Self::Engine(engine, options) => {
                let plan = plan(world, *engine, options)?;
                13 * plan.samples() + 10 * plan.tile_size.count()
            }
            Self::Gltf { .. } => 170 * samples,
            Self::Tiled { .. } => 64 * samples,
            Self::Html { .. } => 90 * samples,
        };
        Ok(bytes as u64)
    }

    pub(crate) fn write(&self, world: &World, out: OutputFolder) -> Result<Exported, ExportError> {
        let (side, mut notes) = (self.side(world)?, Vec::new());
        match self {
            Self::Engine(engine, options) => {
                let plan = plan(world, *engine, options)?;
                if options.scale.is_none() && plan.scale != 1.0 {
                    notes.push(format!(
                        "{engine:?} cannot hold this world at its true size, so the numbers are \
                         for --scale {}. The heights in the files are not scaled.",
                        plan.scale
                    ));
                }
                // Lines drawn finer than the samples would break into dots.
                let colour =
                    texture(world, PictureSize::LongerSide(plan.longer_side().min(4096) as u32))?;
                engine::write(world, &colour, &plan, &out)?;
            }
            Self::Gltf { scale, .. } => {
                if !(scale.is_normal() && *scale > 0.0) {
                    return Err(ExportError::Unfit(format!("the scale {scale} is not above 0")));
                }
                let texture = texture(world, sharp(side))?;
                out.write(MODEL, |file| gltf::write(file, world, &texture, side, *scale))?;
            }
            Self::Tiled { .. } => tiled::write(world, side, &out)?,
            Self::Html { world_folder, .. } => write_viewer(world, world_folder, side, &out)?,
        }
        Exported::commit(out, self.names().0, notes)
    }

    /// The size that was asked for, or else one a cell up to the format's usual. An engine's
    /// [`Plan`] has sizes of its own.
    fn side(&self, world: &World) -> Result<usize, ExportError> {
        let cells = world.frame.size().width().max(world.frame.size().height());
        let (asked, usual, most) = match *self {
            Self::Engine(..) => return Ok(cells),
            Self::Gltf { side, .. } => (side, 513, gltf::MOST_VERTICES),
            Self::Tiled { side } => (side, 128, tiled::MOST_TILES),
            Self::Html { side, .. } => (side, 2048, viewer::MOST_BLOCKS),
        };
        match asked.unwrap_or(cells.min(usual)) {
            side if (2..=most).contains(&side) => Ok(side),
            side => Err(ExportError::Unfit(format!(
                "this format takes a --size of 2 to {most}, not {side}"
            ))),
        }
    }
}

fn plan(world: &World, engine: Engine, options: &EngineOptions) -> Result<Plan, ExportError> {
    Plan::new(world, engine, options).map_err(ExportError::Unfit)
}

fn write_viewer(
    world: &World,
    folder: &Path,
    side: usize,
    out: &OutputFolder,
) -> Result<(), ExportError> {
    let view = |&view: &View| {
        let mut options = map::Options::of(world, view);
        options.map.grid = false;
        options.map.legend &= view != View::Map;
        // Only the map has lines and lettering finer than a cell.
        options.size = match view {
            View::Map => sharp(side),
            _ => PictureSize::LongerSide(side.max(768) as u32),
        };
        Ok((format!("{view:?}").to_lowercase(), draw(world, &options)?))
    };
    let views: Vec<_> =
        View::value_variants().iter().map(view).collect::<Result<_, ExportError>>()?;
    let absolute = std::path::absolute(folder).unwrap_or_default();
    let name = absolute.file_name().unwrap_or_default().to_string_lossy();
    let title = Some(&world.config.map.title[..]).filter(|it| !it.is_empty()).unwrap_or(&name);
    let page = viewer::Page { title, folder: &folder.to_string_lossy(), views: &views, side };
    Ok(out.write(PAGE, |file| viewer::write(file, world, &page))?)
}

/// The size of a picture that bears a closer look than a grid of this side.
fn sharp(side: usize) -> PictureSize {
    PictureSize::LongerSide((side as u32 * 3).clamp(1024, 4096))
}

/// The map without border or lettering.
fn texture(world: &World, size: PictureSize) -> Result<Picture, ExportError> {
    let mut options = map::Options { size, ..map::Options::of(world, View::Map) };
    (options.map.grid, options.map.legend, options.map.labels) = (false, false, Some(false));
    draw(world, &options)
}

fn draw(world: &World, options: &map::Options) -> Result<Picture, ExportError> {
    map::draw(world, options).map_err(|error| ExportError::Unfit(error.to_string()))
}

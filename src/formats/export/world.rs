//! The formats for a world, and their sizes.

use std::path::{Path, PathBuf};

use super::{
    Engine, EngineOptions, ExportError,
    ExportOption::{Scale, Size},
    Exported,
};
use crate::{
    formats::{
        FileError,
        engine::{self, Tiling},
        gltf,
        output::{Listing, OutputFolder, Overwrite},
        tiled, viewer, world_folder,
    },
    render::{self, texture, world::PictureSize},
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
                let tiling = Tiling::new(world, *engine, options)?;
                17 * tiling.samples() + 14 * tiling.tile_size.count() + 8 * cells.count()
            }
            Self::Gltf { .. } => 170 * samples,
            Self::Tiled { .. } => 130 * samples,
            Self::Html { .. } => 105 * samples,
        };
        Ok(bytes as u64)
    }

    pub(crate) fn write(&self, world: &World, out: OutputFolder) -> Result<Exported, ExportError> {
        let (side, mut notes) = (self.side(world)?, Vec::new());
        match self {
            Self::Engine(engine, options) => {
                let tiling = Tiling::new(world, *engine, options)?;
                if options.scale.is_none() && tiling.scale != 1.0 {
                    notes.push(format!(
                        "{engine:?} cannot hold this world at its true size, so the numbers are \
                         for a scale of {}. The heights in the files are not scaled.",
                        tiling.scale
                    ));
                }
                // Lines drawn finer than the samples would break into dots.
                let pixels = (tiling.longer_side() as u32).min(texture::MOST_PIXELS);
                let colour =
                    texture::of(world, PictureSize::LongerSide(pixels)).map_err(not_drawn)?;
                engine::write(world, &colour, &tiling, &out)?;
            }
            Self::Gltf { scale, .. } => {
                if !(scale.is_normal() && *scale > 0.0) {
                    return Err(Scale.refused(format!("the scale {scale} is not above 0")));
                }
                let texture = texture::of(world, texture::sharp_size(side)).map_err(not_drawn)?;
                out.write(MODEL, |file| gltf::write(file, world, &texture, side, *scale))?;
            }
            Self::Tiled { .. } => tiled::write(world, side, &out)?,
            Self::Html { world_folder, .. } => {
                let views = render::viewer::views(world, side).map_err(not_drawn)?;
                out.write(PAGE, |file| viewer::write(file, world, world_folder, &views, side))?;
            }
        }
        Exported::commit(out, self.names().0, notes)
    }

    /// The size that was asked for, or else one a cell up to the format's usual. An engine's
    /// [`Tiling`] has sizes of its own.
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
            side => Err(Size.refused(format!("the size must be 2 to {most}, not {side}"))),
        }
    }
}

fn not_drawn(error: impl ToString) -> ExportError {
    ExportError::Unfit(error.to_string())
}

//! A world, an area or a scene, written for another program.
//!
//! ```
//! use thalweg::{
//!     formats::export::{self, Engine, WorldFormat},
//!     world::{Config, World},
//! };
//!
//! let mut config = Config::default();
//! config.world.size = Some("64".parse()?);
//! let world = World::generate(config)?;
//!
//! let folder = tempfile::tempdir()?;
//! let unreal = WorldFormat::Engine(Engine::Unreal, Default::default());
//! let exported = export::world(&world, &unreal, folder.path(), false)?;
//! assert!(std::fs::read_to_string(exported.open)?.contains("height.png"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod area;
pub(super) mod error;
#[cfg(feature = "physics")]
mod scene;
mod world;

use std::path::{Path, PathBuf};

use super::output::OutputFolder;
pub use super::{
    engine::{Engine, Options as EngineOptions},
    mud::hexagon::{Neighbour as HexagonNeighbour, Settings as HexagonSettings},
};
use crate::{
    area::{Area, laws},
    world::World,
};
pub use area::AreaFormat;
pub use error::{ExportError, ExportOption};
#[cfg(feature = "physics")]
pub use scene::{SceneFormat, scene};
pub use world::WorldFormat;

/// A finished export.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Exported {
    /// The file to open first: the export itself, or the instructions for loading it.
    pub open: PathBuf,
    /// What the format could not hold, and which files were kept, in words for the user.
    pub notes: Vec<String>,
}

impl Exported {
    /// Moves the files into place, the one to open last.
    fn commit(out: OutputFolder, open: &str, mut notes: Vec<String>) -> Result<Self, ExportError> {
        let path = out.destination().join(open);
        notes.extend(out.commit_with_notes(open)?);
        Ok(Self { open: path, notes })
    }
}

/// Writes a world into a folder, in place of the unchanged files of an earlier export. Any other
/// file in the way is an error, or with `force` is kept as `NAME.edited-N`.
pub fn world(
    world: &World,
    format: &WorldFormat,
    folder: &Path,
    force: bool,
) -> Result<Exported, ExportError> {
    format.write(world, format.claim(folder, force)?)
}

/// Writes an area whose laws hold into a folder. Files in the way are treated as by [`world()`].
pub fn area(
    area: &Area,
    format: &AreaFormat,
    folder: &Path,
    force: bool,
) -> Result<Exported, ExportError> {
    if let Some((law, breach)) = laws::first_breach(area) {
        return Err(ExportError::Unfit(format!("the area breaks the law \"{law}\": {breach}")));
    }
    format.write(area, format.claim(folder, force)?)
}

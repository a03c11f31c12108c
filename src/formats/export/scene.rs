//! The formats for a scene.

use std::path::Path;

use super::{ExportError, Exported};
use crate::{
    formats::{
        output::{Listing, OutputFolder, Overwrite},
        scene::{json, tiled},
        tiled::MAP,
    },
    physics::{
        scene::Scene,
        text::{Document, Problem},
    },
};

/// The formats that a scene can be written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SceneFormat {
    /// A map of objects, with pictures of the scene.
    Tiled,
    /// One JSON file.
    Json,
}

/// Writes the scene that a text describes into a folder. Files in the way are treated as by
/// [`world()`](super::world()).
pub fn scene(
    text: &str,
    format: SceneFormat,
    folder: &Path,
    force: bool,
) -> Result<Exported, ExportError> {
    let unsound = |problem: Problem| ExportError::Unfit(problem.to_string());
    let (scene, _) = Scene::read(text).map_err(unsound)?;
    let document: Document = text.parse().map_err(unsound)?;
    let (main_file, kind) = match format {
        SceneFormat::Tiled => (MAP, "tiled"),
        SceneFormat::Json => (json::FILE, "scene"),
    };
    let out = OutputFolder::listed(folder, Overwrite::forced(force), Listing::single(kind))?;
    out.check(main_file)?;
    match format {
        SceneFormat::Tiled => tiled::write(&scene, &document, &out)?,
        SceneFormat::Json => out.write(main_file, |file| json::write(file, &scene, &document))?,
    }
    Exported::commit(out, main_file, Vec::new())
}

//! The `--neighbour` option of the Hexagon export.

use std::path::Path;

use anyhow::{Context, Result};

use crate::{
    cli::{
        Console,
        open_area::{folder_of, read_sound},
    },
    formats::export::{HexagonNeighbour, HexagonSettings},
};

const USUAL_AREAS: &str = "/games/mygame/areas";

/// Reads the neighbours, each given as `DIR` or `DIR=GAME_PATH`. Neighbours often share their name, so
/// an area with no game path is called after its folder, which all their exports agree on.
pub fn add(
    settings: &mut HexagonSettings,
    own: &Path,
    given: &[String],
    console: &Console,
) -> Result<()> {
    if given.is_empty() {
        return Ok(());
    }
    let own = folder_of(own)?.canonicalize()?;
    let parent =
        settings.game_path.as_deref().and_then(|it| it.trim_end_matches('/').rsplit_once('/'));
    let parent = parent.map_or(USUAL_AREAS, |(parent, _)| parent).to_owned();
    let usual_path = |folder: &Path| {
        let name = folder.file_name().context("an area's folder has no name")?.to_string_lossy();
        let name = deunicode::deunicode(&name);
        let name = name.replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_");
        anyhow::Ok(format!("{parent}/{name}"))
    };
    for text in given {
        let (path, game_path) = match text.rsplit_once("=/") {
            Some((path, rest)) => (Path::new(path), Some(format!("/{rest}"))),
            None => (Path::new(text), None),
        };
        let folder = folder_of(path)?.canonicalize()?;
        let game_path = game_path.map_or_else(|| usual_path(&folder), Ok)?;
        // One list, which names them all, then serves the export of each.
        if folder == own {
            settings.game_path.get_or_insert(game_path);
        } else {
            settings
                .neighbours
                .push(HexagonNeighbour { area: read_sound(path, console)?, game_path });
        }
    }
    settings.game_path.get_or_insert(usual_path(&own)?);
    Ok(())
}

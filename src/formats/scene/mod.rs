//! The files of 2D water: scenes with their edit history, replays, traces, animations and exports.

pub(crate) mod animation;
pub(super) mod json;
mod records;
pub mod replay;
pub(super) mod tiled;
pub(crate) mod trace;

use std::{
    ffi::OsString,
    fs,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use super::{
    FileError, InFile,
    output::Revision,
    text::{SETTINGS_LIMIT_MIB, read_text},
};
use crate::physics::{
    edit::{Editor, History},
    scene::Scene,
    text::Problem,
};

const HISTORY_FORMAT: u32 = 1;

/// The text in a scene file, which may not be sound.
pub(crate) fn read_source(path: &Path) -> Result<String, FileError> {
    read_text(path, SETTINGS_LIMIT_MIB)
}

/// The scene in a file, and the warnings about it.
pub fn read(path: &Path) -> Result<(Scene, Vec<Problem>), FileError> {
    Scene::read(&read_source(path)?).in_file(path)
}

#[derive(Serialize, Deserialize)]
struct HistoryFile {
    format: u32,
    history: History,
}

/// The history of `pond.scene` is in `.pond.scene.history`, whatever link leads to it.
fn history_path(scene: &Path) -> PathBuf {
    let scene = fs::canonicalize(scene).unwrap_or(scene.into());
    let parts = [".".as_ref(), scene.file_name().unwrap_or_default(), ".history".as_ref()];
    scene.with_file_name(OsString::from_iter(parts))
}

/// Opens a scene file for editing, with the history of earlier edits. Other edits of it wait until
/// the revision is saved or dropped.
pub(crate) fn open_editor(path: &Path) -> Result<(Editor, Revision), FileError> {
    let revision = Revision::start(path)?;
    let text = read_source(path)?;
    Ok((Editor::new(text, read_history(&history_path(path))?), revision))
}

fn read_history(path: &Path) -> Result<History, FileError> {
    if !path.exists() {
        return Ok(History::default());
    }
    match serde_json::from_str(&read_text(path, 4 * SETTINGS_LIMIT_MIB)?) {
        Ok(HistoryFile { format: HISTORY_FORMAT, history }) => Ok(history),
        _ => Err(FileError::new(
            path,
            "is not an edit history of this version: delete it to start a new one",
        )),
    }
}

/// Saves an edited scene, then its history. A history that is left behind is found to be stale.
pub(crate) fn save_editor(
    path: &Path,
    editor: &Editor,
    revision: Revision,
) -> Result<(), FileError> {
    if editor.text().len() as u64 > SETTINGS_LIMIT_MIB << 20 {
        return Err(FileError::new(
            path,
            format!("would pass the limit of {SETTINGS_LIMIT_MIB} MiB"),
        ));
    }
    let file = HistoryFile { format: HISTORY_FORMAT, history: editor.history().clone() };
    let history = serde_json::to_vec(&file).in_file(path)?;
    revision.save(editor.text().as_bytes(), &history_path(path), &history)
}

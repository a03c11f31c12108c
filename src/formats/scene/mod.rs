//! The files of 2D water: scenes with their edit history, replays, traces and animations.

pub(crate) mod animation;
pub mod replay;
pub(crate) mod trace;

use std::{
    ffi::OsString,
    fs,
    io::Write,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use super::{
    FileError, InFile,
    output::{self, OutputFolder, Overwrite},
    text::{SETTINGS_LIMIT_MIB, read_text},
};
use crate::physics::{
    edit::{Editor, History},
    scene::Scene,
    text::Problem,
};

const HISTORY_FORMAT: u32 = 1;

/// The scene in a file, and the warnings about it.
pub fn read(path: &Path) -> Result<(Scene, Vec<Problem>), FileError> {
    Scene::read(&read_text(path, SETTINGS_LIMIT_MIB)?).in_file(path)
}

/// Writes a scene or a replay. Either may have taken work, so only `overwrite` replaces one.
pub(crate) fn write_new(path: &Path, text: &str, overwrite: Overwrite) -> Result<(), FileError> {
    check_writable(path, overwrite)?;
    output::write_file(path, output::Content::Text, |out| out.write_all(text.as_bytes()))
}

/// Fails if no file may be written at `path`, and changes nothing. Call it before long work.
pub(crate) fn check_writable(path: &Path, overwrite: Overwrite) -> Result<(), FileError> {
    let is_device = path.exists() && !path.is_file() && !path.is_dir();
    let target = fs::canonicalize(path).ok().filter(|_| path.is_symlink()).unwrap_or(path.into());
    match (target.parent(), target.file_name()) {
        _ if is_device => Ok(()),
        (Some(folder), Some(name)) => {
            OutputFolder::create(&Path::new(".").join(folder), overwrite)?.check(name)
        }
        _ => Err(FileError::new(path, "is not a file name")),
    }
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

/// Opens a scene file for editing, with the history of earlier edits.
pub(crate) fn open_editor(path: &Path) -> Result<Editor, FileError> {
    let (text, history_path) = (read_text(path, SETTINGS_LIMIT_MIB)?, history_path(path));
    if !history_path.exists() {
        return Ok(Editor::new(text, History::default()));
    }
    match serde_json::from_str(&read_text(&history_path, 4 * SETTINGS_LIMIT_MIB)?) {
        Ok(HistoryFile { format: HISTORY_FORMAT, history }) => Ok(Editor::new(text, history)),
        _ => Err(FileError::new(
            &history_path,
            "is not an edit history of this version: delete it to start a new one",
        )),
    }
}

/// Saves an edited scene, then its history. A history that is left behind is found to be stale.
pub(crate) fn save_editor(path: &Path, editor: &Editor) -> Result<(), FileError> {
    if fs::metadata(path).is_ok_and(|file| file.permissions().readonly()) {
        return Err(FileError::new(path, "is read-only"));
    }
    if editor.text().len() as u64 > SETTINGS_LIMIT_MIB << 20 {
        return Err(FileError::new(
            path,
            format!("would pass the limit of {SETTINGS_LIMIT_MIB} MiB"),
        ));
    }
    write_new(path, editor.text(), Overwrite::Anything)?;
    let file = HistoryFile { format: HISTORY_FORMAT, history: editor.history().clone() };
    output::write_file(&history_path(path), output::Content::Text, |out| {
        Ok(serde_json::to_writer(out, &file)?)
    })
}

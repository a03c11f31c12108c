//! Which file a picture or a trace may take the place of.
//!
//! Both are replaced without `--force`, so a slip of the shell's completion must not put one in the
//! place of something that people edit.

use std::{
    fs::{self, File},
    io::Read,
    path::Path,
};

use super::FileError;

/// The endings of the files that thalweg reads.
const INPUTS: [&str; 5] = [".scene", ".replay", ".toml", "area.json", "report.json"];

/// What is written to a file that the user names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    Picture,
    Trace,
    /// Text for which the caller has decided what it may replace.
    Text,
}

impl Content {
    /// Passes a free name, a device, and a file that is of this sort by its ending or its start.
    pub fn may_go_to(self, path: &Path) -> Result<(), FileError> {
        let (sort, endings, start): (_, &[&str], &[u8]) = match self {
            Self::Picture => ("picture", &[".png", ".apng", ".jpg", ".jpeg", ".svg"], b"\x89PNG"),
            Self::Trace => ("trace", &[".jsonl", ".ndjson", ".trace"], br#"{"time":"#),
            Self::Text => return Ok(()),
        };
        let name = path.to_string_lossy().to_lowercase();
        let ends_in = |endings: &[&str]| endings.iter().any(|ending| name.ends_with(ending));
        let holds_work = fs::metadata(path).is_ok_and(|file| file.is_file() && file.len() > 0);
        let cause = if ends_in(&INPUTS) {
            "is the name of a scene, replay, config, area or report: choose another".into()
        } else if holds_work && !ends_in(endings) && !starts_with(path, start) {
            format!("is a file that holds no {sort}: choose another name, or delete it")
        } else {
            return Ok(());
        };
        Err(FileError::new(path, cause))
    }
}

fn starts_with(path: &Path, start: &[u8]) -> bool {
    let mut found = vec![0; start.len()];
    File::open(path).and_then(|mut file| file.read_exact(&mut found)).is_ok() && found == start
}

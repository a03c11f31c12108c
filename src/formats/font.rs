//! Reading font files.

use std::{path::Path, sync::Arc};

use toml::{Table, Value};

use super::{FileError, InFile, text::read_bytes};
use crate::{
    render::text::check_font,
    world::{ConfigError, FontFile, MapSettings},
};

/// The largest font file, in MiB. Apple's colour emoji take nearly 200.
const LIMIT_MIB: u64 = 512;

/// Reads the font that `FILE` or `COLLECTION.ttc#FAMILY` names, and checks that it can be drawn.
pub fn read(name: &Path) -> Result<FontFile, FileError> {
    let mut font = FontFile::named(name);
    load(&mut font)?;
    Ok(font)
}

/// Makes the fonts that a config file names count from that file's folder.
pub(super) fn resolve_paths(config: &mut Table, config_path: &Path) {
    let names = match config.get_mut("map").and_then(|map| map.get_mut("font")) {
        Some(Value::Array(names)) => names.as_mut_slice(),
        other => other.map(std::slice::from_mut).unwrap_or_default(),
    };
    for name in names {
        if let Some(file) = name.as_str().filter(|file| !file.is_empty()) {
            *name = config_path.with_file_name("").join(file).to_string_lossy().as_ref().into();
        }
    }
}

/// Reads the fonts that a config names.
pub(super) fn load_all(map: &mut MapSettings) -> Result<(), ConfigError> {
    let loaded = map.font.iter_mut().try_for_each(load);
    loaded.map_err(|error| ConfigError::new("map.font", error.to_string()))
}

fn load(font: &mut FontFile) -> Result<(), FileError> {
    font.bytes = Arc::new(read_bytes(&font.path, LIMIT_MIB)?);
    check_font(font).in_file(&font.path)
}

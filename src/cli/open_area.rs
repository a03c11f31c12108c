//! What the commands that take an area share.

use std::path::{Path, PathBuf};

use crate::{
    area::{Area, At, LocationId, ignored_settings, laws},
    formats::area_json::{self, AreaFile},
};
use anyhow::{Context, Result, bail};

use super::Console;

/// Reads an area, and warns of what in its file has no effect.
pub fn read_area(path: &Path, console: &Console) -> Result<AreaFile> {
    let file = area_json::read(path)?;
    for ignored in ignored_settings(&file.area, file.sectors.as_deref().unwrap_or_default()) {
        console.note(format_args!("warning: {}: {ignored}", path.display()));
    }
    Ok(file)
}

/// Reads an area that must keep its laws.
pub fn read_sound(path: &Path, console: &Console) -> Result<Area> {
    let area = read_area(path, console)?.area;
    if let Some((law, breach)) = laws::first_breach(&area) {
        let path = path.display();
        bail!(
            "{path} breaks the law \"{law}\": {breach}\n`thalweg check {path}` lists every break"
        );
    }
    Ok(area)
}

/// Warns of the first law that an area breaks.
pub fn warn_of_breaches(area: &Area, console: &Console) {
    if let Some((law, breach)) = laws::first_breach(area) {
        console.note(format_args!("warning: the area breaks the law \"{law}\": {breach}"));
    }
}

/// The folder of an area that is given by its folder or by its file.
pub fn folder_of(path: &Path) -> Result<PathBuf> {
    match path.parent() {
        _ if path.join(area_json::FILE_NAME).exists() => Ok(path.into()),
        Some(parent) if path.ends_with(area_json::FILE_NAME) => {
            Ok(if parent == "" { ".".into() } else { parent.into() })
        }
        _ => {
            bail!("{} is not an area's folder: it has no {}", path.display(), area_json::FILE_NAME)
        }
    }
}

/// The location that the user named, or an error that offers the nearest.
pub fn locate(area: &Area, at: At) -> Result<LocationId> {
    area.find(at).with_context(|| {
        let distance =
            |other: &At| other.x.abs_diff(at.x) + other.y.abs_diff(at.y) + other.z.abs_diff(at.z);
        match area.locations().iter().map(|location| location.at).min_by_key(distance) {
            Some(nearest) => format!("there is no location at {at}: the nearest is at {nearest}"),
            None => "the area has no locations".into(),
        }
    })
}

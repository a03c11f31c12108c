//! What the commands that take an area share.

use std::path::Path;

use crate::{
    area::{Area, At, LocationId, laws},
    formats::area_folder,
};
use anyhow::{Context, Result, bail};

/// Reads an area that must keep its laws.
pub fn read_sound(path: &Path) -> Result<Area> {
    let area = area_folder::read(path)?;
    if let Some((law, breach)) = laws::first_breach(&area) {
        let path = path.display();
        bail!(
            "{path} breaks the law \"{law}\": {breach}\n`thalweg check {path}` lists every break"
        );
    }
    Ok(area)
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

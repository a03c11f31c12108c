//! Reading a folder's towns and roads.

use std::path::Path;

use super::{ROADS, SETTLEMENTS};
use crate::{
    formats::{FileError, geojson},
    world::{People, World, people::crossings},
};

/// The people of a world whose layers are read. A folder whose `files` do not list them has none.
pub(super) fn read(folder: &Path, files: &[String], world: &World) -> Result<People, FileError> {
    if !files.iter().any(|name| name == SETTLEMENTS) {
        return Ok(People::default());
    }
    let (path, size) = (folder.join(SETTLEMENTS), world.frame.size());
    let towns = geojson::read_towns(&path, &world.frame)?;
    if let Some(town) = towns.iter().find(|it| !world.water.cover[size.cell_at(it.at)].is_land()) {
        let cause = format!("`{}` does not stand on land: generate the world again", town.name);
        return Err(FileError::new(&path, cause));
    }
    let mut roads = geojson::read_roads(&folder.join(ROADS), &world.frame)?;
    crossings::add(world, &mut roads);
    Ok(People { towns, roads })
}

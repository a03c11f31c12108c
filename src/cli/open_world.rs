//! What the commands that take a world share.

use std::path::Path;

use anyhow::{Result, ensure};

use super::memory;
use crate::{
    formats::{InFile, world_folder},
    world::World,
};

/// Reads a world, unless it would not fit in memory.
pub fn read_world(folder: &Path) -> Result<World> {
    admit(&[folder])?;
    Ok(world_folder::read(folder)?)
}

/// The same for work that needs flat land, which `work` names.
pub fn read_flat_world(folder: &Path, work: &str) -> Result<World> {
    ensure!(
        !world_folder::read_size(folder)?.wraps(),
        "{0} is a planet, and {work} needs flat land: take a part of it first, as with `thalweg zoom \
         {0} --around 45N,10E --width-km 400 -o part`",
        folder.display()
    );
    read_world(folder)
}

/// Refuses worlds that would not fit in memory together, from their reports alone.
pub fn admit(folders: &[&Path]) -> Result<()> {
    let mut cells = 0;
    for folder in folders {
        cells += world_folder::read_size(folder)?.count();
        memory::admit_saved(cells).in_file(folder)?;
    }
    Ok(())
}

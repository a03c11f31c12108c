//! Terrain for Unity, Unreal and Godot: heights, water, flow, weights, splines and a note.
//!
//! `tiling` chooses sizes that the engine takes, `terrain` samples the world at them, and `images`,
//! `records`, `people` and `note` write it down.

mod images;
mod note;
mod people;
mod records;
mod terrain;
mod terrain3d;
mod tiling;
mod unreal;

use std::io::Write;

use super::{FileError, output::OutputFolder};
use crate::{render::Picture, world::World};
use terrain::Terrain;
pub use tiling::{Engine, Options, Tiling};

/// The file that tells what to type into the importer.
pub const NOTE: &str = "import.txt";

/// Writes a world as the tiling says. `colour` is a picture of the whole world, to texture it.
pub fn write(
    world: &World,
    colour: &Picture,
    tiling: &Tiling,
    folder: &OutputFolder,
) -> Result<(), FileError> {
    let terrain = Terrain::new(world, tiling);
    for tile in tiling.tiles() {
        images::write_tile(&terrain, tile, colour, folder)?;
    }
    folder.write("rivers.json", |out| records::write_splines(out, &terrain))?;
    folder.write("towns.json", |out| people::write(out, &terrain))?;
    folder.write("terrain.json", |out| records::write_figures(out, &terrain))?;
    folder.write(NOTE, |out| out.write_all(note::text(&terrain).as_bytes()))
}

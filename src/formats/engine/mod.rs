//! Terrain for Unity, Unreal and Godot: heights, water, flow, weights, splines and a note.
//!
//! `plan` chooses sizes that the engine takes, `landscape` samples the world there, `beds` cuts
//! the rivers in, and the rest write it down.

mod beds;
mod exr;
mod images;
pub(super) mod landscape;
pub(super) mod lattice;
mod note;
mod plan;
mod records;
mod terrain3d;
mod unreal;

use std::io::Write;

use super::{FileError, output::OutputFolder};
use crate::{climate::Biome, render::Picture, world::World};
use landscape::Landscape;
pub use plan::{Engine, Options, Plan};

/// The file that tells what to type into the importer.
pub const NOTE: &str = "import.txt";

/// Writes a world as the plan says. `colour` is a picture of the whole world, to texture it.
pub fn write(
    world: &World,
    colour: &Picture,
    plan: &Plan,
    folder: &OutputFolder,
) -> Result<(), FileError> {
    let terrain = Terrain::new(world, plan);
    for tile in plan.tiles() {
        images::write_tile(&terrain, tile, colour, folder)?;
    }
    folder.write("rivers.json", |out| records::write_splines(out, &terrain))?;
    folder.write("terrain.json", |out| records::write_figures(out, &terrain))?;
    folder.write(NOTE, |out| out.write_all(note::text(&terrain).as_bytes()))
}

/// A sampled world, with the one height range that all its files share.
struct Terrain<'a> {
    world: &'a World,
    plan: &'a Plan,
    landscape: Landscape,
    biomes: Vec<Biome>,
    has_no_data: bool,
    min_m: f64,
    max_m: f64,
}

impl<'a> Terrain<'a> {
    fn new(world: &'a World, plan: &'a Plan) -> Self {
        let landscape = Landscape::new(world, plan.lattice);
        // Whole centimetres, so that the numbers to type are exact.
        let (low, high) = landscape.range_m();
        let min_cm = (f64::from(low) * 100.0).floor();
        let max_cm = (f64::from(high) * 100.0).ceil().max(min_cm + 100.0);
        let biomes = images::biomes(world);
        let has_no_data = landscape.samples.values().iter().any(|sample| sample.ground_m.is_nan());
        Self {
            world,
            plan,
            landscape,
            biomes,
            has_no_data,
            min_m: min_cm / 100.0,
            max_m: max_cm / 100.0,
        }
    }

    fn range_m(&self) -> f64 {
        self.max_m - self.min_m
    }

    /// A height as 16 bits. No-data, which is NaN, becomes 0.
    fn encode(&self, height_m: f32) -> u16 {
        let share = (f64::from(height_m) - self.min_m) / self.range_m();
        (share * self.plan.engine.full_range()).round() as u16
    }

    /// The name of a tile's 16-bit file of `what`.
    fn heights_name(&self, what: &str, tile: plan::Tile) -> String {
        let (stem, size) = (self.plan.stem(what, tile), self.plan.tile_size);
        match self.plan.engine {
            Engine::Unity => format!("{stem}.raw"),
            Engine::Unreal => format!("{stem}.png"),
            Engine::Godot => format!("{stem}_{size}_{}_to_{}.r16", self.min_m, self.max_m),
        }
    }
}

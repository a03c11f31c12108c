//! What the files of one export have in common.

use super::tiling::{Engine, Tile, Tiling};
use crate::{
    climate::Biome,
    world::{
        World,
        heightfield::{self, Heightfield},
    },
};

/// A sampled world, with the one height range that all its files share.
pub struct Terrain<'a> {
    pub world: &'a World,
    pub tiling: &'a Tiling,
    pub field: Heightfield,
    pub biomes: Vec<Biome>,
    pub has_no_data: bool,
    pub min_m: f64,
    pub max_m: f64,
}

impl<'a> Terrain<'a> {
    pub fn new(world: &'a World, tiling: &'a Tiling) -> Self {
        let field = Heightfield::new(world, tiling.lattice);
        // Whole centimetres, so that the numbers to type are exact.
        let (low, high) = field.range_m();
        let min_cm = (f64::from(low) * 100.0).floor();
        let max_cm = (f64::from(high) * 100.0).ceil().max(min_cm + 100.0);
        let biomes = heightfield::biomes(world);
        let has_no_data = field.samples.values().iter().any(|sample| sample.ground_m.is_nan());
        Self {
            world,
            tiling,
            field,
            biomes,
            has_no_data,
            min_m: min_cm / 100.0,
            max_m: max_cm / 100.0,
        }
    }

    pub fn range_m(&self) -> f64 {
        self.max_m - self.min_m
    }

    /// A height as 16 bits. No-data, which is NaN, becomes 0.
    pub fn encode(&self, height_m: f32) -> u16 {
        let share = (f64::from(height_m) - self.min_m) / self.range_m();
        (share * self.tiling.engine.full_range()).round() as u16
    }

    /// The name of a tile's 16-bit file of `what`.
    pub fn heights_name(&self, what: &str, tile: Tile) -> String {
        let (stem, size) = (self.tiling.stem(what, tile), self.tiling.tile_size);
        match self.tiling.engine {
            Engine::Unity => format!("{stem}.raw"),
            Engine::Unreal => format!("{stem}.png"),
            Engine::Godot => format!("{stem}_{size}_{}_to_{}.r16", self.min_m, self.max_m),
        }
    }
}

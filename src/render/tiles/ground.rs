//! The two lowest layers, which the tiles of a world and those of an area share.

use super::{Tile, layers::neighbours};
use crate::{
    climate::Biome,
    grid::{Cell, Size},
    seed::Seed,
};

/// Each biome has this many ground tiles, so that the pattern does not visibly repeat.
const GROUND_VARIANTS: u64 = 4;

/// A grid of tiles whose land has biomes.
pub trait Biomes {
    fn size(&self) -> Size;

    fn is_on_map(&self, cell: Cell) -> bool;

    /// There is none under water.
    fn land_biome(&self, cell: Cell) -> Option<Biome>;

    fn biomes_around(&self, cell: Cell) -> impl Iterator<Item = Biome> {
        self.size().neighbours(cell).filter_map(|(_, next)| self.land_biome(next))
    }

    /// Under water, that of the land beside it, which shows on the shore.
    fn biome(&self, cell: Cell) -> Option<Biome> {
        let biome = || self.land_biome(cell).or_else(|| self.biomes_around(cell).next());
        self.is_on_map(cell).then(|| biome().unwrap_or(Biome::Water))
    }

    fn ground(&self, cell: Cell) -> Option<Tile> {
        let variant = (Seed(0).nth(cell.index() as u64).0 % GROUND_VARIANTS) as u8;
        Some(Tile::Ground { biome: self.biome(cell)?, variant })
    }

    /// The fringe that a neighbouring biome lays over a tile.
    fn edge(&self, cell: Cell) -> Option<Tile> {
        let own = self.biome(cell)?;
        let biome = self.biomes_around(cell).filter(|&biome| biome < own).max()?;
        let from = neighbours(self.size(), cell, &|next| self.land_biome(next) == Some(biome));
        Some(Tile::Edge { biome, from })
    }
}

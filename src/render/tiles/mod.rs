//! A world or an area as a map of tiles, with pixel art drawn for it.

pub mod area;
mod area_art;
mod art;
mod ground;
mod layers;
mod people;
mod tile;

use std::collections::BTreeSet;

use image::RgbaImage;

use crate::{
    area::coarse::{CoarseGrid, Extent, Layout, Rules},
    world::World,
};
pub use art::SIDE;
pub use layers::Layer;
pub use tile::{Body, Tile};

/// The tiles in a row of the tileset.
pub const COLUMNS: usize = 16;
/// The length of the rivers, for each tile of land. Beyond it a map is more water than land.
const RIVER_LENGTH: f64 = 0.1;

pub struct TileMap {
    pub layout: Layout,
    /// From the bottom up.
    pub layers: Vec<Layer>,
    /// Each kind of tile that the map needs, in order.
    pub tileset: Vec<Tile>,
}

impl TileMap {
    /// A map with `side` tiles on its longer side.
    pub fn new(world: &World, side: usize) -> Self {
        let layout = Layout::whole(&world.frame, Extent::LongerSide(side));
        let rules = Rules { diagonals: false, has_sectors: false, is_detailed: false };
        let mut grid = CoarseGrid::new(world, layout, rules);
        grid.add_rivers((RIVER_LENGTH * grid.land_plots).max(side as f64), 1.0);
        grid.complete_mouths();
        let layers = layers::layers(grid);
        let used = layers.iter().flat_map(|layer| layer.tiles.values()).flatten().copied();
        let mut tileset = BTreeSet::from_iter(tile::currents());
        tileset.extend(used);
        Self { layout, layers, tileset: Vec::from_iter(tileset) }
    }

    pub fn draw_tileset(&self) -> RgbaImage {
        draw_sheet(self.tileset.len(), &|index, x, y| art::pixel(self.tileset[index], x, y))
    }
}

/// The picture of a tileset, from the colour of each tile's pixels.
fn draw_sheet(tiles: usize, pixel: &dyn Fn(usize, usize, usize) -> [u8; 4]) -> RgbaImage {
    let (width, height) = (COLUMNS * SIDE, tiles.div_ceil(COLUMNS) * SIDE);
    RgbaImage::from_fn(width as u32, height as u32, |x, y| {
        let (x, y) = (x as usize, y as usize);
        let index = y / SIDE * COLUMNS + x / SIDE;
        if index < tiles { pixel(index, x % SIDE, y % SIDE) } else { [0; 4] }.into()
    })
}

//! The map as a texture, to drape over a terrain.

use super::{
    Picture,
    world::{Map, OptionError, Options, PictureSize},
};
use crate::{grid::Point, world::World};

/// The pixels on a texture's longer side that every graphics card takes.
pub const MOST_PIXELS: u32 = 4096;
/// A picture bears a close look with this many pixels for each sample, and this many in all.
const PIXELS_PER_SAMPLE: u32 = 3;
const LEAST_PIXELS: u32 = 1024;

/// The size of a picture that bears a closer look than a grid of this side.
pub fn sharp_size(side: usize) -> PictureSize {
    PictureSize::LongerSide((side as u32 * PIXELS_PER_SAMPLE).clamp(LEAST_PIXELS, MOST_PIXELS))
}

/// The map without border, signs or lettering.
pub fn of(world: &World, size: PictureSize) -> Result<Picture, OptionError> {
    let map = world.config.map.clone().unlettered();
    Ok(Map::new(world, &Options { map, size, ..Options::default() })?.without_signs().picture())
}

/// The texture's colour at a point of the world, or at the nearest one that is on the map.
pub fn colour_at(texture: &Picture, world: &World, at: Point) -> [u8; 3] {
    let cells = world.frame.size();
    let (u, v) = (at.x / cells.width() as f32, at.y / cells.height() as f32);
    image::imageops::sample_bilinear(texture, u.min(1.0), v.min(1.0)).map_or([0; 3], |it| it.0)
}

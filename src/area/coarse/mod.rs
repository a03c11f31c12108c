//! A world reduced to a coarse grid on which its rivers stay connected.
//!
//! The grid's cells are called plots, to tell them from the world's. An area has a location for
//! each, and a tile map a tile.

mod courses;
mod layout;
mod mouths;
mod plots;
mod rivers;
pub mod routes;
mod shores;
mod survey;

use crate::world::World;
pub use layout::{Extent, Layout};
pub use plots::{
    Channel, CoarseGrid, HILL_SLOPE, Links, MOUNTAIN_SLOPE, Plot, StepRules, bearing, heading,
    stride,
};

impl<'a> CoarseGrid<'a> {
    /// Land, lakes and sea, with no rivers yet.
    pub fn new(world: &'a World, layout: Layout, rules: StepRules) -> Self {
        let (size, (plots, ground)) = (layout.size, survey::survey(world, &layout));
        let (channels, brooks, river_links) =
            (Default::default(), Default::default(), Links::new(size));
        let mut grid =
            Self { world, layout, size, rules, plots, ground, channels, river_links, brooks };
        shores::keep_whole(&mut grid);
        grid
    }

    /// Adds the largest rivers, up to this length in plots, and returns their least discharge.
    pub fn add_rivers(&mut self, length: f32) -> f32 {
        let (courses, least_m3s) = courses::choose(self, length);
        rivers::trace(self, &courses);
        least_m3s
    }
}

//! A world reduced to a coarse grid on which its rivers stay connected.
//!
//! The grid's cells are called plots, to tell them from the world's. An area has a location for
//! each, and a tile map a tile. The grid is a part of a [`Lattice`], and what a plot is does not
//! depend on which part, except near its edge.

mod blocks;
mod claims;
mod courses;
mod lattice;
pub mod layout;
mod mouths;
mod plots;
mod rivers;
pub mod routes;
mod shores;
mod survey;
mod wide_rivers;

use crate::world::World;
pub use blocks::zoom_factor;
pub use lattice::{Lattice, Window};
pub use layout::{Extent, Layout};
pub use plots::{
    Channel, CoarseGrid, HILL_SLOPE, Links, MOUNTAIN_SLOPE, Plot, Rules, bearing, heading, stride,
};

impl<'a> CoarseGrid<'a> {
    /// Land, lakes and sea, with no rivers yet.
    pub fn new(world: &'a World, layout: Layout, rules: Rules) -> Self {
        let factor = if rules.is_detailed { zoom_factor(&world.frame, layout.cells) } else { 1 };
        let mut grid = Self::empty(world, layout, rules, factor);
        let land = world.water.cover.values().iter().filter(|cover| cover.is_land()).count();
        grid.land_plots = land as f64 / layout.cells.iter().product::<f64>();
        blocks::survey_all(&mut grid);
        survey::name_brooks(&mut grid);
        survey::record_summits(&mut grid);
        grid
    }

    /// Adds the largest rivers, and returns their least discharge. Over the whole lattice they are
    /// `multiple` times `length` plots long, where `length` is at most that of all streams.
    pub fn add_rivers(&mut self, length: f64, multiple: f32) -> f32 {
        let least_m3s = courses::least_discharge(self, length, multiple);
        let courses = courses::near(self, least_m3s);
        let mut claims = rivers::trace(self, &courses);
        if self.rules.is_detailed {
            wide_rivers::widen(self, &courses, &mut claims);
        }
        claims.commit(self);
        least_m3s
    }
}

//! Relief from noise, uplift and erosion.
//!
//! Summed noise has no valleys, so noise only draws the `plan`: where land is, what `rock` it has,
//! and how fast it rises. `orogeny` raises it against its rivers, and `erosion` works on the
//! result, or on any other heights, with rivers, ice, rockfall and sediment. `landscape` runs these
//! in turn.

mod character;
mod coast;
mod curves;
mod deltas;
mod drawn_coast;
mod edits;
mod erosion;
mod heightmap;
mod lake_edits;
mod lakes;
mod landscape;
mod orogeny;
mod placed;
mod placed_names;
mod placed_rivers;
mod plan;
pub(crate) mod planet;
mod rock;
mod settings;
mod sketch;
mod summits;
mod volcanoes;
mod waterfalls;

pub(crate) use character::Character;
pub use edits::{EditError, Feature, Move, Removal};
pub use erosion::{Conditions, erode_once};
pub use heightmap::HeightmapErosion;
pub use placed::{Placed, PlacedInflow, PlacedLake, PlacedRange, PlacedRiver, PlacedWaterfall};
pub use placed_names::{NamedKind, PlacedName, PlacedTown, TownSize};
pub use plan::Plan;
pub use rock::{Deformation, Rock};
pub use settings::{Shape, TerrainSettings};
pub use sketch::{Paint, Sketch, SketchKind};

use crate::{
    grid::{Frame, Raster},
    seed::Seed,
};

/// Land without its water: what erosion makes, or a heightmap holds.
#[derive(Clone, Debug)]
pub struct Terrain {
    /// Its size, and where it lies.
    pub frame: Frame,
    /// Its heights, which are finite, or NaN outside the map.
    pub elevation_m: Raster<f32>,
    /// Where it comes from, which several defaults depend on.
    pub origin: Origin,
    /// What erosion left, if the land was eroded.
    pub geology: Option<Geology>,
}

/// What the ground is made of, and how it came to be. Each layer is NaN outside the map.
#[derive(Clone, Debug)]
pub struct Geology {
    /// Of the rock at the surface or under the sediment, from 0 for the softest to 1.
    pub hardness: Raster<f32>,
    /// The depth of loose sediment on the rock.
    pub sediment_m: Raster<f32>,
    /// The depth of rock that erosion has taken away.
    pub eroded_m: Raster<f32>,
}

impl Geology {
    /// With no more digits than mean something. Noise in the others would not compress.
    pub(crate) fn rounded(mut self) -> Self {
        let layers = [&mut self.hardness, &mut self.sediment_m, &mut self.eroded_m];
        for (layer, steps_per_unit) in layers.into_iter().zip([128.0, 32.0, 4.0]) {
            layer.update(|_, _, value| {
                *value = (*value * steps_per_unit).round_ties_even() / steps_per_unit
            });
        }
        self
    }

    /// The same change to each layer.
    pub(crate) fn map(&self, change: impl Fn(&Raster<f32>) -> Raster<f32>) -> Self {
        let [hardness, sediment_m, eroded_m] =
            [&self.hardness, &self.sediment_m, &self.eroded_m].map(change);
        Self { hardness, sediment_m, eroded_m }
    }
}

/// Where a terrain comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// Erosion made it.
    Generated,
    /// It was given as heights above the sea.
    Heightmap,
    /// It was given as shades, any of which may be the level of the sea.
    Picture,
}

/// All that a landscape is made from.
#[derive(Clone, Copy, Debug)]
pub struct Recipe<'a> {
    /// The random seed.
    pub seed: Seed,
    /// Its character.
    pub settings: &'a TerrainSettings,
    /// A painting that gives its outline and mountains, in place of random ones.
    pub sketch: Option<&'a Sketch>,
    /// What its author put on it.
    pub placed: &'a Placed,
}

/// The heights of a new landscape, with the sea at 0 m. `advance` hears what share is done.
///
/// The frame's extent shapes the land; its size only sets how finely the land is resolved.
pub fn generate(frame: &Frame, recipe: &Recipe, advance: &mut dyn FnMut(f32)) -> Raster<f32> {
    erode(&Plan::draw(frame, recipe), recipe, advance).elevation_m
}

/// The land that uplift and erosion make of a plan, on the plan's frame. An edit that cannot be made
/// is left out.
pub fn erode(plan: &Plan, recipe: &Recipe, advance: &mut dyn FnMut(f32)) -> Terrain {
    erode_reporting(plan, recipe, advance).0
}

/// The same, with the first edit that could not be made.
pub fn erode_reporting(
    plan: &Plan,
    recipe: &Recipe,
    advance: &mut dyn FnMut(f32),
) -> (Terrain, Option<EditError>) {
    let (elevation_m, geology, fault) = landscape::build(plan, recipe, advance);
    let (frame, geology) = (plan.frame().clone(), Some(geology));
    (Terrain { frame, elevation_m, origin: Origin::Generated, geology }, fault)
}

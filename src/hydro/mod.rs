//! Runoff, carving, flooding, the river network and the water laws.
//!
//! [`run`] takes [`Land`], with its [`Boundary`] and [`Inflow`]s, and weather to the finished [`Water`]:
//!
//! 1. `basins` labels each cell with the pit that it drains to, and joins the pits by their
//!    passes. This graph is far smaller than the grid, and every decision is made on it.
//! 2. [`carve`] cuts exits for the pits that block much flow.
//! 3. `flood` fills the rest against evaporation.
//! 4. [`runoff`] sends the water down the finished surface.
//!
//! Where a river is wider than a cell, [`beds`] then cuts its bed, and [`Current`] solves its flow.
//! [`find_lakes`] and [`RiverNetwork::trace`] then read lakes and rivers from the layers, and
//! [`laws`] proves them.

mod basins;
pub mod beds;
mod boundary;
pub mod carve;
mod cell_index;
pub mod coast;
mod current;
mod drainage;
mod flood;
mod height_steps;
mod held_lakes;
#[cfg(feature = "kernels")]
pub mod kernels;
mod lakes;
mod land;
pub mod laws;
mod level_water;
pub(crate) mod meanders;
mod oceans;
mod rivers;
pub mod runoff;
mod sea;
mod supply;
mod upstream;
mod visited;
mod water;

pub use boundary::{Boundary, Edge, Inflow};
pub use coast::SeaExtent;
pub use current::Current;
pub(crate) use drainage::Drainage;
pub use height_steps::height_step_m;
pub use lakes::{Lake, LakeId, LakeKind, find_lakes};
pub use land::Land;
pub use level_water::LevelWater;
pub(crate) use oceans::STRAIT_DEG;
pub use rivers::{
    DropKind, Hydraulics, Mouth, Reach, ReachId, River, RiverDrop, RiverId, RiverNetwork, Vertex,
};
pub use supply::Weather;
pub(crate) use supply::{MAX_LOSS_MM, MAX_RAIN_MM};
pub(crate) use visited::Visited;
pub use water::{Cover, Water};

use carve::{CarveSettings, Incision};
use runoff::RunoffSettings;
use supply::Supply;

/// The seconds in a year of 365.25 days.
pub const YEAR_S: f64 = 365.25 * 86_400.0;

/// Everything that steers the hydrology.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// How water spreads.
    pub runoff: RunoffSettings,
    /// How blocked minima are cut.
    pub carve: CarveSettings,
    /// The least discharge of a stream.
    pub stream_m3s: f64,
    /// The least discharge of a river.
    pub river_m3s: f64,
    /// Smaller ponds silt up.
    pub min_lake_km2: f64,
}

/// The work that [`run`] is turning to. A phase may come more than once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// Finding where water goes.
    Runoff,
    /// Cutting exits.
    Carve,
    /// Filling basins.
    Flood,
}

/// Carves and floods the land, and runs the water over it. Also returns each round's cuts.
pub fn run(
    mut land: Land,
    weather: Weather,
    settings: &Settings,
    enter: &mut dyn FnMut(Phase),
) -> (Water, Vec<Vec<Incision>>) {
    let supply = Supply::new(&land, weather, settings);
    let (rounds, graph) = carve::carve(&mut land, &supply, settings, enter);
    (flood::flood(land, supply, graph, settings, enter), rounds)
}

/// Floods the land as it is, whatever the method of carving, and runs the water over it.
pub fn flood(land: Land, weather: Weather, settings: &Settings) -> Water {
    let supply = Supply::new(&land, weather, settings);
    flood::flood(land, supply, None, settings, &mut |_| {})
}

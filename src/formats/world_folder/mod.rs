//! The world folder: config, report, pictures, vectors and layers.
//!
//! The layers are the source of truth. Reading derives lakes and rivers from them again, and puts
//! the stored names back on those.

mod names;
mod own_config;
mod people;
mod read;
mod source;
mod vectors;
mod write;

pub use read::{Layers, read, read_layers};
pub(crate) use read::{consistently, read_grid, read_rest, read_river_lines, read_size};
pub use source::{Provenance, load_source};
pub(crate) use vectors::check_vectors;
pub use write::{Extent, WorldWriter, write};

/// The file whose presence makes a folder a finished world.
pub(crate) const REPORT: &str = "report.json";
/// Names the manifest.
const KIND: &str = "world";
const CONFIG: &str = "world.toml";
const RIVERS: &str = "rivers.geojson";
const LAKES: &str = "lakes.geojson";
const SETTLEMENTS: &str = "settlements.geojson";
const ROADS: &str = "roads.geojson";
const NAMES: &str = "names.json";

/// The layers that only some worlds have.
const INFLOW: &str = "inflow";
const GEOLOGY: [&str; 3] = ["hardness", "sediment", "eroded"];
const CURRENT: [&str; 2] = ["velocity_east", "velocity_north"];

fn layer(name: &str) -> String {
    format!("layers/{name}.tif")
}

//! Heightmaps in, and GeoTIFF layers out.

mod ascii_grid;
#[path = "../common/mod.rs"]
mod common;
mod coordinate_systems;
mod encodings;
mod exports;
mod fuzz;
mod geotiff;
mod holes;
mod layers;
mod lossy;
mod memory;
mod pictures;
mod raw;
mod samples;

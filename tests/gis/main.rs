//! Heightmaps in, and GeoTIFF layers out.

mod ascii_grid;
#[path = "../common/mod.rs"]
mod common;
mod encodings;
mod fuzz;
mod geotiff;
mod holes;
mod layers;
mod pictures;
mod samples;

//! Reading and writing files.

pub mod area_folder;
pub mod area_json;
mod area_tiled;
pub mod config;
pub(crate) mod config_template;
mod crs;
mod engine;
mod error;
pub mod export;
pub mod font;
mod gdal;
pub mod geojson;
pub mod geotiff;
mod gltf;
pub mod heightmap;
pub mod hex_table;
mod jpeg;
mod mud;
pub(crate) mod output;
pub mod phrases;
pub mod picture_file;
pub mod png;
#[cfg(feature = "physics")]
pub mod scene;
pub mod sketch;
pub mod svg;
pub(crate) mod text;
mod tiled;
mod viewer;
pub mod world_folder;

pub(crate) use error::InFile;
pub use error::{FileError, FileErrorKind, LineError};

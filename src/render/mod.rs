//! Pictures of worlds and scenes.

pub mod area;
pub(crate) mod colour;
pub(crate) mod difference;
pub(crate) mod drawing;
pub(crate) mod heat_map;
pub(crate) mod mesh;
pub mod oblique;
mod picture;
#[cfg(feature = "physics")]
pub mod scene;
pub mod text;
pub(crate) mod texture;
pub(crate) mod tiles;
pub(crate) mod viewer;
pub mod world;

pub use picture::Picture;

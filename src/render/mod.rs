//! Pictures of worlds and scenes.

#[doc(hidden)]
pub mod area;
pub(crate) mod colour;
pub(crate) mod difference;
pub(crate) mod drawing;
pub(crate) mod heat_map;
mod picture;
pub mod scene;
pub mod text;
pub(crate) mod tiles;
pub mod world;

pub use picture::Picture;

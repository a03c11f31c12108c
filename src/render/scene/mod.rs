//! Pictures of 2D water scenes.
//!
//! An [`Artist`] turns a moment of a simulation into a [`Drawing`]: triangles, and the settings of
//! the water material. [`rasterize`] draws that on the CPU. With the feature `gpu`, `Gpu` draws the
//! very same triangles, with `shading.wgsl` in place of `shading.rs`.

mod artist;
mod backdrop;
mod bridges;
mod camera;
mod canvas;
mod caves;
mod drawing;
mod droplets;
mod effects;
mod figure;
#[cfg(feature = "gpu")]
mod gpu;
mod ground;
mod land;
mod lanes;
mod material;
mod pen;
mod plants;
mod pool;
mod raster;
mod scenery;
mod shading;
mod shading_queue;
#[cfg(feature = "gpu")]
mod status;
mod streaks;
mod top_view;
mod trees;
mod triangle;
mod waterfall;

pub use artist::Artist;
pub use camera::Camera;
pub use drawing::Drawing;
pub use effects::{Effect, Effects};
#[cfg(feature = "gpu")]
pub use gpu::{Gpu, GpuError, Screen};
pub(crate) use raster::Rasterizer;
pub use raster::rasterize;
#[cfg(feature = "gpu")]
pub(crate) use status::StatusLine;

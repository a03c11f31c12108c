//! Pictures of 2D water scenes.
//!
//! An [`Artist`] turns a moment of a simulation into a [`Drawing`]: triangles, and the settings of
//! the water material. [`rasterize`] draws that on the CPU. With the feature `gpu`, `Gpu` draws the
//! very same triangles, with `shading.wgsl` in place of `shading.rs`.

mod artist;
mod backdrop;
mod camera;
mod drawing;
mod droplets;
mod effects;
mod figure;
#[cfg(feature = "gpu")]
mod gpu;
mod ground;
mod material;
mod pen;
mod pool;
mod raster;
mod scenery;
mod shading;
#[cfg(feature = "gpu")]
mod status;
mod top_view;
mod waterfall;

pub use artist::Artist;
pub use camera::Camera;
pub use drawing::Drawing;
pub use effects::{Effect, Effects};
#[cfg(feature = "gpu")]
pub use gpu::{Gpu, GpuError, Screen};
pub use raster::rasterize;
#[cfg(feature = "gpu")]
pub(crate) use status::StatusLine;

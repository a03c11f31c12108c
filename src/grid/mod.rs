//! Rasters, cells, the eight directions, and where a grid lies. Nothing here knows of water.
//!
//! Rows run from north to south and columns from west to east.

mod clearance;
mod direction;
pub(crate) mod filter;
mod frame;
mod geo_keys;
mod holes;
mod line;
pub mod noise;
pub(crate) mod parallel;
mod patches;
pub(crate) mod paths;
mod point;
mod raster;
mod region;
mod resample;
mod seams;
mod size;
mod sphere;

pub use clearance::clearance;
pub use direction::Direction;
pub use frame::{Crs, Frame, Placement};
pub use geo_keys::GeoKeys;
pub use holes::fill_holes;
pub(crate) use patches::{Joined, Patch, patches};
pub use point::Point;
pub use raster::Raster;
pub use region::{Region, UnreadableRegion};
pub(crate) use resample::smoothstep;
pub use size::{Cell, Size, SizeError};
pub use sphere::Vector;

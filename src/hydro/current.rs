//! The current of wide rivers and lakes.

use crate::grid::Raster;

/// The water's velocity, averaged over its depth. It is 0 on land, and NaN outside the map.
#[derive(Clone, Debug)]
pub struct Current {
    /// Toward the east.
    pub east_ms: Raster<f32>,
    /// Toward the north.
    pub north_ms: Raster<f32>,
}

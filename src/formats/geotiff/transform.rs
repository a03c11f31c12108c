//! From a file's columns and rows to its coordinates.

use std::path::Path;

use super::keys::Keys;
use crate::{
    formats::{crs::GroundScale, gdal},
    grid::{Crs, Frame, Placement, Size},
};

/// Where a file's first cell has its outer corner, and how coordinates change by column and row.
#[derive(Clone, Copy, Debug)]
pub struct Transform {
    pub corner: [f64; 2],
    pub step: [f64; 2],
}

impl Transform {
    /// Why this file, whose rows do not run along an axis, is refused.
    pub fn rotated(path: &Path) -> String {
        format!("is rotated or sheared: turn it north-up with {}", gdal::command(gdal::WARP, path))
    }

    pub fn is_north_up(self) -> bool {
        self.step[0] > 0.0 && self.step[1] < 0.0
    }

    fn extent(self, size: Size) -> [f64; 2] {
        [self.step[0] * size.width() as f64, self.step[1] * size.height() as f64]
    }

    /// How long a unit of the grid's coordinates is on the ground.
    pub fn measure(self, size: Size, keys: &Keys) -> Result<GroundScale, String> {
        let extent = self.extent(size);
        let middle = [0, 1].map(|axis| self.corner[axis] + extent[axis] / 2.0);
        GroundScale::measure(keys, middle, extent)
    }

    /// The frame of the grid once its rows and columns run south and east.
    pub fn frame(self, size: Size, keys: Keys, metres_per_unit: [f64; 2]) -> Result<Frame, String> {
        let extent = self.extent(size);
        let west = self.corner[0] + extent[0].min(0.0);
        let north = self.corner[1] + extent[1].max(0.0);
        let (south, step) = (north - extent[1].abs(), self.step.map(f64::abs));
        let crs = keys.into_crs(metres_per_unit[0]);
        let is_geographic = matches!(crs, Crs::Geographic(_));
        if is_geographic && north.max(-south) > 90.0 + step[1] {
            return Err(format!("claims degrees, but spans latitudes {south} to {north}"));
        }
        let sides_m = [0, 1].map(|axis| step[axis] * metres_per_unit[axis]);
        if !sides_m.iter().all(|side_m| (1e-4..=1e7).contains(side_m)) {
            return Err(format!("has an impossible cell size of {:?} × {:?}", step[0], step[1]));
        }
        if ![west, north].iter().all(|side| side.abs() < 1e12) {
            return Err(format!("has an impossible corner at {west:?}, {north:?}"));
        }
        let frame = Frame::new(size, Placement { crs, west, north, step });
        let planet_ratio = metres_per_unit[0] / Frame::METRES_PER_DEGREE;
        let on_planet_m = frame.cell_size_m().map(|on_earth_m| on_earth_m * planet_ratio);
        Ok(frame.with_cell_size_m(if is_geographic { on_planet_m } else { sides_m }))
    }
}

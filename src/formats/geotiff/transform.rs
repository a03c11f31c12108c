//! From a file's columns and rows to its coordinates.

use super::keys::Keys;
use crate::grid::{Crs, Placement, Size};

/// Where a file's first cell has its outer corner, and how coordinates change by column and row.
#[derive(Clone, Copy, Debug)]
pub struct Transform {
    pub corner: [f64; 2],
    pub step: [f64; 2],
}

impl Transform {
    pub const ROTATED: &str = "is rotated or sheared: turn it north-up with gdalwarp";

    pub fn is_north_up(self) -> bool {
        self.step[0] > 0.0 && self.step[1] < 0.0
    }

    /// The placement of the grid once its rows and columns run south and east.
    pub fn place(self, size: Size, keys: Keys) -> Result<Placement, String> {
        let extent = [self.step[0] * size.width() as f64, self.step[1] * size.height() as f64];
        let west = self.corner[0] + extent[0].min(0.0);
        let north = self.corner[1] + extent[1].max(0.0);
        let (south, step) = (north - extent[1].abs(), self.step.map(f64::abs));
        let crs = keys.crs((north + south) / 2.0)?;
        let unit_m = match crs {
            Crs::Fictional => 1.0,
            Crs::Projected { metres_per_unit, .. } => metres_per_unit,
            Crs::Geographic(_) if north.max(-south) <= 90.0 + step[1] => 1e5,
            Crs::Geographic(_) => {
                return Err(format!("claims degrees, but spans latitudes {south} to {north}"));
            }
        };
        if !step.iter().all(|side| (1e-4..=1e7).contains(&(side * unit_m))) {
            return Err(format!("has an impossible cell size of {:?} × {:?}", step[0], step[1]));
        }
        if ![west, north].iter().all(|side| side.abs() < 1e12) {
            return Err(format!("has an impossible corner at {west:?}, {north:?}"));
        }
        Ok(Placement { crs, west, north, step })
    }
}

//! Lasting snow, and the ice sheets that it builds.
//!
//! A mountain's snow melts at the foot of its glaciers, and feeds rivers. That of an ice sheet leaves
//! as icebergs and vapour. So there the evaporation is set to the snowfall, which is also how a
//! stored or zoomed world tells its ice sheets.

use super::{
    Climate,
    lattice::{Beyond, Lattice},
    temperature::LAPSE_C_PER_M,
};
use crate::grid::{Cell, Raster};

/// Snow outlasts a summer of 0 °C, and one a degree warmer for so much snowfall, up to a limit.
const SNOWFALL_MM_PER_C: f32 = 130.0;
const WARMEST_SNOW_LINE_C: f32 = 4.5;
/// Snow is an ice sheet where it covers this share of all within a reach, or would lie at sea level.
const SHEET_SHARE: f32 = 0.3;
const SHEET_REACH_KM: f32 = 100.0;

/// The warmest summer that a year's snow outlasts.
#[inline]
pub(super) fn snow_line_c(rain_mm: f32) -> f32 {
    (rain_mm / SNOWFALL_MM_PER_C).min(WARMEST_SNOW_LINE_C)
}

#[inline]
pub(super) fn is_ice_sheet(summer_c: f32, rain_mm: f32, evaporation_mm: f32) -> bool {
    (evaporation_mm == rain_mm) & (summer_c < snow_line_c(rain_mm))
}

impl Climate {
    /// Whether a cell lies under an ice sheet, which yields no water and holds no lake.
    #[inline]
    pub fn is_ice_sheet(&self, cell: Cell) -> bool {
        is_ice_sheet(self.summer_c[cell], self.rain_mm[cell], self.evaporation_mm[cell])
    }

    pub(super) fn grow_ice_sheets(&mut self, lattice: &Lattice, altitude_m: &Raster<f32>) {
        let Self { summer_c, rain_mm, evaporation_mm, .. } = self;
        let is_snow =
            |at: (usize, usize), warmer_c: f32| summer_c[at] + warmer_c < snow_line_c(rain_mm[at]);
        let is_polar = |at: (usize, usize)| is_snow(at, LAPSE_C_PER_M * altitude_m[at]);
        let sampled = |test: &(dyn Fn((usize, usize)) -> bool + Sync)| {
            Raster::from_fn(lattice.size, |x, y| f32::from(test(lattice.on_map(x, y))))
        };
        let share = lattice.around(&sampled(&|at| is_snow(at, 0.0)), SHEET_REACH_KM, Beyond::Zero);
        let is_broad = share.values().iter().any(|&share| share > SHEET_SHARE);
        if !is_broad && !sampled(&is_polar).values().contains(&1.0) {
            return;
        }
        let share = lattice.enlarged(&share, &|_, _| {});
        evaporation_mm.update(|x, y, evaporation_mm| {
            let at = (x, y);
            if is_snow(at, 0.0) && (share[at] > SHEET_SHARE || is_polar(at)) {
                *evaporation_mm = rain_mm[at];
            }
        });
    }
}

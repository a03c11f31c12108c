//! A channel's width, depth and speed.

use crate::grid::Frame;

/// A river of this many cells across is wide: its water covers cells that touch by their sides.
const LEAST_WIDE_CELLS: f32 = 1.5;
/// Manning's roughness of a natural channel.
const ROUGHNESS: f32 = 0.04;
/// The width of a channel that carries 1 m³/s.
const UNIT_WIDTH_M: f32 = 6.0;
/// The least slope of such a channel, which falls as the cube root of the discharge, and the most
/// of any. A level reach still flows, and a torrent spends its fall on steps.
const LEAST_UNIT_SLOPE: f32 = 4e-4;
const STEEPEST_SLOPE: f32 = 0.06;

/// A channel's section and speed. Their product is its discharge.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hydraulics {
    /// From bank to bank.
    pub width_m: f32,
    /// The mean depth.
    pub depth_m: f32,
    /// The mean speed.
    pub velocity_ms: f32,
}

impl Hydraulics {
    /// The channel that carries a discharge down a slope.
    ///
    /// Width grows as discharge^0.5 (Leopold and Maddock 1953), and Manning's formula gives the
    /// depth. Rivers flatten as they grow, so depth comes out near discharge^0.4.
    pub fn new(discharge_m3s: f32, slope: f32) -> Self {
        let discharge_m3s = discharge_m3s.max(1e-12);
        let width_m = Self::width_m(discharge_m3s);
        let least_slope = LEAST_UNIT_SLOPE * libm::powf(discharge_m3s, -1.0 / 3.0);
        let slope = slope.max(least_slope).min(STEEPEST_SLOPE);
        let depth_m = libm::powf(ROUGHNESS * discharge_m3s / (width_m * slope.sqrt()), 0.6);
        Self { width_m, depth_m, velocity_ms: discharge_m3s / (width_m * depth_m) }
    }

    /// The least discharge of a river that counts as wider than the cells of a frame.
    pub(crate) fn least_wide_m3s(frame: &Frame) -> f32 {
        let [east_m, south_m] = frame.cell_size_m();
        (LEAST_WIDE_CELLS * east_m.max(south_m) as f32 / UNIT_WIDTH_M).powi(2)
    }

    /// The width alone, which does not depend on the slope.
    pub(crate) fn width_m(discharge_m3s: f32) -> f32 {
        UNIT_WIDTH_M * discharge_m3s.sqrt()
    }
}

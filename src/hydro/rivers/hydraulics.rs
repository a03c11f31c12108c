//! A channel's width, depth and speed.

/// Manning's roughness of a natural channel.
const ROUGHNESS: f32 = 0.04;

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
    /// depth. Rivers flatten as they grow, so depth comes out near discharge^0.4. The slope is
    /// bounded, because a level reach still flows and a torrent spends its fall on steps.
    pub fn new(discharge_m3s: f32, slope: f32) -> Self {
        let discharge_m3s = discharge_m3s.max(1e-12);
        let width_m = Self::width_m(discharge_m3s);
        let least_slope = 4e-4 * libm::powf(discharge_m3s, -1.0 / 3.0);
        let slope = slope.max(least_slope).min(0.06);
        let depth_m = libm::powf(ROUGHNESS * discharge_m3s / (width_m * slope.sqrt()), 0.6);
        Self { width_m, depth_m, velocity_ms: discharge_m3s / (width_m * depth_m) }
    }

    /// The width alone, which does not depend on the slope.
    pub(super) fn width_m(discharge_m3s: f32) -> f32 {
        6.0 * discharge_m3s.sqrt()
    }
}

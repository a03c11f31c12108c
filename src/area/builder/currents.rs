//! From velocity and depth to the water settings of a location.

use super::WaterSettings;
use crate::area::{Depth, Upstream, Water, coarse::Channel};

impl WaterSettings {
    pub(super) fn still(&self, depth_m: f32) -> Water {
        Water::still(if depth_m >= self.deep_m { Depth::Deep } else { Depth::Shallow })
    }

    pub(super) fn of(&self, channel: &Channel) -> Water {
        let still = self.still(channel.hydraulics.depth_m);
        let Some(current) = channel.current else { return still };
        let velocity_ms = channel.hydraulics.velocity_ms;
        // The mean velocity says nothing of water in free fall.
        let is_fall = channel.fall_m.is_some();
        let strength = match velocity_ms {
            _ if is_fall || velocity_ms >= self.rapids_ms => Water::MAX_STRENGTH,
            _ if velocity_ms >= self.strong_ms => 2,
            _ => 1,
        };
        let upstream = match velocity_ms {
            _ if channel.fall_m.is_some_and(|it| it >= self.waterfall_m) => Upstream::Block,
            _ if is_fall || velocity_ms >= self.hard_ms => Upstream::Hard,
            _ => Upstream::Free,
        };
        Water::flowing(current, strength, upstream, still.depth)
    }
}

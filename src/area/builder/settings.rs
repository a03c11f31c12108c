//! What a designer can choose.

use super::{BuildError, Extent, Region};

/// How to build an area.
#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    /// The area's name. By default it is named after its largest river or settlement.
    pub name: Option<String>,
    /// The grid of locations.
    pub extent: Extent,
    /// The part of the world to cover. By default, all of it.
    pub region: Option<Region>,
    /// The seed of settlements, caves, wording and population. By default, the world's.
    pub seed: Option<u64>,
    /// Whether rivers and exits may run diagonally.
    pub diagonals: bool,
    /// The length of river that becomes locations, as a multiple of the usual.
    pub rivers: f32,
    /// The number of settlements, as far as there is room. By default it grows with the land.
    pub settlements: Option<usize>,
    /// The number of underground streams, likewise. By default it grows with the rivers.
    pub caves: Option<usize>,
    /// How many locations of sea are kept beyond the shore. At least 1 is.
    pub inshore: u32,
    /// The most locations of open sea that a lane to an island may cross.
    pub longest_lane: u32,
    /// The slope of the land from which a sea coast is a cliff.
    pub cliff_slope: f32,
    /// The slope of a valley's sides from which it is a gorge, whose bridges are out of reach.
    pub gorge_slope: f32,
    /// From the physics to the water of a location.
    pub water: WaterSettings,
}

impl Settings {
    /// Refuses settings that no world could make sense of.
    pub(crate) fn check(&self) -> Result<(), BuildError> {
        let WaterSettings { strong_ms, rapids_ms, .. } = self.water;
        if strong_ms > rapids_ms {
            return Err(BuildError::StrengthOrder(strong_ms, rapids_ms));
        }
        if self.name.as_ref().is_some_and(|name| name.trim().is_empty()) {
            return Err(BuildError::EmptyName);
        }
        Ok(())
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            name: None,
            extent: Extent::LongerSide(60),
            region: None,
            seed: None,
            diagonals: true,
            rivers: 1.0,
            settlements: None,
            caves: None,
            inshore: 2,
            longest_lane: 30,
            cliff_slope: 0.08,
            gorge_slope: 0.2,
            water: WaterSettings::default(),
        }
    }
}

/// The threshold of each setting of a water location. Slower rivers have strength 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WaterSettings {
    /// The velocity of strength 2.
    pub strong_ms: f32,
    /// The velocity of strength 3.
    pub rapids_ms: f32,
    /// The velocity that is `hard` to swim against.
    pub hard_ms: f32,
    /// The depth of depth 2.
    pub deep_m: f32,
    /// The height of a waterfall that is a `block`.
    pub waterfall_m: f32,
}

impl Default for WaterSettings {
    fn default() -> Self {
        Self { strong_ms: 0.8, rapids_ms: 1.6, hard_ms: 1.2, deep_m: 0.8, waterfall_m: 5.0 }
    }
}

//! What a designer can choose.

use std::{convert::Infallible, str::FromStr};

use serde::{Deserialize, Serialize};

use super::{BuildError, Extent, Region};

/// What an area is centred on.
#[derive(Clone, Debug, PartialEq)]
pub enum Around {
    /// The world's [best stretch](super::Stretch::best) of river.
    Best,
    /// A named place. Of a river, that is its best stretch.
    Name(String),
    /// A column and row of the world.
    Position([f64; 2]),
}

/// Reads `X,Y`, or else a name.
impl FromStr for Around {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        let position = text.split_once(',').and_then(|(x, y)| {
            Some(Self::Position([x.trim().parse().ok()?, y.trim().parse().ok()?]))
        });
        Ok(position.unwrap_or_else(|| Self::Name(text.into())))
    }
}

/// How to build an area.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The area's name. By default it is named after its largest river or settlement.
    pub name: Option<String>,
    /// The grid of locations. It has no effect if there is both a region and a size of location.
    #[serde(skip)]
    pub extent: Extent,
    /// The part of the world to cover. By default, all of it.
    #[serde(skip)]
    pub region: Option<Region>,
    /// The middle of the area, in place of a region.
    #[serde(skip)]
    pub around: Option<Around>,
    /// The side of a location. By default it fits the region, or suits what is in the middle. Given
    /// alone, it centres the area on [`Around::Best`].
    #[serde(skip)]
    pub room_m: Option<f64>,
    /// The seed of hamlets, caves, wording and population. By default, the world's.
    pub seed: Option<u64>,
    /// Whether rivers and exits may run diagonally.
    pub diagonals: bool,
    /// The length of river that becomes locations, as a multiple of the usual.
    pub rivers: f32,
    /// The number of settlements, as far as there is room. It makes them depend on the window, so
    /// lanes no longer meet those of a neighbour.
    pub settlements: Option<usize>,
    /// The number of underground streams, as far as there is room.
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
        let WaterSettings { strong_ms, rapids_ms, hard_ms, deep_m, waterfall_m } = self.water;
        let numbers = [
            self.rivers,
            self.cliff_slope,
            self.gorge_slope,
            strong_ms,
            rapids_ms,
            hard_ms,
            deep_m,
            waterfall_m,
        ];
        if let Some(&number) = numbers.iter().find(|it| !(0.0..=f32::MAX).contains(*it)) {
            return Err(BuildError::BadNumber(number));
        }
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
            around: None,
            room_m: None,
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
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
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

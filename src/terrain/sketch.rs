//! A rough painting of a landscape.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::grid::Raster;

/// A colour is grey if its red, green and blue are closer together than this.
const LEAST_CHROMA: i32 = 28;

/// How a drawing shows land and sea.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum SketchKind {
    /// Blue sea, green lowland, yellow hills, and brown or snowy mountains.
    Painting,
    /// Lines along the coasts and the shores of lakes.
    Outline,
    /// A mask whose darker shade is land.
    DarkLand,
    /// A mask whose lighter shade is land.
    LightLand,
}

/// What a colour of a sketch stands for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Paint {
    /// Blue.
    #[default]
    Sea,
    /// Green.
    Lowland,
    /// Yellow.
    Hills,
    /// Brown.
    Mountains,
}

impl Paint {
    /// Each paint with its red, green and blue.
    pub const PALETTE: [(Self, [u8; 3]); 4] = [
        (Self::Sea, [0x20, 0x60, 0xE0]),
        (Self::Lowland, [0x40, 0xB0, 0x40]),
        (Self::Hills, [0xE0, 0xC0, 0x40]),
        (Self::Mountains, [0x90, 0x50, 0x20]),
    ];

    /// Whether a sketch has any hills or mountains. The seed gives its relief to one that has none.
    pub fn shows_relief(sketch: &Sketch) -> bool {
        sketch.values().iter().any(|&paint| paint > Self::Lowland)
    }

    /// The paint that a colour stands for by its hue, however pale or dark it is. White, grey, black
    /// and purple stand for none.
    pub fn of_colour(colour: [u8; 3]) -> Option<Self> {
        let [red, green, blue] = colour.map(i32::from);
        let (most, least) = (red.max(green).max(blue), red.min(green).min(blue));
        if most - least < LEAST_CHROMA {
            return None;
        }
        let (from_deg, rise) = match most {
            _ if most == red => (360, green - blue),
            _ if most == green => (120, blue - red),
            _ => (240, red - green),
        };
        match (from_deg + 60 * rise / (most - least)) % 360 {
            165..270 => Some(Self::Sea),
            70..165 => Some(Self::Lowland),
            40..70 => Some(Self::Hills),
            270..340 => None,
            _ => Some(Self::Mountains),
        }
    }
}

/// A painting that is stretched over the whole map.
pub type Sketch = Raster<Paint>;

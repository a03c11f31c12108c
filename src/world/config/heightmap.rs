//! The `[heightmap]` section of the config.

use std::{ops::RangeInclusive, path::PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};

use crate::{grid::Size, hydro::SeaExtent};

/// An elevation file, and its scale. A value that is given overrules the file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct HeightmapSettings {
    /// A GeoTIFF, PNG, JPEG, BMP, WebP, TGA, EXR, ESRI or GRASS ASCII grid, SRTM .hgt or raw file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<PathBuf>,
    /// The side of a cell, or its width and height.
    #[serde(deserialize_with = "read_sides", skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<Sides>")]
    pub cell_size_m: Option<[f64; 2]>,
    /// The height of black.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_m: Option<f64>,
    /// The height of full white.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_m: Option<f64>,
    /// The metres in one unit of the file's values: 0.3048 for feet, or -1 for depths.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unit_m: Option<f64>,
    /// How a picture's colours hold its heights: "grey", "terrain-rgb" or "terrarium".
    #[serde(skip_serializing_if = "Option::is_none")]
    pub encoding: Option<Encoding>,
    /// The samples in each row of a raw file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub width: Option<usize>,
    /// The type of a raw file's samples: "u8", "u16", "i16" or "f32".
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sample_type: Option<SampleType>,
    /// The order of the bytes in a raw file's samples: "little" or "big".
    #[serde(skip_serializing_if = "Option::is_none")]
    pub byte_order: Option<ByteOrder>,
    /// The side at which a file without coordinates starts: "north", or "south" as in Unity.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_row: Option<FirstRow>,
    /// Which low ground is sea. By default, what the file shows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sea: Option<SeaExtent>,
    /// Whether dead-level sheets in hollows are the surfaces of lakes and wide rivers. By default
    /// they are, except on a planet.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub level_water: Option<bool>,
    /// The height of the steps to which the file rounds its heights, or 0 if it does not. By default,
    /// what the file shows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub step_m: Option<f64>,
    /// How much the heights are eroded, from 0, which leaves them alone, to 1. The coast and the
    /// broad shape stay, and `world.size` may then enlarge them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub erosion: Option<f64>,
}

/// How a picture's colours hold its heights.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Encoding {
    /// Brighter is higher.
    #[serde(alias = "gray")]
    Grey,
    /// Mapbox's tiles: -10000 + 0.1 × (65536 R + 256 G + B) metres.
    TerrainRgb,
    /// Mapzen's tiles: 256 R + G + B / 256 - 32768 metres.
    Terrarium,
}

/// The type of a raw file's samples.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum SampleType {
    /// Shades of 8 bits.
    U8,
    /// Shades of 16 bits.
    U16,
    /// Heights as signed integers of 16 bits.
    I16,
    /// Floats of 32 bits: shades if they run from 0 to 1, and otherwise heights.
    F32,
}

/// The order of the bytes in a raw file's samples.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ByteOrder {
    /// The least significant byte first, which Unity calls "Windows".
    Little,
    /// The most significant byte first, which Unity calls "Mac".
    Big,
}

/// The side of the map at which a file starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum FirstRow {
    /// As in a picture.
    North,
    /// As in Unity's raw files.
    South,
}

impl HeightmapSettings {
    /// Whether a key is set that says how to read a file.
    pub(super) fn describes_file(&self) -> bool {
        !Self { sea: None, level_water: None, step_m: None, erosion: None, ..self.clone() }
            .is_empty()
    }

    /// The amount of erosion, if there is any.
    pub(crate) fn erosion_amount(&self) -> Option<f32> {
        self.erosion.filter(|&amount| amount > 0.0).map(|amount| amount as f32)
    }

    pub(super) fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Each numeric key with its value and its valid range.
    pub(super) fn ranges(&self) -> Vec<(&'static str, Option<f64>, RangeInclusive<f64>)> {
        let side = |axis: usize| self.cell_size_m.map(|sides| sides[axis]);
        // Full white is 65,535 m in a 16-bit picture of metres.
        let height_m = -100_000.0..=100_000.0;
        vec![
            ("heightmap.cell_size_m", side(0), 0.001..=1e6),
            ("heightmap.cell_size_m", side(1), 0.001..=1e6),
            ("heightmap.step_m", self.step_m, 0.0..=100_000.0),
            ("heightmap.erosion", self.erosion, 0.0..=1.0),
            ("heightmap.min_m", self.min_m, height_m.clone()),
            ("heightmap.max_m", self.max_m, height_m),
            ("heightmap.unit_m", self.unit_m.map(f64::abs), 1e-9..=1e5),
            ("heightmap.width", self.width.map(|width| width as f64), 2.0..=Size::MAX_SIDE as f64),
        ]
    }
}

/// One length, or a width and a height.
#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a number, or a width and a height as in [71, 93]")]
enum Sides {
    Square(f64),
    Oblong([f64; 2]),
}

fn read_sides<'de, D: Deserializer<'de>>(from: D) -> Result<Option<[f64; 2]>, D::Error> {
    Ok(Some(match Sides::deserialize(from)? {
        Sides::Square(side) => [side; 2],
        Sides::Oblong(sides) => sides,
    }))
}

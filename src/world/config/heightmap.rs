//! The `[heightmap]` section of the config.

use std::{ops::RangeInclusive, path::PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};

/// An elevation file, and its scale. A value that is given overrules the file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct HeightmapSettings {
    /// A PNG, GeoTIFF, ESRI ASCII grid, SRTM .hgt, or square .r16 or .raw file.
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
}

impl HeightmapSettings {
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
            ("heightmap.min_m", self.min_m, height_m.clone()),
            ("heightmap.max_m", self.max_m, height_m),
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

//! The sections of the config that belong to no one stage.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

use crate::grid::Size;

/// A world's seed and extent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct WorldSettings {
    /// The random seed. One past 2^63 is written in quotes.
    #[serde(serialize_with = "write_seed", deserialize_with = "read_seed")]
    #[schemars(with = "Written")]
    pub seed: u64,
    /// The cells of generated land, as 512 or "1024x768". By default 1024 on the longer side.
    #[serde(deserialize_with = "read_size", skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<Written>")]
    pub size: Option<Size>,
    /// The extent of generated land from west to east. The size only sets how finely it is resolved.
    pub width_km: f64,
    /// Whether the world is a whole globe, of 360° by 180°. By default it is if it has a radius, or if
    /// its heightmap goes all the way around.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub planet: Option<bool>,
    /// The radius of a planet. By default that of its heightmap, or else the Earth's 6371.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub radius_km: Option<f64>,
    /// The level of the sea.
    pub sea_level_m: f64,
}

impl Default for WorldSettings {
    fn default() -> Self {
        Self {
            seed: 1,
            size: None,
            width_km: 400.0,
            planet: None,
            radius_km: None,
            sea_level_m: 0.0,
        }
    }
}

/// What counts as a stream and as a river. A world's own config has every value.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct RiverSettings {
    /// The least discharge of a stream. By default it grows with the land's area.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stream_m3s: Option<f64>,
    /// The least discharge of a river. By default that of 16 streams.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub river_m3s: Option<f64>,
    /// Whether lowland rivers get meanders and delta arms that the cells are too coarse to show. By
    /// default only generated land has them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub meanders: Option<bool>,
}

/// What counts as a lake.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct LakeSettings {
    /// Smaller ponds silt up. By default it grows with the land's area.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_area_km2: Option<f64>,
}

/// A whole number, or text.
#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a whole number of 0 or more, or text")]
pub(super) enum Written {
    Number(u64),
    Text(String),
}

impl Written {
    fn into_text(self) -> String {
        match self {
            Self::Number(number) => number.to_string(),
            Self::Text(text) => text,
        }
    }
}

fn read_seed<'de, D: Deserializer<'de>>(from: D) -> Result<u64, D::Error> {
    let text = Written::deserialize(from)?.into_text();
    text.parse().map_err(|_| {
        D::Error::custom(format!("`{text}` is not a whole number from 0 to {}", u64::MAX))
    })
}

/// TOML promises only signed integers.
fn write_seed<S: Serializer>(seed: &u64, to: S) -> Result<S::Ok, S::Error> {
    match i64::try_from(*seed) {
        Ok(small) => to.serialize_i64(small),
        Err(_) => to.collect_str(seed),
    }
}

pub(super) fn read_size<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Size>, D::Error> {
    Written::deserialize(from)?.into_text().parse().map(Some).map_err(D::Error::custom)
}

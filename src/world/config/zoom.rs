//! The `[zoom]` section, which a zoomed world's own config has.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Where a zoomed world lies on its parent. It is a record: no world is generated from it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ZoomSettings {
    /// Its first column and row, and its width and height, in the parent's cells.
    pub region: [f64; 4],
    /// How many of its cells span one of the parent's.
    pub factor: usize,
    /// On a planet, the longitude and latitude of its middle. The region then has that middle, and its
    /// width too is counted in the height of the planet's cells.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub centre_deg: Option<[f64; 2]>,
}

//! The towns and the names that an author puts on a landscape. They do not change the land.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Placed;

impl Placed {
    /// Whether it gives this name to a place of this kind.
    pub(crate) fn gives(&self, kind: NamedKind, name: &str) -> bool {
        let is_it = |own: &Option<String>| own.as_deref() == Some(name);
        let is_placed = match kind {
            NamedKind::Range => self.range.iter().any(|it| is_it(&it.name)),
            NamedKind::Lake => self.lake.iter().any(|it| is_it(&it.name)),
            NamedKind::River => self.river.iter().any(|it| is_it(&it.name)),
            NamedKind::Town => self.town.iter().any(|it| is_it(&it.name)),
            NamedKind::Peak | NamedKind::Sea | NamedKind::Region => false,
        };
        is_placed || self.name.iter().any(|it| it.kind == kind && it.name == name)
    }

    /// Every name that it gives.
    pub(crate) fn names(&self) -> impl Iterator<Item = &String> {
        let optional = (self.range.iter().map(|it| &it.name))
            .chain(self.lake.iter().map(|it| &it.name))
            .chain(self.river.iter().map(|it| &it.name))
            .chain(self.town.iter().map(|it| &it.name));
        optional.flatten().chain(self.name.iter().map(|it| &it.name))
    }
}

/// A town at a point.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PlacedTown {
    /// Where it stands. A position just off a shore is moved onto it.
    pub at: [f64; 2],
    /// Its name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// How large it is. By default a town.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size: Option<TownSize>,
}

/// How large a settlement is.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum TownSize {
    /// A few farms. They are generated only on small maps and in zooms.
    Hamlet,
    /// A village.
    Village,
    /// A market town.
    Town,
    /// A city.
    City,
}

impl TownSize {
    /// Its name in files.
    pub fn name(self) -> &'static str {
        ["hamlet", "village", "town", "city"][self as usize]
    }
}

/// A name for whatever is at a position.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PlacedName {
    /// What is named.
    pub kind: NamedKind,
    /// Its whole name, as a map shows it.
    pub name: String,
    /// A position on it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<[f64; 2]>,
    /// In place of `at`, two or more positions along a river, or the line that the name of a new
    /// range or region follows.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub path: Vec<[f64; 2]>,
    /// About how long the river is. One that is much longer or shorter is another river.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub length_km: Option<f64>,
    /// About how high the peak is. One that is much higher or lower is another peak.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub height_m: Option<f64>,
}

/// The kinds of thing that have names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum NamedKind {
    /// A river or a stream.
    River,
    /// A lake or a salt pan.
    Lake,
    /// A summit.
    Peak,
    /// An ocean, sea, gulf, bay or strait.
    Sea,
    /// A settlement of any size.
    Town,
    /// A range of mountains or hills.
    Range,
    /// A stretch of country, such as a desert, an island or a kingdom.
    Region,
}

impl NamedKind {
    /// Its name in files.
    pub fn name(self) -> &'static str {
        ["river", "lake", "peak", "sea", "town", "range", "region"][self as usize]
    }
}

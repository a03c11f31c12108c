//! An author's changes to what the seed made. Positions are those of [`Placed`].

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Placed;

/// What can be removed or moved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Feature {
    /// A lake.
    Lake,
    /// A mountain range.
    Range,
}

/// A lake or a range of the seed's that is taken away.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Removal {
    /// What it is.
    pub kind: Feature,
    /// A position that it covers.
    pub at: [f64; 2],
}

/// A lake or a range of the seed's that is put elsewhere.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Move {
    /// What it is.
    pub kind: Feature,
    /// A position that it covers.
    pub at: [f64; 2],
    /// Where that position goes.
    pub to: [f64; 2],
    /// A new height for a range's summit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub height_m: Option<f64>,
}

/// An edit that cannot be made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{key}: {cause}")]
pub struct EditError {
    /// Its key in the config, such as `place.remove[0].at`.
    pub key: String,
    /// What is wrong, in words for the user.
    pub cause: String,
}

impl EditError {
    pub(super) fn nothing_at(key: String, feature: Feature) -> Self {
        let name = match feature {
            Feature::Lake => "lake",
            Feature::Range => "range",
        };
        let cause = format!(
            "the seed made no {name} there: give a position inside one. A {name} of your own is \
             changed where you placed or drew it"
        );
        Self { key: key + ".at", cause }
    }
}

impl Placed {
    /// The moves of one kind of feature, each with its key.
    pub(crate) fn moves(&self, kind: Feature) -> impl Iterator<Item = (String, &Move)> {
        let moves = self.r#move.iter().enumerate().filter(move |(_, it)| it.kind == kind);
        moves.map(|(index, it)| (format!("place.move[{index}]"), it))
    }

    /// The key and the position of each feature of one kind that is removed or moved away.
    pub(super) fn vacated(&self, kind: Feature) -> impl Iterator<Item = (String, &[f64; 2])> {
        let removed = self.remove.iter().enumerate().filter(move |(_, it)| it.kind == kind);
        let removed = removed.map(|(index, it)| (format!("place.remove[{index}]"), &it.at));
        removed.chain(self.moves(kind).map(|(key, it)| (key, &it.at)))
    }
}

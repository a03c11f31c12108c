//! The figures of an area that was built.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{BuiltArea, Dropped, Window};
use crate::{
    area::{At, Keyword, Kind, Upstream},
    grid::Size,
};

/// The figures of a [`BuiltArea`]. Most fields are those of the built area, its layout or its area.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[expect(missing_docs, reason = "they are described where they come from")]
pub struct Report<'a> {
    pub name: &'a str,
    pub start: At,
    pub size: Size,
    pub region: String,
    pub window: Window,
    pub location_m: [f32; 2],
    pub locations: usize,
    /// How many locations there are of each kind, each strength of current, and each upstream rule.
    pub kinds: BTreeMap<&'static str, usize>,
    pub strengths: [usize; 4],
    pub upstream: BTreeMap<&'static str, usize>,
    /// How many locations are fords, and how many bridges that cannot be climbed.
    pub fords: usize,
    pub high_bridges: usize,
    pub least_river_m3s: f32,
    pub caves: usize,
    pub settlements: Vec<Settlement<'a>>,
    pub items: usize,
    pub npcs: usize,
    pub dropped: &'a [Dropped],
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[expect(missing_docs, reason = "the names say it")]
pub struct Settlement<'a> {
    pub name: &'a str,
    pub at: At,
}

impl<'a> Report<'a> {
    /// Counts what a built area has.
    pub fn of(built @ BuiltArea { area, layout, .. }: &'a BuiltArea) -> Self {
        let kinds = area.locations().iter().map(|location| location.kind);
        let waters = kinds.clone().filter_map(Kind::water);
        let of_kind = |word| (word, kinds.clone().filter(|kind| kind.word() == word).count());
        let with_rule = |&rule: &Upstream| {
            (rule.word(), waters.clone().filter(|it| it.upstream == rule).count())
        };
        let settlements = built.settlements.iter().map(|(name, at)| Settlement { name, at: *at });
        Self {
            name: &area.name,
            start: area.start,
            size: layout.size,
            region: layout.region.to_string(),
            window: layout.window(),
            location_m: layout.location_m,
            locations: area.locations().len(),
            kinds: ["land", "coast", "water", "bridge"].map(of_kind).into(),
            strengths: [0, 1, 2, 3].map(|n| waters.clone().filter(|it| it.strength == n).count()),
            upstream: Upstream::ALL.iter().map(with_rule).collect(),
            fords: kinds.clone().filter(|it| matches!(it, Kind::Bridge { ford: true, .. })).count(),
            high_bridges: kinds
                .clone()
                .filter(|it| matches!(it, Kind::Bridge { reachable: false, .. }))
                .count(),
            least_river_m3s: built.least_river_m3s,
            caves: built.caves,
            settlements: settlements.collect(),
            items: area.items.len(),
            npcs: area.npcs.len(),
            dropped: &built.dropped,
        }
    }
}

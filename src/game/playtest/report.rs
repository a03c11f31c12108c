//! The findings of a playtest, totalled and ranked.

use std::cmp::Reverse;

use serde::Serialize;

use super::{Crossing, Findings, Settings, Tally};
use crate::area::{Area, At, LocationId};

/// The [`Settings`] of a playtest, and its totals over all crossings.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[expect(missing_docs, reason = "each name says what is counted")]
pub struct Report<'a> {
    pub trials: u32,
    pub ability: u8,
    pub pace_s: u64,
    pub seed: u64,
    pub swimmers: u64,
    pub swimmers_died: u64,
    pub items_ashore: u64,
    pub items_afloat: u64,
    pub items_lost: u64,
    /// Each of these lists has its worst or greatest row first.
    pub crossings: Vec<Row<'a, Outcomes>>,
    pub deaths: Vec<Row<'a, Count>>,
    pub landings: Vec<Row<'a, Count>>,
}

/// A location, and its figures.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[expect(missing_docs, reason = "they are the location's")]
pub struct Row<'a, T> {
    pub at: At,
    pub name: &'a str,
    pub kind: &'static str,
    #[serde(flatten)]
    pub figures: T,
}

/// The strength of a crossing's current, and the figures of its [`Crossing`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[expect(missing_docs, reason = "they are described there")]
pub struct Outcomes {
    pub strength: u8,
    pub died: u32,
    pub swept: u32,
    pub crossed: u32,
    pub stranded: u32,
    pub mean_life_lost: f64,
}

/// The deaths at a location, or the items that came to rest there.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Count {
    /// How many.
    pub count: u64,
}

impl<'a, T> Row<'a, T> {
    fn new(area: &'a Area, id: LocationId, figures: T) -> Self {
        Self { at: area[id].at, name: &area[id].name, kind: area[id].kind.word(), figures }
    }

    /// Whether an item that rests here has left the water.
    pub fn is_ashore(&self) -> bool {
        self.kind == "coast"
    }
}

impl<'a> Report<'a> {
    /// Totals what [`run`](super::run) found with these settings.
    pub fn new(area: &'a Area, findings: &Findings, settings: &Settings) -> Self {
        let ranked = |count: fn(&Tally) -> u64| {
            let row = |(&id, tally)| Row::new(area, id, Count { count: count(tally) });
            let mut rows = Vec::from_iter(findings.tallies.iter().map(row));
            rows.retain(|row| row.figures.count > 0);
            rows.sort_by_key(|row| Reverse(row.figures.count));
            rows
        };
        let (deaths, landings) = (ranked(|tally| tally.deaths), ranked(|tally| tally.items));
        let crossing = |&Crossing { location, died, swept, crossed, stranded, life_lost }| {
            let strength = area[location].kind.water().map_or(0, |water| water.strength);
            let mean_life_lost = life_lost as f64 / f64::from(settings.trials);
            Row::new(
                area,
                location,
                Outcomes { strength, died, swept, crossed, stranded, mean_life_lost },
            )
        };
        let items = |ashore| landings.iter().filter(move |row| row.is_ashore() == ashore);
        Self {
            trials: settings.trials,
            ability: settings.ability,
            pace_s: settings.pace.as_secs(),
            seed: settings.seed.0,
            swimmers: findings.crossings.len() as u64 * u64::from(settings.trials),
            swimmers_died: deaths.iter().map(|row| row.figures.count).sum(),
            items_ashore: items(true).map(|row| row.figures.count).sum(),
            items_afloat: items(false).map(|row| row.figures.count).sum(),
            items_lost: findings.items_lost,
            crossings: findings.crossings.iter().map(crossing).collect(),
            deaths,
            landings,
        }
    }
}

//! What a designer must be told after a merge.
//!
//! Lost edits are found by comparing the result with the designer's area, and not by the steps that
//! lose them. So no step can lose one unreported.

use std::{collections::BTreeMap, fmt};

use serde::Serialize;

use super::{Change, Field, changes::differing, is_bridge, location_at};
use crate::area::{Area, At, Kind, Location, Terrain};

/// What was done about a conflict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Resolution {
    /// The edits are in the area, but may no longer fit their place.
    Kept,
    /// What the designer placed is now at these coordinates.
    Moved(At),
    /// The edits are not in the area.
    SetAside,
}

/// A place where a designer's edits and a new cut disagree.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Conflict {
    /// The place.
    pub at: At,
    /// What has happened there, as the end of a sentence that starts with the place.
    pub cause: String,
    /// What was done about it.
    pub resolution: Resolution,
    /// The edits that it concerns, as changes from the old cut.
    pub edits: Vec<Change>,
}

/// One line, without the edits.
impl fmt::Display for Conflict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}", self.at, self.cause)?;
        let mut fields = Vec::from_iter(self.edits.iter().map(|edit| edit.field.to_string()));
        fields.dedup();
        let fields = crate::wording::listed(&fields, "and");
        let is_whole = self
            .edits
            .iter()
            .all(|edit| matches!(edit.field, Field::Item | Field::Creature | Field::Start));
        match self.resolution {
            _ if self.edits.is_empty() => Ok(()),
            Resolution::Kept => write!(f, ". Kept, but check: your {fields}"),
            Resolution::Moved(to) if is_whole => write!(f, ". Moved to {to}: your {fields}"),
            Resolution::Moved(to) => write!(f, ". It is built again at {to}"),
            Resolution::SetAside => write!(f, ". Set aside: your {fields}"),
        }
    }
}

/// What a location is, in a few words.
fn nature(location: &Location) -> String {
    match (location.kind, &location.terrain) {
        (Kind::Bridge { ford: true, .. }, _) => "a ford".into(),
        (Kind::Bridge { .. }, _) => "a bridge".into(),
        (_, Terrain::City) => "a town".into(),
        (_, terrain @ (Terrain::River | Terrain::Lake | Terrain::Cave)) => format!("a {terrain}"),
        (Kind::Water(_), terrain) if *terrain != Terrain::Sea => "water".into(),
        (_, terrain) => terrain.to_string(),
    }
}

/// How the ground at some coordinates differs from the designer's, if it does.
pub fn what_became_of(at: At, edited: &Area, merged: &Area) -> Option<String> {
    match (location_at(edited, at), location_at(merged, at)) {
        (Some(_), None) => Some("is no longer in the area".into()),
        (None, Some(now)) => Some(format!("was removed by you, and is now {}", nature(now))),
        (Some(was), Some(now)) if was.kind.is_wet() != now.kind.is_wet() => {
            Some(format!("was {}, and is now {}", nature(was), nature(now)))
        }
        (Some(was), Some(now)) if is_bridge(was) && !is_bridge(now) => {
            Some(format!("was {}, which no longer reaches both banks", nature(was)))
        }
        _ => None,
    }
}

/// The conflicts at the locations that the designer edited. `moved` has the bridges that were
/// built again, by where they were.
pub fn at_locations(
    [old, edited, new]: [&Area; 3],
    merged: &Area,
    moved: &BTreeMap<At, At>,
) -> Vec<Conflict> {
    let mut conflicts = Vec::new();
    for (at, pair @ [was, own]) in differing(old, edited) {
        let result = location_at(merged, at);
        let edits = Field::of_location().filter_map(|field| Change::in_field(at, field, pair));
        let (mut kept, mut lost): (Vec<_>, Vec<_>) =
            edits.partition(|edit| edit.field.value(result) == edit.after);
        if own.is_none() && result.is_some() {
            lost = Vec::from_iter(Change::in_field(at, Field::Location, pair));
        }
        kept.retain(|edit| own.is_some() && !matches!(edit.field, Field::Exit(_)));
        let mut report = |cause, resolution, edits| {
            conflicts.push(Conflict { at, cause, resolution, edits });
        };
        let led_to_moved = |edit: &Change| match edit.field {
            Field::Exit(heading) => moved.get(&at.step(heading)),
            _ => None,
        };
        let of_bank = lost.iter().map(led_to_moved).reduce(Option::and).flatten();
        if let Some(&to) = moved.get(&at).or(of_bank) {
            let cause = "was part of a crossing of yours, whose river has changed";
            let edits = if moved.contains_key(&at) { [kept, lost].concat() } else { lost };
            report(cause.into(), Resolution::Moved(to), edits);
        } else if !lost.is_empty() {
            report(cause_of_loss(at, &lost, edited, merged), Resolution::SetAside, lost);
        } else if let Some(cause) = doubt(was, location_at(new, at)).filter(|_| !kept.is_empty()) {
            report(cause, Resolution::Kept, kept);
        }
    }
    conflicts
}

fn cause_of_loss(at: At, lost: &[Change], edited: &Area, merged: &Area) -> String {
    let beyond_an_exit = |edit: &Change| {
        let Field::Exit(heading) = edit.field else { return None };
        let there = at.step(heading);
        Some(format!("is beside {there}, which {}", what_became_of(there, edited, merged)?))
    };
    what_became_of(at, edited, merged)
        .or_else(|| lost.iter().find_map(beyond_an_exit))
        .unwrap_or_else(|| "would break an area law with these edits, as it is cut now".into())
}

/// Why edits that were kept may be out of date: the new cut changed what they were about.
fn doubt(old: Option<&Location>, new: Option<&Location>) -> Option<String> {
    let new = new?;
    let Some(old) = old else {
        return Some(format!("is yours, but the new cut has {} here too", nature(new)));
    };
    match (old.current(), new.current()) {
        _ if nature(old) != nature(new) => {
            Some(format!("was cut as {}, and now as {}", nature(old), nature(new)))
        }
        (was, Some(current)) if was != Some(current) => Some(format!("now flows {current}")),
        (Some(_), None) => Some("is now still water".into()),
        _ => None,
    }
}

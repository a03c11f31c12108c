//! The differences between two areas, field by field.

use std::{cmp::Ordering, fmt};

use serde::{Serialize, Serializer};

use super::things::{self, Thing};
use crate::area::{Area, At, Heading, Keyword, Kind, Location, Placed};

/// A part of an area that can differ. Most are fields of its file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[expect(missing_docs, reason = "each is the field of that name")]
pub enum Field {
    AreaName,
    Start,
    /// A whole location, which only one of the areas has.
    Location,
    Name,
    Description,
    Terrain,
    Kind,
    Coast,
    Current,
    Strength,
    Upstream,
    Depth,
    SweptTo,
    Reachable,
    Ford,
    Exit(Heading),
    Item,
    Creature,
}

impl Field {
    /// Every field of a location.
    pub(super) fn of_location() -> impl Iterator<Item = Self> {
        use Field::*;
        let of_water = [Current, Strength, Upstream, Depth, SweptTo, Reachable, Ford];
        let exits = Heading::ALL.iter().map(|&heading| Exit(heading));
        [Name, Description, Terrain, Kind, Coast].into_iter().chain(of_water).chain(exits)
    }

    /// Its value at a location, if there is one and it has this field.
    pub(super) fn value(self, location: Option<&Location>) -> Option<String> {
        let location = location?;
        let water = location.kind.water();
        Some(match (self, location.kind) {
            (Self::Location, kind) => format!("{}, {}", location.name, kind.word()),
            (Self::Name, _) => location.name.to_string(),
            (Self::Description, _) => location.description.to_string(),
            (Self::Terrain, _) => location.terrain.to_string(),
            (Self::Kind, kind) => kind.word().into(),
            (Self::Coast, Kind::Coast(coast)) => coast.to_string(),
            (Self::Current, _) => water?.current?.to_string(),
            (Self::Strength, _) => water?.strength.to_string(),
            (Self::Upstream, _) => water?.upstream.to_string(),
            (Self::Depth, _) => (water?.depth as u8).to_string(),
            (Self::SweptTo, _) => water?.swept_to?.to_string(),
            (Self::Reachable, Kind::Bridge { reachable, .. }) => reachable.to_string(),
            (Self::Ford, Kind::Bridge { ford: true, .. }) => true.to_string(),
            (Self::Exit(heading), _) => location.exits.get(heading)?.to_string(),
            _ => return None,
        })
    }
}

impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::AreaName => f.pad("area name"),
            Self::SweptTo => f.pad("swept_to"),
            Self::Exit(heading) => f.pad(&format!("exit {heading}")),
            other => f.pad(&format!("{other:?}").to_lowercase()),
        }
    }
}

impl Serialize for Field {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_str(self)
    }
}

/// One difference. A value is `None` where that area has no such thing.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Change {
    /// The location, unless it concerns the whole area.
    pub at: Option<At>,
    /// What differs.
    pub field: Field,
    /// Its value in the first area.
    pub before: Option<String>,
    /// Its value in the second.
    pub after: Option<String>,
}

impl Change {
    /// The change in one field of the location at some coordinates, if there is any.
    pub(super) fn in_field(at: At, field: Field, pair: [Option<&Location>; 2]) -> Option<Self> {
        let [before, after] = pair.map(|location| field.value(location));
        (before != after).then_some(Self { at: Some(at), field, before, after })
    }

    pub(super) fn of_thing<T: Thing>(thing: &Placed<T>, is_added: bool) -> Self {
        let (summary, at) = (Some(thing.what.summary()), Some(thing.at));
        let (before, after) = if is_added { (None, summary) } else { (summary, None) };
        Self { at, field: T::FIELD, before, after }
    }
}

/// One line, without the coordinates.
impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let field = self.field;
        let shown = |value: &String| match field {
            Field::AreaName | Field::Name | Field::Description => format!("{value:?}"),
            _ => value.replace(char::is_control, " "),
        };
        match (self.before.as_ref().map(shown), self.after.as_ref().map(shown)) {
            (Some(before), Some(after)) => write!(f, "{field}: {before} → {after}"),
            (None, Some(after)) => write!(f, "{field} added: {after}"),
            (before, None) => write!(f, "{field} removed: {}", before.unwrap_or_default()),
        }
    }
}

/// All that differs between two areas, ordered by location. How each was cut does not count.
pub fn changes(before: &Area, after: &Area) -> Vec<Change> {
    let of_area = |field, value: fn(&Area) -> String| {
        let [before, after] = [before, after].map(|area| Some(value(area)));
        (before != after).then_some(Change { at: None, field, before, after })
    };
    let mut found = Vec::from_iter(of_area(Field::AreaName, |area| area.name.clone()));
    found.extend(of_area(Field::Start, |area| area.start.to_string()));
    for (at, pair) in differing(before, after) {
        match pair {
            [Some(_), Some(_)] => {
                found.extend(Field::of_location().filter_map(|it| Change::in_field(at, it, pair)));
            }
            _ => found.extend(Change::in_field(at, Field::Location, pair)),
        }
    }
    found.extend(thing_changes(&before.items, &after.items));
    found.extend(thing_changes(&before.npcs, &after.npcs));
    found.sort_by_key(|change| change.at);
    found
}

fn thing_changes<T: Thing>(before: &[Placed<T>], after: &[Placed<T>]) -> Vec<Change> {
    let removed = things::lacking(before, after).into_iter().map(|it| (&before[it], false));
    let added = things::lacking(after, before).into_iter().map(|it| (&after[it], true));
    removed.chain(added).map(|(thing, is_added)| Change::of_thing(thing, is_added)).collect()
}

/// The coordinates at which two areas differ, in order, with the location that each has there.
pub(super) fn differing<'a>(
    one: &'a Area,
    other: &'a Area,
) -> impl Iterator<Item = (At, [Option<&'a Location>; 2])> {
    let [mut one, mut other] = [one, other].map(|area| area.locations().iter().peekable());
    let pairs = std::iter::from_fn(move || {
        let order = match (one.peek(), other.peek()) {
            (Some(one), Some(other)) => one.at.cmp(&other.at),
            (Some(_), None) => Ordering::Less,
            (None, _) => Ordering::Greater,
        };
        let pair = [one.next_if(|_| order.is_le()), other.next_if(|_| order.is_ge())];
        Some((pair[0].or(pair[1])?.at, pair))
    });
    pairs.filter(|(_, [one, other])| one != other)
}

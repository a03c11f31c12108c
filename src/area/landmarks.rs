//! The extent of an area, its towns, and its waters. An area file does not list them, and a
//! designer may have changed any, so they are found from the locations.

use std::collections::{BTreeMap, BTreeSet};

use super::{Area, At, Heading, Location, LocationId, Terrain};

/// The titles of this many locations of a river or lake decide its name.
const TITLES_COMPARED: usize = 12;
/// Streets of one name that are farther apart than this belong to two towns.
const WIDEST_TOWN: u32 = 30;
/// A bearing is a main direction while the lesser offset is under this share of the greater.
const MAIN_DIRECTION_SHARE: f32 = 0.414;

impl Area {
    /// The south-west and the north-east corner of the locations, on the surface.
    pub(crate) fn bounds(&self) -> [At; 2] {
        let mut places = self.locations().iter().map(|location| At { z: 0, ..location.at });
        let first = places.next().unwrap_or(self.start);
        places.fold([first; 2], |[from, to], at| {
            let (west, south) = (from.x.min(at.x), from.y.min(at.y));
            [At::new(west, south, 0), At::new(to.x.max(at.x), to.y.max(at.y), 0)]
        })
    }

    /// Whether a location is part of water that is at least two locations wide.
    pub(crate) fn is_broad_water(&self, id: LocationId) -> bool {
        let is_wet = |heading| self.neighbour(id, heading).is_some_and(|it| self[it].kind.is_wet());
        let fills = |&corner: &Heading| {
            corner.sides().is_some_and(|sides| is_wet(corner) && sides.into_iter().all(is_wet))
        };
        self[id].kind.is_wet() && Heading::COMPASS.iter().any(fills)
    }
}

/// The location that names each settlement.
pub fn towns(area: &Area) -> impl Iterator<Item = &Location> {
    let mut seen = BTreeSet::new();
    let streets = area.iter().filter(|(_, location)| location.terrain == Terrain::City);
    streets.flat_map(move |(id, _)| {
        let streets = if seen.contains(&id) { Vec::new() } else { built_up(area, id) };
        seen.extend(streets.iter().copied());
        centres(area, &streets)
    })
}

fn built_up(area: &Area, street: LocationId) -> Vec<LocationId> {
    patch(area, street, usize::MAX, &|location| location.terrain == Terrain::City)
}

/// The ends of a title that start at a word, the longest first.
fn endings(title: &str) -> impl Iterator<Item = &str> {
    title.match_indices(' ').map(|(index, _)| &title[index + 1..])
}

/// Streets are named after their town, so its centre has a title that theirs end with. Failing that
/// it has the shortest, unless that is a street's too: the centre may lie over a river, or outside.
fn centres<'a>(area: &'a Area, streets: &[LocationId]) -> Vec<&'a Location> {
    let locations = || streets.iter().map(|&id| &area[id]);
    let ends = BTreeSet::from_iter(locations().flat_map(|location| endings(&location.name)));
    let named = Vec::from_iter(locations().filter(|location| ends.contains(&*location.name)));
    let is_street = |title: &str| {
        proper_name(title).is_some()
            && endings(title).any(|end| end.starts_with(char::is_lowercase))
    };
    let shortest = locations().min_by_key(|location| (location.name.len(), location.at));
    if named.is_empty() {
        Vec::from_iter(shortest.filter(|it| !is_street(&it.name)))
    } else {
        named
    }
}

/// The name and the locations of the settlement that one location belongs to.
pub fn town(area: &Area, street: LocationId) -> (&str, Vec<LocationId>) {
    let is_of = |location: &Location, town: &str| {
        &*location.name == town || endings(&location.name).any(|end| end == town)
    };
    let (here, mut streets) = (&area[street], built_up(area, street));
    let centres = centres(area, &streets);
    let centre = towns(area).filter(|town| is_of(here, &town.name)).chain(centres.iter().copied());
    let name =
        centre.map(|town| &*town.name).next().or(proper_name(&here.name)).unwrap_or(&here.name);
    // Towns may touch, and a river may divide one.
    streets.retain(|&id| centres.iter().all(|it| &*it.name == name || !is_of(&area[id], &it.name)));
    let is_near = |it: &Location| it.at.steps_to(here.at) <= WIDEST_TOWN;
    let named =
        area.iter().filter(|(_, it)| it.terrain == Terrain::City && is_near(it) && is_of(it, name));
    streets.extend(named.map(|(id, _)| id));
    streets.sort();
    streets.dedup();
    (name, streets)
}

/// A location and, nearest first, about `most` others that adjoin it through ones that fit.
pub fn patch(
    area: &Area,
    first: LocationId,
    most: usize,
    fits: &dyn Fn(&Location) -> bool,
) -> Vec<LocationId> {
    let (mut found, mut seen, mut next) = (vec![first], BTreeSet::from([first]), 0);
    while let Some(&id) = found.get(next).filter(|_| found.len() < most) {
        let around = Heading::COMPASS.iter().filter_map(|&heading| area.neighbour(id, heading));
        found.extend(around.filter(|&near| fits(&area[near]) && seen.insert(near)));
        next += 1;
    }
    found
}

/// The name of the river, lake or sea at a location, with its article if it has one. It is the
/// proper name that the nearest titles of that water use most.
pub fn water_name(area: &Area, id: LocationId) -> Option<&str> {
    let is_same = |other: &Location| other.kind.is_wet() && other.terrain == area[id].terrain;
    let mut votes: BTreeMap<&str, usize> = BTreeMap::new();
    for near in patch(area, id, TITLES_COMPARED, &is_same) {
        // Beside a junction, the location's own title knows best which river it is on.
        let weight = if near == id { TITLES_COMPARED } else { 1 };
        proper_name(&area[near].name).inspect(|name| *votes.entry(name).or_default() += weight);
    }
    votes.into_iter().max_by_key(|&(_, votes)| votes).map(|(name, _)| name)
}

/// The last run of capitalised words in a title, with a "the" before it. The title's first word
/// does not count, since it has a capital anyway.
pub fn proper_name(title: &str) -> Option<&str> {
    let starts = title.match_indices(' ').map(|(index, _)| index + 1);
    let words = starts.map(|start| (start, title[start..].split(' ').next().unwrap_or_default()));
    let words = Vec::from_iter(words);
    let is_name = |index: usize| words[index].1.starts_with(char::is_uppercase);
    let last = (0..words.len()).rfind(|&index| is_name(index))?;
    let first = (0..=last).rev().take_while(|&index| is_name(index)).last()?;
    let first = first - usize::from(first > 0 && words[first - 1].1 == "the");
    Some(&title[words[first].0..words[last].0 + words[last].1.len()])
}

/// The point of the compass that is nearest to the line between two places, if they differ.
pub fn bearing(from: At, to: At) -> Option<Heading> {
    let (east, north) = (to.x - from.x, to.y - from.y);
    let least = MAIN_DIRECTION_SHARE * east.abs().max(north.abs()) as f32;
    let step = |offset: i32| if offset.abs() as f32 >= least { offset.signum() } else { 0 };
    At::new(0, 0, 0).towards(At::new(step(east), step(north), 0))
}

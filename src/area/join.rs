//! Makes one area of neighbours that were cut from one lattice.

use std::collections::{BTreeMap, BTreeSet, btree_map::Entry};

use super::{
    Area, At, Exits, Kind, Location, Placed, Upstream, Water, Way,
    builder::Recipe,
    seams::{Text, close},
};

/// The result of [`join`].
#[derive(Clone, Debug)]
pub struct Joined {
    /// It has the name and the start of the first area.
    pub area: Area,
    /// The locations that two areas hold, but not alike. Each is as the earlier one has it.
    pub differing: Vec<At>,
}

/// Why areas cannot be joined. Each number is an area's index among those given.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum JoinError {
    #[error("there is no area to join")]
    Empty,
    #[error("it does not record where it was cut, so its place is unknown: cut it again")]
    NoRecipe(usize),
    #[error("it was not cut from the same world as the first area: cut both from one")]
    OtherWorld(usize),
    #[error("its locations are not the size of the first area's: cut both at one scale")]
    OtherScale(usize),
    #[error("no way leads to it from the first area: join the areas between them too")]
    Apart(usize),
    #[error("together they have more than the million locations that an area may hold")]
    TooLarge,
}

impl JoinError {
    /// The index of the area that is at fault, if one is.
    pub fn area(&self) -> Option<usize> {
        match *self {
            Self::NoRecipe(it) | Self::OtherWorld(it) | Self::OtherScale(it) | Self::Apart(it) => {
                Some(it)
            }
            Self::Empty | Self::TooLarge => None,
        }
    }
}

/// One area with the locations, items and creatures of all, edits included. Their exits, currents
/// and bridges meet as if they had been cut together. They may overlap.
pub fn join(areas: &[Area]) -> Result<Joined, JoinError> {
    let first = areas.first().ok_or(JoinError::Empty)?;
    let recipe = recipe(areas)?;
    let (mut locations, mut differing) = (BTreeMap::new(), BTreeSet::new());
    for location in areas.iter().flat_map(opened) {
        match locations.entry(location.at) {
            Entry::Vacant(place) => _ = place.insert(location),
            Entry::Occupied(earlier) => {
                let earlier: &Location = earlier.get();
                let is_alike = *earlier == Location { exits: earlier.exits, ..location };
                differing.extend((!is_alike).then_some(earlier.at));
            }
        }
    }
    for left_out in areas.iter().flat_map(|area| &area.seams.uncut) {
        locations.entry(left_out.at).or_insert_with(|| left_out.clone());
    }
    reconcile(&mut locations);

    let in_water = |at| {
        let mut copies = areas.iter().filter_map(|area| Some(&area[area.find(at)?]));
        let Location { name, description, .. } = copies.find(|it| !it.kind.has_footing())?;
        Some(Text { name: name.to_string(), description: description.to_string() })
    };
    let (mut area, _) = close(locations.into_values().collect(), Some(first.start), &in_water);
    let is_lost = |other: &Area| other.locations().iter().any(|it| area.find(it.at).is_none());
    if let Some(index) = areas.iter().position(is_lost) {
        return Err(JoinError::Apart(index));
    }
    if area.locations().len() > Area::MAX_LOCATIONS {
        return Err(JoinError::TooLarge);
    }
    (area.name, area.recipe) = (first.name.clone(), Some(recipe));
    for other in areas {
        add_new(&mut area.items, &other.items);
        add_new(&mut area.npcs, &other.npcs);
    }
    Ok(Joined { area, differing: differing.into_iter().collect() })
}

fn recipe(areas: &[Area]) -> Result<Recipe, JoinError> {
    let of = |index: usize| areas[index].recipe.as_ref().ok_or(JoinError::NoRecipe(index));
    let mut joined = of(0)?.clone();
    for index in 1..areas.len() {
        let other = of(index)?;
        if other.world_id != joined.world_id {
            return Err(JoinError::OtherWorld(index));
        }
        if other.lattice != joined.lattice {
            return Err(JoinError::OtherScale(index));
        }
        for part in &other.parts {
            joined.parts.extend((!joined.parts.contains(part)).then(|| part.clone()));
        }
        for font in &other.fonts {
            joined.fonts.extend((!joined.fonts.contains(font)).then(|| font.clone()));
        }
    }
    Ok(joined)
}

/// An area's locations with all that its edge took from them, where edits still allow that.
fn opened(area: &Area) -> Vec<Location> {
    let mut locations = area.locations().to_vec();
    for uncut in &area.seams.uncut {
        let Some(id) = area.find(uncut.at).filter(|&id| area[id].kind.is_wet()) else { continue };
        let location = &mut locations[id.index()];
        let Some((now, own)) = location.kind.water().zip(uncut.kind.water()) else { continue };
        let water = opened_water(now, own, location.exits);
        location.kind = match (location.kind, uncut.kind) {
            (Kind::Water(_), Kind::Bridge { reachable, ford, .. }) => {
                (location.name, location.description) =
                    (uncut.name.clone(), uncut.description.clone());
                Kind::Bridge { water, reachable, ford }
            }
            (Kind::Bridge { reachable, ford, .. }, Kind::Bridge { reachable: was, .. }) => {
                Kind::Bridge { water, reachable: reachable && (was || ford), ford }
            }
            // The designer has built a bridge here.
            (Kind::Bridge { reachable, ford, .. }, _) => Kind::Bridge { water, reachable, ford },
            _ => Kind::Water(water),
        };
    }
    for &(at, exits) in &area.seams.exits {
        let Some(id) = area.find(at) else { continue };
        let own = &mut locations[id.index()].exits;
        *own = exits.iter().chain(own.iter()).collect();
    }
    locations
}

/// Undoes what an edge did to some water, and nothing that the designer did.
fn opened_water(now: Water, uncut: Water, exits: Exits) -> Water {
    let is_stilled =
        now.current.is_none() && uncut.current.is_some_and(|it| exits.get(it).is_none());
    let is_eased = now.current == uncut.current
        && (now.upstream, uncut.upstream) == (Upstream::Hard, Upstream::Block);
    match (is_stilled, is_eased) {
        (true, _) => Water { depth: now.depth, ..uncut },
        (_, true) => Water { upstream: Upstream::Block, ..now },
        _ => now,
    }
}

/// Where two areas give an exit different ways, it becomes a plain walk. Where an edit has made its
/// way impossible, it goes.
fn reconcile(locations: &mut BTreeMap<At, Location>) {
    let mut changes = Vec::new();
    for here in locations.values() {
        for (heading, way) in here.exits.iter() {
            let Some(there) = locations.get(&here.at.step(heading)) else { continue };
            let kinds = [here.kind, there.kind];
            let agreed = match (way, there.exits.get(heading.opposite())) {
                (Way::Swim, Some(Way::Swim)) => {
                    let is_swum =
                        kinds.iter().any(|it| it.is_wet()) && !kinds.contains(&Kind::Land);
                    is_swum.then_some(Way::Swim)
                }
                (Way::Swim, _) | (_, Some(Way::Swim) | None) => None,
                _ if !kinds.iter().all(|it| it.has_footing()) => None,
                (_, Some(back)) => Some(if back == way { way } else { Way::Walk }),
            };
            changes.extend((agreed != Some(way)).then_some((here.at, heading, agreed)));
        }
    }
    for (at, heading, way) in changes {
        locations.entry(at).and_modify(|location| location.exits.set(heading, way));
    }
}

/// Adds the things that an earlier area does not have in the same place.
fn add_new<T: Clone + PartialEq>(all: &mut Vec<Placed<T>>, more: &[Placed<T>]) {
    let mut earlier: BTreeMap<At, Vec<&T>> = BTreeMap::new();
    all.iter().for_each(|thing| earlier.entry(thing.at).or_default().push(&thing.what));
    let is_new =
        |it: &&Placed<T>| earlier.get(&it.at).is_none_or(|there| !there.contains(&&it.what));
    let new: Vec<_> = more.iter().filter(is_new).cloned().collect();
    all.extend(new);
}

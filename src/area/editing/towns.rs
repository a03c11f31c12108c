//! Building a town with its road, and removing one with all mention of it.

use std::collections::{BTreeMap, VecDeque};

use super::{EditError, Placement, features::Text, link, location_at, nearest, unsuitable};
use crate::{
    area::{Area, Exit, Heading, Location, LocationId, Terrain, Way, landmarks},
    wording::sentences,
};

/// The sentences of a new town's streets, in turn.
const STREETS: [&str; 4] = [
    "Houses line a lane on the {side} side of {town}.",
    "Workshops and yards fill the {side} of {town}.",
    "The last gardens of {town} give way to open country on this side, the {side}.",
    "A narrow street winds through the {side} of {town}.",
];

pub fn place(before: &Area, centre: LocationId, placement: &Placement) -> Result<Area, EditError> {
    let at = placement.at;
    let name = placement.name.as_deref().filter(|name| !name.trim().is_empty());
    let name = name.ok_or_else(|| unsuitable(at, "can have a town only if it is given a name"))?;
    if before[centre].kind.is_wet() {
        let land = nearest(before, at, &|location| !location.kind.is_wet());
        let hint = land.map(|at| format!(": the nearest land is at {at}")).unwrap_or_default();
        return Err(unsuitable(at, format!("is in the water{hint}")));
    }
    // Towns that touched would count as one.
    let town_beside = |id| {
        let around = Heading::COMPASS.iter().filter_map(|&heading| before.neighbour(id, heading));
        around.chain([id]).find(|&near| before[near].terrain == Terrain::City)
    };
    if let Some(street) = town_beside(centre) {
        let (town, _) = landmarks::town(before, street);
        return Err(unsuitable(
            at,
            format!("is in or beside the town {town:?}: remove that first"),
        ));
    }
    let is_free = |exit: &Exit| {
        is_overland(before, *exit) && exit.heading.offset().2 == 0 && town_beside(exit.to).is_none()
    };
    let mut streets = Vec::from_iter(before.exits(centre).filter(is_free));
    streets.sort_by_key(|exit| exit.heading.is_diagonal());
    streets.truncate(placement.locations.saturating_sub(1));

    let mut area = before.clone();
    let mut build = |id, text: Text| {
        area.edit(id, |location| {
            location.terrain = Terrain::City;
            text.write(location);
        });
    };
    let square = format!("the houses of {name} stand around a square with a well.");
    build(centre, placement.text(name.into(), square));
    for (Exit { heading, to, .. }, sentence) in streets.into_iter().zip(STREETS.iter().cycle()) {
        let description = sentence.replace("{side}", &heading.to_string()).replace("{town}", name);
        build(to, Text { name: format!("The {heading} end of {name}"), description });
    }
    for (from, heading) in way_to_a_road(before, centre) {
        link(&mut area, from, heading, Some(Way::Road));
    }
    Ok(area)
}

fn is_overland(area: &Area, exit: Exit) -> bool {
    exit.way != Way::Swim && !area[exit.to].kind.is_wet()
}

/// The fewest steps on foot to the nearest road. There are none if no road can be reached.
fn way_to_a_road(area: &Area, start: LocationId) -> Vec<(LocationId, Heading)> {
    let (mut came_by, mut queue) = (BTreeMap::new(), VecDeque::from([start]));
    while let Some(id) = queue.pop_front() {
        if area.exits(id).any(|exit| exit.way == Way::Road) {
            let step_back = |&(from, _): &(LocationId, Heading)| came_by.get(&from).copied();
            return std::iter::successors(came_by.get(&id).copied(), step_back).collect();
        }
        // The world map draws no road through a sector's corner.
        let is_drawn = |exit: &Exit| {
            !area[id].at.border_crossed(exit.heading).is_some_and(Heading::is_diagonal)
        };
        let mut exits = Vec::from_iter(area.exits(id).filter(is_drawn));
        exits.sort_by_key(|exit| exit.heading.is_diagonal());
        for Exit { heading, way, to } in exits {
            if way != Way::Swim && to != start && !came_by.contains_key(&to) {
                came_by.insert(to, (id, heading));
                queue.push_back(to);
            }
        }
    }
    Vec::new()
}

pub fn remove(before: &Area, as_cut: Option<&Area>, street: LocationId) -> Area {
    let ((name, town), mut area) = (landmarks::town(before, street), before.clone());
    let is_country = |it: &Location| it.terrain != Terrain::City && !it.kind.is_wet();
    let cut_at = |at| as_cut.and_then(|cut| location_at(cut, at));
    for &id in &town {
        let (at, earlier) = (before[id].at, cut_at(before[id].at).filter(|it| is_country(it)));
        let beside = || location_at(before, nearest(before, at, &is_country)?);
        let terrain = earlier.or_else(beside).map_or(Terrain::Plains, |it| it.terrain.clone());
        area.edit(id, |location| {
            location.terrain = terrain;
            let description = "Grass has grown over the footings of houses.".into();
            let plain = Text { name: plain_title(location), description };
            earlier.map_or(plain, Text::of).write(location);
        });
        if let (Some(cut), None) = (as_cut, earlier) {
            area.npcs.retain(|npc| npc.at != at || !cut.npcs.contains(npc));
        }
    }
    if let Some(cut) = as_cut {
        town.iter().for_each(|&id| remove_own_road(&mut area, cut, id));
        // The cut never spoke of a town that was placed later, but may of a river with its name.
        let was_cut =
            |&id: &LocationId| cut_at(before[id].at).is_some_and(|it| it.terrain == Terrain::City);
        if town.iter().any(was_cut) {
            forget(&mut area, cut, name);
        }
    }
    area
}

/// Takes up the road that was laid for a town, as far as it leads nowhere else.
fn remove_own_road(area: &mut Area, cut: &Area, mut end: LocationId) {
    while let [exit] = Vec::from_iter(area.exits(end).filter(|exit| exit.way == Way::Road))[..] {
        let as_cut = location_at(cut, area[end].at).and_then(|it| it.exits.get(exit.heading));
        if !matches!(as_cut, Some(Way::Walk | Way::Bridge)) || area[end].terrain == Terrain::City {
            break;
        }
        link(area, end, exit.heading, as_cut);
        end = exit.to;
    }
}

/// Takes a town's name out of the generated text. The designer's own text stays as it is.
fn forget(area: &mut Area, cut: &Area, town: &str) {
    let names = |text: &str| {
        text.match_indices(town).any(|(start, _)| {
            !text[..start].ends_with(char::is_alphanumeric)
                && !text[start + town.len()..].starts_with(char::is_alphanumeric)
        })
    };
    let naming = area.iter().filter(|(_, it)| names(&it.name) || names(&it.description));
    for id in Vec::from_iter(naming.map(|(id, _)| id)) {
        let Some(generated) = location_at(cut, area[id].at) else { continue };
        area.edit(id, |location| {
            if names(&location.name) && location.name == generated.name {
                location.name = plain_title(location).into();
            }
            // An earlier removal may have left only some of the generated sentences.
            let is_own = |sentence: &str| !generated.description.contains(sentence);
            let kept = sentences(&location.description).filter(|it| is_own(it) || !names(it));
            let kept = Vec::from_iter(kept);
            if kept.len() < sentences(&location.description).count() {
                location.description = kept.join(" ").into();
            }
        });
    }
}

fn plain_title(location: &Location) -> String {
    match location.terrain {
        _ if location.exits.iter().any(|(_, way)| way == Way::Road) => "The road".into(),
        Terrain::Farm => "Fields".into(),
        ref terrain => crate::wording::capitalised(terrain.word()),
    }
}

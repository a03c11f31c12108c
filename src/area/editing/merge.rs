//! The three-way merge of an area as it was cut, as the designer left it, and as it is cut now.
//!
//! Whatever the designer did not touch comes from the new cut. What they changed stays, field by
//! field, unless land has become water under it, or water land: the water must be right.

use std::collections::BTreeMap;

use super::{
    Change, Conflict, EditError, Field, Resolution, changes::differing, conflicts, crossings,
    is_bridge, link, location_at, mend::mend, nearest, things, unsuitable, with_water,
};
use crate::area::{Area, At, Depth, Exits, Heading, Keyword, Kind, Location, Water};

/// A designer's edits on a new cut.
#[derive(Clone, Debug)]
pub struct Merged {
    /// The area. It may break a law that only the designer can mend, as when a room of theirs is
    /// cut off.
    pub area: Area,
    /// Where the edits and the new cut disagree, in order. Every edit is in the area or here.
    pub conflicts: Vec<Conflict>,
}

/// Carries the edits that made `edited` of `old` over to `new`.
pub fn merge(old: &Area, edited: &Area, new: &Area) -> Result<Merged, EditError> {
    if let Some(pair) = edited.locations().windows(2).find(|pair| pair[0].at == pair[1].at) {
        return Err(unsuitable(pair[0].at, "is the place of two locations: remove one first"));
    }
    let areas = [old, edited, new];
    let name = pick(&old.name, &edited.name, &new.name).clone();
    let mut area = Area::new(name, new.start, locations(areas));
    (area.recipe, area.seams) = (new.recipe.clone(), new.seams.clone());
    carry_exits(&mut area, old, edited);
    let mut conflicts = mend(&mut area, new);
    conflicts.extend(carry_start(&mut area, areas));
    let moved = rebuild_bridges(&mut area, old, edited);
    conflicts.extend(conflicts::at_locations(areas, &area, &moved));
    area.items = things::merge(areas.map(|it| &it.items[..]), areas, &area, &mut conflicts);
    area.npcs = things::merge(areas.map(|it| &it.npcs[..]), areas, &area, &mut conflicts);
    conflicts.sort_by_key(|conflict| conflict.at);
    Ok(Merged { area, conflicts })
}

/// The designer's value if they changed it, and otherwise the new cut's.
fn pick<T: PartialEq>(old: T, edited: T, new: T) -> T {
    if edited == old { new } else { edited }
}

fn is_wet(location: Option<&Location>) -> Option<bool> {
    location.map(|location| location.kind.is_wet())
}

/// The merged locations, with the new cut's exits.
fn locations([old, edited, new]: [&Area; 3]) -> Vec<Location> {
    let merge_one = |(at, [old, edited]): (At, [Option<&Location>; 2])| {
        let new = location_at(new, at);
        let is_overruled = is_wet(new) != is_wet(old) && is_wet(new) != is_wet(edited);
        let exits = new.map_or(Exits::default(), |it| it.exits);
        let merged = match (old, edited, new) {
            _ if is_overruled => new.cloned(),
            (Some(old), Some(edited), Some(new)) => Some(merge_fields(old, edited, new)),
            (_, edited, _) => edited.map(|edited| Location { exits, ..edited.clone() }),
        };
        (at, merged)
    };
    let touched: BTreeMap<At, Option<Location>> = differing(old, edited).map(merge_one).collect();
    let untouched = new.locations().iter().filter(|it| !touched.contains_key(&it.at));
    let mut all = Vec::from_iter(untouched.cloned());
    all.extend(touched.into_values().flatten());
    all
}

fn merge_fields(old: &Location, edited: &Location, new: &Location) -> Location {
    Location {
        at: new.at,
        kind: merge_kinds([old.kind, edited.kind, new.kind]),
        terrain: pick(&old.terrain, &edited.terrain, &new.terrain).clone(),
        name: pick(&old.name, &edited.name, &new.name).clone(),
        description: pick(&old.description, &edited.description, &new.description).clone(),
        exits: new.exits,
    }
}

/// A bridge and each setting of the water under it are separate edits.
fn merge_kinds(kinds: [Kind; 3]) -> Kind {
    let [Some(old), Some(edited), Some(new)] = kinds.map(Kind::water) else {
        return pick(kinds[0], kinds[1], kinds[2]);
    };
    let water = Water {
        current: pick(old.current, edited.current, new.current),
        strength: pick(old.strength, edited.strength, new.strength),
        upstream: pick(old.upstream, edited.upstream, new.upstream),
        depth: pick(old.depth, edited.depth, new.depth),
        swept_to: pick(old.swept_to, edited.swept_to, new.swept_to),
    };
    let [old, edited, new] = kinds.map(|kind| with_water(kind, Water::still(Depth::Shallow)));
    with_water(pick(old, edited, new), water)
}

/// Opens and closes what the designer did, where both ends are still the ground that they knew.
fn carry_exits(area: &mut Area, old: &Area, edited: &Area) {
    for (at, pair) in differing(old, edited) {
        let Some(id) = area.find(at) else { continue };
        for &heading in Heading::ALL {
            let [was, own] = pair.map(|location| location.and_then(|it| it.exits.get(heading)));
            let is_known = |at| is_wet(location_at(area, at)) == is_wet(location_at(edited, at));
            if was != own && is_known(at) && is_known(at.step(heading)) {
                link(area, id, heading, own);
            }
        }
    }
}

fn carry_start(area: &mut Area, [old, edited, new]: [&Area; 3]) -> Option<Conflict> {
    let wanted = pick(old.start, edited.start, new.start);
    let source = if wanted == edited.start { edited } else { new };
    let footing = |area| location_at(area, wanted).map(|location| location.kind.has_footing());
    area.start = match footing(area) {
        Some(has_footing) if has_footing || footing(source) == Some(false) => wanted,
        _ => nearest(area, wanted, &|location| !location.kind.is_wet()).unwrap_or(wanted),
    };
    let [before, after] = [old.start, edited.start].map(|at| Some(at.to_string()));
    (edited.start != old.start && area.start != wanted).then(|| Conflict {
        at: wanted,
        cause: conflicts::what_became_of(wanted, edited, area).unwrap_or("is no location".into()),
        resolution: Resolution::Moved(area.start),
        edits: vec![Change { at: None, field: Field::Start, before, after }],
    })
}

/// Builds each crossing that the designer made or edited, and that is now gone, at the nearest place
/// that takes it. It returns where each of their spans went.
fn rebuild_bridges(area: &mut Area, old: &Area, edited: &Area) -> BTreeMap<At, At> {
    let mut moved = BTreeMap::new();
    for (at, [was, own]) in differing(old, edited) {
        let Some(own) = own.filter(|own| is_bridge(own) && !moved.contains_key(&at)) else {
            continue;
        };
        let is_own = was.is_none_or(|was| Location { exits: own.exits, ..was.clone() } != *own);
        if !is_own || location_at(area, at).is_some_and(is_bridge) {
            continue;
        }
        if let Some((to, rebuilt)) = crossings::build_near(area, own) {
            *area = rebuilt;
            let spans = crossings::spans(edited, edited.find(at).expect("the designer has it"));
            moved.extend(spans.into_iter().map(|span| (edited[span].at, to)));
        }
    }
    moved
}

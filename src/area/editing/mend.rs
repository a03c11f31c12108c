//! Repairs what goes wrong where a designer's edits meet a new cut, as far as a location and its
//! neighbours can settle it.

use std::collections::BTreeSet;

use super::{Conflict, Resolution, is_bridge, link, location_at, with_water};
use crate::area::{Area, Coast, Exit, Kind, LocationId, Water, Way};

/// Makes the exits, bridges and currents of a merged area lawful. `cut` is the new cut, which is
/// fallen back on. It returns the changes to the cut's own rivers.
pub fn mend(area: &mut Area, cut: &Area) -> Vec<Conflict> {
    let ids = Vec::from_iter(area.iter().map(|(id, _)| id));
    ids.iter().for_each(|&id| mend_exits(area, id, cut));
    remove_broken_bridges(area, ids.clone(), cut);
    let dammed = Vec::from_iter(ids.iter().filter_map(|&id| mend_current(area, id, cut)));
    ids.iter().for_each(|&id| close_exits_around_current(area, id));
    // One of those exits may have been a deck's.
    remove_broken_bridges(area, ids, cut);
    dammed
}

fn mend_exits(area: &mut Area, id: LocationId, cut: &Area) {
    for (heading, way) in area[id].exits.iter() {
        let here = area[id].kind;
        let is_lawful = match (area.neighbour(id, heading).map(|to| area[to].kind), way) {
            (None, _) => false,
            (Some(there), Way::Swim) if here == Kind::Land && there.is_wet() => {
                // Either the designer made it land, or the exit is theirs and needs a coast.
                let was_cut = location_at(cut, area[id].at).map(|location| location.kind);
                let is_own_exit = was_cut.is_none_or(|kind| kind == Kind::Land);
                if is_own_exit {
                    area.edit(id, |location| location.kind = Kind::Coast(Coast::Bank));
                }
                is_own_exit
            }
            (Some(there), Way::Swim) => here.is_wet() || there.is_wet(),
            (Some(there), _) => here.has_footing() && there.has_footing(),
        };
        if !is_lawful {
            link(area, id, heading, None);
        }
    }
}

/// A span that leads nowhere becomes water, and the next span may then follow it.
fn remove_broken_bridges(area: &mut Area, mut suspects: Vec<LocationId>, cut: &Area) {
    while let Some(id) = suspects.pop() {
        let Some(water) = area[id].kind.water().filter(|_| is_bridge(&area[id])) else { continue };
        let deck = Vec::from_iter(area.exits(id).filter(|exit| exit.way != Way::Swim));
        if deck.len() >= 2 {
            continue;
        }
        area.edit(id, |location| location.kind = Kind::Water(water));
        for Exit { heading, to, .. } in deck {
            let as_cut = location_at(cut, area[id].at).and_then(|it| it.exits.get(heading));
            let way = as_cut.filter(|&way| way == Way::Swim && area[to].kind != Kind::Land);
            link(area, id, heading, way);
            suspects.push(to);
        }
    }
}

/// Takes the first that is lawful of the merged current, the cut's, and none.
fn mend_current(area: &mut Area, id: LocationId, cut: &Area) -> Option<Conflict> {
    let (at, merged) = (area[id].at, area[id].kind.water()?);
    let as_cut = location_at(cut, at).and_then(|location| location.kind.water());
    let is_lawful = |water: &Water| {
        let Some(heading) = water.current else { return water.strength == 0 };
        let to = area.neighbour(id, heading).filter(|&to| area[to].kind.is_wet());
        let is_open = area[id].exits.get(heading).is_none_or(|way| way == Way::Swim);
        // The cut's currents do not loop, so every loop has one of the designer's.
        let is_own = as_cut.is_none_or(|it| it.current != water.current);
        water.strength > 0 && is_open && to.is_some_and(|to| !(is_own && flows_to(area, to, id)))
    };
    let fallback = as_cut.map(|water| Water { depth: merged.depth, ..water });
    let water = [merged].into_iter().chain(fallback).find(is_lawful);
    let water = water.unwrap_or(Water::still(merged.depth));
    area.edit(id, |location| location.kind = with_water(location.kind, water));
    water.current.inspect(|&heading| link(area, id, heading, Some(Way::Swim)));
    if water.swept_to.is_some_and(|heading| !area[id].may_swim(heading)) {
        area.edit(id, |it| it.kind = with_water(it.kind, Water { swept_to: None, ..water }));
    }
    let heading = merged.current.filter(|_| water.current.is_none())?;
    (as_cut?.current == Some(heading)).then(|| Conflict {
        at,
        cause: format!("would flow into your edit at {}, so it is still water", at.step(heading)),
        resolution: Resolution::Kept,
        edits: Vec::new(),
    })
}

fn flows_to(area: &Area, from: LocationId, goal: LocationId) -> bool {
    let mut seen = BTreeSet::new();
    let course = std::iter::successors(Some(from), |&id| area.neighbour(id, area[id].current()?));
    course.take_while(|&id| seen.insert(id)).any(|id| id == goal)
}

/// Closes the exits that step over a location's current, or that would draw a false river arm.
fn close_exits_around_current(area: &mut Area, id: LocationId) {
    let Some(current) = area[id].current() else { return };
    if let Some([one, other]) = current.sides()
        && let Some(side) = area.neighbour(id, one)
        && let Some(across) = area[side].at.towards(area[id].at.step(other))
        && area[side].exits.get(across).is_some_and(|way| way != Way::Swim)
    {
        link(area, side, across, None);
    }
    for exit in Vec::from_iter(area.exits(id)) {
        let is_current = exit.heading == current || area.downstream(exit.to) == Some(id);
        if !is_current && area.is_false_arm(id, exit) {
            link(area, id, exit.heading, None);
        }
    }
}

//! Gives the parent's names to the same places in a zoomed world, and new names to the rest.

use std::collections::{BTreeMap, BTreeSet};

use super::{Window, crossings::Path, lakes::Lakes};
use crate::{
    grid::{Cell, Point},
    hydro::{Cover, LakeId, Mouth, RiverId},
    seed::Seed,
    world::{
        Place, PlaceKind, TownId, World,
        names::{self, Geography, Namer},
    },
};

/// A cell carries one of the parent's rivers if its discharge is within this factor of the parent's.
const SAME_RIVER_RATIO: f32 = 2.0;
/// A summit may have moved by this many of the parent's cells.
const SUMMIT_CELLS: f32 = 1.25;
/// A range or a region keeps its name if the window holds most of its spine, or if that is at least
/// this share of the window long.
const SPINE_SHARE: f32 = 0.3;
/// Two names for seas are at least this share of the window apart.
const SEA_SPACING_SHARE: f32 = 0.25;

pub(super) fn inherit(
    parent: &World,
    window: Window,
    world: &World,
    geography: &Geography,
    paths: &[Path],
    lakes: &Lakes,
) -> Vec<Place> {
    let size = window.size();
    // A new name depends on where its place is, so that windows mostly agree on it.
    let word_seed = |seed: Seed, cell: Cell| {
        let (x, y) = size.xy(cell);
        let [x, y] = [window.cells.x as usize + x, window.cells.y as usize + y];
        seed.nth(window.factor as u64).nth(x as u64).nth(y as u64)
    };
    let mut namer = Namer::new(&world.config);
    parent.names.places().iter().for_each(|place| namer.reserve(&place.name));
    // New ranges and regions would be only what the window leaves of them.
    let generated = namer.by_cells(&Geography { biome: None, ..*geography }, &word_seed);

    let mut kept: BTreeMap<_, _> =
        river_names(parent, world, paths).chain(lake_names(parent, world, lakes)).collect();
    let towns = geography.towns.iter().enumerate().filter(|(_, town)| !town.name.is_empty());
    kept.extend(towns.map(|(id, town)| (PlaceKind::Town(TownId(id)), town.name.as_str())));
    let mut places = landmarks(parent, window, world);
    let inherited = places.len();
    for mut place in generated {
        let apart = |other: &Place| (size.centre(other.cell) - size.centre(place.cell)).length();
        let spacing = match place.kind {
            PlaceKind::Peak => SUMMIT_CELLS * window.factor as f32,
            _ => SEA_SPACING_SHARE * size.longer_side() as f32,
        };
        if places[..inherited]
            .iter()
            .any(|other| other.kind == place.kind && apart(other) < spacing)
            || place.kind == PlaceKind::Peak && !names::is_prominent(&world.water, place.cell)
        {
            continue;
        }
        let is_open_sea = place.kind == PlaceKind::Sea && names::is_open_sea(&place.name);
        let name = if is_open_sea {
            nearest_sea(parent, window, place.cell)
        } else {
            kept.remove(&place.kind)
        };
        place.name = name.map_or(place.name, String::from);
        if !is_open_sea || places.iter().all(|other| other.name != place.name) {
            places.push(place);
        }
    }
    places
}

/// Each river takes the name of the parent's river whose water it mostly carries. Only a river that
/// leaves the window and comes back gives its name to more than one.
fn river_names<'a>(
    parent: &'a World,
    world: &World,
    paths: &[Path],
) -> impl Iterator<Item = (PlaceKind, &'a str)> {
    let river_at = world.rivers.by_cell();
    let size = world.frame.size();
    let mut votes = BTreeMap::<(RiverId, RiverId), f64>::new();
    for (old, step) in
        paths.iter().flat_map(|path| path.steps.iter().filter_map(|step| Some((path.river?, step))))
    {
        let carries_it = |cell: &Cell| {
            let ratio = world.water.discharge_m3s[*cell] / step.discharge_m3s;
            (1.0 / SAME_RIVER_RATIO..SAME_RIVER_RATIO).contains(&ratio)
        };
        let mut near = size.square_around(size.centre(step.cell), 1.0).filter(carries_it);
        if let Some(&new) = near.find_map(|cell| river_at.get(&cell)) {
            *votes.entry((new, old)).or_default() += f64::from(step.discharge_m3s);
        }
    }
    let mut votes = Vec::from_iter(votes);
    votes.sort_by(|a, b| b.1.total_cmp(&a.1));

    let leaves = |river: RiverId| {
        let last = world.rivers[river].reaches.last().map(|&reach| &world.rivers[reach]);
        last.is_some_and(|reach| matches!(reach.mouth, Mouth::Rim | Mouth::Lake(_)))
    };
    let (mut old_of, mut ends_inside) = (BTreeMap::new(), BTreeMap::new());
    for ((new, old), _) in votes {
        if !old_of.contains_key(&new) && (leaves(new) || ends_inside.insert(old, ()).is_none()) {
            old_of.insert(new, old);
        }
    }
    old_of
        .into_iter()
        .filter_map(|(new, old)| Some((PlaceKind::River(new), parent.names.river(old)?)))
}

/// Where a lake has come apart, its largest part has the name.
fn lake_names<'a>(
    parent: &'a World,
    world: &World,
    lakes: &Lakes,
) -> impl Iterator<Item = (PlaceKind, &'a str)> {
    let mut named = BTreeSet::new();
    world.lakes.iter().enumerate().filter_map(move |(id, lake)| {
        let middle = lake.cells[lake.cells.len() / 2];
        let sheet = lakes.0.iter().find(|it| it.holds(middle) || it.holds(lake.cells[0]))?;
        let name = parent.names.lake(sheet.lake).filter(|_| named.insert(sheet.lake.0))?;
        Some((PlaceKind::Lake(LakeId(id)), name))
    })
}

/// The parent's peaks, seas, ranges and regions that lie in the window.
fn landmarks(parent: &World, window: Window, world: &World) -> Vec<Place> {
    let (size, water) = (window.size(), &world.water);
    let moved = |place: &Place| {
        if !place.spine.is_empty() {
            return tract(window, place);
        }
        let under = window.cell_under(parent.frame.size(), place.cell)?;
        let cell = match place.kind {
            PlaceKind::Peak => {
                let near =
                    size.square_around(size.centre(under), SUMMIT_CELLS * window.factor as f32);
                let on_map = near.filter(|&cell| water.cover[cell] != Cover::Outside);
                on_map.max_by(|&a, &b| water.surface_m[a].total_cmp(&water.surface_m[b]))?
            }
            PlaceKind::Sea if water.cover[under] == Cover::Sea => under,
            _ => return None,
        };
        Some(Place { cell, ..place.clone() })
    };
    parent.names.places().iter().filter_map(moved).collect()
}

/// A range or a region with the longest part of its spine that the window holds.
fn tract(window: Window, place: &Place) -> Option<Place> {
    let (size, whole) = (window.size(), window.locate_line(&place.spine));
    let part = size.clip(&whole).into_iter().max_by_key(|part| size.length_of(part).to_bits())?;
    let least = (SPINE_SHARE * size.longer_side() as f32).min(0.5 * size.length_of(&whole));
    let spine: Vec<_> = part.into_iter().map(Point::snapped).collect();
    let cell = size.cell_at(spine[(spine.len() - 1) / 2].towards(spine[spine.len() / 2], 0.5));
    (size.length_of(&spine) >= least).then(|| Place { cell, spine, ..place.clone() })
}

fn nearest_sea(parent: &World, window: Window, cell: Cell) -> Option<&str> {
    let (x, y) = window.size().xy(cell);
    let apart =
        |place: &Place| (parent.frame.size().centre(place.cell) - window.on_parent(x, y)).length();
    let seas = parent.names.places().iter().filter(|place| place.kind == PlaceKind::Sea);
    seas.min_by(|a, b| apart(a).total_cmp(&apart(b))).map(|place| place.name.as_str())
}

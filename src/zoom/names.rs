//! Gives the parent's names to the same places in a zoomed world, and new names to the rest.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Window, crossings::Path, lakes::Lakes};
use crate::{
    grid::Cell,
    hydro::{Cover, LakeId, Mouth, RiverId},
    seed::Seed,
    world::{Gazetteer, Place, PlaceKind, World, names},
};

/// A cell carries one of the parent's rivers if its discharge is within this factor of the parent's.
const SAME_RIVER_RATIO: f32 = 2.0;
/// A summit may have moved by this many of the parent's cells.
const SUMMIT_CELLS: f32 = 1.25;
/// A new peak rises at least this far above every way to higher ground, or to the rim.
const LEAST_PROMINENCE_M: f32 = 30.0;
/// Two names for seas are at least this share of the window apart.
const SEA_SPACING_SHARE: f32 = 0.25;

pub(super) fn inherit(
    parent: &World,
    window: Window,
    world: &World,
    paths: &[Path],
    lakes: &Lakes,
) -> Gazetteer {
    let size = window.size();
    // A new name depends on where its place is, so that windows mostly agree on it.
    let word_seed = |seed: Seed, _, cell: Cell| {
        let (x, y) = size.xy(cell);
        let [x, y] = [window.cells.x as usize + x, window.cells.y as usize + y];
        seed.nth(window.factor as u64).nth(x as u64).nth(y as u64)
    };
    let World { frame, water, rivers, .. } = world;
    let naming = names::Naming { taken: parent.names.places(), word_seed: &word_seed };
    let generated =
        naming.name_places(Seed(world.config.world.seed), frame, water, &world.lakes, rivers);

    let mut kept: BTreeMap<_, _> =
        river_names(parent, world, paths).chain(lake_names(parent, world, lakes)).collect();
    let mut places = landmarks(parent, window, world);
    let inherited = places.len();
    for mut place in generated.places().iter().cloned() {
        let apart = |other: &Place| (size.centre(other.cell) - size.centre(place.cell)).length();
        let spacing = match place.kind {
            PlaceKind::Peak => SUMMIT_CELLS * window.factor as f32,
            _ => SEA_SPACING_SHARE * size.longer_side() as f32,
        };
        if places[..inherited]
            .iter()
            .any(|other| other.kind == place.kind && apart(other) < spacing)
            || place.kind == PlaceKind::Peak && !is_prominent(world, place.cell)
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
    Gazetteer::new(places)
}

/// Whether a summit stands out. The land may rise on beyond the rim, so that counts as higher ground.
fn is_prominent(world: &World, summit: Cell) -> bool {
    let (size, surface_m) = (world.frame.size(), &world.water.surface_m);
    let (mut seen, mut front) = (FxHashSet::from_iter([summit]), vec![summit]);
    while let Some(cell) = front.pop() {
        if size.is_edge(cell) || surface_m[cell] > surface_m[summit] {
            return false;
        }
        let is_high = |&other: &Cell| surface_m[other] > surface_m[summit] - LEAST_PROMINENCE_M;
        let high = size.neighbours(cell).map(|(_, other)| other).filter(is_high);
        front.extend(high.filter(|&other| seen.insert(other)));
    }
    true
}

/// Each river takes the name of the parent's river whose water it mostly carries. Only a river that
/// leaves the window and comes back gives its name to more than one.
fn river_names<'a>(
    parent: &'a World,
    world: &World,
    paths: &[Path],
) -> impl Iterator<Item = (PlaceKind, &'a str)> {
    let reaches = world.rivers.reaches().map(|(_, reach)| reach);
    let river_at: FxHashMap<_, _> =
        reaches.flat_map(|it| it.cells.iter().map(|&cell| (cell, it.river))).collect();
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

/// The parent's peaks and seas that lie in the window.
fn landmarks(parent: &World, window: Window, world: &World) -> Vec<Place> {
    let (size, water) = (window.size(), &world.water);
    let moved = |place: &Place| {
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

fn nearest_sea(parent: &World, window: Window, cell: Cell) -> Option<&str> {
    let (x, y) = window.size().xy(cell);
    let apart =
        |place: &Place| (parent.frame.size().centre(place.cell) - window.on_parent(x, y)).length();
    let seas = parent.names.places().iter().filter(|place| place.kind == PlaceKind::Sea);
    seas.min_by(|a, b| apart(a).total_cmp(&apart(b))).map(|place| place.name.as_str())
}

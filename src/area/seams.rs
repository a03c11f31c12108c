//! Makes a lawful area of locations whose exits may lead to none, and keeps what that takes away.

use std::{cmp::Reverse, collections::BTreeMap};

use petgraph::algo::kosaraju_scc;

use super::{
    Area, At, Exits, Kind, Location, LocationId, Position, Upstream, Water, Way,
    laws::reach::{moves, node},
};

/// What an area lacks because its neighbours are not there. [`join`](super::join) restores it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Seams {
    /// The exits that lead to a neighbour's locations, or over a bridge that ends in one.
    pub exits: Vec<(At, Exits)>,
    /// Locations as they are among their neighbours, where that is not as the area has them: rivers
    /// that flow out of it, bridges that it holds only a part of, and land that it has no way to.
    pub uncut: Vec<Location>,
}

/// A piece of land that was left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Dropped {
    /// Where one of its locations would have been.
    pub at: At,
    /// How many dry locations it would have had.
    pub locations: usize,
}

/// The name and description of a location.
#[derive(Default)]
pub struct Text {
    pub name: String,
    pub description: String,
}

/// An area, and each location that was changed as it was before.
struct Closing {
    area: Area,
    before: BTreeMap<At, Location>,
}

/// An area with no name or things, which keeps the laws if the locations would have among their
/// neighbours. Of parts with no way between them, it is the one with `start`, or else with the most
/// land. `in_water` gives the text of a bridge that has lost its deck.
pub fn close(
    locations: Vec<Location>,
    start: Option<At>,
    in_water: &dyn Fn(At) -> Option<Text>,
) -> (Area, Vec<Dropped>) {
    let area = Area::new("", start.unwrap_or(At::new(0, 0, 0)), locations);
    let mut closing = Closing { area, before: BTreeMap::new() };
    closing.trim(in_water);
    let mut parts = closing.parts();
    if closing.ease_traps(&parts) {
        parts = closing.parts();
    }
    closing.keep_one_part(&parts, start)
}

impl Closing {
    fn replace(&mut self, id: LocationId, location: Location) {
        self.before.entry(location.at).or_insert_with(|| self.area[id].clone());
        self.area.edit(id, |old| *old = location);
    }

    /// Removes the exits that have no way back, and the currents and decks that needed them.
    fn trim(&mut self, in_water: &dyn Fn(At) -> Option<Text>) {
        let mut pending: Vec<_> = self.area.iter().map(|(id, _)| id).collect();
        while let Some(id) = pending.pop() {
            let (area, old) = (&self.area, &self.area[id]);
            let returns =
                area.exits(id).filter(|it| area[it.to].exits.get(it.heading.opposite()).is_some());
            let mut exits: Exits = returns.map(|exit| (exit.heading, exit.way)).collect();
            let swum = || exits.iter().filter(|&(_, way)| way == Way::Swim);
            let (mut kind, mut text) = (old.kind, None);
            let spans = swum().count() > 0 && exits.iter().count() >= swum().count() + 2;
            if let Kind::Bridge { water, .. } = kind
                && !spans
            {
                (kind, exits, text) = (Kind::Water(water), swum().collect(), in_water(old.at));
            }
            if let Kind::Water(water) | Kind::Bridge { water, .. } = &mut kind
                && water.current.is_some_and(|current| exits.get(current).is_none())
            {
                *water = Water::still(water.depth);
            }
            if (kind, exits) != (old.kind, old.exits) {
                pending.extend(area.exits(id).map(|exit| exit.to));
                let mut new = Location { kind, exits, ..old.clone() };
                if let Some(Text { name, description }) = text {
                    (new.name, new.description) = (name.into(), description.into());
                }
                self.replace(id, new);
            }
        }
    }

    /// By [`node`], a number that positions share if one can go from each to the other.
    fn parts(&self) -> Vec<usize> {
        let mut parts = vec![0; 2 * self.area.locations().len()];
        for (part, nodes) in kosaraju_scc(&moves(&self.area)).into_iter().enumerate() {
            nodes.into_iter().for_each(|node| parts[node.index()] = part);
        }
        parts
    }

    /// Every move can be undone but two: going over a waterfall, and jumping from a high bridge.
    /// Each stays so only where there is another way back. Returns whether any did not.
    fn ease_traps(&mut self, parts: &[usize]) -> bool {
        let area = &self.area;
        let part = |position| parts[node(position).index()];
        let eased = |(id, location): (LocationId, &Location)| {
            let (mut kind, wet) = (location.kind, part(Position { location: id, in_water: true }));
            if let Kind::Water(water) | Kind::Bridge { water, .. } = &mut kind
                && water.upstream == Upstream::Block
                && area.exits(id).any(|it| it.way == Way::Swim && part(area.arrival(it)) != wet)
            {
                water.upstream = Upstream::Hard;
            }
            if let Kind::Bridge { reachable, .. } = &mut kind {
                *reachable |= part(area.footing(id)) != wet;
            }
            (kind != location.kind).then(|| (id, Location { kind, ..location.clone() }))
        };
        let eased: Vec<_> = area.iter().filter_map(eased).collect();
        let has_eased = !eased.is_empty();
        eased.into_iter().for_each(|(id, location)| self.replace(id, location));
        has_eased
    }

    fn keep_one_part(self, parts: &[usize], start: Option<At>) -> (Area, Vec<Dropped>) {
        let Self { area, mut before } = self;
        let part_of: Vec<_> =
            area.iter().map(|it| parts[node(area.footing(it.0)).index()]).collect();
        // Each part's land, and whether a neighbour could have a way to it.
        let mut pieces: BTreeMap<usize, (Dropped, bool)> = BTreeMap::new();
        for (location, &part) in area.locations().iter().zip(&part_of) {
            let empty = (Dropped { at: location.at, locations: 0 }, false);
            let (land, leads_out) = pieces.entry(part).or_insert(empty);
            if !location.kind.is_wet() {
                land.at = if land.locations == 0 { location.at } else { land.at };
                land.locations += 1;
            }
            *leads_out |= before.get(&location.at).is_some_and(|it| it.exits != location.exits);
        }
        let mut ranked: Vec<_> = pieces.iter().map(|(&part, &(land, _))| (part, land)).collect();
        ranked.sort_by_key(|(_, land)| (Reverse(land.locations), land.at));
        let of_start = start.and_then(|at| area.find(at)).map(|id| part_of[id.index()]);
        let kept = of_start.or(ranked.first().map(|&(part, _)| part));

        let (mut seams, mut locations, start) = (Seams::default(), Vec::new(), area.start);
        for (location, part) in area.into_locations().into_iter().zip(part_of) {
            let old = before.remove(&location.at);
            if Some(part) != kept {
                seams.uncut.extend(pieces[&part].1.then(|| old.unwrap_or(location)));
                continue;
            }
            if let Some(old) = old {
                let lost = old.exits.iter().filter(|&(way, _)| location.exits.get(way).is_none());
                let lost: Exits = lost.collect();
                seams.exits.extend((lost != Exits::default()).then_some((old.at, lost)));
                seams.uncut.extend((old.kind != location.kind).then_some(old));
            }
            locations.push(location);
        }
        let mut area = Area::new("", start, locations);
        area.seams = seams;
        let dropped = ranked.into_iter().filter(|it| Some(it.0) != kept && it.1.locations > 0);
        (area, dropped.map(|(_, land)| land).collect())
    }
}

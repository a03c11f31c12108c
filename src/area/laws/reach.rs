//! The law that no player can be stranded.

use petgraph::{
    graph::{DiGraph, NodeIndex},
    visit::{Dfs, Reversed, VisitMap},
};

use super::{Verdict, breach};
use crate::area::{Area, Kind, LocationId, Position, Upstream};

/// A position's node in the graph of [`moves`].
pub fn node(position: Position) -> NodeIndex {
    NodeIndex::new(2 * position.location.index() + usize::from(position.in_water))
}

fn both_sides(location: LocationId) -> [Position; 2] {
    [false, true].map(|in_water| Position { location, in_water })
}

/// Every move that the rules allow.
pub fn moves(area: &Area) -> DiGraph<(), ()> {
    let count = area.locations().len();
    let exits = area.locations().iter().map(|location| location.exits.iter().count() + 1).sum();
    let mut graph = DiGraph::with_capacity(2 * count, exits);
    (0..2 * count).for_each(|_| _ = graph.add_node(()));
    for (id, location) in area.iter() {
        let [deck, water] = both_sides(id);
        let sides = [(deck, location.kind.has_footing()), (water, location.kind.is_wet())];
        for (from, _) in sides.into_iter().filter(|&(_, exists)| exists) {
            for exit in area.open_exits(from) {
                graph.add_edge(node(from), node(area.arrival(exit)), ());
            }
        }
        if let Kind::Bridge { reachable, .. } = location.kind {
            graph.add_edge(node(deck), node(water), ());
            if reachable {
                graph.add_edge(node(water), node(deck), ());
            }
        }
    }
    graph
}

pub fn no_trap(area: &Area, verdict: &mut Verdict) {
    let Some(start) = area.find(area.start) else {
        let at = area.start;
        return breach!(verdict, at, "is the start, but no location", "set \"start\" to one");
    };
    let (graph, start) = (moves(area), node(area.footing(start)));
    let (mut there, mut back) = (Dfs::new(&graph, start), Dfs::new(Reversed(&graph), start));
    while there.next(&graph).is_some() {}
    while back.next(Reversed(&graph)).is_some() {}

    for (id, location) in area.iter() {
        let reached = both_sides(id).map(node).map(|side| {
            there.discovered.is_visited(&side).then(|| back.discovered.is_visited(&side))
        });
        let blocks = location.kind.water().is_some_and(|water| water.upstream == Upstream::Block);
        if reached == [None, None] {
            breach!(
                verdict,
                location.at,
                "cannot be reached from the start",
                "join it to the rest by an exit that no \"block\" closes, or remove it",
            );
        } else if reached.contains(&Some(false)) && blocks {
            breach!(
                verdict,
                location.at,
                "lets swimmers only downstream, where there is no way back to the start",
                "make its \"upstream\" \"hard\", or add a way out below it",
            );
        } else if reached.contains(&Some(false)) {
            breach!(
                verdict,
                location.at,
                "has no way back to the start",
                "add an exit towards it, or ease the \"block\" or the high bridge that leads here",
            );
        }
    }
}

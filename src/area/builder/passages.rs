//! Makes sure that there is always a way back.
//!
//! Every move can be undone but two: going over a waterfall, and jumping from a high bridge. Each
//! is one-way only where the other moves already join its ends. What no move joins is dropped.

use std::{cmp::Reverse, collections::BTreeMap};

use petgraph::unionfind::UnionFind;

use super::{
    Dropped,
    plan::{AreaPlan, LandUse},
};
use crate::{
    area::{Way, coarse::Plot},
    grid::{Cell, Direction},
};

/// Positions between which one can come and go: the footing and the water of each plot.
type Joined = UnionFind<u32>;

fn position(plot: Cell, in_water: bool) -> u32 {
    2 * plot.index() as u32 + u32::from(in_water)
}

pub fn ensure_reachable(plan: &mut AreaPlan) -> Vec<Dropped> {
    let highest_swum_m = plan.settings.water.waterfall_m;
    for channel in plan.grid.channels.values_mut() {
        channel.blocks = channel.fall_m.is_some_and(|height_m| height_m >= highest_swum_m);
    }
    let mut joined = two_way_moves(plan);
    let falls: Vec<_> =
        plan.grid.channels.iter().filter(|(_, it)| it.blocks).map(|it| *it.0).collect();
    for fall in falls {
        let ends: Vec<_> = moves(plan, fall).map(|(_, [_, end])| end).collect();
        let has_way_round = ends.iter().all(|&end| joined.equiv(end, ends[0]));
        plan.grid.channels.entry(fall).and_modify(|channel| channel.blocks = has_way_round);
        ends.into_iter().for_each(|end| _ = joined.union(position(fall, true), end));
    }
    for (&plot, bridge) in &mut plan.bridges {
        bridge.is_reachable |= joined.union(position(plot, false), position(plot, true));
    }
    keep_largest(plan, &joined.into_labeling())
}

/// The exits of a plot: where each leads, and the positions at its two ends.
fn moves<'a>(plan: &'a AreaPlan, plot: Cell) -> impl Iterator<Item = (Cell, [u32; 2])> + 'a {
    Direction::ALL.into_iter().filter_map(move |direction| {
        let is_swum = plan.way(plot, direction)? == Way::Swim;
        let next = plan.grid.size.step(plot, direction);
        Some((
            next,
            [plot, next].map(|end| position(end, is_swum && plan.grid.plots[end].is_wet())),
        ))
    })
}

fn two_way_moves(plan: &AreaPlan) -> Joined {
    let mut joined = Joined::new(2 * plan.grid.size.count());
    let blocks =
        |plot: Cell| plan.grid.plots[plot] == Plot::River && plan.grid.channels[&plot].blocks;
    for plot in plan
        .grid
        .size
        .cells()
        .filter(|&plot| plan.grid.plots[plot] != Plot::Absent && !blocks(plot))
    {
        for (_, [here, there]) in moves(plan, plot).filter(|&(next, _)| !blocks(next)) {
            joined.union(here, there);
        }
    }
    for cave in &plan.caves {
        joined.union(position(cave.sink(), true), position(cave.spring(), true));
    }
    for (&plot, _) in plan.bridges.iter().filter(|(_, bridge)| bridge.is_reachable) {
        joined.union(position(plot, false), position(plot, true));
    }
    joined
}

/// Removes all but the part with the most land.
fn keep_largest(plan: &mut AreaPlan, parts: &[u32]) -> Vec<Dropped> {
    let mut lands: BTreeMap<u32, Dropped> = BTreeMap::new();
    for plot in plan.grid.dry() {
        let first = Dropped { at: plan.grid.layout.at(plot), locations: 0 };
        lands.entry(parts[position(plot, false) as usize]).or_insert(first).locations += 1;
    }
    let mut lands: Vec<_> = lands.into_iter().collect();
    lands.sort_by_key(|(_, land)| (Reverse(land.locations), land.at));
    let kept = lands.first().map(|&(part, _)| part);
    for plot in plan.grid.size.cells() {
        if Some(parts[position(plot, plan.grid.plots[plot].is_wet()) as usize]) != kept {
            plan.grid.plots[plot] = Plot::Absent;
        }
    }
    let is_kept = |plot: Cell| plan.grid.plots[plot] != Plot::Absent;
    plan.grid.channels.retain(|&plot, _| is_kept(plot));
    plan.caves.retain(|cave| is_kept(cave.sink()));
    plan.towns.retain(|town| is_kept(town.plot));
    plan.land_use.retain(|&plot, land_use| match *land_use {
        LandUse::Street(centre) => is_kept(plot) && is_kept(centre),
        _ => is_kept(plot),
    });
    lands.into_iter().skip(1).map(|(_, land)| land).collect()
}

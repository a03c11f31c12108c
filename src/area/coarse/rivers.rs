//! Traces each course onto the plots.
//!
//! A course is searched upstream, from the water that receives it, along the cheapest plots near
//! its true line. It can only take free plots, and only drain to water that is already there, so
//! rivers are trees: connected, never crossing, and without loops.

use std::collections::BTreeMap;

use super::{
    courses::{Course, End, SPACING, Station},
    plots::{Channel, CoarseGrid, Plot, heading, stride},
    routes::Routes,
};
use crate::{
    grid::Cell,
    hydro::{DropKind, Hydraulics},
};

/// How many plots a river may be pushed from its line.
const MAX_OFFSET: usize = 2;
/// A river that nothing joins is left to the descriptions, unless it has this many plots and is
/// this share of the area's longer side.
const LEAST_PLOTS: usize = 3;
const LEAST_SHARE: f32 = 0.025;

/// Costs, in plots of length. This one is for each plot's distance from the line, squared.
const OFFSET_COST: f32 = 3.0;
/// For a plot beside other water, which leaves no bank between them.
const ADJACENT_WATER_COST: f32 = 2.0;
/// For crossing a sector's border. A river that weaves along one draws a ladder on the world map.
const SECTOR_BORDER_COST: f32 = 2.0;
/// For each plot by which a river ends before its true mouth.
const EARLY_MOUTH_COST: f32 = 3.0;
/// For passing through or ending in water that is not the river's own.
const WRONG_WATER_COST: f32 = 12.0;
/// In choosing a river's first plot, for each plot that it lies off the line.
const SOURCE_OFFSET_COST: f32 = 2.0;
/// A river may end in water that is not its own only within this many plots of its course's end.
const WRONG_WATER_REACH: f32 = 1.5;
/// A plot's slope is measured over this many stations each way, which is a little over a plot in
/// all.
const SLOPE_STATIONS: usize = 2;
/// Keeps a slope finite where stations coincide.
const LEAST_RUN_M: f32 = 1e-3;
/// Two waterfalls are more than this many plots apart, so that there is a pool below each.
const WATERFALL_GAP: usize = 2;

/// Where a plot lies on a course.
#[derive(Clone, Copy)]
struct NearestStation {
    station: usize,
    offset: f32,
}

/// The plots that a course took, and the one that it drains to.
struct Run {
    taken: Vec<Cell>,
    /// Downstream, with the water at both ends.
    plots: Vec<Cell>,
    from_lake: bool,
}

pub fn trace(grid: &mut CoarseGrid, courses: &[Course]) {
    let runs: Vec<Run> = courses.iter().filter_map(|course| trace_course(grid, course)).collect();
    runs.iter().rev().for_each(|run| remove_if_stub(grid, run));
    for run in &runs {
        let is_water = |plot: &Cell| grid.plots[*plot].is_wet();
        if run.plots.iter().all(is_water) {
            for pair in run.plots.windows(2) {
                grid.river_links.join(pair[0], grid.bearing(pair[0], pair[1]));
            }
        }
    }
    mark_waterfalls(grid);
}

fn trace_course(grid: &mut CoarseGrid, course: &Course) -> Option<Run> {
    let corridor = corridor(grid, course);
    // A course that only clips a corner of the area has nowhere to flow.
    let plots = search(grid, course, &corridor).filter(|plots| plots.len() > 1)?;
    let mut taken = Vec::new();
    for (index, &plot) in plots.iter().enumerate() {
        if grid.plots[plot] == Plot::Dry {
            let next = plots.get(index + 1).copied();
            let channel = channel(grid, course, corridor[&plot].station, plot, next);
            grid.plots[plot] = Plot::River;
            grid.channels.insert(plot, channel);
            taken.push(plot);
        }
    }
    Some(Run { taken, plots, from_lake: course.from_lake.is_some() })
}

/// The plots near a course, each with its nearest station.
fn corridor(grid: &CoarseGrid, course: &Course) -> BTreeMap<Cell, NearestStation> {
    let mut corridor: BTreeMap<Cell, NearestStation> = BTreeMap::new();
    for (station, &Station { at, .. }) in course.stations.iter().enumerate() {
        for plot in grid.layout.around(grid.size.cell_at(at), MAX_OFFSET) {
            let fit = NearestStation { station, offset: (grid.size.centre(plot) - at).length() };
            let nearest = corridor.entry(plot).or_insert(fit);
            if fit.offset < nearest.offset {
                *nearest = fit;
            }
        }
    }
    corridor
}

/// The plots from as near the source as can be reached, down to the receiving water.
fn search(
    grid: &CoarseGrid,
    course: &Course,
    corridor: &BTreeMap<Cell, NearestStation>,
) -> Option<Vec<Cell>> {
    let own_lake = course.from_lake.map(Plot::Lake);
    let mouths = corridor.iter().filter(|&(&plot, _)| Some(grid.plots[plot]) != own_lake);
    let mouths =
        mouths.filter_map(|(&plot, &fit)| Some((plot, mouth_cost(grid, course, plot, fit)?)));
    let steps = |plot| {
        grid.line_steps(plot).filter_map(move |(direction, next)| {
            let is_taken = |flank: &Cell| grid.plots[*flank] == Plot::River;
            if grid.flanks(plot, direction).is_some_and(|flanks| flanks.iter().all(is_taken)) {
                return None;
            }
            let offset = corridor.get(&next)?.offset;
            let is_crowded = grid.beside(next).any(|(_, near)| grid.plots[near].is_wet());
            let penalty = match grid.plots[next] {
                Plot::Dry if is_crowded => ADJACENT_WATER_COST,
                Plot::Dry => 0.0,
                lake @ Plot::Lake(_) if Some(lake) == own_lake => 0.0,
                Plot::Lake(_) => WRONG_WATER_COST,
                _ => return None,
            };
            let border = grid.border_crossed(plot, direction).map_or(0.0, |_| SECTOR_BORDER_COST);
            Some((next, stride(direction) + OFFSET_COST * offset * offset + penalty + border))
        })
    };
    let is_own_lake = |plot| Some(grid.plots[plot]) == own_lake;
    let routes = Routes::spread(mouths, steps, is_own_lake);
    let from_source = |plot: &Cell| {
        let NearestStation { station, offset } = corridor[plot];
        station as f32 * SPACING + SOURCE_OFFSET_COST * offset
    };
    let dry = routes.reached.iter().copied().filter(|&plot| grid.plots[plot] == Plot::Dry);
    let source = (routes.reached.last().copied().filter(|&plot| is_own_lake(plot)))
        .or_else(|| dry.min_by(|a, b| from_source(a).total_cmp(&from_source(b))))?;
    Some(routes.back_from(source).collect())
}

/// The cost of ending a course in this plot, if it may.
fn mouth_cost(grid: &CoarseGrid, course: &Course, plot: Cell, fit: NearestStation) -> Option<f32> {
    // Past the true mouth nothing is early, so rivers that share an estuary merge in it.
    let mouth = course.stations.partition_point(|station| !station.is_tidal) - 1;
    let early = mouth.saturating_sub(fit.station) as f32 * SPACING;
    let (here, channel) = (grid.plots[plot], grid.channels.get(&plot));
    let is_right = match (course.end, channel) {
        (End::River(river), Some(channel)) => channel.river == river,
        (End::Still(Plot::Sea), Some(channel)) => channel.is_tidal,
        (End::Still(water), None) => here == water,
        (End::Nowhere, None) => here == Plot::Dry && early < MAX_OFFSET as f32,
        _ => false,
    };
    let cost = EARLY_MOUTH_COST * early + OFFSET_COST * fit.offset * fit.offset;
    if is_right {
        Some(cost)
    } else {
        let to_end = (course.stations.len() - 1 - fit.station) as f32 * SPACING;
        (here.is_wet() && to_end + fit.offset < WRONG_WATER_REACH)
            .then_some(cost + WRONG_WATER_COST)
    }
}

fn channel(
    grid: &CoarseGrid,
    course: &Course,
    index: usize,
    plot: Cell,
    next: Option<Cell>,
) -> Channel {
    let (stations, last) = (&course.stations, course.stations.len() - 1);
    let (above, below) = (
        stations[index.saturating_sub(SLOPE_STATIONS)],
        stations[last.min(index + SLOPE_STATIONS)],
    );
    let slope = (above.level_m - below.level_m) / (below.along_m - above.along_m).max(LEAST_RUN_M);
    let Station { discharge_m3s, is_tidal, .. } = stations[index];
    Channel {
        river: course.river,
        current: next.map(|next| heading(grid.bearing(plot, next))),
        next,
        discharge_m3s,
        hydraulics: Hydraulics::new(discharge_m3s, if is_tidal { 0.0 } else { slope }),
        is_tidal,
        fall_m: None,
        blocks: false,
    }
}

fn remove_if_stub(grid: &mut CoarseGrid, run: &Run) {
    let is_joined = |&plot: &Cell| {
        let mut others = grid.size.neighbours(plot).filter(|(_, near)| !run.taken.contains(near));
        others.any(|(_, near)| {
            let drains_here = |channel: &Channel| channel.next == Some(plot);
            matches!(grid.plots[near], Plot::Lake(_))
                || grid.channels.get(&near).is_some_and(drains_here)
        })
    };
    let side = grid.size.width().max(grid.size.height()) as f32;
    let least = LEAST_PLOTS.max((LEAST_SHARE * side) as usize);
    if run.taken.len() < least && !run.from_lake && !run.taken.iter().any(is_joined) {
        for plot in &run.taken {
            grid.channels.remove(plot);
            grid.plots[*plot] = Plot::Dry;
        }
    }
}

/// Puts each of the world's waterfalls in the nearest plot of its river, the highest first. Two
/// are never adjacent, so that there is a pool below each.
fn mark_waterfalls(grid: &mut CoarseGrid) {
    let mut falls = Vec::new();
    for (_, reach) in grid.world.rivers.reaches() {
        for fall in reach.drops.iter().filter(|drop| drop.kind == DropKind::Waterfall) {
            let middle = grid
                .world
                .frame
                .size()
                .centre(reach.cells[fall.steps.start.midpoint(fall.steps.end)]);
            falls
                .extend(grid.layout.plot_of(middle).map(|plot| (fall.height_m, reach.river, plot)));
        }
    }
    falls.sort_by(|a, b| b.0.total_cmp(&a.0));
    for (height_m, river, true_plot) in falls {
        let is_candidate = |plot: &Cell| {
            let channel = grid.channels.get(plot);
            channel.is_some_and(|it| it.river == river && it.next.is_some() && !it.is_tidal)
        };
        let distance = |plot: &Cell| grid.layout.distance(*plot, true_plot).to_bits();
        let Some(plot) = grid.layout.around(true_plot, 1).filter(is_candidate).min_by_key(distance)
        else {
            continue;
        };
        let has_fall = |near| grid.channels.get(&near).is_some_and(|it| it.fall_m.is_some());
        if !grid.layout.around(plot, WATERFALL_GAP).any(has_fall) {
            grid.channels.entry(plot).and_modify(|channel| channel.fall_m = Some(height_m));
        }
    }
}

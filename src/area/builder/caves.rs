//! Sends stretches of river underground.

use std::collections::BTreeMap;

use super::plan::{AreaPlan, Cave};
use crate::{
    area::{
        Area, Heading,
        coarse::{Channel, Plot, routes::best_apart},
    },
    grid::Cell,
};

/// The chance of a cave in a sector that has room for one, on level land and on steep.
const CHANCES: [f32; 2] = [0.06, 0.3];
/// No greater river sinks, unless caves are asked for.
const GREATEST_M3S: f32 = 30.0;
/// The length of a cave, in plots: a few moves in the dark, within one sector.
const SHORTEST: usize = 4;
const LONGEST: usize = 6;
/// The steps between two sinks of a chosen number, which keeps their caves and ledges apart.
const GAP: usize = 2 * LONGEST + 1;
/// Added to a sink's slope in its score, so that level land can have caves too.
const LEVEL_SINK_SCORE: f32 = 0.02;
/// A steeper slope scores no more, so that caves are not all in the mountains.
const STEEPEST_SCORED_SLOPE: f32 = 0.2;

pub fn place(plan: &mut AreaPlan) {
    let sinks = plan.grid.channels.keys().copied().filter(|&sink| stretch(plan, sink).is_some());
    let scored = sinks.map(|sink| (sink, score(plan, sink)));
    let sinks = match plan.settings.caves {
        Some(count) => {
            let is_inside =
                |sink| stretch(plan, sink).into_iter().flatten().all(|it| plan.is_inside(it));
            best_apart(&plan.grid.layout, scored.filter(|it| is_inside(it.0)), GAP, count)
        }
        None => {
            let mut scored: Vec<_> = scored.collect();
            scored.sort_by(|a, b| a.1.total_cmp(&b.1));
            // A sector's best sink comes last, and so is the one that stays.
            let by_sector = scored.into_iter().map(|it| (plan.grid.layout.at(it.0).sector(), it.0));
            let best: BTreeMap<_, _> = by_sector.collect();
            best.into_values().filter(|&sink| has_cave(plan, sink)).collect()
        }
    };
    // Only an area at the limit of its size has to do without some.
    let surface = plan.inside().filter(|&plot| plan.grid.plots[plot] != Plot::Absent).count();
    for sink in sinks.into_iter().take((Area::MAX_LOCATIONS - surface) / (LONGEST + 1)) {
        if let Some(plots) = stretch(plan, sink) {
            bury(plan, &plots);
        }
    }
}

fn steepness(plan: &AreaPlan, sink: Cell) -> f32 {
    plan.grid.ground[sink].slope.min(STEEPEST_SCORED_SLOPE)
}

/// It is the lesser rivers that sink, and in the hills, where there is dry rock to cut through.
fn score(plan: &AreaPlan, sink: Cell) -> f32 {
    let size = plan.grid.channels[&sink].discharge_m3s.sqrt();
    (LEVEL_SINK_SCORE + steepness(plan, sink)) * plan.random("cave", sink) / size
}

fn has_cave(plan: &AreaPlan, sink: Cell) -> bool {
    let [level, steep] = CHANCES;
    let chance = level + (steep - level) * steepness(plan, sink) / STEEPEST_SCORED_SLOPE;
    plan.grid.channels[&sink].discharge_m3s <= GREATEST_M3S
        && plan.random("has cave", sink) < chance
}

/// Plain river below a plot, with no junction. It stays in one sector, so that the world map's
/// line is unbroken.
fn stretch(plan: &AreaPlan, sink: Cell) -> Option<Vec<Cell>> {
    let sector = plan.grid.layout.at(sink).sector();
    let is_plain = |plot: &Cell| {
        let flows_freely =
            |it: &Channel| it.next.is_some() && it.fall_m.is_none() && !it.is_tidal && !it.is_wide;
        plan.grid.channels.get(plot).is_some_and(flows_freely)
            && plan.grid.river_links.directions(*plot).count() == 2
            && plan.grid.layout.at(*plot).sector() == sector
    };
    let downstream = std::iter::successors(Some(sink), |plot| plan.grid.channels.get(plot)?.next);
    let plots: Vec<_> = downstream.take_while(is_plain).take(LONGEST).collect();
    (plots.len() >= SHORTEST).then_some(plots)
}

fn bury(plan: &mut AreaPlan, plots: &[Cell]) {
    let mut stream: Vec<_> = plots.iter().map(|plot| (*plot, plan.grid.channels[plot])).collect();
    stream[plots.len() - 1].1.current = Some(Heading::Up);
    plan.grid.channels.entry(plots[0]).and_modify(|sink| sink.current = Some(Heading::Down));
    for pair in plots.windows(2) {
        plan.grid.river_links.disconnect(pair[0], plan.grid.bearing(pair[0], pair[1]));
    }
    for plot in &plots[1..plots.len() - 1] {
        plan.grid.channels.remove(plot);
        plan.grid.plots[*plot] = Plot::Dry;
    }
    let middle = plots[plots.len() / 2];
    let mut beside = plan.grid.beside(middle).map(|(_, plot)| plot);
    let sector = |plot| plan.grid.layout.at(plot).sector();
    let ledge =
        beside.find(|&it| plan.is_dry(it) && !plots.contains(&it) && sector(it) == sector(middle));
    plan.caves.push(Cave { stream, ledge: ledge.map(|ledge| (ledge, middle)) });
}

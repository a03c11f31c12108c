//! Sends stretches of river underground.

use super::plan::{AreaPlan, Cave};
use crate::{
    area::{
        Area, Heading,
        coarse::{Channel, Plot, routes::best_apart},
    },
    grid::Cell,
};

/// There is usually one cave for this many plots of river.
const RIVER_PLOTS_PER_CAVE: usize = 90;
/// The length of a cave, in plots: a few moves in the dark, within one sector.
const SHORTEST: usize = 4;
const LONGEST: usize = 6;
/// The steps between two sinks, which keeps their caves and ledges apart.
const GAP: usize = 2 * LONGEST + 1;
/// Added to a sink's slope in its score, so that level land can have caves too.
const LEVEL_SINK_SCORE: f32 = 0.02;
/// A steeper slope scores no more, so that caves are not all in the mountains.
const STEEPEST_SCORED_SLOPE: f32 = 0.2;

pub fn place(plan: &mut AreaPlan) {
    let surface = plan.grid.plots.values().iter().filter(|&&plot| plot != Plot::Absent).count();
    let capacity = (Area::MAX_LOCATIONS - surface) / (LONGEST + 1);
    let usual = (plan.grid.channels.len() + RIVER_PLOTS_PER_CAVE / 2) / RIVER_PLOTS_PER_CAVE;
    // It is the lesser rivers that sink, and in the hills, where there is dry rock to cut through.
    let score = |sink: Cell| {
        let size = plan.grid.channels[&sink].discharge_m3s.sqrt();
        (LEVEL_SINK_SCORE + plan.grid.ground[sink].slope.min(STEEPEST_SCORED_SLOPE))
            * plan.random("cave", sink)
            / size
    };
    let sinks = plan.grid.channels.keys().copied().filter(|&sink| stretch(plan, sink).is_some());
    let count = plan.settings.caves.unwrap_or(usual).min(capacity);
    for sink in best_apart(&plan.grid.layout, sinks.map(|sink| (sink, score(sink))), GAP, count) {
        if let Some(plots) = stretch(plan, sink) {
            bury(plan, &plots);
        }
    }
}

/// Plain river below a plot, with no junction. It stays in one sector, so that the world map's
/// line is unbroken.
fn stretch(plan: &AreaPlan, sink: Cell) -> Option<Vec<Cell>> {
    let sector = plan.grid.layout.at(sink).sector();
    let is_plain = |plot: &Cell| {
        let flows_freely = |it: &Channel| it.next.is_some() && it.fall_m.is_none() && !it.is_tidal;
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
    let ledge = beside.find(|plot| plan.grid.plots[*plot] == Plot::Dry && !plots.contains(plot));
    plan.caves.push(Cave { stream, ledge: ledge.map(|ledge| (ledge, middle)) });
}

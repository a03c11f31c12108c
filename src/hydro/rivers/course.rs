//! Turns chains of cells into smooth lines, with meanders and delta arms where there is room.

use std::cmp::Reverse;

use super::{
    Mouth, ReachId, River, RiverNetwork, Vertex, delta,
    layout::{Anchors, Draft, Layout},
    meander,
};
use crate::{
    grid::{Cell, Direction, Frame, Point, Size, parallel},
    hydro::{Cover, Water},
    seed::Seed,
};

/// The points of a line for each step from cell to cell. Meanders need more than the valley does.
const SMOOTH_POINTS: usize = 2;
const MEANDER_POINTS: usize = 4;
/// A bend that gives way to another line regains its swing over this share of a wavelength.
const EASING_WAVELENGTHS: f32 = 0.5;

/// A river between its lakes. It is drawn whole, so that it has no kink at a junction.
struct Run<'a> {
    reaches: &'a [ReachId],
    /// Its cell centres, and its two ends. On a planet they go on past the seam without a jump, and end
    /// where the run that it flows into has them.
    knots: Vec<Vertex>,
    /// The positions in `knots` where each reach starts, and where the last one ends.
    bounds: Vec<usize>,
    /// The run that it flows into, and the knot of that run.
    joins: Option<(usize, usize)>,
    /// Where its smooth line ends, which at a junction is on the smooth line of that run.
    end: Point,
    meander_seed: Option<Seed>,
    /// The points of its line for each step from knot to knot.
    pieces: usize,
}

/// Gives every reach its course and its delta arms. No two lines cross.
pub(super) fn draw_courses(
    network: &mut RiverNetwork,
    frame: &Frame,
    water: &Water,
    meander_seed: Option<Seed>,
) {
    let (rivers, size) = (network.rivers.clone(), water.cover.size());
    let on_map = |line: &[Vertex]| -> Vec<_> {
        line.iter().map(|&vertex| Vertex { at: size.wrap(vertex.at), ..vertex }).collect()
    };
    let runs = runs(network, &rivers, water, meander_seed);
    let draft = |run: &Run| run.draft(&runs, network, frame, water);
    let (mut lines, drafts): (Vec<_>, Vec<_>) = parallel::map(&runs, draft).into_iter().unzip();
    let mut layout = Layout::new(drafts, &water.cover);
    for (number, (run, line)) in runs.iter().zip(&mut lines).enumerate() {
        line.iter_mut().zip(layout.line(number)).for_each(|(vertex, &at)| vertex.at = at);
        for (&reach, ends) in run.reaches.iter().zip(run.bounds.windows(2)) {
            network.reach_mut(reach).course =
                on_map(&line[ends[0] * run.pieces..=ends[1] * run.pieces]);
        }
    }

    let is_river_to_sea = |(run, _): &(&Run, _)| {
        let last = &network[run.last()];
        let end = last.cells[last.cells.len() - 1];
        // Arms that are only drawn would not match a river whose water is in the layers.
        last.mouth == Mouth::Sea && water.cover[end] == Cover::River && !water.is_wide_river(end)
    };
    let mut to_sea: Vec<_> = runs.iter().zip(lines).filter(is_river_to_sea).collect();
    // The greatest river has the first claim on a plain.
    to_sea.sort_by_key(|(run, _)| Reverse(network[run.last()].discharge_m3s.to_bits()));
    for (run, line) in to_sea {
        let Some(seed) = run.meander_seed else { break };
        for (fork, arm) in delta::arms(&line, &mut layout, frame, water, seed) {
            let started = run.bounds.partition_point(|&start| start * run.pieces <= fork);
            network.reach_mut(run.reaches[started - 1]).delta_arms.push(on_map(&arm));
        }
    }
}

/// The runs of all rivers, each after the one that it flows into.
fn runs<'a>(
    network: &RiverNetwork,
    rivers: &'a [River],
    water: &Water,
    meander_seed: Option<Seed>,
) -> Vec<Run<'a>> {
    let joined = |a: &ReachId, _: &ReachId| matches!(network[*a].mouth, Mouth::Junction(_));
    let mut chains: Vec<_> = rivers.iter().flat_map(|it| it.reaches.chunk_by(joined)).collect();
    chains.sort_by_key(|reaches| Reverse(reaches[reaches.len() - 1]));
    let run = |reaches: &'a [ReachId]| {
        let (mut knots, bounds) = knots(network, water, reaches);
        let end = knots[knots.len() - 1].at;
        unwrap(&mut knots, end, water.cover.size());
        let key = network[reaches[reaches.len() - 1]].cells[0];
        let meander_seed = meander_seed.map(|seed| seed.nth(key.index() as u64));
        let is_gentle = reaches.iter().any(|&reach| network[reach].slope < meander::STEEPEST_SLOPE);
        let pieces =
            if is_gentle && meander_seed.is_some() { MEANDER_POINTS } else { SMOOTH_POINTS };
        Run { reaches, knots, bounds, joins: None, end, meander_seed, pieces }
    };
    let mut runs: Vec<_> = parallel::map_owned(chains, run);

    let mut starts = vec![(0, 0); network.reaches().len()];
    for number in 0..runs.len() {
        let Run { reaches, bounds, .. } = &runs[number];
        reaches.iter().zip(bounds).for_each(|(reach, &knot)| starts[reach.0] = (number, knot));
        if let Mouth::Junction(next) = network[runs[number].last()].mouth {
            let (main, knot) = starts[next.0];
            let end = runs[main].smooth_step(knot)(0.0);
            unwrap(&mut runs[number].knots, end, water.cover.size());
            (runs[number].joins, runs[number].end) = (Some((main, knot)), end);
        }
    }
    runs
}

/// Moves knots by whole turns around a planet, so that they lead to `end` without a jump.
fn unwrap(knots: &mut [Vertex], mut end: Point, size: Size) {
    for knot in knots.iter_mut().rev().filter(|_| size.wraps()) {
        knot.at = size.beside(end, knot.at);
        end = knot.at;
    }
}

impl Run<'_> {
    fn last(&self) -> ReachId {
        self.reaches[self.reaches.len() - 1]
    }

    /// The smooth line from a knot to the next, by the share of that step. It is a cubic B-spline
    /// that keeps both ends of the run.
    fn smooth_step(&self, step: usize) -> impl Fn(f32) -> Point + use<> {
        let last = self.knots.len() - 1;
        let knot = |at: usize| if at == last { self.end } else { self.knots[at].at };
        // One round of averaging first, which takes out the stair steps of the eight directions.
        let eased = |at: usize| match at {
            at if at == 0 || at == last => knot(at),
            at => knot(at).towards(knot(at - 1).towards(knot(at + 1), 0.5), 0.5),
        };
        let (from, to) = (eased(step), eased(step + 1));
        let before = if step == 0 { from * 2.0 - to } else { eased(step - 1) };
        let after = if step + 1 == last { to * 2.0 - from } else { eased(step + 2) };
        let c = [before, from, to, after];
        move |t| {
            if step == 0 && t == 0.0 {
                return from;
            }
            let [a, b, d] = [0, 1, 2].map(|i| c[i].towards(c[i + 1], (t + 2.0 - i as f32) / 3.0));
            a.towards(b, (t + 1.0) / 2.0).towards(b.towards(d, t / 2.0), t)
        }
    }

    /// Its smooth line, and its meanders as they would be with no other line in the way.
    fn draft(
        &self,
        runs: &[Run],
        network: &RiverNetwork,
        frame: &Frame,
        water: &Water,
    ) -> (Vec<Vertex>, Draft) {
        let count = (self.knots.len() - 1) * self.pieces + 1;
        let (mut line, mut points) = (Vec::with_capacity(count), Vec::with_capacity(count));
        let mut add = |on_cells: Point, vertex: Vertex| {
            points.push(Anchors { on_cells, smooth: vertex.at, swing: Point::default() });
            line.push(vertex);
        };
        for (step, &[from, to]) in self.knots.array_windows().enumerate() {
            let smooth = self.smooth_step(step);
            for t in (0..self.pieces).map(|piece| piece as f32 / self.pieces as f32) {
                let surface_m =
                    (from.surface_m + (to.surface_m - from.surface_m) * t).max(to.surface_m);
                add(from.at.towards(to.at, t), Vertex { at: smooth(t), surface_m, ..from });
            }
        }
        let mouth = self.knots[self.knots.len() - 1];
        add(mouth.at, Vertex { at: self.end, ..mouth });

        if let Some(seed) = self.meander_seed.filter(|_| self.pieces == MEANDER_POINTS) {
            let reaches =
                self.bounds.array_windows().zip(self.reaches).map(|([start, end], &reach)| {
                    (start * self.pieces..end * self.pieces, network[reach].slope)
                });
            let swings = meander::swings(&line, reaches, frame, water, seed);
            points.iter_mut().zip(swings).for_each(|(point, swing)| point.swing = swing);
        }
        let draft = Draft {
            points,
            joins: self.joins.map(|(main, knot)| (main, knot * runs[main].pieces)),
            leaves_lake: network[self.reaches[0]].from_lake.is_some(),
            points_per_cell: self.pieces as f32,
            easing_cells: EASING_WAVELENGTHS
                * meander::wavelength_cells(mouth.discharge_m3s, frame),
        };
        (line, draft)
    }
}

/// The cell centres of a run of reaches with its two ends, and where each reach starts and the
/// last one ends among them.
fn knots(network: &RiverNetwork, water: &Water, run: &[ReachId]) -> (Vec<Vertex>, Vec<usize>) {
    let size = water.cover.size();
    let vertex = |cell: Cell| Vertex {
        at: size.centre(cell),
        surface_m: water.surface_m[cell],
        discharge_m3s: water.discharge_m3s[cell],
    };
    let shore = |land: Cell, wet: Cell| Vertex {
        at: size.centre(land) + size.offset(size.centre(land), size.centre(wet)) * 0.5,
        surface_m: water.surface_m[wet],
        ..vertex(land)
    };
    let (first, last) = (network[run[0]].cells[0], &network[run[run.len() - 1]]);
    let spills_here = |&(_, cell): &(_, Cell)| {
        water.cover[cell] == Cover::Lake && water.downstream(cell) == Some(first)
    };
    // Where a stream joins a lake's outflow in its first cell, both lines meet in that cell's middle.
    let joins_here = |other: ReachId| network[other].mouth == Mouth::Junction(run[0]);
    let is_junction = network.tributaries(run[0]).any(joins_here);
    let mut knots: Vec<_> = size
        .neighbours(first)
        .find(spills_here)
        .filter(|_| !is_junction)
        .map(|(_, lake)| shore(first, lake))
        .into_iter()
        .collect();
    let mut bounds = vec![0];
    for &reach in run {
        knots.extend(network[reach].cells.iter().map(|&cell| vertex(cell)));
        bounds.push(knots.len());
    }

    let end = last.cells[last.cells.len() - 1];
    knots.push(match (last.mouth, water.downstream(end)) {
        (Mouth::Junction(next), _) => {
            Vertex { discharge_m3s: last.discharge_m3s, ..vertex(network[next].cells[0]) }
        }
        (_, Some(below)) => shore(end, below),
        (_, None) => {
            let is_off = |way: &_| {
                size.neighbour(end, *way).is_none_or(|cell| water.cover[cell] == Cover::Outside)
            };
            let ways = Direction::ALL.into_iter().filter(is_off);
            let (dx, dy) =
                ways.min_by_key(|way| way.is_diagonal()).map_or((0, 0), |way| way.offset());
            Vertex { at: size.centre(end) + Point::new(dx as f32, dy as f32) * 0.5, ..vertex(end) }
        }
    });
    (knots, bounds)
}

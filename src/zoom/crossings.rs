//! Follows the parent's rivers over a window's cells, to find where they enter and leave.
//!
//! A river that only grazes the rim is taken to stay inside, so that its water is neither lost nor
//! counted twice.

use std::collections::BTreeMap;

use super::{Window, courses::Course};
use crate::{
    grid::{Cell, Point, Size},
    hydro::{Hydraulics, LakeId, Mouth, RiverId},
    world::World,
};

/// A river has left when its middle is half its width and this many cells beyond the inner cells.
const GRAZING_CELLS: f32 = 2.5;
/// Lines are sampled this many cells apart, so that the cells which they visit are joined.
const SAMPLE_CELLS: f32 = 0.5;

/// One cell of a [`Path`].
#[derive(Clone, Copy)]
pub(super) struct Step {
    /// It is never on the window's edge.
    pub cell: Cell,
    pub surface_m: f32,
    pub discharge_m3s: f32,
}

/// A stretch of one of the parent's rivers within the window.
pub(super) struct Path {
    /// None for the outflow of a lake that is less than a stream.
    pub river: Option<RiverId>,
    pub from_lake: Option<LakeId>,
    /// It is empty if the river only comes near, and ends there.
    pub steps: Vec<Step>,
    /// Whether it comes from outside.
    pub enters: bool,
    /// The cell of the edge by which it leaves.
    pub exit: Option<Cell>,
    /// Where it joins another river just outside, and with how much water.
    pub joins: Option<Step>,
}

#[derive(Clone, Copy)]
struct Sample {
    at: Point,
    surface_m: f32,
    discharge_m3s: f32,
    /// The cells by which it lies beyond the inner cells, or 0.
    beyond: f32,
    is_near: bool,
}

/// The paths of all lines, those with the most water first.
pub(super) fn paths(parent: &World, window: Window, lines: &[Course]) -> Vec<Path> {
    let size = window.size();
    if size.width().min(size.height()) < 3 {
        return Vec::new();
    }
    // A river's reaches come in their order downstream.
    let mut rivers = BTreeMap::<_, Vec<_>>::new();
    for (index, line) in lines.iter().enumerate() {
        rivers
            .entry(line.reach.map(|id| parent.rivers[id].river).ok_or(index))
            .or_default()
            .push(line);
    }
    let mouth = |line: &Course| line.reach.map(|id| parent.rivers[id].mouth);
    let mut paths = Vec::new();
    for (river, lines) in rivers {
        for run in lines.chunk_by(|a, b| mouth(a) == b.reach.map(Mouth::Junction)) {
            let samples: Vec<_> = run.iter().flat_map(|line| sample(window, line)).collect();
            let is_tributary = matches!(mouth(run[run.len() - 1]), Some(Mouth::Junction(_)));
            let mut start = 0;
            for stretch in samples.chunk_by(|a, b| a.is_near == b.is_near) {
                let (is_first, is_last) = (start == 0, start + stretch.len() == samples.len());
                start += stretch.len();
                if stretch[0].is_near {
                    let mut path = follow(size, stretch, is_first);
                    let end = stretch[stretch.len() - 1];
                    path.joins =
                        (is_last && is_tributary && end.beyond > 0.0).then(|| end.step(size));
                    path.from_lake = run[0].from_lake.filter(|_| !path.steps.is_empty());
                    paths.push(Path { river: river.ok(), ..path });
                }
            }
        }
    }
    let discharge = |path: &Path| path.steps.last().map_or(0.0, |step| step.discharge_m3s);
    paths.sort_by(|a, b| discharge(b).total_cmp(&discharge(a)));
    paths
}

fn inner(size: Size, at: Point) -> Point {
    let within = |at: f32, side: usize| at.clamp(1.0, (side as f32 - 1.0).next_down());
    Point::new(within(at.x, size.width()), within(at.y, size.height()))
}

impl Sample {
    fn step(&self, size: Size) -> Step {
        let Self { at, surface_m, discharge_m3s, .. } = *self;
        Step { cell: size.cell_at(inner(size, at)), surface_m, discharge_m3s }
    }
}

/// The points of a line, which are close together wherever it may be near the window.
fn sample(window: Window, line: &Course) -> Vec<Sample> {
    let (size, cell_m) = (window.size(), line.cell_m.x.min(line.cell_m.y) / window.factor as f32);
    let mut samples = Vec::new();
    for [from, to] in line.stations.array_windows() {
        let [start, end] = [from, to].map(|it| window.locate(line.position(it.at)));
        let grazing = GRAZING_CELLS + Hydraulics::width_m(from.discharge_m3s) / 2.0 / cell_m;
        let (length, beyond) =
            ((end - start).length(), |at: Point| (at - inner(size, at)).length());
        let count =
            if beyond(start) > grazing + length { 1 } else { (length / SAMPLE_CELLS) as usize + 1 };
        samples.extend((0..count).map(|index| {
            let share = index as f32 / count as f32;
            let (at, here) = (start.towards(end, share), from.towards(to, share));
            let (surface_m, discharge_m3s, beyond) =
                (here.surface_m, here.discharge_m3s, beyond(at));
            Sample { at, surface_m, discharge_m3s, beyond, is_near: beyond <= grazing }
        }));
    }
    samples
}

/// The path of a stretch that stays near the window, from its first sample inside to its last.
fn follow(size: Size, stretch: &[Sample], is_source: bool) -> Path {
    let is_inside = |sample: &Sample| sample.beyond == 0.0;
    let first = stretch.iter().position(is_inside).unwrap_or(stretch.len());
    let end = stretch.iter().rposition(is_inside).map_or(stretch.len(), |last| last + 1);
    let mut steps: Vec<_> = stretch[first..end].iter().map(|sample| sample.step(size)).collect();
    steps.dedup_by_key(|step| step.cell);
    Path {
        river: None,
        from_lake: None,
        steps,
        enters: first > 0 || !is_source,
        exit: stretch.get(end).map(|sample| size.cell_at(sample.at)),
        joins: None,
    }
}

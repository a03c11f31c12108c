//! Finds where roads cross water, and whether by a ford, a bridge or a ferry.

use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;

use super::{
    Crossing, CrossingKind, Road, RoadClass,
    country::{self, WADING_DEPTH_M},
};
use crate::{
    grid::{Cell, Point},
    hydro::ReachId,
    world::World,
};

/// For a track, a road and a highway: the deepest water that it fords, and the widest that it spans.
const FORD_DEPTHS_M: [f32; 3] = [WADING_DEPTH_M, 0.5 * WADING_DEPTH_M, 0.0];
const BRIDGE_SPANS_M: [f32; 3] = [120.0, 250.0, 400.0];
/// A road that meets one river's line twice within this many cells has met it at a vertex.
const SAME_CROSSING_CELLS: f32 = 0.01;

/// Where a road meets a river's line.
struct Meeting {
    /// The index of the road's point before it, and the share of the way to the next.
    along: f32,
    reach: ReachId,
    discharge_m3s: f32,
}

/// Gives each road its crossings, which follow from its line and its class alone.
pub(crate) fn add(world: &World, roads: &mut [Road]) {
    let meetings = meetings(world, roads);
    for (road, mut meetings) in roads.iter_mut().zip(meetings) {
        meetings.sort_by(|a, b| a.along.total_cmp(&b.along));
        meetings.dedup_by(|a, b| a.along - b.along < SAME_CROSSING_CELLS);
        let mut found = Vec::new();
        for span in wet_spans(world, &road.line) {
            let within = meetings.extract_if(.., |it| span.contains(&it.along));
            let main = within.max_by(|a, b| a.discharge_m3s.total_cmp(&b.discharge_m3s));
            let ends = [*span.start(), *span.end()].map(|it| point_at(world, &road.line, it));
            let width_m = world.frame.distance_m(ends[0], ends[1]) as f32;
            let along = main.as_ref().map_or(0.5 * (span.start() + span.end()), |it| it.along);
            found.push((along, main, width_m));
        }
        found.extend(meetings.into_iter().map(|it| (it.along, Some(it), 0.0)));
        found.sort_by(|a, b| a.0.total_cmp(&b.0));
        let crossing = |(along, meeting, width_m): (f32, Option<Meeting>, f32)| Crossing {
            at: point_at(world, &road.line, along),
            kind: kind(world, road.class, meeting.as_ref(), width_m),
            river: meeting.as_ref().map(|it| world.rivers[it.reach].river),
            discharge_m3s: meeting.map_or(0.0, |it| it.discharge_m3s),
        };
        road.crossings = found.into_iter().map(crossing).collect();
    }
}

fn kind(world: &World, class: RoadClass, river: Option<&Meeting>, wet_m: f32) -> CrossingKind {
    let section = river.map(|it| country::section(world, it.reach, it.discharge_m3s));
    let width_m = section.map_or(wet_m, |it| it.width_m.max(wet_m));
    if width_m > BRIDGE_SPANS_M[class as usize] {
        CrossingKind::Ferry
    } else if section.is_some_and(|it| it.depth_m <= FORD_DEPTHS_M[class as usize]) {
        CrossingKind::Ford
    } else {
        CrossingKind::Bridge
    }
}

fn point_at(world: &World, line: &[Point], along: f32) -> Point {
    let (size, index) = (world.frame.size(), (along as usize).min(line.len() - 2));
    size.wrap(line[index] + size.offset(line[index], line[index + 1]) * (along - index as f32))
}

/// The parts of a line that are over lakes, the sea and wide rivers, from shore to shore.
fn wet_spans(world: &World, line: &[Point]) -> Vec<RangeInclusive<f32>> {
    let is_wet = |&point: &Point| world.water.is_submerged(world.frame.size().cell_at(point));
    let (mut spans, mut start, last) = (Vec::new(), 0.0_f32, (line.len() - 1) as f32);
    for run in line.chunk_by(|a, b| is_wet(a) == is_wet(b)) {
        let end = start + run.len() as f32;
        spans.extend(is_wet(&run[0]).then(|| (start - 0.5).max(0.0)..=(end - 0.5).min(last)));
        start = end;
    }
    spans
}

/// For each road, where it meets the lines of rivers.
fn meetings(world: &World, roads: &[Road]) -> Vec<Vec<Meeting>> {
    let size = world.frame.size();
    let mut steps_in: FxHashMap<Cell, Vec<(usize, usize)>> = FxHashMap::default();
    for (index, road) in roads.iter().enumerate() {
        for (step, &[from, to]) in road.line.array_windows().enumerate() {
            for cell in size.cells_along(from, to) {
                steps_in.entry(cell).or_default().push((index, step));
            }
        }
    }
    let mut meetings: Vec<_> = roads.iter().map(|_| Vec::new()).collect();
    for (reach, line) in country::river_lines(world).filter(|_| !roads.is_empty()) {
        for [above, below] in line.array_windows() {
            let cells = size.cells_along(above.at, below.at);
            for &(index, step) in cells.filter_map(|cell| steps_in.get(&cell)).flatten() {
                let road = &roads[index].line;
                let [from, to, start, end] = [road[step], road[step + 1], above.at, below.at]
                    .map(|point| size.beside(road[step], point));
                meetings[index].extend(Point::intersection([from, to], [start, end]).map(
                    |share| Meeting {
                        along: step as f32 + share,
                        reach,
                        discharge_m3s: above.discharge_m3s,
                    },
                ));
            }
        }
    }
    meetings
}

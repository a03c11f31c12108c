//! Chooses the rivers that are large enough for the grid, and lays their lines over it.

use std::collections::BTreeSet;

use super::{
    plots::{Brook, CoarseGrid, Plot, bearing},
    routes::Routes,
};
use crate::{
    grid::{Cell, Point},
    hydro::{LakeId, Mouth, ReachId, RiverId, Vertex},
};

/// The distance between a course's stations, in plots.
pub const SPACING: f32 = 1.0 / 3.0;
/// A river that strays this many plots off the grid, and comes back, stays one course.
const MAX_OFF_GRID: f32 = 1.0;
/// Added to each plot's share of water, so that the path to a shore is short as well as wet.
const DRY_WETNESS: f32 = 0.1;
/// In plots. A station on the grid's very edge counts as inside, whatever the rounding.
const EDGE_TOLERANCE: f32 = 0.01;
/// A brook's direction is measured over this many stations, which is under a plot.
const BROOK_LOOKAHEAD: usize = 2;

/// A point of a course.
#[derive(Clone, Copy)]
pub struct Station {
    /// In plots.
    pub at: Point,
    /// The distance on the ground from the river's source.
    pub along_m: f32,
    pub level_m: f32,
    pub discharge_m3s: f32,
    /// Whether this is past the mouth, in an arm of the sea that is narrower than a plot.
    pub is_tidal: bool,
}

/// What a course flows into.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum End {
    River(RiverId),
    /// Plots of this kind: the sea, or a lake.
    Still(Plot),
    /// It leaves the area or dries up.
    Nowhere,
}

/// A river's line between two of its source, the grid's lakes, the grid's edge and its mouth.
pub struct Course {
    pub river: RiverId,
    /// Downstream. There is at least one.
    pub stations: Vec<Station>,
    pub from_lake: Option<LakeId>,
    pub end: End,
}

/// The courses, each after the one that it joins, and the least discharge of any. The streams
/// that are left become the grid's brooks.
pub fn choose(grid: &mut CoarseGrid, length: f32) -> (Vec<Course>, f32) {
    let lake_of = |&plot| if let Plot::Lake(lake) = plot { Some(lake) } else { None };
    let lakes: BTreeSet<LakeId> = grid.plots.values().iter().filter_map(lake_of).collect();
    let mut courses: Vec<_> = ranked_rivers(grid)
        .into_iter()
        .flat_map(|river| split_into_courses(grid, &lakes, river))
        .collect();
    let least_m3s = least_discharge(length, &courses);
    courses.iter().for_each(|course| record_brooks(grid, course));

    // Once large enough, a river stays so, whatever a lake evaporates.
    let mut last_kept = None;
    courses.retain_mut(|course| {
        let is_small = |station: &&Station| station.discharge_m3s < least_m3s;
        let small = course.stations.iter().take_while(is_small).count();
        if last_kept != Some(course.river) && small > 0 {
            course.stations.drain(..small);
            course.from_lake = None;
        }
        if !course.stations.is_empty() {
            last_kept = Some(course.river);
        }
        !course.stations.is_empty()
    });
    courses.iter_mut().for_each(|course| reach_still_water(grid, course));
    (courses, least_m3s)
}

/// The largest first, but none before the river that it joins.
fn ranked_rivers(grid: &CoarseGrid) -> Vec<RiverId> {
    let network = &grid.world.rivers;
    let mouth = |river: RiverId| network[river].reaches.last().copied();
    let mut rivers: Vec<_> = (0..network.rivers().len()).map(RiverId).collect();
    rivers.sort_by_key(|&river| std::cmp::Reverse(mouth(river)));
    let mut rank_m3s = vec![f32::INFINITY; rivers.len()];
    for (river, mouth) in rivers.iter().filter_map(|&river| Some((river, mouth(river)?))) {
        let joined = network.next(mouth).map_or(river, |next| network[next].river);
        rank_m3s[river.0] = network[mouth].discharge_m3s.min(rank_m3s[joined.0]);
    }
    rivers.sort_by(|a, b| rank_m3s[b.0].total_cmp(&rank_m3s[a.0]));
    rivers
}

/// A river's courses, downstream. It runs straight through the lakes that have no plot.
fn split_into_courses(grid: &CoarseGrid, lakes: &BTreeSet<LakeId>, river: RiverId) -> Vec<Course> {
    let network = &grid.world.rivers;
    let lake_below = |reach: ReachId| match network[reach].mouth {
        Mouth::Lake(lake) if lakes.contains(&lake) => Some(lake),
        _ => None,
    };
    let mut courses = Vec::new();
    for reaches in network[river].reaches.split_inclusive(|&reach| lake_below(reach).is_some()) {
        let (first, last) = (reaches[0], reaches[reaches.len() - 1]);
        let mut line: Vec<_> =
            reaches.iter().flat_map(|&id| &network[id].course).copied().collect();
        let end = match (lake_below(last), network.next(last)) {
            (Some(lake), _) => End::Still(Plot::Lake(lake)),
            (None, Some(next)) => {
                let own = line[line.len() - 1];
                line.push(Vertex { at: network[next].course[0].at, ..own });
                End::River(network[next].river)
            }
            _ if network[last].mouth == Mouth::Sea => End::Still(Plot::Sea),
            _ => End::Nowhere,
        };
        let from_lake = network[first].from_lake.filter(|lake| lakes.contains(lake));
        clip(grid, Course { river, stations: stations(grid, &line), from_lake, end }, &mut courses);
    }
    courses
}

/// Even stations along a line, and one at its end.
fn stations(grid: &CoarseGrid, line: &[Vertex]) -> Vec<Station> {
    let station = |from: Vertex, to: Vertex, share: f32, along_m: f32| Station {
        at: grid.layout.on_grid(from.at.towards(to.at, share)),
        along_m,
        level_m: from.surface_m + (to.surface_m - from.surface_m) * share,
        discharge_m3s: from.discharge_m3s,
        is_tidal: false,
    };
    let (mut stations, mut due, mut along_m) = (Vec::new(), 0.0, 0.0);
    for (&from, &to) in line.iter().zip(&line[1..]) {
        let length = (grid.layout.on_grid(to.at) - grid.layout.on_grid(from.at)).length();
        let length_m = grid.world.frame.distance_m(from.at, to.at) as f32;
        // Far off a small region, one station is enough to show that the river has left.
        if !grid.layout.covers(grid.layout.on_grid(from.at), length + MAX_OFF_GRID) {
            stations.push(station(from, to, 0.0, along_m));
            due = length;
        }
        while due < length {
            stations.push(station(from, to, due / length, along_m + length_m * due / length));
            due += SPACING;
        }
        (due, along_m) = (due - length, along_m + length_m);
    }
    stations.extend(line.last().map(|&last| station(last, last, 0.0, along_m)));
    stations
}

/// Adds the parts of a course that lie on the grid.
fn clip(grid: &CoarseGrid, whole: Course, courses: &mut Vec<Course>) {
    let is_inside = |station: &Station| grid.layout.covers(station.at, EDGE_TOLERANCE);
    let mut offset = 0;
    for part in whole.stations.split(|station| !grid.layout.covers(station.at, MAX_OFF_GRID)) {
        let inside = part.iter().position(is_inside).zip(part.iter().rposition(is_inside));
        if let Some((first, last)) = inside {
            let is_last = offset + last + 1 == whole.stations.len();
            courses.push(Course {
                river: whole.river,
                stations: part[first..=last].to_vec(),
                from_lake: whole.from_lake.filter(|_| offset + first == 0),
                end: if is_last { whole.end } else { End::Nowhere },
            });
        }
        offset += part.len() + 1;
    }
}

/// The discharge above which the courses have this length, in plots.
fn least_discharge(length: f32, courses: &[Course]) -> f32 {
    let wanted = (length / SPACING) as usize;
    let stations = courses.iter().flat_map(|course| &course.stations);
    let mut flows: Vec<f32> = stations.map(|station| station.discharge_m3s).collect();
    match wanted.min(flows.len()).checked_sub(1) {
        Some(last) => *flows.select_nth_unstable_by(last, |a, b| b.total_cmp(a)).1,
        None => f32::INFINITY,
    }
}

/// Keeps the largest stream of each plot.
fn record_brooks(grid: &mut CoarseGrid, course: &Course) {
    for (index, station) in course.stations.iter().enumerate() {
        let ahead = course.stations.get(index + BROOK_LOOKAHEAD);
        let Some(ahead) = ahead.filter(|_| grid.layout.covers(station.at, 0.0)) else { continue };
        let Station { at, discharge_m3s, .. } = *station;
        let brook = Brook { river: course.river, direction: bearing(ahead.at - at), discharge_m3s };
        let largest = grid.brooks.entry(grid.size.cell_at(at)).or_insert(brook);
        if discharge_m3s > largest.discharge_m3s {
            *largest = brook;
        }
    }
}

/// A true shore can be far from the nearest plot of its water. A lake is flooded up to it, and
/// toward the sea the river goes on as an estuary.
fn reach_still_water(grid: &mut CoarseGrid, course: &mut Course) {
    let (source, mouth) = (course.stations[0], course.stations[course.stations.len() - 1]);
    if let End::Still(water) = course.end {
        match path_to(grid, mouth.at, water) {
            Some(path) if water == Plot::Sea => course.stations.extend(estuary(grid, mouth, &path)),
            Some(path) => flood(grid, &path, water),
            None => course.end = End::Nowhere,
        }
    }
    if let Some(lake) = course.from_lake.map(Plot::Lake) {
        match path_to(grid, source.at, lake) {
            Some(path) => flood(grid, &path, lake),
            None => course.from_lake = None,
        }
    }
}

/// The wettest plots from a shore to the nearest plot of its water, without the shore's own.
fn path_to(grid: &CoarseGrid, shore: Point, water: Plot) -> Option<Vec<Cell>> {
    let wetness = |plot: Cell| match water {
        Plot::Sea => grid.ground[plot].sea_share,
        _ => grid.ground[plot].lake_share,
    };
    let steps = |plot| {
        let wet = grid.beside(plot).filter(|&(_, next)| wetness(next) > 0.0);
        wet.map(|(_, next)| (next, 1.0 / (DRY_WETNESS + wetness(next))))
    };
    let is_goal = |plot| grid.plots[plot] == water;
    let routes = Routes::spread([(grid.size.cell_at(shore), 0.0)], steps, is_goal);
    let goal = routes.reached.last().copied().filter(|&plot| is_goal(plot))?;
    let mut path: Vec<_> = routes.back_from(goal).collect();
    path.pop();
    path.reverse();
    Some(path)
}

fn flood(grid: &mut CoarseGrid, path: &[Cell], lake: Plot) {
    for &plot in path {
        if grid.plots[plot] == Plot::Dry {
            grid.plots[plot] = lake;
        }
    }
}

fn estuary(grid: &CoarseGrid, mouth: Station, path: &[Cell]) -> Vec<Station> {
    let centres = path.iter().map(|&plot| grid.size.centre(plot));
    let points: Vec<_> = std::iter::once(mouth.at).chain(centres).collect();
    let thirds = |pair: &[Point]| [1.0, 2.0, 3.0].map(|n| pair[0].towards(pair[1], n * SPACING));
    points.windows(2).flat_map(thirds).map(|at| Station { at, is_tidal: true, ..mouth }).collect()
}

//! Chooses the rivers that are large enough for a lattice, and lays their lines over it.
//!
//! The choice is made for the whole world, and a course is never clipped to the grid.

use std::collections::BTreeMap;

use super::{
    layout::{between, position, resampled},
    plots::{CoarseGrid, Plot},
};
use crate::{
    grid::Point,
    hydro::{Hydraulics, LakeId, Mouth, ReachId, RiverId},
    zoom::LinePoint,
};

/// The distance between a course's stations, in plots.
pub const SPACING: f32 = 1.0 / 3.0;
/// A river of this many plots from bank to bank has plots beside its line.
const WIDE_PLOTS: f32 = 1.4;
/// A river that nothing joins is left to the descriptions, unless it is this many plots long.
const LEAST_PLOTS: f64 = 3.0;
/// A tributary may meet its river early in the last so many plots of its course.
const MEETING_PLOTS: f32 = 400.0;
/// The mean length of a step from one cell of a channel to the next, in cells.
const STEP_CELLS: f64 = 1.2;
/// A course matters to the grid from this many plots off it, and its width further.
const NEAR_PLOTS: f32 = 4.0;
/// The slope and the direction at a station are measured over this many plots each way, or this
/// many of the river's widths if that is more.
const SLOPE_PLOTS: f32 = 0.7;
const SLOPE_WIDTHS: f32 = 1.0;

/// A point of a course.
#[derive(Clone, Copy)]
pub struct Station {
    /// On the lattice.
    pub at: [f64; 2],
    pub level_m: f32,
    pub discharge_m3s: f32,
    /// In plots.
    pub width: f32,
}

impl Station {
    pub fn is_wide(&self) -> bool {
        self.width >= WIDE_PLOTS
    }
}

/// A course's place among all of them. It is higher than that of any course upstream, and otherwise
/// goes by size.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    /// The bits of the greatest discharge so far.
    size: u32,
    pub reach: ReachId,
}

/// A river's line between two of its source, its junctions, its lakes and its mouth.
pub struct Course {
    pub river: RiverId,
    pub rank: Rank,
    /// Downstream. There is at least one.
    pub stations: Vec<Station>,
    pub from_lake: Option<LakeId>,
    /// The sea or the lake that it ends in.
    pub into: Option<Plot>,
}

impl Course {
    /// The first station at which its banks touch those of a greater, wide river, and the position of
    /// that river's line there. In a zoom, two may meander into each other above their junction.
    fn meeting(&self, other: &Self) -> Option<(usize, [f64; 2])> {
        let wide = other.stations.iter().filter(|it| it.is_wide() && other.rank > self.rank);
        let wide: Vec<_> = wide.step_by((1.0 / SPACING) as usize).collect();
        let touched = |(index, own): (usize, &Station)| {
            let gap = |it: &Station| between(own.at, it.at).length() - own.width.midpoint(it.width);
            let nearest =
                wide.iter().filter(|it| gap(it) < 0.0).min_by(|a, b| gap(a).total_cmp(&gap(b)));
            Some((index, nearest?.at))
        };
        let last = self.stations.len().saturating_sub((MEETING_PLOTS / SPACING) as usize);
        self.stations.iter().enumerate().skip(last).find_map(touched)
    }

    /// The way that the water goes at a station, in plots, and how far it falls on that way.
    pub fn descent(&self, index: usize) -> (Point, f32) {
        let span = (SLOPE_PLOTS.max(SLOPE_WIDTHS * self.stations[index].width) / SPACING) as usize;
        let ends = [index.saturating_sub(span), (index + span).min(self.stations.len() - 1)];
        let [above, below] = ends.map(|end| self.stations[end]);
        (between(above.at, below.at), above.level_m - below.level_m)
    }
}

/// The discharge above which the world's rivers have the length that
/// [`add_rivers`](CoarseGrid::add_rivers) describes.
pub fn least_discharge(grid: &CoarseGrid, length: f64, multiple: f32) -> f32 {
    let cells = grid.world.rivers.reaches().flat_map(|(_, reach)| &reach.cells);
    let mut flows: Vec<f32> = cells.map(|&cell| grid.world.water.discharge_m3s[cell]).collect();
    let wanted = (length / plots_per_step(grid)).min(flows.len() as f64) * f64::from(multiple);
    match (wanted as usize).min(flows.len()).checked_sub(1) {
        Some(last) => *flows.select_nth_unstable_by(last, |a, b| b.total_cmp(a)).1,
        None => f32::INFINITY,
    }
}

fn plots_per_step(grid: &CoarseGrid) -> f64 {
    STEP_CELLS / grid.layout.cells.iter().product::<f64>().sqrt()
}

/// Which reaches become plots.
struct Choice<'a> {
    grid: &'a CoarseGrid<'a>,
    least_m3s: f32,
    /// By reach. One that is left out has none.
    ranks: Vec<Option<Rank>>,
}

impl<'a> Choice<'a> {
    fn new(grid: &'a CoarseGrid<'a>, least_m3s: f32) -> Self {
        let network = &grid.world.rivers;
        let mut choice = Self { grid, least_m3s, ranks: vec![None; network.reaches().len()] };
        for (id, reach) in network.reaches() {
            // Once large enough, a river stays so, whatever a lake evaporates.
            let own = (reach.discharge_m3s >= least_m3s).then_some(reach.discharge_m3s.to_bits());
            let above = network.tributaries(id).filter_map(|it| Some(choice.ranks[it.0]?.size));
            choice.ranks[id.0] = above.chain(own).max().map(|size| Rank { size, reach: id });
            // Tributaries have lower numbers, so they are decided by the end of their river.
            if network[reach.river].reaches.last() == Some(&id) && choice.is_stub(reach.river) {
                network[reach.river].reaches.iter().for_each(|it| choice.ranks[it.0] = None);
            }
        }
        choice
    }

    fn has(&self, reach: ReachId) -> bool {
        self.ranks[reach.0].is_some()
    }

    fn feeders(&self, reach: ReachId) -> impl Iterator<Item = ReachId> {
        self.grid.world.rivers.tributaries(reach).filter(|&it| self.has(it))
    }

    fn lake_above(&self, reach: ReachId) -> Option<LakeId> {
        self.grid.world.rivers[reach].from_lake.filter(|&lake| self.grid.shows(lake))
    }

    fn water_below(&self, reach: ReachId) -> Option<Plot> {
        match self.grid.world.rivers[reach].mouth {
            Mouth::Lake(lake) if self.grid.shows(lake) => Some(Plot::Lake(lake)),
            Mouth::Sea => Some(Plot::Sea),
            _ => None,
        }
    }

    fn is_stub(&self, river: RiverId) -> bool {
        let (network, water) = (&self.grid.world.rivers, &self.grid.world.water);
        let reaches = || network[river].reaches.iter().copied().filter(|&it| self.has(it));
        let cells = reaches().flat_map(|it| &network[it].cells);
        let steps = cells.filter(|&&cell| water.discharge_m3s[cell] >= self.least_m3s).count();
        let is_fed = |reach| {
            self.lake_above(reach).is_some()
                || self.feeders(reach).any(|it| network[it].river != river)
        };
        steps as f64 * plots_per_step(self.grid) < LEAST_PLOTS && !reaches().any(is_fed)
    }

    /// The course along some reaches of one river, if it comes near the grid.
    fn course(&self, reaches: &[ReachId], line_of: &LineOf) -> Option<Course> {
        let (layout, network) = (&self.grid.layout, &self.grid.world.rivers);
        let (first, last) = (reaches[0], reaches[reaches.len() - 1]);
        let (rank, into, from_lake) =
            (self.ranks[last.0]?, self.water_below(last), self.lake_above(first));
        let mut line: Vec<_> = reaches.iter().filter_map(|&it| line_of(it)).flatten().collect();
        let end = *line.last()?;
        // It ends where the next course starts, also beyond a lake that has no plot.
        let onward = network.next(last).filter(|_| into.is_none()).and_then(line_of);
        line.push(LinePoint { at: onward.map_or(end.at, |it| it[0].at), ..end });
        if from_lake.is_none() && self.feeders(first).next().is_none() {
            let small = line.iter().take_while(|it| it.discharge_m3s < self.least_m3s).count();
            line.drain(..small.min(line.len() - 2));
        }

        let width = |discharge_m3s| Hydraulics::width_m(discharge_m3s) / layout.room_m;
        let margin = NEAR_PLOTS + width(end.discharge_m3s);
        let on_lattice = layout.line_near(&mut line.iter().map(|it| it.at), margin.into())?;
        let stations = resampled(&on_lattice, SPACING).into_iter().map(|sample| {
            let [from, to] = [line[sample.vertex], line[sample.vertex + 1]];
            Station {
                at: sample.at,
                level_m: from.surface_m + (to.surface_m - from.surface_m) * sample.share,
                discharge_m3s: from.discharge_m3s,
                width: width(from.discharge_m3s),
            }
        });
        Some(Course {
            river: network[last].river,
            rank,
            stations: stations.collect(),
            from_lake,
            into,
        })
    }
}

/// The line of a reach, if it is known.
type LineOf<'a> = dyn Fn(ReachId) -> Option<Vec<LinePoint>> + 'a;

/// The courses that come near the grid.
pub fn near(grid: &CoarseGrid, least_m3s: f32) -> Vec<Course> {
    let (network, choice) = (&grid.world.rivers, Choice::new(grid, least_m3s));
    if grid.factor > 1 {
        let line_of = |reach: ReachId| grid.zoomed_lines.get(&reach).cloned();
        let course = |&reach: &ReachId| Some((reach, choice.course(&[reach], &line_of)?));
        let mut courses: BTreeMap<_, _> = grid.zoomed_lines.keys().filter_map(course).collect();
        for reach in Vec::from_iter(courses.keys().copied()) {
            let Mouth::Junction(next) = network[reach].mouth else { continue };
            let others = network.tributaries(next).chain([next]).filter_map(|it| courses.get(&it));
            let meetings = others.filter_map(|other| courses[&reach].meeting(other));
            if let Some((index, at)) = meetings.min_by_key(|&(index, _)| index) {
                let stations = &mut courses.get_mut(&reach).expect("it is a key").stations;
                let bank = stations[index];
                let across = resampled(&[bank.at, at], SPACING).into_iter();
                stations.splice(index.., across.map(|sample| Station { at: sample.at, ..bank }));
            }
        }
        return courses.into_values().collect();
    }
    let line_of = |reach: ReachId| {
        let points = network[reach].course.iter().map(|vertex| LinePoint {
            at: position(vertex.at),
            surface_m: vertex.surface_m,
            discharge_m3s: vertex.discharge_m3s,
        });
        Some(points.collect())
    };
    // A reach may be far shorter than a plot, so a course runs on to the next junction that counts.
    let ends_course = |&reach: &ReachId| {
        choice.water_below(reach).is_some()
            || network.next(reach).is_some_and(|next| choice.feeders(next).any(|it| it != reach))
    };
    let mut courses = Vec::new();
    for river in network.rivers() {
        let kept: Vec<_> = river.reaches.iter().copied().filter(|&it| choice.has(it)).collect();
        for reaches in kept.split_inclusive(ends_course) {
            courses.extend(choice.course(reaches, &line_of));
        }
    }
    courses
}

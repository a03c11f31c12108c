//! The parent's rivers as lines finer than its cells: the axis of each valley, and the middle of
//! each channel.
//!
//! Every line is worked out for a whole reach, so that it does not depend on the window.

use std::sync::OnceLock;

use super::profiles::{
    LEAST_BANK_M, has_bed, lowering_m, profile, smoothed, spillways, unresolved,
};
use crate::{
    grid::{Point, Region, noise::ValueNoise, parallel, smoothstep},
    hydro::{
        Hydraulics, LakeId, Reach, ReachId, RiverNetwork, Vertex,
        meanders::{self, Meanders, Node},
    },
    seed::Seed,
    world::World,
};

/// The points of a valley's axis are half a width apart, or this share of a parent's cell if more.
const FINEST_SPACING_CELLS: f32 = 1.0 / 16.0;
/// A valley winds on every scale from this many of the parent's cells down to this many widths. On
/// each it swings by this share of the length.
const LONGEST_WINDING_CELLS: f32 = 1.0;
const SHORTEST_WINDING_WIDTHS: f32 = 4.0;
const WINDING_SHARE: f32 = 0.33;
/// A river wanders up to this many widths from the axis. The room is searched in so many steps.
const ROOM_WIDTHS: f32 = 7.0;
const ROOM_STEPS: usize = 12;
/// It cuts into a side as high as the parent's ground is at this distance, up to this many banks.
const CUT_CELLS: f32 = 0.4;
const BLUFF_BANKS: f32 = 12.0;
/// The floodplain takes this share of the room on both sides of the axis.
const AXIS_SHARE: f32 = 0.6;
/// Along the river itself it reaches this share as far, and between these counts of widths.
const MARGIN_SHARE: f32 = 0.6;
const MARGIN_WIDTHS: [f32; 2] = [0.7, 1.6];
/// Nothing of a valley, its bluffs included, lies more widths than this from the axis.
const REACH_WIDTHS: f32 = 11.0;
/// The bends of a river that is fewer cells wide than this would not show.
const LEAST_MEANDERING_CELLS: f32 = 0.4;

/// A point of a [`Course`].
#[derive(Clone, Copy, Debug)]
pub(super) struct Station {
    /// In metres from the course's origin.
    pub at: Point,
    /// The height of the water. It never rises downstream.
    pub surface_m: f32,
    pub discharge_m3s: f32,
    /// The height of the floodplain above the water.
    pub bank_m: f32,
    /// How far the floodplain reaches from this line, at the least.
    pub floor_m: f32,
}

impl Station {
    pub fn width_m(&self) -> f32 {
        Hydraulics::width_m(self.discharge_m3s)
    }

    #[inline]
    pub fn towards(&self, other: &Self, share: f32) -> Self {
        let between = |from: f32, to: f32| from + (to - from) * share;
        Self {
            at: self.at.towards(other.at, share),
            surface_m: between(self.surface_m, other.surface_m).max(other.surface_m),
            discharge_m3s: self.discharge_m3s,
            bank_m: between(self.bank_m, other.bank_m),
            floor_m: between(self.floor_m, other.floor_m),
        }
    }
}

/// A line along one of the parent's reaches, or along the outflow of a lake.
#[derive(Clone, Debug)]
pub(super) struct Course {
    /// None for an outflow that is less than a stream.
    pub reach: Option<ReachId>,
    pub from_lake: Option<LakeId>,
    /// Whether the parent has cut its bed already.
    pub has_bed: bool,
    /// A position in the parent's cells.
    origin: Point,
    /// The size of the parent's cells there.
    pub cell_m: Point,
    seed: Seed,
    pub stations: Vec<Station>,
    /// The corners of all that its floodplain covers, in the parent's cells.
    bounds: [Point; 2],
}

impl Course {
    /// Where a point of the course lies in the parent's cells.
    #[inline]
    pub fn position(&self, at: Point) -> [f64; 2] {
        let along = |origin: f32, at: f32, cell_m: f32| f64::from(origin) + f64::from(at / cell_m);
        [along(self.origin.x, at.x, self.cell_m.x), along(self.origin.y, at.y, self.cell_m.y)]
    }

    fn on_parent(&self, at: Point) -> Point {
        let [x, y] = self.position(at);
        Point::new(x as f32, y as f32)
    }

    /// Whether it may shape a region of the parent's cells.
    pub fn reaches(&self, region: Region) -> bool {
        touches(self.bounds, region)
    }

    pub fn side_m(&self) -> f32 {
        (self.cell_m.x * self.cell_m.y).sqrt()
    }
}

fn touches([least, most]: [Point; 2], region: Region) -> bool {
    let (columns, rows) = (region.grown(1).columns(), region.grown(1).rows());
    most.x >= columns.start as f32
        && least.x <= columns.end as f32
        && most.y >= rows.start as f32
        && least.y <= rows.end as f32
}

/// The axes of the valleys that may shape a region of the parent's cells, upstream ones first.
pub(super) fn within(parent: &World, region: Region, seed: Seed) -> Vec<Valley> {
    let is_near = |line: &[Vertex]| {
        let widest_m = Hydraulics::width_m(line[line.len() - 1].discharge_m3s);
        let [width_m, height_m] = parent.frame.cell_size_m();
        let reach = REACH_WIDTHS * widest_m / width_m.min(height_m) as f32;
        touches(Point::bounds(line.iter().map(|it| it.at)), region.grown(reach as i32 + 2))
    };
    // The parent's own meanders only stand in for those that its cells cannot show, and stray from
    // its valleys. The reaches are the same without them.
    let World { frame, water, lakes, .. } = parent;
    let is_drawn = parent.config.rivers.meanders == Some(true);
    let plain = is_drawn.then(|| RiverNetwork::trace(frame, water, lakes, None));
    let rivers = plain.as_ref().unwrap_or(&parent.rivers);
    let reaches: Vec<_> = rivers.reaches().zip(lowering_m(parent, rivers)).collect();
    let near: Vec<_> = reaches.iter().filter(|((_, reach), _)| is_near(&reach.course)).collect();
    let of_reach = |&((id, reach), ref lowering_m): &((ReachId, &Reach), Vec<f32>)| {
        let line = profile(parent, reach, lowering_m);
        valley(parent, &line, Some(id), reach.from_lake, seed.derive("reach").nth(id.0 as u64))
    };
    let mut valleys: Vec<_> = parallel::map(&near, |reach| of_reach(reach));
    for (id, line) in spillways(parent).filter(|(_, line)| is_near(line)) {
        let line: Vec<_> = line.into_iter().map(|vertex| (vertex, LEAST_BANK_M)).collect();
        valleys.push(valley(
            parent,
            &line,
            None,
            Some(id),
            seed.derive("spillway").nth(id.0 as u64),
        ));
    }
    valleys
}

/// The winding axis of the valley along a line of vertices and banks.
fn valley(
    parent: &World,
    line: &[(Vertex, f32)],
    reach: Option<ReachId>,
    from_lake: Option<LakeId>,
    seed: Seed,
) -> Valley {
    let (size, origin) = (parent.frame.size(), line[0].0.at);
    let [width_m, height_m] = parent.frame.row_cell_size_m(size.xy(size.cell_at(origin)).1);
    let cell_m = Point::new(width_m as f32, height_m as f32);
    let station = |&(Vertex { at, surface_m, discharge_m3s }, bank_m): &(Vertex, f32)| {
        let at = Point::new((at.x - origin.x) * cell_m.x, (at.y - origin.y) * cell_m.y);
        Station { at, surface_m, discharge_m3s, bank_m, floor_m: 0.0 }
    };
    let stations: Vec<_> = line.iter().map(station).collect();
    let bounds = [origin; 2];
    let has_bed = reach.is_some_and(|id| has_bed(parent, &parent.rivers[id]));
    let mut course = Course { reach, from_lake, has_bed, origin, cell_m, seed, stations, bounds };
    let width_m = course.stations[course.stations.len() - 1].width_m();
    let widest_step_m = (width_m / 2.0).max(FINEST_SPACING_CELLS * course.side_m());
    // The steps in a bed are one cell long.
    let widest_step_m = if has_bed { course.side_m() / 2.0 } else { widest_step_m };
    let spacing_m;
    (course.stations, spacing_m) = evenly(&course.stations, widest_step_m);
    round_corners(&mut course.stations, (course.cell_m.y / spacing_m / 2.0) as usize);
    wind(&mut course, spacing_m, width_m);
    let room_m = room_m(parent, &course, spacing_m);
    for (station, [left_m, right_m]) in course.stations.iter_mut().zip(&room_m) {
        station.floor_m =
            (AXIS_SHARE * left_m.min(*right_m)).max(MARGIN_WIDTHS[0] * station.width_m());
    }

    let [least, most] = Point::bounds(course.stations.iter().map(|it| it.at));
    let reach = Point::new(1.0, 1.0) * (REACH_WIDTHS * width_m);
    course.bounds = [least - reach, most + reach].map(|corner| course.on_parent(corner));
    Valley { axis: course, room_m, channel: OnceLock::new() }
}

/// The same line in equal steps of at most `spacing_m`, and the length of those steps.
fn evenly(line: &[Station], spacing_m: f32) -> (Vec<Station>, f32) {
    let lengths: Vec<_> = line.array_windows().map(|[a, b]| (b.at - a.at).length()).collect();
    let length_m: f32 = lengths.iter().sum();
    let steps = ((length_m / spacing_m).ceil() as usize).max(1);
    let (mut segment, mut start_m, step_m) = (0, 0.0, length_m / steps as f32);
    let station = |step: usize| {
        let along_m = step as f32 * step_m;
        while segment + 1 < lengths.len() && start_m + lengths[segment] < along_m {
            (start_m, segment) = (start_m + lengths[segment], segment + 1);
        }
        let share = ((along_m - start_m) / lengths[segment].max(f32::MIN_POSITIVE)).min(1.0);
        line[segment].towards(&line[segment + 1], share)
    };
    ((0..steps).map(station).chain(line.last().copied()).collect(), step_m.max(1e-3))
}

fn round_corners(line: &mut [Station], rounds: usize) {
    let [x, y] = [|at: Point| at.x, |at: Point| at.y]
        .map(|axis| smoothed(line.iter().map(|it| axis(it.at)).collect(), rounds + 1));
    line.iter_mut().zip(x.into_iter().zip(y)).for_each(|(it, (x, y))| it.at = Point::new(x, y));
}

/// The direction of a line at a station, taken over `span` stations on each side.
fn heading(line: &[Station], at: usize, span: usize) -> Point {
    (line[(at + span).min(line.len() - 1)].at - line[at.saturating_sub(span)].at).unit()
}

/// Bends the axis around the spurs that the parent's cells are too coarse to show. Its ends stay.
fn wind(course: &mut Course, spacing_m: f32, width_m: f32) {
    let shortest_m = (SHORTEST_WINDING_WIDTHS * width_m).max(2.0 * spacing_m);
    let lengths_m =
        std::iter::successors(Some(LONGEST_WINDING_CELLS * course.side_m()), |m| Some(m / 2.0));
    for (octave, length_m) in lengths_m.take_while(|&length_m| length_m >= shortest_m).enumerate() {
        let (line, noise) = (course.stations.clone(), ValueNoise(course.seed.nth(octave as u64)));
        let (span, last) = (length_m / spacing_m, line.len() - 1);
        for at in 1..last {
            let taper = smoothstep(0.0, span, at.min(last - at) as f32);
            let swing = 2.0 * noise.at([f64::from(at as f32 / span), 0.0]) - 1.0;
            let across = heading(&line, at, span as usize / 2).perpendicular();
            let moved = line[at].at + across * (WINDING_SHARE * length_m * taper * swing);
            course.stations[at].at = moved;
        }
    }
}

fn is_dry(parent: &World, at: Point) -> bool {
    let size = parent.frame.size();
    size.contains(at) && parent.water.cover[size.cell_at(at)].is_land()
}

/// How far the river may wander to the left and to the right of each station: as far as it could
/// have cut into the parent's ground, and not far wherever it falls fast.
fn room_m(parent: &World, course: &Course, spacing_m: f32) -> Vec<[f32; 2]> {
    let (line, surface_m) = (&course.stations, &parent.water.surface_m);
    let room_m = |at: usize, side: f32| {
        let (here, width_m) = (&line[at], line[at].width_m());
        // It would otherwise reach ground where the river stands a bank higher or lower.
        let higher = line.partition_point(|it| it.surface_m > here.surface_m + here.bank_m);
        let lower = line.partition_point(|it| it.surface_m >= here.surface_m - here.bank_m);
        let upstream = if higher == 0 { usize::MAX } else { at.saturating_sub(higher) };
        let downstream =
            if lower == line.len() { usize::MAX } else { lower.saturating_sub(at + 1) };
        let most_m = (upstream.min(downstream) as f32 * spacing_m).min(ROOM_WIDTHS * width_m);

        let across = heading(line, at, 2).perpendicular() * side;
        let point = |away_m: f32| course.on_parent(here.at + across * away_m);
        let rise_m = |away_m: f32| surface_m.sample(point(away_m)) - surface_m.sample(point(0.0));
        let bluff_m =
            here.bank_m + rise_m(CUT_CELLS * course.side_m()).clamp(0.0, BLUFF_BANKS * here.bank_m);
        let is_low =
            |&away_m: &f32| rise_m(away_m).abs() <= bluff_m && is_dry(parent, point(away_m));
        let steps = (1..=ROOM_STEPS).map(|step| most_m * step as f32 / ROOM_STEPS as f32);
        steps.take_while(is_low).last().unwrap_or(0.0) * unresolved(width_m, course.side_m())
    };
    let [left, right] =
        [-1.0, 1.0].map(|side| smoothed((0..line.len()).map(|at| room_m(at, side)).collect(), 4));
    left.into_iter().zip(right).map(Into::into).collect()
}

/// One of the parent's reaches, or the outflow of a lake.
pub(super) struct Valley {
    pub axis: Course,
    /// By station of the axis.
    room_m: Vec<[f32; 2]>,
    /// It is worked out when a level first needs it, since most are too far away or too small.
    channel: OnceLock<Channel>,
}

/// A river that meanders across its valley.
pub(super) struct Channel {
    pub line: Course,
    pub oxbows: Vec<Course>,
}

impl Channel {
    pub fn lines(&self) -> impl Iterator<Item = &Course> {
        self.oxbows.iter().chain([&self.line])
    }
}

impl Valley {
    /// None if the river keeps to the axis: the parent shows its bends already, or they would be
    /// finer than the cells of this factor.
    pub fn channel(&self, factor: usize) -> Option<&Channel> {
        let (width_m, side_m) = (self.axis.stations.last()?.width_m(), self.axis.side_m());
        let shows = unresolved(width_m, side_m) > 0.0
            && width_m / side_m * factor as f32 >= LEAST_MEANDERING_CELLS;
        shows.then(|| self.channel.get_or_init(|| self.meander()))
    }

    fn meander(&self) -> Channel {
        let (axis, last) = (&self.axis.stations, self.axis.stations.len() - 1);
        let site = |(&Station { at, discharge_m3s, surface_m, .. }, &room_m): (&Station, _)| {
            meanders::Station { at, discharge_m3s, surface_m, room_m }
        };
        let sites: Vec<_> = axis.iter().zip(&self.room_m).map(site).collect();
        let Meanders { line, oxbows } =
            meanders::migrate(&sites, self.axis.seed.derive("meanders"));
        let station = |node: &Node| {
            let before = (node.along as usize).min(last - 1);
            let here = axis[before].towards(&axis[before + 1], node.along - before as f32);
            let [least_m, most_m] = MARGIN_WIDTHS.map(|widths| widths * here.width_m());
            Station {
                at: node.at,
                floor_m: (MARGIN_SHARE * here.floor_m).clamp(least_m, most_m),
                ..here
            }
        };
        let course = |nodes: &Vec<Node>| Course {
            stations: nodes.iter().map(station).collect(),
            ..self.axis
        };
        Channel { line: course(&line), oxbows: oxbows.iter().map(course).collect() }
    }
}

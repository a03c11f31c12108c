//! The smooth line down the middle of a wide river.

use rustc_hash::FxHashMap;

use super::{Site, numbered, stems::Stem};
use crate::{
    grid::{
        Cell, Point,
        filter::{Blend, linear},
    },
    hydro::{
        Cover, Hydraulics,
        meanders::{self, BELT_WIDTHS, Node, Station, heading, respaced},
    },
};

/// The points of an axis in one width of its length. They are never closer than a cell.
const POINTS_PER_WIDTH: f32 = 16.0;
/// The way of the cells is averaged over this many widths to each side, and no fewer points than
/// this, which takes out the stair steps of the eight directions.
const SMOOTHING_WIDTHS: f32 = 1.4;
const LEAST_SMOOTHING_POINTS: f32 = 3.5;
/// An axis runs on for this many widths beyond the rim, so that the river crosses it at full width,
/// and for this many into a larger river.
const BEYOND_RIM_WIDTHS: f32 = 2.5;
const INTO_RIVER_WIDTHS: f32 = 1.0;
/// A river follows a narrow arm of a lake or the sea for up to this many widths.
const LONGEST_ARM_WIDTHS: f32 = 12.0;
/// Its bed then runs on under the open water for up to this many.
const OFFSHORE_WIDTHS: usize = 3;
/// A floodplain stands up to this share of the width above its river, or this high if that is more.
const FLOODPLAIN_RISE_SHARE: f32 = 0.05;
const LEAST_FLOODPLAIN_RISE_M: f32 = 1.5;
/// Ground that lies this share of that rise below the river belongs to another valley.
const FLOODPLAIN_FALL_SHARE: f32 = 0.4;

/// A point of an axis.
#[derive(Clone, Copy)]
pub(super) struct AxisPoint {
    pub at: Point,
    /// The unit direction toward the right bank.
    pub right: Point,
    pub discharge_m3s: f32,
    /// The width that goes with that discharge.
    pub width_m: f32,
    /// The distance to the next point.
    pub spacing_m: f32,
    /// The surface and the uncarved height of the river's cells, this far down the valley.
    pub surface_m: f32,
    pub elevation_m: f32,
}

/// Two or more points, downstream.
pub(super) struct Axis {
    pub points: Vec<AxisPoint>,
}

impl Axis {
    /// A value for each point, averaged over so many widths to each side.
    pub fn smoothed<T: Blend>(&self, values: &[T], widths: f32) -> Vec<T> {
        let average = |(index, point): (usize, &AxisPoint)| {
            let radius = (widths * point.width_m / point.spacing_m).max(LEAST_SMOOTHING_POINTS);
            let (mut sum, mut total) = (values[index], 1.0);
            for away in 1..=radius as usize {
                let weight = (1.0 - (away as f32 / radius).powi(2)).powi(2);
                let pair = values[index.saturating_sub(away)]
                    + values[(index + away).min(values.len() - 1)];
                (sum, total) = (sum + pair * weight, total + 2.0 * weight);
            }
            sum * (1.0 / total)
        };
        self.points.iter().enumerate().map(average).collect()
    }

    /// A value for each point.
    pub fn map<T>(&self, value: impl FnMut(&AxisPoint) -> T) -> Vec<T> {
        self.points.iter().map(value).collect()
    }

    /// The axis along a line whose nodes count these points.
    fn along(site: &Site, line: &[Node], points: &[AxisPoint]) -> Self {
        let spacing_m = |along| {
            let width_m = Hydraulics::width_m(linear(points, along, |it| it.discharge_m3s));
            (width_m / POINTS_PER_WIDTH).max(site.cell_m())
        };
        let line = respaced(line, spacing_m);
        let point = |(index, &Node { at, along }): (usize, &Node)| {
            let discharge_m3s = linear(points, along, |it| it.discharge_m3s);
            AxisPoint {
                at,
                right: heading(&line, index).perpendicular(),
                discharge_m3s,
                width_m: Hydraulics::width_m(discharge_m3s),
                spacing_m: spacing_m(along),
                surface_m: linear(points, along, |it| it.surface_m),
                elevation_m: linear(points, along, |it| it.elevation_m),
            }
        };
        Self { points: line.iter().enumerate().map(point).collect() }
    }
}

/// The axis of a river, and those of its oxbows.
pub(super) fn draw(site: &Site, stem: &Stem) -> (Axis, Vec<Axis>) {
    let knots = knots(site, stem);
    let rough = Axis::along(site, &numbered(knots.iter().map(|knot| knot.at)), &knots);
    let smooth = rough.smoothed(&rough.map(|point| point.at), SMOOTHING_WIDTHS);
    let valley = Axis::along(site, &numbered(smooth.into_iter()), &rough.points);
    let Some(seed) = site.settings.meander_seed else { return (valley, Vec::new()) };

    let stations = valley.map(|point| Station {
        at: point.at,
        discharge_m3s: point.discharge_m3s,
        surface_m: point.surface_m,
        room_m: [-1.0, 1.0].map(|side| room_m(site, point, side)),
    });
    let meanders = meanders::migrate(&stations, seed.nth(stem.cells[0].index() as u64));
    let along = |line: &Vec<Node>| Axis::along(site, line, &valley.points);
    (along(&meanders.line), meanders.oxbows.iter().map(along).collect())
}

/// The middles of a river's cells, and the way on from each end. The direction is not yet set.
fn knots(site: &Site, stem: &Stem) -> Vec<AxisPoint> {
    let knot = |(&cell, &discharge_m3s): (&Cell, &f32)| AxisPoint {
        at: site.centre(cell),
        right: Point::default(),
        discharge_m3s,
        width_m: Hydraulics::width_m(discharge_m3s),
        spacing_m: site.cell_m(),
        surface_m: site.water.surface_m[cell],
        elevation_m: site.elevation_m[cell],
    };
    let mut knots: Vec<_> = stem.cells.iter().zip(&stem.discharge_m3s).map(knot).collect();
    let beyond = match stem.mouth {
        Some(mouth) => way_into(site, mouth, &knots),
        None => vec![straight_on(&knots, BEYOND_RIM_WIDTHS)],
    };
    extend(site, &mut knots, beyond, stem.mouth);
    knots.reverse();
    let before = match stem.source {
        Some(source) => way_into(site, source, &knots),
        None if enters_map(site, stem) => vec![straight_on(&knots, BEYOND_RIM_WIDTHS)],
        None => Vec::new(),
    };
    extend(site, &mut knots, before, stem.source);
    knots.reverse();
    knots
}

/// Adds points that lie on the water of a cell, or else at the height of the last knot.
fn extend(site: &Site, knots: &mut Vec<AxisPoint>, points: Vec<Point>, water: Option<Cell>) {
    let last = knots[knots.len() - 1];
    let surface_m = water.map_or(last.surface_m, |cell| site.water.surface_m[cell]);
    let elevation_m = last.elevation_m.min(surface_m);
    knots.extend(points.into_iter().map(|at| AxisPoint { at, surface_m, elevation_m, ..last }));
}

/// Whether a river starts with an inflow that is so near the rim that its water reaches it.
fn enters_map(site: &Site, stem: &Stem) -> bool {
    let (head, m3s) = (stem.cells[0], stem.discharge_m3s[0]);
    let reach_m = Hydraulics::width_m(m3s) / 2.0 + 2.0 * site.cell_m();
    2.0 * site.water.inflow_m3s(head) > m3s
        && rays(reach_m).into_iter().any(|ray| site.cell_at(site.centre(head) + ray).is_none())
}

/// The ways of some length in eight directions.
fn rays(length_m: f32) -> [Point; 8] {
    std::array::from_fn(|eighth| Point::heading(eighth as f32 / 8.0) * length_m)
}

/// The point so many widths on from the last knot, in the direction of the last width or so.
fn straight_on(knots: &[AxisPoint], widths: f32) -> Point {
    let last = knots[knots.len() - 1];
    let back = (last.width_m / last.spacing_m).max(LEAST_SMOOTHING_POINTS) as usize;
    let coming = last.at - knots[(knots.len() - 1).saturating_sub(back)].at;
    last.at + coming.unit() * (widths * last.width_m)
}

/// The way on from the last knot through a cell of other water, to where that is as wide as the river.
fn way_into(site: &Site, start: Cell, knots: &[AxisPoint]) -> Vec<Point> {
    let (cover, width_m) = (site.water.cover[start], knots[knots.len() - 1].width_m);
    let shortest = || vec![site.centre(start), straight_on(knots, INTO_RIVER_WIDTHS)];
    if !matches!(cover, Cover::Lake | Cover::Sea) {
        return shortest();
    }
    let is_water = |point| site.cell_at(point).is_none_or(|cell| site.water.cover[cell] == cover);
    let rays = rays(width_m);
    let is_open =
        |at: Point| rays.iter().all(|&ray| is_water(at + ray * 0.5) && is_water(at + ray * 0.25));
    let (mut front, mut from) = (vec![start], FxHashMap::from_iter([(start, None)]));
    for _ in 0..(LONGEST_ARM_WIDTHS * width_m / site.cell_m()) as usize {
        if let Some(&open) = front.iter().find(|&&cell| is_open(site.centre(cell))) {
            let back = std::iter::successors(Some(open), |cell| from[cell]);
            let mut way: Vec<_> = back.map(|cell| site.centre(cell)).collect();
            way.reverse();
            let ahead = (site.centre(open) - knots[knots.len() - 1].at).unit() * width_m;
            let onward = (1..=OFFSHORE_WIDTHS).map(|it| site.centre(open) + ahead * it as f32);
            way.extend(onward.take_while(|&at| is_open(at)));
            return way;
        }
        for cell in std::mem::take(&mut front) {
            for (_, next) in site.frame.size().neighbours(cell) {
                if site.water.cover[next] == cover && !from.contains_key(&next) {
                    from.insert(next, Some(cell));
                    front.push(next);
                }
            }
        }
    }
    shortest()
}

/// How far the floodplain reaches to one side. Other water and the rim end it a width early.
fn room_m(site: &Site, point: &AxisPoint, side: f32) -> f32 {
    let rise_m = (FLOODPLAIN_RISE_SHARE * point.width_m).max(LEAST_FLOODPLAIN_RISE_M);
    let heights_m = -FLOODPLAIN_FALL_SHARE * rise_m..rise_m.min(site.max_depth_m() / 2.0);
    let mut room_m = 0.0;
    while room_m < (BELT_WIDTHS + 1.0) * point.width_m {
        match site.cell_at(point.at + point.right * (side * room_m)).filter(|&it| site.is_dry(it)) {
            None => return (room_m - point.width_m).max(0.0),
            Some(cell) if !heights_m.contains(&(site.water.surface_m[cell] - point.surface_m)) => {
                break;
            }
            Some(_) => room_m += point.spacing_m,
        }
    }
    room_m
}

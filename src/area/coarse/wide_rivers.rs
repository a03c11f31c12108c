//! Gives the rivers that are wider than a plot their other lanes, their slack edges and their islands.
//!
//! The survey says where the water is and how it moves. The nearest course says whose it is, and how
//! far down the river, which keeps each current going downstream.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    claims::{Claim, Claims, Order, WET_SHARE},
    courses::{Course, SPACING},
    layout::{between, middle, spot_under},
    plots::{CoarseGrid, Plot, stride},
};
use crate::{
    grid::{Cell, Direction, Point, Region},
    seed::Seed,
};

/// A river's water is sought up to this many widths and plots from its line. One that the world
/// itself shows can be much wider than its discharge says.
const REACH_WIDTHS: f32 = 0.7;
const SHOWN_REACH_WIDTHS: f32 = 1.5;
const REACH_PLOTS: f32 = 1.0;
/// The line is taken in straight pieces of this many widths.
const PIECE_WIDTHS: f32 = 0.25;
/// Water by a bank is slack if it has less than this share of the greatest speed within half a width.
const SLACK_SHARE: f32 = 0.45;
/// Slower water has no direction of its own.
const LEAST_SPEED_MS: f32 = 0.02;
/// What a step over a sector's border takes off the cosine by which it is chosen. Each such step is
/// an arm on the world map.
const CROSSING_PENALTY: f32 = 0.35;
/// Water that has nowhere to go is still. That can stop the water above it, so many times over.
const SETTLING_ROUNDS: usize = 4;

/// A river of this many plots has room for an island with a channel on each side.
const ISLAND_RIVER_PLOTS: f32 = 4.5;
/// There is an island on this share of stretches that are so many widths long.
const ISLAND_CHANCE: f32 = 0.7;
const ISLAND_STRETCH_WIDTHS: f32 = 7.0;
/// An island's half length and half width, and its distance from the line, in widths.
const ISLAND_RADII: [f32; 2] = [0.8, 0.16];
const ISLAND_OFFSET: f32 = 0.2;

/// Where a plot lies by the nearest course.
#[derive(Clone, Copy)]
struct Fit<'a> {
    course: &'a Course,
    station: usize,
    /// In plots: down the course, to the right of its line, and beyond its nominal bank.
    along: f32,
    right: f32,
    beyond: f32,
    is_wet: bool,
}

pub fn widen(grid: &mut CoarseGrid, courses: &[Course], claims: &mut Claims) {
    let near = fits(grid, courses);
    let mut fits = near.clone();
    fits.retain(|_, fit| fit.is_wet);
    let is_free = |plot: &Cell| !claims.plots.contains_key(plot) && is_island(grid, &fits, *plot);
    let islands: BTreeSet<_> = fits.keys().copied().filter(is_free).collect();
    // A river widens to pass an island, or the lesser channel would be broken.
    let channels: BTreeSet<_> = islands.iter().flat_map(|&it| grid.layout.around(it, 1)).collect();
    fits.extend(channels.iter().filter_map(|plot| Some((*plot, *near.get(plot)?))));

    let mut lanes = BTreeMap::new();
    for (&plot, fit) in &fits {
        let order = Order::at(fit.course, fit.along);
        // A tributary's line goes on to the middle of the river, but its water ends at the bank.
        let is_swallowed = |claim: &Claim| {
            claim.channel.river != fit.course.river && claim.order < order && fit.beyond < 0.0
        };
        match claims.plots.get(&plot) {
            Some(claim) if !is_swallowed(claim) => continue,
            None if islands.contains(&plot) => continue,
            None if !channels.contains(&plot) && is_slack(grid, &fits, plot) => {}
            _ => _ = lanes.insert(plot, flow(grid, plot, fit)),
        }
        claims.plots.insert(plot, Claim::new(grid, fit.course, fit.station, plot, order));
    }
    grid.islands = islands;
    let flowing = claims.plots.iter().filter(|(_, claim)| claim.channel.next.is_some());
    let mut flowing: BTreeSet<_> = flowing.map(|it| *it.0).chain(lanes.keys().copied()).collect();
    for _ in 0..SETTLING_ROUNDS {
        let next = |(&plot, &flow)| (plot, best_step(grid, claims, &flowing, plot, flow));
        for (plot, next) in Vec::from_iter(lanes.iter().map(next)) {
            claims.plots.entry(plot).and_modify(|claim| claim.channel.next = next);
            if next.is_none() {
                flowing.remove(&plot);
            }
        }
    }
}

/// The plots near wide rivers, each with the course whose bank is nearest.
fn fits<'a>(grid: &CoarseGrid, courses: &'a [Course]) -> BTreeMap<Cell, Fit<'a>> {
    let mut fits: BTreeMap<Cell, Fit> = BTreeMap::new();
    let is_surveyed = |plot: Cell| grid.ground[plot].river_share >= WET_SHARE;
    let widths = if grid.world.current.is_some() { SHOWN_REACH_WIDTHS } else { REACH_WIDTHS };
    for course in courses {
        let (stations, last) = (&course.stations, course.stations.len() - 1);
        let length = ((PIECE_WIDTHS * stations[last].width).max(1.0) / SPACING) as usize;
        for first in (0..last).step_by(length).filter(|&it| stations[it].is_wide()) {
            let (from, end) = (stations[first], last.min(first + length));
            let (piece, reach) =
                (between(from.at, stations[end].at), widths * from.width + REACH_PLOTS);
            let (x, y) = spot_under(from.at);
            // A block's zoom can lose a river that grazes its rim. It then has its nominal width.
            let mut own = grid.layout.plots_in(Region { x, y, width: 1, height: 1 }.grown(1));
            let has_bed = own.any(is_surveyed);
            let near = Region { x, y, width: 1, height: 1 }.grown((reach + piece.length()) as i32);
            for plot in grid.layout.plots_in(near).filter(|&plot| grid.plots[plot] == Plot::Dry) {
                let centre = between(from.at, middle(grid.layout.spot(plot)));
                let (share, away) = centre.project(Point::default(), piece);
                let beyond = away.length() - from.width / 2.0;
                if away.length() <= reach && fits.get(&plot).is_none_or(|it| beyond < it.beyond) {
                    let station = first + (share * (end - first) as f32) as usize;
                    let along = first as f32 * SPACING + centre.dot(piece.unit());
                    let right = piece.unit().cross(centre);
                    let is_wet = is_surveyed(plot) || beyond < 0.0 && !has_bed;
                    fits.insert(plot, Fit { course, station, along, right, beyond, is_wet });
                }
            }
        }
    }
    fits
}

/// A zoom's river has one channel, so islands are bars that are drawn along its line.
fn is_island(grid: &CoarseGrid, fits: &BTreeMap<Cell, Fit>, plot: Cell) -> bool {
    let Fit { course, along, right, .. } = fits[&plot];
    let width = course.stations[course.stations.len() / 2].width;
    let stretches = along / (ISLAND_STRETCH_WIDTHS * width);
    let seed = Seed(grid.world.config.world.seed).derive("islands").nth(course.rank.reach.0 as u64);
    let seed = seed.nth(stretches as u64);
    let down = (stretches.fract() - 0.5 - 0.3 * seed.nth(0).signed()) * ISLAND_STRETCH_WIDTHS;
    let across = right / width - ISLAND_OFFSET.copysign(seed.nth(1).signed());
    width >= ISLAND_RIVER_PLOTS
        && seed.nth(2).unit() < ISLAND_CHANCE
        && Point::new(down / ISLAND_RADII[0], across / ISLAND_RADII[1]).length() < 1.0
        && grid.beside(plot).all(|(_, other)| fits.contains_key(&other))
}

fn is_slack(grid: &CoarseGrid, fits: &BTreeMap<Cell, Fit>, plot: Cell) -> bool {
    let speed_ms = |plot: Cell| grid.ground[plot].velocity_ms.length();
    let Fit { course, station, .. } = fits[&plot];
    let around = grid.layout.around(plot, (course.stations[station].width / 2.0).ceil() as usize);
    grid.beside(plot).any(|(_, it)| grid.plots[it] == Plot::Dry && !fits.contains_key(&it))
        && speed_ms(plot) < SLACK_SHARE * around.map(speed_ms).fold(0.0, f32::max)
}

/// The direction of a plot's water.
fn flow(grid: &CoarseGrid, plot: Cell, fit: &Fit) -> Point {
    let velocity_ms = grid.ground[plot].velocity_ms;
    let is_moving = velocity_ms.length() > LEAST_SPEED_MS;
    if is_moving { velocity_ms } else { fit.course.descent(fit.station).0 }.unit()
}

/// The neighbour further down the river that lies most nearly the way of the flow.
fn best_step(
    grid: &CoarseGrid,
    claims: &Claims,
    flowing: &BTreeSet<Cell>,
    plot: Cell,
    flow: Point,
) -> Option<Cell> {
    let is_wet = |it: &Cell| grid.plots[*it].is_lake_or_sea() || claims.plots.contains_key(it);
    let scored = |(direction, next): (Direction, Cell)| {
        let (x, y) = direction.offset();
        let cosine = flow.dot(Point::new(x as f32, y as f32)) / stride(direction);
        let is_below = match claims.plots.get(&next) {
            Some(other) => flowing.contains(&next) && other.order > claims.plots[&plot].order,
            None => grid.plots[next].is_lake_or_sea() && cosine > 0.0,
        };
        let is_open = grid.flanks(plot, direction).is_none_or(|it| it.iter().any(is_wet));
        let crosses = f32::from(grid.border_crossed(plot, direction).is_some());
        (is_below && is_open).then_some((cosine - CROSSING_PENALTY * crosses, next))
    };
    let best = grid.line_steps(plot).filter_map(scored).max_by(|a, b| a.0.total_cmp(&b.0));
    best.map(|(_, next)| next)
}

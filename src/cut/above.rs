//! A course from above: a chain of convex regions between two banks.

use std::f32::consts::TAU;

use super::{
    Course, STATION_LENGTH, Station, UNITS_PER_M,
    entities::{SceneBuilder, falling_speed, look, rounded, shaped},
};
use crate::{
    hydro::DropKind,
    physics::{
        Bounds, Polygon, Vec2, Vec3,
        text::{Component, Entity},
    },
    seed::Seed,
};

/// The widths that a channel is drawn with. To the land's scale it would be too thin to swim in.
const CHANNEL_WIDTHS: [f32; 2] = [130.0, 260.0];
/// The regions that each station is divided into, so that bends are round.
const PIECES: usize = 4;
/// A course of more stations would have too many regions if they were divided into lanes.
const MOST_WITH_LANES: usize = 75;
/// The thickness of the hidden walls along the banks, in scene units.
const BANK_THICKNESS: f32 = 24.0;
/// Just under the usual layer, which the drops have.
const WATER_LAYER: f32 = 29.0;
/// A shorter piece of shore, in scene units, gets no wall, as no body could pass through it.
const LEAST_BANK_LENGTH: f32 = 4.0;
/// In stations, the least distance to the knot before last. A right angle leaves √2.
const LEAST_TURN_SPACE: f32 = 1.4;
/// In stations, the least distance to any earlier knot, which keeps land between two bends.
const LEAST_CHANNEL_SPACE: f32 = 1.1;
/// Rocks are drawn over the water, and trees over the rocks.
const ROCK_LAYER: f32 = 40.0;
const TREE_LAYER: f32 = 50.0;
/// The land shown around a channel, in scene units.
const CAMERA_MARGIN: f32 = 60.0;
/// The chance of a tree behind each piece of bank, which leaves gaps in the row.
const TREE_CHANCE: f32 = 0.4;

/// A line across the water.
#[derive(Clone, Copy)]
struct Section {
    left: Vec2,
    right: Vec2,
}

impl Section {
    fn middle(self) -> Vec2 {
        self.left.midpoint(self.right)
    }

    /// One of `count` equal parts of it, from the left.
    fn lane(self, index: usize, count: usize) -> Self {
        let edge = |index: usize| self.left.lerp(self.right, index as f32 / count as f32);
        Self { left: edge(index), right: edge(index + 1) }
    }

    fn downstream(self) -> Vec2 {
        (self.right - self.left).perp().normalize_or_zero()
    }
}

pub fn build(course: &Course) -> Vec<Entity> {
    let sections = sections(course);
    let mut scene = SceneBuilder::default();
    scene.entities.push(Entity::new("Meadow").with(Component::new("scene_2d").with("view", "top")));
    for (index, pair) in sections.windows(2).enumerate() {
        let station = &course.stations[index / PIECES];
        let lanes = station.lanes_ms.as_ref().filter(|_| course.stations.len() <= MOST_WITH_LANES);
        let speeds_ms = lanes.map_or(std::slice::from_ref(&station.velocity_ms), |it| it);
        for (lane, speed_ms) in speeds_ms.iter().enumerate() {
            let [from, to] = [pair[0], pair[1]].map(|it| it.lane(lane, speeds_ms.len()));
            let flow = (to.middle() - from.middle()).normalize_or_zero() * speed_ms * UNITS_PER_M;
            let water = shaped("water_2d", &[from.left, from.right, to.right, to.left]);
            let water = water.with("flow", rounded(flow)).with("layer", WATER_LAYER);
            scene.add("Stretch", None, [water, station.origin.clone()]);
        }
    }
    for (index, station) in course.stations.iter().enumerate() {
        if let Some((kind, height)) = course.drop_after(index) {
            let around = [0, 1, 2].map(|offset| sections[(index + 1) * PIECES + offset - 1]);
            let speed = station.velocity_ms * UNITS_PER_M;
            add_drop(&mut scene, around, kind, height, speed, Seed(index as u64));
        }
    }

    let all_water = if course.across.is_none() {
        extend_ends(&mut scene, course, &sections)
    } else {
        sections.clone()
    };

    let middles: Vec<_> = sections.iter().map(|section| section.middle()).collect();
    let last = middles.len() - 1;
    for (index, aside) in [(2, 0.3), (3, 0.7), (4, 0.45)] {
        let Section { left, right } = sections[index];
        scene.floating_crate(left.lerp(right, aside), Vec2::splat(36.0));
    }
    let route: Vec<_> = middles[..last].iter().copied().skip(PIECES).step_by(PIECES).collect();
    scene.swimmer(middles[1], Vec2::splat(32.0), &route, middles[last - 1]);

    // Anticlockwise round the water: down the right bank, then back up the left.
    let shore: Vec<_> =
        sections.iter().map(|s| s.right).chain(sections.iter().rev().map(|s| s.left)).collect();
    for (index, (&a, &b)) in shore.iter().zip(shore.iter().cycle().skip(1)).enumerate() {
        let outward = -(b - a).perp().normalize_or_zero();
        if a.distance(b) > LEAST_BANK_LENGTH {
            let thickness = outward * BANK_THICKNESS;
            scene.solid("Bank", &[a, b, b + thickness, a + thickness], look("hidden", 0.0));
        }
        add_tree(&mut scene, &all_water, a, outward, Seed(index as u64));
    }
    scene.entities
}

/// Sections along a smooth line through the stations, [`PIECES`] for each and one to close.
fn sections(course: &Course) -> Vec<Section> {
    let (stations, scale) = (&course.stations, course.land_scale());
    let widest_m = stations.iter().map(|station| station.width_m).fold(0.0, f32::max);
    let width = |station: &Station| match course.across {
        Some(_) => (station.width_m * scale).max(CHANNEL_WIDTHS[0]),
        None => (CHANNEL_WIDTHS[1] * station.width_m / widest_m).max(CHANNEL_WIDTHS[0]),
    };
    // Each knot is a position and a width. A channel's are evenly spaced, whatever its cells.
    let mut knots = vec![Vec2::ZERO.extend(width(&stations[0]))];
    let mut step = Vec2::X * STATION_LENGTH;
    for pair in stations.windows(2) {
        let apart = (pair[1].at_m - pair[0].at_m) * scale;
        step = if course.across.is_some() {
            apart
        } else {
            clear_step(&knots, apart.try_normalize().map_or(step, |way| way * STATION_LENGTH))
        };
        knots.push((knots[knots.len() - 1].truncate() + step).extend(width(&pair[1])));
    }
    // A lake closes at its ends, and a channel runs on.
    let taper = if course.across.is_some() { -0.5 } else { 1.0 };
    let beyond =
        |end: usize, inner: usize| (2.0 * knots[end] - knots[inner]).with_z(knots[end].z * taper);
    let knots = [&[beyond(0, 1)], &knots[..], &[beyond(knots.len() - 1, knots.len() - 2)]].concat();

    let section = |index: usize| {
        // A quadratic B-spline, whose span for each station runs between the midpoints beside it.
        let span = (index / PIECES).min(stations.len() - 1);
        let along = (index - span * PIECES) as f32 / PIECES as f32;
        let [before, here, after] = [0, 1, 2].map(|offset| knots[span + offset]);
        let (a, b) =
            (before.midpoint(here).lerp(here, along), here.lerp(here.midpoint(after), along));
        let (point, leftward) = (a.lerp(b, along), (b - a).truncate().perp().normalize_or(Vec2::Y));
        let half = course.across.unwrap_or(leftward) * point.z / 2.0;
        let middle = point.truncate();
        Section { left: (middle + half).round(), right: (middle - half).round() }
    };
    (0..=stations.len() * PIECES).map(section).collect()
}

/// The step nearest to `wanted` that neither doubles back nor runs into the channel so far, as a
/// cave stream under its own river would from above.
fn clear_step(knots: &[Vec3], wanted: Vec2) -> Vec2 {
    let [earlier @ .., last] = knots else { return wanted };
    let is_clear = |&step: &Vec2| {
        let apart = |knot: &Vec3| knot.truncate().distance(last.truncate() + step);
        let mut spaces = earlier.iter().rev().map(|knot| apart(knot) / STATION_LENGTH);
        spaces.next().is_none_or(|space| space > LEAST_TURN_SPACE)
            && spaces.all(|space| space > LEAST_CHANNEL_SPACE)
    };
    let turned =
        |sixteenths: i8| Vec2::from_angle(f32::from(sixteenths) * TAU / 16.0).rotate(wanted);
    let turns = (0..=8).flat_map(|sixteenths| [sixteenths, -sixteenths]);
    turns.map(turned).find(is_clear).unwrap_or(wanted)
}

/// A sheet of falling water over the channel, longer under a higher drop, between ledges of rock.
fn add_drop(
    scene: &mut SceneBuilder,
    [before, line, after]: [Section; 3],
    kind: DropKind,
    height: f32,
    speed: f32,
    seed: Seed,
) {
    let (along, length) = (line.downstream(), (24.0 + 3.4 * height.sqrt()).min(130.0));
    let half = along * length / 2.0;
    let corner = |bank: Vec2, toward: Vec2| {
        bank.lerp(toward, (length / 2.0 / along.dot(toward - bank).abs()).min(1.0))
    };
    let corners = [
        corner(line.left, before.left),
        corner(line.right, before.right),
        corner(line.right, after.right),
        corner(line.left, after.left),
    ];
    let flow = along * Vec2::new(speed, falling_speed(height)).length();
    scene.sheet(kind, &corners, flow, Vec3::new(0.04, 0.36, 0.52));

    let rocks = if kind == DropKind::Waterfall { 4 } else { 1 };
    for (bank, outward, seed) in [(line.left, along.perp(), 0), (line.right, -along.perp(), 1)]
        .map(|(bank, outward, side)| (bank, outward, seed.nth(side)))
    {
        let (mut away, mut radius) = (-10.0, 0.5 * length + 4.0);
        for seed in (0..rocks).map(|rock| seed.nth(rock)) {
            let centre = bank + outward * (away + 0.7 * radius) + half * 0.5 * (seed.unit() - 0.5);
            add_rock(scene, centre, along * radius, seed);
            (away, radius) = (away + 1.1 * radius, 0.72 * radius);
        }
    }
}

/// A boulder that reaches about `radius` ahead and behind, and less to the sides.
fn add_rock(scene: &mut SceneBuilder, centre: Vec2, radius: Vec2, seed: Seed) {
    let round = [(1.0, 0.0), (0.7, 0.6), (0.0, 0.8), (-0.7, 0.6)];
    let corners = round.map(Vec2::from).into_iter().flat_map(|corner| [corner, -corner]);
    let corners = (0..).zip(corners).map(|(index, corner)| {
        centre + radius.rotate(corner) * (0.8 + 0.35 * seed.nth(index).unit())
    });
    let rock = shaped("look_2d", &corners.collect::<Vec<_>>()).with("style", "rock");
    scene.add("Rock", None, [rock.with("layer", ROCK_LAYER)]);
}

/// Carries a channel on from both its ends to beyond the picture, and points the camera between.
/// Returns the sections with the new ends.
fn extend_ends(scene: &mut SceneBuilder, course: &Course, sections: &[Section]) -> Vec<Section> {
    let shown =
        Bounds::around(sections.iter().flat_map(|s| [s.left, s.right])).grown(CAMERA_MARGIN);
    let camera = Component::new("camera_2d").with("size", shown.size());
    scene.add("Camera", Some(shown.centre()), [camera]);
    let (last_section, last_station) = (sections.len() - 1, course.stations.len() - 1);
    let ends = [(0, 0, -1.0), (last_section, last_station, 1.0)];
    let [first, last] = ends.map(|(section, station, downstream)| {
        let Section { left, right } = sections[section];
        let along = sections[section].downstream();
        let away = along * downstream * shown.size().max_element();
        let flow = along * course.stations[station].velocity_ms * UNITS_PER_M;
        let water = shaped("water_2d", &[left, right, right + away, left + away]);
        scene.add("Beyond", None, [water.with("flow", rounded(flow)).with("layer", WATER_LAYER)]);
        Section { left: left + away, right: right + away }
    });
    [&[first], sections, &[last]].concat()
}

/// Now and then, a tree back from the bank, where it hides no water.
fn add_tree(scene: &mut SceneBuilder, sections: &[Section], bank: Vec2, outward: Vec2, seed: Seed) {
    let size = 110.0 + 90.0 * seed.nth(0).unit();
    let at = bank + outward * (0.5 * size + 20.0 + 260.0 * seed.nth(1).unit());
    let is_near = |pair: &[Section]| {
        Polygon::hull(pair.iter().flat_map(|section| [section.left, section.right]))
            .contains(at, 0.5 * size)
    };
    if seed.nth(2).unit() < TREE_CHANCE && !sections.windows(2).any(is_near) {
        scene.tree(Bounds::centred(at, Vec2::splat(size)), TREE_LAYER);
    }
}

//! A river from above: a chain of regions between two banks, with its drops, caves and crossings.

use super::{
    CRATE_SIZE, Land, SWIMMER_SIZE, WATER_LAYER, add_banks,
    sections::{PIECES, Section, sections},
};
use crate::{
    cut::{
        Course, Crossing, Station, UNITS_PER_M,
        entities::{SceneBuilder, boulder, climbable, falling_speed, look},
    },
    hydro::DropKind,
    physics::{
        Bounds, Polygon, Vec2, Vec3,
        scene::{Biome, Style, View},
        text::Entity,
    },
    seed::Seed,
};

/// A course of more stations would have too many regions if they were divided into lanes.
const MOST_WITH_LANES: usize = 75;
/// Rocks are drawn over the water, and bridges over those who swim under them.
const ROAD_LAYER: f32 = 1.0;
const ROCK_LAYER: f32 = 40.0;
const BRIDGE_LAYER: f32 = 55.0;
/// In scene units.
const BRIDGE_WIDTH: f32 = 92.0;
const BRIDGE_OVERHANG: f32 = 48.0;
const ROAD_WIDTH: f32 = 70.0;
const MAX_ROAD_LENGTH: f32 = 1500.0;
const STEPPING_STONE_RADIUS: f32 = 14.0;
/// A cave reaches this far back from the water, to walls of boulders of about this radius.
const CAVE_MARGIN: f32 = 150.0;
const CAVE_WALL_RADIUS: f32 = 74.0;

pub fn channel(course: &Course) -> Vec<Entity> {
    let (sections, mut scene) = (sections(course), SceneBuilder::new(course.setting, View::Top));
    add_stretches(&mut scene, course, &sections);
    for (index, station) in course.stations.iter().enumerate() {
        if let Some((kind, height)) = course.drop_after(index) {
            let around = [0, 1, 2].map(|offset| sections[(index + 1) * PIECES + offset - 1]);
            add_drop(&mut scene, around, kind, height, station, Seed(index as u64));
        }
    }
    let all_water = extend_ends(&mut scene, course, &sections);

    let middles: Vec<_> = sections.iter().map(|section| section.middle()).collect();
    let last = middles.len() - 1;
    for (index, aside) in [(2, 0.3), (3, 0.7), (4, 0.45)] {
        let Section { left, right } = sections[index];
        scene.floating_crate(left.lerp(right, aside), CRATE_SIZE);
    }
    let route: Vec<_> = middles[..last].iter().copied().skip(PIECES).step_by(PIECES).collect();
    scene.swimmer(middles[1], SWIMMER_SIZE, &route, middles[last - 1]);

    // Anticlockwise round the water: down the right bank, then back up the left.
    let ring = sections.iter().map(|it| it.right).chain(sections.iter().rev().map(|it| it.left));
    let shore: Vec<_> = ring.clone().zip(ring.cycle().skip(1)).map(<[Vec2; 2]>::from).collect();
    add_banks(&mut scene, &shore);

    let outlines = all_water.windows(2).map(|pair| Polygon::hull(pair[0].to(pair[1])));
    let mut land = Land::around(outlines.collect());
    for (index, station) in course.stations.iter().enumerate() {
        if let Some(crossing) = station.crossing {
            add_crossing(&mut scene, &mut land, sections[index * PIECES + PIECES / 2], crossing);
        }
    }
    add_caves(&mut scene, &mut land, course, &all_water);
    land.add_plants(&mut scene, &shore);
    scene.entities
}

fn add_stretches(scene: &mut SceneBuilder, course: &Course, sections: &[Section]) {
    for (index, pair) in sections.windows(2).enumerate() {
        let station = &course.stations[index / PIECES];
        let lanes = station.lanes_ms.as_ref().filter(|_| course.stations.len() <= MOST_WITH_LANES);
        let speeds_ms = lanes.map_or(std::slice::from_ref(&station.velocity_ms), |it| it);
        for (lane, speed_ms) in speeds_ms.iter().enumerate() {
            let [from, to] = [pair[0], pair[1]].map(|it| it.lane(lane, speeds_ms.len()));
            let flow = (to.middle() - from.middle()).normalize_or_zero() * speed_ms * UNITS_PER_M;
            let water = scene.water(&from.to(to), flow, station.is_underground);
            scene.add("Stretch", None, [water.with("layer", WATER_LAYER), station.origin.clone()]);
        }
    }
}

/// A sheet of falling water over the channel, longer under a higher drop, between ledges of rock.
fn add_drop(
    scene: &mut SceneBuilder,
    [before, line, after]: [Section; 3],
    kind: DropKind,
    height: f32,
    above: &Station,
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
    let flow = along * Vec2::new(above.velocity_ms * UNITS_PER_M, falling_speed(height)).length();
    scene.sheet(kind, &corners, flow, Vec3::new(0.04, 0.36, 0.52), above.is_underground);

    let rocks = if kind == DropKind::Waterfall { 4 } else { 1 };
    for (bank, outward, seed) in [(line.left, along.perp(), 0), (line.right, -along.perp(), 1)]
        .map(|(bank, outward, side)| (bank, outward, seed.nth(side)))
    {
        let (mut away, mut radius) = (-10.0, 0.5 * length + 4.0);
        for seed in (0..rocks).map(|rock| seed.nth(rock)) {
            let centre = bank + outward * (away + 0.7 * radius) + half * 0.5 * (seed.unit() - 0.5);
            scene.prop(
                "Rock",
                &boulder(centre, along * radius, seed),
                look(Style::Rock, ROCK_LAYER),
            );
            (away, radius) = (away + 1.1 * radius, 0.72 * radius);
        }
    }
}

/// Carries a channel on from both its ends to beyond the picture. Returns the sections with the new
/// ends.
fn extend_ends(scene: &mut SceneBuilder, course: &Course, sections: &[Section]) -> Vec<Section> {
    let length = Bounds::around(sections.iter().flat_map(|it| [it.left, it.right])).size().length();
    let (last_section, last_station) = (sections.len() - 1, course.stations.len() - 1);
    let ends = [(0, 0, -1.0), (last_section, last_station, 1.0)];
    let [first, last] = ends.map(|(section, station, downstream)| {
        let (end, station) = (sections[section], &course.stations[station]);
        let away = end.downstream() * downstream * length;
        let beyond = Section { left: end.left + away, right: end.right + away };
        let flow = end.downstream() * station.velocity_ms * UNITS_PER_M;
        let water = scene.water(&end.to(beyond), flow, station.is_underground);
        scene.add("Beyond", None, [water.with("layer", WATER_LAYER)]);
        beyond
    });
    [&[first], sections, &[last]].concat()
}

/// A bridge or stepping stones on this line, and a road from each bank.
fn add_crossing(scene: &mut SceneBuilder, land: &mut Land, line: Section, crossing: Crossing) {
    let strip = |Section { left, right }: Section, width: f32| {
        let half = line.downstream() * width / 2.0;
        [left - half, right - half, right + half, left + half]
    };
    let leftward = line.downstream().perp();
    let ends = [(line.left, leftward), (line.right, -leftward)].map(|(bank, outward)| {
        let start = bank + outward * (BRIDGE_OVERHANG + ROAD_WIDTH);
        (bank, land.reach(start, outward, MAX_ROAD_LENGTH, ROAD_WIDTH))
    });
    let roads = match crossing {
        Crossing::Ford => {
            let count = (line.left.distance(line.right) / (3.0 * STEPPING_STONE_RADIUS)) as u64;
            for stone in 0..count {
                let at = line.left.lerp(line.right, (stone as f32 + 0.5) / count as f32);
                let corners =
                    boulder(at, line.downstream() * STEPPING_STONE_RADIUS * 1.3, Seed(stone));
                scene.prop("Ford", &corners, look(Style::Rock, ROCK_LAYER));
            }
            vec![(ends[0].1, ends[1].1)]
        }
        Crossing::Bridge { is_stone, .. } => {
            let deck = climbable(&strip(line.widened(BRIDGE_OVERHANG), BRIDGE_WIDTH));
            let look = look(if is_stone { Style::Arch } else { Style::Bridge }, BRIDGE_LAYER);
            scene.add("Bridge", None, [deck.with("solid", false), look]);
            ends.to_vec()
        }
    };
    for (left, right) in roads {
        let corners = strip(Section { left, right }, ROAD_WIDTH);
        scene.prop("Road", &corners, look(Style::Road, ROAD_LAYER));
        land.keep_clear(Polygon::hull(corners));
    }
}

/// A floor beside the water that is underground, between walls of rock.
fn add_caves(scene: &mut SceneBuilder, land: &mut Land, course: &Course, all_water: &[Section]) {
    let (stations, palette) = (&course.stations, Biome::Cave.palette());
    let is_underground = |piece: usize| {
        stations[(piece.saturating_sub(1) / PIECES).min(stations.len() - 1)].is_underground
    };
    for (piece, pair) in all_water.windows(2).enumerate().filter(|it| is_underground(it.0)) {
        let floor = pair[0].widened(CAVE_MARGIN).to(pair[1].widened(CAVE_MARGIN));
        if course.setting.biome != Biome::Cave {
            scene.prop("Cave", &floor, look(Style::Cave, 0.0).with("color", palette.land));
            land.keep_clear(Polygon::hull(floor));
        }
        if piece % PIECES == PIECES / 2 {
            let side = piece / PIECES % 2;
            scene.glow(pair[0].widened(0.3 * CAVE_MARGIN).to(pair[1])[side]);
        }
        // A lintel hides the edge of the dark where the water comes out.
        if !is_underground(piece + 1) {
            for (index, share) in (0..).zip([0.0, 1.0, 0.25, 0.75, 0.5]) {
                let (at, along) = (pair[1].left.lerp(pair[1].right, share), pair[1].downstream());
                let corners = boulder(at, along * 0.75 * CAVE_WALL_RADIUS, Seed(index));
                scene.prop(
                    "Lintel",
                    &corners,
                    look(Style::Rock, BRIDGE_LAYER).with("color", palette.rock),
                );
            }
        }
        // The walls close in on the water at each mouth.
        let mouths = [(piece.wrapping_sub(1), pair[0]), (piece + 1, pair[1])].into_iter();
        let mouths = mouths.filter(|&(beside, _)| piece > 0 && !is_underground(beside));
        let jambs = mouths.map(|(_, line)| line.widened(CAVE_WALL_RADIUS));
        let lines = jambs.chain([pair[1].widened(CAVE_MARGIN + 0.4 * CAVE_WALL_RADIUS)]);
        for (side, at) in (0..).zip(lines.flat_map(|line| [line.left, line.right])) {
            let seed = Seed(piece as u64).nth(side);
            let radius = Vec2::from_angle(6.0 * seed.unit()) * CAVE_WALL_RADIUS;
            if land.is_dry(at, 0.9 * CAVE_WALL_RADIUS) {
                let look = look(Style::Rock, ROCK_LAYER).with("color", palette.rock);
                scene.solid("Wall", &boulder(at, radius, seed), look);
            }
        }
    }
}

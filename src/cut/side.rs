//! A course from the side: level pools over the bed, flowing right, and a waterfall at each drop.

use super::{
    BED_POINTS, Course, POOL_DEPTHS, STATION_LENGTH, Station, UNITS_PER_M,
    entities::{SceneBuilder, falling_speed, look, rounded, shaped},
};
use crate::{
    grid::smoothstep,
    hydro::DropKind,
    physics::{
        Bounds, Polygon, Vec2, Vec3,
        scene::Stage,
        text::{Component, Entity},
    },
    seed::Seed,
};

/// The far bank's height above the water, and a lake shore's.
const BANK_HEIGHT: f32 = 22.0;
const SHORE_LENGTH: f32 = 260.0;
/// The room over the first pool, for trees and the sun.
const SKY_HEIGHT: f32 = 300.0;
/// The ground is drawn over the water, and the weed, the far bank and its trees behind it.
const GROUND_LAYER: f32 = 40.0;
const WEED_LAYER: f32 = 5.0;
const FAR_BANK_LAYER: f32 = 2.0;
const TREE_LAYER: f32 = 1.0;
/// A crate's height as a share of the shallowest pool's depth, so that it floats clear of the bed.
const CRATE_DEPTH_SHARE: f32 = 0.55;
/// The limits of that height, in scene units.
const MAX_CRATE_HEIGHT: f32 = 40.0;
const MIN_CRATE_HEIGHT: f32 = 10.0;
/// How far a plunge pool reaches past where the fastest body lands, in scene units.
const PLUNGE_POOL_MARGIN: f32 = 220.0;
/// It is at least this many times as long as it is deep, or a deep one would be a well.
const PLUNGE_POOL_DEPTHS: f32 = 1.6;
/// A drop deepens its plunge pool by half its height, up to this many scene units.
const MAX_SCOUR_DEPTH: f32 = 220.0;
/// The ground shown under the deepest pool, in scene units.
const GROUND_THICKNESS: f32 = 140.0;
/// A scene is at least this many times as wide as it is high, so that it fills a wide picture.
const LEAST_ASPECT_RATIO: f32 = 2.1;
/// The scour is deepest this share of the way along its pool, where the water lands.
const SCOUR_SHARE: f32 = 0.3;
/// A lake's bed is no steeper than this, which takes the steps of its cells out of it.
const STEEPEST_LAKE_BED: f32 = 0.55;
/// The width of a column of the surface's waves, in scene units.
const COLUMN_WIDTH: f32 = 8.0;
/// A long pool gets wider columns beyond this many, which bounds the cost of its waves.
const MAX_COLUMNS: f32 = 256.0;
/// A pool has a spot for plants in each station of its length, up to this many.
const MAX_PLANT_SPOTS: f32 = 8.0;
/// The chance of a tree at each spot, which leaves gaps in the row.
const TREE_CHANCE: f32 = 0.7;

/// A level piece of water.
struct Pool<'a> {
    kind: &'static str,
    station: &'a Station,
    left: f32,
    right: f32,
    level: f32,
    /// Its usual depth, and those at evenly spaced points along it.
    depth: f32,
    floor: Vec<f32>,
    /// The drop at its right end, and its height in the scene.
    fall: Option<(DropKind, f32)>,
}

impl Pool<'_> {
    fn deepest(&self) -> f32 {
        self.floor.iter().copied().fold(0.0, f32::max)
    }

    /// Deepens it to `depth` where the water lands, and less toward its tail.
    fn scour(&mut self, depth: f32) {
        let count = self.floor.len() as f32;
        for (index, floor) in self.floor.iter_mut().enumerate() {
            let along = (index as f32 + 0.5) / count;
            let share = smoothstep(-0.6, SCOUR_SHARE, along) * smoothstep(1.15, SCOUR_SHARE, along);
            *floor += (depth - *floor).max(0.0) * share;
        }
    }
}

pub fn build(course: &Course, deepening: f32) -> Vec<Entity> {
    let (pools, mut scene) = (pools(course, deepening), SceneBuilder::default());
    let (first, last, is_lake) = (&pools[0], &pools[pools.len() - 1], course.across.is_some());
    let base = base(&pools);
    let beds: Vec<_> = (0..pools.len()).map(|index| bed(&pools, index)).collect();
    pools.iter().for_each(|pool| add_water(&mut scene, pool));

    // The scene runs from the water's one end to its other, or from a lake's shore to shore.
    let shore = if is_lake { Vec2::new(SHORE_LENGTH, BANK_HEIGHT) } else { Vec2::ZERO };
    let start = Vec2::new(first.left - shore.x, first.level + shore.y);
    let end = Vec2::new(last.right, last.level) + shore;
    add_crates(&mut scene, &pools, is_lake);
    let (swimmer, marker) = (start + Vec2::new(60.0, 32.0), end + Vec2::new(-90.0, 28.0));
    scene.swimmer(swimmer, Vec2::new(26.0, 60.0), &[], marker);

    let mut ground = |kind, [a, b]: [Vec2; 2]| {
        scene.solid(kind, &[a, b, b.with_y(base), a.with_y(base)], look("ground", GROUND_LAYER));
    };
    let edges = beds.iter().flat_map(|bed| bed.windows(2)).filter(|edge| edge[1].x > edge[0].x);
    edges.for_each(|edge| ground("Bed", [edge[0], edge[1]]));
    if is_lake {
        ground("Shore", [start, start.with_x(first.left)]);
        ground("Shore", [end.with_x(last.right), end]);
    }
    for (x, outward) in [(start.x, -20.0), (end.x, 20.0)] {
        let wall = Bounds::around([Vec2::new(x, base), Vec2::new(x + outward, 200.0)]);
        scene.solid("End", Polygon::from(wall).corners(), look("hidden", 0.0));
    }
    add_scenery(&mut scene, &pools, &beds, base);
    add_sun(&mut scene, start.with_y(base), end.x - start.x);
    scene.entities
}

/// In a river, the crates are small enough to float over its shallowest pool.
fn add_crates(scene: &mut SceneBuilder, pools: &[Pool], is_lake: bool) {
    let shallowest = pools.iter().flat_map(|pool| &pool.floor).copied().fold(f32::MAX, f32::min);
    let (height, offshore) = if is_lake {
        (MAX_CRATE_HEIGHT, STATION_LENGTH)
    } else {
        ((CRATE_DEPTH_SHARE * shallowest).clamp(MIN_CRATE_HEIGHT, MAX_CRATE_HEIGHT), 0.0)
    };
    for place in [130.0, 200.0, 270.0] {
        let at = Vec2::new(pools[0].left + offshore + place, pools[0].level + height + 0.1 * place);
        scene.floating_crate(at, Vec2::new(1.4 * height, height));
    }
}

/// One pool for each run of like stations, and a deeper one under each drop.
fn pools(course: &Course, deepening: f32) -> Vec<Pool<'_>> {
    let scaled =
        |depth_m: f32| (depth_m * UNITS_PER_M * deepening).clamp(POOL_DEPTHS[0], POOL_DEPTHS[1]);
    let mut pools: Vec<Pool> = Vec::new();
    for (index, station) in course.stations.iter().enumerate() {
        let (depth, fall) = (scaled(station.depth_m), course.drop_after(index));
        let floor = station.bed_m.map(scaled).to_vec();
        let (left, level) = pools.last().map_or((0.0, 0.0), |before| (before.right, before.level));
        let right = left + STATION_LENGTH;
        let mut pool = Pool { kind: "Stretch", station, left, right, level, depth, floor, fall };
        match pools.last_mut() {
            Some(before @ Pool { kind: "Stretch", fall: None, .. })
                if before.station.origin == station.origin =>
            {
                (before.right, before.fall) = (right, fall);
                before.floor.extend(pool.floor);
                continue;
            }
            Some(&mut Pool { station: from, fall: Some((_, height)), .. }) => {
                let falling_s = (2.0 * height / Stage::default().gravity).sqrt();
                let length = (from.velocity_ms * UNITS_PER_M * falling_s + PLUNGE_POOL_MARGIN)
                    .max(STATION_LENGTH)
                    .max(PLUNGE_POOL_DEPTHS * pool.deepest())
                    .round();
                // A wide river has its own plunge pools.
                if station.lanes_ms.is_none() {
                    pool.scour(
                        depth.max(scaled(from.depth_m)) + (0.5 * height).min(MAX_SCOUR_DEPTH),
                    );
                }
                let (right, level) = (left + length, level - height);
                pool = Pool { kind: "PlungePool", right, level, ..pool };
            }
            _ => {}
        }
        pools.push(pool);
    }
    if course.across.is_some() {
        shelve(&mut pools);
    }
    widen(&mut pools);
    pools
}

/// The y of the bottom of the ground.
fn base(pools: &[Pool]) -> f32 {
    pools.iter().map(|pool| pool.level - pool.deepest()).fold(0.0, f32::min) - GROUND_THICKNESS
}

/// Lengthens the first and the last pool until the scene fills a wide picture.
fn widen(pools: &mut [Pool]) {
    let last = pools.len() - 1;
    let shortfall = LEAST_ASPECT_RATIO * (SKY_HEIGHT - base(pools)) - pools[last].right;
    let extra = (shortfall / 2.0).max(0.0).round();
    pools[0].left -= extra;
    pools[last].right += extra;
}

/// The floor of a pool, from left to right. It meets that of a neighbour at the same level, and is
/// sheer under a waterfall.
fn bed(pools: &[Pool], index: usize) -> Vec<Vec2> {
    let pool = &pools[index];
    let (first, last) = (pool.floor[0], pool.floor[pool.floor.len() - 1]);
    let beside = |index: usize| pools.get(index).filter(|other| other.level == pool.level);
    let before = beside(index.wrapping_sub(1)).and_then(|other| other.floor.last());
    let after = beside(index + 1).and_then(|other| other.floor.first());
    let [left, right] =
        [(first, before), (last, after)].map(|(own, other)| own.midpoint(*other.unwrap_or(&own)));
    let step = (pool.right - pool.left) / pool.floor.len() as f32;
    let inner =
        pool.floor.iter().enumerate().map(|(n, &it)| (pool.left + (n as f32 + 0.5) * step, it));
    let points = [(pool.left, left)].into_iter().chain(inner).chain([(pool.right, right)]);
    points.map(|(x, depth)| Vec2::new(x, pool.level - depth).round()).collect()
}

/// Makes a lake's bed shelve from its shores and between its cells. Its deepest point stays.
fn shelve(pools: &mut [Pool]) {
    let rise = STEEPEST_LAKE_BED * STATION_LENGTH / BED_POINTS as f32;
    let mut floor: Vec<_> = pools.iter_mut().flat_map(|pool| &mut pool.floor).collect();
    let deepest = floor.iter().map(|depth| **depth).fold(0.0, f32::max);
    let middle = floor.iter().position(|depth| **depth == deepest).unwrap_or(0);
    let last = floor.len() - 1;
    let original: Vec<f32> = floor.iter().map(|depth| **depth).collect();
    for (index, depth) in floor.iter_mut().enumerate() {
        let ramps =
            original.iter().enumerate().map(|(other, it)| it - rise * index.abs_diff(other) as f32);
        let (from_shore, span) =
            if index < middle { (index, middle) } else { (last - index, last - middle) };
        let shelf = (from_shore as f32 / span.min(BED_POINTS) as f32).min(1.0);
        **depth = (ramps.fold(0.0, f32::max) * shelf).max(POOL_DEPTHS[0]);
    }
}

/// A region must be convex, so the water goes on down behind the bed.
fn add_water(scene: &mut SceneBuilder, pool: &Pool) {
    let speed = pool.station.velocity_ms * UNITS_PER_M;
    let (lip, foot) =
        (Vec2::new(pool.right, pool.level), Vec2::new(pool.left, pool.level - pool.deepest()));
    let outline = [lip.with_x(foot.x), foot, foot.with_x(lip.x), lip];
    let water = shaped("water_2d", &outline)
        .with("flow", rounded(Vec2::X * speed))
        .with("columns", ((pool.right - pool.left) / COLUMN_WIDTH).min(MAX_COLUMNS).round());
    scene.add(pool.kind, None, [water, pool.station.origin.clone()]);

    let Some((kind, height)) = pool.fall else { return };
    // The sheet is a parabola, as thick as the water that feeds it.
    let width = (0.55 * pool.depth + 0.06 * height).clamp(30.0, 130.0).min(30.0 + 2.0 * height);
    let curve = (0..=6).map(|step| step as f32 / 6.0).map(|along| {
        lip + Vec2::new(width * along, -(height + 4.0).min(2.5 * width) * along * along * along)
    });
    let foot = [width + 0.02 * height, 0.0].map(|x| lip + Vec2::new(x, -height - 4.0));
    let (corners, flow) = (curve.chain(foot), Vec2::new(speed, -falling_speed(height)));
    scene.sheet(kind, &corners.collect::<Vec<_>>(), flow, Vec3::new(0.25, 0.7, 0.82));
}

/// The far bank, its trees, and weed on the bed.
fn add_scenery(scene: &mut SceneBuilder, pools: &[Pool], beds: &[Vec<Vec2>], base: f32) {
    for (index, (pool, bed)) in pools.iter().zip(beds).enumerate() {
        let (seed, top) = (Seed(index as u64), pool.level + BANK_HEIGHT);
        // Behind a drop, the bank slopes down to the next pool's.
        let (height, overhang) = pool.fall.map_or((0.0, 0.0), |(_, height)| (height, 70.0));
        let (left, crest) = (pool.left, pool.right + overhang);
        let foot = crest + (0.3 * height).min(200.0);
        let corners = [(left, top), (crest, top), (foot, top - height), (foot, base), (left, base)];
        let bank = shaped("look_2d", &corners.map(Vec2::from)).with("style", "ground");
        let bank = bank.with("color", Vec3::new(0.4, 0.39, 0.42)).with("layer", FAR_BANK_LAYER);
        scene.add("FarBank", None, [bank]);

        let spots = ((pool.right - pool.left) / STATION_LENGTH).min(MAX_PLANT_SPOTS) as u64;
        for (spot, seed) in (0..spots).map(|spot| (spot, seed.nth(spot))) {
            let x = |draw| {
                let share = (spot as f32 + 0.45 + 0.45 * seed.nth(draw).unit()) / spots as f32;
                pool.left + (pool.right - pool.left) * share
            };
            let size = Vec2::new(130.0, 160.0) * (0.8 + 0.7 * seed.unit());
            if seed.nth(0).unit() < TREE_CHANCE {
                // A tree that overhung the end would widen the picture past the ground.
                let x = x(1).min(pool.right - size.x / 2.0 - 1.0);
                scene.tree(
                    Bounds::centred(Vec2::new(x, top + size.y / 2.0 - 4.0), size),
                    TREE_LAYER,
                );
            }
            let root = bed[bed.partition_point(|point| point.x < x(2)).min(bed.len() - 1)];
            let size = Vec2::new(40.0, (0.6 * (pool.level - root.y)).min(170.0).round());
            let at = root + Vec2::Y * (size.y / 2.0 - 4.0);
            scene.add("Weed", Some(at), [look("weed", WEED_LAYER).with("size", size)]);
        }
    }
}

/// High enough to clear the hills in a wide picture of the scene, whose lower left is `corner`.
fn add_sun(scene: &mut SceneBuilder, corner: Vec2, width: f32) {
    let width = width.min(4000.0);
    let at = Vec2::new(corner.x + 0.68 * width, (corner.y + 0.49 * width).max(SKY_HEIGHT / 2.0));
    let sun = Component::new("light_2d").with("radius", (0.8 * width).round());
    scene.add("Sun", Some(at), [sun.with("intensity", 1.3)]);
}

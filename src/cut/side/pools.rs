//! A course as level pools, each with its depths.

use super::{GROUND_THICKNESS, SKY_HEIGHT, banks, caves, crossings};
use crate::{
    cut::{BED_POINTS, Course, Crossing, POOL_DEPTHS, STATION_LENGTH, Station, UNITS_PER_M},
    grid::smoothstep,
    hydro::DropKind,
    physics::{Vec2, scene::Stage},
};

/// How far a plunge pool reaches past where the fastest body lands, in scene units.
const PLUNGE_POOL_MARGIN: f32 = 220.0;
/// It is at least this many times as long as it is deep, or a deep one would be a well.
const PLUNGE_POOL_DEPTHS: f32 = 1.6;
/// A drop deepens its plunge pool by half its height, up to this many scene units.
const MAX_SCOUR_DEPTH: f32 = 220.0;
/// A scene is at least this many times as wide as it is high, so that it fills a wide picture.
const LEAST_ASPECT_RATIO: f32 = 2.1;
/// The room over the first pool for a high bridge, or for the hill over a cave and its trees.
const TALL_SKY_HEIGHT: f32 = 500.0;
/// The scour is deepest this share of the way along its pool, where the water lands.
const SCOUR_SHARE: f32 = 0.3;
/// A lake's bed is no steeper than this, which takes the steps of its cells out of it.
const STEEPEST_LAKE_BED: f32 = 0.55;

/// A level piece of water.
pub struct Pool<'a> {
    pub kind: &'static str,
    pub station: &'a Station,
    pub left: f32,
    pub right: f32,
    pub level: f32,
    /// Its usual depth, and those at evenly spaced points along it.
    pub depth: f32,
    pub floor: Vec<f32>,
    /// The drop at its right end, and its height in the scene.
    pub fall: Option<(DropKind, f32)>,
}

impl Pool<'_> {
    pub fn deepest(&self) -> f32 {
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

/// One pool for each run of like stations, and a deeper one under each drop.
pub fn pools(course: &Course, deepening: f32) -> Vec<Pool<'_>> {
    let scaled =
        |depth_m: f32| (depth_m * UNITS_PER_M * deepening).clamp(POOL_DEPTHS[0], POOL_DEPTHS[1]);
    let mut pools: Vec<Pool> = Vec::new();
    for (index, station) in course.stations.iter().enumerate() {
        let (depth, fall) = (scaled(station.depth_m), course.drop_after(index));
        let floor = station.bed_m.map(scaled).to_vec();
        let (left, level) = pools.last().map_or((0.0, 0.0), |before| (before.right, before.level));
        let own_length =
            if station.crossing.is_some() { crossings::LENGTH } else { STATION_LENGTH };
        let right = left + own_length;
        let mut pool = Pool { kind: "Stretch", station, left, right, level, depth, floor, fall };
        match pools.last_mut() {
            Some(before @ Pool { kind: "Stretch", fall: None, .. })
                if before.station.origin == station.origin
                    && before.station.crossing.or(station.crossing).is_none() =>
            {
                (before.right, before.fall) = (right, fall);
                before.floor.extend(pool.floor);
                continue;
            }
            Some(&mut Pool { station: from, fall: Some((_, height)), .. }) => {
                let falling_s = (2.0 * height / Stage::default().gravity).sqrt();
                let cliff = banks::cliff_length(height);
                let length = (from.velocity_ms * UNITS_PER_M * falling_s + PLUNGE_POOL_MARGIN)
                    .max(STATION_LENGTH)
                    .max(cliff + if station.crossing.is_some() { own_length } else { 0.0 })
                    .max(if station.is_underground { caves::SHAFT_LENGTH } else { 0.0 })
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
    if course.is_lake {
        shelve(&mut pools);
    }
    widen(&mut pools);
    pools
}

/// The y of the bottom of the ground.
pub fn base(pools: &[Pool]) -> f32 {
    pools.iter().map(|pool| pool.level - pool.deepest()).fold(0.0, f32::min) - GROUND_THICKNESS
}

/// Lengthens the first and the last pool until the scene fills a wide picture.
fn widen(pools: &mut [Pool]) {
    let last = pools.len() - 1;
    let is_tall =
        |it: &Pool| it.station.is_underground || it.station.crossing.is_some_and(Crossing::is_high);
    let sky = if pools.iter().any(is_tall) { TALL_SKY_HEIGHT } else { SKY_HEIGHT };
    let shortfall = LEAST_ASPECT_RATIO * (sky - base(pools)) - pools[last].right;
    let extra = (shortfall / 2.0).max(0.0).round();
    pools[0].left -= extra;
    pools[last].right += extra;
}

/// The floor of a pool, from left to right. It meets that of a neighbour at the same level, and is
/// sheer under a waterfall.
pub fn bed(pools: &[Pool], index: usize) -> Vec<Vec2> {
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

//! A course from the side: level pools over the bed, flowing right, and a waterfall at each drop.

mod banks;
mod caves;
mod crossings;
mod pools;

use super::{
    Course, PICTURE_ASPECT, STATION_LENGTH, UNITS_PER_M,
    entities::{SceneBuilder, falling_speed, look},
};
use crate::physics::{
    Bounds, Polygon, Vec2, Vec3,
    scene::{Biome, Style, View, rush},
    text::{Component, Entity},
};
use pools::Pool;

/// The far bank's height above the water, and a lake shore's.
const BANK_HEIGHT: f32 = 22.0;
const SHORE_LENGTH: f32 = 260.0;
/// The room over the first pool, for trees and the sun.
const SKY_HEIGHT: f32 = 300.0;
/// The ground is drawn over the water, and the rest behind it.
const GROUND_LAYER: f32 = 40.0;
const WEED_LAYER: f32 = 5.0;
const BRIDGE_LAYER: f32 = 4.0;
const LEDGE_LAYER: f32 = 3.0;
const FAR_BANK_LAYER: f32 = 2.0;
const TREE_LAYER: f32 = 1.0;
/// A crate's height as a share of the shallowest pool's depth, so that it floats clear of the bed.
const CRATE_DEPTH_SHARE: f32 = 0.55;
/// The limits of that height, in scene units.
const MAX_CRATE_HEIGHT: f32 = 40.0;
const MIN_CRATE_HEIGHT: f32 = 10.0;
/// The ground shown under the deepest pool, in scene units.
const GROUND_THICKNESS: f32 = 140.0;
/// The width of a column of the surface's waves, in scene units.
const COLUMN_WIDTH: f32 = 8.0;
/// A long pool gets wider columns beyond this many, which bounds the cost of its waves.
const MAX_COLUMNS: f32 = 256.0;
/// The `idle` and the `foam` of smooth water and of white water.
const WAVE_HEIGHTS: [f32; 2] = [1.5, 5.5];
const FOAM_THICKNESSES: [f32; 2] = [3.0, 4.5];
/// The sun, and the rock around a cave, are placed for a picture of up to this many units of a scene.
const MAX_PICTURE_WIDTH: f32 = 4000.0;
/// The top of the walls at the ends, which no jump clears.
const END_HEIGHT: f32 = 700.0;

pub fn build(course: &Course, deepening: f32) -> Vec<Entity> {
    let (pools, is_lake) = (pools::pools(course, deepening), course.is_lake);
    let mut scene = SceneBuilder::new(course.setting, View::Side);
    let (first, last) = (&pools[0], &pools[pools.len() - 1]);
    let beds: Vec<_> = (0..pools.len()).map(|index| pools::bed(&pools, index)).collect();
    for (index, pool) in pools.iter().enumerate() {
        add_pool(&mut scene, pool, &beds[index]);
        add_fall(&mut scene, pool, pools.get(index + 1));
    }

    // The scene runs from the water's one end to its other, or from a lake's shore to shore.
    let shore = if is_lake { Vec2::new(SHORE_LENGTH, BANK_HEIGHT) } else { Vec2::ZERO };
    let start = Vec2::new(first.left - shore.x, first.level + shore.y);
    let end = Vec2::new(last.right, last.level) + shore;
    add_crates(&mut scene, &pools, is_lake);
    let (swimmer, marker) = (start + Vec2::new(60.0, 32.0), end + Vec2::new(-90.0, 28.0));
    scene.swimmer(swimmer, Vec2::new(26.0, 60.0), &[], marker);

    let mut extent = Bounds { min: start.with_y(pools::base(&pools)), max: end.with_y(SKY_HEIGHT) };
    if course.setting.biome == Biome::Cave {
        // Rock fills the picture, as much above the water as below.
        let height = extent.size().x.min(MAX_PICTURE_WIDTH) / PICTURE_ASPECT;
        let spare = Vec2::Y * ((height - extent.size().y).max(0.0) / 2.0).round();
        extent = Bounds { min: extent.min - spare, max: extent.max + spare };
        scene.camera(extent);
    }
    let (base, biome) = (extent.min.y, course.setting.biome);
    let under = |[a, b]: [Vec2; 2]| [a, b, b.with_y(base), a.with_y(base)];
    for (pool, bed) in pools.iter().zip(&beds) {
        for edge in bed.windows(2).filter(|edge| edge[1].x > edge[0].x) {
            let look = ground(biome, caves::gloom(&pools, edge[0].x));
            scene.solid("Bed", &under([edge[0], edge[1]]), look);
        }
        banks::add(&mut scene, pool, bed, extent);
        crossings::add(&mut scene, pool);
    }
    if is_lake {
        scene.solid("Shore", &under([start, start.with_x(first.left)]), ground(biome, 0.0));
        scene.solid("Shore", &under([end.with_x(last.right), end]), ground(biome, 0.0));
    }
    for (x, outward) in [(start.x, -20.0), (end.x, 20.0)] {
        let wall = Bounds::around([Vec2::new(x, base), Vec2::new(x + outward, END_HEIGHT)]);
        scene.solid("End", Polygon::from(wall).corners(), look(Style::Hidden, 0.0));
    }
    let summit = caves::add(&mut scene, &pools, extent);
    if course.setting.biome != Biome::Cave {
        add_sun(&mut scene, extent, summit);
    }
    scene.entities
}

/// The look of the ground, with `gloom` from 0 in the open to 1 in a cave.
fn ground(biome: Biome, gloom: f32) -> Component {
    let look = look(Style::Ground, GROUND_LAYER);
    let color = biome.palette().soil.lerp(Biome::Cave.palette().soil, gloom);
    if gloom > 0.0 { look.with("color", (color * 100.0).round() / 100.0) } else { look }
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

/// A region must be convex, so the water goes on down behind the bed.
fn add_pool(scene: &mut SceneBuilder, pool: &Pool, bed: &[Vec2]) {
    let speed = pool.station.velocity_ms * UNITS_PER_M;
    let outline = Bounds::around(bed.iter().copied().chain([Vec2::new(pool.right, pool.level)]));
    let mut water = scene
        .water(Polygon::from(outline).corners(), Vec2::X * speed, pool.station.is_underground)
        .with("columns", (outline.size().x / COLUMN_WIDTH).min(MAX_COLUMNS).round());
    for (field, [smooth, white]) in [("idle", WAVE_HEIGHTS), ("foam", FOAM_THICKNESSES)] {
        let value = (10.0 * (smooth + (white - smooth) * rush(speed.abs()))).round() / 10.0;
        if value != smooth {
            water = water.with(field, value);
        }
    }
    scene.add(pool.kind, None, [water, pool.station.origin.clone()]);
}

fn add_fall(scene: &mut SceneBuilder, pool: &Pool, below: Option<&Pool>) {
    let (Some((kind, height)), Some(below)) = (pool.fall, below) else { return };
    let (speed, lip) = (pool.station.velocity_ms * UNITS_PER_M, Vec2::new(pool.right, pool.level));
    // The sheet is a parabola, as thick as the water that feeds it.
    let width = (0.55 * pool.depth + 0.06 * height).clamp(30.0, 130.0).min(30.0 + 2.0 * height);
    let curve = (0..=6).map(|step| step as f32 / 6.0).map(|along| {
        lip + Vec2::new(width * along, -(height + 4.0).min(2.5 * width) * along * along * along)
    });
    let foot = [width + 0.02 * height, 0.0].map(|x| lip + Vec2::new(x, -height - 4.0));
    let (corners, flow) = (curve.chain(foot), Vec2::new(speed, -falling_speed(height)));
    scene.sheet(
        kind,
        &corners.collect::<Vec<_>>(),
        flow,
        Vec3::new(0.25, 0.7, 0.82),
        pool.station.is_underground && below.station.is_underground,
    );
}

/// High enough to clear the hills in a wide picture of the scene, and any `summit` over a cave.
fn add_sun(scene: &mut SceneBuilder, extent: Bounds, summit: f32) {
    let width = extent.size().x.min(MAX_PICTURE_WIDTH);
    let at = extent.min + width * Vec2::new(0.68, 0.49);
    let sun = Component::new("light_2d").with("radius", (0.8 * width).round());
    let at = at.with_y(at.y.max(summit.max(0.0) + SKY_HEIGHT / 2.0));
    scene.add("Sun", Some(at), [sun.with("intensity", 1.3)]);
}

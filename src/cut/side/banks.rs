//! The far bank, which a swimmer can climb out onto, with its plants and the ledges up each drop.

use super::{BANK_HEIGHT, FAR_BANK_LAYER, LEDGE_LAYER, Pool, TREE_LAYER, WEED_LAYER, crossings};
use crate::{
    cut::{
        STATION_LENGTH,
        entities::{SceneBuilder, look},
        setting::Plant,
    },
    physics::{
        Bounds, Vec2, Vec3,
        scene::{Biome, Style},
        text::Component,
    },
    seed::Seed,
};

/// All in scene units. A player's jump is 98 high, so this step leaves some to spare.
const HIGHEST_STEP: f32 = 76.0;
/// How far the bank reaches past a low drop, and past one that has ledges.
const OVERHANG: f32 = 70.0;
pub const CLIFF_OVERHANG: f32 = 240.0;
/// The ledges are this far past the lip, clear of the falling water.
const LEDGE_OFFSET: f32 = 200.0;
const LEDGE_SIZE: Vec2 = Vec2::new(84.0, 24.0);
/// The distance between the spots where a plant may stand.
const PLANT_SPACING: f32 = 50.0;
/// A pool has no more spots than this, however long it is.
const MAX_SPOTS: f32 = 160.0;

/// How far past a drop the upper bank reaches down to the lower.
pub fn cliff_length(height: f32) -> f32 {
    overhang(height) + (0.3 * height).min(200.0)
}

fn overhang(height: f32) -> f32 {
    if height > HIGHEST_STEP { CLIFF_OVERHANG } else { OVERHANG }
}

/// Further away than the bed, and so greyer.
pub fn far_look(biome: Biome, layer: f32) -> Component {
    let color = biome.palette().soil.lerp(Vec3::new(0.38, 0.44, 0.54), 0.55);
    let color = if biome == Biome::Cave { color * 0.7 } else { color };
    look(Style::Ground, layer).with("color", (color * 100.0).round() / 100.0)
}

pub fn add(scene: &mut SceneBuilder, pool: &Pool, bed: &[Vec2], extent: Bounds) {
    let base = extent.min.y;
    let is_underground = pool.station.is_underground;
    let biome = if is_underground { Biome::Cave } else { scene.setting.biome };
    let (left, top) = (pool.left, pool.level + BANK_HEIGHT);
    let (height, crest, foot) = pool.fall.map_or((0.0, pool.right, pool.right), |(_, height)| {
        (height, pool.right + overhang(height), pool.right + cliff_length(height))
    });
    let corners = [(left, top), (crest, top), (foot, top - height), (foot, base), (left, base)];
    scene.climbable("FarBank", &corners.map(Vec2::from), far_look(biome, FAR_BANK_LAYER));
    add_ledges(scene, Vec2::new(pool.right + LEDGE_OFFSET, top), height);
    if is_underground {
        return;
    }
    let end = pool.right - pool.station.crossing.map_or(0.0, |_| crossings::LENGTH);
    add_plants(scene, Vec2::new(left, top), Vec2::new(end, top), extent);
    if scene.setting.has_weed() {
        add_weed(scene, pool, bed);
    }
}

/// Steps, one over the other, from `height` below a point up to it.
fn add_ledges(scene: &mut SceneBuilder, top: Vec2, height: f32) {
    let steps = (height / HIGHEST_STEP).ceil() as u64;
    for step in 1..steps {
        let seed = Seed(top.x as u64).nth(step);
        let middle = top + Vec2::new(16.0 * seed.signed(), -height * step as f32 / steps as f32);
        let keel = 0.25 * seed.nth(0).signed();
        let corners = [(-0.5, 0.0), (-0.42, -0.5), (keel, -1.0), (0.42, -0.45), (0.5, 0.0)];
        let corners = corners.map(|corner| middle + LEDGE_SIZE * Vec2::from(corner));
        scene.climbable("Ledge", &corners, look(Style::Ground, LEDGE_LAYER));
    }
}

/// The biome's plants along a stretch of ground. None overhangs the scene's `extent`, which
/// would widen the picture past the ground.
pub fn add_plants(scene: &mut SceneBuilder, from: Vec2, to: Vec2, extent: Bounds) {
    let spots = ((to.x - from.x) / PLANT_SPACING).round().min(MAX_SPOTS) as u64;
    for (spot, seed) in (0..spots).map(|spot| (spot, Seed(from.x as i64 as u64).nth(spot))) {
        let root = from.lerp(to, (spot as f32 + seed.unit()) / spots as f32);
        let Some(Plant { style, size }) = scene.setting.plant(seed) else { continue };
        let sunk = if style == Style::Rock { 0.35 * size.y } else { 4.0 };
        let bounds = Bounds::centred(root + Vec2::Y * (size.y / 2.0 - sunk), size);
        if extent.min.x < bounds.min.x && bounds.max.x < extent.max.x {
            scene.plant(style, bounds, TREE_LAYER);
        }
    }
}

fn add_weed(scene: &mut SceneBuilder, pool: &Pool, bed: &[Vec2]) {
    let spots = ((pool.right - pool.left) / STATION_LENGTH).min(MAX_SPOTS) as u64;
    for spot in 0..spots {
        let share =
            (spot as f32 + 0.2 + 0.5 * Seed(pool.right as u64).nth(spot).unit()) / spots as f32;
        let x = pool.left + (pool.right - pool.left) * share;
        let root = bed[bed.partition_point(|point| point.x < x).min(bed.len() - 1)];
        let size = Vec2::new(40.0, (0.6 * (pool.level - root.y)).min(170.0).round());
        let at = root + Vec2::Y * (size.y / 2.0 - 4.0);
        scene.add("Weed", Some(at), [look(Style::Weed, WEED_LAYER).with("size", size)]);
    }
}

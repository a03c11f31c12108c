//! The land around the water, and the plants on it.

use std::collections::BTreeSet;

use glam::Vec2Swizzles;

use super::CAMERA_MARGIN;
use crate::{
    cut::{PICTURE_ASPECT, entities::SceneBuilder, setting::Plant},
    physics::{
        Bounds, BoxIndex, Polygon, Vec2,
        scene::{Biome, Style},
    },
    seed::Seed,
};

/// Trees are drawn over those who walk under them, and the rest under them.
const LOW_LAYER: f32 = 41.0;
const TREE_LAYER: f32 = 56.0;
/// In scene units, the distance between the spots where a plant may stand, and the furthest that
/// they are from the shore.
const SPACING: f32 = 105.0;
const REACH: f32 = 700.0;
/// Along a long shore, the spots thin out from this near to keep to about so many.
const FULL_REACH: f32 = 250.0;
const MAX_SPOTS: usize = 2200;
/// An oasis is green to about this far from its shore.
const OASIS_REACH: f32 = 260.0;

pub struct Land {
    water: Vec<Polygon>,
    index: BoxIndex,
    /// Roads and caves.
    taken: Vec<Polygon>,
}

impl Land {
    pub fn around(water: Vec<Polygon>) -> Self {
        Self { index: BoxIndex::new(water.iter().map(Polygon::bounds)), water, taken: Vec::new() }
    }

    /// Whether there is no water within about `margin` of a point.
    pub fn is_dry(&self, at: Vec2, margin: f32) -> bool {
        let near = self.index.meeting(Bounds::around([at]).grown(margin));
        !near.into_iter().any(|water| self.water[water].contains(at, margin))
    }

    /// The point up to which a line runs before it comes within `margin` of water.
    pub fn reach(&self, start: Vec2, heading: Vec2, most: f32, margin: f32) -> Vec2 {
        let points =
            (0..(most / margin) as usize).map(|step| start + heading * margin * step as f32);
        points.take_while(|&at| self.is_dry(at, margin)).last().unwrap_or(start)
    }

    /// Keeps the plants off this.
    pub fn keep_clear(&mut self, outline: Polygon) {
        self.taken.push(outline);
    }

    /// Plants that hide no water, on a jittered lattice.
    pub fn add_plants(&self, scene: &mut SceneBuilder, shore: &[[Vec2; 2]]) {
        let (spots, taken) = (spots(shore), BoxIndex::new(self.taken.iter().map(Polygon::bounds)));
        let kept_share = MAX_SPOTS as f32 / spots.len() as f32;
        for (x, y) in spots {
            let seed = Seed(x as u64).nth(y as u64);
            let at =
                Vec2::new(x as f32 + seed.nth(0).unit(), y as f32 + seed.nth(1).unit()) * SPACING;
            let chance = if self.is_dry(at, FULL_REACH) { kept_share } else { 2.0 * kept_share };
            let mut setting = scene.setting;
            if setting.biome == Biome::Oasis && self.is_dry(at, OASIS_REACH) {
                setting.biome = Biome::Desert;
            }
            let Some(Plant { style, size }) = setting.plant(seed).filter(|_| seed.unit() < chance)
            else {
                continue;
            };
            let is_low = matches!(style, Style::Rock | Style::Shrub | Style::Reeds | Style::Cactus);
            let bounds = Bounds::centred(at, Vec2::splat(size.x));
            let mut near = taken.meeting(bounds).into_iter();
            let is_taken = near.any(|it| self.taken[it].contains(at, 0.5 * size.x));
            let margin = if style == Style::Reeds { 0.1 } else { 0.62 } * size.x;
            if !is_taken && self.is_dry(at, margin) {
                scene.plant(style, bounds, if is_low { LOW_LAYER } else { TREE_LAYER });
            }
        }
    }
}

/// The squares of the lattice that a picture of the whole scene shows or, if those are too many, that
/// are within reach of the shore.
fn spots(shore: &[[Vec2; 2]]) -> BTreeSet<(i32, i32)> {
    let square = |at: Vec2| ((at.x / SPACING).floor() as i32, (at.y / SPACING).floor() as i32);
    let shown = Bounds::around(shore.as_flattened().iter().copied()).grown(CAMERA_MARGIN);
    let size =
        shown.size().max(shown.size().yx() * Vec2::new(PICTURE_ASPECT, 1.0 / PICTURE_ASPECT));
    if size.element_product() < MAX_SPOTS as f32 * SPACING * SPACING {
        let Bounds { min, max } = Bounds::centred(shown.centre(), size);
        let ((left, bottom), (right, top)) = (square(min), square(max));
        return (left..=right).flat_map(|x| (bottom..=top).map(move |y| (x, y))).collect();
    }
    let along: BTreeSet<_> = shore.iter().map(|&[at, _]| square(at)).collect();
    let reach = (REACH / SPACING) as i32;
    let offsets = (-reach..=reach).flat_map(|x| (-reach..=reach).map(move |y| (x, y)));
    let offsets = offsets.filter(|(x, y)| x * x + y * y <= reach * reach);
    offsets.flat_map(|(dx, dy)| along.iter().map(move |(x, y)| (x + dx, y + dy))).collect()
}

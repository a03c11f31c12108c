//! Trees, bushes, reeds and boulders, where they are large enough to see.
//!
//! Each is a cloud of round leaves. A distant one is drawn with fewer and larger leaves (Cook and
//! others 2007), so that the work follows the picture's size and not the number of trees.

mod brush;
mod canvas;
mod models;
mod scatter;
mod shadows;

use glam::{Vec2, Vec3};

use super::{Oblique, Stage, camera::Camera, linear, strip::SAMPLES};
use crate::{grid::smoothstep, render::colour::Rgb};
use brush::Brush;
pub use canvas::Canvas;
use models::{Leaf, Model};
pub use shadows::PlantShadows;

pub const BROADLEAF: Rgb = linear(0x527230);
pub const NEEDLES: Rgb = linear(0x365232);
/// No plant is taller than this.
pub const TALLEST_M: f32 = 32.0;
/// The radius of a leaf in the picture, until a plant is so near that it has no more of them.
const LEAF_PX: f32 = 0.95;
/// Trees are drawn while a pixel is smaller than the second of these, and thin out from the first.
const TREE_PIXELS_M: [f32; 2] = [2.0, 5.0];

/// One plant or boulder.
#[derive(Clone, Copy, Debug)]
struct Plant {
    foot: Vec3,
    height_m: f32,
    /// That of the ground under it.
    normal: Vec3,
    /// Turns the model about its stem, and scales its width to metres.
    spin: Vec2,
    colour: Rgb,
    model: u8,
    /// Its depth from the camera.
    depth_m: f32,
}

/// All that may be seen or cast a shadow into the picture, nearest first.
#[derive(Default)]
pub struct Plants {
    models: Vec<Model>,
    plants: Vec<Plant>,
}

impl Plant {
    /// Where a point of the model stands.
    #[inline]
    fn place(&self, point: Vec3) -> Vec3 {
        self.foot + point.truncate().rotate(self.spin).extend(point.z * self.height_m)
    }

    /// The middle and the radius of a ball that holds it.
    #[inline]
    fn bounds(&self, model: &Model) -> (Vec3, f32) {
        let half = Vec2::new(model.radius * self.spin.length(), 0.5 * self.height_m);
        (self.foot + Vec3::Z * half.y, half.length())
    }

    /// Its leaves, with the place and radius of each, when they should have about this radius.
    #[inline]
    fn leaves<'m>(
        &self,
        model: &'m Model,
        radius_m: f32,
    ) -> impl Iterator<Item = (&'m Leaf, Vec3, f32)> {
        let size_m = (self.height_m * self.spin.length()).sqrt();
        let (leaves, radius) = model.simplified(radius_m / size_m);
        // Large leaves move inward, or the crown would swell.
        let inward = (radius / model.radius).min(0.9) * 0.7;
        leaves.iter().map(move |leaf| {
            (leaf, self.place(leaf.at.lerp(model.heart, inward)), radius * leaf.size * size_m)
        })
    }
}

impl Plants {
    pub fn new(stage: &Stage) -> Self {
        let mut plants = scatter::all(stage);
        plants.sort_by(|a, b| a.depth_m.total_cmp(&b.depth_m));
        Self { models: if plants.is_empty() { Vec::new() } else { models::all() }, plants }
    }

    /// The share of a wood's trees that are drawn one by one, where a pixel has this size.
    #[inline]
    pub fn drawn_share(&self, pixel_m: f32) -> f32 {
        if self.plants.is_empty() {
            0.0
        } else {
            smoothstep(TREE_PIXELS_M[1], TREE_PIXELS_M[0], pixel_m)
        }
    }

    /// For each strip of so many columns, the numbers of the plants in it.
    pub fn by_strip(&self, camera: &Camera, columns: usize) -> Vec<Vec<u32>> {
        let mut strips = vec![Vec::new(); (camera.width as usize).div_ceil(columns)];
        for (index, plant) in self.plants.iter().enumerate() {
            if let Some([from, to]) = self.extent_px(plant, camera) {
                let [first, last] = [from, to].map(|px| px.x as usize / columns);
                strips.iter_mut().take(last + 1).skip(first).for_each(|it| it.push(index as u32));
            }
        }
        strips
    }

    /// The corners of a plant in the picture, if it is in it.
    fn extent_px(&self, plant: &Plant, camera: &Camera) -> Option<[Vec2; 2]> {
        let radius_m = self.models[usize::from(plant.model)].radius * plant.spin.length();
        let (foot, foot_m) = camera.project(plant.foot)?;
        let (top, top_m) = camera.project(plant.place(Vec3::Z))?;
        let radius_px = 1.15 * radius_m / (foot_m.min(top_m) * camera.pixel_m);
        // A crown bulges past its tip and foot only as far as it is seen from above.
        let bulge = (camera.eye - plant.foot).normalize().z.abs() + 0.15;
        let margin = Vec2::new(radius_px, radius_px * bulge.min(1.0)) + LEAF_PX;
        let [from, to] = [foot.min(top) - margin, foot.max(top) + margin];
        let size = Vec2::new(camera.width as f32, camera.height as f32);
        (to.cmpgt(Vec2::ZERO).all() && from.cmplt(size).all()).then_some([from, to])
    }

    /// Draws the plants with these numbers.
    pub fn draw(&self, scene: &Oblique, numbers: &[u32], canvas: &mut Canvas) {
        let camera = &scene.stage.camera;
        for plant in numbers.iter().map(|&number| &self.plants[number as usize]) {
            let model = &self.models[usize::from(plant.model)];
            let (middle, radius_m) = plant.bounds(model);
            let extent = self.extent_px(plant, camera).map(|it| it.map(|px| px * SAMPLES as f32));
            let nearest_m = camera.depth_m(middle) - radius_m;
            if let Some(lowest) = extent.and_then(|extent| canvas.lowest_open(extent, nearest_m)) {
                let mut brush = Brush { scene, canvas, lowest };
                brush.leaves(plant, model);
                brush.limbs(plant, model);
            }
        }
    }
}

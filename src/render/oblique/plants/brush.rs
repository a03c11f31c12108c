//! Draws the leaves and limbs of one plant.

use glam::{Vec2, Vec3};

use super::{Canvas, LEAF_PX, Plant, TREE_PIXELS_M, models::Model};
use crate::{
    grid::smoothstep,
    render::{
        colour::Rgb,
        oblique::{Oblique, linear, strip::SAMPLES},
    },
};

const BARK: Rgb = linear(0x544a3c);
/// Light that has passed through a leaf is yellower.
const THROUGH_A_LEAF: Rgb = Rgb([1.0, 1.0, 0.4]);
/// A limb is drawn from this radius.
const THINNEST_LIMB_PX: f32 = 0.12;
/// A distant tree has too few leaves to shade itself, and loses this share of the sun instead.
const SELF_SHADOW: f32 = 0.3;
const MOST_MERGING: f32 = 0.75;
/// How much leaves are foreshortened by the way that they face.
const LEAF_TILT: f32 = 3.0;

pub struct Brush<'a> {
    pub scene: &'a Oblique<'a>,
    pub canvas: &'a mut Canvas,
    /// The row of samples from which the plant is hidden.
    pub lowest: f32,
}

impl Brush<'_> {
    pub fn leaves(&mut self, plant: &Plant, model: &Model) {
        let (scene, sunlight) = (self.scene, &self.scene.stage.sunlight);
        let pixel_m = plant.depth_m * scene.stage.camera.pixel_m;
        let is_tree = smoothstep(2.0, 6.0, plant.height_m);
        let unshaded =
            1.0 - SELF_SHADOW * is_tree * smoothstep(0.02, 0.2, pixel_m / plant.height_m);
        let (turn, through) = (plant.spin.normalize(), sunlight.colour.multiply(THROUGH_A_LEAF));
        // The farthest trees take on the light of their slope, as the woods beyond them have it.
        let merging = MOST_MERGING * smoothstep(0.8, TREE_PIXELS_M[1], pixel_m);
        let hills = sunlight.past_hills(&scene.stage.land, plant.place(Vec3::Z * 0.5));
        let slope_light = sunlight.on(plant.normal, hills, 1.0) * 0.8;
        let tilt = if model.translucency > 0.0 { LEAF_TILT } else { 0.0 };
        for (leaf, at, radius_m) in plant.leaves(model, LEAF_PX * pixel_m) {
            self.disc(at, radius_m, Vec2::new(leaf.normal.x, leaf.normal.z) * tilt, || {
                let normal = leaf.normal.truncate().rotate(turn).extend(leaf.normal.z);
                let sunshine = scene.sunshine(at + normal * radius_m) * unshaded;
                let glow = model.translucency * (0.25 + 0.75 * sunshine) * leaf.openness;
                let light = sunlight.on(normal, sunshine, 1.25 * leaf.openness) + through * glow;
                let light = light.towards(slope_light, merging);
                (plant.colour * leaf.tone).multiply(light)
            });
        }
    }

    /// Each limb is a row of discs.
    pub fn limbs(&mut self, plant: &Plant, model: &Model) {
        let (scene, sunlight) = (self.scene, &self.scene.stage.sunlight);
        let pixel_m = plant.depth_m * scene.stage.camera.pixel_m;
        let normal = ((scene.stage.camera.eye - plant.foot).normalize() + sunlight.toward) * 0.5;
        let radii_m = model.limbs.iter().map(|limb| (limb, limb.radius * plant.height_m));
        for (limb, radius_m) in radii_m.take_while(|it| it.1 >= THINNEST_LIMB_PX * pixel_m) {
            let [from, to] = limb.ends.map(|end| plant.place(end));
            let steps = (from.distance(to) / (0.5 * radius_m.max(pixel_m))) as usize + 1;
            for share in (0..=steps).map(|step| step as f32 / steps as f32) {
                let at = from.lerp(to, share);
                self.disc(at, radius_m * (1.0 - 0.6 * share), Vec2::ZERO, || {
                    BARK.multiply(sunlight.on(normal, scene.sunshine(at), 0.8))
                });
            }
        }
    }

    #[inline]
    fn disc(&mut self, at: Vec3, radius_m: f32, tilt: Vec2, light: impl Fn() -> Rgb) {
        let (camera, scale) = (&self.scene.stage.camera, SAMPLES as f32);
        let Some((px, depth_m)) = camera.project(at) else { return };
        let radius = scale * radius_m / (depth_m * camera.pixel_m);
        if px.y * scale - radius < self.lowest {
            self.canvas.disc((px * scale, depth_m), radius, tilt, light);
        }
    }
}

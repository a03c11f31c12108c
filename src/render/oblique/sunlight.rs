//! The light of the sun and the sky, and the shadows that hills cast.

use glam::Vec3;

use super::{Sun, camera::direction, land::Land};
use crate::{
    grid::{Raster, smoothstep},
    render::colour::Rgb,
};

const HIGH_SUN: Rgb = Rgb([1.0, 0.93, 0.78]);
const LOW_SUN: Rgb = Rgb([1.0, 0.62, 0.32]);
/// The sun has its full whiteness from this height.
const HIGH_SUN_DEG: f32 = 32.0;
/// The light of the whole sky on level ground, and of the ground on what faces down.
const SKYLIGHT: Rgb = Rgb([0.27, 0.35, 0.5]);
const GROUNDLIGHT: Rgb = Rgb([0.17, 0.17, 0.11]);
/// The exposure keeps level ground equally bright until the sine of the sun's height is this low.
const LEAST_EXPOSED_SINE: f32 = 0.42;
/// The half-width of a shadow's edge, in samples.
const PENUMBRA: f32 = 0.55;

pub struct Sunlight {
    pub toward: Vec3,
    /// What falls on a surface that faces the sun.
    pub colour: Rgb,
    /// At each sample of the land, the height under which the sun is hidden.
    ceiling_z: Raster<f32>,
    penumbra_z: f32,
}

impl Sunlight {
    pub fn new(land: &Land, sun: Sun) -> Self {
        let toward = direction(sun.bearing_deg, sun.height_deg.min(89.0));
        let colour = LOW_SUN.towards(HIGH_SUN, smoothstep(0.0, HIGH_SUN_DEG, sun.height_deg));
        let colour = colour * (0.95 / toward.z.max(LEAST_EXPOSED_SINE));
        // The way to the sun as far as the next column or row.
        let step = toward.truncate() / land.spacing_m;
        let (drop_z, step) = (toward.z / step.abs().max_element(), step / step.abs().max_element());
        let (size, slant) = (land.size(), step.abs().min_element());
        let from_the_sun = |index: usize, count: usize, step: f32| match step > 0.0 {
            true => (count - 1 - index, count - index),
            false => (index, index.wrapping_sub(1)),
        };
        let mut ceiling_z = Raster::filled(size, land.range_z[0]);
        for row in 1..size.height() {
            let (y, sunward_y) = from_the_sun(row, size.height(), step.y);
            for column in 1..size.width() {
                let (x, sunward_x) = from_the_sun(column, size.width(), step.x);
                let hidden_z = |x, y| land.sample_top_z(x, y).max(ceiling_z[(x, y)]);
                let straight_z = match step.x.abs() > step.y.abs() {
                    true => hidden_z(sunward_x, y),
                    false => hidden_z(x, sunward_y),
                };
                let diagonal_z = hidden_z(sunward_x, sunward_y);
                ceiling_z[(x, y)] = straight_z + (diagonal_z - straight_z) * slant - drop_z;
            }
        }
        Self { toward, colour, ceiling_z, penumbra_z: PENUMBRA * drop_z }
    }

    /// The share of the sun that the land lets reach a point.
    #[inline]
    pub fn past_hills(&self, land: &Land, at: Vec3) -> f32 {
        let above_z = at.z - self.ceiling_z.sample(land.position(at.truncate()));
        smoothstep(-self.penumbra_z, self.penumbra_z, above_z)
    }

    /// The light on a surface that gets these shares of the sun and of the sky.
    #[inline]
    pub fn on(&self, normal: Vec3, sun: f32, sky: f32) -> Rgb {
        let ambient = GROUNDLIGHT.towards(SKYLIGHT, 0.5 + 0.5 * normal.z);
        self.colour * (sun * normal.dot(self.toward).max(0.0)) + ambient * sky
    }
}

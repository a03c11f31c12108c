//! The sky with its clouds, and the haze between the camera and the land.
//!
//! The horizon is lowered to just beyond the map, as it would be on a small planet. The land then
//! stands against the sky from any height.

use glam::{Vec2, Vec3};

use super::{
    Sun,
    camera::{Camera, direction},
    grain::{Grain, Octaves},
    land::Land,
    linear,
};
use crate::{grid::smoothstep, render::colour::Rgb};

const ZENITH: Rgb = linear(0x2f76c8);
const HORIZON: Rgb = linear(0xcce0ee);
const GLOW: Rgb = linear(0xfff0d2);
const LIT_CLOUD: Rgb = Rgb([1.25, 1.2, 1.12]);
const SHADED_CLOUD: Rgb = linear(0xb4c0d4);
/// The sky is halfway from the horizon's colour to the zenith's at this sine of the height.
const HALF_BLUE_SINE: f32 = 0.12;
/// Clouds, in units of their height over the ground.
const CLOUDS: Octaves = Octaves { longest_m: 0.55, count: 7, persistence: 0.6 };

/// How thickly the haze lies in each colour. Blue is scattered most.
const SCATTERING: Rgb = Rgb([0.62, 0.9, 1.5]);
/// The haze's optical depth at the horizon, however near that is.
const HORIZON_HAZE: f32 = 0.95;
/// A horizon nearer than this gets less, as it would in real air.
const FULL_HAZE_M: f32 = 2600.0;
/// The horizon lies this many times as far as the map's farthest corner.
const HORIZON_MARGIN: f32 = 1.15;

pub struct Sky {
    /// How far away the horizon lies, over the ground.
    pub horizon_m: f32,
    /// The sine of its angle below the level.
    dip: f32,
    sun: Vec3,
    /// The haze starts here, so that the foreground is clear however high the camera is.
    clear_m: f32,
    /// From there to where it is as thick as at the horizon.
    range_m: f32,
}

impl Sky {
    pub fn new(land: &Land, camera: &Camera, sun: Sun) -> Self {
        let corners = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(|it| it * land.extent_m);
        let ahead_m = corners.map(|corner| (corner - camera.eye.truncate()).dot(camera.ahead));
        let shot = camera.shot;
        let horizon_m = HORIZON_MARGIN * ahead_m.into_iter().fold(shot.distance_m, f32::max);
        let above_m = (camera.eye.z - shot.target.z).max(0.0);
        let (clear_m, range_m) = (0.7 * shot.distance_m, Vec2::new(horizon_m, above_m).length());
        Self {
            horizon_m,
            dip: above_m / range_m,
            sun: direction(sun.bearing_deg, sun.height_deg),
            clear_m,
            range_m: (range_m - clear_m).max(FULL_HAZE_M),
        }
    }

    /// What the camera sees along a unit vector that meets no land.
    pub fn backdrop(&self, grain: &Grain, way: Vec3, pixel: f32) -> Rgb {
        self.toward(grain, way.with_z(way.z + self.dip), pixel)
    }

    /// The sky along a unit vector, as blurred as it is in a pixel of this angle.
    pub fn toward(&self, grain: &Grain, way: Vec3, pixel: f32) -> Rgb {
        let sine = way.z.max(0.0);
        let clear = self.mist(way).towards(ZENITH, sine / (sine + HALF_BLUE_SINE));
        if sine == 0.0 {
            return clear;
        }
        let distance = 1.0 / (sine + 0.2);
        let (at, blur) = (way.truncate() * distance, pixel * distance * distance);
        let density = |at: Vec2, count| grain.fractal(at, Octaves { count, ..CLOUDS }, blur)[0];
        let here = density(at, CLOUDS.count);
        let cover = smoothstep(0.1, 1.05, here) * smoothstep(0.0, 0.07, sine);
        if cover == 0.0 {
            return clear;
        }
        let sunward = density(at + (self.sun.truncate() - way.truncate()) * 0.07, 4);
        let cloud = SHADED_CLOUD.towards(LIT_CLOUD, smoothstep(-0.35, 0.25, here - sunward));
        clear.towards(cloud, 0.9 * cover)
    }

    /// The colour of the horizon, which is warmer toward the sun.
    #[inline]
    pub fn mist(&self, way: Vec3) -> Rgb {
        let facing = way.dot(self.sun).max(0.0);
        HORIZON.towards(GLOW * 1.2, facing * facing * facing * 0.8)
    }

    /// The share of each colour that gets through this much air.
    #[inline]
    pub fn clearness(&self, distance_m: f32) -> Rgb {
        let share = ((distance_m - self.clear_m) / self.range_m).max(0.0);
        let depth = HORIZON_HAZE * share * (0.4 + 0.6 * share * share);
        Rgb(SCATTERING.0.map(|share| 1.0 / (1.0 + share * depth * (1.0 + 0.5 * share * depth))))
    }

    /// A colour as it looks from this far away, along a unit vector.
    #[inline]
    pub fn hazed(&self, colour: Rgb, way: Vec3, distance_m: f32) -> Rgb {
        let clearness = self.clearness(distance_m);
        let scattered = Rgb(clearness.0.map(|share| 1.0 - share));
        colour.multiply(clearness) + (self.mist(way) * 0.8).multiply(scattered)
    }
}

//! The look of water: its bed and body, its ripples, its foam, and how much it reflects.

use glam::{Vec2, Vec3};

use super::{
    Stage,
    grain::Octaves,
    ground::Spot,
    land::{Probe, cells},
    linear,
    streams::Stream,
};
use crate::{grid::smoothstep, hydro::Cover, render::colour::Rgb};

const BED: Rgb = linear(0x9a8c68);
const FOAM: Rgb = linear(0xf0f6f6);
/// The light that deep water sends back: from close by in a river, and from the air.
const RIVER_BODY: Rgb = linear(0x1c4a4c);
const SHELF_BODY: Rgb = linear(0x2a7890);
const OCEAN_BODY: Rgb = linear(0x123e6c);
pub const CUT_WATER: Rgb = linear(0x2c6888);
/// The share of each colour that a metre of water takes.
const ABSORPTION_PER_M: Rgb = Rgb([1.5, 0.75, 0.8]);
/// The sea has the colour of the ocean from about this depth, or this share of a cell's side.
const OCEAN_DEPTH_M: f32 = 14.0;
const OCEAN_DEPTH_CELLS: f32 = 0.3;

/// The share of light that is reflected straight back. Real water reflects 0.02, but the picture's
/// sky is far dimmer than a real one.
const LEAST_REFLECTANCE: f32 = 0.07;
/// The longest ripples, and the longest waves on the sea as the pixel's size allows.
const RIPPLE_M: f32 = 2.6;
const RIPPLE_PX: f32 = 9.0;
/// The slope of ripples on still water, and what each m/s of current adds.
const STILL_RIPPLES: f32 = 0.016;
const RIPPLES_PER_MS: f32 = 0.022;
/// Foam is drawn out along the current over about this distance.
const STREAK_M: f32 = 2.4;

/// The light of a pixel's surface, and the water in it that is yet to get its reflection.
#[derive(Clone, Copy, Debug)]
pub struct Shade {
    pub light: Rgb,
    pub reflectance: f32,
    /// The unit vector along which the reflection is looked for.
    pub reflected: Vec3,
}

impl Shade {
    #[inline]
    pub fn matt(light: Rgb) -> Self {
        Self { light, reflectance: 0.0, reflected: Vec3::Z }
    }

    /// The shade of a pixel of which `water` covers this share.
    #[inline]
    pub fn towards(self, water: Self, share: f32) -> Self {
        let reflectance = self.reflectance + (water.reflectance - self.reflectance) * share;
        Self { light: self.light.towards(water.light, share), reflectance, ..water }
    }
}

/// The water at a point.
#[derive(Clone, Copy, Debug)]
pub struct Water {
    pub depth_m: f32,
    /// The rise of its surface per metre east and south.
    pub slope: Vec2,
    pub velocity_ms: Vec2,
    pub foam: f32,
    pub is_sea: bool,
}

impl Water {
    /// The sea beyond the map.
    pub const OCEAN: Self =
        Self { depth_m: 1e5, slope: Vec2::ZERO, velocity_ms: Vec2::ZERO, foam: 0.0, is_sea: true };
}

impl Stage<'_> {
    /// A wide river, a lake or the sea.
    pub(super) fn open_water(&self, spot: Spot, probe: &Probe) -> Water {
        let (at_m, land) = (spot.at.truncate(), &self.land);
        let at = cells(self.world, at_m);
        let velocity_ms = self.world.current.as_ref().map(|it| it.velocity_ms(at));
        let foam = self.foam.as_ref().map_or(0.0, |foam| foam.sample(at));
        let is_sea = self.cover_at(at_m) == Cover::Sea;
        let mut depth_m = probe.depth_z().max(0.0) / land.exaggeration;
        if is_sea {
            // The sea deepens toward the rim, to meet the ocean beyond it without a seam.
            let inside = (at_m.min(land.extent_m - at_m) / land.extent_m).min_element();
            depth_m /= smoothstep(0.0, 0.06, inside).max(1e-3);
        }
        Water {
            depth_m,
            // Under a bank the level falls away, which only white water can be trusted to follow.
            slope: probe.level_slope * smoothstep(0.2, 0.8, foam),
            velocity_ms: velocity_ms.map_or(Vec2::ZERO, |it| Vec2::new(it.x, it.y)),
            foam,
            is_sea,
        }
    }

    /// A narrow stream, whose bed is a parabola.
    pub(super) fn stream_water(&self, spot: Spot, stream: Stream) -> Water {
        let off = (stream.away_m.length() / stream.half_width_m).min(1.0);
        let depth_m = 1.5 * stream.depth_m * (1.0 - off * off) + 0.15;
        // From afar a stream is a line of the colour of deep water.
        let far = smoothstep(6.0, 1.0, stream.half_width_m / spot.pixel_m);
        Water {
            depth_m: depth_m + 3.0 * far,
            slope: Vec2::ZERO,
            velocity_ms: stream.velocity_ms,
            foam: stream.foam * (1.0 - 0.6 * far),
            is_sea: false,
        }
    }

    pub(super) fn water(&self, spot: Spot, water: Water, sunshine: f32) -> Shade {
        let (at_m, speed_ms) = (spot.at.truncate(), water.velocity_ms.length());
        let pixel_m = spot.pixel_m / spot.way.z.abs().max(0.05).sqrt();
        // The longest wave doubles in steps, so that it is the same across most of the picture.
        let target_pixel_m = self.camera.shot.distance_m * self.camera.pixel_m;
        let longest_m = RIPPLE_M.max(RIPPLE_PX * target_pixel_m);
        let ripples = Octaves { longest_m, count: 4, persistence: 0.85 };
        let [east, south, stones, froth] = self.grain.fractal(at_m, ripples, pixel_m);
        let breeze = 1.0 + 0.7 * self.grain.at(at_m / (17.0 * longest_m)).to_array()[0];
        let choppiness = STILL_RIPPLES * (breeze + f32::from(water.is_sea))
            + RIPPLES_PER_MS * speed_ms.min(3.0)
            + 0.15 * water.foam;
        let normal = (Vec2::new(east, south) * choppiness - water.slope).extend(1.0).normalize();

        let daylight = self.sunlight.on(Vec3::Z, 0.25 + 0.75 * sunshine, 1.0);
        let mut light = self.body(water, pixel_m, stones).multiply(daylight);
        let facing = (-spot.way.dot(normal)).clamp(0.0, 1.0);
        let grazing = (1.0 - facing) * (1.0 - facing);
        let reflectance = LEAST_REFLECTANCE + (0.9 - LEAST_REFLECTANCE) * grazing * grazing;
        let reflected = spot.way + normal * (2.0 * facing);
        let reflected = reflected.with_z(reflected.z.max(0.01)).normalize();
        let glint = smoothstep(0.985, 1.0, reflected.dot(self.sunlight.toward));
        light =
            light * (1.0 - reflectance) + self.sunlight.colour * (glint * glint * sunshine * 0.5);

        let foam = self.foam_share(at_m, water, pixel_m, froth);
        let foam_light = self.sunlight.on(normal, 0.15 + 0.75 * sunshine, 1.3);
        let light = light.towards(FOAM.multiply(foam_light), foam);
        Shade { light, reflectance: reflectance * (1.0 - foam), reflected }
    }

    /// The colour that comes up out of the water, from its bed and its depths.
    fn body(&self, water: Water, pixel_m: f32, stones: f32) -> Rgb {
        let ocean_m = OCEAN_DEPTH_M.max(OCEAN_DEPTH_CELLS * self.land.spacing_m.y);
        let inshore = match water.is_sea {
            true => SHELF_BODY,
            false => RIVER_BODY.towards(SHELF_BODY, 0.8 * smoothstep(0.5, 12.0, pixel_m)),
        };
        let deep = inshore.towards(OCEAN_BODY, water.depth_m / (water.depth_m + ocean_m));
        let bed = BED * (0.75 + 0.2 * stones);
        Rgb([0, 1, 2].map(|channel| {
            let depth = ABSORPTION_PER_M.0[channel] * water.depth_m;
            let seen = 1.0 / (1.0 + depth * (1.0 + depth * (0.5 + 0.2 * depth)));
            deep.0[channel] + (bed.0[channel] - deep.0[channel]) * seen
        }))
    }

    /// The share of a pixel that is white. Little foam lies in streaks, and much foam in sheets.
    fn foam_share(&self, at_m: Vec2, water: Water, pixel_m: f32, froth: f32) -> f32 {
        if water.foam < 0.02 {
            return 0.0;
        }
        let step_m = water.velocity_ms.normalize_or_zero() * (STREAK_M / 4.0);
        let lace = Octaves { longest_m: 0.4 * STREAK_M, count: 3, persistence: 0.8 };
        let taps = [-2.0, -1.0, 0.0, 1.0, 2.0].map(|tap| at_m + step_m * tap);
        let streaks: f32 = taps.map(|at_m| self.grain.fractal(at_m, lace, pixel_m)[0]).iter().sum();
        let pattern = 0.17 * streaks + 0.17 * froth;
        let blur = 0.22 + 0.4 * smoothstep(0.2, 1.5, pixel_m);
        smoothstep(-blur, blur, pattern + 1.15 * water.foam - 0.62)
            * smoothstep(0.02, 0.2, water.foam)
    }
}

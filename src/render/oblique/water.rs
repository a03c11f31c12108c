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
const RIVER_BODY: Rgb = linear(0x20463e);
const SHELF_BODY: Rgb = linear(0x2c6e84);
const OCEAN_BODY: Rgb = linear(0x10365c);
/// A stream is lighter, so that it shows among woods.
const THIN_STREAM: Rgb = linear(0x5896b8);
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
const RIPPLE_M: f32 = 1.9;
const RIPPLE_PX: f32 = 5.0;
/// The slope of ripples on still water, and what each m/s of current adds.
const STILL_RIPPLES: f32 = 0.012;
const RIPPLES_PER_MS: f32 = 0.014;
/// The pattern of foam: streaks along the current, and froth on them.
const LACE: Octaves = Octaves { longest_m: 1.1, count: 4, persistence: 0.9 };
const FROTH: Octaves = Octaves { longest_m: 0.8, count: 3, persistence: 1.0 };
/// Any brisk current carries this much, which shows the way that it runs.
const FLECKS: f32 = 0.15;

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
    /// From 0 to 1: how far it is only a line, too narrow to show its bed or what it reflects.
    pub thinness: f32,
}

impl Water {
    /// The sea beyond the map.
    pub const OCEAN: Self = Self {
        depth_m: 1e5,
        slope: Vec2::ZERO,
        velocity_ms: Vec2::ZERO,
        foam: 0.0,
        is_sea: true,
        thinness: 0.0,
    };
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
            thinness: 0.0,
        }
    }

    /// A narrow stream, whose bed is a parabola.
    pub(super) fn stream_water(&self, spot: Spot, stream: Stream) -> Water {
        let off = (stream.away_m.length() / stream.half_width_m).min(1.0);
        let depth_m = 1.5 * stream.depth_m * (1.0 - off * off) + 0.15;
        let thinness = smoothstep(4.0, 1.5, stream.half_width_m / spot.pixel_m);
        Water {
            depth_m,
            slope: Vec2::ZERO,
            velocity_ms: stream.velocity_ms,
            foam: stream.foam * (1.0 - 0.5 * thinness),
            is_sea: false,
            thinness,
        }
    }

    pub(super) fn water(&self, spot: Spot, water: Water, sunshine: f32) -> Shade {
        let (at_m, speed_ms) = (spot.at.truncate(), water.velocity_ms.length());
        let pixel_m = spot.pixel_m / spot.way.z.abs().max(0.05).sqrt();
        let target_pixel_m = self.camera.shot.distance_m * self.camera.pixel_m;
        let longest_m = RIPPLE_M.max(RIPPLE_PX * target_pixel_m);
        let ripples = Octaves { longest_m, count: 4, persistence: 0.85 };
        let [east, south, stones, _] = self.grain.fractal(at_m, ripples, pixel_m);
        let breeze = 1.0 + 0.7 * self.grain.at(at_m / (17.0 * longest_m)).to_array()[0];
        let choppiness = STILL_RIPPLES * (breeze + f32::from(water.is_sea))
            + RIPPLES_PER_MS * speed_ms.min(3.0)
            + 0.15 * water.foam;
        let normal = (Vec2::new(east, south) * choppiness - water.slope).extend(1.0).normalize();

        // Shadows are faint on deep water, which is lit from within.
        let sun = (0.45 + 0.45 * sunshine) * (1.0 - 0.7 * water.thinness * (1.0 - sunshine));
        let daylight = self.sunlight.on(Vec3::Z, sun, 1.0) * (1.0 + 0.07 * east);
        let mut light = self
            .body(water, pixel_m, stones)
            .towards(THIN_STREAM, water.thinness)
            .multiply(daylight);
        let facing = (-spot.way.dot(normal)).clamp(0.0, 1.0);
        let grazing = (1.0 - facing) * (1.0 - facing);
        let reflectance = LEAST_REFLECTANCE + (0.9 - LEAST_REFLECTANCE) * grazing * grazing;
        let reflected = spot.way + normal * (2.0 * facing);
        let reflected = reflected.with_z(reflected.z.max(0.01 - 0.5 * spot.way.z)).normalize();
        // Where ripples are too small to see, their glints blur into a sheen.
        let blur = smoothstep(0.1, 3.0, pixel_m);
        let glint = smoothstep(0.99 - 0.2 * blur, 1.0, reflected.dot(self.sunlight.toward));
        let glint = glint * (1.0 - 0.7 * blur);
        light =
            light * (1.0 - reflectance) + self.sunlight.colour * (glint * glint * sunshine * 0.5);

        let (foam, whiteness) = self.foam(spot.at, water, pixel_m);
        // Light spreads within foam, so that it matters little which way a fall faces.
        let foam_light = self.sunlight.on(normal.lerp(Vec3::Z, 0.7), 0.25 + 0.7 * sunshine, 1.3);
        let light = light.towards(FOAM.multiply(foam_light) * whiteness, foam);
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
        // From the air, a shallow pond should still look like water.
        let murkiness = 1.0 + 2.5 * smoothstep(0.3, 2.5, pixel_m);
        Rgb([0, 1, 2].map(|channel| {
            let depth = ABSORPTION_PER_M.0[channel] * murkiness * water.depth_m;
            let seen = 1.0 / (1.0 + depth * (1.0 + depth * (0.5 + 0.2 * depth)));
            deep.0[channel] + (bed.0[channel] - deep.0[channel]) * seen
        }))
    }

    /// The share of a pixel that is foam, and how bright that is. A little lies in streaks, and
    /// much in sheets.
    fn foam(&self, at: Vec3, water: Water, pixel_m: f32) -> (f32, f32) {
        let flecks = FLECKS
            * smoothstep(0.2, 1.2, water.velocity_ms.length())
            * smoothstep(0.7, 0.2, pixel_m);
        let foam = water.foam.max(flecks);
        if foam < 0.02 {
            return (0.0, 0.0);
        }
        let streaks = self.grain.streaks(at.truncate(), water.velocity_ms, LACE, pixel_m);
        // The face of a fall takes its froth from the side, drawn out by the drop.
        let froth_m = match water.slope.abs() {
            slope if slope.max_element() < 1.0 => at.truncate(),
            slope => Vec2::new(if slope.x > slope.y { at.y } else { at.x }, 0.3 * at.z),
        };
        let [froth, ..] = self.grain.fractal(froth_m, FROTH, pixel_m);
        let pattern = 0.33 * streaks + 0.22 * froth;
        let blur = 0.3 + 0.4 * smoothstep(0.2, 1.5, pixel_m);
        let share = smoothstep(-blur, blur, pattern + 1.15 * foam - 0.68);
        (share * smoothstep(0.0, 0.45, foam), 0.85 + 0.45 * pattern)
    }
}

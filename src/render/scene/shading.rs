//! The colour of each pixel, on the CPU. `shading.wgsl` is the same, function for function, but that
//! this shades eight pixels at once, and skips a term where it is nothing for all of them.
//!
//! Patterns come from integer hashes and polynomials, which every processor computes alike.
//! `x` and `y` are always a point of the scene.

use multiversion::multiversion;
use wide::u32x8;

use super::{
    canvas::Canvas,
    drawing::{Material, Paint, Uniforms},
    lanes::{
        Lanes, Rgb, ease, floor, fract, length, max, min, mix, saturate, smoothstep, to_float,
        to_whole,
    },
};
use crate::physics::{Vec2, Vec3};

const FOAM: Vec3 = Vec3::new(0.94, 0.99, 1.0);
/// How long the pattern drifts with a current seen from above, before it fades and starts again.
const DRIFT_PERIOD_S: f32 = 1.6;
/// The depths, in scene units, at which the glints of lamps and the caustics end.
const GLINT_DEPTH: f32 = 60.0;
const CAUSTICS_DEPTH: f32 = 170.0;
/// What a cell's column and row are multiplied by, before they are hashed.
const HASH_STEPS: [u32x8; 2] = [u32x8::splat(0x27d4_eb2d), u32x8::splat(0x1656_67b1)];

/// Pixels of triangles, with the values of the vertices interpolated.
#[derive(Clone, Copy)]
pub struct Fragments {
    pub at_px: [Lanes; 2],
    pub color: [Lanes; 4],
    pub data: [Lanes; 4],
}

/// Colours, and their opacities.
pub type Shaded = (Rgb, Lanes);

#[derive(Clone, Copy)]
pub struct Shader<'a> {
    pub frame: &'a Uniforms,
    pub material: &'a Material,
    /// The picture as it was when the pass began.
    pub behind: &'a Canvas,
}

impl Shader<'_> {
    pub fn shade(&self, paint: Paint, fragments: &Fragments) -> Shaded {
        let &Fragments { at_px, color: [red, green, blue, opacity], data } = fragments;
        let (color, Uniforms { corner, pixel, .. }) = (Rgb(red, green, blue), *self.frame);
        let (x, y) = (corner[0] + at_px[0] * pixel, corner[1] - at_px[1] * pixel);
        match paint {
            Paint::Flat => (color, opacity),
            Paint::Disc => {
                (color, opacity * smoothstep(0.0, data[2], 1.0 - length(data[0], data[1])))
            }
            Paint::Stone => (color * self.stone(x, y, data[0]), opacity),
            Paint::Meadow => (color * meadow(x, y), opacity),
            Paint::Pool => self.pool(at_px, x, y, data),
            Paint::Fall => {
                let (rgb, cover) = self.fall(at_px, data);
                (rgb * color, cover * opacity)
            }
            Paint::Stream => self.stream(at_px, x, y, data),
        }
    }

    /// Stones are the cells around scattered points: lit from above, with dark joints.
    fn stone(&self, x: Lanes, y: Lanes, size: Lanes) -> Lanes {
        let (qx, qy) = (x / (1.35 * size), y / (0.85 * size));
        let (column, row) = (floor(qx), floor(qy));
        // The squared distances of the nearest two points, and the nearest's offset and hash.
        let [mut nearest, mut second] = [Lanes::splat(162.0); 2];
        let [mut above, mut own_chance] = [Lanes::ZERO; 2];
        for neighbour in 0..9 {
            let cell_x = column + (neighbour % 3 - 1) as f32;
            let cell_y = row + (neighbour / 3 - 1) as f32;
            let chance = hash(cell_x, cell_y);
            let away_x = qx - cell_x - 0.1 - 0.8 * chance;
            let away_y = qy - cell_y - 0.1 - 0.8 * fract(chance * 256.0);
            let squared = away_x * away_x + away_y * away_y;
            let is_nearer = squared.simd_lt(nearest);
            (second, nearest) = (min(second, max(squared, nearest)), min(squared, nearest));
            above = is_nearer.select(away_y, above);
            own_chance = is_nearer.select(chance, own_chance);
        }
        let (inside, blur) = (second.sqrt() - nearest.sqrt(), 1.5 * self.frame.pixel / size);
        let bevel = 0.3 * above * (1.0 - smoothstep(0.1, 0.3 + blur, inside));
        let face = 0.86 + 0.2 * fract(own_chance * 4096.0) + bevel + 0.08 * above;
        mix(0.68.into(), face, smoothstep(0.03 - blur, 0.05 + blur, inside))
            * (0.88 + 0.24 * noise(x / 170.0, y / 170.0))
    }

    fn pool(&self, at_px: [Lanes; 2], x: Lanes, y: Lanes, data: [Lanes; 4]) -> Shaded {
        let (water, t, [depth, froth, slope, gloom]) = (self.material, self.frame.time_s, data);
        // The shift dies out toward the surface, so that nothing above it is pulled in.
        let reach = smoothstep(0.0, 2.0 * water.distortion + 4.0, depth);
        let sway_x = wave(y / 31.0 + t * 0.6 + 0.4 * wave(x / 140.0 + t * 0.2));
        let sway_y = 0.6 * wave(x / 53.0 + y / 170.0 - t * 0.45);
        let behind = self.shifted(at_px, sway_x * reach, sway_y * reach);
        let down = saturate((water.top - y) / (water.top - water.bottom));
        let mut rgb = self.tint(behind, down) + self.sunlit() * self.daylight(x, y, depth, gloom);
        let lace_depth = water.foam * (3.0 + 19.0 * froth) + 0.001;
        if depth.simd_lt(lace_depth + self.frame.pixel).any() {
            let foam = self.foam(x, y, depth, froth, lace_depth);
            rgb = rgb.mix(Rgb::of(FOAM), 0.92 * foam * water.foam.min(1.0));
        }
        if water.lamp_count > 0 && depth.simd_lt(GLINT_DEPTH).any() {
            let dashes = noise(x / 11.0 + t * 0.7, depth / 1.7 - t * 1.2)
                * noise(x / 7.0 - t * 1.1, depth / 2.3 + 9.0);
            let sparkle = smoothstep(0.4, 0.62, dashes + 0.5 * min(slope.abs(), 0.2));
            let gain = 4.0 * sparkle * fade(depth / 34.0) + 0.3 * fade(depth / GLINT_DEPTH);
            rgb = glint(rgb, self.lamplight(x, y + depth, 2.2), gain);
        }
        (rgb, self.cover(depth))
    }

    /// Slanting shafts and caustics, which gloom puts out; a bright band under the surface; motes.
    #[inline]
    fn daylight(&self, x: Lanes, y: Lanes, depth: Lanes, gloom: Lanes) -> Lanes {
        let (t, slant, flow) = (self.frame.time_s, x + 0.35 * y, self.material.flow);
        let shafts = 0.65 * smoothstep(0.45, 1.0, noise(slant / 52.0, (t * 0.2).into()))
            + 0.35 * smoothstep(0.5, 1.0, noise(slant / 15.0, (40.0 + t * 0.33).into()));
        let mut sun = 0.3 * shafts * fade(depth / 330.0);
        if depth.simd_lt(CAUSTICS_DEPTH).any() {
            sun += 0.13 * caustics(x, y, t) * fade(depth / CAUSTICS_DEPTH);
        }
        sun * (1.0 - gloom)
            + 0.22 * fade(depth / 22.0)
            + 0.3 * self.specks(x - flow[0] * t, y - flow[1] * t)
    }

    /// A line along the surface, and a lace of bubbles that reaches deeper where there is froth.
    fn foam(&self, x: Lanes, y: Lanes, depth: Lanes, froth: Lanes, lace_depth: Lanes) -> Lanes {
        let (water, t) = (self.material, self.frame.time_s);
        let drifted = x - water.flow[0] * t;
        let swell = noise(drifted / 26.0, (t * 0.9).into());
        let crest = water.foam * (0.45 + 0.7 * swell + 1.2 * froth);
        let bubbles = 0.6 * noise(drifted / 6.0, y / 4.0 - t * 3.0)
            + 0.4 * noise(x / 13.0 + t, y / 9.0 - t * 2.0);
        let lace = fade(depth / lace_depth) * (0.42 + 0.4 * froth);
        max(self.cover(crest - depth), 0.7 * smoothstep(0.0, 0.25, lace - bubbles))
    }

    fn fall(&self, at_px: [Lanes; 2], data: [Lanes; 4]) -> Shaded {
        let (water, [across, fallen, to_landing, half_width]) = (self.material, data);
        let speed = Vec2::from(water.flow).length().max(120.0);
        // Water gathers speed as it falls, so the ribbons stretch.
        let run = 0.24 * (max(fallen, 0.0) + 20.0).sqrt() - self.frame.time_s * speed / 130.0;
        let aside = across * half_width;
        let (broad, fine) = (noise(aside / 11.0, 0.7 * run), noise(aside / 3.2 + 50.0, 1.6 * run));
        let behind = self.shifted(at_px, 4.0 * broad - 2.0, 2.0 * fine - 1.0);
        let rgb = self.tint(behind, 0.25 * (1.0 - broad)) + self.sunlit() * (0.08 + 0.3 * broad);

        let ragged = 5.0 * noise(Lanes::splat(7.0).copysign(across), 1.3 * run);
        let inside = (1.0 - across.abs()) * half_width - smoothstep(0.0, 60.0, fallen) * ragged;
        let aerated = 0.3 * fade(to_landing / 70.0)
            + 0.2 * fade(inside / 6.0)
            + 0.12 * smoothstep(0.0, 160.0, fallen);
        let white = smoothstep(0.56, 0.8, 0.5 * broad + 0.5 * fine + aerated);
        let rgb = rgb.mix(Rgb::of(FOAM), 0.85 * white * water.foam.min(1.0));
        (rgb, self.cover(inside) * smoothstep(-14.0, 0.0, to_landing))
    }

    fn stream(&self, at_px: [Lanes; 2], x: Lanes, y: Lanes, data: [Lanes; 4]) -> Shaded {
        let (water, t, [from_shore, deep, flow @ ..]) = (self.material, self.frame.time_s, data);
        let Rgb(net, swell, streak) = self.drift(x, y, flow, 0.0) + self.drift(x, y, flow, 0.5);
        let behind = self.shifted(at_px, 4.0 * swell - 2.0, 4.0 * streak - 2.0);
        let streaks =
            smoothstep(0.58, 0.8, streak) * smoothstep(0.0, 120.0, length(flow[0], flow[1]));
        let rgb = self.tint(behind, 0.8 * saturate(deep))
            + self.sunlit() * (0.16 * net + 0.1 * swell + 0.4 * streaks);

        let lap = self.cover(water.foam * (0.3 + 2.0 * swell) - from_shore);
        let surge = wave(t * 0.4 + noise(x / 90.0, y / 90.0));
        let ripple = water.foam * (4.5 + surge * 1.5) - from_shore;
        let white = max(lap, streak * self.cover(0.3 * water.foam - ripple.abs()));
        let rgb = rgb.mix(Rgb::of(FOAM), 0.85 * white * water.foam.min(1.0));
        let gain = 0.15 + 3.0 * smoothstep(0.55, 0.8, net) * swell;
        (glint(rgb, self.lamplight(x, y, 1.0), gain), self.cover(from_shore - self.frame.pixel))
    }

    /// Caustics, swell and streaks that a current carries for one period, fading in and out.
    /// Two of these, half a period apart, flow for ever without being stretched.
    fn drift(&self, x: Lanes, y: Lanes, [flow_x, flow_y]: [Lanes; 2], lead: f32) -> Rgb {
        let phase = (self.frame.time_s / DRIFT_PERIOD_S + lead).fract();
        let qx = x - flow_x * (phase - 0.5) * DRIFT_PERIOD_S + 370.0 * lead;
        let qy = y - flow_y * (phase - 0.5) * DRIFT_PERIOD_S + 370.0 * lead;
        let smear_s = 5.5 / max(length(flow_x, flow_y), 160.0);
        let mut streak = Lanes::ZERO;
        for tap in [0.0_f32, 1.0, 2.0, 3.0] {
            streak +=
                noise((qx + flow_x * smear_s * tap) / 6.0, (qy + flow_y * smear_s * tap) / 6.0);
        }
        let net = caustics(qx * 0.8, qy * 0.5, self.frame.time_s);
        Rgb(net, noise(qx / 23.0, qy / 23.0), streak / 4.0)
            * Lanes::splat(1.0 - (2.0 * phase - 1.0).abs())
    }

    /// What is behind, shifted by so much times the distortion.
    #[inline]
    fn shifted(&self, [column, row]: [Lanes; 2], right: Lanes, down: Lanes) -> Rgb {
        let scale = self.material.distortion / self.frame.pixel;
        self.behind.sample(column + right * scale, row + down * scale)
    }

    /// What is behind, seen through water `down` of the way from `color` to `depth_color`.
    #[inline]
    fn tint(&self, behind: Rgb, down: Lanes) -> Rgb {
        let &Material { color, depth_color, opacity, .. } = self.material;
        let own = Rgb::of(color).mix(Rgb::of(depth_color), down);
        // Water is clearer near the top, unless it is wholly clear or wholly opaque.
        behind.mix(own, opacity + opacity * (1.0 - opacity) * (0.7 * down - 0.15))
    }

    /// The colour of daylight in this water. Perfectly clear water shows none.
    #[inline]
    fn sunlit(&self) -> Rgb {
        let &Material { color, opacity, .. } = self.material;
        Rgb::of(Vec3::from(color).lerp(Vec3::ONE, 0.5) * (2.0 * opacity).min(1.0))
    }

    /// The light at a point. From the side it is `narrowed`, to a path of glitter under each lamp.
    fn lamplight(&self, x: Lanes, y: Lanes, narrowed: f32) -> Rgb {
        let lamps = self.material.lamps[..self.material.lamp_count as usize].iter();
        lamps.fold(Rgb::default(), |sum, lamp| {
            let away = length((x - lamp.position[0]) * narrowed, y - lamp.position[1]);
            sum + Rgb::of(lamp.light) * fade(away / lamp.radius)
        })
    }

    /// Scattered motes, which a current draws out into streaks.
    #[inline]
    fn specks(&self, drifted_x: Lanes, drifted_y: Lanes) -> Lanes {
        let stretch = 1.0 + (self.material.flow[0].abs() / 14.0).min(11.0);
        let (width, height) = (26.0 + 5.0 * stretch, 22.0_f32);
        let (column, row) = (floor(drifted_x / width), floor(drifted_y / height));
        let chance = hash(column, row);
        let centre_x = (column + 0.25 + 0.5 * fract(chance * 64.0)) * width;
        let centre_y = (row + 0.25 + 0.5 * fract(chance * 4096.0)) * height;
        let away = length((drifted_x - centre_x) / stretch, drifted_y - centre_y);
        self.cover(0.9 - away) * smoothstep(0.6, 1.0, chance)
    }

    /// The share of a pixel that is covered, when its centre is `inside` an edge by so much.
    #[inline]
    fn cover(&self, inside: Lanes) -> Lanes {
        saturate(inside / self.frame.pixel + 0.5)
    }
}

/// Lamplight replaces the water's colour instead of adding to it, and so keeps its hue.
fn glint(rgb: Rgb, light: Rgb, gain: Lanes) -> Rgb {
    let strength = max(max(light.0, light.1), light.2);
    rgb.mix(
        Rgb::of(Vec3::splat(0.25)) + light * (0.75 / (strength + 0.0001)),
        min(gain * strength, 1.0),
    )
}

fn meadow(x: Lanes, y: Lanes) -> Rgb {
    let patches = 0.65 * noise(x / 190.0, y / 190.0) + 0.35 * noise(x / 53.0, y / 53.0);
    let blades = 0.08 * noise(x / 3.0, y / 6.0);
    Rgb(0.76 + 0.42 * patches + blades, 0.84 + 0.26 * patches + blades, 0.95 + blades)
}

/// A shifting net of bright lines, where two drifting noises are equal.
fn caustics(x: Lanes, y: Lanes, t: f32) -> Lanes {
    let a = noise(x / 43.0 + 0.24 * t, y / 24.0 + 0.17 * t);
    let b = noise((x + 0.6 * y) / 31.0 - 0.2 * t, (y - 0.2 * x) / 19.0 - 0.13 * t);
    fade((a - b).abs() / 0.14)
}

/// Smooth values from 0 to 1, with features about 1 across. Plain x86-64 has no instruction that
/// multiplies several integers at once.
#[multiversion(targets("x86_64+avx2"))]
fn noise(x: Lanes, y: Lanes) -> Lanes {
    let (column, row, [step_x, step_y]) = (floor(x), floor(y), HASH_STEPS);
    let (left, below) = (to_whole(column) * step_x, to_whole(row) * step_y);
    let (right, above, across) = (left + step_x, below + step_y, ease(x - column));
    let lower = mix(scramble(left ^ below), scramble(right ^ below), across);
    let upper = mix(scramble(left ^ above), scramble(right ^ above), across);
    mix(lower, upper, ease(y - row))
}

#[inline(always)]
fn hash(column: Lanes, row: Lanes) -> Lanes {
    scramble((to_whole(column) * HASH_STEPS[0]) ^ (to_whole(row) * HASH_STEPS[1]))
}

#[inline(always)]
fn scramble(bits: u32x8) -> Lanes {
    let bits = (bits ^ (bits >> 15_u32)) * u32x8::splat(0x2c1b_3c6d);
    to_float(((bits ^ (bits >> 12_u32)) * u32x8::splat(0x297a_2d39)) >> 8_u32) / 16_777_216.0
}

/// From 1 at 0 down to 0 at 1, steeply at first.
#[inline(always)]
fn fade(value: Lanes) -> Lanes {
    let left = saturate(1.0 - value);
    left * left
}

/// [`crate::physics::wave`] of each phase.
#[inline(always)]
fn wave(phase: Lanes) -> Lanes {
    let ramp = (2.0 * (phase - floor(phase)) - 1.0).abs();
    ramp * ramp * (6.0 - 4.0 * ramp) - 1.0
}

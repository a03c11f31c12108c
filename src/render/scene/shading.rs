//! The colour of each pixel, on the CPU. `shading.wgsl` is the same, function for function.
//!
//! Patterns come from integer hashes and polynomials, which every processor computes alike.
//! `p` is always a point of the scene.

use glam::Vec4;

use super::drawing::{Material, Paint, Uniforms};
use crate::{
    grid::smoothstep,
    physics::{Vec2, Vec3, wave},
    render::Picture,
};

const FOAM: Vec3 = Vec3::new(0.94, 0.99, 1.0);
/// How long the pattern drifts with a current seen from above, before it fades and starts again.
const DRIFT_PERIOD_S: f32 = 1.6;

#[derive(Clone, Copy)]
pub struct Shader<'a> {
    pub frame: &'a Uniforms,
    pub material: &'a Material,
    /// The picture as it was when the pass began.
    pub behind: &'a Picture,
}

impl Shader<'_> {
    #[inline]
    pub fn shade(&self, paint: Paint, at_px: Vec2, color: Vec4, data: Vec4) -> Vec4 {
        let p = Vec2::from(self.frame.corner) + at_px * vec2(1.0, -1.0) * self.frame.pixel;
        match paint {
            Paint::Flat => color,
            Paint::Disc => {
                color.with_w(color.w * smoothstep(0.0, data.z, 1.0 - vec2(data.x, data.y).length()))
            }
            Paint::Stone => (color.truncate() * self.stone(p, data.x)).extend(color.w),
            Paint::Meadow => (color.truncate() * meadow(p)).extend(color.w),
            Paint::Pool => self.pool(at_px, p, data),
            Paint::Fall => self.fall(at_px, data) * color,
            Paint::Stream => self.stream(at_px, p, data),
        }
    }

    /// Whether [`Self::shade`] is sure to give a colour that nothing shows through.
    #[inline]
    pub fn is_opaque(&self, paint: Paint, color: Vec4, data: Vec4) -> bool {
        match paint {
            Paint::Flat | Paint::Stone | Paint::Meadow => color.w >= 1.0,
            Paint::Pool | Paint::Stream => data.x >= 2.0 * self.frame.pixel,
            Paint::Disc | Paint::Fall => false,
        }
    }

    /// Stones are the cells around scattered points: lit from above, with dark joints.
    fn stone(&self, p: Vec2, size: f32) -> f32 {
        let q = p / vec2(1.35 * size, 0.85 * size);
        let (mut nearest, mut second, mut tone) = (Vec2::splat(9.0), 162.0_f32, 0.0);
        for neighbour in 0..9 {
            let cell = floor(q) + vec2((neighbour % 3 - 1) as f32, (neighbour / 3 - 1) as f32);
            let chance = hash(cell);
            let away = q - cell - 0.1 - 0.8 * vec2(chance, fract(chance * 256.0));
            second = second.min(away.length_squared().max(nearest.length_squared()));
            if away.length_squared() < nearest.length_squared() {
                (nearest, tone) = (away, fract(chance * 4096.0));
            }
        }
        let (inside, blur) = (second.sqrt() - nearest.length(), 1.5 * self.frame.pixel / size);
        let bevel = 0.3 * nearest.y * (1.0 - smoothstep(0.1, 0.3 + blur, inside));
        let face = 0.86 + 0.2 * tone + bevel + 0.08 * nearest.y;
        mix(0.68, face, smoothstep(0.03 - blur, 0.05 + blur, inside))
            * (0.88 + 0.24 * noise(p / 170.0))
    }

    fn pool(&self, at_px: Vec2, p: Vec2, data: Vec4) -> Vec4 {
        let (water, t, (depth, froth, slope)) =
            (self.material, self.frame.time_s, data.truncate().into());
        let sway = vec2(
            wave(p.y / 31.0 + t * 0.6 + 0.4 * wave(p.x / 140.0 + t * 0.2)),
            0.6 * wave(p.x / 53.0 + p.y / 170.0 - t * 0.45),
        );
        // The shift dies out toward the surface, so that nothing above it is pulled in.
        let behind =
            self.shifted(at_px, sway * smoothstep(0.0, 2.0 * water.distortion + 4.0, depth));
        let down = ((water.top - p.y) / (water.top - water.bottom)).clamp(0.0, 1.0);
        let mut rgb = self.tint(behind, down) + self.sunlit() * self.daylight(p, depth);
        rgb = rgb.lerp(FOAM, 0.92 * self.foam(p, depth, froth) * water.foam.min(1.0));
        if depth < 60.0 {
            let dashes = noise(vec2(p.x / 11.0 + t * 0.7, depth / 1.7 - t * 1.2))
                * noise(vec2(p.x / 7.0 - t * 1.1, depth / 2.3 + 9.0));
            let sparkle = smoothstep(0.4, 0.62, dashes + 0.5 * slope.abs().min(0.2));
            let gain = 4.0 * sparkle * fade(depth / 34.0) + 0.3 * fade(depth / 60.0);
            rgb = glint(rgb, self.lamplight(vec2(p.x, p.y + depth), 2.2), gain);
        }
        rgb.extend(self.cover(depth))
    }

    /// Slanting shafts, caustics, a bright band under the surface, and motes.
    fn daylight(&self, p: Vec2, depth: f32) -> f32 {
        let (t, slant) = (self.frame.time_s, p.x + 0.35 * p.y);
        let shafts = 0.65 * smoothstep(0.45, 1.0, noise(vec2(slant / 52.0, t * 0.2)))
            + 0.35 * smoothstep(0.5, 1.0, noise(vec2(slant / 15.0, 40.0 + t * 0.33)));
        0.3 * shafts * fade(depth / 330.0)
            + 0.13 * caustics(p, t) * fade(depth / 170.0)
            + 0.22 * fade(depth / 22.0)
            + 0.3 * self.specks(p - Vec2::from(self.material.flow) * t)
    }

    /// A line along the surface, and a lace of bubbles that reaches deeper where there is froth.
    fn foam(&self, p: Vec2, depth: f32, froth: f32) -> f32 {
        let (water, t) = (self.material, self.frame.time_s);
        let drifted = p.x - water.flow[0] * t;
        let crest = water.foam * (0.45 + 0.7 * noise(vec2(drifted / 26.0, t * 0.9)) + 1.2 * froth);
        let bubbles = 0.6 * noise(vec2(drifted / 6.0, p.y / 4.0 - t * 3.0))
            + 0.4 * noise(vec2(p.x / 13.0 + t, p.y / 9.0 - t * 2.0));
        let lace = fade(depth / (water.foam * (3.0 + 19.0 * froth) + 0.001)) * (0.42 + 0.4 * froth);
        self.cover(crest - depth).max(0.7 * smoothstep(0.0, 0.25, lace - bubbles))
    }

    fn fall(&self, at_px: Vec2, data: Vec4) -> Vec4 {
        let (water, (across, fallen, to_landing, half_width)) = (self.material, data.into());
        let speed = Vec2::from(water.flow).length().max(120.0);
        // Water gathers speed as it falls, so the ribbons stretch.
        let run = 0.24 * (fallen.max(0.0) + 20.0).sqrt() - self.frame.time_s * speed / 130.0;
        let x = across * half_width;
        let (broad, fine) =
            (noise(vec2(x / 11.0, 0.7 * run)), noise(vec2(x / 3.2 + 50.0, 1.6 * run)));
        let behind = self.shifted(at_px, vec2(4.0 * broad - 2.0, 2.0 * fine - 1.0));
        let mut rgb = self.tint(behind, 0.25 * (1.0 - broad));
        rgb += self.sunlit() * (0.08 + 0.3 * broad);

        let inside = (1.0 - across.abs()) * half_width
            - smoothstep(0.0, 60.0, fallen) * 5.0 * noise(vec2(7.0 * across.signum(), 1.3 * run));
        let aerated = 0.3 * fade(to_landing / 70.0)
            + 0.2 * fade(inside / 6.0)
            + 0.12 * smoothstep(0.0, 160.0, fallen);
        let white = smoothstep(0.56, 0.8, 0.5 * broad + 0.5 * fine + aerated);
        rgb = rgb.lerp(FOAM, 0.85 * white * water.foam.min(1.0));
        rgb.extend(self.cover(inside) * smoothstep(-14.0, 0.0, to_landing))
    }

    fn stream(&self, at_px: Vec2, p: Vec2, data: Vec4) -> Vec4 {
        let (water, t, (from_shore, deep, flow)) =
            (self.material, self.frame.time_s, (data.x, data.y, vec2(data.z, data.w)));
        let pattern = self.drift(p, flow, 0.0) + self.drift(p, flow, 0.5);
        let behind = self.shifted(at_px, 4.0 * vec2(pattern.y, pattern.z) - 2.0);
        let streaks = smoothstep(0.58, 0.8, pattern.z) * smoothstep(0.0, 120.0, flow.length());
        let mut rgb = self.tint(behind, 0.8 * deep.clamp(0.0, 1.0));
        rgb += self.sunlit() * (0.16 * pattern.x + 0.1 * pattern.y + 0.4 * streaks);

        let lap = self.cover(water.foam * (0.3 + 2.0 * pattern.y) - from_shore);
        let ripple = water.foam * (4.5 + wave(t * 0.4 + noise(p / 90.0)) * 1.5) - from_shore;
        let white = lap.max(pattern.z * self.cover(0.3 * water.foam - ripple.abs()));
        rgb = rgb.lerp(FOAM, 0.85 * white * water.foam.min(1.0));
        let gain = 0.15 + 3.0 * smoothstep(0.55, 0.8, pattern.x) * pattern.y;
        glint(rgb, self.lamplight(p, 1.0), gain).extend(self.cover(from_shore - self.frame.pixel))
    }

    /// Caustics, swell and streaks that a current carries for one period, fading in and out.
    /// Two of these, half a period apart, flow for ever without being stretched.
    fn drift(&self, p: Vec2, flow: Vec2, lead: f32) -> Vec3 {
        let phase = fract(self.frame.time_s / DRIFT_PERIOD_S + lead);
        let q = p - flow * (phase - 0.5) * DRIFT_PERIOD_S + 370.0 * lead;
        let smear = flow * 5.5 / flow.length().max(160.0);
        let streak: f32 = (0..4).map(|tap| noise((q + smear * tap as f32) / 6.0)).sum();
        let net = caustics(q * vec2(0.8, 0.5), self.frame.time_s);
        (1.0 - (2.0 * phase - 1.0).abs()) * Vec3::new(net, noise(q / 23.0), streak / 4.0)
    }

    /// What is behind, shifted by `shift` times the distortion.
    fn shifted(&self, at_px: Vec2, shift: Vec2) -> Vec3 {
        let last = Vec2::from(self.frame.size_px) - 1.0;
        let at = (at_px + shift * self.material.distortion / self.frame.pixel - 0.5)
            .clamp(Vec2::ZERO, last);
        let (before, after) = (floor(at), (floor(at) + 1.0).min(last));
        let texel =
            |x: f32, y: f32| Vec3::from(self.behind.get_pixel(x as u32, y as u32).0.map(f32::from));
        let row = |y: f32| texel(before.x, y).lerp(texel(after.x, y), at.x - before.x);
        row(before.y).lerp(row(after.y), at.y - before.y) / 255.0
    }

    /// What is behind, seen through water `down` of the way from `color` to `depth_color`.
    fn tint(&self, behind: Vec3, down: f32) -> Vec3 {
        let Material { color, depth_color, opacity, .. } = *self.material;
        let own = Vec3::from(color).lerp(depth_color.into(), down);
        // Water is clearer near the top, unless it is wholly clear or wholly opaque.
        behind.lerp(own, opacity + opacity * (1.0 - opacity) * (0.7 * down - 0.15))
    }

    /// The colour of daylight in this water. Perfectly clear water shows none.
    fn sunlit(&self) -> Vec3 {
        Vec3::from(self.material.color).lerp(Vec3::ONE, 0.5)
            * (2.0 * self.material.opacity).min(1.0)
    }

    /// The light at a point. From the side it is `narrowed`, to a path of glitter under each lamp.
    fn lamplight(&self, p: Vec2, narrowed: f32) -> Vec3 {
        let lamps = self.material.lamps[..self.material.lamp_count as usize].iter();
        lamps.fold(Vec3::ZERO, |sum, lamp| {
            let away = (p - Vec2::from(lamp.position)) * vec2(narrowed, 1.0);
            sum + Vec3::from(lamp.light) * fade(away.length() / lamp.radius)
        })
    }

    /// Scattered motes, which a current draws out into streaks.
    fn specks(&self, drifted: Vec2) -> f32 {
        let stretch = 1.0 + (self.material.flow[0].abs() / 14.0).min(11.0);
        let size = vec2(26.0 + 5.0 * stretch, 22.0);
        let cell = floor(drifted / size);
        let chance = hash(cell);
        let centre =
            (cell + 0.25 + 0.5 * vec2(fract(chance * 64.0), fract(chance * 4096.0))) * size;
        let away = ((drifted - centre) / vec2(stretch, 1.0)).length();
        self.cover(0.9 - away) * smoothstep(0.6, 1.0, chance)
    }

    /// The share of a pixel that is covered, when its centre is `inside` an edge by so much.
    fn cover(&self, inside: f32) -> f32 {
        (inside / self.frame.pixel + 0.5).clamp(0.0, 1.0)
    }
}

/// Lamplight replaces the water's colour instead of adding to it, and so keeps its hue.
fn glint(rgb: Vec3, light: Vec3, gain: f32) -> Vec3 {
    let strength = light.max_element() + 0.0001;
    rgb.lerp(0.25 + 0.75 * light / strength, (gain * strength).min(1.0))
}

fn meadow(p: Vec2) -> Vec3 {
    let patches = 0.65 * noise(p / 190.0) + 0.35 * noise(p / 53.0);
    Vec3::new(0.76 + 0.42 * patches, 0.84 + 0.26 * patches, 0.95) + 0.08 * noise(p / vec2(3.0, 6.0))
}

/// A shifting net of bright lines, where two drifting noises are equal.
fn caustics(p: Vec2, t: f32) -> f32 {
    let a = noise(p / vec2(43.0, 24.0) + vec2(0.24, 0.17) * t);
    let b = noise(vec2(p.x + 0.6 * p.y, p.y - 0.2 * p.x) / vec2(31.0, 19.0) - vec2(0.2, 0.13) * t);
    fade((a - b).abs() / 0.14)
}

/// Smooth values from 0 to 1, with features about 1 across.
fn noise(p: Vec2) -> f32 {
    let cell = floor(p);
    let (x, y) = (smoothstep(0.0, 1.0, p.x - cell.x), smoothstep(0.0, 1.0, p.y - cell.y));
    let row = |start: Vec2| mix(hash(start), hash(start + Vec2::X), x);
    mix(row(cell), row(cell + Vec2::Y), y)
}

fn hash(cell: Vec2) -> f32 {
    let (x, y) = (cell.x as i32 as u32, cell.y as i32 as u32);
    let h = x.wrapping_mul(0x27d4_eb2d) ^ y.wrapping_mul(0x1656_67b1);
    let h = (h ^ h >> 15).wrapping_mul(0x2c1b_3c6d);
    ((h ^ h >> 12).wrapping_mul(0x297a_2d39) >> 8) as f32 / 16_777_216.0
}

/// From 1 at 0 down to 0 at 1, steeply at first.
fn fade(x: f32) -> f32 {
    let left = (1.0 - x).clamp(0.0, 1.0);
    left * left
}

// The rest are built into WGSL.

fn mix(a: f32, b: f32, share: f32) -> f32 {
    a + (b - a) * share
}

/// Without SSE4.1, `f32::floor` is a library call.
fn floor(p: Vec2) -> Vec2 {
    p.map(|x| x as i32 as f32 - f32::from(x < x as i32 as f32))
}

/// For numbers that are not negative.
fn fract(x: f32) -> f32 {
    x - x as i32 as f32
}

fn vec2(x: f32, y: f32) -> Vec2 {
    Vec2::new(x, y)
}

//! Weed, reeds and cacti. Each fills a box.

use std::f32::consts::TAU;

use super::{
    drawing::Paint,
    pen::{NO_DATA, Pen, Strip, opaque, pick, seed_at},
    trees::{foot, shadow},
};
use crate::physics::{Bounds, Vec2, Vec3, scene::View, wave};

/// The distance between blades of weed, in scene units.
const BLADE_SPACING: f32 = 6.0;
const SEED_HEAD: Vec3 = Vec3::new(0.4, 0.26, 0.15);

/// `bend` is how far the current lays it over, from -1 for flat to the left to 1.
pub fn weed(pen: &mut Pen, bounds: Bounds, color: Vec3, bend: f32) {
    const JOINTS: usize = 7;
    let (seed, size) = (seed_at(bounds.min), bounds.size());
    let blades = (size.x / BLADE_SPACING).clamp(3.0, 40.0) as u64;
    for (blade, seed) in (0..blades).map(|blade| (blade, seed.nth(blade))) {
        let root = bounds.min + Vec2::X * size.x * (blade as f32 + 0.5) / blades as f32;
        let (height, phase) = (size.y * pick(seed, 0, 0.45, 1.0), pick(seed, 1, 0.0, 0.4));
        let lean = 0.7 * (root.x - bounds.centre().x) + 1.1 * bend * height;
        let beat = pen.time_s * (0.3 + 1.5 * bend.abs()) + phase + root.x / 400.0;
        let (shade, mut strip) = (pick(seed, 2, 0.63, 0.98), Strip::new(Paint::Flat));
        for up in (0..=JOINTS).map(|joint| joint as f32 / JOINTS as f32) {
            let (sway, laid) = (0.09 * height * wave(beat - 0.7 * up), bend * up);
            let rise = height * up * (1.0 - 0.5 * laid.abs());
            let middle = root + Vec2::new((sway + lean * up) * up, rise + sway * laid);
            let across = Vec2::new(1.0, -3.0 * laid).normalize();
            let solid = across * (1.0 + 0.014 * height) * (1.02 - up * up);
            let (soft, color) = (solid + across * pen.camera.pixel, color * (shade + 0.31 * up));
            let line = [
                (middle - soft, color.extend(0.0), NO_DATA),
                (middle - solid, opaque(color), NO_DATA),
                (middle + solid, opaque(color), NO_DATA),
                (middle + soft, color.extend(0.0), NO_DATA),
            ];
            strip.extend(pen, line);
        }
    }
}

pub fn reeds(pen: &mut Pen, bounds: Bounds, color: Vec3, view: View) {
    const STEMS: u64 = 26;
    let (clump, size) = (seed_at(bounds.min), bounds.size());
    for (stem, seed) in (0..STEMS).map(|stem| (stem, clump.nth(stem))) {
        let sway = 0.04 * wave(0.35 * pen.time_s + pick(seed, 0, 0.0, 0.3) + bounds.min.x / 500.0);
        let (across, length) = (pick(seed, 1, -1.0, 1.0), pick(seed, 2, 0.5, 1.0));
        let (root, reach) = match view {
            View::Side => {
                let root = foot(bounds) + Vec2::X * 0.36 * across * size.x;
                (root, size * length * Vec2::new(0.14 * across + sway, 1.0))
            }
            View::Top => {
                let reach = 0.36 * size * length * Vec2::from_angle(TAU * (across + 0.3 * sway));
                let offset = Vec2::new(pick(seed, 4, -0.16, 0.16), pick(seed, 5, -0.16, 0.16));
                (bounds.centre() + size * offset, reach)
            }
        };
        let half = reach.perp().normalize_or_zero() * 0.022 * size.min_element();
        pen.fill(
            &[root - half, root + half, root + reach],
            opaque(color * pick(seed, 3, 0.65, 1.25)),
        );
        if stem % 4 == 0 {
            let (from, to) = (root + 0.76 * reach, root + 0.9 * reach);
            pen.limb(from, to, 0.06 * size.min_element(), opaque(SEED_HEAD));
        }
    }
}

pub fn cactus(pen: &mut Pen, bounds: Bounds, color: Vec3, view: View) {
    let (seed, size) = (seed_at(bounds.min), bounds.size());
    if view == View::Top {
        shadow(pen, bounds.grown(-0.12 * size.min_element()));
        let arm = 0.34 * size * Vec2::from_angle(pick(seed, 0, 0.0, TAU));
        for (offset, radius) in [(arm, 0.15), (-0.9 * arm, 0.13), (Vec2::ZERO, 0.24)] {
            let (at, radius) = (bounds.centre() + offset, radius * size.min_element());
            pen.disc(at, radius, opaque(color * 0.72));
            for rib in (0..4).map(|rib| 0.8 * radius * Vec2::from_angle(TAU * rib as f32 / 8.0)) {
                pen.limb(at - rib, at + rib, 0.34 * radius, opaque(color * 1.15));
            }
        }
        return;
    }
    let (width, at) = (0.27 * size.x, |x: f32, y: f32| foot(bounds) + size * Vec2::new(x, y));
    // A dark outline, the body, and a highlight.
    for (scale, shade, sunward) in [(1.0, 0.68, 0.0), (0.72, 1.0, 0.07), (0.16, 1.3, 0.2)] {
        let (color, shift) = (opaque(color * shade), Vec2::NEG_X * sunward * width);
        for (arm, side) in [(0, -0.39), (1, 0.39)] {
            let elbow = pick(seed, arm, 0.3, 0.55);
            let [a, b, c] = [at(0.0, elbow), at(side, elbow + 0.04), at(side, elbow + 0.28)];
            pen.limb(a + shift, b + shift, 0.75 * scale * width, color);
            pen.limb(b + shift, c + shift, 0.75 * scale * width, color);
        }
        let top = at(0.0, 1.0) - Vec2::Y * width / 2.0;
        pen.limb(foot(bounds) + shift, top + shift, scale * width, color);
    }
}

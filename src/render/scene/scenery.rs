//! Crates, plants, lamps and the goal.

use super::{
    drawing::Paint,
    pen::{NO_DATA, Pen, Strip, opaque, pick, seed_at},
};
use crate::physics::{
    Bounds, Polygon, Tally, Vec2, Vec3,
    scene::{Lamp, View},
    wave,
};

const GOLD: Vec3 = Vec3::new(1.0, 0.8, 0.2);
/// In radians. Points that turn by this much each fill a disc evenly.
const GOLDEN_ANGLE: f32 = 2.4;
/// The distance between blades of weed, in scene units.
const BLADE_SPACING: f32 = 6.0;

/// Planks in a frame, with a brace if the box is four-sided and not too long.
pub fn wooden_crate(pen: &mut Pen, outline: &Polygon, heading: Vec2, color: Vec3) {
    let (up, centre) = (heading.perp(), outline.measure().1);
    let size = outline.placed(Vec2::ZERO, heading * Vec2::new(1.0, -1.0)).bounds().size();
    let inset = |by: f32| {
        let inward = |a: Vec2, b: Vec2| (b - a).perp().normalize_or_zero() * by;
        let mut rest = outline.clone();
        outline.edges().for_each(|(a, b)| rest.keep_left_of(a + inward(a, b), b - a));
        rest
    };
    let (beam, line) = (0.14 * size.min_element(), (0.03 * size.min_element()).min(1.4));
    pen.fill(outline.corners(), opaque(color * 0.4));
    pen.fill(inset(line).corners(), opaque(color));
    pen.fill(inset(beam).corners(), opaque(color * 0.45));
    let panel = inset(beam + line);
    for (plank, shade) in [0.7, 0.78, 0.72, 0.82].into_iter().enumerate() {
        let height = (size.y - 2.0 * beam) / 4.0;
        let foot = centre + up * height * (plank as f32 - 2.0);
        let above = panel.left_of(foot + up * (line + pen.camera.pixel) / 2.0, heading);
        let plank = above.left_of(foot + up * (height - (line + pen.camera.pixel) / 2.0), -heading);
        pen.fill(plank.corners(), opaque(color * shade));
    }
    if let &[a, b, c, d] = inset(0.8 * beam).corners()
        && size.max_element() < 2.0 * size.min_element()
    {
        pen.bar(a, c, beam + line, opaque(color * 0.45));
        pen.bar(a, c, beam - line, opaque(color));
        for corner in [a, b, c, d] {
            pen.disc(centre + (corner - centre) * 1.08, 0.2 * beam, opaque(color * 0.35));
        }
    }
}

pub fn weed(pen: &mut Pen, bounds: Bounds, color: Vec3) {
    const JOINTS: usize = 7;
    let (seed, size) = (seed_at(bounds.min), bounds.size());
    let blades = (size.x / BLADE_SPACING).clamp(3.0, 40.0) as u64;
    for (blade, seed) in (0..blades).map(|blade| (blade, seed.nth(blade))) {
        let root = bounds.min + Vec2::X * size.x * (blade as f32 + 0.5) / blades as f32;
        let (height, phase) = (size.y * pick(seed, 0, 0.45, 1.0), pick(seed, 1, 0.0, 0.4));
        let (lean, time_s) = (0.7 * (root.x - bounds.centre().x), pen.time_s);
        let (shade, mut strip) = (pick(seed, 2, 0.63, 0.98), Strip::new(Paint::Flat));
        for up in (0..=JOINTS).map(|joint| joint as f32 / JOINTS as f32) {
            let sway = 0.09 * height * wave(time_s * 0.3 + phase + root.x / 400.0 - 0.7 * up);
            let middle = root + Vec2::new((sway + lean * up) * up, height * up);
            let solid = Vec2::X * (1.0 + 0.014 * height) * (1.02 - up * up);
            let (soft, color) = (solid + Vec2::X * pen.camera.pixel, color * (shade + 0.31 * up));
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

pub fn tree(pen: &mut Pen, bounds: Bounds, color: Vec3, view: View) {
    const CLUMPS: usize = 44;
    let (seed, size) = (seed_at(bounds.min), bounds.size());
    let mut crown = bounds;
    if view == View::Side {
        crown.min.y += 0.32 * size.y;
        let (foot, fork) = (bounds.centre().with_y(bounds.min.y), crown.centre());
        let (half_trunk, bark) = (Vec2::X * 0.055 * size.x, opaque(Vec3::new(0.33, 0.24, 0.2)));
        pen.fill(
            &[
                foot - half_trunk,
                foot + half_trunk,
                fork + half_trunk * 0.4,
                fork - half_trunk * 0.4,
            ],
            bark,
        );
        for side in [-1.0, 1.0] {
            let start = foot.lerp(fork, 0.36 + 0.06 * side);
            pen.bar(start, fork + Vec2::X * side * 0.3 * size.x, 0.6 * half_trunk.x, bark);
        }
    } else {
        let shadow = crown.centre() + size * Vec2::new(0.1, -0.12);
        pen.oval(shadow, Vec2::X, 0.55 * size, Vec3::ZERO.extend(0.25), 0.3);
    }
    // The clumps lie on a sunflower's spiral.
    let (mut toward, turn) =
        (Vec2::from_angle(pick(seed, 99, 0.0, 6.0)), Vec2::from_angle(GOLDEN_ANGLE));
    let clumps: [_; CLUMPS] = std::array::from_fn(|clump| {
        let place = toward * ((clump as f32 + 0.5) / CLUMPS as f32).sqrt();
        toward = turn.rotate(toward);
        let radius = crown.size().min_element() * pick(seed, clump as u64, 0.09, 0.15);
        (place, radius, pick(seed, 100 + clump as u64, 0.0, 0.2))
    });
    // Four layers, each smaller, lighter and nearer to the sun.
    for (layer, shade, scale) in
        [(0.0, 0.66, 1.0), (1.0, 0.88, 0.9), (2.0, 1.08, 0.75), (3.0, 1.26, 0.55)]
    {
        for (place, radius, threshold_jitter) in clumps {
            if place.y - 0.5 * place.x > (0.5 + threshold_jitter) * layer - 1.2 {
                let sunward = Vec2::new(-0.08, 0.12) * radius * layer;
                let at = crown.centre() + place * 0.39 * crown.size() + sunward;
                pen.disc(at, radius * scale, opaque(color * shade));
            }
        }
    }
}

pub fn lamp(pen: &mut Pen, lamp: &Lamp) {
    let (halo, strength) = ((0.2 * lamp.radius).min(160.0), lamp.intensity.min(1.5));
    if pen.shows(Bounds::around([lamp.position]), halo) {
        pen.glow(lamp.position, halo, lamp.color.extend(0.25 * strength));
        pen.glow(lamp.position, 0.3 * halo, lamp.color.extend(0.6 * strength));
        pen.disc(lamp.position, 0.06 * halo, opaque(lamp.color.lerp(Vec3::ONE, 0.7)));
    }
}

/// A gold gem, which flares once it has been touched.
pub fn goal(pen: &mut Pen, bounds: Bounds, tally: Tally) {
    let half = bounds.size() / 2.0;
    let centre = bounds.centre() + Vec2::Y * 0.1 * half.y * wave(pen.time_s * 0.5);
    let flare = tally.goal_reached_s.map_or(0.0, |at| (4.0 * (pen.time_s - at)).min(1.0));
    pen.glow(centre, half.max_element() * (2.2 + 2.0 * flare), GOLD.extend(0.5));
    let (across, up) = (Vec2::X * 0.75 * half.x, Vec2::Y * half.y);
    for (side, end, shade) in
        [(-1.0, 1.0, 1.25), (1.0, 1.0, 1.0), (-1.0, -1.0, 0.92), (1.0, -1.0, 0.72)]
    {
        let color = (GOLD * shade + Vec3::Z * (shade - 1.0)).clamp(Vec3::ZERO, Vec3::ONE);
        pen.fill(&[centre, centre + across * side, centre + up * end], opaque(color));
    }
}

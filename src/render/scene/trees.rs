//! Trees and bushes, from the side and from above. Each fills a box.

use std::f32::consts::TAU;

use super::pen::{Pen, opaque, pick, seed_at};
use crate::physics::{Bounds, Vec2, Vec3, scene::View, wave};

const BARK: Vec3 = Vec3::new(0.33, 0.24, 0.2);
const PALM_BARK: Vec3 = Vec3::new(0.52, 0.4, 0.28);
const SNOW: Vec3 = Vec3::new(0.95, 0.97, 1.0);
/// In radians. Points that turn by this much each fill a disc evenly.
const GOLDEN_ANGLE: f32 = 2.4;

pub fn broadleaf(pen: &mut Pen, bounds: Bounds, color: Vec3, view: View) {
    let (size, mut crown) = (bounds.size(), bounds);
    if view == View::Side {
        crown.min.y += 0.32 * size.y;
        let (foot, fork) = (foot(bounds), crown.centre());
        taper(pen, [foot, fork], [0.11 * size.x, 0.044 * size.x], BARK);
        for side in [-1.0, 1.0] {
            let start = foot.lerp(fork, 0.36 + 0.06 * side);
            pen.bar(start, fork + Vec2::X * side * 0.3 * size.x, 0.033 * size.x, opaque(BARK));
        }
    } else {
        shadow(pen, bounds);
    }
    foliage(pen, crown, Vec2::splat(crown.size().min_element()), color);
}

pub fn shrub(pen: &mut Pen, bounds: Bounds, color: Vec3, view: View) {
    let mut crown = bounds;
    match view {
        View::Side => crown.min.y -= 0.15 * bounds.size().y,
        View::Top => shadow(pen, bounds),
    }
    foliage(pen, crown, Vec2::splat(1.3 * crown.size().min_element()), color);
}

pub fn acacia(pen: &mut Pen, bounds: Bounds, color: Vec3, view: View) {
    if view == View::Top {
        shadow(pen, bounds);
        return foliage(pen, bounds, 0.7 * bounds.size(), color);
    }
    let (size, seed) = (bounds.size(), seed_at(bounds.min));
    let crown = Bounds { min: bounds.min + Vec2::Y * 0.74 * size.y, ..bounds };
    let fork = foot(bounds) + size * Vec2::new(pick(seed, 0, -0.06, 0.06), 0.36);
    taper(pen, [foot(bounds), fork], [0.06 * size.x, 0.04 * size.x], BARK);
    for across in [-0.32, -0.08, 0.14, 0.33] {
        let tip = crown.centre() + Vec2::X * across * size.x;
        taper(pen, [fork, tip], [0.035 * size.x, 0.012 * size.x], BARK);
    }
    foliage(pen, crown, size * Vec2::new(0.9, 0.42), color);
}

pub fn conifer(pen: &mut Pen, bounds: Bounds, color: Vec3, view: View, has_snow: bool) {
    const TIERS: u64 = 6;
    let (size, seed) = (bounds.size(), seed_at(bounds.min));
    if view == View::Top {
        shadow(pen, bounds);
        for (tier, up) in (0..4).map(|tier| (tier, tier as f32 / 4.0)) {
            let color = color * (0.85 + 0.9 * up);
            let color = if has_snow { color.lerp(SNOW, 1.2 * up) } else { color };
            star(
                pen,
                bounds.centre(),
                size * 0.5 * (1.0 - 0.9 * up),
                pick(seed, tier, 0.0, TAU),
                color,
            );
        }
        return;
    }
    taper(pen, [foot(bounds), bounds.centre()], [0.1 * size.x, 0.06 * size.x], BARK);
    for (tier, up) in (0..TIERS).map(|tier| (tier, tier as f32 / TIERS as f32)) {
        let base = foot(bounds) + Vec2::Y * size.y * (0.12 + 0.8 * up);
        let apex = base.with_y(bounds.max.y.min(base.y + 0.3 * size.y));
        for (side, shade) in [(-1.0, 1.12), (1.0, 0.8)] {
            let reach =
                0.5 * (1.0 - 0.85 * up) * pick(seed, 2 * tier + u64::from(side > 0.0), 0.85, 1.0);
            let tip = base + size * Vec2::new(side * reach, -0.02);
            pen.fill(
                &[base + Vec2::Y * 0.015 * size.y, tip, apex],
                opaque(color * shade * (0.9 + 0.35 * up)),
            );
            if has_snow {
                pen.fill(
                    &[base.lerp(apex, 0.3), tip.lerp(apex, 0.14), apex],
                    opaque(SNOW * shade.min(1.0).sqrt()),
                );
            }
        }
    }
}

pub fn palm(pen: &mut Pen, bounds: Bounds, color: Vec3, view: View) {
    const FRONDS: u64 = 11;
    const RINGS: usize = 9;
    let (size, seed) = (bounds.size(), seed_at(bounds.min));
    let (mut top, mut droop) = (bounds.centre(), 0.0);
    if view == View::Side {
        let lean = pick(seed, 50, -0.14, 0.14);
        let trunk = |up: f32| foot(bounds) + size * Vec2::new(lean * (up * up - 1.0), 0.8 * up);
        for ring in 0..RINGS {
            let [from, to] = [ring, ring + 1].map(|end| end as f32 / RINGS as f32);
            let (width, shade) = (size.x * (0.075 - 0.03 * from), 1.0 - 0.14 * (ring % 2) as f32);
            taper(pen, [trunk(from), trunk(to)], [0.85 * width, width], PALM_BARK * shade);
        }
        (top, droop) = (trunk(1.0), 0.55);
    } else {
        shadow(pen, bounds.grown(-0.12 * size.min_element()));
    }
    for index in 0..FRONDS {
        // Alternate fronds lie under the others, and are darker.
        let share = (2 * index % FRONDS) as f32 / FRONDS as f32 + pick(seed, index, 0.0, 0.04);
        let angle = if view == View::Side { 4.3 * share - 0.42 } else { TAU * share };
        let sway = 0.03 * wave(0.25 * pen.time_s + pick(seed, 20 + index, 0.0, 1.0));
        let reach = Vec2::from_angle(angle + sway) * size.x * pick(seed, 30 + index, 0.42, 0.5);
        frond(pen, top, reach, droop, color * (0.72 + 0.5 * index as f32 / FRONDS as f32));
    }
    pen.disc(top, 0.035 * size.x, opaque(PALM_BARK * 0.7));
}

/// A rib that bends down by `droop` of its length, with leaflets on both sides.
fn frond(pen: &mut Pen, root: Vec2, reach: Vec2, droop: f32, color: Vec3) {
    const LEAFLETS: usize = 7;
    let rib = |along: f32| root + reach * along - Vec2::Y * droop * reach.x.abs() * along * along;
    for leaflet in 0..LEAFLETS {
        let [from, to] = [leaflet, leaflet + 1].map(|end| end as f32 / LEAFLETS as f32);
        let (a, b) = (rib(from), rib(to));
        let aside = (b - a).perp() * (0.35 + 3.4 * to * (1.0 - to));
        pen.fill(&[a, b, b + (b - a) * 0.6 + aside], opaque(color));
        pen.fill(&[a, b, b + (b - a) * 0.6 - aside], opaque(color * 0.84));
    }
}

/// Clumps of leaves that fill an ellipse. Each is about an eighth of `clump_scale` in radius.
fn foliage(pen: &mut Pen, crown: Bounds, clump_scale: Vec2, color: Vec3) {
    const CLUMPS: usize = 44;
    let seed = seed_at(crown.min);
    // The clumps lie on a sunflower's spiral.
    let (mut toward, turn) =
        (Vec2::from_angle(pick(seed, 99, 0.0, 6.0)), Vec2::from_angle(GOLDEN_ANGLE));
    let clumps: [_; CLUMPS] = std::array::from_fn(|clump| {
        let place = toward * ((clump as f32 + 0.5) / CLUMPS as f32).sqrt();
        toward = turn.rotate(toward);
        let radii = clump_scale * pick(seed, clump as u64, 0.09, 0.15);
        (place, radii, pick(seed, 100 + clump as u64, 0.0, 0.2))
    });
    // Four layers, each smaller, lighter and nearer to the sun.
    for (layer, shade, scale) in
        [(0.0, 0.66, 1.0), (1.0, 0.88, 0.9), (2.0, 1.08, 0.75), (3.0, 1.26, 0.55)]
    {
        for (place, radii, threshold_jitter) in clumps {
            if place.y - 0.5 * place.x > (0.5 + threshold_jitter) * layer - 1.2 {
                let sunward = Vec2::new(-0.08, 0.12) * radii * layer;
                let at = crown.centre() + place * 0.39 * crown.size() + sunward;
                pen.oval(at, Vec2::X, radii * scale, opaque(color * shade), 0.0);
            }
        }
    }
}

/// A whorl of branches from above, lit from the upper left.
fn star(pen: &mut Pen, centre: Vec2, radii: Vec2, turn: f32, color: Vec3) {
    const POINTS: usize = 10;
    for angle in (0..POINTS).map(|point| turn + TAU * point as f32 / POINTS as f32) {
        let toward = Vec2::from_angle(angle);
        let (waist, aside) = (centre + 0.55 * radii * toward, 0.2 * radii * toward.perp());
        let color = opaque(color * (0.95 + 0.17 * toward.dot(Vec2::new(-0.6, 0.8))));
        pen.fill(&[centre, waist - aside, centre + radii * toward, waist + aside], color);
    }
}

/// What a plant casts on the ground, seen from above.
pub fn shadow(pen: &mut Pen, plant: Bounds) {
    let at = plant.centre() + plant.size() * Vec2::new(0.1, -0.12);
    pen.oval(at, Vec2::X, 0.55 * plant.size(), Vec3::ZERO.extend(0.25), 0.3);
}

pub fn foot(plant: Bounds) -> Vec2 {
    plant.centre().with_y(plant.min.y)
}

fn taper(pen: &mut Pen, [from, to]: [Vec2; 2], widths: [f32; 2], color: Vec3) {
    let [start, end] = widths.map(|width| (to - from).perp().normalize_or_zero() * width / 2.0);
    pen.fill(&[from - start, from + start, to + end, to - end], opaque(color));
}

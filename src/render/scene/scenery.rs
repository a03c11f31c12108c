//! Crates, lamps and the goal.

use super::pen::{Pen, opaque};
use crate::physics::{Bounds, Polygon, Tally, Vec2, Vec3, scene::Lamp, wave};

const GOLD: Vec3 = Vec3::new(1.0, 0.8, 0.2);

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

//! A small person who stands, walks, jumps and swims.

use std::f32::consts::FRAC_PI_2;

use super::pen::{Pen, opaque};
use crate::physics::{Body, Bounds, Vec2, Vec3, scene::View, wave};

const SKIN: Vec3 = Vec3::new(0.96, 0.76, 0.6);
const HAIR: Vec3 = Vec3::new(0.27, 0.16, 0.11);
const SHORTS: Vec3 = Vec3::new(0.98, 0.93, 0.8);
/// The breath bar turns red at this share of air, as a warning.
const LOW_AIR: f32 = 0.25;
/// In scene units a second. A figure's lean is in proportion to its speed as a share of this.
const LEAN_SPEED: f32 = 150.0;

/// What a figure is doing.
pub struct Pose<'a> {
    view: View,
    animation: &'a str,
    facing: Vec2,
    /// Through the water, or over the ground.
    velocity: Vec2,
    /// The share of its air that is left, while its head is under.
    air: Option<f32>,
}

impl<'a> Pose<'a> {
    pub fn still(view: View) -> Self {
        Self { view, animation: "idle", facing: Vec2::X, velocity: Vec2::ZERO, air: None }
    }

    pub fn of(body: &'a Body, view: View) -> Self {
        let full_s = body.settings().breath_s;
        Self {
            view,
            animation: body.animation(view).unwrap_or("idle"),
            facing: body.facing(),
            velocity: body.velocity_through_water(),
            air: (body.is_head_under() && full_s > 0.0).then(|| body.breath_s() / full_s),
        }
    }

    /// The angles of the near or the far arm and leg, forward from hanging down.
    fn limbs(&self, time_s: f32, near: bool) -> (f32, f32) {
        let side = if near { 1.0 } else { -1.0 };
        let swing = |strides_per_second: f32| side * wave(strides_per_second * time_s);
        match self.animation {
            "walk" => (-0.8 * swing(2.2), 0.7 * swing(2.2)),
            "jump" => (0.3 - 1.7 * side, 0.2 + 0.5 * side),
            "swim" | "climb" => (1.8 + 1.1 * swing(1.1), 0.4 * swing(3.3)),
            _ => (-0.1 * side, 0.08 * side),
        }
    }
}

pub fn draw(pen: &mut Pen, bounds: Bounds, color: Vec3, pose: Pose) {
    if !pen.shows(bounds, bounds.size().max_element()) {
        return;
    }
    match pose.view {
        View::Side => from_the_side(pen, bounds, color, &pose),
        View::Top => from_above(pen, bounds, color, &pose),
    }
    if let Some(air) = pose.air {
        let left = Vec2::new(bounds.centre().x - 16.0, bounds.max.y + 10.0);
        let color = if air > LOW_AIR { Vec3::ONE } else { Vec3::new(1.0, 0.3, 0.2) };
        pen.limb(left, left + Vec2::X * 32.0, 7.0, opaque(Vec3::new(0.03, 0.1, 0.2)));
        pen.limb(left, left + Vec2::X * 32.0 * air, 4.0, opaque(color));
    }
}

/// Lengths here are in heights of the figure, which faces right.
fn from_the_side(pen: &mut Pen, bounds: Bounds, color: Vec3, pose: &Pose) {
    let height = bounds.size().y;
    let ahead = Vec2::new(pose.velocity.x * pose.facing.x, pose.velocity.y) / LEAN_SPEED;
    let lean = match pose.animation {
        "swim" => (0.85 * ahead.x.max(0.0) - 1.5 * ahead.y.min(0.0)).min(1.7) * FRAC_PI_2,
        _ => 0.08 * ahead.x,
    };
    // Swimmers pivot at the chest, so that the head stays near the surface.
    let (tilt, pivot) = (Vec2::from_angle(-lean), Vec2::Y * 0.12);
    let place = |point: Vec2| {
        bounds.centre()
            + (pivot + tilt.rotate(point - pivot)) * Vec2::new(pose.facing.x, 1.0) * height
    };
    let (hip, shoulder, head) = (Vec2::Y * -0.14, Vec2::Y * 0.13, Vec2::new(0.01, 0.34));
    let hanging = |angle: f32, length: f32| Vec2::from_angle(angle - FRAC_PI_2) * length;
    let side = |pen: &mut Pen, near: bool| {
        let (arm, leg) = pose.limbs(pen.time_s, near);
        let shade = if near { 1.0 } else { 0.8 };
        let (knee, elbow) = (hip + hanging(leg, 0.16), shoulder + hanging(arm, 0.13));
        let (foot, hand) =
            (knee + hanging(leg - 0.6 * leg.abs(), 0.16), elbow + hanging(arm + 0.3, 0.13));
        pen.limb(place(knee), place(foot), 0.09 * height, opaque(SKIN * shade));
        pen.limb(place(hip), place(knee), 0.13 * height, opaque(SHORTS * shade));
        if near {
            let [waist, chest] = [hip + Vec2::Y * 0.07, shoulder - Vec2::Y * 0.03].map(place);
            pen.limb(waist, chest, 0.24 * height, opaque(color));
        }
        pen.limb(place(elbow), place(hand), 0.075 * height, opaque(SKIN * shade));
        pen.limb(place(shoulder), place(elbow), 0.1 * height, opaque(color * shade * 0.88));
    };
    side(pen, false);
    pen.disc(place(head + Vec2::new(-0.025, 0.02)), 0.145 * height, opaque(HAIR));
    pen.disc(place(head + Vec2::new(0.02, -0.02)), 0.12 * height, opaque(SKIN));
    let fringe = [Vec2::new(-0.04, 0.09), Vec2::new(0.09, 0.1)].map(|end| place(head + end));
    pen.limb(fringe[0], fringe[1], 0.09 * height, opaque(HAIR));
    pen.disc(place(head + Vec2::new(0.08, -0.005)), 0.02 * height, opaque(HAIR));
    side(pen, true);
}

fn from_above(pen: &mut Pen, bounds: Bounds, color: Vec3, pose: &Pose) {
    let width = bounds.size().max_element();
    let place = |x: f32, y: f32| bounds.centre() + pose.facing.rotate(Vec2::new(x, y)) * width;
    for side in [-1.0, 1.0] {
        let (arm, leg) = pose.limbs(pen.time_s, side > 0.0);
        let trail = if pose.animation == "swim" { -0.75 } else { 0.0 };
        let foot = place(trail + 0.4 * leg, 0.14 * side);
        pen.limb(place(0.0, 0.12 * side), foot, 0.2 * width, opaque(SHORTS));
        let hand = place(0.25 * arm, side * (0.42 - 0.02 * arm));
        pen.limb(place(0.0, 0.34 * side), hand, 0.15 * width, opaque(SKIN));
    }
    pen.limb(place(0.0, -0.26), place(0.0, 0.26), 0.4 * width, opaque(color));
    pen.disc(place(0.1, 0.0), 0.2 * width, opaque(SKIN));
    pen.disc(place(0.03, 0.0), 0.22 * width, opaque(HAIR));
}

//! The velocity that gravity, water and the controls give a body over one tick.

use super::{
    Body, Controls, TICK_S, Vec2, decay_factor,
    scene::{Player, Stage, View},
};

/// The rates, a second, at which the controls bring a player to the speed that they ask for.
const GROUND_GRIP: f32 = 16.0;
const AIR_GRIP: f32 = 6.0;
const STROKE_GRIP: f32 = 9.0;
/// The rate at which dry land, seen from above, stops a loose body.
const LAND_FRICTION: f32 = 6.0;
/// The most that buoyancy accelerates a body, in gravities: the water above must make way too.
const MAX_BUOYANCY: f32 = 6.0;
/// The damping ratio of bobbing, which loses energy to the waves that it makes.
const BOB_DAMPING: f32 = 0.25;

/// The keys during a tick.
#[derive(Clone, Copy)]
pub struct Input {
    pub held: Controls,
    /// Whether up went down on this very tick.
    pub up_is_new: bool,
}

/// A body's velocity and spin after this tick, if nothing is in its way.
pub fn free_motion(body: &mut Body, stage: &Stage, input: Input) -> (Vec2, f32) {
    let velocity = match (stage.view, body.settings.player) {
        (View::Side, None) => drift(body, stage.gravity),
        (View::Side, Some(player)) => side_view(body, player, stage.gravity, input),
        (View::Top, None) => {
            let dry = 1.0 - drag_share(body);
            drift(body, 0.0) * decay_factor(LAND_FRICTION * dry)
        }
        (View::Top, Some(player)) => top_down(body, player, input.held.direction()),
    };
    (velocity, if body.settings.rotates { spin(body, stage) } else { 0.0 })
}

/// How fully the drag acts, from 0 to 1: fully once the body is half as deep as it would float.
fn drag_share(body: &Body) -> f32 {
    (2.0 * body.immersion.wet_share / body.rest_share()).min(1.0)
}

/// The exact velocity after a tick of approaching `target` at `rate`, with steady acceleration.
fn approach(velocity: Vec2, target: Vec2, rate: f32, acceleration: Vec2) -> Vec2 {
    let lost = -libm::expm1f(-rate * TICK_S);
    let effective_s = if lost > 0.0 { lost / rate } else { TICK_S };
    velocity + (target - velocity) * lost + acceleration * effective_s
}

/// The upward acceleration from buoyancy.
fn buoyancy(body: &Body, gravity: f32) -> f32 {
    gravity * (body.submerged() * body.immersion.density / body.settings.density).min(MAX_BUOYANCY)
}

/// What bobbing divides a velocity by in a tick. A floating body is a spring; stepping it
/// implicitly keeps even the lightest and thinnest stable.
fn bob_damping(body: &Body, gravity: f32) -> f32 {
    if body.submerged() <= 0.0 || body.submerged() > 0.995 {
        return 1.0;
    }
    let height = body.outline().bounds().size().y;
    let stiffness = gravity * body.immersion.density / (body.settings.density * height);
    1.0 + 2.0 * BOB_DAMPING * stiffness.sqrt() * TICK_S + stiffness * TICK_S * TICK_S
}

/// The motion under weight, buoyancy and drag alone.
fn drift(body: &Body, gravity: f32) -> Vec2 {
    let (water, net) = (&body.immersion, Vec2::Y * (buoyancy(body, gravity) - gravity));
    let velocity = approach(body.velocity(), water.flow, water.drag * drag_share(body), net);
    Vec2::new(velocity.x, velocity.y / bob_damping(body, gravity))
}

fn spin(body: &Body, stage: &Stage) -> f32 {
    let arm = body.immersion.centre.x - body.outline().measure().1.x;
    let gyration_squared = body.settings.shape.bounds().size().length_squared() / 12.0;
    let torque = arm * buoyancy(body, stage.gravity) / gyration_squared;
    let dry = if stage.view == View::Top { LAND_FRICTION } else { 0.0 };
    let drag = dry + (body.immersion.drag - dry) * drag_share(body);
    (body.pose.spin + torque * TICK_S) * decay_factor(drag) / bob_damping(body, stage.gravity)
}

/// A player seen from the side.
fn side_view(body: &mut Body, player: Player, gravity: f32, input: Input) -> Vec2 {
    let side = f32::from(input.held.right) - f32::from(input.held.left);
    if side != 0.0 {
        body.facing = Vec2::X * side;
    }
    body.leaping &= body.velocity().y > 0.0 && !body.head_under;
    let can_push_off = if body.is_swimming() {
        !body.head_under && (input.up_is_new || (side != 0.0 && body.touch.wall == side))
    } else {
        body.touch.ground.is_some()
    };
    if input.held.up && can_push_off && !body.leaping {
        body.leaping = true;
        return Vec2::new(body.velocity().x, player.jump);
    }
    match body.touch.ground {
        _ if body.leaping => airborne(body, player, gravity, side, input.held.up),
        _ if body.is_swimming() => swim(body, gravity, input.held.direction()),
        Some(ground) => walk(body, player.speed * side, gravity, ground),
        None if body.immersion.wet_share == 0.0 => {
            airborne(body, player, gravity, side, input.held.up)
        }
        // The jump and fall multipliers end at the water, so they never change how a body floats.
        None => {
            let mut velocity = drift(body, gravity);
            if side != 0.0 && body.submerged() < body.rest_share() / 2.0 {
                velocity.x = airborne(body, player, gravity, side, false).x;
            }
            velocity
        }
    }
}

fn airborne(body: &Body, player: Player, gravity: f32, side: f32, holds_up: bool) -> Vec2 {
    let velocity = body.velocity();
    let rising = holds_up && velocity.y > 0.0;
    let weight = gravity * if rising { player.jump_gravity } else { player.fall_gravity };
    let steered = approach(velocity, Vec2::X * side * player.speed, AIR_GRIP, Vec2::ZERO);
    Vec2::new(steered.x, velocity.y - weight * TICK_S)
}

/// Weight presses straight into the slope, so that a player who stands does not slide.
fn walk(body: &Body, speed: f32, gravity: f32, ground: Vec2) -> Vec2 {
    let (along, drag) = (-ground.perp(), body.immersion.drag * drag_share(body));
    let target =
        (GROUND_GRIP * speed + drag * body.immersion.flow.dot(along)) / (GROUND_GRIP + drag);
    let speed_along =
        approach(body.velocity(), along * target, GROUND_GRIP + drag, Vec2::ZERO).dot(along);
    let rise = body.velocity().dot(ground) * decay_factor(drag);
    along * speed_along + ground * (rise + (buoyancy(body, gravity) - gravity) * TICK_S)
}

/// On each axis that a key points along, strokes take over from drag and buoyancy.
fn swim(body: &Body, gravity: f32, mut direction: Vec2) -> Vec2 {
    if direction.y > 0.0 && !body.head_under {
        direction = Vec2::X * direction.x.round();
    }
    let target = body.immersion.flow + direction * body.settings.swim_speed;
    let stroked = approach(body.velocity(), target, STROKE_GRIP, Vec2::ZERO);
    Vec2::select(direction.cmpne(Vec2::ZERO), stroked, drift(body, gravity))
}

/// A player seen from above walks on whatever is underfoot: in water that moves, and drags.
fn top_down(body: &mut Body, player: Player, direction: Vec2) -> Vec2 {
    if direction != Vec2::ZERO {
        body.facing = direction;
    }
    let (water, wet) = (&body.immersion, drag_share(body));
    let rate = GROUND_GRIP + water.drag * wet;
    let target = water.flow * wet + direction * player.speed * GROUND_GRIP / rate;
    approach(body.velocity(), target, rate, Vec2::ZERO)
}

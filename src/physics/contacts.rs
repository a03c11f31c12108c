//! Collisions, by rapier. It knows of no gravity or water: each tick it is told what velocity
//! every body would reach if nothing were in the way.

use rapier2d::prelude::{
    ActiveHooks, CoefficientCombineRule, ColliderBuilder, ColliderHandle,
    ContactModificationContext, Group, InteractionGroups, PhysicsHooks, PhysicsWorld,
    RigidBodyBuilder, RigidBodyHandle, Rotation,
};

use super::{
    TICK_S, Vec2,
    scene::{BodySettings, Scene, View},
};

/// The scene units in what rapier's tolerances take to be a metre.
const LENGTH_UNIT: f32 = 50.0;
const TERMINAL_SPEED: f32 = 6000.0;
/// Surfaces that are closer than this touch.
const CONTACT_GAP: f32 = 0.5;
/// A surface is ground up to a slope of 53°, and a wall from there on.
const GROUND_NORMAL_Y: f32 = 0.6;
const WALL_NORMAL_X: f32 = 0.8;
/// The coefficient of friction, about that of wood on stone.
const FRICTION: f32 = 0.4;

/// Where a body is and how it moves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    pub position: Vec2,
    /// Its rotation, as a unit vector.
    pub heading: Vec2,
    pub velocity: Vec2,
    /// In radians a second, anticlockwise.
    pub spin: f32,
}

/// What a body rests or presses on.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Touch {
    /// The upward normal of ground that is level enough to stand on.
    pub ground: Option<Vec2>,
    /// Whether any of that ground is a static body.
    pub is_ground_fixed: bool,
    /// The side on which a wall is: -1, 1, or 0 for neither.
    pub wall: f32,
}

pub struct Contacts {
    world: PhysicsWorld,
    /// By body.
    handles: Vec<(RigidBodyHandle, ColliderHandle)>,
}

impl Contacts {
    pub fn new(scene: &Scene) -> Self {
        let mut world = PhysicsWorld::new();
        world.gravity = Vec2::ZERO;
        world.integration_parameters.dt = TICK_S;
        world.integration_parameters.length_unit = LENGTH_UNIT;
        world.integration_parameters.normalized_max_linear_velocity = TERMINAL_SPEED / LENGTH_UNIT;
        let insert = |body| world.insert(rigid(body), collider(body, scene.stage.view));
        let handles = scene.bodies.iter().map(insert).collect();
        Self { world, handles }
    }

    pub fn pose(&self, body: usize) -> Pose {
        let body = &self.world.bodies[self.handles[body].0];
        let heading = Vec2::new(body.rotation().cos(), body.rotation().sin());
        Pose { position: body.translation(), heading, velocity: body.linvel(), spin: body.angvel() }
    }

    pub fn set_pose(&mut self, body: usize, pose: Pose) {
        let body = &mut self.world.bodies[self.handles[body].0];
        body.set_translation(pose.position, true);
        body.set_rotation(Rotation::new(pose.heading.to_angle()), true);
        body.set_linvel(pose.velocity, true);
        body.set_angvel(pose.spin, true);
    }

    /// Applies the force that takes a body to `velocity` in one tick. Unlike a set velocity, a
    /// force lets stacks come to rest.
    pub fn drive(&mut self, body: usize, mass: f32, velocity: Vec2, spin: f32) {
        let body = &mut self.world.bodies[self.handles[body].0];
        body.reset_forces(false);
        body.add_force((velocity - body.linvel()) * (mass / TICK_S), true);
        body.set_angvel(spin, true);
    }

    pub fn tick(&mut self) {
        self.world.step_with_events(&SmoothJoints, &());
    }

    pub fn touch(&self, body: usize) -> Touch {
        let (collider, mut touch) = (self.handles[body].1, Touch::default());
        for pair in self.world.contact_pairs_with(collider) {
            let (other, toward_body) = if pair.collider1 == collider {
                (pair.collider2, -1.0)
            } else {
                (pair.collider1, 1.0)
            };
            let other = self.world.colliders[other].parent();
            let close = pair.manifolds().iter().filter(|manifold| {
                manifold.data.num_active_contacts() > 0
                    && manifold.points.iter().any(|point| point.dist < CONTACT_GAP)
            });
            for normal in close.map(|manifold| manifold.data.normal * toward_body) {
                if normal.y > touch.ground.map_or(GROUND_NORMAL_Y, |ground| ground.y) {
                    touch.ground = Some(normal);
                    touch.is_ground_fixed |=
                        other.is_some_and(|it| self.world.bodies[it].is_fixed());
                } else if normal.x.abs() > WALL_NORMAL_X {
                    touch.wall = -normal.x.signum();
                }
            }
        }
        touch
    }
}

/// A body rests slightly inside a floor, and so would trip on the side of the floor's next block.
/// Where two bodies' boxes barely overlap along an axis, this keeps only contacts along that axis.
struct SmoothJoints;

impl PhysicsHooks for SmoothJoints {
    fn modify_solver_contacts(&self, context: &mut ContactModificationContext) {
        let [a, b] =
            [context.collider1, context.collider2].map(|c| context.colliders[c].compute_aabb());
        let barely = (a.maxs - b.mins).min(b.maxs - a.mins).cmplt(Vec2::splat(CONTACT_GAP));
        if let Some(contact) = context.rigid_mut()
            && (barely & contact.normal.abs().cmplt(Vec2::splat(0.99))).any()
        {
            contact.solver_contacts.clear();
        }
    }
}

fn rigid(body: &BodySettings) -> RigidBodyBuilder {
    let rigid = match (body.dynamic, body.rotates) {
        (false, _) => RigidBodyBuilder::fixed(),
        (true, false) => RigidBodyBuilder::dynamic().linvel(body.velocity).lock_rotations(),
        (true, true) => RigidBodyBuilder::dynamic().linvel(body.velocity),
    };
    rigid.translation(body.position).rotation(body.heading.to_angle()).can_sleep(false)
}

fn collider(body: &BodySettings, view: View) -> ColliderBuilder {
    let mut corners = body.shape.corners().to_vec();
    if body.player.is_some() {
        // Chamfered corners ride up small steps.
        let chamfer = |a: Vec2, b: Vec2| a + (b - a) * (5.0 / a.distance(b)).min(0.25);
        corners = body.shape.edges().flat_map(|(a, b)| [chamfer(a, b), chamfer(b, a)]).collect();
    }
    // Rapier gives up on slivers that are all but a line.
    let collider = ColliderBuilder::convex_polyline(corners).unwrap_or(ColliderBuilder::ball(0.5));
    // A player's grip comes from the controls; friction would make them cling to walls.
    collider
        .friction(if body.player.is_some() { 0.0 } else { FRICTION })
        .friction_combine_rule(CoefficientCombineRule::Min)
        .collision_groups(groups(body, view))
        .active_hooks(ActiveHooks::MODIFY_SOLVER_CONTACTS)
        .mass(body.mass)
}

/// From above, a climbable body stops all but players. From the side, it is left to `Climbables`.
fn groups(body: &BodySettings, view: View) -> InteractionGroups {
    const CLIMBABLE: Group = Group::GROUP_2;
    if !body.solid || (body.climbable && view == View::Side) {
        InteractionGroups::none()
    } else if body.climbable {
        InteractionGroups::all().with_memberships(CLIMBABLE)
    } else if body.player.is_some() {
        InteractionGroups::all().with_filter(Group::ALL.difference(CLIMBABLE))
    } else {
        InteractionGroups::all()
    }
}

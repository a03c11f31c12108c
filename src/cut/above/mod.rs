//! A course from above: convex regions of water in open land, which a player can walk out onto.

mod channel;
mod land;
mod sections;

use super::{
    Course, LakePlan,
    entities::{SceneBuilder, look},
};
use crate::physics::{
    Bounds, Polygon, Vec2,
    scene::{Biome, Style, View},
    text::Entity,
};
pub use channel::channel;
use land::Land;

/// Just under the usual layer, which the drops have.
const WATER_LAYER: f32 = 29.0;
/// The thickness of the hidden walls along the banks and around the scene, in scene units.
const BANK_THICKNESS: f32 = 24.0;
/// A shorter piece of shore, in scene units, gets no wall, as no body could pass through it.
const LEAST_BANK_LENGTH: f32 = 4.0;
/// The land shown around the water, in scene units.
const CAMERA_MARGIN: f32 = 150.0;
const CRATE_SIZE: Vec2 = Vec2::splat(36.0);
const SWIMMER_SIZE: Vec2 = Vec2::splat(32.0);
/// The bot's route across a lake takes every so many points of the plan's.
const ROUTE_STRIDE: usize = 3;
/// But it has no more than this many, which a list holds.
const MAX_WAYPOINTS: usize = 200;

pub fn lake(course: &Course, plan: &LakePlan) -> Vec<Entity> {
    let mut scene = SceneBuilder::new(course.setting, View::Top);
    let is_underground = course.setting.biome == Biome::Cave;
    for (corners, flow) in &plan.regions {
        let water = scene.water(corners, *flow, is_underground).with("layer", WATER_LAYER);
        scene.add("Stretch", None, [water]);
    }
    // The very ends are at the shore.
    let margin = (plan.route.len() / 4).min(2);
    let route = &plan.route[margin..plan.route.len() - margin];
    let roomy = route[1..].iter().filter(|(_, room)| *room > CRATE_SIZE.x / 2.0);
    for (&(at, room), aside) in roomy.zip([(0.3, 0.1), (-0.3, 0.15), (0.1, -0.3)]) {
        scene.floating_crate(at + Vec2::from(aside) * room.min(CRATE_SIZE.x * 3.0), CRATE_SIZE);
    }
    let stride = ROUTE_STRIDE.max(route.len().div_ceil(MAX_WAYPOINTS));
    let waypoints: Vec<_> = route.iter().step_by(stride).skip(1).map(|&(at, _)| at).collect();
    scene.swimmer(route[0].0, SWIMMER_SIZE, &waypoints, route[route.len() - 1].0);
    if is_underground {
        route.iter().step_by(2 * stride).for_each(|&(at, _)| scene.glow(at));
    }

    add_banks(&mut scene, &plan.shore);
    let outlines = plan.regions.iter().map(|(corners, _)| Polygon::hull(corners.iter().copied()));
    Land::around(outlines.collect()).add_plants(&mut scene, &plan.shore);
    scene.entities
}

/// Walls that keep the crates in the water, and a fence that keeps the player in the picture. Each
/// piece of the shore has the water on its left.
fn add_banks(scene: &mut SceneBuilder, shore: &[[Vec2; 2]]) {
    let wall = |a: Vec2, b: Vec2| {
        let thickness = -(b - a).perp().normalize_or_zero() * BANK_THICKNESS;
        [a, b, b + thickness, a + thickness]
    };
    for &[a, b] in shore.iter().filter(|[a, b]| a.distance(*b) > LEAST_BANK_LENGTH) {
        scene.climbable("Bank", &wall(a, b), look(Style::Hidden, 0.0));
    }
    let shown = Bounds::around(shore.as_flattened().iter().copied()).grown(CAMERA_MARGIN);
    for (a, b) in Polygon::from(shown).edges() {
        scene.solid("Fence", &wall(a, b), look(Style::Hidden, 0.0));
    }
    scene.camera(shown);
}

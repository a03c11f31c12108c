//! What a player can climb onto: banks, ledges and the decks of bridges.
//!
//! From the side they lie behind the water, so everything passes them but a player who has leapt out
//! and comes down on top. From above, a player who walks onto one stays out of the water under it.

use super::{
    Body, Bounds, BoxIndex, Controls, Polygon, Vec2,
    contacts::Pose,
    scene::{Scene, View},
};

/// Feet that are no further than this below a ledge are still on it.
const FOOTING: f32 = 0.5;

/// The climbable bodies of a scene.
pub struct Climbables {
    view: View,
    outlines: Vec<Polygon>,
    /// Of their level top edges from the side, and of their outlines from above.
    index: BoxIndex,
}

impl Climbables {
    pub fn new(scene: &Scene) -> Self {
        let (view, climbable) = (scene.stage.view, scene.bodies.iter().filter(|it| it.climbable));
        let outlines: Vec<_> = climbable.map(|body| body.outline()).collect();
        let footing = |outline: &Polygon| match outline.top_edge() {
            Some((left, right)) if view == View::Side => Bounds::around([left, right]),
            _ => outline.bounds(),
        };
        Self { view, index: BoxIndex::new(outlines.iter().map(footing)), outlines }
    }

    /// Whether a body that is seen from above is on a deck once it has moved to `next`. A swimmer
    /// passes under it.
    pub fn is_on_deck(&self, body: &Body, next: Vec2) -> bool {
        let near = || self.index.meeting(Bounds::around([next])).into_iter();
        self.view == View::Top
            && body.settings.player.is_some()
            && body.water().is_none()
            && near().any(|it| self.outlines[it].contains(next, 0.0))
    }

    /// The pose in which a body stands on a ledge, if moving to `next` would take it down through
    /// one. The down key lets go.
    pub fn landing(&self, body: &Body, next: Pose, held: Controls) -> Option<Pose> {
        if self.view == View::Top || body.settings.player.is_none() || !body.climbing || held.down {
            return None;
        }
        let (now, step) = (body.outline().bounds(), next.position - body.position());
        let feet = now.min + step;
        let swept = Bounds { min: feet, max: (now.max + step).with_y(now.min.y + FOOTING) };
        if next.velocity.y > 0.0 || swept.size().y < 0.0 {
            return None;
        }
        let passed =
            self.index.meeting(swept).into_iter().map(|it| self.outlines[it].bounds().max.y);
        let top = passed.reduce(f32::max)?;
        let position = next.position.with_y(next.position.y + top - feet.y);
        Some(Pose { position, velocity: next.velocity.with_y(0.0), ..next })
    }
}

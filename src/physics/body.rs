//! A body in a running scene, and what the water does to its state: wetness and breath.

use super::{
    Bounds, Crossing, EventKind, Polygon, TICK_S, Vec2,
    contacts::{Pose, Touch},
    scene::{BodySettings, View},
    water::{Immersion, Waters},
};

/// A wet body counts as out once it is clear of the water by this share of its height,
const EXIT_CLEARANCE: f32 = 0.25;
/// or has not touched the water for this long. Less is only bobbing.
const EXIT_DELAY_S: f32 = 0.4;
/// The mouth is this share of a body's height below its top.
const MOUTH_DEPTH: f32 = 0.1;
/// The shares of its floating depth at which a body starts and stops swimming. They differ, so
/// that waves do not make it flicker between the two.
const START_SWIMMING: f32 = 0.5;
const STOP_SWIMMING: f32 = 0.35;
/// Leaving the water makes this share of the splash of entering it, as no air is dragged under.
const EXIT_SPLASH: f32 = 0.45;

/// One `body_2d`.
#[derive(Clone, Debug)]
pub struct Body {
    pub(super) settings: BodySettings,
    pub(super) pose: Pose,
    pub(super) touch: Touch,
    pub(super) immersion: Immersion,
    pub(super) head_under: bool,
    /// Whether it is rising from a jump, and so is free of the water and the ground.
    pub(super) leaping: bool,
    /// Whether ledges hold it. From when it swims or stands on solid ground until it next leaps,
    /// they do not, so that it goes over a waterfall or off a shore into the water.
    pub(super) climbing: bool,
    /// Whether it is seen from above, on something that keeps it out of the water.
    pub(crate) on_deck: bool,
    pub(super) facing: Vec2,
    outline: Polygon,
    /// The pool that it is in, or was in a moment ago.
    pool: Option<usize>,
    dry_s: f32,
    swimming: bool,
    ticks_under: u32,
}

impl Body {
    /// A body that starts in the water has not crossed into it, so this raises no event.
    pub(super) fn new(
        settings: &BodySettings,
        pose: Pose,
        waters: &mut Waters,
        view: View,
    ) -> Self {
        let mut body = Self {
            settings: settings.clone(),
            pose,
            touch: Touch::default(),
            immersion: Immersion::default(),
            head_under: false,
            leaping: false,
            climbing: true,
            on_deck: false,
            facing: Vec2::X,
            outline: Polygon::default(),
            pool: None,
            dry_s: 0.0,
            swimming: false,
            ticks_under: 0,
        };
        body.move_to(pose, waters, view);
        body.pool = body.immersion.pool;
        body
    }

    /// Its settings.
    pub fn settings(&self) -> &BodySettings {
        &self.settings
    }

    /// Where it is.
    pub fn position(&self) -> Vec2 {
        self.pose.position
    }

    /// Its rotation, as a unit vector.
    pub fn heading(&self) -> Vec2 {
        self.pose.heading
    }

    /// In units a second.
    pub fn velocity(&self) -> Vec2 {
        self.pose.velocity
    }

    /// Its velocity relative to the water that it is in.
    pub(crate) fn velocity_through_water(&self) -> Vec2 {
        self.pose.velocity - self.immersion.flow
    }

    /// The way that its controls last pointed. From the side, that is left or right.
    pub fn facing(&self) -> Vec2 {
        self.facing
    }

    /// Its outline, in the scene's coordinates.
    pub fn outline(&self) -> &Polygon {
        &self.outline
    }

    /// The region that it is in: the pool that holds most of it, or else a waterfall.
    pub fn water(&self) -> Option<usize> {
        self.pool.or(self.immersion.fall)
    }

    /// The share of its area that is in pools, from 0 to 1.
    pub fn submerged(&self) -> f32 {
        self.immersion.submerged
    }

    /// Whether it can swim, and is deep enough to.
    pub fn is_swimming(&self) -> bool {
        self.swimming
    }

    /// Whether its head is under a surface.
    pub fn is_head_under(&self) -> bool {
        self.head_under
    }

    /// The air that it has left.
    pub fn breath_s(&self) -> f32 {
        (self.settings.breath_s - self.ticks_under as f32 * TICK_S).max(0.0)
    }

    /// The first that it has of the animations that suit its state.
    pub fn animation(&self, view: View) -> Option<&str> {
        let suitable: &[&str] = if self.pool.is_some() {
            &["swim", "climb", "idle"]
        } else if view == View::Side && self.touch.ground.is_none() {
            &["jump", "idle"]
        } else if self.pose.velocity.length() > 10.0 {
            &["walk", "idle"]
        } else {
            &["idle"]
        };
        suitable
            .iter()
            .copied()
            .find(|&name| self.settings.animations.iter().any(|has| has == name))
    }

    /// The share that would be submerged at rest in the water that it is in.
    pub(super) fn rest_share(&self) -> f32 {
        (self.settings.density / self.immersion.density).min(1.0)
    }

    /// Takes a new pose, and measures the water there.
    pub(super) fn move_to(&mut self, pose: Pose, waters: &mut Waters, view: View) {
        self.pose = pose;
        self.outline = self.settings.shape.placed(pose.position, pose.heading);
        self.immersion =
            if self.on_deck { Immersion::default() } else { waters.immerse(&self.outline) };
        let bounds = self.outline.bounds();
        let mouth = Vec2::new(bounds.centre().x, bounds.max.y - MOUTH_DEPTH * bounds.size().y);
        self.head_under = self.submerged() > 0.0 && waters.is_under(mouth);

        let deep_enough =
            self.rest_share() * if self.swimming { STOP_SWIMMING } else { START_SWIMMING };
        let is_wading = view == View::Side && self.touch.ground.is_some() && !self.head_under;
        self.swimming =
            self.settings.swim_speed > 0.0 && self.submerged() > deep_enough && !is_wading;
        self.climbing = self.leaping || (self.climbing && !self.swimming);
    }

    /// Notices a crossing and makes its splash, or else leaves a wake.
    pub(super) fn disturb(&mut self, waters: &mut Waters) -> Option<EventKind> {
        let (bounds, velocity) = (self.outline.bounds(), self.pose.velocity);
        let (speed, mass, position) = (velocity.length(), self.settings.mass, self.pose.position);
        let crossing = |water| Crossing { water, speed, mass, position };
        // Ever heavier bodies make ever larger splashes, but not without bound.
        let force = speed * 2.4 * mass.sqrt() / (mass.sqrt() + 2.0);
        self.dry_s = if self.submerged() > 0.0 { 0.0 } else { self.dry_s + TICK_S };
        match (self.pool, self.immersion.pool) {
            (None, Some(pool)) if self.submerged() > (self.rest_share() / 2.0).min(0.01) => {
                self.pool = Some(pool);
                waters.splash(pool, bounds, -force);
                Some(EventKind::WaterEnter(crossing(pool)))
            }
            (Some(_), Some(pool)) => {
                self.pool = Some(pool);
                waters.wake(pool, bounds, self.velocity_through_water());
                None
            }
            (Some(pool), None) if self.dry_s > EXIT_DELAY_S || is_clear(bounds, waters) => {
                self.pool = None;
                waters.splash(pool, bounds, EXIT_SPLASH * force);
                Some(EventKind::WaterExit(crossing(pool)))
            }
            _ => None,
        }
    }

    /// Spends a tick of air under water, or takes a full breath above it.
    pub(super) fn breathe(&mut self) -> Option<EventKind> {
        let had_none = self.breath_s() == 0.0;
        self.ticks_under = if self.head_under { self.ticks_under.saturating_add(1) } else { 0 };
        let (remaining_s, exhausted) = (self.breath_s(), self.breath_s() == 0.0);
        (exhausted != had_none).then_some(EventKind::Breath { remaining_s, exhausted })
    }
}

fn is_clear(bounds: Bounds, waters: &mut Waters) -> bool {
    let around = bounds.grown((EXIT_CLEARANCE * bounds.size().y).max(4.0));
    waters.immerse(&around.into()).pool.is_none()
}

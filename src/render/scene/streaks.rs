//! Streaks of foam that race along fast water.

use super::{
    droplets::whitened,
    pen::{Pen, pick, seed_at},
};
use crate::{
    physics::{Bounds, Region, Simulation, Vec2, scene::View},
    seed::Seed,
};

/// White water has a streak for each so many square units. From above, it has nothing else to show
/// its speed.
const AREA_PER_STREAK: f32 = 480.0;
const AREA_PER_STREAK_FROM_ABOVE: f32 = 200.0;
/// No region has more than this, which bounds their cost.
const MAX_STREAKS: f32 = 2000.0;
/// Nor has a scene more than about this.
const MAX_SCENE_STREAKS: f32 = 100_000.0;
/// From the side, they are within this many units of the surface, and mostly near it.
const MAX_DEPTH: f32 = 90.0;
/// A streak's path has this many steps, each as long as the current goes in this time.
const STEPS: usize = 8;
const STEP_S: f32 = 0.08;
/// A streak is as long as the current goes in about this time.
const BLUR_S: f32 = 0.3;
/// The longest, in scene units.
const MAX_LENGTH: f32 = 80.0;

/// The streaks that start in one region. They follow the current on into its neighbours.
pub struct Streaks(Vec<Streak>);

struct Streak {
    seed: Seed,
    /// Evenly spaced in time. There are two or more.
    path: Vec<Vec2>,
}

impl Streaks {
    pub fn new(region: &Region, simulation: &Simulation) -> Self {
        let (water, view) = (region.settings(), simulation.scene().stage.view);
        let mut within = water.outline.bounds();
        let room = match view {
            View::Side => {
                within.min.y = within.min.y.max(within.max.y - MAX_DEPTH);
                within.size().element_product() / AREA_PER_STREAK
            }
            View::Top => water.outline.measure().0 / AREA_PER_STREAK_FROM_ABOVE,
        };
        let is_white = !water.waterfall && water.foam > 0.0;
        let count = if is_white { water.rush() * room } else { 0.0 };
        let region_seed = seed_at(within.min);
        let streak = |seed: Seed| {
            let down = pick(seed, 0, 0.0, 1.0);
            let down = if view == View::Side { 0.08 + 0.92 * down * down } else { down };
            let y = within.max.y - down * within.size().y;
            let (left, right) = water.outline.span_at_y(y);
            let path = trace(Vec2::new(pick(seed, 1, left, right), y), simulation);
            (path.len() > 1).then_some(Streak { seed, path })
        };
        let most = MAX_STREAKS.min(MAX_SCENE_STREAKS / simulation.regions().len() as f32);
        let count = (count.min(most) + region_seed.unit()) as u64;
        Self((0..count).filter_map(|index| streak(region_seed.nth(index))).collect())
    }

    pub fn draw(&self, pen: &mut Pen, region: &Region) {
        let (white, rush) = (whitened(region), region.settings().rush());
        for Streak { seed, path } in &self.0 {
            let steps = (path.len() - 1) as f32;
            // Each rests for a time of its own, so that the pattern does not repeat.
            let period = steps + pick(*seed, 2, 0.5, 3.0);
            let along = (pen.time_s / STEP_S + period * seed.unit()) % period;
            let Some(&[from, to]) = path.get(along as usize..).and_then(<[_]>::first_chunk) else {
                continue;
            };
            let (at, life) = (from.lerp(to, along.fract()), along / steps);
            if !pen.shows(Bounds::around([at]), MAX_LENGTH) {
                continue;
            }
            // It grows and shrinks, which also keeps its ends in the water.
            let ((heading, step), size) =
                ((to - from).normalize_and_length(), 4.0 * life * (1.0 - life));
            let length = (step / STEP_S * BLUR_S).min(MAX_LENGTH) * pick(*seed, 3, 0.5, 1.3) * size;
            let radii = Vec2::new(length / 2.0, pick(*seed, 4, 0.8, 1.5 + 2.4 * rush) * size);
            let opacity = (0.5 + 0.45 * rush) * pick(*seed, 5, 0.55, 1.0) * size.sqrt();
            pen.oval(at, heading, radii, white.extend(opacity), 0.5);
        }
    }
}

/// Where the current takes a point, for as long as it stays in the water.
fn trace(start: Vec2, simulation: &Simulation) -> Vec<Vec2> {
    let flow_at = |at: Vec2| {
        let water = simulation.region_at(at)?.settings();
        (!water.waterfall).then_some((at, water.flow))
    };
    let steps = std::iter::successors(flow_at(start), |&(at, flow)| flow_at(at + flow * STEP_S));
    steps.take(STEPS + 1).map(|(at, _)| at).collect()
}

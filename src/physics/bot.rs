//! A player that follows a scene's route to its goal, with the same four keys as anyone.

use super::{
    Controls, FRAMES_PER_SECOND, Simulation, Vec2,
    scene::{Scene, View, Waypoint},
};

/// The bot lets go of a key this close to its aim,
const DEAD_ZONE: f32 = 6.0;
/// and has arrived when it is this close.
const ARRIVAL: f32 = 18.0;
/// After this many frames without headway, it jumps.
const STUCK_FRAMES: u32 = 20;
/// After this many frames beyond a waypoint and no nearer, it stops trying to get back there.
const MOST_FRAMES_PAST: u32 = 3 * FRAMES_PER_SECOND;

/// Chooses the keys for each frame.
#[derive(Clone, Debug)]
pub struct Bot {
    /// The waypoints that are left, the next one last.
    ahead: Vec<Waypoint>,
    frames_waited: u32,
    frames_stuck: u32,
    frames_past: u32,
    /// The nearest that it has come to the next waypoint.
    nearest: f32,
}

impl Bot {
    /// A bot for the scene, unless it lacks a player, or has neither a route nor a goal.
    pub fn new(scene: &Scene) -> Option<Self> {
        let goal =
            scene.goals.first().map(|goal| Waypoint { position: goal.centre(), wait_s: 0.0 });
        let ahead: Vec<_> = scene.route.iter().copied().chain(goal).rev().collect();
        let can_play = scene.player().is_some() && !ahead.is_empty();
        can_play.then_some(Self {
            ahead,
            frames_waited: 0,
            frames_stuck: 0,
            frames_past: 0,
            nearest: f32::INFINITY,
        })
    }

    /// The keys for the next frame, or `None` once it has touched the goal or, without one,
    /// finished the route.
    pub fn controls(&mut self, simulation: &Simulation) -> Option<Controls> {
        if simulation.tally().goal_reached_s.is_some() {
            return None;
        }
        let (player, aim) = (simulation.player()?, *self.ahead.last()?);
        let is_side = simulation.scene().stage.view == View::Side;
        let is_free = player.is_swimming() || !is_side;
        let is_goal = self.ahead.len() == 1 && !simulation.scene().goals.is_empty();
        let way = aim.position - player.position();
        // On foot the ground decides the height, and afloat the surface does.
        let is_afloat = is_side && !player.is_head_under() && way.y > -2.0 * ARRIVAL;
        let gap = if is_free && !is_afloat { way } else { Vec2::X * way.x };
        let is_there = gap.abs().max_element() < ARRIVAL;
        self.give_up_if_swept_past(way, !is_there && player.submerged() > 0.0);
        if is_there && !is_goal {
            self.frames_waited += 1;
            if self.frames_waited as f32 > aim.wait_s * FRAMES_PER_SECOND as f32 {
                self.take_next();
            }
        }
        let is_stuck = player.velocity().x.abs() < 12.0 && (way.x.abs() >= ARRIVAL || is_goal);
        self.frames_stuck = if is_stuck { self.frames_stuck + 1 } else { 0 };
        let jumps = self.frames_stuck > STUCK_FRAMES && is_side;
        Some(Controls {
            left: gap.x < -DEAD_ZONE,
            right: gap.x > DEAD_ZONE,
            up: jumps || gap.y > DEAD_ZONE || (player.leaping && way.y > 0.0),
            down: !jumps && gap.y < -DEAD_ZONE,
        })
    }

    /// `way` leads from the player to its waypoint.
    fn give_up_if_swept_past(&mut self, way: Vec2, is_adrift: bool) {
        let [.., next, aim] = self.ahead[..] else { return };
        let is_nearer = way.length() < self.nearest - 1.0;
        if is_nearer {
            self.nearest = way.length();
        }
        let is_past = is_adrift && way.dot(next.position - aim.position) < 0.0;
        self.frames_past = if is_past && !is_nearer { self.frames_past + 1 } else { 0 };
        if self.frames_past > MOST_FRAMES_PAST {
            self.take_next();
        }
    }

    fn take_next(&mut self) {
        self.ahead.pop();
        (self.frames_waited, self.frames_past, self.nearest) = (0, 0, f32::INFINITY);
    }
}

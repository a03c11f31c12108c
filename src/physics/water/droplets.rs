//! The spray and bubbles of a region, in a pool of fixed size.

use std::f32::consts::TAU;

use super::Surface;
use crate::{
    physics::{TICK_S, Vec2},
    seed::Seed,
};

/// The most droplets that a region has at once.
pub const MAX_DROPLETS: usize = 192;
/// The most that one crossing throws up.
const MAX_BURST: f32 = 56.0;

/// How a droplet moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DropletKind {
    /// It flies until it meets the surface.
    Spray,
    /// It rises until it meets the surface.
    Bubble,
    /// Seen from above, it spreads out and drifts with the current.
    Foam,
}

/// A speck of water in the air, or of air in the water.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Droplet {
    /// How it moves.
    pub kind: DropletKind,
    /// Where it is.
    pub position: Vec2,
    /// In units a second.
    pub velocity: Vec2,
    /// Its size.
    pub radius: f32,
    /// The time until it is gone, at the latest.
    pub life_s: f32,
}

#[derive(Clone, Debug)]
pub struct Droplets {
    live: Vec<Droplet>,
    seed: Seed,
}

impl Droplets {
    pub fn new(seed: Seed) -> Self {
        Self { live: Vec::with_capacity(MAX_DROPLETS), seed }
    }

    pub fn live(&self) -> &[Droplet] {
        &self.live
    }

    /// A number from `low` up to `high`.
    pub fn random(&mut self, low: f32, high: f32) -> f32 {
        self.seed = self.seed.nth(0);
        low + (high - low) * self.seed.unit()
    }

    /// Throws droplets from around `centre`: more and faster with greater `force`, a speed.
    pub fn burst(&mut self, kind: DropletKind, centre: Vec2, half_width: f32, force: f32) {
        for _ in 0..(2.0 + force / 8.0).min(MAX_BURST) as usize {
            let (side, speed) = (self.random(-1.0, 1.0), self.random(0.12, 1.0) * force.min(620.0));
            let (offset, velocity) = match kind {
                DropletKind::Spray => {
                    let flank = side.signum() * 0.5 + side * 0.7;
                    let aim = Vec2::new(flank * self.random(0.0, 0.45), 0.72);
                    (Vec2::new(flank * half_width, 1.0), aim * (speed + 40.0))
                }
                DropletKind::Bubble => {
                    (Vec2::new(side * half_width, -4.0), Vec2::new(side * 0.25, -1.3) * speed)
                }
                DropletKind::Foam => {
                    let outward = Vec2::from_angle(side * TAU);
                    (outward * half_width, outward * (0.5 * speed + 20.0))
                }
            };
            self.add(kind, centre + offset, velocity);
        }
    }

    /// Adds one droplet, unless the pool is full.
    pub fn add(&mut self, kind: DropletKind, position: Vec2, velocity: Vec2) {
        let (size, life_s) = (self.random(0.0, 1.0), self.random(0.9, 1.5));
        if self.live.len() < MAX_DROPLETS {
            let radius = 0.9 + 2.0 * size * size;
            self.live.push(Droplet { kind, position, velocity, radius, life_s });
        }
    }

    pub fn tick(&mut self, gravity: f32, flow: Vec2, surface: Option<&Surface>) {
        self.live.retain_mut(|droplet| {
            let rise = Vec2::Y * 26.0 * droplet.radius;
            droplet.velocity += TICK_S
                * match droplet.kind {
                    DropletKind::Spray => Vec2::NEG_Y * gravity,
                    DropletKind::Bubble => 5.5 * (flow + rise - droplet.velocity),
                    DropletKind::Foam => 3.0 * (flow - droplet.velocity),
                };
            droplet.position += droplet.velocity * TICK_S;
            droplet.life_s -= TICK_S;
            let height = surface.map_or(0.0, |s| droplet.position.y - s.y_at(droplet.position.x));
            let has_met_surface = match droplet.kind {
                DropletKind::Spray => height < 0.0 && droplet.velocity.y < 0.0,
                DropletKind::Bubble => height > 0.0 && droplet.velocity.y > 0.0,
                DropletKind::Foam => false,
            };
            droplet.life_s > 0.0 && !has_met_surface
        });
    }
}

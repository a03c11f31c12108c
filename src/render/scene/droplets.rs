//! Spray, bubbles and flecks of foam.

use super::pen::Pen;
use crate::physics::{DropletKind, Region, Simulation, Vec2, Vec3};

/// Spray and bubbles fade out over the last third of a second of their lives.
const FADE_PER_S: f32 = 3.0;
/// A drop of spray is lengthened at each end by the distance that it travels in this time.
const MOTION_BLUR_S: f32 = 0.009;
/// The share of white in aerated water, which keeps a trace of the water's colour.
const WHITENESS: f32 = 0.88;

/// The colour of a region's water when it is full of air.
pub fn whitened(region: &Region) -> Vec3 {
    region.settings().color.lerp(Vec3::ONE, WHITENESS)
}

/// Foam shows only while it is on some water.
pub fn draw(pen: &mut Pen, region: &Region, simulation: &Simulation) {
    let white = whitened(region);
    for droplet in region.droplets() {
        let (at, radius, fade) =
            (droplet.position, droplet.radius, (FADE_PER_S * droplet.life_s).min(1.0));
        match droplet.kind {
            DropletKind::Spray => {
                let (heading, speed) = droplet.velocity.normalize_and_length();
                let radii = Vec2::new(radius + MOTION_BLUR_S * speed, 0.85 * radius);
                pen.oval(at, heading, radii, white.extend(0.92 * fade), 0.0);
            }
            DropletKind::Bubble => {
                let highlight = at + Vec2::new(-0.35, 0.4) * radius;
                pen.disc(at, 1.1 * radius, white.extend(0.3 * fade));
                pen.disc(highlight, 0.35 * radius, white.extend(0.8 * fade));
            }
            DropletKind::Foam if simulation.region_at(at).is_some() => {
                pen.glow(at, 2.0 * radius + 2.0, white.extend(0.6 * droplet.life_s.min(1.0)))
            }
            DropletKind::Foam => {}
        }
    }
}

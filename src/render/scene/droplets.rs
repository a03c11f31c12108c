//! Spray, bubbles and flecks of foam.

use super::pen::Pen;
use crate::physics::{Bounds, DropletKind, Region, Vec2, Vec3};

/// The colour of a region's water when it is full of air.
pub fn whitened(region: &Region) -> Vec3 {
    region.settings().color.lerp(Vec3::ONE, 0.88)
}

/// Foam shows only while it is on one of `all` the regions.
pub fn draw(pen: &mut Pen, region: &Region, all: &[Region]) {
    let is_afloat = |at: Vec2| {
        all.iter().any(|region| {
            region.reach().meets(Bounds::around([at]))
                && region.settings().outline.contains(at, 0.0)
        })
    };
    let white = whitened(region);
    for droplet in region.droplets() {
        let (at, radius, fade) =
            (droplet.position, droplet.radius, (3.0 * droplet.life_s).min(1.0));
        match droplet.kind {
            DropletKind::Spray => {
                let (heading, speed) = droplet.velocity.normalize_and_length();
                let radii = Vec2::new(radius + 0.009 * speed, 0.85 * radius);
                pen.oval(at, heading, radii, white.extend(0.92 * fade), 0.0);
            }
            DropletKind::Bubble => {
                let gleam = at + Vec2::new(-0.35, 0.4) * radius;
                pen.disc(at, 1.1 * radius, white.extend(0.3 * fade));
                pen.disc(gleam, 0.35 * radius, white.extend(0.8 * fade));
            }
            DropletKind::Foam if is_afloat(at) => {
                pen.glow(at, 2.0 * radius + 2.0, white.extend(0.6 * droplet.life_s.min(1.0)))
            }
            DropletKind::Foam => {}
        }
    }
}

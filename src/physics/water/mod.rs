//! The water of a running scene: its regions, their surfaces and their droplets.

mod droplets;
mod immersion;
mod layout;
mod region;
mod surface;

use super::{Bounds, Polygon, TICK_S, Vec2, scene::Scene};
pub use droplets::{Droplet, DropletKind, MAX_DROPLETS};
pub use immersion::Immersion;
pub use region::Region;
pub use surface::{Column, Surface, wave};

/// A body that moves through the water more slowly than this leaves no wake.
const LEAST_WAKE_SPEED: f32 = 6.0;
/// Seen from above, a body that is this much faster (units a second) sheds foam on every tick.
const FULL_WAKE_SPEED: f32 = 300.0;
/// The share of a splash's speed that the surface and the bubbles get. Spray gets all of it.
const SPLASH_SHARE: f32 = 0.55;
/// A splash reaches this many units past the body, so that even a pebble makes a ripple.
const SPLASH_MARGIN: f32 = 12.0;
/// A splash of this speed (units a second) turns the surface wholly white.
const FULL_FROTH_SPEED: f32 = 380.0;

/// All the water of a scene.
#[derive(Clone, Debug)]
pub struct Waters {
    regions: Vec<Region>,
    /// Pairs of regions, left and right, whose surfaces are one.
    seams: Vec<[usize; 2]>,
    unclaimed: immersion::Unclaimed,
}

impl Waters {
    pub fn new(scene: &Scene) -> Self {
        let mut regions: Vec<_> =
            scene.waters.iter().map(|water| Region::new(water, scene.stage.view)).collect();
        let seams = layout::relate(&mut regions);
        let mut waters = Self { regions, seams, unclaimed: Vec::with_capacity(16) };
        waters.weld();
        waters
    }

    pub fn regions(&self) -> &[Region] {
        &self.regions
    }

    pub fn tick(&mut self, gravity: f32) {
        self.regions.iter_mut().filter_map(|r| r.surface.as_mut()).for_each(Surface::tick);
        self.weld();
        for region in &mut self.regions {
            region.droplets.tick(gravity, region.settings.flow, region.surface.as_ref());
        }
    }

    fn weld(&mut self) {
        for &seam in &self.seams {
            if let Ok([Region { surface: Some(left), .. }, Region { surface: Some(right), .. }]) =
                self.regions.get_disjoint_mut(seam)
            {
                left.weld(right);
            }
        }
    }

    pub fn immerse(&mut self, body: &Polygon) -> Immersion {
        immersion::immerse(body, &self.regions, &mut self.unclaimed)
    }

    /// Whether the point is under a surface.
    pub fn is_under(&self, point: Vec2) -> bool {
        self.regions.iter().any(|region| {
            region.reach().meets(Bounds::around([point]))
                && region.surface().is_some_and(|surface| point.y <= surface.y_at(point.x))
                && region.walls().all(|(a, b)| (b - a).perp_dot(point - a) >= 0.0)
        })
    }

    /// Makes the ripple and droplets of a body that crosses into or out of a pool.
    /// `force` is a speed, and negative on the way in.
    pub fn splash(&mut self, pool: usize, body: Bounds, force: f32) {
        let (centre, half_width) = (body.centre(), body.size().x / 2.0);
        let region = &mut self.regions[pool];
        let waterline = region.waterline(body, body.size().y + 50.0);
        let at = Vec2::new(centre.x, waterline.unwrap_or(centre.y));
        let kind = if region.surface.is_some() { DropletKind::Spray } else { DropletKind::Foam };
        region.droplets.burst(kind, at, half_width, force.abs());
        if waterline.is_some() && force < 0.0 {
            region.droplets.burst(DropletKind::Bubble, at, half_width, -SPLASH_SHARE * force);
        }
        let (radius, froth) = (half_width + SPLASH_MARGIN, force.abs() / FULL_FROTH_SPEED);
        self.push(pool, centre.x, radius, SPLASH_SHARE * force, froth);
    }

    /// Heaps the water before a body that moves along the surface, and hollows it behind.
    /// `velocity` is relative to the current.
    pub fn wake(&mut self, pool: usize, body: Bounds, velocity: Vec2) {
        let region = &mut self.regions[pool];
        let (centre, half_width) = (body.centre(), body.size().x / 2.0);
        if region.surface.is_none() {
            if region.droplets.random(0.0, 1.0)
                < (velocity.length() - LEAST_WAKE_SPEED) / FULL_WAKE_SPEED
            {
                let aside = velocity.normalize_or_zero().perp()
                    * region.droplets.random(-1.0, 1.0).signum();
                let drift = region.settings.flow + aside * 0.3 * velocity.length();
                region.droplets.add(DropletKind::Foam, centre + aside * half_width, drift);
            }
        } else if velocity.x.abs() > LEAST_WAKE_SPEED && region.waterline(body, 0.0).is_some() {
            let ahead = (half_width + 6.0).copysign(velocity.x);
            let stir = velocity.x.abs().min(500.0) * TICK_S;
            self.push(pool, centre.x + ahead, 14.0, 3.0 * stir, 0.012 * stir);
            self.push(pool, centre.x - ahead, 18.0, -3.0 * stir, 0.016 * stir);
        }
    }

    /// Pushes the surface of a pool, and those that continue it.
    fn push(&mut self, pool: usize, x: f32, radius: f32, speed: f32, froth: f32) {
        let (whole, level) = (self.regions[pool].whole, self.regions[pool].bounds.max.y);
        let joined = self.regions.iter_mut().filter(|region| region.whole == whole);
        for surface in joined.filter_map(|region| region.surface.as_mut()) {
            if (surface.level() - level).abs() < 1.0 {
                surface.push(x, radius, speed, froth);
            }
        }
    }
}

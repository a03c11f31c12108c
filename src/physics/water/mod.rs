//! The water of a running scene: its regions, their surfaces and their droplets.

mod droplets;
mod immersion;
mod layout;
mod region;
mod surface;

use super::{Bounds, BoxIndex, Polygon, TICK_S, Vec2, scene::Scene};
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
/// A push passes between joined surfaces whose levels differ by less than this.
const SAME_LEVEL: f32 = 1.0;

/// All the water of a scene.
#[derive(Clone, Debug)]
pub struct Waters {
    regions: Vec<Region>,
    /// Of each region's [`Region::reach`].
    reaches: BoxIndex,
    /// The greatest distance between two columns of any surface.
    widest_spacing: f32,
    /// Pairs of regions, left and right, whose surfaces are one.
    seams: Vec<[usize; 2]>,
    unclaimed: immersion::Unclaimed,
}

impl Waters {
    pub fn new(scene: &Scene) -> Self {
        let mut regions: Vec<_> =
            scene.waters.iter().map(|water| Region::new(water, scene.stage.view)).collect();
        let reaches = BoxIndex::new(regions.iter().map(Region::reach));
        let seams = layout::relate(&mut regions, &reaches);
        let surfaces = regions.iter().filter_map(Region::surface);
        let widest_spacing = surfaces.map(Surface::spacing).fold(0.0, f32::max);
        let unclaimed = Vec::with_capacity(16);
        let mut waters = Self { regions, reaches, widest_spacing, seams, unclaimed };
        waters.weld();
        waters
    }

    pub fn regions(&self) -> &[Region] {
        &self.regions
    }

    /// The first region whose outline at rest holds the point.
    pub fn region_at(&self, point: Vec2) -> Option<&Region> {
        self.near(point).find(|region| region.settings.outline.contains(point, 0.0))
    }

    fn near(&self, point: Vec2) -> impl Iterator<Item = &Region> {
        self.reaches.meeting(Bounds::around([point])).into_iter().map(|index| &self.regions[index])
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
        immersion::immerse(body, &self.regions, &self.reaches, &mut self.unclaimed)
    }

    /// Whether the point is under a surface.
    pub fn is_under(&self, point: Vec2) -> bool {
        self.near(point).any(|region| {
            region.surface().is_some_and(|surface| point.y <= surface.y_at(point.x))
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
        let reach = Vec2::new(Surface::push_reach(radius, self.widest_spacing), 0.0);
        let pushed = Bounds::centred(Vec2::new(x, level), 2.0 * reach).grown(SAME_LEVEL);
        for index in self.reaches.meeting(pushed) {
            if let Region { surface: Some(surface), whole: its_whole, .. } =
                &mut self.regions[index]
                && *its_whole == whole
                && (surface.level() - level).abs() < SAME_LEVEL
            {
                surface.push(x, radius, speed, froth);
            }
        }
    }
}

//! A waterfall's sheet, and the white water where it lands.

use super::{
    drawing::Paint,
    droplets::whitened,
    pen::{Pen, Rgba, Strip, pick, seed_at, sorted},
};
use crate::{
    physics::{Polygon, Region, Vec2, Vec3, scene::View},
    seed::Seed,
};

/// The rows of the sheet, besides one at each corner.
const ROWS: usize = 12;
/// How far the sheet is drawn on past its landing.
const PLUNGE: f32 = 14.0;
/// The width of landing for each particle of white water, in scene units, in each view.
const SIDE_SPACING: f32 = 5.0;
const TOP_SPACING: f32 = 3.0;
/// The length of sheet under which white water has its usual size, in scene units, in each view.
const SIDE_FULL_DROP: f32 = 220.0;
const TOP_FULL_DROP: f32 = 80.0;
/// Even the narrowest fall has this many particles.
const LEAST_PARTICLES: f32 = 14.0;
/// No fall has more particles than fill this width in scene units, which bounds their cost.
const MAX_PARTICLE_WIDTH: f32 = 300.0;

/// A waterfall in its own coordinates, in which it falls straight down.
pub struct Waterfall {
    view: View,
    outline: Polygon,
    /// The unit vector that turns these coordinates into the scene's.
    heading: Vec2,
    lip_y: f32,
    landing_y: f32,
    white: Vec3,
}

impl Waterfall {
    /// From above, it falls the way that it flows.
    pub fn of(region: &Region, view: View) -> Self {
        let water = region.settings();
        let heading = match view {
            View::Side => Vec2::X,
            View::Top => water.flow.perp().normalize_or(Vec2::X),
        };
        let outline = water.outline.placed(Vec2::ZERO, heading.with_y(-heading.y));
        let bounds = outline.bounds();
        let landing_y = match view {
            View::Side => region.landing_y().unwrap_or(bounds.min.y),
            View::Top => bounds.min.y + PLUNGE.min(bounds.size().y / 2.0),
        };
        Self { view, outline, heading, lip_y: bounds.max.y, landing_y, white: whitened(region) }
    }

    /// A strip of level lines, from the lip to just past the landing.
    pub fn draw_sheet(&self, pen: &mut Pen) {
        let (lip, foot) = (self.lip_y, self.landing_y - PLUNGE);
        let even = (0..=ROWS).map(|row| foot + (lip - foot) * row as f32 / ROWS as f32);
        let corners = self.outline.corners().iter().map(|corner| corner.y).filter(|&y| y > foot);
        let (half_width, mut strip) =
            (self.outline.bounds().size().x / 2.0, Strip::new(Paint::Fall));
        for y in sorted(even.chain(corners)) {
            let (left, right) = self.outline.span_at_y(y);
            // From above, it grows out of the water that it lies on.
            let color = Rgba::ONE
                .with_w(f32::from(self.view == View::Side || y < lip - 0.05 * (lip - foot)));
            let end = |x: f32, across: f32| {
                let data = [across, lip - y, y - self.landing_y, half_width];
                (self.heading.rotate(Vec2::new(x, y)), color, data)
            };
            strip.extend(pen, [end(left, -1.0), end(right, 1.0)]);
        }
    }

    /// Mist, boiling foam and leaping drops. Each is a function of the time alone.
    pub fn draw_white_water(&self, pen: &mut Pen) {
        let (left, right) = self.outline.span_at_y(self.landing_y);
        let [left, right] = [left, right].map(|x| Vec2::new(x, self.landing_y));
        let (spacing, full_drop) = if self.view == View::Side {
            (SIDE_SPACING, SIDE_FULL_DROP)
        } else {
            (TOP_SPACING, TOP_FULL_DROP)
        };
        let strength = ((self.lip_y - self.landing_y) / full_drop).clamp(0.2, 1.5);
        let (count, fall_seed) = (
            (LEAST_PARTICLES + (right.x - left.x) / spacing).min(MAX_PARTICLE_WIDTH / spacing),
            seed_at(left),
        );
        for seed in (0..count as u64).map(|index| fall_seed.nth(index)) {
            let cycle = |period_s: f32| {
                let cycles = pen.time_s / period_s + seed.unit();
                let (whole, overhang) =
                    (cycles as u32, if self.view == View::Side { 0.1 } else { -0.06 });
                let seed = seed.nth(whole.into());
                let across = pick(seed, 0, -overhang, 1.0 + overhang);
                let (age, side) = (cycles - whole as f32, 2.0 * across - 1.0);
                Particle { seed, from: left.lerp(right, across), side, age, strength }
            };
            let (slow, quick) = (cycle(pick(seed, 1, 1.4, 2.4)), cycle(pick(seed, 2, 0.4, 0.7)));
            match self.view {
                View::Side => self.rise(pen, slow, quick),
                View::Top => self.drift(pen, slow, quick),
            }
        }
    }

    fn rise(&self, pen: &mut Pen, slow: Particle, quick: Particle) {
        let Particle { seed, from, side, age, strength } = slow;
        let travel = Vec2::new(side * pick(seed, 1, 15.0, 60.0), pick(seed, 2, 10.0, 70.0));
        let (radius, opacity) = (16.0 + 34.0 * age, 1.5 * age * (1.0 - age) * (1.0 - age));
        pen.glow(from + travel * age * strength, radius * strength, self.white.extend(opacity));

        let Particle { seed, from, side, age, .. } = quick;
        let arc = Vec2::new(side * age, 4.0 * age * (1.0 - age)) * strength;
        let boil = Vec2::new(1.3, 1.0) * pick(seed, 4, 5.0, 11.0) * arc.y.sqrt();
        pen.oval(from + arc * 5.0, Vec2::X, boil, self.white.extend(0.8), 0.45);
        let leap = arc * Vec2::new(pick(seed, 1, 20.0, 55.0), pick(seed, 2, 8.0, 38.0));
        pen.disc(from + leap, pick(seed, 3, 0.7, 1.7), self.white.extend(0.9 - 0.5 * age));
    }

    fn drift(&self, pen: &mut Pen, slow: Particle, quick: Particle) {
        let downstream = self.heading.rotate(Vec2::NEG_Y);
        let place = |particle: Particle, distance: f32| {
            // They draw in to the middle, and so stay on a channel that bends.
            let way = Vec2::new(-0.15 * particle.side, -1.0)
                * distance
                * particle.age
                * particle.strength;
            self.heading.rotate(particle.from + way)
        };
        let Particle { seed, age, strength, .. } = slow;
        let haze = self.white.extend(1.6 * age * (1.0 - age) * (1.0 - age));
        pen.glow(place(slow, pick(seed, 1, 10.0, 70.0)), (16.0 + 30.0 * age) * strength, haze);
        let fleck = Vec2::new(2.2, 1.0) * pick(seed, 3, 1.2, 3.2);
        let white = self.white.extend(0.9 * (1.0 - age * age));
        pen.oval(place(slow, pick(seed, 2, 50.0, 150.0)), downstream, fleck, white, 0.5);

        let Particle { seed, age, .. } = quick;
        let boil = Vec2::new(1.3, 1.0)
            * pick(seed, 4, 5.0, 13.0)
            * (4.0 * age * (1.0 - age) * strength).sqrt();
        let centre = place(quick, pick(seed, 1, 5.0, 45.0));
        pen.oval(centre, downstream, boil, self.white.extend(0.8), 0.45);
    }
}

/// One life of something that starts where the water lands.
#[derive(Clone, Copy)]
struct Particle {
    seed: Seed,
    from: Vec2,
    /// Where across the landing it starts, from about -1 to 1.
    side: f32,
    /// From 0 to 1.
    age: f32,
    /// About 1 under a high fall.
    strength: f32,
}

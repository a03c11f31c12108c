//! Quick noise for the texture of ground, water and clouds, four fields at a time.

use std::f32::consts::PI;

use glam::Vec2;
use wide::f32x4;

use crate::{grid::Point, seed::Seed};

/// The noise repeats after this many wavelengths, which turning each octave hides.
const PERIOD: usize = 128;
/// An octave fades out between wavelengths of twice this many pixels and this many.
const FINEST_PX: f32 = 1.2;
/// From one octave to the next: 2.1 times finer, and turned by 37°.
const NEXT_OCTAVE: Vec2 = Vec2::new(1.68, 1.26);
const LACUNARITY: f32 = 2.1;
/// Streaks run in this many ways within a half turn, and are this many times as long as wide.
const WAYS: usize = 8;
const STREAK_LENGTH: f32 = 4.5;

/// A table of random values from -1 to 1.
pub struct Grain(Vec<f32x4>);

/// The octaves of a texture.
#[derive(Clone, Copy)]
pub struct Octaves {
    pub longest_m: f32,
    pub count: usize,
    /// The amplitude of each, as a share of the last one's.
    pub persistence: f32,
}

impl Grain {
    pub fn new() -> Self {
        let node = |index: usize| [0, 1, 2, 3].map(|lane| Seed(lane).nth(index as u64).signed());
        Self((0..PERIOD * PERIOD).map(|index| node(index).into()).collect())
    }

    /// Values from -1 to 1 that change smoothly over about one unit.
    #[inline(always)]
    pub fn at(&self, position: Vec2) -> f32x4 {
        let split = |at: f32| {
            let whole = at as i32 - i32::from(at < 0.0);
            let t = at - whole as f32;
            (whole as usize, t * t * (3.0 - 2.0 * t))
        };
        let ((x, east), (y, south)) = (split(position.x), split(position.y));
        let along = |y: usize| {
            let row = &self.0[y % PERIOD * PERIOD..][..PERIOD];
            row[x % PERIOD] + (row[x.wrapping_add(1) % PERIOD] - row[x % PERIOD]) * east
        };
        let north = along(y);
        north + (along(y.wrapping_add(1)) - north) * south
    }

    /// The sum of those octaves that a pixel of this size can show.
    #[inline]
    pub fn fractal(&self, at_m: Vec2, octaves: Octaves, pixel_m: f32) -> [f32; 4] {
        let (mut at, mut wave_px) = (at_m / octaves.longest_m, octaves.longest_m / pixel_m);
        let (mut sum, mut amplitude) = (f32x4::ZERO, 1.0);
        at = at.rotate(Vec2::new(0.96, 0.28));
        for _ in 0..octaves.count {
            if wave_px <= FINEST_PX {
                break;
            }
            sum += self.at(at) * (amplitude * (wave_px / FINEST_PX - 1.0).min(1.0));
            (at, wave_px) = (at.rotate(NEXT_OCTAVE), wave_px / LACUNARITY);
            amplitude *= octaves.persistence;
        }
        sum.to_array()
    }

    /// The same for one field, drawn out along a way. The two nearest of a few fixed ways are
    /// blended, since turning the noise itself with the way would tear it.
    pub fn streaks(&self, at_m: Vec2, way: Vec2, octaves: Octaves, pixel_m: f32) -> f32 {
        let position = (libm::atan2f(way.y, way.x) / PI + 1.0) * WAYS as f32;
        let along = |index: usize| {
            let Point { x, y } = Point::heading((index % WAYS) as f32 / (2 * WAYS) as f32);
            let turned_m = at_m.rotate(Vec2::new(x, -y));
            self.fractal(turned_m / Vec2::new(STREAK_LENGTH, 1.0), octaves, pixel_m)[0]
        };
        let (before, share) = (position as usize, position.fract());
        along(before) * (1.0 - share).sqrt() + along(before + 1) * share.sqrt()
    }
}

//! The samples of a strip of the picture, each with the nearest thing that it sees.

use std::ops::Range;

use glam::Vec2;

use crate::render::{colour::Rgb, oblique::strip::Seen};

/// The radius in samples from which a disc is drawn with its tilt.
const LEAST_TILTED: f32 = 2.4;

/// Samples by their column in the whole picture and their row. They are stored row by row.
pub struct Canvas {
    left: usize,
    width: usize,
    depths_m: Vec<f32>,
    seen: Vec<Seen>,
}

impl Canvas {
    pub fn new(left: usize, [width, height]: [usize; 2]) -> Self {
        let count = width * height;
        Self { left, width, depths_m: vec![f32::INFINITY; count], seen: vec![Seen::Beyond; count] }
    }

    pub fn columns(&self) -> Range<usize> {
        self.left..self.left + self.width
    }

    pub fn rows(&self) -> Range<usize> {
        0..self.seen.len() / self.width
    }

    #[inline]
    pub fn get(&self, x: usize, y: usize) -> (f32, Seen) {
        let index = y * self.width + x - self.left;
        (self.depths_m[index], self.seen[index])
    }

    #[inline]
    pub fn set(&mut self, x: usize, y: usize, depth_m: f32, seen: Seen) {
        let index = y * self.width + x - self.left;
        (self.depths_m[index], self.seen[index]) = (depth_m, seen);
    }

    /// The columns and rows whose middles lie between two corners.
    #[inline]
    fn between(&self, [from, to]: [Vec2; 2]) -> [Range<usize>; 2] {
        let (from, to) = (from + 0.5, to + 0.5);
        [
            (from.x as usize).max(self.left)..(to.x as usize).min(self.left + self.width),
            from.y as usize..(to.y as usize).min(self.seen.len() / self.width),
        ]
    }

    /// The bottom of the lowest row between two corners in which a thing at this depth would show.
    pub fn lowest_open(&self, corners: [Vec2; 2], depth_m: f32) -> Option<f32> {
        let [columns, rows] = self.between(corners);
        let is_open = |&y: &usize| {
            let row = &self.depths_m[y * self.width..];
            columns.clone().any(|x| row[x - self.left] > depth_m)
        };
        rows.rev().find(is_open).map(|y| y as f32 + 1.0)
    }

    /// Draws a disc, whose light is worked out only if any of it shows. `tilt` is the way in which
    /// it is foreshortened, and the longer the more so.
    #[inline]
    pub fn disc(
        &mut self,
        (middle, depth_m): (Vec2, f32),
        radius: f32,
        tilt: Vec2,
        light: impl Fn() -> Rgb,
    ) {
        // The shape of a small one would not show. A tilted one is larger, to cover as much.
        let (tilt, radius) = match radius > LEAST_TILTED {
            true => (tilt, radius * (1.0 + tilt.length_squared()).sqrt().sqrt()),
            false => (Vec2::ZERO, radius),
        };
        let [columns, rows] = self.between([middle - radius, middle + radius]);
        let mut seen = None;
        for y in rows {
            for x in columns.clone() {
                let off = Vec2::new(x as f32, y as f32) + 0.5 - middle;
                if depth_m < self.get(x, y).0
                    && off.dot(off) + off.dot(tilt) * off.dot(tilt) <= radius * radius
                {
                    self.set(x, y, depth_m, *seen.get_or_insert_with(|| Seen::Plant(light())));
                }
            }
        }
    }
}

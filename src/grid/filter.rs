//! Bilinear interpolation and blur, for anything that can be averaged.

use std::ops::{Add, Mul, Sub};

use super::{Cell, Point, Size};

/// Anything that can be averaged.
pub trait Blend: Copy + Add<Output = Self> + Mul<f32, Output = Self> {}
impl<T: Copy + Add<Output = T> + Mul<f32, Output = T>> Blend for T {}

/// Of `count` samples that stand at 0, 1, 2 and so on, the two on either side of a position, and
/// the share of the way from the first to the second. A position beyond them is moved to the nearest.
#[inline]
pub fn straddle(position: f32, count: usize) -> ([usize; 2], f32) {
    // Processors convert signed integers to floats and back in one step, and others in several.
    let last = count as i32 - 1;
    let position = position.clamp(0.0, last as f32);
    let before = (position as i32).min(last - 1).max(0);
    ([before as usize, (before + i32::from(last > 0)) as usize], position - before as f32)
}

/// The value between two items of a list, at a fractional position in it.
#[inline]
pub fn linear<T>(items: &[T], position: f32, value: impl Fn(&T) -> f32) -> f32 {
    let (around, share) = straddle(position, items.len());
    let [from, to] = around.map(|index| value(&items[index]));
    from + (to - from) * share
}

/// The bilinear value among so many columns and rows of samples, which stand at whole positions.
#[inline]
pub fn bilinear<T: Blend + Sub<Output = T>>(
    at: Point,
    [columns, rows]: [usize; 2],
    sample: impl Fn(usize, usize) -> T,
) -> T {
    let ([west, east], across) = straddle(at.x, columns);
    let ([north, south], down) = straddle(at.y, rows);
    let lerp = |from: T, to: T, share: f32| from + (to - from) * share;
    let along = |y| lerp(sample(west, y), sample(east, y), across);
    lerp(along(north), along(south), down)
}

impl Size {
    /// [`straddle`] for the columns, which goes across the seam of a grid that wraps.
    #[inline]
    pub(super) fn straddle_columns(self, position: f32) -> ([usize; 2], f32) {
        if !self.wraps() {
            return straddle(position, self.width());
        }
        let before = libm::floorf(position);
        let west = self.column(before as isize);
        ([west, self.column(west as isize + 1)], position - before)
    }

    /// The four cells around a point with their bilinear weights, the nearest first. A cell of no
    /// weight is replaced by a nearer one, so that its no-data does not spread.
    pub fn cells_around(self, point: Point) -> [(Cell, f32); 4] {
        let nearest_first = |([before, after], share): ([usize; 2], f32)| {
            let (near, far, off) =
                if share < 0.5 { (before, after, share) } else { (after, before, 1.0 - share) };
            [(near, 1.0 - off), (if off > 0.0 { far } else { near }, off)]
        };
        let columns = nearest_first(self.straddle_columns(point.x - 0.5));
        let rows = nearest_first(straddle(point.y - 0.5, self.height()));
        [0, 1, 2, 3].map(|corner| {
            let ((x, across), (y, down)) = (columns[corner % 2], rows[corner / 2]);
            (self.cell(x, y), across * down)
        })
    }
}

/// One pass of the binomial blur: the mean of three rows, weighted 1, 2, 1. To blur along a row,
/// give it three times, each from one value further on.
#[inline]
pub fn blur_pass<T: Blend>([before, here, after]: [&[T]; 3], out: &mut [T]) {
    for (out, ((&before, &here), &after)) in out.iter_mut().zip(before.iter().zip(here).zip(after))
    {
        *out = here * 0.5 + (before + after) * 0.25;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::Raster;

    #[test]
    fn samples_and_weights_follow_a_plane_and_are_level_beyond_it() {
        let size = Size::new(5, 3).unwrap();
        let plane = Raster::from_fn(size, |x, y| (2 * x + 16 * y) as f32);
        for (x, y) in [(0.5, 0.5), (1.75, 2.25), (4.5, 2.5), (-3.0, 1.0), (9.0, 9.0_f32)] {
            let expected = 2.0 * (f32::clamp(x, 0.5, 4.5) - 0.5) + 16.0 * (y.clamp(0.5, 2.5) - 0.5);
            let (point, around) = (Point::new(x, y), size.cells_around(Point::new(x, y)));
            assert_eq!(plane.sample(point), expected);
            assert_eq!(
                around.iter().map(|&(cell, weight)| plane[cell] * weight).sum::<f32>(),
                expected
            );
            assert_eq!(around[0].0, size.cell_at(point));
        }
    }
}

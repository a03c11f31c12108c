//! The vertices at which a world is sampled.

use crate::grid::{Cell, Frame, Point, Size};

/// Just under one spacing, so that rounding cannot take in a sample that is exactly one away.
pub const ALMOST_ONE: f64 = 0.999;

/// Evenly spaced samples. The first lies on the middle of the north-west cell.
#[derive(Clone, Copy, Debug)]
pub struct Lattice {
    pub size: Size,
    /// From one sample to the next, east and south.
    pub spacing_m: [f64; 2],
    cells: Size,
    cell_m: [f64; 2],
}

/// The ground between the middles of a world's outer cells.
pub fn span_m(frame: &Frame) -> [f64; 2] {
    let ([width, height], size) = (frame.cell_size_m(), frame.size());
    [width * (size.width() - 1) as f64, height * (size.height() - 1) as f64]
}

impl Lattice {
    /// Samples whose last lies on the middle of the south-east cell.
    pub fn spanning(frame: &Frame, size: Size) -> Self {
        let [east, south] = span_m(frame);
        let spacing_m = [east / (size.width() - 1) as f64, south / (size.height() - 1) as f64];
        Self { size, spacing_m, cells: frame.size(), cell_m: frame.cell_size_m() }
    }

    /// The same, with `side` samples on the longer side, and about as far apart on the other.
    pub fn with_longer_side(frame: &Frame, side: usize) -> Self {
        let span_m = span_m(frame);
        let quads = |m: f64| ((side - 1) as f64 * m / span_m[0].max(span_m[1])).round().max(1.0);
        let [width, height] = span_m.map(|m| quads(m) as usize + 1);
        Self::spanning(frame, Size::new(width, height).expect("each side is from 2 to `side`"))
    }

    /// The same samples, as far apart on both axes as they were on the wider-spaced one.
    pub fn squared(self) -> Self {
        Self { spacing_m: [self.spacing_m[0].max(self.spacing_m[1]); 2], ..self }
    }

    /// Where a sample lies in the world.
    pub fn point(&self, x: usize, y: usize) -> Point {
        let cells =
            |index: usize, axis: usize| index as f64 * self.spacing_m[axis] / self.cell_m[axis];
        Point::new(cells(x, 0) as f32 + 0.5, cells(y, 1) as f32 + 0.5)
    }

    /// Whether a sample lies a whole spacing or more beyond the world, as those of padded tiles do.
    pub fn is_padding(&self, x: usize, y: usize) -> bool {
        let beyond = |index: usize, cells: usize, axis: usize| {
            (index as f64 - ALMOST_ONE) * self.spacing_m[axis]
                > (cells - 1) as f64 * self.cell_m[axis]
        };
        beyond(x, self.cells.width(), 0) || beyond(y, self.cells.height(), 1)
    }

    /// How far east and south of the first sample a point of the world lies.
    pub fn metres(&self, point: Point) -> Point {
        Point::new((point.x - 0.5) * self.cell_m[0] as f32, (point.y - 0.5) * self.cell_m[1] as f32)
    }

    /// The four cells around a sample with their bilinear weights, the nearest first.
    pub fn cells_around(&self, x: usize, y: usize) -> [(Cell, f32); 4] {
        self.cells.cells_around(self.point(x, y))
    }
}

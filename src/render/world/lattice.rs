//! The samples that a picture is made from: cells, or blocks of cells where those are smaller
//! than a pixel. The work of drawing then follows the picture's size, not the world's.

use std::ops::{Index, Range, Sub};

use super::viewport::Viewport;
use crate::grid::{
    Cell, Point, Raster, Region, Size,
    filter::{Blend, bilinear, blur_pass},
    parallel,
};

/// One pixel and a little more, so that rounding does not lose a cell from a block that just fits.
const PIXEL_WITH_TOLERANCE: f32 = 1.001;
/// Fewer rows than this are not worth a parallel task.
const ROWS_PER_TASK: usize = 128;

/// A sample's column and row. Those off the grid repeat the nearest on it.
pub type Sample = (i32, i32);

/// Blocks of cells, counted from the world's corner so that every crop has the same ones.
#[derive(Clone, Copy, Debug)]
pub struct Lattice {
    cells: Size,
    /// The columns and rows of cells in a block.
    pub step: [usize; 2],
    last: [i32; 2],
}

impl Lattice {
    pub fn new(cells: Size, step: [usize; 2]) -> Self {
        let last = [(cells.width() - 1) / step[0], (cells.height() - 1) / step[1]];
        Self { cells, step, last: last.map(|index| index as i32) }
    }

    /// Square blocks, with at most this many on the longer side.
    pub fn with_longer_side(cells: Size, blocks: usize) -> Self {
        Self::new(cells, [cells.longer_side().div_ceil(blocks); 2])
    }

    /// The coarsest lattice with a sample for every pixel.
    pub fn of(viewport: Viewport) -> Self {
        Self::new(
            viewport.cells,
            viewport.cell_px.map(|px| ((PIXEL_WITH_TOLERANCE / px) as usize).max(1)),
        )
    }

    /// Every sample.
    pub fn whole(self) -> Region {
        from_corners((0, 0), self.last.into())
    }

    /// The samples on the grid that lie under these rows of pixels, or else the nearest.
    pub fn under(self, viewport: Viewport, rows: Range<u32>) -> Region {
        let corners = [(0, rows.start), (viewport.width, rows.end)];
        let [from, to] = corners.map(|(x, y)| {
            let at = self.position(viewport.to_cells(Point::new(x as f32, y as f32)));
            (
                ((at.x + 0.5) as i32).clamp(0, self.last[0]),
                ((at.y + 0.5) as i32).clamp(0, self.last[1]),
            )
        });
        from_corners(from, to)
    }

    /// A place in the world, in units in which each sample stands at its own column and row.
    #[inline]
    pub fn position(self, cells: Point) -> Point {
        Point::new(cells.x / self.step[0] as f32 - 0.5, cells.y / self.step[1] as f32 - 0.5)
    }

    /// The place in the world of a sample's middle.
    #[inline]
    pub fn centre(self, (x, y): Sample) -> Point {
        Point::new((x as f32 + 0.5) * self.step[0] as f32, (y as f32 + 0.5) * self.step[1] as f32)
    }

    /// The cell in a sample's middle.
    #[inline]
    pub fn cell(self, sample: Sample) -> Cell {
        let middle = |index: i32, step: usize, side: usize| {
            (index.max(0) as usize * step + step / 2).min(side - 1)
        };
        self.cells.cell(
            middle(sample.0, self.step[0], self.cells.width()),
            middle(sample.1, self.step[1], self.cells.height()),
        )
    }

    /// The values of a sample's cells.
    #[inline]
    pub fn values<T: Copy>(self, raster: &Raster<T>, sample: Sample) -> impl Iterator<Item = T> {
        let [columns, rows] = self.block(sample);
        rows.flat_map(move |y| raster.row(y)[columns.clone()].iter().copied())
    }

    /// The mean over a sample's cells of what is not NaN, or NaN.
    #[inline]
    pub fn mean<T: Copy>(
        self,
        raster: &Raster<T>,
        sample: Sample,
        value: impl Fn(T) -> f32,
    ) -> f32 {
        if self.step == [1, 1] {
            return value(raster[self.cell(sample)]);
        }
        let known = self.values(raster, sample).map(value).filter(|value| !value.is_nan());
        let (sum, count) = known.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
        sum / count
    }

    /// The mean heights in a window. NaN is outside the map.
    pub fn heights(self, height_m: &Raster<f32>, window: Region) -> Plane<f32> {
        Plane::from_fn(window, |sample| self.mean(height_m, sample, |height| height))
    }

    #[inline]
    fn block(self, (x, y): Sample) -> [Range<usize>; 2] {
        let span = |index: i32, axis: usize, side: usize| {
            let start = index.clamp(0, self.last[axis]) as usize * self.step[axis];
            start..(start + self.step[axis]).min(side)
        };
        [span(x, 0, self.cells.width()), span(y, 1, self.cells.height())]
    }
}

/// The samples from a north-west one to a south-east one.
fn from_corners((x, y): Sample, (east, south): Sample) -> Region {
    Region { x, y, width: (east + 1 - x) as usize, height: (south + 1 - y) as usize }
}

/// A value for each sample of a window.
#[derive(Clone, Debug)]
pub struct Plane<T> {
    window: Region,
    values: Vec<T>,
}

impl<T: Copy + Default + Send + Sync> Plane<T> {
    /// A large plane is computed in parallel. Small ones belong to bands, which are already.
    pub fn from_fn(window: Region, value_at: impl Fn(Sample) -> T + Sync) -> Self {
        let width = window.width;
        let mut values = vec![T::default(); width * window.height];
        let bands = values.chunks_mut(width * ROWS_PER_TASK).enumerate();
        parallel::for_each(bands, |(band, values)| {
            for (row, y) in values.chunks_mut(width).zip(window.rows().skip(band * ROWS_PER_TASK)) {
                for (value, x) in row.iter_mut().zip(window.columns()) {
                    *value = value_at((x, y));
                }
            }
        });
        Self { window, values }
    }

    pub fn window(&self) -> Region {
        self.window
    }

    /// All values, row by row.
    pub fn values(&self) -> &[T] {
        &self.values
    }

    pub fn row(&self, y: i32) -> &[T] {
        &self.values[self.window.index((self.window.x, y))..][..self.window.width]
    }

    /// The mean of each sample and its neighbours, weighted 1, 2, 1 each way. It loses the rim.
    pub fn blurred(&self) -> Self
    where
        T: Blend,
    {
        let window = self.window.grown(-1);
        let mut values = vec![T::default(); window.width * window.height];
        let mut down = vec![T::default(); self.window.width];
        for (row, y) in values.chunks_mut(window.width).zip(window.rows()) {
            blur_pass([y - 1, y, y + 1].map(|y| self.row(y)), &mut down);
            blur_pass([&down, &down[1..], &down[2..]], row);
        }
        Self { window, values }
    }

    /// The value between samples, at a [`Lattice::position`], held level beyond the window.
    #[inline]
    pub fn interpolate(&self, at: Point) -> T
    where
        T: Blend + Sub<Output = T>,
    {
        let Region { x, y, width, height } = self.window;
        bilinear(at - Point::new(x as f32, y as f32), [width, height], |x, y| {
            self.values[y * width + x]
        })
    }
}

impl<T> Index<Sample> for Plane<T> {
    type Output = T;
    #[inline]
    fn index(&self, sample: Sample) -> &T {
        debug_assert!(self.window.contains(sample));
        &self.values[self.window.index(sample)]
    }
}

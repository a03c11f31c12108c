//! The samples that a picture is made from: cells, or blocks of cells where those are smaller
//! than a pixel. The work of drawing then follows the picture's size, not the world's.

use std::ops::{Index, Range, Sub};

use super::viewport::Viewport;
use crate::grid::{
    Cell, Point, Raster, Region, Size,
    filter::{Blend, bilinear, blur_pass, straddle},
    parallel,
};

/// One pixel and a little more, so that rounding does not lose a cell from a block that just fits.
const PIXEL_WITH_TOLERANCE: f32 = 1.001;
/// Fewer rows than this are not worth a parallel task.
const ROWS_PER_TASK: usize = 128;

/// A sample's column and row. Those off the grid repeat the nearest on it, or go round a planet.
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

    /// The samples on the map that lie under the picture. For a projection that is all of them.
    pub fn under(self, viewport: Viewport) -> Region {
        let [west, east] = viewport.sides();
        let corners = match viewport.projector {
            Some(_) => [Point::new(west, 0.0), Point::new(east, self.cells.height() as f32)],
            None => [Point::default(), viewport.corner()].map(|px| viewport.unproject(px)),
        };
        self.between(viewport, corners)
    }

    /// The samples on the map between two corners, which are in cells, or else the nearest.
    pub fn between(self, viewport: Viewport, corners: [Point; 2]) -> Region {
        let [west, east] = viewport.sides();
        let [from, to] = corners.map(|Point { x, y }| {
            let x = (x.clamp(west, east) / self.step[0] as f32).floor() as i32;
            let y = ((y / self.step[1] as f32) as i32).clamp(0, self.last[1]);
            (if self.cells.wraps() { x } else { x.min(self.last[0]) }, y)
        });
        from_corners(from, to)
    }

    /// The [`position`](Self::position) of a place among the samples of [`whole`](Self::whole).
    #[inline]
    pub fn position_on_grid(self, cells: Point) -> Point {
        self.position(self.cells.wrap(cells))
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
    pub fn cell(self, (x, y): Sample) -> Cell {
        self.cells.cell(self.middle_column(x), self.middle_row(y))
    }

    /// The value of the cell in the middle of each sample of a window.
    pub fn gather<T: Copy + Sync, U: Copy + Default + Send + Sync>(
        self,
        raster: &Raster<T>,
        window: Region,
        value: impl Fn(T) -> U + Sync,
    ) -> Plane<U> {
        let columns: Vec<_> = window.columns().map(|x| self.middle_column(x)).collect();
        Plane::from_rows(window, &|y, out| {
            let row = raster.row(self.middle_row(y));
            out.iter_mut().zip(&columns).for_each(|(out, &column)| *out = value(row[column]));
        })
    }

    /// The values of a plane on this lattice, interpolated at each sample of a window of a finer
    /// one.
    pub fn enlarged<T: Blend + Sub<Output = T> + Default + Send + Sync>(
        self,
        plane: &Plane<T>,
        finer: Self,
        window: Region,
    ) -> Plane<T> {
        let Region { x: west, y: north, width, height } = plane.window;
        let at = |sample| {
            self.position_on_grid(finer.centre(sample)) - Point::new(west as f32, north as f32)
        };
        let columns = Vec::from_iter(window.columns().map(|x| straddle(at((x, 0)).x, width)));
        Plane::from_rows(window, &|y, row| {
            let (rows, down) = straddle(at((0, y)).y, height);
            let (above, below) =
                (plane.row(north + rows[0] as i32), plane.row(north + rows[1] as i32));
            let (between, mut row) =
                (|x: usize| above[x] + (below[x] - above[x]) * down, row.iter_mut());
            for stretch in columns.chunk_by(|a, b| a.0 == b.0) {
                let (from, to) = (between(stretch[0].0[0]), between(stretch[0].0[1]));
                stretch
                    .iter()
                    .zip(&mut row)
                    .for_each(|(&(_, share), value)| *value = from + (to - from) * share);
            }
        })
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
        match self.step {
            [1, 1] => self.gather(height_m, window, |height| height),
            _ => Plane::from_fn(window, |sample| self.mean(height_m, sample, |height| height)),
        }
    }

    #[inline]
    fn middle_column(self, x: i32) -> usize {
        (self.first_column(x) + self.step[0] / 2).min(self.cells.width() - 1)
    }

    #[inline]
    fn middle_row(self, y: i32) -> usize {
        (y.max(0) as usize * self.step[1] + self.step[1] / 2).min(self.cells.height() - 1)
    }

    #[inline]
    fn first_column(self, x: i32) -> usize {
        match self.cells.wraps() && !(0..=self.last[0]).contains(&x) {
            true => self.cells.column(x as isize * self.step[0] as isize),
            false => x.clamp(0, self.last[0]) as usize * self.step[0],
        }
    }

    #[inline]
    fn block(self, (x, y): Sample) -> [Range<usize>; 2] {
        let (column, row) =
            (self.first_column(x), y.clamp(0, self.last[1]) as usize * self.step[1]);
        [
            column..(column + self.step[0]).min(self.cells.width()),
            row..(row + self.step[1]).min(self.cells.height()),
        ]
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
    pub fn from_fn(window: Region, value_at: impl Fn(Sample) -> T + Sync) -> Self {
        Self::from_rows(window, &|y, row| {
            for (value, x) in row.iter_mut().zip(window.columns()) {
                *value = value_at((x, y));
            }
        })
    }

    /// A large plane is computed in parallel. Small ones belong to bands, which are already.
    pub fn from_rows(window: Region, fill: &(dyn Fn(i32, &mut [T]) + Sync)) -> Self {
        let mut values = vec![T::default(); window.width * window.height];
        let bands = values.chunks_mut(window.width * ROWS_PER_TASK).enumerate();
        parallel::for_each(bands, |(band, values)| {
            let rows = window.rows().skip(band * ROWS_PER_TASK);
            values.chunks_mut(window.width).zip(rows).for_each(|(row, y)| fill(y, row));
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

    /// The part of row `y` that starts at column `x`.
    #[inline]
    pub fn row_from(&self, x: i32, y: i32) -> &[T] {
        &self.row(y)[(x - self.window.x) as usize..]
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

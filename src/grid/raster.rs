//! A value for each cell, in one flat array.

use std::ops::{Index, IndexMut};

use super::{Cell, Point, Size, filter::bilinear, parallel};

/// Less than this is not worth handing to another thread.
const LEAST_CELLS_PER_TASK: usize = 4096;

/// A value for each cell, row by row from the north. In `f32` rasters NaN is outside the map.
#[derive(Clone, Debug, PartialEq)]
pub struct Raster<T> {
    size: Size,
    values: Vec<T>,
}

impl<T> Raster<T> {
    /// Wraps values that are given row by row.
    ///
    /// # Panics
    /// If there is not exactly one value for each cell.
    pub fn from_vec(size: Size, values: Vec<T>) -> Self {
        assert_eq!(values.len(), size.count(), "a {size} raster needs one value a cell");
        Self { size, values }
    }

    /// The columns and rows.
    #[inline]
    pub fn size(&self) -> Size {
        self.size
    }

    /// All values, row by row.
    #[inline]
    pub fn values(&self) -> &[T] {
        &self.values
    }

    /// All values, row by row, to change.
    #[inline]
    pub fn values_mut(&mut self) -> &mut [T] {
        &mut self.values
    }

    /// The same values, with the first and the last column as neighbours or not.
    #[must_use]
    pub fn wrapping(self, wraps: bool) -> Self {
        Self { size: self.size.wrapping(wraps), ..self }
    }

    /// The values of a planet, turned so that they start at another column.
    #[must_use]
    pub fn turned(mut self, first_column: usize) -> Self {
        let width = self.size.width();
        self.values.chunks_mut(width).for_each(|row| row.rotate_left(first_column % width));
        self
    }

    /// The values, without the size.
    pub fn into_values(self) -> Vec<T> {
        self.values
    }

    /// The values of row `y`.
    #[inline]
    pub fn row(&self, y: usize) -> &[T] {
        &self.values[y * self.size.width()..][..self.size.width()]
    }
}

impl<T: Copy + Send + Sync> Raster<T> {
    /// The same value everywhere.
    pub fn filled(size: Size, value: T) -> Self {
        Self { size, values: vec![value; size.count()] }
    }

    /// Computes each value from its column and row, in parallel.
    pub fn from_fn(size: Size, value_at: impl Fn(usize, usize) -> T + Sync) -> Self
    where
        T: Default,
    {
        let mut raster = Self::filled(size, T::default());
        raster.update(|x, y, value| *value = value_at(x, y));
        raster
    }

    /// The same for values that take so long that even a small grid is worth all threads.
    pub(crate) fn from_costly_fn(
        size: Size,
        value_at: &(dyn Fn(usize, usize) -> T + Sync),
    ) -> Self {
        let row = |y| (0..size.width()).map(move |x| value_at(x, y));
        Self { size, values: parallel::flat_map(0..size.height(), row) }
    }

    /// A clone that all threads make.
    pub(crate) fn copied(&self) -> Self
    where
        T: Default,
    {
        self.map(|value| value)
    }

    /// Changes each value, given its column and row, in parallel.
    pub fn update(&mut self, change: impl Fn(usize, usize, &mut T) + Sync) {
        self.update_rows(&|y, row| {
            for (x, value) in row.iter_mut().enumerate() {
                change(x, y, value);
            }
        });
    }

    /// Changes each row, given its number, in parallel.
    ///
    /// The closure is dynamic so that the loop is compiled once for each type of value.
    pub fn update_rows(&mut self, change: &(dyn Fn(usize, &mut [T]) + Sync)) {
        let (width, rows) = (self.size.width(), LEAST_CELLS_PER_TASK / self.size.width() + 1);
        parallel::for_each(self.values.chunks_mut(rows * width).enumerate(), |(band, values)| {
            (band * rows..).zip(values.chunks_mut(width)).for_each(|(y, row)| change(y, row));
        });
    }

    /// Converts each value, in parallel.
    pub fn map<U: Copy + Default + Send + Sync>(
        &self,
        convert: impl Fn(T) -> U + Sync,
    ) -> Raster<U> {
        let mut converted = Raster::filled(self.size, U::default());
        converted.update_with(self, |_, value| convert(value));
        converted
    }

    /// Combines each value with that of another raster of the same size, in parallel.
    pub(crate) fn zip_map<U: Copy + Send + Sync, V: Copy + Default + Send + Sync>(
        &self,
        other: &Raster<U>,
        combine: impl Fn(T, U) -> V + Sync,
    ) -> Raster<V> {
        let mut combined = Raster::filled(self.size, V::default());
        combined.update_rows(&|y, row| {
            for (value, (&a, &b)) in row.iter_mut().zip(self.row(y).iter().zip(other.row(y))) {
                *value = combine(a, b);
            }
        });
        combined
    }

    /// Replaces each value, given that of another raster of the same size, in parallel.
    pub(crate) fn update_with<U: Copy + Sync>(
        &mut self,
        other: &Raster<U>,
        combine: impl Fn(T, U) -> T + Sync,
    ) {
        self.update_rows(&|y, row| {
            for (value, &other) in row.iter_mut().zip(other.row(y)) {
                *value = combine(*value, other);
            }
        });
    }

    /// Each row, to change.
    pub fn rows_mut(&mut self) -> impl ExactSizeIterator<Item = &mut [T]> {
        self.values.chunks_mut(self.size.width())
    }
}

impl Raster<f32> {
    /// The bilinear value between cell centres, held level beyond the outer ones unless the grid
    /// wraps there.
    #[inline]
    pub fn sample(&self, point: Point) -> f32 {
        if self.size.wraps() {
            return self.sample_around(point);
        }
        let sides = [self.size.width(), self.size.height()];
        bilinear(point - Point::new(0.5, 0.5), sides, |x, y| self[(x, y)])
    }

    #[inline(never)]
    fn sample_around(&self, point: Point) -> f32 {
        let (columns, across) = self.size.straddle_columns(point.x - 0.5);
        let at = Point::new(across, point.y - 0.5);
        bilinear(at, [2, self.size.height()], |x, y| self[(columns[x], y)])
    }

    /// The lowest and highest value, unless all are NaN.
    pub fn range(&self) -> Option<(f32, f32)> {
        let none = (f32::INFINITY, f32::NEG_INFINITY);
        let widen = |a: (f32, f32), b: (f32, f32)| (a.0.min(b.0), a.1.max(b.1));
        let of_row = |y| self.row(y).iter().map(|&v| (v, v)).fold(none, widen);
        let (low, high) =
            parallel::map(0..self.size.height(), of_row).into_iter().fold(none, widen);
        // Adding zero settles whether -0 or +0 won, which `min` leaves open.
        (low <= high).then_some((low + 0.0, high + 0.0))
    }
}

impl<T> Index<Cell> for Raster<T> {
    type Output = T;
    #[inline]
    fn index(&self, cell: Cell) -> &T {
        &self.values[cell.index()]
    }
}

impl<T> IndexMut<Cell> for Raster<T> {
    #[inline]
    fn index_mut(&mut self, cell: Cell) -> &mut T {
        &mut self.values[cell.index()]
    }
}

/// By column and row.
impl<T> Index<(usize, usize)> for Raster<T> {
    type Output = T;
    #[inline]
    fn index(&self, (x, y): (usize, usize)) -> &T {
        &self[self.size.cell(x, y)]
    }
}

impl<T> IndexMut<(usize, usize)> for Raster<T> {
    #[inline]
    fn index_mut(&mut self, (x, y): (usize, usize)) -> &mut T {
        let cell = self.size.cell(x, y);
        &mut self[cell]
    }
}

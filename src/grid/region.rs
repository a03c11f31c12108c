//! A rectangle of cells.

use std::{fmt, ops::Range, str::FromStr};

use super::{Cell, Raster, Size};

/// A rectangle of cells, counted from a grid's north-west corner. With a margin it may reach past
/// the grid on any side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Region {
    /// Its first column.
    pub x: i32,
    /// Its first row.
    pub y: i32,
    /// Its columns.
    pub width: usize,
    /// Its rows.
    pub height: usize,
}

/// A text that is not a region.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is not a region: give its first column, first row and size, as in 300,120,200x150")]
pub struct UnreadableRegion(pub String);

impl Region {
    /// Every cell of a grid.
    pub const fn whole(size: Size) -> Self {
        Self { x: 0, y: 0, width: size.width(), height: size.height() }
    }

    /// Whether it has any cells, and all are on the grid.
    pub fn lies_within(self, size: Size) -> bool {
        let fits = |start: i32, count: usize, side: usize| {
            start >= 0 && count > 0 && count.saturating_add(start as usize) <= side
        };
        fits(self.x, self.width, size.width()) && fits(self.y, self.height, size.height())
    }

    /// Its columns, from west to east.
    #[inline]
    pub const fn columns(self) -> Range<i32> {
        self.x..self.x + self.width as i32
    }

    /// Its rows, from north to south.
    #[inline]
    pub const fn rows(self) -> Range<i32> {
        self.y..self.y + self.height as i32
    }

    /// With `margin` more cells on every side, or fewer if it is negative.
    #[must_use]
    pub fn grown(self, margin: i32) -> Self {
        let [width, height] =
            [self.width, self.height].map(|side| side.saturating_add_signed(2 * margin as isize));
        Self { x: self.x - margin, y: self.y - margin, width, height }
    }

    /// The cells that it has in common with another.
    pub(crate) fn overlap(self, other: Self) -> Self {
        let shared = |a: Range<i32>, b: Range<i32>| a.start.max(b.start)..a.end.min(b.end);
        Self::spanning(shared(self.columns(), other.columns()), shared(self.rows(), other.rows()))
    }

    /// The cells that cover it on a grid which has `to` cells for every `from` of its own.
    pub(crate) fn rescaled(self, from: usize, to: usize) -> Self {
        let floor = |at: i32| (i64::from(at) * to as i64).div_euclid(from as i64) as i32;
        let scaled = |range: Range<i32>| floor(range.start)..-floor(-range.end);
        Self::spanning(scaled(self.columns()), scaled(self.rows()))
    }

    fn spanning(columns: Range<i32>, rows: Range<i32>) -> Self {
        Self { x: columns.start, y: rows.start, width: columns.len(), height: rows.len() }
    }

    /// The size of a grid of just its cells.
    ///
    /// # Panics
    /// If no grid can have that size.
    pub(crate) fn size(self) -> Size {
        Size::new(self.width, self.height).expect("the region is within a grid's limits")
    }

    /// Those of its cells that are on a grid, row by row.
    pub(crate) fn cells_on(self, size: Size) -> impl Iterator<Item = Cell> {
        let shared = self.overlap(Self::whole(size));
        let row = move |y| shared.columns().map(move |x| size.cell(x as usize, y as usize));
        shared.rows().flat_map(row)
    }

    /// A value for each of its cells on a grid, and `beyond` for the others.
    pub(crate) fn raster_of<T: Copy + Default + Send + Sync>(
        self,
        size: Size,
        beyond: T,
        value: impl Fn(Cell) -> T + Sync,
    ) -> Raster<T> {
        Raster::from_fn(self.size(), |x, y| {
            let (x, y) = (self.x + x as i32, self.y + y as i32);
            let is_on_grid = Self::whole(size).contains((x, y));
            if is_on_grid { value(size.cell(x as usize, y as usize)) } else { beyond }
        })
    }

    /// An even choice of its columns and rows, with at most `most` on a side.
    pub(crate) fn spread(self, most: usize) -> impl Iterator<Item = (i32, i32)> {
        let thin = move |range: Range<i32>| range.clone().step_by(range.len().div_ceil(most));
        thin(self.rows()).flat_map(move |y| thin(self.columns()).map(move |x| (x, y)))
    }

    /// Whether it holds this column and row.
    #[inline]
    pub fn contains(self, (x, y): (i32, i32)) -> bool {
        self.columns().contains(&x) && self.rows().contains(&y)
    }

    /// The place of one of its cells among all of them, row by row.
    #[inline]
    pub const fn index(self, (x, y): (i32, i32)) -> usize {
        (y - self.y) as usize * self.width + (x - self.x) as usize
    }
}

impl FromStr for Region {
    type Err = UnreadableRegion;

    /// Reads `X,Y,WxH` or `X,Y,N`.
    fn from_str(text: &str) -> Result<Self, UnreadableRegion> {
        let read = || {
            let [x, y, size] = *text.split(',').collect::<Vec<_>>() else { return None };
            let (width, height) = size.split_once(['x', 'X', '×']).unwrap_or((size, size));
            let (x, y) = (x.trim().parse().ok()?, y.trim().parse().ok()?);
            Some(Self {
                x,
                y,
                width: width.trim().parse().ok()?,
                height: height.trim().parse().ok()?,
            })
        };
        read().ok_or_else(|| UnreadableRegion(text.to_owned()))
    }
}

impl fmt::Display for Region {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{},{},{}x{}", self.x, self.y, self.width, self.height)
    }
}

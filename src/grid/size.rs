//! The size of a grid, and the cells in it.

use std::{fmt, ops::RangeInclusive, str::FromStr};

use serde::{Serialize, Serializer};

use super::{Direction, Point};

/// A cell of a grid: its index, counted row by row from the north-west corner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell(u32);

impl Cell {
    /// The cell at this index.
    #[inline]
    pub const fn new(index: usize) -> Self {
        Self(index as u32)
    }

    /// The index into a raster's values.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// Columns and rows, each within the limits, so that every index fits in 30 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    width: u32,
    height: u32,
    wraps: bool,
}

/// Why a size was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SizeError {
    /// A side is too short or too long.
    #[error("{0} × {1} cells is outside the limits: each side takes 2 to 32768")]
    OutOfRange(usize, usize),
    /// The text is not a size.
    #[error("`{0}` is not a size: write one number, or width and height as in 1024x768")]
    Unreadable(String),
}

impl Size {
    /// The fewest cells on a side.
    pub const MIN_SIDE: usize = 2;
    /// The most cells on a side.
    pub const MAX_SIDE: usize = 32_768;

    /// The smallest grid.
    pub const SMALLEST: Self = Self { width: 2, height: 2, wraps: false };

    /// A size, if both sides are within the limits.
    pub fn new(width: usize, height: usize) -> Result<Self, SizeError> {
        let allowed = Self::MIN_SIDE..=Self::MAX_SIDE;
        if !allowed.contains(&width) || !allowed.contains(&height) {
            return Err(SizeError::OutOfRange(width, height));
        }
        Ok(Self { width: width as u32, height: height as u32, wraps: false })
    }

    /// The same columns and rows, with the first and the last column as neighbours or not.
    #[must_use]
    pub const fn wrapping(self, wraps: bool) -> Self {
        Self { wraps, ..self }
    }

    /// Whether the first and the last column are neighbours, as on a planet.
    #[inline]
    pub const fn wraps(self) -> bool {
        self.wraps
    }

    /// Whether a column has neighbours on the other side of a grid that wraps.
    #[inline]
    pub(crate) const fn is_seam(self, x: usize) -> bool {
        self.wraps && (x == 0 || x == self.width() - 1)
    }

    /// The number of columns.
    #[inline]
    pub const fn width(self) -> usize {
        self.width as usize
    }

    /// The number of rows.
    #[inline]
    pub const fn height(self) -> usize {
        self.height as usize
    }

    /// The greater of the columns and the rows.
    #[inline]
    pub fn longer_side(self) -> usize {
        self.width().max(self.height())
    }

    /// The number of cells.
    #[inline]
    pub const fn count(self) -> usize {
        self.width() * self.height()
    }

    /// The cell in column `x` of row `y`.
    #[inline]
    pub const fn cell(self, x: usize, y: usize) -> Cell {
        debug_assert!(x < self.width() && y < self.height());
        Cell::new(y * self.width() + x)
    }

    /// The column and row of a cell.
    #[inline]
    pub const fn xy(self, cell: Cell) -> (usize, usize) {
        ((cell.0 % self.width) as usize, (cell.0 / self.width) as usize)
    }

    /// The middle of a cell.
    #[inline]
    pub fn centre(self, cell: Cell) -> Point {
        let (x, y) = self.xy(cell);
        Point::new(x as f32 + 0.5, y as f32 + 0.5)
    }

    /// The column at a position that may lie beyond the grid: around the seam if it wraps, and
    /// otherwise the nearest.
    #[inline]
    pub fn column(self, x: isize) -> usize {
        match x {
            0.. if x < self.width as isize => x as usize,
            _ if self.wraps => x.rem_euclid(self.width as isize) as usize,
            _ => x.clamp(0, self.width as isize - 1) as usize,
        }
    }

    /// The way from one point to another, which on a grid that wraps is the shorter one.
    #[inline]
    pub fn offset(self, from: Point, to: Point) -> Point {
        self.beside(from, to) - from
    }

    /// A point, moved by whole turns around a grid that wraps to where it is nearest to `other`.
    #[inline]
    pub fn beside(self, other: Point, point: Point) -> Point {
        let (width, apart) = (self.width as f32, point.x - other.x);
        match self.wraps && apart.abs() > 0.5 * width {
            true => Point::new(point.x - width * libm::roundf(apart / width), point.y),
            false => point,
        }
    }

    /// A point that has crossed the seam of a grid that wraps, brought back onto it.
    #[inline]
    pub fn wrap(self, point: Point) -> Point {
        self.beside(Point::new(0.5 * self.width as f32, 0.0), point)
    }

    /// Whether a point is on the grid or on its border. One that wraps has no end to the east or west.
    #[inline]
    pub fn contains(self, point: Point) -> bool {
        (self.wraps || (0.0..=self.width as f32).contains(&point.x))
            && (0.0..=self.height as f32).contains(&point.y)
    }

    /// The cell that holds a point, around the seam if need be, or else the nearest one.
    #[inline]
    pub fn cell_at(self, point: Point) -> Cell {
        self.cell(
            (self.wrap(point).x as u32).min(self.width - 1) as usize,
            (point.y as u32).min(self.height - 1) as usize,
        )
    }

    /// Every cell, row by row.
    pub fn cells(self) -> impl DoubleEndedIterator<Item = Cell> + ExactSizeIterator {
        (0..self.width * self.height).map(Cell)
    }

    /// The cells of the square that reaches `radius` cells from a point, as far as the grid goes.
    pub fn square_around(self, middle: Point, radius: f32) -> impl Iterator<Item = Cell> {
        let (columns, rows) = self.square_span(middle, radius);
        let [west, east] = match self.wraps {
            true => [-radius, radius].map(|by| libm::floorf(middle.x + by) as isize),
            false => [*columns.start() as isize, *columns.end() as isize],
        };
        let columns = west..=east.min(west.saturating_add(self.width as isize - 1));
        rows.flat_map(move |y| columns.clone().map(move |x| self.cell(self.column(x), y)))
    }

    /// The columns and the rows of [`Self::square_around`], as far as the seam.
    pub(crate) fn square_span(
        self,
        middle: Point,
        radius: f32,
    ) -> (RangeInclusive<usize>, RangeInclusive<usize>) {
        let flat = self.wrapping(false);
        let corner = |sign: f32| flat.xy(flat.cell_at(middle + Point::new(radius, radius) * sign));
        let ((west, north), (east, south)) = (corner(-1.0), corner(1.0));
        (west..=east, north..=south)
    }

    /// Whether the cell lacks a neighbour.
    #[inline]
    pub const fn is_edge(self, cell: Cell) -> bool {
        let (x, y) = self.xy(cell);
        self.is_edge_at(x, y)
    }

    /// Whether the cell in this column and row lacks a neighbour.
    #[inline]
    pub const fn is_edge_at(self, x: usize, y: usize) -> bool {
        y == 0 || y == self.height() - 1 || !self.wraps && (x == 0 || x == self.width() - 1)
    }

    /// The neighbour in a direction, unless that is off the grid.
    #[inline]
    pub fn neighbour(self, cell: Cell, direction: Direction) -> Option<Cell> {
        let ((x, y), (dx, dy)) = (self.xy(cell), direction.offset());
        let (x, y) = (x.wrapping_add_signed(dx as isize), y.wrapping_add_signed(dy as isize));
        ((self.wraps || x < self.width()) && y < self.height()).then(|| self.step(cell, direction))
    }

    /// The neighbour in a direction that is known to stay on the grid.
    #[inline]
    pub const fn step(self, cell: Cell, direction: Direction) -> Cell {
        let (mut dx, dy) = direction.offset();
        if self.wraps {
            let x = (cell.0 % self.width) as i32;
            dx = (x + dx).rem_euclid(self.width as i32) - x;
        }
        Cell(cell.0.wrapping_add_signed(dy * self.width as i32 + dx))
    }

    /// By [`Direction::index`]: what a step adds to a cell's index, unless it crosses the seam.
    #[inline]
    pub(crate) fn strides(self) -> [isize; 8] {
        Direction::ALL
            .map(|way| way.offset().1 as isize * self.width() as isize + way.offset().0 as isize)
    }

    /// The neighbours that are on the grid.
    #[inline]
    pub fn neighbours(self, cell: Cell) -> impl Iterator<Item = (Direction, Cell)> {
        let inside = !self.is_edge(cell);
        Direction::ALL
            .into_iter()
            .filter(move |&direction| inside || self.neighbour(cell, direction).is_some())
            .map(move |direction| (direction, self.step(cell, direction)))
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

impl FromStr for Size {
    type Err = SizeError;

    /// Reads `N` or `WxH`.
    fn from_str(text: &str) -> Result<Self, SizeError> {
        let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
        match (width.trim().parse(), height.trim().parse()) {
            (Ok(width), Ok(height)) => Self::new(width, height),
            _ => Err(SizeError::Unreadable(text.to_owned())),
        }
    }
}

impl Serialize for Size {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

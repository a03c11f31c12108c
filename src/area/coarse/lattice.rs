//! The locations of one size over a whole world, and the windows that areas take of them.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{
    area::{At, SECTOR_SIDE},
    grid::{Frame, Region, Size},
    wording::significant,
};

/// Two ways of asking for one scale can differ by rounding, but not in so many digits.
const SCALE_DIGITS: i32 = 12;
/// In locations. An edge that halves a location goes the same way, whatever the rounding.
const TIE_BREAK: f64 = 1e-6;

/// A column and row of a lattice. Rows count from the north, like the world's.
pub type Spot = (i32, i32);

/// Locations of one size, laid over a whole world from its north-west corner. Areas that share a
/// lattice share their coordinates and their sectors.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lattice {
    /// How many locations span the world from west to east, and from north to south.
    across: [f64; 2],
}

/// A rectangle of a lattice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Window {
    /// The x of its western column.
    pub x: i32,
    /// The y of its southern row.
    pub y: i32,
    /// Its columns.
    pub width: usize,
    /// Its rows.
    pub height: usize,
}

impl fmt::Display for Window {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let last = |first: i32, count: usize| i64::from(first) + count as i64 - 1;
        let (east, north) = (last(self.x, self.width), last(self.y, self.height));
        write!(f, "x {} to {east}, y {} to {north}", self.x, self.y)
    }
}

impl Lattice {
    /// The most locations that may span a world.
    pub(crate) const MOST_ACROSS: f64 = At::LIMIT as f64 + 1.0;

    pub(super) fn new(across: [f64; 2]) -> Self {
        Self { across: across.map(|count| significant(count, SCALE_DIGITS)) }
    }

    /// The lattice whose locations are squares of this side in the middle of the world.
    pub fn of_rooms(frame: &Frame, side_m: f64) -> Self {
        Self::new(frame.extent_m().map(|extent_m| extent_m / side_m))
    }

    /// Its columns and rows.
    pub fn sides(self) -> [usize; 2] {
        self.across.map(|count| count.round() as usize)
    }

    pub(crate) fn whole(self) -> Region {
        let [width, height] = self.sides();
        Region { x: 0, y: 0, width, height }
    }

    /// The width and height of a location, in the cells of a world.
    pub(crate) fn cells(self, world: Size) -> [f64; 2] {
        [world.width() as f64 / self.across[0], world.height() as f64 / self.across[1]]
    }

    pub(crate) fn at(self, (column, row): Spot) -> At {
        At::new(column, self.sides()[1] as i32 - 1 - row, 0)
    }

    pub(super) fn spot(self, at: At) -> Spot {
        (at.x, self.sides()[1] as i32 - 1 - at.y)
    }

    /// The columns and rows of a window.
    pub(crate) fn spots(self, Window { x, y, width, height }: Window) -> Region {
        Region { x, y: (self.sides()[1] as i32 - height as i32).saturating_sub(y), width, height }
    }

    /// The window whose edges are nearest to those of a region of cells. Regions that touch get
    /// windows that touch.
    pub(crate) fn window_of(self, world: Size, region: Region) -> Window {
        let cells = self.cells(world);
        let [columns, rows] = [(0, region.columns()), (1, region.rows())].map(|(axis, range)| {
            let [first, end] = [range.start, range.end]
                .map(|edge| (f64::from(edge) / cells[axis] + TIE_BREAK).round() as i64);
            self.fit(axis, first, (end - first) as usize)
        });
        let y = self.sides()[1] as i32 - rows.0 - rows.1 as i32;
        Window { x: columns.0, y, width: columns.1, height: rows.1 }
    }

    /// A window that starts on a sector's corner, with a position in the world's cells near its
    /// middle.
    pub(crate) fn window_around(self, world: Size, centre: [f64; 2], size: Size) -> Window {
        let cells = self.cells(world);
        let middle = [centre[0] / cells[0], self.sides()[1] as f64 - centre[1] / cells[1]];
        let [(x, width), (y, height)] = [(0, size.width()), (1, size.height())].map(|(axis, n)| {
            // A window of under two sectors might miss its subject if it moved.
            let step = if n >= 2 * SECTOR_SIDE as usize { SECTOR_SIDE.into() } else { 1.0 };
            self.fit(axis, (((middle[axis] - n as f64 / 2.0) / step).round() * step) as i64, n)
        });
        Window { x, y, width, height }
    }

    /// The nearest span of at least two locations that lies on the lattice.
    fn fit(self, axis: usize, first: i64, count: usize) -> (i32, usize) {
        let side = self.sides()[axis];
        let count = count.max(Size::MIN_SIDE).min(side);
        (first.clamp(0, (side - count) as i64) as i32, count)
    }

    /// The part of a window that is on the lattice, if that is at least two locations each way.
    pub fn clip(self, window: Window) -> Option<Window> {
        let whole = self.whole();
        let Window { x, y, width, height } = window;
        let Region { x, y, width, height } = Region { x, y, width, height }.overlap(whole);
        (width.min(height) >= Size::MIN_SIDE).then_some(Window { x, y, width, height })
    }

    /// The whole sectors that reach at least `margin` locations beyond a window.
    pub(crate) fn padded(self, Window { x, y, width, height }: Window, margin: i32) -> Window {
        let side = SECTOR_SIDE as usize;
        let sectors = Region { x, y, width, height }.grown(margin).rescaled(side, 1);
        let Region { x, y, width, height } = sectors.rescaled(1, side).overlap(self.whole());
        Window { x, y, width, height }
    }
}

//! Where the grid of plots lies on the world.

use std::{fmt, ops::Range, str::FromStr};

use super::lattice::{Lattice, Spot, Window};
use crate::{
    area::{At, ParseError},
    grid::{Cell, Frame, Point, Region, Size},
};

/// How many locations an area has along its sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// This many along the longer side, and along the other what keeps the land's shape.
    LongerSide(usize),
    /// These columns and rows, even if that stretches the land.
    Exact(Size),
}

/// Reads `N` or `WxH`.
impl FromStr for Extent {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let size: Size = text.parse().or(Err(ParseError::Extent))?;
        Ok(text.trim().parse().map_or(Self::Exact(size), Self::LongerSide))
    }
}

impl fmt::Display for Extent {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::LongerSide(side) => side.fmt(f),
            Self::Exact(size) => size.fmt(f),
        }
    }
}

impl Extent {
    /// The lattice on which a region of cells has this extent.
    pub(crate) fn lattice(self, frame: &Frame, region: Region) -> Lattice {
        let (world, cell_m) = (frame.size(), frame.cell_size_m());
        let cells = [region.width as f64, region.height as f64];
        let counts = match self {
            Self::Exact(size) => [size.width() as f64, size.height() as f64],
            Self::LongerSide(side) => {
                let metres = [cells[0] * cell_m[0], cells[1] * cell_m[1]];
                let counts = metres.map(|it| side as f64 * it / metres[0].max(metres[1]));
                // The whole world has no neighbours to fit, so its locations stretch to fill it.
                let is_whole = region == Region::whole(world);
                counts.map(|it| if is_whole { it.round() } else { it }.max(Size::MIN_SIDE as f64))
            }
        };
        let sides = [world.width() as f64, world.height() as f64];
        Lattice::new([0, 1].map(|axis| sides[axis] * counts[axis] / cells[axis]))
    }
}

/// A part of a lattice on its world. Plots are its cells: like the world's, in rows from the north.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layout {
    /// The cells that it covers, to the nearest one.
    pub region: Region,
    /// Its columns and rows of locations.
    pub size: Size,
    /// The width and height of a location on the ground, in its middle row.
    pub location_m: [f32; 2],
    pub(crate) lattice: Lattice,
    /// Its columns and rows on the lattice.
    pub(crate) spots: Region,
    /// The width and height of a location, in the world's cells.
    pub(crate) cells: [f64; 2],
    /// The side of a location in the middle of the world. Choices depend on this, since it is the
    /// same for every window.
    pub(crate) room_m: f32,
}

impl Layout {
    /// # Panics
    /// If no grid can have as many plots as `spots`.
    pub(crate) fn new(frame: &Frame, lattice: Lattice, spots: Region) -> Self {
        let cells = lattice.cells(frame.size());
        let [columns, rows] = [(0, spots.columns()), (1, spots.rows())].map(|(axis, range)| {
            [range.start, range.end].map(|edge| (f64::from(edge) * cells[axis]).round() as i32)
        });
        let [width, height] = [columns, rows].map(|[first, end]| (end - first).max(1) as usize);
        let region = Region { x: columns[0], y: rows[0], width, height };
        let row = (region.y as usize + height / 2).min(frame.size().height() - 1);
        let sides_m = |cell_m: [f64; 2]| [0, 1].map(|axis| (cell_m[axis] * cells[axis]) as f32);
        let location_m = sides_m(frame.row_cell_size_m(row));
        let room_m = sides_m(frame.cell_size_m()).iter().product::<f32>().sqrt();
        Self { region, size: spots.size(), location_m, lattice, spots, cells, room_m }
    }

    /// The whole of a world.
    pub(crate) fn whole(frame: &Frame, extent: Extent) -> Self {
        let lattice = extent.lattice(frame, Region::whole(frame.size()));
        Self::new(frame, lattice, lattice.whole())
    }

    /// Its coordinates.
    pub fn window(&self) -> Window {
        let Region { x, width, height, .. } = self.spots;
        Window { x, y: self.lattice.at((x, self.spots.rows().end - 1)).y, width, height }
    }

    /// The middle of a location, in the world's cells.
    pub fn centre(&self, at: At) -> Point {
        let [x, y] = self.on_world(middle(self.lattice.spot(at)));
        Point::new(x as f32, y as f32)
    }

    /// From a position on the lattice to one in the world's cells.
    pub(crate) fn on_world(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        [x * self.cells[0], y * self.cells[1]]
    }

    /// From a position in the world's cells to one on the lattice.
    pub(crate) fn on_lattice(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        [x / self.cells[0], y / self.cells[1]]
    }

    /// A line of the world on the lattice, unless it stays more than `margin` plots to one side.
    pub(crate) fn line_near(
        &self,
        line: &mut dyn Iterator<Item = [f64; 2]>,
        margin: f64,
    ) -> Option<Vec<[f64; 2]>> {
        let line: Vec<_> = line.map(|at| self.on_lattice(at)).collect();
        let is_near = |(axis, range): (usize, Range<i32>)| {
            line.iter().any(|at| at[axis] >= f64::from(range.start) - margin)
                && line.iter().any(|at| at[axis] <= f64::from(range.end) + margin)
        };
        (is_near((0, self.spots.columns())) && is_near((1, self.spots.rows()))).then_some(line)
    }

    pub(crate) fn spot(&self, plot: Cell) -> Spot {
        let (x, y) = self.size.xy(plot);
        (self.spots.x + x as i32, self.spots.y + y as i32)
    }

    pub(crate) fn plot(&self, spot: Spot) -> Option<Cell> {
        self.spots.contains(spot).then(|| Cell::new(self.spots.index(spot)))
    }

    /// The plot of a location, or the one over it.
    pub(crate) fn plot_at(&self, at: At) -> Option<Cell> {
        self.plot(self.lattice.spot(at))
    }

    /// Its plots within some columns and rows of the lattice.
    pub(crate) fn plots_in(&self, spots: Region) -> impl Iterator<Item = Cell> + use<> {
        Region { x: spots.x - self.spots.x, y: spots.y - self.spots.y, ..spots }.cells_on(self.size)
    }

    /// The plot that holds a point of the world.
    pub(crate) fn plot_of(&self, point: Point) -> Option<Cell> {
        self.plot(spot_under(self.on_lattice(position(point))))
    }

    pub(crate) fn at(&self, plot: Cell) -> At {
        self.lattice.at(self.spot(plot))
    }

    /// The plots at most `reach` steps from one, itself included.
    pub(crate) fn around(&self, plot: Cell, reach: usize) -> impl Iterator<Item = Cell> + use<> {
        let (size, (x, y)) = (self.size, self.size.xy(plot));
        let span = move |at: usize, side: usize| at.saturating_sub(reach)..side.min(at + reach + 1);
        span(y, size.height())
            .flat_map(move |y| span(x, size.width()).map(move |x| size.cell(x, y)))
    }

    /// The distance between two plots, in plots.
    pub(crate) fn distance(&self, from: Cell, to: Cell) -> f32 {
        (self.size.centre(to) - self.size.centre(from)).length()
    }
}

// Positions on a lattice are `f64`, and never relative to a window, whose corner would otherwise
// decide how they are rounded.

pub fn position(point: Point) -> [f64; 2] {
    [point.x.into(), point.y.into()]
}

pub fn middle((column, row): Spot) -> [f64; 2] {
    [f64::from(column) + 0.5, f64::from(row) + 0.5]
}

pub fn spot_under([x, y]: [f64; 2]) -> Spot {
    (x.floor() as i32, y.floor() as i32)
}

/// The way from one position to another.
pub fn between(from: [f64; 2], to: [f64; 2]) -> Point {
    Point::new((to[0] - from[0]) as f32, (to[1] - from[1]) as f32)
}

/// A point of a line that is cut into equal steps.
#[derive(Clone, Copy)]
pub struct Sample {
    pub at: [f64; 2],
    /// The line's vertex before it, and the share of the way from there to the next.
    pub vertex: usize,
    pub share: f32,
}

/// Points `spacing` apart along a line of two or more, and its end.
pub fn resampled(line: &[[f64; 2]], spacing: f32) -> Vec<Sample> {
    let (mut samples, mut due) = (Vec::new(), 0.0);
    for (vertex, &[from, to]) in line.array_windows().enumerate() {
        let length = between(from, to).length();
        while due < length {
            let share = due / length;
            let at = [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * f64::from(share));
            samples.push(Sample { at, vertex, share });
            due += spacing;
        }
        due -= length;
    }
    samples.push(Sample { at: line[line.len() - 1], vertex: line.len() - 2, share: 1.0 });
    samples
}

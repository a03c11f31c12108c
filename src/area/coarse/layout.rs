//! Where the grid of plots lies on the world.

use std::{fmt, str::FromStr};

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

/// The grid of an area on its world. Plots are its cells: like the world's, in rows from the north.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layout {
    /// The cells that it covers.
    pub region: Region,
    /// Its columns and rows of locations.
    pub size: Size,
    /// The width and height of a location on the ground.
    pub location_m: [f32; 2],
}

impl Layout {
    /// None if the region does not lie within the world.
    pub(crate) fn new(frame: &Frame, region: Region, extent: Extent) -> Option<Self> {
        if !region.lies_within(frame.size()) {
            return None;
        }
        let cell_m = frame.row_cell_size_m(region.y as usize + region.height / 2);
        let (width_m, height_m) =
            (cell_m[0] * region.width as f64, cell_m[1] * region.height as f64);
        let size = match extent {
            Extent::Exact(size) => size,
            Extent::LongerSide(side) => {
                let count = |metres: f64| {
                    let count = (side as f64 * metres / width_m.max(height_m)).round();
                    (count as usize).clamp(Size::MIN_SIDE, Size::MAX_SIDE)
                };
                Size::new(count(width_m), count(height_m)).expect("the sides are clamped")
            }
        };
        let location_m = [width_m / size.width() as f64, height_m / size.height() as f64];
        Some(Self { region, size, location_m: location_m.map(|side| side as f32) })
    }

    /// The middle of a location, in the world's cells.
    pub fn centre(&self, at: At) -> Point {
        let row = self.size.height() as f32 - 0.5 - at.y as f32;
        self.on_world(Point::new(at.x as f32 + 0.5, row))
    }

    pub(crate) fn cells_per_plot(&self) -> Point {
        Point::new(
            self.region.width as f32 / self.size.width() as f32,
            self.region.height as f32 / self.size.height() as f32,
        )
    }

    /// From plots to the world's cells.
    pub(crate) fn on_world(&self, Point { x, y }: Point) -> Point {
        let scale = self.cells_per_plot();
        Point::new(self.region.x as f32 + x * scale.x, self.region.y as f32 + y * scale.y)
    }

    /// From the world's cells to plots.
    pub(crate) fn on_grid(&self, Point { x, y }: Point) -> Point {
        let scale = self.cells_per_plot();
        Point::new((x - self.region.x as f32) / scale.x, (y - self.region.y as f32) / scale.y)
    }

    /// Whether a point, in plots, is within `margin` of the grid.
    pub(crate) fn covers(&self, Point { x, y }: Point, margin: f32) -> bool {
        let within = |value, side: usize| (-margin..side as f32 + margin).contains(&value);
        within(x, self.size.width()) && within(y, self.size.height())
    }

    /// The plot that holds a point of the world.
    pub(crate) fn plot_of(&self, point: Point) -> Option<Cell> {
        let point = self.on_grid(point);
        self.covers(point, 0.0).then(|| self.size.cell_at(point))
    }

    pub(crate) fn at(&self, plot: Cell) -> At {
        let (x, row) = self.size.xy(plot);
        At::new(x as i32, (self.size.height() - 1 - row) as i32, 0)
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

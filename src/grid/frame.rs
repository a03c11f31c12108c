//! Where a grid lies, and how large its cells are on the ground.

use super::{Cell, Direction, GeoKeys, Point, Size};

/// What a map's coordinates mean.
#[derive(Clone, Debug, PartialEq)]
pub enum Crs {
    /// An invented place: metres around 0°, 0° in Web Mercator.
    Fictional,
    /// Longitude and latitude in degrees.
    Geographic(GeoKeys),
    /// A plane.
    Projected {
        /// The projection, as far as the source gave it.
        keys: GeoKeys,
        /// The length of one coordinate unit on the ground, from west to east.
        metres_per_unit: f64,
    },
}

/// A north-up grid's position, in the units of its [`Crs`].
#[derive(Clone, Debug, PartialEq)]
pub struct Placement {
    /// What the numbers mean.
    pub crs: Crs,
    /// The outer side of the first column.
    pub west: f64,
    /// The outer side of the first row.
    pub north: f64,
    /// A cell's width and height, both positive.
    pub step: [f64; 2],
}

/// A grid's size and placement, with the ground distances that follow from them.
#[derive(Clone, Debug, PartialEq)]
pub struct Frame {
    size: Size,
    placement: Placement,
    cell_size_m: [f64; 2],
    /// By row: cells in degrees narrow toward the pole.
    cell_width_m: Vec<f64>,
    projected_latitude_deg: Option<f64>,
}

impl Frame {
    /// A degree of latitude on a sphere of the Earth's mean radius.
    pub(crate) const METRES_PER_DEGREE: f64 = 111_195.0;

    /// The frame of a grid that lies somewhere.
    pub fn new(size: Size, placement: Placement) -> Self {
        let [step_x, step_y] = placement.step;
        let size_at = |rows_down: f64| match placement.crs {
            Crs::Fictional => placement.step,
            Crs::Projected { metres_per_unit, .. } => placement.step.map(|s| s * metres_per_unit),
            Crs::Geographic(_) => {
                let latitude = placement.north - step_y * rows_down;
                // A row centred on the pole still has some width.
                let shrink = libm::cos(latitude.to_radians()).max(1e-6);
                [step_x * Self::METRES_PER_DEGREE * shrink, step_y * Self::METRES_PER_DEGREE]
            }
        };
        let cell_width_m = (0..size.height()).map(|y| size_at(y as f64 + 0.5)[0]).collect();
        let cell_size_m = size_at(size.height() as f64 / 2.0);
        Self { size, placement, cell_size_m, cell_width_m, projected_latitude_deg: None }
    }

    /// The same grid, scaled on the ground so that a cell in its middle has this width and height.
    ///
    /// A placement alone does not tell a planet's radius, or that a projection stretches one axis.
    pub fn with_cell_size_m(self, cell_size_m: [f64; 2]) -> Self {
        let mut frame = Self::new(self.size, self.placement)
            .with_projected_latitude(self.projected_latitude_deg);
        let middle_width_m = std::mem::replace(&mut frame.cell_size_m, cell_size_m)[0];
        if middle_width_m != cell_size_m[0] {
            for width_m in &mut frame.cell_width_m {
                *width_m = *width_m / middle_width_m * cell_size_m[0];
            }
        }
        frame
    }

    /// The same ground, divided into another number of cells.
    pub fn resized(&self, size: Size) -> Self {
        let factors = [
            self.size.width() as f64 / size.width() as f64,
            self.size.height() as f64 / size.height() as f64,
        ];
        let scaled = |sides: [f64; 2]| [sides[0] * factors[0], sides[1] * factors[1]];
        let placement = Placement { step: scaled(self.placement.step), ..self.placement.clone() };
        Self::new(size.wrapping(self.size.wraps()), placement)
            .with_projected_latitude(self.projected_latitude_deg)
            .with_cell_size_m(scaled(self.cell_size_m))
    }

    /// The same cells, with the first and the last column as neighbours or not.
    #[must_use]
    pub fn wrapping(self, wraps: bool) -> Self {
        Self { size: self.size.wrapping(wraps), ..self }
    }

    /// The same grid, with the latitude of its middle, which a placement on a plane does not tell.
    #[must_use]
    pub fn with_projected_latitude(self, projected_latitude_deg: Option<f64>) -> Self {
        Self { projected_latitude_deg, ..self }
    }

    /// The latitude of the middle of a projected map, if it is known.
    pub fn projected_latitude_deg(&self) -> Option<f64> {
        self.projected_latitude_deg
    }

    /// The frame of an invented place, centred on 0°, 0°.
    pub fn fictional(size: Size, cell_size_m: [f64; 2]) -> Self {
        let west = -cell_size_m[0] * size.width() as f64 / 2.0;
        let north = cell_size_m[1] * size.height() as f64 / 2.0;
        Self::new(size, Placement { crs: Crs::Fictional, west, north, step: cell_size_m })
    }

    /// The columns and rows.
    #[inline]
    pub fn size(&self) -> Size {
        self.size
    }

    /// Where the grid lies.
    pub fn placement(&self) -> &Placement {
        &self.placement
    }

    /// A cell's width and height in the middle of the map.
    #[inline]
    pub fn cell_size_m(&self) -> [f64; 2] {
        self.cell_size_m
    }

    /// The map's width and height, measured through its middle.
    pub fn extent_m(&self) -> [f64; 2] {
        let [width_m, height_m] = self.cell_size_m;
        [width_m * self.size.width() as f64, height_m * self.size.height() as f64]
    }

    /// The width and height of the cells in row `y`.
    #[inline]
    pub fn row_cell_size_m(&self, y: usize) -> [f64; 2] {
        [self.cell_width_m[y], self.cell_size_m[1]]
    }

    /// The area of each cell in row `y`.
    #[inline]
    pub fn row_cell_area_m2(&self, y: usize) -> f64 {
        self.cell_width_m[y] * self.cell_size_m[1]
    }

    /// The area of a cell.
    #[inline]
    pub fn cell_area_m2(&self, cell: Cell) -> f64 {
        self.row_cell_area_m2(self.size.xy(cell).1)
    }

    /// The distance from a cell in row `y` to its neighbour.
    #[inline]
    pub fn step_m(&self, y: usize, direction: Direction) -> f64 {
        let ([width, height], (dx, dy)) = (self.row_cell_size_m(y), direction.offset());
        let (east, south) = (width * f64::from(dx), height * f64::from(dy));
        (east * east + south * south).sqrt()
    }

    /// The ground distance between two points that are not far apart.
    pub fn distance_m(&self, from: Point, to: Point) -> f64 {
        let row = self.size.xy(self.size.cell_at(from.towards(to, 0.5))).1;
        let ([width, height], apart) = (self.row_cell_size_m(row), self.size.offset(from, to));
        let (east, south) = (width * f64::from(apart.x), height * f64::from(apart.y));
        (east * east + south * south).sqrt()
    }

    /// A point's easting and northing, in the units of the [`Crs`].
    pub fn coordinates(&self, point: Point) -> [f64; 2] {
        let Placement { west, north, step, .. } = self.placement;
        [west + f64::from(point.x) * step[0], north - f64::from(point.y) * step[1]]
    }
}

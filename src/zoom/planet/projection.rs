//! Lambert's azimuthal equal-area projection (Snyder 1987), from a planet's cells to square ones.
//!
//! Areas are true everywhere, so the same rain gives the same rivers.

use crate::grid::{Cell, Crs, Frame, GeoKeys, Placement, Point, Raster, Size};

/// Lines are torn apart near the point opposite the middle. Those that stay within so many radii of the
/// middle on the map, which is 140°, are whole.
const WHOLE_RADII: f64 = 1.88;

/// A square grid around one point of a planet.
pub(super) struct Projection<'a> {
    planet: &'a Frame,
    centre_deg: [f64; 2],
    /// The sine and the cosine of that latitude.
    tilt: (f64, f64),
    size: Size,
    /// The planet's radius in cells.
    radius: f64,
}

/// The longitude and latitude of a position in a planet's cells.
pub(super) fn degrees(planet: &Frame, [x, y]: [f64; 2]) -> [f64; 2] {
    let Placement { west, north, step, .. } = *planet.placement();
    [west + x * step[0], (north - y * step[1]).clamp(-90.0, 90.0)]
}

impl<'a> Projection<'a> {
    pub fn new(planet: &'a Frame, [longitude, latitude]: [f64; 2], side: usize) -> Self {
        Self {
            planet,
            centre_deg: [(longitude + 180.0).rem_euclid(360.0) - 180.0, latitude],
            tilt: libm::sincos(latitude.to_radians()),
            size: Size::SMALLEST.with_longer_side(side),
            radius: 1.0 / planet.placement().step[1].to_radians(),
        }
    }

    pub fn size(&self) -> Size {
        self.size
    }

    pub fn frame(&self) -> Frame {
        let (side_m, keys) = (
            self.planet.cell_size_m()[1],
            GeoKeys::equal_area(self.planet.radius_m().round(), self.centre_deg),
        );
        let (crs, half_m) = (Crs::Projected { keys, metres_per_unit: 1.0 }, self.half() * side_m);
        Frame::new(self.size, Placement { crs, west: -half_m, north: half_m, step: [side_m; 2] })
    }

    fn half(&self) -> f64 {
        self.size.width() as f64 / 2.0
    }

    /// From a position in the planet's cells to one in the grid's, which may lie beyond it.
    pub fn forward(&self, position: [f64; 2]) -> [f64; 2] {
        let [longitude, latitude] = degrees(self.planet, position);
        let ((east, meridian), (polar, out)) = (
            libm::sincos((longitude - self.centre_deg[0]).to_radians()),
            libm::sincos(latitude.to_radians()),
        );
        let (sine, cosine) = self.tilt;
        let (north, up) =
            (cosine * polar - sine * out * meridian, sine * polar + cosine * out * meridian);
        let scale = self.radius * (2.0 / (1.0 + up).max(1e-12)).sqrt();
        [self.half() + scale * out * east, self.half() - scale * north]
    }

    /// The way back.
    pub fn inverse(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        let [east, north] = [x - self.half(), self.half() - y].map(|cells| cells / self.radius);
        let squared = (east * east + north * north).min(4.0);
        let (scale, up, (sine, cosine)) =
            ((1.0 - squared / 4.0).sqrt(), 1.0 - squared / 2.0, self.tilt);
        let (polar, meridian) =
            (sine * up + cosine * north * scale, cosine * up - sine * north * scale);
        let longitude = self.centre_deg[0] + libm::atan2(east * scale, meridian).to_degrees();
        let latitude = libm::asin(polar.clamp(-1.0, 1.0)).to_degrees();
        let Placement { west, north, step, .. } = *self.planet.placement();
        [(longitude - west).rem_euclid(360.0) / step[0], (north - latitude) / step[1]]
    }

    /// [`Self::forward`] for a point.
    pub fn point(&self, at: Point) -> Point {
        let [x, y] = self.forward([at.x.into(), at.y.into()]);
        Point::new(x as f32, y as f32)
    }

    /// The cell that holds the middle of one of the planet's, unless that lies beyond the grid.
    pub fn cell(&self, cell: Cell) -> Option<Cell> {
        let at = self.point(self.planet.size().centre(cell));
        self.size.contains(at).then(|| self.size.cell_at(at))
    }

    /// Whether a line through this point of the planet stays whole there.
    pub fn shows(&self, at: Point) -> bool {
        let middle = self.size.at_share(Point::new(0.5, 0.5));
        let away = f64::from((self.point(at) - middle).length());
        away < WHOLE_RADII * self.radius
    }

    /// The point on the planet of each cell's middle.
    pub fn sources(&self) -> Raster<Point> {
        Raster::from_fn(self.size, |x, y| {
            let [x, y] = self.inverse([x as f64 + 0.5, y as f64 + 0.5]);
            Point::new(x as f32, y as f32)
        })
    }
}

//! Positions on a sphere, and the frames of planets.

use std::ops::{Add, Mul, Sub};

use super::{Crs, Frame, GeoKeys, Placement, Point, Size};

/// A map's sides may miss a whole turn, or a pole, by this share of a cell. Files round their steps.
const TOLERANCE_CELLS: f64 = 0.25;

/// A vector in space. One of length 1 is a position on a sphere.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Vector {
    /// Toward 0° east on the equator.
    pub x: f32,
    /// Toward 90° east on the equator.
    pub y: f32,
    /// Toward the north pole.
    pub z: f32,
}

impl Vector {
    /// The vector with these coordinates.
    #[inline]
    pub const fn new(x: f32, y: f32, z: f32) -> Self {
        Self { x, y, z }
    }

    /// The position at a longitude and a latitude.
    pub fn from_degrees(degrees: [f64; 2]) -> Self {
        let [(east, meridian), (north, out)] = degrees.map(|it| libm::sincos(it.to_radians()));
        Self::new((out * meridian) as f32, (out * east) as f32, north as f32)
    }

    /// Its longitude and latitude.
    pub fn degrees(self) -> [f64; 2] {
        let [x, y, z] = [self.x, self.y, self.z].map(f64::from);
        [libm::atan2(y, x), libm::atan2(z, (x * x + y * y).sqrt())].map(f64::to_degrees)
    }

    /// The dot product.
    #[inline]
    pub fn dot(self, other: Self) -> f32 {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    /// The cross product.
    #[inline]
    pub fn cross(self, other: Self) -> Self {
        Self::new(
            self.y * other.z - self.z * other.y,
            self.z * other.x - self.x * other.z,
            self.x * other.y - self.y * other.x,
        )
    }

    /// The distance from the origin.
    #[inline]
    pub fn length(self) -> f32 {
        self.dot(self).sqrt()
    }

    /// The same direction with a length of 1. The origin stays where it is.
    #[inline]
    pub fn unit(self) -> Self {
        self * (1.0 / self.length().max(1e-12))
    }

    /// The angle between two vectors in radians, which on a sphere is their distance in radii.
    pub fn angle_to(self, other: Self) -> f32 {
        libm::atan2f(self.cross(other).length(), self.dot(other))
    }
}

impl Add for Vector {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y, self.z + other.z)
    }
}

impl Sub for Vector {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y, self.z - other.z)
    }
}

impl Mul<f32> for Vector {
    type Output = Self;
    #[inline]
    fn mul(self, factor: f32) -> Self {
        Self::new(self.x * factor, self.y * factor, self.z * factor)
    }
}

impl Frame {
    /// The Earth's mean radius.
    pub const EARTH_RADIUS_M: f64 = 6_371_000.0;

    /// The frame of a whole planet, from 180° west to 180° east and from pole to pole. One of the
    /// Earth's size is in WGS 84, which every program reads, and any other on a sphere of its own.
    pub fn planet(size: Size, radius_m: f64) -> Self {
        let step = [360.0 / size.width() as f64, 180.0 / size.height() as f64];
        let keys = match radius_m == Self::EARTH_RADIUS_M {
            true => GeoKeys::wgs_84(),
            false => GeoKeys::sphere(radius_m),
        };
        let placement = Placement { crs: Crs::Geographic(keys), west: -180.0, north: 90.0, step };
        Self::new(size.wrapping(true), placement)
            .with_cell_size_m(step.map(|degrees| degrees.to_radians() * radius_m))
    }

    /// The radius of the planet, for a map in degrees.
    pub fn radius_m(&self) -> f64 {
        self.cell_size_m()[1] / self.placement().step[1].to_radians()
    }

    /// The latitude of the middle of a row, for a map in degrees.
    pub fn latitude_deg(&self, y: usize) -> f64 {
        self.coordinates(Point::new(0.0, y as f32 + 0.5))[1]
    }

    /// The point at a longitude and a latitude, for a map in degrees that goes around its planet.
    pub fn point_at(&self, [longitude, latitude]: [f64; 2]) -> Point {
        let Placement { west, north, step, .. } = *self.placement();
        let (east, south) = ((longitude - west).rem_euclid(360.0), north - latitude);
        Point::new((east / step[0]) as f32, (south / step[1]) as f32)
    }

    /// Whether the map is in degrees, and so many of its columns go once around the planet.
    pub(crate) fn circles_in(&self, columns: usize) -> bool {
        let Placement { crs, step, .. } = self.placement();
        matches!(crs, Crs::Geographic(_))
            && (columns as f64 - 360.0 / step[0]).abs() <= TOLERANCE_CELLS
    }

    /// Whether the map is in degrees, and a row reaches a pole.
    pub(crate) fn is_polar(&self, y: usize) -> bool {
        let Placement { crs, step, .. } = self.placement();
        matches!(crs, Crs::Geographic(_))
            && (90.0 - self.latitude_deg(y).abs()) / step[1] <= 0.5 + TOLERANCE_CELLS
    }
}

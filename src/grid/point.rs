//! Positions finer than a cell.

use std::ops::{Add, Mul, Sub};

/// A position in cells from the grid's north-west corner. The first cell's centre is (0.5, 0.5).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    /// Eastward.
    pub x: f32,
    /// Southward.
    pub y: f32,
}

impl Point {
    /// The point at these coordinates.
    #[inline]
    pub const fn new(x: f32, y: f32) -> Self {
        Self { x, y }
    }

    /// The point one unit from the origin at an angle in turns, clockwise from east.
    pub fn heading(turns: f32) -> Self {
        let angle = turns * std::f32::consts::TAU;
        Self::new(libm::cosf(angle), libm::sinf(angle))
    }

    /// The distance from the origin.
    #[inline]
    pub fn length(self) -> f32 {
        self.dot(self).sqrt()
    }

    /// The dot product.
    #[inline]
    pub fn dot(self, other: Self) -> f32 {
        self.x * other.x + self.y * other.y
    }

    /// The cross product, which is positive if `other` points clockwise of this on the map.
    #[inline]
    pub fn cross(self, other: Self) -> f32 {
        self.x * other.y - self.y * other.x
    }

    /// The same length, a quarter turn clockwise on the map.
    #[inline]
    pub fn perpendicular(self) -> Self {
        Self::new(-self.y, self.x)
    }

    /// The same direction with a length of 1. The origin stays where it is.
    #[inline]
    pub fn unit(self) -> Self {
        self * (1.0 / self.length().max(1e-6))
    }

    /// Projects the point onto a segment. Returns how far along the segment its nearest point is,
    /// from 0 to 1, and the way from there to this point.
    #[inline]
    pub fn project(self, from: Self, to: Self) -> (f32, Self) {
        let along = to - from;
        let share = ((self - from).dot(along) / along.dot(along).max(1e-12)).clamp(0.0, 1.0);
        (share, self - from.towards(to, share))
    }

    /// One over the radius of the circle through three points, positive if they turn clockwise.
    #[inline]
    pub(crate) fn curvature([before, here, after]: [Self; 3]) -> f32 {
        let (coming, going) = (here - before, after - here);
        let lengths = coming.length() * going.length() * (after - before).length();
        2.0 * coming.cross(going) / lengths.max(f32::MIN_POSITIVE)
    }

    /// The north-west and south-east corners of the box around some points.
    pub(crate) fn bounds(points: impl Iterator<Item = Self>) -> [Self; 2] {
        let none = [Self::new(f32::MAX, f32::MAX), Self::new(f32::MIN, f32::MIN)];
        points.fold(none, |[least, most], Self { x, y }| {
            [Self::new(least.x.min(x), least.y.min(y)), Self::new(most.x.max(x), most.y.max(y))]
        })
    }

    /// The point that lies `share` of the way to `other`.
    #[inline]
    pub fn towards(self, other: Self, share: f32) -> Self {
        self + (other - self) * share
    }
}

impl Add for Point {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f32> for Point {
    type Output = Self;
    #[inline]
    fn mul(self, factor: f32) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

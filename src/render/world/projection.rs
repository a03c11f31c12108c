//! The projections of a whole planet that are not a plain rectangle.
//!
//! Angles are in radians, and longitudes count from the middle of the map.

use std::f32::consts::{FRAC_PI_2, PI};

use crate::grid::Point;

/// Equal Earth (Šavrič, Patterson and Jenny 2018) has a parametric latitude θ, with
/// sin θ = `M` sin φ. Then y = A₁θ + A₂θ³ + A₃θ⁷ + A₄θ⁹, and x = λ cos θ / (`M` dy/dθ).
const A: [f32; 4] = [1.340_264, -0.081_106, 0.000_893, 0.003_796];
const M: f32 = 0.866_025_4;
/// θ at the pole.
const POLAR_THETA: f32 = PI / 3.0;
/// The polynomial is so nearly straight that this many of Newton's steps invert it.
const NEWTON_STEPS: usize = 3;

/// The far side of a globe is kept to this far behind the horizon, as a cosine, so that what is
/// drawn reaches past the outline.
const HIDDEN_DEPTH: f32 = 0.25;

/// The shape of a map.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    EqualEarth,
    /// The orthographic projection, with the sine and cosine of the latitude in its middle.
    Globe {
        sin: f32,
        cos: f32,
    },
}

/// A projection in its place in a picture.
#[derive(Clone, Copy, Debug)]
pub struct Projector {
    pub shape: Shape,
    pub middle_px: Point,
    /// The planet's radius at the map's scale.
    pub radius_px: f32,
}

impl Shape {
    pub fn globe(latitude: f32) -> Self {
        let (sin, cos) = libm::sincosf(latitude);
        Self::Globe { sin, cos }
    }

    /// Half the map's width and height, for a planet of radius 1.
    fn half_size(self) -> Point {
        match self {
            Self::EqualEarth => Point::new(PI * parallel_scale(0.0), height(POLAR_THETA)),
            Self::Globe { .. } => Point::new(1.0, 1.0),
        }
    }
}

impl Projector {
    /// The largest map that fits between two corners.
    pub fn fitted(shape: Shape, [from, to]: [Point; 2]) -> Self {
        let (room, half) = ((to - from) * 0.5, shape.half_size());
        let radius_px = (room.x / half.x).min(room.y / half.y);
        Self { shape, middle_px: from.towards(to, 0.5), radius_px }
    }

    pub fn is_globe(self) -> bool {
        self.shape != Shape::EqualEarth
    }

    /// The corners of the box around the map.
    pub fn bounds(self) -> [Point; 2] {
        let half = self.shape.half_size() * self.radius_px;
        [self.middle_px - half, self.middle_px + half]
    }

    /// The place in the picture of a place on the planet. The far side of a globe is folded
    /// outward, so that it lies outside the outline and shapes that cross the horizon stay whole.
    pub fn project(self, longitude: f32, latitude: f32) -> Point {
        let (sin_lat, cos_lat) = libm::sincosf(latitude.clamp(-FRAC_PI_2, FRAC_PI_2));
        let at = match self.shape {
            Shape::EqualEarth => {
                let theta = libm::asinf(M * sin_lat);
                Point::new(longitude * parallel_scale(theta), -height(theta))
            }
            Shape::Globe { sin, cos } => {
                let (sin_lon, cos_lon) = libm::sincosf(longitude);
                let at = Point::new(cos_lat * sin_lon, sin * cos_lat * cos_lon - cos * sin_lat);
                match sin * sin_lat + cos * cos_lat * cos_lon {
                    toward if toward >= 0.0 => at,
                    toward if at.length() < 1e-3 => Point::new(0.0, 1.0 - toward),
                    toward => at.unit() * (1.0 - toward),
                }
            }
        };
        self.middle_px + at * self.radius_px
    }

    /// The longitude and latitude at each x of a row of the picture. Beyond the outline they are
    /// those of a place on it.
    pub fn along_row(self, y_px: f32) -> impl Fn(f32) -> [f32; 2] {
        let north = (self.middle_px.y - y_px) / self.radius_px;
        let theta = if self.is_globe() { 0.0 } else { theta_at(north) };
        let (scale, latitude) =
            (parallel_scale(theta), libm::asinf((libm::sinf(theta) / M).clamp(-1.0, 1.0)));
        move |x_px| {
            let east = (x_px - self.middle_px.x) / self.radius_px;
            let Shape::Globe { sin, cos } = self.shape else {
                return [(east / scale).clamp(-PI, PI), latitude];
            };
            let [east, north, toward] = on_sphere(Point::new(east, north));
            let longitude = libm::atan2f(east, toward * cos - north * sin);
            [longitude, libm::asinf((toward * sin + north * cos).clamp(-1.0, 1.0))]
        }
    }

    /// Whether a point is within the outline or within about `margin_px` of it.
    pub fn holds(self, px: Point, margin_px: f32) -> bool {
        let (at, margin) = (self.in_radii(px), margin_px / self.radius_px);
        match self.shape {
            Shape::EqualEarth => {
                at.y.abs() < height(POLAR_THETA) + margin
                    && at.x.abs() < PI * parallel_scale(theta_at(at.y)) + margin
            }
            Shape::Globe { .. } => at.length() < 1.0 + margin,
        }
    }

    /// How far east and west of the middle a parallel needs to be drawn. It is negative if the
    /// parallel is hidden, and infinite if none of it is.
    pub fn reach(self, latitude: f32) -> f32 {
        let Shape::Globe { sin, cos } = self.shape else { return f32::INFINITY };
        let (sin_lat, cos_lat) = libm::sincosf(latitude.clamp(-FRAC_PI_2, FRAC_PI_2));
        match (-HIDDEN_DEPTH - sin * sin_lat) / (cos * cos_lat).max(1e-6) {
            ..=-1.0 => f32::INFINITY,
            1.0.. => -1.0,
            cosine => libm::acosf(cosine),
        }
    }

    /// Whether a projected point is so far behind a globe that no line needs it.
    pub fn hides(self, px: Point) -> bool {
        self.is_globe() && self.in_radii(px).length() > 1.0 + HIDDEN_DEPTH
    }

    /// The unit vector in the picture that crosses the parallels southward.
    #[inline]
    pub fn south(self, px: Point) -> Point {
        let Shape::Globe { sin, cos } = self.shape else { return Point::new(0.0, 1.0) };
        let [east, north, toward] = self.normal(px);
        Point::new(east * sin, toward * cos - north * sin).unit()
    }

    /// The direction in which a globe's surface faces: right, up and toward the viewer.
    #[inline]
    pub fn normal(self, px: Point) -> [f32; 3] {
        on_sphere(self.in_radii(px))
    }

    /// The outline, clockwise, with a point for each degree.
    pub fn outline(self) -> Vec<Point> {
        if self.is_globe() {
            let point = |degree: u16| Point::heading(f32::from(degree) / 360.0) * self.radius_px;
            return (0..360).map(|degree| self.middle_px + point(degree)).collect();
        }
        let half = (-180..180).map(|lon| (lon, 90)).chain((-89..=90).rev().map(|lat| (180, lat)));
        let whole = half.clone().chain(half.map(|(lon, lat): (i16, i16)| (-lon, -lat)));
        let radians = |degrees: i16| f32::from(degrees).to_radians();
        whole.map(|(lon, lat)| self.project(radians(lon), radians(lat))).collect()
    }

    /// Eastward and northward from the middle.
    #[inline]
    fn in_radii(self, px: Point) -> Point {
        Point::new(px.x - self.middle_px.x, self.middle_px.y - px.y) * (1.0 / self.radius_px)
    }
}

/// The point of the unit sphere that is seen at a point of its disc, or else on the horizon.
#[inline]
fn on_sphere(at: Point) -> [f32; 3] {
    let at = at * (1.0 / at.length().max(1.0));
    [at.x, at.y, (1.0 - at.dot(at)).max(0.0).sqrt()]
}

fn height(theta: f32) -> f32 {
    let square = theta * theta;
    theta * (A[0] + A[1] * square + square * square * square * (A[2] + A[3] * square))
}

fn height_slope(theta: f32) -> f32 {
    let square = theta * theta;
    A[0] + 3.0 * A[1] * square + square * square * square * (7.0 * A[2] + 9.0 * A[3] * square)
}

/// The length on the map of a radian of longitude.
fn parallel_scale(theta: f32) -> f32 {
    libm::cosf(theta) / (M * height_slope(theta))
}

fn theta_at(y: f32) -> f32 {
    let y = y.clamp(-height(POLAR_THETA), height(POLAR_THETA));
    (0..NEWTON_STEPS).fold(y / A[0], |theta, _| theta - (height(theta) - y) / height_slope(theta))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn projector(shape: Shape) -> Projector {
        Projector { shape, middle_px: Point::new(30.0, 20.0), radius_px: 1000.0 }
    }

    #[test]
    fn equal_earth_keeps_areas() {
        let (map, step) = (projector(Shape::EqualEarth), 0.02);
        for (lon, lat) in [(0.0, 0.0), (3.0, 0.4), (-2.0, -0.9), (1.0, 1.3_f32)] {
            let east = map.project(lon + step, lat) - map.project(lon - step, lat);
            let north = map.project(lon, lat + step) - map.project(lon, lat - step);
            let on_sphere = (2.0 * step * map.radius_px).powi(2) * lat.cos();
            assert!((north.cross(east) / on_sphere - 1.0).abs() < 2e-3, "at {lon}, {lat}");
        }
    }

    #[test]
    fn unprojecting_undoes_projecting() {
        for shape in [Shape::EqualEarth, Shape::globe(0.7), Shape::globe(-0.3)] {
            for (lon, lat) in [(0.0, 0.0), (0.9, 0.4), (-0.5, -0.6), (0.3, 1.1)] {
                let px = projector(shape).project(lon, lat);
                let [found_lon, found_lat] = projector(shape).along_row(px.y)(px.x);
                assert!((found_lon - lon).abs() + (found_lat - lat).abs() < 1e-3, "{shape:?}");
                assert!(projector(shape).holds(px, 0.0));
            }
        }
        let globe = projector(Shape::globe(0.7));
        assert!(!globe.holds(globe.project(2.5, 0.0), 0.0));
    }
}

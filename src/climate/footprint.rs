//! Where a placed climate holds, and how it fades at its edge.

use super::PlacedClimate;
use crate::{
    grid::{Crs, Frame, Point, Raster, Size, noise::Spectrum, smoothstep},
    seed::Seed,
};

/// The default radius, as a share of the map's longer side.
const RADIUS_SHARE: f64 = 0.1;
/// The rest is in radii. That of an outline is twice its area over its perimeter, as for a circle.
/// The climate holds fully, and is gone, at these distances outside its edge.
const FADE: [f32; 2] = [-0.15, 0.45];
/// The edge wanders in and out by up to this much.
const WANDER: f32 = 0.33;
const WANDERING: Spectrum = Spectrum::new(0.8, 5, 0.55);
/// The weights are worked out on a grid with this many cells on its longer side.
const SIDE: usize = 256;

/// The weight of a placed climate on each cell, from 0 to 1.
pub(super) struct Footprint<'a> {
    plane: Plane<'a>,
    /// The corners of the box on the plane outside which the weight is 0.
    bounds_km: [Point; 2],
    weights: Raster<f32>,
}

impl<'a> Footprint<'a> {
    pub fn new(frame: &'a Frame, placed: &PlacedClimate, seed: Seed) -> Self {
        let size = frame.size();
        let on_map = |[x, y]: [f64; 2]| size.at_share(Point::new(x as f32, y as f32));
        let mut outline = Vec::from_iter(placed.outline.iter().copied().map(on_map));
        // On a planet each side takes the short way.
        for n in 1..outline.len() {
            outline[n] = size.beside(outline[n - 1], outline[n]);
        }
        let [north_west, south_east] = Point::bounds(outline.iter().copied());
        let middle = placed.at.map_or(north_west.towards(south_east, 0.5), on_map);
        let is_round = placed.at.is_some();
        let plane = Plane { frame, middle, is_round };

        let outline_km = Vec::from_iter(outline.iter().map(|&at| plane.flat_km(at - middle)));
        let [width_m, height_m] = frame.extent_m();
        let (radius_km, [least, most]) = if is_round {
            let km =
                placed.radius_km.unwrap_or(RADIUS_SHARE * width_m.max(height_m) / 1000.0) as f32;
            (km, [Point::new(-km, -km), Point::new(km, km)])
        } else {
            let cell_km = (frame.cell_size_m()[1] / 1000.0) as f32;
            (inner_radius(&outline_km).max(cell_km), Point::bounds(outline_km.iter().copied()))
        };
        let margin = Point::new(1.0, 1.0) * (radius_km * (FADE[1] + WANDER));
        let bounds_km = [least - margin, most + margin];

        let extent_km = bounds_km[1] - bounds_km[0];
        let cells =
            |km: f32| ((km / extent_km.x.max(extent_km.y) * SIDE as f32) as usize).max(SIDE / 8);
        let grid = Size::new(cells(extent_km.x), cells(extent_km.y)).unwrap_or(Size::SMALLEST);
        // The noise lies on the map, so that two climates do not have one shape.
        let (wandering, origin_km) = (WANDERING.seeded(seed), plane.flat_km(middle));
        let weights = Raster::from_fn(grid, |x, y| {
            let share = grid.share(x, y);
            let at = bounds_km[0] + Point::new(share.x * extent_km.x, share.y * extent_km.y);
            let outside_km =
                if is_round { at.length() - radius_km } else { outside(&outline_km, at) };
            let wander = wandering.at((origin_km + at) * (1.0 / radius_km)).clamp(-1.0, 1.0);
            smoothstep(FADE[1], FADE[0], outside_km / radius_km + WANDER * wander)
        });
        Self { plane, bounds_km, weights }
    }

    /// The columns of a row that have any weight, each with its weight.
    pub fn row(&self, y: usize) -> impl Iterator<Item = (usize, f32)> {
        let [least, most] = self.bounds_km;
        let south_km = self.plane.flat_km(Point::new(0.0, y as f32 + 0.5) - self.plane.middle).y;
        let is_near = (least.y..most.y).contains(&south_km);
        (0..if is_near { self.plane.frame.size().width() } else { 0 }).filter_map(move |x| {
            let at = self.plane.km(Point::new(x as f32 + 0.5, y as f32 + 0.5)) - least;
            let share = Point::new(at.x / (most.x - least.x), at.y / (most.y - least.y));
            let is_within = (0.0..1.0).contains(&share.x) && (0.0..1.0).contains(&share.y);
            let weight = is_within.then(|| self.weights.sample_share(share))?;
            (weight > 0.0).then_some((x, weight))
        })
    }
}

/// Kilometres east and south of a point on the map.
struct Plane<'a> {
    frame: &'a Frame,
    middle: Point,
    /// Whether circles must stay round on a globe. If not, straight lines stay straight on its map.
    is_round: bool,
}

impl Plane<'_> {
    /// A way in cells, at the scale of the middle.
    fn flat_km(&self, way: Point) -> Point {
        let size = self.frame.size();
        let [width_m, height_m] = self.frame.row_cell_size_m(size.xy(size.cell_at(self.middle)).1);
        Point::new(way.x * (width_m / 1000.0) as f32, way.y * (height_m / 1000.0) as f32)
    }

    fn km(&self, at: Point) -> Point {
        let (frame, placement) = (self.frame, self.frame.placement());
        let way = frame.size().offset(self.middle, at);
        if !(self.is_round && matches!(placement.crs, Crs::Geographic(_))) {
            return self.flat_km(way);
        }
        // The azimuthal equidistant projection.
        let [(from_sin, from_cos), (to_sin, to_cos)] =
            [self.middle, at].map(|it| libm::sincos(frame.coordinates(it)[1].to_radians()));
        let (turn_sin, turn_cos) =
            libm::sincos((f64::from(way.x) * placement.step[0]).to_radians());
        let (east, south) = (to_cos * turn_sin, from_sin * to_cos * turn_cos - from_cos * to_sin);
        let angle = libm::atan2(
            (east * east + south * south).sqrt(),
            from_sin * to_sin + from_cos * to_cos * turn_cos,
        );
        let km = angle.to_degrees() / placement.step[1] * frame.cell_size_m()[1] / 1000.0;
        Point::new(east as f32, south as f32).unit() * km as f32
    }
}

fn sides(outline: &[Point]) -> impl Iterator<Item = (Point, Point)> {
    outline.iter().copied().zip(outline.iter().copied().cycle().skip(1))
}

/// Twice the area over the perimeter.
fn inner_radius(outline: &[Point]) -> f32 {
    let twice_area = sides(outline).map(|(from, to)| from.cross(to)).sum::<f32>().abs();
    twice_area / sides(outline).map(|(from, to)| (to - from).length()).sum::<f32>()
}

/// The distance to an outline, which is negative inside it.
fn outside(outline: &[Point], at: Point) -> f32 {
    let (mut distance, mut is_inside) = (f32::MAX, false);
    for (from, to) in sides(outline) {
        distance = distance.min(at.project(from, to).1.length());
        is_inside ^= (from.y > at.y) != (to.y > at.y)
            && ((to - from).cross(at - from) > 0.0) == (to.y > from.y);
    }
    if is_inside { -distance } else { distance }
}

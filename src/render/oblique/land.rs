//! The heights of the ground and the water, and where a ray meets them.

use glam::{Vec2, Vec3};
use wide::f32x4;

use crate::{
    grid::{Point, Raster, Size, filter::bilinear},
    hydro::Cover,
    world::World,
};

/// Beside water, its level is taken to fall away under the ground by at least this slope, so that
/// a shore is never in doubt.
const LEAST_BANK_SLOPE: f32 = 0.02;
/// The depth of the block of land under its lowest point, as a share of its longer side.
const BASE_SHARE: f32 = 0.012;
/// A ray takes steps so short that it could not pass through ground of this slope.
const STEEPEST_SLOPE: f32 = 2.0;
/// But no step is shorter than this share of a sample.
const LEAST_STEP: f32 = 0.4;
/// How much each octave of the relief counts toward the depth of a hollow.
const HOLLOW_WEIGHT: f32 = 0.55;
/// Grids with a side shorter than this add no more octaves.
const COARSEST_SIDE: usize = 16;

/// The world's ground and water, on samples no finer than the picture needs.
pub struct Land {
    /// The lanes are those of [`Probe`]: the ground, the water's level, the hollow and the shore.
    samples: Raster<f32x4>,
    pub spacing_m: Vec2,
    pub extent_m: Vec2,
    pub exaggeration: f32,
    /// The bottom of the block, to which no-data sinks, and the highest point.
    pub range_z: [f32; 2],
    pub has_no_data: bool,
}

/// The land around a point.
#[derive(Clone, Copy, Debug)]
pub struct Probe {
    pub ground_z: f32,
    /// The water's level, which goes on under the banks.
    pub level_z: f32,
    /// The rise of each, per metre east and south.
    pub ground_slope: Vec2,
    pub level_slope: Vec2,
    /// About the slope up to the skyline: positive in a valley, and negative on a ridge.
    pub hollow: f32,
    /// The distance to open water.
    pub shore_m: f32,
}

/// What a ray meets, and after how many of its lengths.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hit {
    Surface(f32),
    /// The cut side of the block of land.
    Side(f32),
    /// It passes over the land as far as this.
    Nothing(f32),
}

/// The place in cells of a place in metres.
#[inline]
pub fn cells(world: &World, at_m: Vec2) -> Point {
    let [width_m, height_m] = world.frame.cell_size_m();
    Point::new(at_m.x / width_m as f32, at_m.y / height_m as f32)
}

/// The place in metres of a place in cells.
#[inline]
pub fn metres(world: &World, at: Point) -> Vec2 {
    let [width_m, height_m] = world.frame.cell_size_m();
    Vec2::new(at.x * width_m as f32, at.y * height_m as f32)
}

impl Land {
    /// `pixel_m` is the size of a pixel at the camera's target.
    pub fn new(world: &World, pixel_m: f32, exaggeration: f32) -> Self {
        let (cells, water) = (world.frame.size(), &world.water);
        let extent_m = Vec2::from(world.frame.extent_m().map(|metres| metres as f32));
        let side = (1.5 * extent_m.max_element() / pixel_m) as usize;
        let ground_m = match cells.with_longer_side(side) {
            size if 2 * side <= cells.longer_side() => &water.ground_m.resampled(size),
            _ => &water.ground_m,
        };
        let size = ground_m.size();
        let spacing_m = extent_m / Vec2::new(size.width() as f32, size.height() as f32);
        let (low_m, high_m) = ground_m.range().unwrap_or_default();
        let base_z = low_m * exaggeration - BASE_SHARE * extent_m.max_element();
        let cell_at = |x, y| cells.cell_at(cells.at_share(size.share(x, y)));
        let mut nearest = Raster::from_fn(size, |x, y| {
            let cell = cell_at(x, y);
            let is_wet = water.is_submerged(cell);
            (water.surface_m[cell], if is_wet { 0.0 } else { extent_m.length() })
        });
        spread(&mut nearest, spacing_m);
        let hollows = hollows(&water.surface_m, size, spacing_m.x / exaggeration);
        let samples = Raster::from_fn(size, |x, y| {
            let (ground_m, (level_m, shore_m)) = (ground_m[(x, y)], nearest[(x, y)]);
            let margin_m = LEAST_BANK_SLOPE * shore_m.max(spacing_m.x) / exaggeration;
            let [ground_z, level_z] = match shore_m {
                _ if ground_m.is_nan() => [base_z, base_z - spacing_m.x],
                0.0 => [ground_m.min(level_m - margin_m), level_m].map(|m| m * exaggeration),
                _ => [ground_m, level_m.min(ground_m - margin_m)].map(|m| m * exaggeration),
            };
            f32x4::from([ground_z, level_z, hollows[(x, y)], shore_m])
        });
        let top_m = water.surface_m.range().map_or(high_m, |(_, top_m)| top_m);
        let range_z = [base_z, top_m * exaggeration + LEAST_BANK_SLOPE * spacing_m.x];
        let has_no_data = water.cover.values().contains(&Cover::Outside);
        Self { samples, spacing_m, extent_m, exaggeration, range_z, has_no_data }
    }

    pub fn size(&self) -> Size {
        self.samples.size()
    }

    #[inline]
    pub fn contains(&self, at_m: Vec2) -> bool {
        at_m.cmpge(Vec2::ZERO).all() && at_m.cmple(self.extent_m).all()
    }

    /// A place in units of the samples, counted as cells are.
    #[inline]
    pub fn position(&self, at_m: Vec2) -> Point {
        Point::new(at_m.x / self.spacing_m.x, at_m.y / self.spacing_m.y)
    }

    #[inline(always)]
    fn sample(&self, at_m: Vec2) -> f32x4 {
        let (size, at) = (self.size(), self.position(at_m) - Point::new(0.5, 0.5));
        bilinear(at, [size.width(), size.height()], |x, y| self.samples[(x, y)])
    }

    /// The unit vector out through the nearest side of the map.
    pub fn outward(&self, at_m: Vec2) -> Vec2 {
        let inside_m = at_m.min(self.extent_m - at_m);
        let axis = if inside_m.x < inside_m.y { Vec2::X } else { Vec2::Y };
        axis * (at_m - self.extent_m / 2.0).signum()
    }

    /// The height of the ground, and the water's level.
    #[inline]
    pub fn heights_z(&self, at_m: Vec2) -> [f32; 2] {
        let [ground_z, level_z, ..] = self.sample(at_m).to_array();
        [ground_z, level_z]
    }

    /// The height of the ground, or of the water over it.
    #[inline]
    pub fn top_z(&self, at_m: Vec2) -> f32 {
        let [ground_z, level_z] = self.heights_z(at_m);
        ground_z.max(level_z)
    }

    /// The same at a sample.
    #[inline]
    pub fn sample_top_z(&self, x: usize, y: usize) -> f32 {
        let [ground_z, level_z, ..] = self.samples[(x, y)].to_array();
        ground_z.max(level_z)
    }

    /// The land as a pixel of this size sees it. Four samples a cell apart make a quadratic spline,
    /// whose slopes and shores have no corners.
    #[inline]
    pub fn probe(&self, at_m: Vec2, pixel_m: f32) -> Probe {
        let apart_m = self.spacing_m.max(Vec2::splat(pixel_m));
        let corner = |x: f32, y: f32| self.sample(at_m + Vec2::new(x, y) * apart_m);
        let (north_west, north_east) = (corner(-0.5, -0.5), corner(0.5, -0.5));
        let (south_west, south_east) = (corner(-0.5, 0.5), corner(0.5, 0.5));
        let mean = (north_west + north_east + south_west + south_east) * 0.25;
        let east = (north_east + south_east - north_west - south_west) * (0.5 / apart_m.x);
        let south = (south_west + south_east - north_west - north_east) * (0.5 / apart_m.y);
        let slope = |lane: usize| Vec2::new(east.to_array()[lane], south.to_array()[lane]);
        let [ground_z, level_z, hollow, shore_m] = mean.to_array();
        Probe { ground_z, level_z, ground_slope: slope(0), level_slope: slope(1), hollow, shore_m }
    }

    /// Follows a ray that is thought to be clear as far as `clear` times its length. `spread` is
    /// the width of its beam after one length, below which detail is not looked for.
    pub fn cast(&self, from: Vec3, way: Vec3, clear: f32, spread: f32) -> Hit {
        let corners = [Vec2::ZERO.extend(self.range_z[0]), self.extent_m.extend(self.range_z[1])];
        let [first, second] = corners.map(|corner| (corner - from) / way);
        let (enters, leaves) = (first.min(second).max_element(), first.max(second).min_element());
        if enters.max(0.0) >= leaves {
            return Hit::Nothing(clear);
        }
        let gap_at = |t: f32| {
            let at = from + way * t;
            at.z - self.top_z(at.truncate())
        };
        if enters > 0.0 && gap_at(enters) < 0.0 {
            return Hit::Side(enters);
        }
        let (start, level) = (enters.max(0.0), way.truncate().length());
        let closing = STEEPEST_SLOPE * level + way.z.abs();
        let least_step = LEAST_STEP * self.spacing_m.min_element() / level.max(0.1);
        let step = |t: f32, gap: f32| (gap.abs() / closing).max(least_step).max(spread * t);
        let mut t = clear.clamp(start, leaves);
        let mut gap = gap_at(t);
        // A ray that starts under the ground backs out of it.
        let (sense, end) = if gap < 0.0 { (-1.0, start) } else { (1.0, leaves) };
        while t != end {
            let next_t = (t + sense * step(t, gap)).clamp(start, leaves);
            let next_gap = gap_at(next_t);
            if (next_gap < 0.0) != (gap < 0.0) {
                return Hit::Surface(t + (next_t - t) * gap / (gap - next_gap));
            }
            (t, gap) = (next_t, next_gap);
        }
        if gap < 0.0 { Hit::Surface(start) } else { Hit::Nothing(leaves) }
    }
}

impl Probe {
    /// The depth of the water, which is negative on land.
    #[inline]
    pub fn depth_z(&self) -> f32 {
        self.level_z - self.ground_z
    }
}

/// Gives each sample the level of the nearest water and the distance to it, by a chamfer transform.
fn spread(nearest: &mut Raster<(f32, f32)>, spacing_m: Vec2) {
    let (width, count) = (nearest.size().width() as isize, nearest.size().count() as isize);
    let diagonal_m = spacing_m.length();
    let earlier =
        [(1, 0, spacing_m.x), (1, 1, diagonal_m), (0, 1, spacing_m.y), (-1, 1, diagonal_m)];
    let values = nearest.values_mut();
    for (start, sense) in [(0, 1), (count - 1, -1)] {
        for (row, column) in (0..count / width).flat_map(|y| (0..width).map(move |x| (y, x))) {
            let index = start + sense * (row * width + column);
            for (back, up, step_m) in earlier {
                if row >= up && (0..width).contains(&(column - back)) {
                    let (level_m, shore_m) = values[(index - sense * (up * width + back)) as usize];
                    if shore_m + step_m < values[index as usize].1 {
                        values[index as usize] = (level_m, shore_m + step_m);
                    }
                }
            }
        }
    }
}

/// How far each sample lies under the mean of the land around it, as a slope, summed over all sizes
/// of surroundings. It stands in for the share of the sky that is hidden.
fn hollows(heights_m: &Raster<f32>, size: Size, spacing_m: f32) -> Raster<f32> {
    let heights_m = if size == heights_m.size() { heights_m } else { &heights_m.resampled(size) };
    if size.width().min(size.height()) < COARSEST_SIDE {
        return Raster::filled(size, 0.0);
    }
    let coarse_m = heights_m.resampled(size.with_longer_side(size.longer_side() / 2)).blurred(1);
    let mut sum = hollows(&coarse_m, coarse_m.size(), 2.0 * spacing_m).resampled(size);
    let around_m = coarse_m.resampled(size);
    sum.update(|x, y, sum| {
        let slope = (around_m[(x, y)] - heights_m[(x, y)]) / spacing_m;
        *sum += if slope.is_nan() { 0.0 } else { HOLLOW_WEIGHT * slope };
    });
    sum
}

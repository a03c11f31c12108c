//! The coast and the lakes of a sketch, which the land keeps at every resolution.
//!
//! Lengths are in map sides.

use super::{
    Paint, Sketch,
    curves::{Linear, Ramp},
    erosion::Ground,
    lakes::Bed,
    plan::PlanGrid,
};
use crate::{
    grid::{
        Joined, Patch, Point, Raster, Size, clearance,
        noise::{Fractal, Spectrum},
        patches, smoothstep,
    },
    seed::Seed,
};

/// The plan's `land` rises by the first gradient over the first distance from the shore, and by the
/// second over the second.
const GRADIENTS: [f32; 2] = [15.0, 2.0];
const GRADIENT_REACH: [f32; 2] = [0.01, 0.08];

/// The noise that makes the shore ragged, in waves a side, and the mean of its size.
const SHORE_NOISE: Spectrum = Spectrum::new(26.0, 6, 0.7);
const MEAN_SHORE_NOISE: f32 = 0.52;
/// By broader noise, the factor on it. Rugged stretches between smooth ones look far more like a real
/// coast than the same change spread evenly.
const RUGGED_NOISE: Spectrum = Spectrum::new(7.0, 2, 0.5);
const RUGGED: Ramp = Ramp(-0.05, 0.5);
const RUGGEDNESS: Linear = Linear(0.35, 2.1);
/// With a roughness of 1, the share of the land that this moves.
const ROUGHEST_SHARE: f32 = 0.08;
/// The shore moves only where there are this many amplitudes of land or sea behind it. So no island,
/// isthmus or strait is lost.
const ROOM_AMPLITUDES: Ramp = Ramp(1.6, 3.0);
/// Where there is no room for that, it tries again with this share of the amplitude.
const NARROW_SHARE: f32 = 0.3;
/// Smoothing leaves each pixel at least this many pixels on its own side of the shore.
const LEAST_PIXELS: f32 = 0.2;

/// Land that a coarser grid took for sea rises from the shore by this slope, for this distance.
const EMERGED_SLOPE: f32 = 0.008;
const EMERGED_REACH: f32 = 0.004;
const LEAST_HEIGHT_M: f32 = 0.25;

/// The land falls to a drawn lake from as far as this.
const LAKE_SHORE: f32 = 0.03;
/// By the distance from its shore, as a share of the greatest, the share of a lake's depth.
const LAKE_BED: Ramp = Ramp(-0.25, 0.6);

/// Where a sketch has land, sea and lakes.
#[derive(Clone)]
pub(super) struct DrawnCoast {
    grid: PlanGrid,
    /// The distance from the coast, which is negative at sea.
    inland: Raster<f32>,
    /// The distance from the shore of a lake, which is negative on land. None without lakes.
    in_lake: Option<Raster<f32>>,
    /// The innermost point of each island, as shares of the map.
    islands: Vec<Point>,
    pub has_sea: bool,
    noise: Fractal,
    rugged: Fractal,
    amplitude: f32,
}

impl DrawnCoast {
    /// Water that reaches the edge is sea, and all other water is a lake.
    pub fn new(grid: PlanGrid, sketch: &Sketch, roughness: f32, seed: Seed) -> Self {
        let size = sketch.size();
        let (mut is_land, mut is_lake) = (sketch.map(|paint| paint != Paint::Sea), None);
        for water in patches(&is_land.map(|is_land| !is_land), Joined::ByCornersToo) {
            if !water.touches_edge() {
                water.fill(&mut is_land, true);
                water.fill(is_lake.get_or_insert_with(|| Raster::filled(size, false)), true);
            }
        }
        let inland = signed_distance(&is_land);
        let islands = patches(&is_land, Joined::ByCornersToo);
        let innermost = |island: &Patch| {
            let cell = island.cells().max_by(|&a, &b| inland[a].total_cmp(&inland[b]))?;
            Some(size.share(size.xy(cell).0, size.xy(cell).1))
        };
        let pixel = 1.0 / size.longer_side() as f32;
        let shore = inland.values().iter().filter(|distance| distance.abs() < pixel).count() / 2;
        let area: usize = islands.iter().map(Patch::count).sum();
        let amplitude = ROUGHEST_SHARE * roughness * area as f32 * pixel
            / (MEAN_SHORE_NOISE * shore.max(1) as f32);
        Self {
            grid,
            islands: islands.iter().filter_map(innermost).collect(),
            has_sea: area < size.count(),
            inland,
            in_lake: is_lake.as_ref().map(signed_distance),
            noise: SHORE_NOISE.seeded(seed.derive("shore")),
            rugged: RUGGED_NOISE.seeded(seed.derive("rugged shores")),
            // In steps, so that redrawing one cape seldom moves any other.
            amplitude: libm::exp2f((3.0 * libm::log2f(amplitude.min(1.0))).floor() / 3.0),
        }
    }

    pub fn is_sea(&self, position: Point) -> bool {
        self.inland.sample_share(self.grid.share(position)) <= 0.0
    }

    /// Adds the land where a plan's `land` is above 0.
    pub fn extend(&mut self, land: &Raster<f32>) {
        let land = land.resampled(self.inland.size());
        self.inland.update_with(&land, |inland, land| inland.max(land / GRADIENTS[0]));
    }

    /// The plan's `land` on a grid. Every island has at least one cell.
    pub fn land(&self, size: Size) -> Raster<f32> {
        let mut land = self.ragged(&self.inland, size).map(|inland| {
            let rise =
                |n: usize| GRADIENTS[n] * inland.clamp(-GRADIENT_REACH[n], GRADIENT_REACH[n]);
            rise(0) + rise(1)
        });
        let least = GRADIENTS[0] * LEAST_PIXELS / size.longer_side() as f32;
        for cell in self.islands.iter().map(|&share| size.cell_at(size.at_share(share))) {
            land[cell] = land[cell].max(least);
        }
        land
    }

    /// A distance from a shore on another grid, with that shore made ragged.
    fn ragged(&self, distance: &Raster<f32>, size: Size) -> Raster<f32> {
        let (mut ragged, most) = (distance.enlarged(size), ROOM_AMPLITUDES.0);
        ragged.update(|x, y, inside| {
            if inside.abs() >= most * self.amplitude * RUGGEDNESS.at(1.0) {
                return;
            }
            let position = self.grid.position(size.share(x, y));
            let with_room = |amplitude: f32| {
                let reach = ROOM_AMPLITUDES.1 * amplitude;
                let at =
                    |way: Point| distance.sample_share(self.grid.share(position + way * reach));
                let slope = |way: Point| (at(way) - at(way * -1.0)) / reach;
                let inward =
                    Point::new(slope(Point::new(0.3, 0.0)), slope(Point::new(0.0, 0.3))).unit();
                let room = (at(inward) - *inside).min(*inside - at(inward * -1.0));
                amplitude * ROOM_AMPLITUDES.at(room / amplitude)
            };
            let amplitude = self.amplitude * RUGGEDNESS.at(RUGGED.at(self.rugged.at(position)));
            if inside.abs() < most * amplitude {
                let amplitude = with_room(amplitude).max(with_room(NARROW_SHARE * amplitude));
                *inside += amplitude * self.noise.at(position).clamp(-most, most);
            }
        });
        ragged
    }

    /// Puts each cell on its own side of sea level. `land` is [`Self::land`] on the same grid.
    pub fn impose(&self, height_m: &mut Raster<f32>, land: &Raster<f32>) {
        let rise_m = EMERGED_SLOPE * 1000.0 * self.grid.side_km;
        height_m.update_with(land, |height_m, land| match (land > 0.0, height_m > 0.0) {
            (true, false) => LEAST_HEIGHT_M + rise_m * (land / GRADIENTS[0]).min(EMERGED_REACH),
            (false, true) => -LEAST_HEIGHT_M,
            _ => height_m,
        });
    }

    /// From 1 in a lake to 0 where the land no longer falls toward one.
    pub fn lake_nearness(&self, size: Size) -> Option<Raster<f32>> {
        Some(self.in_lake.as_ref()?.enlarged(size).map(|it| smoothstep(-LAKE_SHORE, 0.0, it)))
    }

    /// The lakes on a grid, and the distance from their shores.
    fn lakes(&self, size: Size) -> Option<(Vec<Patch>, Raster<f32>)> {
        let in_lake = self.ragged(self.in_lake.as_ref()?, size);
        Some((patches(&in_lake.map(|distance| distance > 0.0), Joined::ByCornersToo), in_lake))
    }

    /// Lowers each lake to its lowest cell, and the land around toward it.
    pub fn level_lakes(&self, ground: &mut Ground) {
        let (size, side) = (ground.size(), ground.size().longer_side() as f32);
        let Some((lakes, in_lake)) = self.lakes(size) else { return };
        for lake in lakes {
            let level_m = lake.cells().map(|cell| ground.height_m[cell]).fold(f32::MAX, f32::min);
            let (middle, span) = lake.span();
            let reach = LAKE_SHORE.min(span / side);
            for cell in size.square_around(middle, 0.5 * span + reach * side) {
                let above_m = (ground.height_m[cell] - level_m).max(0.0);
                ground.height_m[cell] -= above_m * smoothstep(-reach, 0.0, in_lake[cell]);
            }
        }
    }

    /// The beds of the lakes on a grid.
    pub fn lake_beds(&self, size: Size) -> Vec<Bed> {
        let Some((lakes, in_lake)) = self.lakes(size) else { return Vec::new() };
        let bed = |lake: &Patch| {
            let widest = lake.cells().map(|cell| in_lake[cell]).fold(0.0, f32::max);
            Bed(lake.cells().map(|cell| (cell, LAKE_BED.at(in_lake[cell] / widest))).collect())
        };
        lakes.iter().map(bed).collect()
    }
}

/// The distance from the outline of a mask, which is negative outside it. It is smoothed, which
/// hides the pixels.
fn signed_distance(mask: &Raster<bool>) -> Raster<f32> {
    let size = mask.size();
    let (right, bottom) = (size.width() - 1, size.height() - 1);
    let is_clear = Raster::from_fn(size, |x, y| {
        let across = [(x.saturating_sub(1), y), ((x + 1).min(right), y)];
        let down = [(x, y.saturating_sub(1)), (x, (y + 1).min(bottom))];
        across.into_iter().chain(down).all(|other| mask[other] == mask[(x, y)])
    });
    let sign = |is_inside| if is_inside { 1.0 } else { -1.0 };
    let mut distance = clearance(&is_clear);
    distance.update_with(mask, |pixels, is_inside| sign(is_inside) * (pixels + 0.5));
    let (mut distance, pixel) = (distance.blurred(2), 1.0 / size.longer_side() as f32);
    distance.update_with(mask, |pixels, is_inside| {
        sign(is_inside) * (sign(is_inside) * pixels).max(LEAST_PIXELS) * pixel
    });
    distance
}

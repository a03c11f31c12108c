//! Erosion of given heights, such as a painting, which keeps their coast and their broad shape.
//!
//! Each grid is eroded, and then lifted until its mean heights are the given ones again. That lift
//! plays the part of uplift, so valleys deepen while ranges stay where they were.

use super::{
    Conditions, Deformation, Geology, Rock,
    curves::{Linear, Ramp},
    erosion::{Ground, eroded_depth, finer_grids, hillslopes, sediment, stream_power::area_factor},
};
use crate::{
    grid::{
        Frame, Raster, Size,
        noise::{Spectrum, white},
    },
    seed::Seed,
};

/// By the amount, the doublings from the first grid to a side of [`FULL_SIDE`]. The more erosion,
/// the coarser that grid, and the greater the valleys.
const FULL_SIDE: f32 = 1024.0;
const DOUBLINGS: Linear = Linear(1.3, 2.8);
/// The steps toward steady state on the first grid, and on each finer one up to a side.
const SETTLING_STEPS: [usize; 2] = [24, 6];
const FINEST_SETTLING_SIDE: usize = 300;
/// The given heights are kept as means over this many rounds of blur on the first grid.
const KEPT_BLUR: usize = 18;
/// The first guess at the steepness, as a factor on the slope, and the most that a step corrects it
/// by.
const FIRST_STEEPNESS: f32 = 1.0;
const GREATEST_CORRECTION: f32 = 1.3;
/// What a crest has over the mean counts as a slope of this many cells.
const CREST_CELLS: f32 = 1.5;
/// Bumps gather the parallel streams of a painted slope into rivers. They are noise of this many
/// times the fall across a cell, after so many rounds of blur.
const BUMP_SHARE: f32 = 14.0;
const BUMP_BLUR: usize = 4;
/// By the amount, the share of the given detail that each finer grid takes over.
const DETAIL_KEPT: Ramp = Ramp(0.6, 0.0);

/// The beds are moderately folded under the highest ground.
const FOLDING: f32 = 0.35;
/// Hillsides have this length, or a share of the map's side on a small map, and vary by noise in
/// octaves.
const HILLSLOPE_M: f32 = 200.0;
const HILLSLOPE_SHARE: f32 = 0.012;
const HILLSLOPE_NOISE: Spectrum = Spectrum::new(6.0, 3, 0.6);
/// A closed basin is kept if it is deeper than this share of the relief. Lesser hollows are slips
/// of the brush.
const BASIN_DEPTH_SHARE: f32 = 0.03;
/// On a grid of this side, all but the steepest slopes are scaled to be under this one.
const SURVEY_SIDE: usize = 64;
const STEEP_SHARE: f32 = 0.95;
const WORKABLE_SLOPE: f32 = 0.16;
/// The shore stays at least this far above the sea.
const SHORE_M: f32 = 0.01;

/// Heights to erode.
#[derive(Clone, Copy, Debug)]
pub struct HeightmapErosion<'a> {
    /// The grid of the result. It covers the same ground as the heights, with any number of cells.
    pub frame: &'a Frame,
    /// Finite, or NaN outside the map.
    pub elevation_m: &'a Raster<f32>,
    /// Which of those cells are sea. They keep their depth, and no other cell sinks to the sea's
    /// level.
    pub is_sea: &'a Raster<bool>,
    /// The level of the sea.
    pub sea_level_m: f32,
    /// From just above 0, which adds gullies, to 1, which cuts great valleys.
    pub amount: f32,
}

impl HeightmapErosion<'_> {
    /// Conditions that suit the heights: uplift that follows their slopes, random rock, and no ice.
    pub fn conditions(&self, seed: Seed) -> Conditions {
        let given = Given::new(self);
        let ground = given.on_grid(self.first_grid());
        let (mut slope, mean_m) =
            (ground.slope().blurred(1), ground.height_m.clone().blurred(KEPT_BLUR));
        // A crest has no slope, though it rises fastest.
        slope.update(|x, y, slope| {
            *slope += (ground.height_m[(x, y)] - mean_m[(x, y)]).max(0.0)
                / (CREST_CELLS * ground.cell_m());
        });
        let top_m = ground.height_m.range().map_or(1.0, |(_, top_m)| top_m.max(1.0));
        let mountains = ground.height_m.map(|height_m| height_m / top_m);
        let deformation =
            Deformation { strike: seed.unit(), folding: FOLDING, mountains: &mountains };
        let side_m = self.frame.extent_m().into_iter().fold(0.0, f64::max) as f32;
        let (noise, nodes) =
            (HILLSLOPE_NOISE.seeded(seed.derive("hillslopes")), ground.size().with_longer_side(64));
        let hillslope_m = HILLSLOPE_M.min(HILLSLOPE_SHARE * side_m);
        // At the scale of a cell, the steady slope is then the given one.
        let to_steepness = FIRST_STEEPNESS / area_factor(4.0 * ground.cell_km2());
        Conditions {
            uplift: slope.map(|slope| slope * to_steepness),
            caprock_m: None,
            rock: Rock::layered(self.frame, deformation, seed.derive("rock")),
            hillslope_m: Raster::from_fn(nodes, |x, y| {
                hillslope_m * libm::exp2f(noise.at(nodes.share(x, y)))
            }),
            snow_line_m: None,
            ice: 0.0,
            sediment: 0.5,
            seed,
        }
    }

    /// The eroded heights and their geology. `advance` hears what share is done.
    pub fn run(
        &self,
        conditions: &Conditions,
        advance: &mut dyn FnMut(f32),
    ) -> (Raster<f32>, Geology) {
        let (given, first, size) = (Given::new(self), self.first_grid(), self.frame.size());
        let mut conditions = conditions.clone();
        conditions.snow_line_m =
            conditions.snow_line_m.map(|it| it.map(|m| (m - given.base_m) * given.scale));
        conditions.caprock_m =
            conditions.caprock_m.map(|it| it.map(|m| (m - given.base_m) * given.scale));
        let mut ground = given.on_grid(first);
        let kept_m = ground.height_m.clone().blurred(KEPT_BLUR);
        let mut coarse_m = ground.height_m.clone();
        let bumps = white(first, conditions.seed.derive("bumps")).blurred(BUMP_BLUR);
        let bumps_m = ground
            .slope()
            .blurred(BUMP_BLUR)
            .zip_map(&bumps, |slope, bump| BUMP_SHARE * slope * bump * ground.cell_m());
        ground.height_m.update_with(&bumps_m, |height_m, bump_m| {
            height_m + (self.amount * bump_m).clamp(-0.6 * height_m, 0.6 * height_m)
        });

        for grid in std::iter::once(first).chain(finer_grids(first.longer_side(), size)) {
            if grid != first {
                let (fine, share) = (given.on_grid(grid), DETAIL_KEPT.at(self.amount));
                ground = ground.refined(grid, conditions.seed_on(grid, "warp"));
                let smooth_m = coarse_m.enlarged(grid);
                ground.height_m.update(|x, y, height_m| {
                    let detail_m = share * (fine.height_m[(x, y)] - smooth_m[(x, y)]);
                    *height_m = if fine.is_outlet[(x, y)] {
                        fine.height_m[(x, y)]
                    } else {
                        *height_m + detail_m
                    };
                });
                (ground.is_outlet, coarse_m) = (fine.is_outlet, fine.height_m);
            }
            if grid.longer_side() <= FINEST_SETTLING_SIDE {
                settle(
                    &mut ground,
                    &mut conditions,
                    &kept_m,
                    SETTLING_STEPS[usize::from(grid != first)],
                );
            }
            if grid == size || grid.longer_side() > FINEST_SETTLING_SIDE / 2 {
                conditions.sculpt(&mut ground);
            }
            lift(&mut ground, &kept_m);
            advance(grid.count() as f32 / size.count() as f32);
        }
        given.finish(ground, &conditions)
    }

    fn first_grid(&self) -> Size {
        let side = (FULL_SIDE / libm::exp2f(DOUBLINGS.at(self.amount))) as usize;
        let size = self.frame.size();
        size.with_longer_side(side.min(size.longer_side() / 2).max(1))
    }
}

/// Erodes toward steady state, while the uplift is tuned to keep the mean heights.
fn settle(ground: &mut Ground, conditions: &mut Conditions, kept_m: &Raster<f32>, steps: usize) {
    let size = ground.size();
    let (outcrop, mut rivers) =
        (conditions.rock.on_grid(&ground.frame), conditions.stream_power(size));
    for _ in 0..steps {
        let drainage = ground.route(conditions.seed_on(size, "jitter"));
        rivers.settle(ground, &outcrop.hardness(&ground.height_m), &drainage);
        hillslopes::creep(ground, &rivers.hillslope_m, &drainage);
        let factor = lift(ground, kept_m);
        rivers.steepness.update_with(&factor, |steepness, factor| {
            steepness * factor.clamp(1.0 / GREATEST_CORRECTION, GREATEST_CORRECTION)
        });
    }
    conditions.uplift = rivers.steepness;
}

/// Scales the heights until their means are those that are kept. Returns the factors.
fn lift(ground: &mut Ground, kept_m: &Raster<f32>) -> Raster<f32> {
    /// Keeps the ratio of two heights near the base level from being wild.
    const LOW_M: f32 = 0.5;
    let mean_m = ground.height_m.resampled(kept_m.size()).blurred(KEPT_BLUR);
    let factor =
        kept_m.zip_map(&mean_m, |kept_m, mean_m| (kept_m + LOW_M) / (mean_m.max(0.0) + LOW_M));
    let factor = factor.enlarged(ground.size());
    ground.height_m.update(|x, y, height_m| {
        *height_m *= if ground.is_outlet[(x, y)] { 1.0 } else { factor[(x, y)] };
    });
    factor
}

/// The given heights, above the lowest land and with no gaps.
struct Given<'a> {
    source: &'a HeightmapErosion<'a>,
    base_m: f32,
    /// The factor on the heights while they are eroded.
    scale: f32,
    height_m: Raster<f32>,
    /// 1 at sea, and 0 elsewhere.
    sea: Raster<f32>,
    /// 1 in the depths of closed basins, which keep their heights, and 0 elsewhere.
    basins: Raster<f32>,
    /// 1 outside the map, and 0 on it.
    outside: Raster<f32>,
}

impl<'a> Given<'a> {
    fn new(source: &'a HeightmapErosion<'a>) -> Self {
        let HeightmapErosion { elevation_m, is_sea, sea_level_m, .. } = *source;
        let lowest_m = elevation_m.range().map_or(0.0, |(lowest_m, _)| lowest_m);
        let base_m = if is_sea.values().contains(&true) { sea_level_m } else { lowest_m };
        // The outside lies at the base level, as the sea does, and takes the water likewise.
        let height_m = elevation_m.map(|m| (m - base_m).max(0.0));
        let outside = elevation_m.map(|m| f32::from(m.is_nan()));
        let basins = Raster::filled(Size::SMALLEST, 0.0);
        let mut given = Self {
            source,
            base_m,
            scale: 1.0,
            height_m,
            sea: is_sea.map(f32::from),
            basins,
            outside,
        };
        let scale = given.workable_scale();
        given.height_m.update(|_, _, height_m| *height_m *= scale);
        Self { basins: given.find_basins(), scale, ..given }
    }

    /// Slopes that are steeper than rock can stand would erode to plain roofs, so they are eroded
    /// lower.
    fn workable_scale(&self) -> f32 {
        let ground = self.on_grid(self.height_m.size().with_longer_side(SURVEY_SIDE));
        let mut slopes: Vec<_> =
            ground.slope().into_values().into_iter().filter(|&it| it > 0.0).collect();
        slopes.sort_by(f32::total_cmp);
        let steep = slopes.get((STEEP_SHARE * slopes.len() as f32) as usize);
        steep.map_or(1.0, |steep| (WORKABLE_SLOPE / steep).min(1.0))
    }

    fn find_basins(&self) -> Raster<f32> {
        // A coarser grid would close the gorges by which wide valleys drain.
        let size = self.height_m.size();
        let mut ground = self.on_grid(size);
        ground.is_outlet.update(|x, y, is_outlet| *is_outlet |= size.is_edge_at(x, y));
        let least_m = BASIN_DEPTH_SHARE * ground.height_m.range().map_or(0.0, |(_, top_m)| top_m);
        let spill_m = ground.filled(&ground.route(Seed(0)));
        spill_m
            .zip_map(&ground.height_m, |spill_m, height_m| f32::from(spill_m - height_m > least_m))
    }

    /// Water leaves at the sea, in closed basins, outside the map, and where the edge is lower than
    /// the land behind it.
    fn on_grid(&self, size: Size) -> Ground {
        let mut ground = Ground::new(self.source.frame, self.height_m.enlarged(size));
        let [sea, outside] = [&self.sea, &self.outside].map(|it| it.resampled(size));
        let mut is_outlet = sea.zip_map(&outside, |sea, outside| sea + outside >= 0.5);
        is_outlet.update_with(&self.basins.resampled(size), |is_outlet, basin| {
            is_outlet || basin >= 0.5
        });
        ground.height_m.update_with(&sea, |m, sea| if sea >= 0.5 { 0.0 } else { m });
        let height_m = &ground.height_m;
        let edge: Vec<_> = size.cells().filter(|&cell| size.is_edge(cell)).collect();
        let lowest = edge.iter().copied().min_by(|&a, &b| height_m[a].total_cmp(&height_m[b]));
        let reach = size.longer_side() as f32 / 32.0 + 1.0;
        for cell in edge {
            let mut near = size.square_around(size.centre(cell), reach);
            is_outlet[cell] |=
                Some(cell) == lowest || near.all(|other| height_m[other] >= height_m[cell]);
        }
        ground.is_outlet = is_outlet;
        ground
    }

    /// Silts up the hollows, and puts back the sea and the outside.
    fn finish(&self, mut ground: Ground, conditions: &Conditions) -> (Raster<f32>, Geology) {
        let size = ground.size();
        let hardness = conditions.rock.on_grid(&ground.frame).hardness(&ground.height_m);
        for layer in [&mut ground.height_m, &mut ground.sediment_m] {
            layer.update(|_, _, m| *m /= self.scale);
        }
        let seed = conditions.seed.derive("floors");
        let silted_m = sediment::silted(
            &ground,
            &ground.route(seed),
            conditions.sediment * self.source.amount,
            seed,
        );
        ground
            .sediment_m
            .update(|x, y, depth_m| *depth_m += silted_m[(x, y)] - ground.height_m[(x, y)]);
        ground.height_m = silted_m;
        ground.extend_to_edge();
        let [sea, outside] = [&self.sea, &self.outside].map(|it| it.resampled(size));
        let floor_m = self.source.elevation_m.map(|m| m.min(self.base_m)).resampled(size);
        let eroded_m = eroded_depth(&ground.rock_m());
        ground.height_m.update(|x, y, height_m| {
            *height_m = if sea[(x, y)] >= 0.5 {
                floor_m[(x, y)].min(self.base_m)
            } else {
                self.base_m + height_m.max(SHORE_M)
            };
        });
        let on_map = |layer: &Raster<f32>| {
            layer.zip_map(&outside, |value, outside| if outside >= 0.5 { f32::NAN } else { value })
        };
        let geology = Geology { hardness, sediment_m: ground.sediment_m, eroded_m };
        (on_map(&ground.height_m), geology.map(on_map))
    }
}

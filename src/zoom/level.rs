//! The land at one resolution, and the tiles in which it is made.

use super::shores;
use crate::{
    grid::{Point, Raster, Region, Size, noise::ValueNoise, smoothstep},
    hydro::{Cover, YEAR_S},
    seed::Seed,
    world::World,
};

/// The side of a tile's own square. Tiles are aligned to the world, and never to a window.
const TILE_CELLS: usize = 160;
/// A tile is made with this many more cells on each side, so that its own do not feel its border.
const MARGIN_CELLS: i32 = 16;
/// Neighbouring tiles are blended over this many cells on each side of their border.
pub(super) const BLEND_CELLS: i32 = 6;
/// Means over the land around a cell are taken on blocks of this many cells a side.
const BLOCK_CELLS: usize = 4;
/// Finer cells than this lie within a hillside.
const FINEST_VALLEY_CELL_M: f32 = 9.0;
/// The land is continued this many of the parent's cells into no-data, and past the map's edge.
const CONTINUED_CELLS: i32 = 8;
/// Catchments are estimated from discharge as if at least this much ran off in a year.
const LEAST_RUNOFF_MM: f32 = 1e-3;

/// A part of the land on a grid that has `factor` cells to each of the parent's.
pub(super) struct Level {
    pub factor: usize,
    pub region: Region,
    pub height_m: Raster<f32>,
    /// The catchment of each cell. It is a guide for erosion, and does not add up exactly.
    pub area_m2: Raster<f32>,
    /// Negative under lakes and the sea. Near a shore it is the distance, in the parent's cells.
    pub shore: Raster<f32>,
}

impl Level {
    /// The parent's own cells. The region may reach past the map.
    pub fn of_parent(parent: &World, region: Region) -> Self {
        let (water, region) = (&parent.water, region.grown(CONTINUED_CELLS + 1));
        let height_m = region
            .raster_of(parent.frame.size(), f32::NAN, |cell| shores::working_height_m(water, cell));
        let area_m2 = region.raster_of(parent.frame.size(), 0.0, |cell| {
            let runoff_mm = water.runoff_mm[cell].max(LEAST_RUNOFF_MM);
            match water.cover[cell] {
                Cover::Land => water.discharge_m3s[cell] * 1000.0 * YEAR_S as f32 / runoff_mm,
                _ => 0.0,
            }
        });
        let shore = shores::of_parent(parent, region);
        Self { factor: 1, region, height_m: continued(height_m), area_m2, shore }
    }

    pub fn empty(factor: usize, region: Region) -> Self {
        let zero = || Raster::filled(region.size(), 0.0);
        Self { factor, region, height_m: zero(), area_m2: zero(), shore: zero() }
    }

    /// A copy of a part.
    pub fn part(&self, region: Region) -> Self {
        let (x, y) = ((region.x - self.region.x) as usize, (region.y - self.region.y) as usize);
        let [height_m, area_m2, shore] = [&self.height_m, &self.area_m2, &self.shore]
            .map(|whole| Raster::from_fn(region.size(), |dx, dy| whole[(x + dx, y + dy)]));
        Self { factor: self.factor, region, height_m, area_m2, shore }
    }

    /// Adds a tile's share. The weights of all tiles add up to one in every cell.
    pub fn add_tile(&mut self, tile: &Self) {
        let own = tile.region.grown(-MARGIN_CELLS);
        let shared = own.grown(BLEND_CELLS).overlap(self.region);
        let weight = |at: i32, start: i32| {
            let inside = (at - start).min(start + TILE_CELLS as i32 - 1 - at) as f32 + 0.5;
            smoothstep(-BLEND_CELLS as f32, BLEND_CELLS as f32, inside)
        };
        let across: Vec<_> = shared.columns().map(|x| weight(x, own.x)).collect();
        let sums = [&mut self.height_m, &mut self.area_m2, &mut self.shore];
        for (sum, part) in sums.into_iter().zip([&tile.height_m, &tile.area_m2, &tile.shore]) {
            for y in shared.rows() {
                let sum = &mut sum.values_mut()[self.region.index((shared.x, y))..];
                let (part, down) =
                    (&part.values()[tile.region.index((shared.x, y))..], weight(y, own.y));
                for ((sum, part), across) in sum.iter_mut().zip(part).zip(&across) {
                    *sum += across * down * part;
                }
            }
        }
    }
}

/// The heights, with no-data near the land filled by the mean of what lies beside it.
fn continued(mut height_m: Raster<f32>) -> Raster<f32> {
    let size = height_m.size();
    for _ in 0..CONTINUED_CELLS {
        let known = height_m.clone();
        height_m.update(|x, y, m| {
            if m.is_nan() {
                let beside = size.neighbours(size.cell(x, y)).map(|(_, other)| known[other]);
                let (sum, count) = (beside.filter(|m| !m.is_nan()))
                    .fold((0.0, 0.0), |(sum, count), m| (sum + m, count + 1.0));
                *m = sum / count;
            }
        });
    }
    height_m.map(|m| if m.is_nan() { 0.0 } else { m })
}

/// The tiles that have a share in a region, with their margins, row by row.
pub(super) fn tiles(region: Region) -> Vec<Region> {
    let numbers = region.grown(BLEND_CELLS).rescaled(TILE_CELLS, 1);
    let tile =
        |x, y| Region { x, y, width: 1, height: 1 }.rescaled(1, TILE_CELLS).grown(MARGIN_CELLS);
    numbers.rows().flat_map(|y| numbers.columns().map(move |x| tile(x, y))).collect()
}

/// All that those tiles cover.
pub(super) fn tiled(region: Region) -> Region {
    region.grown(BLEND_CELLS).rescaled(TILE_CELLS, 1).rescaled(1, TILE_CELLS).grown(MARGIN_CELLS)
}

/// Where a tile lies.
#[derive(Clone, Copy)]
pub(super) struct Tile {
    pub factor: usize,
    pub region: Region,
    pub cell_m: [f32; 2],
    /// The side of a cell in the middle of the parent, which is the same for all tiles of a level.
    pub side_m: f32,
    /// Whether no finer level follows.
    pub is_last: bool,
    /// The same for all tiles of a level.
    pub seed: Seed,
    /// The same for all levels.
    pub world_seed: Seed,
}

impl Tile {
    pub fn size(&self) -> Size {
        self.region.size()
    }

    /// Whether it has a share in any cell of a region.
    pub fn serves(&self, region: Region) -> bool {
        let shared = self.region.grown(BLEND_CELLS - MARGIN_CELLS).overlap(region);
        shared.width > 0 && shared.height > 0
    }

    /// Whether its cells are coarse enough for new valleys to form on them.
    pub fn has_valleys(&self) -> bool {
        self.side_m >= FINEST_VALLEY_CELL_M
    }

    /// The gradient of heights on its cells.
    pub fn slopes(&self, height_m: &Raster<f32>) -> Raster<f32> {
        let (size, per_m) = (self.size(), self.cell_m.map(|side_m| 0.5 / side_m));
        let mut slopes = Raster::filled(size, 0.0);
        slopes.update_rows(&|y, row| {
            let y = y.clamp(1, size.height() - 2);
            let [north, here, south] = [y - 1, y, y + 1].map(|y| height_m.row(y));
            let beside = here.array_windows().zip(north[1..].iter().zip(&south[1..]));
            for (slope, ([west, _, east], (north, south))) in row[1..].iter_mut().zip(beside) {
                *slope = Point::new((east - west) * per_m[0], (south - north) * per_m[1]).length();
            }
            (row[0], row[size.width() - 1]) = (row[1], row[size.width() - 2]);
        });
        slopes
    }

    /// Noise from -1 to 1 that changes over `spacing` cells, and is the same in every tile.
    pub fn noise(&self, purpose: &str, spacing: f64) -> Raster<f32> {
        ValueNoise(self.seed.derive(purpose)).over(self.region, spacing)
    }

    /// Noise that changes over a length, and is the same on every level that can show it.
    pub fn landscape_noise(&self, length_m: f32) -> Raster<f32> {
        match length_m / self.side_m {
            ..1.0 => Raster::filled(self.size(), 0.0),
            cells => ValueNoise(self.world_seed.nth(length_m as u64).nth(0))
                .over(self.region, cells.into()),
        }
    }
}

/// The mean of a tile's values around each cell: over a block, and blurred by so many rounds more.
pub(super) fn around(values: &Raster<f32>, rounds: usize) -> Raster<f32> {
    let size = values.size();
    let mut means = Raster::filled(size.with_longer_side(size.width() / BLOCK_CELLS), 0.0);
    means.update_rows(&|y, sums| {
        for row in (y * BLOCK_CELLS..).take(BLOCK_CELLS).map(|y| values.row(y)) {
            for (sum, block) in sums.iter_mut().zip(row.as_chunks::<BLOCK_CELLS>().0) {
                *sum += block.iter().sum::<f32>() / (BLOCK_CELLS * BLOCK_CELLS) as f32;
            }
        }
    });
    means.blurred(rounds).resampled(size)
}

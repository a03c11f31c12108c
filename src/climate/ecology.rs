//! Biomes, from temperature and from the water that is really there.

use super::{Biome, Climate, ice::snow_line_c};
use crate::grid::{Cell, Frame, Point, Raster, filter::bilinear, parallel, smoothstep};

/// Plants need a warm season, however cold the winter is. The last of them grow where summers are
/// this much warmer than at the snow line, and the last trees at this temperature.
const BARREN_ABOVE_SNOW_C: f32 = 2.0;
const TREE_LINE_C: f32 = 10.0;
/// The yearly means of the last conifers, and of the edge of the tropics.
const TAIGA_C: f32 = 6.0;
const TROPICAL_C: f32 = 19.0;
/// Trees lose little water while they rest. Between these yearly means, forest comes to need this
/// much less of the aridity index.
const LONG_WINTER_C: [f32; 2] = [12.0, 0.0];
const LONG_WINTER_INDEX: f32 = 0.3;
/// The steepest slopes that hold snow and soil, and the steepest that is too level to drain.
const SNOW_SLOPE: f32 = 0.9;
const SOIL_SLOPE: f32 = 0.8;
const MARSH_SLOPE: f32 = 0.0007;
/// The least aridity index, or rain divided by potential evaporation, that each cover needs.
const SHRUB_INDEX: f32 = 0.22;
const GRASS_INDEX: f32 = 0.45;
const MARSH_INDEX: f32 = 0.8;
const FOREST_INDEX: f32 = 0.9;
const TROPICAL_RAINFOREST_INDEX: f32 = 1.4;
const TEMPERATE_RAINFOREST_INDEX: f32 = 2.6;
/// A gully is this share wetter and a spur drier, so biomes reach into each other along valleys.
const CURVATURE_MOISTURE: f32 = 0.2;
/// Ground with less relief than this around it is neither gully nor spur.
const LEVEL_RELIEF_M: f32 = 0.1;
/// Roots reach a river's water from this far above it and to its side, which is at most so many
/// blocks.
const ROOT_DEPTH_M: f32 = 12.0;
const RIPARIAN_M: f64 = 900.0;
const MOST_RIPARIAN_CELLS: usize = 8;

/// How the hydrology wets a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wetting {
    /// By rain alone.
    Rain,
    /// By a stream.
    Stream,
    /// By a river, which waters the low ground beside it too.
    River,
    /// The edge of a wide river covers it, and waters the low ground beside it.
    RiverEdge,
    /// A lake, the sea or the rest of a wide river covers it.
    Flooded,
    /// It is the floor of a salt pan.
    Brine,
}

/// What grows on each cell.
pub fn biomes(
    frame: &Frame,
    climate: &Climate,
    surface_m: &Raster<f32>,
    wetting: impl Fn(Cell) -> Wetting + Sync,
) -> Raster<Biome> {
    let size = frame.size();
    let riparian = riparian_zone(frame, surface_m, &wetting);
    Raster::from_fn(size, |x, y| {
        let cell = size.cell(x, y);
        match wetting(cell) {
            _ if surface_m[cell].is_nan() => return Biome::Outside,
            Wetting::RiverEdge | Wetting::Flooded => return Biome::Water,
            Wetting::Brine => return Biome::SaltFlat,
            Wetting::Rain | Wetting::Stream | Wetting::River => {}
        }
        let (celsius, summer_c) = (climate.temperature_c[cell], climate.summer_c[cell]);
        let above_snow_c = summer_c - snow_line_c(climate.rain_mm[cell]);
        let (slope, curvature) = slope_and_curvature(frame, surface_m, x, y);
        let index = climate.rain_mm[cell] / climate.evaporation_mm[cell].max(1.0)
            * (1.0 + CURVATURE_MOISTURE * curvature);
        let forest_index = FOREST_INDEX
            - LONG_WINTER_INDEX * smoothstep(LONG_WINTER_C[0], LONG_WINTER_C[1], celsius);
        let (is_riparian, is_tropical) = (riparian[cell], celsius > TROPICAL_C);
        let has_water = is_riparian || wetting(cell) == Wetting::Stream;
        match () {
            // A river from warmer land keeps its own course clear.
            () if climate.is_ice_sheet(cell) && wetting(cell) != Wetting::Rain => Biome::Rock,
            () if above_snow_c < 0.0 && slope < SNOW_SLOPE => Biome::Snow,
            () if above_snow_c < BARREN_ABOVE_SNOW_C || slope > SOIL_SLOPE => Biome::Rock,
            () if summer_c < TREE_LINE_C => Biome::Tundra,
            () if has_water && index < GRASS_INDEX => Biome::Oasis,
            () if is_riparian && slope < MARSH_SLOPE && index > MARSH_INDEX => Biome::Marsh,
            () if index < SHRUB_INDEX => Biome::Desert,
            () if index < GRASS_INDEX => Biome::Shrubland,
            () if index < forest_index && !is_riparian && is_tropical => Biome::Savanna,
            () if index < forest_index && !is_riparian => Biome::Grassland,
            () if celsius < TAIGA_C => Biome::Taiga,
            () if is_tropical && index > TROPICAL_RAINFOREST_INDEX => Biome::Rainforest,
            () if index > TEMPERATE_RAINFOREST_INDEX => Biome::Rainforest,
            () => Biome::Forest,
        }
    })
}

/// The slope around a cell, and its curvature, from -1 on a spur to 1 in a gully.
#[inline]
fn slope_and_curvature(frame: &Frame, surface_m: &Raster<f32>, x: usize, y: usize) -> (f32, f32) {
    let (size, [width_m, height_m]) = (frame.size(), frame.row_cell_size_m(y));
    let rise_m = |to_x: usize, to_y: usize| {
        let rise_m = surface_m[(to_x, to_y.min(size.height() - 1))] - surface_m[(x, y)];
        if rise_m.is_nan() { 0.0 } else { rise_m }
    };
    let beside_m = |by| rise_m(size.column(x as isize + by), y);
    let (east, west) = (beside_m(2), beside_m(-2));
    let (south, north) = (rise_m(x, y + 2), rise_m(x, y.saturating_sub(2)));
    let (across, down) =
        ((east - west) / (4.0 * width_m) as f32, (south - north) / (4.0 * height_m) as f32);
    let relief_m = east.abs() + west.abs() + south.abs() + north.abs();
    (
        (across * across + down * down).sqrt(),
        (east + west + south + north) / (relief_m + LEVEL_RELIEF_M),
    )
}

/// The ground near a river that is low enough for roots to reach its water.
fn riparian_zone(
    frame: &Frame,
    surface_m: &Raster<f32>,
    wetting: impl Fn(Cell) -> Wetting + Sync,
) -> Raster<bool> {
    /// Below any land.
    const NO_WATER_M: f32 = -1e6;
    let size = frame.size();
    let cells = ((RIPARIAN_M / frame.cell_size_m()[1]).round() as usize).max(1);
    // Fine cells are taken in blocks, so that the work does not grow with the square of the reach.
    let block = cells.div_ceil(MOST_RIPARIAN_CELLS);
    let (reach, [columns, rows]) =
        (cells / block, [size.width(), size.height()].map(|it| it.div_ceil(block)));
    let mut river_m = vec![NO_WATER_M; columns * rows];
    let is_river = |&cell: &Cell| matches!(wetting(cell), Wetting::River | Wetting::RiverEdge);
    let in_row = |y| (0..size.width()).map(move |x| size.cell(x, y)).filter(is_river);
    for river in parallel::flat_map(0..size.height(), in_row) {
        let (x, y) = size.xy(river);
        let level_m = &mut river_m[y / block * columns + x / block];
        *level_m = level_m.max(surface_m[river]);
    }
    let near = |at: usize, side: usize| at.saturating_sub(reach)..(at + reach + 1).min(side);
    let mut water_m = river_m.clone();
    for (index, &level_m) in river_m.iter().enumerate().filter(|it| *it.1 > NO_WATER_M) {
        let (river_x, river_y) = (index % columns, index / columns);
        // On a planet the columns are counted from one lap further east, and so go on across the seam.
        let (river_x, side) =
            if size.wraps() { (river_x + columns, 3 * columns) } else { (river_x, columns) };
        for (x, y) in near(river_y, rows).flat_map(|y| near(river_x, side).map(move |x| (x, y))) {
            if x.abs_diff(river_x).pow(2) + y.abs_diff(river_y).pow(2) <= reach * (reach + 1) {
                let water_m = &mut water_m[y * columns + x % columns];
                *water_m = water_m.max(level_m);
            }
        }
    }
    Raster::from_fn(size, |x, y| {
        let at = Point::new(x as f32 + 0.5, y as f32 + 0.5) * (1.0 / block as f32)
            - Point::new(0.5, 0.5);
        let level_m = match block {
            1 => water_m[y * columns + x],
            _ => bilinear(at, [columns, rows], |x, y| water_m[y * columns + x]),
        };
        surface_m[(x, y)] < level_m + ROOT_DEPTH_M
    })
}

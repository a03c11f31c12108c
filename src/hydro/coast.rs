//! Decides, from what a heightmap shows, which of its low ground is sea.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Boundary, Edge, boundary::is_beside_no_data, visited::Visited};
use crate::grid::{Cell, Raster};

/// A flat shade is the sea if it makes up this share of the rim, or the smaller share if it is also
/// the darkest in the picture.
const SURROUNDING_SHARE: f32 = 0.5;
const COASTAL_SHARE: f32 = 0.15;
/// A level sea has at least this many cells.
const LEAST_SHEET_CELLS: usize = 16;
/// No-data is the sea if the land falls toward it along this share of the border. Around a clipped
/// basin it rises, and along a frontier it does either.
const FALLING_SHARE: f32 = 0.65;
/// And a quarter of that border must be within this height of the sea.
const LOW_SHORE_M: f32 = 50.0;

/// Which ground of a heightmap is sea.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum SeaExtent {
    /// All ground at or below sea level that is joined to the rim.
    LowGround,
    /// Only such ground as mostly lies exactly at sea level. A polder behind a dike stays dry.
    LevelSheet,
    /// The low ground, and no-data too, which takes every stream that reaches it.
    NoData,
    /// None.
    None,
}

/// The height of the flat shade around the land in a picture, if there is one.
pub fn surrounding_level_m(elevation_m: &Raster<f32>) -> Option<f32> {
    let rim = Boundary::open(elevation_m, 0.0);
    let mut counts = BTreeMap::new();
    for &(cell, _) in rim.edges() {
        *counts.entry(elevation_m[cell].to_bits()).or_insert(0_usize) += 1;
    }
    let (bits, count) = counts.into_iter().max_by_key(|&(_, count)| count)?;
    let (level_m, share) = (f32::from_bits(bits), count as f32 / rim.edges().len() as f32);
    let higher = elevation_m.values().iter().filter(|&&m| m > level_m).count();
    let lower = elevation_m.values().iter().filter(|&&m| m < level_m).count();
    let is_wide = |&(cell, _): &(Cell, Edge)| {
        elevation_m.size().neighbours(cell).all(|(_, other)| elevation_m[other] == level_m)
    };
    let least_share = if lower == 0 { COASTAL_SHARE } else { SURROUNDING_SHARE };
    (share >= least_share && higher > lower && rim.edges().iter().any(is_wide)).then_some(level_m)
}

/// What the heights show of their sea.
pub fn sea_extent(elevation_m: &Raster<f32>, sea_level_m: f32) -> SeaExtent {
    let rim = Boundary::open(elevation_m, sea_level_m);
    if falls_to_no_data(elevation_m, &rim, sea_level_m) {
        return SeaExtent::NoData;
    }
    let has = |wanted: fn(&f32, &f32) -> bool| {
        rim.edges().iter().any(|&(cell, _)| wanted(&elevation_m[cell], &sea_level_m))
    };
    // Only a rim with both can have a polder beside a level sea, and the search is slow.
    let regions = if has(f32::lt) && has(f32::eq) {
        low_regions(elevation_m, &rim, sea_level_m)
    } else {
        Vec::new()
    };
    let has_sheet = regions.iter().any(|it| it.is_level && it.cells >= LEAST_SHEET_CELLS);
    if has_sheet && regions.iter().any(|it| !it.is_level) {
        SeaExtent::LevelSheet
    } else {
        SeaExtent::LowGround
    }
}

/// The boundary of a heightmap whose sea has this extent.
pub fn boundary(elevation_m: &Raster<f32>, sea_level_m: f32, extent: SeaExtent) -> Boundary {
    let mut boundary = Boundary::open(elevation_m, sea_level_m);
    let rim = || boundary.edges().iter().map(|&(cell, _)| cell);
    let (cells, edge): (Vec<_>, _) = match extent {
        SeaExtent::LowGround => return boundary,
        SeaExtent::None => (rim().collect(), Edge::Outlet),
        SeaExtent::NoData => {
            (rim().filter(|&cell| is_beside_no_data(elevation_m, cell)).collect(), Edge::Sea)
        }
        SeaExtent::LevelSheet => {
            let regions = low_regions(elevation_m, &boundary, sea_level_m).into_iter();
            (regions.filter(|it| !it.is_level).flat_map(|it| it.rim).collect(), Edge::Outlet)
        }
    };
    cells.into_iter().for_each(|cell| boundary.set(cell, edge));
    boundary
}

/// Joined ground at or below sea level that reaches the rim.
struct LowRegion {
    rim: Vec<Cell>,
    cells: usize,
    /// Whether most of it lies exactly at sea level.
    is_level: bool,
}

fn low_regions(elevation_m: &Raster<f32>, open: &Boundary, sea_level_m: f32) -> Vec<LowRegion> {
    let (size, mut regions) = (elevation_m.size(), Vec::new());
    let mut visited = Visited::new(size);
    let mut is_rim = Raster::filled(size, false);
    open.edges().iter().for_each(|&(cell, _)| is_rim[cell] = true);
    for &(start, _) in open.edges().iter().filter(|&&(_, edge)| edge == Edge::Sea) {
        let cells = visited.region(size, start, |cell| elevation_m[cell] <= sea_level_m);
        if !cells.is_empty() {
            let level = cells.iter().filter(|&&cell| elevation_m[cell] == sea_level_m).count();
            let rim = cells.iter().copied().filter(|&cell| is_rim[cell]).collect();
            regions.push(LowRegion { rim, cells: cells.len(), is_level: 2 * level > cells.len() });
        }
    }
    regions
}

fn falls_to_no_data(elevation_m: &Raster<f32>, rim: &Boundary, sea_level_m: f32) -> bool {
    let (mut falling, mut rising, mut low, mut all) = (0.0, 0.0, 0.0, 0.0);
    for &(cell, _) in rim.edges().iter().filter(|it| is_beside_no_data(elevation_m, it.0)) {
        let around_m = elevation_m.size().neighbours(cell).map(|(_, other)| elevation_m[other]);
        let rise_m: f32 = around_m.filter(|m| !m.is_nan()).map(|m| m - elevation_m[cell]).sum();
        falling += f32::from(rise_m > 0.0);
        rising += f32::from(rise_m < 0.0);
        low += f32::from(elevation_m[cell] <= sea_level_m + LOW_SHORE_M);
        all += 1.0;
    }
    falling > FALLING_SHARE * (falling + rising) && low >= all / 4.0
}

//! Carries the land of a level over to a tile of the next.

use super::level::{Level, Tile};
use crate::grid::{Point, Raster};

/// A tile reads this many coarse cells beyond those under it.
pub(super) const APRON_CELLS: i32 = 4;
/// A coarse cell holds a mean, which is blunter than the land. This share of its relief is added.
const SHARPENING: f32 = 0.1;
/// The land is warped by up to this many coarse cells, so that straight valleys begin to wind: the
/// parent's own cells, those of valleys, and those within a hillside.
const PARENT_WARP_CELLS: f32 = 0.2;
const VALLEY_WARP_CELLS: f32 = 0.6;
const HILLSIDE_WARP_CELLS: f32 = 0.25;
/// The warp changes over this many of the tile's cells.
const WARP_SPACING_CELLS: f64 = 4.0;
/// A tile finds smaller catchments than this many of its cells for itself.
const LEAST_INHERITED_CELLS: f32 = 200.0;
/// Where the field of the shores is above this, there is no water near.
const FAR_INLAND: f32 = 0.4;

/// The land on the tile's cells, and the roughness of the coarse land in metres.
pub(super) fn interpolate(coarse: &Level, tile: &Tile) -> (Level, Raster<f32>) {
    let coarse = coarse.part(tile.region.rescaled(tile.factor, coarse.factor).grown(APRON_CELLS));
    let blurred_m = coarse.height_m.clone().blurred(1);
    let relief_m = coarse.height_m.zip_map(&blurred_m, |m, blurred_m| m - blurred_m);
    let sharp_m = coarse.height_m.zip_map(&relief_m, |m, relief_m| m + SHARPENING * relief_m);
    let roughness_m = relief_m.map(f32::abs).blurred(2);

    let (size, ratio) = (tile.size(), coarse.factor as f64 / tile.factor as f64);
    let start = |own: i32, coarse: i32| ((f64::from(own) + 0.5) * ratio - f64::from(coarse)) as f32;
    let start =
        Point::new(start(tile.region.x, coarse.region.x), start(tile.region.y, coarse.region.y));
    let plain = |x: usize, y: usize| start + Point::new(x as f32, y as f32) * ratio as f32;
    let warp = match coarse.factor {
        1 => PARENT_WARP_CELLS,
        _ if tile.has_valleys() => VALLEY_WARP_CELLS,
        _ => HILLSIDE_WARP_CELLS,
    };
    let [east, south] = ["warp east", "warp south"].map(|it| tile.noise(it, WARP_SPACING_CELLS));
    let warped =
        Raster::from_fn(size, |x, y| plain(x, y) + Point::new(east[(x, y)], south[(x, y)]) * warp);

    let height_m = warped.map(|at| sharp_m.sample_cubic(at));
    let area_m2 = catchments(&coarse, tile, &warped, &height_m);
    let shore = match coarse.shore.values().iter().all(|&it| it > FAR_INLAND) {
        true => Raster::filled(size, coarse.shore.values()[0]),
        false => Raster::from_fn(size, |x, y| coarse.shore.sample_cubic(plain(x, y))),
    };
    let land = Level { factor: tile.factor, region: tile.region, height_m, area_m2, shore };
    (land, warped.map(|at| roughness_m.sample(at)))
}

/// Each large catchment of the coarse level, in the lowest of the cells that come from its own.
fn catchments(
    coarse: &Level,
    tile: &Tile,
    at: &Raster<Point>,
    height_m: &Raster<f32>,
) -> Raster<f32> {
    let (size, least_m2) = (tile.size(), LEAST_INHERITED_CELLS * tile.side_m * tile.side_m);
    Raster::from_fn(size, |x, y| {
        let source = |cell| coarse.area_m2.size().cell_at(at[cell]);
        let cell = size.cell(x, y);
        let is_rival =
            |(_, other)| height_m[other] < height_m[cell] && source(other) == source(cell);
        let area_m2 = coarse.area_m2[source(cell)];
        if area_m2 > least_m2 && !size.neighbours(cell).any(is_rival) { area_m2 } else { 0.0 }
    })
}

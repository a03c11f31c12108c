//! Makes one tile of a level from the level before.
//!
//! The coarse land is interpolated, warped and roughened. Then, a few times over, the water is
//! routed and each cell moves toward the height at which stream-power erosion would be steady:
//!
//! ```text
//! slope = steepness · catchment^(−concavity)
//! ```
//!
//! The steepness is whatever keeps the mean slope of the land around. Of the change that this makes,
//! only what is finer than the coarse cells is kept, and it is scaled to the coarse land's roughness.

use super::{
    courses::Course,
    level::{Level, Tile},
    shores::Shores,
    tune, valleys,
};
use crate::{
    grid::{Direction, Frame, Point, Raster, Region, smoothstep},
    hydro::Drainage,
    world::World,
};

/// A tile reads this many coarse cells beyond those under it.
pub(super) const APRON_CELLS: i32 = 4;

/// The least slope along a flow path.
const LEAST_SLOPE: f32 = 2e-4;

pub(super) fn refine(
    parent: &World,
    coarse: &Level,
    tile: &Tile,
    shores: &Shores,
    courses: &[Course],
) -> Level {
    let coarse = coarse.part(tile.region.rescaled(tile.factor, coarse.factor).grown(APRON_CELLS));
    let (mut land, mut detail_m) = interpolate(&coarse, tile);
    let (size, side_m) = (tile.size(), tile.side_m());

    let floor = valleys::floors(tile, courses);
    let coast = shores.near(tile);
    let is_wet = |x, y| coast.as_ref().is_some_and(|coast| coast.is_wet(&land.shore, x, y));
    let is_fixed =
        Raster::from_fn(size, |x, y| size.is_edge_at(x, y) || floor.covers(x, y) || is_wet(x, y));
    floor.lay(&mut land.height_m, is_wet);
    coast.iter().for_each(|coast| coast.fit(&mut land));

    let p = if coarse.factor == 1 { tune("P0", 0.9) } else { tune("P", 0.45) };
    let p = p
        * (tune("PF", 0.45)
            + (1.0 - tune("PF", 0.45)) * smoothstep(tune("F0", 2.0), tune("F1", 60.0), side_m));
    detail_m.update_with(&is_fixed, |m, _| m * p);
    let smooth_m = land.height_m.clone();
    let noise = tile.noise("bumps", tune("NS", 2.3).into());
    let na = tune("NA", 1.5);
    land.height_m.update(|x, y, m| {
        if !is_fixed[(x, y)] {
            *m += na * detail_m[(x, y)] * noise[(x, y)];
        }
    });

    let frame = Frame::fictional(size, tile.cell_m.map(f64::from));
    let steps_m = Direction::ALL.map(|way| frame.step_m(0, way) as f32);
    let slope = slopes(&smooth_m, tile).blurred(4);
    let head_m2 = tune("HEAD", 1500.0).max(side_m * side_m * tune("HC", 1.0));
    let (w, gain, theta) = (tune("W", 0.7), tune("GAIN", 1.0), tune("TH", 0.5));
    let steps = if side_m < tune("SS", 5.0) { 1 } else { tune("STEPS", 3.0) as u64 };
    let inherited_m2 = land.area_m2.clone();
    let mut last = None;
    for step in 0..steps {
        let jitter = tile.seed.derive("jitter").nth(step);
        let corner = [tile.region.x, tile.region.y];
        let drainage = Drainage::route_part(&frame, &land.height_m, &is_fixed, jitter, corner);
        breach(&drainage, &mut land.height_m, &is_fixed, tune("BR", 0.7));
        land.area_m2 = catchments(&drainage, inherited_m2.clone(), side_m * side_m);
        let mut steady = land.area_m2.map(|m2| {
            let r = (head_m2 / m2.max(head_m2)).sqrt();
            if theta > 0.45 {
                r
            } else {
                let q = r.sqrt();
                q * q.sqrt()
            }
        });
        let mean = steady.clone().blurred(4);
        steady.update(|x, y, it| *it *= gain * slope[(x, y)] / mean[(x, y)]);
        land.height_m = drainage.climb(land.height_m, |cell, way, own_m, below_m| {
            let step_m = steps_m[way.index()];
            let moved_m = own_m + w * (below_m + steady[cell] * step_m - own_m);
            moved_m.max(below_m + LEAST_SLOPE * step_m)
        });
        last = Some(drainage);
    }

    let mut change_m = land.height_m.zip_map(&smooth_m, |eroded, smooth| eroded - smooth);
    let creep = tune("CREEP", 0.4);
    let soft = change_m.clone().blurred(1);
    change_m.update_with(&soft, |it, soft| it + creep * (soft - it));
    let broad_m = change_m.clone().blurred(tune("HP", 6.0) as usize);
    change_m.update(|x, y, m| *m = if is_fixed[(x, y)] { 0.0 } else { *m - broad_m[(x, y)] });
    let amount_m = change_m.map(f32::abs).blurred(10);
    let most = tune("MOST", 1.5);
    let grain = change_m.zip_map(&amount_m, |m, amount_m| m / amount_m.max(1e-6));
    land.height_m.update(|x, y, m| {
        *m = smooth_m[(x, y)] + grain[(x, y)] * detail_m[(x, y)].min(most * amount_m[(x, y)]);
    });
    if tile.factor <= tune("RESTORE", 8.0) as usize {
        (0..2).for_each(|_| restore_means(parent, tile, &mut land.height_m, &is_fixed));
    }
    if let Some(drainage) = last.filter(|_| tune("FILL", 1.0) > 0.0) {
        breach(&drainage, &mut land.height_m, &is_fixed, tune("BR2", 0.8));
        land.height_m = drainage.climb(land.height_m, |_, way, own_m, below_m| {
            own_m.max(below_m + LEAST_SLOPE * steps_m[way.index()])
        });
    }
    if let Some(coast) = coast {
        coast.roughen(&mut land.shore, &grain, tile);
        coast.fit(&mut land);
    }
    land
}

/// The coarse land on the tile's cells, and its roughness.
fn interpolate(coarse: &Level, tile: &Tile) -> (Level, Raster<f32>) {
    let blurred_m = coarse.height_m.clone().blurred(1);
    let relief_m = coarse.height_m.zip_map(&blurred_m, |m, blurred_m| m - blurred_m);
    let sharpen = tune("SH", 0.25);
    let sharp_m = coarse.height_m.zip_map(&relief_m, |m, relief_m| m + sharpen * relief_m);
    let roughness_m = relief_m.map(f32::abs).blurred(2);

    let ratio = coarse.factor as f64 / tile.factor as f64;
    let start = |own: i32, coarse: i32| ((f64::from(own) + 0.5) * ratio - f64::from(coarse)) as f32;
    let start =
        Point::new(start(tile.region.x, coarse.region.x), start(tile.region.y, coarse.region.y));
    let warp = if coarse.factor == 1 { tune("WARP0", 0.2) } else { tune("WARP", 0.5) };
    let [east, south] =
        ["warp east", "warp south"].map(|it| tile.noise(it, tune("WS", 3.3).into()));
    let at = Raster::from_fn(tile.size(), |x, y| {
        let shift = Point::new(east[(x, y)], south[(x, y)]) * warp;
        start + Point::new(x as f32, y as f32) * ratio as f32 + shift
    });
    let plain = |x: usize, y: usize| start + Point::new(x as f32, y as f32) * ratio as f32;
    let height_m = at.map(|at| sharp_m.sample_cubic(at));
    let size = tile.size();
    let area_m2 = Raster::from_fn(size, |x, y| {
        // Only the lowest of the fine cells takes over a coarse cell's catchment.
        let source = coarse.area_m2.size().cell_at(at[(x, y)]);
        let area_m2 = coarse.area_m2[source];
        let is_rival = |(_, other)| {
            height_m[other] < height_m[(x, y)] && coarse.area_m2.size().cell_at(at[other]) == source
        };
        let is_valley = area_m2 > 16.0 * tile.cell_m[0] * tile.cell_m[1];
        if is_valley && !size.neighbours(size.cell(x, y)).any(is_rival) { area_m2 } else { 0.0 }
    });
    let shore = match coarse.shore.values().iter().all(|&it| it > 0.4) {
        true => Raster::from_fn(size, |x, y| coarse.shore.sample(plain(x, y))),
        false => Raster::from_fn(size, |x, y| coarse.shore.sample_cubic(plain(x, y))),
    };
    let land = Level { factor: tile.factor, region: tile.region, height_m, area_m2, shore };
    (land, at.map(|at| roughness_m.sample(at)))
}

fn slopes(height_m: &Raster<f32>, tile: &Tile) -> Raster<f32> {
    let size = height_m.size();
    Raster::from_fn(size, |x, y| {
        let (x, y) = (x.clamp(1, size.width() - 2), y.clamp(1, size.height() - 2));
        let east = (height_m[(x + 1, y)] - height_m[(x - 1, y)]) / tile.cell_m[0];
        let south = (height_m[(x, y + 1)] - height_m[(x, y - 1)]) / tile.cell_m[1];
        Point::new(east, south).length() / 2.0
    })
}

/// Each cell's catchment within the tile, or the greatest that it or a cell upstream inherited.
fn catchments(drainage: &Drainage, mut area_m2: Raster<f32>, cell_m2: f32) -> Raster<f32> {
    for cell in drainage.upstream_first() {
        if let Some(next) = drainage.downstream(cell) {
            area_m2[next] = area_m2[next].max(area_m2[cell]);
        }
    }
    area_m2.update_with(&drainage.cells, |m2, cells| m2.max(cells as f32 * cell_m2));
    area_m2
}

/// Lowers each cell that stands above one upstream of it, by this share of the difference.
fn breach(drainage: &Drainage, height_m: &mut Raster<f32>, is_fixed: &Raster<bool>, share: f32) {
    let mut lowest_m = height_m.clone();
    for cell in drainage.upstream_first() {
        if let Some(next) = drainage.downstream(cell).filter(|&next| !is_fixed[next]) {
            lowest_m[next] = lowest_m[next].min(lowest_m[cell]);
        }
    }
    height_m.update_with(&lowest_m, |m, lowest_m| m + share * (lowest_m - m));
}

/// Moves the free cells smoothly, so that each of the parent's cells is nearer to their mean.
fn restore_means(parent: &World, tile: &Tile, height_m: &mut Raster<f32>, is_fixed: &Raster<bool>) {
    let (blocks, factor) = (tile.region.rescaled(tile.factor, 1), tile.factor);
    let size = parent.frame.size();
    let error_m = blocks.raster_of(size, 0.0, |cell| {
        let (x, y) = size.xy(cell);
        let block = Region { x: x as i32, y: y as i32, width: 1, height: 1 }.rescaled(1, factor);
        if block.overlap(tile.region) != block || !parent.water.cover[cell].is_land() {
            return 0.0;
        }
        let row = |y| &height_m.values()[tile.region.index((block.x, y))..][..factor];
        parent.water.surface_m[cell]
            - block.rows().flat_map(row).sum::<f32>() / (factor * factor) as f32
    });
    let corner = |own: i32, block: i32| (own - block * factor as i32) as f32 + 0.5;
    let corner = Point::new(corner(tile.region.x, blocks.x), corner(tile.region.y, blocks.y));
    height_m.update(|x, y, m| {
        if !is_fixed[(x, y)] {
            *m += error_m.sample((corner + Point::new(x as f32, y as f32)) * (1.0 / factor as f32));
        }
    });
}

//! Makes one tile of a level from the level before.

use std::f32::consts::TAU;

use super::{
    courses::Valley,
    erosion::{Eroder, around, slopes},
    floors::Floors,
    inherit,
    level::{Level, Tile},
    shores::Shores,
    tune,
};
use crate::{
    grid::{Point, Raster, Region, smoothstep},
    world::World,
};

/// A tile reads this many coarse cells beyond those under it.
pub(super) const APRON_CELLS: i32 = 4;

/// All that a tile takes from the parent.
pub(super) struct Refiner<'a> {
    pub parent: &'a World,
    pub shores: &'a Shores<'a>,
    pub valleys: &'a [Valley],
}

impl Refiner<'_> {
    pub fn refine(&self, coarse: &Level, tile: &Tile) -> Level {
        let coarse =
            coarse.part(tile.region.rescaled(tile.factor, coarse.factor).grown(APRON_CELLS));
        let (mut land, roughness_m) = interpolate(&coarse, tile);
        let map = Region::whole(self.parent.frame.size()).rescaled(1, tile.factor);
        if !tile.serves(map) {
            return land;
        }
        let (floors, coast) = (Floors::new(tile, self.valleys), self.shores.near(tile));
        let is_wet = |x, y| coast.as_ref().is_some_and(|coast| coast.is_wet(&land.shore, x, y));
        let is_fixed = Raster::from_fn(tile.size(), |x, y| {
            tile.size().is_edge_at(x, y)
                || floors.as_ref().is_some_and(|it| it.cover(x, y))
                || is_wet(x, y)
        });
        let slope = slopes(&land.height_m, tile);
        let [hardness, sediment_m] = self.rock(tile);
        let is_coarse = tile.side_m >= tune("FINE", 9.0);
        if is_coarse {
            let na = tune("NA", 0.8);
            let bumps_m = tile.noise("bumps", 2.3).zip_map(&roughness_m, |it, m| na * it * m);
            land.height_m.update_with(&bumps_m, |m, bump_m| m + bump_m);
        } else {
            weather(&mut land.height_m, tile, &slope, &hardness);
        }
        floors.iter().for_each(|floors| floors.lay(&mut land.height_m, is_wet));
        coast.iter().for_each(|coast| coast.fit(&mut land));

        let (eroder, before_m) =
            (Eroder::new(tile, &is_fixed, &land.area_m2), land.height_m.clone());
        let flow = if is_coarse {
            let (d0, side_m) = (tune("DIS", 0.5), tile.side_m);
            let mut dissection = roughness_m.zip_map(&around(&slope, 0), |m, slope| {
                (m / (d0 * slope * side_m + 1e-9)).min(1.0)
            });
            let soft = 0.5 + 0.5 * smoothstep(8.0, 20.0, side_m);
            dissection.update_with(&sediment_m, |it, m| {
                soft * it * (1.0 - 0.5 * smoothstep(2.0, 15.0, m))
            });
            eroder.cut_valleys(&mut land.height_m, &dissection)
        } else {
            eroder.cut_washes(&mut land.height_m)
        };
        if tile.factor <= tune("RESTORE", 8.0) as usize {
            (0..2).for_each(|_| self.restore_means(&mut land.height_m, tile, &is_fixed));
        }
        eroder.drain(&mut land.height_m, &flow);
        land.area_m2 = flow.area_m2;
        if let Some(coast) = coast {
            let change_m = land.height_m.zip_map(&before_m, |after, before| after - before);
            let grain = change_m
                .zip_map(&around(&change_m.map(f32::abs), 1), |m, usual_m| m / usual_m.max(1e-6));
            coast.roughen(&mut land.shore, &grain, tile);
            coast.fit(&mut land);
        }
        land
    }

    /// The parent's hardness and depth of sediment.
    fn rock(&self, tile: &Tile) -> [Raster<f32>; 2] {
        let Some(geology) = &self.parent.geology else {
            return [0.5, 0.0].map(|it| Raster::filled(tile.size(), it));
        };
        let nodes = tile.size().with_longer_side(tile.size().longer_side() / 2);
        [&geology.hardness, &geology.sediment_m].map(|layer| {
            let value = |x, y| {
                let cells = tile.size().at_share(nodes.share(x, y));
                let at = Point::new(tile.region.x as f32 + cells.x, tile.region.y as f32 + cells.y);
                // `max` turns no-data into nothing.
                inherit::sample(layer, at * (1.0 / tile.factor as f32)).max(0.0)
            };
            Raster::from_fn(nodes, value).resampled(tile.size())
        })
    }

    /// Moves the free cells smoothly, so that their means come nearer to the parent's cells. A cell
    /// that is mostly water or floodplain is left out, or the rest of it would have to be a ridge.
    fn restore_means(&self, height_m: &mut Raster<f32>, tile: &Tile, is_fixed: &Raster<bool>) {
        let (blocks, factor) = (tile.region.rescaled(tile.factor, 1), tile.factor);
        let (size, water) = (self.parent.frame.size(), &self.parent.water);
        let error_m = blocks.raster_of(size, 0.0, |cell| {
            let (x, y) = size.xy(cell);
            let block =
                Region { x: x as i32, y: y as i32, width: 1, height: 1 }.rescaled(1, factor);
            if block.overlap(tile.region) != block || !water.cover[cell].is_land() {
                return 0.0;
            }
            let cells =
                block.rows().flat_map(|y| block.columns().map(move |x| tile.region.index((x, y))));
            let (sum_m, fixed) = cells.fold((0.0, 0.0), |(sum_m, fixed), at| {
                (sum_m + height_m.values()[at], fixed + f32::from(is_fixed.values()[at]))
            });
            let count = (factor * factor) as f32;
            (water.surface_m[cell] - sum_m / count) * smoothstep(0.7, 0.2, fixed / count)
        });
        let corner = |own: i32, block: i32| (own - block * factor as i32) as f32 + 0.5;
        let corner = Point::new(corner(tile.region.x, blocks.x), corner(tile.region.y, blocks.y));
        height_m.update(|x, y, m| {
            if !is_fixed[(x, y)] {
                *m += error_m
                    .sample((corner + Point::new(x as f32, y as f32)) * (1.0 / factor as f32));
            }
        });
    }
}

/// Gives hillsides their hummocks, and steep hard rock its ledges.
fn weather(height_m: &mut Raster<f32>, tile: &Tile, slope: &Raster<f32>, hardness: &Raster<f32>) {
    let (hummocks, patches) = (tile.noise("hummocks", 2.7), tile.noise("outcrops", 11.0));
    let (h0, h1, ledge) = (tune("H0", 0.012), tune("H1", 0.1), tune("LEDGE", 0.9));
    let bed_m = tune("BED", 4.0) * tile.side_m;
    height_m.update(|x, y, m| {
        let (slope, hummock) = (slope[(x, y)], hummocks[(x, y)]);
        let bare = smoothstep(
            0.75,
            1.2,
            slope.min(0.9) + 0.45 * patches[(x, y)] + 0.4 * (hardness[(x, y)] - 0.5),
        );
        *m += tile.side_m * hummock * (h0 + h1 * slope.min(1.0) + 0.3 * bare);
        if bare > 0.0 {
            *m += bare * ledge * bed_m / TAU * Point::heading((*m / bed_m).fract()).y;
        }
    });
}

/// The coarse land on the tile's cells, and its roughness.
fn interpolate(coarse: &Level, tile: &Tile) -> (Level, Raster<f32>) {
    let blurred_m = coarse.height_m.clone().blurred(1);
    let relief_m = coarse.height_m.zip_map(&blurred_m, |m, blurred_m| m - blurred_m);
    let sharpen = if tile.side_m < tune("FINE", 9.0) { tune("SHF", 0.0) } else { tune("SH", 0.1) };
    let sharp_m = coarse.height_m.zip_map(&relief_m, |m, relief_m| m + sharpen * relief_m);
    let roughness_m = relief_m.map(f32::abs).blurred(2);

    let (size, ratio) = (tile.size(), coarse.factor as f64 / tile.factor as f64);
    let start = |own: i32, coarse: i32| ((f64::from(own) + 0.5) * ratio - f64::from(coarse)) as f32;
    let start =
        Point::new(start(tile.region.x, coarse.region.x), start(tile.region.y, coarse.region.y));
    let plain = |x: usize, y: usize| start + Point::new(x as f32, y as f32) * ratio as f32;
    let warp = if coarse.factor == 1 {
        tune("WARP0", 0.2)
    } else if tile.side_m < tune("FINE", 9.0) {
        tune("WARPF", 0.25)
    } else {
        tune("WARP", 0.6)
    };
    let [east, south] =
        ["warp east", "warp south"].map(|it| tile.noise(it, tune("WS", 4.0).into()));
    let at =
        Raster::from_fn(size, |x, y| plain(x, y) + Point::new(east[(x, y)], south[(x, y)]) * warp);
    let height_m = at.map(|at| sharp_m.sample_cubic(at));
    let area_m2 = Raster::from_fn(size, |x, y| {
        // Only the lowest of the fine cells takes over a coarse cell's catchment.
        let source = coarse.area_m2.size().cell_at(at[(x, y)]);
        let area_m2 = coarse.area_m2[source];
        let is_rival = |(_, other)| {
            height_m[other] < height_m[(x, y)] && coarse.area_m2.size().cell_at(at[other]) == source
        };
        let is_valley = area_m2 > tune_valley() * tile.cell_m[0] * tile.cell_m[1];
        if is_valley && !size.neighbours(size.cell(x, y)).any(is_rival) { area_m2 } else { 0.0 }
    });
    let shore = match coarse.shore.values().iter().all(|&it| it > 0.4) {
        true => Raster::filled(size, coarse.shore.values()[0]),
        false => Raster::from_fn(size, |x, y| coarse.shore.sample_cubic(plain(x, y))),
    };
    let land = Level { factor: tile.factor, region: tile.region, height_m, area_m2, shore };
    (land, at.map(|at| roughness_m.sample(at)))
}

fn tune_valley() -> f32 {
    200.0
}

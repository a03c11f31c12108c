//! Makes one tile of a level from the level before.

use super::{
    courses::Valley,
    erosion::Eroder,
    floors::Floors,
    inherit,
    interpolate::interpolate,
    level::{Level, Tile, around},
    shores::Shores,
    weathering::weather,
};
use crate::{
    grid::{Direction, Point, Raster, Region, smoothstep},
    terrain::Geology,
    world::World,
};

/// Bumps start the new valleys. They are this share of the coarse roughness, and this many cells long.
const BUMP_SHARE: f32 = 0.8;
const BUMP_CELLS: f64 = 2.3;
/// Land is fully dissected if its roughness is this share of the fall across a cell. A smooth
/// slope, such as a fan, stays smooth.
const DISSECTED_ROUGHNESS: f32 = 0.5;
/// Dissection falls by up to this share as the cells get finer, and again as the sediment gets deeper.
const SPARED_SHARE: f32 = 0.5;
const SPARING_CELLS_M: [f32; 2] = [20.0, 8.0];
const SPARING_SEDIMENT_M: [f32; 2] = [2.0, 15.0];
/// The parent's means are restored up to this factor, in so many rounds. Finer levels keep them anyway.
const MOST_RESTORED_FACTOR: usize = 8;
const RESTORING_ROUNDS: usize = 2;
/// A mean is restored in full if the first share of its cells is fixed, and not at all from the second.
const FIXED_SHARES: [f32; 2] = [0.2, 0.7];
/// A cell with a river is raised by at most this share of its depth below its neighbours.
const VALLEY_RAISING_SHARE: f32 = 0.25;
/// The hardness of a parent whose rock is not known.
const USUAL_HARDNESS: f32 = 0.5;

/// All that a tile takes from the parent.
pub(super) struct Refiner<'a> {
    pub parent: &'a World,
    pub shores: &'a Shores<'a>,
    pub valleys: &'a [Valley],
}

impl Refiner<'_> {
    pub fn refine(&self, coarse: &Level, tile: &Tile) -> Level {
        let (mut land, roughness_m) = interpolate(coarse, tile);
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
        if tile.has_valleys() {
            let bumps_m = tile.noise("bumps", BUMP_CELLS).zip_map(&roughness_m, |it, m| it * m);
            land.height_m.update_with(&bumps_m, |m, bump_m| m + BUMP_SHARE * bump_m);
        } else {
            weather(&mut land.height_m, tile, &self.rock(tile, |it| &it.hardness, USUAL_HARDNESS));
        }
        if let Some(floors) = &floors {
            floors.lay(&mut land.height_m, is_wet);
            floors.keep_beds(&mut land.height_m, tile, &self.parent.water.surface_m, is_wet);
        }
        coast.iter().for_each(|coast| coast.fit(&mut land));

        let before_m = land.height_m.clone();
        if is_fixed.values().contains(&false) {
            self.erode(&mut land, tile, &is_fixed, &roughness_m);
        }
        if let Some(coast) = coast {
            let change_m = land.height_m.zip_map(&before_m, |after, before| after - before);
            coast.roughen(&mut land.shore, &change_m, tile);
            coast.fit(&mut land);
        }
        land
    }

    fn erode(
        &self,
        land: &mut Level,
        tile: &Tile,
        is_fixed: &Raster<bool>,
        roughness_m: &Raster<f32>,
    ) {
        let (eroder, height_m) = (Eroder::new(tile, is_fixed, &land.area_m2), &mut land.height_m);
        let flow = if tile.has_valleys() {
            let dissection = self.dissection(tile, height_m, roughness_m);
            eroder.cut_valleys(height_m, &dissection)
        } else {
            eroder.cut_washes(height_m)
        };
        if tile.factor <= MOST_RESTORED_FACTOR {
            (0..RESTORING_ROUNDS).for_each(|_| self.restore_means(height_m, tile, is_fixed));
        }
        eroder.drain(height_m, &flow);
        land.area_m2 = flow.area_m2;
    }

    /// The share of erosion's change that each cell takes.
    fn dissection(
        &self,
        tile: &Tile,
        height_m: &Raster<f32>,
        roughness_m: &Raster<f32>,
    ) -> Raster<f32> {
        let left = |[from, to]: [f32; 2], value| 1.0 - SPARED_SHARE * smoothstep(from, to, value);
        let most = left(SPARING_CELLS_M, tile.side_m);
        let mut dissection = roughness_m.zip_map(&around(&tile.slopes(height_m), 0), |m, slope| {
            most * (m / (DISSECTED_ROUGHNESS * slope * tile.side_m)).min(1.0)
        });
        let sediment_m = self.rock(tile, |it| &it.sediment_m, 0.0);
        dissection.update_with(&sediment_m, |share, m| share * left(SPARING_SEDIMENT_M, m));
        dissection
    }

    /// A layer of the parent's geology on a tile, or `usual` where it has none.
    fn rock(&self, tile: &Tile, layer: fn(&Geology) -> &Raster<f32>, usual: f32) -> Raster<f32> {
        let Some(layer) = self.parent.geology.as_ref().map(layer) else {
            return Raster::filled(tile.size(), usual);
        };
        let nodes = tile.size().with_longer_side(tile.size().longer_side() / 2);
        let value = |x, y| {
            let cells = tile.size().at_share(nodes.share(x, y));
            let at = Point::new(tile.region.x as f32 + cells.x, tile.region.y as f32 + cells.y);
            let value = inherit::sample(layer, at * (1.0 / tile.factor as f32));
            if value.is_nan() { usual } else { value }
        };
        Raster::from_fn(nodes, value).resampled(tile.size())
    }

    /// Moves the free cells smoothly, so that their means come nearer to the parent's cells. A cell
    /// that is mostly water or floodplain is left out, or the rest of it would have to be a ridge.
    fn restore_means(&self, height_m: &mut Raster<f32>, tile: &Tile, is_fixed: &Raster<bool>) {
        let (blocks, factor) = (tile.region.rescaled(tile.factor, 1), tile.factor);
        let (size, water) = (self.parent.frame.size(), &self.parent.water);
        let depth_m = |cell| {
            let rises_m =
                size.neighbours(cell).map(|(_, it)| water.surface_m[it] - water.surface_m[cell]);
            // `max` leaves out no-data.
            rises_m.map(|m| m.max(0.0)).sum::<f32>() / Direction::ALL.len() as f32
        };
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
            let most_m = if water.cover[cell].is_channel() {
                depth_m(cell) * VALLEY_RAISING_SHARE
            } else {
                f32::MAX
            };
            (water.surface_m[cell] - sum_m / count).min(most_m)
                * smoothstep(FIXED_SHARES[1], FIXED_SHARES[0], fixed / count)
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

//! Makes the heights of a window, by doubling the parent's resolution level by level.
//!
//! Each level is made in tiles that are aligned to the world. A tile depends only on the level
//! before, and tiles are blended with fixed weights, so no height depends on the window.

use super::{
    Window,
    courses::{self, Course},
    floors,
    interpolate::APRON_CELLS,
    level::{self, Level, Tile},
    refine::Refiner,
    shores::{Body, Shores},
};
use crate::{
    grid::{Raster, Region, parallel},
    seed::Seed,
    world::World,
};

/// The last level is at least this many times as fine as the one before, which is otherwise left out.
const LEAST_LAST_RATIO: f64 = std::f64::consts::SQRT_2;

/// This many tiles are made at once, and then blended in their order.
const BATCH_TILES: usize = 128;

/// The land in a window.
pub(super) struct Relief {
    pub elevation_m: Raster<f32>,
    /// An estimate of each cell's catchment, apart from the parent's rivers.
    pub area_m2: Raster<f32>,
    /// The parent's water that covers each cell.
    pub body: Raster<Body>,
    /// The middle lines of the parent's rivers near the window.
    pub lines: Vec<Course>,
}

/// `advance` hears what share is done.
pub(super) fn refine(parent: &World, window: Window, advance: &mut dyn FnMut(f32)) -> Relief {
    let (levels, seed) = (levels(window), seed_of(parent));
    let mut land = Level::of_parent(parent, levels[0].1);
    let shores = Shores::new(parent, land.region);
    let valleys = courses::within(parent, land.region, seed);
    let refiner = Refiner { parent, shores: &shores, valleys: &valleys };
    let parent_side_m = parent.frame.cell_size_m().iter().product::<f64>().sqrt();
    let tile = |factor: usize, region: Region| {
        let row = (region.y + region.height as i32 / 2) / factor as i32;
        let row = (row.max(0) as usize).min(parent.frame.size().height() - 1);
        let cell_m =
            parent.frame.row_cell_size_m(row).map(|side_m| (side_m / factor as f64) as f32);
        let (side_m, is_last) = ((parent_side_m / factor as f64) as f32, factor == window.factor);
        Tile {
            factor,
            region,
            cell_m,
            side_m,
            is_last,
            seed: seed.nth(factor as u64),
            world_seed: seed,
        }
    };

    let count = |&(_, region): &(usize, Region)| level::tiles(region).len();
    let (all, mut done) = (levels[1..].iter().map(count).sum::<usize>(), 0);
    for &(factor, region) in &levels[1..] {
        let mut finer = Level::empty(factor, region);
        for batch in level::tiles(region).chunks(BATCH_TILES) {
            let make = |&region: &Region| refiner.refine(&land, &tile(factor, region));
            let made: Vec<_> = parallel::map(batch.iter(), make);
            made.iter().for_each(|tile| finer.add_tile(tile));
            done += batch.len();
            advance(done as f32 / all as f32);
        }
        land = finer;
    }

    let body = shores.settle(&mut land);
    let Level { height_m: mut elevation_m, area_m2, .. } = land;
    let (mut lines, mut oxbows) = (Vec::new(), Vec::new());
    for valley in valleys.iter().filter(|valley| valley.axis.reaches(window.parent_cells())) {
        let channel = valley.channel(window.factor);
        lines.push(channel.map_or(&valley.axis, |it| &it.line).clone());
        oxbows.extend(channel.into_iter().flat_map(|it| &it.oxbows).cloned());
    }
    floors::cut_grooves(&mut elevation_m, &body, window, &oxbows);
    floors::cut_grooves(&mut elevation_m, &body, window, &lines);
    Relief { elevation_m, area_m2, body, lines }
}

/// The factor of each level and the part of it that is needed, from the parent's to the window's.
fn levels(window: Window) -> Vec<(usize, Region)> {
    let doublings = std::iter::successors(Some(1), |factor| Some(factor * 2));
    let coarser: Vec<usize> =
        doublings.take_while(|&it| it as f64 * LEAST_LAST_RATIO <= window.factor as f64).collect();
    let mut levels = vec![(window.factor, window.cells)];
    for &factor in coarser.iter().rev() {
        let (finer, region) = levels[levels.len() - 1];
        levels.push((factor, level::tiled(region).rescaled(finer, factor).grown(APRON_CELLS)));
    }
    levels.reverse();
    levels
}

/// A zoom of a zoom gets other noise than its parent did.
pub(super) fn seed_of(parent: &World) -> Seed {
    let seed = Seed(parent.config.world.seed).derive("zoom");
    let window = parent.config.zoom.iter().flat_map(|zoom| zoom.region);
    window.fold(seed, |seed, cells| seed.nth(cells.to_bits()))
}

//! Sums up the world's cells under each plot.

use rustc_hash::FxHashMap;

use super::{
    layout::Layout,
    plots::{Ground, Plot},
};
use crate::{
    climate::Biome,
    grid::{Cell, Direction, Point, Raster},
    hydro::{Cover, LakeId, LakeKind},
    world::World,
};

pub fn survey(world: &World, layout: &Layout) -> (Raster<Plot>, Raster<Ground>) {
    let lakes = world.lakes.iter().enumerate().filter(|(_, lake)| lake.kind != LakeKind::SaltPan);
    let lake_at: FxHashMap<Cell, LakeId> = lakes
        .flat_map(|(id, lake)| lake.cells.iter().map(move |&cell| (cell, LakeId(id))))
        .collect();
    let surveyed = Raster::from_fn(layout.size, |x, y| {
        let mut tally = Tally::default();
        samples(layout, x, y)
            .flat_map(|point| world.frame.size().cells_around(point))
            .filter(|&(_, weight)| weight > 0.0)
            .for_each(|(cell, weight)| tally.add(world, &lake_at, cell, weight));
        tally.finish()
    });
    (surveyed.map(|(plot, _)| plot), surveyed.map(|(_, ground)| ground))
}

/// Points of the world, spread evenly over a plot and at most a cell apart.
fn samples(layout: &Layout, x: usize, y: usize) -> impl Iterator<Item = Point> {
    let spread = |first: usize, cells: f32| {
        (0..cells.ceil() as usize).map(move |n| first as f32 + (n as f32 + 0.5) / cells.ceil())
    };
    let scale = layout.cells_per_plot();
    spread(y, scale.y)
        .flat_map(move |y| spread(x, scale.x).map(move |x| layout.on_world(Point::new(x, y))))
}

/// Weighted sums over the cells of a plot.
#[derive(Default)]
struct Tally {
    outside: f32,
    land: f32,
    sea: f32,
    lake: f32,
    lake_id: Option<LakeId>,
    height_m: f32,
    slope: f32,
    depth_m: f32,
    biomes: [f32; Biome::ALL.len()],
}

impl Tally {
    fn add(&mut self, world: &World, lake_at: &FxHashMap<Cell, LakeId>, cell: Cell, weight: f32) {
        let water = &world.water;
        match water.cover[cell] {
            Cover::Outside => return self.outside += weight,
            Cover::Sea => self.sea += weight,
            Cover::Lake => {
                self.lake += weight;
                // The lowest number is the largest lake.
                self.lake_id = self.lake_id.into_iter().chain(lake_at.get(&cell).copied()).min();
            }
            _ => {
                self.land += weight;
                self.slope += weight * steepest_slope(world, cell);
                if let Some(votes) = self.biomes.get_mut(world.biome[cell] as usize) {
                    *votes += weight;
                }
            }
        }
        self.height_m += weight * water.surface_m[cell];
        self.depth_m += weight * (water.surface_m[cell] - water.ground_m[cell]);
    }

    fn finish(self) -> (Plot, Ground) {
        let (wet, inside) = (self.sea + self.lake, self.sea + self.lake + self.land);
        let mean = |sum: f32, weight: f32| if weight > 0.0 { sum / weight } else { 0.0 };
        let plot = match self.lake_id {
            _ if self.outside > inside => Plot::Absent,
            _ if self.land >= wet => Plot::Dry,
            Some(lake) if self.lake > self.sea => Plot::Lake(lake),
            _ => Plot::Sea,
        };
        let votes = Biome::ALL.into_iter().zip(self.biomes).filter(|&(_, votes)| votes > 0.0);
        let ground = Ground {
            height_m: mean(self.height_m, inside),
            slope: mean(self.slope, self.land),
            depth_m: mean(self.depth_m, wet),
            sea_share: mean(self.sea, inside),
            lake_share: mean(self.lake, inside),
            lake: self.lake_id,
            biome: votes
                .max_by(|a, b| a.1.total_cmp(&b.1))
                .map_or(Biome::Water, |(biome, _)| biome),
        };
        (plot, ground)
    }
}

/// The slope to the steeper neighbour on each axis, so that a valley's floor has that of its sides.
fn steepest_slope(world: &World, cell: Cell) -> f32 {
    let (size, surface_m) = (world.frame.size(), &world.water.surface_m);
    let cell_m = world.frame.row_cell_size_m(size.xy(cell).1);
    let along = |direction: Direction, step_m: f64| {
        let ends = [direction, direction.opposite()].map(|side| size.neighbour(cell, side));
        let rises = ends.into_iter().flatten().map(|end| (surface_m[end] - surface_m[cell]).abs());
        // `max` passes over the NaN of no-data.
        rises.fold(0.0, f32::max) / step_m as f32
    };
    Point::new(along(Direction::East, cell_m[0]), along(Direction::South, cell_m[1])).length()
}

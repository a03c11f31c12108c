//! Sums up the cells under each plot: the world's own, or those of a zoom where plots are finer.

use rustc_hash::FxHashMap;

use super::{
    lattice::Spot,
    layout::{position, spot_under},
    plots::{Brook, CoarseGrid, Fall, Ground, Plot, Summit, bearing},
};
use crate::{
    climate::Biome,
    grid::{Cell, Direction, Point, Raster},
    hydro::{Cover, DropKind, LakeId},
    world::{PlaceKind, World},
};

/// A brook's direction is measured over this many cells each way.
const BROOK_CELLS: usize = 2;
/// With more named peaks than one for this many plots, none would be a landmark.
const PLOTS_PER_PEAK: f64 = 250.0;

/// The cells that are surveyed.
pub struct Source<'a> {
    pub world: &'a World,
    /// Its north-west corner, in its own cells from that of the whole world.
    pub corner: [f64; 2],
    /// The whole world's lake in each of its cells that has one.
    pub lakes: &'a FxHashMap<Cell, LakeId>,
}

pub fn survey(grid: &mut CoarseGrid, source: &Source) {
    let surveyed = Raster::from_fn(grid.size, |x, y| {
        let mut tally = Tally::default();
        samples(grid, source, grid.layout.spot(grid.size.cell(x, y)))
            .flat_map(|point| source.world.frame.size().cells_around(point))
            .filter(|&(_, weight)| weight > 0.0)
            .for_each(|(cell, weight)| tally.add(source, cell, weight));
        tally.finish()
    });
    (grid.plots, grid.ground) = (surveyed.map(|(plot, _)| plot), surveyed.map(|it| it.1));
    record_streams(grid, source);
    record_summits(grid, source);
}

/// Points of the source, spread evenly over a plot and about a cell apart.
fn samples(grid: &CoarseGrid, source: &Source, spot: Spot) -> impl Iterator<Item = Point> {
    let spread = |axis: usize, first: i32| {
        let (cells, corner) = (grid.layout.cells[axis] * grid.factor as f64, source.corner[axis]);
        let count = cells.round().max(1.0);
        let sample = move |n| (f64::from(first) + (n as f64 + 0.5) / count) * cells - corner;
        (0..count as usize).map(move |n| sample(n) as f32)
    };
    let columns = spread(0, spot.0);
    spread(1, spot.1).flat_map(move |y| columns.clone().map(move |x| Point::new(x, y)))
}

/// The plot over a cell of the source.
fn plot_over(grid: &CoarseGrid, source: &Source, cell: Cell) -> Option<Cell> {
    let own = position(source.world.frame.size().centre(cell));
    let on_world = [0, 1].map(|axis| (own[axis] + source.corner[axis]) / grid.factor as f64);
    grid.layout.plot(spot_under(grid.layout.on_lattice(on_world)))
}

fn record_streams(grid: &mut CoarseGrid, source: &Source) {
    let World { frame, water, rivers, names, .. } = source.world;
    for (_, reach) in rivers.reaches() {
        for (index, &cell) in reach.cells.iter().enumerate() {
            let Some(plot) = plot_over(grid, source, cell) else { continue };
            let discharge_m3s = water.discharge_m3s[cell];
            let ends = [index.saturating_sub(BROOK_CELLS), index + BROOK_CELLS];
            let [from, to] =
                ends.map(|end| frame.size().centre(reach.cells[end.min(reach.cells.len() - 1)]));
            if let Some(name) = names.river(reach.river).filter(|_| from != to)
                && grid.brooks.get(&plot).is_none_or(|it| it.discharge_m3s < discharge_m3s)
            {
                let (name, direction) = (name.into(), bearing(to - from));
                grid.brooks.insert(plot, Brook { name, direction, discharge_m3s });
            }
        }
        for drop in reach.drops.iter().filter(|drop| drop.kind == DropKind::Waterfall) {
            let cell = reach.cells[drop.steps.start.midpoint(drop.steps.end)];
            let fall = Fall { height_m: drop.height_m, discharge_m3s: water.discharge_m3s[cell] };
            let power = |fall: &Fall| fall.height_m * fall.discharge_m3s;
            if let Some(plot) = plot_over(grid, source, cell)
                && grid.falls.get(&plot).is_none_or(|other| power(other) < power(&fall))
            {
                grid.falls.insert(plot, fall);
            }
        }
    }
}

fn record_summits(grid: &mut CoarseGrid, source: &Source) {
    let World { frame, water, names, .. } = source.world;
    let cells_per_plot = grid.layout.cells.iter().product::<f64>() * (grid.factor as f64).powi(2);
    let most = 1 + (frame.size().count() as f64 / cells_per_plot / PLOTS_PER_PEAK) as usize;
    for peak in names.places().iter().filter(|place| place.kind == PlaceKind::Peak).take(most) {
        if let Some(plot) = plot_over(grid, source, peak.cell) {
            let summit = Summit { name: peak.name.clone(), height_m: water.surface_m[peak.cell] };
            grid.summits.entry(plot).or_insert(summit);
        }
    }
}

/// Weighted sums over the cells of a plot.
#[derive(Default)]
struct Tally {
    outside: f32,
    land: f32,
    sea: f32,
    lake: f32,
    river: f32,
    lake_id: Option<LakeId>,
    height_m: f32,
    slope: f32,
    depth_m: f32,
    river_depth_m: f32,
    velocity_ms: Point,
    biomes: [f32; Biome::ALL.len()],
}

impl Tally {
    fn add(&mut self, source: &Source, cell: Cell, weight: f32) {
        let World { water, current, biome, .. } = source.world;
        let depth_m = water.surface_m[cell] - water.ground_m[cell];
        match water.cover[cell] {
            Cover::Outside => return self.outside += weight,
            Cover::Sea => {
                self.sea += weight;
                self.depth_m += weight * depth_m;
            }
            Cover::Lake => {
                self.lake += weight;
                self.depth_m += weight * depth_m;
                // The lowest number is the largest lake.
                let lake = source.lakes.get(&cell).copied();
                self.lake_id = self.lake_id.into_iter().chain(lake).min();
            }
            _ if water.is_wide_river(cell) => {
                self.river += weight;
                self.river_depth_m += weight * depth_m;
                if let Some(current) = current {
                    let velocity_ms = Point::new(current.east_ms[cell], -current.north_ms[cell]);
                    self.velocity_ms = self.velocity_ms + velocity_ms * weight;
                }
            }
            _ => {
                self.land += weight;
                self.slope += weight * steepest_slope(source.world, cell);
                if let Some(votes) = self.biomes.get_mut(biome[cell] as usize) {
                    *votes += weight;
                }
            }
        }
        self.height_m += weight * water.surface_m[cell];
    }

    fn finish(self) -> (Plot, Ground) {
        let still = self.sea + self.lake;
        let inside = still + self.river + self.land;
        let mean = |sum: f32, weight: f32| if weight > 0.0 { sum / weight } else { 0.0 };
        let plot = match self.lake_id {
            _ if self.outside > inside => Plot::Absent,
            _ if self.land + self.river >= still => Plot::Dry,
            _ if self.sea >= self.lake => Plot::Sea,
            Some(lake) => Plot::Lake(lake),
            None => Plot::Pond,
        };
        let votes = Biome::ALL.into_iter().zip(self.biomes).filter(|&(_, votes)| votes > 0.0);
        let ground = Ground {
            height_m: mean(self.height_m, inside),
            slope: mean(self.slope, self.land),
            depth_m: mean(self.depth_m, still),
            sea_share: mean(self.sea, inside),
            lake_share: mean(self.lake, inside),
            lake: self.lake_id,
            biome: votes
                .max_by(|a, b| a.1.total_cmp(&b.1))
                .map_or(Biome::Water, |(biome, _)| biome),
            river_share: mean(self.river, inside),
            river_depth_m: mean(self.river_depth_m, self.river),
            velocity_ms: self.velocity_ms * mean(1.0, self.river),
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

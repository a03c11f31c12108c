//! Sums up the cells under each plot: the world's own, or those of a zoom where plots are finer.

use rustc_hash::FxHashMap;

use super::{
    lattice::Spot,
    layout::{between, position, resampled, spot_under},
    plots::{Brook, CoarseGrid, Fall, Ground, Plot, Summit, bearing},
};
use crate::{
    climate::Biome,
    grid::{Cell, Direction, Point, Raster},
    hydro::{Cover, DropKind, LakeId},
    world::{PlaceKind, World},
};

/// A plot of this many cells a side is surveyed cell by cell. A smaller one is interpolated.
const COARSE_CELLS: f64 = 3.0;
/// A brook's direction is measured over this many cells each way.
const BROOK_CELLS: usize = 2;
/// Along a line, it is measured over this many plots.
const BROOK_STEP_PLOTS: f32 = 0.7;
/// With more named peaks than one for this many plots of land, none would be a landmark.
const PLOTS_PER_PEAK: f64 = 120.0;
/// In a zoom, a summit is sought within a cell of the world's, and at most this many plots.
const SUMMIT_PLOTS: usize = 25;

/// The cells that are surveyed.
pub struct Source<'a> {
    pub world: &'a World,
    /// Its north-west corner, in its own cells from that of the whole world.
    pub corner: [f64; 2],
    /// The whole world's lake in each of its cells that has one.
    pub lakes: &'a FxHashMap<Cell, LakeId>,
}

pub fn survey(grid: &mut CoarseGrid, source: &Source) {
    let size = source.world.frame.size();
    let is_coarse = grid.layout.cells.iter().all(|&it| it * grid.factor as f64 >= COARSE_CELLS);
    let surveyed = Raster::from_fn(grid.size, |x, y| {
        let mut tally = Tally::default();
        for point in samples(grid, source, grid.layout.spot(grid.size.cell(x, y)), is_coarse) {
            if is_coarse {
                tally.add(source, size.cell_at(point), 1.0);
            } else {
                let around = size.cells_around(point).into_iter().filter(|it| it.1 > 0.0);
                around.for_each(|(cell, weight)| tally.add(source, cell, weight));
            }
        }
        tally.finish()
    });
    (grid.plots, grid.ground) = (surveyed.map(|(plot, _)| plot), surveyed.map(|it| it.1));
    record_streams(grid, source);
}

/// Points of the source, spread evenly over a plot and about a cell apart.
fn samples(
    grid: &CoarseGrid,
    source: &Source,
    spot: Spot,
    is_coarse: bool,
) -> impl Iterator<Item = Point> {
    let spread = |axis: usize, first: i32| {
        let (cells, corner) = (grid.layout.cells[axis] * grid.factor as f64, source.corner[axis]);
        let count = if is_coarse { cells.ceil() } else { cells.round().max(1.0) };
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
    let World { frame, water, rivers, .. } = source.world;
    for (_, reach) in rivers.reaches() {
        for (index, &cell) in reach.cells.iter().enumerate() {
            let Some(plot) = plot_over(grid, source, cell) else { continue };
            let discharge_m3s = water.discharge_m3s[cell];
            let ends = [index.saturating_sub(BROOK_CELLS), index + BROOK_CELLS];
            let [from, to] =
                ends.map(|end| frame.size().centre(reach.cells[end.min(reach.cells.len() - 1)]));
            if from != to
                && grid.brooks.get(&plot).is_none_or(|it| it.discharge_m3s < discharge_m3s)
            {
                let (river, direction) =
                    ((grid.factor == 1).then_some(reach.river), bearing(to - from));
                grid.brooks.insert(plot, Brook { river, direction, discharge_m3s });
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

/// A zoom's streams have no names, so those of the world are laid over them.
pub fn name_brooks(grid: &mut CoarseGrid) {
    for (&reach, line) in &grid.zoomed_lines {
        let Some(line_near) = grid.layout.line_near(&mut line.iter().map(|it| it.at), 0.0) else {
            continue;
        };
        for [here, ahead] in resampled(&line_near, BROOK_STEP_PLOTS).array_windows() {
            let Some(plot) = grid.layout.plot(spot_under(here.at)) else { continue };
            let (river, discharge_m3s) =
                (grid.world.rivers[reach].river, line[here.vertex].discharge_m3s);
            let direction = bearing(between(here.at, ahead.at));
            let is_lesser = |it: &Brook| it.river.is_none() || it.discharge_m3s < discharge_m3s;
            if grid.brooks.get(&plot).is_none_or(is_lesser) {
                grid.brooks.insert(plot, Brook { river: Some(river), direction, discharge_m3s });
            }
        }
    }
}

/// Puts the world's most notable peaks on the highest plots near them.
pub fn record_summits(grid: &mut CoarseGrid) {
    let (World { frame, water, names, .. }, layout) = (grid.world, grid.layout);
    let most = 1 + (grid.land_plots / PLOTS_PER_PEAK) as usize;
    let reach = ((1.0 / layout.cells[0].max(layout.cells[1])) as usize).min(SUMMIT_PLOTS);
    for peak in names.places().iter().filter(|place| place.kind == PlaceKind::Peak).take(most) {
        let near = layout.plot_of(frame.size().centre(peak.cell)).into_iter();
        let near = near.flat_map(|plot| layout.around(plot, reach));
        if let Some(plot) =
            near.max_by(|&a, &b| grid.ground[a].height_m.total_cmp(&grid.ground[b].height_m))
        {
            let height_m = water.surface_m[peak.cell].max(grid.ground[plot].height_m);
            grid.summits.entry(plot).or_insert(Summit { name: peak.name.clone(), height_m });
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

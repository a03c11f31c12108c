//! Lays routes on the world's own cells, and cuts the network that they make into roads.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Road, RoadClass,
    corridor::{self, Corridor},
    country::{self, Country},
    crossings,
    routes::Route,
};
use crate::{
    grid::{Cell, Direction, Point, Raster, parallel, paths::Paths},
    hydro::Cover,
};

/// Following a road that is there costs this share of making one, so roads merge.
const REUSE_SHARE: f32 = 0.55;
/// The cost of the steepest slope at a cell, in easy grades. It keeps roads on the floors of valleys.
const SIDE_SLOPE_COST: f32 = 0.5;
/// A river's line costs this many cells to cross, and so many spacings for each unit of its size.
const BROOK_CELLS: f32 = 2.0;
const RIVER_SPACINGS: f32 = 0.1;
/// Water costs this many times as much as land, and taking to a lake or the sea so many spacings.
const WATER_COST: f32 = 20.0;
const EMBARKING_SPACINGS: f32 = 0.5;
/// The passes that round the corners of a path of cells.
const SMOOTHING_PASSES: usize = 8;
/// Smoothing leaves this much between a road and the shore.
const SHORE_MARGIN_CELLS: f32 = 0.1;

/// The roads so far.
pub(crate) struct Network<'a> {
    country: &'a Country<'a>,
    /// For each cell, the D8 codes of the neighbours that a road leads to.
    joins: Raster<u8>,
    /// The parts of routes that no earlier one had laid, with their names and classes.
    runs: Vec<(String, RoadClass, Vec<Cell>)>,
    patchiness: Raster<f32>,
}

impl<'a> Network<'a> {
    pub fn new(country: &'a Country<'a>) -> Self {
        let size = country.world.frame.size();
        Self {
            country,
            joins: Raster::filled(size, 0),
            runs: Vec::new(),
            patchiness: country.patchiness(),
        }
    }

    /// The dry cells that roads pass through.
    pub fn cells(&self) -> Vec<Cell> {
        let cells = self.runs.iter().flat_map(|run| &run.2).copied();
        cells.filter(|&cell| self.country.world.water.cover[cell] == Cover::Land).collect()
    }

    /// Lays the cheapest road near each route's guide in turn. There is none if no-data is in the
    /// way.
    pub fn lay(&mut self, routes: &[Route]) {
        let corridors = parallel::map(routes, |route| Corridor::of(self.country, route));
        let mut route_at = Raster::filled(self.country.chart.size, usize::MAX);
        let mut runs = vec![Vec::new(); routes.len()];
        for batch in corridor::batches(&corridors, route_at.size()) {
            for &number in &batch {
                corridors[number].spots.iter().for_each(|&spot| route_at[spot] = number);
            }
            let cheapest = |&number: &usize| {
                self.cheapest_path(routes[number].ends, &corridors[number], &|spot| {
                    route_at[spot] == number
                })
            };
            for (path, &number) in parallel::map(&batch, cheapest).iter().zip(&batch) {
                runs[number] = self.join_up(path);
            }
        }
        for (route, runs) in routes.iter().zip(runs) {
            self.runs.extend(runs.into_iter().map(|run| (route.name.clone(), route.class, run)));
        }
    }

    fn cheapest_path(
        &self,
        ends: [Cell; 2],
        corridor: &Corridor,
        is_within: &dyn Fn(Cell) -> bool,
    ) -> Vec<Cell> {
        let (chart, ground) = (&self.country.chart, Ground::new(self.country, &self.joins));
        let [start, end] = ends.map(|cell| corridor.in_window(cell));
        let path = Paths::new(corridor.window.count()).between(start, end, &|here, step| {
            let cell = corridor.in_world(here);
            let at = chart.locate(self.joins.size().centre(cell));
            if is_within(chart.size.cell_at(at)) {
                ground.steps(cell, self.patchiness.sample(at), |way, cost_m| {
                    step(corridor.window.step(here, way), cost_m)
                });
            }
        });
        path.into_iter().flatten().map(|cell| corridor.in_world(cell)).collect()
    }

    /// Makes a road of a path, and returns the parts that were none yet.
    fn join_up(&mut self, path: &[Cell]) -> Vec<Vec<Cell>> {
        let (mut runs, mut run) = (Vec::new(), Vec::new());
        for &[from, to] in path.array_windows() {
            let Some((way, _)) = self.joins.size().neighbours(from).find(|it| it.1 == to) else {
                continue;
            };
            if self.joins[from] & way.code() == 0 {
                self.joins[from] |= way.code();
                self.joins[to] |= way.opposite().code();
                run.extend(run.is_empty().then_some(from));
                run.push(to);
            } else if !run.is_empty() {
                runs.push(std::mem::take(&mut run));
            }
        }
        runs.extend((!run.is_empty()).then_some(run));
        runs
    }

    /// The roads between junctions and `stops`, which are the only places where one may end.
    pub fn into_roads(self, stops: &[Cell]) -> Vec<Road> {
        let stops: FxHashSet<_> = stops.iter().copied().collect();
        let mut stretches = Vec::new();
        for (name, class, cells) in &self.runs {
            let mut start = 0;
            for (index, cell) in cells.iter().enumerate().skip(1) {
                let is_last = index == cells.len() - 1;
                if is_last || self.joins[*cell].count_ones() != 2 || stops.contains(cell) {
                    stretches.push((name, *class, &cells[start..=index]));
                    start = index;
                }
            }
        }
        // Two routes that were planned to meet may have merged before they got there.
        loop {
            let ends = |cells: &[Cell]| [cells[0], cells[cells.len() - 1]];
            let mut meeting = FxHashMap::<Cell, u32>::default();
            for end in stretches.iter().flat_map(|it| ends(it.2)) {
                *meeting.entry(end).or_default() += 1;
            }
            let before = stretches.len();
            stretches
                .retain(|it| ends(it.2).iter().all(|it| meeting[it] > 1 || stops.contains(it)));
            if stretches.len() == before {
                break;
            }
        }
        let mut roads = parallel::map(&stretches[..], |&(name, class, cells)| Road {
            name: name.clone(),
            class,
            line: smooth_line(self.country, cells),
            crossings: Vec::new(),
        });
        crossings::add(self.country.world, &mut roads);
        roads
    }
}

/// The cost of each step between cells, in metres of the easiest road.
struct Ground<'a> {
    country: &'a Country<'a>,
    joins: &'a Raster<u8>,
    easy_grade: f32,
}

/// A cell, as seen from the one beside it.
#[derive(Clone, Copy)]
struct Neighbour {
    cell: Cell,
    length_m: f32,
    /// In easy grades, up or down.
    grade: f32,
    is_wet: bool,
}

impl<'a> Ground<'a> {
    fn new(country: &'a Country<'a>, joins: &'a Raster<u8>) -> Self {
        let easy_grade = country::easy_grade(&country.world.frame);
        Self { country, joins, easy_grade }
    }

    fn steps(&self, cell: Cell, patchiness: f32, mut step: impl FnMut(Direction, f32)) {
        let (world, size) = (self.country.world, self.joins.size());
        let ((x, y), water) = (size.xy(cell), &world.water);
        let [east_m, south_m] = world.frame.row_cell_size_m(y).map(|m| m as f32);
        let diagonal_m = Point::new(east_m, south_m).length();
        let lengths_m = [east_m, diagonal_m, south_m, diagonal_m];
        let is_inside = !size.is_edge_at(x, y);
        let (mut around, mut steepest) = ([None; 8], 0.0_f32);
        for way in Direction::ALL {
            let next =
                if is_inside { Some(size.step(cell, way)) } else { size.neighbour(cell, way) };
            let Some(next) = next.filter(|&next| water.cover[next] != Cover::Outside) else {
                continue;
            };
            let length_m = lengths_m[way.index() % 4];
            let rise_m = (water.surface_m[next] - water.surface_m[cell]).abs();
            let (grade, is_wet) = (rise_m / (length_m * self.easy_grade), water.is_submerged(next));
            around[way.index()] = Some(Neighbour { cell: next, length_m, grade, is_wet });
            steepest = steepest.max(grade);
        }
        let going = country::hardship(world.biome[cell]) * patchiness + SIDE_SLOPE_COST * steepest;

        let is_afloat = water.is_submerged(cell);
        for way in Direction::ALL {
            let Some(next) = around[way.index()] else { continue };
            let cost_m = next.length_m * (going + country::climbing_cost(next.grade));
            // A diagonal neither cuts the corner of water nor crosses a road without meeting it.
            let is_clear = |turn: i32| {
                around[way.turned(turn).index()].is_some_and(|side| {
                    (is_afloat && next.is_wet || !side.is_wet)
                        && self.joins[side.cell] & way.turned(-2 * turn).code() == 0
                })
            };
            if self.joins[cell] & way.code() != 0 {
                step(way, REUSE_SHARE * cost_m);
            } else if !way.is_diagonal() || is_clear(-1) && is_clear(1) {
                step(way, cost_m + self.water_cost_m(next, is_afloat));
            }
        }
    }

    #[inline]
    fn water_cost_m(&self, next: Neighbour, is_afloat: bool) -> f32 {
        let Neighbour { cell, length_m, is_wet, .. } = next;
        let (country, spacing_m) = (self.country, self.country.spacing_m as f32);
        let river_m = country.river_at(cell).map_or(0.0, |river_size| {
            BROOK_CELLS * length_m + RIVER_SPACINGS * spacing_m * river_size
        });
        let embarks = is_wet && !is_afloat && !country.world.water.is_wide_river(cell);
        river_m
            + if is_wet { WATER_COST * length_m } else { 0.0 }
            + if embarks { EMBARKING_SPACINGS * spacing_m } else { 0.0 }
    }
}

/// A smooth line through cells. No point is moved onto a river's line, and no step on land into
/// water.
fn smooth_line(country: &Country, cells: &[Cell]) -> Vec<Point> {
    let (size, water) = (country.world.frame.size(), &country.world.water);
    let mut line: Vec<_> = cells.iter().map(|&cell| size.centre(cell)).collect();
    let is_river = |point| country.river_at(size.cell_at(point)).is_some();
    for index in (0..SMOOTHING_PASSES).flat_map(|_| 1..cells.len() - 1) {
        let is_wet = [index - 1, index, index + 1].map(|it| water.is_submerged(cells[it]));
        let (here, neighbours) = (line[index], [line[index - 1], line[index + 1]]);
        let moved = size.smoothed(&line, index).snapped();
        let is_like =
            |cell| water.cover[cell] != Cover::Outside && water.is_submerged(cell) == is_wet[1];
        let stays = |from: Point| {
            let aside = size.offset(from, moved).unit().perpendicular() * SHORE_MARGIN_CELLS;
            [aside, aside * -1.0]
                .iter()
                .all(|&by| size.cells_along(from + by, moved + by).all(is_like))
        };
        if is_wet == [is_wet[1]; 3]
            && (is_river(here) || !is_river(moved))
            && neighbours.into_iter().all(stays)
        {
            line[index] = moved;
        }
    }
    line
}

//! Puts the config's inflows, and the springs of its placed rivers, on the grid.

use rustc_hash::FxHashSet;

use super::{
    ConfigError,
    author::{near_cells, on_grid},
    config::ResolvedConfig,
};
use crate::{
    grid::{Cell, Direction, Frame, Raster},
    hydro::{Boundary, Edge, Inflow, Land, Water},
};

/// A placed river's spring gives this many streams, so that it is one however dry the land is.
const STREAMS_PER_SPRING: f64 = 1.5;
/// Where a river enters, the rim within this height of its bed is taken for its valley floor.
const VALLEY_FLOOR_M: f32 = 10.0;
/// A valley floor reaches at most this share of the map's longer side from its river.
const VALLEY_REACH: f32 = 0.25;

/// The land with its inflows. The rim becomes a wall across each valley by which a river enters, so
/// that it cannot leave the way it came.
pub(super) fn land_with_inflows<'a>(
    config: &ResolvedConfig,
    frame: &'a Frame,
    elevation_m: &'a Raster<f32>,
    boundary: Boundary,
) -> Result<Land<'a>, ConfigError> {
    let mut rim = Rim { boundary, elevation_m, sea_level_m: config.world.sea_level_m as f32 };
    let refusal = |index, cause| ConfigError::new(format!("place.inflow[{index}].at"), cause);
    let mut inflows = Vec::new();
    for (index, placed) in config.place.inflow.iter().enumerate() {
        let cell = rim.admit(&placed.at).map_err(|cause| refusal(index, cause))?;
        inflows.push(Inflow { cell, discharge_m3s: placed.discharge_m3s as f32 });
    }
    let discharge_m3s = (STREAMS_PER_SPRING * config.hydrology().stream_m3s) as f32;
    let sources = config.place.river.iter().filter_map(|river| rim.admit(river.path.first()?).ok());
    let springs: Vec<_> = sources.map(|cell| Inflow { cell, discharge_m3s }).collect();

    let land = Land::within(frame, elevation_m, &rim.boundary);
    match inflows.iter().position(|inflow| land.is_sea(inflow.cell)) {
        Some(index) => Err(refusal(index, "lies in the sea: move it onto land")),
        None => Ok(land.with_inflows(&inflows).with_inflows(&springs)),
    }
}

/// Fails if a river that enters at the map's edge runs back out across that edge, close by.
pub(super) fn confirm(config: &ResolvedConfig, water: &Water) -> Result<(), ConfigError> {
    let size = water.cover.size();
    let reach = (VALLEY_REACH * size.width().max(size.height()) as f32) as usize;
    for (index, placed) in config.place.inflow.iter().enumerate() {
        let point = on_grid(size, &placed.at);
        let distance = |cell: Cell| (size.centre(cell) - point).length();
        let cells = water.inflows.iter().map(|inflow| inflow.cell);
        let start = cells.min_by(|&a, &b| distance(a).total_cmp(&distance(b)));
        let way: Vec<_> =
            std::iter::successors(start, |&cell| water.downstream(cell)).take(reach).collect();
        let Some(&end) = way.last().filter(|&&end| size.is_edge(end)) else { continue };
        let ((x, y), (end_x, end_y)) = (size.xy(size.cell_at(point)), size.xy(end));
        let is_side = |at: usize, side: usize| at == 0 || at == side - 1;
        let turns_back =
            x == end_x && is_side(x, size.width()) || y == end_y && is_side(y, size.height());
        if turns_back && !water.cover[end].is_open_water() {
            let cause = format!(
                "runs back off the map at column {end_x}, row {end_y}, as the land there falls toward \
                 the edge: move it to a valley that leads inward"
            );
            return Err(ConfigError::new(format!("place.inflow[{index}].at"), cause));
        }
    }
    Ok(())
}

struct Rim<'a> {
    boundary: Boundary,
    elevation_m: &'a Raster<f32>,
    sea_level_m: f32,
}

impl Rim<'_> {
    /// The cell that takes the water of an inflow at a position. On the rim or just outside it, that
    /// is one cell in from the lowest point nearby.
    fn admit(&mut self, at: &[f64; 2]) -> Result<Cell, &'static str> {
        let size = self.elevation_m.size();
        let point = on_grid(size, at);
        let near = near_cells(size, point).filter(|&cell| self.boundary.edge(cell).is_some());
        let distance = |cell| (size.centre(cell) - point).length();
        let lowest =
            near.min_by(|&a, &b| self.lower(a, b).then(distance(a).total_cmp(&distance(b))));
        if let Some(entry) = lowest {
            self.close_valley(entry);
        }
        if self.is_inside(size.cell_at(point)) {
            return Ok(size.cell_at(point));
        }
        let entry = lowest.ok_or("lies where the heightmap has no data: move it onto land")?;
        let beside =
            Direction::SIDES_FIRST.into_iter().filter_map(|way| size.neighbour(entry, way));
        let inside = beside.filter(|&cell| self.is_inside(cell)).min_by(|&a, &b| self.lower(a, b));
        inside.ok_or("lies where the map is too narrow for a river: move it inward")
    }

    fn is_inside(&self, cell: Cell) -> bool {
        self.boundary.edge(cell).is_none() && !self.elevation_m[cell].is_nan()
    }

    fn lower(&self, a: Cell, b: Cell) -> std::cmp::Ordering {
        self.elevation_m[a].total_cmp(&self.elevation_m[b])
    }

    /// Walls the valley floor on both sides of `entry`, as far as a corner of the map.
    fn close_valley(&mut self, entry: Cell) {
        let (size, bed_m) = (self.elevation_m.size(), self.elevation_m[entry]);
        let reach = VALLEY_REACH * size.width().max(size.height()) as f32;
        let is_floor = |cell: Cell| {
            let ((x, y), (entry_x, entry_y)) = (size.xy(cell), size.xy(entry));
            let is_on_its_side = !size.is_edge(entry) || x == entry_x || y == entry_y;
            let height_m = self.elevation_m[cell];
            let is_open = match self.boundary.edge(cell) {
                Some(Edge::Outlet | Edge::Wall) => true,
                Some(Edge::Sea) => height_m > self.sea_level_m,
                _ => false,
            };
            is_open
                && is_on_its_side
                && (height_m - bed_m).abs() <= VALLEY_FLOOR_M
                && (size.centre(cell) - size.centre(entry)).length() <= reach
        };
        let (mut floor, mut front) = (FxHashSet::default(), vec![entry]);
        while let Some(cell) = front.pop() {
            if is_floor(cell) && floor.insert(cell) {
                front.extend(size.neighbours(cell).map(|(_, other)| other));
            }
        }
        floor.into_iter().for_each(|cell| self.boundary.set(cell, Edge::Wall));
    }
}

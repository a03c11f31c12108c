//! The current of wide rivers and lakes, solved from their depth and their discharge.
//!
//! By Manning's formula, the flow through a unit of width goes as depth^(5/3). So the flow is
//!
//! ```text
//! q = −K ∇φ,   ∇ · q = the water that is added,   K = depth^(5/3)
//! ```
//!
//! with nothing passing through a bank. This is the same flow as that of a stream function that is
//! constant along each bank, but islands, tributaries and evaporation need no special handling. It
//! has no eddies, is fastest over the deep line, and carries the whole discharge through any section.
//!
//! `sheet` finds the water and its K, `sources` what enters and leaves it, `mesh` the unknowns and
//! their equations, and `multigrid` solves those.

mod mesh;
mod multigrid;
mod sheet;
mod sources;

use super::{Cover, Hydraulics, Lake, Water};
use crate::grid::{Cell, Direction, Frame, Point, Raster, parallel, smoothstep};
use mesh::Mesh;
use sheet::Sheet;
use sources::Sources;

/// No water runs faster than this. The limit is met only where a bed could not be cut.
const FASTEST_MS: f32 = 15.0;
/// A narrow channel's direction and slope are taken over this many cells.
const CHANNEL_CELLS: usize = 3;
/// A cell by a bank is turned wholly if it has the first share of the greatest flow around it, and not
/// at all from the second on.
const KEPT_SHARES: [f32; 2] = [0.25, 0.7];
/// The rows that one task turns into velocities.
const BAND_ROWS: usize = 32;

/// The water's velocity, averaged over its depth. It is 0 on land, and NaN outside the map.
#[derive(Clone, Debug)]
pub struct Current {
    /// Toward the east.
    pub east_ms: Raster<f32>,
    /// Toward the north.
    pub north_ms: Raster<f32>,
}

impl Current {
    /// The current that a world stores: [`Self::of`], if some river is wider than a cell.
    pub fn solve(frame: &Frame, water: &Water, lakes: &[Lake]) -> Option<Self> {
        let has_wide_river = |y| water.cover.row(y).contains(&Cover::RiverSide);
        let is_needed = parallel::map(0..frame.size().height(), has_wide_river).contains(&true);
        is_needed.then(|| Self::of(frame, water, lakes))
    }

    /// The current in all wide rivers and lakes, and in the sea off the mouths of wide rivers. A
    /// narrower channel has the speed of its [`Hydraulics`], along its line.
    pub fn of(frame: &Frame, water: &Water, lakes: &[Lake]) -> Self {
        let size = frame.size();
        let in_row = |y| {
            let cells = (0..size.width()).map(move |x| size.cell(x, y));
            cells.filter(|&cell| {
                water.cover[cell].is_channel() || water.cover[cell] == Cover::RiverSide
            })
        };
        let flowing: Vec<_> = parallel::flat_map(0..size.height(), in_row);
        let sheet = Sheet::new(frame, water, &flowing);
        let sources = Sources::new(&sheet, &flowing, lakes);
        let mesh = Mesh::new(&sheet);
        let potential = mesh.solve(&sources);

        let blank =
            || water.cover.map(|cover| if cover == Cover::Outside { f32::NAN } else { 0.0 });
        let mut current = Self { east_ms: blank(), north_ms: blank() };
        let band_cells = BAND_ROWS * size.width();
        let east = current.east_ms.values_mut().chunks_mut(band_cells);
        let bands = east.zip(current.north_ms.values_mut().chunks_mut(band_cells));
        parallel::for_each(bands.enumerate(), |(band, (east_ms, north_ms))| {
            let rows = band * BAND_ROWS..size.height().min((band + 1) * BAND_ROWS);
            mesh.flows(&potential, rows, |cell, flow_m2s| {
                let through_rim_m2s = sources.through_rim_m2s(&sheet, cell);
                let velocity_ms = (flow_m2s + through_rim_m2s) * sheet.speed_per_flow(cell);
                let at = cell.index() - band * band_cells;
                [east_ms[at], north_ms[at]] = east_and_north(velocity_ms);
            });
        });
        let finished = |&cell: &Cell| match sheet.is_wet(cell) {
            true => Some((cell, current.along_bank(&sheet, cell)?)),
            false => Some((cell, along_channel(frame, water, cell))),
        };
        let finished: Vec<_> = parallel::flat_map(&flowing, finished);
        for (cell, velocity_ms) in finished {
            [current.east_ms[cell], current.north_ms[cell]] = east_and_north(velocity_ms);
        }
        current
    }

    /// The velocity in a cell beside a bank, turned to the flow around it. The shallows otherwise
    /// follow the corners of the cells, and point into the smooth bank that those stand for.
    fn along_bank(&self, sheet: &Sheet, cell: Cell) -> Option<Point> {
        let around = || sheet.frame.size().neighbours(cell).map(|(_, other)| other);
        let is_by_bank = |cell| sheet.frame.size().neighbours(cell).any(|it| !sheet.is_wet(it.1));
        // A brook has no other cells, and needs all of their flow to carry its discharge.
        if !is_by_bank(cell) || around().all(|other| !sheet.is_wet(other) || is_by_bank(other)) {
            return None;
        }
        let velocity_ms = |cell: Cell| Point::new(self.east_ms[cell], -self.north_ms[cell]);
        let flow_m2s = |cell| velocity_ms(cell) * sheet.depth_m(cell);
        let flows_m2s =
            || around().filter(|&other| sheet.is_wet(other)).chain([cell]).map(flow_m2s);
        let sum_m2s = flows_m2s().fold(Point::default(), |sum, flow| sum + flow);
        let most_m2s = flows_m2s().map(Point::length).fold(f32::MIN_POSITIVE, f32::max);
        let way = sum_m2s * (1.0 / sum_m2s.length().max(f32::MIN_POSITIVE));
        let kept = smoothstep(KEPT_SHARES[0], KEPT_SHARES[1], flow_m2s(cell).length() / most_m2s);
        Some((way * velocity_ms(cell).dot(way).max(0.0)).towards(velocity_ms(cell), kept))
    }
}

/// The components of a velocity that is given toward the east and the south.
fn east_and_north(velocity_ms: Point) -> [f32; 2] {
    let share = (FASTEST_MS / velocity_ms.length()).min(1.0);
    [velocity_ms.x * share + 0.0, 0.0 - velocity_ms.y * share]
}

/// The way to a neighbour of a cell in row `y`, in metres east and south.
fn offset_m(frame: &Frame, y: usize, direction: Direction) -> Point {
    let ([east_m, south_m], (dx, dy)) = (frame.row_cell_size_m(y), direction.offset());
    Point::new(dx as f32 * east_m as f32, dy as f32 * south_m as f32)
}

/// The velocity in a cell of a channel that is no wider than it.
fn along_channel(frame: &Frame, water: &Water, cell: Cell) -> Point {
    let y = frame.size().xy(cell).1;
    // On the rim, the water runs on as it came.
    let start = water.receiver[cell].map_or(water.largest_donor(cell), |_| Some(cell));
    let way = std::iter::successors(start, |&cell| water.downstream(cell)).take(CHANNEL_CELLS);
    let (mut ahead_m, mut fall_m) = (Point::default(), 0.0);
    for (from, direction) in way.filter_map(|cell| Some((cell, water.receiver[cell]?))) {
        ahead_m = ahead_m + offset_m(frame, y, direction);
        fall_m += water.surface_m[from] - water.surface_m[frame.size().step(from, direction)];
    }
    let slope = fall_m / ahead_m.length().max(f32::MIN_POSITIVE);
    ahead_m.unit() * Hydraulics::new(water.discharge_m3s[cell], slope).velocity_ms
}

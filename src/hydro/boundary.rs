//! What lies beyond the rim of a map: its edge, and every cell next to no-data.

use crate::grid::{Cell, Raster, parallel};

/// What lies beyond one cell of the rim.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Edge {
    /// More land, to which water may leave. Beside no-data it leaves only if it has no way on, so a
    /// river along the side of a clipped basin stays on the map.
    Outlet,
    /// Higher land. No water leaves here but the rain on the cell itself.
    Wall,
    /// The sea. It takes all water that arrives, and floods the low ground that is joined to the cell.
    Sea,
    /// More of a lake, whose level in metres is held from outside. It floods the lower ground that
    /// is joined to the cell.
    Level(f32),
    /// The other side of a planet. If any cell has this, the western and eastern columns are neighbours,
    /// as they are anyway on a grid that [wraps](crate::grid::Size::wraps).
    Wrap,
}

/// The level of the sea, and an [`Edge`] for each cell of the rim.
#[derive(Clone, Debug, PartialEq)]
pub struct Boundary {
    pub(super) sea_level_m: f32,
    /// In the order of the grid.
    pub(super) rim: Vec<(Cell, Edge)>,
    /// On a planet, one cell of each ocean.
    pub(super) oceans: Vec<Cell>,
}

impl Boundary {
    /// Asks `edge_at` about each cell of the rim. Heights are NaN where there is no data.
    pub fn new(
        elevation_m: &Raster<f32>,
        sea_level_m: f32,
        edge_at: impl Fn(Cell) -> Edge,
    ) -> Self {
        let rim = rim_cells(elevation_m).into_iter().map(|cell| (cell, edge_at(cell)));
        Self { sea_level_m, rim: rim.collect(), oceans: Vec::new() }
    }

    /// The boundary of a whole world, in which all low ground at the rim is sea.
    pub fn open(elevation_m: &Raster<f32>, sea_level_m: f32) -> Self {
        let edge_at =
            |cell| if elevation_m[cell] <= sea_level_m { Edge::Sea } else { Edge::Outlet };
        Self::new(elevation_m, sea_level_m, edge_at)
    }

    /// Each cell of the rim with its edge, in the order of the grid.
    pub fn edges(&self) -> &[(Cell, Edge)] {
        &self.rim
    }

    /// What lies beyond a cell, if it is on the rim.
    pub fn edge(&self, cell: Cell) -> Option<Edge> {
        Some(self.rim[self.position(cell)?].1)
    }

    /// Changes what lies beyond a cell. A cell that is not on the rim has no edge to change.
    pub fn set(&mut self, cell: Cell, edge: Edge) {
        if let Some(position) = self.position(cell) {
            self.rim[position].1 = edge;
        }
    }

    fn position(&self, cell: Cell) -> Option<usize> {
        self.rim.binary_search_by_key(&cell, |&(cell, _)| cell).ok()
    }
}

/// Water that enters a cell from outside the map, or from a spring.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Inflow {
    /// Where it enters.
    pub cell: Cell,
    /// How much enters.
    pub discharge_m3s: f32,
}

/// The cells that have a height and lie on the map's edge or next to no-data, in the order of the grid.
pub(super) fn rim_cells(height_m: &Raster<f32>) -> Vec<Cell> {
    let size = height_m.size();
    let has_no_data =
        |y| height_m.row(y).iter().fold(false, |found, height| found | height.is_nan());
    let has_no_data: Vec<bool> = parallel::map(0..size.height(), has_no_data);
    let is_rim = |&cell: &Cell| {
        !height_m[cell].is_nan() && (size.is_edge(cell) || is_beside_no_data(height_m, cell))
    };
    let in_row = |y: usize| {
        let is_plain =
            (1..size.height() - 1).contains(&y) && !has_no_data[y - 1..=y + 1].contains(&true);
        let columns = (0..size.width()).step_by(if is_plain { size.width() - 1 } else { 1 });
        columns.map(move |x| size.cell(x, y)).filter(is_rim)
    };
    parallel::flat_map(0..size.height(), in_row)
}

pub(super) fn is_beside_no_data(elevation_m: &Raster<f32>, cell: Cell) -> bool {
    elevation_m.size().neighbours(cell).any(|(_, other)| elevation_m[other].is_nan())
}

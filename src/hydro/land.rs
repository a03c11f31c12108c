//! The land as water sees it: heights, the sea, and the places where water enters and leaves.

use std::collections::BTreeMap;

use super::{Boundary, Cover, Edge, Inflow, sea, visited::Visited};
use crate::{
    grid::{Cell, Frame, Raster, Size},
    seed::Seed,
};

/// The height at which water meets a wall: above any land.
pub(super) const WALL_M: f32 = 1e9;

/// What a cell is to the water that reaches it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum CellKind {
    #[default]
    Inland,
    /// Next to no-data: water leaves here only if it cannot flow on within the map.
    BesideNoData,
    /// Under a [`HeldLake`].
    Lake,
    /// Under a river that is given: a surveyed one that is wider than a cell, or a parent's.
    River,
    /// On the rim: all water leaves here.
    Outlet,
    /// On the rim: no water comes here.
    Wall,
    Sea,
    NoData,
}

impl CellKind {
    /// Whether water moves on from here.
    #[inline]
    pub fn drains(self) -> bool {
        matches!(self, Self::Inland | Self::BesideNoData | Self::Lake | Self::River)
    }

    /// Whether rain runs off it.
    #[inline]
    pub fn is_land(self) -> bool {
        !matches!(self, Self::Sea | Self::NoData)
    }
}

/// A lake whose level is given.
#[derive(Clone, Debug)]
pub(super) struct HeldLake {
    pub level_m: f32,
    /// Its cells, each with the height of its bed.
    pub bed: Vec<(Cell, f32)>,
    /// Lake or salt pan, if it is known to have no outlet.
    pub closed_as: Option<Cover>,
}

impl HeldLake {
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        self.bed.iter().map(|&(cell, _)| cell)
    }
}

/// A cell of a river that is wider than a cell.
#[derive(Clone, Copy, Debug)]
pub(super) struct RiverCell {
    pub cell: Cell,
    /// Its distance from the bank, in cells.
    pub offshore: f32,
    pub bed_m: f32,
}

/// A heightmap within its boundary, ready for [`run`](super::run).
#[derive(Clone, Debug)]
pub struct Land<'a> {
    pub(crate) frame: &'a Frame,
    /// The heights before any carving.
    pub(crate) elevation_m: &'a Raster<f32>,
    pub(crate) sea_level_m: f32,
    /// The ground as carved so far, but the level of the sea and of held lakes, and walls raised.
    pub(crate) height_m: Raster<f32>,
    pub(crate) kind: Raster<CellKind>,
    /// In the order of the grid, with no cell twice.
    pub(super) inflows: Vec<Inflow>,
    pub(super) walls: Vec<Cell>,
    pub(super) held_lakes: Vec<HeldLake>,
    /// In the order of the grid.
    pub(super) wide_rivers: Vec<RiverCell>,
    /// If the heights are rounded into terraces, the seed of the bends that streams take across them.
    pub(super) terrace_seed: Option<Seed>,
    /// Whether this is part of a larger land.
    pub(super) is_part: bool,
    /// Whether carving slopes the sides of its cuts.
    pub(super) has_gorges: bool,
    /// Whether ground below sea level can drain, as a polder that reaches the rim does.
    pub(super) has_low_outlet: bool,
    /// Shallower hollows silt up, however wide they are.
    pub(super) least_lake_depth_m: f32,
}

impl<'a> Land<'a> {
    /// A whole world, whose sea is the ground at or below its level that is joined to the rim.
    /// Heights must be finite, or NaN for no-data.
    ///
    /// # Panics
    /// If the frame and the heights differ in size.
    pub fn new(frame: &'a Frame, elevation_m: &'a Raster<f32>, sea_level_m: f32) -> Self {
        Self::within(frame, elevation_m, &Boundary::open(elevation_m, sea_level_m))
    }

    /// Land within a boundary that was made for these heights. Where walls enclose land, the lowest
    /// cell of them is an outlet.
    ///
    /// # Panics
    /// If the frame and the heights differ in size.
    pub fn within(frame: &'a Frame, elevation_m: &'a Raster<f32>, boundary: &Boundary) -> Self {
        assert_eq!(frame.size(), elevation_m.size());
        let (kind, sea_level_m) = (classify_cells(elevation_m, boundary), boundary.sea_level_m);
        // Adding zero makes -0 the same height as +0 when bits are compared.
        let height_m =
            kind.zip_map(
                elevation_m,
                |kind, m| if kind == CellKind::Sea { sea_level_m } else { m + 0.0 },
            );
        let mut land = Self::from_kinds(frame, elevation_m, sea_level_m, height_m, kind);
        let mut visited = Visited::new(land.size());
        for &(cell, edge) in boundary.edges() {
            match (land.kind[cell], edge) {
                (CellKind::Wall, _) => land.raise_wall(cell),
                (CellKind::Sea, _) => {}
                (_, Edge::Level(level_m)) => land.hold_level(cell, level_m, &mut visited),
                _ => land.has_low_outlet |= elevation_m[cell] <= sea_level_m,
            }
        }
        land
    }

    pub(super) fn from_kinds(
        frame: &'a Frame,
        elevation_m: &'a Raster<f32>,
        sea_level_m: f32,
        height_m: Raster<f32>,
        kind: Raster<CellKind>,
    ) -> Self {
        Self {
            frame,
            elevation_m,
            sea_level_m,
            height_m,
            kind,
            inflows: Vec::new(),
            walls: Vec::new(),
            held_lakes: Vec::new(),
            wide_rivers: Vec::new(),
            terrace_seed: None,
            is_part: false,
            has_gorges: false,
            has_low_outlet: false,
            least_lake_depth_m: 0.0,
        }
    }

    /// Adds water from outside. What enters on the rim leaves there at once, and so a river that
    /// enters the map starts a cell further in. Inflows on no-data are left out.
    #[must_use]
    pub fn with_inflows(mut self, inflows: &[Inflow]) -> Self {
        let mut by_cell = BTreeMap::new();
        for inflow in self.inflows.iter().chain(inflows) {
            if self.kind[inflow.cell] != CellKind::NoData && inflow.discharge_m3s > 0.0 {
                *by_cell.entry(inflow.cell).or_insert(0.0) += inflow.discharge_m3s;
            }
        }
        let inflow = |(cell, discharge_m3s)| Inflow { cell, discharge_m3s };
        self.inflows = by_cell.into_iter().map(inflow).collect();
        self
    }

    /// The same land, with these inflows in place of its own.
    pub(crate) fn with_only_inflows(self, inflows: &[Inflow]) -> Self {
        Self { inflows: Vec::new(), ..self }.with_inflows(inflows)
    }

    /// Takes the land for a part of a real one. Nothing is known of the ground beyond its rim, so no
    /// exit is cut through that, and no stream is turned back up its valley at an embankment.
    #[must_use]
    pub fn into_part(self) -> Self {
        Self { is_part: true, ..self }
    }

    /// Takes level ground for the terraces that rounded heights make of a slope. Streams then gather
    /// and wind across it, as they would on the land that was rounded.
    #[must_use]
    pub fn with_terraces(self, seed: Seed) -> Self {
        Self { terrace_seed: Some(seed), ..self }
    }

    /// Keeps carving out of the cells of given rivers, so that no cut across one can capture it.
    #[must_use]
    pub(crate) fn with_fixed_rivers(mut self, cells: impl Iterator<Item = Cell>) -> Self {
        for cell in cells {
            if self.kind[cell] == CellKind::Inland {
                self.kind[cell] = CellKind::River;
            }
        }
        self
    }

    /// Lets every hollow silt up that is shallower than this, unless it holds a given lake.
    #[must_use]
    pub(crate) fn with_least_lake_depth(self, least_lake_depth_m: f32) -> Self {
        Self { least_lake_depth_m, ..self }
    }

    /// Which cells are sea.
    pub fn sea(&self) -> Raster<bool> {
        self.kind.map(|kind| kind == CellKind::Sea)
    }

    /// The area that is neither sea nor no-data.
    pub fn area_m2(&self) -> f64 {
        area_m2(self.frame, &self.kind)
    }

    pub(crate) fn is_sea(&self, cell: Cell) -> bool {
        self.kind[cell] == CellKind::Sea
    }

    /// The size of the grid, which wraps if the boundary does.
    #[inline]
    pub(crate) fn size(&self) -> Size {
        self.kind.size()
    }

    pub(super) fn raise_wall(&mut self, cell: Cell) {
        (self.kind[cell], self.height_m[cell]) = (CellKind::Wall, WALL_M);
        self.walls.push(cell);
    }

    /// Whether a depression may be cut open or silt up. One that dips to sea level holds a lake
    /// instead, unless all the land around it is as low and drains.
    #[inline]
    pub(super) fn may_stay_dry(&self, lowest_m: f32, spill_m: f32) -> bool {
        lowest_m > self.sea_level_m || self.has_low_outlet && spill_m <= self.sea_level_m
    }
}

impl Boundary {
    /// The area of the heights within it that is neither sea nor no-data.
    pub fn land_area_m2(&self, frame: &Frame, elevation_m: &Raster<f32>) -> f64 {
        area_m2(frame, &classify_cells(elevation_m, self))
    }
}

fn area_m2(frame: &Frame, kind: &Raster<CellKind>) -> f64 {
    let cells = |y| kind.row(y).iter().filter(|kind| kind.is_land()).count();
    (0..kind.size().height()).map(|y| cells(y) as f64 * frame.row_cell_area_m2(y)).sum()
}

/// Where no-data narrows the map, walls may seal a part of it off. Each such pocket gets its lowest
/// wall for an outlet.
fn open_pockets(elevation_m: &Raster<f32>, rim: &[(Cell, Edge)], kind: &mut Raster<CellKind>) {
    let size = kind.size();
    let walls: Vec<_> =
        rim.iter().map(|it| it.0).filter(|&it| kind[it] == CellKind::Wall).collect();
    if walls.is_empty() || rim.iter().all(|&(cell, _)| size.is_edge(cell)) {
        return;
    }
    let mut visited = Visited::new(size);
    let beside = |&cell: &Cell| size.neighbours(cell).map(|(_, other)| other);
    for start in walls.iter().flat_map(beside) {
        if kind[start] != CellKind::Inland {
            continue;
        }
        let pocket = visited.region(size, start, |cell| kind[cell] == CellKind::Inland);
        let border = || pocket.iter().flat_map(beside).filter(|&it| kind[it] != CellKind::Inland);
        if border().all(|cell| kind[cell] == CellKind::Wall)
            && let Some(lowest) =
                border().min_by(|&a, &b| elevation_m[a].total_cmp(&elevation_m[b]))
        {
            kind[lowest] = CellKind::Outlet;
        }
    }
}

fn classify_cells(elevation_m: &Raster<f32>, boundary: &Boundary) -> Raster<CellKind> {
    let rim = boundary.edges();
    let wraps = elevation_m.size().wraps() || rim.iter().any(|&(_, edge)| edge == Edge::Wrap);
    let size = elevation_m.size().wrapping(wraps);
    let kind = elevation_m.map(|m| if m.is_nan() { CellKind::NoData } else { CellKind::Inland });
    let mut kind = kind.wrapping(wraps);
    for &(cell, edge) in rim {
        let is_no_data = |(_, other): (_, Cell)| elevation_m[other].is_nan();
        kind[cell] = match edge {
            _ if !size.is_edge(cell) && !size.neighbours(cell).any(is_no_data) => CellKind::Inland,
            Edge::Wall => CellKind::Wall,
            _ if edge == Edge::Sea || size.is_edge(cell) => CellKind::Outlet,
            _ => CellKind::BesideNoData,
        };
    }
    let Boundary { oceans, sea_level_m, .. } = boundary;
    let cells = || rim.iter().map(|&(cell, _)| cell);
    if !oceans.is_empty() {
        sea::spread(elevation_m, *sea_level_m, oceans.clone(), &mut kind, CellKind::Sea);
    } else if cells().all(|cell| matches!(kind[cell], CellKind::Wall | CellKind::Inland)) {
        let walls = cells().filter(|&cell| kind[cell] == CellKind::Wall);
        if let Some(lowest) = walls.min_by(|&a, &b| elevation_m[a].total_cmp(&elevation_m[b])) {
            kind[lowest] = CellKind::Outlet;
        }
    }
    open_pockets(elevation_m, rim, &mut kind);
    let is_shore =
        |&&(cell, edge): &&(Cell, Edge)| edge == Edge::Sea && kind[cell] == CellKind::Outlet;
    let shores: Vec<_> = rim.iter().filter(is_shore).map(|&(cell, _)| cell).collect();
    if !shores.is_empty() {
        sea::spread(elevation_m, *sea_level_m, shores, &mut kind, CellKind::Sea);
    }
    kind
}

//! The layers that the hydrology makes.

use super::Inflow;
use crate::grid::{Cell, Direction, Raster};

/// What covers a cell. The numbers are those of `layers/water.tif`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(u8)]
pub enum Cover {
    /// Dry ground.
    #[default]
    Land = 0,
    /// A channel with at least a stream's discharge.
    Stream = 1,
    /// A channel with at least a river's discharge.
    River = 2,
    /// A fresh or salt lake.
    Lake = 3,
    /// The sea.
    Sea = 4,
    /// The floor of a closed basin that is dry most of the year.
    SaltPan = 5,
    /// The rest of a river that is wider than a cell. Its line of stream or river cells carries its
    /// discharge.
    RiverSide = 6,
    /// No data: not part of the map.
    Outside = 255,
}

impl Cover {
    /// The cover with this number, if there is one.
    pub fn from_code(code: u8) -> Option<Self> {
        use Cover::*;
        [Land, Stream, River, Lake, Sea, SaltPan, RiverSide, Outside]
            .into_iter()
            .find(|&c| c as u8 == code)
    }

    /// Whether this is a stream or a river.
    #[inline]
    pub fn is_channel(self) -> bool {
        matches!(self, Self::Stream | Self::River)
    }

    /// Whether water stands above the ground: a lake, the sea, or a wide river beside its line.
    #[inline]
    pub fn is_open_water(self) -> bool {
        matches!(self, Self::Lake | Self::Sea | Self::RiverSide)
    }

    /// Whether this is on the map, and not under open water.
    #[inline]
    pub(crate) fn is_land(self) -> bool {
        !self.is_open_water() && self != Self::Outside
    }
}

/// Where the water is and where it goes. Lakes and rivers are derived from these layers alone.
#[derive(Clone, Debug)]
pub struct Water {
    /// The land after carving and silting; the bed under water.
    pub ground_m: Raster<f32>,
    /// The water level on lakes, sea and wide rivers, and the ground elsewhere.
    pub surface_m: Raster<f32>,
    /// The net water that a cell adds in a year: negative where a lake loses, 0 at sea.
    pub runoff_mm: Raster<f32>,
    /// The flow through a cell. At sea, what the land delivers; in a lake, the lake's outflow.
    pub discharge_m3s: Raster<f32>,
    /// The neighbour that takes the largest share of a cell's water.
    pub receiver: Raster<Option<Direction>>,
    /// What covers each cell.
    pub cover: Raster<Cover>,
    /// The water that enters from outside the map or from springs, in the order of the grid.
    pub inflows: Vec<Inflow>,
}

impl Water {
    /// The water of a planet, turned so that it starts at another column.
    pub(crate) fn turned(mut self, first_column: usize) -> Self {
        let size = self.cover.size();
        for inflow in &mut self.inflows {
            let (x, y) = size.xy(inflow.cell);
            inflow.cell = size.cell(size.column(x as isize - first_column as isize), y);
        }
        self.inflows.sort_by_key(|inflow| inflow.cell);
        Self {
            ground_m: self.ground_m.turned(first_column),
            surface_m: self.surface_m.turned(first_column),
            runoff_mm: self.runoff_mm.turned(first_column),
            discharge_m3s: self.discharge_m3s.turned(first_column),
            receiver: self.receiver.turned(first_column),
            cover: self.cover.turned(first_column),
            inflows: self.inflows,
        }
    }

    /// What enters a cell from outside the map or from a spring.
    pub fn inflow_m3s(&self, cell: Cell) -> f32 {
        let found = self.inflows.binary_search_by_key(&cell, |inflow| inflow.cell);
        found.map_or(0.0, |index| self.inflows[index].discharge_m3s)
    }

    /// Whether water stands over a cell's ground: open water, or the line of a wide river.
    #[inline]
    pub fn is_submerged(&self, cell: Cell) -> bool {
        let cover = self.cover[cell];
        cover.is_open_water() || cover.is_channel() && self.ground_m[cell] < self.surface_m[cell]
    }

    /// Whether a cell is part of a river that is wider than a cell, on its line or beside it.
    #[inline]
    pub fn is_wide_river(&self, cell: Cell) -> bool {
        let cover = self.cover[cell];
        cover == Cover::RiverSide
            || cover.is_channel() && self.surface_m[cell] > self.ground_m[cell]
    }

    /// The neighbours whose receiver is this cell.
    #[inline]
    pub(super) fn donors(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        let beside = self.cover.size().neighbours(cell);
        beside.filter(|&(way, other)| self.receiver[other] == Some(way.opposite())).map(|it| it.1)
    }

    /// The donor with the greatest discharge.
    pub(crate) fn largest_donor(&self, cell: Cell) -> Option<Cell> {
        self.donors(cell).max_by_key(|&donor| self.discharge_m3s[donor].to_bits())
    }

    /// The cell that takes most of this cell's water.
    #[inline]
    pub fn downstream(&self, cell: Cell) -> Option<Cell> {
        self.cover.size().neighbour(cell, self.receiver[cell]?)
    }
}

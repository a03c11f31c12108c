//! The basin graph: which pit each cell drains to, and how the pits fill into one another.

pub(crate) mod descent;
mod flats;
pub(crate) mod hierarchy;
pub(super) mod joins;
pub(crate) mod labels;
pub(super) mod passes;
#[cfg(test)]
mod reference;
mod update;

use super::{Land, land::CellKind};
use crate::grid::{Cell, Direction, Raster};
use descent::Descent;
pub(super) use flats::drain_flats;
use hierarchy::Hierarchy;
use labels::BasinId;
use passes::Crossing;
pub(super) use passes::sortable;

/// The drainage of the land as it stands, with nothing flooded.
pub(crate) struct Basins {
    /// Each cell's flow direction. Pits and outlets have none.
    pub receiver: Raster<Option<Direction>>,
    pub label: Raster<BasinId>,
    /// By basin: its lowest cell, in the order of the grid. The entry for the outside means
    /// nothing.
    pub pit: Vec<Cell>,
    /// From low to high.
    crossings: Vec<Crossing>,
    pub hierarchy: Hierarchy,
}

impl Basins {
    /// The basins of the land, by steepest descent.
    pub fn of(land: &Land) -> Self {
        Self::from_receivers(land, Descent::of(land, &land.height_m).steepest)
    }

    /// The basins of the land, given a lower receiver for each cell that drains and has a lower neighbour.
    pub fn from_receivers(land: &Land, mut receiver: Raster<Option<Direction>>) -> Self {
        let mut pit = vec![Cell::new(0)];
        pit.extend(drain_flats(land, &mut receiver));
        let label = labels::label(&receiver, &pit);
        let crossings = passes::lowest_first(land, &label);
        let hierarchy = joins::hierarchy(land, &pit, &crossings);
        Self { receiver, label, pit, crossings, hierarchy }
    }
}

/// Reverses the flow path from each pass down to its pit, so that the basin drains over the pass.
///
/// `exits` is by basin, which is about the order of the grid: one pass's cells are near the last's.
pub(crate) fn open_passes(
    land: &Land,
    receiver: &mut Raster<Option<Direction>>,
    exits: &[Option<Exit>],
) {
    let size = land.size();
    for &(from, direction) in exits.iter().flatten() {
        let leaves_map = land.kind[size.step(from, direction)] == CellKind::NoData;
        let (mut cell, mut onward) = (from, (!leaves_map).then_some(direction));
        while let Some(down) = std::mem::replace(&mut receiver[cell], onward) {
            (cell, onward) = (size.step(cell, down), Some(down.opposite()));
        }
    }
}

/// The last cell of a basin, and the direction out of it.
pub(crate) type Exit = (Cell, Direction);

//! The parent's lakes on the cells of a window.

use std::borrow::Cow;

use super::shores::Body;
use crate::{
    climate::Climate,
    grid::{Cell, Raster},
    hydro::{Lake, LakeId, LakeKind, Visited},
    world::World,
};

/// A closed lake may evaporate this many times what its climate says. Its finer shore and rivers
/// never balance as the parent's did, and it would otherwise rise. It loses only what it gets.
const SPARE_EVAPORATION: f32 = 2.0;

/// One joined sheet of a lake. The window's rim may cut a lake into several.
pub(super) struct Sheet {
    /// The parent's lake.
    pub lake: LakeId,
    pub kind: LakeKind,
    /// In the order of the grid.
    pub cells: Vec<Cell>,
    pub is_cut: bool,
}

impl Sheet {
    pub fn holds(&self, cell: Cell) -> bool {
        self.cells.binary_search(&cell).is_ok()
    }

    pub fn is_fresh(&self) -> bool {
        matches!(self.kind, LakeKind::Fresh { .. })
    }
}

pub(super) struct Lakes(pub Vec<Sheet>);

impl Lakes {
    pub fn find(parent: &World, body: &Raster<Body>) -> Self {
        let (size, mut visited) = (body.size(), Visited::new(body.size()));
        let sheet = |start: Cell| {
            let lake = body[start].lake()?;
            let mut cells = visited.region(size, start, |cell| body[cell] == body[start]).to_vec();
            cells.sort_unstable();
            let is_cut = cells.iter().any(|&cell| size.is_edge(cell));
            (!cells.is_empty()).then(|| Sheet {
                lake,
                kind: parent.lakes[lake.0].kind,
                cells,
                is_cut,
            })
        };
        Self(size.cells().filter_map(sheet).collect())
    }

    /// Whether no other sheet of the same lake is larger.
    pub fn is_largest(&self, sheet: &Sheet) -> bool {
        self.0
            .iter()
            .all(|other| other.lake != sheet.lake || other.cells.len() <= sheet.cells.len())
    }

    /// Puts the water's level in place of the bed, in each lake that the parent's heightmap shows so.
    pub fn show_as_surveyed(&self, parent: &World, world: &mut World) {
        let max_depth_m = world.config.carve.max_depth_m as f32;
        for sheet in &self.0 {
            let Lake { cells, level_m, .. } = &parent.lakes[sheet.lake.0];
            if parent.is_surveyed_water(cells[cells.len() / 2]) {
                for &cell in &sheet.cells {
                    world.elevation_m[cell] = level_m.min(world.water.ground_m[cell] + max_depth_m);
                }
            }
        }
    }

    /// The evaporation that the hydrology is given.
    pub fn evaporation_mm<'a>(&self, climate: &'a Climate) -> Cow<'a, Raster<f32>> {
        let mut evaporation_mm = Cow::Borrowed(&climate.evaporation_mm);
        let closed = self.0.iter().filter(|sheet| !sheet.is_fresh() && !sheet.is_cut);
        for &cell in closed.flat_map(|sheet| &sheet.cells) {
            let loss_mm = (climate.evaporation_mm[cell] - climate.rain_mm[cell]).max(0.0);
            evaporation_mm.to_mut()[cell] = climate.rain_mm[cell] + SPARE_EVAPORATION * loss_mm;
        }
        evaporation_mm
    }
}

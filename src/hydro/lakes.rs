//! Lakes and salt pans, as read from the layers.

use super::{Cover, Water, YEAR_S};
use crate::grid::{Cell, Frame, Joined, parallel, patches};

/// A lake's place in the world's list of lakes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LakeId(pub usize);

/// How a lake loses its water.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LakeKind {
    /// It spills.
    Fresh {
        /// The first dry cell past the shore, or the lake's own cell from which it runs off the map.
        outlet: Cell,
    },
    /// It evaporates all that it gets.
    Salt,
    /// It evaporates all that it gets, and is dry most of the year.
    SaltPan,
}

/// One connected sheet of inland water, or one salt pan.
#[derive(Clone, Debug, PartialEq)]
pub struct Lake {
    /// How it loses its water.
    pub kind: LakeKind,
    /// Its cells, in index order. They are joined by sides or corners.
    pub cells: Vec<Cell>,
    /// The height of its surface.
    pub level_m: f32,
    /// The depth at its deepest.
    pub depth_m: f32,
    /// The area of its surface.
    pub area_km2: f64,
    /// What the land delivers to it.
    pub inflow_m3s: f64,
    /// What leaves by its outlet.
    pub outflow_m3s: f64,
}

/// The lakes and salt pans of layers that keep the water laws, largest first.
pub fn find_lakes(frame: &Frame, water: &Water) -> Vec<Lake> {
    let sheets = [Cover::Lake, Cover::SaltPan]
        .map(|cover| patches(&water.cover.map(|it| it == cover), Joined::AsNeighbours));
    let mut lakes = parallel::map_owned(sheets.into_iter().flatten(), |sheet| {
        measure(frame, water, sheet.cells().collect())
    });
    lakes.sort_unstable_by(|a, b| {
        b.area_km2.total_cmp(&a.area_km2).then(a.cells[0].cmp(&b.cells[0]))
    });
    lakes
}

fn measure(frame: &Frame, water: &Water, cells: Vec<Cell>) -> Lake {
    let (cover, level_m) = (water.cover[cells[0]], water.surface_m[cells[0]]);
    let mut exits = cells.iter().filter_map(|&cell| water.downstream(cell));
    let kind = match exits.find(|&next| water.cover[next] != cover) {
        Some(outlet) => LakeKind::Fresh { outlet },
        None if cover == Cover::Lake => {
            // Only a lake that spills has receivers, and these end on the rim.
            let mut ends = cells.iter().filter_map(|&cell| water.downstream(cell));
            let outlet = ends.find(|&cell| water.receiver[cell].is_none());
            outlet.map_or(LakeKind::Salt, |outlet| LakeKind::Fresh { outlet })
        }
        None => LakeKind::SaltPan,
    };
    let (mut area_m2, mut gain_m3s, mut depth_m) = (0.0, 0.0, 0.0_f32);
    for &cell in &cells {
        let cell_m2 = frame.cell_area_m2(cell);
        area_m2 += cell_m2;
        gain_m3s += f64::from(water.runoff_mm[cell]) / 1000.0 / YEAR_S * cell_m2;
        depth_m = depth_m.max(level_m - water.ground_m[cell]);
    }
    let outflow_m3s = f64::from(water.discharge_m3s[cells[0]]);
    let inflow_m3s = (outflow_m3s - gain_m3s).max(0.0);
    Lake { kind, cells, level_m, depth_m, area_km2: area_m2 / 1e6, inflow_m3s, outflow_m3s }
}

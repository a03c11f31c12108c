//! Lakes and salt pans, as read from the layers.

use super::{Cover, Water, YEAR_S, visited::Visited};
use crate::grid::{Cell, Frame};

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
    let size = water.cover.size();
    let mut visited = Visited::new(size);
    let mut lakes = Vec::new();
    for start in
        size.cells().filter(|&cell| matches!(water.cover[cell], Cover::Lake | Cover::SaltPan))
    {
        let mut cells =
            visited.region(size, start, |cell| water.cover[cell] == water.cover[start]).to_vec();
        if !cells.is_empty() {
            cells.sort_unstable();
            lakes.push(measure(frame, water, cells));
        }
    }
    lakes.sort_by(|a, b| b.area_km2.total_cmp(&a.area_km2));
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

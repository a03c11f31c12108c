//! Silts up the ponds that a wide river would sweep away.
//!
//! A silted pond keeps its level and its receivers, so the water crosses it as it did.

use rustc_hash::FxHashSet;

use super::Site;
use crate::{
    grid::{Cell, Point},
    hydro::{Cover, Hydraulics, visited::small_region},
};

/// A lake of more square widths than this is never part of the river that runs through it.
const LARGEST_ON_LINE: f32 = 40.0;
/// A pond beside a river is lost to it if it has fewer square widths than this.
const LARGEST_BESIDE: f32 = 4.0;

/// Makes river of each lake that is narrower than the river through it, and adds the cells of that
/// river to `wide`.
pub(super) fn run_through(site: &mut Site, wide: &mut Vec<Cell>) {
    for &outlet in wide.iter() {
        let is_lake = |cell: &Cell| site.water.cover[*cell] == Cover::Lake;
        for last in site.water.donors(outlet).filter(is_lake).collect::<Vec<_>>() {
            let width_m = Hydraulics::width_m(site.water.discharge_m3s[last]);
            if let Some(pond) = Pond::at(site, last, LARGEST_ON_LINE * width_m * width_m)
                && pond.area_m2(site) < width_m * pond.length_m(site)
            {
                pond.silt(site);
            }
        }
    }
    let water = &mut *site.water;
    wide.sort_by_key(|&cell| std::cmp::Reverse(water.discharge_m3s[cell].to_bits()));
    for inlet in 0..wide.len() {
        let (mut cell, m3s) = (wide[inlet], water.discharge_m3s[wide[inlet]]);
        while let Some(next) = water.downstream(cell).filter(|&it| water.cover[it] == Cover::Land) {
            (water.cover[next], water.discharge_m3s[next]) = (Cover::River, m3s);
            wide.push(next);
            cell = next;
        }
    }
}

/// Silts up the small ponds that these cells of lake belong to, beside a river of some width.
pub(super) fn sweep_away(site: &mut Site, cells: Vec<(Cell, f32)>) {
    let mut kept = FxHashSet::default();
    for (cell, width_m) in cells {
        // Lakes at one level are tried once, as a large one may touch the river in many cells.
        let level = site.water.surface_m[cell].to_bits();
        if site.water.cover[cell] == Cover::Lake && !kept.contains(&level) {
            match Pond::at(site, cell, LARGEST_BESIDE * width_m * width_m) {
                Some(pond) if pond.is_fed_by_less_than(site, width_m) => pond.silt(site),
                _ => _ = kept.insert(level),
            }
        }
    }
}

/// A small fresh lake that does not touch the rim.
struct Pond {
    cells: Vec<Cell>,
    outlet: Cell,
}

impl Pond {
    fn at(site: &Site, start: Cell, most_m2: f32) -> Option<Self> {
        let (water, size) = (&*site.water, site.frame.size());
        let most_cells = (f64::from(most_m2) / site.frame.cell_area_m2(start)) as usize;
        let is_lake = |cell: Cell| water.cover[cell] == Cover::Lake;
        let cells = small_region(size, start, most_cells, is_lake);
        if cells.len() > most_cells || cells.iter().any(|&cell| size.is_edge(cell)) {
            return None;
        }
        let outlet =
            cells.iter().filter_map(|&cell| water.downstream(cell)).find(|&it| !is_lake(it))?;
        Some(Self { cells, outlet })
    }

    fn area_m2(&self, site: &Site) -> f32 {
        self.cells.len() as f32 * site.frame.cell_area_m2(self.outlet) as f32
    }

    /// The diagonal of the box around it.
    fn length_m(&self, site: &Site) -> f32 {
        let span = |along: fn(Point) -> f32| {
            let positions = self.cells.iter().map(|&cell| along(site.centre(cell)));
            positions.clone().fold(f32::MIN, f32::max) - positions.fold(f32::MAX, f32::min)
        };
        Point::new(span(|at| at.x), span(|at| at.y)).length() + site.cell_m()
    }

    /// Whether it is not the lake that a river of this width runs into or out of.
    fn is_fed_by_less_than(&self, site: &Site, width_m: f32) -> bool {
        let m3s = site.water.discharge_m3s[self.cells[0]];
        m3s < Hydraulics::least_wide_m3s(site.frame) && Hydraulics::width_m(m3s) < width_m / 2.0
    }

    fn silt(self, site: &mut Site) {
        let water = &mut *site.water;
        let land_runoff_mm = water.runoff_mm[self.outlet].max(0.0);
        for &cell in &self.cells {
            (water.cover[cell], water.ground_m[cell]) = (Cover::Land, water.surface_m[cell]);
            (water.runoff_mm[cell], water.discharge_m3s[cell]) = (land_runoff_mm, 0.0);
        }
        site.changed.extend(self.cells);
    }
}

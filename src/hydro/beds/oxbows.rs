//! Fills the bends that a river has abandoned with water.

use rustc_hash::FxHashSet;

use super::{
    Site,
    axis::{Axis, AxisPoint},
    corridor::Corridor,
    profile::Stage,
    routing,
    sections::{self, Section},
};
use crate::{
    grid::{Cell, Direction},
    hydro::{Cover, Hydraulics, cell_index::CellIndex},
};

/// An oxbow has silted up to this share of its river's width and depth, and to nothing at its ends.
const LEFT_SHARE: f32 = 0.8;
/// A narrower one, in cells, would fall into pieces.
const LEAST_WIDTH_CELLS: f32 = 3.0;

/// Makes a lake along an axis, at the level of the lowest ground around it. There is none if it would
/// touch other water or the rim, lie too deep, or be smaller than a lake may be.
pub(super) fn fill(site: &mut Site, axis: &Axis, index: &mut CellIndex) {
    if axis.points[0].width_m < LEAST_WIDTH_CELLS * site.cell_m() {
        return;
    }
    // The outline does not depend on the level, and the level follows from the outline.
    let outline = Corridor::of(site, None, sections(site, axis, f32::MAX.sqrt()), index);
    let wet = outline.index.cells().iter().zip(&outline.targets).filter(|it| it.1.depth_m > 0.0);
    let (cells, depths_m): (Vec<_>, Vec<_>) = wet.map(|(&cell, it)| (cell, it.depth_m)).unzip();
    let Some(outlet) = outlet(site, &cells) else { return };
    let level_m = site.water.surface_m[outlet];
    let is_too_deep = |(&cell, depth_m): (&Cell, &f32)| {
        site.elevation_m[cell] - (level_m - depth_m) > site.max_depth_m()
    };
    let area_km2 = cells.len() as f64 * site.frame.cell_area_m2(outlet) / 1e6;
    if cells.iter().zip(&depths_m).any(is_too_deep)
        || area_km2 < site.settings.hydrology.min_lake_km2
        || level_m <= site.settings.sea_level_m
    {
        return;
    }
    let Some(receivers) = receivers(site, &cells, outlet) else { return };

    let mut banks = Corridor::of(site, None, sections(site, axis, level_m), index);
    let water = &mut *site.water;
    for (&cell, depth_m) in cells.iter().zip(depths_m) {
        (water.surface_m[cell], water.ground_m[cell]) = (level_m, level_m - depth_m);
        water.cover[cell] = Cover::Lake;
    }
    receivers.into_iter().for_each(|(cell, direction)| water.receiver[cell] = Some(direction));
    for (&cell, target) in banks.index.cells().iter().zip(&mut banks.targets) {
        (target.surface_m, target.depth_m) = (target.surface_m.min(water.surface_m[cell]), 0.0);
    }
    site.changed.extend(&cells);
    routing::lay_shores(site, cells[0], banks);
}

fn sections(site: &Site, axis: &Axis, level_m: f32) -> Vec<Section> {
    let last = (axis.points.len() - 1) as f32;
    let section = |(index, point): (usize, &AxisPoint)| {
        let left = LEFT_SHARE * (1.0 - (2.0 * index as f32 / last - 1.0).powi(2)).sqrt();
        let depth_m = left * Hydraulics::new(point.discharge_m3s, 0.0).depth_m;
        Section {
            at: point.at,
            right: point.right,
            width_m: point.width_m,
            stage: Stage { level_m, fall_m: 0.0, floor_m: level_m, depth_m },
            depth_m,
            bend: 0.0,
            half_m: [(left * point.width_m / 2.0).max(site.cell_m()); 2],
            bank_m: [0.0; 2],
        }
    };
    sections::with_banks(site, axis, axis.points.iter().enumerate().map(section).collect())
}

/// The lowest cell around these, from which no water comes back. All must be dry and off the rim.
fn outlet(site: &Site, cells: &[Cell]) -> Option<Cell> {
    let (water, size) = (&*site.water, site.frame.size());
    let around = || cells.iter().flat_map(|&cell| size.neighbours(cell)).map(|(_, cell)| cell);
    if !around().all(|cell| site.is_dry(cell) && water.receiver[cell].is_some()) {
        return None;
    }
    let lowest = around().min_by(|&a, &b| water.surface_m[a].total_cmp(&water.surface_m[b]))?;
    let inside: FxHashSet<_> = cells.iter().copied().collect();
    let last_inside = routing::level_way(water, lowest).filter(|cell| inside.contains(cell)).last();
    last_inside.map_or(Some(lowest), |cell| water.downstream(cell))
}

/// A receiver for each cell of a lake, such that one of them spills. None if they are not all joined.
fn receivers(site: &Site, cells: &[Cell], outlet: Cell) -> Option<Vec<(Cell, Direction)>> {
    let size = site.frame.size();
    let mut left: FxHashSet<_> = cells.iter().copied().collect();
    let beside = |cell| size.neighbours(cell).map(|(way, other)| (other, way.opposite()));
    let mut receivers = vec![beside(outlet).find(|(cell, _)| left.remove(cell))?];
    let mut next = 0;
    while let Some(&(cell, _)) = receivers.get(next) {
        receivers.extend(beside(cell).filter(|(other, _)| left.remove(other)));
        next += 1;
    }
    left.is_empty().then_some(receivers)
}

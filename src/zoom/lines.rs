//! The lines that a world's rivers follow in its zooms.

use std::collections::BTreeMap;

use super::{courses, pyramid};
use crate::{grid::Region, hydro::ReachId, world::World};

/// A point of a river's line.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LinePoint {
    /// In the parent's cells.
    pub at: [f64; 2],
    pub surface_m: f32,
    pub discharge_m3s: f32,
}

/// The whole line, in any zoom of this factor, of each reach that comes near some of the parent's
/// cells.
pub(crate) fn river_lines(
    parent: &World,
    cells: Region,
    factor: usize,
) -> BTreeMap<ReachId, Vec<LinePoint>> {
    let valleys = courses::within(parent, cells, pyramid::seed_of(parent));
    let line = |valley: &courses::Valley| {
        let reach = valley.axis.reach.filter(|_| valley.axis.reaches(cells))?;
        let line = valley.channel(factor).map_or(&valley.axis, |channel| &channel.line);
        let points = line.stations.iter().map(|station| LinePoint {
            at: line.position(station.at),
            surface_m: station.surface_m,
            discharge_m3s: station.discharge_m3s,
        });
        Some((reach, points.collect()))
    };
    valleys.iter().filter_map(line).collect()
}

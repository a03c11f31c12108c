//! Whether a folder's GeoJSON files belong to its layers.

use std::path::Path;

use super::{LAKES, RIVERS};
use crate::{
    formats::{FileError, geojson},
    hydro::laws::RiverLine,
    world::World,
};

/// A line starts at most this many cells from its reach's first cell, unless it meanders far.
const NEAR_CELLS: usize = 3;

/// Fails if the rivers' `lines` or the lakes in the folder are not those of the world. It compares
/// no more than it must, so that a file that a GIS has saved again still passes.
pub fn check_vectors(folder: &Path, world: &World, lines: &[RiverLine]) -> Result<(), FileError> {
    let foreign = |name: &str, what: &str| {
        let cause = format!("does not hold the {what} of the layers: generate the world again");
        Err(FileError::new(&folder.join(name), cause))
    };
    let mut starts = vec![None; world.rivers.reaches().len()];
    for line in lines.iter().rev().filter(|line| line.id < world.rivers.reaches().len()) {
        starts[line.id] = line.points.first().map(|point| point.cell);
    }
    let near = world.rivers.reaches().filter(|(id, reach)| {
        let (x, y) = world.frame.size().xy(reach.cells[0]);
        starts[id.0].is_some_and(|start| start.0.abs_diff(x).max(start.1.abs_diff(y)) <= NEAR_CELLS)
    });
    if starts.contains(&None) || 2 * near.count() < starts.len() {
        return foreign(RIVERS, "rivers");
    }
    if geojson::count_features(&folder.join(LAKES))? != world.lakes.len() {
        return foreign(LAKES, "lakes");
    }
    Ok(())
}

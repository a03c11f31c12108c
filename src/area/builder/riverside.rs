//! Keeps a town of the world beside its river, which a zoom may move by a cell or more.

use crate::{
    area::coarse::layout::{between, position},
    grid::Cell,
    hydro::{Hydraulics, ReachId},
    world::{Site, Town, World},
    zoom::LinePoint,
};

/// In cells. A town's river is the greatest within this distance.
const BESIDE_CELLS: f32 = 1.5;
/// A town's centre is this many plots from the water's edge.
const SETBACK_PLOTS: f32 = 2.5;

/// The reach that a town was built on, and its cell there.
pub fn river_of(world: &World, town: &Town) -> Option<(ReachId, Cell)> {
    if matches!(town.site, Site::Harbour | Site::Lakeside | Site::Inland | Site::Placed) {
        return None;
    }
    let (size, water) = (world.frame.size(), &world.water);
    let near = size.square_around(town.at, BESIDE_CELLS).filter(|&it| water.cover[it].is_channel());
    let cell = near.max_by_key(|&cell| water.discharge_m3s[cell].to_bits())?;
    // Discharge never falls along a reach, so most can be passed over unsearched.
    let mut large =
        world.rivers.reaches().filter(|it| it.1.discharge_m3s >= water.discharge_m3s[cell]);
    large.find(|(_, reach)| reach.cells.contains(&cell)).map(|(id, _)| (id, cell))
}

/// Where a town stands on the nearer bank of a line, in the world's cells.
pub fn on_bank(world: &World, town: &Town, line: &[LinePoint], room_m: f32) -> [f64; 2] {
    let own = position(town.at);
    let Some(nearest) = line.iter().min_by_key(|it| between(it.at, own).length().to_bits()) else {
        return own;
    };
    let away_m = Hydraulics::width_m(nearest.discharge_m3s) / 2.0 + SETBACK_PLOTS * room_m;
    let cells = away_m / world.frame.cell_size_m()[1] as f32;
    let way = between(nearest.at, own);
    let offset = position(way.unit() * cells.min(way.length()));
    [nearest.at[0] + offset[0], nearest.at[1] + offset[1]]
}

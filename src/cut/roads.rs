//! Where a world's roads cross a course.

use super::Crossing;
use crate::{
    grid::{Cell, Point},
    hydro::{ReachId, RiverId},
    world::{CrossingKind, RoadClass, World},
};

/// A bridge is high where both banks rise over the water by at least this much, and this steeply.
const GORGE_DEPTH_M: f32 = 10.0;
const GORGE_SLOPE: f32 = 0.25;

/// The bridges and fords along some cells of rivers that are `width` cells wide, each with the place
/// among them of its nearest cell. A ferry leaves nothing in the water.
pub fn crossings(world: &World, cells: &[(Cell, RiverId)], width: usize) -> Vec<(usize, Crossing)> {
    let size = world.frame.size();
    let roads = world.people.roads.iter();
    let all = roads.flat_map(|road| road.crossings.iter().map(|it| (road.class, it)));
    let on_course = all.filter_map(|(class, crossing)| {
        let own = cells.iter().enumerate().filter(|(_, (_, river))| crossing.river == Some(*river));
        let apart = |cell| size.offset(crossing.at, size.centre(cell)).length();
        let nearest =
            own.map(|(place, &(cell, _))| (apart(cell), place)).min_by(|a, b| a.0.total_cmp(&b.0));
        let (_, place) = nearest.filter(|&(apart, _)| apart < width as f32)?;
        let kind = match crossing.kind {
            CrossingKind::Ferry => return None,
            CrossingKind::Ford => Crossing::Ford,
            CrossingKind::Bridge => Crossing::Bridge {
                is_stone: class > RoadClass::Track,
                is_high: is_gorge(world, cells[place].0, width),
            },
        };
        Some((place, kind))
    });
    on_course.collect()
}

/// The reach under the bridge over the most water, and the place among its cells of the nearest.
pub fn largest_bridge(world: &World) -> Option<(ReachId, usize)> {
    let (size, all) = (world.frame.size(), world.people.roads.iter().flat_map(|it| &it.crossings));
    let bridges = all.filter(|it| it.kind == CrossingKind::Bridge && it.river.is_some());
    let bridge = bridges.max_by(|a, b| a.discharge_m3s.total_cmp(&b.discharge_m3s))?;
    let reaches = world.rivers[bridge.river?].reaches.iter();
    let steps = reaches.flat_map(|&id| (0..world.rivers[id].cells.len()).map(move |it| (id, it)));
    let apart = |&(id, index): &(ReachId, usize)| {
        size.offset(bridge.at, size.centre(world.rivers[id].cells[index])).length()
    };
    steps.min_by(|a, b| apart(a).total_cmp(&apart(b)))
}

fn is_gorge(world: &World, cell: Cell, width: usize) -> bool {
    let (size, surface_m) = (world.frame.size(), &world.water.surface_m);
    let run_m = width as f32 * world.frame.cell_size_m()[1] as f32;
    let is_steep = |eighths: u8| {
        let bank = size.centre(cell) + Point::heading(f32::from(eighths) / 8.0) * width as f32;
        surface_m[size.cell_at(bank)] - surface_m[cell] > GORGE_DEPTH_M.max(GORGE_SLOPE * run_m)
    };
    (0..4).any(|eighths| is_steep(eighths) && is_steep(eighths + 4))
}

//! Where a world's roads cross a course.

use super::{Crossing, river::Step};
use crate::{
    grid::{Cell, Point},
    world::{CrossingKind, RoadClass, World},
};

/// A bridge is high where both banks rise over the water by at least this much, and this steeply.
const GORGE_DEPTH_M: f32 = 10.0;
const GORGE_SLOPE: f32 = 0.25;

/// The bridges and fords along some steps of rivers that are `width` cells wide, each with the place
/// among them of the nearest. A ferry leaves nothing in the water.
pub fn crossings(world: &World, steps: &[Step], width: usize) -> Vec<(usize, Crossing)> {
    let roads = world.people.roads.iter();
    let all = roads.flat_map(|road| road.crossings.iter().map(|it| (road.class, it)));
    let on_course = all.filter_map(|(class, crossing)| {
        let is_own =
            |(_, step): &(usize, &Step)| crossing.river == Some(world.rivers[step.0].river);
        let own = steps.iter().enumerate().filter(is_own);
        let distances = own.map(|(place, &step)| (distance(world, step, crossing.at), place));
        let nearest = distances.min_by(|a, b| a.0.total_cmp(&b.0));
        let (_, place) = nearest.filter(|&(apart, _)| apart < width as f32)?;
        let (reach, index) = steps[place];
        let kind = match crossing.kind {
            CrossingKind::Ferry => return None,
            CrossingKind::Ford => Crossing::Ford,
            CrossingKind::Bridge => Crossing::Bridge {
                is_stone: class > RoadClass::Track,
                is_high: is_gorge(world, world.rivers[reach].cells[index], width),
            },
        };
        Some((place, kind))
    });
    on_course.collect()
}

/// The step under the bridge over the most water.
pub fn largest_bridge(world: &World) -> Option<Step> {
    let all = world.people.roads.iter().flat_map(|it| &it.crossings);
    let bridges = all.filter(|it| it.kind == CrossingKind::Bridge && it.river.is_some());
    let bridge = bridges.max_by(|a, b| a.discharge_m3s.total_cmp(&b.discharge_m3s))?;
    let reaches = world.rivers[bridge.river?].reaches.iter();
    let steps = reaches.flat_map(|&id| (0..world.rivers[id].cells.len()).map(move |it| (id, it)));
    steps.min_by(|&a, &b| distance(world, a, bridge.at).total_cmp(&distance(world, b, bridge.at)))
}

/// In cells, from a point to a step's cell or to its part of the river's line, whose bends may stray
/// from the cells. Roads cross the line.
fn distance(world: &World, (reach, index): Step, at: Point) -> f32 {
    let (size, reach) = (world.frame.size(), &world.rivers[reach]);
    let [first, last] =
        [index, index + 1].map(|end| end * (reach.course.len() - 1) / reach.cells.len());
    let line = reach.course[first..=last].iter().map(|vertex| vertex.at);
    let points = line.chain([size.centre(reach.cells[index])]);
    points.map(|point| size.offset(at, point).length()).fold(f32::MAX, f32::min)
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

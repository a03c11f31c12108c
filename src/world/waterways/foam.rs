//! White water: where a river breaks, and how far the current carries the foam.

use super::is_wide_river;
use crate::{
    grid::{Cell, Point, Raster, smoothstep},
    hydro::{Cover, Current},
    world::World,
};

const GRAVITY_MS2: f32 = 9.81;
/// Water starts to break, and is all white, at these stream powers per unit of bed and of weight:
/// depth × speed × slope, in m²/s.
const BREAKING_POWERS_M2S: [f32; 2] = [0.002, 0.09];
/// Standing waves break between these Froude numbers, and whiten at most this share.
const BREAKING_FROUDE: [f32; 2] = [0.55, 1.2];
const MOST_WAVE_FOAM: f32 = 0.45;
/// Foam lasts this long, and is followed until it is this faint.
const LIFE_S: f32 = 30.0;
const FAINTEST: f32 = 0.03;
/// The speed that is assumed where the current has not been solved.
const ASSUMED_SPEED_MS: f32 = 1.0;

/// The share of the surface that is white, from 0 to 1, where water of this depth and speed runs
/// down this slope.
pub fn breaking(depth_m: f32, speed_ms: f32, slope: f32) -> f32 {
    let [least, most] = BREAKING_POWERS_M2S.map(f32::sqrt);
    let by_power = smoothstep(least, most, (depth_m * speed_ms * slope.max(0.0)).sqrt());
    let froude = speed_ms / (GRAVITY_MS2 * depth_m.max(0.1)).sqrt();
    by_power.max(MOST_WAVE_FOAM * smoothstep(BREAKING_FROUDE[0], BREAKING_FROUDE[1], froude))
}

/// The foam on the wide rivers and where they enter lakes, if any river is wider than a cell.
pub fn of(world: &World) -> Option<Raster<f32>> {
    let (water, size) = (&world.water, world.frame.size());
    if !water.cover.values().contains(&Cover::RiverSide) {
        return None;
    }
    let made = Raster::from_fn(size, |x, y| made_at(world, size.cell(x, y)));
    let Some(current) = &world.current else { return Some(made) };
    let mut foam = made.clone();
    for source in size.cells().filter(|&cell| made[cell] > FAINTEST) {
        // Foam that reaches more of its kind adds nothing to that one's trail.
        let trail = trail(world, current, source).map(|(cell, left)| (cell, made[source] * left));
        for (cell, carried) in trail.take_while(|&(cell, it)| it > made[cell].max(FAINTEST)) {
            foam[cell] = foam[cell].max(carried);
        }
    }
    // Where the current spreads, trails leave gaps between them.
    let blurred = foam.clone().blurred(1);
    foam.update(|x, y, foam| {
        *foam = if water.is_submerged(size.cell(x, y)) { foam.max(blurred[(x, y)]) } else { 0.0 };
    });
    Some(foam)
}

/// The cells that the current takes foam through, and the share of it that is left in each.
fn trail(world: &World, current: &Current, source: Cell) -> impl Iterator<Item = (Cell, f32)> {
    let (size, [width_m, height_m]) = (world.frame.size(), world.frame.cell_size_m());
    let onward = move |&(at, age_s): &(Point, f32)| {
        let velocity_ms = current.velocity_ms(at);
        let cells_a_second =
            Point::new(velocity_ms.x / width_m as f32, velocity_ms.y / height_m as f32);
        let (at, age_s) = (at + cells_a_second.unit(), age_s + 1.0 / cells_a_second.length());
        (age_s < LIFE_S && size.contains(at)).then_some((at, age_s))
    };
    let path = std::iter::successors(Some((size.centre(source), 0.0)), onward).skip(1);
    let left = |age_s: f32| (1.0 - age_s / LIFE_S) * (1.0 - age_s / LIFE_S);
    let cells = path.map(move |(at, age_s)| (size.cell_at(at), left(age_s)));
    cells.filter(move |&(cell, _)| cell != source)
}

fn made_at(world: &World, cell: Cell) -> f32 {
    let (water, size) = (&world.water, world.frame.size());
    if !is_wide_river(water, cell) {
        return 0.0;
    }
    let wet = size.neighbours(cell).filter(|&(_, other)| water.is_submerged(other));
    let slopes = wet.map(|(way, other)| {
        let step_m = world.frame.step_m(size.xy(cell).1, way) as f32;
        (water.surface_m[cell] - water.surface_m[other]).abs() / step_m
    });
    let speed_ms = (world.current.as_ref())
        .map_or(ASSUMED_SPEED_MS, |it| Point::new(it.east_ms[cell], it.north_ms[cell]).length());
    breaking(water.surface_m[cell] - water.ground_m[cell], speed_ms, slopes.fold(0.0, f32::max))
}

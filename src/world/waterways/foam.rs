//! White water: where a river breaks, and how far the current carries the foam.

use super::is_wide_river;
use crate::{
    grid::{Cell, Point, Raster, smoothstep},
    hydro::Cover,
    world::World,
};

const GRAVITY_MS2: f32 = 9.81;
/// Water starts to break, and is all white, at these stream powers per unit of bed and of weight:
/// depth × speed × slope, in m²/s.
const BREAKING_POWERS_M2S: [f32; 2] = [0.002, 0.09];
/// Standing waves break between these Froude numbers, and whiten at most this share.
const BREAKING_FROUDE: [f32; 2] = [0.55, 1.2];
const MOST_WAVE_FOAM: f32 = 0.45;
/// Foam lasts this long, and is followed back upstream in this many steps.
const LIFE_S: f32 = 30.0;
const STEPS: usize = 24;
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
    let [width_m, height_m] = world.frame.cell_size_m().map(|metres| metres as f32);
    Some(Raster::from_fn(size, |x, y| {
        let cell = size.cell(x, y);
        if !water.is_submerged(cell)
            || current.east_ms[cell] == 0.0 && current.north_ms[cell] == 0.0
        {
            return made[cell];
        }
        let (mut at, mut foam) = (size.centre(cell), made[cell]);
        for step in 1..STEPS {
            let way_m = current.velocity_ms(at) * (LIFE_S / STEPS as f32);
            at = at - Point::new(way_m.x / width_m, way_m.y / height_m);
            let left = 1.0 - step as f32 / STEPS as f32;
            foam = foam.max(made.sample(at) * left * left);
        }
        foam
    }))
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

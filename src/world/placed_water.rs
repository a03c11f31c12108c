//! Gives placed rivers their discharge and their waterfalls, and checks what was moved.

use super::{
    Config, ConfigError,
    author::{near_cells, on_grid},
};
use crate::{
    grid::{Cell, Raster},
    hydro::{Cover, Inflow, RiverNetwork, Water},
    terrain::{Feature, PlacedRiver, PlacedWaterfall},
};

/// What a river lacks comes from at most this many springs, so that it grows along its course.
const SPRINGS: usize = 24;
/// It is given this share more than it lacks, which covers the rounding of its flow.
const SURPLUS_SHARE: f32 = 0.001;
/// The most times that the water is run again for that. It takes more than one if a lake on the way
/// first has to fill.
const MOST_TOP_UPS: usize = 3;
/// A waterfall has failed if it has less than this share of its height.
const LEAST_FALL_SHARE: f32 = 0.8;

/// The hydrology, given the runoff and more springs.
type Hydrology<'a> = dyn FnMut(Raster<f32>, &[Inflow]) -> Result<Water, ConfigError> + 'a;

/// Runs the hydrology, and again with more springs while a placed river lacks its discharge.
pub(super) fn with_springs(
    config: &Config,
    runoff_mm: Raster<f32>,
    run: &mut Hydrology,
) -> Result<Water, ConfigError> {
    if config.place.river.iter().all(|river| river.discharge_m3s.is_none()) {
        return run(runoff_mm, &[]);
    }
    let (mut water, mut springs) = (run(runoff_mm.clone(), &[])?, Vec::new());
    for _ in 0..MOST_TOP_UPS {
        let lacking = lacking_springs(config, &water);
        if lacking.is_empty() {
            break;
        }
        springs.extend(lacking);
        water = run(runoff_mm.clone(), &springs)?;
    }
    Ok(water)
}

/// The cells of a river, from its spring to where it is nearest to its last point on land.
fn course(water: &Water, river: &PlacedRiver) -> Vec<Cell> {
    let size = water.cover.size();
    let (Some(first), Some(last)) = (river.path.first(), river.path.last()) else {
        return Vec::new();
    };
    let by_distance = |at| {
        let distance = move |cell| (size.centre(cell) - on_grid(size, at)).length();
        move |a: &Cell, b: &Cell| distance(*a).total_cmp(&distance(*b))
    };
    let spring = water.inflows.iter().map(|inflow| inflow.cell).min_by(by_distance(first));
    let way = std::iter::successors(spring, |&cell| water.downstream(cell));
    let mut cells: Vec<_> = way.take_while(|&cell| water.cover[cell] != Cover::Sea).collect();
    let end = cells.iter().copied().min_by(by_distance(last));
    cells.truncate(cells.iter().position(|&cell| Some(cell) == end).map_or(0, |index| index + 1));
    cells
}

/// The springs that would bring each river up to its discharge. None if all have it.
fn lacking_springs(config: &Config, water: &Water) -> Vec<Inflow> {
    let mut springs: Vec<Inflow> = Vec::new();
    // Tributaries are listed after their rivers, which get their water too.
    for river in config.place.river.iter().rev() {
        let Some(wanted_m3s) = river.discharge_m3s.map(|m3s| m3s as f32) else { continue };
        let cells = course(water, river);
        let Some(&end) = cells.last() else { continue };
        let reaches_end = |spring: &&Inflow| {
            std::iter::successors(Some(spring.cell), |&it| water.downstream(it)).any(|it| it == end)
        };
        let added_m3s: f32 = springs.iter().filter(reaches_end).map(|it| it.discharge_m3s).sum();
        let lack_m3s = wanted_m3s - water.discharge_m3s[end] - added_m3s;
        if lack_m3s > 0.0 {
            // The end is left out, so that a measurement just above it finds the water too.
            let upper = &cells[..(cells.len() * (SPRINGS - 1)).div_ceil(SPRINGS)];
            let sites = upper.iter().step_by(upper.len().div_ceil(SPRINGS));
            let discharge_m3s = (lack_m3s + SURPLUS_SHARE * wanted_m3s) / sites.len() as f32;
            springs.extend(sites.map(|&cell| Inflow { cell, discharge_m3s }));
        }
    }
    springs
}

/// The channel cell near a waterfall from which the water falls furthest, and that height.
fn brink(water: &Water, waterfall: &PlacedWaterfall) -> Option<(Cell, f32)> {
    let size = water.cover.size();
    let near = near_cells(size, on_grid(size, &waterfall.at));
    let fall =
        |cell| Some((cell, water.surface_m[cell] - water.surface_m[water.downstream(cell)?]));
    // A side stream that hangs over the gorge falls as far, but is smaller.
    let power = |&(cell, fall_m): &(Cell, f32)| fall_m * water.discharge_m3s[cell];
    let falls = near.filter(|&cell| water.cover[cell].is_channel()).filter_map(fall);
    falls.max_by(|a, b| power(a).total_cmp(&power(b)))
}

/// Marks the placed waterfalls, which on large cells are too gentle to be found by their slope.
pub(super) fn mark_waterfalls(config: &Config, water: &Water, rivers: &mut RiverNetwork) {
    let waterfalls = config.place.river.iter().flat_map(|river| &river.waterfalls);
    for (cell, height_m) in waterfalls.filter_map(|waterfall| brink(water, waterfall)) {
        rivers.mark_waterfall(cell, height_m);
    }
}

/// Fails if a waterfall is far too low, or a lake that was moved holds no water.
pub(super) fn confirm(config: &Config, water: &Water) -> Result<(), ConfigError> {
    for (index, river) in config.place.river.iter().enumerate() {
        for (number, waterfall) in river.waterfalls.iter().enumerate() {
            let fall_m = brink(water, waterfall).map_or(0.0, |(_, fall_m)| fall_m);
            if fall_m < LEAST_FALL_SHARE * waterfall.height_m as f32 {
                return Err(ConfigError::new(
                    format!("place.river[{index}].waterfalls[{number}]"),
                    format!(
                        "can fall only {fall_m:.0} m there: lower it, or move it further from lakes and the sea"
                    ),
                ));
            }
        }
    }
    let size = water.cover.size();
    for (key, shift) in config.place.moves(Feature::Lake) {
        let cause = match water.cover[size.cell_at(on_grid(size, &shift.to))] {
            Cover::Lake | Cover::SaltPan => continue,
            Cover::Sea => "lies in the sea, or so near that the sea runs in: move it inland",
            _ => "holds no water: move it onto a river, or off the edge",
        };
        return Err(ConfigError::new(key + ".to", cause));
    }
    Ok(())
}

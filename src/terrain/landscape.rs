//! From a plan to finished land.

use super::{
    Conditions, Geology, PlacedLake, Recipe, Shape,
    coast::{self, Shoreline},
    deltas::Delta,
    erosion::{Ground, finer_grids, glaciers, sediment},
    lakes, orogeny,
    plan::{self, Plan},
    volcanoes,
};
use crate::{
    grid::{Point, Raster, Size},
    hydro::Land,
};

/// The steps of incision that gully new volcanoes.
const VOLCANO_STEPS: usize = 3;
/// With the most sediment, the depth that is washed off a slope of 1 to build fans and deltas, but
/// at most this share of a cell's side.
const FAN_WASH_M: f32 = 220.0;
const FAN_WASH_SHARE: f32 = 0.6;
/// It comes in this many floods, each of which finds new courses, and spreads about this far in all.
const FLOODS: usize = 3;
const FAN_RADIUS_M: f32 = 4000.0;
const SPREADING_ROUNDS: [usize; 2] = [4, 110];
/// A placed lake is dug on the first grid on which its half width is this many cells.
const RESOLVED_LAKE_CELLS: f32 = 1.6;

/// Stretching scales low ground by no less and no more than these shares of what it scales the peak
/// by. Within them, low ground keeps its height.
const FOOT_STRETCH_SHARES: [f32; 2] = [0.8, 1.4];
/// More stretch than this would make slopes too steep to stand.
const GREATEST_INLAND_STRETCH: f32 = 1.05;
/// Each cell of a placed river's bed has at most this share of the last one's height, so it falls.
const BED_FALL_SHARE: f32 = 0.9999;
/// Where a sketch's `land` is below this, the sea was painted and is no dip left by noise.
const PAINTED_SEA_LAND: f32 = -0.05;

/// The heights of a plan, with the sea at 0 m, and their geology. `advance` hears what share is done.
pub(super) fn build(
    plan: &Plan,
    recipe: &Recipe,
    advance: &mut dyn FnMut(f32),
) -> (Raster<f32>, Geology) {
    let size = plan.frame().size();
    let (mut ground, mut shoreline, conditions) = orogeny::raise(plan);
    let (mut open, deltas) = add_large_landforms(&mut ground, plan, &conditions, recipe);
    let coarse_m = ground.height_m.clone();

    let grids = finer_grids(plan::SIDE, size);
    let work = |grids: &[Size]| {
        grids.iter().map(|size| size.count()).sum::<usize>() + 4 * coarse_m.size().count()
    };
    let mut placed_basins = Vec::new();
    let mut waiting: Vec<_> = recipe.placed.lake.iter().collect();
    for done in 0..=grids.len() {
        let next = grids.get(done);
        let is_resolved = |lake: &_| {
            next.is_none() || PlacedLake::half_width(lake, &ground, plan) >= RESOLVED_LAKE_CELLS
        };
        for lake in waiting.extract_if(.., |lake| is_resolved(lake)).collect::<Vec<_>>() {
            let basin = lake.dig(&mut ground, plan);
            open = basin.zip_map(&open.resampled(ground.size()), f32::max);
            placed_basins.push(basin);
        }
        advance(work(&grids[..done]) as f32 / work(&grids) as f32);
        let Some(&next) = next else { break };

        ground = ground.refined(next, conditions.seed_on(next, "warp"));
        shoreline = shoreline.refined(plan, next);
        shoreline.flood(&mut ground);
        incise_placed_rivers(&mut ground.height_m, plan);
        conditions.sculpt(&mut ground);
    }

    let base_m = plan.base_m + raise_peaks(&mut ground.height_m, plan);
    let geology = conditions.geology(&ground);
    if plan.shape.has_sea() {
        coast::drown(
            &mut ground,
            &shoreline,
            plan,
            &coarse_m,
            recipe.settings.drowning_m as f32,
            &deltas,
        );
        deltas.iter().for_each(|delta| delta.build(&mut ground));
    } else if plan.shape == Shape::Basins {
        shoreline.shape_basin_floors(&mut ground);
    }
    incise_placed_rivers(&mut ground.height_m, plan);
    let level_m = silt_up(&mut ground, &shoreline, plan, &open);
    placed_basins.iter().for_each(|basin| lakes::reopen(&mut ground.height_m, &level_m, basin));
    drop(level_m);
    let Ground { mut height_m, sediment_m, .. } = ground;
    height_m.update(|_, _, height_m| *height_m += base_m);
    let geology = Geology { sediment_m, ..geology };
    if height_m.size() == size {
        (height_m, geology)
    } else {
        (shrink(&height_m, size, &plan.rivers), geology.map(|layer| layer.resampled(size)))
    }
}

/// Adds volcanoes, troughs, floodplains, fans and lakes on the plan's grid, so that they lie in the
/// same places at every size. Returns where basins stay open, and the sites of deltas.
fn add_large_landforms(
    ground: &mut Ground,
    plan: &Plan,
    conditions: &Conditions,
    recipe: &Recipe,
) -> (Raster<f32>, Vec<Delta>) {
    let (size, cell_m) = (ground.size(), ground.cell_m());
    let seed = |purpose| conditions.seed_on(size, purpose);
    let (outcrop, rivers) = (
        conditions.rock.on_grid(&ground.frame),
        conditions.stream_power(size).with_uplands(ground),
    );
    let craters = volcanoes::erupt(ground, plan);
    let hardness = outcrop.hardness(&ground.height_m);
    for _ in 0..if plan.volcanoes.is_empty() { 0 } else { VOLCANO_STEPS } {
        rivers.incise(ground, &hardness, &ground.route(seed("jitter")));
    }

    let (drainage, before_m) = (ground.route(seed("jitter")), ground.height_m.clone());
    let troughs = match &conditions.snow_line_m {
        Some(line_m) => {
            glaciers::glaciate(ground, &drainage, &hardness, line_m, f32::INFINITY, seed("troughs"))
        }
        None => Raster::filled(size, 0.0),
    };
    conditions.widen_valleys(ground, &drainage, &hardness);
    ground.height_m.update(|x, y, height_m| {
        *height_m += (before_m[(x, y)] - *height_m) * (1.0 - plan.free[(x, y)]);
    });

    let amount = conditions.sediment.powi(3);
    let wash_m = amount * FAN_WASH_M.min(FAN_WASH_SHARE * cell_m) / FLOODS as f32;
    let rounds = SPREADING_ROUNDS[0]
        + (amount * (FAN_RADIUS_M / cell_m).powi(2).min(SPREADING_ROUNDS[1] as f32)) as usize;
    let mut delivered_m = Raster::filled(size, 0.0);
    for flood in 0..FLOODS {
        let drainage = ground.route(seed("floods").nth(flood as u64));
        delivered_m
            .update_with(&sediment::transport(ground, &drainage, wash_m, rounds), |a, b| a + b);
    }
    let deltas = Delta::at_largest_mouths(ground, &delivered_m, plan.seed);
    let amount = recipe.settings.lakes as f32;
    let mut open = lakes::left_by_ice(plan, &troughs, amount).zip_map(&craters, f32::max);
    let is_outlet = ground.is_outlet.clone();
    if plan.shape.has_sea() {
        let fjords = Land::new(&ground.frame, &ground.height_m, 0.0).sea();
        ground.is_outlet.update_with(&fjords, |is_outlet, is_sea| is_outlet | is_sea);
    }
    let drainage = ground.route(seed("jitter"));
    lakes::silt_up_others(
        ground,
        &drainage,
        &sediment::silted(ground, &drainage, 0.0, seed("bars")),
        &open,
    );
    open.update_with(&lakes::dig_random(ground, plan, &drainage, &troughs, amount), f32::max);
    ground.is_outlet = is_outlet;
    (open, deltas)
}

/// Fills every hollow but the open basins, so that all the land drains. Returns the surface of land
/// and lakes.
fn silt_up(
    ground: &mut Ground,
    shoreline: &Shoreline,
    plan: &Plan,
    open: &Raster<f32>,
) -> Raster<f32> {
    if plan.shape.has_sea() {
        // A painted sea may be landlocked, but any other dip behind the coast is to be filled.
        ground.is_outlet = Land::new(&ground.frame, &ground.height_m, 0.0).sea();
        ground.is_outlet.update(|x, y, sea| {
            *sea |= plan.is_painted
                && shoreline.land[(x, y)] < PAINTED_SEA_LAND
                && ground.height_m[(x, y)] <= 0.0
        });
    } else if plan.shape == Shape::Inland {
        let size = ground.size();
        ground.is_outlet.update(|x, y, is_outlet| *is_outlet &= size.is_edge_at(x, y));
    }

    let seed = plan.seed.derive("floors");
    let drainage = ground.route(seed);
    let mut silted_m = sediment::silted(ground, &drainage, plan.conditions.sediment, seed);
    incise_placed_rivers(&mut silted_m, plan);
    lakes::silt_up_others(ground, &drainage, &silted_m, open);
    lakes::shoal(&mut ground.height_m, &silted_m, plan);
    lakes::deepen(&mut ground.height_m, &silted_m);
    ground.extend_to_edge();
    silted_m
}

/// Averages the land onto a smaller grid, but keeps the beds of placed rivers as low as they were.
fn shrink(fine_m: &Raster<f32>, size: Size, valleys: &[Vec<Point>]) -> Raster<f32> {
    let (mut height_m, fine) = (fine_m.resampled(size), fine_m.size());
    for bed in valleys.iter().flat_map(|valley| plan::rivers::cells(valley, fine)) {
        let (x, y) = fine.xy(bed);
        let cell = size.cell_at(size.at_share(fine.share(x, y)));
        height_m[cell] = height_m[cell].min(fine_m[bed]);
    }
    valleys.iter().rev().for_each(|valley| incise(&mut height_m, valley));
    height_m
}

/// Stretches the high ground until the highest peak has the planned height. The order of heights,
/// and so the drainage, stays. Inland it is stretched only a little, and the rest is returned, to
/// lift it by.
fn raise_peaks(height_m: &mut Raster<f32>, plan: &Plan) -> f32 {
    let top_m = height_m.range().map(|(_, top_m)| top_m).filter(|&top_m| top_m > 0.0);
    let Some((relief_m, top_m)) = plan.relief_m.zip(top_m) else { return 0.0 };
    let at_top = (relief_m / top_m).min(if plan.shape.has_sea() {
        f32::MAX
    } else {
        GREATEST_INLAND_STRETCH
    });
    let at_foot = 1_f32.clamp(FOOT_STRETCH_SHARES[0] * at_top, FOOT_STRETCH_SHARES[1] * at_top);
    height_m.update(|_, _, height_m| {
        *height_m *= at_foot + (at_top - at_foot) * height_m.max(0.0) / top_m
    });
    relief_m - at_top * top_m
}

fn incise_placed_rivers(height_m: &mut Raster<f32>, plan: &Plan) {
    plan.rivers.iter().rev().for_each(|valley| incise(height_m, valley));
}

/// Cuts a placed river's bed below all the ground beside it, and lower at every step, so that its
/// water has no other way to go.
fn incise(height_m: &mut Raster<f32>, valley: &[Point]) {
    let size = height_m.size();
    let beside_m = |cell| {
        size.neighbours(cell)
            .map(|(_, other)| height_m[other])
            .filter(|&m| m > 0.0)
            .fold(height_m[cell], f32::min)
    };
    let bed: Vec<_> = plan::rivers::cells(valley, size)
        .into_iter()
        .take_while(|&cell| height_m[cell] > 0.0)
        .map(|cell| (cell, beside_m(cell)))
        .collect();
    let mut bed_m = f32::MAX;
    for (cell, beside_m) in bed {
        bed_m = BED_FALL_SHARE * bed_m.min(beside_m);
        height_m[cell] = bed_m;
    }
}

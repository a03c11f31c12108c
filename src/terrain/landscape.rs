//! From a plan to finished land.

use super::{
    Conditions, EditError, Feature, Geology, PlacedLake, Recipe, Shape,
    coast::{self, Shoreline},
    deltas::Delta,
    erosion::{Ground, finer_grids, glaciers, sediment},
    lake_edits::Hollows,
    lakes::{self, Bed},
    orogeny, placed_rivers,
    plan::{self, Plan},
    summits::{self, Peak},
    volcanoes, waterfalls,
};
use crate::{
    grid::{Raster, Size},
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

/// Where a sketch's `land` is below this, the sea was painted and is no dip left by noise.
const PAINTED_SEA_LAND: f32 = -0.05;

/// The heights of a plan, with the sea at 0 m, their geology, and the first edit that could not be
/// made. `advance` hears what share is done.
pub(super) fn build(
    plan: &Plan,
    recipe: &Recipe,
    advance: &mut dyn FnMut(f32),
) -> (Raster<f32>, Geology, Option<EditError>) {
    let (size, mut tuning) = (plan.frame().size(), Vec::new());
    let unedited = plan.authored.unedited.as_ref().map(|plan| {
        let (mut ground, _, conditions) = orogeny::raise(plan, &mut tuning);
        add_large_landforms(&mut ground, plan, &conditions, recipe);
        Peak::of(&ground.height_m)
    });
    let (mut ground, mut shoreline, conditions) = orogeny::raise(plan, &mut tuning);
    plan.authored.coast.iter().for_each(|coast| coast.level_lakes(&mut ground));
    let (mut open, deltas) = add_large_landforms(&mut ground, plan, &conditions, recipe);
    let coarse_m = ground.height_m.clone();
    let peak = unedited.unwrap_or_else(|| Peak::of(&coarse_m));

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
        keep_drawn_coast(&mut ground, &shoreline, plan);
        placed_rivers::incise(&mut ground.height_m, plan, &placed_basins);
        conditions.sculpt(&mut ground);
    }

    let (lift_m, of_height) = summits::raise(&mut ground.height_m, plan, peak, &coarse_m);
    let [hardness, eroded_m] = conditions.bedrock(&ground);
    if plan.shape.has_sea() {
        let drowning_m = if plan.is_painted { 0.0 } else { recipe.settings.drowning_m as f32 };
        coast::drown(&mut ground, &shoreline, plan, &coarse_m, drowning_m, &deltas);
        deltas.iter().for_each(|delta| delta.build(&mut ground));
        keep_drawn_coast(&mut ground, &shoreline, plan);
    } else if plan.shape == Shape::Basins {
        shoreline.shape_basin_floors(&mut ground);
    }
    let (mut level_m, of_lake) =
        edit_lakes(&mut ground, &shoreline, plan, recipe, &open, &mut placed_basins);
    let Ground { mut height_m, sediment_m, .. } = ground;
    let mut geology = Geology { hardness, sediment_m, eroded_m };
    if height_m.size() != size {
        [height_m, level_m] = [height_m, level_m].map(|it| shrink(&it, size, plan));
        geology = geology.map(|layer| layer.resampled(size));
    }
    finish_placed_water(&mut height_m, level_m, plan, &placed_basins);
    height_m.update(|_, _, height_m| *height_m += plan.base_m + lift_m);
    (height_m, geology, plan.authored.fault.clone().or(of_height).or(of_lake))
}

fn keep_drawn_coast(ground: &mut Ground, shoreline: &Shoreline, plan: &Plan) {
    if let Some(coast) = plan.drawn_coast() {
        coast.impose(&mut ground.height_m, &shoreline.land);
    }
}

/// Silts the land up, and the lakes that are removed or moved. Moved ones are added to
/// `placed_basins`. Returns the surface of land and lakes, and the first edit that picks no lake.
fn edit_lakes(
    ground: &mut Ground,
    shoreline: &Shoreline,
    plan: &Plan,
    recipe: &Recipe,
    open: &Raster<f32>,
    placed_basins: &mut Vec<Raster<f32>>,
) -> (Raster<f32>, Option<EditError>) {
    placed_rivers::incise(&mut ground.height_m, plan, placed_basins);
    if recipe.placed.moves(Feature::Lake).next().is_some() {
        // Only finished land shows how large a lake is.
        let mut trial = ground.clone();
        let level_m = silt_up(&mut trial, shoreline, plan, open);
        let moved = Hollows::new(&trial.height_m, &level_m).moved(recipe.placed, trial.cell_km2());
        placed_basins.extend(moved.iter().map(|lake| lake.dig(ground, plan)));
    }
    let level_m = silt_up(ground, shoreline, plan, open);
    let missing = recipe.placed.vacated(Feature::Lake).next().and_then(|_| {
        Hollows::new(&ground.height_m, &level_m).fill(&mut ground.height_m, recipe.placed)
    });
    (level_m, missing)
}

/// Digs the author's lakes, leads the placed rivers through them, and cuts the waterfalls.
fn finish_placed_water(
    height_m: &mut Raster<f32>,
    mut level_m: Raster<f32>,
    plan: &Plan,
    placed_basins: &[Raster<f32>],
) {
    let size = height_m.size();
    let mut beds: Vec<_> = placed_basins.iter().map(|basin| Bed::of_basin(basin, size)).collect();
    beds.extend(plan.authored.coast.iter().flat_map(|coast| coast.lake_beds(size)));
    // A river that is cut below a lake's level surface becomes its lowest way out.
    let lead_rivers = |height_m: &mut Raster<f32>, level_m: &mut Raster<f32>| {
        beds.iter().for_each(|bed| _ = bed.level(level_m));
        placed_rivers::incise(level_m, plan, &[]);
        for cell in plan.rivers.iter().flat_map(|valley| valley.cells(size)) {
            height_m[cell] = height_m[cell].min(level_m[cell]);
        }
    };
    if !plan.rivers.is_empty() {
        lead_rivers(height_m, &mut level_m);
    }
    if waterfalls::restore_steps(height_m, &mut level_m, plan) {
        lead_rivers(height_m, &mut level_m);
    }
    beds.iter().for_each(|bed| bed.dig(height_m, &mut level_m));
    waterfalls::cut_gorges(height_m, &plan.rivers);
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
    // A delta would move a drawn coast.
    let deltas = match plan.is_painted {
        true => Vec::new(),
        false => Delta::at_largest_mouths(ground, &delivered_m, plan.seed),
    };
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
    placed_rivers::incise(&mut silted_m, plan, &[]);
    lakes::silt_up_others(ground, &drainage, &silted_m, open);
    lakes::shoal(&mut ground.height_m, &silted_m, plan);
    lakes::deepen(&mut ground.height_m, &silted_m);
    ground.extend_to_edge();
    silted_m
}

/// Averages the land onto a smaller grid, but keeps a drawn coast, and the beds of placed rivers as
/// low as they were.
fn shrink(fine_m: &Raster<f32>, size: Size, plan: &Plan) -> Raster<f32> {
    let (mut height_m, fine) = (fine_m.resampled(size), fine_m.size());
    for bed in plan.rivers.iter().flat_map(|valley| valley.cells(fine)) {
        let (x, y) = fine.xy(bed);
        let cell = size.cell_at(size.at_share(fine.share(x, y)));
        height_m[cell] = height_m[cell].min(fine_m[bed]);
    }
    if let Some(coast) = plan.drawn_coast() {
        coast.impose(&mut height_m, &coast.land(size));
    }
    height_m
}

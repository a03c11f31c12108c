//! Settlements with their farms, and ruins.

use super::plan::{AreaPlan, LandUse, Town};
use crate::{
    area::coarse::{Plot, routes::best_apart},
    climate::Biome,
    grid::Cell,
    world::names::unused_words,
};

/// Land is farmed up to this slope.
const ARABLE_SLOPE: f32 = 0.15;
/// With fewer plots of land there are only villages.
const LEAST_LAND_FOR_TOWNS: f32 = 400.0;
/// There is a settlement for so many plots of the land's side, so larger areas are emptier.
const SIDE_PER_SETTLEMENT: f32 = 6.0;
/// The least gap between settlements, as a share of their mean spacing, leaves a choice of sites.
const SPACING_SHARE: f32 = 0.6;
const SETTLEMENTS_PER_TOWN: usize = 4;
/// In plots: two rings of farms, frayed at the edge. A village has one.
const TOWN_FARM_RADIUS: f32 = 2.9;
const VILLAGE_FARM_RADIUS: f32 = 1.9;

// The terms of a site's score, in which fertile land counts 1. Fresh water counts for most.
const RIVER_SCORE: f32 = 1.5;
const RIVER_SIZE_SCORE: f32 = 0.2; // for each unit of ln(1 + discharge)
const LAKE_SCORE: f32 = 1.8;
const SEA_SCORE: f32 = 0.7;
const PORT_SCORE: f32 = 1.5;
const DRY_NEIGHBOUR_SCORE: f32 = 0.2; // keeps towns off spits
const SLOPE_PENALTY: f32 = 5.0; // a slope of 0.2 cancels fertile land
const RANDOM_SCORE: f32 = 0.6; // lets the seed choose among similar sites

/// In plots, so that the streets of two towns never overlap.
const LEAST_GAP: f32 = 2.0;
/// The most of ln(1 + discharge) that scores, which is reached at about 150 m³/s.
const MAX_RIVER_SIZE: f32 = 5.0;
/// A straight shore has this many dry neighbours, and inland sites score no more.
const MAX_DRY_NEIGHBOURS: usize = 5;
/// The random part of a ruin's score, in which each lower neighbour counts 1.
const RUIN_RANDOM_SCORE: f32 = 3.0;
/// Land is farmed above this fertility, which leaves out marsh, tundra and desert.
const ARABLE_FERTILITY: f32 = 0.5;

pub fn place(plan: &mut AreaPlan) {
    let land = plan.grid.dry().count() as f32;
    let count =
        plan.settings.settlements.unwrap_or((land.sqrt() / SIDE_PER_SETTLEMENT).ceil() as usize);
    let gap = |count: usize| {
        (SPACING_SHARE * (land / count.max(1) as f32).sqrt()).max(LEAST_GAP) as usize
    };
    let sites = plan.grid.dry().map(|plot| (plot, suitability(plan, plot)));
    let sites = best_apart(&plan.grid.layout, sites, gap(count), count);

    let large =
        if land < LEAST_LAND_FOR_TOWNS { 0 } else { sites.len().div_ceil(SETTLEMENTS_PER_TOWN) };
    let world = plan.grid.world;
    let mut names = unused_words(world, plan.seed.derive("settlements"));
    for (rank, (&plot, name)) in sites.iter().zip(&mut names).enumerate() {
        plan.towns.push(Town { plot, name, is_large: rank < large });
        plan.land_use.insert(plot, LandUse::Street(plot));
    }
    (0..sites.len()).for_each(|town| add_streets_and_farms(plan, town));

    let ruins = sites.len().div_ceil(2);
    let is_empty = |plot| plan.grid.plots[plot] == Plot::Dry && !plan.land_use.contains_key(&plot);
    let is_isolated = |plot: &Cell| plan.grid.layout.around(*plot, 1).all(is_empty);
    let hilltops = plan.grid.dry().filter(is_isolated).map(|plot| (plot, prominence(plan, plot)));
    let sites = best_apart(&plan.grid.layout, hilltops, gap(ruins), ruins);
    plan.land_use.extend(sites.into_iter().zip(names.map(LandUse::Ruin)));
}

fn fertility(biome: Biome) -> f32 {
    match biome {
        Biome::Grassland | Biome::Oasis | Biome::Forest => 1.0,
        Biome::Savanna | Biome::Rainforest | Biome::Taiga | Biome::Shrubland => 0.6,
        Biome::Marsh | Biome::Tundra | Biome::Desert => 0.2,
        _ => 0.0,
    }
}

/// People settle on level, fertile land by a harbour, a large river, a junction or a lake.
fn suitability(plan: &AreaPlan, plot: Cell) -> f32 {
    let ground = plan.grid.ground[plot];
    let water = |(_, near): (_, Cell)| match plan.grid.plots[near] {
        Plot::River => {
            let is_junction = plan.grid.river_links.directions(near).count() > 2;
            let size = libm::log1pf(plan.grid.channels[&near].discharge_m3s).min(MAX_RIVER_SIZE);
            RIVER_SCORE + RIVER_SIZE_SCORE * size + f32::from(is_junction)
        }
        Plot::Lake(_) => LAKE_SCORE,
        Plot::Sea => SEA_SCORE,
        _ => 0.0,
    };
    let dry_neighbours =
        plan.grid.size.neighbours(plot).filter(|&(_, near)| plan.grid.plots[near] == Plot::Dry);
    plan.grid.beside(plot).map(water).fold(0.0, f32::max)
        + if plan.ports.contains(&plot) { PORT_SCORE } else { 0.0 }
        + DRY_NEIGHBOUR_SCORE * dry_neighbours.count().min(MAX_DRY_NEIGHBOURS) as f32
        + fertility(ground.biome)
        - SLOPE_PENALTY * ground.slope
        + RANDOM_SCORE * plan.random("town", plot)
}

/// How well a plot overlooks its surroundings.
fn prominence(plan: &AreaPlan, plot: Cell) -> f32 {
    let height_m = |plot: Cell| plan.grid.ground[plot].height_m;
    let below = plan.grid.size.neighbours(plot).filter(|&(_, it)| height_m(it) < height_m(plot));
    below.count() as f32 + RUIN_RANDOM_SCORE * plan.random("ruin", plot)
}

fn add_streets_and_farms(plan: &mut AreaPlan, town: usize) {
    let Town { plot: centre, is_large, .. } = plan.towns[town];

    let reach = if is_large { TOWN_FARM_RADIUS } else { VILLAGE_FARM_RADIUS };
    for plot in plan.grid.layout.around(centre, 2) {
        let (ground, distance) = (plan.grid.ground[plot], plan.grid.layout.distance(centre, plot));
        let is_arable = ground.slope < ARABLE_SLOPE && fertility(ground.biome) > ARABLE_FERTILITY;
        let land_use = match plan.grid.plots[plot] {
            Plot::Dry if is_large && distance == 1.0 => LandUse::Street(centre),
            Plot::Dry if is_arable && distance + plan.random("farm", plot) < reach => LandUse::Farm,
            _ => continue,
        };
        plan.land_use.entry(plot).or_insert(land_use);
    }
}

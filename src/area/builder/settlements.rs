//! The world's towns, hamlets between them, their farms, and ruins.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    plan::{AreaPlan, LandUse, Town, bits},
    riverside::{on_bank, river_of},
};
use crate::{
    area::{
        SectorAt,
        coarse::{
            Plot,
            layout::spot_under,
            routes::{best_apart, local_best, nearest},
        },
    },
    climate::Biome,
    grid::{Cell, Raster},
    seed::Seed,
    world::{TownSize, names::unused_words},
};

/// A lattice shows the world's lesser towns only if it has this many plots of land for each.
const LEAST_PLOTS_PER_TOWN: f64 = 40.0;
/// A town or a road moves up to this many plots to be on dry land.
const DRY_REACH: usize = 8;
/// The least steps between two hamlets: where plots are fields, and where they are districts.
const HAMLET_GAPS: [usize; 2] = [15, 10];
const LARGEST_FIELD_M: f32 = 100.0;
/// A hamlet keeps this share of that gap from a town of the world.
const TOWN_GAP_SHARE: f32 = 0.8;
/// No one settles on a site with a lower score, such as ice or a mountainside.
const LEAST_SCORE: f32 = 0.8;
/// In a world with no towns, where plots are districts, these shares of settlements are at least a
/// town, and at least a village.
const TOWN_SHARE: f32 = 0.25;
const VILLAGE_SHARE: f32 = 0.8;
/// A chosen number of settlements keep this share of their mean spacing, and at least so many steps.
const SPACING_SHARE: f32 = 0.6;
const LEAST_GAP: f32 = 2.0;
/// Ruins are this many times as far apart as hamlets, and this many steps from any settlement.
const RUIN_GAP_FACTOR: f32 = 1.5;
const RUIN_CLEARANCE: usize = 5;

/// By [`TownSize`]: how far its streets reach, and the least and most plots that this may be. A game
/// has no use for a thousand rooms of street.
const STREETS_M: [f32; 4] = [0.0, 80.0, 300.0, 800.0];
const STREET_PLOTS: [[f32; 2]; 4] = [[0.0, 0.0], [0.0, 1.5], [1.0, 3.2], [1.0, 5.1]];
/// Only a city has streets in larger plots.
const LARGEST_STREET_M: f32 = 2500.0;
/// Farms reach this far beyond the streets, and between so many plots.
const FARMS_M: f32 = 1500.0;
const FARM_PLOTS: [f32; 2] = [1.9, 4.4];
/// Land is farmed up to this slope.
const ARABLE_SLOPE: f32 = 0.15;

/// Within a square of this many sectors a side, no two sectors draw from the same words.
const NAMING_SECTORS: i32 = 12;

// The terms of a site's score, in which fertile land counts 1. Fresh water counts for most.
const RIVER_SCORE: f32 = 1.5;
const RIVER_SIZE_SCORE: f32 = 0.2; // for each unit of ln(1 + discharge)
const LAKE_SCORE: f32 = 1.8;
const SEA_SCORE: f32 = 0.7;
const PORT_SCORE: f32 = 1.5;
const DRY_NEIGHBOUR_SCORE: f32 = 0.2; // keeps towns off spits
const SLOPE_PENALTY: f32 = 5.0; // a slope of 0.2 cancels fertile land
const RANDOM_SCORE: f32 = 0.6; // lets the seed choose among similar sites

/// The most of ln(1 + discharge) that scores, which is reached at about 150 m³/s.
const MAX_RIVER_SIZE: f32 = 5.0;
/// A straight shore has this many dry neighbours, and inland sites score no more.
const MAX_DRY_NEIGHBOURS: usize = 5;
/// The random part of a ruin's score, in which each lower neighbour counts 1.
const RUIN_RANDOM_SCORE: f32 = 3.0;
/// Land is farmed above this fertility, which leaves out marsh, tundra and desert.
const ARABLE_FERTILITY: f32 = 0.5;

pub fn place(plan: &mut AreaPlan) {
    add_world_towns(plan);
    let sites = match plan.settings.settlements {
        Some(count) => counted_sites(plan, count),
        None => spaced_sites(plan),
    };
    let mut names = Names::default();
    for plot in sites {
        let (name, size) = (names.take(plan, plot, false), size_of_own(plan, plot));
        plan.towns.push(Town { plot, name, size, is_of_world: false });
    }
    for (index, town) in plan.towns.iter().enumerate() {
        plan.land_use.insert(town.plot, LandUse::Street(index));
    }
    (0..plan.towns.len()).for_each(|town| add_streets(plan, town));
    (0..plan.towns.len()).for_each(|town| add_farms(plan, town));
    for plot in ruin_sites(plan) {
        plan.land_use.insert(plot, LandUse::Ruin(names.take(plan, plot, true)));
    }
}

/// The least of the world's towns that the lattice has room for.
pub fn least_town_size(plan: &AreaPlan) -> TownSize {
    let towns = &plan.grid.world.people.towns;
    let fit = |&least: &TownSize| {
        let count = towns.partition_point(|town| town.size >= least);
        count as f64 * LEAST_PLOTS_PER_TOWN <= plan.grid.land_plots
    };
    let lesser = [TownSize::Hamlet, TownSize::Village, TownSize::Town];
    let largest = towns.first().map_or(TownSize::City, |town| town.size);
    lesser.into_iter().find(fit).unwrap_or(TownSize::City).min(largest)
}

pub fn hamlet_gap(plan: &AreaPlan) -> usize {
    HAMLET_GAPS[usize::from(plan.grid.layout.room_m > LARGEST_FIELD_M)]
}

/// The nearest dry plot that is not an island.
pub fn dry_plot_near(plan: &AreaPlan, plot: Cell) -> Option<Cell> {
    let layout = &plan.grid.layout;
    let is_ashore = |plot: &Cell| plan.is_dry(*plot) && !plan.grid.islands.contains(plot);
    let near = || layout.around(plot, DRY_REACH).filter(is_ashore);
    Some(plot)
        .filter(is_ashore)
        .or_else(|| near().min_by_key(|&it| layout.distance(plot, it).to_bits()))
}

fn add_world_towns(plan: &mut AreaPlan) {
    let (least, mut taken) = (least_town_size(plan), BTreeSet::new());
    let (world, layout) = (plan.grid.world, plan.grid.layout);
    for town in world.people.towns.iter().filter(|town| town.size >= least) {
        let river = (plan.grid.factor > 1).then(|| river_of(world, town)).flatten();
        if let Some(line) = river.and_then(|(reach, _)| plan.grid.zoomed_lines.get(&reach)) {
            plan.town_sites.insert(bits(town.at), on_bank(world, town, line, layout.room_m));
        }
        let plot = layout.plot(spot_under(layout.on_lattice(plan.moved(town.at))));
        let plot = plot.and_then(|plot| dry_plot_near(plan, plot));
        if let Some(plot) = plot.filter(|&plot| taken.insert(plot)) {
            plan.towns.push(Town {
                plot,
                name: town.name.clone(),
                size: town.size,
                is_of_world: true,
            });
        }
    }
}

/// The best-scored plot of each sector.
fn best_of_sectors(plan: &AreaPlan, score: &dyn Fn(Cell) -> Option<f32>) -> BTreeMap<Cell, f32> {
    let mut best = BTreeMap::new();
    for (plot, score) in plan.grid.dry().filter_map(|plot| Some((plot, score(plot)?))) {
        let own = best.entry(plan.grid.layout.at(plot).sector()).or_insert((plot, score));
        if score > own.1 {
            *own = (plot, score);
        }
    }
    best.into_values().collect()
}

/// For each plot within some steps of a settlement, that settlement's own.
fn near_towns(plan: &AreaPlan, steps: usize) -> Raster<Option<Cell>> {
    nearest(plan.grid.size, plan.towns.iter().map(|town| town.plot), steps)
}

/// The sites that are better than any near them, the best first.
fn spaced_sites(plan: &AreaPlan) -> Vec<Cell> {
    let gap = hamlet_gap(plan);
    let settled = near_towns(plan, (TOWN_GAP_SHARE * gap as f32) as usize);
    let scores = best_of_sectors(plan, &|plot| {
        let is_free = settled[plot].is_none() && !plan.grid.islands.contains(&plot);
        is_free.then(|| suitability(plan, plot)).filter(|&score| score >= LEAST_SCORE)
    });
    let mut sites = local_best(&plan.grid.layout, &scores, gap);
    sites.sort_by(|a, b| scores[b].total_cmp(&scores[a]));
    sites
}

/// The sites that make up a number of settlements in the window. Unlike all else, they depend on it.
fn counted_sites(plan: &mut AreaPlan, count: usize) -> Vec<Cell> {
    let towns = std::mem::take(&mut plan.towns).into_iter();
    plan.towns = towns.filter(|town| plan.is_inside(town.plot)).take(count).collect();
    let land: Vec<_> = plan.inside().filter(|&plot| plan.is_dry(plot)).collect();
    let spacing = (land.len() as f32 / count.max(1) as f32).sqrt();
    let gap = (SPACING_SHARE * spacing).max(LEAST_GAP) as usize;
    let settled = near_towns(plan, gap);
    let free = land.into_iter().filter(|&plot| settled[plot].is_none());
    let scored = free.map(|plot| (plot, suitability(plan, plot)));
    best_apart(&plan.grid.layout, scored, gap, count - plan.towns.len())
}

/// A world's own towns are the great ones, if it has any.
fn size_of_own(plan: &AreaPlan, plot: Cell) -> TownSize {
    match (plan.random("size", plot), plan.grid.layout.room_m > LARGEST_FIELD_M) {
        (..TOWN_SHARE, true) if plan.grid.world.people.towns.is_empty() => TownSize::Town,
        (..VILLAGE_SHARE, true) if plan.grid.world.people.towns.is_empty() => TownSize::Village,
        _ => TownSize::Hamlet,
    }
}

/// Lonely hilltops.
fn ruin_sites(plan: &AreaPlan) -> Vec<Cell> {
    let settled = near_towns(plan, RUIN_CLEARANCE);
    let is_empty = |plot| plan.is_dry(plot) && !plan.land_use.contains_key(&plot);
    let scores = best_of_sectors(plan, &|plot| {
        let is_lonely = settled[plot].is_none() && plan.grid.layout.around(plot, 1).all(is_empty);
        is_lonely.then(|| prominence(plan, plot))
    });
    local_best(&plan.grid.layout, &scores, (RUIN_GAP_FACTOR * hamlet_gap(plan) as f32) as usize)
}

/// The names that each sector has given.
#[derive(Default)]
struct Names(BTreeSet<(SectorAt, String)>);

impl Names {
    /// A name that depends only on the place. The words of the language are dealt out to the
    /// sectors by their hash, so that neighbours differ without knowing of each other.
    fn take(&mut self, plan: &AreaPlan, plot: Cell, is_ruin: bool) -> String {
        let (sector, side) = (plan.grid.layout.at(plot).sector(), NAMING_SECTORS);
        let hand = 2 * (sector.x % side * side + sector.y % side) as u64 + u64::from(is_ruin);
        let is_dealt = |word: &String| Seed(0).derive(word).0 % (2 * side * side) as u64 == hand;
        let mut words = unused_words(plan.grid.world, plan.seed_at("name", plot)).filter(is_dealt);
        words.find(|word| self.0.insert((sector, word.clone()))).expect("words are endless")
    }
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
            let is_junction = !plan.grid.channels[&near].is_wide
                && plan.grid.river_links.directions(near).count() > 2;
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
        + fertility(plan.patches[plot].biome)
        - SLOPE_PENALTY * ground.slope
        + RANDOM_SCORE * plan.random("town", plot)
}

/// How well a plot overlooks its surroundings.
fn prominence(plan: &AreaPlan, plot: Cell) -> f32 {
    let height_m = |plot: Cell| plan.grid.ground[plot].height_m;
    let below = plan.grid.size.neighbours(plot).filter(|&(_, it)| height_m(it) < height_m(plot));
    below.count() as f32 + RUIN_RANDOM_SCORE * plan.random("ruin", plot)
}

/// In plots.
fn street_radius(plan: &AreaPlan, size: TownSize) -> f32 {
    let [least, most] = STREET_PLOTS[size as usize];
    let room_m = plan.grid.layout.room_m;
    let least = if room_m > LARGEST_STREET_M && size < TownSize::City { 0.0 } else { least };
    (STREETS_M[size as usize] / room_m).clamp(least, most)
}

fn add_streets(plan: &mut AreaPlan, town: usize) {
    let Town { plot: centre, size, .. } = plan.towns[town];
    let (layout, radius) = (plan.grid.layout, street_radius(plan, size));
    for plot in layout.around(centre, radius as usize) {
        if plan.is_dry(plot) && layout.distance(centre, plot) <= radius {
            plan.land_use.entry(plot).or_insert(LandUse::Street(town));
        }
    }
}

fn add_farms(plan: &mut AreaPlan, town: usize) {
    let (Town { plot: centre, size, .. }, layout) = (&plan.towns[town], plan.grid.layout);
    let belt = (FARMS_M / layout.room_m).clamp(FARM_PLOTS[0], FARM_PLOTS[1]);
    let (centre, reach) = (*centre, street_radius(plan, *size) + belt);
    for plot in layout.around(centre, reach as usize) {
        let patch = plan.patches[plot];
        let is_arable = patch.slope < ARABLE_SLOPE && fertility(patch.biome) > ARABLE_FERTILITY;
        let is_near = layout.distance(centre, plot) + plan.random("farm", plot) < reach;
        if is_arable && is_near && plan.is_dry(plot) && !plan.grid.islands.contains(&plot) {
            plan.land_use.entry(plot).or_insert(LandUse::Farm);
        }
    }
}

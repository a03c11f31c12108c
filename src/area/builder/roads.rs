//! Least-cost roads between the settlements, their bridges, and footbridges elsewhere.

use petgraph::{
    algo::astar,
    graph::{NodeIndex, UnGraph},
};

use super::plan::{AreaPlan, Bridge};
use crate::{
    area::{
        Heading, Way,
        coarse::{
            Plot,
            routes::{Connection, Routes, best_apart, nearest},
            stride,
        },
    },
    climate::Biome,
    grid::{Cell, Direction},
};

/// A road is built unless those before it make the journey in less than this multiple of its cost.
const MAX_DETOUR: f32 = 1.8;
/// The cost of a bridge, in plots of level road.
const BRIDGE_COST: f32 = 6.0;
/// The steps from a footbridge to any other bridge.
const FOOTBRIDGE_GAP: usize = 12;
// What a plot of road costs beyond that of level grassland, which is 1.
const SLOPE_COST: f32 = 6.0; // for each unit of the land's slope: roads avoid hillsides
const GRADE_COST: f32 = 25.0; // for each unit of the road's own slope: 4 % doubles the cost
const RANDOM_COST: f32 = 0.5; // keeps roads on level land from being ruled lines

/// Added to a site's slope in its score, so that level valleys can have footbridges too.
const LEVEL_FOOTBRIDGE_SCORE: f32 = 0.1;
/// There is at most one footbridge for this many plots of river.
const RIVER_PLOTS_PER_FOOTBRIDGE: usize = 4 * FOOTBRIDGE_GAP;

pub fn build(plan: &mut AreaPlan) {
    let towns = plan.towns.iter().enumerate().map(|(index, town)| (town.plot, index)).collect();
    let mut network = UnGraph::<(), f32>::default();
    plan.towns.iter().for_each(|_| _ = network.add_node(()));
    for road in Routes::connections(&towns, |plot| steps(plan, plot)) {
        let [from, to] = road.groups.map(NodeIndex::new);
        let journey = astar(&network, from, |town| town == to, |road| *road.weight(), |_| 0.0);
        if journey.is_none_or(|(cost, _)| cost > MAX_DETOUR * road.cost) {
            network.add_edge(from, to, road.cost);
            pave(plan, &road);
        }
    }
    add_footbridges(plan);
}

/// A road leads from dry land to dry land, at most over one plot of river, so none ends in water.
fn steps<'a>(plan: &'a AreaPlan, plot: Cell) -> impl Iterator<Item = (Cell, f32)> + 'a {
    plan.grid.line_steps(plot).filter_map(move |(direction, next)| {
        let (end, bridge_cost) = match plan.way(plot, direction) {
            Some(Way::Walk) => (next, 0.0),
            _ => (far_bank(plan, next, direction)?, BRIDGE_COST),
        };
        let (here, there) = (plan.grid.ground[plot], plan.grid.ground[end]);
        let run_m =
            stride(direction) * plan.grid.layout.location_m[0].max(plan.grid.layout.location_m[1]);
        let grade = (there.height_m - here.height_m).abs() / run_m;
        let terrain = terrain_cost(there.biome)
            + SLOPE_COST * there.slope
            + RANDOM_COST * plan.random("road", end);
        Some((end, stride(direction) * (terrain + GRADE_COST * grade) + bridge_cost))
    })
}

fn terrain_cost(biome: Biome) -> f32 {
    match biome {
        Biome::Snow => 6.0,
        Biome::Marsh | Biome::Rock => 3.0,
        Biome::Forest | Biome::Taiga | Biome::Rainforest => 1.3,
        _ => 1.0,
    }
}

/// The dry plot beyond a river, if a bridge can cross it in this direction.
fn far_bank(plan: &AreaPlan, river: Cell, direction: Direction) -> Option<Cell> {
    if direction.is_diagonal() || plan.grid.plots[river] != Plot::River {
        return None;
    }
    let channel = &plan.grid.channels[&river];
    let passes = |turns: [i32; 3]| {
        turns.iter().any(|&n| plan.grid.river_links.has(river, direction.turned(n)))
    };
    let flows_under = passes([1, 2, 3]) && passes([-1, -2, -3]);
    let is_calm = channel.fall_m.is_none() && channel.current != Some(Heading::Down);
    let bank = plan.grid.size.neighbour(river, direction)?;
    (flows_under && is_calm && plan.grid.plots[bank] == Plot::Dry).then_some(bank)
}

fn pave(plan: &mut AreaPlan, road: &Connection) {
    let mut plots = vec![road.plots[0]];
    for pair in road.plots.windows(2) {
        let direction = plan.grid.bearing(pair[0], pair[1]);
        let next = plan.grid.size.step(pair[0], direction);
        plan.roads.join(pair[0], direction);
        if next != pair[1] {
            plan.roads.join(next, direction);
            add_bridge(plan, next, true);
            plots.push(next);
        }
        plots.push(pair[1]);
    }
    let (first, last) = (plots[0], plots[plots.len() - 1]);
    for three in plots.windows(3) {
        let [back, on] = [three[0], three[2]].map(|next| plan.grid.bearing(three[1], next));
        plan.signposts.entry(three[1]).or_insert([(back, first), (on, last)]);
    }
}

fn add_bridge(plan: &mut AreaPlan, plot: Cell, has_road: bool) {
    let is_reachable = plan.grid.ground[plot].slope < plan.settings.gorge_slope;
    plan.bridges.insert(plot, Bridge { is_reachable, has_road });
}

/// Bridges the rivers that roads leave uncrossed, preferring steep valleys.
fn add_footbridges(plan: &mut AreaPlan) {
    let crossing = |plan: &AreaPlan, plot: Cell| {
        let spans = |&direction: &Direction| {
            far_bank(plan, plot, direction)
                .and(far_bank(plan, plot, direction.opposite()))
                .is_some()
        };
        [Direction::East, Direction::South].into_iter().find(spans)
    };
    let bridged = nearest(plan.grid.size, plan.bridges.keys().copied(), FOOTBRIDGE_GAP / 2);
    let sites = (plan.grid.channels.keys().copied())
        .filter(|&plot| bridged[plot].is_none() && crossing(plan, plot).is_some())
        .map(|plot| {
            (
                plot,
                (LEVEL_FOOTBRIDGE_SCORE + plan.grid.ground[plot].slope)
                    * plan.random("footbridge", plot),
            )
        });
    let count = plan.grid.channels.len().div_ceil(RIVER_PLOTS_PER_FOOTBRIDGE);
    for plot in best_apart(&plan.grid.layout, sites, FOOTBRIDGE_GAP, count) {
        if let Some(direction) = crossing(plan, plot) {
            plan.footways.join(plot, direction);
            plan.footways.join(plot, direction.opposite());
            add_bridge(plan, plot, false);
        }
    }
}

//! The world's roads, and lanes to the hamlets.
//!
//! Each is searched in short legs between fixed ends, and each leg near its ends only. So a road takes
//! the same plots in any window.

use std::collections::BTreeMap;

use super::{
    crossings::Crossing,
    plan::{AreaPlan, Deck, Route, Signpost},
    settlements::{dry_plot_near, hamlet_gap, least_town_size},
};
use crate::{
    area::{
        Way,
        coarse::{
            layout::{between, middle, resampled, spot_under},
            routes::Routes,
            stride,
        },
    },
    climate::Biome,
    grid::{Cell, noise::ValueNoise, parallel},
    world::{CrossingKind, Road, RoadClass, TownSize},
};

/// A road of the world passes through points of its line that are this many plots apart.
const LEG_PLOTS: usize = 12;
/// A leg is at most this many plots longer than straight, as the sum of the distances to its ends.
const DETOUR_PLOTS: f32 = 16.0;
/// A lane joins two settlements that are at most this many plots apart.
const LONGEST_LANE: f32 = 34.0;
/// A crossing is one of the world's if it is within this many cells or plots of it.
const SAME_CROSSING: f32 = 2.5;

// What a plot of road costs beyond that of level grassland, which is 1.
const SLOPE_COST: f32 = 9.0; // for each unit of the land's slope: roads avoid hillsides
const GRADE_COST: f32 = 40.0; // for each unit of the road's own slope: 5 % doubles the usual cost
const RANDOM_COST: f32 = 2.0; // keeps roads on level land from being ruled lines
const STRAYING_COST: f32 = 0.5; // for each plot from the world's line
/// That random cost changes over about this many plots.
const BEND_PLOTS: f64 = 3.5;
/// The share of its cost that a plot has if a road is there already.
const PAVED_SHARE: f32 = 0.3;
/// The costs of a ford and of a bridge, and of each of their plots. Each site adds up to the last at
/// random, so that two roads which cross near each other choose the same one.
const FORD_COST: f32 = 6.0;
const BRIDGE_COST: f32 = 14.0;
const SPAN_COST: f32 = 3.5;
const SITE_COST: f32 = 6.0;

pub fn build(plan: &mut AreaPlan) {
    let world = plan.grid.world;
    let least_class = match least_town_size(plan) {
        TownSize::City => RoadClass::Highway,
        TownSize::Town => RoadClass::Road,
        TownSize::Village | TownSize::Hamlet => RoadClass::Track,
    };
    let roads: Vec<_> = world.people.roads.iter().filter(|it| it.class >= least_class).collect();
    for (road, runs) in roads.iter().zip(parallel::map(&roads, |road| follow(plan, road))) {
        if !runs.is_empty() {
            plan.routes.push(route(plan, road));
            runs.iter().for_each(|run| pave(plan, run, Some(road)));
        }
    }
    for (route, plots) in lanes(plan) {
        plan.routes.push(route);
        pave(plan, &plots, None);
    }
}

/// The dry plots of a road, in unbroken runs. It breaks at a ferry, and at the edge of the grid.
fn follow(plan: &AreaPlan, road: &Road) -> Vec<Vec<Cell>> {
    let (layout, mut runs) = (&plan.grid.layout, Vec::<Vec<Cell>>::new());
    let Some(line) = layout.line_near(&mut road.line.iter().map(|&it| plan.moved(it)), 0.0) else {
        return runs;
    };
    let points: Vec<_> = resampled(&line, 1.0).into_iter().map(|sample| sample.at).collect();
    let (last, plot) = (points.len() - 1, |index: usize| layout.plot(spot_under(points[index])));
    let legs = last.div_ceil(LEG_PLOTS).max(1);
    // A point beside a river may be on the wrong bank, so every second one gives way.
    let is_kept = |&leg: &usize| {
        let is_clear = |plot| layout.around(plot, 1).all(|near| plan.is_dry(near));
        leg % 2 == 0 || leg == legs || plot(leg * last / legs).is_none_or(is_clear)
    };
    let stops: Vec<_> = (0..=legs).filter(is_kept).map(|leg| leg * last / legs).collect();
    for &[first, end] in stops.array_windows() {
        let [from, to] = [first, end].map(|stop| dry_plot_near(plan, plot(stop)?));
        let leg = from.zip(to).and_then(|(from, to)| search(plan, from, to, &points[first..=end]));
        match (runs.last_mut(), leg) {
            (Some(run), Some(leg)) if run.last() == leg.first() => extend(run, &leg),
            (_, leg) => runs.extend(leg),
        }
    }
    runs
}

/// Adds a leg that starts at the run's end, without the spur that they make if it doubles back.
fn extend(run: &mut Vec<Cell>, leg: &[Cell]) {
    let recent = run.len().saturating_sub(LEG_PLOTS / 2);
    let meeting = |index: usize| {
        Some((index, leg.iter().take(LEG_PLOTS / 2).position(|&plot| plot == run[index])?))
    };
    let (left, joined) = (recent..run.len()).find_map(meeting).expect("they share a plot");
    run.truncate(left);
    run.extend(&leg[joined..]);
}

/// A road of the world leads to the nearest town on the side of each of its ends.
fn route(plan: &AreaPlan, road: &Road) -> Route {
    let (world, least) = (plan.grid.world, least_town_size(plan));
    let ends = [road.line[0], road.line[road.line.len() - 1]];
    let [from, to] = [ends, [ends[1], ends[0]]].map(|[end, other]| {
        let towns = world.people.towns.iter().filter(|town| town.size >= least);
        let nearest = towns.min_by_key(|town| {
            let [own_m, other_m] = [end, other].map(|it| world.frame.distance_m(it, town.at));
            (own_m > other_m, own_m.to_bits())
        });
        nearest.map_or(&road.name, |town| &town.name).clone()
    });
    Route { name: Some(road.name.clone()), from, to }
}

/// A lane from each hamlet to the nearest road, and others between neighbours that lack one.
fn lanes(plan: &AreaPlan) -> Vec<(Route, Vec<Cell>)> {
    let (layout, towns, gap) = (&plan.grid.layout, &plan.towns, hamlet_gap(plan));
    let spurs = parallel::map(towns, |town| {
        let roads = layout.around(town.plot, gap).filter(|it| plan.signposts.contains_key(it));
        let roads = roads.filter(|&it| plan.is_dry(it) && !town.is_of_world);
        let road = roads.min_by_key(|&it| layout.distance(town.plot, it).to_bits())?;
        let from = plan.routes[plan.signposts[&road].route].from.clone();
        Some((
            Route { name: None, from, to: town.name.clone() },
            search(plan, road, town.plot, &[])?,
        ))
    });
    let has_road = |index: usize| {
        spurs[index].is_some() || plan.roads.directions(towns[index].plot).next().is_some()
    };
    // A chosen number of settlements can be any distance apart.
    let longest = plan.settings.settlements.map_or(LONGEST_LANE, |_| f32::MAX);
    let by_plot: BTreeMap<_, _> = towns.iter().enumerate().map(|(at, it)| (it.plot, at)).collect();
    let apart = |a: usize, b: usize| layout.distance(towns[a].plot, towns[b].plot);
    let links = parallel::flat_map(&by_plot, |(_, &one)| {
        let mut near: Vec<_> =
            by_plot.values().copied().filter(|&it| apart(one, it) <= longest).collect();
        near.sort_by_key(|&it| apart(one, it).to_bits());
        // Two are neighbours if no third is nearer to both (Toussaint 1980).
        let is_neighbour = |&other: &usize| {
            let mut nearer = near.iter().take_while(|&&it| apart(one, it) < apart(one, other));
            !nearer.any(|&third| apart(other, third) < apart(one, other))
        };
        let wanted =
            near.iter().copied().filter(|&it| it > one && !(has_road(one) && has_road(it)));
        let lane = |other: usize| {
            let [from, to] = [one, other].map(|it| towns[it].name.clone());
            Some((
                Route { name: None, from, to },
                search(plan, towns[one].plot, towns[other].plot, &[])?,
            ))
        };
        wanted.filter(is_neighbour).filter_map(lane).collect::<Vec<_>>()
    });
    spurs.into_iter().flatten().chain(links).collect()
}

/// The cheapest dry plots from one to another, near a line if there is one. Two that are not
/// neighbours are the banks of a crossing.
fn search(plan: &AreaPlan, from: Cell, to: Cell, line: &[[f64; 2]]) -> Option<Vec<Cell>> {
    let layout = &plan.grid.layout;
    let longest = layout.distance(from, to) + DETOUR_PLOTS;
    let straying = move |plot: Cell| {
        let distances = line.iter().map(|&at| between(at, middle(layout.spot(plot))).length());
        STRAYING_COST * distances.reduce(f32::min).unwrap_or(0.0)
    };
    let near_steps = |plot| {
        let is_near = move |it: &(Cell, f32)| {
            layout.distance(from, it.0) + layout.distance(it.0, to) <= longest
        };
        steps(plan, plot).filter(is_near).map(move |(next, cost)| (next, cost + straying(next)))
    };
    Routes::find(from, near_steps, |plot| plot == to)
}

/// A road leads from dry land to dry land, so none ends in water.
fn steps<'a>(plan: &'a AreaPlan, plot: Cell) -> impl Iterator<Item = (Cell, f32)> + 'a {
    let bends = ValueNoise(plan.seed.derive("bends"));
    plan.grid.line_steps(plot).filter_map(move |(direction, next)| {
        let (end, crossing_cost) = match plan.way(plot, direction) {
            Some(Way::Walk | Way::Road) if plan.is_dry(next) => (next, 0.0),
            _ => {
                Crossing::find(plan, plot, direction).map(|it| (it.to, crossing_cost(plan, it)))?
            }
        };
        let (here, there) = (plan.grid.ground[plot], plan.grid.ground[end]);
        let run_m = plan.grid.layout.distance(plot, end) * plan.grid.layout.room_m;
        let terrain = terrain_cost(plan.patches[end].biome)
            + SLOPE_COST * there.slope
            + GRADE_COST * (there.height_m - here.height_m).abs() / run_m
            + RANDOM_COST * bends.at(middle(plan.grid.layout.spot(end)).map(|at| at / BEND_PLOTS));
        let share = if plan.roads.has(plot, direction) { PAVED_SHARE } else { 1.0 };
        Some((end, share * (stride(direction) * terrain + crossing_cost)))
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

fn crossing_cost(plan: &AreaPlan, crossing: Crossing) -> f32 {
    let own = if crossing.deck(plan, None) == Deck::Ford { FORD_COST } else { BRIDGE_COST };
    own + SPAN_COST * crossing.spans as f32 + SITE_COST * plan.random("site", crossing.site(plan))
}

/// Lays the plots of the latest route.
fn pave(plan: &mut AreaPlan, dry: &[Cell], road: Option<&Road>) {
    let mut plots = vec![dry[0]];
    for &[from, to] in dry.array_windows() {
        let direction = plan.grid.bearing(from, to);
        match Crossing::find(plan, from, direction) {
            Some(crossing) => {
                let known = road.and_then(|road| known_crossing(plan, road, crossing.site(plan)));
                crossing.build(plan, crossing.deck(plan, known), true);
                plots.extend(crossing.plots(plan));
            }
            None => plan.roads.join(from, direction),
        }
        plots.push(to);
    }
    let ways: Vec<_> = plots.array_windows().map(|&[a, b]| plan.grid.bearing(a, b)).collect();
    for (index, &plot) in plots.iter().enumerate().filter(|_| !ways.is_empty()) {
        // At its ends, a route is taken to go straight on.
        let (back, on) =
            (ways[index.saturating_sub(1)].opposite(), ways[index.min(ways.len() - 1)]);
        plan.signposts.entry(plot).or_insert(Signpost { route: plan.routes.len() - 1, back, on });
    }
}

/// How the world's road crosses the water near a plot.
fn known_crossing(plan: &AreaPlan, road: &Road, site: Cell) -> Option<CrossingKind> {
    let (layout, river) = (&plan.grid.layout, plan.grid.channels[&site].river);
    let here = layout.centre(layout.at(site));
    let own = road.crossings.iter().filter(|crossing| crossing.river == Some(river));
    let nearest = own.min_by_key(|crossing| (crossing.at - here).length().to_bits())?;
    let reach = SAME_CROSSING * layout.cells[0].max(1.0) as f32;
    ((nearest.at - here).length() <= reach).then_some(nearest.kind)
}

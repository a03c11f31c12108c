//! Decides which towns are joined, roughly by which way, and by what class of road.
//!
//! Each town is linked to its neighbours, unless a third town is on the way. That keeps all the towns
//! of a land mass connected, and no link depends on anything far from it.

use std::collections::BTreeMap;

use super::{
    RoadClass, Town, TownSize,
    country::{self, Country},
};
use crate::grid::{
    Cell, Point, Raster,
    paths::{Link, Paths},
};

/// A link is left out if the way through a third town is less than this many times as costly.
const DETOUR_RATIO: f32 = 1.55;
/// Open water costs this many times as much as a plain, and is crossed only near land.
const WATER_COST: f32 = 24.0;
/// A spot with a river in it costs so many spots more for each unit of the river's size.
const RIVER_COST: f32 = 0.4;

/// A road that is planned, but not yet laid.
pub(crate) struct Route {
    pub name: String,
    pub class: RoadClass,
    pub ends: [Cell; 2],
    /// The road stays within `leeway` cells of this line.
    pub guide: Vec<Point>,
    pub leeway: f32,
}

/// The routes that join `towns` to each other and to the cells of the roads that there are already,
/// the highest class first.
pub(crate) fn plan(country: &Country, towns: &[&Town], roads: &[Cell]) -> Vec<Route> {
    /// A road may stray this many spots from its route, and at least this many cells.
    const LEEWAY_SPOTS: f32 = 0.85;
    const LEAST_LEEWAY_CELLS: f32 = 2.5;
    let (chart, size) = (&country.chart, country.world.frame.size());
    let road_in: BTreeMap<_, _> =
        roads.iter().map(|&cell| (chart.spot_at(size.centre(cell)), cell)).collect();
    let starts = towns.iter().enumerate().map(|(group, town)| (chart.spot_at(town.at), group));
    let starts: Vec<_> = starts.chain(road_in.keys().map(|&spot| (spot, towns.len()))).collect();
    let links = without_detours(search(country, &starts));

    let mut routes = Vec::new();
    for (link, (class, [from, to])) in links.iter().zip(classify(&links, towns)) {
        let start = size.cell_at(towns[link.groups[0]].at);
        let end = match towns.get(link.groups[1]) {
            Some(town) => size.cell_at(town.at),
            None => road_in[&link.cells[link.cells.len() - 1]],
        };
        let name = match towns.get(to) {
            Some(other) => format!("{}-{} Road", towns[from].name, other.name),
            None => format!("{} Lane", towns[from].name),
        };
        let guide = link.cells.iter().map(|&spot| chart.centre(spot)).collect();
        let leeway = LEEWAY_SPOTS * size.longer_side() as f32 / chart.size.longer_side() as f32;
        let leeway = leeway.max(LEAST_LEEWAY_CELLS);
        routes.push(Route { name, class, ends: [start, end], guide, leeway });
    }
    routes.sort_by_key(|route| std::cmp::Reverse(route.class));
    routes
}

/// The links between neighbours, over the chart.
fn search(country: &Country, starts: &[(Cell, usize)]) -> Vec<Link> {
    let (chart, height_m, going) = (&country.chart, &country.height_m, going(country));
    let easy_grade = country::easy_grade(&chart.frame);
    Paths::new(chart.size.count()).links(starts, &|spot, step| {
        let row = chart.size.xy(spot).1;
        for (way, next) in chart.size.neighbours(spot).filter(|it| going[it.1].is_finite()) {
            let length_m = chart.frame.step_m(row, way) as f32;
            let grade = (height_m[next] - height_m[spot]).abs() / length_m / easy_grade;
            // A town may stand in a spot that is otherwise no-data, which `max` and `min` pass over.
            let going = 0.5 * (going[next] + going[spot].min(WATER_COST));
            step(next, length_m * (going + country::climbing_cost(grade).max(0.0)));
        }
    })
}

/// The cost of each level metre in a spot. It is not finite on the open sea and outside the map.
fn going(country: &Country) -> Raster<f32> {
    let (world, chart) = (country.world, &country.chart);
    let mut going = chart.mean(&|cell| country::hardship(world.biome[cell]));
    going.update_with(&country.patchiness(), |hardship, by_chance| hardship * by_chance);
    let mut river = Raster::filled(chart.size, 0.0_f32);
    for (_, reach) in world.rivers.reaches() {
        let river_size = country.river_size(reach.discharge_m3s);
        for vertex in &reach.course {
            let spot = chart.spot_at(vertex.at);
            river[spot] = river[spot].max(river_size);
        }
    }
    going.update(|x, y, going| {
        let (spot, water) = (chart.size.cell(x, y), 1.0 - country.land[(x, y)]);
        let is_near_land = || chart.size.neighbours(spot).any(|(_, it)| country.land[it] > 0.0);
        *going += match water < 1.0 || is_near_land() {
            true => WATER_COST * water * water + RIVER_COST * river[spot],
            false => f32::INFINITY,
        };
    });
    going
}

/// The links but for those that two cheaper ones nearly replace.
fn without_detours(mut links: Vec<Link>) -> Vec<Link> {
    let both_ways = links
        .iter()
        .flat_map(|&Link { groups: [a, b], cost, .. }| [([a, b], cost), ([b, a], cost)]);
    let costs: BTreeMap<_, _> = both_ways.collect();
    links.retain(|&Link { groups: [from, to], cost, .. }| {
        !costs.range([from, 0]..[from + 1, 0]).any(|(&[_, via], &first)| {
            costs.get(&[to, via]).is_some_and(|&second| {
                first.max(second) < cost && first + second < DETOUR_RATIO * cost
            })
        })
    });
    links
}

/// The class of each link, and the two towns that its road is named after. The links on the way from
/// a city to the next are a highway, and those from a town to the next a road.
fn classify(links: &[Link], towns: &[&Town]) -> Vec<(RoadClass, [usize; 2])> {
    let mut classes: Vec<_> = links.iter().map(|link| (RoadClass::Track, link.groups)).collect();
    let mut onward = vec![Vec::new(); towns.len() + 1];
    for (index, &Link { groups: [a, b], .. }) in links.iter().enumerate() {
        onward[a].push((b, index));
        onward[b].push((a, index));
    }
    for (least, class) in [(TownSize::City, RoadClass::Highway), (TownSize::Town, RoadClass::Road)]
    {
        let large = (0..towns.len()).filter(|&town| towns[town].size >= least);
        let starts: Vec<_> = large.map(|town| (Cell::new(town), town)).collect();
        let journeys = Paths::new(onward.len()).links(&starts, &|town, step| {
            onward[town.index()]
                .iter()
                .for_each(|&(next, it)| step(Cell::new(next), links[it].cost));
        });
        for journey in without_detours(journeys) {
            for [from, to] in journey.cells.array_windows() {
                for &(_, index) in onward[from.index()].iter().filter(|it| it.0 == to.index()) {
                    if classes[index].0 < class {
                        classes[index] = (class, journey.groups);
                    }
                }
            }
        }
    }
    classes
}

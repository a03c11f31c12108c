//! Carries the parent's towns and roads onto a zoom's finer land, and adds the lesser settlements.
//!
//! Shores and rivers move by up to a few of the parent's cells, so each town is set beside its water
//! again, and each road is laid anew along its old line.

use super::Window;
use crate::{
    grid::{Cell, Point},
    hydro::Cover,
    world::{
        ConfigError, Gazetteer, People, Place, Site, Town, TownSize, World,
        names::{Geography, given},
        people::{
            Country, Network,
            routes::{self, Route},
            take_names, towns,
        },
    },
};

/// A town or the end of a road moves by at most this many of the parent's cells, and a road strays
/// from its line by no more.
const LEEWAY_CELLS: f32 = 2.0;
/// A river is a town's own if it has this share of the most water beside the town in the parent.
const SAME_RIVER_SHARE: f32 = 0.5;

/// The names and the people of a zoom. `places` names all that it has.
pub(super) fn inherit(
    parent: &World,
    window: Window,
    world: &World,
    places: &dyn Fn(&Geography) -> Vec<Place>,
) -> Result<(Gazetteer, People), ConfigError> {
    let country = Country::new(world);
    let mut towns = towns(parent, window, &country);
    let origins = origins(parent, window, &towns);
    let mut places = places(&Geography::new(&country, &towns));
    for (index, name) in given::renames(&world.config, &places)? {
        places[index].name = name.into();
    }
    let names = Gazetteer::new(places);
    take_names(&mut towns, &names);
    Ok((names, with_roads(parent, window, &country, towns, &origins)))
}

/// The parent's towns in the window, and new villages and hamlets, which have no names yet.
fn towns(parent: &World, window: Window, country: &Country) -> Vec<Town> {
    let size = window.size();
    let mut carried: Vec<Town> = Vec::new();
    for town in &parent.people.towns {
        let is_free = |cell| carried.iter().all(|other| size.cell_at(other.at) != cell);
        if let Some(cell) = new_cell(parent, window, country, town, &is_free) {
            carried.push(Town { at: size.centre(cell), ..town.clone() });
        }
    }
    towns::settle(country, carried, TownSize::Village)
}

/// Where a town stands, if that is in the window.
fn new_cell(
    parent: &World,
    window: Window,
    country: &Country,
    town: &Town,
    is_free: &dyn Fn(Cell) -> bool,
) -> Option<Cell> {
    let (size, water) = (window.size(), &country.world.water);
    let point = Some(window.locate_line(&[town.at])[0]).filter(|&point| size.contains(point))?;
    let beside = parent.frame.size().square_around(town.at, 1.5);
    let rivers = beside.filter(|&cell| parent.water.cover[cell].is_channel());
    let river_m3s = rivers.map(|cell| parent.water.discharge_m3s[cell]).fold(0.0, f32::max);
    let is_its_water = |(_, cell): (_, Cell)| match (town.site, water.cover[cell]) {
        (Site::Harbour, cover) => cover == Cover::Sea,
        (Site::Lakeside, cover) => cover == Cover::Lake,
        (_, Cover::RiverSide) => true,
        (_, cover) => {
            cover.is_channel() && water.discharge_m3s[cell] > SAME_RIVER_SHARE * river_m3s
        }
    };
    let is_beside_it = |cell| size.neighbours(cell).any(is_its_water) && is_free(cell);
    let (leeway, has_water) = (leeway(window), !matches!(town.site, Site::Inland | Site::Placed));
    let by_water = has_water.then(|| country.dry_cell_near(point, leeway, &is_beside_it)).flatten();
    by_water.or_else(|| country.dry_cell_near(point, 2.0 * leeway, is_free))
}

fn leeway(window: Window) -> f32 {
    LEEWAY_CELLS * window.factor as f32
}

/// The towns, which have their names by now, with the parent's roads and tracks to the new ones.
/// `old` has the [`origins`] of the towns.
fn with_roads(
    parent: &World,
    window: Window,
    country: &Country,
    towns: Vec<Town>,
    old: &[Option<Point>],
) -> People {
    let size = window.size();
    if !country.world.config.people.roads {
        return People { towns, roads: Vec::new() };
    }
    let mut stops: Vec<_> = towns.iter().map(|town| size.cell_at(town.at)).collect();
    let (mut network, mut inherited) = (Network::new(country), Vec::new());
    for road in &parent.people.roads {
        let line = window.locate_line(&road.line);
        for guide in size.clip(&line) {
            let ends = [guide[0], guide[guide.len() - 1]].map(|end| {
                let is_there = |at: &Option<Point>| at.is_some_and(|at| (at - end).length() < 0.5);
                match old.iter().position(is_there) {
                    Some(town) => stops[town],
                    None => road_end(country, end, leeway(window)),
                }
            });
            stops.extend(ends.into_iter().filter(|&end| size.is_edge(end)));
            let (name, class) = (road.name.clone(), road.class);
            inherited.push(Route { name, class, ends, guide, leeway: leeway(window) });
        }
    }
    network.lay(&inherited);
    let (laid, is_new) = (network.cells(), |&(_, old): &(_, &Option<Point>)| old.is_none());
    let new: Vec<_> = towns.iter().zip(old).filter(is_new).map(|(town, _)| town).collect();
    if !new.is_empty() {
        let carried = towns.iter().zip(old).filter(|it| it.1.is_some());
        let laid = [laid, carried.map(|(town, _)| size.cell_at(town.at)).collect()].concat();
        network.lay(&routes::plan(country, &new, &laid));
    }
    People { towns, roads: network.into_roads(&stops) }
}

/// The cell for a junction, or for where a road leaves the window. It is dry unless a ferry does.
fn road_end(country: &Country, point: Point, leeway: f32) -> Cell {
    let size = country.world.frame.size();
    let is_on_rim = size.is_edge(size.cell_at(point));
    let dry = country.dry_cell_near(point, leeway, &|cell| !is_on_rim || size.is_edge(cell));
    dry.unwrap_or(size.cell_at(point))
}

/// For each town, where the parent has it, in the window's cells. New ones have no name yet.
fn origins(parent: &World, window: Window, towns: &[Town]) -> Vec<Option<Point>> {
    let origin = |town: &Town| {
        let named = parent.people.towns.iter().filter(|old| old.name == town.name);
        let points = named.map(|old| window.locate_line(&[old.at])[0]);
        points.min_by_key(|&at| (at - town.at).length().to_bits())
    };
    towns.iter().map(origin).collect()
}

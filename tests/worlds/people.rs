//! Towns and roads.

use petgraph::unionfind::UnionFind;
use thalweg::{
    climate::Biome,
    formats::world_folder,
    grid::{Frame, Point, Raster, Size},
    hydro::{Cover, RiverId},
    world::{CrossingKind, PlaceKind, RoadClass, Site, Source, TownId, TownSize, World},
    zoom::{Window, zoom},
};

use crate::{
    common::Sandbox,
    names::{WORLD, with_config},
    preset,
};

fn generated(name: &str, keys: &[&str]) -> World {
    World::generate(preset(name, keys)).unwrap()
}

/// Land of 100 m cells, with only these towns on it.
fn modelled(config: &str, height_m: impl Fn(f32, f32) -> f32 + Sync) -> World {
    let size = Size::new(120, 80).unwrap();
    let heights = Raster::from_fn(size, |x, y| height_m(x as f32, y as f32));
    let source = Source::Heightmap(Frame::fictional(size, [100.0; 2]), heights);
    World::build(toml::from_str(config).unwrap(), source, &mut |_| {}).unwrap()
}

fn is_within(world: &World, at: Point, cells: f32, cover: Cover) -> bool {
    world.frame.size().square_around(at, cells).any(|cell| world.water.cover[cell] == cover)
}

/// Towns are on dry ground, roads are on land but at their ferries and bridges and end only at a town,
/// a road or the rim, and wherever a road meets a river's line it has a crossing.
fn assert_sound(world: &World) {
    let (size, people) = (world.frame.size(), &world.people);
    for (id, town) in people.towns.iter().enumerate() {
        assert!(!world.water.is_submerged(size.cell_at(town.at)), "{}", town.name);
        assert_eq!(world.names.town(TownId(id)), Some(&*town.name));
    }
    let ends: Vec<_> =
        people.roads.iter().flat_map(|it| [it.line[0], it.line[it.line.len() - 1]]).collect();
    for &end in &ends {
        let is_joined = ends.iter().filter(|&&other| other == end).count() > 1;
        assert!(
            is_joined
                || size.is_edge(size.cell_at(end))
                || people.towns.iter().any(|it| it.at == end)
        );
    }
    let mut rivers_in = vec![Vec::new(); size.count()];
    for (_, reach) in world.rivers.reaches() {
        for step in reach.course.windows(2).map(|it| [it[0].at, size.beside(it[0].at, it[1].at)]) {
            size.square_around(step[0], 2.0).for_each(|cell| rivers_in[cell.index()].push(step));
        }
    }
    for road in &people.roads {
        let crossing_near = |at: Point, cells: f32| {
            road.crossings.iter().any(|it| size.offset(it.at, at).length() <= cells)
        };
        let is_wet = |at: Point| world.water.is_submerged(size.cell_at(at));
        for run in road.line.chunk_by(|&a, &b| is_wet(a) == is_wet(b)).filter(|run| is_wet(run[0]))
        {
            assert!(run.iter().any(|&at| crossing_near(at, 1.5)), "{} is in the water", road.name);
        }
        for [from, to] in road.line.windows(2).map(|it| [it[0], size.beside(it[0], it[1])]) {
            assert!((to - from).length() < 3.0);
            if is_wet(from) || is_wet(to) {
                continue;
            }
            assert!(
                (1..8).all(|step| !is_wet(from.towards(to, step as f32 / 8.0))),
                "{} cuts a corner",
                road.name
            );
            let straddles = |[a, b]: [Point; 2], [c, d]: [Point; 2]| {
                (b - a).cross(c - a) * (b - a).cross(d - a) < 0.0
            };
            for river in rivers_in[size.cell_at(from).index()]
                .iter()
                .map(|it| it.map(|at| size.beside(from, at)))
            {
                if straddles([from, to], river) && straddles(river, [from, to]) {
                    assert!(
                        crossing_near(from, (to - from).length() + 0.02),
                        "{} at {from:?}",
                        road.name
                    );
                }
            }
        }
    }
}

/// Any two towns that can reach each other over land can by road.
fn assert_connected(world: &World) {
    let size = world.frame.size();
    let (mut by_land, mut by_road) = (UnionFind::new(size.count()), UnionFind::new(size.count()));
    for cell in size.cells().filter(|&cell| world.water.cover[cell] != Cover::Sea) {
        for (_, next) in size
            .neighbours(cell)
            .filter(|it| !it.0.is_diagonal() && world.water.cover[it.1] != Cover::Sea)
        {
            by_land.union(cell.index(), next.index());
        }
    }
    for line in world.people.roads.iter().map(|road| &road.line) {
        by_road.union(size.cell_at(line[0]).index(), size.cell_at(line[line.len() - 1]).index());
    }
    for (a, b) in
        world.people.towns.iter().flat_map(|a| world.people.towns.iter().map(move |b| (a, b)))
    {
        let [from, to] = [a, b].map(|town| size.cell_at(town.at).index());
        assert!(!by_land.equiv(from, to) || by_road.equiv(from, to), "{} and {}", a.name, b.name);
    }
}

#[test]
fn every_extent_and_landscape_has_sound_towns_and_roads() {
    for (name, keys) in [
        ("continent", ["world.size=160", "world.width_km=4"]),
        ("continent", ["world.size=160", "world.width_km=3000"]),
        ("fjords", ["world.size=160", "world.seed=2"]),
        ("desert-basin", ["world.size=160", "world.seed=1"]),
        ("archipelago", ["world.size=120x200", "world.width_km=40"]),
    ] {
        let world = generated(name, &keys);
        assert!(
            (2..400).contains(&world.people.towns.len()),
            "{name} {keys:?}: {}",
            world.people.towns.len()
        );
        assert_sound(&world);
        assert_connected(&world);
        // However small it is on its map, a long river is no brook.
        for (id, river) in world.rivers.rivers().iter().enumerate() {
            assert!(
                river.length_km < 30.0 || !world.names.river(RiverId(id)).unwrap().contains(' ')
            );
        }
        for town in &world.people.towns {
            let biome = world.biome[world.frame.size().cell_at(town.at)];
            let has_water = [Cover::Stream, Cover::River, Cover::Lake]
                .map(|it| is_within(&world, town.at, 3.0, it));
            let is_desert = |cell| matches!(world.biome[cell], Biome::Desert | Biome::Water);
            let is_deep_desert = world.frame.size().square_around(town.at, 4.0).all(is_desert);
            assert!(
                biome != Biome::Snow && (!is_deep_desert || has_water.contains(&true)),
                "{name}: {}",
                town.name
            );
        }
    }
    for side in ["2", "3x40", "9"] {
        let size: Size = side.parse().unwrap();
        let heights = Raster::from_fn(size, |x, y| (7 * x + 3 * y) as f32 % 20.0 - 2.0);
        let source = Source::Heightmap(Frame::fictional(size, [900.0; 2]), heights);
        assert_sound(
            &World::build(toml::from_str("people.towns = true").unwrap(), source, &mut |_| {})
                .unwrap(),
        );
    }
}

#[test]
fn towns_stand_at_the_sites_that_they_claim() {
    let world = &*WORLD;
    assert_sound(world);
    assert_connected(world);
    for town in &world.people.towns {
        let reaches = world
            .rivers
            .reaches()
            .filter(|(_, it)| it.course.iter().any(|vertex| (vertex.at - town.at).length() < 3.5));
        let rivers: std::collections::BTreeSet<_> = reaches.map(|(_, reach)| reach.river).collect();
        let is_true = match town.site {
            Site::Harbour => is_within(world, town.at, 3.0, Cover::Sea),
            Site::Lakeside => is_within(world, town.at, 3.0, Cover::Lake),
            Site::Confluence => rivers.len() > 1,
            Site::Ford | Site::Riverside | Site::HeadOfNavigation => !rivers.is_empty(),
            Site::Inland | Site::Placed => true,
        };
        assert!(is_true, "{town:?}");
    }
    for site in [Site::Harbour, Site::Confluence, Site::Ford] {
        assert!(world.people.towns.iter().any(|town| town.site == site), "{site:?}");
    }
    let count = |size| world.people.towns.iter().filter(|town| town.size == size).count();
    assert!(
        0 < count(TownSize::City)
            && count(TownSize::City) < count(TownSize::Town)
            && count(TownSize::Town) < count(TownSize::Village)
    );
    assert_eq!(world.people.roads[0].class, RoadClass::Highway);
}

const TWO_TOWNS: &str =
    "place.town = [{ at = [0.1, 0.5], name = 'West' }, { at = [0.9, 0.5], name = 'East' }]\n";

#[test]
fn a_road_goes_round_by_the_pass() {
    let world = modelled(TWO_TOWNS, |x, y| {
        let gap = ((y - 18.0).abs() / 8.0).min(1.0);
        100.0 + 0.1 * y + (900.0 * gap + 20.0) * (1.0 - (x - 60.0).abs() / 20.0).max(0.0)
    });
    let [road] = &world.people.roads[..] else { panic!("{:?}", world.people) };
    assert_eq!((&*road.name, road.class), ("West-East Road", RoadClass::Road));
    assert!(road.line.iter().all(|&at| world.elevation_m.sample(at) < 250.0));
}

#[test]
fn the_discharge_decides_between_a_ford_a_bridge_and_a_ferry() {
    for (m3s, kind) in
        [(0.5, CrossingKind::Ford), (150.0, CrossingKind::Bridge), (9000.0, CrossingKind::Ferry)]
    {
        let config = format!(
            "{TWO_TOWNS}rivers.stream_m3s = 0.4\nclimate.rain_mm = 10\nplace.inflow = [{{ at = [0.5, 0], discharge_m3s = {m3s} }}]"
        );
        let world = modelled(&config, |x, y| 200.0 - 0.2 * y + 1.5 * (x - 60.0).abs());
        assert_sound(&world);
        let [crossing] = world.people.roads[0].crossings[..] else {
            panic!("{m3s}: {:?}", world.people.roads[0].crossings)
        };
        assert_eq!(crossing.kind, kind);
        assert!(
            (crossing.discharge_m3s / m3s - 1.0).abs() < 0.1 && (crossing.at.x - 60.5).abs() < 2.0
        );
    }
}

#[test]
fn real_land_has_only_the_towns_that_are_asked_for() {
    let slope = |x: f32, y: f32| 0.5 * (x - 20.0) + 0.2 * (y - 40.0).abs();
    assert_eq!(modelled("", slope).people, Default::default());
    assert!(
        modelled("people.towns = true\nrivers.stream_m3s = 0.05", slope).people.roads.len() > 2
    );
    assert!(modelled("people = { towns = true, roads = false }", slope).people.roads.is_empty());
    let shore = modelled("place.town = [{ at = [0.165, 0.5], size = 'city' }]", slope);
    let [town] = &shore.people.towns[..] else { panic!() };
    assert!(
        town.size == TownSize::City
            && is_within(&shore, town.at, 1.0, Cover::Sea)
            && !town.name.is_empty()
    );

    let at_sea = toml::from_str("at = [0, 0]").unwrap();
    let message =
        with_config(&WORLD, |it| it.place.town.push(at_sea)).map(drop).unwrap_err().to_string();
    assert!(
        message.starts_with("place.town[0]: lies in the sea; the nearest dry land is at"),
        "{message}"
    );
}

/// A continent across the seam, from pole to pole, and an ocean.
fn planet() -> World {
    let size = Size::new(240, 120).unwrap().wrapping(true);
    let heights = Raster::from_fn(size, |x, y| {
        let (east, north) = (((x + 120) % 240) as f32 - 119.5, y as f32 - 60.0);
        let mountain = (3000.0 - 400.0 * (east - 0.5).hypot(north - 10.0)).max(0.0);
        20.0 * (40.0 - east.abs()) + 30.0 * (north * 0.7).sin() + mountain
    });
    let config = toml::from_str("people.towns = true\nclimate.model = 'uniform'").unwrap();
    World::build(
        config,
        Source::Heightmap(Frame::planet(size, Frame::EARTH_RADIUS_M), heights),
        &mut |_| {},
    )
    .unwrap()
}

#[test]
fn a_planet_has_oceans_and_roads_across_its_seam_and_no_towns_on_its_ice() {
    let world = planet();
    assert_sound(&world);
    assert_connected(&world);
    let jumps = |line: &[Point]| line.windows(2).any(|it| (it[0].x - it[1].x).abs() > 200.0);
    assert!(world.people.roads.iter().any(|road| jumps(&road.line)));
    assert!(world.people.towns.iter().all(|town| (12.0..108.0).contains(&town.at.y)));
    let places = world.names.places();
    assert!(places.iter().any(|place| place.name.ends_with(" Ocean")));
    assert!(
        places
            .iter()
            .any(|it| it.kind == PlaceKind::Peak && world.frame.size().xy(it.cell) == (0, 70))
    );
}

#[test]
fn a_folder_gives_back_the_same_people_and_names() {
    let sandbox = Sandbox::new();
    for world in [&*WORLD, &planet()] {
        world_folder::write(&sandbox.path("world"), world).unwrap();
        let read = world_folder::read(&sandbox.path("world")).unwrap();
        assert!(read.people == world.people && read.names == world.names);
    }
    let towns = sandbox.read("world/settlements.geojson");
    let start = towns.find("\"coordinates\":[").unwrap() + 15;
    let end = start + towns[start..].find(']').unwrap();
    sandbox.write("world/settlements.geojson", [&towns[..start], "0,0", &towns[end..]].concat());
    assert!(sandbox.refusal("diff world world").contains("does not stand on land"));
}

#[test]
fn a_zoom_has_its_parents_towns_and_roads_and_hamlets_between_them() {
    let (parent, size) = (&*WORLD, WORLD.frame.size());
    for (city, factor) in parent.people.towns.iter().zip([6, 20]) {
        let side = Size::new(240, 240).unwrap();
        let window =
            Window::around(&parent.frame, [city.at.x.into(), city.at.y.into()], side, factor)
                .unwrap();
        let child = zoom(parent, window, &mut |_| {}).unwrap();
        assert_sound(&child);
        let [west, north, ..] = child.config.zoom.unwrap().region.map(|it| it as f32);
        let in_child = |at: Point| (at - Point::new(west, north)) * factor as f32;
        for old in parent.people.towns.iter().filter(|town| side.contains(in_child(town.at))) {
            let new = child.people.towns.iter().find(|town| town.name == old.name).unwrap();
            assert!(
                new.size == old.size && (new.at - in_child(old.at)).length() <= 2.0 * factor as f32
            );
            assert!(new.site != Site::Harbour || is_within(&child, new.at, 1.0, Cover::Sea));
        }
        let on_land = parent
            .people
            .roads
            .iter()
            .flat_map(|road| &road.line)
            .filter(|&&at| !parent.water.is_submerged(size.cell_at(at)));
        for at in on_land.map(|&at| in_child(at)).filter(|&at| side.contains(at)) {
            let mut points = child.people.roads.iter().flat_map(|road| &road.line);
            assert!(points.any(|&new| (new - at).length() < 4.0 * factor as f32), "{at:?}");
        }
        let hamlets: Vec<_> =
            child.people.towns.iter().filter(|town| town.size == TownSize::Hamlet).collect();
        let has_road = |at| child.people.roads.iter().any(|road| road.line.contains(&at));
        assert!(factor < 20 || !hamlets.is_empty() && hamlets.iter().all(|it| has_road(it.at)));
    }
}

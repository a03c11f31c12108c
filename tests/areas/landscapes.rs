//! Modelled land, whose area is known beforehand.

use thalweg::{
    area::{
        Area, At, Coast, Depth, Heading, Kind, Location, Terrain, Upstream,
        builder::{Settings, WaterSettings},
    },
    world::World,
};

use crate::worlds::{cut, end_of, flowing, modelled, sized};

/// A straight valley that runs south to the sea. With 30 locations a side its floor is at x = 15.
pub fn valley_m(x: f32, y: f32, side_slope: f32) -> f32 {
    if y > 100.0 { -20.0 } else { 101.0 - y + 100.0 * side_slope * (x - 62.0).abs() }
}

fn valley(side_slope: f32) -> World {
    modelled(|x, y| valley_m(x, y, side_slope))
}

/// Only the main river.
fn one_river() -> Settings {
    Settings { rivers: 0.3, caves: Some(0), ..sized("30") }
}

fn at(area: &Area, x: i32, y: i32) -> &Location {
    &area[area.find(At::new(x, y, 0)).unwrap()]
}

fn count(area: &Area, test: impl Fn(&Location) -> bool) -> usize {
    area.locations().iter().filter(|&location| test(location)).count()
}

#[test]
fn a_valley_has_one_river_down_its_floor_to_the_sea() {
    let area = cut(&valley(0.05), &one_river()).area;
    assert!(flowing(&area).count() >= 15);
    for (id, location) in flowing(&area) {
        assert_eq!((location.at.x, location.current()), (15, Some(Heading::South)));
        assert_eq!(area[end_of(&area, id)].terrain, Terrain::Sea);
    }
    assert_eq!(at(&area, 14, 12).kind, Kind::Coast(Coast::Bank));
    assert_eq!(at(&area, 12, 12).kind, Kind::Land);
    // The shore is at y = 5, and two locations of sea are kept.
    assert_eq!(area.locations().iter().map(|location| location.at.y).min(), Some(3));
    let river = area.sectors().into_iter().filter(|sector| !sector.river.is_empty());
    assert!(river.map(|sector| sector.at.x).eq([1, 1, 1]));
}

#[test]
fn two_branches_meet_where_their_valleys_do() {
    let world = modelled(|x, y| {
        let fork = (62.0 - y).max(0.0) * 0.6;
        valley_m(62.0 + ((x - 62.0).abs() - fork), y, 0.08)
    });
    for diagonals in [true, false] {
        let area = cut(&world, &Settings { rivers: 0.35, diagonals, ..one_river() }).area;
        let inflows = |id| flowing(&area).filter(|it| area.downstream(it.0) == Some(id)).count();
        let junctions: Vec<_> = flowing(&area).filter(|it| inflows(it.0) > 1).collect();
        assert_eq!(junctions.len(), 1);
        assert!(junctions[0].1.at.steps_to(At::new(15, 14, 0)) <= 2, "{}", junctions[0].1.at);
    }
}

#[test]
fn a_thin_lake_stays_whole_between_its_inlet_and_its_outlet() {
    let world = modelled(|x, y| {
        let is_trough = (30.0..75.0).contains(&y) && (x - 62.0).abs() <= f32::from(y % 12.0 < 4.0);
        if is_trough { -300.0 } else { valley_m(x, y, 0.6) }
    });
    assert!(!world.lakes.is_empty());
    let area = cut(&world, &Settings { rivers: 1.0, ..one_river() }).area;
    for y in 5..25 {
        let south = at(&area, 15, y).exits.get(Heading::South);
        assert!(at(&area, 15, y).kind.is_wet() && south.is_some(), "the water breaks at y = {y}");
    }
    assert!(count(&area, |location| location.terrain == Terrain::Lake) >= 8);
}

#[test]
fn a_step_in_the_valley_blocks_swimmers_and_is_heard_nearby() {
    let world = modelled(|x, y| valley_m(x, y, 0.05) + if y < 70.0 { 60.0 } else { 0.0 });
    let blocks = |area: &Area| -> Vec<At> {
        let blocks =
            |it: &&Location| it.kind.water().is_some_and(|it| it.upstream == Upstream::Block);
        area.locations().iter().filter(blocks).map(|location| location.at).collect()
    };
    let area = cut(&world, &one_river()).area;
    assert_eq!(blocks(&area), [At::new(15, 12, 0)]);
    assert!(at(&area, 17, 12).description.contains("fall"));
    assert!(!at(&area, 25, 12).description.contains("waterfall"));

    let water = WaterSettings { waterfall_m: 80.0, ..WaterSettings::default() };
    assert_eq!(blocks(&cut(&world, &Settings { water, ..one_river() }).area), []);
}

#[test]
fn water_settings_follow_the_rivers_velocity_and_depth() {
    let world = valley(0.05);
    let reaches = world.rivers.reaches().map(|(_, reach)| reach);
    let main = reaches.max_by_key(|reach| reach.discharge_m3s.to_bits()).unwrap();
    let physics = thalweg::hydro::Hydraulics::new(main.discharge_m3s, 0.01);
    let water_near_mouth = |strong: f32, rapids: f32, hard: f32, deep: f32| {
        let [strong_ms, rapids_ms, hard_ms] =
            [strong, rapids, hard].map(|it| it * physics.velocity_ms);
        let deep_m = deep * physics.depth_m;
        let water = WaterSettings { strong_ms, rapids_ms, hard_ms, deep_m, waterfall_m: 5.0 };
        let water = at(&cut(&world, &Settings { water, ..one_river() }).area, 15, 7).kind.water();
        water.map(|water| (water.strength, water.upstream, water.depth)).unwrap()
    };
    assert_eq!(water_near_mouth(1.2, 1.5, 1.2, 1.2), (1, Upstream::Free, Depth::Shallow));
    assert_eq!(water_near_mouth(0.8, 1.2, 1.2, 0.8), (2, Upstream::Free, Depth::Deep));
    assert_eq!(water_near_mouth(0.5, 0.8, 0.8, 1.2), (3, Upstream::Hard, Depth::Shallow));
}

#[test]
fn steep_land_makes_cliffs_and_high_bridges() {
    for (side_slope, coast, reachable) in [(0.03, Coast::Beach, true), (0.5, Coast::Cliff, false)] {
        let area = cut(&valley(side_slope), &one_river()).area;
        assert_eq!(at(&area, 13, 5).kind, Kind::Coast(coast));
        let bridges = |wanted: bool| {
            count(
                &area,
                |it| matches!(it.kind, Kind::Bridge { reachable, .. } if reachable == wanted),
            )
        };
        assert!(bridges(reachable) > 0 && bridges(!reachable) == 0);
    }
}

#[test]
fn a_river_that_sinks_comes_out_downstream() {
    let area = cut(&valley(0.05), &Settings { caves: Some(1), ..one_river() }).area;
    let (sink, location) = flowing(&area).find(|it| it.1.current() == Some(Heading::Down)).unwrap();
    let course: Vec<_> = std::iter::successors(Some(sink), |&id| area.downstream(id)).collect();
    let underground = course.iter().filter(|&&id| area[id].at.z == -1).count();
    assert!((4..=6).contains(&underground));
    assert_eq!(area[end_of(&area, sink)].terrain, Terrain::Sea);
    assert!(!at(&area, 15, location.at.y - 1).kind.is_wet());
    assert!(area.items.iter().any(|item| item.at.z == -1 && item.what.unique));
}

#[test]
fn an_island_gets_a_lane_or_is_reported() {
    let cone = |x: f32, y: f32, east: f32, radius: f32| radius - (x - east).hypot(y - 60.0);
    let world = modelled(|x, y| 5.0 * cone(x, y, 25.0, 20.0).max(cone(x, y, 104.0, 9.0)));
    let island = At::new(26, 15, 0);

    let joined = cut(&world, &sized("30"));
    assert!(joined.area.find(island).is_some() && joined.dropped.is_empty());
    assert_eq!(count(&joined.area, |location| location.at.x == 17), 1);

    let apart = cut(&world, &Settings { longest_lane: 3, ..sized("30") });
    assert!(apart.area.locations().iter().all(|location| location.at.x < 15));
    let [dropped] = apart.dropped[..] else { panic!("{:?}", apart.dropped) };
    assert!(dropped.at.steps_to(island) <= 3 && (10..=20).contains(&dropped.locations));
}

#[test]
fn rivers_that_feed_a_thin_lake_end_at_its_shore() {
    // A pool in the south, with an arm one cell wide that reaches far up the valley.
    let world = modelled(|x, y| {
        let is_pool = (80.0..92.0).contains(&y) && (x - 62.0).abs() < 5.0;
        let is_arm = (40.0..80.0).contains(&y) && x == 62.0;
        if is_pool || is_arm { -300.0 } else { valley_m(x, y, 0.3) }
    });
    let area = cut(&world, &Settings { rivers: 1.0, ..one_river() }).area;
    for y in 8..18 {
        assert_eq!(at(&area, 15, y).terrain, Terrain::Lake, "at y = {y}");
    }
}

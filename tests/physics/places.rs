//! Cut scenes take their country, caves, bridges and shapes from their source.

use serde_json::json;
use thalweg::{
    area::{At, Heading, Keyword},
    climate,
    cut::{Course, CutError, Spot},
    formats::area_json,
    grid::Point,
    hydro::{Cover, LakeKind, Reach},
    physics::{
        Bounds, Vec2,
        scene::{Biome, Style, View},
    },
    render::scene::{Camera, Effect, Effects, rasterize},
    world::{Crossing, CrossingKind, Road, RoadClass},
};

use super::{
    common::Sandbox,
    cut::{MILL_RACE, WORLD, bot_arrives, cut, spot_of},
    pictures::drawing,
    *,
};

#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Open,
    LowBridge,
    HighBridge,
    Ford,
    /// The water goes down from here, and up from there.
    Sink,
    Rising,
}

/// The scene of an area's stream that runs east through these places, between banks of `terrain`.
pub fn brook(terrain: &str, places: &[Place], view: View) -> String {
    let starts_underground = places.contains(&Place::Rising) && !places.contains(&Place::Sink);
    let start = At::new(0, 1, -i32::from(starts_underground));
    let (mut at, mut locations) = (start, Vec::new());
    for &place in places {
        let current = match place {
            Place::Sink => Heading::Down,
            Place::Rising => Heading::Up,
            _ => Heading::East,
        };
        let mut location = json!({"at": [at.x, at.y, at.z], "kind": "water", "terrain": "river",
            "name": "Brook", "description": "A brook.", "exits": {current.word(): "swim"},
            "water": {"current": current.word(), "strength": 2, "upstream": "free", "depth": 2}});
        if matches!(place, Place::LowBridge | Place::HighBridge | Place::Ford) {
            (location["kind"], location["reachable"]) =
                ("bridge".into(), (place != Place::HighBridge).into());
            location["ford"] = (place == Place::Ford).into();
        }
        locations.push(location);
        at = at.step(current);
    }
    locations.extend((0..=at.x).map(|x| {
        json!({"at": [x, 0, 0], "kind": "land", "terrain": terrain, "name": "Bank", "description": "A bank.", "exits": {}})
    }));
    let sandbox = Sandbox::new();
    let file =
        json!({"format": 1, "name": "Brook", "start": [0, 1, start.z], "locations": locations});
    sandbox.write("area.json", file.to_string());
    let area = area_json::read(&sandbox.path("area.json")).unwrap().area;
    let course = Course::from_area(&area, area.find(start), places.len()).unwrap();
    course.scene(view, course.swimmable_deepening())
}

fn styles(text: &str) -> Vec<Style> {
    let scene = start(text).scene().clone();
    let looks = scene.props.iter().map(|it| it.look).chain(scene.bodies.iter().map(|it| it.look));
    looks.map(|look| look.style).collect()
}

/// The mean of the channels around a point, from 0 to 1.
fn brightness(simulation: &Simulation, centre: Vec2, effects: Effects) -> f32 {
    let camera = Camera { centre, pixel: 2.0, size_px: [60, 24] };
    let picture = rasterize(&drawing(simulation, camera, effects));
    picture.iter().map(|&it| f32::from(it)).sum::<f32>() / picture.len() as f32 / 255.0
}

#[test]
fn an_areas_terrain_sets_the_biome_and_its_plants() {
    let cases = [
        ("desert", Biome::Desert, Style::Cactus),
        ("taiga", Biome::Taiga, Style::Conifer),
        ("jungle", Biome::Rainforest, Style::Palm),
        ("swamp", Biome::Marsh, Style::Reeds),
        ("Savanna", Biome::Savanna, Style::Acacia),
    ];
    for ((terrain, biome, plant), view) in
        cases.iter().flat_map(|&it| [(it, View::Side), (it, View::Top)])
    {
        let text = brook(terrain, &[Place::Open; 9], view);
        assert_eq!(start(&text).scene().stage.biome, biome);
        let own: Vec<_> =
            cases.iter().map(|it| it.2).filter(|it| styles(&text).contains(it)).collect();
        assert_eq!(own, [plant], "{terrain}");
    }
}

#[test]
fn a_worlds_biome_is_that_of_the_banks() {
    let (_, reach) = WORLD.rivers.reaches().max_by_key(|(_, reach)| reach.cells.len()).unwrap();
    let mut world = WORLD.clone();
    let mut pictures = Vec::new();
    for beside in climate::Biome::ALL.into_iter().filter(|&it| it != climate::Biome::Water) {
        // All the rest of the world is something else.
        world.biome.values_mut().fill(climate::Biome::ALL[1 + beside as usize % 13]);
        for &cell in &reach.cells {
            let size = world.frame.size();
            size.square_around(size.centre(cell), 3.0).for_each(|it| world.biome[it] = beside);
        }
        let text =
            Course::from_world(&world, &spot_of(reach, 0), 3).unwrap().scene(View::Side, 1.0);
        let word = beside.name().replace("salt flat", "desert");
        assert!(text.contains(&format!("biome \"{word}\"")), "{word}");
        let simulation = start(&text);
        let camera = Camera::framing(simulation.scene(), [64, 36]);
        pictures.push(rasterize(&drawing(&simulation, camera, Effects::default())).into_raw());
    }
    pictures.sort();
    pictures.dedup();
    assert_eq!(pictures.len(), 12);
}

#[test]
fn a_stream_is_dark_and_roofed_exactly_where_it_is_underground() {
    use Place::*;
    let places = [Open, Sink, Open, Open, Rising, Open, Open];
    for view in [View::Side, View::Top] {
        let text = brook("forest", &places, view);
        bot_arrives(&text);
        let (simulation, document) =
            (start(&text), text.parse::<thalweg::physics::text::Document>().unwrap());
        assert_eq!(simulation.scene().stage.biome, Biome::Forest);
        let (mut in_cave, mut in_open) = (0.0_f32, 1.0_f32);
        for water in simulation.scene().waters.iter().step_by(if view == View::Top { 3 } else { 1 })
        {
            let Some(location) = document.entity(&water.name).unwrap().component("location") else {
                continue;
            };
            let (is_underground, bounds) =
                (location.to_string().contains("-1)"), water.outline.bounds());
            let middle = bounds.centre();
            let caves = simulation.scene().props.iter().filter(|it| it.look.style == Style::Cave);
            assert_eq!(caves.clone().any(|it| it.outline.contains(middle, 0.0)), is_underground);
            if view == View::Side {
                let x = bounds.max.x - 50.0;
                let roofs =
                    simulation.scene().bodies.iter().filter(|it| it.name.starts_with("Roof"));
                let is_over = |Bounds { min, max }| {
                    (min.x..=max.x).contains(&x) && min.y > bounds.max.y + 100.0
                };
                assert_eq!(roofs.map(|it| it.outline().bounds()).any(is_over), is_underground);
            }
            let light = brightness(
                &simulation,
                middle.with_y(middle.y.max(bounds.max.y - 40.0)),
                Effects::default(),
            );
            if is_underground { in_cave = in_cave.max(light) } else { in_open = in_open.min(light) }
        }
        assert!(0.0 < in_cave && in_cave < in_open, "{view:?}: {in_cave} and {in_open}");
    }
}

#[test]
fn a_stream_that_is_all_underground_has_no_sky_and_no_sun() {
    for view in [View::Side, View::Top] {
        let text = brook("forest", &[Place::Open, Place::Open, Place::Open, Place::Rising], view);
        let simulation = start(&text);
        assert!(simulation.scene().stage.biome == Biome::Cave && !text.contains("Sun"));
        let camera = Camera::framing(simulation.scene(), [96, 54]);
        let picture = rasterize(&drawing(&simulation, camera, Effects::default()));
        let bright = picture.pixels().filter(|it| it.0.iter().any(|&channel| channel > 150));
        assert!(bright.count() < 96 * 54 / 20);
        bot_arrives(&text);
    }
}

#[test]
fn a_cut_past_two_bridges_has_both() {
    use Place::*;
    for view in [View::Side, View::Top] {
        let text = brook("plains", &[Open, LowBridge, Ford, HighBridge, Open], view);
        assert_eq!(styles(&text).iter().filter(|&&it| it == Style::Bridge).count(), 2);
        assert!(text.contains("entity Ford1 "));
        bot_arrives(&text);
    }
}

#[test]
fn a_worlds_bridges_and_fords_are_where_its_roads_cross() {
    let (_, reach) = WORLD.rivers.reaches().max_by_key(|(_, reach)| reach.cells.len()).unwrap();
    let mut world = WORLD.clone();
    let road = |class, kind, index: usize| {
        let at = WORLD.frame.size().centre(reach.cells[index]);
        let crossing = Crossing { at, kind, river: Some(reach.river), discharge_m3s: 1.0 };
        Road { name: "Way".into(), class, line: vec![at, at], crossings: vec![crossing] }
    };
    world.people.roads = vec![
        road(RoadClass::Highway, CrossingKind::Bridge, 1),
        road(RoadClass::Track, CrossingKind::Ford, 2),
        road(RoadClass::Track, CrossingKind::Bridge, 4),
        road(RoadClass::Highway, CrossingKind::Bridge, 8),
    ];
    let course = Course::from_world(&world, &spot_of(reach, 0), 6).unwrap();
    for view in [View::Side, View::Top] {
        let text = course.scene(view, course.swimmable_deepening());
        let bridges =
            styles(&text).into_iter().filter(|it| matches!(it, Style::Bridge | Style::Arch));
        assert_eq!(bridges.collect::<Vec<_>>(), [Style::Arch, Style::Bridge]);
        assert!(text.contains("entity Ford1 "));
        bot_arrives(&text);
    }
    let top = start(&course.scene(View::Top, 1.0));
    for (name, station) in [("Bridge1", 1), ("Bridge2", 4)] {
        let middle = top.body(name).unwrap().outline().bounds().centre();
        assert!(top.scene().waters[4 * station + 2].outline.contains(middle, 2.0));
    }
}

#[test]
fn a_lake_from_above_has_the_shape_of_its_cells() {
    let size = WORLD.frame.size();
    let lakes =
        WORLD.lakes.iter().filter(|it| it.kind != LakeKind::SaltPan && it.cells.len() >= 20);
    assert!(lakes.clone().count() > 0);
    for lake in lakes.take(3) {
        let (x, y) = size.xy(lake.cells[0]);
        let text = cut(&Spot::Cell(x, y), 7, View::Top);
        let waters = start(&text).scene().waters.clone();
        // The scale is the one that the scene states, and the two are laid with their centroids together.
        let shrink: f32 =
            text.split("1:").nth(1).unwrap().split(".\n").next().unwrap().parse().unwrap();
        let cell = WORLD.frame.cell_size_m()[0] as f32 * 100.0 / shrink;
        let (area, moment) = (waters.iter().map(|it| it.outline.measure()))
            .fold((0.0, Vec2::ZERO), |(sum, moment), (area, at)| (sum + area, moment + area * at));
        assert_near(area / (cell * cell) / lake.cells.len() as f32, 1.0, 0.12);
        let place = |it| Vec2::new(size.centre(it).x, -size.centre(it).y) * cell;
        let centroid =
            lake.cells.iter().map(|&it| place(it)).sum::<Vec2>() / lake.cells.len() as f32;
        let is_drawn = |at: Vec2| {
            waters.iter().any(|it| it.outline.contains(at + moment / area - centroid, 0.0))
        };
        let around = lake.cells.iter().flat_map(|&it| size.neighbours(it)).map(|(_, it)| it);
        let shore: std::collections::BTreeSet<_> =
            around.filter(|&it| WORLD.water.cover[it] != Cover::Lake).collect();
        let missed = lake.cells.iter().filter(|&&it| !is_drawn(place(it))).count();
        let flooded = shore.iter().filter(|&&it| is_drawn(place(it))).count();
        assert!(
            10 * missed <= lake.cells.len() && 10 * flooded <= shore.len(),
            "{missed}, {flooded}"
        );
        bot_arrives(&text);
    }
}

#[test]
fn an_areas_lake_keeps_its_island_and_its_bay() {
    let rows = ["~~~~~~.", "~~..~~.", "~~..~~~", "~~~~~~~", "....~~."];
    let place = |x: i32, y: i32| rows.get((4 - y) as usize)?.chars().nth(x as usize);
    let spots: Vec<_> = (0..7).flat_map(|x| (0..5).map(move |y| At::new(x, y, 0))).collect();
    let is_wet = |at: At| place(at.x, at.y) == Some('~');
    let locations = spots.iter().filter(|&&at| is_wet(at)).map(|&at| {
        let open = Heading::COMPASS.iter().filter(|&&way| is_wet(at.step(way)));
        let exits: serde_json::Map<_, _> =
            open.map(|way| (way.word().into(), "swim".into())).collect();
        json!({"at": [at.x, at.y, 0], "kind": "water", "terrain": "lake", "name": "Mere",
            "description": "A mere.", "exits": exits,
            "water": {"current": null, "strength": 0, "upstream": "free", "depth": 2}})
    });
    let file = json!({"format": 1, "name": "Mere", "start": [0, 4, 0], "locations": Vec::from_iter(locations)});
    let sandbox = Sandbox::new();
    sandbox.write("mere/area.json", file.to_string());
    let text = sandbox.run("cut mere --at 0,4 --view top");
    let waters = start(&text).scene().waters.clone();
    let all = Bounds::around(waters.iter().flat_map(|it| it.outline.corners().to_vec()));
    assert_near(all.size().x / all.size().y, 7.0 / 5.0, 0.06);
    for at in spots {
        let point = all.min
            + all.size() * (Vec2::new(at.x as f32, at.y as f32) + 0.5) / Vec2::new(7.0, 5.0);
        assert_eq!(waters.iter().any(|it| it.outline.contains(point, 0.0)), is_wet(at), "{at}");
    }
    bot_arrives(&text);
}

#[test]
fn faster_water_is_whiter() {
    for stage in ["", r#"entity Land { scene_2d { view "top" } }"#] {
        let whiteness = |speed: i32| {
            let simulation = after(&(pool(&format!("flow ({speed}, 0)")) + stage), 1.0);
            let all = Effects::default();
            let foam = |x: i32| {
                let at = Vec2::new(120.0 * x as f32, if stage.is_empty() { -30.0 } else { -100.0 });
                brightness(&simulation, at, all)
                    - brightness(&simulation, at, all.without(Effect::Foam))
            };
            (-3..3).map(foam).sum::<f32>() / 6.0
        };
        let [slow, brisk, fast] = [30, 150, -300].map(whiteness);
        assert!(
            slow < 0.005 && brisk > slow + 0.005 && fast > 2.0 * brisk,
            "{slow}, {brisk}, {fast}"
        );
    }
}

#[test]
fn a_cut_at_a_generated_bridge_has_it() {
    for view in [View::Side, View::Top] {
        let text = cut(&Spot::Bridge, 5, view);
        assert!(text.contains("entity Bridge1 "));
        bot_arrives(&text);
    }
    // A river's line meanders away from its cells, and it is the line that a road crosses.
    let size = WORLD.frame.size();
    let vertices =
        WORLD.rivers.reaches().flat_map(|(_, it)| it.course.iter().map(move |v| (it, v.at)));
    let stray = |(reach, at): &(&Reach, Point)| {
        reach.cells.iter().map(|&it| (size.centre(it) - *at).length()).fold(f32::MAX, f32::min)
    };
    let (reach, at) = vertices.max_by(|a, b| stray(a).total_cmp(&stray(b))).unwrap();
    let mut world = WORLD.clone();
    let (kind, river) = (CrossingKind::Bridge, Some(reach.river));
    let crossings = vec![Crossing { at, kind, river, discharge_m3s: 1.0 }];
    world.people.roads =
        vec![Road { name: "Way".into(), class: RoadClass::Road, line: vec![at, at], crossings }];
    let course = Course::from_world(&world, &Spot::Bridge, 5).unwrap();
    assert!(course.scene(View::Top, 1.0).contains("entity Bridge1 "));

    let sandbox = Sandbox::new();
    sandbox.write("race/area.json", std::fs::read(format!("{MILL_RACE}/area.json")).unwrap());
    assert!(sandbox.run("cut race --bridge").contains("entity Bridge1 "));
    world.people.roads.clear();
    assert_eq!(Course::from_world(&world, &Spot::Bridge, 5), Err(CutError::NoBridge));
}

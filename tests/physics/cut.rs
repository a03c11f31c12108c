//! Scenes cut from generated worlds and from an area.

use std::sync::LazyLock;

use serde_json::json;
use thalweg::{
    area::{At, Heading, Keyword},
    cut::{Course, CutError, Spot},
    formats::area_json,
    hydro::{DropKind, LakeId, LakeKind, Reach, ReachId},
    physics::{
        Bot, Bounds, Vec2,
        scene::View,
        text::{Document, Value},
    },
    world::{Config, World},
};

use super::{canal, common::Sandbox, *};

pub const MILL_RACE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/samples/mill-race");

pub static WORLD: LazyLock<World> = LazyLock::new(|| {
    let mut config = Config::default();
    config.world.size = Some("256x192".parse().unwrap());
    World::generate(config).unwrap()
});

pub fn cut(spot: &Spot, cells: usize, view: View) -> String {
    let course = Course::from_world(&WORLD, spot, cells).unwrap();
    course.scene(view, course.swimmable_deepening())
}

/// The reach that a pool says it is from.
fn reach_of(document: &Document, pool: &str) -> Option<&'static Reach> {
    let Value::Number(id) = document.entity(pool)?.component("reach")?.field("id")?.value else {
        return None;
    };
    Some(&WORLD.rivers[ReachId(id as usize)])
}

pub fn spot_of(reach: &Reach, index: usize) -> Spot {
    let (x, y) = WORLD.frame.size().xy(reach.cells[index]);
    Spot::Cell(x, y)
}

/// The height of the bed at a place.
fn bed_y(simulation: &Simulation, x: f32) -> f32 {
    let beds = simulation.scene().bodies.iter().filter(|body| body.name.starts_with("Bed"));
    let top = |corners: &[Vec2]| {
        let mut corners = corners.to_vec();
        corners.sort_by(|a, b| b.y.total_cmp(&a.y));
        (corners[0], corners[1])
    };
    let mut tops = beds.map(|bed| top(bed.outline().corners()));
    let (from, to) = tops.find(|(from, to)| (from.x - x) * (to.x - x) <= 0.0).unwrap();
    from.y + (to.y - from.y) * (x - from.x) / (to.x - from.x)
}

pub fn bot_arrives(text: &str) {
    let mut simulation = start(text);
    let mut bot = Bot::new(simulation.scene()).unwrap();
    while let Some(keys) = bot.controls(&simulation) {
        simulation.step(keys);
        assert!(
            simulation.time_s() < 90.0,
            "lost at {}\n{text}",
            simulation.player().unwrap().position()
        );
    }
}

#[test]
fn a_crate_travels_at_the_reachs_velocity_goes_over_the_waterfall_and_surfaces_in_the_pool() {
    let mut falls: Vec<_> = (WORLD.rivers.reaches())
        .filter_map(|(_, reach)| Some((reach, reach.drops.first()?)))
        .filter(|(reach, drop)| {
            drop.kind == DropKind::Waterfall && drop.steps.start + 1 < reach.cells.len()
        })
        .collect();
    falls.sort_by(|a, b| b.1.height_m.total_cmp(&a.1.height_m));
    assert!(falls.len() >= 3, "{} waterfalls", falls.len());
    for (reach, drop) in falls.into_iter().take(3) {
        let text = cut(&spot_of(reach, drop.steps.start), 3, View::Side);
        // One crate, with nothing in its way.
        let mut document: Document = text.parse().unwrap();
        document
            .entities
            .retain(|entity| !["Swimmer", "Crate2", "Crate3"].contains(&&*entity.name));
        let mut simulation = start(&document.to_string());
        let place = |name| simulation.scene().waters.iter().position(|w| w.name == name).unwrap();
        let [above, sheet, pool] = ["Stretch1", "Waterfall1", "PlungePool1"].map(place);
        let level = |index: usize| simulation.regions()[index].surface().unwrap().level();
        let (lip, pool_level) =
            (simulation.regions()[above].surface().unwrap().ends().1, level(pool));

        assert_near(level(above) - pool_level, (drop.height_m * 10.0).clamp(60.0, 1200.0), 1.0);

        let (mut speed_above, mut met_the_sheet, mut deepest, mut surfaced) =
            (0.0, false, 0.0, false);
        while !surfaced && simulation.time_s() < 30.0 {
            simulation.step(Controls::NONE);
            let floater = simulation.body("Crate1").unwrap();
            let in_sheet = floater.outline().within(&simulation.scene().waters[sheet].outline);
            met_the_sheet |= !in_sheet.is_empty();
            if floater.outline().bounds().max.x < lip {
                speed_above = floater.velocity().x;
            } else if floater.water() == Some(pool) {
                surfaced = deepest > 0.6 && floater.submerged() < 0.4;
                deepest = floater.submerged().max(deepest);
            }
        }
        assert!(met_the_sheet && surfaced, "{text}");
        assert_near(speed_above / 100.0 / reach.hydraulics.velocity_ms, 1.0, 0.03);
    }
}

#[test]
fn every_pool_has_its_reachs_velocity_and_an_uneven_bed_of_its_depth() {
    let mut pools = 0;
    for (_, reach) in WORLD.rivers.reaches().step_by(7) {
        let course = Course::from_world(&WORLD, &spot_of(reach, 0), 12).unwrap();
        for view in [View::Side, View::Top] {
            let text = course.scene(view, 3.0);
            let (document, simulation) = (text.parse().unwrap(), start(&text));
            for water in &simulation.scene().waters {
                let Some(Reach { hydraulics, .. }) = reach_of(&document, &water.name) else {
                    continue;
                };
                assert_near(water.flow.length(), 100.0 * hydraulics.velocity_ms, 0.1);
                if view == View::Side && water.name.starts_with("Stretch") {
                    let (Bounds { min, max }, depth) =
                        (water.outline.bounds(), 300.0 * hydraulics.depth_m);
                    // The pools at the ends are drawn out to fill a picture, and so have fewer than
                    // eight points of bed to a station.
                    let stations = (max.x - min.x) / 320.0;
                    let beds = simulation.scene().bodies.iter().filter(|it| {
                        let x = it.outline().bounds().centre().x;
                        it.name.starts_with("Bed") && min.x < x && x < max.x
                    });
                    if depth < 30.0 || stations < 3.0 || beds.count() as f32 != 8.0 * stations + 1.0
                    {
                        continue;
                    }
                    let places = (1..40).map(|n| min.x + (max.x - min.x) * n as f32 / 40.0);
                    let depths: Vec<_> = places.map(|x| max.y - bed_y(&simulation, x)).collect();
                    assert_near(depths.iter().sum::<f32>() / 39.0 / depth, 1.0, 0.08);
                    assert!(
                        depths.iter().any(|&it| it > 1.15 * depth)
                            && depths.iter().any(|&it| it < 0.85 * depth)
                    );
                    pools += 1;
                }
            }
        }
    }
    assert!(pools > 5, "{pools}");
}

#[test]
fn a_wide_rivers_bed_and_currents_are_those_of_its_layers() {
    let course = Course::from_world(&canal::CANAL, &Spot::Cell(0, 20), 7).unwrap();
    // A station is as long as the river is wide: 21 cells.
    assert_near(course.length_m(), 7.0 * 21.0 * canal::CELL_M, 2.0);
    let side = start(&course.scene(View::Side, 1.0));
    for cell in (10..137).step_by(3) {
        let x = (cell as f32 + 0.5) * 320.0 / 21.0;
        assert_near(-bed_y(&side, x), 100.0 * canal::depth_m(cell, canal::ROW), 10.0);
    }
    let top = start(&course.scene(View::Top, 1.0));
    for station in 0..7 {
        let speeds = |y| (0..21).map(move |x| 100.0 * canal::speed_ms(21 * station + x, y));
        let is_usual =
            |speed: f32, y| speeds(y).any(|it| it < speed) && speeds(y).any(|it| it > speed);
        assert!(is_usual(side.scene().waters[station].flow.x, canal::ROW));
        let [left, middle, right] =
            [0, 1, 2].map(|lane| top.scene().waters[12 * station + lane].flow.x);
        assert!(left.max(right) < 0.8 * middle && left.min(right) > 0.5 * middle);
    }
}

#[test]
fn a_wide_river_is_cut_around_its_waterfall_and_can_be_swum() {
    let course = Course::from_world(&canal::CANAL, &Spot::Best, 7).unwrap();
    for view in [View::Side, View::Top] {
        let text = course.scene(view, course.swimmable_deepening());
        assert_eq!(start(&text).scene().waters.iter().filter(|it| it.waterfall).count(), 1);
        bot_arrives(&text);
    }
}

#[test]
fn from_above_a_crate_follows_the_channel_to_its_end() {
    let (_, longest) = WORLD.rivers.reaches().max_by_key(|(_, reach)| reach.cells.len()).unwrap();
    let mut simulation = start(&cut(&spot_of(longest, 0), 10, View::Top));
    let last =
        simulation.scene().waters.iter().rposition(|w| w.name.starts_with("Stretch")).unwrap();
    while simulation.body("Crate3").unwrap().water() != Some(last) {
        simulation.step(Controls::NONE);
        assert!(
            simulation.body("Crate3").unwrap().submerged() > 0.9 && simulation.time_s() < 200.0
        );
    }
}

#[test]
fn both_views_have_the_same_drops() {
    let drops = |spot: &Spot, view| {
        let waters = start(&cut(spot, 9, view)).scene().waters.clone().into_iter();
        waters.filter(|water| water.waterfall).map(|water| water.name).collect::<Vec<_>>()
    };
    assert!(drops(&Spot::Best, View::Top).contains(&"Waterfall1".to_owned()));
    for spot in WORLD.rivers.reaches().step_by(5).map(|(_, reach)| spot_of(reach, 0)) {
        assert_eq!(drops(&spot, View::Top), drops(&spot, View::Side));
    }
}

#[test]
fn a_lake_is_calm_and_as_deep_as_its_deepest_point() {
    let lakes = WORLD.lakes.iter().enumerate().filter(|(_, lake)| lake.kind != LakeKind::SaltPan);
    let named: Vec<_> =
        lakes.filter_map(|(i, lake)| Some((lake, WORLD.names.lake(LakeId(i))?))).collect();
    assert!(!named.is_empty());
    for (lake, name) in named {
        let course = Course::from_world(&WORLD, &Spot::Lake(name.to_uppercase()), 7).unwrap();
        let waters = start(&course.scene(View::Side, 5.0 / lake.depth_m)).scene().waters.clone();
        let deepest =
            waters.iter().map(|water| water.outline.bounds().size().y).fold(0.0, f32::max);
        assert_eq!((course.title(), deepest), (name, 500.0));
        assert!(waters.iter().all(|water| water.flow.length() < 30.0));
        start(&course.scene(View::Top, 1.0));
    }
}

#[test]
fn any_cell_gives_a_sound_scene_or_a_reason() {
    let size = WORLD.frame.size();
    for (x, y) in size.cells().step_by(211).map(|cell| size.xy(cell)) {
        match Course::from_world(&WORLD, &Spot::Cell(x, y), 2 + x % 9) {
            Ok(course) => [View::Side, View::Top].into_iter().for_each(|view| {
                let text = course.scene(view, course.swimmable_deepening());
                assert_eq!(Scene::read(&text).map(|read| read.1), Ok(vec![]), "{text}");
            }),
            Err(error) => assert_eq!(error, CutError::DrainsAway(x, y)),
        }
    }
}

#[test]
fn the_bot_swims_cut_scenes_from_end_to_end() {
    let lake = WORLD.lakes.iter().find(|lake| lake.kind != LakeKind::SaltPan).unwrap();
    let (x, y) = WORLD.frame.size().xy(lake.cells[0]);
    for view in [View::Side, View::Top] {
        bot_arrives(&cut(&Spot::Best, 7, view));
        bot_arrives(&cut(&Spot::Cell(x, y), 7, view));
    }
}

#[test]
fn an_areas_run_flows_by_its_currents_and_strengths() {
    let area = area_json::read(MILL_RACE.as_ref()).unwrap().area;
    let flowing: Vec<_> =
        area.iter().filter(|(_, location)| location.current().is_some()).collect();
    assert!(flowing.len() >= 2);
    for (id, location) in flowing {
        let course = Course::from_area(&area, Some(id), 7).unwrap();
        let speed = [0.0, 50.0, 110.0, 200.0][usize::from(location.kind.water().unwrap().strength)];
        let (east, north, _) = location.current().unwrap().offset();
        let heading = Vec2::new(east as f32, north as f32).normalize_or(Vec2::X);
        for (view, flow) in [(View::Side, Vec2::X * speed), (View::Top, heading * speed)] {
            let first = start(&course.scene(view, 1.0)).scene().waters[0].flow;
            assert_near(first.distance(flow), 0.0, 0.02 * speed);
        }
    }
}

#[test]
fn the_command_cuts_worlds_and_areas_and_overwrites_nothing() {
    let sandbox = Sandbox::new();
    sandbox.run("generate --size 96 -o world");
    sandbox.run("cut world -o river.scene");
    assert_eq!(sandbox.run("cut world"), sandbox.read("river.scene"));
    assert!(sandbox.run("scene river.scene --seconds 2").contains("Crate3"));
    sandbox.write("area/area.json", std::fs::read(format!("{MILL_RACE}/area.json")).unwrap());
    assert!(sandbox.run("cut area --view top").contains("location { at ("));
    let refusals = [
        ("cut area -o river.scene", "--force"),
        ("cut area --river Nile", "--at X,Y"),
        ("cut world --river Nile", "no river is called `Nile`"),
        ("cut world --at 500,2", "not on the map"),
        ("cut world --view top --deepen 2", "leave out --deepen"),
        ("cut world --lake A --length 9", "cannot be used with"),
        ("cut world --length 1", "2..=200"),
        ("cut world --lake A --river B", "cannot be used with"),
    ];
    for (arguments, message) in refusals {
        assert!(sandbox.refusal(arguments).contains(message), "{arguments}");
    }
}

#[test]
fn from_above_a_stream_that_sinks_or_turns_back_is_one_channel() {
    use Heading::*;
    for currents in [
        &[Down, West, West, West][..],
        &[East, East, Down, West, West, West],
        &[East, East, North, Down, West, South, South, South],
    ] {
        let mut at = At::new(9, 9, 0);
        let places = currents.iter().map(|&current| {
            let here = at;
            at = here.step(current);
            json!({"at": [here.x, here.y, here.z], "kind": "water", "terrain": "river", "name": "Beck",
                "description": "A beck.", "exits": {current.word(): "swim"},
                "water": {"current": current.word(), "strength": 2, "upstream": "free", "depth": 2}})
        });
        let places: Vec<_> = places.collect();
        let file = json!({"format": 1, "name": "Beck", "start": [9, 9, 0], "locations": places});
        let sandbox = Sandbox::new();
        sandbox.write("area.json", file.to_string());
        let area = area_json::read(&sandbox.path("area.json")).unwrap().area;
        let text =
            Course::from_area(&area, area.find(area.start), 9).unwrap().scene(View::Top, 1.0);

        let simulation = start(&text);
        let stretches =
            simulation.scene().waters.iter().filter(|it| it.name.starts_with("Stretch"));
        for stretch in stretches.clone() {
            let centre = stretch.outline.measure().1;
            assert_eq!(stretches.clone().filter(|it| it.outline.contains(centre, 0.0)).count(), 1);
        }
        bot_arrives(&text);
    }
}

#[test]
fn the_bot_gets_on_from_the_foot_of_a_waterfall() {
    let sandbox = Sandbox::new();
    sandbox.run("generate --preset alpine --size 256x400 -o alps");
    bot_arrives(&sandbox.run("cut alps --view top"));
}

#[test]
fn the_bot_gives_up_a_waypoint_that_it_is_swept_past() {
    bot_arrives(
        r#"entity Land { scene_2d { view "top" } }
        entity Race { transform { position (0, 0, 0) } water_2d { size (600, 600) flow (900, 0) } }
        entity Pool { transform { position (800, 0, 0) } water_2d { size (1000, 600) } }
        entity Swimmer { body_2d { size (32, 32) } player_2d { } route_2d { points ["60,200"] } }
        entity Marker { transform { position (1100, 0, 0) } goal_2d { size (30, 40) } }"#,
    );
}

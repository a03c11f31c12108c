//! What holds for any area of any world.

use std::collections::BTreeSet;

use thalweg::{
    area::{
        Area, Kind, Way,
        builder::{
            self, BuildError, BuiltArea, Extent, Phrasebook, Region, Settings, WaterSettings,
        },
        laws,
    },
    grid::{Point, Size},
    hydro::Cover,
    seed::Seed,
    world::{Town, World},
};

use crate::worlds::{GENERATED, cut, end_of, flowing, modelled, sized};

fn random_settings(seed: Seed, world: Size) -> Settings {
    let pick =
        |purpose, from: usize, to: usize| from + seed.derive(purpose).0 as usize % (to - from + 1);
    let (x, y) = (pick("x", 0, world.width() - 2), pick("y", 0, world.height() - 2));
    let size = Size::new(pick("w", 2, world.width() - x), pick("h", 2, world.height() - y));
    let region = Region { x: x as i32, y: y as i32, ..Region::whole(size.unwrap()) };
    let region = if pick("whole", 0, 1) == 0 { region } else { Region::whole(world) };
    // A zoom takes far longer than all else, so most locations are no finer than the cells.
    let most = |cells: usize| if pick("fine", 0, 15) == 0 { 70 } else { cells.min(70) };
    let [columns, rows] = [("columns", region.width), ("rows", region.height)]
        .map(|(purpose, cells)| pick(purpose, 2, most(cells)));
    Settings {
        extent: Extent::Exact(Size::new(columns, rows).unwrap()),
        region: Some(region),
        seed: Some(seed.0),
        diagonals: pick("diagonals", 0, 2) > 0,
        rivers: [0.0, 1.0, 1.0, 3.0, 50.0][pick("rivers", 0, 4)],
        settlements: [None, Some(0), Some(1), Some(60)][pick("settlements", 0, 3)],
        caves: [None, Some(100)][pick("caves", 0, 1)],
        inshore: pick("inshore", 1, 3) as u32,
        longest_lane: pick("lane", 0, 30) as u32,
        gorge_slope: [0.0, 0.2][pick("gorge", 0, 1)],
        water: WaterSettings { waterfall_m: 0.0, ..WaterSettings::default() },
        ..Settings::default()
    }
}

/// Pits, cliffs and specks of sea everywhere, inside a ragged edge of no-data.
fn rough_world(seed: Seed) -> World {
    modelled(|x, y| {
        let noise = |side: f32| seed.nth((x / side) as u64).nth((y / side) as u64).unit();
        if x + y < 30.0 + 20.0 * noise(3.0) {
            return f32::NAN;
        }
        300.0 * noise(13.0) + 150.0 * noise(5.0) + 20.0 * noise(1.0) + 4.0 * (x - 70.0)
    })
}

fn assert_sound(area: &Area, settings: &Settings) {
    assert_eq!(laws::first_breach(area), None, "{settings:?}");
    for location in area.locations() {
        let ways = || location.exits.iter();
        let at = location.at;
        assert!(settings.diagonals || ways().all(|(heading, _)| !heading.is_diagonal()), "{at}");
        for text in [&location.name, &location.description] {
            assert!(!text.is_empty() && !text.contains(['{', '[', '|']), "{at}: {text}");
            assert!(!text.contains("  ") && !text.contains(" ."), "{at} lacks a fact: {text}");
        }
    }
}

#[test]
fn any_settings_on_any_world_keep_the_laws() {
    let rough: Vec<_> = (0..3).map(|seed| rough_world(Seed(seed))).collect();
    let phrases = Phrasebook::default();
    let mut areas = 0;
    for (index, world) in GENERATED.iter().chain(&rough).enumerate() {
        for trial in 0..12 {
            let settings = random_settings(Seed(index as u64).nth(trial), world.frame.size());
            match builder::build(world, &settings, &phrases) {
                Ok(cut) => assert_sound(&cut.area, &settings),
                Err(error) => {
                    assert_eq!(error, BuildError::NoLand);
                    continue;
                }
            }
            areas += 1;
        }
    }
    assert!(areas > 70, "only {areas} trials had land");
}

#[test]
fn default_areas_have_every_feature() {
    let mut found = BTreeSet::new();
    for world in GENERATED.iter() {
        let area = cut(world, &Settings::default()).area;
        for location in area.locations() {
            found.extend([location.kind.word().to_owned(), location.terrain.to_string()]);
            found.extend(location.exits.iter().map(|(_, way)| format!("way {way}")));
            match location.kind {
                Kind::Coast(coast) => _ = found.insert(coast.to_string()),
                Kind::Bridge { reachable, .. } => {
                    _ = found.insert(format!("reachable {reachable}"))
                }
                _ => {}
            }
            if let Some(water) = location.kind.water() {
                let (strength, depth) = (water.strength, water.depth as u8);
                found.extend([format!("strength {strength}"), format!("depth {depth}")]);
                found.insert(water.upstream.to_string());
            }
        }
        found.extend(area.npcs.iter().map(|npc| format!("habitat {}", npc.what.habitat)));
        assert!(!area.items.is_empty());
    }
    let wanted = "land, coast, water, bridge, bank, beach, cliff, port, strength 0, strength 1, \
        strength 2, strength 3, depth 1, depth 2, free, hard, reachable true, reachable false, \
        way road, way bridge, cave, city, farm, ruins, lake, sea, habitat water, habitat land";
    let missing: Vec<_> = wanted.split(", ").filter(|&it| !found.contains(it)).collect();
    assert_eq!(missing, [""; 0]);
}

/// The distance between two points of the world, in locations.
fn locations_apart(cut: &BuiltArea, one: Point, other: Point) -> f32 {
    (one - other).length() * cut.layout.size.width() as f32 / cut.layout.region.width as f32
}

#[test]
fn rivers_lie_where_the_worlds_do() {
    let (mut large, mut traced) = (0, 0);
    for world in GENERATED.iter() {
        let (cut, size) = (cut(world, &sized("40")), world.frame.size());
        let is_wet = |cover: Cover| cover.is_channel() || cover.is_open_water();
        let wet: Vec<_> = size.cells().filter(|&cell| is_wet(world.water.cover[cell])).collect();
        for (_, location) in flowing(&cut.area) {
            let here = cut.layout.centre(location.at);
            let is_near = |&cell| locations_apart(&cut, here, size.centre(cell)) < 2.5;
            assert!(wet.iter().any(is_near), "{} is far from any water", location.at);
        }

        let water = cut.area.locations().iter().filter(|location| location.kind.is_wet());
        let water: Vec<_> = water.map(|location| cut.layout.centre(location.at)).collect();
        let is_large = |&&cell: &&_| {
            world.water.cover[cell] == Cover::River
                && world.water.discharge_m3s[cell] > 1.5 * cut.least_river_m3s
        };
        for &cell in wet.iter().filter(is_large) {
            let is_near = |&at: &Point| locations_apart(&cut, at, size.centre(cell)) < 1.5;
            large += 1;
            traced += usize::from(water.iter().any(is_near));
        }
    }
    // The rest are rivers too short to keep, and those pushed aside by their neighbours.
    assert!(large > 100 && traced * 100 >= large * 95, "{traced} of {large} cells are traced");
}

#[test]
fn long_rivers_run_downhill() {
    let mut sources = 0;
    for world in GENERATED.iter() {
        let cut = cut(world, &sized("160"));
        let height_m = |id| world.water.surface_m.sample(cut.layout.centre(cut.area[id].at));
        let fed: BTreeSet<_> =
            flowing(&cut.area).filter_map(|it| cut.area.downstream(it.0)).collect();
        for (source, location) in flowing(&cut.area).filter(|(id, _)| !fed.contains(id)) {
            let end = end_of(&cut.area, source);
            let is_spring =
                cut.area.exits(source).filter(|it| cut.area[it.to].kind.is_wet()).count() == 1;
            if is_spring && location.at.steps_to(cut.area[end].at) > 20 {
                assert!(height_m(source) > height_m(end), "from {}", location.at);
                sources += 1;
            }
        }
    }
    assert!(sources > 10);
}

#[test]
fn the_seed_changes_the_settlements_but_not_the_shores() {
    let seeded =
        |seed| cut(&GENERATED[0], &Settings { seed: Some(seed), caves: Some(0), ..sized("40") });
    let wet = |cut: &BuiltArea| -> Vec<_> {
        cut.area.locations().iter().filter(|it| it.kind.is_wet()).map(|it| it.at).collect()
    };
    let (one, other) = (seeded(1), seeded(2));
    assert_eq!(wet(&one), wet(&other));
    assert_ne!(one.settlements, other.settlements);
}

#[test]
fn an_area_has_the_worlds_towns_and_roads() {
    let world = &GENERATED[0];
    let cut = cut(world, &sized("160"));
    let towns = &world.people.towns;
    let is_in_place = |town: &&Town| {
        let own = cut.settlements.iter().find(|(name, _)| *name == town.name);
        own.is_some_and(|&(_, at)| locations_apart(&cut, cut.layout.centre(at), town.at) < 2.5)
    };
    // The rest are on islands that no lane reaches.
    let placed = towns.iter().filter(is_in_place).count();
    assert!(towns.len() > 10 && placed * 10 >= towns.len() * 9, "{placed} of {}", towns.len());

    let paved =
        cut.area.locations().iter().filter(|it| it.exits.iter().any(|it| it.1 == Way::Road));
    let paved: Vec<_> = paved.map(|location| cut.layout.centre(location.at)).collect();
    let is_ashore =
        |at: &&Point| !world.water.cover[world.frame.size().cell_at(**at)].is_open_water();
    let points = || world.people.roads.iter().flat_map(|road| &road.line).filter(is_ashore);
    let is_paved = |&&at: &&Point| paved.iter().any(|&road| locations_apart(&cut, at, road) < 2.5);
    let (near, all) = (points().filter(is_paved).count(), points().count());
    assert!(all > 200 && near * 10 >= all * 9, "{near} of {all}");
}

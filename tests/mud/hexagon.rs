//! The Hexagon export, read back by a strict reader and drawn by Hexagon's sector rules.

use std::collections::{BTreeMap, BTreeSet};

use thalweg::area::{
    Area, At, Coast, Depth, Exits, Heading, Keyword, Kind, Location, Terrain, Upstream, Water, Way,
};

use crate::{
    common::Sandbox,
    sketch::{Edits, at, hostile_vale, json, sandbox_with, sketch, vale},
};

const PATH: &str = "/games/demo/areas/vale";
const ORIGIN: At = At::new(100, 20, 10);

/// A sum of string literals, as the driver reads it.
fn string(source: &str) -> String {
    let mut text = String::new();
    for literal in source.split(" +\n    ") {
        assert!(literal.len() < 4000);
        let mut chars = literal.strip_prefix('"').unwrap().strip_suffix('"').unwrap().chars();
        while let Some(c) = chars.next() {
            assert!(c != '"' && !c.is_control(), "{c:?} in a literal");
            text.push(match (c == '\\').then(|| chars.next().unwrap()) {
                None => c,
                Some('n') => '\n',
                Some(escaped @ ('"' | '\\')) => escaped,
                Some(other) => panic!("unknown escape {other}"),
            });
        }
    }
    assert!(text.len() <= 65_535 && !text.contains("%^"));
    text
}

fn constant<K: Keyword>(source: &str, prefix: &str) -> K {
    assert_eq!(source, source.to_uppercase());
    K::from_word(source.strip_prefix(prefix).unwrap()).unwrap()
}

/// The importer's lists: each room's coordinates, less the origin, and its component.
fn cells(sandbox: &Sandbox) -> BTreeMap<String, (At, String)> {
    let importer = sandbox.read("out/import.c");
    assert!(importer.contains("\"/save/games/demo/locations/areas/vale/rooms/\""));
    let lists = importer.lines().find_map(|line| line.strip_prefix("#define CELL_LIST_COUNT "));
    let mut cells = BTreeMap::new();
    for list in 0..lists.unwrap().parse().unwrap() {
        for line in sandbox.read(&format!("out/import/cells{list}.c")).lines() {
            let Some(cell) = line.strip_prefix("    ({ ") else { continue };
            let fields: Vec<_> = cell.strip_suffix(" }),").unwrap().split(", ").collect();
            let [x, y, z] = [1, 2, 3].map(|i| fields[i].parse::<u16>().map(i32::from).unwrap());
            let at = At::new(x - ORIGIN.x, y - ORIGIN.y, z - ORIGIN.z);
            assert!(cells.insert(string(fields[0]), (at, fields[4].to_owned())).is_none());
        }
    }
    cells
}

fn way(base: &str, kind: &str) -> Way {
    match (base, kind) {
        ("water", _) | ("bridge", "\"standard\"") => Way::Swim,
        ("coast", "\"standard\", nil, ([ \"swim\": 1 ])") => Way::Swim,
        (_, "\"standard\"") => Way::Walk,
        (_, "\"road\"") => Way::Road,
        (_, "\"bridge\"") => Way::Bridge,
        other => panic!("unknown exit {other:?}"),
    }
}

fn room(source: &str, at: At, cells: &BTreeMap<String, (At, String)>) -> Location {
    let head = format!(
        "#include <translations/exits.h>\n#include <room/water.h>\n\
         #define CELLS \"{PATH}/rooms/\"\n\ninherit \"/lib/"
    );
    let (base, body) =
        source.strip_prefix(&head).unwrap().split_once(".c\";\n\nvoid setup()\n{\n").unwrap();
    let queries = "\nint query_outside() { return 0; }\nint query_underground() { return 1; }\n";
    let setter = "  this_object()->set_underground_kind(\"cave\");\n";
    assert_eq!([body.ends_with(queries), body.contains(setter)], [at.z < 0; 2], "{at}");
    let body = body.trim_end_matches(queries).replace(setter, "");
    let (mut name, mut description) = (String::new(), String::new());
    let (mut water, mut coast, mut reachable) = (Water::still(Depth::Shallow), Coast::Beach, true);
    let mut exits = Exits::default();
    for call in body.strip_suffix("}\n").unwrap().split_terminator(");\n") {
        match (base, call.strip_prefix("  ").unwrap().split_once('(').unwrap()) {
            (_, ("add_clone", _)) => {}
            (_, ("set_short", text)) => name = string(text),
            (_, ("set_long", text)) => {
                description = string(text).strip_suffix('\n').unwrap().into()
            }
            ("coast", ("set_coast_kind", kind)) => coast = Coast::from_word(&string(kind)).unwrap(),
            ("bridge", ("set_bridge_reachable", flag)) => reachable = flag == "1",
            ("water" | "bridge", (setter, value)) if setter != "add_exit" => match setter {
                "set_water_current" => water.current = Some(constant(value, "DIR_")),
                "set_water_swept_to" => water.swept_to = Some(constant(value, "DIR_")),
                "set_water_strength" => water.strength = value.parse().unwrap(),
                "set_water_upstream" => {
                    water.upstream = constant::<Upstream>(value, "WATER_UPSTREAM_")
                }
                "set_water_depth" if value == "1" => {}
                "set_water_depth" if value == "2" => water.depth = Depth::Deep,
                _ => panic!("unknown call {call}"),
            },
            (_, ("add_exit", arguments)) => {
                let [heading, to, kind] = arguments.splitn(3, ", ").collect::<Vec<_>>()[..] else {
                    panic!("{call}")
                };
                let heading: Heading = constant(heading, "DIR_");
                let to = string(to.strip_prefix("CELLS + ").unwrap());
                assert_eq!(cells[to.strip_suffix(".c").unwrap()].0, at.step(heading));
                assert_eq!(exits.get(heading), None);
                exits.set(heading, Some(way(base, kind)));
            }
            _ => panic!("unknown call {call}"),
        }
    }
    let kind = match base {
        "outside" if at.z >= 0 => Kind::Land,
        "room" if at.z < 0 => Kind::Land,
        "coast" => Kind::Coast(coast),
        "water" => Kind::Water(water),
        "bridge" => Kind::Bridge { water, reachable, ford: false },
        _ => panic!("unknown base {base}"),
    };
    let terrain = Terrain::Plains;
    Location { at, kind, terrain, name: name.into(), description: description.into(), exits }
}

/// The exported rooms, each with its terrain component.
fn round_trip(area: &Area) -> BTreeMap<At, (Location, String)> {
    let sandbox = sandbox_with(area);
    sandbox.run(&format!("export area --to hexagon -o out --game-path {PATH} --origin 100,20"));
    let cells = cells(&sandbox);
    let read = |(name, (at, component)): (&String, &(At, String))| {
        let source = sandbox.read(&format!("out/rooms/{name}.c"));
        (*at, (room(&source, *at, &cells), component.clone()))
    };
    cells.iter().map(read).collect()
}

/// Hexagon's rule: a swum exit of flowing water marks each border that it crosses, on both sides.
fn hexagon_arms<'a>(rooms: impl Iterator<Item = &'a Location>) -> BTreeSet<(i32, i32, char)> {
    let mut arms = BTreeSet::new();
    for room in rooms.filter(|room| room.at.z == 0 && room.current().is_some()) {
        for (heading, _) in room.exits.iter().filter(|&(_, way)| way == Way::Swim) {
            let (to, x, y) = (room.at.step(heading), room.at.x / 10, room.at.y / 10);
            let (dx, dy) = (to.x.div_euclid(10) - x, to.y.div_euclid(10) - y);
            let letter = |step: i32, pair: [char; 2]| pair[usize::from(step > 0)];
            if dx != 0 {
                arms.extend([(x, y, letter(dx, ['w', 'e'])), (x + dx, y, letter(dx, ['e', 'w']))]);
            }
            if dy != 0 {
                arms.extend([(x, y, letter(dy, ['s', 'n'])), (x, y + dy, letter(dy, ['n', 's']))]);
            }
        }
    }
    arms
}

pub fn assert_round_trip(area: &Area) {
    let rooms = round_trip(area);
    assert_eq!(rooms.len(), area.locations().len());
    for ((room, _), location) in rooms.values().zip(area.locations()) {
        let mut expected = Location { terrain: Terrain::Plains, ..location.clone() };
        // To Hexagon a ford is a low bridge.
        if let Kind::Bridge { ford, .. } = &mut expected.kind {
            *ford = false;
        }
        assert_eq!(*room, expected);
    }
    let mut arms = BTreeSet::new();
    for sector in area.sectors() {
        arms.extend(sector.river.to_string().chars().map(|arm| (sector.at.x, sector.at.y, arm)));
    }
    assert_eq!(hexagon_arms(rooms.values().map(|(room, _)| room)), arms);
    let surface = || rooms.values().filter(|(room, _)| room.at.z == 0);
    let flowing = surface().filter(|(room, _)| room.current().is_some());
    let rivers = BTreeSet::from_iter(flowing.map(|(room, _)| room.at.sector()));
    for (room, component) in surface().filter(|(room, _)| rivers.contains(&room.at.sector())) {
        let hiding = ["forest", "taiga", "mountain", "swamp", "ruins"];
        assert!(!hiding.contains(&component.trim_matches('"')), "{} hides a river", room.at);
    }
}

#[test]
fn the_rooms_read_back_as_the_same_area() {
    assert_round_trip(&vale());
    assert_eq!(round_trip(&vale())[&at(9, 12)].1, "\"forest\"", "away from the river it stays");
}

#[test]
fn a_sector_where_a_river_only_ends_keeps_its_forest() {
    let rooms = round_trip(&sketch(at(8, 0), &[">>~T", "TTTT"]));
    assert_eq!([at(9, 0), at(10, 0)].map(|at| &*rooms[&at].1), ["nil", "\"forest\""]);
}

#[test]
fn dry_land_underground_is_a_cave_too() {
    let mut locations = sketch(at(0, 0), &["."]).locations().to_vec();
    locations.push(Location { at: At::new(0, 0, -1), ..locations[0].clone() });
    let mut area = Area::new("Cellar", at(0, 0), locations);
    area.link(at(0, 0), Heading::Down, Some(Way::Walk));
    assert_round_trip(&area);
}

#[test]
fn the_steps_load_the_importer_before_they_call_it() {
    let sandbox = sandbox_with(&vale());
    sandbox.run(&format!("export area --to hexagon -o out --game-path {PATH}"));
    let (steps, importer) = (sandbox.read("out/README.txt"), sandbox.read("out/import.c"));
    assert!(steps.contains(&format!("load {PATH}/import.c\n     call start() {PATH}/import.c\n")));
    assert!(steps.contains("/log/thalweg_import") && steps.contains("include \"room/water.h\""));
    let (before, _) = importer.split_once("->dest_me()").unwrap();
    assert!(before.contains("if (inside[i]->query_player())\n      return;"));
}

#[test]
fn rooms_clone_their_items_and_creatures() {
    let mut area = hostile_vale();
    area.npcs.push(area.npcs[0].clone());
    let sandbox = sandbox_with(&area);
    sandbox.run(&format!("export area --to hexagon -o out --game-path {PATH}"));
    let cloned = |source: &str, call: &str| {
        let start = format!("{call}(\"{PATH}/");
        let paths = source.split(&start).skip(1);
        Vec::from_iter(
            paths.map(|rest| sandbox.read(&format!("out/{}", rest.split('"').next().unwrap()))),
        )
    };
    let pond = sandbox.read("out/rooms/c12_7.c");
    let [pike] = &cloned(&pond, "add_clone")[..] else { panic!("{pond}") };
    assert!(
        pond.contains("/npcs/pike.c\", 2);") && pike.starts_with("inherit \"/lib/monster.c\";")
    );
    assert!(
        pike.contains("set_swims(1)")
            && pike.contains("set_max_hp(20)")
            && !pike.contains("move_after")
    );
    let [chest] = &cloned(&sandbox.read("out/rooms/c8_9.c"), "add_clone")[..] else { panic!() };
    let [crown] = &cloned(chest, "clone_object")[..] else { panic!("{chest}") };
    assert!(chest.contains("container.c") && chest.contains("set_weight(180)"));
    assert!(crown.contains("query_unique_object() { return 1; }") && crown.contains("return -1;"));
    for source in cloned(&sandbox.read("out/rooms/c7_9.c"), "add_clone") {
        let calls = source.lines().filter_map(|line| line.split_once("(\""));
        assert!(
            calls
                .map(|(_, rest)| string(&format!("\"{}", rest.strip_suffix(");").unwrap())))
                .count()
                > 3
        );
    }
}

#[test]
fn exporting_again_touches_only_the_rooms_that_changed() {
    let mut area = vale();
    let sandbox = sandbox_with(&area);
    sandbox.run("export area --to hexagon -o out");
    let room = |name: &str| sandbox.path(&format!("out/rooms/{name}.c"));
    let long_ago = std::time::UNIX_EPOCH;
    std::fs::File::options()
        .write(true)
        .open(room("c7_7"))
        .unwrap()
        .set_modified(long_ago)
        .unwrap();
    let (deleted, edited) = (sandbox.read("out/rooms/c8_7.c"), sandbox.read("out/rooms/c9_7.c"));
    std::fs::remove_file(room("c8_7")).unwrap();
    sandbox.write("out/rooms/c9_7.c", "mine");
    area.change(at(10, 7), |location| location.name = "Renamed".into());
    sandbox.write("area/area.json", json(&area));

    assert!(sandbox.refusal("export area --to hexagon -o out").contains("c9_7.c"));
    assert!(!room("c8_7").exists() && sandbox.read("out/rooms/c9_7.c") == "mine");
    sandbox.run("export area --to hexagon -o out --force");
    let now =
        ["c8_7.c", "c9_7.c", "c9_7.c.edited-1"].map(|it| sandbox.read(&format!("out/rooms/{it}")));
    assert_eq!(now, [deleted, edited, "mine".into()]);
    assert!(sandbox.read("out/rooms/c10_7.c").contains("Renamed"));
    assert_eq!(room("c7_7").metadata().unwrap().modified().unwrap(), long_ago);
}

#[test]
fn a_large_area_is_split_into_folders_and_lists() {
    let row = ".".repeat(72);
    assert_round_trip(&sketch(at(0, 0), &[row.as_str(); 70]));
}

#[test]
fn a_walk_onto_a_bridge_is_not_swum() {
    let mut area = vale();
    area.link(at(12, 9), Heading::East, Some(Way::Walk));
    assert_eq!(round_trip(&area)[&at(12, 9)].0.exits.get(Heading::East), Some(Way::Bridge));
}

#[test]
fn hostile_text_stays_text() {
    let rooms = round_trip(&hostile_vale());
    let expected = "\"a\" \\ RED ~ <script> ../ |r @r {R */ $~ é[2J\n#0\n$";
    assert_eq!(&*rooms[&at(7, 9)].0.description, expected);
    assert_eq!(*rooms[&at(8, 9)].0.description, "\\\"é~ ".repeat(10_000));
}

#[test]
fn unsafe_settings_and_broken_areas_are_refused() {
    let sandbox = sandbox_with(&vale());
    let refusal = |options| sandbox.refusal(&format!("export area --to hexagon -o out {options}"));
    assert!(refusal("--origin 15,20").contains("such as 10,20,10"));
    assert!(refusal("--origin 10,20,0").contains("below 0"));
    assert!(refusal("--game-path /games/a/areas/../b").contains("is not like"));
    assert!(refusal("--map-name a\"b").contains("one word"));
    assert!(refusal("--diagonals").contains("only for --to tbamud"));
    assert!(!sandbox.path("out").exists());

    let broken = sandbox_with(&sketch(at(0, 0), &[". ."]));
    assert!(broken.refusal("export area --to hexagon -o out").contains("no trap"));
}

#[test]
fn an_edited_room_is_kept_unless_forced() {
    let sandbox = sandbox_with(&vale());
    sandbox.write("out/rooms/c7_9.c", "mine");
    assert!(sandbox.refusal("export area --to hexagon -o out").contains("c7_9.c"));
    assert_eq!(sandbox.read("out/rooms/c7_9.c"), "mine");
    sandbox.run("export area --to hexagon -o out --force");
    assert!(sandbox.read("out/rooms/c7_9.c").contains("set_short"));
}

//! The Mudlet and Evennia exports.

use std::fs;

use serde_json::{Value, json};
use thalweg::{
    area::{At, Heading, Keyword},
    formats::area_json,
};

use crate::sketch::{at, hostile_vale, sandbox_with, vale};

#[test]
fn mudlet_gets_every_room_and_open_exit() {
    let area = hostile_vale();
    let sandbox = sandbox_with(&area);
    sandbox.run("export area --to mudlet -o out");
    let map: Value = serde_json::from_str(&sandbox.read("out/map.json")).unwrap();
    let list = |value: &Value| value.as_array().unwrap().clone();
    let (rooms, colours) = (list(&map["areas"][0]["rooms"]), list(&map["customEnvColors"]));
    assert_eq!(map["formatVersion"], json!(1));
    assert_eq!(
        [map["roomCount"].as_u64().unwrap() as usize, rooms.len()],
        [area.locations().len(); 2]
    );
    assert!(colours.iter().all(|colour| colour["id"].as_u64().unwrap() > 272));

    let steps = sandbox.read("out/README.txt");
    let calls = Vec::from_iter(steps.lines().filter_map(|line| line.split_once(". lua ")));
    let start = rooms.iter().find(|room| room["coordinates"] == json!([7, 9, 0])).unwrap();
    assert!(calls[0].1 == "openMapWidget()" && calls[1].1.starts_with("loadJsonMap("));
    assert_eq!(calls[2].1, format!("centerview({})", start["id"]));

    let pond = rooms.iter().find(|room| room["coordinates"] == json!([12, 7, 0])).unwrap();
    assert_eq!(pond["userData"]["creatures"], "pike");

    let place = |room: &Value| {
        let [x, y, z] = serde_json::from_value(room["coordinates"].clone()).unwrap();
        At::new(x, y, z)
    };
    for (index, (room, location)) in rooms.iter().zip(area.locations()).enumerate() {
        assert_eq!((&room["id"], place(room)), (&json!(index + 1), location.at));
        assert_eq!(room["name"], *location.name);
        assert!(colours.iter().any(|colour| colour["id"] == room["environment"]));
        assert!(room["userData"].as_object().unwrap().values().all(Value::is_string));
        for exit in list(&room["exits"]) {
            let heading = Heading::from_word(exit["name"].as_str().unwrap()).unwrap();
            let to = &rooms[exit["exitId"].as_u64().unwrap() as usize - 1];
            assert_eq!(place(to), location.at.step(heading));
        }
        let blocked = usize::from(location.at == at(12, 8));
        assert_eq!(list(&room["exits"]).len(), location.exits.iter().count() - blocked);
    }
}

#[test]
fn evennia_gets_users_text_as_data_only() {
    let sandbox = sandbox_with(&hostile_vale());
    sandbox.run("export area --to evennia -o out");
    let package = fs::read_dir(sandbox.path("out/world")).unwrap().next().unwrap().unwrap();
    let name = package.file_name().into_string().unwrap();
    assert!(name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_'), "{name}");
    assert_eq!(area_json::read(&package.path().join("rooms.json")).unwrap().area, hostile_vale());
    let batch = fs::read_to_string(package.path().join("batch.py")).unwrap();
    assert!(batch.contains(&format!("from world.{name}.builder import build\n")));
}

#[test]
fn evennia_keeps_a_games_own_rules_when_its_rooms_are_updated() {
    let sandbox = sandbox_with(&vale());
    sandbox.run("export area --to evennia -o out");
    let [rules, rooms] =
        ["water.py", "rooms.json"].map(|name| format!("out/world/test_vale_area/{name}"));
    let exported = sandbox.read(&rooms);
    sandbox.write(&rules, "# mine");
    sandbox.write(&rooms, "outdated");
    let report = sandbox.run("export area --to evennia -o out --force --json");
    assert!(report.contains("water.py has been changed"), "{report}");
    assert_eq!((sandbox.read(&rules), sandbox.read(&rooms)), ("# mine".into(), exported));
}

#[cfg(unix)]
#[test]
fn evennia_keeps_those_rules_behind_a_linked_folder() {
    let sandbox = sandbox_with(&vale());
    sandbox.write("game/test_vale_area/water.py", "# mine");
    fs::create_dir(sandbox.path("out")).unwrap();
    std::os::unix::fs::symlink("../game", sandbox.path("out/world")).unwrap();
    sandbox.run("export area --to evennia -o out --force");
    assert!(sandbox.path("game/test_vale_area/rooms.json").exists());
    assert_eq!(sandbox.read("game/test_vale_area/water.py"), "# mine");
}

#[test]
fn an_area_given_for_a_world_is_named_as_one() {
    assert!(sandbox_with(&vale()).refusal("export area --to unity -o out").contains("is an area"));
}

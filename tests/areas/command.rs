//! `thalweg area` as a designer uses it.

use std::fs;

use serde_json::Value;

use crate::common::Sandbox;

fn with_world() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.run("generate --size 96x48 -o world");
    sandbox
}

#[test]
fn it_writes_a_folder_that_checks_and_is_the_same_on_any_thread_count() {
    let sandbox = with_world();
    let report = sandbox.run("area world --size 40 --name Vale --json --threads 1 -o one");
    let report: Value = serde_json::from_str(&report).unwrap();
    assert_eq!([&report["name"], &report["size"]], ["Vale", "40x20"]);
    sandbox.run("check one");
    assert_eq!(sandbox.read("one/worldmap.txt"), sandbox.run("map one"));
    assert!(image::open(sandbox.path("one/area.png")).unwrap().width() > 600);

    sandbox.run("area world --size 40 --name Vale --threads 3 -o three");
    for name in ["area.json", "worldmap.txt", "area.png"] {
        let [one, three] =
            ["one", "three"].map(|it| fs::read(sandbox.path(it).join(name)).unwrap());
        assert!(one == three, "{name} differs");
    }
}

#[test]
fn it_refuses_bad_requests_and_keeps_edits() {
    let sandbox = with_world();
    for (arguments, cause) in [
        ("world --region 90,0,20x20 -o new", "does not fit in the world's 96x48"),
        ("world --region 1,2 -o new", "as in 300,120,200x150"),
        ("world --size 2000x2000 -o new", "million locations"),
        ("world --size 1 -o new", "2 to 32768 locations"),
        ("world --deep-m NaN -o new", "a number from 0"),
        ("world --strong-ms 2 -o new", "above strength 3 at 1.6"),
        ("world --around Nowhere -o new", "no place called `Nowhere`"),
        ("world --around 97,3 -o new", "not within the world's 96x48"),
        ("world --room-m 0 -o new", "can be from 1 to"),
        ("world --room-m 50 --region 0,0,9 --size 9 -o new", "drop one"),
        ("world --room-m 10 --region 0,0,96x48 -o new", "million locations"),
        ("world --beside x --side up -o new", "north, east, south or west"),
        ("world --name= -o new", "the name is empty"),
        ("world -o world", "is a world's folder"),
        ("nowhere -o new", "nowhere"),
    ] {
        let refusal = sandbox.refusal(&format!("area {arguments}"));
        assert!(refusal.contains(cause), "{refusal}");
        assert!(!sandbox.path("new").exists());
    }
    sandbox.write("vale/area.json", "edited");
    assert!(sandbox.refusal("area world -o vale").contains("--force"));
    assert_eq!(sandbox.read("vale/area.json"), "edited");
    sandbox.run("area world --size 20 --force -o vale");
    sandbox.run("check vale");
}

#[test]
fn it_takes_phrases_from_a_file() {
    let sandbox = with_world();
    let cut = |folder: &str, more: &str| {
        sandbox.run(&format!("area world --size 30 -o {folder} {more}"));
        let file = sandbox.read(&format!("{folder}/area.json"));
        file.lines().filter(|line| !line.contains("\"recipe\"")).collect::<String>()
    };
    sandbox.write("all.toml", sandbox.run("area --print-phrases"));
    assert!(cut("printed", "--phrases all.toml") == cut("built-in", ""));

    sandbox.write("few.toml", "\u{feff}[Name]\r\n\r\nSea = 'en el mar'\r\n");
    assert!(cut("few", "--phrases few.toml").contains("\"En el mar\""));

    for (text, cause) in [
        ("[name]\n\nsee = ['x']", "line 3: name.see: unknown key"),
        ("[name]\nsea = [1]", "line 2: name.sea: write a list"),
        ("[name]\nsea = ['x'", "line 2"),
        ("sea = ['x']", "line 1: sea needs a heading"),
    ] {
        sandbox.write("bad.toml", text);
        let refusal = sandbox.refusal("area world --phrases bad.toml -o bad");
        assert!(refusal.contains(&format!("bad.toml: {cause}")), "{refusal}");
    }
}

#[test]
fn a_forced_export_of_a_smaller_area_leaves_no_room_of_the_larger() {
    let sandbox = with_world();
    let export = |size: usize| {
        sandbox.run(&format!("area world --size {size} --force -o vale"));
        let report = sandbox.run("export vale --to hexagon --force --json -o mud");
        serde_json::from_str::<Value>(&report).unwrap()["rooms"].as_u64().unwrap()
    };
    let larger = export(50);
    sandbox.write("mud/rooms/inn.c", "mine");
    let smaller = export(12);
    assert!(larger > 500 && smaller < 100);
    assert_eq!(fs::read_dir(sandbox.path("mud/rooms")).unwrap().count() as u64, smaller + 1);
    assert_eq!(fs::read_dir(sandbox.path("mud/import")).unwrap().count(), 1);
    assert_eq!(sandbox.read("mud/rooms/inn.c"), "mine");
}

#[test]
fn a_picture_replaces_only_a_picture() {
    let sandbox = with_world();
    sandbox.run("area world --size 20 -o vale");
    let map = sandbox.read("vale/worldmap.txt");
    assert!(sandbox.refusal("playtest vale --png vale/worldmap.txt").contains("holds no picture"));
    assert_eq!(sandbox.read("vale/worldmap.txt"), map);
    sandbox.write("heat.png", "old");
    for name in ["heat.png", "heat", "heat"] {
        sandbox.run(&format!("playtest vale --trials 1 --png {name}"));
        assert!(fs::read(sandbox.path(name)).unwrap().starts_with(b"\x89PNG"));
    }
}

#[test]
fn the_suggested_area_shows_a_river_and_joins_its_neighbour() {
    let sandbox = Sandbox::new();
    let generated = sandbox.command("generate --size 128 -o world").assert().success();
    let notes = String::from_utf8(generated.get_output().stderr.clone()).unwrap();
    let command = notes.split_once("thalweg area ").expect(&notes).1.trim();
    let json = |command: &str| serde_json::from_str::<Value>(&sandbox.run(command)).unwrap();
    let report = json(&format!("area {command} --size 30 --json"));
    let flowing: u64 = (1..4).map(|strength| report["strengths"][strength].as_u64().unwrap()).sum();
    assert!(flowing > 80, "{report}");

    let next = json("area world --beside area --side east --size 10 --json -o maps/east");
    assert_eq!(next["window"]["x"], report["window"]["x"].as_u64().unwrap() + 30);
    assert_eq!((&next["window"]["y"], &next["size"]), (&report["window"]["y"], &"10x30".into()));
    let joined = json("join maps/east area --name Both --json -o both");
    assert!(joined["exits"].as_u64().unwrap() >= 30 && joined["name"] == "Both", "{joined}");
    sandbox.run("check both");
    for (folder, world) in [("maps/east", "../../world"), ("both", "../world")] {
        let file: Value =
            serde_json::from_str(&sandbox.read(&format!("{folder}/area.json"))).unwrap();
        assert_eq!(file["recipe"]["world"], world);
    }
    assert!(sandbox.refusal("join area maps/east -o area").contains("one of the areas to join"));
    sandbox.run("area world --size 20 -o whole");
    assert!(
        sandbox.refusal("join area whole -o new").contains("whole: its locations are not the size")
    );
    assert!(
        sandbox
            .refusal("area world --beside whole --side west -o new")
            .contains("ends to the west")
    );
}

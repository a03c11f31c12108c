//! `thalweg area` as a designer uses it.

use std::fs;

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
    let report: serde_json::Value = serde_json::from_str(&report).unwrap();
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
        sandbox.read(&format!("{folder}/area.json"))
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
        serde_json::from_str::<serde_json::Value>(&report).unwrap()["rooms"].as_u64().unwrap()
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

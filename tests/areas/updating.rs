//! `thalweg area --update` as a designer uses it, and neighbours that are joined or exported apart.

use std::{fs, sync::LazyLock};

use serde_json::Value;
use thalweg::{
    area::{Area, At, Kind},
    formats::area_folder,
};

use crate::common::Sandbox;

/// A sandbox with a copy of one world, since making it takes longer than all else here.
fn with_world() -> Sandbox {
    static FILES: LazyLock<Vec<(String, Vec<u8>)>> = LazyLock::new(|| {
        let sandbox = Sandbox::new();
        sandbox.run("generate --size 64 -o world");
        let manifest = "world/.thalweg-world.sha256".to_owned();
        let listed = sandbox.read(&manifest);
        let names =
            listed.lines().map(|line| format!("world/{}", line.split_once("  ").unwrap().1));
        names
            .chain([manifest])
            .map(|name| (name.clone(), fs::read(sandbox.path(&name)).unwrap()))
            .collect()
    });
    let sandbox = Sandbox::new();
    FILES.iter().for_each(|(name, bytes)| sandbox.write(name, bytes));
    sandbox
}

fn with_area() -> Sandbox {
    let sandbox = with_world();
    sandbox.run("area world --size 30 --rivers 0.5 -o vale");
    sandbox
}

fn read(sandbox: &Sandbox, folder: &str) -> Area {
    area_folder::read(&sandbox.path(folder)).unwrap()
}

/// Edits the file as a designer does, by its text.
fn rewrite(sandbox: &Sandbox, at: At, description: &str) {
    let line = |line: &str| match line.starts_with(&format!("    {{\"at\": {at}, \"kind\"")) {
        true => line.replace("\"description\": \"", &format!("\"description\": \"{description} ")),
        false => line.to_owned(),
    };
    let lines = Vec::from_iter(sandbox.read("vale/area.json").lines().map(line));
    sandbox.write("vale/area.json", lines.join("\r\n"));
}

#[test]
fn edits_survive_and_a_meadow_that_is_now_a_river_is_listed() {
    let sandbox = with_area();
    sandbox.run("area world --size 30 --rivers 3 -o wetter");
    let (vale, wetter) = (read(&sandbox, "vale"), read(&sandbox, "wetter"));
    let dry_that_becomes = |is_it: fn(Kind) -> bool| {
        let dry = vale.locations().iter().filter(|it| !it.kind.is_wet()).map(|it| it.at);
        dry.into_iter()
            .find(|&at| wetter.find(at).is_some_and(|id| is_it(wetter[id].kind)))
            .unwrap()
    };
    let meadow = dry_that_becomes(|kind| !kind.has_footing());
    let hill = dry_that_becomes(|kind| kind == Kind::Land);
    rewrite(&sandbox, meadow, "My meadow.");
    rewrite(&sandbox, hill, "My hill.");
    let edited = sandbox.read("vale/area.json");
    assert!(sandbox.refusal("area world --size 30 -o vale").contains("--update"));

    let preview = sandbox.run("area --update --rivers 3 --dry-run -o vale");
    assert!(preview.contains(&format!("{meadow} was ")) && preview.contains("is now a river"));
    assert_eq!(sandbox.read("vale/area.json"), edited);

    sandbox.run("area --update --rivers 3 -o vale");
    sandbox.run("check vale");
    let updated = sandbox.read("vale/area.json");
    assert!(updated.contains("My hill.") && !updated.contains("My meadow."));
    assert!(sandbox.read("vale/conflicts.txt").contains("My meadow."));
    assert_eq!(sandbox.read("vale/area.json.edited-1"), edited);
    let differences = sandbox.command("diff wetter vale --json").assert().code(1);
    let differences: Value = serde_json::from_slice(&differences.get_output().stdout).unwrap();
    assert_eq!(differences["changes"].as_array().unwrap().len(), 1);

    // The new setting is remembered, the list stays, and the edit is still protected.
    let report: Value = serde_json::from_str(&sandbox.run("area --update --json -o vale")).unwrap();
    assert_eq!([&report["edited_locations"], &report["updated_locations"]], [1, 0]);
    assert!(sandbox.read("vale/conflicts.txt").contains("My meadow."));
    assert!(!sandbox.path("vale/area.json.edited-2").exists());
    sandbox.refusal("area world --size 30 -o vale");
    assert_eq!(sandbox.read("vale/area.json"), updated);

    // A setting can be given its default again.
    sandbox.run("area --update --rivers 1 -o vale");
    assert_eq!(read(&sandbox, "vale").recipe.unwrap().parts[0].settings.rivers, 1.0);
}

#[test]
fn it_follows_a_world_that_was_made_again() {
    let sandbox = with_area();
    let vale = read(&sandbox, "vale");
    rewrite(&sandbox, vale.start, "Home.");
    sandbox.run("generate --size 64 --set climate.rain_mm=2500 -o world");
    sandbox.run("area world --size 30 --rivers 0.5 -o fresh");
    sandbox.run("area --update -o vale");
    let (updated, fresh) = (read(&sandbox, "vale"), read(&sandbox, "fresh"));
    assert!(fresh.locations() != vale.locations());
    assert!(
        updated
            .locations()
            .iter()
            .zip(fresh.locations())
            .all(|(a, b)| a == b || a.at == vale.start)
    );
    let conflicts = fs::read_to_string(sandbox.path("vale/conflicts.txt")).unwrap_or_default();
    assert!((sandbox.read("vale/area.json") + &conflicts).contains("Home."));
}

#[test]
fn it_changes_nothing_where_it_cannot_tell_edits_apart_or_place_them() {
    let sandbox = with_area();
    rewrite(&sandbox, read(&sandbox, "vale").start, "Home.");
    let edited = sandbox.read("vale/area.json");
    sandbox.refusal("area --update --room-m 9000 -o vale");
    sandbox.write("vale/area.json", edited.replace("\"across\": [30", "\"across\": [31"));
    assert!(sandbox.refusal("area --update -o vale").contains("another size"));
    sandbox.write("vale/area.json", &edited);
    sandbox.write("vale/as-cut.json.gz", "damaged");
    assert!(sandbox.refusal("area --update -o vale").contains("is damaged"));
    fs::remove_file(sandbox.path("vale/as-cut.json.gz")).unwrap();
    assert!(sandbox.refusal("area --update -o vale").contains("add --force"));
    assert_eq!(sandbox.read("vale/area.json"), edited);
    sandbox.run("area --update --force -o vale");
    let own = sandbox.command("diff vale").assert().code(1);
    assert!(String::from_utf8_lossy(&own.get_output().stdout).contains("is edited at 1 location"));

    let released = include_str!("../released/format-1/area/area.json");
    sandbox.write("old/area.json", released);
    for arguments in ["area --update -o old", "area world --update --force -o old"] {
        assert!(sandbox.refusal(arguments).contains("earlier release"));
    }
    assert_eq!(sandbox.read("old/area.json"), released);
    assert_eq!(fs::read_dir(sandbox.path("old")).unwrap().count(), 1);
}

fn with_neighbours() -> Sandbox {
    let sandbox = with_world();
    sandbox.run("area world --region 16,16,16x32 --size 24 -o vale");
    sandbox.run("area world --beside vale --side east -o east");
    sandbox
}

#[test]
fn a_joined_area_keeps_the_edits_of_its_parts_and_can_grow() {
    let sandbox = with_neighbours();
    let start = read(&sandbox, "vale").start;
    rewrite(&sandbox, start, "Home.");
    sandbox.run("join vale east -o both");
    sandbox.refusal("join vale east -o both");
    let count = read(&sandbox, "both").locations().len();
    for options in ["", "--seed 5", "--size 30"] {
        let report = sandbox.run(&format!("area --update {options} --json -o both"));
        let report: Value = serde_json::from_str(&report).unwrap();
        assert_eq!(report["edited_locations"], 1, "{options}");
        assert!(sandbox.read("both/area.json").contains("Home."));
    }
    assert!(read(&sandbox, "both").locations().len() > count);
}

#[test]
fn neighbours_exported_apart_are_the_joined_area_in_hexagon() {
    let sandbox = with_neighbours();
    sandbox.run("join vale east -o both");
    sandbox.run("export both --to hexagon --game-path /games/mygame/areas/both -o both-rooms");
    for area in ["vale", "east"] {
        sandbox.run(&format!(
            "export {area} --to hexagon --neighbour vale --neighbour east -o mud/{area}"
        ));
        assert!(sandbox.read(&format!("mud/{area}/import.c")).contains("MAP_NAME \"mygame\""));
    }
    let rooms = |folder: &str| {
        let names = fs::read_dir(sandbox.path(folder).join("rooms")).unwrap();
        Vec::from_iter(names.map(|it| it.unwrap().file_name().into_string().unwrap()))
    };
    let without_paths = |source: String| {
        let lines =
            source.lines().filter(|it| !it.contains("#define") && !it.contains("add_clone"));
        let text = Vec::from_iter(lines).join("\n").replace("CELLS + ", "");
        text.replace("/games/mygame/areas/vale/rooms/", "")
            .replace("/games/mygame/areas/east/rooms/", "")
    };
    let mut crossing = 0;
    for area in ["vale", "east"] {
        for room in rooms(&format!("mud/{area}")) {
            let source = sandbox.read(&format!("mud/{area}/rooms/{room}"));
            for path in source.split("\"/games/mygame/areas/").skip(2) {
                let path = path.split('"').next().unwrap();
                assert!(sandbox.path("mud").join(path).exists(), "{path}");
                crossing += usize::from(!path.starts_with(area));
            }
            assert_eq!(
                without_paths(source),
                without_paths(sandbox.read(&format!("both-rooms/rooms/{room}")))
            );
        }
    }
    assert!(crossing > 10 && crossing % 2 == 0);
    assert_eq!(rooms("mud/vale").len() + rooms("mud/east").len(), rooms("both-rooms").len());
    assert!(
        sandbox.refusal("export vale --to hexagon --neighbour both -o out").contains("overlaps")
    );
}

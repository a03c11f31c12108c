//! An option or a value that has no effect is named, in every command.

use serde_json::{Value, json};

use crate::common::Sandbox;

fn messages(sandbox: &Sandbox, arguments: &str) -> String {
    let done = sandbox.command(arguments).write_stdin("").assert().success();
    String::from_utf8(done.get_output().stderr.clone()).unwrap()
}

#[test]
fn options_without_effect_are_named() {
    let sandbox = Sandbox::new();
    sandbox.write("a.scene", "entity Pond { water_2d { } pool { } }");
    sandbox.write("a.replay", "replay 1\n3 right\n");
    sandbox.run("generate --size 64 -o world");
    sandbox.run("area world --size 12 -o vale");
    for (plain, option, expected) in [
        (
            "render world --view basins --no-legend --size 64 -o b.png",
            "--labels",
            "--labels has no",
        ),
        ("area --print-phrases", "--size 9", "the other options have no effect"),
        (
            "area world --size 12 --force -o vale",
            "--caves 50",
            "--caves 50: there is room for only",
        ),
        (
            "area world --size 12 --force -o vale",
            "--settlements 900",
            "--settlements 900: there is",
        ),
        ("playtest vale --trials 1 --json", "--top 3", "--top has no effect"),
        ("search --count 1 --size 32", "--set expect.lakes.min=1", "[expect] has no effect"),
        ("cut world", "--force", "--force has no effect"),
        ("cut world", "--length 200", "--length 200: the water ends after"),
        ("cut world", "--deepen 0.001", "--deepen 0.001: pools are kept from 8"),
        ("scene a.scene --seconds 0", "--size 64x36", "--size has no effect"),
        ("scene a.scene --seconds 0", "--without foam", "--without has no effect"),
        ("scene a.scene --seconds 0", "--replay a.replay", "the keys of a.replay have no effect"),
    ] {
        assert!(!messages(&sandbox, plain).contains("warning"), "{plain}");
        let told = messages(&sandbox, &format!("{plain} {option}"));
        assert!(told.contains(expected), "{plain} {option}: {told}");
    }
    assert!(messages(&sandbox, "scene a.scene --seconds 0").contains("are ignored: pool"));
}

#[test]
fn values_without_effect_in_an_area_or_its_phrases_are_named() {
    let sandbox = Sandbox::new();
    let sample = include_str!("../../samples/mill-race/area.json");
    sandbox.write("vale/area.json", sample);
    assert_eq!(messages(&sandbox, "check vale"), "");

    let mut area: Value = serde_json::from_str(sample).unwrap();
    let locations = area["locations"].as_array_mut().unwrap();
    locations[0]["terrain"] = "forrest".into();
    let pond = locations.iter_mut().find(|it| it["water"]["strength"] == 0).unwrap();
    pond["water"]["upstream"] = "hard".into();
    area["sectors"] =
        json!([{"at": [0, 0], "terrain": "glacier", "river": "", "road": "", "glyph": "*"}]);
    sandbox.write("vale/area.json", area.to_string());
    for command in
        ["check vale", "map vale", "play vale", "cut vale", "export vale --to mudlet -o m"]
    {
        let told = messages(&sandbox, command);
        for expected in
            ["did you mean \"forest\"?", "without a current", "\"terrain\" of sector [0, 0]"]
        {
            assert!(told.contains(expected), "{command}: {told}");
        }
    }

    sandbox.write("twice.toml", "[name]\nbank = 'a'\nBank = 'b'\n");
    assert!(sandbox.refusal("area world --phrases twice.toml -o x").contains("is given twice"));
}

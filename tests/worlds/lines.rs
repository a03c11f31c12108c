//! `thalweg check` proves the law of lines on what `rivers.geojson` holds.

use serde_json::{Value, json};

use super::{common::Sandbox, released::format_1, valley};

fn check(sandbox: &Sandbox, status: i32) -> String {
    let done = sandbox.command("check world").assert().code(status);
    String::from_utf8_lossy(&done.get_output().stdout).into_owned()
}

/// Adds a line, and checks the world with it.
fn check_with(sandbox: &Sandbox, coordinates: &[[f64; 2]]) -> String {
    let mut rivers: Value = serde_json::from_str(&sandbox.read("world/rivers.geojson")).unwrap();
    let geometry = json!({ "type": "LineString", "coordinates": coordinates });
    let features = rivers["features"].as_array_mut().unwrap();
    features.push(json!({ "properties": { "id": 9000 }, "geometry": geometry }));
    sandbox.write("world/rivers.geojson", format!("\u{feff}{rivers:#}"));
    check(sandbox, 1)
}

#[test]
fn a_line_across_a_river_is_found_at_its_cell() {
    let sandbox = Sandbox::new();
    sandbox.write("valley.asc", valley());
    sandbox.run("generate --heightmap valley.asc -o world");
    assert!(check(&sandbox, 0).contains("lines     holds"));
    // From row 5 to row 7 in column 20, across the valley's floor.
    let text = check_with(&sandbox, &[[501_030.0, 4_000_375.0], [501_030.0, 4_000_275.0]]);
    assert!(text.contains("and 9000 cross, first at column 20, row 6"), "{text}");

    sandbox.write("world/rivers.geojson", "{\"features\": [");
    assert!(sandbox.refusal("check world").contains("rivers.geojson"));
}

#[test]
fn a_loop_in_an_invented_world_is_found_at_its_cell() {
    let sandbox = Sandbox::new();
    sandbox.run("generate --preset delta --seed 21 --size 128 -o world");
    assert!(check(&sandbox, 0).contains("lines     holds"));
    // Out at sea. A cell is 2.5 km, or 0.02246°, and the middle of the map is at 0°, 0°.
    let text = check_with(&sandbox, &[[0.01, -1.38], [0.03, -1.4], [0.03, -1.38], [0.01, -1.4]]);
    assert!(text.contains("line 9000 meets itself, first at column 64, row 125"), "{text}");
}

#[test]
fn the_law_is_not_asked_of_format_1() {
    assert!(check(&format_1(), 0).contains("lines     does not apply to format 1"));
}

#[test]
fn vectors_that_are_not_of_the_layers_are_refused() {
    let sandbox = Sandbox::new();
    sandbox.run("generate --size 64 -o world");
    sandbox.run("generate --size 64 --seed 2 -o other");
    for file in ["rivers.geojson", "lakes.geojson"] {
        let (path, foreign) = (format!("world/{file}"), sandbox.read(&format!("other/{file}")));
        let own = sandbox.read(&path);
        for text in [&foreign, "{\"features\": []}", "junk"] {
            sandbox.write(&path, text);
            assert!(sandbox.refusal("check world").contains(file));
        }
        sandbox.write(&path, own);
    }
    check(&sandbox, 0);
}

#[test]
fn a_format_1_world_with_a_name_that_no_font_has_still_passes() {
    let sandbox = format_1();
    let names = sandbox.read("world/names.json");
    sandbox.write("world/names.json", names.replacen("\"name\":\"", "\"name\":\"黄", 1));
    check(&sandbox, 0);
}

//! What an author calls a place stays text in every file.

use std::fs;

use serde_json::Value;

use crate::{common::Sandbox, worlds::*};

const NAME: &str = "../\"It's\" ~ </script><script>\\";

fn holds_name(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(holds_name),
        Value::Object(fields) => fields.values().any(holds_name),
        _ => value == NAME,
    }
}

#[test]
fn a_rivers_name_reaches_each_format_unchanged_and_names_no_file() {
    let sandbox = Sandbox::new();
    sandbox.run("generate --size 64 -o w");
    sandbox.run("area w --size 30 -o out/area");
    let area = json(&sandbox, "out/area/area.json");
    let river =
        area["name"].as_str().unwrap().trim_start_matches("The ").trim_end_matches(" country");
    sandbox.write("c.toml", format!("[rename]\n{river:?} = {}", Value::from(NAME)));
    sandbox.run("generate c.toml --size 64 -o w");
    sandbox.run("area w --size 30 -o out/area");
    for format in ["unity", "tiled", "html"] {
        sandbox.run(&format!("export w --to {format} -o out/{format}"));
    }
    for format in ["hexagon", "evennia", "mudlet", "tbamud", "rom"] {
        sandbox.run(&format!("export out/area --to {format} -o out/{format}"));
    }

    for file in ["w/rivers.geojson", "w/names.json", "out/unity/rivers.json", "out/tiled/map.tmj"] {
        assert!(holds_name(&json(&sandbox, file)), "{file}");
    }
    assert!(holds_name(&crate::viewer::data(&sandbox, "out/html")));
    assert!(json(&sandbox, "out/area/area.json")["name"].as_str().unwrap().contains(NAME));
    assert!(sandbox.path("out/rom/the_it_s_script_script_country.are").is_file());
    let count = |folder| fs::read_dir(sandbox.path(folder)).unwrap().count();
    assert_eq!([count(""), count("out")], [3, 9]);
}

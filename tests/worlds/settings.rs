//! Values that are worked out again, keys that have no effect, and inflows, through the binary.

use std::fs;

use serde_json::Value;

use crate::{common::Sandbox, valley};

fn notes(sandbox: &Sandbox, arguments: &str) -> String {
    let done = sandbox.command(arguments).assert().success();
    String::from_utf8(done.get_output().stderr.clone()).unwrap()
}

fn setting(sandbox: &Sandbox, world: &str, section: &str, key: &str) -> toml::Value {
    let config: toml::Table = sandbox.read(&format!("{world}/world.toml")).parse().unwrap();
    config[section][key].clone()
}

#[test]
fn a_value_that_was_not_chosen_is_worked_out_again() {
    let sandbox = Sandbox::new();
    sandbox.run("generate --size 96 -o w");
    sandbox.run("generate w/world.toml --set world.width_km=40 -o again");
    sandbox.run("generate --size 96 --set world.width_km=40 -o fresh");
    for file in ["world.toml", "rivers.geojson"] {
        assert_eq!(sandbox.read(&format!("again/{file}")), sandbox.read(&format!("fresh/{file}")));
    }
}

#[test]
fn a_value_that_was_chosen_stays() {
    let sandbox = Sandbox::new();
    sandbox.write("valley.asc", valley());
    sandbox.run("generate --heightmap valley.asc --set lakes.min_area_km2=0.002 -o w");
    let stream = setting(&sandbox, "w", "rivers", "stream_m3s");
    let river = format!("river_m3s = {}", setting(&sandbox, "w", "rivers", "river_m3s"));
    sandbox
        .write("w/world.toml", sandbox.read("w/world.toml").replacen(&river, "river_m3s = 7.0", 1));
    // The stream's value is chosen here, though it is the one that was worked out before.
    sandbox.run(&format!("generate w/world.toml --set heightmap.cell_size_m=500 --set rivers.stream_m3s={stream} -o wide"));
    assert_eq!(setting(&sandbox, "wide", "rivers", "stream_m3s"), stream);
    assert_eq!(setting(&sandbox, "wide", "rivers", "river_m3s"), 7.0.into());
    assert_eq!(setting(&sandbox, "wide", "lakes", "min_area_km2"), 0.002.into());
}

#[test]
fn the_defaults_of_a_format_1_world_are_worked_out_again() {
    let sandbox = Sandbox::new();
    let stored = format!("{}/tests/released/format-1/world/world.toml", env!("CARGO_MANIFEST_DIR"));
    sandbox.command("generate --set world.width_km=40 -o small").arg(&stored).assert().success();
    let was: toml::Table = fs::read_to_string(stored).unwrap().parse().unwrap();
    let is = setting(&sandbox, "small", "rivers", "stream_m3s").as_float().unwrap();
    let shrunk = (40.0 / was["world"]["width_km"].as_float().unwrap()).powi(2);
    assert!((is / was["rivers"]["stream_m3s"].as_float().unwrap() / shrunk - 1.0).abs() < 0.2);
}

#[test]
fn a_format_1_config_is_understood_after_it_is_copied_or_generated_in_place() {
    let sandbox = crate::released::format_1();
    let stream = |config: &str| {
        sandbox.run(&format!("generate {config} --set world.width_km=40 -o small"));
        setting(&sandbox, "small", "rivers", "stream_m3s")
    };
    let expected = stream("world/world.toml");
    sandbox.write("copy.toml", sandbox.read("world/world.toml"));
    sandbox.run("generate world/world.toml -o world");
    assert_eq!([stream("copy.toml"), stream("world/world.toml")], [expected.clone(), expected]);
    let notes = notes(&sandbox, "generate world/world.toml --preset fjords --preview -o p");
    assert!(notes.contains("terrain.shape") && notes.contains("overrules the preset"), "{notes}");
}

#[test]
fn a_key_without_effect_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("valley.asc", valley());
    for (flags, expected) in [
        ("--set terrain.peak_m=100", "terrain.peak_m is ignored"),
        ("--set terrain.peak_m=4200", "terrain.peak_m is ignored"),
        ("--set world.width_km=50", "world.width_km is ignored"),
        ("--preset alpine", "world.width_km, terrain.shape, terrain.peak_m"),
        ("--set climate.wind_from_deg=90", "climate.wind_from_deg is ignored"),
        ("--set carve.method=none --set carve.max_depth_m=5", "carve.max_depth_m is ignored"),
    ] {
        let notes =
            notes(&sandbox, &format!("generate --heightmap valley.asc {flags} --preview -o w"));
        assert!(notes.contains(expected), "{notes}");
    }
    sandbox.run("generate --heightmap valley.asc -o whole");
    assert!(!notes(&sandbox, "generate whole/world.toml -o again").contains("ignored"));
    for (name, _) in thalweg::world::config::PRESETS {
        assert_eq!(crate::preset(name, &[]).ignored(|_| false), []);
    }
}

#[test]
fn an_inflow_is_stored_and_balanced() {
    let sandbox = Sandbox::new();
    sandbox.write("valley.asc", valley());
    let config =
        "heightmap.file = 'valley.asc'\n[[place.inflow]]\nat = [0, 0.5]\ndischarge_m3s = 120";
    sandbox.write("river.toml", config);
    let report: Value =
        serde_json::from_str(&sandbox.run("generate river.toml --json -o w")).unwrap();
    assert_eq!(report["balance"]["inflow_m3s"], 120.0);
    assert!(
        (120.0..120.1).contains(&report["longest_rivers"][0]["discharge_m3s"].as_f64().unwrap())
    );
    sandbox.run("check w");
    let inflows = thalweg::formats::world_folder::read(&sandbox.path("w")).unwrap().water.inflows;
    assert_eq!(
        (inflows.len(), inflows[0].cell.index(), inflows[0].discharge_m3s),
        (1, 6 * 24 + 1, 120.0)
    );

    sandbox.run("generate --heightmap valley.asc -o w");
    assert!(!sandbox.path("w/layers/inflow.tif").exists());
}

#[test]
fn an_inflow_that_cannot_be_had_is_refused() {
    let sandbox = Sandbox::new();
    for (inflow, expected) in [
        ("at = [0, 0]\ndischarge_m3s = 1", "place.inflow[0].at: lies in the sea"),
        ("at = [0.5, 0.5]\ndischarge_m3s = -1", "line 3: place.inflow[0].discharge_m3s: -1 is out"),
        ("at = [5, 0.5]\ndischarge_m3s = 1", "line 2: place.inflow[0].at: 5 is out of range"),
    ] {
        sandbox.write("c.toml", format!("[[place.inflow]]\n{inflow}"));
        let message = sandbox.refusal("generate c.toml --size 32 -o w");
        assert!(message.contains(expected), "{message}");
    }
}

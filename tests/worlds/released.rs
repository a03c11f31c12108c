//! What earlier releases stored still opens whole: the same layers, rivers, lakes, names, rooms and
//! outcome. The expected values are those that the release itself wrote beside them.

use std::{fs::File, path::Path};

use serde_json::Value;
use thalweg::{
    formats::{area_folder, world_folder},
    grid::Raster,
};
use tiff::decoder::{Decoder, DecodingResult};

use crate::{common::Sandbox, folder::files};

/// A sandbox with a copy of everything in format 1.
pub fn format_1() -> Sandbox {
    let sandbox = Sandbox::new();
    let stored = files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released/format-1"));
    for (name, bytes) in stored.iter().filter(|(name, _)| !name.ends_with('/')) {
        sandbox.write(name, bytes);
    }
    sandbox
}

fn json(sandbox: &Sandbox, name: &str) -> Value {
    serde_json::from_str(&sandbox.read(name)).unwrap()
}

/// A later release may add fields to an object, but may not change or drop any.
#[track_caller]
fn assert_holds(now: &Value, stored: &Value, place: &str) {
    match (now, stored) {
        (Value::Object(_), Value::Object(fields)) => {
            fields
                .iter()
                .for_each(|(key, it)| assert_holds(&now[key], it, &format!("{place}.{key}")));
        }
        (Value::Array(now), Value::Array(stored)) => {
            assert_eq!(now.len(), stored.len(), "{place}");
            for (index, (now, stored)) in now.iter().zip(stored).enumerate() {
                assert_holds(now, stored, &format!("{place}[{index}]"));
            }
        }
        _ => assert_eq!(now, stored, "{place}"),
    }
}

/// A layer's values, as the `tiff` crate reads them.
fn layer(path: &Path) -> Vec<f32> {
    match Decoder::new(File::open(path).unwrap()).unwrap().read_image().unwrap() {
        DecodingResult::F32(values) => values,
        DecodingResult::U8(codes) => codes.into_iter().map(f32::from).collect(),
        _ => panic!("{path:?} is neither f32 nor u8"),
    }
}

#[test]
fn a_world_has_the_same_layers() {
    let sandbox = format_1();
    for folder in ["world", "imported"] {
        let world = world_folder::read(&sandbox.path(folder)).unwrap();
        let (water, climate) = (&world.water, &world.climate);
        let layers: [(&str, &Raster<f32>); 11] = [
            ("elevation", &world.elevation_m),
            ("ground", &water.ground_m),
            ("surface", &water.surface_m),
            ("runoff", &water.runoff_mm),
            ("discharge", &water.discharge_m3s),
            ("receiver", &water.receiver.map(|to| to.map_or(0, |to| to.code()).into())),
            ("water", &water.cover.map(|cover| (cover as u8).into())),
            ("temperature", &climate.temperature_c),
            ("rain", &climate.rain_mm),
            ("evaporation", &climate.evaporation_mm),
            ("biome", &world.biome.map(|biome| (biome as u8).into())),
        ];
        for (name, read) in layers {
            let stored = layer(&sandbox.path(&format!("{folder}/layers/{name}.tif")));
            assert!(read.values() == stored, "{folder}: {name}");
        }
    }
}

#[test]
fn a_world_has_the_same_rivers_lakes_and_names() {
    let sandbox = format_1();
    for folder in ["world", "imported"] {
        let world = world_folder::read(&sandbox.path(folder)).unwrap();
        world_folder::write(&sandbox.path("again"), &world).unwrap();
        let both = |name| [folder, "again"].map(|it| json(&sandbox, &format!("{it}/{name}")));
        for name in ["names.json", "lakes.geojson"] {
            let [stored, now] = both(name);
            assert_holds(&now, &stored, &format!("{folder}/{name}"));
        }
        // Delta arms and bends finer than a cell are not stored in the layers, and may be drawn otherwise.
        let [mut stored, now] = both("rivers.geojson").map(|mut lines| {
            let features = lines["features"].as_array_mut().unwrap();
            features.retain(|line| line["properties"]["delta_arm_of"].is_null());
            lines
        });
        for reach in stored["features"].as_array_mut().unwrap() {
            if folder == "world" {
                reach.as_object_mut().unwrap().remove("geometry");
            }
        }
        assert_holds(&now, &stored, &format!("{folder}/rivers.geojson"));
        let [stored, now] = both("report.json");
        for key in ["counts", "balance", "longest_rivers", "largest_lakes", "cell_size_m"] {
            assert_holds(&now[key], &stored[key], &format!("{folder}/report.json: {key}"));
        }
    }
}

#[test]
fn every_command_opens_a_world_and_changes_nothing() {
    let sandbox = format_1();
    for folder in ["world", "imported"] {
        let before = files(&sandbox.path(folder));
        for command in [
            "check DIR",
            "diff DIR DIR",
            "render DIR --size 128 -o DIR.png",
            "area DIR --size 16 -o DIR-area",
            "cut DIR",
            "export DIR --to tiled --size 16 -o DIR-tiled",
        ] {
            sandbox.run(&command.replace("DIR", folder));
        }
        assert!(files(&sandbox.path(folder)) == before);
    }
}

#[test]
fn an_imported_worlds_config_still_leaves_its_heightmap_alone() {
    let sandbox = format_1();
    sandbox.run("generate imported/world.toml -o again");
    let [stored, now] =
        ["imported", "again"].map(|it| layer(&sandbox.path(&format!("{it}/layers/elevation.tif"))));
    assert!(now == stored);
}

#[test]
fn an_area_has_the_same_rooms() {
    let sandbox = format_1();
    sandbox.run("check area");
    let area = area_folder::read(&sandbox.path("area")).unwrap();
    area_folder::write(&sandbox.path("again"), &area, false).unwrap();
    let [stored, now] = ["area", "again"].map(|it| json(&sandbox, &format!("{it}/area.json")));
    for key in ["name", "start", "locations", "items", "npcs"] {
        assert_holds(&now[key], &stored[key], key);
    }
}

#[test]
fn a_replay_has_the_same_outcome() {
    let sandbox = format_1();
    let done = sandbox.command("scene river.scene --replay river.replay --json").assert().success();
    assert_eq!(String::from_utf8_lossy(&done.get_output().stderr), "");
    let now = serde_json::from_slice(&done.get_output().stdout).unwrap();
    assert_holds(&now, &json(&sandbox, "river.result.json"), "result");
}

//! The world folder: the same bytes every time, and no file of the user's lost.

use std::{collections::BTreeMap, fs, path::Path};

use serde_json::Value;
use thalweg::{
    formats::{geotiff, world_folder},
    world::World,
};

use crate::{common::Sandbox, preset, valley};

pub fn files(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let mut found = BTreeMap::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_name().unwrap().to_string_lossy();
        if path.is_dir() {
            found.insert(format!("{name}/"), Vec::new());
            found.extend(
                files(&path).into_iter().map(|(inner, bytes)| (format!("{name}/{inner}"), bytes)),
            );
        } else {
            found.insert(name.into(), fs::read(&path).unwrap());
        }
    }
    found
}

#[track_caller]
fn assert_same(sandbox: &Sandbox, a: &str, b: &str) {
    let (a, b) = (files(&sandbox.path(a)), files(&sandbox.path(b)));
    let differing: Vec<_> =
        a.keys().chain(b.keys()).filter(|name| a.get(*name) != b.get(*name)).collect();
    assert!(a.len() > 10 && differing.is_empty(), "{differing:?}");
}

pub fn with_valley() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("valley.asc", valley());
    sandbox
}

#[test]
fn the_bytes_are_the_same_on_any_threads_and_from_the_worlds_own_config() {
    let sandbox = Sandbox::new();
    let recipe = "--seed 18446744073709551615 --size 150x330 --set climate.rain_mm=500";
    sandbox.run(&format!("generate {recipe} --threads 1 -o one"));
    sandbox.run(&format!("generate {recipe} --threads 2 -o two"));
    sandbox.run("generate one/world.toml --threads 7 -o seven");
    assert_same(&sandbox, "one", "two");
    assert_same(&sandbox, "one", "seven");
}

#[test]
fn an_imported_world_is_made_again_without_its_heightmap_and_in_place() {
    let sandbox = with_valley();
    sandbox.run("generate --heightmap valley.asc -o first");
    fs::remove_file(sandbox.path("valley.asc")).unwrap();
    sandbox.run("generate first/world.toml -o deep/second");
    sandbox.run("generate first/world.toml -o first");
    assert_same(&sandbox, "first", "deep/second");
}

#[test]
fn a_saved_world_reads_back_whole() {
    let sandbox = Sandbox::new();
    let made = World::generate(preset("delta", &["world.size=120x90"])).unwrap();
    world_folder::write(&sandbox.path("world"), &made).unwrap();
    let read = world_folder::read(&sandbox.path("world")).unwrap();
    assert_eq!(
        (&read.config, &read.frame, &read.lakes, &read.names),
        (&made.config, &made.frame, &made.lakes, &made.names)
    );
    assert!(read.rivers.reaches().eq(made.rivers.reaches()));
    assert!(read.biome == made.biome && read.climate.rain_mm == made.climate.rain_mm);
}

#[test]
fn a_failed_run_leaves_nothing_and_keeps_the_old_world() {
    let sandbox = with_valley();
    sandbox.write("short.asc", &valley()[..300]);
    sandbox.run("generate --heightmap valley.asc -o world");
    let before = files(&sandbox.path(""));
    for folder in ["world", "new/world"] {
        assert!(
            sandbox
                .refusal(&format!("generate --heightmap short.asc -o {folder}"))
                .contains("short.asc")
        );
    }
    assert!(files(&sandbox.path("")) == before);
}

#[cfg(unix)]
#[test]
fn a_disk_that_takes_no_more_is_an_error_and_leaves_nothing() {
    let sandbox = with_valley();
    let script = format!(
        "trap '' XFSZ; ulimit -f 8; exec '{}' generate --heightmap valley.asc -o world",
        env!("CARGO_BIN_EXE_thalweg")
    );
    let done = std::process::Command::new("sh")
        .args(["-c", &script])
        .current_dir(sandbox.path(""))
        .output()
        .unwrap();
    let message = String::from_utf8_lossy(&done.stderr);
    assert!(done.status.code() == Some(2) && message.contains(".png: File too large"), "{message}");
    assert_eq!(files(&sandbox.path("")).len(), 1);
}

#[cfg(unix)]
#[test]
fn an_interrupt_leaves_nothing() {
    let sandbox = Sandbox::new();
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_thalweg"));
    let mut run = command
        .args(["generate", "--size", "3000", "-o", "world"])
        .current_dir(sandbox.path(""))
        .spawn()
        .unwrap();
    while files(&sandbox.path("")).is_empty() && run.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    std::process::Command::new("sh")
        .args(["-c", &format!("kill -INT {}", run.id())])
        .status()
        .unwrap();
    assert_eq!(run.wait().unwrap().code(), Some(130));
    assert!(files(&sandbox.path("")).is_empty());
}

#[test]
fn json_is_the_report_with_every_second_in_a_stage() {
    let sandbox = with_valley();
    let mut printed: Value =
        serde_json::from_str(&sandbox.run("generate --heightmap valley.asc -o world --json"))
            .unwrap();
    assert_eq!(printed.as_object_mut().unwrap().remove("missed"), Some(Value::Array(Vec::new())));
    let seconds = printed.as_object_mut().unwrap().remove("seconds").unwrap();
    assert_eq!(printed, serde_json::from_str::<Value>(&sandbox.read("world/report.json")).unwrap());
    assert_eq!(
        (&printed["width"], &printed["cell_size_m"], &printed["counts"]["lakes"]),
        (&24.into(), &vec![50.0, 50.0].into(), &1.into())
    );
    let stages =
        ["read", "terrain", "climate", "runoff", "carve", "flood", "rivers", "render", "write"];
    let sum: f64 = stages.iter().map(|stage| seconds[stage].as_f64().unwrap()).sum();
    assert!((sum - seconds["total"].as_f64().unwrap()).abs() < 1e-4);
}

#[test]
fn check_names_the_cell_that_breaks_a_law() {
    let sandbox = with_valley();
    sandbox.run("generate --heightmap valley.asc -o world");
    let path = sandbox.path("world/layers/receiver.tif");
    let (mut receiver, frame) = geotiff::read_u8(&path).unwrap();
    receiver[(4, 3)] = 64;
    geotiff::write_u8(&mut fs::File::create(&path).unwrap(), &receiver, &frame).unwrap();
    let done = sandbox.command("check world").assert().code(1);
    assert!(
        String::from_utf8_lossy(&done.get_output().stdout)
            .contains("downhill  BROKEN: 1 cell flowing uphill, first at column 4, row 3")
    );
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut unread = std::process::Command::new(env!("CARGO_BIN_EXE_thalweg"));
    assert_eq!(
        unread.arg("check").arg(sandbox.path("world")).stdout(writer).status().unwrap().code(),
        Some(1)
    );
    assert!(sandbox.refusal("render world -o map.png").contains("breaks the law"));
}

#[test]
fn the_smallest_and_thinnest_maps_go_through_every_stage() {
    let sandbox = Sandbox::new();
    for size in ["2x2", "7x3", "3x7", "2x600", "700x3"] {
        let report: Value =
            serde_json::from_str(&sandbox.run(&format!("generate --size {size} -o world --json")))
                .unwrap();
        assert_eq!(format!("{}x{}", report["width"], report["height"]), size);
        sandbox.run("check world");
    }
}

#[test]
fn check_refuses_whatever_the_other_commands_could_not_open() {
    let sandbox = with_valley();
    for (name, text) in [
        ("names.json", Some("garbage")),
        ("names.json", Some(r#"[{"kind":"lake","name":"Nowhere","at":[0,0]}]"#)),
        ("names.json", None),
        ("layers/temperature.tif", Some("garbage")),
        ("layers/rain.tif", None),
        ("layers/evaporation.tif", Some("")),
        ("layers/biome.tif", Some("garbage")),
    ] {
        sandbox.run("generate --heightmap valley.asc -o world");
        let path = sandbox.path(&format!("world/{name}"));
        text.map_or_else(|| fs::remove_file(&path), |text| fs::write(&path, text)).unwrap();
        let message = sandbox.refusal("check world");
        assert!(message.contains(name), "{message}");
        assert_eq!(message, sandbox.refusal("render world -o map.png"));
    }
}

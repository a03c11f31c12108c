//! `thalweg zoom`: its folder, its options and its refusals.

use serde_json::{Value, json};
use thalweg::{formats::world_folder, grid::Point};

use super::common::Sandbox;

fn with_world() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.run("generate --size 96 --set world.width_km=48 -o world");
    sandbox
}

fn report(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

#[test]
fn a_zoom_lies_over_its_parent_and_stands_alone() {
    let sandbox = with_world();
    let made = report(&sandbox.run("zoom world --region 40,44,16x12 --factor 8 --json -o near"));
    assert_eq!(made["parent"], json!({ "region": [40.0, 44.0, 16.0, 12.0], "factor": 8 }));
    assert_eq!(
        [&made["width"], &made["height"], &made["cell_size_m"][0]],
        [&json!(128), &json!(96), &json!(62.5)]
    );
    let [parent, child] =
        ["world", "near"].map(|it| world_folder::read(&sandbox.path(it)).unwrap());
    assert_eq!(
        child.frame.coordinates(Point::new(128.0, 96.0)),
        parent.frame.coordinates(Point::new(56.0, 56.0))
    );

    std::fs::remove_dir_all(sandbox.path("world")).unwrap();
    for command in [
        "check near",
        "render near --size 200 -o near.png",
        "render near --animate --size 100 -o carving.png",
        "export near --to unity -o terrain",
        "area near --size 12x9 -o area",
        "cut near -o river.scene",
        "diff near near",
        "zoom near --region 30,30,8 --factor 4 -o nearer",
        "check nearer",
    ] {
        sandbox.run(command);
    }
}

#[test]
fn a_window_around_a_name_has_the_size_and_width_that_were_asked_for() {
    let sandbox = with_world();
    let world = report(&sandbox.read("world/report.json"));
    let name = world["longest_rivers"][0]["name"].as_str().unwrap();
    let mut command = sandbox.command("zoom world --width-km 2.6 --size 130x100 -o near --around");
    command.arg(name.to_uppercase()).assert().success();
    let near = report(&sandbox.read("near/report.json"));
    assert_eq!(
        [&near["width"], &near["height"], &near["cell_size_m"][0]],
        [&json!(130), &json!(100), &json!(20.0)]
    );
    assert!(sandbox.read("near/rivers.geojson").contains(name));

    // Its config makes no other land, and the command that the refusal gives makes the same.
    let refusal = sandbox.refusal("generate near/world.toml -o again");
    let command = refusal.split('`').nth(1).unwrap().replace("thalweg", "");
    sandbox.run(&command.replace("PARENT", "world").replace("DIR", "again"));
    assert_eq!(
        sandbox.read("again/.thalweg-world.sha256"),
        sandbox.read("near/.thalweg-world.sha256")
    );
}

#[test]
fn a_zoom_takes_its_own_thresholds() {
    let sandbox = with_world();
    let rivers = |options: &str| {
        let made = sandbox
            .run(&format!("zoom world --region 40,40,16 --factor 8 --json -o near {options}"));
        report(&made)["counts"]["rivers"].as_u64().unwrap()
    };
    assert!(rivers("--set rivers.stream_m3s=0.001") > 2 * rivers(""));
}

#[test]
fn bad_input_is_refused_with_the_fix_and_nothing_is_written() {
    let sandbox = with_world();
    let world = report(&sandbox.read("world/report.json"));
    let name = world["longest_rivers"][0]["name"].as_str().unwrap();
    let misspelt = format!("--around {}x --size 64", name.replace(' ', "_"));
    for (options, fix) in [
        ("--region 90,0,16 --factor 4", "not within the world's 96x96 cells"),
        ("--region -1,0,16", "move it"),
        ("--region 0,0,16 --factor 1", "a factor of 2 or more"),
        ("--region 0,0,2 --factor 2000", "a factor of up to 1250"),
        ("--region 0,0,96 --factor 400", "a lower factor"),
        ("--region 0,0,16 --factor 4 --size 64", "drop one"),
        ("--around 200,3", "not within"),
        ("--around 3,3 --width-km 900", "a factor of 2 or more"),
        ("--around 3,3 --factor 2", "192x192"),
        ("--around 3,3 --width-km 0", "above 0"),
        (&misspelt, name),
        ("--region 0,0,4 --set climate.rain_mm=5", "when you generate"),
        ("", "--region"),
    ] {
        let refusal = sandbox.refusal(&format!("zoom world -o near {options}"));
        assert!(refusal.contains(fix), "{options}: {refusal}");
        assert!(!sandbox.path("near").exists(), "{options}");
    }
    let before = sandbox.read("world/report.json");
    assert!(
        sandbox.refusal("zoom world --region 0,0,8 --force -o ./world/").contains("another folder")
    );
    for output in ["world/layers", "world/layers/near"] {
        let refusal = sandbox.refusal(&format!("zoom world --region 0,0,8 -o {output}"));
        assert!(refusal.contains("another folder"), "{refusal}");
    }
    assert_eq!(sandbox.read("world/report.json"), before);
}

#[cfg(target_os = "linux")]
#[test]
fn a_zoom_that_is_too_large_for_memory_is_refused() {
    let sandbox = with_world();
    let limited = "ulimit -v 4000000; exec \"$0\" zoom world --region 0,0,96 --factor 300 -o near";
    let mut command = assert_cmd::Command::new("sh");
    command.current_dir(sandbox.path("")).args(["-c", limited, env!("CARGO_BIN_EXE_thalweg")]);
    let done = command.assert().code(2);
    assert!(String::from_utf8_lossy(&done.get_output().stderr).contains("would fit"));
}

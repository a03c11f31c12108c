//! `thalweg scene`, as a user runs it.

use std::{fs, io::Cursor};

use image::{AnimationDecoder, DynamicImage, codecs::png::PngDecoder};
use serde_json::{Value, json};

use super::{common::Sandbox, *};

fn lagoon() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("lagoon.scene", LAGOON);
    sandbox
}

#[test]
fn the_bots_replay_gives_an_identical_trace() {
    let sandbox = lagoon();
    let summary = sandbox.run("scene lagoon.scene --bot --record bot.replay --trace bot.jsonl");
    assert!(summary.contains("goal reached"), "{summary}");
    sandbox.run("scene lagoon.scene --replay bot.replay --trace again.jsonl --threads 1");
    assert!(sandbox.read("bot.jsonl") == sandbox.read("again.jsonl"));
    let sample = include_str!("../../samples/scenes/lagoon.replay");
    assert_eq!(sandbox.read("bot.replay"), sample, "record the sample again with --bot --record");
}

#[test]
fn the_trace_has_a_line_for_each_frame() {
    let sandbox = Sandbox::new();
    sandbox.write("a.scene", pool("columns 12") + &body("Crate", (5.0, 100.0), "mass 2"));
    sandbox.run("scene a.scene --seconds 1.5 --trace a.jsonl");
    let frames: Vec<Value> =
        sandbox.read("a.jsonl").lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!((frames.len(), &frames[89]["time"]), (90, &json!(1.5)));
    assert_near(frames[5]["bodies"]["Crate"]["vy"].as_f64().unwrap() as f32, -98.0, 0.01);
    assert_eq!(frames[0]["waters"]["Pool"], json!({"surface": vec![0.0; 12], "droplets": 0}));
    let splash = frames.iter().find(|frame| frame["events"] != json!([])).unwrap();
    for (field, value) in [
        ("kind", json!("water_enter")),
        ("body", json!("Crate")),
        ("water", json!("Pool")),
        ("mass", json!(2.0)),
        ("x", json!(5.0)),
    ] {
        assert_eq!(splash["events"][0][field], value);
    }
}

#[test]
fn stills_are_the_same_on_any_number_of_threads_and_end_the_animation() {
    let sandbox = lagoon();
    let run = "scene lagoon.scene --bot --seconds 1.5 --size 160x90 --follow Player";
    sandbox.run(&format!("{run} --png one.png --threads 1 --stills pairs"));
    sandbox.run(&format!(
        "{run} --png three.png --threads 3 --animation run.png --from 0.5 --fps 4 --lossless"
    ));
    let bytes = |name| fs::read(sandbox.path(name)).unwrap();
    assert!(
        bytes("one.png") == bytes("three.png") && bytes("one.png") == bytes("pairs/foam-on.png")
    );
    assert_eq!(fs::read_dir(sandbox.path("pairs")).unwrap().count(), 10);

    let frames = play(&bytes("run.png"));
    assert_eq!(frames.len(), 5);
    assert!(frames[4] == image::load_from_memory(&bytes("one.png")).unwrap().into_bytes());
}

/// The red, green and blue that a viewer shows for each frame of an animation.
fn play(file: &[u8]) -> Vec<Vec<u8>> {
    let frames = PngDecoder::new(Cursor::new(file)).unwrap().apng().unwrap().into_frames();
    frames
        .map(|frame| DynamicImage::from(frame.unwrap().into_buffer()).into_rgb8().into_raw())
        .collect()
}

#[test]
fn no_frame_of_an_animation_is_visibly_wrong_and_the_file_is_far_smaller() {
    let sandbox = Sandbox::new();
    sandbox.write("pond.scene", include_str!("../../samples/scenes/pond.scene"));
    let run = "scene pond.scene --from 0.3 --seconds 1.3 --size 333x187 --animation";
    sandbox.run(&format!("{run} small.png"));
    sandbox.run(&format!("{run} exact.png --lossless"));
    let [small, exact] = ["small.png", "exact.png"].map(|it| fs::read(sandbox.path(it)).unwrap());
    assert!(2 * small.len() < exact.len(), "{} and {}", small.len(), exact.len());
    let [small, exact] = [small, exact].map(|file| play(&file));
    assert!(small.len() == 31 && small[0] == exact[0]);
    for (small, exact) in small.iter().zip(&exact) {
        let errors = small.iter().zip(exact).map(|(a, b)| usize::from(a.abs_diff(*b)));
        assert!(errors.clone().all(|error| error <= 8) && errors.sum::<usize>() < exact.len());
    }
}

#[test]
fn the_cost_is_reported_for_both_stages() {
    let report: Value =
        lagoon().run("scene lagoon.scene --bot --cost --size 32x18 --json").parse().unwrap();
    let names: Vec<_> =
        report["stages"].as_array().unwrap().iter().map(|stage| &stage["name"]).collect();
    assert_eq!(names, ["simulation and geometry", "CPU drawing"]);
    assert_eq!((&report["pairs"], &report["gate"]), (&json!(120), &Value::Null));
}

#[test]
fn bad_input_is_refused_and_nothing_is_lost() {
    let sandbox = lagoon();
    sandbox.write("bad.scene", "entity A {\n  water_2d { drag fast }\n}");
    sandbox.write("still.scene", pool(""));
    sandbox.write("huge.scene", " ".repeat((16 << 20) + 1));
    sandbox.write("bad.replay", "replay 1\r\n10 right\r\n5 sideways");
    sandbox.write("long.replay", "replay 1\n4000000000 up");
    let refusals = [
        ("bad.scene", "bad.scene: line 2, column 19"),
        ("huge.scene", "over the limit of 16 MiB"),
        ("still.scene --bot", "needs a `player_2d`"),
        ("lagoon.scene --replay bad.replay", "bad.replay: line 3: `sideways`"),
        ("lagoon.scene --replay long.replay", "at most 216000 frames"),
        ("lagoon.scene --seconds -1", "from 0 to 3600"),
        ("lagoon.scene --seconds NaN", "from 0 to 3600"),
        ("lagoon.scene --fps 0", "divisor"),
        ("lagoon.scene --size 9000x10", "8192"),
        ("lagoon.scene --follow Nobody", "no body called `Nobody`"),
        ("lagoon.scene --animation a.gif", "animated PNG"),
        ("lagoon.scene --png a.JPG", "end the name in .png"),
        ("lagoon.scene --png a.png --trace a.png", "named twice"),
        ("lagoon.scene --png ./lagoon.scene", "choose another"),
        ("lagoon.scene --trace bad.replay", "choose another"),
        ("lagoon.scene --record bad.replay", "--force"),
        ("lagoon.scene --from 1 --png a.png", "--animation"),
        ("lagoon.scene --fps 20", "--animation"),
        #[cfg(not(feature = "gpu"))]
        ("lagoon.scene --gpu", "--features gpu"),
        #[cfg(not(feature = "gpu"))]
        ("lagoon.scene --window", "--features gpu"),
    ];
    for (arguments, message) in refusals {
        let error = sandbox.refusal(&format!("scene {arguments}"));
        assert!(error.contains(message), "{arguments}: {error}");
    }
    assert_eq!(sandbox.read("lagoon.scene"), LAGOON);
}

#[test]
fn a_refused_run_writes_nothing() {
    let sandbox = lagoon();
    sandbox.write("old.jsonl", "kept");
    sandbox.write("folder.png/file", "notes");
    let refusals = [
        ("--from 2 --animation a.png", "after the end of the run, at 1.00 s"),
        ("--follow Nobody", "no body called"),
        ("--png folder.png", "is a folder"),
        ("--animation lagoon.scene/a.png", "is a file"),
        ("--animation folder.png/file", "holds no picture"),
        ("--stills lagoon.scene", "named twice"),
        ("--stills folder.png/file", "is a file"),
    ];
    for (arguments, message) in refusals {
        let run = "scene lagoon.scene --seconds 1 --trace old.jsonl --record new.replay";
        let error = sandbox.refusal(&format!("{run} {arguments}"));
        assert!(error.contains(message), "{arguments}: {error}");
        assert_eq!(sandbox.read("old.jsonl"), "kept");
        assert_eq!(fs::read_dir(sandbox.path(".")).unwrap().count(), 3, "{arguments}");
    }
}

//! The speed of scenes: what water adds to a frame of the Lagoon, with the paired stills of each
//! effect; an animation; and a scene that is ten times the size of another. With `--features gpu`, the
//! first again on the GPU.
//!
//! `THALWEG` names another binary to measure, such as an earlier release.

use std::{env, fs, process::Command, time::Instant};

const LAGOON: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/samples/scenes/lagoon.scene");
const POND: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/samples/scenes/pond.scene");
const SCRATCH: &str = env!("CARGO_TARGET_TMPDIR");

fn main() {
    cost("cpu", &[]);
    if cfg!(feature = "gpu") {
        cost("gpu", &["--gpu"]);
    }
    animation();
    pools();
}

fn scene(arguments: &[&str]) -> Command {
    let binary = env::var_os("THALWEG").unwrap_or(env!("CARGO_BIN_EXE_thalweg").into());
    let mut command = Command::new(binary);
    command.arg("scene").args(arguments);
    command
}

/// The least of some runs. On one thread, that is the CPU time.
fn seconds(arguments: &[&str], runs: usize) -> f64 {
    let run = |_| {
        let start = Instant::now();
        let output = scene(arguments).args(["--threads", "1"]).output().expect("thalweg starts");
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        start.elapsed().as_secs_f64()
    };
    (0..runs).map(run).fold(f64::MAX, f64::min)
}

/// The timed frames take in two splashes and a dive.
fn cost(name: &str, options: &[&str]) {
    let stills = format!("{SCRATCH}/water-stills-{name}");
    let run = [LAGOON, "--bot", "--seconds", "2.4", "--cost", "--stills", &stills];
    assert!(scene(&run).args(options).status().expect("thalweg starts").success());
    println!("stills: {stills}\n");
}

fn animation() {
    let file = format!("{SCRATCH}/pond.png");
    let seconds = seconds(&[POND, "--seconds", "5", "--animation", &file], 1);
    let megabytes = fs::metadata(&file).expect("it is written").len() as f64 / 1e6;
    println!(
        "5 s of the pond, animated at 1280x720: {seconds:.1} s on one thread, {megabytes:.1} MB"
    );
}

/// Separate pools in rows of 40, and a crate that drops into each.
fn pools() {
    let pool = |index: usize| {
        let (x, y) = (index % 40 * 500, index / 40 * 600);
        format!(
            "entity Pool{index} {{ transform {{ position ({x}, {y}) }} water_2d {{ }} }}\n\
             entity Crate{index} {{ transform {{ position ({x}, {}) }} body_2d {{ }} }}\n",
            y + 150
        )
    };
    let [few, many] = [100, 1000].map(|count| {
        let file = format!("{SCRATCH}/pools-{count}.scene");
        fs::write(&file, String::from_iter((0..count).map(pool))).expect("it can be written");
        seconds(&[&file, "--seconds", "5"], 5)
    });
    let ratio = many / few;
    println!(
        "5 s of 100 and of 1,000 pools with a crate each: {few:.2} s and {many:.2} s, {ratio:.1}×"
    );
}

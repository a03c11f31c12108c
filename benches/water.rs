//! What water adds to a frame of the Lagoon, with the paired stills of each
//! effect. With `--features gpu`, the same again on the GPU.
//!
//! `THALWEG` names another binary to measure, such as an earlier release.

use std::{env, process::Command};

const LAGOON: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/samples/scenes/lagoon.scene");
const SCRATCH: &str = env!("CARGO_TARGET_TMPDIR");

fn main() {
    cost("cpu", &[]);
    if cfg!(feature = "gpu") {
        cost("gpu", &["--gpu"]);
    }
}

fn scene(arguments: &[&str]) -> Command {
    let binary = env::var_os("THALWEG").unwrap_or(env!("CARGO_BIN_EXE_thalweg").into());
    let mut command = Command::new(binary);
    command.arg("scene").args(arguments);
    command
}

/// The timed frames take in two splashes and a dive.
fn cost(name: &str, options: &[&str]) {
    let stills = format!("{SCRATCH}/water-stills-{name}");
    let run = [LAGOON, "--bot", "--seconds", "2.4", "--cost", "--stills", &stills];
    assert!(scene(&run).args(options).status().expect("thalweg starts").success());
    println!("stills: {stills}\n");
}

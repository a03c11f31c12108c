//! Time and memory grow in step with the number of locations, up to the limit of a million.
//!
//! Cuts ever finer areas from one world that is all land, and writes each as JSON. Every size
//! runs in a process of its own, so that its peak memory can be told apart.

use std::{env, fs, io, process::Command, time::Instant};

use thalweg::{
    area::builder::{self, Extent, Phrasebook, Settings},
    formats::{area_json, config::ConfigLayers},
    world::World,
};

const SIDE_VARIABLE: &str = "THALWEG_BENCH_SIDE";

/// A line of `/proc/self/status`. Only Linux has it.
fn memory_bytes(field: &str) -> f64 {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let line = status.lines().find_map(|line| line.strip_prefix(field));
    let kib = line.and_then(|line| line.split_whitespace().next()?.parse().ok());
    kib.unwrap_or(f64::NAN) * 1024.0
}

/// Prints the locations, the seconds, and the bytes that were needed beyond the world's.
fn measure(side: usize) {
    let mut layers = ConfigLayers::default();
    layers.preset("alpine").unwrap();
    layers.set("world.size=256").unwrap();
    let world = World::generate(layers.finish().unwrap()).unwrap();
    let settings = Settings { extent: Extent::LongerSide(side), ..Settings::default() };
    let phrases = Phrasebook::default();

    let (before, started) = (memory_bytes("VmRSS:"), Instant::now());
    let area = builder::build(&world, &settings, &phrases).unwrap().area;
    area_json::write(&area, &mut io::BufWriter::new(io::sink())).unwrap();
    let seconds = started.elapsed().as_secs_f64();
    println!("{} {seconds} {}", area.locations().len(), memory_bytes("VmHWM:") - before);
}

fn main() {
    if let Ok(side) = env::var(SIDE_VARIABLE) {
        return measure(side.parse().unwrap());
    }
    println!("| locations | seconds | µs each | MB | bytes each |");
    println!("|---:|---:|---:|---:|---:|");
    for side in ["125", "250", "500", "1000"] {
        let run = Command::new(env::current_exe().unwrap()).env(SIDE_VARIABLE, side).output();
        let printed = String::from_utf8(run.unwrap().stdout).unwrap();
        let figures: Vec<f64> = printed.split_whitespace().map(|it| it.parse().unwrap()).collect();
        let [locations, seconds, bytes] = figures[..] else { panic!("the run at {side} failed") };
        let (micros, each) = (1e6 * seconds / locations, bytes / locations);
        println!("| {locations} | {seconds:.2} | {micros:.1} | {:.0} | {each:.0} |", bytes / 1e6);
    }
}

//! Whole worlds: the command line, the folder, the config, terrain and climate.

mod author;
mod belts;
mod climate;
#[path = "../common/mod.rs"]
mod common;
mod config;
mod edits;
mod erosion;
mod folder;
mod generated_planets;
mod lines;
mod names;
mod overwriting;
mod people;
mod pictures;
mod placed_climate;
mod planets;
mod released;
mod settings;
mod sketches;
mod terrain;
mod watch;
mod zoom;
mod zoom_command;

use thalweg::{formats::config::ConfigLayers, world::Config};

/// The config of a preset after `section.key=value` assignments.
fn preset(name: &str, assignments: &[&str]) -> Config {
    let mut layers = ConfigLayers::default();
    layers.preset(name).unwrap();
    assignments.iter().for_each(|assignment| layers.set(assignment).unwrap());
    layers.finish().unwrap()
}

/// An ASCII grid of a valley with a lake in it.
fn valley() -> String {
    let height = |x: usize, y: usize| {
        200 - 2 * x + 9 * y.abs_diff(6)
            - if (9..13).contains(&x) && y.abs_diff(6) < 2 { 70 } else { 0 }
    };
    let rows: Vec<_> = (0..13)
        .map(|y| (0..24).map(|x| height(x, y).to_string()).collect::<Vec<_>>().join(" "))
        .collect();
    format!(
        "ncols 24\nnrows 13\nxllcorner 500000\nyllcorner 4000000\ncellsize 50\n{}\n",
        rows.join("\n")
    )
}

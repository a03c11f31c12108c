//! The 2D water: its model against independent answers, its text, its pictures and its commands.

mod banks;
mod bodies;
#[path = "../common/canal.rs"]
mod canal;
mod command;
#[path = "../common/mod.rs"]
mod common;
mod cut;
mod edits;
mod export;
mod floating;
mod fuzz;
mod pictures;
mod places;
mod surface;
mod text;

use thalweg::physics::{Controls, Event, Simulation, scene::Scene};

const LAGOON: &str = include_str!("../../samples/scenes/lagoon.scene");

fn start(text: &str) -> Simulation {
    let (scene, mut warnings) = Scene::read(text).unwrap();
    // The same entities serve for both views.
    warnings.retain(|warning| !warning.cause.ends_with("in a scene from above"));
    assert_eq!(warnings, []);
    Simulation::new(scene)
}

/// A calm pool, 200 deep, whose surface is at y = 0 from x = -1000 to 1000.
fn pool(fields: &str) -> String {
    entity("Pool", (0.0, -100.0), &format!("water_2d {{ size (2000, 200) idle 0 {fields} }}"))
}

fn body(name: &str, at: (f32, f32), fields: &str) -> String {
    entity(name, at, &format!("body_2d {{ {fields} }}"))
}

fn entity(name: &str, (x, y): (f32, f32), components: &str) -> String {
    format!("entity {name} {{ transform {{ position ({x}, {y}, 0) }} {components} }}\n")
}

/// Runs with keys held, and returns the events with their times.
fn hold(simulation: &mut Simulation, keys: Controls, seconds: f32) -> Vec<(f32, Event)> {
    let mut events = Vec::new();
    for _ in 0..(seconds * 60.0).round() as u32 {
        simulation.step(keys);
        events.extend(simulation.events().iter().map(|&event| (simulation.time_s(), event)));
    }
    events
}

fn wait(simulation: &mut Simulation, seconds: f32) -> Vec<(f32, Event)> {
    hold(simulation, Controls::NONE, seconds)
}

fn after(text: &str, seconds: f32) -> Simulation {
    let mut simulation = start(text);
    wait(&mut simulation, seconds);
    simulation
}

#[track_caller]
fn assert_near(found: f32, expected: f32, tolerance: f32) {
    assert!((found - expected).abs() <= tolerance, "{found} is not {expected} ± {tolerance}");
}

//! `thalweg scene`: runs a 2D water scene.
//!
//! First the keys of the whole run are settled: by a window, the bot, a replay or nobody. Runs are
//! exact, so each output is then made by playing those keys again.

mod args;
mod backend;
mod cost;
mod film;
mod pilot;
mod report;
#[cfg(feature = "gpu")]
mod window;

use std::path::Path;

use crate::{
    formats::{
        output::{self, Overwrite},
        scene::{self, replay},
    },
    physics::{
        Replay, Simulation,
        scene::Scene,
        text::{Problem, excerpt},
    },
};
use anyhow::Result;

use super::{Console, Outcome};
pub use args::Args;
use backend::Backend;
use film::Film;
use pilot::Pilot;

/// The most unknown components that a note lists.
const MOST_NAMED: usize = 20;

/// Runs the scene and writes what was asked for. Every refusal comes before the first write.
pub fn run(args: &Args, console: &Console) -> Result<Outcome> {
    args.check_outputs()?;
    let mut backend = Backend::new(args.gpu, args.size)?;
    for option in args.unused_picture_options() {
        console.note(format_args!("warning: {option} has no effect, because no picture is drawn"));
    }
    let (scene, keys) = settle_keys(args, console)?;
    let film = args.check_start(keys.frames()).and_then(|()| Film::new(&scene, &keys, args));
    // What a person has played cannot be had again, so it is saved even then.
    if let Some(path) = args.record.as_ref().filter(|_| film.is_ok() || args.window) {
        output::write_text(path, &replay::to_text(&keys), Overwrite::forced(args.force))?;
    }
    let mut film = film?;
    if let Some(path) = &args.trace {
        film.write_trace(path)?;
    }
    while film.advance() {}
    if let Some(path) = &args.png {
        film.write_still(path, &mut backend)?;
    }
    if let Some(folder) = &args.stills {
        film.write_paired_stills(folder, &mut backend)?;
    }
    if let Some(path) = &args.animation {
        Film::new(&scene, &keys, args)?.write_animation(path, &mut backend, console)?;
    }
    if args.cost {
        return cost::report(&scene, &keys, args, &mut backend, console);
    }
    report::print(film.simulation(), args.json, console)?;
    Ok(judge_bot(film.simulation(), args, console))
}

/// The scene, which a window may have reloaded, and the keys of every frame.
fn settle_keys(args: &Args, console: &Console) -> Result<(Scene, Replay)> {
    let scene = read(&args.file, console)?;
    if args.window {
        #[cfg(feature = "gpu")]
        return window::play(scene, args, console);
        #[cfg(not(feature = "gpu"))]
        anyhow::bail!(backend::NO_GPU_FEATURE);
    }
    let keys = Pilot::new(&scene, args, console)?.fly(&scene, args.frames());
    Ok((scene, keys))
}

/// A bot that was given all the time it needed should have reached the goal.
fn judge_bot(simulation: &Simulation, args: &Args, console: &Console) -> Outcome {
    let should_arrive = args.bot && !args.window && args.seconds.is_none();
    let missed =
        !simulation.scene().goals.is_empty() && simulation.tally().goal_reached_s.is_none();
    if should_arrive && missed {
        let at = simulation.player().map(|player| player.position().round()).unwrap_or_default();
        console.note(format_args!(
            "The bot did not reach the goal: give it the way on from {},{} in a `route_2d`.",
            at.x, at.y
        ));
        return Outcome::CheckFailed;
    }
    Outcome::Done
}

fn read(path: &Path, console: &Console) -> Result<Scene> {
    let (scene, warnings) = scene::read(path)?;
    warn(console, path, &warnings);
    if !scene.ignored_components.is_empty() {
        let names = scene.ignored_components.iter().take(MOST_NAMED).map(|name| excerpt(name));
        let more = if scene.ignored_components.len() > MOST_NAMED { " and more" } else { "" };
        let (path, names) = (path.display(), Vec::from_iter(names).join(", "));
        console.note(format_args!("note: {path}: unknown components are ignored: {names}{more}"));
    }
    Ok(scene)
}

/// Tells the user of the warnings about a scene file.
pub fn warn(console: &Console, path: &Path, warnings: &[Problem]) {
    for warning in warnings {
        console.note(format_args!("warning: {}: {warning}", path.display()));
    }
}

//! Who holds the keys, other than a person.

use crate::{
    formats::scene::replay,
    physics::{Bot, Controls, FRAMES_PER_SECOND, Replay, Simulation, scene::Scene},
};
use anyhow::{Context, Result};

use super::{Args, Console};

/// How long a scene runs with nobody at the keys.
const IDLE_FRAMES: u64 = 5 * FRAMES_PER_SECOND as u64;
/// When a bot that has not finished is taken to be lost.
const BOT_FRAMES: u64 = 300 * FRAMES_PER_SECOND as u64;

pub enum Pilot {
    Nobody,
    Bot(Bot),
    Tape(Box<dyn Iterator<Item = Controls>>),
}

impl Pilot {
    pub fn new(scene: &Scene, args: &Args, console: &Console) -> Result<Self> {
        if let Some(path) = &args.replay {
            let replay = replay::read(path)?;
            if replay.scene.is_some_and(|recorded_on| recorded_on != scene.fingerprint) {
                let cause = "was recorded on a different scene, so the run may differ";
                console.note(format_args!("warning: {} {cause}", path.display()));
            }
            let has_keys = replay.runs.iter().any(|&(_, keys)| keys != Controls::NONE);
            if has_keys && scene.player().is_none() {
                let cause = "have no effect, because the scene has no `player_2d`";
                console.note(format_args!("warning: the keys of {} {cause}", path.display()));
            }
            Ok(Self::Tape(Box::new(replay.play())))
        } else if args.bot {
            let needs = "the bot needs a `player_2d`, and a `goal_2d` or a `route_2d`";
            Bot::new(scene)
                .map(Self::Bot)
                .with_context(|| format!("{}: {needs}", args.file.display()))
        } else {
            Ok(Self::Nobody)
        }
    }

    /// The keys for the next frame, or `None` if it has let go of them for good.
    pub fn controls(&mut self, simulation: &Simulation) -> Option<Controls> {
        match self {
            Self::Nobody => None,
            Self::Bot(bot) => bot.controls(simulation),
            Self::Tape(frames) => frames.next(),
        }
    }

    /// The keys of a whole run: of `frames` frames, or else until the pilot has finished.
    pub fn fly(mut self, scene: &Scene, frames: Option<u64>) -> Replay {
        let mut keys = Replay { scene: Some(scene.fingerprint), runs: Vec::new() };
        // Only the bot looks at the scene, so the others fly an empty one.
        let mut simulation = Simulation::new(if matches!(self, Self::Bot(_)) {
            scene.clone()
        } else {
            Scene::default()
        });
        let (least, most) = match (&self, frames) {
            (_, Some(frames)) => (frames, frames),
            (Self::Nobody, None) => (IDLE_FRAMES, IDLE_FRAMES),
            (Self::Bot(_), None) => (0, BOT_FRAMES),
            (Self::Tape(_), None) => (0, u64::MAX),
        };
        for frame in 0..most {
            let controls = self.controls(&simulation);
            let Some(controls) = controls.or((frame < least).then_some(Controls::NONE)) else {
                break;
            };
            keys.record(controls);
            simulation.step(controls);
        }
        keys
    }
}

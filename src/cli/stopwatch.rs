//! Times the stages of a run, and moves its progress bar.

use std::time::Instant;

use indicatif::ProgressBar;
use serde::{Serialize, Serializer, ser::SerializeMap};

use super::Console;
use crate::{hydro::Phase, world::Stage};

/// Each stage with the percentage of the bar at which it starts.
const STAGES: [(&str, u64); 9] = [
    ("read", 0),
    ("terrain", 2),
    ("climate", 45),
    ("runoff", 50),
    ("carve", 56),
    ("flood", 62),
    ("rivers", 70),
    ("render", 74),
    ("write", 92),
];

/// All time goes to the stage that was entered last. It serialises as seconds by stage.
pub struct Stopwatch {
    seconds: [f64; STAGES.len()],
    stage: usize,
    since: Instant,
    bar: ProgressBar,
}

impl Stopwatch {
    pub fn start(console: &Console) -> Self {
        Self {
            seconds: [0.0; STAGES.len()],
            stage: 0,
            since: Instant::now(),
            bar: console.progress(100),
        }
    }

    /// Enters a stage, of which this share is done. Stages take turns, but the bar never goes back.
    pub fn enter(&mut self, name: &'static str, done: f32) {
        self.seconds[self.stage] +=
            std::mem::replace(&mut self.since, Instant::now()).elapsed().as_secs_f64();
        self.stage = STAGES.iter().position(|stage| stage.0 == name).unwrap_or(self.stage);
        let (start, end) =
            (STAGES[self.stage].1, STAGES.get(self.stage + 1).map_or(100, |next| next.1));
        self.bar.set_message(name);
        self.bar
            .set_position((start + ((end - start) as f32 * done) as u64).max(self.bar.position()));
    }

    /// Enters the stage that the pipeline is at.
    pub fn follow(&mut self, stage: Stage) {
        match stage {
            Stage::Terrain(done) => self.enter("terrain", done),
            Stage::Climate => self.enter("climate", 0.0),
            Stage::Water(Phase::Runoff) => self.enter("runoff", 0.0),
            Stage::Water(Phase::Carve) => self.enter("carve", 0.0),
            Stage::Water(Phase::Flood) => self.enter("flood", 0.0),
            Stage::Rivers => self.enter("rivers", 0.0),
        }
    }

    pub fn stop(&mut self) {
        self.enter(STAGES[self.stage].0, 1.0);
        self.bar.finish_and_clear();
    }

    pub fn total(&self) -> f64 {
        self.seconds.iter().sum()
    }
}

impl Serialize for Stopwatch {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        for (name, seconds) in
            STAGES.iter().map(|stage| stage.0).zip(self.seconds).chain([("total", self.total())])
        {
            map.serialize_entry(name, &((seconds * 1e6).round() / 1e6))?;
        }
        map.end()
    }
}

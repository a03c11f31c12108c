//! A run under a camera, and the pictures of it.

use std::{io, path::Path};

use anyhow::{Context, Result};
use clap::ValueEnum;

use crate::{
    formats::{
        output::{self, Mark, OutputFolder, Overwrite},
        png,
        scene::{
            animation::{Animation, Fidelity},
            trace,
        },
    },
    physics::{Controls, FRAMES_PER_SECOND, Replay, Simulation, scene::Scene},
    render::{
        Picture,
        scene::{Artist, Camera, Drawing, Effect, Effects},
    },
};

use super::{Args, Backend, Console};

/// The place among the scene's bodies of the one that `--follow` names.
pub fn followed(scene: &Scene, args: &Args) -> Result<Option<usize>> {
    let find = |name: &String| {
        let found = scene.bodies.iter().position(|body| body.name == *name);
        found.with_context(|| format!("{} has no body called `{name}`", args.file.display()))
    };
    args.follow.as_ref().map(find).transpose()
}

pub struct Film<'a> {
    args: &'a Args,
    simulation: Simulation,
    keys: Box<dyn Iterator<Item = Controls>>,
    frames: u64,
    camera: Camera,
    followed: Option<usize>,
}

impl<'a> Film<'a> {
    pub fn new(scene: &Scene, keys: &Replay, args: &'a Args) -> Result<Self> {
        let followed = followed(scene, args)?;
        let camera = match followed {
            Some(body) => Camera::close_on(scene, args.size, scene.bodies[body].position),
            None => Camera::framing(scene, args.size),
        };
        let (simulation, frames) = (Simulation::new(scene.clone()), keys.frames());
        Ok(Self { args, simulation, keys: Box::new(keys.clone().play()), frames, camera, followed })
    }

    pub fn simulation(&self) -> &Simulation {
        &self.simulation
    }

    pub fn camera(&self) -> Camera {
        self.camera
    }

    /// Runs the next frame, unless the run is over.
    pub fn advance(&mut self) -> bool {
        self.keys.next().map(|controls| self.step(controls)).is_some()
    }

    /// The keys of the next frame, or none if the run is over.
    pub fn next_keys(&mut self) -> Controls {
        self.keys.next().unwrap_or_default()
    }

    pub fn step(&mut self, controls: Controls) {
        self.simulation.step(controls);
        if let Some(body) = self.followed {
            self.camera.follow(self.simulation.scene(), self.simulation.bodies()[body].position());
        }
    }

    /// Runs on to the end, with a line for each frame.
    pub fn write_trace(&mut self, path: &Path) -> Result<()> {
        Ok(output::write_marked(path, Mark::Trace, |out| {
            while self.advance() {
                trace::Record::of(&self.simulation).write(&mut *out)?;
            }
            Ok(())
        })?)
    }

    fn picture(&self, artist: &Artist, effects: Effects, backend: &mut Backend) -> Result<Picture> {
        let mut drawing = Drawing::default();
        artist.draw(&self.simulation, self.camera, effects, &mut drawing);
        backend.picture(&drawing)
    }

    pub fn write_still(&self, path: &Path, backend: &mut Backend) -> Result<()> {
        let picture = self.picture(&Artist::new(&self.simulation), self.args.effects(), backend)?;
        Ok(output::write_marked(path, Mark::Png, |out| png::write(out, &picture))?)
    }

    /// Writes `EFFECT-on.png` and `EFFECT-off.png`, which differ in that effect alone.
    pub fn write_paired_stills(&self, folder: &Path, backend: &mut Backend) -> Result<()> {
        let (artist, all) = (Artist::new(&self.simulation), self.args.effects());
        let folder = OutputFolder::create(folder, Overwrite::Anything)?;
        let on = self.picture(&artist, all, backend)?;
        for effect in Effect::ALL {
            let off = self.picture(&artist, all.without(effect), backend)?;
            let name = effect.to_possible_value().context("every effect has a name")?;
            for (state, picture) in [("on", &on), ("off", &off)] {
                folder.write(format!("{}-{state}.png", name.get_name()), |out| {
                    Mark::Png.write(out, |out| png::write(out, picture))
                })?;
            }
        }
        Ok(folder.commit("water-on.png")?)
    }

    pub fn write_animation(
        mut self,
        path: &Path,
        backend: &mut Backend,
        console: &Console,
    ) -> Result<()> {
        let (first, stride) = (self.args.skipped_frames(), FRAMES_PER_SECOND / self.args.fps);
        let pictures = (self.frames - first) / u64::from(stride) + 1;
        let (artist, progress) = (Artist::new(&self.simulation), console.progress(pictures));
        progress.set_message("drawing");
        Ok(output::write_marked(path, Mark::Png, |out| {
            let Args { size, fps, lossless, .. } = *self.args;
            let fidelity = if lossless { Fidelity::Exact } else { Fidelity::Visual };
            let mut animation = Animation::start(out, size, pictures as u32, fps as u16, fidelity)?;
            for frame in (first..=self.frames).step_by(stride as usize) {
                while self.simulation.frame() < frame && self.advance() {}
                let picture = self.picture(&artist, self.args.effects(), backend);
                animation.add(&picture.map_err(io::Error::other)?)?;
                progress.inc(1);
            }
            animation.finish()
        })?)
    }
}

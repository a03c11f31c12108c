//! The options of `thalweg scene`.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Result, ensure};
use clap::ArgGroup;

use crate::{
    cli::replaceable,
    formats::output::{self, OutputFolder, Overwrite},
    grid::Size,
    physics::{FRAMES_PER_SECOND, MAX_FRAMES},
    render::scene::{Effect, Effects},
};

const MAX_SIDE_PX: usize = 8192;
const DEFAULT_SIZE: &str = "1280x720";

const EXAMPLES: &str = "\
Examples:
  thalweg scene samples/scenes/pond.scene --seconds 0.8 --png splash.png
  thalweg scene samples/scenes/lagoon.scene --bot --animation lagoon.png --size 640x360
  thalweg scene samples/scenes/lagoon.scene --window --record mine.replay";

/// Run a 2D water scene: trace it, draw it or play it
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(group = ArgGroup::new("timed").args(["animation", "cost"]).multiple(true))]
pub struct Args {
    /// The scene file
    pub file: PathBuf,

    /// How long to run [default: 5, or until the bot, the replay or the window ends]
    #[arg(long, value_name = "S", value_parser = seconds, allow_negative_numbers = true)]
    pub seconds: Option<f64>,

    /// Write a JSON line for each frame
    #[arg(long, value_name = "FILE", value_parser = replaceable::trace)]
    pub trace: Option<PathBuf>,

    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,

    /// Time what the water adds to a frame, in pairs of frames with and without it
    #[arg(long, conflicts_with = "window")]
    pub cost: bool,

    /// Play in a window, with the arrow keys or WASD and space (needs the feature `gpu`)
    #[arg(long, help_heading = "Controls")]
    pub window: bool,

    /// Let the bot follow the scene's route to its goal
    #[arg(long, conflicts_with = "replay", help_heading = "Controls")]
    pub bot: bool,

    /// Play back recorded key presses
    #[arg(long, value_name = "FILE", help_heading = "Controls")]
    pub replay: Option<PathBuf>,

    /// Record the key presses for --replay
    #[arg(long, value_name = "FILE", help_heading = "Controls")]
    pub record: Option<PathBuf>,

    /// Let --record replace a file, which is kept as NAME.edited-N
    #[arg(long, help_heading = "Controls")]
    pub force: bool,

    /// Draw the last frame
    #[arg(long, value_name = "FILE", value_parser = replaceable::png, help_heading = "Pictures")]
    pub png: Option<PathBuf>,

    /// Draw the run as an animated PNG
    #[arg(long, value_name = "FILE", value_parser = animated_png, help_heading = "Pictures")]
    pub animation: Option<PathBuf>,

    /// The animation's frames per second: 60 or a divisor of it
    #[arg(long, default_value_t = 30, value_parser = frame_rate, requires = "animation")]
    #[arg(help_heading = "Pictures")]
    pub fps: u32,

    /// Keep every pixel of the animation exact, in a file several times as large
    #[arg(long, requires = "animation", help_heading = "Pictures")]
    pub lossless: bool,

    /// When the animation, or the timing of --cost, starts
    #[arg(long, value_name = "S", default_value_t = 0.0, value_parser = seconds)]
    #[arg(allow_negative_numbers = true, requires = "timed", help_heading = "Pictures")]
    pub from: f64,

    /// Draw the last frame with each effect on and off
    #[arg(long, value_name = "DIR", help_heading = "Pictures")]
    pub stills: Option<PathBuf>,

    /// The size in pixels
    #[arg(long, value_name = "WxH", default_value = DEFAULT_SIZE, value_parser = size_px)]
    #[arg(help_heading = "Pictures")]
    pub size: [u32; 2],

    /// Make the camera follow this body [default: show the whole scene]
    #[arg(long, value_name = "BODY", help_heading = "Pictures")]
    pub follow: Option<String>,

    /// Leave out effects
    #[arg(long, value_name = "EFFECT", value_delimiter = ',', help_heading = "Pictures")]
    without: Vec<Effect>,

    /// Draw on the GPU (needs the feature `gpu`)
    #[arg(long, help_heading = "Pictures")]
    pub gpu: bool,
}

impl Args {
    /// The length of the run, if the user gave it.
    pub fn frames(&self) -> Option<u64> {
        self.seconds.map(frames_in)
    }

    /// The frames to pass over before an animation or a timing starts.
    pub fn skipped_frames(&self) -> u64 {
        frames_in(self.from)
    }

    /// The options that were given for pictures, if none is drawn.
    pub fn unused_picture_options(&self) -> impl Iterator<Item = &'static str> {
        let has_file = self.png.is_some() || self.animation.is_some() || self.stills.is_some();
        let draws = has_file || self.window || self.cost;
        let options = [
            ("--size", Ok(self.size) != size_px(DEFAULT_SIZE)),
            ("--follow", self.follow.is_some()),
            ("--without", !self.without.is_empty()),
            ("--gpu", self.gpu),
        ];
        options.into_iter().filter_map(move |(name, is_given)| (is_given && !draws).then_some(name))
    }

    pub fn effects(&self) -> Effects {
        self.without.iter().copied().fold(Effects::default(), Effects::without)
    }

    /// Refuses outputs that cannot be written, or would replace an input, each other or an earlier
    /// recording.
    pub fn check_outputs(&self) -> Result<()> {
        let real =
            |path: &PathBuf| fs::canonicalize(path).or_else(|_| std::path::absolute(path)).ok();
        let mut taken = vec![real(&self.file), self.replay.as_ref().and_then(real)];
        for path in [&self.trace, &self.png, &self.animation, &self.record].into_iter().flatten() {
            let is_device = fs::metadata(path).is_ok_and(|found| !found.is_file());
            let is_free = is_device || !taken.contains(&real(path));
            ensure!(is_free, "{} is named twice: give each output its own file", path.display());
            taken.push(real(path));
            let may_replace = self.force || Some(path) != self.record.as_ref();
            output::check_file(path, Overwrite::forced(may_replace))?;
        }
        if let Some(folder) = &self.stills {
            ensure!(
                !taken.contains(&real(folder)),
                "{} is named twice: give --stills a folder of its own",
                folder.display()
            );
            OutputFolder::create(folder, Overwrite::Anything)?;
        }
        Ok(())
    }

    /// Refuses a start that a run of so many frames does not reach.
    pub fn check_start(&self, frames: u64) -> Result<()> {
        let length_s = frames as f64 / f64::from(FRAMES_PER_SECOND);
        ensure!(
            self.skipped_frames() <= frames,
            "--from {} is after the end of the run, at {length_s:.2} s: start sooner, or give more --seconds",
            self.from
        );
        Ok(())
    }
}

fn frames_in(seconds: f64) -> u64 {
    (seconds * f64::from(FRAMES_PER_SECOND)).round() as u64
}

fn seconds(text: &str) -> Result<f64, String> {
    let most = MAX_FRAMES / u64::from(FRAMES_PER_SECOND);
    let seconds = text.parse().ok().filter(|seconds| (0.0..=most as f64).contains(seconds));
    seconds.ok_or(format!("give a number of seconds from 0 to {most}"))
}

fn frame_rate(text: &str) -> Result<u32, &'static str> {
    let rate = text.parse().ok().filter(|&rate| FRAMES_PER_SECOND.is_multiple_of(rate));
    rate.ok_or("give 60 or a divisor of it, such as 30, 20 or 15")
}

fn size_px(text: &str) -> Result<[u32; 2], String> {
    let sides = text.parse::<Size>().ok().map(|size| [size.width(), size.height()]);
    let sides = sides.filter(|sides| sides.iter().all(|&side| side <= MAX_SIDE_PX));
    let refusal = format!("write width and height as in 1280x720, each from 2 to {MAX_SIDE_PX}");
    Ok(sides.ok_or(refusal)?.map(|side| side as u32))
}

fn animated_png(text: &str) -> Result<PathBuf, String> {
    match Path::new(text).extension().map(|extension| extension.to_ascii_lowercase()) {
        Some(other) if other != "png" && other != "apng" => {
            Err("animations are written as animated PNG: end the name in .png or .apng".into())
        }
        _ => replaceable::png(text),
    }
}

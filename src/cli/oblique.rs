//! `thalweg render --view oblique`: the camera's options.

use std::path::Path;

use anyhow::Result;

use super::{
    Console,
    memory::{self, Work},
};
use crate::{
    formats::picture_file,
    grid::Region,
    render::{
        oblique::{Oblique, Options, Sun, Target},
        world::PictureSize,
    },
    world::World,
};

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Oblique view")]
pub struct CameraArgs {
    /// Look at this column and row, or at a named place [default: the main river]
    #[arg(long, value_name = "X,Y|NAME", conflicts_with = "crop")]
    target: Option<String>,

    /// From the camera to its target
    #[arg(long, value_name = "M", allow_negative_numbers = true)]
    distance_m: Option<f32>,

    /// The way the camera looks, clockwise from north [default: the best view of the river]
    #[arg(long, value_name = "DEG", allow_negative_numbers = true)]
    bearing: Option<f32>,

    /// How far the camera looks down, from 0 to 90
    #[arg(long, value_name = "DEG", allow_negative_numbers = true)]
    pitch: Option<f32>,

    /// Multiply the heights [default: 1 from close by, and more from afar]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    exaggeration: Option<f32>,

    /// The sun's bearing and height in degrees [default: to the camera's left, at 27]
    #[arg(long, value_name = "BEARING,HEIGHT", allow_hyphen_values = true)]
    sun: Option<Sun>,

    /// Leave out trees, bushes and boulders
    #[arg(long)]
    bare: bool,
}

impl CameraArgs {
    pub fn is_given(&self) -> bool {
        *self != Self::default()
    }

    /// Draws and saves the picture, and returns its size.
    pub fn draw(
        &self,
        world: &World,
        (size, crop): (PictureSize, Option<Region>),
        path: &Path,
        console: &Console,
    ) -> Result<(u32, u32)> {
        let options = Options {
            size,
            crop,
            target: self.target.as_deref().map(Target::from),
            distance_m: self.distance_m,
            bearing_deg: self.bearing,
            pitch_deg: self.pitch,
            exaggeration: self.exaggeration,
            sun: self.sun,
            is_bare: self.bare,
        };
        memory::admit_work(
            world.frame.size(),
            Work::Perspective(options.checked_dimensions(world)?),
        )?;
        let view = Oblique::new(world, &options)?;
        let picture = view.picture();
        picture_file::save(path, &picture)?;
        console.note(format_args!("Camera: {}", spelt_out(view.settings())));
        Ok(picture.dimensions())
    }
}

/// The options that give the same view again.
fn spelt_out(options: &Options) -> String {
    let number = |value: Option<f32>| value.map(|value| value.to_string());
    let values = [
        ("target", options.target.as_ref().map(Target::to_string)),
        ("distance-m", number(options.distance_m)),
        ("bearing", number(options.bearing_deg)),
        ("pitch", number(options.pitch_deg)),
        ("exaggeration", number(options.exaggeration)),
        ("sun", options.sun.as_ref().map(Sun::to_string)),
    ];
    let words = values.into_iter().filter_map(|(name, value)| Some(format!("--{name} {}", value?)));
    words.collect::<Vec<_>>().join(" ")
}

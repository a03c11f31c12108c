//! `thalweg render`: draws a view of a world folder.

use std::{path::PathBuf, sync::LazyLock};

use crate::{
    formats::picture_file::{self, format_of, format_of_animation, format_of_pixels},
    render::world::{Animation, Crop, LONGEST_TITLE, Map, OptionError, Options, PictureSize, View},
    world::{MapSettings, MapStyle, World},
};
use anyhow::{Result, ensure};
use clap::{ValueEnum, builder::PossibleValue};

use super::{
    Console, Outcome,
    fonts::{self, FontArgs},
    oblique::CameraArgs,
    open_world::read_world,
};

/// Draw a world at any size, whole or in part
///
/// The style, labels, legend, grid, title and font default to the [map] section of the world's config.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  thalweg render world --size 8192 -o poster.png
  thalweg render world --style parchment --title 'The Known World' -o map.svg
  thalweg render world --view basins --crop 200,300,400x300 -o basins.png
  thalweg render world --view oblique --bearing 40 --sun 250,15 -o evening.jpg
  thalweg render world --animate -o carving.png")]
pub struct Args {
    /// The world folder
    #[arg(value_name = "DIR")]
    world: PathBuf,

    /// The picture to write: .png, .jpg or .svg
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,

    /// What to show
    #[arg(long, value_name = "NAME", default_value = "map")]
    view: Shown,

    /// Pixels on the longer side, or exactly WxH [default: one per cell, from 1024 to 4096; 1600x900 for --view oblique]
    #[arg(long, value_name = "N|WxH")]
    size: Option<PictureSize>,

    /// Draw only these cells, counted from the north-west corner
    #[arg(long, value_name = "X,Y,WxH", visible_alias = "region")]
    crop: Option<Crop>,

    /// The style of the map view
    #[arg(long, value_name = "NAME")]
    style: Option<MapStyle>,

    /// A heading for the legend
    #[arg(long, value_name = "TEXT", conflicts_with = "no_legend")]
    title: Option<String>,

    #[command(flatten)]
    fonts: FontArgs,

    /// The scale of line widths and text, in pixels; a smaller one shows more detail [default: 1 at size 1024]
    #[arg(long, value_name = "PX")]
    pen: Option<f32>,

    /// Show the carving and flooding round by round, as an animated PNG
    #[arg(long, conflicts_with_all = ["view", "labels", "title"])]
    animate: bool,

    /// Write the invented names, even on imported land
    #[arg(long, overrides_with = "no_labels")]
    labels: bool,

    /// Write no names or heights
    #[arg(long)]
    no_labels: bool,

    /// Leave out the legend and the scale bar
    #[arg(long)]
    no_legend: bool,

    /// Leave out the grid lines and the border
    #[arg(long)]
    no_grid: bool,

    #[command(flatten)]
    camera: CameraArgs,
}

/// A view from straight above, or the perspective.
#[derive(Clone, Copy, PartialEq)]
enum Shown {
    Flat(View),
    Oblique,
}

impl ValueEnum for Shown {
    fn value_variants<'a>() -> &'a [Self] {
        static ALL: LazyLock<Vec<Shown>> = LazyLock::new(|| {
            View::ALL.map(Shown::Flat).into_iter().chain([Shown::Oblique]).collect()
        });
        &ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        match self {
            Self::Flat(view) => view.to_possible_value(),
            Self::Oblique => {
                Some(PossibleValue::new("oblique").help("The land and water in perspective"))
            }
        }
    }
}

impl Args {
    fn refuse_unused(&self) -> Result<()> {
        ensure!(
            self.style.is_none() || self.view == Shown::Flat(View::Map),
            "--style is only for --view map"
        );
        if self.view == Shown::Oblique {
            ensure!(
                self.title.is_none() && self.pen.is_none() && !self.fonts.is_given(),
                "--view oblique has no lines or lettering: leave out --title, --font and --pen"
            );
        } else {
            ensure!(!self.camera.is_given(), "the camera's options are only for --view oblique");
        }
        ensure!(
            !self.labels || matches!(self.view, Shown::Flat(View::Map | View::Basins)),
            "--labels is only for --view map and --view basins"
        );
        ensure!(
            self.title.as_ref().is_none_or(|title| title.chars().count() <= LONGEST_TITLE),
            "--title takes up to {LONGEST_TITLE} characters"
        );
        Ok(())
    }

    fn options(&self, view: View, config: &MapSettings) -> Result<Options> {
        let map = MapSettings {
            style: self.style.unwrap_or(config.style),
            labels: (self.labels || self.no_labels).then_some(self.labels).or(config.labels),
            legend: (config.legend || self.title.is_some()) && !self.no_legend,
            grid: config.grid && !self.no_grid,
            title: self.title.clone().unwrap_or_else(|| config.title.clone()),
            font: self.fonts.before(&config.font)?,
        };
        let size = self.size.unwrap_or_default();
        Ok(Options { view, map, size, crop: self.crop, pen_px: self.pen })
    }
}

pub fn run(args: &Args, console: &Console) -> Result<Outcome> {
    args.refuse_unused()?;
    let path = &args.output;
    match args.view {
        Shown::Oblique => format_of_pixels(path),
        Shown::Flat(_) if args.animate => format_of_animation(path),
        Shown::Flat(_) => format_of(path),
    }?;
    let world = read_world(&args.world)?;
    picture_file::spare_source(path, &world.config)?;
    let (width, height) = match args.view {
        Shown::Flat(view) => draw_flat(args, view, &world, console)?,
        Shown::Oblique => {
            args.camera.draw(&world, (args.size.unwrap_or_default(), args.crop), path, console)?
        }
    };
    console.note(format_args!("Wrote {}, {width} × {height} pixels", path.display()));
    Ok(Outcome::Done)
}

/// Draws and saves a map or its animation, and returns its size.
fn draw_flat(args: &Args, view: View, world: &World, console: &Console) -> Result<(u32, u32)> {
    let (path, options) = (&args.output, args.options(view, &world.config.map)?);
    if args.labels && view == View::Basins && !options.map.legend {
        console.note("warning: --labels has no effect: --view basins has names only in its legend");
    }
    if args.animate {
        let animation = Animation::new(world, &options)?;
        let bar = console.progress(animation.frame_count() as u64).with_message("drawing");
        let dimensions = animation.dimensions();
        picture_file::save_animation(path, animation, || bar.inc(1))?;
        return Ok(dimensions);
    }
    let map = Map::new(world, &options).map_err(|error| match error {
        OptionError::Text(error) => fonts::with_hint(error),
        other => other.into(),
    })?;
    let bar = console.progress(map.dimensions().1.into()).with_message("drawing");
    picture_file::save_map(path, &map, |rows| bar.inc(rows.into()))?;
    Ok(map.dimensions())
}

//! `thalweg render`: draws a view of a world folder.

use std::path::PathBuf;

use crate::{
    formats::picture_file::{self, format_of, format_of_animation},
    render::world::{Animation, Crop, LONGEST_TITLE, Map, OptionError, Options, PictureSize, View},
    world::{MapSettings, MapStyle},
};
use anyhow::{Result, ensure};

use super::{
    Console, Outcome,
    fonts::{self, FontArgs},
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
    view: View,

    /// Pixels on the longer side, or exactly WxH [default: one per cell, from 1024 to 4096]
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
}

impl Args {
    fn refuse_unused(&self) -> Result<()> {
        ensure!(self.style.is_none() || self.view == View::Map, "--style is only for --view map");
        ensure!(
            !self.labels || matches!(self.view, View::Map | View::Basins),
            "--labels is only for --view map and --view basins"
        );
        ensure!(
            self.title.as_ref().is_none_or(|title| title.chars().count() <= LONGEST_TITLE),
            "--title takes up to {LONGEST_TITLE} characters"
        );
        Ok(())
    }

    fn options(&self, config: &MapSettings) -> Result<Options> {
        let map = MapSettings {
            style: self.style.unwrap_or(config.style),
            labels: (self.labels || self.no_labels).then_some(self.labels).or(config.labels),
            legend: (config.legend || self.title.is_some()) && !self.no_legend,
            grid: config.grid && !self.no_grid,
            title: self.title.clone().unwrap_or_else(|| config.title.clone()),
            font: self.fonts.before(&config.font)?,
        };
        let size = self.size.unwrap_or_default();
        Ok(Options { view: self.view, map, size, crop: self.crop, pen_px: self.pen })
    }
}

pub fn run(args: &Args, console: &Console) -> Result<Outcome> {
    args.refuse_unused()?;
    let path = &args.output;
    if args.animate { format_of_animation(path) } else { format_of(path) }?;
    let world = read_world(&args.world)?;
    picture_file::spare_source(path, &world.config)?;
    let options = args.options(&world.config.map)?;
    if args.labels && args.view == View::Basins && !options.map.legend {
        console.note("warning: --labels has no effect: --view basins has names only in its legend");
    }
    let (width, height) = if args.animate {
        let animation = Animation::new(&world, &options)?;
        let bar = console.progress(animation.frame_count() as u64).with_message("drawing");
        let dimensions = animation.dimensions();
        picture_file::save_animation(path, animation, || bar.inc(1))?;
        dimensions
    } else {
        let map = Map::new(&world, &options).map_err(|error| match error {
            OptionError::Text(error) => fonts::with_hint(error),
            other => other.into(),
        })?;
        let bar = console.progress(map.dimensions().1.into()).with_message("drawing");
        picture_file::save_map(path, &map, |rows| bar.inc(rows.into()))?;
        map.dimensions()
    };
    console.note(format_args!("Wrote {}, {width} × {height} pixels", path.display()));
    Ok(Outcome::Done)
}

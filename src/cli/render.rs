//! `thalweg render`: draws a view of a world folder.

use std::{path::PathBuf, sync::LazyLock};

use crate::{
    formats::{
        hex_table,
        output::{self, Overwrite},
        picture_file::{self, format_of, format_of_animation, format_of_pixels},
    },
    render::world::{
        Animation, Centre, Crop, LONGEST_TITLE, Map, OptionError, Options, PictureSize, View,
    },
    world::{MapSettings, MapStyle, Projection, World},
};
use anyhow::{Result, anyhow, ensure};
use clap::{ValueEnum, builder::PossibleValue};

use super::{
    Console, Outcome,
    fonts::{self, FontArgs},
    memory::{self, Work},
    oblique::CameraArgs,
    open_world::{read_flat_world, read_world},
};

/// Draw a world at any size, whole or in part
///
/// The style, projection, labels, towns, legend, grid, title and font default to the [map] section of the world's config.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  thalweg render world --size 8192 -o poster.png
  thalweg render world --style parchment --title 'The Known World' -o map.svg
  thalweg render world --style parchment --hex 10 -o hexes.png
  thalweg render planet --projection globe --centre 30N,100W -o globe.png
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
    #[arg(long, value_name = "X,Y,WxH", visible_alias = "region", allow_hyphen_values = true)]
    crop: Option<Crop>,

    /// The style of the map view
    #[arg(long, value_name = "NAME")]
    style: Option<MapStyle>,

    /// How to lay a whole planet flat [default: equal-earth]
    #[arg(long, value_name = "NAME")]
    projection: Option<Projection>,

    /// The middle of a planet's map, as in 30N,100W or 30,-100; a longitude alone will do [default: chosen to show the land]
    #[arg(
        long,
        value_name = "LAT,LON",
        visible_alias = "center",
        allow_hyphen_values = true,
        conflicts_with = "crop"
    )]
    centre: Option<Centre>,

    /// Draw numbered hexes, this many kilometres from side to side, and write their table beside the picture as .csv
    #[arg(long, value_name = "KM", value_parser = kilometres, conflicts_with = "animate")]
    hex: Option<f64>,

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

    /// Draw towns, roads and bridges, even if the config leaves them out
    #[arg(long, overrides_with = "no_towns", conflicts_with = "animate")]
    towns: bool,

    /// Leave out towns, roads and bridges
    #[arg(long)]
    no_towns: bool,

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

fn kilometres(text: &str) -> Result<f64, &'static str> {
    let km = text.trim().parse().ok().filter(|km: &f64| km.is_finite() && *km > 0.0);
    km.ok_or("give a number of kilometres above 0, as in 10")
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
            ensure!(
                self.projection.is_none() && self.centre.is_none() && self.hex.is_none(),
                "--view oblique is not a flat map: leave out --projection, --centre and --hex"
            );
        } else {
            ensure!(!self.camera.is_given(), "the camera's options are only for --view oblique");
        }
        ensure!(
            !self.towns || self.view == Shown::Flat(View::Map),
            "--towns is only for --view map"
        );
        ensure!(
            self.crop.is_none()
                || matches!(self.projection, None | Some(Projection::Equirectangular)),
            "a crop is always equirectangular: leave out --crop or --projection"
        );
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
            towns: (config.towns || self.towns) && !self.no_towns,
            projection: self.projection.or(config.projection),
            legend: (config.legend || self.title.is_some()) && !self.no_legend,
            grid: config.grid && !self.no_grid,
            title: self.title.clone().unwrap_or_else(|| config.title.clone()),
            font: self.fonts.before(&config.font)?,
        };
        let size = self.size.unwrap_or_default();
        Ok(Options {
            view,
            map,
            size,
            crop: self.crop,
            centre: self.centre,
            hex_km: self.hex,
            pen_px: self.pen,
        })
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
    if args.hex.is_some() {
        output::check_file(&hex_table::path_beside(path)?, Overwrite::Anything)?;
    }
    let world = match args.view {
        Shown::Flat(_) => read_world(&args.world)?,
        Shown::Oblique => read_flat_world(&args.world, "a perspective")?,
    };
    ensure!(
        world.frame.size().wraps() || args.projection.is_none() && args.centre.is_none(),
        "--projection and --centre are only for planets, and {} is not one",
        args.world.display()
    );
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
    ensure!(
        args.projection.is_none_or(|asked| asked == options.projection(world)),
        "this map stops short of the poles, so it can only be drawn as equirectangular"
    );
    let has_latitude = args.centre.is_some_and(|it| it.latitude.is_some_and(|north| north != 0.0));
    if has_latitude && options.projection(world) != Projection::Globe {
        console
            .note("warning: the latitude of --centre has no effect: only --projection globe tilts");
    }
    let dimensions = options.dimensions(world)?;
    let work = if args.animate {
        Work::Animation(dimensions)
    } else {
        Work::Map(dimensions, format_of(path)?)
    };
    memory::admit_work(world.frame.size(), work)?;
    if args.animate {
        let animation = Animation::new(world, &options)?;
        let bar = console.progress(animation.frame_count() as u64).with_message("drawing");
        picture_file::save_animation(path, animation, || bar.inc(1))?;
        return Ok(dimensions);
    }
    let map = Map::new(world, &options).map_err(|error| match error {
        OptionError::Text(error) => fonts::with_hint(error),
        OptionError::HexSize(..) => anyhow!("{error}, or another --size or --crop"),
        other => other.into(),
    })?;
    let bar = console.progress(map.dimensions().1.into()).with_message("drawing");
    picture_file::save_map(path, &map, |rows| bar.inc(rows.into()))?;
    if args.hex.is_some() {
        let table = hex_table::path_beside(path)?;
        hex_table::save(&table, map.hexes())?;
        console.note(format_args!("Wrote {}, {} hexes", table.display(), map.hexes().len()));
    }
    Ok(dimensions)
}

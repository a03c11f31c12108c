//! `thalweg zoom`: makes a finer world of a part of one.

use std::{fs, path::PathBuf};

use anyhow::{Context, Error, Result, ensure};
use clap::ArgGroup;

use super::{Console, Outcome, memory, new_world::Destination, open_world, stopwatch::Stopwatch};
use crate::{
    formats::{
        config::ConfigLayers,
        world_folder::{self, Provenance},
    },
    grid::{Frame, Region, Size},
    render::world::check_lettering,
    world::{Config, config::ZoomSettings},
    zoom::{self, OWN_SECTIONS, Window, find_place, zoom_with},
};

/// The cells on the longer side of a zoom, unless an option says otherwise.
const DEFAULT_SIDE: usize = 1024;
/// The factor of a zoom around a place whose width is not given.
const DEFAULT_FACTOR: usize = 16;

/// Make a finer world of a part of a world, with the same rivers, lakes and names
#[derive(clap::Args)]
#[command(group = ArgGroup::new("window").required(true))]
#[command(after_help = "Examples:
  thalweg zoom world --region 400,520,64x64 --factor 16 -o kingdom
  thalweg zoom world --around \"Lake Trabrano\" --width-km 4 --size 4096 -o valley
  thalweg zoom kingdom --around 300,650 --width-km 1 --size 2048 -o bank
  thalweg zoom planet --around 65N,179W --width-km 3000 -o strait")]
pub struct Args {
    /// The world folder to zoom into
    world: PathBuf,

    /// The part to show: its first column, first row and size, in the world's cells
    #[arg(long, value_name = "X,Y,WxH", group = "window", allow_hyphen_values = true)]
    region: Option<Region>,

    /// The middle of the part to show: the name of a river, lake, peak or sea, a column and row,
    /// or on a planet a latitude and longitude such as 48N,2E
    #[arg(long, value_name = "NAME|X,Y", group = "window", allow_hyphen_values = true)]
    around: Option<String>,

    /// How many new cells span one of the world's [default: to fit --size; with --around, 16]
    #[arg(long, value_name = "N")]
    factor: Option<usize>,

    /// With --around: the width to show. It is rounded so that the factor is whole
    #[arg(long, value_name = "KM", conflicts_with_all = ["region", "factor"], value_parser = width)]
    width_km: Option<f64>,

    /// The new world's cells: N or WxH. With --region, the most that it may have [default: 1024]
    #[arg(long)]
    size: Option<Size>,

    /// Set one key of runoff, carve, rivers, lakes, rename, map or expect; may be repeated
    #[arg(long, value_name = "SECTION.KEY=VALUE")]
    set: Vec<String>,

    #[command(flatten)]
    destination: Destination,
}

pub fn run(args: &Args, console: &Console) -> Result<Outcome> {
    let mut stopwatch = Stopwatch::start(console);
    let [from, to] = [&args.world, &args.destination.output].map(|it| fs::canonicalize(it).ok());
    ensure!(
        from.is_none() || from != to,
        "{} is the world that is zoomed into, and the zoom would replace it: give -o another folder",
        args.world.display()
    );
    let layers = fs::canonicalize(args.world.join("layers")).ok();
    let output = std::path::absolute(&args.destination.output)?;
    let existing = output.ancestors().find_map(|it| fs::canonicalize(it).ok());
    ensure!(
        !existing.zip(layers).is_some_and(|(existing, layers)| existing.starts_with(layers)),
        "{} is among the layers of the world that is zoomed into: give -o another folder",
        args.destination.output.display()
    );
    // Whatever the grid alone can refuse is refused before the layers are read.
    let frame = world_folder::read_grid(&args.world)?;
    let position = args.around.as_deref().and_then(position);
    let draft = args.window(&frame, position.unwrap_or_default())?;
    memory::admit_zoom(draft.size(), frame.size()).map_err(Error::msg)?;
    let writer = args.destination.claim()?;

    let parent = open_world::read_world(&args.world)?;
    let on_planet = args.around.as_deref().and_then(degrees).filter(|_| frame.size().wraps());
    let position = on_planet
        .map(|it| parent.frame.point_at(it))
        .map(|at| [at.x, at.y].map(f64::from))
        .or(position);
    let window = match args.around.as_deref().filter(|_| position.is_none()) {
        Some(name) => {
            args.window(&parent.frame, find_place(&parent, name, draft.span())?)?.aligned()
        }
        None => args.window(&parent.frame, position.unwrap_or_default())?,
    };
    let config = args.config(zoom::config(&parent, window))?;
    check_lettering(&config)?;
    let world = zoom_with(&parent, window, &config, &mut |stage| stopwatch.follow(stage))?;
    drop(parent);
    args.destination.deliver(writer, &world, &Provenance::default(), stopwatch, console)
}

impl Args {
    /// The zoom's config after `--set`.
    fn config(&self, inherited: Config) -> Result<Config> {
        if self.set.is_empty() {
            return Ok(inherited);
        }
        let mut layers = ConfigLayers::default();
        layers.config(&inherited)?;
        for assignment in &self.set {
            layers.set(assignment).context("--set")?;
            ensure!(
                assignment.split_once('.').is_some_and(|it| OWN_SECTIONS.contains(&it.0.trim())),
                "--set {assignment}: a zoom takes this from its parent, so set it when you generate that"
            );
        }
        let mut config = layers.finish()?;
        // A river is never less than a stream, unless the user says both.
        if config.rivers.river_m3s == inherited.rivers.river_m3s
            && config.rivers.stream_m3s > config.rivers.river_m3s
        {
            config.rivers.river_m3s = config.rivers.stream_m3s;
        }
        Ok(config)
    }

    /// The region, or the window around `centre`.
    fn window(&self, parent: &Frame, centre: [f64; 2]) -> Result<Window> {
        let size = self.size.unwrap_or(Size::SMALLEST.with_longer_side(DEFAULT_SIDE));
        let Some(region) = self.region else {
            let of_width = |km: f64| Window::factor_for(parent, 1000.0 * km / size.width() as f64);
            let factor = self.factor.or(self.width_km.map(of_width)).unwrap_or(DEFAULT_FACTOR);
            return Ok(Window::around(parent, centre, size, factor)?);
        };
        ensure!(
            self.factor.is_none() || self.size.is_none(),
            "--factor and --size both say how fine the cells of --region are: drop one"
        );
        let [columns, rows] = Window::extent_of(parent, region)?;
        let fitting = (size.width() / columns).min(size.height() / rows);
        let fitting = if self.size.is_some() { fitting } else { fitting.max(2) };
        Ok(Window::of_region(parent, region, self.factor.unwrap_or(fitting))?)
    }
}

/// The options that make a zoom again.
pub fn options(ZoomSettings { region, factor, centre_deg }: ZoomSettings) -> String {
    let [x, y, width, height] = region;
    if centre_deg.is_none() && region.iter().all(|cells| cells.fract() == 0.0) {
        return format!("--region {x},{y},{width}x{height} --factor {factor}");
    }
    let (x, y) = (x + width / 2.0, y + height / 2.0);
    let [width, height] = [width, height].map(|cells| (cells * factor as f64).round());
    format!("--around {x:.6},{y:.6} --factor {factor} --size {width}x{height}")
}

fn position(text: &str) -> Option<[f64; 2]> {
    let (x, y) = text.split_once(',')?;
    Some([x.trim().parse().ok()?, y.trim().parse().ok()?])
}

/// The longitude and latitude in a text such as `48.9N,2.4E` or `2°E, 49°N`.
fn degrees(text: &str) -> Option<[f64; 2]> {
    let text = text.to_uppercase().replace(['°', ' '], "");
    let angle = |[positive, negative]: [char; 2]| {
        let signed =
            |part: &str, letter, sign| Some(sign * part.strip_suffix(letter)?.parse::<f64>().ok()?);
        text.splitn(2, ',').find_map(|it| signed(it, positive, 1.0).or(signed(it, negative, -1.0)))
    };
    Some([angle(['E', 'W'])?, angle(['N', 'S'])?])
}

fn width(text: &str) -> Result<f64, &'static str> {
    let km = text.parse().ok().filter(|km: &f64| km.is_finite() && *km > 0.0);
    km.ok_or("give a width above 0, as in 4 or 0.5")
}

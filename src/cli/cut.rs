//! `thalweg cut`: a 2D water scene from a world or an area.

use std::path::{Path, PathBuf};

use crate::{
    area::At,
    cut::{Course, MAX_STATIONS, POOL_DEPTHS, Spot},
    formats::{
        area_json,
        output::{self, Overwrite},
    },
    physics::scene::{Scene, View},
};
use anyhow::{Context, Result, ensure};
use clap::value_parser;
use serde_json::json;

use super::{
    Console, Outcome,
    console::path_argument,
    open_area::{locate, read_sound},
    open_world::read_flat_world,
};

/// The cells or locations of a river that a scene has unless the user says otherwise.
const DEFAULT_LENGTH: usize = 7;

const EXAMPLES: &str = "\
Unless an option names the water, it takes a world's largest waterfall or an area's fastest water.

Examples:
  thalweg cut world -o falls.scene
  thalweg cut world --at 310,188 --view top --length 20 -o bend.scene
  thalweg cut samples/mill-race -o race.scene";

/// Cut a 2D water scene from a river, a lake or an area's currents
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A world folder or an area folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,

    /// The scene file to write [default: standard output]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Take this river, around its largest waterfall or rapids
    #[arg(long, value_name = "NAME", group = "spot")]
    river: Option<String>,

    /// Take this lake, from shore to shore
    #[arg(long, value_name = "NAME", group = "spot")]
    lake: Option<String>,

    /// Take a world's largest bridge, or an area's over the fastest water
    #[arg(long, group = "spot")]
    bridge: bool,

    /// Start at this cell (column, row) or location, and follow the water
    #[arg(long, value_name = "X,Y[,Z]", group = "spot", allow_hyphen_values = true)]
    at: Option<At>,

    /// The viewpoint
    #[arg(long, value_enum, default_value_t = View::Side)]
    view: View,

    /// How many cells or locations of a river to take, or widths of a wide one [default: 7]
    #[arg(long, value_name = "N", conflicts_with = "lake")]
    #[arg(value_parser = value_parser!(u16).range(2..=MAX_STATIONS as i64))]
    length: Option<u16>,

    /// Multiply depths by this; 1 is true depth [default: enough to swim in]
    #[arg(long, value_name = "FACTOR", value_parser = factor)]
    deepen: Option<f32>,

    /// Replace the scene file if it exists, and keep that one as NAME.edited-N
    #[arg(long)]
    force: bool,

    /// Print a summary as JSON
    #[arg(long, requires = "output")]
    json: bool,
}

pub fn run(args: &Args, console: &Console) -> Result<Outcome> {
    let view = args.view;
    ensure!(
        view == View::Side || args.deepen.is_none(),
        "a scene from above has no depths: leave out --deepen"
    );
    if let Some(path) = &args.output {
        let cause = "is part of what the scene is cut from: choose another name";
        ensure!(!is_part_of(path, &args.folder), "{} {cause}", path.display());
    }
    let is_area = args.folder.is_file() || args.folder.join(area_json::FILE_NAME).exists();
    let course = if is_area { from_area(args, console)? } else { from_world(args)? };
    warn_of_ignored(args, &course, console);
    let text = course.scene(view, args.deepen.unwrap_or_else(|| course.swimmable_deepening()));
    let (Scene { waters, .. }, _) =
        Scene::read(&text).context("this water makes no sound scene")?;
    let Some(path) = &args.output else {
        console.print(text.trim_end())?;
        return Ok(Outcome::Done);
    };
    output::write_text(path, &text, Overwrite::forced(args.force))?;

    let drops = waters.iter().filter(|water| water.waterfall).count();
    let (name, length_m, pools) = (course.title(), course.length_m(), waters.len() - drops);
    if args.json {
        console.print_json(
            &json!({"name": name, "length_m": length_m, "pools": pools, "drops": drops}),
        )?;
    } else {
        console.summary(format_args!("{name}: {length_m:.0} m   pools {pools}   drops {drops}"))?;
        console.suggest("Next", &["scene", &path_argument(path), "--png", "scene.png"]);
    }
    Ok(Outcome::Done)
}

/// Whether there is a file at `path` that lies in `folder` and is of a sort that is read from it.
fn is_part_of(path: &Path, folder: &Path) -> bool {
    let (Ok(file), Ok(folder)) = (path.canonicalize(), folder.canonicalize()) else { return false };
    file.starts_with(folder)
        && file.extension().is_some_and(|it| it == "json" || it == "toml" || it == "tif")
}

fn warn_of_ignored(args: &Args, course: &Course, console: &Console) {
    if args.force && args.output.is_none() {
        console.note("warning: --force has no effect without --output");
    }
    let title = course.title();
    match (args.length.map(usize::from), course.cells()) {
        (Some(_), None) => {
            console.note(format_args!("warning: --length has no effect: {title} is taken whole"));
        }
        (Some(wanted), Some(cells)) if cells < wanted => {
            console.note(format_args!("warning: --length {wanted}: the water ends after {cells}"));
        }
        _ => {}
    }
    if let Some(factor) = args.deepen.filter(|&factor| course.limits_depths(factor)) {
        let [least, most] = POOL_DEPTHS;
        console.note(format_args!(
            "warning: --deepen {factor}: pools are kept from {least} to {most} units deep"
        ));
    }
}

fn from_area(args: &Args, console: &Console) -> Result<Course> {
    ensure!(
        args.river.is_none() && args.lake.is_none(),
        "in an area, choose the water with --at X,Y"
    );
    let area = read_sound(&args.folder, console)?;
    let start = args.at.map(|at| locate(&area, at)).transpose()?;
    let length = args.length.map_or(DEFAULT_LENGTH, usize::from);
    let course = if args.bridge {
        Course::from_area_bridge(&area, length)
    } else {
        Course::from_area(&area, start, length)
    };
    course.with_context(|| args.folder.display().to_string())
}

fn from_world(args: &Args) -> Result<Course> {
    ensure!(args.at.is_none_or(|at| at.z == 0), "a world's cells have no Z: write --at X,Y");
    let cell = args.at.map(|at| Spot::Cell(at.x as usize, at.y as usize));
    let spot = args.river.clone().map(Spot::River).or(args.lake.clone().map(Spot::Lake)).or(cell);
    let world = read_flat_world(&args.folder, "a scene")?;
    Course::from_world(
        &world,
        &spot.unwrap_or(if args.bridge { Spot::Bridge } else { Spot::Best }),
        args.length.map_or(DEFAULT_LENGTH, usize::from),
    )
    .with_context(|| args.folder.display().to_string())
}

fn factor(text: &str) -> Result<f32, &'static str> {
    let factor = text.parse().ok().filter(|factor| (0.001..=1000.0).contains(factor));
    factor.ok_or("give a number from 0.001 to 1000")
}

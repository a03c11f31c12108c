//! `thalweg search`: tries many seeds, and shows the best.

use std::{collections::BTreeMap, path::PathBuf};

use crate::{
    formats::{picture_file, world_folder::load_source},
    render::world::{Options, PictureSize, Thumbnail, View, contact_sheet, draw},
    world::{
        Config, Source,
        search::{self, Condition, Figure, Trial},
    },
};
use anyhow::{Error, Result, ensure};
use clap::value_parser;
use serde_json::json;

use super::{Console, Outcome, memory, recipe::Recipe};

/// The cells on the longer side of each world tried.
const PREVIEW_SIDE: usize = 256;
const THUMBNAIL_PX: u32 = 320;
/// The figures that the table always has.
const USUAL_FIGURES: [&str; 4] = ["land_share", "highest_m", "longest_river_km", "lakes"];

/// Try many seeds at a small size, and show the best on a contact sheet
#[derive(clap::Args)]
#[command(
    mut_arg("seed", |arg| arg.help("The first seed to try [default: 1]")),
    mut_arg("size", |arg| arg.help("The size at which to try them, in cells: N or WxH [default: 256]")),
    mut_arg("heightmap", |arg| arg.hide(true)),
    after_help = format!("Figures: {}

Examples:
  thalweg search -o seeds.png
  thalweg search --preset island --count 100 --where 'lakes>=3' --rank highest_m -o islands.jpg",
        Figure::ALL.map(|figure| figure.name).join(", "))
)]
pub struct Args {
    /// The contact sheet to write: .png or .jpg
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// How many seeds to try
    #[arg(long, value_name = "N", default_value_t = 36, value_parser = value_parser!(u64).range(1..=100_000))]
    count: u64,

    /// Keep only worlds that meet this, as in 'land_share>40%'; may be repeated
    #[arg(long = "where", value_name = "CONDITION")]
    conditions: Vec<Condition>,

    /// The figure to sort by, largest first
    #[arg(long, value_name = "FIGURE", default_value = "longest_river_km")]
    rank: Figure,

    /// Sort the smallest first
    #[arg(long)]
    ascending: bool,

    /// How many of the best to show
    #[arg(long, value_name = "N", default_value_t = 12, value_parser = value_parser!(u16).range(1..=400))]
    top: u16,

    #[command(flatten)]
    recipe: Recipe,

    /// Print every figure of the best seeds as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, console: &Console) -> Result<Outcome> {
    let mut config = args.recipe.config(console)?;
    if let Some(path) = &args.output {
        picture_file::format_of_pixels(path)?;
        picture_file::spare_source(path, &config)?;
    }
    ensure!(
        !config.is_imported(),
        "a heightmap is the same land for every seed: there is nothing to search"
    );
    if !config.expect.is_empty() {
        console.note("warning: [expect] has no effect on a search: give its bounds with --where");
    }
    let (source, _) = load_source(&config, &memory::admit)?;
    let size = args.recipe.size.unwrap_or(source.size(&config).with_longer_side(PREVIEW_SIDE));
    memory::admit_search(size, args.count).map_err(Error::msg)?;
    config.world.size = Some(size);

    let seeds: Vec<_> = (0..args.count).map(|nth| config.world.seed.wrapping_add(nth)).collect();
    let bar = console.progress(args.count).with_message("searching");
    let trials = search::try_seeds(&seeds, &config, &source, || bar.inc(1))?;
    bar.finish_and_clear();

    let mut best = search::rank(&trials, &args.conditions, args.rank, args.ascending);
    let matched = best.len();
    best.truncate(args.top.into());

    if let Some(path) = args.output.as_ref().filter(|_| matched > 0) {
        let thumbnails = best.iter().map(|trial| thumbnail(trial, &config, &source));
        picture_file::save(path, &contact_sheet(&thumbnails.collect::<Result<Vec<_>>>()?))?;
    }
    if args.json {
        let figures = |trial: &&Trial| {
            let figures = Figure::ALL.map(|it| (it.name, json!(it.of(&trial.report))));
            BTreeMap::from_iter(figures.into_iter().chain([("seed", json!(trial.seed))]))
        };
        let (tried, best) = (args.count, Vec::from_iter(best.iter().map(figures)));
        console.print_json(
            &json!({"size": size.to_string(), "tried": tried, "matched": matched, "best": best}),
        )?;
    } else if matched > 0 {
        console.print(table(&best, args))?;
    }
    console.note(format_args!("{matched} of {} seeds matched at {size}", args.count));
    if matched == 0 {
        args.conditions.iter().for_each(|condition| console.note(near_miss(condition, &trials)));
        return Ok(Outcome::CheckFailed);
    }
    Ok(Outcome::Done)
}

/// The world is made again, which costs less than drawing or keeping every one.
fn thumbnail(
    Trial { seed, report }: &Trial,
    config: &Config,
    source: &Source,
) -> Result<Thumbnail> {
    let world = search::world_of(*seed, config, source)?;
    let mut options = Options::of(&world, View::Map);
    options.size = PictureSize::LongerSide(THUMBNAIL_PX);
    (options.map.labels, options.map.legend, options.map.grid) = (Some(false), false, false);
    options.pen_px = Some(0.6);
    let detail = format!(
        "land {:.0} %  ·  peak {:.0} m  ·  river {:.0} km  ·  lakes {}",
        100.0 * report.land_share,
        report.highest_m,
        report.longest_river_km,
        report.counts.lakes
    );
    Ok(Thumbnail { picture: draw(&world, &options)?, heading: format!("Seed {seed}"), detail })
}

/// A row for each seed, and a column for each figure that is usual or was asked about.
fn table(best: &[&Trial], args: &Args) -> String {
    let asked = args.conditions.iter().map(|it| it.figure.name).chain([args.rank.name]);
    let shown: Vec<_> = asked.chain(USUAL_FIGURES).collect();
    let figures = Figure::ALL.into_iter().filter(|figure| shown.contains(&figure.name));
    let seed_width = best.iter().map(|trial| trial.seed.to_string().len()).fold(4, usize::max);
    let row = |first: String, cell: &dyn Fn(Figure) -> String| {
        let cells = figures.clone().map(|it| format!("  {:>1$}", cell(it), it.name.len()));
        format!("{first:>seed_width$}{}", cells.collect::<String>())
    };
    let rows = best
        .iter()
        .map(|trial| row(trial.seed.to_string(), &|it| rounded(it, it.of(&trial.report))));
    let heading = row("seed".into(), &|figure| figure.name.into());
    std::iter::once(heading).chain(rows).collect::<Vec<_>>().join("\n")
}

fn rounded(figure: Figure, value: f64) -> String {
    if figure.name.ends_with("_share") { format!("{value:.3}") } else { format!("{value:.0}") }
}

/// Tells how far a condition was from being met.
fn near_miss(condition: &Condition, trials: &[Trial]) -> String {
    let values = trials.iter().map(|trial| condition.figure.of(&trial.report));
    let range = [values.clone().fold(f64::MAX, f64::min), values.fold(f64::MIN, f64::max)];
    let [least, most] = range.map(|value| rounded(condition.figure, value));
    let met = trials.iter().filter(|trial| condition.holds(&trial.report)).count();
    format!("  {condition}: met by {met}; the figure ran from {least} to {most}")
}

//! `thalweg playtest`: which crossings are deadly, and where flotsam lands.

use std::{io, path::PathBuf, time::Duration};

use crate::{
    area::{At, Tint, Tinted},
    formats::{output, png},
    game::{
        Skill,
        playtest::{self, Report, Row, Settings},
    },
    render::{area::Chart, heat_map, text::Fonts},
    seed::Seed,
};
use anyhow::Result;

use super::{
    Console, Outcome,
    fonts::{self, FontArgs},
    open_area::read_sound,
    paint::paint,
};

const DEFAULT_ROWS: usize = 10;

/// Send simulated swimmers and dropped items down an area's rivers
///
/// A crossing is flowing water that can be entered from a bank or a bridge. Each swimmer goes in
/// there and makes for the nearest way out, pausing before every stroke as a player would.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  thalweg playtest vale --png danger.png
  thalweg playtest vale --ability 60 --json")]
pub struct Args {
    /// The area's folder
    area: PathBuf,

    /// The number of swimmers, and of items, for each crossing
    #[arg(long, value_name = "N", default_value_t = 500, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    trials: u32,

    /// The swimmers' ability, from 1 to 100
    #[arg(long, value_name = "N", default_value_t = Skill::NOVICE, value_parser = clap::value_parser!(u8).range(1..=100))]
    ability: u8,

    /// The mean pause before a stroke. The current moves a swimmer after 20 seconds
    #[arg(long, value_name = "SECONDS", default_value_t = 15, value_parser = clap::value_parser!(u64).range(1..=3600))]
    pace: u64,

    /// The random seed
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,

    /// The number of rows in each table [default: 10]
    #[arg(long, value_name = "N")]
    top: Option<usize>,

    /// Draw a heat map into this file
    #[arg(long, value_name = "FILE", value_parser = super::replaceable::png)]
    png: Option<PathBuf>,

    #[command(flatten)]
    fonts: FontArgs,

    /// Print every crossing and landing as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, console: &Console) -> Result<Outcome> {
    let area = read_sound(&args.area, console)?;
    if args.fonts.is_given() && args.png.is_none() {
        console.note("warning: --font has no effect without --png");
    }
    if args.top.is_some() && args.json {
        console.note("warning: --top has no effect with --json, which prints every row");
    }
    let fonts = Fonts::new(&args.fonts.before(&[])?)?;
    let chart = args.png.as_ref().map(|_| Chart::new(&area, &fonts));
    let chart = chart.transpose().map_err(fonts::with_hint)?;
    let Args { trials, ability, pace, seed, .. } = *args;
    let settings = Settings { trials, ability, pace: Duration::from_secs(pace), seed: Seed(seed) };
    let crossings = playtest::crossings(&area);
    let progress = console.progress(crossings.len() as u64).with_message("playing");
    let findings = playtest::run(&area, &crossings, &settings, || progress.inc(1));
    drop(progress);
    if let Some((path, chart)) = args.png.as_ref().zip(chart) {
        let picture = heat_map::draw(&chart, &findings, trials);
        output::write_marked(path, output::Mark::Png, |file| png::write(file, &picture))?;
    }
    let report = Report::new(&area, &findings, &settings);
    if args.json {
        console.print_json(&report)?;
    } else {
        print(&report, args.top.unwrap_or(DEFAULT_ROWS), console)?;
    }
    Ok(Outcome::Done)
}

fn print(report: &Report, top: usize, console: &Console) -> io::Result<()> {
    if report.crossings.is_empty() {
        return console.print("The area has no flowing water that a player can enter.");
    }
    let &Report { swimmers, ability, swimmers_died: died, .. } = report;
    let heading = |text| console.print(paint(&Tinted::new(Tint::Bold, text)));
    let print_row = |at: At, figures: String, name| {
        console.print(paint(&Tinted::new(
            Tint::Plain,
            format!("{:<16}{figures}  {name}", at.to_string()),
        )))
    };
    let of_all = |count: u64| percent(count as f64 / swimmers as f64);
    let crossings = report.crossings.len();
    console.print(format_args!(
        "Of {swimmers} swimmers of ability {ability} at {crossings} crossings, {died} died.\n"
    ))?;
    heading("crossing        strength     died    swept  crossed  life lost")?;
    for &Row { at, name, figures, .. } in report.crossings.iter().take(top) {
        let share = |count| percent(f64::from(count) / f64::from(report.trials));
        let [died, swept, crossed] = [figures.died, figures.swept, figures.crossed].map(share);
        let (strength, life) = (figures.strength, figures.mean_life_lost);
        print_row(at, format!("{strength:>8}{died:>9}{swept:>9}{crossed:>9}{life:>11.0}"), name)?;
    }
    let [lost, ashore, afloat] =
        [report.items_lost, report.items_ashore, report.items_afloat].map(of_all);
    console.print(format_args!(
        "\nOf as many items, {lost} were lost, {ashore} landed and {afloat} reached still water.\n"
    ))?;
    heading("flotsam lands at   items    share")?;
    report.landings.iter().filter(|row| row.is_ashore()).take(top).try_for_each(|row| {
        let count = row.figures.count;
        print_row(row.at, format!("{count:>8}{:>9}", of_all(count)), row.name)
    })
}

fn percent(share: f64) -> String {
    format!("{:.1} %", 100.0 * share)
}

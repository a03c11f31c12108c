//! `thalweg playtest`: which crossings are deadly, and where flotsam lands.

use std::{cmp::Reverse, io, path::PathBuf, time::Duration};

use crate::{
    area::{Area, At, LocationId, Tint, Tinted},
    formats::{output, png},
    game::{
        Skill,
        playtest::{self, Findings, Settings},
    },
    render::{area::Chart, heat_map, text::Fonts},
    seed::Seed,
};
use anyhow::Result;
use serde::Serialize;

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

    /// Swimmers, and items, for each crossing
    #[arg(long, value_name = "N", default_value_t = 500, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    trials: u32,

    /// The swimmers' ability, from 1 to 100
    #[arg(long, value_name = "N", default_value_t = Skill::NOVICE, value_parser = clap::value_parser!(u8).range(1..=100))]
    ability: u8,

    /// The mean pause before a stroke. The current moves a swimmer after 20 seconds
    #[arg(long, value_name = "SECONDS", default_value_t = 15, value_parser = clap::value_parser!(u64).range(1..=3600))]
    pace: u64,

    /// The seed of all chance
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,

    /// Rows in each table [default: 10]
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
    let report = Report::new(&area, &findings, args);
    if args.json {
        console.print_json(&report)?;
    } else {
        report.print(args.top.unwrap_or(DEFAULT_ROWS), console)?;
    }
    Ok(Outcome::Done)
}

#[derive(Serialize)]
struct Report<'a> {
    trials: u32,
    ability: u8,
    pace_s: u64,
    seed: u64,
    swimmers: u64,
    swimmers_died: u64,
    items_ashore: u64,
    items_afloat: u64,
    items_lost: u64,
    crossings: Vec<CrossingRow<'a>>,
    deaths: Vec<CountRow<'a>>,
    landings: Vec<CountRow<'a>>,
}

#[derive(Serialize)]
struct Place<'a> {
    at: [i32; 3],
    name: &'a str,
    kind: &'static str,
}

#[derive(Serialize)]
struct CrossingRow<'a> {
    #[serde(flatten)]
    place: Place<'a>,
    strength: u8,
    died: u32,
    swept: u32,
    crossed: u32,
    stranded: u32,
    mean_life_lost: f64,
}

#[derive(Serialize)]
struct CountRow<'a> {
    #[serde(flatten)]
    place: Place<'a>,
    count: u64,
}

impl<'a> Place<'a> {
    fn new(area: &'a Area, id: LocationId) -> Self {
        let At { x, y, z } = area[id].at;
        Self { at: [x, y, z], name: &area[id].name, kind: area[id].kind.word() }
    }

    fn row(&self, figures: &str) -> String {
        let at = format!("{:?}", self.at);
        paint(&Tinted::new(Tint::Plain, format!("{at:<16}{figures}  {}", self.name)))
    }
}

impl<'a> Report<'a> {
    fn new(area: &'a Area, findings: &Findings, args: &Args) -> Self {
        let ranked = |count: fn(&playtest::Tally) -> u64| {
            let row = |(&id, tally)| CountRow { place: Place::new(area, id), count: count(tally) };
            let mut rows: Vec<_> =
                findings.tallies.iter().map(row).filter(|row| row.count > 0).collect();
            rows.sort_by_key(|row| Reverse(row.count));
            rows
        };
        let (deaths, landings) = (ranked(|tally| tally.deaths), ranked(|tally| tally.items));
        let crossing = |crossing: &playtest::Crossing| CrossingRow {
            place: Place::new(area, crossing.location),
            strength: area[crossing.location].kind.water().map_or(0, |water| water.strength),
            died: crossing.died,
            swept: crossing.swept,
            crossed: crossing.crossed,
            stranded: crossing.stranded,
            mean_life_lost: crossing.life_lost as f64 / f64::from(args.trials),
        };
        let items = |ashore| {
            let rows = landings.iter().filter(|row| ashore == (row.place.kind == "coast"));
            rows.map(|row| row.count).sum()
        };
        Self {
            trials: args.trials,
            ability: args.ability,
            pace_s: args.pace,
            seed: args.seed,
            swimmers: findings.crossings.len() as u64 * u64::from(args.trials),
            swimmers_died: deaths.iter().map(|row| row.count).sum(),
            items_ashore: items(true),
            items_afloat: items(false),
            items_lost: findings.items_lost,
            crossings: findings.crossings.iter().map(crossing).collect(),
            deaths,
            landings,
        }
    }

    fn print(&self, top: usize, console: &Console) -> io::Result<()> {
        if self.crossings.is_empty() {
            return console.print("The area has no flowing water that a player can enter.");
        }
        let heading = |text| console.print(paint(&Tinted::new(Tint::Bold, text)));
        let of_all = |count: u64| percent(count as f64 / self.swimmers as f64);
        let (swimmers, ability, crossings) = (self.swimmers, self.ability, self.crossings.len());
        let died = self.swimmers_died;
        console.print(format_args!(
            "Of {swimmers} swimmers of ability {ability} at {crossings} crossings, {died} died.\n"
        ))?;
        heading("crossing        strength     died    swept  crossed  life lost")?;
        for row in self.crossings.iter().take(top) {
            let share = |count| percent(f64::from(count) / f64::from(self.trials));
            let [died, swept, crossed] = [row.died, row.swept, row.crossed].map(share);
            let (strength, life) = (row.strength, row.mean_life_lost);
            let figures = format!("{strength:>8}{died:>9}{swept:>9}{crossed:>9}{life:>11.0}");
            console.print(row.place.row(&figures))?;
        }
        let [lost, ashore, afloat] =
            [self.items_lost, self.items_ashore, self.items_afloat].map(of_all);
        console.print(format_args!(
            "\nOf as many items, {lost} were lost, {ashore} landed and {afloat} reached still water.\n"
        ))?;
        heading("flotsam lands at   items    share")?;
        let ashore = self.landings.iter().filter(|row| row.place.kind == "coast");
        for CountRow { place, count } in ashore.take(top) {
            console.print(place.row(&format!("{count:>8}{:>9}", of_all(*count))))?;
        }
        Ok(())
    }
}

fn percent(share: f64) -> String {
    format!("{:.1} %", 100.0 * share)
}

//! `thalweg area`: builds a playable area from a world.

use std::path::PathBuf;

use crate::{
    area::builder::{self, BuiltArea, Extent, Phrasebook, Region, Report, Settings, WaterSettings},
    formats::{
        area_folder::{AreaWriter, PICTURE},
        phrases, world_folder,
    },
    render::{area::Chart, text::Fonts},
};
use anyhow::{Result, ensure};
use indicatif::HumanCount;

use super::{
    Console, Outcome,
    fonts::{self, FontArgs},
    open_world::read_flat_world,
};

/// Make a playable text-game area from a world
#[derive(clap::Args)]
#[command(after_help = "Examples:
  thalweg area world -o vale
  thalweg area world --region 300,120,200x150 --size 40 --no-diagonals -o dale
  thalweg area --print-phrases > phrases.toml
  thalweg area world --phrases phrases.toml -o valle")]
pub struct Args {
    /// The world's folder
    #[arg(required_unless_present = "print_phrases")]
    world: Option<PathBuf>,

    /// The area folder to write
    #[arg(short, long, value_name = "DIR", required_unless_present = "print_phrases")]
    output: Option<PathBuf>,

    /// The number of locations along the longer side, or columns and rows
    #[arg(long, value_name = "N|WxH", default_value_t = Settings::default().extent)]
    size: Extent,

    /// The part of the world to use: its north-west cell and its size in cells [default: all of it]
    #[arg(long, value_name = "X,Y,WxH")]
    region: Option<Region>,

    /// Keep rivers and exits to north, east, south and west
    #[arg(long)]
    no_diagonals: bool,

    /// The area's name [default: taken from its largest river]
    #[arg(long)]
    name: Option<String>,

    /// The random seed for settlements, caves, wording and creatures [default: the world's]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// A file of your own phrases for names and descriptions
    #[arg(long, value_name = "FILE")]
    phrases: Option<PathBuf>,

    #[command(flatten)]
    fonts: FontArgs,

    /// Print the built-in phrases for editing or translating, and exit
    #[arg(long, conflicts_with_all = ["world", "output"])]
    print_phrases: bool,

    /// Replace an area that you have edited too, and keep each edited file as NAME.edited-N
    #[arg(long)]
    force: bool,

    /// Print the report as JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    features: Features,

    #[command(flatten)]
    water: Water,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Contents")]
struct Features {
    /// How much river becomes locations, as a multiple of the default length
    #[arg(long, value_name = "X", value_parser = amount, default_value_t = Settings::default().rivers)]
    rivers: f32,

    /// The number of settlements, if there is room [default: grows with the land's area]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(0..=1000))]
    settlements: Option<u16>,

    /// The number of underground streams, if there is room [default: grows with the rivers' length]
    #[arg(long, value_name = "N")]
    caves: Option<usize>,

    /// How far from the shore the sea has locations, in locations
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..), default_value_t = Settings::default().inshore)]
    inshore: u32,

    /// The longest sea route to an island, in locations
    #[arg(long, value_name = "N", default_value_t = Settings::default().longest_lane)]
    longest_lane: u32,

    /// The minimum slope of a sea cliff, as rise over run
    #[arg(long, value_name = "SLOPE", value_parser = amount, default_value_t = Settings::default().cliff_slope)]
    cliff_slope: f32,

    /// The minimum slope of a gorge, whose bridges are too high to climb
    #[arg(long, value_name = "SLOPE", value_parser = amount, default_value_t = Settings::default().gorge_slope)]
    gorge_slope: f32,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Water thresholds")]
struct Water {
    /// The minimum velocity of a current of strength 2
    #[arg(long, value_name = "M/S", value_parser = amount, default_value_t = WaterSettings::default().strong_ms)]
    strong_ms: f32,

    /// The minimum velocity of a current of strength 3
    #[arg(long, value_name = "M/S", value_parser = amount, default_value_t = WaterSettings::default().rapids_ms)]
    rapids_ms: f32,

    /// The minimum velocity of a current that is `hard` to swim against
    #[arg(long, value_name = "M/S", value_parser = amount, default_value_t = WaterSettings::default().hard_ms)]
    hard_ms: f32,

    /// The minimum depth of deep water (depth 2)
    #[arg(long, value_name = "M", value_parser = amount, default_value_t = WaterSettings::default().deep_m)]
    deep_m: f32,

    /// The minimum height of a waterfall that cannot be swum up (`block`)
    #[arg(long, value_name = "M", value_parser = amount, default_value_t = WaterSettings::default().waterfall_m)]
    waterfall_m: f32,
}

fn amount(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|&value| value >= 0.0).ok_or("write a number from 0, such as 1.5")
}

impl Args {
    fn settings(&self) -> Settings {
        let Features { rivers, caves, inshore, longest_lane, cliff_slope, gorge_slope, .. } =
            self.features;
        let Water { strong_ms, rapids_ms, hard_ms, deep_m, waterfall_m } = self.water;
        Settings {
            name: self.name.clone(),
            extent: self.size,
            region: self.region,
            seed: self.seed,
            diagonals: !self.no_diagonals,
            rivers,
            settlements: self.features.settlements.map(usize::from),
            caves,
            inshore,
            longest_lane,
            cliff_slope,
            gorge_slope,
            water: WaterSettings { strong_ms, rapids_ms, hard_ms, deep_m, waterfall_m },
        }
    }
}

pub fn run(args: &Args, console: &Console) -> Result<Outcome> {
    let (Some(world), Some(output)) = (&args.world, &args.output) else {
        let has_files = args.phrases.is_some() || args.fonts.is_given();
        if has_files || args.force || args.json || args.settings() != Settings::default() {
            console.note(
                "warning: --print-phrases makes no area, so the other options have no effect",
            );
        }
        console.print(Phrasebook::ENGLISH.trim_end())?;
        return Ok(Outcome::Done);
    };
    ensure!(
        !output.join(world_folder::REPORT).exists(),
        "{} is a world's folder: give the area one of its own",
        output.display()
    );
    let settings = args.settings();
    settings.check()?;
    let phrases = args.phrases.as_deref().map(phrases::read).transpose()?.unwrap_or_default();
    if let (Some(_), Some(first)) = (&args.phrases, phrases.unreplaced().next()) {
        let count = phrases.unreplaced().count();
        console.note(format_args!("note: keys left in English: {count}, such as {first}"));
    }
    let writer = AreaWriter::create(output, args.force)?;
    let progress = console.progress(3).with_message("reading");
    let world = read_flat_world(world, "an area")?;
    let fonts = Fonts::new(&args.fonts.before(&world.config.map.font)?)?;
    args.name.iter().try_for_each(|name| fonts.check(name)).map_err(fonts::with_hint)?;
    progress.inc(1);
    progress.set_message("building");
    let built = builder::build(&world, &settings, &phrases)?;
    progress.inc(1);
    progress.set_message("writing");
    writer.finish(&Chart::new(&built.area, &fonts).map_err(fonts::with_hint)?)?;
    drop(progress);
    let asked = [
        ("settlements", settings.settlements, built.settlements.len()),
        ("caves", settings.caves, built.caves),
    ];
    for (option, wanted, made) in asked {
        if let Some(wanted) = wanted.filter(|&wanted| made < wanted) {
            console
                .note(format_args!("warning: --{option} {wanted}: there is room for only {made}"));
        }
    }

    if args.json {
        console.print_json(&Report::of(&built))?;
    } else {
        console.summary(summary(&built))?;
        console.note(format_args!("The picture is {}", output.join(PICTURE).display()));
    }
    Ok(Outcome::Done)
}

fn summary(built @ BuiltArea { area, .. }: &BuiltArea) -> String {
    let Report { size, location_m: [width_m, height_m], kinds, strengths, upstream, .. } =
        Report::of(built);
    let kinds = ["land", "coast", "water", "bridge"]
        .map(|word| format!("{} {word}", HumanCount(kinds[word] as u64)));
    let ([_, gentle, strong, rapids], hard, block) =
        (strengths, upstream["hard"], upstream["block"]);
    let mut lines = vec![
        format!("Name         {}", area.name),
        format!(
            "Grid         {} × {} of {width_m:.0} × {height_m:.0} m",
            size.width(),
            size.height()
        ),
        format!("Locations    {}: {}", HumanCount(area.locations().len() as u64), kinds.join(", ")),
        format!(
            "Currents     {gentle} of strength 1, {strong} of 2, {rapids} of 3; {hard} hard, {block} block"
        ),
        format!("Caves        {}", built.caves),
        format!("Settlements  {}", built.settlements.len()),
        format!("Things       {} items, {} creatures", area.items.len(), area.npcs.len()),
    ];
    lines.extend(
        area.find(area.start).map(|id| format!("Start        {} {}", area.start, area[id].name)),
    );
    if let Some(largest) = built.dropped.first() {
        let total: usize = built.dropped.iter().map(|land| land.locations).sum();
        lines.push(format!(
            "Dropped      {total} dry locations with no way to the rest; the largest piece is at {}",
            largest.at
        ));
    }
    lines.join("\n")
}

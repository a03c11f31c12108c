//! `thalweg area`: builds a playable area from a world.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use indicatif::HumanCount;

use super::{
    Console, Outcome,
    area_overrides::{Overrides, Typed},
    area_recipe::Sources,
    console::path_argument,
    fonts::{self, FontArgs},
    memory,
    update_area::{self, Update},
};
use crate::{
    area::{
        Heading, Keyword,
        builder::{
            self, Around, BuiltArea, Extent, Phrasebook, Recipe, Region, Report, Settings, Stretch,
            WaterSettings,
        },
    },
    formats::{
        area_folder::{self, AreaWriter, PICTURE},
        world_folder,
    },
    render::area::Chart,
    world::World,
};

/// Make a playable text-game area from a world
#[derive(clap::Args)]
#[command(after_help = "Examples:
  thalweg area world --around Favera --room-m 10 -o vale
  thalweg area world --beside vale --side east -o lower-vale
  thalweg area world --region 300,120,200x150 --size 40 --no-diagonals -o dale
  thalweg area --update -o vale
  thalweg area --print-phrases > phrases.toml
  thalweg area world --phrases phrases.toml -o valle")]
pub struct Args {
    // First, since parsing the other fields takes their values away.
    #[command(flatten)]
    typed: Typed,

    /// The world's folder
    #[arg(required_unless_present_any = ["print_phrases", "update"])]
    world: Option<PathBuf>,

    /// The area folder to write
    #[arg(short, long, value_name = "DIR", required_unless_present = "print_phrases")]
    output: Option<PathBuf>,

    /// The middle of the area: the name of a river, town, lake or peak, or a column and row
    #[arg(long, value_name = "NAME|X,Y", conflicts_with = "region", allow_hyphen_values = true)]
    around: Option<Around>,

    /// The width of a location in metres. Alone, it centres the area on the best stretch of river
    /// [default: to fit --size, or to suit --around]
    #[arg(long, value_name = "M", value_parser = amount)]
    room_m: Option<f32>,

    /// The number of locations along the longer side, or columns and rows [default: 60]
    #[arg(long, value_name = "N|WxH")]
    size: Option<Extent>,

    /// The part of the world to use: its north-west cell and its size in cells [default: all of it]
    #[arg(long, value_name = "X,Y,WxH")]
    region: Option<Region>,

    /// Cut the neighbour of this area, with its scale and settings. --size N says how far it reaches
    #[arg(long, value_name = "AREA", requires = "side", conflicts_with_all = [
        "around", "room_m", "region", "no_diagonals", "seed", "Features", "Water"
    ])]
    beside: Option<PathBuf>,

    /// With --beside: the side on which the neighbour lies
    #[arg(long, value_name = "north|east|south|west", requires = "beside", value_parser = side)]
    side: Option<Heading>,

    /// Keep rivers and exits to north, east, south and west
    #[arg(long)]
    no_diagonals: bool,

    /// The area's name [default: taken from its largest river]
    #[arg(long)]
    name: Option<String>,

    /// The random seed for hamlets, caves, wording and creatures [default: the world's]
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

    /// Cut the area in --output again as it was cut, and keep your edits. Other options change its settings
    #[arg(long, conflicts_with_all = ["around", "room_m", "beside", "print_phrases"])]
    update: bool,

    /// With --update: list the conflicts, and change nothing
    #[arg(long, requires = "update")]
    dry_run: bool,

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
    /// How much river becomes locations, as a multiple of the usual length
    #[arg(long, value_name = "X", value_parser = amount, default_value_t = Settings::default().rivers)]
    rivers: f32,

    /// The number of settlements, if there is room [default: the world's, and hamlets between]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(0..=1000))]
    settlements: Option<u16>,

    /// The number of underground streams, if there is room [default: some in the hills]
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
    text.parse()
        .ok()
        .filter(|&value: &f32| value >= 0.0)
        .map(|value| value.min(f32::MAX))
        .ok_or("write a number from 0, such as 1.5")
}

fn side(text: &str) -> Result<Heading, &'static str> {
    let is_side = |side: &Heading| Heading::COMPASS.contains(side) && !side.is_diagonal();
    Heading::from_word(text).filter(is_side).ok_or("write north, east, south or west")
}

impl Args {
    /// The recipe that `--beside` asks for. The other area's phrases and fonts stand in for any that
    /// are not given.
    fn neighbour(&self, sources: &mut Sources) -> Result<Option<Recipe>> {
        let (Some(path), Some(side)) = (&self.beside, self.side) else { return Ok(None) };
        let other = area_folder::read(path)?.recipe.with_context(|| {
            format!("{} does not record where it was cut: cut it again", path.display())
        })?;
        let depth = self.size.map(|size| match size {
            Extent::LongerSide(depth) => Some(depth),
            Extent::Exact(_) => None,
        });
        ensure!(
            depth != Some(None),
            "with --beside, --size is one number: how far the area reaches"
        );
        let mut recipe = other.beside(side, depth.flatten())?;
        recipe.parts[0].settings.name = self.name.clone();
        let Sources { phrases, fonts, .. } = Sources::of(&other, path);
        sources.phrases = sources.phrases.take().or(phrases);
        sources.fonts.extend(fonts);
        Ok(Some(recipe))
    }

    fn settings(&self) -> Settings {
        let Features { rivers, caves, inshore, longest_lane, cliff_slope, gorge_slope, .. } =
            self.features;
        let Water { strong_ms, rapids_ms, hard_ms, deep_m, waterfall_m } = self.water;
        Settings {
            name: self.name.clone(),
            extent: self.size.unwrap_or(Settings::default().extent),
            around: self.around.clone(),
            room_m: self.room_m.map(f64::from),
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
    if let Some(folder) = args.output.as_deref().filter(|_| args.update) {
        let (world, phrases) = (args.world.as_deref(), args.phrases.as_deref());
        let (typed, settings, fonts) = (&args.typed, args.settings(), args.fonts.paths());
        let overrides = Overrides { typed, settings, world, phrases, fonts };
        let (force, is_dry_run, as_json) = (args.force, args.dry_run, args.json);
        return update_area::run(
            &Update { folder, overrides, force, is_dry_run, as_json },
            console,
        );
    }
    let (Some(world), Some(output)) = (&args.world, &args.output) else {
        let has_files = args.phrases.is_some() || args.fonts.is_given();
        if has_files
            || args.force
            || args.json
            || args.beside.is_some()
            || args.settings() != Settings::default()
        {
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
    ensure!(
        args.size.is_none() || args.region.is_none() || args.room_m.is_none(),
        "--size and --room-m both say how many locations --region has: drop one"
    );
    let (fonts, phrases) = (args.fonts.paths().to_vec(), args.phrases.clone());
    let mut sources = Sources { world: world.clone(), phrases, fonts };
    let beside = args.neighbour(&mut sources)?;
    let phrases = sources.read_phrases(console)?;
    let writer = AreaWriter::create(output, args.force)?;
    let progress = console.progress(3).with_message("reading");
    let (world, fonts) = sources.read_world()?;
    args.name.iter().try_for_each(|name| fonts.check(name)).map_err(fonts::with_hint)?;
    progress.inc(1);
    progress.set_message("building");
    let mut recipe = beside.map_or_else(|| Recipe::new(&world, &settings), Ok)?;
    sources.record(&mut recipe, output)?;
    memory::admit_area(world.frame.size(), &recipe, 1)?;
    let built = builder::cut(&world, &recipe, &phrases)?;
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

    if args.beside.is_some()
        && built.area.recipe.as_ref().is_some_and(|it| it.world_id != recipe.world_id)
    {
        console.note("warning: the world is not the one that the other area was cut from, so the two will not join");
    }

    if args.json {
        console.print_json(&Report::of(&built))?;
    } else {
        console.summary(summary(&built))?;
        console.note(format_args!("The picture is {}", output.join(PICTURE).display()));
        let is_placed = args.around.is_some() || args.region.is_some() || args.beside.is_some();
        if !is_placed && args.room_m.is_none() && args.size.is_none() {
            suggest(&world, &sources.world, console);
        }
    }
    Ok(Outcome::Done)
}

/// Offers the command that cuts an area around a world's best stretch of river.
pub fn suggest(world: &World, folder: &Path, console: &Console) {
    let Some(stretch) = Stretch::best(world, None) else { return };
    let Some(river) = world.names.river(stretch.river) else { return };
    let (folder, room_m) = (path_argument(folder), stretch.room_m.to_string());
    let words = ["area", &folder, "--around", river, "--room-m", &room_m, "-o", "area"];
    console.suggest("To swim its best stretch of river", &words);
}

fn summary(built @ BuiltArea { area, .. }: &BuiltArea) -> String {
    let report = Report::of(built);
    let Report { size, window, location_m: [width_m, height_m], fords, high_bridges, .. } = report;
    let Report { kinds, strengths, upstream, .. } = report;
    let decks = kinds["bridge"] - fords - high_bridges;
    let kinds = ["land", "coast", "water", "bridge"]
        .map(|word| format!("{} {word}", HumanCount(kinds[word] as u64)));
    let ([_, gentle, strong, rapids], hard, block) =
        (strengths, upstream["hard"], upstream["block"]);
    let mut lines = vec![
        format!("Name         {}", area.name),
        format!(
            "Grid         {} × {} of {width_m:.0} × {height_m:.0} m: {window}",
            size.width(),
            size.height()
        ),
        format!("Locations    {}: {}", HumanCount(area.locations().len() as u64), kinds.join(", ")),
        format!(
            "Currents     {gentle} of strength 1, {strong} of 2, {rapids} of 3; {hard} hard, {block} block"
        ),
        format!(
            "Crossings    {fords} locations of ford, {decks} of low bridge, {high_bridges} of high"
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

//! `thalweg join`: makes one area of neighbours.

use std::{collections::BTreeSet, path::PathBuf};

use anyhow::{Error, Result, bail, ensure};
use indicatif::HumanCount;
use serde::Serialize;

use super::{
    Console, Outcome,
    area_recipe::Sources,
    fonts::{self, FontArgs},
    open_area::{folder_of, read_sound},
};
use crate::{
    area::{Area, At, Joined, Way, editing, join, laws},
    formats::{
        area_folder::{self, AreaWriter},
        font, world_folder,
    },
    render::{area::Chart, text::Fonts},
};

/// Join neighbouring areas into one, with their edits
#[derive(clap::Args)]
#[command(after_help = "Examples:
  thalweg area world --around Favera -o west
  thalweg area world --beside west --side east -o east
  thalweg join west east -o both")]
pub struct Args {
    /// Areas of one world and one size of location, which touch or overlap. The first gives the start
    #[arg(value_name = "AREA", num_args = 2.., required = true)]
    areas: Vec<PathBuf>,

    /// The area folder to write
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,

    /// The joined area's name [default: the first area's]
    #[arg(long)]
    name: Option<String>,

    #[command(flatten)]
    fonts: FontArgs,

    /// Replace an area that you have edited too, and keep each edited file as NAME.edited-N
    #[arg(long)]
    force: bool,

    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report<'a> {
    name: &'a str,
    start: At,
    locations: usize,
    /// What leads from one of the areas to another. Each pair of exits counts once.
    exits: usize,
    currents: usize,
    roads: usize,
    differing: &'a [At],
}

pub fn run(args: &Args, console: &Console) -> Result<Outcome> {
    let output = &args.output;
    ensure!(
        args.name.as_ref().is_none_or(|it| !it.trim().is_empty()),
        "the name is empty: give one, or leave it out"
    );
    ensure!(
        !output.join(world_folder::REPORT).exists(),
        "{} is a world's folder: give the area one of its own",
        output.display()
    );
    for path in &args.areas {
        let folder = path
            .canonicalize()
            .ok()
            .map(|it| if it.is_file() { it.with_file_name("") } else { it });
        ensure!(
            folder.is_none() || folder != output.canonicalize().ok(),
            "{} is one of the areas to join: give -o another folder",
            output.display()
        );
    }
    let writer = AreaWriter::create(output, args.force)?;
    let areas = args.areas.iter().map(|it| read_sound(it, console)).collect::<Result<Vec<_>>>()?;
    let Joined { mut area, differing } = join(&areas).map_err(|error| match error.area() {
        Some(index) => Error::new(error).context(args.areas[index].display().to_string()),
        None => error.into(),
    })?;
    if let Some((law, breach)) = laws::first_breach(&area) {
        bail!("an edit at a seam would make the joined area break the law \"{law}\": {breach}");
    }
    let sources = sources(args, &areas, console);
    if let Some(recipe) = &mut area.recipe {
        sources.record(recipe, output)?;
        recipe.parts[0].settings.name = args.name.clone().or(recipe.parts[0].settings.name.take());
    }
    area.name = args.name.clone().unwrap_or(area.name);

    let fonts = sources.fonts.iter().map(|it| font::read(it)).collect::<Result<Vec<_>, _>>()?;
    let mut fonts = Fonts::new(&fonts)?;
    // The world is not needed, unless it has the only fonts for the names.
    if Chart::new(&area, &fonts).is_err() {
        fonts = sources.read_world().map_or(fonts, |(_, of_world)| of_world);
    }
    let cuts = args
        .areas
        .iter()
        .map(|path| folder_of(path).map_or(Ok(None), |it| area_folder::read_as_cut(&it)));
    let cuts = cuts.collect::<Result<Vec<_>, _>>()?;
    for ((path, part), cut) in args.areas.iter().zip(&areas).zip(&cuts) {
        for (at, edit) in cut.iter().flat_map(|cut| lost_edits(cut, part, &area)) {
            console.note(format_args!(
                "warning: left out an edit of {} at {at}: {edit}",
                path.display()
            ));
        }
    }
    let as_cut = joined_as_cut(args, cuts, &area);
    writer.finish_edited(&Chart::new(&area, &fonts).map_err(fonts::with_hint)?, as_cut.as_ref())?;

    if let Some(first) = differing.first() {
        console.note(format_args!(
            "warning: {} overlapping locations differ, such as {first}: each is as the earlier area has it",
            differing.len()
        ));
    }
    let report = report(&area, &areas, &differing);
    if args.json {
        console.print_json(&report)?;
    } else {
        let Report { name, locations, exits, currents, roads, .. } = report;
        let locations = HumanCount(locations as u64);
        console.summary(format_args!(
            "Name         {name}\nLocations    {locations}\nSeams        {exits} exits, of which {currents} carry a current and {roads} a road"
        ))?;
    }
    Ok(Outcome::Done)
}

/// The join of the areas as they were cut, against which their edits still count as edits.
fn joined_as_cut(args: &Args, cuts: Vec<Option<Area>>, joined: &Area) -> Option<Area> {
    let Joined { mut area, .. } = join(&cuts.into_iter().collect::<Option<Vec<_>>>()?).ok()?;
    area.name = args.name.clone().unwrap_or(area.name);
    area.recipe = joined.recipe.clone();
    Some(area)
}

/// The edits of a part's locations that the joined area does not have.
fn lost_edits(cut: &Area, part: &Area, joined: &Area) -> Vec<(At, editing::Change)> {
    let undone = editing::changes(part, joined).into_iter();
    let undone = BTreeSet::from_iter(undone.map(|it| (it.at, it.field, it.before)));
    let is_undone = |it: &editing::Change| undone.contains(&(it.at, it.field, it.after.clone()));
    let lost = editing::changes(cut, part).into_iter().filter(is_undone);
    lost.filter_map(|it| Some((it.at?, it))).collect()
}

/// The first area's world and phrases, and the fonts of all.
fn sources(args: &Args, areas: &[Area], console: &Console) -> Sources {
    let recipes =
        areas.iter().zip(&args.areas).filter_map(|(it, path)| Some((it.recipe.as_ref()?, path)));
    let (mut joined, mut first) = (Sources::default(), None);
    joined.fonts = args.fonts.paths().to_vec();
    for (recipe, path) in recipes {
        let Sources { world, phrases, fonts } = Sources::of(recipe, path);
        joined.fonts.extend(fonts);
        let settings = &recipe.parts.first().map(|part| &part.settings);
        let choices = settings.map(|it| (it.seed, it.diagonals, it.rivers, it.settlements));
        let real = |file: &Option<PathBuf>| file.as_ref().and_then(|it| it.canonicalize().ok());
        if first.is_some() && real(&phrases) != real(&joined.phrases) {
            console.note(format_args!(
                "warning: {} was cut with other --phrases, and an update of the joined area will use the first area's throughout",
                path.display()
            ));
        }
        if first.is_none() {
            (joined.world, joined.phrases, first) = (world, phrases, Some(choices));
        } else if first != Some(choices) {
            console.note(format_args!(
                "warning: {} was cut with another --seed, --rivers, --settlements or --no-diagonals, so some rivers or roads may not meet",
                path.display()
            ));
        }
    }
    joined
}

fn report<'a>(area: &'a Area, parts: &[Area], differing: &'a [At]) -> Report<'a> {
    let owners: Vec<_> = area
        .locations()
        .iter()
        .map(|it| parts.iter().position(|part| part.find(it.at).is_some()))
        .collect();
    let (name, locations) = (&*area.name, area.locations().len());
    let mut report =
        Report { name, start: area.start, locations, exits: 0, currents: 0, roads: 0, differing };
    for (id, _) in area.iter() {
        for exit in area.exits(id).filter(|exit| owners[id.index()] < owners[exit.to.index()]) {
            let flows =
                area.downstream(id) == Some(exit.to) || area.downstream(exit.to) == Some(id);
            report.exits += 1;
            report.currents += usize::from(flows);
            report.roads += usize::from(exit.way == Way::Road);
        }
    }
    report
}

//! `thalweg area --update`: cuts an area again, and keeps the designer's edits.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde_json::json;

use super::{
    Console, Outcome,
    area_overrides::Overrides,
    area_recipe::Sources,
    fonts, memory,
    open_area::{folder_of, read_area},
};
use crate::{
    area::{
        Area, Keyword, builder,
        editing::{self, Conflict, Merged, Resolution},
        laws::{self, Verdict},
    },
    formats::area_folder::{self, AS_CUT, AreaWriter, CONFLICTS},
    render::area::Chart,
};

/// More conflicts than this are only in the file.
const MOST_PRINTED: usize = 20;

pub struct Update<'a> {
    pub folder: &'a Path,
    pub overrides: Overrides<'a>,
    /// Whether to go ahead without the area as it was cut.
    pub force: bool,
    pub is_dry_run: bool,
    pub as_json: bool,
}

pub fn run(update: &Update, console: &Console) -> Result<Outcome> {
    let folder = folder_of(update.folder)?;
    let shown = folder.display();
    let writer = (!update.is_dry_run).then(|| AreaWriter::revise(&folder)).transpose()?;
    let edited = read_area(&folder, console)?.area;
    let recipe = edited.recipe.as_ref().with_context(|| {
        format!(
            "{shown} does not record how it was cut, as it was written by hand or by an earlier \
             release, so nothing was changed. It can still be edited, played and exported. To \
             follow its world, cut a new area into another folder, and copy your edits into that"
        )
    })?;
    let as_cut = area_folder::read_as_cut(&folder)?;
    if as_cut.is_none() && !update.force {
        bail!(
            "{shown} has no {AS_CUT}, which tells your edits from the rest, so nothing was changed. \
             Restore that file, or add --force to count all that differs from the new cut as yours"
        );
    }
    let sources = update.overrides.sources(Sources::of(recipe, &folder));
    ensure!(
        sources.world.exists(),
        "the world of {shown} is not at {}: give its folder, as in `thalweg area WORLD --update`",
        sources.world.display()
    );
    let (phrases, (world, fonts)) = (sources.read_phrases(console)?, sources.read_world()?);
    let mut recipe = update.overrides.recipe(recipe, &world)?;
    sources.record(&mut recipe, &folder)?;
    // The earlier cut and the edited one take about as much again.
    memory::admit_area(world.frame.size(), &recipe, 2)?;
    let new = builder::cut(&world, &recipe, &phrases)?.area;
    let old = as_cut.as_ref().unwrap_or(&new);
    let lattice = |area: &Area| area.recipe.as_ref().map(|recipe| recipe.lattice);
    ensure!(
        lattice(old) == lattice(&new) || editing::changes(old, &edited).is_empty(),
        "the new cut has locations of another size, so your edits would land in the wrong \
         places: nothing was changed. Cut a new area into another folder"
    );
    let merged = editing::merge(old, &edited, &new).map_err(|it| anyhow!("{shown}: {it}"))?;
    let broken =
        Vec::from_iter(laws::check(&merged.area, None).into_iter().filter(|it| !it.holds()));

    if let Some(mut writer) = writer {
        if !merged.conflicts.is_empty() {
            writer.add_conflicts(&in_full(&merged.conflicts))?;
        }
        if merged.conflicts.iter().any(|conflict| conflict.resolution != Resolution::Kept) {
            writer.keep_earlier();
        }
        let chart = Chart::new(&merged.area, &fonts).map_err(fonts::with_hint)?;
        writer.finish_edited(&chart, Some(&new))?;
    }
    let counts = Counts { edited: places(old, &edited), updated: places(&edited, &merged.area) };
    let printed = if update.as_json {
        let law = |it: &Verdict| json!({ "law": it.law.word(), "breaches": it.breaches, "examples": it.examples });
        console.print_json(&json!({
            "edited_locations": counts.edited,
            "updated_locations": counts.updated,
            "conflicts": merged.conflicts,
            "left_to_mend": Vec::from_iter(broken.iter().map(law)),
        }))
    } else {
        print(&merged, &counts, &broken, update, console)
    };
    Outcome::of_check(broken.is_empty(), printed)
}

struct Counts {
    /// The locations at which the designer had changed something.
    edited: usize,
    /// Those at which the update has.
    updated: usize,
}

/// The number of locations at which two areas differ.
fn places(one: &Area, other: &Area) -> usize {
    let mut places = Vec::from_iter(editing::changes(one, other).iter().filter_map(|it| it.at));
    places.dedup();
    places.len()
}

/// Each conflict with the whole text of its edits.
fn in_full(conflicts: &[Conflict]) -> String {
    let mut text =
        "Conflicts of `thalweg area --update`. Delete them as you settle them.\n".to_owned();
    for conflict in conflicts {
        text += &format!("\n{conflict}\n");
        conflict.edits.iter().for_each(|edit| text += &format!("  {edit}\n"));
    }
    text
}

fn print(
    Merged { area, conflicts }: &Merged,
    counts: &Counts,
    broken: &[Verdict],
    update: &Update,
    console: &Console,
) -> std::io::Result<()> {
    let verb = if update.is_dry_run { "would change" } else { "changed" };
    let all = area.locations().len();
    console.summary(format_args!("Locations    {all}; the update {verb} {}", counts.updated))?;
    console.summary(format_args!("Your edits   at {} locations", counts.edited))?;
    if conflicts.is_empty() {
        console.summary("Conflicts    none")?;
    } else {
        let list = update.folder.join(CONFLICTS);
        let place = if update.is_dry_run {
            String::new()
        } else {
            format!(", in full in {}", list.display())
        };
        console.print(format_args!("Conflicts    at {} locations{place}", conflicts.len()))?;
        // What is lost comes first, and a crossing that moved is told once for all its locations.
        let mut told = Vec::from_iter(conflicts);
        told.sort_by_key(|conflict| match conflict.resolution {
            Resolution::SetAside => (0, None),
            Resolution::Moved(to) => (1, Some(to)),
            Resolution::Kept => (2, None),
        });
        told.dedup_by(|a, b| {
            matches!(a.resolution, Resolution::Moved(_))
                && (a.resolution, &a.cause) == (b.resolution, &b.cause)
        });
        let shown = if update.is_dry_run { told.len() } else { MOST_PRINTED };
        told.iter().take(shown).try_for_each(|it| console.print(format_args!("  {it}")))?;
        if told.len() > shown {
            console.print(format_args!("  and {} more", told.len() - shown))?;
        }
    }
    if broken.is_empty() {
        return console.summary("Laws         all hold");
    }
    console.print("Left to mend in area.json:")?;
    broken.iter().try_for_each(|verdict| super::check_area::print_verdict(verdict, console))
}

//! `thalweg check`: proves the laws from the saved files.

use std::path::{Path, PathBuf};

use crate::{
    formats::{InFile, world_folder},
    hydro::laws::{Breach, Law},
    render::{
        text::TextError,
        world::{Map, OptionError, Options, PictureSize, View},
    },
};
use anyhow::Result;
use serde_json::json;

use super::{Console, Outcome, check_area, open_world};

/// The side of the map that is laid out to see that it can be lettered: the least by default.
const TRIAL_MAP_PX: u32 = 1024;

/// Check that a world obeys the water laws, or an area the area laws
#[derive(clap::Args)]
#[command(after_help = "Exits with 1 if a law is broken.

Examples:
  thalweg check world
  thalweg check area --json")]
pub struct Args {
    /// A world folder or an area folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,

    /// Print the results as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, console: &Console) -> Result<Outcome> {
    if check_area::is_area(&args.folder) {
        return check_area::run(&args.folder, args.json, console);
    }
    open_world::admit(&[&args.folder])?;
    let Findings { verdicts, converges, has_lines } =
        world_folder::consistently(&args.folder, || examine(&args.folder, console))?;
    let broken = verdicts.iter().filter(|(_, breach)| breach.is_some()).count();
    let printed = if args.json {
        let laws = verdicts.map(
            |(law, breach)| json!({ "law": law, "holds": breach.is_none(), "breach": breach }),
        );
        console.print_json(&json!({ "holds": broken == 0, "laws": laws }))
    } else {
        verdicts.iter().try_for_each(|(law, breach)| match breach {
            Some(breach) => console.print(format_args!("{law:<9} BROKEN: {breach}")),
            None if *law == Law::Unbroken && !converges => {
                console.summary(format_args!("{law:<9} does not apply without runoff.converge"))
            }
            None if *law == Law::Lines && !has_lines => console.summary(format_args!(
                "{law:<9} does not apply to format 1: generate the world again to renew its lines"
            )),
            None => console.summary(format_args!("{law:<9} holds")),
        })
    };
    Outcome::of_check(broken == 0, printed)
}

struct Findings {
    verdicts: [(Law, Option<Breach>); Law::ALL.len()],
    converges: bool,
    has_lines: bool,
}

/// A world that passes must open in every command, so one that keeps the laws is then read whole.
fn examine(folder: &Path, console: &Console) -> Result<Findings> {
    let layers = world_folder::read_layers(folder)?;
    let lines = world_folder::read_river_lines(folder, &layers.frame)?;
    let examiner = layers.examiner().with_lines(lines.as_deref().unwrap_or_default());
    let verdicts = Law::ALL.map(|law| (law, examiner.prove(law).err()));
    let (converges, has_lines) = (layers.config.runoff.converge, lines.is_some());
    if verdicts.iter().all(|(_, breach)| breach.is_none()) {
        let world = world_folder::read_rest(folder, layers)?;
        lines.iter().try_for_each(|lines| world_folder::check_vectors(folder, &world, lines))?;
        let size = PictureSize::LongerSide(TRIAL_MAP_PX);
        match Map::new(&world, &Options { size, ..Options::of(&world, View::Map) }) {
            // Format 1 stored such names, and must still pass.
            Err(OptionError::Text(missing @ TextError::MissingCharacter { .. })) if !has_lines => {
                console.note(format_args!("warning: {}: {missing}", folder.display()));
            }
            other => drop(other.in_file(folder)?),
        }
    }
    Ok(Findings { verdicts, converges, has_lines })
}

//! `thalweg pin`: a file that keeps a world's names through edits.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::{Console, Outcome, open_world};
use crate::{
    formats::{
        config::pins,
        output::{OutputFolder, Overwrite},
    },
    world::{config::MOST_PINS, names},
};

/// Write down every name of a world with its position, so that later worlds keep them
#[derive(clap::Args)]
#[command(after_help = "Examples:
  thalweg pin world -o names.toml
  thalweg generate my.toml --set names.file=names.toml -o world")]
pub struct Args {
    /// The world's folder, from this release or an earlier one
    world: PathBuf,

    /// The file to write. A config names it in names.file
    #[arg(short, long, value_name = "FILE", default_value = "names.toml")]
    output: PathBuf,

    /// Replace a file that is there, and keep it as NAME.edited-N
    #[arg(long)]
    force: bool,
}

pub fn run(args: &Args, console: &Console) -> Result<Outcome> {
    let is_folder = args.output.to_string_lossy().ends_with(std::path::is_separator);
    let name = args.output.file_name().filter(|_| !is_folder);
    let name = name.context("give -o a file name, such as names.toml")?;
    let world = open_world::read_world(&args.world)?;
    ensure!(
        !world.config.is_zoomed(),
        "{} is a zoom, which has the names of its parent: pin that world",
        args.world.display()
    );
    let mut pins = names::pins(&world);
    if pins.len() > MOST_PINS {
        let extra = pins.drain(MOST_PINS..).count();
        console.fault(format_args!(
            "{extra} of the least notable names are left out: at most {MOST_PINS} can be pinned"
        ));
    }
    let parent = args.output.parent().filter(|parent| *parent != "").unwrap_or(".".as_ref());
    let folder = OutputFolder::create(parent, Overwrite::forced(args.force))?;
    folder.write(name, |out| pins::write(out, &pins))?;
    folder.commit(name)?;
    let file = args.output.to_string_lossy();
    console.summary(format_args!(
        "Pinned {} names in {file}. Next: generate with --set names.file={}, or with that key in the config",
        pins.len(),
        shlex::try_quote(&file)?
    ))?;
    Ok(Outcome::Done)
}

//! `thalweg init`: a commented config to start from.

use std::{io::Write, path::PathBuf};

use crate::formats::{
    config_template::{self, SCHEMA_FILE},
    output::{OutputFolder, Overwrite},
};
use anyhow::{Context, Result, ensure};

use super::{Console, Outcome, console::path_argument};

/// Write a config with every key explained, and its schema for editors
#[derive(clap::Args)]
#[command(after_help = "Examples:
  thalweg init
  thalweg init worlds/north.toml --preset fjords")]
pub struct Args {
    /// The config to write
    #[arg(default_value = "thalweg.toml")]
    file: PathBuf,

    /// Start from the settings of a preset
    #[arg(long, value_name = "NAME")]
    preset: Option<String>,

    /// Replace files that are there, and keep each as NAME.edited-N
    #[arg(long)]
    force: bool,
}

pub fn run(args: &Args, console: &Console) -> Result<Outcome> {
    let config = config_template::template(args.preset.as_deref())?;
    let name =
        args.file.file_name().context("give the config a file name, such as thalweg.toml")?;
    let is_folder = args.file.to_string_lossy().ends_with(std::path::is_separator);
    ensure!(
        !is_folder,
        "give the config a file name, such as {}",
        args.file.join("thalweg.toml").display()
    );
    ensure!(name != SCHEMA_FILE, "{SCHEMA_FILE} is the schema's name: give the config another");
    let parent = args.file.parent().filter(|parent| *parent != "").unwrap_or(".".as_ref());
    let folder = OutputFolder::create(parent, Overwrite::forced(args.force))?;
    folder.write(name, |out| out.write_all(config.as_bytes()))?;
    // The configs of one folder share the schema.
    if args.force || !parent.join(SCHEMA_FILE).exists() {
        folder.write(SCHEMA_FILE, |out| writeln!(out, "{:#}", config_template::schema()))?;
    }
    folder.commit(name)?;
    console.summary(format_args!("Wrote {}", args.file.display()))?;
    console.suggest("Next", &["generate", &path_argument(&args.file), "-o", "world"]);
    Ok(Outcome::Done)
}

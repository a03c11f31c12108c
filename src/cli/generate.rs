//! `thalweg generate`: runs the pipeline and writes a world folder.

use anyhow::{Error, Result};

use super::{
    Console, Outcome, memory, new_world::Destination, recipe::Recipe, stopwatch::Stopwatch,
};
use crate::{formats::world_folder::load_source, render::world::check_lettering, world::World};

/// Make a world from a seed, a sketch or a heightmap
#[derive(clap::Args)]
#[command(after_help = "Examples:
  thalweg generate -o world
  thalweg generate --preset fjords --seed 7 --size 2048x1536 -o fjords
  thalweg generate --heightmap N44W072.hgt -o white-mountains
  thalweg generate world/world.toml --set climate.rain_mm=300 -o drier")]
pub struct Args {
    #[command(flatten)]
    recipe: Recipe,

    #[command(flatten)]
    destination: Destination,
}

pub fn run(args: &Args, console: &Console) -> Result<Outcome> {
    let mut stopwatch = Stopwatch::start(console);
    let config = args.recipe.config(console)?;
    check_lettering(&config)?;
    let mut writer = args.destination.claim()?;
    args.recipe.config.iter().try_for_each(|path| writer.protect_input(path))?;
    let (source, provenance) = load_source(&config, &memory::admit)?;
    writer.check_source(&provenance)?;
    memory::admit(source.size(&config)).map_err(Error::msg)?;

    let world = World::build(config, source, &mut |stage| stopwatch.follow(stage))?;
    args.destination.deliver(writer, &world, &provenance, stopwatch, console)
}

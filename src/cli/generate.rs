//! `thalweg generate`: runs the pipeline and writes a world folder.

use anyhow::{Error, Result, ensure};

use super::{
    Console, Outcome, console::print_error, is_closed_pipe, memory, new_world::Destination,
    recipe::Recipe, stopwatch::Stopwatch, watch::Watched,
};
use crate::{
    formats::world_folder::{Provenance, WorldWriter, load_source},
    render::world::check_lettering,
    world::{Config, Source, StageCache, World},
};

/// Make a world from a seed, a sketch or a heightmap
#[derive(clap::Args)]
#[command(after_help = "Examples:
  thalweg generate -o world
  thalweg generate --preset fjords --seed 7 --size 2048x1536 -o fjords
  thalweg generate --heightmap N44W072.hgt -o white-mountains
  thalweg generate world/world.toml --set climate.rain_mm=300 -o drier
  thalweg generate realm.toml --watch --preview --size 512 -o draft")]
pub struct Args {
    #[command(flatten)]
    recipe: Recipe,

    #[command(flatten)]
    destination: Destination,

    /// Keep running, and make the world again whenever its config, sketch or heightmap is saved
    #[arg(long)]
    watch: bool,
}

/// All that is read and claimed before the work.
struct Inputs {
    config: Config,
    source: Source,
    provenance: Provenance,
    writer: WorldWriter,
}

pub fn run(args: &Args, console: &Console) -> Result<Outcome> {
    if args.watch {
        return watch(args, console);
    }
    let mut stopwatch = Stopwatch::start(console);
    let Inputs { config, source, provenance, writer } =
        read(args, &mut Watched::default(), console)?;
    let world = World::build(config, source, &mut |stage| stopwatch.follow(stage))?;
    args.destination.deliver(writer, &world, &provenance, stopwatch, console)
}

/// Each file that it comes to is added to `files`, even if it then fails.
fn read(args: &Args, files: &mut Watched, console: &Console) -> Result<Inputs> {
    args.recipe.config.iter().for_each(|path| files.add(path));
    // A config on a pipe can be read only once.
    if args.watch {
        args.recipe.pins_file().iter().for_each(|path| files.add(path));
    }
    let config = args.recipe.config(console)?;
    let fonts = config.map.font.iter().map(|font| &font.path);
    let sources = config.heightmap.file.iter().chain(&config.terrain.sketch);
    sources.chain(fonts).for_each(|path| files.add(path));
    check_lettering(&config)?;
    let mut writer = args.destination.claim()?;
    args.recipe.config.iter().try_for_each(|path| writer.protect_input(path))?;
    let admit = if args.watch { memory::admit_watched } else { memory::admit };
    let (source, provenance) = load_source(&config, &admit)?;
    provenance.files.iter().for_each(|path| files.add(path));
    writer.check_source(&provenance)?;
    admit(source.size(&config)).map_err(Error::msg)?;
    Ok(Inputs { config, source, provenance, writer })
}

/// Runs until it is interrupted. An error leaves the last good world in the folder.
fn watch(args: &Args, console: &Console) -> Result<Outcome> {
    let mut watch = Watch::default();
    loop {
        match watch.redraw(args, console) {
            Err(error) if is_closed_pipe(&error) || watch.files.is_empty() => return Err(error),
            // The file was only half written.
            Err(_) if watch.files.change_soon() => {}
            Err(error) => {
                print_error(&error);
                watch.shown = None;
                console.note(WAITING);
            }
            Ok(()) => {}
        }
        watch.files.wait();
    }
}

const WAITING: &str = "Waiting for a file to be saved. Press Ctrl-C to stop.";

#[derive(Default)]
struct Watch {
    files: Watched,
    cache: StageCache,
    /// The config of the world in the folder, if that is the last one that was built.
    shown: Option<Config>,
}

impl Watch {
    fn redraw(&mut self, args: &Args, console: &Console) -> Result<()> {
        let mut stopwatch = Stopwatch::start(console);
        let Inputs { config, source, provenance, writer } = read(args, &mut self.files, console)?;
        ensure!(!self.files.is_empty(), "--watch needs a config, a sketch or a heightmap to watch");
        let (chosen, shown) = (Some(config.chosen()), self.shown.take());
        let enter = &mut |stage| stopwatch.follow(stage);
        let world = World::build_cached(config, source, &mut self.cache, enter)?;
        let reused = self.cache.reused();
        // Writing a world may save the very files that it is made from.
        let is_shown = shown == chosen && !reused.is_empty();
        if !is_shown {
            if self.files.have_changed() {
                return Ok(());
            }
            args.destination.deliver(writer, &world, &provenance, stopwatch, console)?;
            if !reused.is_empty() {
                console.note(format_args!("Reused: {}.", reused.join(", ")));
            }
            console.note(WAITING);
        }
        self.shown = chosen;
        Ok(())
    }
}

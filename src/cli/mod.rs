//! The command line: one module a command, each with its `Args` and its `run`.

mod area;
mod area_overrides;
mod area_recipe;
mod check;
mod check_area;
mod console;
mod cut;
mod diff;
mod diff_areas;
mod edit;
mod edit_area;
mod export;
mod fonts;
mod generate;
mod hint;
mod init;
mod join;
mod map;
mod memory;
mod new_world;
mod oblique;
mod open_area;
mod open_world;
mod paint;
mod pin;
mod play;
mod playtest;
mod recipe;
mod render;
mod replaceable;
mod scene;
mod search;
mod self_description;
mod stopwatch;
mod update_area;
mod watch;
mod zoom;

use std::{io, num::NonZeroU16, process::ExitCode};

use crate::formats::output;
use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

use console::{Console, print_error};

/// How a command ended, short of an error.
pub enum Outcome {
    Done,
    CheckFailed,
}

impl Outcome {
    /// The verdict of a check, which stands even if the reader of its result has gone away.
    fn of_check(has_passed: bool, printed: io::Result<()>) -> Result<Self> {
        match printed {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
            _ => Ok(if has_passed { Self::Done } else { Self::CheckFailed }),
        }
    }
}

/// Landscapes whose water is right.
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(subcommand)]
    command: Command,

    /// Threads to use [default: one for each core]
    #[arg(long, global = true, value_name = "N", help_heading = "Common options")]
    threads: Option<NonZeroU16>,

    /// Show no progress or messages, only results and errors
    #[arg(long, short, global = true, help_heading = "Common options")]
    quiet: bool,
}

#[derive(Subcommand)]
enum Command {
    Init(init::Args),
    Generate(generate::Args),
    Search(search::Args),
    Pin(pin::Args),
    Zoom(zoom::Args),
    Area(Box<area::Args>),
    Join(join::Args),
    Check(check::Args),
    Render(render::Args),
    Diff(diff::Args),
    Export(export::Args),
    Map(map::Args),
    Play(play::Args),
    Playtest(playtest::Args),
    Cut(cut::Args),
    Scene(Box<scene::Args>),
    Edit(edit::Args),
    Completions(self_description::CompletionsArgs),
    Man(self_description::ManArgs),
    Schema(self_description::SchemaArgs),
}

/// Runs the command that the user typed, and reports its error if it has one.
pub fn main() -> ExitCode {
    match run() {
        Ok(Outcome::Done) => ExitCode::SUCCESS,
        Ok(Outcome::CheckFailed) => ExitCode::from(1),
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            print_error(&error);
            ExitCode::from(2)
        }
    }
}

fn run() -> Result<Outcome> {
    let cli = Cli::parse();
    let threads = cli.threads.map_or(0, |threads| threads.get().into());
    // As one of the pool, this thread need not sleep and be woken for each of the many short loops.
    rayon::ThreadPoolBuilder::new().num_threads(threads).use_current_thread().build_global()?;
    ctrlc::set_handler(|| output::abandon_and_exit(130))?;
    let console = Console::new(cli.quiet);
    match cli.command {
        Command::Init(args) => init::run(&args, &console),
        Command::Generate(args) => generate::run(&args, &console),
        Command::Search(args) => search::run(&args, &console),
        Command::Pin(args) => pin::run(&args, &console),
        Command::Zoom(args) => zoom::run(&args, &console),
        Command::Area(args) => area::run(&args, &console),
        Command::Join(args) => join::run(&args, &console),
        Command::Check(args) => check::run(&args, &console),
        Command::Render(args) => render::run(&args, &console),
        Command::Diff(args) => diff::run(&args, &console),
        Command::Export(args) => export::run(&args, &console),
        Command::Map(args) => map::run(&args, &console),
        Command::Play(args) => play::run(&args, &console),
        Command::Playtest(args) => playtest::run(&args, &console),
        Command::Cut(args) => cut::run(&args, &console),
        Command::Scene(args) => scene::run(&args, &console),
        Command::Edit(args) => edit::run(args, &console),
        Command::Completions(args) => {
            self_description::completions(&args, Cli::command(), &console)
        }
        Command::Man(args) => self_description::man(&args, Cli::command(), &console),
        Command::Schema(_) => self_description::schema(&console),
    }
}

/// Whether the reader of our output went away, as `head` does.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let mut causes = error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>());
    causes.any(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}

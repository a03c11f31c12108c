//! `thalweg play`: an area as a game, in real time on a terminal and line by line from a pipe.

use std::{
    io::{self, BufRead, IsTerminal},
    path::PathBuf,
    sync::{Mutex, PoisonError, mpsc},
    thread,
    time::{Duration, Instant, SystemTime},
};

use crate::{
    area::{At, Tint, Tinted},
    game::Session,
    seed::Seed,
};
use anyhow::Result;
use rustyline::{Config, DefaultEditor, ExternalPrinter, error::ReadlineError};
use serde::Serialize;

use super::{
    Console, Outcome,
    open_area::{locate, read_area, warn_of_breaches},
    paint::paint,
};

/// The column at which prose is wrapped.
const WIDTH: usize = 78;
/// How often the game catches up with the real clock.
const TICK: Duration = Duration::from_millis(100);

/// Play an area, with the rules of swimming, currents and bridges
///
/// On a terminal time runs for real. From a pipe it passes only in `wait SECONDS` and in actions
/// that take time, so a seed always gives the same game. Type `help` for the commands.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  thalweg play vale
  printf 'swim\\nwait 60\\n' | thalweg play vale --at 12,9 --seed 7 --json")]
pub struct Args {
    /// The area's folder
    area: PathBuf,

    /// The starting location [default: the area's start]
    #[arg(long, value_name = "X,Y[,Z]", allow_hyphen_values = true)]
    at: Option<At>,

    /// The random seed [default: 0 from a pipe, a new one on a terminal]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// Answer each line with one line of JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, console: &Console) -> Result<Outcome> {
    let area = read_area(&args.area, console)?.area;
    warn_of_breaches(&area, console);
    let start = locate(&area, args.at.unwrap_or(area.start))?;
    let is_live = io::stdin().is_terminal() && !args.json;
    let fresh_seed = || SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().subsec_micros().into();
    let seed = args.seed.unwrap_or_else(|| if is_live { fresh_seed() } else { 0 });
    let session = Session::new(&area, start, Seed(seed), (!args.json).then_some(WIDTH));
    if is_live {
        console.note(format_args!("Seed {seed}. Type `help` for the commands, `quit` to leave.\n"));
        play_live(session, console)?;
    } else {
        play_lines(session, args.json, console)?;
    }
    Ok(Outcome::Done)
}

#[derive(Serialize)]
struct Answer {
    at: [i32; 3],
    in_water: bool,
    life: i32,
    max_life: i32,
    ghost: bool,
    stamina: i32,
    seconds: f64,
    text: String,
}

impl Answer {
    fn new(session: &mut Session) -> Self {
        let text = session.take_text().to_string();
        let (game, player) = (session.game(), session.player());
        let At { x, y, z } = game.area()[player.position.location].at;
        Self {
            at: [x, y, z],
            in_water: player.position.in_water,
            life: player.life,
            max_life: player.max_life,
            ghost: !player.is_alive(),
            stamina: player.stamina,
            seconds: game.now().as_secs_f64(),
            text,
        }
    }
}

fn play_lines(mut session: Session, json: bool, console: &Console) -> Result<()> {
    let opening = session.take_text();
    if !json {
        console.print(paint(&opening))?;
    }
    for bytes in io::stdin().lock().split(b'\n') {
        let bytes = bytes?;
        let (line, _) = encoding_rs::UTF_8.decode_with_bom_removal(&bytes);
        session.enter(&line);
        session.finish_activity();
        if json {
            console.print(serde_json::to_string(&Answer::new(&mut session))?)?;
        } else if !line.trim().is_empty() {
            let mut turn = Tinted::new(Tint::Plain, format!("\n> {}", line.trim()));
            turn.push_line(session.take_text());
            console.print(paint(&turn))?;
        }
        if session.has_quit() {
            break;
        }
    }
    Ok(())
}

/// One thread reads lines while another passes time, and prints above the line being typed.
fn play_live(mut session: Session, console: &Console) -> Result<()> {
    let mut editor = DefaultEditor::with_config(Config::builder().auto_add_history(true).build())?;
    // A terminal that cannot edit lines has no such printer, and no line to keep whole.
    let mut printer = editor.create_external_printer().ok();
    console.print(paint(&session.take_text()))?;
    let session = Mutex::new(session);
    let session = || session.lock().unwrap_or_else(PoisonError::into_inner);
    thread::scope(|scope| {
        // Dropping these ends the other thread, also if it is waiting to print.
        let (mut editor, (_playing, ended)) = (editor, mpsc::channel::<()>());
        scope.spawn(move || -> Result<()> {
            let mut last_tick = Instant::now();
            while ended.recv_timeout(TICK) == Err(mpsc::RecvTimeoutError::Timeout) {
                let elapsed = last_tick.elapsed();
                last_tick += elapsed;
                session().pass(elapsed);
                let text = session().take_text();
                match &mut printer {
                    _ if text.is_empty() => {}
                    Some(printer) => printer.print(paint(&text) + "\n")?,
                    None => console.print(paint(&text))?,
                }
            }
            Ok(())
        });
        while !session().has_quit() {
            let line = match editor.readline("> ") {
                Err(ReadlineError::Interrupted | ReadlineError::Eof) => break,
                line => line?,
            };
            let mut session = session();
            line.lines().for_each(|line| session.enter(line));
            let text = session.take_text();
            if !text.is_empty() {
                console.print(paint(&text))?;
            }
        }
        Ok(())
    })
}

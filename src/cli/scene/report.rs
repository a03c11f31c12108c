//! How a run ended.

use std::io;

use crate::{
    formats::scene::trace,
    physics::{Simulation, Tally, text::excerpt},
};
use serde::Serialize;

use super::Console;

/// The most bodies that the table lists.
const ROWS: usize = 20;

#[derive(Serialize)]
struct Report<'a> {
    frames: u64,
    #[serde(flatten)]
    tally: Tally,
    last: trace::Record<'a>,
}

pub fn print(simulation: &Simulation, json: bool, console: &Console) -> io::Result<()> {
    let (frames, tally) = (simulation.frame(), simulation.tally());
    if json {
        return console.print_json(&Report { frames, tally, last: trace::Record::of(simulation) });
    }
    console.print(format_args!("{:.2} s   {}", simulation.time_s(), counts(tally)))?;
    let moving: Vec<_> = simulation.bodies().iter().filter(|b| b.settings().dynamic).collect();
    if !moving.is_empty() {
        console.print(format_args!("{:<16} {:>9} {:>9}  submerged  water", "body", "x", "y"))?;
    }
    for body in moving.iter().take(ROWS) {
        let (name, at) = (excerpt(&body.settings().name), body.position());
        let water =
            body.water().map_or("-".into(), |w| excerpt(&simulation.scene().waters[w].name));
        let share = 100.0 * body.submerged();
        console.print(format_args!(
            "{name:<16} {:>9.1} {:>9.1} {share:>8.1} %  {water}",
            at.x, at.y
        ))?;
    }
    if moving.len() > ROWS {
        console.print(format_args!("and {} more, which --json lists", moving.len() - ROWS))?;
    }
    Ok(())
}

/// The counts of a run, on one line.
pub fn counts(Tally { entries, exits, exhausted_breaths, goal_reached_s }: Tally) -> String {
    let goal = goal_reached_s.map_or(String::new(), |at| format!("   goal reached at {at:.2} s"));
    format!("entries {entries}   exits {exits}   out of breath {exhausted_breaths}{goal}")
}

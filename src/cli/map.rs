//! `thalweg map`: an area's world map or local map, as text.

use std::path::PathBuf;

use crate::area::{At, Tint, Tinted, text_map};
use anyhow::Result;
use serde_json::json;

use super::{
    Console, Outcome,
    open_area::{locate, read_area},
    paint::paint,
};

/// Print an area's world map, or the local map around a location
///
/// On the world map each character is a sector of 10×10 locations.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  thalweg map vale\n  thalweg map vale --at 12,9")]
pub struct Args {
    /// The area's folder
    area: PathBuf,

    /// Print the local map around this location
    #[arg(long, value_name = "X,Y[,Z]", allow_hyphen_values = true)]
    at: Option<At>,

    /// Print the map's lines as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, console: &Console) -> Result<Outcome> {
    let area = read_area(&args.area, console)?.area;
    let (title, map) = match args.at {
        Some(at) => {
            let viewer = locate(&area, at)?;
            (&*area[viewer].name, text_map::local(&area, viewer))
        }
        None => (&*area.name, text_map::world(&area)),
    };
    if args.json {
        let text = map.to_string();
        console.print_json(&json!({"name": title, "lines": Vec::from_iter(text.lines())}))?;
    } else {
        console.note(paint(&Tinted::new(Tint::Plain, title)));
        console.print(paint(&map))?;
    }
    Ok(Outcome::Done)
}

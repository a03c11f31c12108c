//! `thalweg map`: an area's world map, local map or map for players, as text.

use std::{num::NonZeroU32, path::PathBuf};

use crate::area::{At, Tint, Tinted, player_map, text_map};
use anyhow::Result;
use serde_json::json;

use super::{
    Console, Outcome,
    open_area::{locate, read_area},
    paint::paint,
};

/// Print an area's world map, its map for players, or the local map around a location
///
/// On the world map each character is a sector of 10×10 locations. The map for players has towns,
/// lakes, roads and river lines, at any scale.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  thalweg map vale\n  thalweg map vale --players\n  thalweg map vale --scale 2 --ascii\n  thalweg map vale --at 12,9"
)]
pub struct Args {
    /// The area's folder
    area: PathBuf,

    /// Print the local map around this location, or that part of the map for players
    #[arg(long, value_name = "X,Y[,Z]", allow_hyphen_values = true)]
    at: Option<At>,

    /// Print the map for players, at the finest scale that fits 78 columns
    #[arg(long)]
    players: bool,

    /// Print the map for players, with N×N locations in each square of two characters
    #[arg(long, value_name = "N")]
    scale: Option<NonZeroU32>,

    /// Print the map for players, at the finest scale that fits this many columns
    #[arg(long, value_name = "COLUMNS", conflicts_with_all = ["scale", "at"], value_parser = clap::value_parser!(u32).range(10..))]
    width: Option<u32>,

    /// Print the map for players, with ASCII symbols only
    #[arg(long)]
    ascii: bool,

    /// Print the map's lines as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, console: &Console) -> Result<Outcome> {
    let area = read_area(&args.area, console)?.area;
    let viewer = args.at.map(|at| locate(&area, at)).transpose()?;
    let title = viewer.map_or(&*area.name, |viewer| &area[viewer].name);
    let is_for_players = args.players || args.ascii || args.scale.is_some() || args.width.is_some();
    let map = match viewer {
        Some(viewer) if is_for_players => player_map::around(&area, area[viewer].at, args.scale),
        Some(viewer) => text_map::local(&area, viewer),
        None if is_for_players => {
            let columns = args.width.unwrap_or(player_map::USUAL_COLUMNS);
            let scale = args.scale.unwrap_or_else(|| player_map::scale_to_fit(&area, columns));
            player_map::whole(&area, scale)
        }
        None => text_map::world(&area),
    };
    let map = if args.ascii { player_map::in_ascii(&map) } else { map };
    if args.json {
        let text = map.to_string();
        console.print_json(&json!({"name": title, "lines": Vec::from_iter(text.lines())}))?;
    } else {
        console.note(paint(&Tinted::new(Tint::Plain, title)));
        console.print(paint(&map))?;
    }
    Ok(Outcome::Done)
}

//! `thalweg export`: a world, an area or a scene, written for another program.

mod neighbours;
mod options;
mod scene;

use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

use super::{
    Console, Outcome, memory,
    open_area::read_sound,
    open_world::{read_flat_world, read_world},
};
use crate::formats::export::{AreaFormat, Exported, WorldFormat};
use options::{Options, Target};

/// Write a world for a game engine, Tiled or a browser, an area for a MUD, or a scene
#[derive(clap::Args)]
#[command(after_help = "Examples:
  thalweg export world --to html -o viewer
  thalweg export world --to unity -o terrain --size 513 --tiles 2
  thalweg export vale --to hexagon -o vale-rooms --game-path /games/demo/areas/vale
  thalweg export west --to hexagon -o west-rooms --neighbour east
  thalweg export vale --to tbamud -o vale-tba
  thalweg export falls.scene --to tiled -o falls")]
pub struct Args {
    /// The world's or the area's folder, or the scene's file
    #[arg(value_name = "SOURCE")]
    folder: PathBuf,

    /// The program to write for
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    to: Format,

    /// The folder to write into
    #[arg(long, short, value_name = "DIR")]
    output: PathBuf,

    /// Replace files that you may have changed too, and keep each as NAME.edited-N
    #[arg(long)]
    force: bool,

    /// Print what was written as JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    options: Options,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// A world as 16-bit .raw terrain, with water, flow and splat maps
    Unity,
    /// A world as a 16-bit PNG landscape, with water, flow and weight maps
    Unreal,
    /// A world as .r16 and EXR for Terrain3D, with water, flow and weight maps
    Godot,
    /// A world as one .glb model
    Gltf,
    /// A world or an area as a tile map with its tileset, or a scene as a map of objects
    Tiled,
    /// A world as one web page to explore
    Html,
    /// An area as LPC rooms, with an importer
    Hexagon,
    /// An area as a Python package, with swimming and currents
    Evennia,
    /// An area as a map for the Mudlet client
    Mudlet,
    /// An area as a tbaMUD zone
    Tbamud,
    /// An area as a ROM 2.4 area file
    Rom,
    /// A scene as one JSON file
    Json,
}

pub fn run(args: &Args, console: &Console) -> Result<Outcome> {
    match args.options.target(args.to, &args.folder, console)? {
        Target::World(format) => export_world(&format, args, console)?,
        Target::Area(format) => export_area(&format, args, console)?,
        Target::Scene(format) => scene::run(format, args, console)?,
    }
    Ok(Outcome::Done)
}

fn export_world(format: &WorldFormat, args: &Args, console: &Console) -> Result<()> {
    let destination = format.claim(&args.output, args.force)?;
    let world = match format {
        WorldFormat::Html { .. } => read_world(&args.folder)?,
        _ => read_flat_world(&args.folder, "this export")?,
    };
    memory::admit_work(world.frame.size(), memory::Work::Export(format.memory_bytes(&world)?))?;
    let Exported { open, notes } = format.write(&world, destination)?;
    let open = open.display().to_string();
    if args.json {
        return Ok(console.print_json(&json!({"open": open, "notes": notes}))?);
    }
    notes.iter().for_each(|note| console.note(note));
    let is_note = matches!(format, WorldFormat::Engine(..));
    let hint = if is_note { ", which has the numbers for the importer" } else { "" };
    Ok(console.summary(format_args!("Wrote {open}{hint}."))?)
}

fn export_area(format: &AreaFormat, args: &Args, console: &Console) -> Result<()> {
    let destination = format.claim(&args.output, args.force)?;
    let area = read_sound(&args.folder, console)?;
    let Exported { open, notes } = format.write(&area, destination)?;
    let (rooms, open) = (area.locations().len(), open.display().to_string());
    if args.json {
        let report = json!({"rooms": rooms, "instructions": open, "notes": notes});
        return Ok(console.print_json(&report)?);
    }
    notes.iter().for_each(|note| console.note(note));
    Ok(console.summary(match format {
        AreaFormat::Tiled => format!("Wrote {open}."),
        _ => format!("Wrote {rooms} rooms. {open} says how to load them."),
    })?)
}

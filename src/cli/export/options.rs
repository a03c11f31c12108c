//! The options that only some formats take.

use std::path::Path;

use anyhow::{Result, bail, ensure};

use super::{Format, neighbours, scene::is_scene};
use crate::{
    area::{At, ParseError},
    cli::{Console, check_area::is_area},
    formats::export::{
        AreaFormat, Engine, EngineOptions, HexagonSettings, SceneFormat, WorldFormat,
    },
};

/// A format with its options.
pub enum Target {
    World(WorldFormat),
    Area(AreaFormat),
    Scene(SceneFormat),
}

#[derive(clap::Args)]
pub struct Options {
    /// The samples, vertices or tiles on the longer side [default: one per cell, up to 513 for gltf,
    /// 128 for tiled and 2048 for html]
    #[arg(long, value_name = "N", help_heading = "Worlds")]
    size: Option<usize>,

    /// unity, unreal, godot: split into this many tiles of --size (a little larger for unreal)
    #[arg(long, value_name = "N|WxH", value_parser = parse_tiles, help_heading = "Worlds")]
    tiles: Option<[usize; 2]>,

    /// unity, unreal, godot, gltf: engine metres per world metre [default: 1, or the
    /// nearest that the engine takes]
    #[arg(long, value_name = "FACTOR", value_parser = parse_scale, help_heading = "Worlds")]
    scale: Option<f64>,

    /// unity, unreal, godot: invert the flow map's green channel
    #[arg(long, help_heading = "Worlds")]
    flip_green: bool,

    /// hexagon: the area's folder in the MUD [default: /games/mygame/areas/NAME]
    #[arg(long, value_name = "PATH", help_heading = "Areas")]
    game_path: Option<String>,

    /// hexagon: the map to put the area on [default: the area's name]
    #[arg(long, value_name = "NAME", help_heading = "Areas")]
    map_name: Option<String>,

    /// hexagon: where 0,0,0 goes on that map, in multiples of 10 [default: 0,0,10]
    #[arg(long, value_name = "X,Y[,Z]", value_parser = parse_origin, allow_hyphen_values = true, help_heading = "Areas")]
    origin: Option<At>,

    /// hexagon: lead exits into this area, which is exported apart; repeat it for each [default
    /// path: beside this area's, named after DIR]
    #[arg(long, alias = "neighbor", value_name = "DIR[=PATH]", help_heading = "Areas")]
    neighbour: Vec<String>,

    /// tbamud, rom: the first room number [default: 34700 for tbamud, 11000 for rom]
    #[arg(long, value_name = "N", help_heading = "Areas")]
    first_vnum: Option<usize>,

    /// tbamud: keep diagonal exits, for a MUD with diagonal_dirs on
    #[arg(long, help_heading = "Areas")]
    diagonals: bool,
}

fn parse_tiles(text: &str) -> Result<[usize; 2], &'static str> {
    let (across, down) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    across.parse().ok().zip(down.parse().ok()).map(Into::into).ok_or("write 2, or 3x2")
}

fn parse_scale(text: &str) -> Result<f64, &'static str> {
    let scale = text.parse().ok().filter(|scale| (1e-6..=1e6).contains(scale));
    scale.ok_or("give a number from 0.000001 to 1000000")
}

/// Without a z, the surface goes one layer of sectors up, which leaves room for caves.
fn parse_origin(text: &str) -> Result<At, ParseError> {
    format!("{text},10").parse().or_else(|_| text.parse())
}

impl Options {
    /// `folder` is the one to export.
    pub fn target(&self, format: Format, folder: &Path, console: &Console) -> Result<Target> {
        self.refuse_unused(format)?;
        let Self { size: side, tiles, scale, flip_green, origin, first_vnum, diagonals, .. } =
            *self;
        let engine = |engine| {
            let options = EngineOptions { side, tiles, scale, flip_green };
            Target::World(WorldFormat::Engine(engine, options))
        };
        Ok(match format {
            Format::Json => Target::Scene(SceneFormat::Json),
            Format::Tiled if is_scene(folder) => {
                ensure!(side.is_none(), "--size is not for a scene, whose map has its own units");
                Target::Scene(SceneFormat::Tiled)
            }
            _ if is_scene(folder) && folder.extension().is_some_and(|it| it == "scene") => {
                bail!("{} is a scene: export it --to tiled or --to json", folder.display())
            }
            Format::Unity => engine(Engine::Unity),
            Format::Unreal => engine(Engine::Unreal),
            Format::Godot => engine(Engine::Godot),
            Format::Gltf => Target::World(WorldFormat::Gltf { side, scale: scale.unwrap_or(1.0) }),
            Format::Tiled if is_area(folder) => {
                ensure!(
                    side.is_none(),
                    "--size is only for a world: an area has a tile a location"
                );
                Target::Area(AreaFormat::Tiled)
            }
            Format::Tiled => Target::World(WorldFormat::Tiled { side }),
            Format::Html => Target::World(WorldFormat::Html { side, world_folder: folder.into() }),
            Format::Hexagon => {
                let (game_path, map_name) = (self.game_path.clone(), self.map_name.clone());
                let mut settings =
                    HexagonSettings { game_path, map_name, origin, neighbours: Vec::new() };
                neighbours::add(&mut settings, folder, &self.neighbour, console)?;
                Target::Area(AreaFormat::Hexagon(settings))
            }
            Format::Evennia => Target::Area(AreaFormat::Evennia),
            Format::Mudlet => Target::Area(AreaFormat::Mudlet),
            Format::Tbamud => Target::Area(AreaFormat::Tbamud { first_vnum, diagonals }),
            Format::Rom => Target::Area(AreaFormat::Rom { first_vnum }),
        })
    }

    fn refuse_unused(&self, format: Format) -> Result<()> {
        use Format::*;
        let options: [(&str, bool, &[Format]); 10] = [
            ("size", self.size.is_some(), &[Unity, Unreal, Godot, Gltf, Tiled, Html]),
            ("tiles", self.tiles.is_some(), &[Unity, Unreal, Godot]),
            ("scale", self.scale.is_some(), &[Unity, Unreal, Godot, Gltf]),
            ("flip-green", self.flip_green, &[Unity, Unreal, Godot]),
            ("game-path", self.game_path.is_some(), &[Hexagon]),
            ("map-name", self.map_name.is_some(), &[Hexagon]),
            ("origin", self.origin.is_some(), &[Hexagon]),
            ("neighbour", !self.neighbour.is_empty(), &[Hexagon]),
            ("first-vnum", self.first_vnum.is_some(), &[Tbamud, Rom]),
            ("diagonals", self.diagonals, &[Tbamud]),
        ];
        for (name, is_given, formats) in options {
            let listed = format!("{formats:?}").to_lowercase().replace(['[', ']'], "");
            ensure!(!is_given || formats.contains(&format), "--{name} is only for --to {listed}");
        }
        Ok(())
    }
}

//! Areas as a text game uses them: their laws, files and maps, the exports, and the game.

#[path = "../common/mod.rs"]
mod common;

mod area_file;
mod diku;
mod editing;
mod game;
mod generated;
mod hexagon;
mod laws;
mod maps;
mod other_exports;
mod player_map;
mod sketch;
mod tiled;

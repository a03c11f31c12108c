//! Cutting areas from worlds.

#[path = "../common/canal.rs"]
mod canal;
#[path = "../common/mod.rs"]
mod common;

mod command;
mod joining;
mod landscapes;
mod merging;
mod properties;
mod updating;
mod wide_rivers;
mod words;
mod worlds;

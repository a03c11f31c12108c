//! Worlds in other programs: each format decoded by its consumer's rules, and the commands for
//! CI, editors and shells.

#[path = "../common/canal.rs"]
mod canal;
#[path = "../common/mod.rs"]
mod common;
mod diff;
mod engines;
mod gltf;
mod names;
mod people;
mod setup;
mod tiled;
mod tiles;
mod viewer;
mod wide_rivers;
mod worlds;

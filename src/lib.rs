//! Landscapes whose water is right: terrain, runoff, lakes and rivers, and the maps, game areas and
//! 2D scenes that are made from the same water.
//!
//! | to | start at |
//! |---|---|
//! | make a world | [`world::World`], from a [`world::Config`] or [`formats::config`] |
//! | save or load one | [`formats::world_folder`] |
//! | read its layers, rivers and lakes | the fields of [`world::World`], which are [`grid`] and [`hydro`] types |
//! | make a finer world of a part of it | [`zoom`] |
//! | prove the water laws | [`hydro::laws`] |
//! | run the pipeline stage by stage | [`world::stages`] |
//! | run one stage on rasters of your own | [`terrain::generate`], [`climate::Climate::over`], [`hydro::run`] |
//! | draw it | [`render::world`] |
//! | build a text game's area, and play it | [`area::builder`], [`game`] |
//! | cut a 2D scene, and simulate it | [`cut`], [`physics`] |
//! | write for an engine or a MUD | [`formats::export`] |
//!
//! Only [`formats`] touches files. Work is spread over the current `rayon` pool, and the results do
//! not depend on its size.
//!
//! With `default-features = false` the crate makes worlds and areas in memory. The feature `formats`
//! adds [`formats`] and [`render`], `physics` adds [`physics`] and [`cut`], and `cli` adds the rest.
//!
//! # A world
//!
//! ```
//! use thalweg::{
//!     formats::{config::ConfigLayers, world_folder},
//!     hydro::{Cover, laws::Examiner},
//!     render::world::{Options, PictureSize, View, draw},
//!     world::World,
//! };
//!
//! let mut layers = ConfigLayers::default();
//! layers.preset("island")?;
//! layers.set("world.size=128")?;
//! let world = World::generate(layers.finish()?)?;
//!
//! let laws = Examiner::new(&world.frame, &world.elevation_m, &world.water, world.config.terms());
//! assert_eq!(laws.first_breach(), None);
//!
//! // Layers are indexed by column and row, from the north-west.
//! assert_eq!(world.water.cover[(0, 0)], Cover::Sea);
//! for (_, reach) in world.rivers.reaches() {
//!     let name = world.names.river(reach.river).unwrap_or("a stream");
//!     println!("{name} runs at {} m/s", reach.hydraulics.velocity_ms);
//! }
//!
//! let options = Options { size: PictureSize::LongerSide(400), ..Options::of(&world, View::Map) };
//! assert_eq!(draw(&world, &options)?.width(), 400);
//!
//! let folder = tempfile::tempdir()?;
//! world_folder::write(folder.path(), &world)?;
//! assert_eq!(world_folder::read(folder.path())?.lakes, world.lakes);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # The same water in games
//!
//! ```
//! use thalweg::{
//!     area::builder,
//!     cut::{Course, Spot},
//!     game::Session,
//!     physics::{Controls, Simulation, scene::{Scene, View}},
//!     seed::Seed,
//! };
//! # let mut config = thalweg::world::Config::default();
//! # config.world.size = Some("96".parse()?);
//! # let world = thalweg::world::World::generate(config)?;
//!
//! let area = builder::build(&world, &Default::default(), &Default::default())?.area;
//! let start = area.find(area.start).expect("a built area has its start");
//! let mut session = Session::new(&area, start, Seed(1), None);
//! session.enter("look");
//! assert!(session.take_text().to_string().contains(&*area[start].name));
//!
//! let course = Course::from_world(&world, &Spot::Best, 8)?;
//! let (scene, _warnings) = Scene::read(&course.scene(View::Side, course.swimmable_deepening()))?;
//! let mut simulation = Simulation::new(scene);
//! simulation.step(Controls::NONE);
//! assert!(simulation.player().is_some());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// Some of the crate's own helpers serve only the modules that a feature adds.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod allocator;
pub mod area;
#[cfg(feature = "cli")]
mod cli;
pub mod climate;
#[cfg(feature = "physics")]
pub mod cut;
#[cfg(feature = "formats")]
pub mod formats;
pub mod game;
pub mod grid;
pub mod hydro;
#[cfg(feature = "physics")]
pub mod physics;
#[cfg(feature = "formats")]
pub mod render;
pub mod seed;
pub mod terrain;
mod wording;
pub mod world;
pub mod zoom;

pub use allocator::Allocator;
#[cfg(feature = "cli")]
pub use cli::main as run_command_line;

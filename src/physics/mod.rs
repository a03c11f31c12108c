//! 2D water that floats, drags and splashes, and the bodies in it.
//!
//! [`text`] is the notation, and [`edit`] changes it. A [`Scene`](scene::Scene) is what a text
//! means, and a [`Simulation`] runs one, a frame at a time. Lengths are in scene units, with y up.
//!
//! ```
//! use thalweg::physics::{Controls, Simulation, scene::Scene};
//!
//! let (scene, _warnings) = Scene::read(
//!     "entity Pond { water_2d { size (600, 200, 0) } }
//!      entity Crate { transform { position (0, 200, 0) } body_2d { density 0.4 } }",
//! )?;
//! let mut simulation = Simulation::new(scene);
//! for _ in 0..600 {
//!     simulation.step(Controls::NONE);
//! }
//! assert!((simulation.bodies()[0].submerged() - 0.4).abs() < 0.001);
//! # Ok::<(), thalweg::physics::text::Problem>(())
//! ```

mod body;
mod bot;
mod box_index;
mod climbing;
mod contacts;
mod controls;
pub mod edit;
mod events;
mod motion;
mod polygon;
pub mod scene;
mod simulation;
pub mod text;
mod water;

pub use body::Body;
pub use bot::Bot;
pub(crate) use box_index::BoxIndex;
pub use controls::{Controls, Replay};
pub use events::{Crossing, Event, EventKind, Tally};
pub use glam::{Vec2, Vec3};
pub use polygon::{Bounds, Polygon};
pub use simulation::Simulation;
pub(crate) use water::wave;
pub use water::{Column, Droplet, DropletKind, MAX_DROPLETS, Region, Surface};

/// Frames in a second. Controls are read, and events reported, once a frame.
pub const FRAMES_PER_SECOND: u32 = 60;

/// The longest run that the command line and replays take: an hour.
pub(crate) const MAX_FRAMES: u64 = 3600 * FRAMES_PER_SECOND as u64;

const TICKS_PER_FRAME: u32 = 2;
const TICK_S: f32 = 1.0 / (FRAMES_PER_SECOND * TICKS_PER_FRAME) as f32;

/// The share of a difference that is left after one tick of decay at `rate` a second.
fn decay_factor(rate: f32) -> f32 {
    libm::expf(-rate * TICK_S)
}

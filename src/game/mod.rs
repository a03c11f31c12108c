//! The rules of water in a text game: swimming, drift, rocks, flotsam, ghosts and bridges.
//!
//! A [`Game`] takes [`Command`]s and gives [`Event`]s. It has no I/O, draws all chance from its
//! seed, and keeps its own clock, which moves only when told to. A [`Session`] puts words on both
//! ends.

mod clock;
mod command;
mod event;
mod ids;
mod living;
pub mod odds;
pub mod path;
pub mod playtest;
mod rules;
mod session;
mod state;
mod thing;

pub use command::{Command, Refusal};
pub use event::{Event, Happening, Harm, Motion};
pub use ids::{LivingId, ThingId};
pub use living::{Activity, Living, Role, Skill, Vitality};
pub use session::Session;
pub use state::Game;
pub use thing::{Place, Thing};

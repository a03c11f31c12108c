//! What a designer does with an area after it is cut: comparing it with another, placing and
//! removing features, and carrying edits over to a new cut.
//!
//! ```
//! use thalweg::area::{builder, editing};
//! use thalweg::world::{Config, World};
//!
//! let mut config = Config::default();
//! config.world.size = Some("96".parse()?);
//! let world = World::generate(config)?;
//! let cut = |seed| {
//!     let settings = builder::Settings { seed: Some(seed), ..Default::default() };
//!     builder::build(&world, &settings, &Default::default()).map(|built| built.area)
//! };
//! let (as_cut, new_cut) = (cut(1)?, cut(2)?);
//! let mut edited = as_cut.clone();
//! edited.name = "The Marches".into();
//! assert_eq!(editing::merge(&as_cut, &edited, &new_cut)?.area.name, "The Marches");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod changes;
mod conflicts;
mod crossings;
mod features;
mod mend;
mod merge;
mod things;
mod towns;

use super::{
    Area, At, Heading, Kind, Location, LocationId, Water, Way,
    laws::{self, Breach, Law},
};
pub use changes::{Change, Field, changes};
pub use conflicts::{Conflict, Resolution};
pub use features::{Feature, Placement, place, remove};
pub use merge::{Merged, merge};

/// Why an area was not changed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum EditError {
    /// The place does not suit what was asked for.
    #[error("{at} {cause}")]
    Unsuitable {
        /// The place.
        at: At,
        /// What is wrong with it, and what would do.
        cause: String,
    },
    /// The change would break a law that held.
    #[error("that would break the law \"{law}\": {} {}", breach.at, breach.problem)]
    Unlawful {
        /// The law.
        law: Law,
        /// One of the places where it would be broken.
        breach: Breach,
    },
}

fn unsuitable(at: At, cause: impl Into<String>) -> EditError {
    EditError::Unsuitable { at, cause: cause.into() }
}

/// The changed area, unless it breaks a law more often than the area did before.
fn lawful(before: &Area, after: Area) -> Result<Area, EditError> {
    for (old, new) in laws::check(before, None).into_iter().zip(laws::check(&after, None)) {
        if new.breaches > old.breaches {
            let fresh = new.examples.iter().find(|breach| !old.examples.contains(breach));
            let breach = fresh.unwrap_or(&new.examples[0]).clone();
            return Err(EditError::Unlawful { law: new.law, breach });
        }
    }
    Ok(after)
}

fn location_at(area: &Area, at: At) -> Option<&Location> {
    area.find(at).map(|id| &area[id])
}

/// Opens, changes or closes an exit at both of its ends.
fn link(area: &mut Area, id: LocationId, heading: Heading, way: Option<Way>) {
    let other = area.neighbour(id, heading);
    area.edit(id, |location| location.exits.set(heading, way.filter(|_| other.is_some())));
    if let Some(other) = other {
        area.edit(other, |location| location.exits.set(heading.opposite(), way));
    }
}

fn is_bridge(location: &Location) -> bool {
    matches!(location.kind, Kind::Bridge { .. })
}

/// The same kind of location with other water. A dry one stays as it is.
fn with_water(mut kind: Kind, new: Water) -> Kind {
    if let Kind::Water(water) | Kind::Bridge { water, .. } = &mut kind {
        *water = new;
    }
    kind
}

/// The location nearest to some coordinates of those that fit.
fn nearest(area: &Area, to: At, fits: &dyn Fn(&Location) -> bool) -> Option<At> {
    let fitting = area.locations().iter().filter(|location| fits(location));
    fitting.map(|location| location.at).min_by_key(|at| remoteness(*at, to))
}

/// Orders places by their distance from one, with those on its own level first.
fn remoteness(at: At, from: At) -> (u32, u64) {
    let square = |a: i32, b: i32| u64::from(a.abs_diff(b)).pow(2);
    (at.z.abs_diff(from.z), square(at.x, from.x) + square(at.y, from.y))
}

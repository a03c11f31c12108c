//! Items in play.

use std::collections::BTreeSet;

use super::{LivingId, ThingId};
use crate::area::{Item, Position};

/// Where a thing is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// On the ground, on a deck or in the water.
    Lying(Position),
    /// Held by a living.
    Held(LivingId),
    /// Worn by a living.
    Worn(LivingId),
    /// In a container, which may itself be lost.
    Inside(ThingId),
    /// Destroyed by a river.
    Lost,
}

/// An item, and where it is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Thing {
    /// What it is. The list of a container is empty here: see [`Thing::contents`].
    pub item: Item,
    /// Where it is.
    pub place: Place,
    /// What it holds.
    pub contents: BTreeSet<ThingId>,
}

impl Thing {
    /// Whether things can be put into it.
    pub(crate) const fn is_container(&self) -> bool {
        self.item.contents.is_some()
    }
}

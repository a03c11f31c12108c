//! The items and creatures that an area starts with.

use super::{At, keyword::keywords};

/// Something, and the location where it starts. On a bridge that is the deck, except for a fish.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Placed<T> {
    /// The location.
    pub at: At,
    /// The item or creature.
    pub what: T,
}

/// A thing that can be picked up.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Item {
    /// With no article, as in "leather satchel".
    pub name: String,
    /// What a closer look shows.
    pub description: String,
    /// Without its contents. A new character can carry 50.
    pub weight_kg: u16,
    /// Whether it is one of a kind, which a river never destroys.
    pub unique: bool,
    /// For something that can be worn: its penalty to skills, 0 for clothes and about 5 for mail.
    pub armour: Option<u8>,
    /// For money: how much.
    pub coins: u32,
    /// For a container: what it holds.
    pub contents: Option<Vec<Item>>,
}

impl Item {
    /// An ordinary item.
    pub fn new(name: &str, description: &str, weight_kg: u16) -> Self {
        Self { name: name.into(), description: description.into(), weight_kg, ..Self::default() }
    }
}

/// A creature that the game moves.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Npc {
    /// With no article, as in "grey heron".
    pub name: String,
    /// What a closer look shows.
    pub description: String,
    /// Where it can go.
    pub habitat: Habitat,
    /// Its life when unhurt. A new character has 100.
    pub life: u16,
    /// Whether it attacks a player within reach.
    pub aggressive: bool,
    /// Whether it strolls about.
    pub wanders: bool,
}

impl Npc {
    /// The life of a creature that states none.
    pub(crate) const USUAL_LIFE: u16 = 20;

    /// A peaceful creature that wanders.
    pub fn new(name: &str, description: &str, habitat: Habitat) -> Self {
        Self {
            name: name.into(),
            description: description.into(),
            habitat,
            life: Self::USUAL_LIFE,
            aggressive: false,
            wanders: true,
        }
    }
}

keywords! {
    /// Where a creature can go.
    Habitat {
        /// keeps out of the water.
        Land = "land",
        /// starts on land, and swims.
        Amphibious = "amphibious",
        /// is a fish: it starts in the water, and never leaves it.
        Water = "water",
    }
}

//! Players and creatures.

use std::collections::BTreeSet;

use super::{LivingId, ThingId, path::Gait};
use crate::area::{Habitat, Heading, Npc, Position};

/// Whether a living is played, or moved by the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Swims by skill, drifts, and leaves a ghost.
    Player,
    /// Never drifts.
    Npc {
        /// Where it can go.
        habitat: Habitat,
        /// Whether it attacks a player within reach.
        aggressive: bool,
    },
}

/// Alive or not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Vitality {
    /// Alive, down to 0 life.
    Alive,
    /// A dead player.
    Ghost,
    /// A dead creature, which is no longer anywhere.
    Gone,
}

/// What is learnt at the water.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Skill {
    /// Learnt on a coast or in the water.
    Swim,
    /// Learnt under a bridge.
    Climb,
}

impl Skill {
    /// The ability of a novice, out of 100.
    pub const NOVICE: u8 = 10;

    /// Its name, which is also its command.
    pub const fn word(self) -> &'static str {
        match self {
            Self::Swim => "swim",
            Self::Climb => "climb",
        }
    }
}

/// Something that takes time.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Activity {
    /// Climbing onto a bridge.
    Climbing,
    /// On a journey, with these steps left, the next one last.
    Travelling(Vec<Heading>),
}

/// A player or a creature.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Living {
    /// With no article.
    pub name: String,
    /// What a closer look shows.
    pub description: String,
    /// Player or creature.
    pub role: Role,
    /// Where it is.
    pub position: Position,
    /// Alive, a ghost, or gone.
    pub vitality: Vitality,
    /// It dies when this falls below 0.
    pub life: i32,
    /// Its life when unhurt.
    pub max_life: i32,
    /// What strokes and climbs use up.
    pub stamina: i32,
    /// What it holds or wears.
    pub belongings: BTreeSet<ThingId>,
    /// Whom it is fighting.
    pub foe: Option<LivingId>,
    /// What it is busy with.
    pub activity: Option<Activity>,
    /// Whether it rides.
    pub mounted: bool,
    /// The ability in each skill, once learnt.
    pub(super) abilities: [Option<u8>; 2],
    /// How often each skill has been used.
    pub(super) uses: [u64; 2],
}

impl Living {
    /// A new character's life.
    pub const PLAYER_LIFE: i32 = 100;
    /// Stamina when rested.
    pub const MAX_STAMINA: i32 = 100;
    /// The most that anyone can carry.
    pub const CAPACITY_KG: u64 = 50;

    pub(super) fn player(name: &str, position: Position) -> Self {
        Self {
            name: name.into(),
            description: String::new(),
            role: Role::Player,
            position,
            vitality: Vitality::Alive,
            life: Self::PLAYER_LIFE,
            max_life: Self::PLAYER_LIFE,
            stamina: Self::MAX_STAMINA,
            belongings: BTreeSet::new(),
            foe: None,
            activity: None,
            mounted: false,
            abilities: [None; 2],
            uses: [0; 2],
        }
    }

    pub(super) fn npc(npc: &Npc, position: Position) -> Self {
        Self {
            description: npc.description.clone(),
            role: Role::Npc { habitat: npc.habitat, aggressive: npc.aggressive },
            life: npc.life.into(),
            max_life: npc.life.into(),
            ..Self::player(&npc.name, position)
        }
    }

    /// Its ability from 1 to 100, if it has learnt the skill.
    pub const fn ability(&self, skill: Skill) -> Option<u8> {
        self.abilities[skill as usize]
    }

    /// Whether it is neither a ghost nor gone.
    pub fn is_alive(&self) -> bool {
        self.vitality == Vitality::Alive
    }

    /// The exits that it takes without the swim skill.
    pub(crate) fn gait(&self) -> Gait {
        match self.role {
            Role::Player if self.is_alive() => Gait::Walker,
            Role::Npc { habitat: Habitat::Land, .. } => Gait::Walker,
            Role::Player | Role::Npc { habitat: Habitat::Amphibious, .. } => Gait::Swimmer,
            Role::Npc { habitat: Habitat::Water, .. } => Gait::Fish,
        }
    }
}

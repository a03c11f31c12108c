//! One location: what it is, its water and its exits.

use std::fmt;

use super::{At, Heading, Keyword, keyword::keywords};

/// A room of a text game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    /// Where it is.
    pub at: At,
    /// Land, coast, water or bridge.
    pub kind: Kind,
    /// What covers it.
    pub terrain: Terrain,
    /// Its title.
    pub name: Box<str>,
    /// What a player sees there.
    pub description: Box<str>,
    /// The ways out.
    pub exits: Exits,
}

impl Location {
    /// The direction in which its water leaves.
    pub fn current(&self) -> Option<Heading> {
        self.kind.water()?.current
    }

    /// Whether a swimmer may leave by this heading: it is swum, and no current forbids it.
    pub(crate) fn may_swim(&self, heading: Heading) -> bool {
        let blocks = |water: Water| {
            water.upstream == Upstream::Block && water.current.is_some_and(|only| only != heading)
        };
        self.exits.get(heading) == Some(Way::Swim) && !self.kind.water().is_some_and(blocks)
    }
}

/// How a location stands to the water.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Dry, with no way into the water.
    Land,
    /// Dry, beside water.
    Coast(Coast),
    /// Entered and left only by swimming.
    Water(Water),
    /// A deck, with water under it.
    Bridge {
        /// The water under the deck.
        water: Water,
        /// Whether the deck is low enough to climb to, and to fight from.
        reachable: bool,
        /// Whether the deck is a ford. That changes only its wording.
        ford: bool,
    },
}

impl Kind {
    /// The water of a water location or under a bridge.
    pub const fn water(self) -> Option<Water> {
        match self {
            Self::Water(water) | Self::Bridge { water, .. } => Some(water),
            Self::Land | Self::Coast(_) => None,
        }
    }

    /// Whether one can be in the water here.
    pub const fn is_wet(self) -> bool {
        self.water().is_some()
    }

    /// Whether one can stand here.
    pub const fn has_footing(self) -> bool {
        !matches!(self, Self::Water(_))
    }

    /// Its word in an area file.
    pub const fn word(self) -> &'static str {
        match self {
            Self::Land => "land",
            Self::Coast(_) => "coast",
            Self::Water(_) => "water",
            Self::Bridge { .. } => "bridge",
        }
    }
}

/// How a location's water moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Water {
    /// The exit by which the water leaves.
    pub current: Option<Heading>,
    /// From 0, still, to 3, rapids.
    pub strength: u8,
    /// How it treats a swimmer who goes against it.
    pub upstream: Upstream,
    /// Shallow or deep.
    pub depth: Depth,
    /// The exit by which swimmers are carried off, where that is not the current's.
    pub swept_to: Option<Heading>,
}

impl Water {
    /// The strength of rapids.
    pub const MAX_STRENGTH: u8 = 3;

    /// Water with no current.
    pub const fn still(depth: Depth) -> Self {
        Self { current: None, strength: 0, upstream: Upstream::Free, depth, swept_to: None }
    }

    /// Water that leaves by `current`.
    pub const fn flowing(current: Heading, strength: u8, upstream: Upstream, depth: Depth) -> Self {
        Self { current: Some(current), strength, upstream, depth, swept_to: None }
    }

    /// The exit by which swimmers are carried off.
    pub(crate) fn swept(self) -> Option<Heading> {
        self.swept_to.or(self.current)
    }
}

/// How deep water is. Files give it as its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Depth {
    /// 1
    Shallow = 1,
    /// 2: harder to swim.
    Deep = 2,
}

keywords! {
    /// What swimming against a current is like.
    Upstream {
        Free = "free",
        /// is a stiff penalty straight against it.
        Hard = "hard",
        /// leaves only the current's exit open.
        Block = "block",
    }
}

keywords! {
    /// The sort of shore.
    Coast {
        Bank = "bank",
        Beach = "beach",
        Cliff = "cliff",
        Port = "port",
    }
}

keywords! {
    /// How an exit is taken.
    Way {
        Walk = "walk",
        /// is walked, and drawn on the world map.
        Road = "road",
        Swim = "swim",
        /// is a deck with no road.
        Bridge = "bridge",
    }
}

/// The way out in each direction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Exits([Option<Way>; 10]);

impl Exits {
    /// The exit in one direction.
    pub const fn get(&self, heading: Heading) -> Option<Way> {
        self.0[heading as usize]
    }

    /// Opens, changes or closes an exit, on this side only.
    pub const fn set(&mut self, heading: Heading, way: Option<Way>) {
        self.0[heading as usize] = way;
    }

    /// The exits, clockwise from north.
    pub fn iter(&self) -> impl Iterator<Item = (Heading, Way)> + use<> {
        Heading::ALL.iter().zip(self.0).filter_map(|(&heading, way)| Some((heading, way?)))
    }
}

impl FromIterator<(Heading, Way)> for Exits {
    fn from_iter<I: IntoIterator<Item = (Heading, Way)>>(ways: I) -> Self {
        let mut exits = Self::default();
        ways.into_iter().for_each(|(heading, way)| exits.set(heading, Some(way)));
        exits
    }
}

/// What covers a location. It colours maps and exports, and has no part in the rules.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[expect(missing_docs, reason = "each is its own word")]
pub enum Terrain {
    City,
    Ruins,
    Farm,
    Mountain,
    Glacier,
    Hills,
    Forest,
    Taiga,
    Jungle,
    Swamp,
    Desert,
    Tundra,
    Plains,
    Cave,
    River,
    Lake,
    Sea,
    /// A designer's own word.
    Other(Box<str>),
}

const TERRAINS: [(Terrain, &str); 17] = [
    (Terrain::City, "city"),
    (Terrain::Ruins, "ruins"),
    (Terrain::Farm, "farm"),
    (Terrain::Mountain, "mountain"),
    (Terrain::Glacier, "glacier"),
    (Terrain::Hills, "hills"),
    (Terrain::Forest, "forest"),
    (Terrain::Taiga, "taiga"),
    (Terrain::Jungle, "jungle"),
    (Terrain::Swamp, "swamp"),
    (Terrain::Desert, "desert"),
    (Terrain::Tundra, "tundra"),
    (Terrain::Plains, "plains"),
    (Terrain::Cave, "cave"),
    (Terrain::River, "river"),
    (Terrain::Lake, "lake"),
    (Terrain::Sea, "sea"),
];

impl Terrain {
    /// The terrain with this word, in any letter case.
    pub fn from_word(word: &str) -> Self {
        let known = TERRAINS.iter().find(|(_, known)| known.eq_ignore_ascii_case(word.trim()));
        known.map_or_else(|| Self::Other(word.into()), |(terrain, _)| terrain.clone())
    }

    /// The words of the terrains that maps know.
    pub(super) fn words() -> impl Iterator<Item = &'static str> {
        TERRAINS.into_iter().map(|(_, word)| word)
    }

    /// Its word in an area file.
    pub fn word(&self) -> &str {
        match self {
            Self::Other(word) => word,
            _ => TERRAINS.iter().find(|(terrain, _)| terrain == self).map_or("", |(_, word)| word),
        }
    }
}

impl fmt::Display for Terrain {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.word())
    }
}

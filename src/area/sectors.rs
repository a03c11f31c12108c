//! Sectors: 10×10 surface locations as one character of the world map.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
    str::FromStr,
};

use super::{Area, At, Exit, Heading, Location, LocationId, Terrain, Tint, Way};

/// The locations along a sector's side.
pub const SECTOR_SIDE: i32 = 10;

/// A sector with more ruined locations than this shows as ruins.
const FEW_RUINS: usize = 5;

/// A sector's coordinates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SectorAt {
    /// Grows to the east.
    pub x: i32,
    /// Grows to the north.
    pub y: i32,
}

impl At {
    /// The sector that holds these coordinates, or lies over them.
    pub const fn sector(self) -> SectorAt {
        SectorAt { x: self.x.div_euclid(SECTOR_SIDE), y: self.y.div_euclid(SECTOR_SIDE) }
    }

    /// The heading of the sector that a step enters, if it leaves this one. It is diagonal only
    /// for a step through a corner.
    pub(crate) fn border_crossed(self, heading: Heading) -> Option<Heading> {
        let (here, there) = (self.sector(), self.step(heading).sector());
        At::new(here.x, here.y, 0).towards(At::new(there.x, there.y, 0))
    }
}

/// The borders of a sector that a line crosses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Arms(u8);

impl Arms {
    const NORTH_SOUTH: u8 = 0b1100;
    const EAST_WEST: u8 = 0b0011;
    const BORDERS: [Heading; 4] = [Heading::North, Heading::East, Heading::South, Heading::West];

    const fn bit(border: Heading) -> u8 {
        match border {
            Heading::North => 8,
            Heading::South => 4,
            Heading::East => 2,
            Heading::West => 1,
            _ => 0,
        }
    }

    /// Whether the line crosses this border.
    pub const fn has(self, border: Heading) -> bool {
        self.0 & Self::bit(border) != 0
    }

    /// Whether the line crosses no border.
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub(super) const fn add(&mut self, border: Heading) {
        self.0 |= Self::bit(border);
    }

    fn glyph(self, by_mask: &str) -> char {
        by_mask.chars().nth(self.0.into()).unwrap_or(' ')
    }

    /// The glyph of a road with these arms.
    pub(super) fn road_glyph(self) -> char {
        self.glyph(" ╴╶─╷┐┌┬╵┘└┴│┤├┼")
    }

    /// The glyph of a river with these arms, where a road has the arms `road`.
    pub(crate) fn river_glyph(self, road: Self) -> char {
        let crosses = |along: u8, across: u8| {
            self.0 != 0 && self.0 & !along == 0 && road.0 & across == across
        };
        if crosses(Self::NORTH_SOUTH, Self::EAST_WEST) {
            '╫'
        } else if crosses(Self::EAST_WEST, Self::NORTH_SOUTH) {
            '╪'
        } else {
            self.glyph("°═══║╗╔╦║╝╚╩║╣╠╬")
        }
    }
}

/// As letters of `nesw`.
impl fmt::Display for Arms {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut crossed = Self::BORDERS.into_iter().filter(|&border| self.has(border));
        crossed.try_for_each(|border| f.write_str(border.abbreviation()))
    }
}

impl FromStr for Arms {
    type Err = super::ParseError;

    fn from_str(letters: &str) -> Result<Self, Self::Err> {
        let mut arms = Self::default();
        for letter in letters.chars() {
            let index = "nesw".find(letter.to_ascii_lowercase());
            let index = index.ok_or_else(|| super::ParseError::Arms(letters.into()))?;
            arms.add(Self::BORDERS[index]);
        }
        Ok(arms)
    }
}

/// One character of the world map.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sector {
    /// Where it is.
    pub at: SectorAt,
    /// Its commonest terrain, rivers aside.
    pub terrain: Terrain,
    /// The borders that flowing water crosses.
    pub river: Arms,
    /// The borders that a road crosses.
    pub road: Arms,
    /// Its character.
    pub glyph: char,
}

impl Sector {
    /// The colour of its glyph.
    pub(crate) fn tint(&self) -> Tint {
        match self.glyph {
            '╫' | '╪' => Tint::Plain,
            '▓' => Tint::Red,
            '═'..='╬' | '°' => Tint::Blue,
            glyph if glyph == self.terrain.glyph().0 => self.terrain.glyph().1,
            _ => Tint::Plain,
        }
    }
}

impl Terrain {
    /// Its character on the world map, and the colour.
    pub const fn glyph(&self) -> (char, Tint) {
        match self {
            Self::City => ('▓', Tint::Red),
            Self::Ruins => ('π', Tint::Dim),
            Self::Farm => ('≡', Tint::Yellow),
            Self::Mountain => ('▲', Tint::Plain),
            Self::Glacier => ('*', Tint::Bold),
            Self::Hills => ('∩', Tint::Yellow),
            Self::Forest => ('♣', Tint::Green),
            Self::Taiga => ('↑', Tint::Green),
            Self::Jungle => ('♠', Tint::Green),
            Self::Swamp => ('"', Tint::Green),
            Self::Desert => (':', Tint::Yellow),
            Self::Tundra => (',', Tint::Dim),
            Self::Plains => ('.', Tint::Green),
            Self::Cave => ('Ω', Tint::Dim),
            Self::River => ('°', Tint::Blue),
            Self::Lake => ('o', Tint::Blue),
            Self::Sea => ('~', Tint::Cyan),
            Self::Other(_) => ('?', Tint::Dim),
        }
    }
}

/// What a sector holds, counted location by location.
#[derive(Default)]
struct SectorCounts<'a> {
    terrains: BTreeMap<&'a Terrain, usize>,
    river: Arms,
    road: Arms,
}

impl SectorCounts<'_> {
    fn into_sector(self, at: SectorAt, has_current: bool) -> Sector {
        let count = |terrain| self.terrains.get(&terrain).copied().unwrap_or(0);
        // Of equal counts the last is kept: in reverse, the terrain declared first.
        let land = self.terrains.iter().rev().filter(|(terrain, _)| ***terrain != Terrain::River);
        let commonest = land.max_by_key(|(_, count)| **count);
        let terrain = commonest.map_or(Terrain::River, |(&terrain, _)| terrain.clone());
        // A river that only ends here, in a lake or the sea, is drawn up to the border.
        let glyph = if has_current && !self.river.is_empty() {
            self.river.river_glyph(self.road)
        } else if count(Terrain::City) > 0 {
            Terrain::City.glyph().0
        } else if count(Terrain::Ruins) > FEW_RUINS {
            Terrain::Ruins.glyph().0
        } else if !self.road.is_empty() {
            self.road.road_glyph()
        } else {
            terrain.glyph().0
        };
        Sector { at, terrain, river: self.river, road: self.road, glyph }
    }
}

impl Area {
    /// Every sector that holds a surface location, ordered by x and then y.
    pub fn sectors(&self) -> Vec<Sector> {
        let mut sectors: BTreeMap<SectorAt, SectorCounts> = BTreeMap::new();
        for (id, location) in self.iter().filter(|(_, location)| location.at.z == 0) {
            let here = location.at.sector();
            *sectors.entry(here).or_default().terrains.entry(&location.terrain).or_default() += 1;
            for exit in self.exits(id) {
                let is_river = self.is_river_line(id, exit);
                if !is_river && exit.way != Way::Road {
                    continue;
                }
                let Some(border) = location.at.border_crossed(exit.heading) else { continue };
                let there = self[exit.to].at.sector();
                for (at, border) in [(here, border), (there, border.opposite())] {
                    let counts = sectors.entry(at).or_default();
                    if is_river { counts.river.add(border) } else { counts.road.add(border) }
                }
            }
        }
        let flowing = self.flowing_sectors();
        sectors.into_iter().map(|(at, it)| it.into_sector(at, flowing.contains(&at))).collect()
    }

    /// The sectors with a current on the surface. Only they show a river.
    pub(crate) fn flowing_sectors(&self) -> BTreeSet<SectorAt> {
        let flowing = self.locations().iter().filter(|it| it.at.z == 0 && it.current().is_some());
        flowing.map(|location| location.at.sector()).collect()
    }

    /// Whether an exit is part of a river: swum, from flowing water, and along a current or into
    /// still water.
    fn is_river_line(&self, id: LocationId, exit: Exit) -> bool {
        let (from, to): (&Location, &Location) = (&self[id], &self[exit.to]);
        let Some(current) = from.current() else { return false };
        let along = current == exit.heading
            || to.current().is_none_or(|current| current == exit.heading.opposite());
        exit.way == Way::Swim && to.kind.is_wet() && along
    }

    /// Whether Hexagon's world map would draw a river arm for this exit where there is none.
    pub(crate) fn is_false_arm(&self, id: LocationId, exit: Exit) -> bool {
        let from = &self[id];
        let is_drawn = exit.way == Way::Swim && from.at.z == 0 && from.current().is_some();
        let is_false = |border: Heading| border.is_diagonal() || !self.is_river_line(id, exit);
        is_drawn && from.at.border_crossed(exit.heading).is_some_and(is_false)
    }
}

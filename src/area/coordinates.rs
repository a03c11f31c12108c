//! Where a location is, and the ten ways out of it.

use std::{fmt, str::FromStr};

use serde::{Serialize, Serializer};

use super::{Keyword, keyword::keywords};
use crate::seed::Seed;

/// A location's coordinates. Unlike the rows of a raster, `y` grows to the north.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct At {
    /// Grows to the east, from 0.
    pub x: i32,
    /// Grows to the north, from 0.
    pub y: i32,
    /// 0 on the surface, negative underground.
    pub z: i32,
}

impl At {
    /// The largest coordinate on any axis.
    pub(crate) const LIMIT: i32 = 999_999;

    /// These coordinates.
    pub const fn new(x: i32, y: i32, z: i32) -> Self {
        Self { x, y, z }
    }

    /// The coordinates, or why an area cannot hold them.
    pub(crate) fn checked(self) -> Result<Self, ParseError> {
        let limit = Self::LIMIT;
        let level = 0..=limit;
        let fits = level.contains(&self.x)
            && level.contains(&self.y)
            && (-limit..=limit).contains(&self.z);
        fits.then_some(self).ok_or(ParseError::OutOfRange(self))
    }

    /// The adjacent coordinates.
    pub const fn step(self, heading: Heading) -> Self {
        let (x, y, z) = heading.offset();
        Self::new(self.x + x, self.y + y, self.z + z)
    }

    /// The fewest exits that could lead to `other`.
    pub fn steps_to(self, other: Self) -> u32 {
        self.x.abs_diff(other.x).max(self.y.abs_diff(other.y)) + self.z.abs_diff(other.z)
    }

    /// The heading of `other`, if it is adjacent.
    pub fn towards(self, other: Self) -> Option<Heading> {
        Heading::ALL.iter().copied().find(|&heading| self.step(heading) == other)
    }
}

impl Seed {
    /// An independent seed for one location.
    pub(crate) fn at(self, At { x, y, z }: At) -> Self {
        self.nth(x as u64).nth(y as u64).nth(z as u64)
    }
}

impl fmt::Display for At {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "[{}, {}, {}]", self.x, self.y, self.z)
    }
}

/// Writes `[x, y, z]`.
impl Serialize for At {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        [self.x, self.y, self.z].serialize(out)
    }
}

/// Why a text does not name a place, a size or a sector's borders.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum ParseError {
    #[error("coordinates are X,Y or X,Y,Z in whole numbers, such as 12,9")]
    Coordinates,
    #[error("{0} is out of range: x and y run from 0, and z from -{limit}, to {limit}", limit = At::LIMIT)]
    OutOfRange(At),
    #[error("write one number, or width and height as in 80x50, of 2 to 32768 locations")]
    Extent,
    #[error("{0:?} is not made of n, e, s and w")]
    Arms(String),
}

/// Reads `X,Y` or `X,Y,Z`, also with spaces or as it is displayed.
impl FromStr for At {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let parts = text.split([',', ' ', '[', ']']).filter(|part| !part.is_empty());
        match parts.map(str::parse).collect::<Result<Vec<i32>, _>>().as_deref() {
            Ok(&[x, y]) => Self::new(x, y, 0).checked(),
            Ok(&[x, y, z]) => Self::new(x, y, z).checked(),
            _ => Err(ParseError::Coordinates),
        }
    }
}

keywords! {
    /// The direction of an exit: clockwise from north, then up and down.
    Heading {
        North = "north",
        Northeast = "northeast",
        East = "east",
        Southeast = "southeast",
        South = "south",
        Southwest = "southwest",
        West = "west",
        Northwest = "northwest",
        Up = "up",
        Down = "down",
    }
}

impl Heading {
    /// The eight level headings.
    pub const COMPASS: &'static [Self] = Self::ALL.split_at(8).0;

    /// The change in x, y and z.
    pub const fn offset(self) -> (i32, i32, i32) {
        match self {
            Self::North => (0, 1, 0),
            Self::Northeast => (1, 1, 0),
            Self::East => (1, 0, 0),
            Self::Southeast => (1, -1, 0),
            Self::South => (0, -1, 0),
            Self::Southwest => (-1, -1, 0),
            Self::West => (-1, 0, 0),
            Self::Northwest => (-1, 1, 0),
            Self::Up => (0, 0, 1),
            Self::Down => (0, 0, -1),
        }
    }

    /// The way back.
    pub const fn opposite(self) -> Self {
        match self {
            Self::Up => Self::Down,
            Self::Down => Self::Up,
            level => Self::COMPASS[(level as usize + 4) % 8],
        }
    }

    /// The two main headings that add up to a diagonal one.
    pub(crate) const fn sides(self) -> Option<[Self; 2]> {
        match self {
            Self::Northeast => Some([Self::North, Self::East]),
            Self::Southeast => Some([Self::South, Self::East]),
            Self::Southwest => Some([Self::South, Self::West]),
            Self::Northwest => Some([Self::North, Self::West]),
            _ => None,
        }
    }

    /// Whether the step changes both x and y.
    pub const fn is_diagonal(self) -> bool {
        self.sides().is_some()
    }

    /// What players type for short.
    pub(crate) const fn abbreviation(self) -> &'static str {
        ["n", "ne", "e", "se", "s", "sw", "w", "nw", "u", "d"][self as usize]
    }
}

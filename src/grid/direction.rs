//! The eight ways from a cell to its neighbours.

/// A step to one of the eight neighbours, clockwise from east.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[expect(missing_docs, reason = "compass points")]
pub enum Direction {
    East,
    SouthEast,
    South,
    SouthWest,
    West,
    NorthWest,
    North,
    NorthEast,
}

impl Direction {
    /// Every direction, in the order of [`Direction::index`].
    pub const ALL: [Self; 8] = [
        Self::East,
        Self::SouthEast,
        Self::South,
        Self::SouthWest,
        Self::West,
        Self::NorthWest,
        Self::North,
        Self::NorthEast,
    ];

    /// Every direction, the four sides before the four corners, for breaking ties.
    pub const SIDES_FIRST: [Self; 8] = {
        use Direction::*;
        [East, South, West, North, SouthEast, SouthWest, NorthWest, NorthEast]
    };

    /// The position in [`Direction::ALL`].
    #[inline]
    pub const fn index(self) -> usize {
        self as usize
    }

    /// The direction with this index, counting on around the compass. Unlike a look into
    /// [`Direction::ALL`], it compiles to arithmetic, which vectorises.
    #[inline]
    pub(crate) const fn nth(index: u8) -> Self {
        match index % 8 {
            0 => Self::East,
            1 => Self::SouthEast,
            2 => Self::South,
            3 => Self::SouthWest,
            4 => Self::West,
            5 => Self::NorthWest,
            6 => Self::North,
            _ => Self::NorthEast,
        }
    }

    /// The change in column and in row.
    #[inline]
    pub const fn offset(self) -> (i32, i32) {
        [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)][self.index()]
    }

    /// The direction after `eighths` of a turn clockwise.
    #[inline]
    pub const fn turned(self, eighths: i32) -> Self {
        Self::nth((self as i32 + eighths) as u8)
    }

    /// The way back.
    #[inline]
    pub const fn opposite(self) -> Self {
        self.turned(4)
    }

    /// Whether the step changes both column and row.
    #[inline]
    pub const fn is_diagonal(self) -> bool {
        self.index() % 2 == 1
    }

    /// The D8 code of GIS tools: 1 for east, doubling clockwise.
    #[inline]
    pub const fn code(self) -> u8 {
        1 << self.index()
    }

    /// The direction with this D8 code, if there is one.
    #[inline]
    pub fn from_code(code: u8) -> Option<Self> {
        code.is_power_of_two().then(|| Self::ALL[code.trailing_zeros() as usize])
    }
}

//! The parts of the water's look that can be left out.

/// A part of the water's look that can be left out, to see or to time what it adds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Effect {
    /// The line along the surface, and white water
    Foam,
    /// The shift of what is behind the water
    Refraction,
    /// The sparkle of lamps on the surface
    Glints,
    /// Waterfalls and their mist
    Waterfall,
    /// All of the water
    Water,
}

impl Effect {
    /// Every effect.
    pub(crate) const ALL: [Self; 5] =
        [Self::Foam, Self::Refraction, Self::Glints, Self::Waterfall, Self::Water];
}

/// The effects that are drawn: all, by default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effects {
    left_out: u8,
}

impl Effects {
    /// These effects but one.
    pub fn without(self, effect: Effect) -> Self {
        Self { left_out: self.left_out | 1 << effect as u8 }
    }

    /// Whether the effect is drawn.
    pub fn has(self, effect: Effect) -> bool {
        self.left_out & 1 << effect as u8 == 0
    }
}

//! The two curves in which the terrain's tuned constants are written.

use crate::grid::smoothstep;

/// A smoothstep, which is 0 at the first value and 1 at the second. The second may be the smaller.
#[derive(Clone, Copy)]
pub(super) struct Ramp(pub f32, pub f32);

/// A straight line, as its value at 0 and its slope.
#[derive(Clone, Copy)]
pub(super) struct Linear(pub f32, pub f32);

impl Ramp {
    #[inline]
    pub fn at(self, value: f32) -> f32 {
        smoothstep(self.0, self.1, value)
    }
}

impl Linear {
    #[inline]
    pub fn at(self, value: f32) -> f32 {
        self.0 + self.1 * value
    }

    /// Noise that is raised by the line's value at `amount`.
    pub fn shift(self, noise: f32, amount: f32) -> f32 {
        noise + self.1 * amount + self.0
    }
}

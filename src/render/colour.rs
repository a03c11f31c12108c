//! Colours, and ramps between them.

use std::{
    fmt,
    ops::{Add, Mul},
};

/// An sRGB colour with channels from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rgb(pub [f32; 3]);

impl Rgb {
    /// The colour written as `0xRRGGBB`.
    pub const fn hex(code: u32) -> Self {
        let [_, red, green, blue] = code.to_be_bytes();
        Self([red as f32 / 255.0, green as f32 / 255.0, blue as f32 / 255.0])
    }

    /// The colour that lies `share` of the way to `other`.
    #[inline]
    pub fn towards(self, other: Self, share: f32) -> Self {
        self * (1.0 - share) + other * share
    }

    /// The product with `filter`, channel by channel.
    #[inline]
    pub fn multiply(self, filter: Self) -> Self {
        let ([red, green, blue], filter) = (self.0, filter.0);
        Self([red * filter[0], green * filter[1], blue * filter[2]])
    }

    /// The nearest eight-bit colour.
    #[inline]
    pub fn bytes(self) -> [u8; 3] {
        let [red, green, blue] = (self * 255.0).0;
        [(red + 0.5) as u8, (green + 0.5) as u8, (blue + 0.5) as u8]
    }
}

impl Add for Rgb {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        let ([red, green, blue], other) = (self.0, other.0);
        Self([red + other[0], green + other[1], blue + other[2]])
    }
}

impl Mul<f32> for Rgb {
    type Output = Self;
    #[inline]
    fn mul(self, factor: f32) -> Self {
        self.multiply(Self([factor; 3]))
    }
}

/// As CSS writes it.
impl fmt::Display for Rgb {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue] = self.bytes();
        write!(f, "#{red:02x}{green:02x}{blue:02x}")
    }
}

/// Two or more colours, evenly spaced from 0 to 1.
#[derive(Clone, Copy, Debug)]
pub struct Ramp(pub &'static [Rgb]);

impl Ramp {
    /// The colour at a position, held beyond the ends. NaN counts as 0.
    #[inline]
    pub fn at(self, position: f32) -> Rgb {
        let last = self.0.len() as i32 - 1;
        let position = if position > 0.0 { position.min(1.0) * last as f32 } else { 0.0 };
        let before = (position as i32).min(last - 1);
        self.0[before as usize].towards(self.0[before as usize + 1], position - before as f32)
    }
}

/// A [`Ramp`] of colours written as `0xRRGGBB`.
macro_rules! ramp {
    ($($code:literal),+ $(,)?) => {
        $crate::render::colour::Ramp(const { &[$($crate::render::colour::Rgb::hex($code)),+] })
    };
}
pub(crate) use ramp;

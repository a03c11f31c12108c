//! Eight pixels at a time, with the functions that a shading language has built in.
//!
//! Only exact operations are used, so every processor gives the same picture.

use std::ops::{Add, Mul};

use wide::{f32x8, u32x8};

use crate::physics::Vec3;

/// One number for each of [`LANES`] pixels.
pub type Lanes = f32x8;
pub const LANES: usize = 8;

/// A colour for each pixel.
#[derive(Clone, Copy, Default)]
pub struct Rgb(pub Lanes, pub Lanes, pub Lanes);

impl Rgb {
    #[inline(always)]
    pub fn of(color: impl Into<Vec3>) -> Self {
        let color: Vec3 = color.into();
        Self(color.x.into(), color.y.into(), color.z.into())
    }

    /// Channels from 0 to 255, from the lowest three bytes.
    #[inline(always)]
    pub fn unpack(pixels: u32x8) -> Self {
        let byte = |bits: u32x8| to_float(bits & u32x8::splat(0xff));
        Self(byte(pixels), byte(pixels >> 8_u32), byte(pixels >> 16_u32))
    }

    /// Rounds channels that are from 0 to 255.
    #[inline(always)]
    pub fn pack(self) -> u32x8 {
        let byte = |channel: Lanes| to_whole(channel + 0.5);
        byte(self.0) | byte(self.1) << 8_u32 | byte(self.2) << 16_u32
    }

    #[inline(always)]
    pub fn mix(self, other: Self, share: Lanes) -> Self {
        Self(mix(self.0, other.0, share), mix(self.1, other.1, share), mix(self.2, other.2, share))
    }

    #[inline(always)]
    pub fn saturate(self) -> Self {
        Self(saturate(self.0), saturate(self.1), saturate(self.2))
    }
}

impl Add for Rgb {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1, self.2 + other.2)
    }
}

impl Mul for Rgb {
    type Output = Self;
    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Self(self.0 * other.0, self.1 * other.1, self.2 * other.2)
    }
}

impl Mul<Lanes> for Rgb {
    type Output = Self;
    #[inline(always)]
    fn mul(self, factor: Lanes) -> Self {
        self * Self(factor, factor, factor)
    }
}

#[inline(always)]
pub fn mix(a: Lanes, b: Lanes, share: Lanes) -> Lanes {
    a + (b - a) * share
}

#[inline(always)]
pub fn min(value: Lanes, bound: impl Into<Lanes>) -> Lanes {
    value.fast_min(bound.into())
}

#[inline(always)]
pub fn max(value: Lanes, bound: impl Into<Lanes>) -> Lanes {
    value.fast_max(bound.into())
}

#[inline(always)]
pub fn saturate(value: Lanes) -> Lanes {
    min(max(value, 0.0), 1.0)
}

#[inline(always)]
pub fn smoothstep(from: impl Into<Lanes>, to: impl Into<Lanes>, value: Lanes) -> Lanes {
    let (from, to): (Lanes, Lanes) = (from.into(), to.into());
    ease(saturate((value - from) / (to - from)))
}

/// [`smoothstep`] of a value that is from 0 to 1.
#[inline(always)]
pub fn ease(share: Lanes) -> Lanes {
    share * share * (3.0 - 2.0 * share)
}

#[inline(always)]
pub fn length(x: Lanes, y: Lanes) -> Lanes {
    (x * x + y * y).sqrt()
}

/// For numbers that an `i32` holds.
#[inline(always)]
pub fn floor(value: Lanes) -> Lanes {
    let whole = to_float(to_whole(value));
    whole - (value.simd_lt(whole) & Lanes::ONE)
}

/// For numbers that are not negative.
#[inline(always)]
pub fn fract(value: Lanes) -> Lanes {
    value - to_float(to_whole(value))
}

/// The bits of the `i32` that is left without the fraction.
#[inline(always)]
pub fn to_whole(value: Lanes) -> u32x8 {
    value.fast_trunc_int().cast_unsigned()
}

#[inline(always)]
pub fn to_float(whole: u32x8) -> Lanes {
    whole.cast_signed().round_float()
}

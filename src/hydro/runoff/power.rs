//! A power function that the compiler can vectorise.
//!
//! It uses only operations that IEEE 754 rounds exactly, and none fused, so the bits are the same
//! on every processor and at every vector width.

use std::f32::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};

/// The base-2 logarithm of the least result, which keeps `exp2` clear of subnormal numbers.
const LEAST_LOG2: f32 = -100.0;

/// `base` to the `exponent`, for bases from 0 to 1, good to about five digits. Results below
/// 2^-100, those of a zero base included, come out as 2^-100.
#[inline(always)]
pub(super) fn power(base: f32, exponent: f32) -> f32 {
    let log = log2(base) * exponent;
    exp2(if log > LEAST_LOG2 { log } else { LEAST_LOG2 })
}

#[inline(always)]
fn log2(x: f32) -> f32 {
    // x = mantissa · 2^whole, with the mantissa between 1/√2 and √2.
    let bits = x.to_bits() as i32;
    let whole = bits.wrapping_sub(FRAC_1_SQRT_2.to_bits() as i32) >> 23;
    let mantissa = f32::from_bits(bits.wrapping_sub(whole << 23) as u32);
    let t = (mantissa - 1.0) / (mantissa + 1.0);
    let square = t * t;
    let half_ln = t * ((square * 0.206_3 + 0.333_26) * square + 1.0);
    whole as f32 + half_ln * (2.0 * LOG2_E)
}

#[inline(always)]
fn exp2(x: f32) -> f32 {
    // Adding 1.5 · 2^23 rounds to a whole number, and leaves that in the low bits.
    const ROUNDER: f32 = 12_582_912.0;
    let rounded = x + ROUNDER;
    let y = (x - (rounded - ROUNDER)) * LN_2;
    let square = y * y;
    let series =
        (y + 1.0) + square * ((y * (1.0 / 6.0) + 0.5) + square * (y * (1.0 / 120.0) + 1.0 / 24.0));
    f32::from_bits(series.to_bits().wrapping_add(rounded.to_bits() << 23))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_the_exact_power() {
        for exponent in [0.5, 1.0, 1.1, 4.0] {
            for step in 0..2000 {
                let base = 0.995_f64.powi(step) as f32;
                let exact = f64::from(base).powf(f64::from(exponent));
                let ours = f64::from(power(base, exponent));
                assert!((ours / exact - 1.0).abs() < 1e-5, "{base}^{exponent} gave {ours}");
            }
        }
    }
}

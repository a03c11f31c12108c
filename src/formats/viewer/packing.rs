//! Long lists of whole numbers, as text that the page unpacks. `world.js` turns them back into units.

use std::io::{self, Write};

use base64::{Engine, prelude::BASE64_STANDARD};
use flate2::{Compression, write::ZlibEncoder};
use serde_json::Value;

use crate::grid::parallel;

/// Discharges are kept to about 1 %, which is all that the page prints.
const STEPS_PER_DOUBLING: f32 = 64.0;
/// Stands for the logarithm of zero.
const NO_DISCHARGE: f32 = -4096.0;

/// A discharge as a whole number.
pub(super) fn flow_steps(m3s: f32) -> i32 {
    (libm::log2f(m3s) * STEPS_PER_DOUBLING).round().max(NO_DISCHARGE) as i32
}

/// A height or a temperature as a whole number.
pub(super) fn tenths(value: f32) -> i32 {
    (value * 10.0).round() as i32
}

/// Each list by its name.
pub(super) fn pack_all(lists: &[(&str, Vec<i32>)]) -> io::Result<Value> {
    let packed =
        parallel::map(lists, |(name, values)| Ok((name.to_string(), pack(values)?.into())));
    Ok(Value::Object(packed.into_iter().collect::<io::Result<_>>()?))
}

/// Differences, with the sign in the lowest bit and each byte in a plane of its own, deflated.
fn pack(values: &[i32]) -> io::Result<String> {
    let before = std::iter::once(&0).chain(values);
    let steps = values.iter().zip(before).map(|(value, before)| value.wrapping_sub(*before));
    let steps: Vec<_> = steps.map(|step| (step << 1 ^ step >> 31).to_le_bytes()).collect();
    let mut deflated = ZlibEncoder::new(Vec::new(), Compression::new(3));
    for plane in 0..4 {
        deflated.write_all(&steps.iter().map(|bytes| bytes[plane]).collect::<Vec<_>>())?;
    }
    Ok(BASE64_STANDARD.encode(deflated.finish()?))
}

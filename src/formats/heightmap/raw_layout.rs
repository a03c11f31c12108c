//! Inferring the layout of a raw file. Land is smooth, and read with the wrong type of sample, byte
//! order or width it is not.

use super::raw_sample::Sample;
use crate::{
    grid::Size,
    world::config::{ByteOrder, SampleType},
};

/// A reading is preferred to the customary one only if it is this many times smoother.
const CLEARLY_SMOOTHER: f64 = 2.0;
/// Fewer bytes than this say too little of their type.
const FEWEST_BYTES: usize = 256;
/// Rows are recognised in a file that has at least this many, of at least this many samples.
const FEWEST_ROWS: usize = 8;
/// How many samples each possible width is tried on.
const PROBES: usize = 2048;
/// A width that divides the file may be this many times rougher than the smoothest of all widths.
const WIDTH_TOLERANCE: f64 = 1.2;

/// The likeliest of these types, which come with the customary one first, and its byte order.
pub fn sample(bytes: &[u8], types: &[SampleType], byte_order: Option<ByteOrder>) -> Sample {
    let orders = byte_order.map_or(vec![ByteOrder::Little, ByteOrder::Big], |order| vec![order]);
    let customary = Sample(types[0], orders[0]);
    if bytes.len() < FEWEST_BYTES {
        return customary;
    }
    let length = if types.len() > 2 { sample_length(bytes) } else { customary.bytes() };
    let readings =
        types.iter().flat_map(|&kind| orders.iter().map(move |&order| Sample(kind, order)));
    let readings = readings.filter(|sample| sample.bytes() == length);
    let scored = readings.map(|sample| (sample, roughness(&sample.decode(bytes))));
    let best =
        scored.reduce(|best, next| if next.1 * CLEARLY_SMOOTHER < best.1 { next } else { best });
    best.map_or(customary, |(sample, _)| sample)
}

/// The bytes of a sample: each byte is most like the same byte of the next sample.
fn sample_length(bytes: &[u8]) -> usize {
    let [one, two, four] = [1, 2, 4].map(|lag| {
        bytes.iter().zip(&bytes[lag..]).map(|(a, b)| u64::from(a.abs_diff(*b))).sum::<u64>() as f64
    });
    // A picture of 8 bits that was saved with 16 has both bytes of each sample equal.
    let is_doubled = bytes.chunks_exact(2).all(|pair| pair[0] == pair[1]);
    if four < 0.9 * two {
        4
    } else if one < two && !is_doubled {
        1
    } else {
        2
    }
}

/// The sum of the steps from one value to the next.
fn roughness(values: &[f32]) -> f64 {
    // Floats in the wrong byte order are huge or, if the right ones are whole numbers, tiny.
    const WORST_STEP: f32 = 65535.0;
    let step = |pair: &[f32]| match (pair[1] - pair[0]).abs() {
        step if step.is_subnormal() => WORST_STEP,
        step if step.is_nan() => 0.0,
        step => step.min(WORST_STEP),
    };
    values.windows(2).map(|pair| f64::from(step(pair))).sum()
}

/// The width of a file of `count` samples, of which these are a run. If no width makes whole rows,
/// the error holds the one that the rows seem to have.
pub fn width(values: &[f32], count: u64) -> Result<usize, Option<usize>> {
    let widest = (values.len() / FEWEST_ROWS).min(Size::MAX_SIDE);
    let curvatures = curvatures(values, widest);
    // The cell half a row further on is unrelated land, and the cell a row further on is not.
    let is_row = |&width: &usize| curvatures[width] * CLEARLY_SMOOTHER < curvatures[width / 2];
    let smoother = |a: &usize, b: &usize| curvatures[*a].total_cmp(&curvatures[*b]);
    let rows = (FEWEST_ROWS..=widest).filter(is_row);
    let likeliest = rows.clone().min_by(smoother);
    let whole = rows.filter(|&width| count.is_multiple_of(width as u64)).min_by(smoother);
    let whole = whole.filter(|&width| {
        likeliest
            .is_some_and(|likeliest| curvatures[width] <= curvatures[likeliest] * WIDTH_TOLERANCE)
    });
    let square = Some(count.isqrt() as usize).filter(|&side| (side as u64).pow(2) == count);
    match (whole, square) {
        (Some(width), Some(side)) => {
            let beats_square = curvatures
                .get(side)
                .is_some_and(|&square| curvatures[width] * CLEARLY_SMOOTHER < square);
            Ok(if beats_square { width } else { side })
        }
        _ => whole.or(square).ok_or(likeliest),
    }
}

/// For each width up to `widest`, how sharply the land would bend from row to row.
fn curvatures(values: &[f32], widest: usize) -> Vec<f64> {
    // Steps of the golden ratio spread evenly, and fall in step with no width.
    const STEP: f64 = 0.618_033_988_749_895;
    let span = values.len() - 2 * widest;
    let mut sums = vec![0.0; widest + 1];
    for probe in 0..PROBES.min(span) {
        let at = widest + ((probe as f64 * STEP).fract() * span as f64) as usize;
        let pairs = values[..=at].iter().rev().zip(&values[at..]);
        for (sum, (above, below)) in sums.iter_mut().zip(pairs) {
            let bend = (above - 2.0 * values[at] + below).abs();
            *sum += if bend.is_finite() { f64::from(bend) } else { 0.0 };
        }
    }
    sums
}

//! The steps in which a file holds its heights: whole metres, say, or 256 shades.

use rustc_hash::FxHashSet;

use crate::grid::Raster;

/// No format of integers has more values than this, so a file with more is smooth.
const MOST_HEIGHTS: usize = 1 << 16;
/// A sample of this many cells finds every height that is common enough to matter.
const CELLS_SAMPLED: usize = 1 << 19;
/// Heights are steps only if each is shared by this many cells, on average.
const LEAST_CELLS_PER_STEP: usize = 16;

/// The height of one step in a file that rounds its heights, or 0 if they are smooth. Where the steps
/// differ, as between the flat shades of a painting, it is one of the largest.
pub fn height_step_m(elevation_m: &Raster<f32>) -> f32 {
    let values = elevation_m.values();
    // An odd stride falls on other columns in each row of a grid whose width is a power of two.
    let sample = values.iter().step_by((values.len() / CELLS_SAMPLED) | 1).filter(|m| !m.is_nan());
    let (mut distinct, mut cells) = (FxHashSet::default(), 0);
    for height_m in sample {
        distinct.insert((height_m + 0.0).to_bits());
        cells += 1;
        if distinct.len() > MOST_HEIGHTS {
            return 0.0;
        }
    }
    if distinct.len() < 2 || distinct.len() * LEAST_CELLS_PER_STEP > cells {
        return 0.0;
    }
    let mut heights_m: Vec<_> = distinct.into_iter().map(f32::from_bits).collect();
    heights_m.sort_by(f32::total_cmp);
    let mut gaps_m: Vec<_> = heights_m.windows(2).map(|pair| pair[1] - pair[0]).collect();
    gaps_m.sort_by(f32::total_cmp);
    // The widest gaps of a survey lie between its few highest cells, and are no steps.
    gaps_m[gaps_m.len() * 4 / 5]
}

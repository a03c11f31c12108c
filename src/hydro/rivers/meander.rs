//! Meanders: how far a lowland river swings from its smooth line.

use std::{f32::consts::TAU, ops::Range};

use super::{Hydraulics, Vertex};
use crate::{
    grid::{Frame, Point},
    hydro::Water,
    seed::Seed,
};

/// Rivers steeper than this run straight.
pub(super) const STEEPEST_SLOPE: f32 = 0.004;
/// A wavelength is about eleven channel widths (Leopold and Wolman 1960).
const WAVELENGTH_WIDTHS: f32 = 11.0;
/// That is usually less than a cell, so it is stretched until it can be seen: to this many cells,
/// and more for each square root of a metre of width, so that a great river has the greater bends.
const SHORTEST_WAVELENGTH_CELLS: f32 = 3.0;
const WAVELENGTH_CELLS_PER_ROOT_M: f32 = 0.9;
const WIDEST_STRETCHED_M: f32 = 144.0;
/// Longer bends are the valley's own, which the cells already show.
const LONGEST_WAVELENGTH_CELLS: f32 = 20.0;
/// The swing to each side on level ground, as a share of the wavelength.
const AMPLITUDE_SHARE: f32 = 0.2;
/// The least and the most of the random factors on one bend's length and swing.
const LENGTH_FACTORS: [f32; 2] = [0.6, 1.5];
const SWING_FACTORS: [f32; 2] = [0.3, 1.3];
/// How far points slide away from a bend's apex, as a share of its swing. This rounds a sine wave
/// into loops with narrow necks.
const ROUNDNESS: f32 = 0.35;
/// A bend may climb its bank by this share of a cell's side, and is flattened if it would climb more.
const BANK_RISE_SHARE: f32 = 0.02;
/// The swing dies away over this many points toward the source and the mouth.
const TAPER_POINTS: f32 = 6.0;

/// The length of a pair of bends, in cells.
pub(super) fn wavelength_cells(discharge_m3s: f32, frame: &Frame) -> f32 {
    let width_m = Hydraulics::width_m(discharge_m3s);
    let visible = SHORTEST_WAVELENGTH_CELLS
        + WAVELENGTH_CELLS_PER_ROOT_M * width_m.min(WIDEST_STRETCHED_M).sqrt();
    (WAVELENGTH_WIDTHS * width_m / frame.cell_size_m()[1] as f32)
        .clamp(visible, LONGEST_WAVELENGTH_CELLS)
}

/// The way from each point of a smooth line to its meander, which goes as far as the level ground
/// beside it allows. Each of its reaches is given as a range of points and a slope.
pub(super) fn swings(
    line: &[Vertex],
    reaches: impl Iterator<Item = (Range<usize>, f32)>,
    frame: &Frame,
    water: &Water,
    seed: Seed,
) -> Vec<Point> {
    let (last, bank_rise_m) = (line.len() - 1, BANK_RISE_SHARE * frame.cell_size_m()[1] as f32);
    let between = |[least, most]: [f32; 2], seed: Seed| least + (most - least) * seed.unit();
    let mut turns = seed.unit();
    let mut swings = vec![Point::default(); line.len()];
    for (points, slope) in reaches {
        let flatness = (1.0 - slope / STEEPEST_SLOPE).max(0.0).sqrt();
        let wavelength = wavelength_cells(line[points.start].discharge_m3s, frame);
        // The valley's direction is taken over half a wavelength, at four points to a cell. Square
        // to the line itself, a wide swing would fold over at every small corner.
        let span = wavelength as usize;
        for at in points.start.max(1)..points.end {
            let step = (line[at].at - line[at - 1].at).length();
            turns += step / (wavelength * between(LENGTH_FACTORS, seed.nth((turns * 2.0) as u64)));
            // A wide river has its bends in its bed, and a line that crosses one keeps to the water.
            if flatness == 0.0 || water.is_wide_river(water.cover.size().cell_at(line[at].at)) {
                continue;
            }
            let along = (line[(at + span).min(last)].at - line[at.saturating_sub(span)].at).unit();
            let amplitude = AMPLITUDE_SHARE
                * wavelength
                * flatness
                * between(SWING_FACTORS, seed.nth((turns * 2.0) as u64).nth(0))
                * (at.min(last - at) as f32 / TAPER_POINTS).min(1.0);
            let (sine, cosine) = libm::sincosf(turns * TAU);
            let slide = -ROUNDNESS * 2.0 * sine * cosine;
            let swing = (along.perpendicular() * sine + along * slide) * amplitude;
            let bank = line[at].at + swing;
            let rise_m = water.surface_m.sample(bank) - line[at].surface_m;
            if rise_m.is_finite() {
                swings[at] = swing * (bank_rise_m / rise_m.abs()).min(1.0);
            }
        }
    }
    // The banks and the change from one reach to the next leave corners, which averaging rounds.
    for _ in 0..2 {
        let mut before = swings[0];
        for at in 1..last {
            let around = before.towards(swings[at + 1], 0.5);
            before = swings[at];
            swings[at] = before.towards(around, 0.5);
        }
    }
    swings
}

//! From quantities to colours, and to the round numbers that a legend shows.

use super::lattice::{Lattice, Sample};
use crate::{
    grid::{Cell, Region, Size},
    render::colour::{Ramp, Rgb},
    wording::significant,
};

/// A log scale starts at no less than this, as it cannot start at 0.
const LEAST_LOG_VALUE: f32 = 1e-12;
/// A range shorter than this share of its top, or of 1, counts as having no length.
const LEAST_RANGE_SHARE: f32 = 1e-3;
/// It is widened to this share of its value, and to at least 1.
const WIDENED_RANGE_SHARE: f32 = 0.1;
/// The fewest tick intervals on a square-root scale, whose crowded ticks a legend thins out.
const ROOT_INTERVALS: f64 = 5.0;
/// The fewest tick intervals on an even scale.
const EVEN_INTERVALS: f64 = 3.0;
/// A tick may lie this share of a step below the range, so that land just above the sea starts at
/// 0.
const TICK_TOLERANCE: f64 = 0.02;

/// The spread of a quantity over the grid, from an even sample of its cells.
pub struct Quantiles {
    ascending: Vec<f32>,
    sampled: usize,
}

impl Quantiles {
    /// The sample has at most about this many cells on a side.
    const SIDE: usize = 160;

    /// Samples with no value, or one that is not finite, are left out.
    pub fn of(window: Region, value: impl Fn(Sample) -> Option<f32>) -> Self {
        let samples: Vec<_> = window.spread(Self::SIDE).collect();
        let mut ascending: Vec<_> = samples.iter().filter_map(|&sample| value(sample)).collect();
        ascending.retain(|value| value.is_finite());
        ascending.sort_unstable_by(f32::total_cmp);
        Self { ascending, sampled: samples.len() }
    }

    pub fn of_cells(size: Size, value: impl Fn(Cell) -> Option<f32>) -> Self {
        let cells = Lattice::new(size, [1, 1]);
        Self::of(cells.whole(), |sample| value(cells.cell(sample)))
    }

    /// The value that this share of the others lie below, or 0 if there are none.
    pub fn at(&self, share: f32) -> f32 {
        let index = (share * self.ascending.len().saturating_sub(1) as f32) as usize;
        self.ascending.get(index).copied().unwrap_or(0.0)
    }

    /// The share of the cells that have a value.
    pub fn share(&self) -> f32 {
        self.ascending.len() as f32 / self.sampled as f32
    }
}

/// How values spread along a ramp.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spacing {
    Even,
    /// More room for the low values.
    Root,
    /// Equal room for each factor of ten.
    Log,
}

/// A range of values laid along a ramp.
#[derive(Clone, Copy, Debug)]
pub struct Scale {
    pub ramp: Ramp,
    pub low: f32,
    pub high: f32,
    pub spacing: Spacing,
    /// The share of the ramp in use.
    pub reach: f32,
    /// The length of the range, after spacing.
    span: f32,
}

impl Scale {
    /// A range of no length is widened.
    pub fn new(ramp: Ramp, [low, high]: [f32; 2], spacing: Spacing) -> Self {
        let (low, high) = match spacing {
            Spacing::Log => (low.max(LEAST_LOG_VALUE), high.max(10.0 * low.max(LEAST_LOG_VALUE))),
            _ if high - low < LEAST_RANGE_SHARE * high.abs().max(1.0) => {
                (low, low + (WIDENED_RANGE_SHARE * low.abs()).max(1.0))
            }
            _ => (low, high),
        };
        let scale = Self { ramp, low, high, spacing, reach: 1.0, span: 1.0 };
        Self { span: scale.position(high), ..scale }
    }

    /// Where a value lies, from 0 at `low` to 1 at `high`.
    #[inline]
    pub fn position(&self, value: f32) -> f32 {
        let spaced = match self.spacing {
            Spacing::Even => value - self.low,
            Spacing::Root => (value - self.low).max(0.0).sqrt(),
            Spacing::Log if value > self.low => libm::logf(value / self.low),
            Spacing::Log => 0.0,
        };
        spaced / self.span
    }

    #[inline]
    pub fn colour(&self, value: f32) -> Rgb {
        self.colour_at(self.position(value))
    }

    #[inline]
    pub fn colour_at(&self, position: f32) -> Rgb {
        self.ramp.at(position * self.reach)
    }

    /// Round values within the range, ascending, for a legend to choose from.
    pub fn ticks(&self) -> Vec<f32> {
        let (low, high) = (f64::from(self.low), f64::from(self.high));
        if self.spacing == Spacing::Log {
            let powers = libm::log10(low).ceil() as i32..=libm::log10(high).floor() as i32;
            return powers.map(|power| libm::exp10(power.into()) as f32).collect();
        }
        let step = round_down(
            (high - low)
                / if self.spacing == Spacing::Root { ROOT_INTERVALS } else { EVEN_INTERVALS },
        );
        let multiples = (low / step - TICK_TOLERANCE).ceil() as i64..=(high / step).floor() as i64;
        multiples.map(|multiple| (multiple as f64 * step) as f32).collect()
    }
}

/// The largest of 1, 2 and 5 times a power of ten that is no more than a positive value.
pub fn round_down(value: f64) -> f64 {
    let power = libm::exp10(libm::log10(value).floor());
    [5.0, 2.0].into_iter().map(|digit| digit * power).find(|&round| round <= value).unwrap_or(power)
}

/// A number to at most five figures, with a true minus, and commas from 10,000 up.
pub fn format_number(value: f32) -> String {
    let rounded = significant(value.abs().into(), 5);
    let mut digits = rounded.to_string();
    if rounded >= 10_000.0 {
        for end in (1..digits.len()).rev().skip(2).step_by(3) {
            digits.insert(end, ',');
        }
    }
    if value < 0.0 { format!("−{digits}") } else { digits }
}

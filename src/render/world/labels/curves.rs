//! Baselines for text beside a winding line.

use super::collision::MIDDLE;
use crate::{
    grid::Point,
    render::{drawing::polyline, text::Font},
};

/// A baseline is a chain of this many straight pieces.
const PIECES: usize = 12;
/// The most that an arc may bow, as a share of its length.
const MOST_BOW: f32 = 0.13;

/// The distance between a guide's points, fine enough to see bends of a letter's size.
const STEP_EMS: f32 = 0.3;
/// Enough passes to take bends of about a letter's size out of the general course.
const SMOOTHING_PASSES: usize = 16;
/// A candidate starts at every so many points, which is about one em.
const CANDIDATE_STRIDE: usize = 3;
/// The preferred place of a label, as a share of the way along its line.
const BEST_PLACE: f32 = 0.55;
/// The cost of lying the line's whole length from that place.
const PLACE_COST: f32 = 1.2;
/// The room for descenders, between a line and the baseline above it.
const DESCENT_EMS: f32 = 0.22;
/// The room for capitals, between a line and the baseline below it.
const ASCENT_EMS: f32 = 0.68;
/// Digits stand taller than small letters, so they drop this much more to be centred on a line.
const DIGIT_DROP_EMS: f32 = 0.07;
/// The cost of lying below the line, as a name is looked for above it.
const BELOW_COST: f32 = 0.3;
/// The cost of each em of the band that the line winds in, which holds the text off it.
const WINDING_COST: f32 = 1.2;
/// Beside a wider band than this, text would not seem to belong to the line.
const MOST_WINDING_EMS: f32 = 1.3;
/// The cost for each unit of bow over length, as straight text reads best.
const BOW_COST: f32 = 5.0;
/// The cost of text that runs straight up or down.
const UPRIGHT_COST: f32 = 0.6;

/// Where text lies against its line.
#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Above,
    Below,
    /// Through the middle of the letters, as on a contour.
    On,
}

/// A baseline, and its cost: 0 for level text that hugs its line.
pub struct Candidate {
    pub baseline: Vec<Point>,
    pub cost: f32,
}

/// A line at even steps, and its general course.
pub struct Guide {
    exact: Vec<Point>,
    smooth: Vec<Point>,
    step_px: f32,
}

impl Guide {
    pub fn new(line: impl IntoIterator<Item = Point>, font: Font) -> Self {
        let step_px = STEP_EMS * font.size_px;
        let exact = polyline::resample(line, step_px);
        let mut smooth = exact.clone();
        polyline::smooth(&mut smooth, SMOOTHING_PASSES);
        Self { exact, smooth, step_px }
    }

    pub fn length_px(&self) -> f32 {
        self.exact.len() as f32 * self.step_px
    }

    /// Baselines all along the line, for text of this length that keeps `clear_px` from it.
    pub fn candidates(
        &self,
        font: Font,
        length_px: f32,
        sides: &[Side],
        clear_px: f32,
    ) -> Vec<Candidate> {
        let mut candidates = Vec::new();
        let mut end = 0;
        for start in (0..self.smooth.len()).step_by(CANDIDATE_STRIDE) {
            let spans = |end: usize| (self.smooth[end] - self.smooth[start]).length() >= length_px;
            let Some(found) = (end.max(start)..self.smooth.len()).find(|&end| spans(end)) else {
                break;
            };
            end = found;
            let place = (start + end) as f32 / (2 * self.smooth.len()) as f32;
            for &side in sides {
                let candidate = self.beside(start, end, font, side, clear_px);
                candidates.extend(candidate.map(|Candidate { baseline, cost }| Candidate {
                    baseline: middle_part(&baseline, length_px),
                    cost: cost + PLACE_COST * (place - BEST_PLACE).abs(),
                }));
            }
        }
        candidates
    }

    /// The parabola through the course's start, middle and end, moved out until it clears every
    /// bend. Text that followed the bends themselves would crumple.
    fn beside(
        &self,
        start: usize,
        end: usize,
        font: Font,
        side: Side,
        clear_px: f32,
    ) -> Option<Candidate> {
        let (mut from, mut to) = (self.smooth[start], self.smooth[end]);
        if to.x < from.x {
            (from, to) = (to, from);
        }
        let (chord, up) = (to - from, polyline::left_normal(to - from));
        let bow = (self.smooth[(start + end) / 2] - from).dot(up);
        if bow.abs() > MOST_BOW * chord.length() {
            return None;
        }
        let rise = |along: f32| 4.0 * bow * along * (1.0 - along);
        let strays = self.exact[start..=end].iter().map(|&point| {
            (point - from).dot(up) - rise((point - from).dot(chord) / chord.dot(chord))
        });
        let (lowest, highest) =
            strays.fold((0.0, 0.0), |(low, high), it| (it.min(low), it.max(high)));
        let em = font.size_px;
        let (lift, penalty) = match side {
            Side::Above => (highest + clear_px + DESCENT_EMS * em, 0.0),
            Side::Below => (lowest - clear_px - ASCENT_EMS * em, BELOW_COST),
            Side::On => (-MIDDLE * em - DIGIT_DROP_EMS * em, 0.0),
        };
        let winding = (highest - lowest) / em;
        let point = |piece: usize| {
            let along = piece as f32 / PIECES as f32;
            from + chord * along + up * (rise(along) + lift)
        };
        let steepness = chord.y.abs() / chord.length();
        let cost = penalty
            + WINDING_COST * winding
            + BOW_COST * bow.abs() / chord.length()
            + UPRIGHT_COST * steepness * steepness;
        (winding < MOST_WINDING_EMS)
            .then(|| Candidate { baseline: (0..=PIECES).map(point).collect(), cost })
    }
}

/// A baseline of this length, with the middle of its letters at `centre` and bowed up by a share
/// of its length.
pub fn arch(centre: Point, font: Font, length_px: f32, bow: f32) -> Vec<Point> {
    let pieces = if bow == 0.0 { 1 } else { PIECES };
    // A level baseline on a whole pixel keeps small letters sharp.
    let y = (centre.y + MIDDLE * font.size_px).round();
    let point = |piece: usize| {
        let along = piece as f32 / pieces as f32 - 0.5;
        Point::new(centre.x + along * length_px, y + bow * length_px * (4.0 * along * along - 0.5))
    };
    (0..=pieces).map(point).collect()
}

fn middle_part(line: &[Point], length_px: f32) -> Vec<Point> {
    let spare = (polyline::length(line) - length_px) / 2.0;
    let point = |piece| polyline::point_at(line, spare + length_px * piece as f32 / PIECES as f32);
    (0..=PIECES).map(point).collect()
}

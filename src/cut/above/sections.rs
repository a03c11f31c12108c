//! The line of a channel, as sections across it.

use std::f32::consts::TAU;

use crate::{
    cut::{Course, STATION_LENGTH, Station},
    physics::{Vec2, Vec3},
};

/// The widths that a channel is drawn with. To the land's scale it would be too thin to swim in.
const CHANNEL_WIDTHS: [f32; 2] = [130.0, 260.0];
/// The regions that each station is divided into, so that bends are round.
pub const PIECES: usize = 4;
/// In stations, the least distance to the knot before last. A right angle leaves √2.
const LEAST_TURN_SPACE: f32 = 1.4;
/// In stations, the least distance to any earlier knot, which keeps land between two bends.
const LEAST_CHANNEL_SPACE: f32 = 1.1;

/// A line across the water.
#[derive(Clone, Copy)]
pub struct Section {
    pub left: Vec2,
    pub right: Vec2,
}

impl Section {
    pub fn middle(self) -> Vec2 {
        self.left.midpoint(self.right)
    }

    /// One of `count` equal parts of it, from the left.
    pub fn lane(self, index: usize, count: usize) -> Self {
        let edge = |index: usize| self.left.lerp(self.right, index as f32 / count as f32);
        Self { left: edge(index), right: edge(index + 1) }
    }

    /// The same, with so much added at each end.
    pub fn widened(self, margin: f32) -> Self {
        let leftward = self.downstream().perp() * margin;
        Self { left: self.left + leftward, right: self.right - leftward }
    }

    /// The corners of what lies between this and another.
    pub fn to(self, next: Self) -> [Vec2; 4] {
        [self.left, self.right, next.right, next.left]
    }

    pub fn downstream(self) -> Vec2 {
        (self.right - self.left).perp().normalize_or_zero()
    }
}

/// Sections along a smooth line through the stations, [`PIECES`] for each and one to close.
pub fn sections(course: &Course) -> Vec<Section> {
    let (stations, scale) = (&course.stations, course.land_scale());
    let widest_m = stations.iter().map(|station| station.width_m).fold(0.0, f32::max);
    let width =
        |station: &Station| (CHANNEL_WIDTHS[1] * station.width_m / widest_m).max(CHANNEL_WIDTHS[0]);
    // Each knot is a position and a width. They are evenly spaced, whatever the cells.
    let mut knots = vec![Vec2::ZERO.extend(width(&stations[0]))];
    let mut step = Vec2::X * STATION_LENGTH;
    for pair in stations.windows(2) {
        let apart = (pair[1].at_m - pair[0].at_m) * scale;
        step = clear_step(&knots, apart.try_normalize().map_or(step, |way| way * STATION_LENGTH));
        knots.push((knots[knots.len() - 1].truncate() + step).extend(width(&pair[1])));
    }
    let beyond = |end: usize, inner: usize| (2.0 * knots[end] - knots[inner]).with_z(knots[end].z);
    let knots = [&[beyond(0, 1)], &knots[..], &[beyond(knots.len() - 1, knots.len() - 2)]].concat();

    let section = |index: usize| {
        // A quadratic B-spline, whose span for each station runs between the midpoints beside it.
        let span = (index / PIECES).min(stations.len() - 1);
        let along = (index - span * PIECES) as f32 / PIECES as f32;
        let [before, here, after] = [0, 1, 2].map(|offset| knots[span + offset]);
        let (a, b) =
            (before.midpoint(here).lerp(here, along), here.lerp(here.midpoint(after), along));
        let (point, leftward) = (a.lerp(b, along), (b - a).truncate().perp().normalize_or(Vec2::Y));
        let half = leftward * point.z / 2.0;
        let middle = point.truncate();
        Section { left: (middle + half).round(), right: (middle - half).round() }
    };
    (0..=stations.len() * PIECES).map(section).collect()
}

/// The step nearest to `wanted` that neither doubles back nor runs into the channel so far, as a
/// cave stream under its own river would from above.
fn clear_step(knots: &[Vec3], wanted: Vec2) -> Vec2 {
    let [earlier @ .., last] = knots else { return wanted };
    let is_clear = |&step: &Vec2| {
        let apart = |knot: &Vec3| knot.truncate().distance(last.truncate() + step);
        let mut spaces = earlier.iter().rev().map(|knot| apart(knot) / STATION_LENGTH);
        spaces.next().is_none_or(|space| space > LEAST_TURN_SPACE)
            && spaces.all(|space| space > LEAST_CHANNEL_SPACE)
    };
    let turned =
        |sixteenths: i8| Vec2::from_angle(f32::from(sixteenths) * TAU / 16.0).rotate(wanted);
    let turns = (0..=8).flat_map(|sixteenths| [sixteenths, -sixteenths]);
    turns.map(turned).find(is_clear).unwrap_or(wanted)
}

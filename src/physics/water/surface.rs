//! A region's surface: a row of damped springs, with ambient waves on top.

use std::ops::RangeInclusive;

use crate::physics::{Bounds, TICK_S, decay_factor, scene::WaterSettings};

/// Once every offset and velocity is below this, the surface is set exactly to rest.
const REST_THRESHOLD: f32 = 2e-3;
const FROTH_FADE_RATE: f32 = 2.2;
/// In columns. A narrower push could fall between two of them.
const LEAST_PUSH_RADIUS: f32 = 1.5;

/// One spring.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Column {
    /// Its height above rest, without the ambient waves.
    pub offset: f32,
    /// Its upward speed.
    pub velocity: f32,
    /// The white water that bodies have stirred up, from 0 to 1.
    pub froth: f32,
    /// How hard a waterfall lands on it, from 0 to 1.
    pub(crate) churn: f32,
    /// How far it may move. It is 0 where other water lies on top.
    pub(crate) limit: f32,
    pub(super) idle: f32,
}

/// The springs along a region's top edge.
#[derive(Clone, Debug, PartialEq)]
pub struct Surface {
    pub(super) columns: Vec<Column>,
    left: f32,
    right: f32,
    spacing: f32,
    level: f32,
    tension: f32,
    spread: f32,
    speed_kept: f32,
    at_rest: bool,
}

/// A smooth wave from -1 to 1 with a period of 1: a cheap sine that is alike on every machine.
#[inline]
pub fn wave(phase: f32) -> f32 {
    // Adding this rounds away the fraction. Unlike a cast or `round`, it is one instruction.
    const ROUNDER: f32 = 1.5 * (1 << 23) as f32;
    let from_crest = (phase - ((phase + ROUNDER) - ROUNDER)).abs();
    let ramp = 1.0 - 2.0 * if from_crest < 0.5 { from_crest } else { 0.5 };
    ramp * ramp * (6.0 - 4.0 * ramp) - 1.0
}

impl Surface {
    pub(super) fn new(water: &WaterSettings) -> Option<Self> {
        let (left, right) = water.outline.top_edge()?;
        let limit = water.outline.bounds().size().y / 2.0;
        Some(Self {
            columns: vec![Column { limit, idle: water.idle, ..Column::default() }; water.columns],
            left: left.x,
            right: right.x,
            spacing: (right.x - left.x) / (water.columns - 1) as f32,
            level: left.y,
            tension: water.tension,
            spread: water.spread,
            speed_kept: decay_factor(water.damping),
            at_rest: true,
        })
    }

    /// The springs, evenly spaced from the left end to the right.
    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// The y of the surface at rest.
    pub fn level(&self) -> f32 {
        self.level
    }

    /// The x of the first and the last column.
    pub fn ends(&self) -> (f32, f32) {
        (self.left, self.right)
    }

    /// The x of a column.
    #[inline]
    pub fn x(&self, column: usize) -> f32 {
        if column + 1 == self.columns.len() {
            self.right
        } else {
            (self.left + self.spacing * column as f32).min(self.right)
        }
    }

    /// The distance between columns.
    pub(crate) fn spacing(&self) -> f32 {
        self.spacing
    }

    /// A column's height above rest as it is seen: its spring, with the ambient waves on top.
    #[inline]
    pub fn height(&self, column: usize, time_s: f32) -> f32 {
        let Column { offset, limit, .. } = self.columns[column];
        (offset + self.ambient(column, time_s)).clamp(-limit, limit)
    }

    /// The ambient waves alone. They follow the scene's x, so they run on across regions.
    #[inline]
    pub(crate) fn ambient(&self, column: usize, time_s: f32) -> f32 {
        let (x, Column { idle, churn, .. }) = (self.x(column), self.columns[column]);
        let swell = 0.5 * wave(x / 173.0 - time_s * 0.37)
            + 0.32 * wave(x / 79.0 + time_s * 0.53)
            + 0.18 * wave(x / 41.0 - time_s * 0.83);
        let chop = || wave(x / 47.0 + time_s * 1.3) * wave(x / 29.0 - time_s * 2.1);
        idle * if churn > 0.0 { swell + 2.0 * churn * chop() } else { swell }
    }

    /// The column nearest to `x`.
    pub(crate) fn column_at(&self, x: f32) -> usize {
        (((x - self.left) / self.spacing + 0.5) as usize).min(self.columns.len() - 1)
    }

    /// The y of the springs at `x`. Beyond the ends it is held level.
    pub fn y_at(&self, x: f32) -> f32 {
        let last = self.columns.len() - 1;
        let along = ((x - self.left) / self.spacing).clamp(0.0, last as f32);
        let before = (along as usize).min(last - 1);
        let [a, b] = [before, before + 1].map(|column| self.columns[column].offset);
        self.level + a + (b - a) * (along - before as f32)
    }

    /// The columns from the last one before `from` to the first one after `to`.
    pub(crate) fn columns_around(&self, from: f32, to: f32) -> RangeInclusive<usize> {
        self.column_at(from).saturating_sub(1)
            ..=(self.column_at(to) + 1).min(self.columns.len() - 1)
    }

    /// The least and the greatest offset of the springs above or below a box.
    pub(super) fn offsets_over(&self, bounds: Bounds) -> (f32, f32) {
        let columns = self.columns[self.columns_around(bounds.min.x, bounds.max.x)].iter();
        columns.fold((f32::MAX, f32::MIN), |(low, high), c| (low.min(c.offset), high.max(c.offset)))
    }

    /// How far a push of this radius moves columns that are this far apart.
    pub(super) fn push_reach(radius: f32, spacing: f32) -> f32 {
        3.0 * radius.max(LEAST_PUSH_RADIUS * spacing)
    }

    /// Adds upward speed around `x`, and the opposite on either side so that the level is kept.
    pub(super) fn push(&mut self, x: f32, radius: f32, speed: f32, froth: f32) {
        let reach = Self::push_reach(radius, self.spacing);
        if x + reach < self.left || x - reach > self.right {
            return;
        }
        let radius = radius.max(LEAST_PUSH_RADIUS * self.spacing);
        for index in self.columns_around(x - reach, x + reach) {
            let away = (self.x(index) - x) / radius;
            let bell = libm::expf(-away * away);
            let column = &mut self.columns[index];
            column.velocity += speed * (1.0 - 2.0 * away * away) * bell;
            column.froth = (column.froth + froth * bell).min(1.0);
        }
        self.at_rest = false;
    }

    /// One semi-implicit Euler step. The fastest mode has ω² = tension + 4 × spread ≤ 2800, so
    /// ω × dt ≤ 0.44, well under the 2 at which the method turns unstable.
    pub(super) fn tick(&mut self) {
        if self.at_rest {
            return;
        }
        let froth_kept = decay_factor(FROTH_FADE_RATE);
        let (mut before, mut max_motion) = (self.columns[0].offset, 0.0_f32);
        for index in 0..self.columns.len() {
            let after = self.columns[(index + 1).min(self.columns.len() - 1)].offset;
            let column = &mut self.columns[index];
            let bend = before + after - 2.0 * column.offset;
            let pull = self.spread * bend - self.tension * column.offset;
            before = column.offset;
            column.velocity = (column.velocity + pull * TICK_S) * self.speed_kept;
            column.offset += column.velocity * TICK_S;
            if column.offset.abs() > column.limit {
                (column.offset, column.velocity) = (column.limit.copysign(column.offset), 0.0);
            }
            column.froth *= froth_kept;
            max_motion = max_motion.max(column.offset.abs().max(column.velocity.abs()));
            max_motion = max_motion.max(column.froth);
        }
        if max_motion < REST_THRESHOLD {
            self.at_rest = true;
            for column in &mut self.columns {
                (column.offset, column.velocity, column.froth) = (0.0, 0.0, 0.0);
            }
        }
    }

    /// Makes one column of this surface's last and the first of the one on its right.
    pub(super) fn weld(&mut self, right: &mut Self) {
        let last = self.columns.len() - 1;
        let (a, b) = (self.columns[last], right.columns[0]);
        let limit = a.limit.min(b.limit);
        let shared = Column {
            offset: a.offset.midpoint(b.offset).clamp(-limit, limit),
            velocity: a.velocity.midpoint(b.velocity),
            froth: a.froth.midpoint(b.froth),
            churn: a.churn.midpoint(b.churn),
            idle: a.idle.midpoint(b.idle),
            limit,
        };
        (self.columns[last], right.columns[0]) = (shared, shared);
        if shared.offset != 0.0 || shared.velocity != 0.0 || shared.froth != 0.0 {
            (self.at_rest, right.at_rest) = (false, false);
        }
    }
}

//! Cuts the rivers into the samples, so that each spline lies on its bed.
//!
//! A channel narrower than the lattice gets an unbroken bed one sample wide. The other corners of
//! the squares that it crosses are lowered to its surface, or they would bury it.

use rayon::prelude::*;

use super::{
    landscape::{Landscape, Sample, Station, Wetness},
    lattice::around,
};
use crate::grid::Point;

/// The rows that one task cuts beds into.
const BAND_ROWS: usize = 32;

pub fn cut(landscape: &mut Landscape) {
    follow_nearest_steps(landscape);
    uncover_stations(landscape);
}

/// Shapes each sample by the step that passes nearest. Any other may be far lower on a steep slope.
fn follow_nearest_steps(landscape: &mut Landscape) {
    let (size, spacing) = (landscape.lattice.size, landscape.lattice.spacing_m.map(|m| m as f32));
    let mut bands = vec![Vec::new(); size.height().div_ceil(BAND_ROWS)];
    for step in landscape.channels.iter().flat_map(|channel| channel.stations.windows(2)) {
        let rows = reached(step, spacing, 1, size.height());
        for band in &mut bands[rows.start() / BAND_ROWS..=rows.end() / BAND_ROWS] {
            band.push(step);
        }
    }
    let top_speed_ms = landscape.top_speed_ms;
    let samples = landscape.samples.values_mut().par_chunks_mut(BAND_ROWS * size.width());
    samples.zip(bands).enumerate().for_each(|(band, (samples, steps))| {
        let mut nearest: Vec<Option<Passing>> = vec![None; samples.len()];
        for step in steps {
            for y in reached(step, spacing, 1, size.height()).filter(|y| y / BAND_ROWS == band) {
                for x in reached(step, spacing, 0, size.width()) {
                    let at_m = Point::new(x as f32 * spacing[0], y as f32 * spacing[1]);
                    let passing = Passing::new(step, at_m, spacing);
                    let nearest = &mut nearest[y % BAND_ROWS * size.width() + x];
                    if passing.touches() && nearest.is_none_or(|it| passing.claim() < it.claim()) {
                        *nearest = Some(passing);
                    }
                }
            }
        }
        for (sample, passing) in samples.iter_mut().zip(nearest) {
            if let Some(passing) = passing.filter(|_| !sample.ground_m.is_nan()) {
                passing.shape(sample, top_speed_ms);
            }
        }
    });
}

/// Where ground is still over the water, as at the foot of a fall or between two rivers, lowers the
/// samples around by the least that will do.
fn uncover_stations(landscape: &mut Landscape) {
    let (size, spacing) = (landscape.lattice.size, landscape.lattice.spacing_m.map(|m| m as f32));
    for station in landscape.channels.iter().flat_map(|channel| &channel.stations) {
        let at = Point::new(station.at_m.x / spacing[0] + 0.5, station.at_m.y / spacing[1] + 0.5);
        let corners = around(size, at);
        let ground_m: f32 =
            corners.iter().map(|&(cell, weight)| landscape.samples[cell].ground_m * weight).sum();
        if ground_m > station.surface_m {
            let squares: f32 = corners.iter().map(|(_, weight)| weight * weight).sum();
            for (cell, weight) in corners {
                landscape.samples[cell].ground_m -=
                    (ground_m - station.surface_m) * weight / squares;
            }
        }
    }
}

/// The columns (axis 0) or rows (axis 1) that a step of a channel may change.
fn reached(
    step: &[Station],
    spacing: [f32; 2],
    axis: usize,
    count: usize,
) -> std::ops::RangeInclusive<usize> {
    let [from, to] = [0, 1].map(|end| [step[end].at_m.x, step[end].at_m.y][axis]);
    let half_width = step[0].section.width_m.max(step[1].section.width_m) / 2.0;
    let margin = half_width + spacing[0] + spacing[1];
    let index = |metres: f32| ((metres / spacing[axis]) as usize).min(count - 1);
    index(from.min(to) - margin + spacing[axis] * 0.999)..=index(from.max(to) + margin)
}

/// A step of a channel, where it comes nearest to a sample.
#[derive(Clone, Copy)]
struct Passing {
    distance_m: f32,
    /// How far a square of the lattice reaches from its corner toward the channel.
    square_m: f32,
    surface_m: f32,
    width_m: f32,
    depth_m: f32,
    velocity_ms: Point,
}

impl Passing {
    fn new(step: &[Station], at_m: Point, spacing: [f32; 2]) -> Self {
        let (from, to) = (step[0], step[1]);
        let along = to.at_m - from.at_m;
        let length_m = along.length().max(1e-9);
        let share = ((at_m - from.at_m).dot(along) / length_m / length_m).clamp(0.0, 1.0);
        let between =
            |value: fn(&Station) -> f32| value(&from) + (value(&to) - value(&from)) * share;
        let away = at_m - from.at_m.towards(to.at_m, share);
        let distance_m = away.length();
        Self {
            distance_m,
            square_m: (away.x.abs() * spacing[0] + away.y.abs() * spacing[1])
                / distance_m.max(1e-9),
            surface_m: between(|station| station.surface_m),
            width_m: between(|station| station.section.width_m),
            depth_m: between(|station| station.section.depth_m),
            velocity_ms: along * (between(|station| station.section.velocity_ms) / length_m),
        }
    }

    fn is_bed(&self) -> bool {
        self.distance_m <= self.width_m.max(self.square_m) / 2.0
    }

    fn touches(&self) -> bool {
        self.is_bed() || self.distance_m < self.square_m * 0.999
    }

    /// A bed comes before a bank, and then the nearer before the farther.
    fn claim(&self) -> (bool, f32) {
        (!self.is_bed(), self.distance_m - self.width_m / 2.0)
    }

    fn shape(&self, sample: &mut Sample, top_speed_ms: f32) {
        if self.is_bed() {
            sample.ground_m = sample.ground_m.min(self.surface_m - self.depth_m);
            let flow = self.velocity_ms * (127.0 / top_speed_ms);
            sample.flow = [flow.x, flow.y].map(|part| part.round() as i8);
            if sample.wetness != Wetness::Still {
                (sample.water_m, sample.wetness) = (self.surface_m, Wetness::River);
            }
        } else if sample.wetness == Wetness::Dry {
            sample.ground_m = sample.ground_m.min(self.surface_m);
        }
    }
}

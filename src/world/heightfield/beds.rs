//! Carves the narrow rivers into the samples, so that each spline lies on its bed.
//!
//! A channel narrower than the lattice gets an unbroken bed one sample wide. The other corners of
//! the squares that it crosses are lowered to its surface, or they would bury it.

use super::{
    lattice::ALMOST_ONE,
    sample::{Channel, Sample, Station, Wetness},
};
use crate::{
    grid::{Point, Raster, parallel},
    world::waterways::foam,
};

/// The rows that one task carves beds into.
const BAND_ROWS: usize = 32;
/// Avoids a division by zero at a sample that lies exactly on the channel.
const LEAST_DISTANCE_M: f32 = 1e-9;

/// `spacing` is the metres from one sample to the next, east and south.
pub fn carve(samples: &mut Raster<Sample>, spacing: [f32; 2], channels: &[Channel]) {
    follow_nearest_steps(samples, spacing, channels);
    uncover_stations(samples, spacing, channels);
}

/// Shapes each sample by the step that passes nearest. Any other may be far lower on a steep slope.
fn follow_nearest_steps(samples: &mut Raster<Sample>, spacing: [f32; 2], channels: &[Channel]) {
    let size = samples.size();
    let mut bands = vec![Vec::new(); size.height().div_ceil(BAND_ROWS)];
    let steps = channels.iter().flat_map(|channel| channel.stations.windows(2));
    for step in steps.filter(|step| !(step[0].has_bed && step[1].has_bed)) {
        let rows = affected_range(step, spacing, 1, size.height());
        for band in &mut bands[rows.start() / BAND_ROWS..=rows.end() / BAND_ROWS] {
            band.push(step);
        }
    }
    let samples = samples.values_mut().chunks_mut(BAND_ROWS * size.width());
    parallel::for_each(samples.zip(bands).enumerate(), |(band, (samples, steps))| {
        let mut nearest: Vec<Option<NearestPoint>> = vec![None; samples.len()];
        for step in steps {
            for y in
                affected_range(step, spacing, 1, size.height()).filter(|y| y / BAND_ROWS == band)
            {
                for x in affected_range(step, spacing, 0, size.width()) {
                    let at_m = Point::new(x as f32 * spacing[0], y as f32 * spacing[1]);
                    let point = NearestPoint::new(step, at_m, spacing);
                    let nearest = &mut nearest[y % BAND_ROWS * size.width() + x];
                    if point.touches() && nearest.is_none_or(|it| point.priority() < it.priority())
                    {
                        *nearest = Some(point);
                    }
                }
            }
        }
        for (sample, point) in samples.iter_mut().zip(nearest) {
            let is_free = !sample.ground_m.is_nan() && sample.wetness != Wetness::River;
            if let Some(point) = point.filter(|_| is_free) {
                point.shape(sample);
            }
        }
    });
}

/// Where ground is still over the water, as at the foot of a fall or between two rivers, lowers the
/// samples around by the least that will do.
fn uncover_stations(samples: &mut Raster<Sample>, spacing: [f32; 2], channels: &[Channel]) {
    let size = samples.size();
    for station in channels.iter().flat_map(|channel| &channel.stations).filter(|it| !it.has_bed) {
        let at = Point::new(station.at_m.x / spacing[0] + 0.5, station.at_m.y / spacing[1] + 0.5);
        let corners = size.cells_around(at);
        let ground_m: f32 =
            corners.iter().map(|&(cell, weight)| samples[cell].ground_m * weight).sum();
        if ground_m > station.surface_m {
            let squares: f32 = corners.iter().map(|(_, weight)| weight * weight).sum();
            for (cell, weight) in corners {
                samples[cell].ground_m -= (ground_m - station.surface_m) * weight / squares;
            }
        }
    }
}

/// The columns (axis 0) or rows (axis 1) that a step of a channel may change.
fn affected_range(
    step: &[Station],
    spacing: [f32; 2],
    axis: usize,
    count: usize,
) -> std::ops::RangeInclusive<usize> {
    let [from, to] = [0, 1].map(|end| [step[end].at_m.x, step[end].at_m.y][axis]);
    let half_width = step[0].section.width_m.max(step[1].section.width_m) / 2.0;
    let margin = half_width + spacing[0] + spacing[1];
    let index = |metres: f32| ((metres / spacing[axis]) as usize).min(count - 1);
    index(from.min(to) - margin + spacing[axis] * ALMOST_ONE as f32)..=index(from.max(to) + margin)
}

/// A step of a channel, where it comes nearest to a sample.
#[derive(Clone, Copy)]
struct NearestPoint {
    distance_m: f32,
    /// How far a square of the lattice reaches from its corner toward the channel.
    square_m: f32,
    surface_m: f32,
    width_m: f32,
    depth_m: f32,
    velocity_ms: Point,
    /// The fall of the surface along the step, per metre.
    slope: f32,
}

impl NearestPoint {
    fn new(step: &[Station], at_m: Point, spacing: [f32; 2]) -> Self {
        let (from, to) = (step[0], step[1]);
        let (share, away) = at_m.project(from.at_m, to.at_m);
        let between =
            |value: fn(&Station) -> f32| value(&from) + (value(&to) - value(&from)) * share;
        let distance_m = away.length();
        Self {
            distance_m,
            square_m: (away.x.abs() * spacing[0] + away.y.abs() * spacing[1])
                / distance_m.max(LEAST_DISTANCE_M),
            surface_m: between(|station| station.surface_m),
            width_m: between(|station| station.section.width_m),
            depth_m: between(|station| station.section.depth_m),
            velocity_ms: (to.at_m - from.at_m).unit() * between(|it| it.section.velocity_ms),
            slope: (from.surface_m - to.surface_m)
                / (to.at_m - from.at_m).length().max(LEAST_DISTANCE_M),
        }
    }

    fn is_bed(&self) -> bool {
        self.distance_m <= self.width_m.max(self.square_m) / 2.0
    }

    fn touches(&self) -> bool {
        self.is_bed() || self.distance_m < self.square_m * ALMOST_ONE as f32
    }

    /// A bed comes before a bank, and then the nearer before the farther.
    fn priority(&self) -> (bool, f32) {
        (!self.is_bed(), self.distance_m - self.width_m / 2.0)
    }

    fn shape(&self, sample: &mut Sample) {
        if self.is_bed() {
            sample.ground_m = sample.ground_m.min(self.surface_m - self.depth_m);
            if sample.wetness != Wetness::Still {
                let foam = foam::breaking(self.depth_m, self.velocity_ms.length(), self.slope);
                sample.set_flow(self.velocity_ms, foam);
                (sample.water_m, sample.wetness) = (self.surface_m, Wetness::Stream);
            }
        } else if sample.wetness == Wetness::Dry {
            sample.ground_m = sample.ground_m.min(self.surface_m);
        }
    }
}

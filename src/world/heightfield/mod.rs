//! A world's ground and water at the vertices of a mesh, with their currents.
//!
//! Wide rivers come from the layers as they are. Those that the mesh would lose get a bed carved in.

mod beds;
mod lattice;
mod sample;

use super::{
    World,
    waterways::{self, foam, is_wide_river, section::Section},
};
use crate::{
    climate::Biome,
    grid::{Cell, Point, Raster, parallel},
    hydro::{Hydraulics, Reach, ReachId, Vertex},
};
pub use lattice::{Lattice, span_m};
pub use sample::{Channel, Sample, Station, Wetness};

/// Each biome's share of a place, by the biome's number. They sum to 255.
pub type Weights = [u8; Biome::ALL.len()];

/// A river keeps its own bed if it is this many samples and cells wide. A narrower one would break
/// into beads.
const LEAST_BED_SAMPLES: f32 = 1.5;

pub struct Heightfield {
    pub lattice: Lattice,
    pub samples: Raster<Sample>,
    pub channels: Vec<Channel>,
    pub top_speed_ms: f32,
}

impl Heightfield {
    pub fn new(world: &World, lattice: Lattice) -> Self {
        let (current, foam) = (waterways::current(world), foam::of(world));
        let mut samples = Raster::from_fn(lattice.size, |x, y| {
            if lattice.is_padding(x, y) {
                return Sample { ground_m: f32::NAN, ..Sample::default() };
            }
            let (mut sample, at) =
                (resample(world, lattice.cells_around(x, y)), lattice.point(x, y));
            if sample.wetness != Wetness::Dry {
                let velocity_ms = current.as_ref().map(|current| current.velocity_ms(at));
                let foam = foam.as_ref().map_or(0.0, |foam| foam.sample(at));
                sample.set_flow(velocity_ms.unwrap_or_default(), foam);
            }
            sample
        });
        let reaches = world.rivers.reaches();
        let channels: Vec<_> =
            reaches.flat_map(|(id, it)| channels(world, &lattice, id, it)).collect();
        beds::carve(&mut samples, lattice.spacing_m.map(|m| m as f32), &channels);
        let fastest_ms =
            samples.map(|sample| sample.flow_ms().length()).range().unwrap_or_default().1;
        // Whole centimetres a second, and never zero, so that the figure is exact and can divide.
        let top_speed_ms = (fastest_ms.max(0.01) * 100.0).ceil() / 100.0;
        Self { lattice, samples, channels, top_speed_ms }
    }

    /// The lowest ground, and the highest ground or water.
    pub fn range_m(&self) -> (f32, f32) {
        let none = (f32::INFINITY, f32::NEG_INFINITY);
        let widen = |a: (f32, f32), b: (f32, f32)| (a.0.min(b.0), a.1.max(b.1));
        let of_row =
            |y| self.samples.row(y).iter().map(|it| (it.ground_m, it.top_m())).fold(none, widen);
        let (low, high) =
            parallel::map(0..self.samples.size().height(), of_row).into_iter().fold(none, widen);
        if low <= high { (low + 0.0, high + 0.0) } else { (0.0, 0.0) }
    }

    /// The height of the ground, or of the water on it, at a point east and south of the first
    /// sample. No-data is left out, and counts as 0 if there is nothing else.
    pub fn top_m(&self, at_m: Point) -> f32 {
        let [east_m, south_m] = self.lattice.spacing_m.map(|m| m as f32);
        let at = Point::new(at_m.x / east_m + 0.5, at_m.y / south_m + 0.5);
        let tops =
            self.lattice.size.cells_around(at).map(|(cell, it)| (self.samples[cell].top_m(), it));
        let known = tops.into_iter().filter(|(top_m, _)| !top_m.is_nan());
        let (sum_m, weights) = known.fold((0.0, 0.0), |(m, all), it| (m + it.0 * it.1, all + it.1));
        sum_m / f32::max(weights, 1e-6)
    }

    /// The water's level. It goes on one sample under the shore, so that a mesh of it stays level
    /// up to the waterline.
    pub fn water_m(&self, cell: Cell) -> Option<f32> {
        let level = |cell: Cell| {
            (self.samples[cell].wetness != Wetness::Dry).then_some(self.samples[cell].water_m)
        };
        level(cell).or_else(|| {
            let beside = self.lattice.size.neighbours(cell).filter_map(|(_, cell)| level(cell));
            let ground_m = Some(self.samples[cell].ground_m).filter(|ground| !ground.is_nan())?;
            Some(beside.reduce(f32::max)?.min(ground_m))
        })
    }

    /// The biomes at a sample. River beds and no-data count as water.
    pub fn weights(&self, world: &World, sample: Cell) -> Weights {
        let mut weights = Weights::default();
        if self.samples[sample].wetness != Wetness::Dry {
            weights[Biome::Water as usize] = u8::MAX;
            return weights;
        }
        let (x, y) = self.lattice.size.xy(sample);
        let cells = self.lattice.cells_around(x, y);
        let mut shares = cells.map(|(_, weight)| (weight * 255.0) as u8);
        shares[0] = 255 - shares[1] - shares[2] - shares[3];
        for ((cell, _), share) in cells.into_iter().zip(shares) {
            let biome = Some(world.biome[cell]).filter(|&biome| biome != Biome::Outside);
            weights[biome.unwrap_or(Biome::Water) as usize] += share;
        }
        weights
    }

    /// The biomes between samples, each of which counts the given number of times.
    pub fn blended_weights(&self, world: &World, samples: [(Cell, u32); 4]) -> Weights {
        let mut sums = [0; Biome::ALL.len()];
        for (sample, times) in samples {
            for (sum, weight) in sums.iter_mut().zip(self.weights(world, sample)) {
                *sum += times * u32::from(weight);
            }
        }
        // Rounding the running total keeps the sum at 255.
        let (whole, mut total): (u32, u32) = (samples.iter().map(|(_, times)| times).sum(), 0);
        sums.map(|sum: u32| {
            let before: u32 = total;
            total += sum;
            if sum == 0 { 0 } else { (total.div_ceil(whole) - before.div_ceil(whole)) as u8 }
        })
    }
}

/// The biomes that can have a weight. Water is always one, for the beds.
pub fn biomes(world: &World) -> Vec<Biome> {
    let mut found = [false; 256];
    found[Biome::Water as usize] = true;
    world.biome.values().iter().for_each(|&biome| found[biome as usize] = true);
    Biome::ALL.into_iter().filter(|&biome| found[biome as usize]).collect()
}

fn resample(world: &World, cells: [(Cell, f32); 4]) -> Sample {
    let water = &world.water;
    let nearest_m = water.ground_m[cells[0].0];
    // Summing differences keeps level ground exactly level.
    let rises = cells.map(|(cell, weight)| (water.ground_m[cell] - nearest_m) * weight);
    let ground_m = nearest_m + rises.iter().filter(|rise| !rise.is_nan()).sum::<f32>();
    let wet = || cells.into_iter().filter(|&(cell, _)| water.is_submerged(cell));
    let level = |(cell, _): (Cell, f32)| {
        let nearest_m = water.surface_m[cell];
        if !is_wide_river(water, cell) {
            return (nearest_m, Wetness::Still);
        }
        let rises = wet().map(|(cell, weight)| (water.surface_m[cell] - nearest_m) * weight);
        let weights: f32 = wet().map(|(_, weight)| weight).sum();
        (nearest_m + rises.sum::<f32>() / weights.max(1e-6), Wetness::River)
    };
    let (water_m, wetness) =
        wet().map(level).find(|&(level_m, _)| ground_m <= level_m).unwrap_or_default();
    Sample { ground_m, water_m, wetness, ..Sample::default() }
}

fn channels(
    world: &World,
    lattice: &Lattice,
    id: ReachId,
    reach: &Reach,
) -> impl Iterator<Item = Channel> {
    let sides_m = lattice.spacing_m.into_iter().chain(world.frame.cell_size_m());
    let least_m = LEAST_BED_SAMPLES * sides_m.fold(0.0, f64::max) as f32;
    let station = move |line: &[Vertex], index: usize| {
        let Vertex { at, surface_m, discharge_m3s } = line[index];
        let measured = Section::at_vertex(world, line, index).filter(|it| it.width_m >= least_m);
        Station {
            at_m: lattice.metres(at),
            surface_m,
            has_bed: measured.is_some(),
            section: measured.map_or_else(
                || Hydraulics::new(discharge_m3s, reach.slope),
                |section| section.hydraulics(discharge_m3s),
            ),
        }
    };
    let lines = std::iter::once(&reach.course).chain(&reach.delta_arms).enumerate();
    lines.map(move |(index, line)| Channel {
        reach: id,
        is_delta_arm: index > 0,
        stations: (0..line.len()).map(|index| station(line, index)).collect(),
    })
}

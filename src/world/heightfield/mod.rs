//! A world's ground and water at the vertices of a mesh, with the river beds carved in.

mod beds;
pub mod foam;
mod lattice;
mod sample;

use rayon::prelude::*;

use super::World;
use crate::{
    climate::Biome,
    grid::{Cell, Raster},
    hydro::{Hydraulics, Reach, ReachId, Vertex},
};
pub use lattice::{Lattice, span_m};
use sample::Sample;
pub use sample::{Channel, Station, Wetness};

/// Each biome's share of a place, by the biome's number. They sum to 255.
pub type Weights = [u8; Biome::ALL.len()];

pub struct Heightfield {
    pub lattice: Lattice,
    pub samples: Raster<Sample>,
    pub channels: Vec<Channel>,
    pub top_speed_ms: f32,
}

impl Heightfield {
    pub fn new(world: &World, lattice: Lattice) -> Self {
        let mut samples = Raster::from_fn(lattice.size, |x, y| match lattice.is_padding(x, y) {
            true => Sample { ground_m: f32::NAN, ..Sample::default() },
            false => resample(world, lattice.cells_around(x, y)),
        });
        let channels = world.rivers.reaches().flat_map(|(id, reach)| channels(&lattice, id, reach));
        let channels: Vec<_> = channels.collect();
        let speeds = channels.iter().flat_map(|c| &c.stations).map(|s| s.section.velocity_ms);
        // Whole centimetres a second, and never zero, so that the figure is exact and can divide.
        let top_speed_ms = (speeds.fold(0.01, f32::max) * 100.0).ceil() / 100.0;
        beds::carve(&mut samples, lattice.spacing_m.map(|m| m as f32), &channels, top_speed_ms);
        Self { lattice, samples, channels, top_speed_ms }
    }

    /// The lowest ground, and the highest ground or water.
    pub fn range_m(&self) -> (f32, f32) {
        let none = (f32::INFINITY, f32::NEG_INFINITY);
        let top = |s: &Sample| if s.wetness == Wetness::Dry { s.ground_m } else { s.water_m };
        let ends = self.samples.values().par_iter().map(|sample| (sample.ground_m, top(sample)));
        let (low, high) = ends.reduce(|| none, |a, b| (a.0.min(b.0), a.1.max(b.1)));
        if low <= high { (low + 0.0, high + 0.0) } else { (0.0, 0.0) }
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
    let open = cells.iter().filter(|(cell, _)| water.cover[*cell].is_open_water());
    match open.map(|(cell, _)| water.surface_m[*cell]).find(|&level| ground_m <= level) {
        Some(water_m) => Sample { ground_m, water_m, flow: [0; 2], wetness: Wetness::Still },
        None => Sample { ground_m, ..Sample::default() },
    }
}

fn channels(lattice: &Lattice, id: ReachId, reach: &Reach) -> impl Iterator<Item = Channel> {
    let station = |vertex: &Vertex| Station {
        at_m: lattice.metres(vertex.at),
        surface_m: vertex.surface_m,
        section: Hydraulics::new(vertex.discharge_m3s, reach.slope),
    };
    let lines = std::iter::once(&reach.course).chain(&reach.delta_arms).enumerate();
    lines.map(move |(index, line)| Channel {
        reach: id,
        is_delta_arm: index > 0,
        stations: line.iter().map(station).collect(),
    })
}

//! A world's ground and water on a lattice, with the river beds cut in.

use rayon::prelude::*;

use super::{beds, lattice::Lattice};
use crate::{
    grid::{Cell, Point, Raster},
    hydro::{Hydraulics, Reach, ReachId, Vertex},
    world::World,
};

/// What covers a sample.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Wetness {
    #[default]
    Dry,
    River,
    /// A lake or the sea.
    Still,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Sample {
    /// NaN outside the map.
    pub ground_m: f32,
    /// Meaningless where it is dry.
    pub water_m: f32,
    /// East and south, in 127ths of the top speed.
    pub flow: [i8; 2],
    pub wetness: Wetness,
}

pub struct Landscape {
    pub lattice: Lattice,
    pub samples: Raster<Sample>,
    pub channels: Vec<Channel>,
    pub top_speed_ms: f32,
}

/// A reach, or a side arm of its delta.
pub struct Channel {
    pub reach: ReachId,
    pub is_delta_arm: bool,
    pub stations: Vec<Station>,
}

/// A point of a channel.
#[derive(Clone, Copy)]
pub struct Station {
    /// East and south of the first sample.
    pub at_m: Point,
    pub surface_m: f32,
    pub section: Hydraulics,
}

impl Landscape {
    pub fn new(world: &World, lattice: Lattice) -> Self {
        let samples = Raster::from_fn(lattice.size, |x, y| match lattice.is_spare(x, y) {
            true => Sample { ground_m: f32::NAN, ..Sample::default() },
            false => resample(world, lattice.cells_around(x, y)),
        });
        let channels = world.rivers.reaches().flat_map(|(id, reach)| channels(&lattice, id, reach));
        let channels: Vec<_> = channels.collect();
        let speeds = channels.iter().flat_map(|c| &c.stations).map(|s| s.section.velocity_ms);
        let top_speed_ms = (speeds.fold(0.01, f32::max) * 100.0).ceil() / 100.0;
        let mut landscape = Self { lattice, samples, channels, top_speed_ms };
        beds::cut(&mut landscape);
        landscape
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

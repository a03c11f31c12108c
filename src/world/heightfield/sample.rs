//! The ground and water at a sample, and the rivers that pass between samples.

use crate::{
    grid::Point,
    hydro::{Hydraulics, ReachId},
};

/// What covers a sample.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Wetness {
    #[default]
    Dry,
    /// A channel that is narrower than the samples, and was carved into them.
    Stream,
    /// A river whose bed is in the world's layers.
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
    /// East and south, in millimetres a second.
    pub flow_mms: [i16; 2],
    /// The share of the surface that is white, in 255ths.
    pub foam: u8,
    pub wetness: Wetness,
}

impl Sample {
    /// The level of the water, or the ground where it is dry.
    pub fn top_m(&self) -> f32 {
        if self.wetness == Wetness::Dry { self.ground_m } else { self.water_m }
    }

    /// The velocity, east and south.
    pub fn flow_ms(&self) -> Point {
        Point::new(self.flow_mms[0].into(), self.flow_mms[1].into()) * 1e-3
    }

    /// `foam` is from 0 to 1.
    pub fn set_flow(&mut self, velocity_ms: Point, foam: f32) {
        self.flow_mms = [velocity_ms.x, velocity_ms.y].map(|part| (part * 1e3).round() as i16);
        self.foam = (foam * 255.0).round() as u8;
    }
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
    /// Whether the samples have its bed from the world's layers, so that it needs no other.
    pub has_bed: bool,
}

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

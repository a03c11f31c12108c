//! The bed under a station: measured in a wide river, and made up for a narrow one.

use std::f32::consts::TAU;

use super::{BED_POINTS, LANES};
use crate::{
    grid::Point,
    hydro::{Hydraulics, Vertex},
    world::{World, waterways::section::Section},
};

/// The waves of a made-up bed: pools and riffles, and dunes on them. Each has a length in stations
/// and a height as a share of the mean depth.
const WAVES: [(f32, f32); 2] = [(2.0, 0.24), (0.61, 0.07)];

/// What the layers hold along one station of a wide river.
pub struct Survey {
    /// The middle of the water, in cells.
    pub middle: Point,
    /// The depths along the deepest line.
    pub bed_m: [f32; BED_POINTS],
    /// The usual width, and the mean depth and usual speed along that line.
    pub section: Hydraulics,
    /// The speed in each lane, from the left bank.
    pub lanes_ms: [f32; LANES],
}

/// Pools and riffles about a mean depth, for the station with this number.
pub fn undulating(depth_m: f32, station: usize) -> [f32; BED_POINTS] {
    std::array::from_fn(|point| {
        let along = station as f32 + (point as f32 + 0.5) / BED_POINTS as f32;
        let waves = WAVES.map(|(length, share)| share * libm::sinf(TAU * along / length));
        depth_m * (1.0 + waves.iter().sum::<f32>())
    })
}

/// Measures the river at evenly spaced places, each with the way that it runs there. There is no
/// survey unless most of them are in a wide river.
pub fn survey(world: &World, places: [(Vertex, Point); BED_POINTS]) -> Option<Survey> {
    let sections = places.map(|(it, way)| Section::across(world, it.at, way, it.discharge_m3s));
    let found: Vec<_> = sections.iter().flatten().collect();
    if 2 * found.len() <= BED_POINTS {
        return None;
    }
    let median = |value: &dyn Fn(&Section) -> f32| {
        let mut values: Vec<_> = found.iter().map(|section| value(section)).collect();
        values.sort_by(f32::total_cmp);
        values[values.len() / 2]
    };
    let speed_ms = |section: &Section, at: Point| match &world.current {
        Some(current) => current.velocity_ms(at).length(),
        None => section.hydraulics(places[0].0.discharge_m3s).velocity_ms,
    };
    let lane_ms = |section: &Section, lane: usize| {
        let count = section.soundings.len();
        let (first, end) = (lane * count / LANES, ((lane + 1) * count).div_ceil(LANES));
        let speeds = section.soundings[first..end].iter().map(|it| speed_ms(section, it.at));
        speeds.sum::<f32>() / (end - first) as f32
    };
    let usual_m = median(&|section| section.deepest().depth_m);
    let bed_m =
        sections.each_ref().map(|it| it.as_ref().map_or(usual_m, |it| it.deepest().depth_m));
    let middle = &found[found.len() / 2].soundings;
    Some(Survey {
        middle: middle[middle.len() / 2].at,
        bed_m,
        section: Hydraulics {
            width_m: median(&|section| section.width_m),
            depth_m: bed_m.iter().sum::<f32>() / BED_POINTS as f32,
            velocity_ms: median(&|section| speed_ms(section, section.deepest().at)),
        },
        lanes_ms: std::array::from_fn(|lane| median(&|section| lane_ms(section, lane))),
    })
}

//! A course along an area's currents. An area has no measurements, so each grade stands for one.

use std::iter::successors;

use super::{Course, CutError, Fall, MAX_STATIONS, Station, bed};
use crate::{
    area::{Area, At, Depth, Heading, LocationId, Upstream, Water},
    hydro::DropKind,
    physics::{Vec2, Vec3, text::Component},
};

/// By strength.
const VELOCITY_MS: [f32; 4] = [0.0, 0.5, 1.1, 2.0];
/// The depths that shallow and deep water stand for.
const SHALLOW_M: f32 = 0.6;
const DEEP_M: f32 = 1.5;
/// The length that a location stands for.
const LOCATION_M: f32 = 10.0;
const WATERFALL: Fall = Fall { kind: DropKind::Waterfall, height_m: 20.0 };
const RAPIDS: Fall = Fall { kind: DropKind::Rapids, height_m: 1.0 };
/// Flowing water is narrower than still water, so that still pools stand out from above.
const CHANNEL_WIDTH_M: f32 = 6.0;
const STILL_WIDTH_M: f32 = 10.0;

impl Course {
    /// Up to `locations` water locations down the current from `start`. Without a start, it takes
    /// the run whose currents are the strongest together.
    pub fn from_area(
        area: &Area,
        start: Option<LocationId>,
        locations: usize,
    ) -> Result<Self, CutError> {
        let run = |start| {
            let all = successors(Some(start), |&id| area.downstream(id));
            all.map_while(|id| Some((id, area[id].kind.water()?)))
                .take(locations.clamp(2, MAX_STATIONS))
        };
        let total_strength =
            |&id: &LocationId| run(id).map(|(_, water)| 1 + u32::from(water.strength)).sum::<u32>();
        let wet = area.iter().filter(|(_, location)| location.kind.is_wet()).map(|(id, _)| id);
        let start = start.or_else(|| wet.max_by_key(total_strength)).ok_or(CutError::NoWater)?;

        // Water that goes straight down keeps its heading as seen from above, or takes its first.
        let mut onward = run(start).find_map(|(_, it)| horizontal(it.current)).unwrap_or(Vec2::X);
        let (mut stations, mut at_m) = (Vec::new(), Vec2::ZERO);
        for (id, water) in run(start) {
            let At { x, y, z } = area[id].at;
            let fall = match (water.current, water.upstream, water.strength) {
                (Some(Heading::Down), ..) | (Some(_), Upstream::Block, Water::MAX_STRENGTH) => {
                    Some(WATERFALL)
                }
                (Some(_), _, Water::MAX_STRENGTH) => Some(RAPIDS),
                _ => None,
            };
            let depth_m = if water.depth == Depth::Deep { DEEP_M } else { SHALLOW_M };
            stations.push(Station {
                at_m,
                width_m: if water.current.is_some() { CHANNEL_WIDTH_M } else { STILL_WIDTH_M },
                depth_m,
                bed_m: bed::undulating(depth_m, stations.len()),
                lanes_ms: None,
                velocity_ms: VELOCITY_MS[usize::from(water.strength).min(3)],
                fall,
                origin: Component::new("location")
                    .with("at", Vec3::new(x as f32, y as f32, z as f32)),
            });
            onward = horizontal(water.current).unwrap_or(onward);
            at_m += onward * LOCATION_M;
        }
        match &stations[..] {
            [] => return Err(CutError::NotWater(area[start].at.to_string())),
            [only] => stations.push(Station { at_m, fall: None, ..only.clone() }),
            _ => {}
        }
        let (title, cells) = (area[start].name.to_string(), Some(run(start).count()));
        Ok(Self { title, stations, station_m: LOCATION_M, across: None, cells })
    }
}

fn horizontal(current: Option<Heading>) -> Option<Vec2> {
    let (east, north, _) = current?.offset();
    Vec2::new(east as f32, north as f32).try_normalize()
}

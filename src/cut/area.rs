//! A course along an area's currents. An area has no measurements, so each grade stands for one.

use std::{collections::BTreeSet, iter::successors};

use super::{
    Course, Crossing, CutError, Fall, LakePlan, MAX_STATIONS, Setting, Station, bed,
    setting::is_underground,
};
use crate::{
    area::{Area, At, Depth, Heading, Kind, Location, LocationId, Terrain, Upstream, Water},
    grid::Point,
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
const STONE_WORDS: [&str; 6] = ["stone", "arch", "arches", "masonry", "viaduct", "brick"];

impl Course {
    /// The same as [`Self::from_area`], from the bridge over the strongest current.
    pub fn from_area_bridge(area: &Area, locations: usize) -> Result<Self, CutError> {
        let bridges = area.iter().filter_map(|(id, location)| match location.kind {
            Kind::Bridge { water, ford: false, .. } => Some((water.strength, id)),
            _ => None,
        });
        Self::from_area(area, Some(bridges.max().ok_or(CutError::NoBridge)?.1), locations)
    }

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
                is_underground: is_underground(area, id),
                crossing: crossing(&area[id]),
                origin: Component::new("location")
                    .with("at", Vec3::new(x as f32, y as f32, z as f32)),
            });
            onward = horizontal(water.current).unwrap_or(onward);
            at_m += onward * LOCATION_M;
        }
        match &stations[..] {
            [] => return Err(CutError::NotWater(area[start].at.to_string())),
            [only] => stations.push(Station { at_m, fall: None, crossing: None, ..only.clone() }),
            _ => {}
        }
        let ids: Vec<_> = run(start).map(|(id, _)| id).collect();
        Ok(Self {
            title: area[start].name.to_string(),
            stations,
            station_m: LOCATION_M,
            is_lake: false,
            plan: still_water(area, start, locations),
            setting: Setting::in_area(area, &ids),
            cells: Some(ids.len()),
        })
    }
}

/// An area says what a bridge is made of only in its text.
fn crossing(location: &Location) -> Option<Crossing> {
    let Kind::Bridge { reachable, ford, .. } = location.kind else { return None };
    let text = format!("{} {}", location.name, location.description).to_lowercase();
    let is_stone = text.split(|it: char| !it.is_alphabetic()).any(|it| STONE_WORDS.contains(&it));
    Some(if ford { Crossing::Ford } else { Crossing::Bridge { is_stone, is_high: !reachable } })
}

/// The plan of the still water around a location, if that is still. The sea ends after `radius`
/// locations.
fn still_water(area: &Area, start: LocationId, radius: usize) -> Option<LakePlan> {
    let is_still = |id: LocationId| {
        let Location { at, kind, terrain, .. } = &area[id];
        let is_near = *terrain != Terrain::Sea || at.steps_to(area[start].at) as usize <= radius;
        is_near && at.z == area[start].at.z && kind.water().is_some_and(|it| it.current.is_none())
    };
    let (mut found, mut pending) =
        (BTreeSet::from([start]), vec![is_still(start).then_some(start)?]);
    while let Some(id) = pending.pop() {
        let around = area.exits(id).map(|exit| exit.to);
        pending.extend(around.filter(|&next| is_still(next) && found.insert(next)));
    }
    let centre = |id: LocationId| Point::new(area[id].at.x as f32, -area[id].at.y as f32);
    let centres: Vec<_> = found.into_iter().map(|id| centre(id) - centre(start)).collect();
    Some(LakePlan::new(&centres, Vec2::splat(LOCATION_M), &|_| Vec2::ZERO))
}

fn horizontal(current: Option<Heading>) -> Option<Vec2> {
    let (east, north, _) = current?.offset();
    Vec2::new(east as f32, north as f32).try_normalize()
}

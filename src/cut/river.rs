//! Finds the water that the user means in a world, and follows a river from there.

use std::{iter::successors, ops::Range};

use super::{
    BED_POINTS, Course, CutError, Fall, MAX_STATIONS, Setting, Station, bed, lake, metres, roads,
};
use crate::{
    grid::{Cell, Point, smoothstep},
    hydro::{Cover, DropKind, Hydraulics, LakeKind, Mouth, ReachId, Vertex},
    physics::text::{Component, excerpt},
    wording::did_you_mean,
    world::{Place, PlaceKind, World, waterways::section::usual_width_m},
};

/// An unknown name is answered with this many known ones, which fit on a line.
const NAMES_SUGGESTED: usize = 5;
/// Still water at a mouth is shown at most this many times as deep as its river, so both fit a
/// picture.
const STILL_DEPTH_FACTOR: f32 = 3.0;
/// It is shown this many times as wide, so that the mouth can be seen from above.
const STILL_WIDTH_FACTOR: f32 = 2.0;

/// Which of a world's waters to cut.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Spot {
    /// Around the largest waterfall; without rivers, the largest lake.
    Best,
    /// The named river, around its largest waterfall, or else its rapids, or else its mouth.
    River(String),
    /// The whole of the named lake.
    Lake(String),
    /// Around the bridge that has the most water under it.
    Bridge,
    /// From this column and row, or from where its water first meets a river, a lake or the sea.
    Cell(usize, usize),
}

/// A cell of a reach, by its place in [`Reach::cells`](crate::hydro::Reach::cells).
pub type Step = (ReachId, usize);

/// What a scene can be centred on, from the least to the most preferred.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Feature {
    ReachEnd,
    Rapids,
    Waterfall,
}

impl Course {
    /// The course at a spot. A river's is `cells` long, or as many times its width if it is wider
    /// than a cell, unless it ends sooner.
    pub fn from_world(world: &World, spot: &Spot, cells: usize) -> Result<Self, CutError> {
        let cells = cells.clamp(2, MAX_STATIONS);
        let around = |focus: Step| {
            // The focus is the last cell of its station, since that is where a station drops.
            let (reach, stride) = (&world.rivers[focus.0], stride(world, focus.0));
            let leaves_map = reach.mouth == Mouth::Rim && focus.1 + 1 == reach.cells.len();
            let stations = if leaves_map { cells - 1 } else { (cells - 1) * 2 / 5 };
            let before = stations * stride + stride - 1;
            follow(world, upstream_of(world, focus, before), cells, stride)
        };
        match spot {
            Spot::Best => match largest_drop(world, main_reaches(world).into_iter()) {
                Some(focus) => Ok(around(focus)),
                None => {
                    let wet = world.lakes.iter().find(|lake| lake.kind != LakeKind::SaltPan);
                    Ok(lake::whole(world, wet.ok_or(CutError::NoWater)?.cells[0]))
                }
            },
            Spot::River(name) => {
                let river = |kind| if let PlaceKind::River(id) = kind { Some(id) } else { None };
                let reaches = &world.rivers[named(world, "river", name, river)?].reaches;
                Ok(around(largest_drop(world, reaches.iter().copied()).ok_or(CutError::NoWater)?))
            }
            Spot::Lake(name) => {
                let lake = |kind| if let PlaceKind::Lake(id) = kind { Some(id) } else { None };
                match &world.lakes[named(world, "lake", name, lake)?.0] {
                    pan if pan.kind == LakeKind::SaltPan => Err(CutError::Dry(excerpt(name))),
                    found => Ok(lake::whole(world, found.cells[0])),
                }
            }
            Spot::Bridge => Ok(around(roads::largest_bridge(world).ok_or(CutError::NoBridge)?)),
            &Spot::Cell(x, y) => from_cell(world, x, y, cells),
        }
    }
}

/// The place of a kind with this name, or else the only one that has it as a word.
fn named<Id>(
    world: &World,
    kind: &'static str,
    name: &str,
    id_of: impl Fn(PlaceKind) -> Option<Id>,
) -> Result<Id, CutError> {
    let places: Vec<&Place> =
        world.names.places().iter().filter(|p| id_of(p.kind).is_some()).collect();
    let wanted = name.trim().to_lowercase();
    let exact = places.iter().find(|place| place.name.to_lowercase() == wanted);
    let has_word =
        |place: &&&Place| place.name.to_lowercase().split(' ').any(|word| word == wanted);
    let partial: Vec<_> = places.iter().filter(has_word).collect();
    let found = exact.or(if let [only] = partial[..] { Some(only) } else { None });
    found.and_then(|place| id_of(place.kind)).ok_or_else(|| {
        let names = || places.iter().map(|place| place.name.as_str());
        let hint = match did_you_mean(name, names()) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None if places.is_empty() => "this world names none".into(),
            None => format!(
                "the largest are {}",
                names().take(NAMES_SUGGESTED).collect::<Vec<_>>().join(", ")
            ),
        };
        CutError::NoSuchName { kind, name: excerpt(name), hint }
    })
}

/// The reaches that are wider than a cell, or all if there are none. A fine world has many rills,
/// whose falls are of no interest beside its river.
fn main_reaches(world: &World) -> Vec<ReachId> {
    let all = || world.rivers.reaches().map(|(id, _)| id);
    let wide: Vec<_> = all().filter(|&id| stride(world, id) > 1).collect();
    if wide.is_empty() { all().collect() } else { wide }
}

/// The lip of the drop that is most worth seeing, or else the end of the largest reach.
fn largest_drop(world: &World, reaches: impl Iterator<Item = ReachId>) -> Option<Step> {
    let candidates = reaches.flat_map(|id| {
        let reach = &world.rivers[id];
        let drops = reach.drops.iter().map(move |drop| {
            let rank =
                if drop.kind == DropKind::Waterfall { Feature::Waterfall } else { Feature::Rapids };
            (rank, reach.discharge_m3s * drop.height_m.sqrt(), (id, drop.steps.start))
        });
        drops.chain([(Feature::ReachEnd, reach.discharge_m3s, (id, reach.cells.len() - 1))])
    });
    candidates.max_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))).map(|best| best.2)
}

/// Up to `cells` cells up the same river.
fn upstream_of(world: &World, from: Step, cells: usize) -> Step {
    let rivers = &world.rivers;
    let before = |&(reach, index): &Step| match index.checked_sub(1) {
        Some(index) => Some((reach, index)),
        None => rivers
            .tributaries(reach)
            .find(|&above| rivers[above].river == rivers[reach].river)
            .filter(|&above| rivers[above].mouth == Mouth::Junction(reach))
            .map(|above| (above, rivers[above].cells.len() - 1)),
    };
    successors(Some(from), before).take(cells + 1).last().unwrap_or(from)
}

fn from_cell(world: &World, x: usize, y: usize, cells: usize) -> Result<Course, CutError> {
    let (size, water) = (world.frame.size(), &world.water);
    if x >= size.width() || y >= size.height() || water.cover[(x, y)] == Cover::Outside {
        return Err(CutError::OffTheMap(x, y));
    }
    let is_wet = |&cell: &Cell| {
        water.cover[cell].is_channel() || matches!(water.cover[cell], Cover::Lake | Cover::Sea)
    };
    let wet = successors(Some(size.cell(x, y)), |&cell| water.downstream(cell)).find(is_wet);
    let found = wet.and_then(|wet| match water.cover[wet] {
        Cover::Lake => Some(lake::whole(world, wet)),
        Cover::Sea => Some(lake::around(world, wet, cells / 2)),
        _ => world.rivers.reaches().find_map(|(id, reach)| {
            let index = reach.cells.iter().position(|&cell| cell == wet)?;
            Some(follow(world, (id, index), cells, stride(world, id)))
        }),
    });
    found.ok_or(CutError::DrainsAway(x, y))
}

/// The cells of a reach that make one station: as many as it is wide.
fn stride(world: &World, reach: ReachId) -> usize {
    let reach = &world.rivers[reach];
    let step_m = reach.length_m / reach.cells.len() as f32;
    ((usual_width_m(world, reach) / step_m).round() as usize).max(1)
}

/// The course of `count` stations from `start` downstream, the last of still water if it reaches any.
fn follow(world: &World, start: Step, count: usize, stride: usize) -> Course {
    let rivers = &world.rivers;
    let after = |&(reach, index): &Step| match rivers[reach].mouth {
        _ if index + 1 < rivers[reach].cells.len() => Some((reach, index + 1)),
        Mouth::Junction(next) => Some((next, 0)),
        _ => None,
    };
    let steps: Vec<Step> =
        successors(Some(start), after).take(count * (stride + stride / 3)).collect();
    let next = |before: &Range<usize>| station_range(world, &steps, before.end, stride);
    let ranges = successors(next(&(0..0)), next).take(count);
    let crossings = roads::crossings(world, &steps, stride);
    let crossed = |range: Range<usize>| Station {
        crossing: crossings.iter().find(|(place, _)| range.contains(place)).map(|it| it.1),
        ..station(world, &steps, range, stride)
    };
    let mut stations: Vec<_> = ranges.map(crossed).collect();
    if let (true, Some(&(reach, index)), Some(last)) =
        (stations.len() < count, steps.last(), stations.last())
    {
        stations.push(beyond(world, rivers[reach].cells[index], last, stride));
    }
    let (first, [width_m, height_m]) = (&rivers[start.0], world.frame.cell_size_m());
    let station_m = match stride {
        1 => width_m.midpoint(height_m) as f32,
        _ => stride as f32 * first.length_m / first.cells.len() as f32,
    };
    let title = world.names.river(first.river).unwrap_or("A nameless stream").to_owned();
    let (setting, cells) = (Setting::in_world(world, &stations), Some(stations.len()));
    Course { title, station_m, is_lake: false, plan: None, setting, cells, stations }
}

/// The steps of the station that starts at `first`, if any are left. A station drops only at its end,
/// so it is cut short, or drawn out by up to a third, to end at the lip of a waterfall.
fn station_range(
    world: &World,
    steps: &[Step],
    first: usize,
    stride: usize,
) -> Option<Range<usize>> {
    let is_lip = |&step: &Step| {
        fall_from(world, step, false).is_some_and(|it| it.kind == DropKind::Waterfall)
    };
    let lip = steps[first..].iter().take(stride + stride / 3).position(is_lip);
    let end = (first + lip.map_or(stride, |lip| lip + 1)).min(steps.len());
    (first < end).then_some(first..end)
}

/// The station for this range of a course's steps, with the numbers of the layers if the river is
/// in them, or else those of its reach.
fn station(world: &World, steps: &[Step], range: Range<usize>, stride: usize) -> Station {
    let (id, index) = steps[range.start + range.len() / 2];
    let reach = &world.rivers[id];
    let vertex = |position: usize| {
        let (id, index) = steps[position.min(steps.len() - 1)];
        let (cell, water) = (world.rivers[id].cells[index], &world.water);
        let (surface_m, discharge_m3s) = (water.surface_m[cell], water.discharge_m3s[cell]);
        Vertex { at: world.frame.size().centre(cell), surface_m, discharge_m3s }
    };
    let places = std::array::from_fn(|point| {
        let position = range.start + (2 * point + 1) * range.len() / (2 * BED_POINTS);
        let around = [position.saturating_sub(stride.div_ceil(2)), position + stride.div_ceil(2)];
        (vertex(position), vertex(around[1]).at - vertex(around[0]).at)
    });
    let survey = if stride > 1 { bed::survey(world, places) } else { None };
    let Hydraulics { width_m, depth_m, velocity_ms } =
        survey.as_ref().map_or(reach.hydraulics, |survey| survey.section);
    let on_line = reach.course[index * (reach.course.len() - 1) / reach.cells.len()].at;
    let falls =
        range.clone().filter_map(|position| fall_from(world, steps[position], position == 0));
    let fall = falls.reduce(|a, b| Fall {
        kind: if a.kind == DropKind::Waterfall { a.kind } else { b.kind },
        height_m: a.height_m + b.height_m,
    });
    Station {
        at_m: metres(world, survey.as_ref().map_or(on_line, |survey| survey.middle)),
        width_m,
        depth_m,
        bed_m: survey
            .as_ref()
            .map_or(bed::undulating(depth_m, range.start / stride), |it| it.bed_m),
        velocity_ms,
        lanes_ms: survey.map(|survey| survey.lanes_ms),
        fall,
        is_underground: false,
        crossing: None,
        origin: Component::new("reach")
            .with("id", id.0 as f32)
            .with("velocity_ms", velocity_ms)
            .with("depth_m", depth_m),
    }
}

/// A waterfall is one leap from its first cell, and rapids are a step down from each of theirs.
fn fall_from(world: &World, (id, index): Step, is_first: bool) -> Option<Fall> {
    let (reach, water) = (&world.rivers[id], &world.water);
    let step_m = |&cell: &Cell| {
        water.downstream(cell).map_or(0.0, |below| water.surface_m[cell] - water.surface_m[below])
    };
    let drop = reach.drops.iter().find(|drop| drop.steps.contains(&index))?;
    let cells = match drop.kind {
        DropKind::Rapids => index..index + 1,
        DropKind::Waterfall if is_first || index == drop.steps.start => index..drop.steps.end,
        DropKind::Waterfall => return None,
    };
    Some(Fall { kind: drop.kind, height_m: reach.cells[cells].iter().map(step_m).sum() })
}

/// What follows a river's last cell: a lake or the sea, or else more of the same.
fn beyond(world: &World, cell: Cell, last: &Station, stride: usize) -> Station {
    let (size, water) = (world.frame.size(), &world.water);
    let below = water.downstream(cell);
    let onward = below.map_or(size.centre(cell) + Point::new(1.0, 0.0), |below| size.centre(below));
    let onward = size.centre(cell).towards(onward, stride as f32);
    let next = Station { at_m: metres(world, onward), fall: None, crossing: None, ..last.clone() };
    let Some(open) = below.filter(|&below| water.cover[below].is_open_water()) else { return next };
    // Still water is at least as deep as the river that enters it.
    let true_depth_m = water.surface_m[open] - water.ground_m[open];
    let depth_m = true_depth_m.clamp(last.depth_m, STILL_DEPTH_FACTOR * last.depth_m);
    let origin = Component::new("still_water").with("depth_m", true_depth_m);
    Station {
        width_m: STILL_WIDTH_FACTOR * last.width_m,
        depth_m,
        bed_m: std::array::from_fn(|point| {
            let shelf = smoothstep(0.0, BED_POINTS as f32, point as f32 + 1.0);
            last.depth_m + (depth_m - last.depth_m) * shelf
        }),
        velocity_ms: 0.0,
        lanes_ms: None,
        origin,
        ..next
    }
}

//! Finds the water that the user means in a world, and follows a river from there.

use std::iter::successors;

use super::{Course, CutError, Fall, MAX_STATIONS, Station, lake, metres};
use crate::{
    grid::{Cell, Point},
    hydro::{Cover, DropKind, Hydraulics, LakeKind, Mouth, ReachId},
    physics::text::{Component, excerpt},
    wording::did_you_mean,
    world::{Place, PlaceKind, World},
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
    /// From this column and row, or from where its water first meets a river, a lake or the sea.
    Cell(usize, usize),
}

/// A cell of a reach, by its place in [`Reach::cells`](crate::hydro::Reach::cells).
type Step = (ReachId, usize);

/// What a scene can be centred on, from the least to the most preferred.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Feature {
    ReachEnd,
    Rapids,
    Waterfall,
}

impl Course {
    /// The course at a spot. A river's is `cells` long, unless it ends sooner.
    pub fn from_world(world: &World, spot: &Spot, cells: usize) -> Result<Self, CutError> {
        let cells = cells.clamp(2, MAX_STATIONS);
        let around = |focus| follow(world, upstream_of(world, focus, (cells - 1) * 2 / 5), cells);
        match spot {
            Spot::Best => match largest_drop(world, world.rivers.reaches().map(|(id, _)| id)) {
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
            Some(follow(world, (id, reach.cells.iter().position(|&cell| cell == wet)?), cells))
        }),
    });
    found.ok_or(CutError::DrainsAway(x, y))
}

/// The course from `start` downstream, with a station of still water if it reaches any.
fn follow(world: &World, start: Step, cells: usize) -> Course {
    let rivers = &world.rivers;
    let after = |&(reach, index): &Step| match rivers[reach].mouth {
        _ if index + 1 < rivers[reach].cells.len() => Some((reach, index + 1)),
        Mouth::Junction(next) => Some((next, 0)),
        _ => None,
    };
    let steps: Vec<Step> = successors(Some(start), after).take(cells).collect();
    let mut stations: Vec<_> =
        steps.iter().map(|&step| station(world, step, step == start)).collect();
    if let (true, Some(&(reach, index)), Some(last)) =
        (steps.len() < cells, steps.last(), stations.last())
    {
        stations.push(beyond(world, rivers[reach].cells[index], last));
    }
    let [width_m, height_m] = world.frame.cell_size_m();
    let title = world.names.river(rivers[start.0].river).unwrap_or("A nameless stream").to_owned();
    let (station_m, cells) = (width_m.midpoint(height_m) as f32, Some(stations.len()));
    Course { title, stations, station_m, across: None, cells }
}

/// A waterfall is one leap from its first cell, and rapids are a step down from each of theirs.
fn station(world: &World, (id, index): Step, is_first: bool) -> Station {
    let (reach, water) = (&world.rivers[id], &world.water);
    let fall_from = |&cell: &Cell| {
        water.downstream(cell).map_or(0.0, |below| water.surface_m[cell] - water.surface_m[below])
    };
    let fall = reach.drops.iter().find(|drop| drop.steps.contains(&index)).and_then(|drop| {
        let cells = match drop.kind {
            DropKind::Rapids => index..index + 1,
            DropKind::Waterfall if is_first || index == drop.steps.start => index..drop.steps.end,
            DropKind::Waterfall => return None,
        };
        Some(Fall { kind: drop.kind, height_m: reach.cells[cells].iter().map(fall_from).sum() })
    });
    let vertex = reach.course[index * (reach.course.len() - 1) / reach.cells.len()];
    let Hydraulics { width_m, depth_m, velocity_ms } = reach.hydraulics;
    let origin = Component::new("reach")
        .with("id", id.0 as f32)
        .with("velocity_ms", velocity_ms)
        .with("depth_m", depth_m);
    Station { at_m: metres(world, vertex.at), width_m, depth_m, velocity_ms, fall, origin }
}

/// What follows a river's last cell: a lake or the sea, or else more of the same.
fn beyond(world: &World, cell: Cell, last: &Station) -> Station {
    let (size, water) = (world.frame.size(), &world.water);
    let below = water.downstream(cell);
    let onward = below.map_or(size.centre(cell) + Point::new(1.0, 0.0), |below| size.centre(below));
    let next = Station { at_m: metres(world, onward), fall: None, ..last.clone() };
    let Some(open) = below.filter(|&below| water.cover[below].is_open_water()) else { return next };
    // Still water is at least as deep as the river that enters it.
    let true_depth_m = water.surface_m[open] - water.ground_m[open];
    let depth_m = true_depth_m.clamp(last.depth_m, STILL_DEPTH_FACTOR * last.depth_m);
    let origin = Component::new("still_water").with("depth_m", true_depth_m);
    Station {
        width_m: STILL_WIDTH_FACTOR * last.width_m,
        depth_m,
        velocity_ms: 0.0,
        origin,
        ..next
    }
}

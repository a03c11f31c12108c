//! The height of the water and the banks along each of the parent's rivers.

use super::shores::FREEBOARD_M;
use crate::{
    grid::{Cell, Point, smoothstep},
    hydro::{Cover, LakeId, LakeKind, Mouth, Reach, ReachId, RiverNetwork, Vertex},
    world::World,
};

/// A parent's cell holds the mean height of its valley. The river runs lower, by this share of the
/// rise to the next cell. In a perfect V it would be a third.
const THALWEG_SHARE: f32 = 0.22;
/// It has also cut down by its fall over this many cells, as the new brooks beside it do.
const INCISION_CELLS: f32 = 0.3;
/// Lowering a river leaves each step at least this share of its fall.
const LEAST_FALL_SHARE: f32 = 0.3;
/// A bank is this high, and this share of the river's depth more, up to the last.
const BANK_M: f32 = 0.2;
const BANK_DEPTHS: f32 = 0.6;
const HIGHEST_BANK_M: f32 = 3.0;
/// Even at a mouth, a bank is this high.
pub(super) const LEAST_BANK_M: f32 = 0.1;
/// A river whose width is between these counts of the parent's cells is more and more as the parent
/// has it, since those cells can show its bends and its banks.
const RESOLVED_CELLS: [f32; 2] = [0.35, 0.7];
/// The outflow of a lake that is less than a stream is followed for this many cells.
const SPILLWAY_CELLS: usize = 5;

/// The share of a river's detail that the parent's cells are too coarse to show.
pub(super) fn unresolved(width_m: f32, cell_m: f32) -> f32 {
    smoothstep(RESOLVED_CELLS[1], RESOLVED_CELLS[0], width_m / cell_m)
}

/// Whether the parent's cells hold the level and the banks of a reach, which then stay as they are.
pub(super) fn has_bed(parent: &World, reach: &Reach) -> bool {
    parent.water.is_wide_river(reach.cells[reach.cells.len() / 2])
}

fn full_bank_m(reach: &Reach) -> f32 {
    (BANK_M + BANK_DEPTHS * reach.hydraulics.depth_m).min(HIGHEST_BANK_M)
}

/// The slope of the gentler side of a valley, from one point of its axis to the next cell.
fn side_slope(parent: &World, at: Point, along: Point) -> f32 {
    let (surface_m, across) = (&parent.water.surface_m, along.unit().perpendicular());
    let rise_m = |side: f32| surface_m.sample(at + across * side) - surface_m.sample(at);
    // `min` and `max` leave out no-data.
    rise_m(1.0).min(rise_m(-1.0)).max(0.0) / parent.frame.distance_m(at, at + across) as f32
}

/// By reach and vertex: how far the river runs under the parent's surface. It is nothing at a lake
/// or the sea, the same for all that meet at a junction, and never makes a river rise.
pub(super) fn lowering_m(parent: &World, rivers: &RiverNetwork) -> Vec<Vec<f32>> {
    let cell_m = parent.frame.cell_size_m()[1] as f32;
    let wanted = |(_, reach): (ReachId, &Reach)| {
        let (line, last) = (&reach.course, reach.course.len() - 1);
        let share = unresolved(reach.hydraulics.width_m, cell_m);
        let at = |index: usize| {
            let along = line[(index + 1).min(last)].at - line[index.saturating_sub(1)].at;
            let rise_m = side_slope(parent, line[index].at, along) * cell_m;
            share
                * (full_bank_m(reach)
                    + THALWEG_SHARE * rise_m
                    + INCISION_CELLS * cell_m * reach.slope)
        };
        smoothed((0..=last).map(at).collect(), 4)
    };
    let mut lowering: Vec<Vec<f32>> = rivers.reaches().map(wanted).collect();
    let fall_m = |line: &[Vertex], at: usize| line[at].surface_m - line[at + 1].surface_m;

    // Downstream, the lowering grows by no more than the fall, and never shrinks by more than part of it.
    for (id, reach) in rivers.reaches() {
        let joins = |other: &ReachId| rivers[*other].mouth == Mouth::Junction(id);
        let ends = rivers.tributaries(id).filter(joins).filter_map(|it| lowering[it.0].last());
        let is_held = reach.from_lake.is_some() || has_bed(parent, reach);
        let start_m = if is_held { Some(0.0) } else { ends.copied().reduce(f32::max) };
        let own = &mut lowering[id.0];
        own[0] = start_m.unwrap_or(0.0);
        for at in 1..own.len() {
            let most_m = own[at - 1] + fall_m(&reach.course, at - 1) + LEAST_BANK_M;
            own[at] = own[at].min(most_m);
        }
    }
    let sea_level_m = parent.config.world.sea_level_m as f32;
    for (id, reach) in rivers.reaches().rev() {
        let end_m = match reach.mouth {
            Mouth::Junction(next) => Some(lowering[next.0][0]),
            Mouth::Lake(_) | Mouth::Sea | Mouth::Fades => Some(0.0),
            Mouth::Rim => None,
        };
        let (own, last) = (&mut lowering[id.0], reach.course.len() - 1);
        let above_sea_m = reach.course[last].surface_m - sea_level_m;
        let dry_m = if above_sea_m > 0.0 { above_sea_m / 2.0 } else { f32::MAX };
        own[last] = end_m.unwrap_or(own[last].min(dry_m));
        for at in (0..last).rev() {
            own[at] =
                own[at].min(own[at + 1] + (1.0 - LEAST_FALL_SHARE) * fall_m(&reach.course, at));
        }
    }
    lowering
}

/// Each value moved toward its neighbours, so many times. The ends stay.
pub(super) fn smoothed(mut values: Vec<f32>, rounds: usize) -> Vec<f32> {
    for _ in 0..rounds {
        let before = values.clone();
        for (value, &[a, b, c]) in values[1..].iter_mut().zip(before.array_windows()) {
            *value = 0.5 * b + 0.25 * (a + c);
        }
    }
    values
}

/// A reach's vertices at the height of its water, each with the height of its banks. It goes on to
/// the middle of the cells of still water at its ends, since the shore may move that far.
pub(super) fn profile(parent: &World, reach: &Reach, lowering_m: &[f32]) -> Vec<(Vertex, f32)> {
    let (size, water) = (parent.frame.size(), &parent.water);
    let resolved = 1.0 - unresolved(reach.hydraulics.width_m, parent.frame.cell_size_m()[1] as f32);
    let surface_m =
        reach.course.iter().zip(lowering_m).map(|(it, lowering_m)| it.surface_m - lowering_m);
    let surface_m = smoothed(surface_m.collect(), if has_bed(parent, reach) { 0 } else { 3 });
    let sea_level_m = parent.config.world.sea_level_m as f32;
    let least_m = match reach.course[0].surface_m > sea_level_m {
        true if reach.course[reach.course.len() - 1].surface_m >= sea_level_m => {
            sea_level_m + FREEBOARD_M / 2.0
        }
        _ => f32::MIN,
    };
    let point = |((vertex, surface_m), lowering_m): ((&Vertex, f32), &f32)| {
        let bank_m = full_bank_m(reach).min(lowering_m + resolved * BANK_M).max(LEAST_BANK_M);
        (Vertex { surface_m: surface_m.max(least_m), ..*vertex }, bank_m)
    };
    let mut line: Vec<_> = reach.course.iter().zip(surface_m).zip(lowering_m).map(point).collect();
    let in_water = |(vertex, bank_m): (Vertex, f32), cell| {
        (Vertex { at: size.centre(cell), ..vertex }, bank_m)
    };
    if let Some(cell) = reach.from_lake.and_then(|_| spilling_into(parent, reach.cells[0])) {
        let level_m = water.surface_m[cell];
        let (first, bank_m) = line[0];
        line.insert(0, in_water((Vertex { surface_m: level_m, ..first }, bank_m), cell));
    }
    if let (Mouth::Lake(_) | Mouth::Sea, Some(cell)) =
        (reach.mouth, water.downstream(reach.cells[reach.cells.len() - 1]))
    {
        line.push(in_water(line[line.len() - 1], cell));
    }
    line
}

/// The cell of a lake whose water goes to `outlet`.
fn spilling_into(parent: &World, outlet: Cell) -> Option<Cell> {
    let (water, mut beside) =
        (&parent.water, parent.frame.size().neighbours(outlet).map(|it| it.1));
    beside.find(|&cell| water.cover[cell] == Cover::Lake && water.downstream(cell) == Some(outlet))
}

/// The first steps of the outflow of each lake that spills less than a stream. Without them, it
/// would rise until it found a way over its new shore.
pub(super) fn spillways(parent: &World) -> impl Iterator<Item = (LakeId, Vec<Vertex>)> {
    let (size, water) = (parent.frame.size(), &parent.water);
    parent.lakes.iter().enumerate().filter_map(move |(id, lake)| {
        let LakeKind::Fresh { outlet } = lake.kind else { return None };
        if water.cover[outlet].is_channel() || water.cover[outlet] == Cover::Lake {
            return None;
        }
        let onward =
            |&cell: &Cell| water.downstream(cell).filter(|_| water.cover[cell] == Cover::Land);
        let path = std::iter::successors(Some(outlet), onward).take(SPILLWAY_CELLS);
        let vertex = |cell: Cell| Vertex {
            at: size.centre(cell),
            surface_m: water.surface_m[cell]
                + if water.cover[cell] == Cover::Sea { FREEBOARD_M / 2.0 } else { 0.0 },
            discharge_m3s: lake.outflow_m3s as f32,
        };
        Some((
            LakeId(id),
            [spilling_into(parent, outlet)?].into_iter().chain(path).map(vertex).collect(),
        ))
    })
}

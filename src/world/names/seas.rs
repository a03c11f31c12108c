//! The parts of the sea that have a shape of their own.

use crate::{
    grid::{Cell, Frame, Point, Raster, Size, clearance},
    hydro::{Cover, Water},
};

/// The sea is surveyed on a chart of square cells, this many on its longer side.
const CHART_SIDE: f64 = 160.0;
/// The least distances to the shore, in cells of the chart.
const SEA_CLEARANCE: f32 = 8.0;
const GULF_CLEARANCE: f32 = 5.0;
const BAY_CLEARANCE: f32 = 2.0;
/// More names than these would crowd a map.
const MOST_SEAS: usize = 3;
const MOST_PLACES: usize = 16;
/// Another place lies this many times a place's clearance from it, and so many cells more, which
/// leaves room for a label. Two open seas are this share of the chart apart.
const SPACING_RATIO: f32 = 1.6;
const SPACING_CELLS: f32 = 9.0;
const SEA_SPACING_SHARE: f32 = 0.6;
/// Water is enclosed if so many of these directions meet land, within this many times its clearance
/// and a few cells more.
const BEARINGS: usize = 16;
const ENCLOSED_BEARINGS: usize = 11;
const SIGHT_RATIO: f32 = 3.0;
const SIGHT_CELLS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SeaKind {
    Sea,
    Gulf,
    Bay,
    Strait,
}

/// A cell in the middle of each, the farthest from land first.
pub fn find(frame: &Frame, water: &Water) -> Vec<(SeaKind, Cell)> {
    let (size, chart) = (frame.size(), chart_size(frame));
    let cell_under = |spot: Cell| {
        let (x, y) = chart.xy(spot);
        size.cell_at(size.at_share(chart.share(x, y)))
    };
    let is_sea =
        Raster::from_fn(chart, |x, y| water.cover[cell_under(chart.cell(x, y))] == Cover::Sea);
    // The edge counts as a shore, so that a name has room on the map.
    let room = clearance(&Raster::from_fn(chart, |x, y| {
        is_sea[(x, y)] && !chart.is_edge(chart.cell(x, y))
    }));
    let mut spots: Vec<_> = chart.cells().filter(|&spot| room[spot] >= BAY_CLEARANCE).collect();
    spots.sort_by(|&a, &b| room[b].total_cmp(&room[a]));

    let bearings = std::array::from_fn(|index| Point::heading(index as f32 / BEARINGS as f32));
    let mut found: Vec<(SeaKind, Cell)> = Vec::new();
    for spot in spots {
        let apart = |other: Cell| (chart.centre(spot) - chart.centre(other)).length();
        if found
            .iter()
            .any(|&(_, other)| apart(other) < SPACING_RATIO * room[other] + SPACING_CELLS)
        {
            continue;
        }
        let mut seas = found.iter().filter(|(kind, _)| *kind == SeaKind::Sea);
        let is_new_sea = room[spot] >= SEA_CLEARANCE
            && seas.clone().count() < MOST_SEAS
            && seas.all(|&(_, other)| apart(other) > SEA_SPACING_SHARE * CHART_SIDE as f32);
        let kind = enclosed_kind(&is_sea, spot, room[spot], &bearings);
        found.extend(kind.or(is_new_sea.then_some(SeaKind::Sea)).map(|kind| (kind, spot)));
        if found.len() == MOST_PLACES {
            break;
        }
    }
    found.into_iter().map(|(kind, spot)| (kind, cell_under(spot))).collect()
}

fn chart_size(frame: &Frame) -> Size {
    let [width_m, height_m] = frame.extent_m();
    let count = |metres: f64| {
        ((CHART_SIDE * metres / width_m.max(height_m)).round() as usize).max(Size::MIN_SIDE)
    };
    Size::new(count(width_m), count(height_m)).expect("the chart is small")
}

/// What the water at `spot` is, if land lies near on most sides.
fn enclosed_kind(
    is_sea: &Raster<bool>,
    spot: Cell,
    room: f32,
    bearings: &[Point; BEARINGS],
) -> Option<SeaKind> {
    let chart = is_sea.size();
    let sees_land = bearings.map(|bearing| {
        let at = |step: usize| chart.centre(spot) + bearing * step as f32;
        (room as usize..(SIGHT_RATIO * room) as usize + SIGHT_CELLS)
            .any(|step| !is_sea[chart.cell_at(at(step))])
    });
    let closed = sees_land.iter().filter(|&&land| land).count();
    let openings =
        (0..BEARINGS).filter(|&i| sees_land[i] && !sees_land[(i + 1) % BEARINGS]).count();
    match (closed, openings) {
        (ENCLOSED_BEARINGS.., 0..=1) if room >= GULF_CLEARANCE => Some(SeaKind::Gulf),
        (ENCLOSED_BEARINGS.., 0..=1) => Some(SeaKind::Bay),
        (ENCLOSED_BEARINGS.., _) => Some(SeaKind::Strait),
        _ => None,
    }
}

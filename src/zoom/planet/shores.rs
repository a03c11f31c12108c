//! Mends the still water that sampling a planet has joined or parted.

use std::collections::VecDeque;

use petgraph::unionfind::UnionFind;

use super::waters::FREEBOARD_M;
use crate::{
    grid::{Cell, Raster},
    hydro::{Cover, Visited, Water},
};

/// The depth of a strait that the planet's cells do not show.
const STRAIT_DEPTH_M: f32 = 30.0;

/// Opens a strait from each enclosed sea to the nearest other, if it needs at most so many cells. On a flat
/// map, water that is not joined to the edge could only be a lake.
pub(super) fn open_straits(water: &mut Water, most_cells: usize) {
    let (size, mut visited) = (water.cover.size(), Visited::new(water.cover.size()));
    // By cell, the nearest sea, the cells to it and the next of those. Sea 0 stands for all that reach
    // the edge.
    let mut nearest: Raster<Option<(usize, usize, Cell)>> = Raster::filled(size, None);
    let (mut front, mut count) = (VecDeque::new(), 1);
    let is_sea = |cell: Cell| water.cover[cell] == Cover::Sea;
    for start in size.cells().filter(|&cell| is_sea(cell)) {
        let cells = visited.region(size, start, is_sea);
        let sea = if cells.iter().any(|&cell| size.is_edge(cell)) { 0 } else { count };
        count += usize::from(sea > 0 && !cells.is_empty());
        cells.iter().for_each(|&cell| nearest[cell] = Some((sea, 0, cell)));
        front.extend(cells.iter().copied());
    }
    let mut joined = UnionFind::<usize>::new(count);
    while let Some(cell) = front.pop_front() {
        let Some((sea, steps, _)) = nearest[cell] else { continue };
        for (_, next) in size.neighbours(cell) {
            match nearest[next] {
                None if water.cover[next] == Cover::Land && steps < most_cells => {
                    nearest[next] = Some((sea, steps + 1, cell));
                    front.push_back(next);
                }
                Some((other, more, _))
                    if more <= steps && steps + more <= most_cells && joined.union(sea, other) =>
                {
                    for end in [cell, next] {
                        let seaward = |&at: &Cell| nearest[at].filter(|it| it.1 > 0).map(|it| it.2);
                        flood(water, &Vec::from_iter(std::iter::successors(Some(end), seaward)));
                    }
                }
                _ => {}
            }
        }
    }
}

/// Lets the sea in along a way that ends in it.
fn flood(water: &mut Water, way: &[Cell]) {
    let level_m = water.surface_m[way[way.len() - 1]];
    for &cell in way {
        (water.cover[cell], water.receiver[cell]) = (Cover::Sea, None);
        water.surface_m[cell] = level_m;
        water.ground_m[cell] = water.ground_m[cell].min(level_m - STRAIT_DEPTH_M);
    }
}

/// Puts back the land that holds each water above the next, where it was too narrow to be sampled.
pub(super) fn raise_sills(water: &mut Water) {
    let size = water.cover.size();
    let is_still = |cover: Cover| matches!(cover, Cover::Sea | Cover::Lake | Cover::SaltPan);
    for cell in size.cells() {
        let (cover, level_m) = (water.cover[cell], water.surface_m[cell]);
        let beside = || size.neighbours(cell).map(|(_, other)| other);
        let is_lower = |other: Cell| {
            (water.surface_m[other], water.cover[other] as u8) < (level_m, cover as u8)
        };
        let sill = match beside().any(|other| is_still(water.cover[other]) && is_lower(other)) {
            _ if !is_still(cover) => continue,
            true => vec![cell],
            false => beside()
                .filter(|&it| water.cover[it] == Cover::Land && water.surface_m[it] < level_m)
                .collect(),
        };
        for cell in sill {
            water.cover[cell] = Cover::Land;
            (water.surface_m[cell], water.ground_m[cell]) =
                (level_m + FREEBOARD_M, level_m + FREEBOARD_M);
        }
    }
}

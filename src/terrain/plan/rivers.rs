//! The valleys of placed rivers.

use super::{PlanGrid, share_of};
use crate::{
    grid::{Cell, Point, Raster, Size},
    seed::Seed,
    terrain::PlacedRiver,
};

/// A valley ends where the plan's `land` is below this, which is sea on every grid.
const OUTLET_LAND: f32 = -0.04;
/// It starts this many map sides above its first point, so that there is a stream by then.
const HEADWATERS: f32 = 0.03;
/// It is bent until no straight piece is longer than this many map sides, or about one plan cell.
const PIECE: f32 = 0.004;
/// A piece's midpoint moves aside by up to this many map sides, held between these shares of the
/// piece's length: long pieces stay near the author's path, and short ones do not fold.
const SWING: f32 = 0.012;
const SWING_SHARES: [f32; 2] = [0.1, 0.3];

/// The course of a placed river. Its points are shares of the map.
#[derive(Clone)]
pub(in crate::terrain) struct Valley {
    /// From the source to the sea.
    line: Vec<Point>,
    /// Where each is, and its height in metres.
    pub waterfalls: Vec<(Point, f32)>,
}

/// A winding line through each river's points and on to the nearest outlet or earlier valley.
pub(super) fn valleys(
    grid: PlanGrid,
    land: &Raster<f32>,
    rivers: &[PlacedRiver],
    seed: Seed,
) -> Vec<Valley> {
    let outlets = || {
        grid.size.cells().filter(|&cell| land[cell] < OUTLET_LAND).map(|cell| {
            let (x, y) = grid.size.xy(cell);
            grid.position(grid.size.share(x, y))
        })
    };
    let line = |river: &PlacedRiver, earlier: &[Valley]| {
        let earlier = earlier.iter().flat_map(|valley| &valley.line);
        let ends = outlets().chain(earlier.map(|&share| grid.position(share)));
        let mut points: Vec<_> = river.path.iter().map(|at| grid.position(share_of(at))).collect();
        let (&[first, second, ..], &[.., last]) = (&points[..], &points[..]) else {
            return Vec::new();
        };
        points.insert(
            0,
            first + (first - second) * (HEADWATERS / (first - second).length().max(1e-6)),
        );
        points.extend(ends.min_by(|a, b| (*a - last).length().total_cmp(&(*b - last).length())));
        let mut line = vec![points[0]];
        for ends in points.windows(2) {
            // Seeded by its own start, a piece keeps its bends when others are added or moved.
            let [x, y] = [ends[0].x, ends[0].y].map(|at| u64::from(at.to_bits()));
            let seed = seed.derive("valleys").nth(x).nth(y);
            displace_midpoints(ends[0], ends[1], seed, &mut line);
        }
        line.into_iter().map(|at| grid.share(at)).collect()
    };
    let mut valleys = Vec::new();
    for river in rivers {
        let waterfalls = river.waterfalls.iter().map(|it| (share_of(&it.at), it.height_m as f32));
        valleys.push(Valley { line: line(river, &valleys), waterfalls: waterfalls.collect() });
    }
    valleys
}

/// Adds a way from `from`, which is already on the line, to `to`, by displacing midpoints.
fn displace_midpoints(from: Point, to: Point, seed: Seed, line: &mut Vec<Point>) {
    let run = to - from;
    if run.length() < PIECE {
        return line.push(to);
    }
    let swing = (SWING / run.length()).clamp(SWING_SHARES[0], SWING_SHARES[1]) * seed.signed();
    let middle = from.towards(to, 0.5) + run.perpendicular() * swing;
    displace_midpoints(from, middle, seed.nth(0), line);
    displace_midpoints(middle, to, seed.nth(1), line);
}

impl Valley {
    /// The cells that it passes, in order, each next to the last and none on the edge.
    pub fn cells(&self, size: Size) -> Vec<Cell> {
        let inside =
            |share: f32, side: usize| (share * side as f32).min(side as f32 - 1.5).max(1.0);
        let on_grid = |share: Point| {
            Point::new(inside(share.x, size.width()), inside(share.y, size.height()))
        };
        let mut cells = Vec::new();
        for ends in self.line.windows(2) {
            let (from, to) = (on_grid(ends[0]), on_grid(ends[1]));
            let steps = (to - from).length() as usize + 1;
            cells.extend(
                (0..=steps).map(|step| size.cell_at(from.towards(to, step as f32 / steps as f32))),
            );
        }
        cells.dedup();
        cells
    }
}

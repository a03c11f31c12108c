//! Lays the parent's rivers into the land: a floodplain on every level, and a groove on the last.

use super::{
    Window,
    courses::{Course, Station},
    level::Tile,
    shores::Body,
};
use crate::grid::{Point, Raster, Size, smoothstep};

/// A strip that reaches this many cells from a line is joined all along, whatever its direction.
const STRIP_CELLS: f32 = 0.75;
/// A valley's floor gives way to its sides over this many cells.
const FOOT_CELLS: f32 = 1.0;
/// A floodplain rises away from the axis by this share of a bank.
const CAMBER_BANKS: f32 = 0.6;
/// Where floors overlap, the lowest wins. Beyond its edge a floor counts as rising at this slope.
const BLUFF_SLOPE: f32 = 0.6;
/// A floodplain is drawn in straight pieces of about this share of its reach.
const PIECE_SHARE: f32 = 0.3;
/// Banks are kept above the water for this many cells beyond the groove.
const LEVEE_CELLS: f32 = 1.5;

/// The floors of the valleys in a tile.
pub(super) struct Floors {
    height_m: Raster<f32>,
    /// The cells from the nearest floor's edge, which are negative on it.
    beyond: Raster<f32>,
}

/// Visits the cells within `reach_m` of a segment, with the share of the way along it and the
/// distance. The ends are in metres from the grid's corner.
fn near_segment(
    size: Size,
    cell_m: Point,
    [from, to]: [Point; 2],
    reach_m: f32,
    mut visit: impl FnMut((usize, usize), f32, f32),
) {
    let span = |a: f32, b: f32, cell_m: f32, side: usize| {
        let (start, end) = ((a.min(b) - reach_m) / cell_m, (a.max(b) + reach_m) / cell_m + 1.0);
        start as usize..(end as usize).min(side)
    };
    let columns = span(from.x, to.x, cell_m.x, size.width());
    for y in span(from.y, to.y, cell_m.y, size.height()) {
        for x in columns.clone() {
            let centre = Point::new((x as f32 + 0.5) * cell_m.x, (y as f32 + 0.5) * cell_m.y);
            let (share, away) = centre.project(from, to);
            if away.dot(away) < reach_m * reach_m {
                visit((x, y), share, away.length());
            }
        }
    }
}

pub(super) fn floors(tile: &Tile, courses: &[Course]) -> Floors {
    let (size, cell_m) = (tile.size(), Point::new(tile.cell_m[0], tile.cell_m[1]));
    let (mut height_m, mut beyond) =
        (Raster::filled(size, f32::MAX), Raster::filled(size, f32::MAX));
    let (side_m, under) = (cell_m.x.max(cell_m.y), tile.region.rescaled(tile.factor, 1));
    for course in courses.iter().filter(|course| course.reaches(under)) {
        let (line, mut start) = (&course.stations, 0);
        let spacing_m = (line[1].at - line[0].at).length();
        while start + 1 < line.len() {
            let piece_m = (PIECE_SHARE * line[start].floodplain_m).max(STRIP_CELLS * side_m);
            let end =
                (start + ((piece_m / spacing_m) as usize).clamp(1, line.len())).min(line.len() - 1);
            let (from, to) = (&line[start], &line[end]);
            let ends = [from, to].map(|it| tile.metres_to(course.position(it.at)));
            let widest_m = from.floodplain_m.max(to.floodplain_m).max(STRIP_CELLS * side_m);
            near_segment(
                size,
                cell_m,
                ends,
                widest_m + FOOT_CELLS * side_m,
                |at, share, away_m| {
                    let Station { surface_m, bank_m, floodplain_m, .. } = from.towards(to, share);
                    let reach_m = floodplain_m.max(STRIP_CELLS * side_m);
                    let floor_m = surface_m
                        + bank_m * (1.0 + CAMBER_BANKS * (away_m / reach_m).min(1.0))
                        + BLUFF_SLOPE
                            * (away_m - reach_m).max(0.0)
                            * (floodplain_m / side_m).min(1.0);
                    height_m[at] = height_m[at].min(floor_m);
                    beyond[at] = beyond[at].min((away_m - reach_m) / side_m);
                },
            );
            start = end;
        }
    }
    Floors { height_m, beyond }
}

impl Floors {
    pub fn covers(&self, x: usize, y: usize) -> bool {
        self.beyond[(x, y)] <= 0.0
    }

    pub fn lay(&self, height_m: &mut Raster<f32>, is_wet: impl Fn(usize, usize) -> bool + Sync) {
        height_m.update(|x, y, m| {
            if self.beyond[(x, y)] < FOOT_CELLS && !is_wet(x, y) {
                let (floor_m, own) =
                    (self.height_m[(x, y)], smoothstep(0.0, FOOT_CELLS, self.beyond[(x, y)]));
                // The foot of a side is raised to the floor, but is cut only by the level before.
                *m = floor_m + own * (*m - floor_m);
            }
        });
    }
}

/// Cuts a groove along each line, which is at the height of the water in the middle and as wide as
/// the river at the top. Its banks are raised first, wherever the water could otherwise leave it.
pub(super) fn cut_grooves(
    elevation_m: &mut Raster<f32>,
    body: &Raster<Body>,
    window: Window,
    lines: &[Course],
) {
    let size = elevation_m.size();
    for is_cutting in [false, true] {
        for line in lines {
            let cell_m = line.cell_m * (1.0 / window.factor as f32);
            let side_m = cell_m.x.max(cell_m.y);
            let strip_m = STRIP_CELLS * side_m;
            for [from, to] in line.stations.array_windows() {
                let ends = [from, to].map(|it| window.locate(line.position(it.at)));
                let ends = ends.map(|it| Point::new(it.x * cell_m.x, it.y * cell_m.y));
                let bank_m = from.width_m() / 2.0;
                let slope = (from.surface_m - to.surface_m) / (to.at - from.at).length().max(1e-3);
                let reach_m =
                    strip_m + bank_m + if is_cutting { 0.0 } else { LEVEE_CELLS * side_m };
                near_segment(size, cell_m, ends, reach_m, |at, share, away_m| {
                    let (here, m) = (from.towards(to, share), &mut elevation_m[at]);
                    if body[at].is_wet() || m.is_nan() {
                        return;
                    }
                    *m = match is_cutting {
                        true => m.min(
                            here.surface_m + here.bank_m * ((away_m - strip_m) / bank_m).max(0.0),
                        ),
                        false => m.max(here.surface_m + here.bank_m - slope * away_m),
                    };
                });
            }
        }
    }
}

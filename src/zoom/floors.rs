//! Lays the parent's rivers into the land: a floodplain on every level, and a groove on the last.

use std::ops::Range;

use super::{
    Window,
    courses::{Channel, Course, Station, Valley},
    level::Tile,
    profiles::LEAST_BANK_M,
    shores::Body,
};
use crate::grid::{Point, Raster, Region, smoothstep};

/// A strip that reaches this many cells from a line is joined all along, whatever its direction.
const STRIP_CELLS: f32 = 0.75;
/// A valley's floor gives way to its sides over this many cells.
const FOOT_CELLS: f32 = 1.0;
/// The bluffs reach this many of the river's widths beyond the floor.
const FOOT_WIDTHS: f32 = 1.0;
/// A floodplain swells and sinks over these lengths, and its edge moves out by up to this share.
const SWELL_M: [f32; 2] = [70.0, 17.0];
const SWELL_SHARE: f32 = 0.35;
/// A floodplain rises away from the axis by this share of a bank.
const CAMBER_BANKS: f32 = 0.6;
/// Beyond the edge of a floor, the bluffs start to rise at this slope.
const BLUFF_SLOPE: f32 = 0.3;
/// A floodplain is drawn in straight pieces of about this share of its reach.
const PIECE_SHARE: f32 = 0.3;
/// Banks are kept above the water for this many cells beyond the groove.
const LEVEE_CELLS: f32 = 1.5;
/// The parent's heights are kept up to the first of these counts of widths from the middle of one of
/// its beds, and one of its cells further. From the second on, the land is free.
const BED_WIDTHS: [f32; 2] = [0.55, 1.0];

/// The floors of the valleys in a tile.
pub(super) struct Floors {
    /// The height of the banks. Lower ground is filled to it.
    height_m: Raster<f32>,
    /// The cells from the nearest floor's edge, which are negative on it.
    beyond: Raster<f32>,
    /// The height above which the ground is cut away, on the floors and at their sides.
    cut_m: Raster<f32>,
    /// The share of its height that a cell takes from the parent, in and beside a bed.
    kept: Raster<f32>,
    /// A slight rise from the middle of that bed, which keeps the water's line there.
    camber_m: Raster<f32>,
}

/// A part of a level's grid.
#[derive(Clone, Copy)]
struct Grid {
    factor: usize,
    region: Region,
}

impl Grid {
    /// The longer side of a cell, near a course.
    fn side_m(self, course: &Course) -> f32 {
        course.cell_m.x.max(course.cell_m.y) / self.factor as f32
    }

    /// Visits the cells within `reach_m` of a piece of a course, with the station that is nearest to
    /// each and the distance. It measures from the piece, so the region does not affect the rounding.
    fn near_piece(
        self,
        course: &Course,
        [from, to]: [&Station; 2],
        reach_m: f32,
        mut visit: impl FnMut((usize, usize), Station, f32),
    ) {
        let [x, y] = course.position(from.at).map(|at| at * self.factor as f64);
        let (cell_m, along) = (course.cell_m * (1.0 / self.factor as f32), to.at - from.at);
        let span = |start: f64, along_m: f32, cell_m: f32, within: Range<i32>| {
            let cells = |m: f32| (start + f64::from(m / cell_m)) as i32;
            let (first, last) =
                (cells(along_m.min(0.0) - reach_m), cells(along_m.max(0.0) + reach_m));
            (first - 1).max(within.start)..(last + 1).min(within.end)
        };
        let metres =
            |at: i32, start: f64, cell_m: f32| (f64::from(at) + 0.5 - start) as f32 * cell_m;
        let columns = span(x, along.x, cell_m.x, self.region.columns());
        if columns.is_empty() {
            return;
        }
        for row in span(y, along.y, cell_m.y, self.region.rows()) {
            for column in columns.clone() {
                let centre = Point::new(metres(column, x, cell_m.x), metres(row, y, cell_m.y));
                let (share, away) = centre.project(Point::default(), along);
                if away.dot(away) < reach_m * reach_m {
                    let at = ((column - self.region.x) as usize, (row - self.region.y) as usize);
                    visit(at, from.towards(to, share), away.length());
                }
            }
        }
    }
}

impl Floors {
    pub fn new(tile: &Tile, valleys: &[Valley]) -> Option<Self> {
        let under = tile.region.rescaled(tile.factor, 1);
        let mut near = valleys.iter().filter(|valley| valley.axis.reaches(under)).peekable();
        near.peek()?;
        let everywhere = || Raster::filled(tile.size(), f32::MAX);
        let mut floors = Self {
            height_m: everywhere(),
            beyond: everywhere(),
            cut_m: everywhere(),
            kept: Raster::filled(tile.size(), 0.0),
            camber_m: Raster::filled(tile.size(), LEAST_BANK_M),
        };
        let mut swell = tile.landscape_noise(SWELL_M[0]);
        swell.update_with(&tile.landscape_noise(SWELL_M[1]), |broad, fine| {
            0.5 + 0.38 * broad + 0.12 * fine
        });
        for valley in near {
            if valley.axis.has_bed {
                floors.add_bed(tile, &valley.axis);
                continue;
            }
            floors.add(tile, &valley.axis, &swell);
            for line in valley.channel(tile.factor).into_iter().flat_map(Channel::lines) {
                floors.add(tile, line, &swell);
            }
        }
        Some(floors)
    }

    /// Adds the floor along one line. `swell` is noise from 0 to 1.
    fn add(&mut self, tile: &Tile, course: &Course, swell: &Raster<f32>) {
        let grid = Grid { factor: tile.factor, region: tile.region };
        let (side_m, line, mut start) = (grid.side_m(course), &course.stations, 0);
        while start + 1 < line.len() {
            let spacing_m = (line[start + 1].at - line[start].at).length();
            let piece_m = (PIECE_SHARE * line[start].floor_m).max(STRIP_CELLS * side_m);
            let end =
                (start + ((piece_m / spacing_m) as usize).clamp(1, line.len())).min(line.len() - 1);
            let (from, to) = (&line[start], &line[end]);
            let foot_m = (FOOT_WIDTHS * from.width_m()).max(FOOT_CELLS * side_m);
            let reach_m = |floor_m: f32, swell: f32| {
                (floor_m * (1.0 + SWELL_SHARE * swell)).max(STRIP_CELLS * side_m)
            };
            let widest_m = reach_m(from.floor_m.max(to.floor_m), 1.0) + foot_m;
            grid.near_piece(course, [from, to], widest_m, |at, here, away_m| {
                let Station { surface_m, bank_m, floor_m, .. } = here;
                let (reach_m, swell) = (reach_m(floor_m, swell[at]), swell[at]);
                let beyond_m = (away_m - reach_m).max(0.0);
                let camber = (away_m / reach_m).min(1.0);
                let plain_m = surface_m + bank_m * (1.0 + CAMBER_BANKS * camber * (0.4 + swell));
                let bluff_m = BLUFF_SLOPE * beyond_m;
                self.height_m[at] = self.height_m[at].min(surface_m + bank_m);
                self.beyond[at] = self.beyond[at].min((away_m - reach_m) / side_m);
                if beyond_m < foot_m {
                    // The bluff steepens without limit, and so meets a side of any height.
                    self.cut_m[at] =
                        self.cut_m[at].min(plain_m + bluff_m / (1.0 - beyond_m / foot_m));
                }
            });
            start = end;
        }
    }

    /// Marks the bed that the parent has along one line.
    fn add_bed(&mut self, tile: &Tile, course: &Course) {
        let (grid, line) = (Grid { factor: tile.factor, region: tile.region }, &course.stations);
        let stride = (PIECE_SHARE * line[0].width_m() / course.side_m()) as usize + 1;
        for start in (0..line.len() - 1).step_by(stride) {
            let (from, to) = (&line[start], &line[(start + stride).min(line.len() - 1)]);
            let width_m = from.width_m();
            let [kept_m, free_m] = BED_WIDTHS.map(|widths| widths * width_m + course.side_m());
            grid.near_piece(course, [from, to], free_m, |at, _, away_m| {
                self.kept[at] = self.kept[at].max(smoothstep(free_m, kept_m, away_m));
                self.camber_m[at] = self.camber_m[at].min(LEAST_BANK_M * 2.0 * away_m / width_m);
            });
        }
    }

    pub fn cover(&self, x: usize, y: usize) -> bool {
        self.beyond[(x, y)] <= 0.0 || self.kept[(x, y)] >= 1.0
    }

    /// Gives the parent's beds and their banks the heights of its surface.
    pub fn keep_beds(
        &self,
        height_m: &mut Raster<f32>,
        tile: &Tile,
        surface_m: &Raster<f32>,
        is_wet: impl Fn(usize, usize) -> bool + Sync,
    ) {
        height_m.update(|x, y, m| {
            if self.kept[(x, y)] > 0.0 && !is_wet(x, y) {
                let on_parent = |first: i32, at: usize| {
                    ((f64::from(first) + at as f64 + 0.5) / tile.factor as f64) as f32
                };
                let at = Point::new(on_parent(tile.region.x, x), on_parent(tile.region.y, y));
                // A cubic dips at the foot of a bank, and the whole river would sink to that dip.
                let around = surface_m.size().cells_around(at).into_iter();
                let lowest_m = around.map(|(cell, _)| surface_m[cell]).fold(f32::NAN, f32::min);
                let kept_m = surface_m.sample_cubic(at).max(lowest_m) + self.camber_m[(x, y)];
                if !kept_m.is_nan() {
                    *m += self.kept[(x, y)] * (kept_m - *m);
                }
            }
        });
    }

    pub fn lay(&self, height_m: &mut Raster<f32>, is_wet: impl Fn(usize, usize) -> bool + Sync) {
        height_m.update(|x, y, m| {
            if self.cut_m[(x, y)] < f32::MAX && !is_wet(x, y) {
                let (floor_m, own) =
                    (self.height_m[(x, y)], smoothstep(0.0, FOOT_CELLS, self.beyond[(x, y)]));
                let cut_m = self.cut_m[(x, y)];
                let on_floor_m = m.max(floor_m).min(cut_m);
                *m = (on_floor_m + own * (*m - on_floor_m)).min(cut_m);
            }
        });
    }
}

/// Cuts a groove along each line, which is at the height of the water in the middle and as wide as
/// the river at the top. Its banks are raised first, wherever the water could otherwise leave it.
/// In one of the parent's beds, it only guides the water's line, and is as narrow as can be.
pub(super) fn cut_grooves(
    elevation_m: &mut Raster<f32>,
    body: &Raster<Body>,
    window: Window,
    lines: &[Course],
) {
    let grid = Grid { factor: window.factor, region: window.cells };
    for is_cutting in [false, true] {
        for line in lines {
            let strip_m = STRIP_CELLS * grid.side_m(line);
            let levee_m = if is_cutting { 0.0 } else { LEVEE_CELLS * grid.side_m(line) };
            for [from, to] in line.stations.array_windows() {
                let half_width_m = match line.has_bed {
                    true => strip_m,
                    false => (from.width_m() / 2.0).max(f32::MIN_POSITIVE),
                };
                let slope = (from.surface_m - to.surface_m) / (to.at - from.at).length().max(1e-3);
                grid.near_piece(
                    line,
                    [from, to],
                    strip_m + half_width_m + levee_m,
                    |at, here, away_m| {
                        let (m, up_the_bank) =
                            (&mut elevation_m[at], (away_m - strip_m).max(0.0) / half_width_m);
                        *m = match is_cutting {
                            _ if body[at].is_wet() || m.is_nan() => *m,
                            true => m.min(here.surface_m + here.bank_m * up_the_bank),
                            false => m.max(here.surface_m + here.bank_m - slope * away_m),
                        };
                    },
                );
            }
        }
    }
}

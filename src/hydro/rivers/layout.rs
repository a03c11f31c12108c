//! Keeps the lines of rivers from meeting themselves or each other.
//!
//! Lines from cell centre to cell centre meet only at junctions, because the ways to two receivers
//! never cross. Each point of a line therefore has a *freedom*: at 0 it is on that path,
//! at 1 on the smooth line, and at 2 on the meander. All start as free as they can be. Wherever two
//! segments come too close, the points that put them there lose some freedom, and this repeats until
//! none are too close. It ends, because with no freedom left every gap is what it was on the cells.

use std::ops::Range;

use super::segments::{Bounds, BoxIndex, Segment};
use crate::{
    grid::{Point, Raster, parallel, smoothstep},
    hydro::Cover,
};

const SMOOTH: f32 = 1.0;
const MEANDERING: f32 = 2.0;
/// The freedom that one round takes away. Smaller steps keep more of a bend, but need more rounds.
const FREEDOM_STEP: f32 = 0.2;

/// Two segments stay this far apart, in cells, so that they are seen as two.
const CLEARANCE_CELLS: f32 = 0.2;
/// Segments that are close even on the cells, as beside a junction, keep this share of that gap
/// instead. The least such gap is 0.09 cells, and GeoJSON rounds to a thousandth of a cell.
const KEPT_GAP_SHARE: f32 = 0.25;

/// When a junction moves, the tributary bends to follow it over this many times that distance,
/// and over no less than [`LEAST_FOLLOWING_CELLS`].
const FOLLOWING_RATIO: f32 = 3.0;
const LEAST_FOLLOWING_CELLS: f32 = 2.0;

/// Lines are searched in sections of this many segments, most of which are near no other.
const SECTION_SEGMENTS: usize = 8;

/// The three places that a point of a line moves between.
#[derive(Clone, Copy)]
pub(super) struct Anchors {
    /// On the straight path through the cell centres.
    pub on_cells: Point,
    /// On the smooth line.
    pub smooth: Point,
    /// The way from the smooth line to the meander.
    pub swing: Point,
}

/// A line of two or more points, as it would lie if it were alone.
pub(super) struct Draft {
    pub points: Vec<Anchors>,
    /// The earlier draft that it ends on, and the point of that draft.
    pub joins: Option<(usize, usize)>,
    /// Whether it starts on a shore, where it has to stay.
    pub leaves_lake: bool,
    /// How many points there are to a cell.
    pub points_per_cell: f32,
    /// The length over which a bend regains its full swing, in cells.
    pub easing_cells: f32,
}

struct Line {
    points: Range<usize>,
    sections: Range<usize>,
    joins: Option<usize>,
    leaves_lake: bool,
    points_per_cell: f32,
    easing_cells: f32,
    /// How many of its last points follow the junction.
    following: f32,
    /// Whether a freedom has changed since it was placed.
    is_stale: bool,
}

/// The points of all lines, one line after another. A segment has the number of its first point.
pub(super) struct Layout<'a> {
    cover: &'a Raster<Cover>,
    lines: Vec<Line>,
    anchors: Vec<Anchors>,
    freedom: Vec<f32>,
    at: Vec<Point>,
    /// The segments of each section, which `index` files under the section's number.
    sections: Vec<Range<usize>>,
    index: BoxIndex,
}

/// Cuts the segments between these points into sections.
fn sections(points: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let end = points.end - 1;
    let starts = (points.start..end).step_by(SECTION_SEGMENTS);
    starts.map(move |start| start..end.min(start + SECTION_SEGMENTS))
}

impl<'a> Layout<'a> {
    /// Lays the lines out so that they meet only where one ends on another.
    pub fn new(drafts: Vec<Draft>, cover: &'a Raster<Cover>) -> Self {
        let mut anchors = Vec::with_capacity(drafts.iter().map(|draft| draft.points.len()).sum());
        let (mut lines, mut all_sections) = (Vec::<Line>::new(), Vec::new());
        for Draft { points, joins, leaves_lake, points_per_cell, easing_cells } in drafts {
            let (first_point, first_section) = (anchors.len(), all_sections.len());
            anchors.extend(points);
            all_sections.extend(sections(first_point..anchors.len()));
            lines.push(Line {
                points: first_point..anchors.len(),
                sections: first_section..all_sections.len(),
                joins: joins.map(|(line, point)| lines[line].points.start + point),
                leaves_lake,
                points_per_cell,
                easing_cells,
                following: 0.0,
                is_stale: true,
            });
        }
        let most = |it: &Anchors| if it.swing == Point::default() { SMOOTH } else { MEANDERING };
        let freedom = anchors.iter().map(most).collect();
        let at = vec![Point::new(f32::NAN, f32::NAN); anchors.len()];
        let index = BoxIndex::new(cover.size());
        let mut layout = Self { cover, lines, anchors, freedom, at, sections: all_sections, index };
        layout.untangle();
        layout
    }

    /// The points of the line that was made from a draft.
    pub fn line(&self, draft: usize) -> &[Point] {
        &self.at[self.lines[draft].points.clone()]
    }

    /// Whether a new segment would be at least `clearance` from all that are there.
    pub fn has_room_for(&self, segment: Segment, clearance: f32) -> bool {
        let mut near = Vec::new();
        self.index.near(&[segment.0, segment.1], clearance, &mut near);
        let bounds = Bounds::around(&[segment.0, segment.1], 0.0);
        near.into_iter().all(|section| {
            let shift = bounds.shift_of(self.index.bounds(section), self.cover.size());
            let mut others = self.sections[section].clone();
            others.all(|other| segment.gap(self.segment(other).shifted(shift)) >= clearance)
        })
    }

    /// Adds a line that has been fitted between the others.
    pub fn add(&mut self, line: &[Point]) {
        let start = self.at.len();
        self.at.extend(line);
        for section in sections(start..self.at.len()) {
            self.index.insert(self.sections.len(), &self.at[section.start..=section.end]);
            self.sections.push(section);
        }
    }

    fn segment(&self, first: usize) -> Segment {
        Segment(self.at[first], self.at[first + 1])
    }

    fn segment_on_cells(&self, first: usize) -> Segment {
        Segment(self.anchors[first].on_cells, self.anchors[first + 1].on_cells)
    }

    fn line_of(&self, point: usize) -> usize {
        self.lines.partition_point(|line| line.points.end <= point)
    }

    fn untangle(&mut self) {
        let mut suspects = self.place_stale_lines();
        while !suspects.is_empty() {
            let limits_for = |near: &mut Vec<_>, &section: &usize| {
                let faults = self.faults(section, near).into_iter();
                let limits: Vec<_> = faults.flat_map(|pair| self.limits(pair)).collect();
                (!limits.is_empty()).then_some((section, limits))
            };
            let searched = parallel::map_with(&suspects, 256, Vec::new, limits_for);
            let (faulty, limits): (Vec<_>, Vec<_>) = searched.into_iter().flatten().unzip();
            limits.into_iter().flatten().for_each(|(point, limit)| self.restrain(point, limit));
            suspects = self.place_stale_lines();
            suspects.extend(faulty);
            suspects.sort_unstable();
            suspects.dedup();
        }
    }

    /// Pairs each segment of a section with those that it is too close to, and with itself if it
    /// has left the land.
    fn faults(&self, section: usize, near: &mut Vec<usize>) -> Vec<(usize, usize)> {
        let own = self.sections[section].clone();
        let strays = own.clone().filter(|&point| self.has_left_land(point));
        let mut faults: Vec<_> = strays.map(|point| (point, point)).collect();
        self.index.near(&self.at[own.start..=own.end], CLEARANCE_CELLS, near);
        let bounds = |first: usize, margin| Bounds::around(&self.at[first..first + 2], margin);
        for &number in near.iter() {
            let other = &self.sections[number];
            let is_same_stretch = own.start <= other.end && other.start <= own.end;
            if is_same_stretch && self.runs_on(own.start.min(other.start)..own.end.max(other.end)) {
                continue;
            }
            // On a planet, the two may meet from opposite sides of the seam.
            let shift =
                self.index.bounds(number).shift_of(self.index.bounds(section), self.cover.size());
            for first in own.clone() {
                let reach = bounds(first, CLEARANCE_CELLS).shifted(shift);
                if reach.overlaps(self.index.bounds(number)) {
                    let near = other.clone().filter(|&second| reach.overlaps(bounds(second, 0.0)));
                    let too_close = near.filter(|&second| self.are_too_close(first, shift, second));
                    faults.extend(too_close.map(|second| (first, second)));
                }
            }
        }
        faults
    }

    fn are_too_close(&self, first: usize, shift: Point, second: usize) -> bool {
        let (a, b) = (self.segment(first).shifted(shift), self.segment(second));
        let is_gentle_turn = || first.abs_diff(second) == 1 && (a.1 - a.0).dot(b.1 - b.0) > 0.0;
        if first == second || is_gentle_turn() {
            return false;
        }
        let gap_on_cells =
            || self.segment_on_cells(first).shifted(shift).gap(self.segment_on_cells(second));
        let gap = a.gap(b);
        gap < CLEARANCE_CELLS && gap < KEPT_GAP_SHARE * gap_on_cells()
    }

    /// Whether these segments of one line all advance the same way by so much that they keep
    /// their share of every gap. This spares comparing them in pairs.
    fn runs_on(&self, mut segments: Range<usize>) -> bool {
        let ahead = (self.at[segments.end] - self.at[segments.start]).unit();
        segments.all(|first| {
            let (Segment(from, to), on_cells) = (self.segment(first), self.segment_on_cells(first));
            let (advance, least) =
                ((to - from).dot(ahead), (on_cells.1 - on_cells.0) * KEPT_GAP_SHARE);
            advance * advance.abs() > least.dot(least)
        })
    }

    /// Whether a point is off the map, or has been swung from the land into open water.
    fn has_left_land(&self, point: usize) -> bool {
        let (size, at) = (self.cover.size(), self.at[point]);
        let is_land = |at: Point| self.cover[size.cell_at(at)].is_land();
        let Anchors { on_cells, smooth, .. } = self.anchors[point];
        (!is_land(at) && is_land(smooth) && is_land(on_cells)) || !size.contains(at)
    }

    /// The points that decide where two segments lie, each with a freedom that is a step less than
    /// the greatest among them. So meanders give way before any line loses its smoothness.
    fn limits(&self, (first, second): (usize, usize)) -> impl Iterator<Item = (usize, f32)> {
        let followed = |&point: &usize| {
            let line = &self.lines[self.line_of(point)];
            match line.points.end - 1 - point {
                0 => line.joins,
                from_end if (from_end as f32) < line.following => {
                    line.joins.and(Some(line.points.end - 1))
                }
                _ => None,
            }
        };
        let ends = [first, first + 1, second, second + 1].into_iter();
        let causes = ends.flat_map(move |end| std::iter::successors(Some(end), followed));
        let most = causes.clone().map(|point| self.freedom[point]).fold(0.0, f32::max);
        let least = if most > SMOOTH { SMOOTH } else { 0.0 };
        causes
            .filter(move |_| most > 0.0)
            .map(move |point| (point, (most - FREEDOM_STEP).max(least)))
    }

    /// Limits a point's freedom, and that of its neighbours less and less, to leave no kink.
    fn restrain(&mut self, point: usize, limit: f32) {
        if self.freedom[point] <= limit {
            return;
        }
        let line = self.line_of(point);
        let line = &mut self.lines[line];
        let easing_points = line.easing_cells * line.points_per_cell;
        let reach = ((MEANDERING - limit) * easing_points) as usize;
        let near = point.saturating_sub(reach).max(line.points.start)..line.points.end;
        for other in near.take_while(|&other| other <= point + reach) {
            let allowed = limit + other.abs_diff(point) as f32 / easing_points;
            self.freedom[other] = self.freedom[other].min(allowed);
        }
        line.is_stale = true;
    }

    /// Moves the points to where their freedoms put them, and returns the sections that moved.
    fn place_stale_lines(&mut self) -> Vec<usize> {
        let mut moved = Vec::new();
        for line in &mut self.lines {
            let (first, last) = (line.points.start, line.points.end - 1);
            let junction = line.joins.map(|point| self.at[point]);
            if !std::mem::take(&mut line.is_stale) && junction.is_none_or(|at| at == self.at[last])
            {
                continue;
            }
            let alone = |point: usize| self.anchors[point].at(self.freedom[point]);
            let shift = junction.map_or(Point::default(), |at| at - alone(last));
            let following_cells = (FOLLOWING_RATIO * shift.length()).max(LEAST_FOLLOWING_CELLS);
            line.following = following_cells * line.points_per_cell;
            if line.leaves_lake {
                line.following = line.following.min((last - first) as f32);
            }
            // A section's first point is the last of the one before, and has been placed with it.
            let mut start_has_moved = false;
            for number in line.sections.clone() {
                let Range { start, end } = self.sections[number];
                let mut has_moved = start_has_moved;
                for point in start..end + 1 {
                    let at = match (junction, last - point) {
                        (Some(at), 0) => at,
                        (_, from_end) if from_end as f32 >= line.following => alone(point),
                        (_, from_end) => {
                            alone(point) + shift * smoothstep(line.following, 0.0, from_end as f32)
                        }
                    };
                    start_has_moved = std::mem::replace(&mut self.at[point], at) != at;
                    has_moved |= start_has_moved;
                }
                if has_moved {
                    self.index.insert(number, &self.at[start..=end]);
                    moved.push(number);
                }
            }
        }
        moved
    }
}

impl Anchors {
    fn at(&self, freedom: f32) -> Point {
        self.on_cells.towards(self.smooth, freedom.min(SMOOTH))
            + self.swing * smoothstep(SMOOTH, MEANDERING, freedom)
    }
}

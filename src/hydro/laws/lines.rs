//! The law of lines: no river's line meets itself, and none crosses another.
//!
//! It is proved with exact arithmetic on the coordinates as given, and shares no geometry with the
//! code that draws the lines.

use robust::{Coord, orient2d};
use rstar::{AABB, RTree, RTreeObject};

use super::Breach;
use crate::grid::parallel;

/// A point of a river's line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LinePoint {
    /// Its finite coordinates, in any plane that all the lines share.
    pub position: [f64; 2],
    /// The column and row of its cell, by which a breach is reported.
    pub cell: (usize, usize),
}

/// The line of a reach, or of an arm of a delta.
#[derive(Clone, Debug, PartialEq)]
pub struct RiverLine {
    /// The number by which a breach is reported.
    pub id: usize,
    /// Its points, in order.
    pub points: Vec<LinePoint>,
}

/// A straight piece of a line, which has some length.
struct Segment {
    line: usize,
    /// Its place among the segments of its line.
    number: usize,
    ends: [[f64; 2]; 2],
    cell: (usize, usize),
}

impl RTreeObject for Segment {
    type Envelope = AABB<[f64; 2]>;
    fn envelope(&self) -> Self::Envelope {
        AABB::from_corners(self.ends[0], self.ends[1])
    }
}

/// Succeeds if lines touch only where one of them ends on another.
pub(super) fn prove(lines: &[RiverLine]) -> Result<(), Breach> {
    let segments = lines.iter().enumerate().flat_map(|(line, RiverLine { points, .. })| {
        let steps = points.windows(2).filter(|step| step[0].position != step[1].position);
        steps.enumerate().map(move |(number, step)| {
            let ends = [step[0].position, step[1].position];
            Segment { line, number, ends, cell: step[0].cell }
        })
    });
    let tree = RTree::bulk_load(segments.collect());
    let is_allowed = |a: &Segment, b: &Segment| match contact(a.ends, b.ends) {
        Contact::None => true,
        Contact::At(_) if a.line == b.line => a.number + 1 == b.number,
        Contact::At(point) => [a.line, b.line].into_iter().any(|line| {
            let points = &lines[line].points;
            point == points[0].position || point == points[points.len() - 1].position
        }),
        Contact::Through => false,
    };
    let first_fault = |a: &Segment| {
        let near = tree.locate_in_envelope_intersecting(a.envelope());
        let later = near.filter(|b| (a.line, a.number) < (b.line, b.number));
        let other = later.filter(|b| !is_allowed(a, b)).map(|b| b.line).min()?;
        Some((a.line, a.number, other, a.cell))
    };
    let segments: Vec<_> = tree.iter().collect();
    parallel::flat_map(segments.iter().copied(), first_fault).into_iter().min().map_or(
        Ok(()),
        |(line, _, other, cell)| {
            let what = match (lines[line].id, lines[other].id) {
                (id, _) if line == other => format!("river line {id} meets itself"),
                (id, other) => format!("river lines {id} and {other} cross"),
            };
            Err(Breach { what, at: Some(cell) })
        },
    )
}

/// How two segments meet.
enum Contact {
    None,
    /// Only at this point, which is an end of one or both.
    At([f64; 2]),
    /// They cross or overlap.
    Through,
}

fn contact(a: [[f64; 2]; 2], b: [[f64; 2]; 2]) -> Contact {
    let coord = |[x, y]: [f64; 2]| Coord { x, y };
    let side = |[from, to]: [[f64; 2]; 2], point| orient2d(coord(from), coord(to), coord(point));
    let straddles = |line, [p, q]: [[f64; 2]; 2]| {
        let (p, q) = (side(line, p), side(line, q));
        p.min(q) < 0.0 && p.max(q) > 0.0
    };
    let lies_on = |&(point, [from, to]): &([f64; 2], [[f64; 2]; 2])| {
        let is_between = |i: usize| (from[i].min(to[i])..=from[i].max(to[i])).contains(&point[i]);
        is_between(0) && is_between(1) && side([from, to], point) == 0.0
    };
    let mut touching = [(a[0], b), (a[1], b), (b[0], a), (b[1], a)].into_iter().filter(lies_on);
    match touching.next() {
        Some((point, _)) if touching.all(|(other, _)| other == point) => Contact::At(point),
        None if !(straddles(a, b) && straddles(b, a)) => Contact::None,
        _ => Contact::Through,
    }
}

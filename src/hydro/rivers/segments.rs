//! The straight pieces of lines, and an index that finds the lines near a place.

use std::ops::Range;

use crate::grid::{Point, Size};

/// The side of the index's buckets, in cells. Most boxes then lie in one or two.
const BUCKET_CELLS: usize = 4;

/// A straight piece of a line, from its first point to its second.
#[derive(Clone, Copy, Debug)]
pub(super) struct Segment(pub Point, pub Point);

impl Segment {
    /// The distance between two segments, or 0 if they cross. An end that they share is left out,
    /// so for segments that join this is how far they spread apart.
    pub fn gap(self, other: Self) -> f32 {
        if self.straddles(other) && other.straddles(self) {
            return 0.0;
        }
        let ends = [(self.0, other), (self.1, other), (other.0, self), (other.1, self)];
        let unshared = ends.into_iter().filter(|(end, to)| *end != to.0 && *end != to.1);
        let offsets = unshared.map(|(end, to)| end.project(to.0, to.1).1);
        offsets.map(|offset| offset.dot(offset)).reduce(f32::min).map_or(0.0, f32::sqrt)
    }

    /// The segment, moved east.
    #[inline]
    pub fn shifted(self, shift: Point) -> Self {
        Self(self.0 + shift, self.1 + shift)
    }

    /// Whether the other's ends lie on opposite sides of this segment's line.
    fn straddles(self, other: Self) -> bool {
        let side = |point: Point| (self.1 - self.0).cross(point - self.0);
        side(other.0) * side(other.1) < 0.0
    }
}

/// A box around some points. Comparing boxes is a quick test to make before [`Segment::gap`].
#[derive(Clone, Copy, Default)]
pub(super) struct Bounds {
    low: Point,
    high: Point,
}

impl Bounds {
    #[inline]
    pub fn around(points: &[Point], margin: f32) -> Self {
        let (low, high) = points.iter().fold((points[0], points[0]), |(low, high), at| {
            (
                Point::new(low.x.min(at.x), low.y.min(at.y)),
                Point::new(high.x.max(at.x), high.y.max(at.y)),
            )
        });
        let margin = Point::new(margin, margin);
        Self { low: low - margin, high: high + margin }
    }

    /// The whole turns around a planet that bring another box nearest to this one.
    #[inline]
    pub fn shift_of(self, other: Self, size: Size) -> Point {
        let (width, apart) = (size.width() as f32, self.low.x - other.low.x);
        Point::new(if size.wraps() { width * libm::roundf(apart / width) } else { 0.0 }, 0.0)
    }

    #[inline]
    pub fn shifted(self, shift: Point) -> Self {
        Self { low: self.low + shift, high: self.high + shift }
    }

    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        (self.low.x <= other.high.x)
            & (other.low.x <= self.high.x)
            & (self.low.y <= other.high.y)
            & (other.low.y <= self.high.y)
    }
}

/// Numbered groups of points, filed by their boxes in a grid of buckets.
pub(super) struct BoxIndex {
    size: Size,
    columns: usize,
    rows: usize,
    /// By bucket, the position in `entries` of its newest one. Position 0 ends a list.
    newest: Vec<u32>,
    entries: Vec<Entry>,
    bounds: Vec<Bounds>,
}

#[derive(Clone, Copy, Default)]
struct Entry {
    number: u32,
    older: u32,
}

impl BoxIndex {
    pub fn new(size: Size) -> Self {
        let [columns, rows] = [size.width(), size.height()].map(|side| side / BUCKET_CELLS + 1);
        let (newest, entries) = (vec![0; columns * rows], vec![Entry::default()]);
        Self { size, columns, rows, newest, entries, bounds: Vec::new() }
    }

    /// The buckets under a box, which on a planet may lie across the seam or beyond it.
    fn buckets(&self, Bounds { low, high }: Bounds) -> impl Iterator<Item = Range<usize>> + use<> {
        let bucket = |at: f32, count: usize| (at as u32 as usize / BUCKET_CELLS).min(count - 1);
        let (columns, width) = (self.columns, self.size.width() as f32);
        let west = self.size.wrap(low).x;
        let east = if west == low.x { high.x } else { west + (high.x - low.x) };
        let before_seam = bucket(west, columns)..bucket(east, columns) + 1;
        let after_seam =
            (self.size.wraps() && east >= width).then(|| 0..bucket(east - width, columns) + 1);
        (bucket(low.y, self.rows)..bucket(high.y, self.rows) + 1).flat_map(move |row| {
            let spans = std::iter::once(before_seam.clone()).chain(after_seam.clone());
            spans.map(move |span| row * columns + span.start..row * columns + span.end)
        })
    }

    pub fn bounds(&self, number: usize) -> Bounds {
        self.bounds[number]
    }

    /// Files a new group, or one that has moved.
    pub fn insert(&mut self, number: usize, points: &[Point]) {
        self.bounds.resize(self.bounds.len().max(number + 1), Bounds::default());
        self.bounds[number] = Bounds::around(points, 0.0);
        for buckets in self.buckets(self.bounds[number]) {
            for newest in &mut self.newest[buckets] {
                let older = std::mem::replace(newest, self.entries.len() as u32);
                self.entries.push(Entry { number: number as u32, older });
            }
        }
    }

    /// Lists the groups whose boxes come within `margin` of the box around these points, in order.
    pub fn near(&self, points: &[Point], margin: f32, found: &mut Vec<usize>) {
        let bounds = Bounds::around(points, margin);
        found.clear();
        for buckets in self.buckets(bounds) {
            for &(mut position) in &self.newest[buckets] {
                while position != 0 {
                    let Entry { number, older } = self.entries[position as usize];
                    let other = self.bounds[number as usize];
                    if bounds.overlaps(other.shifted(bounds.shift_of(other, self.size))) {
                        found.push(number as usize);
                    }
                    position = older;
                }
            }
        }
        found.sort_unstable();
        found.dedup();
    }
}

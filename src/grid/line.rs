//! Lines of points on a grid. On one that wraps, each step of a line takes the shorter way.

use super::{Cell, Point, Size};

/// A snapped point is a whole multiple of one over this, which an `f32` holds on any grid.
const STEPS_PER_CELL: f32 = 64.0;

impl Point {
    /// The nearest point that comes back exactly from a file with a thousandth of a cell's precision.
    pub(crate) fn snapped(self) -> Self {
        let snap = |along: f32| libm::roundf(along * STEPS_PER_CELL) / STEPS_PER_CELL + 0.0;
        Self::new(snap(self.x), snap(self.y))
    }

    /// How far along the first segment the second crosses it, from 0 to 1, if it does.
    pub(crate) fn intersection([from, to]: [Self; 2], [start, end]: [Self; 2]) -> Option<f32> {
        let (way, other_way, apart) = (to - from, end - start, start - from);
        let turn = way.cross(other_way);
        let shares = [apart.cross(other_way) / turn, apart.cross(way) / turn];
        shares.iter().all(|share| (0.0..=1.0).contains(share)).then_some(shares[0])
    }
}

impl Size {
    /// The cells that a segment passes through, each sharing a side with the last (Amanatides and
    /// Woo 1987).
    pub(crate) fn cells_along(self, from: Point, to: Point) -> impl Iterator<Item = Cell> {
        let to = self.beside(from, to);
        let [mut at, end] = [from, to].map(|it| [libm::floorf(it.x), libm::floorf(it.y)]);
        let (start, way) = ([from.x, from.y], [to.x - from.x, to.y - from.y]);
        let steps = ((end[0] - at[0]).abs() + (end[1] - at[1]).abs()) as usize;
        (0..=steps).map(move |_| {
            let cell = self.cell_at(Point::new(at[0] + 0.5, at[1] + 0.5));
            let leaves = |axis: usize| match at[axis] == end[axis] {
                true => f32::INFINITY,
                false => (at[axis] + f32::from(way[axis] > 0.0) - start[axis]) / way[axis],
            };
            let axis = usize::from(leaves(1) < leaves(0));
            at[axis] += way[axis].signum();
            cell
        })
    }

    /// A point as shares of the width and height.
    pub(crate) fn share_of(self, point: Point) -> Point {
        Point::new(point.x / self.width() as f32, point.y / self.height() as f32)
    }

    /// The mean of the centres of one or more cells.
    pub(crate) fn middle_of(self, cells: &[Cell]) -> Point {
        let (first, mut sum) = (self.centre(cells[0]), [0.0; 2]);
        for way in cells.iter().map(|&cell| self.offset(first, self.centre(cell))) {
            sum = [sum[0] + f64::from(way.x), sum[1] + f64::from(way.y)];
        }
        let [x, y] = sum.map(|sum| (sum / cells.len() as f64) as f32);
        self.wrap(first + Point::new(x, y))
    }

    /// An inner point of a line, moved to the mean of itself and its neighbours.
    pub(crate) fn smoothed(self, line: &[Point], index: usize) -> Point {
        let here = line[index];
        let pull = self.offset(here, line[index - 1]) + self.offset(here, line[index + 1]);
        self.wrap(here + pull * (1.0 / 3.0))
    }

    /// Rounds the corners of a line, and keeps its ends.
    pub(crate) fn smooth(self, line: &mut [Point], rounds: usize) {
        let last = line.len().saturating_sub(1);
        for index in (0..rounds).flat_map(|_| 1..last) {
            line[index] = self.smoothed(line, index);
        }
    }

    /// A line's length in cells.
    pub(crate) fn length_of(self, line: &[Point]) -> f32 {
        line.array_windows().map(|&[from, to]| self.offset(from, to).length()).sum()
    }

    /// How many cells a point is from a line of two or more points.
    pub(crate) fn distance_to(self, line: &[Point], point: Point) -> f32 {
        let apart = |&[from, to]: &[Point; 2]| {
            self.beside(from, point).project(from, self.beside(from, to)).1.length()
        };
        line.array_windows().map(apart).fold(f32::INFINITY, f32::min)
    }

    /// Points at most `spacing` apart along a line, with its own among them.
    pub(crate) fn points_along(self, line: &[Point], spacing: f32) -> Vec<Point> {
        let between = line.array_windows().flat_map(|&[from, to]| {
            let way = self.offset(from, to);
            let steps = (way.length() / spacing) as usize + 1;
            (0..steps).map(move |step| self.wrap(from + way * (step as f32 / steps as f32)))
        });
        between.chain(line.last().copied()).collect()
    }

    /// The parts of a line between its jumps across the seam, each of two or more points.
    pub(crate) fn unbroken(self, line: &[Point]) -> impl Iterator<Item = &[Point]> {
        line.chunk_by(move |&a, &b| self.beside(a, b) == b).filter(|part| part.len() > 1)
    }

    /// The parts of a line that lie on a grid that does not wrap (Liang and Barsky 1984).
    pub(crate) fn clip(self, line: &[Point]) -> Vec<Vec<Point>> {
        let mut parts: Vec<Vec<Point>> = Vec::new();
        let mut is_open = false;
        for &[from, to] in line.array_windows() {
            let (way, mut first, mut last) = (to - from, 0.0_f32, 1.0_f32);
            for (start, way, side) in
                [(from.x, way.x, self.width()), (from.y, way.y, self.height())]
            {
                let [a, b] = [0.0, side as f32].map(|edge| (edge - start) / way);
                if way != 0.0 {
                    (first, last) = (first.max(a.min(b)), last.min(a.max(b)));
                } else if !(0.0..=side as f32).contains(&start) {
                    last = -1.0;
                }
            }
            if first < last {
                let end = if last == 1.0 { to } else { from.towards(to, last) };
                match parts.last_mut().filter(|_| is_open) {
                    Some(part) => part.push(end),
                    None => parts.push(vec![from.towards(to, first), end]),
                }
            }
            is_open = first < last && last == 1.0;
        }
        parts
    }
}

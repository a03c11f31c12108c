//! Measuring and smoothing chains of points.

use crate::grid::{Point, filter::Blend};

/// A line gets one pass of corner cutting for each of these lengths that its sides exceed.
const CHAIKIN_SIDES_PX: [f32; 5] = [1.5, 4.0, 10.0, 30.0, 100.0];

/// The corners of the rectangle between two opposite ones.
pub fn rectangle(from: Point, to: Point) -> Vec<Point> {
    vec![from, Point::new(to.x, from.y), to, Point::new(from.x, to.y)]
}

/// The unit vector at a right angle to `way`: upward, if that runs to the right.
pub fn left_normal(way: Point) -> Point {
    Point::new(way.y, -way.x) * (1.0 / way.length().max(1e-9))
}

pub fn length(points: &[Point]) -> f32 {
    points.windows(2).map(|pair| (pair[1] - pair[0]).length()).sum()
}

/// The point at a distance along two or more points. Past the end the line runs straight on.
pub fn point_at(points: &[Point], mut distance: f32) -> Point {
    let mut pairs = points.windows(2).peekable();
    while let Some(pair) = pairs.next() {
        let step = (pair[1] - pair[0]).length();
        if distance <= step || pairs.peek().is_none() {
            return pair[0].towards(pair[1], distance / step.max(1e-9));
        }
        distance -= step;
    }
    points[0]
}

/// Points at equal distances along a line, from its start.
pub fn resample(points: impl IntoIterator<Item = Point>, spacing: f32) -> Vec<Point> {
    let mut points = points.into_iter();
    let Some(mut from) = points.next() else { return Vec::new() };
    let (mut even, mut due) = (Vec::new(), 0.0);
    for to in points {
        let step = (to - from).length();
        while due < step {
            even.push(from.towards(to, due / step));
            due += spacing;
        }
        (from, due) = (to, due - step);
    }
    even
}

/// The dashes of a line, which have this length and gap. A dash of no length is a dot.
pub fn dashes(points: &[Point], [dash, gap]: [f32; 2]) -> Vec<Vec<Point>> {
    // So many points to a dash and its gap let a dash follow a bend.
    const POINTS: usize = 8;
    let inked = (dash / (dash + gap) * POINTS as f32).round() as usize + 1;
    let even = resample(points.iter().copied(), (dash + gap) / POINTS as f32);
    let dash = |part: &[Point]| match &part[..inked.min(part.len())] {
        &[dot] => vec![dot; 2],
        dash => dash.to_vec(),
    };
    even.chunks(POINTS).map(dash).collect()
}

/// A ring of points at a distance from a centre.
pub fn circle(centre: Point, radius: f32) -> Vec<Point> {
    let count = (8.0 * radius.sqrt()).clamp(12.0, 360.0) as u16;
    (0..count)
        .map(|at| centre + Point::heading(f32::from(at) / f32::from(count)) * radius)
        .collect()
}

/// Cuts every corner of a ring (Chaikin 1974), which doubles its points.
pub fn chaikin_ring<T: Blend>(ring: &[T]) -> Vec<T> {
    let sides = ring.iter().zip(ring.iter().cycle().skip(1));
    sides.flat_map(|(&from, &to)| quarters(from, to)).collect()
}

/// Cuts every corner of a line, and keeps its ends.
pub fn chaikin_line<T: Blend>(line: &[T]) -> Vec<T> {
    let cuts = line.windows(2).flat_map(|pair| quarters(pair[0], pair[1]));
    line.first().copied().into_iter().chain(cuts).chain(line.last().copied()).collect()
}

fn quarters<T: Blend>(from: T, to: T) -> [T; 2] {
    [from * 0.75 + to * 0.25, from * 0.25 + to * 0.75]
}

/// How often to round a line with sides of this length, for its corners to vanish.
pub fn chaikin_passes(side_px: f32) -> usize {
    CHAIKIN_SIDES_PX.iter().filter(|&&longer| side_px > longer).count()
}

/// Moves each inner value toward its neighbours, `passes` times.
pub fn smooth<T: Blend>(values: &mut [T], passes: usize) {
    for _ in 0..passes {
        let Some(mut before) = values.first().copied() else { return };
        for index in 1..values.len() - 1 {
            let here = values[index];
            values[index] = (before + here + values[index + 1]) * (1.0 / 3.0);
            before = here;
        }
    }
}

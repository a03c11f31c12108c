//! Grid lines at round coordinates, and a border graduated to match.

use super::{backdrop::Backdrop, planet_grid, scale::round_down, theme::Theme, viewport::Viewport};
use crate::{
    grid::{Crs, Frame, Point},
    render::drawing::{Ink, Line, Mark, polyline},
};

/// The most pens between grid lines.
const WIDEST: f32 = 290.0;
/// The border's width, in pens.
pub const BORDER: f32 = 4.5;
/// The width of a grid line, in pens.
pub const LINE_WIDTH: f32 = 0.6;
/// The border changes colour this many times between grid lines.
const GRADUATIONS: i64 = 5;

/// The grid lines of a map, and its border.
pub struct Grid {
    pub lines: Mark,
    /// The coordinates to write on the map, each with the middle of its left end.
    pub names: Vec<(Point, String)>,
    pub border: Vec<Mark>,
}

impl Grid {
    pub fn new(backdrop @ Backdrop { world, viewport, theme, .. }: &Backdrop) -> Self {
        if let Some(projector) = viewport.projector {
            return planet_grid::grid(backdrop, projector);
        }
        let graticule = Graticule::new(&world.frame, *viewport);
        Self {
            lines: graticule.lines(theme),
            names: graticule.names(),
            border: graticule.border(theme),
        }
    }
}

/// One set of parallel lines.
struct GridLines {
    /// The coordinate at pixel 0, and its change with each pixel.
    start: f64,
    per_px: f64,
    /// The change from line to line.
    step: f64,
}

impl GridLines {
    /// The pixel and the number of each `parts`-th of a step between two pixels, in the order of
    /// their numbers, with one more at each end.
    fn marks(&self, [from, to]: [f32; 2], parts: i64) -> impl Iterator<Item = (f32, i64)> {
        let step = self.step / parts as f64;
        let [a, b] = [from, to].map(|px| (self.start + f64::from(px) * self.per_px) / step);
        let numbers = a.min(b).floor() as i64..=a.max(b).ceil() as i64;
        numbers.map(move |n| (((n as f64 * step - self.start) / self.per_px) as f32, n))
    }
}

/// Meridians and parallels, or their like on a plane.
struct Graticule {
    viewport: Viewport,
    axes: [GridLines; 2],
    in_degrees: bool,
}

impl Graticule {
    fn new(frame: &Frame, viewport: Viewport) -> Self {
        let placement = frame.placement();
        let in_degrees = matches!(placement.crs, Crs::Geographic(_));
        let start = frame.coordinates(viewport.unbent(Point::default()));
        let axes = [(0, 1.0), (1, -1.0)].map(|(axis, sign)| {
            let per_px = placement.step[axis] / f64::from(viewport.cell_px[axis]);
            let widest = per_px * f64::from(WIDEST * viewport.pen_px);
            let step = if in_degrees { round_degrees(widest) } else { round_down(widest) };
            GridLines { start: start[axis], per_px: sign * per_px, step }
        });
        Self { viewport, axes, in_degrees }
    }

    fn lines(&self, theme: &Theme) -> Mark {
        let [from, to] = self.viewport.map_bounds();
        let line = |a: Point, b: Point| Line::uniform(&[a, b], LINE_WIDTH * self.viewport.pen_px);
        let down = self.crossings(0).map(|(x, _)| line(Point::new(x, from.y), Point::new(x, to.y)));
        let across =
            self.crossings(1).map(|(y, _)| line(Point::new(from.x, y), Point::new(to.x, y)));
        Mark::Lines { lines: down.chain(across).collect(), ink: theme.grid }
    }

    /// Where each meridian meets the top and each parallel the left, with its name. A plane's
    /// coordinates would tell a reader little.
    fn names(&self) -> Vec<(Point, String)> {
        let ([from, _], pen) = (self.viewport.map_bounds(), self.viewport.pen_px);
        let top = |x: f32| Point::new(x, from.y) + Point::new(3.0, 13.0) * pen;
        let left = |y: f32| Point::new(from.x, y) + Point::new(11.0, -6.0) * pen;
        let longitudes = self.crossings(0).map(|(x, at)| (top(x), longitude_name(at)));
        let latitudes = self.crossings(1).map(|(y, at)| (left(y), latitude_name(at)));
        longitudes.chain(latitudes).filter(|_| self.in_degrees).collect()
    }

    fn border(&self, theme: &Theme) -> Vec<Mark> {
        let ([from, to], pen) = (self.viewport.map_bounds(), self.viewport.pen_px);
        let inset =
            |px: f32| polyline::rectangle(from + Point::new(px, px), to - Point::new(px, px));
        let (width, line) = ((BORDER * pen).round(), (0.8 * pen).round().max(1.0));
        let mut dark = Vec::new();
        for (axis, span) in [[from.x, to.x], [from.y, to.y]].into_iter().enumerate() {
            let marks: Vec<_> = self.axes[axis].marks(span, GRADUATIONS).collect();
            for pair in marks.windows(2) {
                let ((start_px, number), (end_px, _)) = (pair[0], pair[1]);
                if number % 2 != 0 {
                    continue;
                }
                let [a, b] =
                    [start_px, end_px].map(|px| px.min(span[1] - width).max(span[0] + width));
                let sides = if axis == 0 { [from.y, to.y - width] } else { [from.x, to.x - width] };
                let point = |along, across| {
                    if axis == 0 { Point::new(along, across) } else { Point::new(across, along) }
                };
                dark.extend(
                    sides.map(|side| polyline::rectangle(point(a, side), point(b, side + width))),
                );
            }
        }
        let ink = Ink::solid(theme.ink);
        let marks = [
            Mark::shape(&[inset(0.0), inset(width)], Ink::solid(theme.paper)),
            Mark::shape(&dark, Ink::new(theme.ink, 0.75)),
            Mark::shape(&[inset(0.0), inset(line), inset(width - line), inset(width)], ink),
        ];
        marks.into_iter().flatten().collect()
    }

    /// The pixel and the coordinate of each line across an axis.
    fn crossings(&self, axis: usize) -> impl Iterator<Item = (f32, f64)> {
        let span = self.viewport.map_bounds().map(|corner| [corner.x, corner.y][axis]);
        let lines = &self.axes[axis];
        let within =
            lines.marks(span, 1).filter(move |&(px, _)| px > span[0] + 1.0 && px < span[1] - 1.0);
        within.map(|(px, number)| (px, number as f64 * lines.step))
    }
}

/// The largest round number of degrees, minutes or seconds that is no more than `degrees`.
fn round_degrees(degrees: f64) -> f64 {
    let units = [1.0, 1.0 / 60.0, 1.0 / 3600.0].into_iter();
    let mut round =
        units.flat_map(|unit| [30.0, 15.0, 10.0, 5.0, 2.0, 1.0].map(|count| count * unit));
    round.find(|&step| step <= degrees).unwrap_or(1.0 / 3600.0)
}

pub fn longitude_name(degrees_east: f64) -> String {
    degrees((degrees_east + 180.0).rem_euclid(360.0) - 180.0, ['E', 'W'])
}

pub fn latitude_name(degrees_north: f64) -> String {
    degrees(degrees_north, ['N', 'S'])
}

fn degrees(value: f64, [positive, negative]: [char; 2]) -> String {
    let seconds = (value.abs() * 3600.0).round() as u64;
    let side = if value < 0.0 { negative } else { positive };
    match (seconds / 3600, seconds / 60 % 60, seconds % 60) {
        (degrees @ (0 | 180), 0, 0) => format!("{degrees}°"),
        (degrees, 0, 0) => format!("{degrees}° {side}"),
        (degrees, minutes, 0) => format!("{degrees}°{minutes:02}′ {side}"),
        (degrees, minutes, seconds) => format!("{degrees}°{minutes:02}′{seconds:02}″ {side}"),
    }
}

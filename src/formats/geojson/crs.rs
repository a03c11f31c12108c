//! Positions in a GeoJSON file, and the name of the system that they are in.
//!
//! RFC 7946 allows only WGS 84, which invented worlds and most maps in degrees are written in.
//! Other maps keep their own coordinates under the older `crs` member, which GDAL honours.

use std::collections::BTreeMap;

use super::outline::{Ring, Tracer};
use crate::{
    formats::{
        crs,
        geotiff::keys::{Keys, MERCATOR_RADIUS_M, WGS_84},
    },
    grid::{Cell, Crs, Frame, Point, Size},
};

pub type Position = [f64; 2];

pub struct Projection<'a> {
    frame: &'a Frame,
    /// The power of ten that keeps positions to a thousandth of a cell.
    rounding: f64,
}

impl<'a> Projection<'a> {
    pub fn new(frame: &'a Frame) -> Self {
        let placement = frame.placement();
        let mut cell = placement.step[0].min(placement.step[1]);
        if placement.crs == Crs::Fictional {
            let shrink = libm::cosh(placement.north / MERCATOR_RADIUS_M).min(1e6);
            cell = (cell / MERCATOR_RADIUS_M).to_degrees() / shrink;
        }
        let mut rounding = 1.0;
        while cell * rounding < 1000.0 && rounding < 1e15 {
            rounding *= 10.0;
        }
        Self { frame, rounding }
    }

    /// A point's coordinates. A longitude may lie beyond ±180°.
    fn position(&self, point: Point) -> Position {
        let [mut x, mut y] = self.frame.coordinates(point);
        if matches!(self.frame.placement().crs, Crs::Fictional) {
            x = (x / MERCATOR_RADIUS_M).to_degrees();
            y = libm::atan(libm::sinh(y / MERCATOR_RADIUS_M)).to_degrees();
        }
        self.round([x, y])
    }

    /// The column and row of the cell at a position, or of the nearest one.
    pub fn cell(&self, position: Position) -> (usize, usize) {
        let size = self.frame.size();
        size.xy(size.cell_at(self.point(position)))
    }

    /// The point at a position. It may be off the grid.
    pub fn point(&self, [mut x, mut y]: Position) -> Point {
        let (size, placement) = (self.frame.size(), self.frame.placement());
        if placement.crs == Crs::Fictional {
            x = x.to_radians() * MERCATOR_RADIUS_M;
            y = libm::asinh(libm::tan(y.to_radians())) * MERCATOR_RADIUS_M;
        } else if self.is_in_degrees() {
            let middle = placement.west + placement.step[0] * size.width() as f64 / 2.0;
            x -= 360.0 * turn_of(x - middle) as f64;
        }
        let (east, south) = (x - placement.west, placement.north - y);
        Point::new((east / placement.step[0]) as f32, (south / placement.step[1]) as f32)
    }

    fn round(&self, position: Position) -> Position {
        position.map(|value| (value * self.rounding).round() / self.rounding + 0.0)
    }

    fn is_in_degrees(&self) -> bool {
        !matches!(self.frame.placement().crs, Crs::Projected { .. })
    }

    /// Brings a longitude of this turn around the globe within ±180°.
    fn wrap(&self, [longitude, latitude]: Position, turn: i64) -> Position {
        self.round([(longitude - 360.0 * turn as f64).clamp(-180.0, 180.0), latitude])
    }

    /// The position of a point that is no part of a line, with its longitude within ±180°.
    pub fn lone_position(&self, point: Point) -> Position {
        let position = self.position(point);
        if self.is_in_degrees() { self.wrap(position, turn_of(position[0])) } else { position }
    }

    /// A line in one part, or in several if it crosses the antimeridian (RFC 7946, section 3.1.9).
    pub fn line(&self, points: impl Iterator<Item = Point>) -> Vec<Vec<Position>> {
        let mut line: Vec<_> = points.map(|point| self.position(point)).collect();
        // A line on a planet jumps at the seam, which need not lie on the antimeridian.
        for at in (1..line.len()).filter(|_| self.frame.size().wraps()) {
            line[at][0] -= 360.0 * turn_of(line[at][0] - line[at - 1][0]) as f64;
        }
        if !self.is_in_degrees() || line.iter().all(|[longitude, _]| longitude.abs() <= 180.0) {
            return vec![line.into_iter().map(|position| self.round(position)).collect()];
        }
        let mut parts: Vec<(i64, Vec<Position>)> = Vec::new();
        for [from, to] in line.windows(2).flat_map(|step| cut_step(step[0], step[1])) {
            let turn = turn_of((from[0] + to[0]) / 2.0);
            match parts.last_mut() {
                Some((last, part)) if *last == turn => part.push(self.wrap(to, turn)),
                _ => parts.push((turn, vec![self.wrap(from, turn), self.wrap(to, turn)])),
            }
        }
        parts.into_iter().map(|(_, part)| part).collect()
    }

    /// The polygons of cells that are given in index order, cut at the antimeridian.
    pub fn polygons(&self, cells: &[Cell], tracer: &mut Tracer) -> Vec<Vec<Vec<Position>>> {
        let size = self.frame.size();
        let mut trace = |cells: &[Cell], place: &dyn Fn(Point) -> Position| -> Vec<_> {
            let ring = |ring: Ring| ring.into_iter().map(place).collect();
            tracer
                .outline(cells)
                .into_iter()
                .map(|rings| rings.into_iter().map(ring).collect())
                .collect()
        };
        if !self.is_in_degrees() {
            return trace(cells, &|at| self.position(at));
        }
        if size.wraps() {
            let (first, turned) = self.counted_from_antimeridian(cells);
            let turn =
                turn_of(self.position(Point::new(first + 0.5 * size.width() as f32, 0.0))[0]);
            return trace(&turned, &|at| {
                self.wrap(self.position(at + Point::new(first, 0.0)), turn)
            });
        }
        // A cell that the antimeridian crosses is traced on both sides, and each clamps it.
        let mut cells_by_turn: BTreeMap<i64, Vec<Cell>> = BTreeMap::new();
        for &cell in cells {
            let column = size.xy(cell).0 as f32;
            let [west, east] = [column, column + 1.0].map(|x| self.position(Point::new(x, 0.0))[0]);
            let hair = 0.5 / self.rounding;
            for turn in turn_of(west + hair)..=turn_of(east - hair) {
                cells_by_turn.entry(turn).or_default().push(cell);
            }
        }
        cells_by_turn
            .into_iter()
            .flat_map(|(turn, cells)| trace(&cells, &|at| self.wrap(self.position(at), turn)))
            .collect()
    }

    /// Scratch space for [`Self::polygons`].
    pub fn tracer(&self) -> Tracer {
        Tracer::new(self.traced_size())
    }

    /// A planet is traced with one more column, since the antimeridian may cross one.
    fn traced_size(&self) -> Size {
        let size = self.frame.size();
        Size::new(size.width() + usize::from(size.wraps()), size.height())
            .unwrap_or(size.wrapping(false))
    }

    /// The column of a planet in which the antimeridian lies, and these cells as counted from there.
    fn counted_from_antimeridian(&self, cells: &[Cell]) -> (f32, Vec<Cell>) {
        /// A thinner sliver of a cell would be rounded away.
        const HAIR_CELLS: f32 = 0.01;
        let (size, traced) = (self.frame.size(), self.traced_size());
        let cut = self.frame.point_at([180.0, 0.0]).x;
        let first = (cut + HAIR_CELLS).floor();
        let is_split = cut - first > HAIR_CELLS && traced.width() > size.width();
        let mut turned = Vec::new();
        for (x, y) in cells.iter().map(|&cell| size.xy(cell)) {
            let x = size.column(x as isize - first as isize);
            turned.push(traced.cell(x, y));
            turned.extend((is_split && x == 0).then(|| traced.cell(size.width(), y)));
        }
        turned.sort_unstable();
        (first, turned)
    }

    /// What to call the system, unless it is WGS 84.
    pub fn crs_name(&self) -> Option<String> {
        // Without a name, readers would take the coordinates for degrees on WGS 84.
        let (keys, unnamed) = match &self.frame.placement().crs {
            Crs::Fictional => return None,
            Crs::Geographic(keys) => (keys, "+proj=longlat +ellps=WGS84".to_owned()),
            Crs::Projected { keys, metres_per_unit } => {
                (keys, format!(r#"LOCAL_CS["unnamed",UNIT["unit",{metres_per_unit}]]"#))
            }
        };
        let keys = Keys::unpack(keys);
        (keys.horizontal_code() != Some(WGS_84)).then(|| crs::name(&keys).unwrap_or(unnamed))
    }
}

/// How many turns around the globe a longitude lies east of the range from -180° to 180°.
fn turn_of(longitude: f64) -> i64 {
    ((longitude + 180.0) / 360.0).floor() as i64
}

/// A step of a line, as two steps if the antimeridian lies between its ends.
fn cut_step(from: Position, to: Position) -> Vec<[Position; 2]> {
    let meridian = 360.0 * turn_of(from[0].max(to[0])) as f64 - 180.0;
    if (from[0] - meridian) * (to[0] - meridian) >= 0.0 {
        return vec![[from, to]];
    }
    let share = (meridian - from[0]) / (to[0] - from[0]);
    let crossing = [meridian, from[1] + share * (to[1] - from[1])];
    vec![[from, crossing], [crossing, to]]
}

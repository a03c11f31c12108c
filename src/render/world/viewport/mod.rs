//! Where a world's cells fall in a picture.

mod layout;

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use super::projection::Projector;
use crate::grid::{Cell, Point, Size};
pub use layout::LEGEND_MARGIN;

/// A projection has room for this share of the names that a flat map of its size has.
const PROJECTED_QUOTA_SHARE: f32 = 0.6;

/// The picture's size and scale. A metre is as long across it as down it, in its middle at least.
#[derive(Clone, Copy, Debug)]
pub struct Viewport {
    pub width: u32,
    pub height: u32,
    /// The unit of line widths and lettering.
    pub pen_px: f32,
    pub metres_per_px: f32,
    /// Whether that holds all over the picture, so that a scale bar would be true.
    pub has_one_scale: bool,
    /// A cell's width and height.
    pub cell_px: [f32; 2],
    pub cells: Size,
    /// How a planet is projected, unless its cells are drawn as rectangles.
    pub projector: Option<Projector>,
    /// The western side of the map, in cells. A planet can be cut at any meridian, and its
    /// columns then count on past the seam.
    west: f32,
    /// The place in the world, in cells, of the picture's top left corner.
    origin: Point,
}

impl Viewport {
    /// The place in the picture of a place in the world.
    #[inline]
    pub fn to_px(self, cells: Point) -> Point {
        self.project(self.within_sides(cells))
    }

    /// The place in the world of a place in the picture.
    #[inline]
    pub fn to_cells(self, px: Point) -> Point {
        self.cells.wrap(self.unproject(px))
    }

    /// The cell at a place in the picture, or the nearest.
    #[inline]
    pub fn cell_at(self, px: Point) -> Cell {
        self.cells.cell_at(self.unproject(px))
    }

    /// Like [`Self::to_px`], but a planet's columns count on past the sides of the map.
    #[inline]
    pub fn project(self, cells: Point) -> Point {
        let Some(projector) = self.projector else {
            let Point { x, y } = cells - self.origin;
            return Point::new(x * self.cell_px[0], y * self.cell_px[1]);
        };
        let longitude = (cells.x - self.west) / self.cells.width() as f32 * TAU - PI;
        projector.project(longitude, self.latitude(cells.y))
    }

    /// The reverse of [`Self::project`].
    #[inline]
    pub fn unproject(self, px: Point) -> Point {
        match self.projector {
            Some(projector) => self.at_angles(projector.along_row(px.y)(px.x)),
            None => self.unbent(px),
        }
    }

    /// The place in the world at a [`Projector`]'s longitude and latitude.
    #[inline]
    pub fn at_angles(self, [longitude, latitude]: [f32; 2]) -> Point {
        Point::new(
            self.west + (longitude + PI) / TAU * self.cells.width() as f32,
            (FRAC_PI_2 - latitude) / PI * self.cells.height() as f32,
        )
    }

    /// A place in the picture, measured in cells as if it had no projection. Patterns use it.
    #[inline]
    pub fn unbent(self, px: Point) -> Point {
        self.origin + Point::new(px.x / self.cell_px[0], px.y / self.cell_px[1])
    }

    /// A line of the world in the picture, with the index of each point. On a planet it may jump
    /// at the seam, and it is cut where it passes a side of the map or goes behind a globe. Each
    /// piece has two or more points, and runs on a little past the outline.
    pub fn pieces(self, line: impl IntoIterator<Item = Point>) -> Vec<Vec<(usize, Point)>> {
        let (width, mut pieces) = (self.cells.width() as f32, Vec::new());
        let (mut piece, mut before) = (Vec::new(), None::<Point>);
        for (index, at) in line.into_iter().map(|at| self.within_sides(at)).enumerate() {
            let is_cut =
                |before: &Point| self.cells.wraps() && (at.x - before.x).abs() > 0.5 * width;
            if let Some(before) = before.filter(is_cut) {
                let turn = Point::new(width.copysign(at.x - before.x), 0.0);
                piece.push((index, self.project(at - turn)));
                let next = vec![(index - 1, self.project(before + turn))];
                pieces.push(std::mem::replace(&mut piece, next));
            }
            piece.push((index, self.project(at)));
            before = Some(at);
        }
        pieces.push(piece);
        if let Some(globe) = self.projector.filter(|it| it.is_globe()) {
            let seen = pieces.iter().flat_map(|piece| piece.split(|&(_, px)| globe.hides(px)));
            pieces = seen.map(<[_]>::to_vec).collect();
        }
        pieces.retain(|piece| piece.len() > 1);
        pieces
    }

    /// The same without the indices.
    pub fn lines(self, line: impl IntoIterator<Item = Point>) -> Vec<Vec<Point>> {
        let points = |piece: Vec<(usize, Point)>| piece.into_iter().map(|(_, px)| px).collect();
        self.pieces(line).into_iter().map(points).collect()
    }

    /// The place in the picture of a point of an outline that was traced with a margin around the
    /// map. On a globe that margin would cover the other side of the seam twice.
    #[inline]
    pub fn project_traced(self, cells: Point) -> Point {
        let [west, east] = self.sides();
        match self.projector.is_some_and(Projector::is_globe) {
            true => self.project(Point::new(cells.x.clamp(west, east), cells.y)),
            false => self.project(cells),
        }
    }

    /// The western and the eastern side of the map, in cells.
    #[inline]
    pub fn sides(self) -> [f32; 2] {
        [self.west, self.west + self.cells.width() as f32]
    }

    /// The part of a row of the world that is not far behind a globe, in cells.
    pub fn near_side(self, y: f32) -> std::ops::Range<f32> {
        let reach = self.projector.map_or(f32::INFINITY, |it| it.reach(self.latitude(y)));
        let [west, east] = [-reach, reach].map(|longitude| self.at_angles([longitude, 0.0]).x);
        west..east
    }

    /// The picture's bottom right corner.
    pub fn corner(self) -> Point {
        Point::new(self.width as f32, self.height as f32)
    }

    /// The top left and bottom right of the part of the picture that the grid covers.
    pub fn map_bounds(self) -> [Point; 2] {
        if let Some(projector) = self.projector {
            return projector.bounds();
        }
        let [west, east] = self.sides();
        [Point::new(west, 0.0), Point::new(east, self.cells.height() as f32)].map(|corner| {
            let Point { x, y } = self.project(corner);
            Point::new(x.clamp(0.0, self.width as f32), y.clamp(0.0, self.height as f32))
        })
    }

    /// Whether a point is in the picture and in a projection's outline, or within `margin_px`.
    pub fn shows(self, px: Point, margin_px: f32) -> bool {
        let within = |value: f32, side: u32| value > -margin_px && value < side as f32 + margin_px;
        within(px.x, self.width)
            && within(px.y, self.height)
            && self.projector.is_none_or(|it| it.holds(px, margin_px))
    }

    /// The longer side of a cell.
    pub fn cell_side_px(self) -> f32 {
        self.cell_px[0].max(self.cell_px[1])
    }

    /// The area that a share of the world takes at this scale, whether or not it is in view.
    pub fn area_px2(self, share: f32) -> f32 {
        let cells = share * self.cells.count() as f32;
        // A sphere has 2/π of the area of its rectangle.
        let shrink = if self.projector.is_some() { 2.0 / PI } else { 1.0 };
        cells * shrink * self.cell_px[0] * self.cell_px[1]
    }

    /// How many things the picture has room for, at one to each square of this many pens a side.
    pub fn quota(self, side_pens: f32) -> usize {
        let Point { x, y } = self.corner() * (1.0 / (side_pens * self.pen_px));
        // Much of a projection's picture is margin, and most of a planet is sea.
        let share = if self.projector.is_some() { PROJECTED_QUOTA_SHARE } else { 1.0 };
        (share * x * y).ceil() as usize
    }

    #[inline]
    fn within_sides(self, cells: Point) -> Point {
        self.cells.beside(Point::new(self.west + 0.5 * self.cells.width() as f32, 0.0), cells)
    }

    #[inline]
    fn latitude(self, y: f32) -> f32 {
        FRAC_PI_2 - y / self.cells.height() as f32 * PI
    }
}

//! A numbered grid of hexes over a map, for play at a table.
//!
//! Hexes have flat tops and stand in columns. The first has its centre half a hex from the world's
//! north-west corner, and each even-numbered column is half a hex lower. So every crop of a world
//! has the same hexes under the same numbers.

mod table;

use std::ops::RangeInclusive;

use super::{
    OptionError, backdrop::Backdrop, graticule::BORDER, labels::CollisionGrid, theme::Theme,
    viewport::Viewport,
};
use crate::{
    grid::Point,
    render::{
        drawing::{Ink, Lettering, Line, Mark},
        text::Face,
    },
    wording::significant,
};
pub use table::HexRecord;

/// A hex narrower than this has no room for its number.
const LEAST_HEX_PX: f32 = 24.0;
/// A picture has about this many hexes at most, which bounds the work.
const MOST_HEXES: f32 = 60_000.0;
/// The distance between columns, as a share of that between a hex's opposite sides: √3 / 2.
const COLUMN_SHARE: f32 = 0.866_025_4;

/// The width of the lines in pens, and their opacity.
const LINE_WIDTH: f32 = 0.8;
const LINE_OPACITY: f32 = 0.6;
/// A number's font size as a share of its hex, but at least so many pixels and at most so many pens.
const NUMBER_SHARE: f32 = 0.16;
const LEAST_NUMBER_PX: f32 = 7.0;
const MOST_NUMBER_PENS: f32 = 8.0;
const NUMBER_OPACITY: f32 = 0.68;
/// The width of a digit.
const DIGIT_EMS: f32 = 0.47;
/// How much a number deters a label, in the units of a river's width.
const NUMBER_CLUTTER: f32 = 0.8;
/// Rivers are drawn this share of a hex apart on average, but at most this many pens.
const RIVER_SPACING_SHARE: f32 = 1.25;
const MOST_RIVER_SPACING: f32 = 85.0;

/// A side of a hex.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum HexSide {
    /// The top.
    North,
    /// The upper right.
    NorthEast,
    /// The lower right.
    SouthEast,
    /// The bottom.
    South,
    /// The lower left.
    SouthWest,
    /// The upper left.
    NorthWest,
}

impl HexSide {
    /// Clockwise from the top.
    pub const ALL: [Self; 6] = [
        Self::North,
        Self::NorthEast,
        Self::SouthEast,
        Self::South,
        Self::SouthWest,
        Self::NorthWest,
    ];

    /// Its point of the compass, such as `NE`.
    pub fn letters(self) -> &'static str {
        ["N", "NE", "SE", "S", "SW", "NW"][self as usize]
    }
}

/// A hex's column and row, from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Hex(i32, i32);

impl Hex {
    fn beyond(self, side: HexSide) -> Self {
        let lower = self.0.rem_euclid(2);
        let steps = [(0, -1), (1, lower - 1), (1, lower), (0, 1), (-1, lower), (-1, lower - 1)];
        Self(self.0 + steps[side as usize].0, self.1 + steps[side as usize].1)
    }
}

/// Where the hexes lie in a picture.
#[derive(Clone, Copy)]
pub struct HexGrid {
    viewport: Viewport,
    /// The centre of the first hex.
    origin: Point,
    /// From side to side, and so from centre to centre.
    across_px: f32,
    pub across_km: f64,
    /// Of the column and of the row in a number.
    digits: usize,
}

impl HexGrid {
    pub fn new(viewport: Viewport, across_km: f64) -> Result<Self, OptionError> {
        if !viewport.has_one_scale {
            return Err(OptionError::HexScale);
        }
        let km_per_px = f64::from(viewport.metres_per_px) / 1000.0;
        let ([from, to], across_px) = (viewport.map_bounds(), (across_km / km_per_px) as f32);
        let Point { x: width, y: height } = to - from;
        let least_px = (width * height / (COLUMN_SHARE * MOST_HEXES)).sqrt().max(LEAST_HEX_PX);
        let most_px = width.min(height).max(least_px);
        if !(least_px..=most_px).contains(&across_px) {
            // Rounded inward, so that both are allowed.
            let km = |px: f32| significant(f64::from(px) * km_per_px, 2);
            return Err(OptionError::HexSize(across_km, km(1.06 * least_px), km(0.94 * most_px)));
        }
        // A crop that starts west of a planet's seam counts its hexes from the turn before.
        let turns = (viewport.unbent(from).x / viewport.cells.width() as f32 + 1e-4).floor();
        let corner = viewport.project(Point::new(turns * viewport.cells.width() as f32, 0.0));
        let origin = corner + Point::new(0.5 * COLUMN_SHARE, 0.5) * across_px;
        let extent = Point::new(
            viewport.cells.width() as f32 * viewport.cell_px[0] / COLUMN_SHARE,
            viewport.cells.height() as f32 * viewport.cell_px[1],
        );
        let digits = ((extent.x.max(extent.y) / across_px) as u32 + 1).to_string().len().max(2);
        Ok(Self { viewport, origin, across_px, across_km, digits })
    }

    /// The mean distance in pens between rivers that leaves about one to a hex.
    pub fn river_spacing(self) -> f32 {
        (RIVER_SPACING_SHARE * self.across_px / self.viewport.pen_px).min(MOST_RIVER_SPACING)
    }

    pub fn lines(self, theme: &Theme) -> Mark {
        let (pen, [columns, rows]) = (self.viewport.pen_px, self.span());
        let upper_half = |hex: Hex| {
            let corner = |turns: f32| self.centre(hex) + Point::heading(turns) * self.radius_px();
            Line::uniform(
                &[3.0, 4.0, 5.0, 6.0].map(|sixths| corner(sixths / 6.0)),
                LINE_WIDTH * pen,
            )
        };
        let all = columns.flat_map(|column| rows.clone().map(move |row| Hex(column, row)));
        Mark::Lines { lines: all.map(upper_half).collect(), ink: Ink::new(theme.ink, LINE_OPACITY) }
    }

    /// Makes labels prefer other places to those of the numbers.
    pub fn claim(self, collisions: &mut CollisionGrid) {
        for [from, to] in self.numbered().map(|hex| self.number_box(hex)) {
            collisions.add_clutter(from, to, NUMBER_CLUTTER);
        }
    }

    /// Writes the numbers, apart from any that a label covers.
    pub fn numbers(self, backdrop: &Backdrop, collisions: &mut CollisionGrid) -> Vec<Mark> {
        let Backdrop { theme, fonts, .. } = backdrop;
        let font = fonts.font(Face::Regular, self.number_size_px());
        let (ink, halo) = (Ink::new(theme.ink, NUMBER_OPACITY), Ink { opacity: 0.4, ..theme.halo });
        let mut marks = Vec::new();
        for hex in self.numbered() {
            let (number, [from, to]) = (self.number(hex), self.number_box(hex));
            if collisions.is_unreserved(from, to) {
                let half = Point::new(0.5 * font.width_px(&number), 0.0);
                let middle = Point::new(0.5 * (from.x + to.x), to.y.round());
                marks.extend(Lettering::mark(
                    &number,
                    font,
                    vec![middle - half, middle + half],
                    ink,
                    Some(halo),
                ));
                collisions.reserve_rectangle(from, to);
            }
        }
        marks
    }

    fn number_size_px(self) -> f32 {
        let size_px = (NUMBER_SHARE * self.across_px).min(MOST_NUMBER_PENS * self.viewport.pen_px);
        size_px.max(LEAST_NUMBER_PX)
    }

    /// The corners of the box of a hex's number, which is just under its top or the map's border.
    fn number_box(self, hex: Hex) -> [Point; 2] {
        let (centre, em) = (self.centre(hex), self.number_size_px());
        let border = self.viewport.map_bounds()[0].y + BORDER * self.viewport.pen_px;
        let top = (centre.y - 0.5 * self.across_px).max(border);
        let half_width = DIGIT_EMS * em * self.digits as f32;
        [
            Point::new(centre.x - half_width, top + 0.35 * em),
            Point::new(centre.x + half_width, top + em),
        ]
    }

    /// The hexes whose centres are on the map, column by column.
    fn numbered(self) -> impl Iterator<Item = Hex> {
        let ([columns, rows], [from, to]) = (self.span(), self.viewport.map_bounds());
        columns.flat_map(move |column| rows.clone().map(move |row| Hex(column, row))).filter(
            move |&hex| {
                let Point { x, y } = self.centre(hex);
                hex.1 >= 0 && (from.x..to.x).contains(&x) && (from.y..to.y).contains(&y)
            },
        )
    }

    /// The columns and rows of all hexes that reach into the map.
    fn span(self) -> [RangeInclusive<i32>; 2] {
        let [first, last] = self.viewport.map_bounds().map(|corner| self.hex_at(corner));
        [first.0 - 1..=last.0 + 1, first.1 - 1..=last.1 + 1]
    }

    /// The column and then the row, each from 1.
    fn number(self, Hex(column, row): Hex) -> String {
        format!("{:0digits$}{:0digits$}", column + 1, row + 1, digits = self.digits)
    }

    fn centre(self, Hex(column, row): Hex) -> Point {
        let down = row as f32 + 0.5 * column.rem_euclid(2) as f32;
        self.origin + Point::new(COLUMN_SHARE * column as f32, down) * self.across_px
    }

    /// From the centre to a corner.
    fn radius_px(self) -> f32 {
        0.5 * self.across_px / COLUMN_SHARE
    }

    /// The hex with the nearest centre, which is in one of the two nearest columns.
    fn hex_at(self, px: Point) -> Hex {
        let at = (px - self.origin) * (1.0 / self.across_px);
        let west = (at.x / COLUMN_SHARE).floor() as i32;
        let [west, east] = [west, west + 1]
            .map(|column| Hex(column, (at.y - 0.5 * column.rem_euclid(2) as f32).round() as i32));
        let apart = |hex| (self.centre(hex) - px).length();
        if apart(west) <= apart(east) { west } else { east }
    }
}

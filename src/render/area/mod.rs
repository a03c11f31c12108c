//! A picture of an area: a square for each location, with its current as an arrow.

mod changes;
mod key;
mod palette;
mod symbols;

use super::{
    Picture,
    colour::Rgb,
    drawing::{Band, Mark, in_bands},
    text::{Fonts, TextError},
};
use crate::{
    area::{Area, At, SECTOR_SIDE, landmarks},
    grid::Point,
};
pub(super) use palette::PAPER;

/// Locations are this large, unless the picture would then pass its longest side.
const USUAL_SIDE_PX: f32 = 18.0;
const LONGEST_PX: f32 = 3600.0;
/// A small area is enlarged to fill this much.
const SHORTEST_PX: f32 = 720.0;
const LARGEST_SIDE_PX: f32 = 48.0;
/// Room for the title above the locations, and for coordinates beside them.
const ORIGIN: Point = Point::new(56.0, 52.0);

/// Smaller squares have no line between them, which would hide their colour.
const LEAST_SEAMED_SIDE_PX: f32 = 8.0;
/// The factor on a square's colour along that line.
const SEAM_BRIGHTNESS: f32 = 0.93;

/// Where each location of an area lies on its picture. North is up.
#[derive(Clone, Copy)]
pub struct Chart<'a> {
    area: &'a Area,
    pub(super) fonts: &'a Fonts,
    /// The south-west corner of the first sector, and the location at the north-east corner.
    first: At,
    last: At,
    side_px: f32,
}

impl<'a> Chart<'a> {
    /// Lays out an area, if the fonts can draw its name and those of its towns.
    pub fn new(area: &'a Area, fonts: &'a Fonts) -> Result<Self, TextError> {
        fonts.check(&area.name)?;
        landmarks::towns(area).try_for_each(|town| fonts.check(&town.name))?;
        let span = |axis: fn(At) -> i32| {
            let values = || area.locations().iter().map(|location| axis(location.at));
            let first = values().min().unwrap_or(0);
            (first - first.rem_euclid(SECTOR_SIDE), values().max().unwrap_or(0))
        };
        let ((west, east), (south, north)) = (span(|at| at.x), span(|at| at.y));
        let longer = ((east - west).max(north - south) + 1) as f32;
        let side_px =
            (SHORTEST_PX / longer).clamp(USUAL_SIDE_PX, LARGEST_SIDE_PX).min(LONGEST_PX / longer);
        let side_px = if side_px < 1.0 { side_px } else { side_px.floor() };
        let (first, last) = (At::new(west, south, 0), At::new(east, north, 0));
        Ok(Self { area, fonts, first, last, side_px })
    }

    /// The area that it shows.
    pub fn area(&self) -> &'a Area {
        self.area
    }

    /// The side of a location's square.
    pub fn side_px(&self) -> f32 {
        self.side_px
    }

    /// The middle of a location's square, in pixels from the top left.
    pub fn centre(&self, at: At) -> Point {
        let squares =
            Point::new((at.x - self.first.x) as f32 + 0.5, (self.last.y - at.y) as f32 + 0.5);
        ORIGIN + squares * self.side_px
    }

    /// The picture.
    pub fn picture(&self) -> Picture {
        self.picture_with(Vec::new())
    }

    /// The picture, with marks over the locations and under the lettering.
    pub(crate) fn picture_with(&self, overlay: Vec<Mark>) -> Picture {
        let (legend, legend_corner) = key::legend(self);
        let names = key::names(self, legend_corner.x);
        let marks = [key::sectors(self), symbols::marks(self), overlay, names, legend].concat();
        let (width, height) = (legend_corner.x as u32, legend_corner.y as u32);
        let squares = self.squares_by_row();
        in_bands(width, 0..height, |rows, out| {
            let mut band = Band::new(width, rows.clone());
            band.set_pixels(
                &rows.flat_map(|y| self.pixel_row(&squares, y, width)).collect::<Vec<_>>(),
            );
            marks.iter().for_each(|mark| band.paint(mark));
            band.copy_to(out);
        })
    }

    /// The bottom right corner of the locations.
    fn corner(&self) -> Point {
        self.centre(At { y: self.first.y, ..self.last }) + Point::new(0.5, 0.5) * self.side_px
    }

    /// The colour of each surface location, ordered by y.
    fn squares_by_row(&self) -> Vec<(At, Rgb)> {
        let surface = self.area.locations().iter().filter(|location| location.at.z == 0);
        let mut squares: Vec<_> = surface.map(|it| (it.at, palette::square(it))).collect();
        squares.sort_by_key(|(at, _)| at.y);
        squares
    }

    fn pixel_row(&self, squares: &[(At, Rgb)], y_px: u32, width: u32) -> Vec<[u8; 3]> {
        let mut pixels = vec![palette::PAPER.bytes(); width as usize];
        let down_px = y_px as f32 - ORIGIN.y;
        let y = self.last.y - (down_px / self.side_px).floor() as i32;
        let row = &squares[squares.partition_point(|(at, _)| at.y < y)..];
        let has_seams = self.side_px >= LEAST_SEAMED_SIDE_PX;
        for &(at, colour) in row.iter().take_while(|(at, _)| at.y == y) {
            let left = (self.centre(at).x - 0.5 * self.side_px) as usize;
            let square = &mut pixels[left..left + self.side_px.ceil() as usize];
            let seam = colour * SEAM_BRIGHTNESS;
            square.fill(
                if has_seams && down_px % self.side_px == 0.0 { seam } else { colour }.bytes(),
            );
            if has_seams {
                square[0] = seam.bytes();
            }
        }
        pixels
    }
}

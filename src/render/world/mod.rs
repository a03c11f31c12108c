//! Pictures of a world: the finished map in each style, and a view of each layer.
//!
//! A [`Map`] is two washes of colour, one for land and one for water, and layers of lines and
//! lettering. The washes are computed for each pixel and the rest are vectors, so any size is sharp.

mod animation;
mod annotation;
mod backdrop;
mod banks;
mod base_map;
mod basins;
mod centre;
mod compose;
mod contact_sheet;
mod contours;
mod engraving;
mod falls;
mod graticule;
mod gullies;
mod hexes;
mod key;
mod labels;
mod lattice;
mod legend;
mod options;
mod panels;
mod paper;
mod pictograms;
mod planet_grid;
mod projection;
mod relief;
mod rivers;
mod roads;
mod scale;
mod shores;
mod theme;
mod tints;
mod towns;
mod trace;
mod vegetation;
mod viewport;

use std::ops::Range;

use tiny_skia::Path;

use super::{
    Picture,
    drawing::{BAND_ROWS, Band, Layer, Line, in_bands},
};
pub use crate::grid::Region as Crop;
use crate::world::World;
pub use animation::{Animation, AnimationFrame};
pub(crate) use annotation::check_lettering;
use backdrop::{Backdrop, Washes};
pub use base_map::{BaseMap, LegendBar, LegendData, LegendInks, LegendPatch, LegendTick, base_map};
pub use centre::Centre;
pub(crate) use contact_sheet::{Thumbnail, contact_sheet};
pub use hexes::{HexRecord, HexSide};
pub(crate) use options::LONGEST_TITLE;
pub use options::{OptionError, Options, PictureSize, View};

/// About how many pixels [`Map::strips`] hands over at a time.
pub(crate) const STRIP_PIXELS: u32 = 4 << 20;

/// Draws a whole picture in memory.
pub fn draw(world: &World, options: &Options) -> Result<Picture, OptionError> {
    Ok(Map::new(world, options)?.picture())
}

/// A picture that is laid out, and ready to paint or to write as vectors.
pub struct Map<'w> {
    backdrop: Backdrop<'w>,
    /// What lies over the land, and under the water.
    pub(crate) on_land: Vec<Layer>,
    /// Where the water shows: within the shores, and between the banks of wide rivers.
    pub(crate) water: Option<Path>,
    pub(crate) wide_rivers: Vec<Line>,
    pub(crate) on_top: Vec<Layer>,
    hexes: Vec<HexRecord>,
}

impl<'w> Map<'w> {
    /// Lays a picture out.
    pub fn new(world: &'w World, options: &Options) -> Result<Self, OptionError> {
        compose::compose(world, options)
    }

    /// The same without the signs for falls, bridges and towns.
    pub(crate) fn without_signs(mut self) -> Self {
        self.on_top.retain(|layer| !compose::SIGNS.contains(&layer.name));
        self
    }

    /// What lies in each hex, column by column, if [`Options::hex_km`] asked for hexes.
    pub fn hexes(&self) -> &[HexRecord] {
        &self.hexes
    }

    /// The width and height in pixels.
    pub fn dimensions(&self) -> (u32, u32) {
        (self.backdrop.viewport.width, self.backdrop.viewport.height)
    }

    /// Paints the whole picture.
    pub fn picture(&self) -> Picture {
        self.paint(0..self.dimensions().1)
    }

    /// Paints the picture as strips of whole rows, from the top, so that a poster needs no more
    /// memory than a page.
    pub fn strips(&self) -> impl ExactSizeIterator<Item = Picture> {
        let (width, height) = self.dimensions();
        let rows = (STRIP_PIXELS / width).next_multiple_of(BAND_ROWS);
        (0..height).step_by(rows as usize).map(move |top| self.paint(top..(top + rows).min(height)))
    }

    /// The colours of the land and of the water, each over the whole picture.
    pub(crate) fn washes(&self) -> [Picture; 2] {
        let (width, height) = self.dimensions();
        [false, true].map(|is_water| {
            in_bands(width, 0..height, |rows, out| {
                let Washes { land, water } = self.backdrop.paint(rows);
                out.copy_from_slice(if is_water { water } else { land }.as_flattened());
            })
        })
    }

    fn paint(&self, rows: Range<u32>) -> Picture {
        in_bands(self.dimensions().0, rows, |rows, out| {
            self.paint_top(self.paint_ground(&self.backdrop.paint(rows.clone()), rows), out);
        })
    }

    /// The land and the water of one band, whose washes are given.
    fn paint_ground(&self, washes: &Washes, rows: Range<u32>) -> Band {
        let mut band = Band::new(self.dimensions().0, rows);
        band.set_pixels(&washes.land);
        self.on_land.iter().flat_map(|layer| &layer.marks).for_each(|mark| band.paint(mark));
        band.blend_within(&washes.water, self.water.as_ref(), &self.wide_rivers);
        band
    }

    /// Finishes a band.
    fn paint_top(&self, mut band: Band, out: &mut [u8]) {
        self.on_top.iter().flat_map(|layer| &layer.marks).for_each(|mark| band.paint(mark));
        band.copy_to(out);
    }
}

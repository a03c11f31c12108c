//! Many small maps on one page.

use image::imageops;

use super::theme::ATLAS;
use crate::{
    grid::Point,
    render::{
        Picture,
        drawing::{Ink, Lettering, page},
        text::{Face, Fonts},
    },
};

const GAP_PX: u32 = 14;
const CAPTION_PX: u32 = 40;

/// The ratio of columns to rows that is aimed at, to suit a landscape screen.
const COLUMNS_PER_ROW: f32 = 1.3;

/// A small map, and what is written under it.
pub struct Thumbnail {
    /// The map.
    pub picture: Picture,
    /// The first line, in bold.
    pub heading: String,
    /// The second line.
    pub detail: String,
}

/// Lays thumbnails out in rows, on a page a little wider than it is high.
pub fn contact_sheet(thumbnails: &[Thumbnail]) -> Picture {
    let largest = |side: fn(&Picture) -> u32| {
        thumbnails.iter().map(|it| side(&it.picture)).max().unwrap_or(0)
    };
    let (width, height) = (largest(Picture::width), largest(Picture::height));
    let count = thumbnails.len().max(1) as u32;
    let columns = ((count as f32 * COLUMNS_PER_ROW).sqrt().ceil() as u32).min(count);
    let (across, down) = (width + GAP_PX, height + CAPTION_PX + GAP_PX);
    let corner = |index: u32| (GAP_PX + index % columns * across, GAP_PX + index / columns * down);

    let (fonts, mut captions) = (Fonts::default(), Vec::new());
    for (index, Thumbnail { heading, detail, .. }) in (0..).zip(thumbnails) {
        let (x, y) = corner(index);
        for (text, face, size_px, below) in
            [(heading, Face::Bold, 16.0, 18), (detail, Face::Regular, 14.0, 35)]
        {
            let font = fonts.font(face, size_px).fitted(text, width as f32);
            let start = Point::new(x as f32, (y + height + below) as f32);
            captions.extend(Lettering::horizontal(text, font, start, Ink::solid(ATLAS.ink)));
        }
    }
    let rows = count.div_ceil(columns);
    let mut sheet = page(GAP_PX + columns * across, GAP_PX + rows * down, ATLAS.paper, captions);
    for (index, thumbnail) in (0..).zip(thumbnails) {
        let (x, y) = corner(index);
        imageops::replace(&mut sheet, &thumbnail.picture, x.into(), y.into());
    }
    sheet
}

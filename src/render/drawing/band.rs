//! Painting marks on a few rows of a picture.

use std::ops::Range;

use tiny_skia::{FillRule, FilterQuality, Mask, Paint, Path, Pixmap, PixmapPaint, Transform};

use super::{Ink, Lettering, Line, LinePoint, Mark};
use crate::{
    grid::{Point, parallel},
    render::{Picture, colour::Rgb},
};

/// The rows that one thread paints at a time. It is fixed, so the threads do not change a pixel.
pub const BAND_ROWS: u32 = 64;
/// Text under this size is filled twice, as strokes thinner than a pixel come out faint.
const SMALL_TEXT_PX: f32 = 20.0;

/// The relative opacity of the second fill, which darkens only the pixels that are partly covered.
const SECOND_FILL_OPACITY: f32 = 0.55;

/// A picture of these rows, each band of which `paint` fills with red, green and blue bytes.
pub fn in_bands(
    width: u32,
    rows: Range<u32>,
    paint: impl Fn(Range<u32>, &mut [u8]) + Sync,
) -> Picture {
    let mut picture = Picture::new(width, rows.end - rows.start);
    let bands = picture.chunks_mut(3 * (width * BAND_ROWS) as usize).enumerate();
    parallel::for_each(bands, |(index, out)| {
        let top = rows.start + index as u32 * BAND_ROWS;
        paint(top..(top + BAND_ROWS).min(rows.end), out);
    });
    picture
}

/// Marks on plain paper.
pub fn page(width: u32, height: u32, paper: Rgb, marks: impl IntoIterator<Item = Mark>) -> Picture {
    let (mut band, mut picture) = (Band::new(width, 0..height), Picture::new(width, height));
    band.set_pixels(&vec![paper.bytes(); picture.len() / 3]);
    marks.into_iter().for_each(|mark| band.paint(&mark));
    band.copy_to(&mut picture);
    picture
}

/// Whole rows of a picture, which one thread paints.
pub struct Band {
    top: u32,
    canvas: Pixmap,
}

impl Band {
    pub fn new(width: u32, rows: Range<u32>) -> Self {
        let canvas = Pixmap::new(width, rows.end - rows.start).expect("a band has pixels");
        Self { top: rows.start, canvas }
    }

    /// Sets every pixel, row by row.
    pub fn set_pixels(&mut self, colours: &[[u8; 3]]) {
        for (pixel, &[red, green, blue]) in self.pixels().iter_mut().zip(colours) {
            *pixel = [red, green, blue, u8::MAX];
        }
    }

    /// Lays `colours` over the pixels within a shape or under lines.
    pub fn blend_within(&mut self, colours: &[[u8; 3]], shape: Option<&Path>, lines: &[Line]) {
        let mut mask = self.blank_mask();
        if let Some(shape) = shape {
            mask.fill_path(shape, FillRule::EvenOdd, true, self.transform());
        }
        self.rasterise(lines, &mut mask);
        for ((pixel, &colour), &share) in self.pixels().iter_mut().zip(colours).zip(mask.data()) {
            blend(pixel, colour, share);
        }
    }

    pub fn paint(&mut self, mark: &Mark) {
        match mark {
            Mark::Lines { lines, ink } => self.paint_lines(lines, *ink),
            Mark::Shape { outline, ink } => self.fill(outline, FillRule::EvenOdd, *ink),
            Mark::Text(lettering) => self.paint_text(lettering),
        }
    }

    fn paint_text(&mut self, lettering: &Lettering) {
        if let (Some(outline), Some(ink)) = (&lettering.halo_outline, lettering.halo) {
            self.fill(outline, FillRule::Winding, ink);
        }
        if let Some(outline) = &lettering.shapes.outline {
            self.fill(outline, FillRule::Winding, lettering.ink);
            if lettering.size_px < SMALL_TEXT_PX {
                let second_fill =
                    Ink { opacity: SECOND_FILL_OPACITY * lettering.ink.opacity, ..lettering.ink };
                self.fill(outline, FillRule::Winding, second_fill);
            }
        }
        let paint = PixmapPaint { quality: FilterQuality::Bilinear, ..PixmapPaint::default() };
        for image in &lettering.images {
            let place = self.transform().pre_concat(image.place);
            self.canvas.draw_pixmap(0, 0, image.pixels.as_ref(), &paint, place, None);
        }
    }

    /// Copies the pixels out as red, green and blue bytes.
    pub fn copy_to(mut self, out: &mut [u8]) {
        for (rgb, rgba) in out.chunks_exact_mut(3).zip(self.pixels()) {
            rgb.copy_from_slice(&rgba[..3]);
        }
    }

    fn pixels(&mut self) -> &mut [[u8; 4]] {
        self.canvas.data_mut().as_chunks_mut().0
    }

    fn blank_mask(&self) -> Mask {
        Mask::new(self.canvas.width(), self.canvas.height()).expect("a band has pixels")
    }

    fn transform(&self) -> Transform {
        Transform::from_translate(0.0, -(self.top as f32))
    }

    fn meets(&self, top: f32, bottom: f32) -> bool {
        bottom + 1.0 > self.top as f32 && top - 1.0 < (self.top + self.canvas.height()) as f32
    }

    fn fill(&mut self, outline: &Path, rule: FillRule, ink: Ink) {
        if self.meets(outline.bounds().top(), outline.bounds().bottom()) {
            let ([red, green, blue], mut paint) = (ink.colour.bytes(), Paint::default());
            paint.set_color_rgba8(red, green, blue, (ink.opacity * 255.0 + 0.5) as u8);
            self.canvas.fill_path(outline, &paint, rule, self.transform(), None);
        }
    }

    fn paint_lines(&mut self, lines: &[Line], Ink { colour, opacity }: Ink) {
        if !lines.iter().any(|line| self.meets(line.top, line.bottom)) {
            return;
        }
        let mut mask = self.blank_mask();
        self.rasterise(lines, &mut mask);
        let colour = colour.bytes();
        for (pixel, &share) in self.pixels().iter_mut().zip(mask.data()) {
            if share > 0 {
                blend(pixel, colour, (f32::from(share) * opacity) as u8);
            }
        }
    }

    /// Raises the mask to the share of each pixel that the lines cover.
    fn rasterise(&self, lines: &[Line], mask: &mut Mask) {
        for line in lines.iter().filter(|line| self.meets(line.top, line.bottom)) {
            for pair in line.points.windows(2) {
                self.rasterise_segment(pair[0], pair[1], mask);
            }
        }
    }

    /// Coverage comes from the distance to the segment, so that widths can taper to nothing and
    /// tributaries join without a seam, neither of which a stroked path can do.
    #[inline]
    fn rasterise_segment(&self, from: LinePoint, to: LinePoint, mask: &mut Mask) {
        let reach = 0.5 * from.width_px.max(to.width_px) + 0.5;
        let span = |a: f32, b: f32, first: u32, count: u32| {
            let start = ((a.min(b) - reach + 0.5) as u32).max(first);
            start..((a.max(b) + reach + 0.5) as u32).min(first + count)
        };
        let width = mask.width();
        let rows = span(from.at.y, to.at.y, self.top, mask.height());
        if rows.is_empty() {
            return;
        }
        let shares = mask.data_mut();
        for y in rows {
            for x in span(from.at.x, to.at.x, 0, width) {
                let (along, offset) =
                    Point::new(x as f32 + 0.5, y as f32 + 0.5).project(from.at, to.at);
                let radius = 0.5 * (from.width_px + (to.width_px - from.width_px) * along);
                let apart = offset.length();
                let covered = (apart + 0.5).min(radius) - (apart - 0.5).max(-radius);
                let share = &mut shares[((y - self.top) * width + x) as usize];
                *share = (*share).max((covered * 255.0 + 0.5) as u8);
            }
        }
    }
}

#[inline]
fn blend(pixel: &mut [u8; 4], colour: [u8; 3], share: u8) {
    let (new, old) = (u16::from(share), u16::from(u8::MAX - share));
    for (channel, value) in pixel.iter_mut().zip(colour) {
        *channel = ((u16::from(*channel) * old + u16::from(value) * new + 127) / 255) as u8;
    }
}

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
#[derive(Clone)]
pub struct Band {
    top: u32,
    canvas: Pixmap,
    /// The share of each pixel that the mark being painted covers. It is blank between marks.
    coverage: Mask,
}

impl Band {
    pub fn new(width: u32, rows: Range<u32>) -> Self {
        let canvas = Pixmap::new(width, rows.end - rows.start).expect("a band has pixels");
        let coverage = Mask::new(canvas.width(), canvas.height()).expect("a band has pixels");
        Self { top: rows.start, canvas, coverage }
    }

    /// Sets every pixel, row by row.
    pub fn set_pixels(&mut self, colours: &[[u8; 3]]) {
        for (pixel, &[red, green, blue]) in self.pixels().iter_mut().zip(colours) {
            *pixel = [red, green, blue, u8::MAX];
        }
    }

    /// Lays `colours` over the pixels within a shape or under lines.
    pub fn blend_within(&mut self, colours: &[[u8; 3]], shape: Option<&Path>, lines: &[Line]) {
        if let Some(shape) = shape {
            let transform = self.transform();
            self.coverage.fill_path(shape, FillRule::EvenOdd, true, transform);
        }
        self.rasterise(lines);
        let pixels = self.canvas.data_mut().as_chunks_mut().0.iter_mut();
        for ((pixel, &colour), share) in pixels.zip(colours).zip(self.coverage.data_mut()) {
            match std::mem::take(share) {
                0 => {}
                u8::MAX => *pixel = [colour[0], colour[1], colour[2], u8::MAX],
                share => blend(pixel, colour, share),
            }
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
        let Some([from, to]) = self.rasterise(lines) else { return };
        let (width, height) = (self.canvas.width() as usize, self.canvas.height() as usize);
        let span = |from: f32, to: f32, side: usize| {
            (from - 1.0) as usize..((to + 2.0) as usize).min(side)
        };
        let (colour, top) = (colour.bytes(), self.top as f32);
        let (pixels, shares) = (self.canvas.data_mut().as_chunks_mut().0, self.coverage.data_mut());
        for y in span(from.y - top, to.y - top, height) {
            for at in span(from.x, to.x, width).map(|x| y * width + x) {
                if shares[at] > 0 {
                    let share = f32::from(std::mem::take(&mut shares[at]));
                    blend(&mut pixels[at], colour, (share * opacity) as u8);
                }
            }
        }
    }

    /// Raises the coverage to the share of each pixel that the lines cover, and returns the corners
    /// of the box around those that meet the band.
    fn rasterise(&mut self, lines: &[Line]) -> Option<[Point; 2]> {
        let mut bounds = None;
        for Line { points, bounds: own @ [from, to] } in lines {
            if self.meets(from.y, to.y) {
                points.windows(2).for_each(|pair| self.rasterise_segment(pair[0], pair[1]));
                bounds = Some(Point::bounds(bounds.unwrap_or(*own).into_iter().chain(*own)));
            }
        }
        bounds
    }

    /// Coverage comes from the distance to the segment, so that widths can taper to nothing and
    /// tributaries join without a seam, neither of which a stroked path can do.
    #[inline]
    fn rasterise_segment(&mut self, from: LinePoint, to: LinePoint) {
        let reach = 0.5 * from.width_px.max(to.width_px) + 0.5;
        let span = |a: f32, b: f32, first: u32, count: u32| {
            let start = ((a.min(b) - reach + 0.5) as u32).max(first);
            start..((a.max(b) + reach + 0.5) as u32).min(first + count)
        };
        let width = self.canvas.width();
        let rows = span(from.at.y, to.at.y, self.top, self.canvas.height());
        if rows.is_empty() {
            return;
        }
        let shares = self.coverage.data_mut();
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

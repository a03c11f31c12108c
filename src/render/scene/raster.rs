//! Draws a [`Drawing`] on the CPU, by a GPU's rules: a pixel belongs to the triangle that holds
//! its centre, and each blend is rounded to 8 bits.

use std::ops::Range;

use super::{
    Drawing,
    canvas::{Canvas, Mask, blend},
    drawing::{Paint, Pass},
    lanes::{LANES, Rgb},
    shading::Shader,
    shading_queue::ShadingQueue,
    triangle::{Pixel, Triangle},
};
use crate::{grid::parallel, render::Picture};

/// The rows that a thread draws at a time.
const BAND_ROWS: usize = 24;

/// The picture of a drawing. It is the same on any number of threads.
///
/// # Panics
/// If a side is longer than 65,535 pixels.
pub fn rasterize(drawing: &Drawing) -> Picture {
    Rasterizer::default().picture(drawing)
}

/// Draws frame after frame in the same memory.
#[derive(Default)]
pub(crate) struct Rasterizer {
    canvas: Canvas,
    behind: Canvas,
}

impl Rasterizer {
    /// As [`rasterize`].
    pub fn picture(&mut self, drawing: &Drawing) -> Picture {
        let (Self { canvas, behind }, size_px) = (self, drawing.size_px());
        assert!(
            size_px.iter().all(|&side| u16::try_from(side).is_ok()),
            "the picture is too large"
        );
        canvas.clear(size_px);
        behind.clear(size_px);
        let stride = canvas.stride();
        for pass in &drawing.passes {
            if let Some([_, rows]) = drawing.copied_px(pass) {
                behind.copy_rows(canvas, rows);
            }
            let bands = canvas.rows_mut().chunks_mut(BAND_ROWS * stride).enumerate();
            parallel::for_each(bands, |(index, pixels)| {
                let rows = index * BAND_ROWS..index * BAND_ROWS + pixels.len() / stride;
                Band { drawing, rows, stride }.draw(pass, behind, pixels);
            });
        }
        canvas.picture()
    }
}

/// Some rows of the picture.
struct Band<'a> {
    drawing: &'a Drawing,
    rows: Range<usize>,
    stride: usize,
}

/// A triangle of which something shows.
struct Shown {
    triangle: Triangle,
    material: usize,
    /// Its places in the band's list of runs.
    runs: Range<usize>,
}

/// Up to eight pixels that lie side by side, and which of them show.
type Run = (Pixel, Mask);

impl Band<'_> {
    fn draw(&self, pass: &Pass, behind: &Canvas, pixels: &mut [u32]) {
        let (Drawing { frame, materials, .. }, (shown, runs)) = (self.drawing, self.shown(pass));
        let mut queue = ShadingQueue::new();
        let are_alike =
            |a: &Shown, b: &Shown| (a.material, a.triangle.paint) == (b.material, b.triangle.paint);
        for alike in shown.chunk_by(are_alike).rev() {
            let shader = Shader { frame, material: &materials[alike[0].material], behind };
            let paint = alike[0].triangle.paint;
            for Shown { triangle, runs: own, .. } in alike.iter().rev() {
                for &(first, mask) in &runs[own.clone()] {
                    let place = self.place(first);
                    if paint == Paint::Flat {
                        let [red, green, blue, opacity] = triangle.fragments(first).color;
                        blend(&mut pixels[place..], mask, (Rgb(red, green, blue), opacity));
                        continue;
                    }
                    queue.push(triangle.fragments(first), place, mask);
                    if queue.is_full() {
                        queue.flush(&shader, paint, pixels);
                    }
                }
            }
            queue.flush(&shader, paint, pixels);
        }
    }

    /// What no later triangle hides, from the last triangle to the first. Shading the rest would be
    /// wasted.
    fn shown(&self, pass: &Pass) -> (Vec<Shown>, Vec<Run>) {
        let (width, pixel) = (self.stride - LANES, self.drawing.frame.pixel);
        let mut hidden = Coverage(vec![0; self.rows.len() * self.stride / LANES + 2]);
        let (mut shown, mut runs) = (Vec::new(), Vec::new());
        for (material, triangles) in self.drawing.batches(pass).rev() {
            for index in triangles.rev() {
                let Some(triangle) = Triangle::of(self.drawing, index, &self.rows) else {
                    continue;
                };
                let first_run = runs.len();
                for row in triangle.rows.clone() {
                    let Range { start: mut column, end } = triangle.columns(row, width);
                    while column < end {
                        let first = Pixel { column: column as u16, row: row as u16 };
                        let inside = Mask::MAX >> (column + LANES).saturating_sub(end);
                        let mask = inside & !hidden.get(self.place(first));
                        if mask != 0 {
                            hidden.add(self.place(first), mask & triangle.opaque(first, pixel));
                            runs.push((first, mask));
                        }
                        column += LANES;
                    }
                }
                if runs.len() > first_run {
                    shown.push(Shown { triangle, material, runs: first_run..runs.len() });
                }
            }
        }
        (shown, runs)
    }

    /// Where a pixel is among the band's.
    #[inline]
    fn place(&self, pixel: Pixel) -> usize {
        (usize::from(pixel.row) - self.rows.start) * self.stride + usize::from(pixel.column)
    }
}

/// A bit for each pixel of a band.
struct Coverage(Vec<Mask>);

impl Coverage {
    /// The bits of eight pixels.
    #[inline]
    fn get(&self, first: usize) -> Mask {
        let (byte, bit) = (first / LANES, first % LANES);
        (u16::from_le_bytes([self.0[byte], self.0[byte + 1]]) >> bit) as Mask
    }

    #[inline]
    fn add(&mut self, first: usize, mask: Mask) {
        let (byte, [low, high]) =
            (first / LANES, (u16::from(mask) << (first % LANES)).to_le_bytes());
        self.0[byte] |= low;
        self.0[byte + 1] |= high;
    }
}

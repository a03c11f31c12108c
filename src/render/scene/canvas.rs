//! The pixels of a picture while it is drawn, laid out to be read and blended eight at a time.

use std::ops::Range;

use wide::u32x8;

use super::{
    lanes::{LANES, Lanes, Rgb, max, min, saturate, to_float, to_whole},
    shading::Shaded,
};
use crate::render::Picture;

/// A bit for each of eight pixels, from the left.
pub type Mask = u8;

#[derive(Default)]
pub struct Canvas {
    size_px: [u32; 2],
    /// Red, green and blue, from the lowest byte. Each row has [`LANES`] spare pixels, and there is a
    /// spare row, so that no read near an edge needs a case of its own.
    pixels: Vec<u32>,
}

impl Canvas {
    /// Makes it black, and of this size.
    pub fn clear(&mut self, size_px: [u32; 2]) {
        self.size_px = size_px;
        self.pixels.clear();
        self.pixels.resize(self.stride() * (size_px[1] as usize + 1), 0);
    }

    /// The pixels from one row to the next.
    pub fn stride(&self) -> usize {
        self.size_px[0] as usize + LANES
    }

    pub fn rows_mut(&mut self) -> &mut [u32] {
        let count = self.stride() * self.size_px[1] as usize;
        &mut self.pixels[..count]
    }

    pub fn copy_rows(&mut self, from: &Self, rows: Range<u32>) {
        let pixels = rows.start as usize * self.stride()..rows.end as usize * self.stride();
        self.pixels[pixels.clone()].copy_from_slice(&from.pixels[pixels]);
    }

    /// The bilinear colours, from 0 to 1, at positions in pixels. The edges are held.
    pub fn sample(&self, x: Lanes, y: Lanes) -> Rgb {
        let held = |at: Lanes, side: u32| min(max(at - 0.5, 0.0), side as f32 - 1.0);
        let (x, y) = (held(x, self.size_px[0]), held(y, self.size_px[1]));
        let (column, row, stride) = (to_whole(x), to_whole(y), self.stride());
        let first = (row * u32x8::splat(stride as u32) + column).to_array();
        let mut corners = [[0; LANES]; 4];
        for (lane, first) in first.into_iter().enumerate() {
            let square = &self.pixels[first as usize..][..stride + 2];
            (corners[0][lane], corners[1][lane]) = (square[0], square[1]);
            (corners[2][lane], corners[3][lane]) = (square[stride], square[stride + 1]);
        }
        let (across, down) = (x - to_float(column), y - to_float(row));
        let upper = Rgb::unpack(corners[0].into()).mix(Rgb::unpack(corners[1].into()), across);
        let lower = Rgb::unpack(corners[2].into()).mix(Rgb::unpack(corners[3].into()), across);
        upper.mix(lower, down) * Lanes::splat(1.0 / 255.0)
    }

    pub fn picture(&self) -> Picture {
        let mut picture = Picture::new(self.size_px[0], self.size_px[1]);
        let rows = picture.chunks_exact_mut((3 * self.size_px[0] as usize).max(1));
        for (bytes, pixels) in rows.zip(self.pixels.chunks_exact(self.stride())) {
            for (rgb, pixel) in bytes.as_chunks_mut::<3>().0.iter_mut().zip(pixels) {
                rgb.copy_from_slice(&pixel.to_le_bytes()[..3]);
            }
        }
        picture
    }
}

/// Lays colours over those of the first eight pixels that are in the mask.
#[inline(always)]
pub fn blend(pixels: &mut [u32], mask: Mask, (color, opacity): Shaded) {
    const BITS: u32x8 = u32x8::from_array([1, 2, 4, 8, 16, 32, 64, 128]);
    let pixels = pixels.first_chunk_mut::<LANES>().expect("rows have spare pixels");
    let (old, color) = (u32x8::from(*pixels), color.saturate() * Lanes::splat(255.0));
    let is_opaque = opacity.simd_ge(1.0).all();
    let new = if is_opaque { color } else { Rgb::unpack(old).mix(color, saturate(opacity)) }.pack();
    let chosen = (u32x8::splat(mask.into()) & BITS).simd_eq(BITS);
    *pixels = (old ^ ((old ^ new) & chosen)).to_array();
}

//! The light and the depth at each pixel, and the picture that they become.

use std::ops::{Index, IndexMut};

use crate::{
    render::{Picture, colour::Rgb, drawing::in_bands},
    seed::Seed,
};

/// Light is recorded faithfully up to this, and compressed above it.
const SHOULDER: f32 = 0.6;

#[derive(Clone, Copy, Debug, Default)]
pub struct Pixel {
    pub light: Rgb,
    /// That of the nearest thing in it, or infinity.
    pub depth_m: f32,
}

/// Pixels by column and row. They are stored column by column, the way that rays are cast and
/// reflections run.
pub struct Film {
    width: u32,
    height: u32,
    pixels: Vec<Pixel>,
}

impl Film {
    pub fn new(width: u32, height: u32) -> Self {
        Self { width, height, pixels: vec![Pixel::default(); width as usize * height as usize] }
    }

    /// The pixels of so many columns at a time.
    pub fn strips_mut(&mut self, columns: usize) -> impl Iterator<Item = &mut [Pixel]> {
        self.pixels.chunks_mut(columns * self.height as usize)
    }

    /// The picture, dithered so that the sky shows no bands.
    pub fn develop(&self) -> Picture {
        in_bands(self.width, 0..self.height, |rows, out| {
            for x in 0..self.width {
                for y in rows.clone() {
                    let dither = Seed(x.into()).nth(y.into()).signed() * (0.5 / 255.0);
                    let colour = self[(x, y)].light.0.map(|it| compressed(it).sqrt() + dither);
                    let index = 3 * ((y - rows.start) * self.width + x) as usize;
                    out[index..index + 3].copy_from_slice(&Rgb(colour).bytes());
                }
            }
        })
    }
}

#[inline]
fn compressed(light: f32) -> f32 {
    let over = (light - SHOULDER).max(0.0);
    light.clamp(0.0, SHOULDER) + over / (1.0 + over / (1.05 - SHOULDER))
}

impl Index<(u32, u32)> for Film {
    type Output = Pixel;
    #[inline]
    fn index(&self, (x, y): (u32, u32)) -> &Pixel {
        &self.pixels[(x * self.height + y) as usize]
    }
}

impl IndexMut<(u32, u32)> for Film {
    #[inline]
    fn index_mut(&mut self, (x, y): (u32, u32)) -> &mut Pixel {
        &mut self.pixels[(x * self.height + y) as usize]
    }
}

//! Gathers the pixels of narrow triangles, so that the shader gets eight that all show.

use super::{
    canvas::{Mask, blend},
    drawing::Paint,
    lanes::{LANES, Lanes, Rgb},
    shading::{Fragments, Shader},
};

/// The most pixels that wait. They fit the fastest cache.
const CAPACITY: usize = 256;

/// One of the numbers of each pixel, with room to write eight from the last.
type Column = [f32; CAPACITY + LANES];

/// Pixels of one paint and material, in drawing order.
pub struct ShadingQueue {
    /// Position, colour and data.
    inputs: [Column; 10],
    /// Colour and opacity.
    outputs: [Column; 4],
    length: usize,
    runs: Vec<Run>,
}

/// Up to eight pixels that lie side by side.
struct Run {
    /// Where they start, in the queue and among the picture's pixels.
    first: usize,
    place: usize,
    mask: Mask,
}

impl ShadingQueue {
    pub fn new() -> Self {
        let column = [0.0; CAPACITY + LANES];
        Self { inputs: [column; 10], outputs: [column; 4], length: 0, runs: Vec::new() }
    }

    pub fn is_full(&self) -> bool {
        self.length + LANES > CAPACITY
    }

    /// Adds the pixels of the mask. Those after the last of them take up no room.
    #[inline(always)]
    pub fn push(&mut self, fragments: Fragments, place: usize, mask: Mask) {
        let Fragments { at_px: [x, y], color: [r, g, b, a], data: [s, t, u, v] } = fragments;
        store(&mut self.inputs, self.length, [x, y, r, g, b, a, s, t, u, v]);
        self.runs.push(Run { first: self.length, place, mask });
        self.length += LANES - mask.leading_zeros() as usize;
    }

    /// Shades all that waits, and blends it into the pixels.
    pub fn flush(&mut self, shader: &Shader, paint: Paint, pixels: &mut [u32]) {
        for first in (0..self.length).step_by(LANES) {
            let [x, y, r, g, b, a, s, t, u, v] = load(&self.inputs, first);
            let fragments = Fragments { at_px: [x, y], color: [r, g, b, a], data: [s, t, u, v] };
            let (Rgb(red, green, blue), opacity) = shader.shade(paint, &fragments);
            store(&mut self.outputs, first, [red, green, blue, opacity]);
        }
        for &Run { first, place, mask } in &self.runs {
            let [red, green, blue, opacity] = load(&self.outputs, first);
            blend(&mut pixels[place..], mask, (Rgb(red, green, blue), opacity));
        }
        self.runs.clear();
        self.length = 0;
    }
}

#[inline(always)]
fn load<const N: usize>(columns: &[Column; N], first: usize) -> [Lanes; N] {
    let mut values = [Lanes::ZERO; N];
    for index in 0..N {
        values[index].as_mut_array().copy_from_slice(&columns[index][first..first + LANES]);
    }
    values
}

#[inline(always)]
fn store<const N: usize>(columns: &mut [Column; N], first: usize, values: [Lanes; N]) {
    for index in 0..N {
        columns[index][first..first + LANES].copy_from_slice(values[index].as_array());
    }
}

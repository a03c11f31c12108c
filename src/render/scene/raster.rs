//! Draws a [`Drawing`] on the CPU, by a GPU's rules: a pixel belongs to the triangle that holds
//! its centre, and each blend is rounded to 8 bits.

use std::ops::Range;

use glam::Vec4;

use super::{
    Drawing,
    drawing::{Paint, Pass},
    shading::Shader,
};
use crate::{
    grid::parallel,
    physics::{Vec2, Vec3},
    render::Picture,
};

/// The rows that a thread draws at a time.
const BAND_ROWS: usize = 24;

/// The picture of a drawing. It is the same on any number of threads.
pub fn rasterize(drawing: &Drawing) -> Picture {
    let [width, height] = drawing.size_px();
    let row_bytes = 3 * width as usize;
    let (mut picture, mut behind) = (Picture::new(width, height), Picture::new(width, height));
    for pass in &drawing.passes {
        if let Some([_, rows]) = drawing.copied_px(pass) {
            let bytes = rows.start as usize * row_bytes..rows.end as usize * row_bytes;
            (*behind)[bytes.clone()].copy_from_slice(&(*picture)[bytes]);
        }
        let bands = picture.chunks_mut((BAND_ROWS * row_bytes).max(1)).enumerate();
        parallel::for_each(bands, |(index, bytes)| {
            let rows = index * BAND_ROWS..index * BAND_ROWS + bytes.len() / row_bytes;
            let band = Band { drawing, rows, width: width as usize };
            band.draw(pass, &behind, bytes.as_chunks_mut().0);
        });
    }
    picture
}

/// Some rows of the picture.
struct Band<'a> {
    drawing: &'a Drawing,
    rows: Range<usize>,
    width: usize,
}

impl Band<'_> {
    /// Shading is slow, so this first finds what each pixel will hide, and leaves that out.
    fn draw(&self, pass: &Pass, behind: &Picture, pixels: &mut [[u8; 3]]) {
        let Drawing { frame, materials, .. } = self.drawing;
        // For each pixel, the last triangle that is opaque there. Those before it do not show.
        let mut first_shown = vec![0_u32; pixels.len()];
        let mut shown = Vec::new();
        for (material, triangles) in self.drawing.batches(pass).rev() {
            let shader = Shader { frame, material: &materials[material], behind };
            for triangle in triangles.rev().filter_map(|index| self.triangle(index)) {
                let mut shows = false;
                self.scan(&triangle, |pixel, at| {
                    if first_shown[pixel] == 0 {
                        shows = true;
                        let (color, data) = (triangle.color.at(at), triangle.data.at(at));
                        if shader.is_opaque(triangle.paint, color, data) {
                            first_shown[pixel] = triangle.index;
                        }
                    }
                });
                shown.extend(shows.then_some((triangle, shader)));
            }
        }
        for (triangle, shader) in shown.iter().rev() {
            self.scan(triangle, |pixel, at| {
                if triangle.index >= first_shown[pixel] {
                    let color = triangle.color.at(at);
                    let shaded = match triangle.paint {
                        Paint::Flat => color,
                        paint => shader.shade(paint, at, color, triangle.data.at(at)),
                    };
                    blend(&mut pixels[pixel], shaded);
                }
            });
        }
    }

    /// A triangle of the drawing, unless it misses these rows.
    fn triangle(&self, index: usize) -> Option<Triangle> {
        let vertices = self.drawing.triangles[index].map(|i| &self.drawing.vertices[i as usize]);
        let mut corners = vertices.map(|vertex| Vec2::from(vertex.at_px));
        let [a, b, c] = corners;
        let rows = centres_between(a.y.min(b.y).min(c.y), a.y.max(b.y).max(c.y), &self.rows);
        if rows.is_empty() || (b - a).perp_dot(c - a) == 0.0 {
            return None;
        }
        let color = Ramp::new(corners, vertices.map(|vertex| vertex.color));
        let data = Ramp::new(corners, vertices.map(|vertex| vertex.data));
        corners.sort_by(|p, q| p.y.total_cmp(&q.y));
        let paint = Paint::ALL[vertices[0].paint as usize];
        Some(Triangle { index: index as u32, corners, rows, paint, color, data })
    }

    /// Visits each pixel of a triangle, with its place in the band and its centre.
    #[inline]
    fn scan(&self, triangle: &Triangle, mut visit: impl FnMut(usize, Vec2)) {
        // Both triangles of an edge take it from its upper end, so they agree to the last bit.
        let [top, middle, bottom] = triangle.corners;
        for row in triangle.rows.clone() {
            let y = row as f32 + 0.5;
            let x_on =
                |from: Vec2, to: Vec2| from.x + (to.x - from.x) * ((y - from.y) / (to.y - from.y));
            let long = x_on(top, bottom);
            let short = if y < middle.y { x_on(top, middle) } else { x_on(middle, bottom) };
            let line = (row - self.rows.start) * self.width;
            for column in centres_between(long.min(short), long.max(short), &(0..self.width)) {
                visit(line + column, Vec2::new(column as f32 + 0.5, y));
            }
        }
    }
}

struct Triangle {
    index: u32,
    /// From the top down.
    corners: [Vec2; 3],
    /// Within the band.
    rows: Range<usize>,
    paint: Paint,
    color: Ramp,
    data: Ramp,
}

/// The pixels of `within` whose centres lie from `from` up to, but not at, `to`.
#[inline]
fn centres_between(from: f32, to: f32, within: &Range<usize>) -> Range<usize> {
    let first_from = |edge: f32| {
        let before = (edge - 0.5) as usize;
        before.saturating_add(usize::from(before as f32 + 0.5 < edge))
    };
    first_from(from).max(within.start)..first_from(to).min(within.end)
}

/// Four values that vary linearly over a triangle.
struct Ramp {
    origin: Vec2,
    value: Vec4,
    per_x: Vec4,
    per_y: Vec4,
}

impl Ramp {
    fn new([a, b, c]: [Vec2; 3], values: [[f32; 4]; 3]) -> Self {
        let [value, at_b, at_c] = values.map(Vec4::from);
        let (u, v, area) = (b - a, c - a, (b - a).perp_dot(c - a));
        let (along_u, along_v) = ((at_b - value) / area, (at_c - value) / area);
        let (per_x, per_y) = (along_u * v.y - along_v * u.y, along_v * u.x - along_u * v.x);
        Self { origin: a, value, per_x, per_y }
    }

    #[inline]
    fn at(&self, point: Vec2) -> Vec4 {
        self.value + self.per_x * (point.x - self.origin.x) + self.per_y * (point.y - self.origin.y)
    }
}

#[inline]
fn blend(pixel: &mut [u8; 3], color: Vec4) {
    let color = color.clamp(Vec4::ZERO, Vec4::ONE);
    let mixed = Vec3::from(pixel.map(f32::from)).lerp(color.truncate() * 255.0, color.w) + 0.5;
    *pixel = mixed.to_array().map(|channel| channel as u8);
}

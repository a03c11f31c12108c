//! A triangle of a drawing, as runs of pixels. A pixel belongs to the triangle that holds its centre.

use std::ops::Range;

use glam::Vec4;

use super::{Drawing, canvas::Mask, drawing::Paint, lanes::Lanes, shading::Fragments};
use crate::physics::Vec2;

const CENTRES: Lanes = Lanes::from_array([0.5, 1.5, 2.5, 3.5, 4.5, 5.5, 6.5, 7.5]);

pub struct Triangle {
    pub paint: Paint,
    /// Those that are being drawn.
    pub rows: Range<usize>,
    /// From the top down.
    corners: [Vec2; 3],
    /// In columns a row: from the top to the bottom, to the middle, and from there on.
    slopes: [f32; 3],
    color: Ramp,
    data: Ramp,
}

impl Triangle {
    /// A triangle of the drawing, unless it misses these rows.
    #[inline]
    pub fn of(drawing: &Drawing, index: usize, rows: &Range<usize>) -> Option<Self> {
        let vertices = drawing.triangles[index].map(|i| &drawing.vertices[i as usize]);
        let mut corners = vertices.map(|vertex| Vec2::from(vertex.at_px));
        let [a, b, c] = corners;
        let rows = centres_between(a.y.min(b.y).min(c.y), a.y.max(b.y).max(c.y), rows);
        if rows.is_empty() || (b - a).perp_dot(c - a) == 0.0 {
            return None;
        }
        let color = Ramp::new(corners, vertices.map(|vertex| vertex.color));
        let data = Ramp::new(corners, vertices.map(|vertex| vertex.data));
        corners.sort_by(|p, q| p.y.total_cmp(&q.y));
        let [top, middle, bottom] = corners;
        let slopes = [bottom - top, middle - top, bottom - middle].map(|edge| edge.x / edge.y);
        Some(Self {
            paint: Paint::ALL[vertices[0].paint as usize],
            rows,
            corners,
            slopes,
            color,
            data,
        })
    }

    /// Its pixels in a row of this width.
    #[inline]
    pub fn columns(&self, row: usize, width: usize) -> Range<usize> {
        // Both triangles of an edge take it from its upper end, so they agree to the last bit.
        let ([top, middle, _], y) = (self.corners, row as i32 as f32 + 0.5);
        let x_on = |from: Vec2, edge: usize| from.x + self.slopes[edge] * (y - from.y);
        let (long, short) =
            (x_on(top, 0), if y < middle.y { x_on(top, 1) } else { x_on(middle, 2) });
        centres_between(long.min(short), long.max(short), &(0..width))
    }

    /// Those of the eight pixels from this one on where its paint is sure to let nothing through.
    /// `pixel` is the side of one, in scene units.
    #[inline]
    pub fn opaque(&self, first: Pixel, pixel: f32) -> Mask {
        let is_opaque = match self.paint {
            Paint::Flat | Paint::Stone | Paint::Meadow => self.color.at(first)[3].simd_ge(1.0),
            Paint::Pool | Paint::Stream => self.data.at(first)[0].simd_ge(2.0 * pixel),
            Paint::Disc | Paint::Fall => Lanes::ZERO,
        };
        is_opaque.to_bitmask() as Mask
    }

    /// The eight pixels from this one on.
    #[inline(always)]
    pub fn fragments(&self, first: Pixel) -> Fragments {
        let at_px = [CENTRES + f32::from(first.column), (f32::from(first.row) + 0.5).into()];
        Fragments { at_px, color: self.color.at(first), data: self.data.at(first) }
    }
}

#[derive(Clone, Copy)]
pub struct Pixel {
    pub column: u16,
    pub row: u16,
}

/// The pixels of `within` whose centres lie from `from` up to, but not at, `to`.
#[inline]
fn centres_between(from: f32, to: f32, within: &Range<usize>) -> Range<usize> {
    let first_from = |edge: f32| {
        let before = (edge - 0.5) as u16;
        usize::from(before) + usize::from(f32::from(before) + 0.5 < edge)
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

    #[inline(always)]
    fn at(&self, first: Pixel) -> [Lanes; 4] {
        let in_row = self.value + self.per_y * (f32::from(first.row) + 0.5 - self.origin.y);
        let (x, slope) = (CENTRES + (f32::from(first.column) - self.origin.x), self.per_x);
        [
            in_row.x + slope.x * x,
            in_row.y + slope.y * x,
            in_row.z + slope.z * x,
            in_row.w + slope.w * x,
        ]
    }
}

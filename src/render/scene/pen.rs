//! Shapes in the scene's coordinates, as triangles with smooth edges.

use glam::Vec4;
use smallvec::SmallVec;

use super::{
    Camera, Drawing,
    drawing::{Paint, Vertex},
};
use crate::{
    physics::{Bounds, Vec2, Vec3},
    seed::Seed,
};

/// A colour with an opacity.
pub type Rgba = Vec4;

/// The data of a vertex whose paint needs none.
pub const NO_DATA: [f32; 4] = [0.0; 4];

pub fn opaque(color: Vec3) -> Rgba {
    color.extend(1.0)
}

/// The seed of a place, so that its details are the same in every frame.
pub fn seed_at(point: Vec2) -> Seed {
    Seed(point.x.to_bits().into()).nth(point.y.to_bits().into())
}

/// The `index`th number of a seed, from `low` up to `high`.
pub fn pick(seed: Seed, index: u64, low: f32, high: f32) -> f32 {
    low + (high - low) * seed.nth(index).unit()
}

/// In rising order, and each once.
pub fn sorted(values: impl Iterator<Item = f32>) -> SmallVec<[f32; 48]> {
    let mut values: SmallVec<[f32; 48]> = values.collect();
    values.sort_unstable_by(f32::total_cmp);
    values.dedup();
    values
}

pub struct Pen<'a> {
    pub drawing: &'a mut Drawing,
    pub camera: Camera,
    pub time_s: f32,
}

impl Pen<'_> {
    /// Whether anything within `margin` of the box is in the picture.
    pub fn shows(&self, bounds: Bounds, margin: f32) -> bool {
        self.camera.view().meets(bounds.grown(margin))
    }

    #[inline]
    pub fn vertex(&self, at: Vec2, paint: Paint, color: Rgba, data: [f32; 4]) -> Vertex {
        let at_px = self.camera.to_pixels(at).into();
        Vertex { at_px, color: color.into(), data, paint: paint as u32 }
    }

    /// A box with hard edges, shaded from top to bottom.
    pub fn gradient(
        &mut self,
        Bounds { min, max }: Bounds,
        paint: Paint,
        [top, bottom]: [Rgba; 2],
    ) {
        let mut strip = Strip::new(paint);
        for x in [min.x, max.x] {
            strip.extend(self, [(max.with_x(x), top, NO_DATA), (min.with_x(x), bottom, NO_DATA)]);
        }
    }

    /// A convex polygon of one colour.
    pub fn fill(&mut self, corners: &[Vec2], color: Rgba) {
        self.paint(corners, Paint::Flat, color, 0.0);
    }

    /// A convex polygon. Its soft rim lies outside it, so that neighbours leave no seam.
    pub fn paint(&mut self, corners: &[Vec2], paint: Paint, color: Rgba, grain: f32) {
        let &[first, second, third, ..] = corners else { return };
        let outward = (second - first).perp_dot(third - first).signum();
        let solid = self.vertex(first, paint, color, [grain, 0.0, 0.0, 0.0]);
        let clear = Vertex { color: color.with_w(0.0).into(), ..solid };
        let (camera, base) = (self.camera, self.drawing.vertices.len() as u32);
        let mut a = Vec2::from(solid.at_px);
        for index in 0..corners.len() {
            let next = if index + 1 < corners.len() { index + 1 } else { 0 };
            let b = camera.to_pixels(corners[next]);
            let out = (b - a).perp().normalize_or_zero() * outward;
            // Each edge has its start, and the two outer corners of its rim.
            self.drawing.vertices.extend_from_slice(&[
                Vertex { at_px: a.into(), ..solid },
                Vertex { at_px: (b + out).into(), ..clear },
                Vertex { at_px: (a + out).into(), ..clear },
            ]);
            let (start, end) = (base + 3 * index as u32, base + 3 * next as u32);
            self.drawing.join([start, end, start + 1, start + 2]);
            if index > 0 && next > 0 {
                self.drawing.triangles.push([base, start, end]);
            }
            a = b;
        }
    }

    /// A straight bar with square ends.
    pub fn bar(&mut self, from: Vec2, to: Vec2, width: f32, color: Rgba) {
        // The soft rim adds half a pixel on each side.
        let solid = (width - self.camera.pixel).max(0.01);
        let side = (to - from).perp().normalize_or_zero() * solid / 2.0;
        let faded = color.with_w(color.w * (width / self.camera.pixel).min(1.0));
        self.fill(&[from - side, to - side, to + side, from + side], faded);
    }

    /// A straight bar with round ends.
    pub fn limb(&mut self, from: Vec2, to: Vec2, width: f32, color: Rgba) {
        self.bar(from, to, width, color);
        self.disc(from, width / 2.0, color);
        self.disc(to, width / 2.0, color);
    }

    pub fn disc(&mut self, centre: Vec2, radius: f32, color: Rgba) {
        self.oval(centre, Vec2::X, Vec2::splat(radius), color, 0.0);
    }

    /// A disc that fades all the way from its centre.
    pub fn glow(&mut self, centre: Vec2, radius: f32, color: Rgba) {
        self.oval(centre, Vec2::X, Vec2::splat(radius), color, 1.0);
    }

    /// An ellipse whose `radii` lie along the unit vector `heading` and across it. It fades over
    /// `softness` of them.
    #[inline]
    pub fn oval(&mut self, centre: Vec2, heading: Vec2, radii: Vec2, color: Rgba, softness: f32) {
        const BLUR_PX: f32 = 0.75;
        let (centre, heading) = (self.camera.to_pixels(centre), heading.with_y(-heading.y));
        let radii = radii * self.camera.pixel.recip() + BLUR_PX;
        let (u, v) = (heading * radii.x, heading.perp() * radii.y);
        let (fade, color) = (softness.max(2.0 * BLUR_PX / radii.y), color.into());
        let corner = |x: f32, y: f32| Vertex {
            at_px: (centre + u * x + v * y).into(),
            color,
            data: [x, y, fade, 0.0],
            paint: Paint::Disc as u32,
        };
        let square = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)];
        self.drawing.add_quad(square.map(|(x, y)| corner(x, y)));
    }
}

/// Lines of `N` vertices, each joined to the line before it.
pub struct Strip<const N: usize> {
    paint: Paint,
    last: Option<u32>,
}

impl<const N: usize> Strip<N> {
    pub fn new(paint: Paint) -> Self {
        Self { paint, last: None }
    }

    /// Each vertex has its point, its colour and its data.
    #[inline]
    pub fn extend(&mut self, pen: &mut Pen, line: [(Vec2, Rgba, [f32; 4]); N]) {
        let this = pen.drawing.vertices.len() as u32;
        let camera = pen.camera;
        pen.drawing.vertices.extend(line.iter().map(|&(at, color, data)| Vertex {
            at_px: camera.to_pixels(at).into(),
            color: color.into(),
            data,
            paint: self.paint as u32,
        }));
        if let Some(last) = self.last.replace(this) {
            for i in 0..N as u32 - 1 {
                pen.drawing.join([last + i, this + i, this + i + 1, last + i + 1]);
            }
        }
    }
}

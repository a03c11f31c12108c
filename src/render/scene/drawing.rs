//! What every back end is given. The `repr(C)` types are laid out as `shading.wgsl` declares them.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::Camera;
use crate::physics::{Bounds, Vec2};

/// The most lamps that glint on one region.
pub const MAX_LAMPS: usize = 16;

/// How a triangle is shaded, and so what its vertices' `data` means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Paint {
    /// The colour alone.
    Flat,
    /// An ellipse. Data: a point whose length is 1 on the rim, and the share over which it fades.
    Disc,
    /// The colour as a wall of stones. Data: the size of a stone.
    Stone,
    /// The colour as grass seen from above.
    Meadow,
    /// Water from the side. Data: depth under the surface, froth, the surface's slope, gloom.
    Pool,
    /// A waterfall. Data: the place across from -1 to 1, the distances from the lip and to the
    /// landing, and half the width.
    Fall,
    /// Water from above. Data: distance from the shore, depth from 0 to 1, and the current.
    Stream,
}

impl Paint {
    /// Every paint, by its number.
    pub const ALL: [Self; 7] =
        [Self::Flat, Self::Disc, Self::Stone, Self::Meadow, Self::Pool, Self::Fall, Self::Stream];
}

#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct Vertex {
    /// From the top left corner.
    pub at_px: [f32; 2],
    /// Red, green, blue and opacity.
    pub color: [f32; 4],
    pub data: [f32; 4],
    /// The number of a [`Paint`].
    pub paint: u32,
}

/// What is the same all over a picture.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct Uniforms {
    /// The point of the scene at the top left corner.
    pub corner: [f32; 2],
    pub size_px: [f32; 2],
    /// The side of a pixel, in scene units.
    pub pixel: f32,
    pub time_s: f32,
    pub padding: [f32; 2],
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct Glint {
    /// The lamp's colour times its intensity.
    pub light: [f32; 3],
    pub radius: f32,
    pub position: [f32; 2],
    pub padding: [f32; 2],
}

/// The settings of one region's water.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct Material {
    pub color: [f32; 3],
    pub opacity: f32,
    pub depth_color: [f32; 3],
    pub distortion: f32,
    pub flow: [f32; 2],
    /// The y at which the water has `color`,
    pub top: f32,
    /// and at which it has `depth_color`.
    pub bottom: f32,
    pub foam: f32,
    pub lamp_count: u32,
    pub padding: [f32; 2],
    pub lamps: [Glint; MAX_LAMPS],
    pub alignment: [f32; 48],
}

// GPUs bind uniforms at multiples of up to 256 bytes.
const _: () = assert!(size_of::<Material>().is_multiple_of(256));

/// Triangles that share a material. They run up to the next batch's first.
#[derive(Clone, Debug, PartialEq)]
struct Batch {
    first_triangle: usize,
    material: usize,
}

/// Batches that are drawn together, after `behind` is copied for their water to refract.
#[derive(Clone, Debug, PartialEq)]
pub struct Pass {
    /// In pixels. It may be empty, or reach beyond the picture.
    behind: Bounds,
    batches: Range<usize>,
}

/// One frame as triangles, in drawing order. Reusing it for the next frame reuses its memory.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Drawing {
    pub(super) frame: Uniforms,
    pub(super) vertices: Vec<Vertex>,
    /// By the places of their corners in `vertices`.
    pub(super) triangles: Vec<[u32; 3]>,
    /// The first is for what is not water.
    pub(super) materials: Vec<Material>,
    batches: Vec<Batch>,
    pub(super) passes: Vec<Pass>,
}

impl Drawing {
    /// The picture's width and height.
    pub(super) fn size_px(&self) -> [u32; 2] {
        self.frame.size_px.map(|side| side as u32)
    }

    pub(super) fn restart(&mut self, camera: &Camera, time_s: f32) {
        let (corner, size_px) = (camera.to_scene(Vec2::ZERO).into(), camera.size().into());
        self.frame = Uniforms { corner, size_px, pixel: camera.pixel, time_s, padding: [0.0; 2] };
        self.vertices.clear();
        self.triangles.clear();
        self.materials.clear();
        self.batches.clear();
        self.passes.clear();
        self.materials.push(Material::zeroed());
        self.start_pass();
    }

    /// From here on, water refracts all that has been drawn so far.
    pub(super) fn start_pass(&mut self) {
        let first = self.batches.len();
        self.passes.push(Pass { behind: Bounds::EMPTY, batches: first..first });
        self.start_batch(0);
    }

    /// Starts a region's triangles, which read what is behind them within `reach_px`.
    pub(super) fn start_water(&mut self, material: Material, reach_px: Bounds) {
        self.materials.push(material);
        self.start_batch(self.materials.len() - 1);
        if let Some(pass) = self.passes.last_mut() {
            pass.behind = pass.behind.union(reach_px);
        }
    }

    fn start_batch(&mut self, material: usize) {
        self.batches.push(Batch { first_triangle: self.triangles.len(), material });
        if let Some(pass) = self.passes.last_mut() {
            pass.batches.end += 1;
        }
    }

    /// Fills the quad that these vertices go round.
    #[inline]
    pub(super) fn join(&mut self, [a, b, c, d]: [u32; 4]) {
        self.triangles.extend_from_slice(&[[a, b, c], [a, c, d]]);
    }

    /// Corners go round the quad.
    #[inline]
    pub(super) fn add_quad(&mut self, corners: [Vertex; 4]) {
        let first = self.vertices.len() as u32;
        self.vertices.extend_from_slice(&corners);
        self.join([first, first + 1, first + 2, first + 3]);
    }

    /// The places of the material and of the triangles of each batch in a pass.
    pub(super) fn batches(
        &self,
        pass: &Pass,
    ) -> impl DoubleEndedIterator<Item = (usize, Range<usize>)> {
        pass.batches.clone().map(|index| {
            let (batch, next) = (&self.batches[index], self.batches.get(index + 1));
            let end = next.map_or(self.triangles.len(), |next| next.first_triangle);
            (batch.material, batch.first_triangle..end)
        })
    }

    /// The columns and rows that a pass copies, unless there are none.
    pub(super) fn copied_px(&self, pass: &Pass) -> Option<[Range<u32>; 2]> {
        let (Bounds { min, max }, size) = (pass.behind, self.size_px());
        let [columns, rows] = [0, 1].map(|i| min[i] as u32..(max[i].ceil() as u32).min(size[i]));
        (!columns.is_empty() && !rows.is_empty()).then_some([columns, rows])
    }
}

//! The stains and grain of old paper.

use super::viewport::Viewport;
use crate::{
    grid::{Point, noise::ValueNoise},
    render::colour::Rgb,
    seed::Seed,
};

/// The size in pens, and the strength, of each kind of mottling.
const STAINS: [(f32, f32); 4] = [(170.0, 0.2), (47.0, 0.11), (11.0, 0.06), (1.7, 0.09)];
const BROWN: Rgb = Rgb::hex(0xc9a878);

/// The noise value that leaves the paper as it is. It is under a half, so most paper darkens.
const UNSTAINED: f32 = 0.35;
/// The width of the darker edge, as a share of the picture's shorter side.
const VIGNETTE_SHARE: f32 = 0.16;
/// The share of brown that is added at the very edge.
const VIGNETTE_STRENGTH: f32 = 0.4;
/// How much more the mottling counts there, so that the edge is uneven.
const VIGNETTE_MOTTLING: f32 = 1.5;

/// Smooth noise from 0 to 1, which is turned so that its rows do not line up with the paper's.
#[inline]
pub fn mottle(at: Point) -> f32 {
    ValueNoise(Seed(0))
        .at([0.8 * at.x + 0.6 * at.y, 0.8 * at.y - 0.6 * at.x + 4096.0].map(f64::from))
}

/// The colour that multiplies a pixel of old paper: mottled, and browner toward the edges.
pub fn stain(viewport: Viewport, px: Point) -> Rgb {
    let pens = px * (1.0 / viewport.pen_px);
    let mottling: f32 = STAINS
        .iter()
        .map(|&(size, strength)| strength * (mottle(pens * (1.0 / size)) - UNSTAINED))
        .sum();
    let fade = VIGNETTE_SHARE * viewport.width.min(viewport.height) as f32;
    let near_edge = |from_start: f32, side: u32| {
        let nearness = (1.0 - from_start.min(side as f32 - from_start) / fade).max(0.0);
        nearness * nearness * nearness
    };
    let edges = near_edge(px.x, viewport.width) + near_edge(px.y, viewport.height);
    Rgb([1.0; 3])
        .towards(BROWN, mottling + edges * (VIGNETTE_STRENGTH + VIGNETTE_MOTTLING * mottling))
}

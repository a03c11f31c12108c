//! Texture finer than a cell, which keeps invented land from looking soft when it is enlarged.
//!
//! Ribs run down each slope, and finer ribs down theirs. They change only the light.

use super::viewport::Viewport;
use crate::{
    grid::{Point, noise::ValueNoise},
    render::drawing::polyline,
    seed::Seed,
};

/// The ribs to a cell at each fineness, and their slope as a share of the hillside's.
const RIBS: [(f32, f32); 4] = [(0.45, 0.3), (0.97, 0.28), (2.1, 0.24), (4.5, 0.2)];
/// Ribs fade in as they grow from the first of these widths, in pixels, to the second.
const FADE_PX: [f32; 2] = [2.8, 5.0];

/// The part of a stripe's range of 1 over which a rib's crest is rounded.
const CREST_SOFTNESS: f32 = 0.25;
/// Ribs have half their strength on this exaggerated slope, and fade out below it.
const HALF_STRENGTH_SLOPE: f32 = 0.15;

/// The ribs that are wide enough to show in a picture.
#[derive(Default)]
pub struct Gullies(Vec<(f32, f32)>);

impl Gullies {
    pub fn new(viewport: Viewport) -> Self {
        let faded = RIBS.map(|(per_cell, strength)| {
            let width_px = viewport.cell_side_px() / per_cell;
            (per_cell, strength * ((width_px - FADE_PX[0]) / (FADE_PX[1] - FADE_PX[0])).min(1.0))
        });
        Self(faded.into_iter().filter(|&(_, strength)| strength > 0.0).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// A slope with the ribs at this place in the world.
    #[inline]
    pub fn roughen(&self, mut slope: Point, cells: Point) -> Point {
        for &(per_cell, strength) in &self.0 {
            let (across, steepness) = (polyline::left_normal(slope), slope.length());
            let side = stripes(cells * per_cell, across);
            // Ribs have sharp crests and flat sides, and plains have none.
            let rise = side / (side.abs() + CREST_SOFTNESS) * steepness * steepness
                / (steepness + HALF_STRENGTH_SLOPE);
            slope = slope + across * (strength * rise);
        }
        slope
    }
}

/// Waves about one unit apart in the direction `across`, from -1 to 1. Each node of the noise has its
/// own, so the direction may turn without tearing them.
#[inline]
fn stripes(at: Point, across: Point) -> f32 {
    ValueNoise(Seed(0)).blend([at.x, at.y].map(f64::from), |shift, offset| {
        let phase = 2.0 + offset.dot(across) + shift;
        4.0 * (phase - (phase as u32) as f32 - 0.5).abs() - 1.0
    })
}

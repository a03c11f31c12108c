//! Smooth chance over a plane, for textures.

use crate::{grid::Point, seed::Seed};

/// Smooth chance from 0 to 1, which changes over about one unit.
#[inline]
pub fn value_noise(at: Point) -> f32 {
    // Turned, so that its rows do not line up with the paper's.
    let turned = Point::new(0.8 * at.x + 0.6 * at.y, 0.8 * at.y - 0.6 * at.x + 4096.0);
    blend_corners(turned, |chance, _| chance)
}

/// Waves about one unit apart in the direction `across`, from -1 to 1. Each corner of the unit
/// square has its own, so the direction may turn without tearing them.
#[inline]
pub fn stripes(at: Point, across: Point) -> f32 {
    blend_corners(at, |chance, offset| {
        let phase = 2.0 + offset.dot(across) + chance;
        4.0 * (phase - (phase as u32) as f32 - 0.5).abs() - 1.0
    })
}

/// Blends what `value` makes of each corner around a point, from its chance and the way from it.
#[inline]
fn blend_corners(at: Point, value: impl Fn(f32, Point) -> f32) -> f32 {
    let (column, row) = (at.x as u32, at.y as u32);
    let within = Point::new(at.x - column as f32, at.y - row as f32);
    let corner = |right: u32, down: u32| {
        let chance = Seed(u64::from(column + right) << 32).nth((row + down).into()).unit();
        value(chance, within - Point::new(right as f32, down as f32))
    };
    let [east, south] = [within.x, within.y].map(|t| t * t * (3.0 - 2.0 * t));
    let along = |down| corner(0, down) * (1.0 - east) + corner(1, down) * east;
    along(0) * (1.0 - south) + along(1) * south
}

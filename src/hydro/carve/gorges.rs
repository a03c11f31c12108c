//! Widens the cuts of carving into gorges, on land that is invented and so has no survey to keep.

use std::collections::BTreeMap;

use super::{CarveSettings, Incision};
use crate::hydro::Land;

/// A cut shallower than this share of a cell's side is no scar, and stays as it is.
const SHALLOWEST_SHARE: f32 = 0.005;
/// The slope of a gorge's walls, unless they would then be narrower or wider than so many cells.
const WALL_SLOPE: f32 = 0.7;
const WALL_CELLS: [f32; 2] = [3.0, 24.0];

/// Slopes the ground on both sides of each cut down to it. Returns what that lowered.
pub(super) fn widen(
    land: &mut Land,
    cuts: &[Vec<Incision>],
    settings: CarveSettings,
) -> Vec<Incision> {
    let (size, cell_m) = (land.size(), land.frame.cell_size_m()[1] as f32);
    let mut walls = BTreeMap::new();
    for cut in cuts.iter().flatten().filter(|cut| cut.height_m == land.height_m[cut.cell]) {
        let (middle, depth_m) = (size.centre(cut.cell), land.elevation_m[cut.cell] - cut.height_m);
        if depth_m < SHALLOWEST_SHARE * cell_m {
            continue;
        }
        let width = (depth_m / WALL_SLOPE / cell_m).clamp(WALL_CELLS[0], WALL_CELLS[1]);
        for cell in size.square_around(middle, width) {
            let out = (size.centre(cell) - middle).length() / width;
            // No wall is lower than the cut, and none is cut deeper than it.
            let wall_m =
                (cut.height_m + out * depth_m).max(land.elevation_m[cell] - (1.0 - out) * depth_m);
            let is_inside = land.kind[cell].drains() && land.may_lower(cell, wall_m, settings);
            if is_inside && wall_m < *walls.get(&cell).unwrap_or(&land.height_m[cell]) {
                walls.insert(cell, wall_m);
            }
        }
    }
    walls.iter().for_each(|(&cell, &height_m)| land.height_m[cell] = height_m);
    walls.into_iter().map(|(cell, height_m)| Incision { cell, height_m }).collect()
}

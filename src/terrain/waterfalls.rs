//! The waterfalls of placed rivers. Each falls into a gorge, which it has cut back into a step of
//! the land.

use super::{
    erosion::Ground,
    placed_rivers::BED_FALL_SHARE,
    plan::{Plan, Valley},
};
use crate::{
    grid::{Cell, Point, Raster, Size, clearance, smoothstep},
    hydro::Land,
};

/// The length of a gorge, in map sides.
const GORGE_LENGTH: f32 = 0.025;
/// The step is this many times as high as the fall, so that the river below still has a slope.
pub(super) const STEP_FACTOR: f32 = 1.1;
/// Where the step is lifted, the lift fades out over this many times its own height, so that the
/// mountains behind keep theirs.
const FADE_LIFTS: f32 = 8.0;
/// So many cells around the basin are lifted in full, or a river near its edge would spill.
const BANK_CELLS: usize = 4;

pub(super) fn gorge_cells(size: Size) -> usize {
    (GORGE_LENGTH * size.longer_side() as f32).ceil() as usize
}

impl Valley {
    /// Each waterfall's place among the valley's cells, and its height, from the source down.
    pub(super) fn brinks(&self, cells: &[Cell], size: Size) -> Vec<(usize, f32)> {
        let brink = |&(share, fall_m): &(Point, f32)| {
            let distance =
                |index: usize| (size.centre(cells[index]) - size.at_share(share)).length();
            Some(((0..cells.len()).min_by(|&a, &b| distance(a).total_cmp(&distance(b)))?, fall_m))
        };
        let mut brinks: Vec<_> = self.waterfalls.iter().filter_map(brink).collect();
        brinks.sort_by_key(|&(index, _)| index);
        brinks
    }
}

/// Lifts the land above each waterfall whose step is too low. `level_m` is the surface of land and
/// lakes. Returns whether any was.
pub(super) fn restore_steps(
    height_m: &mut Raster<f32>,
    level_m: &mut Raster<f32>,
    plan: &Plan,
) -> bool {
    let (size, mut is_lifted) = (height_m.size(), false);
    for valley in &plan.rivers {
        let cells = valley.cells(size);
        for (brink, fall_m) in valley.brinks(&cells, size).into_iter().rev() {
            let foot = cells[(brink + BANK_CELLS + gorge_cells(size)).min(cells.len() - 1)];
            let brink_m = level_m[cells[brink]];
            let lack_m = level_m[foot].max(0.0) + STEP_FACTOR * fall_m - brink_m;
            if brink_m > 0.0 && lack_m > 0.0 {
                let lift_m = lift_m(level_m, &cells[..=brink], lack_m, plan);
                for surface_m in [&mut *height_m, &mut *level_m] {
                    surface_m.update_with(&lift_m, |m, lift_m| m + lift_m);
                }
                is_lifted = true;
            }
        }
    }
    is_lifted
}

/// Cuts the gorge below each waterfall.
pub(super) fn cut_gorges(height_m: &mut Raster<f32>, valleys: &[Valley]) {
    let size = height_m.size();
    for valley in valleys {
        let cells = valley.cells(size);
        for (brink, fall_m) in valley.brinks(&cells, size) {
            let mut bed_m = height_m[cells[brink]] - fall_m;
            for &cell in &cells[brink + 1..] {
                if bed_m <= 0.0 || height_m[cell] <= bed_m {
                    break;
                }
                (height_m[cell], bed_m) = (bed_m, BED_FALL_SHARE * bed_m);
            }
        }
    }
}

/// What restores a step that erosion has worn down. It lifts all the land that drains to the river
/// above the step, which leaves that drainage as it is.
fn lift_m(level_m: &Raster<f32>, river: &[Cell], most_m: f32, plan: &Plan) -> Raster<f32> {
    let (size, brink_m) = (level_m.size(), river.last().map_or(0.0, |&cell| level_m[cell]));
    let mut ground = Ground::new(plan.frame(), level_m.clone());
    let is_sea = Land::new(&ground.frame, level_m, 0.0).sea();
    ground.is_outlet = Raster::from_fn(size, |x, y| is_sea[(x, y)] || size.is_edge_at(x, y));
    let mut on_river = Raster::filled(size, 0.0);
    river.iter().for_each(|&cell| on_river[cell] = 1.0);
    let in_basin = ground.route(plan.seed).climb(on_river, |_, _, own, below| own.max(below));
    let mut lift_m = clearance(&in_basin.map(|it| it == 0.0));
    lift_m.update(|x, y, value| {
        let height = ((level_m[(x, y)] - brink_m) / (FADE_LIFTS * most_m)).clamp(0.0, 1.0);
        let share =
            smoothstep(gorge_cells(size) as f32, 0.0, *value - BANK_CELLS as f32) * (1.0 - height);
        *value = if is_sea[(x, y)] { 0.0 } else { most_m * share };
    });
    lift_m
}

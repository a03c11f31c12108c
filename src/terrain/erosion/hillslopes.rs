//! What moves rock and soil without a river: weathering, creep and rockfall.

use std::hint::select_unpredictable;

use super::Ground;
use crate::{
    grid::{Raster, noise::white},
    hydro::Drainage,
    seed::Seed,
    terrain::{
        curves::{Linear, Ramp},
        rock::Outcrop,
    },
};

/// The angle of repose of loose rock, which is 34°.
pub(in crate::terrain) const TALUS_SLOPE: f32 = 0.675;
/// By the square of the hardness, the steepest slope that rock can hold.
const STEEPEST_SLOPE: Linear = Linear(0.58, 0.85);
/// By its depth in metres, how far a cover of sediment sets the steepest slope.
const BURIED: Ramp = Ramp(0.0, 2.0);
/// The share of a difference in height that may cross to a neighbour in one round, and keep it
/// stable.
const STABLE_SHARE: f32 = 0.2;

/// Ledges stand out by this share of their beds' thickness, on slopes that are steep enough to be
/// bare.
const LEDGE_SHARE: f32 = 0.55;
const BARE_SLOPES: Ramp = Ramp(0.0, 0.3);
/// Joints make rock rough by this share of the fall across a cell, which is more in cliffs, and
/// level ground by this slope.
const ROUGHNESS_SHARE: Linear = Linear(0.12, 0.4);
const LEAST_ROUGHNESS: f32 = 0.008;
/// Moraines and old landslides lie on valley floors, by this share of the slope around. Knolls
/// likewise stand on hillsides that are too long for gullies, by their length.
const DRIFT_SHARE: f32 = 0.3;
const KNOLLS: Ramp = Ramp(200.0, 700.0);
/// Soil hides what is smaller than this, except on slopes that are too steep to hold any.
const SOIL_M: f32 = 25.0;
const CLIFFS: Ramp = Ramp(0.55, 0.9);
/// The share of both that planed ground is spared.
const PLANED_SHELTER: f32 = 0.7;

/// By the square of the cells along a hillside, the share of a difference in height that creeps in
/// one step.
const CREEP: Linear = Linear(0.012, 0.01);
/// Creep is much reduced where a cell drains this many, since a stream carries off what arrives.
const WASHED_CELLS: f32 = 12.0;
/// Even a channel keeps some, which rounds its floor.
const UNWASHED: Linear = Linear(0.5, 0.5);

/// The steepest slope that rock of this hardness can hold.
#[inline]
pub(super) fn steepest_slope(hardness: f32) -> f32 {
    STEEPEST_SLOPE.at(hardness * hardness)
}

/// Etches the rock at the scale of a cell: hard beds and sound blocks stand out, and the rest
/// recedes.
pub(super) fn weather(
    ground: &mut Ground,
    outcrop: &Outcrop,
    hillslope_m: &Raster<f32>,
    seed: Seed,
) {
    let (slope, cell_m) = (ground.slope().blurred(1), ground.cell_m());
    let (ledges_m, joints) =
        (outcrop.ledges_m(&ground.height_m), white(ground.size(), seed).blurred(1));
    let around = ground.slope_around();
    let exposed = (cell_m / SOIL_M).sqrt().min(1.0);
    ground.height_m.update(|x, y, height_m| {
        let (slope, bare) = (slope[(x, y)], 1.0 - PLANED_SHELTER * ground.planed[(x, y)]);
        let bare = bare * exposed.max(CLIFFS.at(slope));
        let ledge_m = LEDGE_SHARE * BARE_SLOPES.at(slope) * ledges_m[(x, y)];
        let drift = DRIFT_SHARE
            * around[(x, y)]
            * (ground.planed[(x, y)] + 2.0 * KNOLLS.at(hillslope_m[(x, y)]));
        let rough_m = (ROUGHNESS_SHARE.at(CLIFFS.at(slope)) * slope * bare
            + drift * exposed * exposed
            + LEAST_ROUGHNESS)
            * cell_m
            * joints[(x, y)];
        *height_m += if ground.is_outlet[(x, y)] { 0.0 } else { bare * ledge_m + rough_m };
    });
}

/// Soil creep, or hillslope diffusion: rounds off the ground between the channels.
pub(in crate::terrain) fn creep(
    ground: &mut Ground,
    hillslope_m: &Raster<f32>,
    drainage: &Drainage,
) {
    let cell_m = ground.cell_m();
    let mobility = hillslope_m.zip_map(&drainage.cells, |hillslope_m, cells| {
        CREEP.at((hillslope_m / cell_m).powi(2)).min(STABLE_SHARE)
            * UNWASHED.at(WASHED_CELLS / (WASHED_CELLS + cells as i32 as f32))
    });
    let mut gain_m = exchange(ground, &mobility, f32::min);
    gain_m.update_with(&ground.is_outlet, |gain_m, is_outlet| if is_outlet { 0.0 } else { gain_m });
    ground.height_m.update_with(&gain_m, |height_m, gain_m| height_m + gain_m);
}

/// One round of rockfall: what is steeper than it can stand slides down, and lies below as talus.
pub(in crate::terrain) fn collapse(ground: &mut Ground, hardness: &Raster<f32>) {
    let mut mobility = ground.slope();
    mobility.update(|x, y, value| {
        let (rock, buried) =
            (steepest_slope(hardness[(x, y)]), BURIED.at(ground.sediment_m[(x, y)]));
        *value = STABLE_SHARE
            * (1.0 - (rock + (TALUS_SLOPE - rock) * buried) / value.max(1e-6)).max(0.0);
    });
    slide(ground, &mobility);
}

/// One round in which sediment spreads downhill, as shifting streams spread it over a fan.
pub(super) fn spread_sediment(ground: &mut Ground) {
    let cell_m = ground.cell_m();
    let mobility = ground.slope().zip_map(&ground.sediment_m, |slope, sediment_m| {
        // No cell gives more than it has. The four falls from a cell add up to about twice the
        // gradient.
        (0.25 * sediment_m / (slope * cell_m).max(1e-6)).min(STABLE_SHARE)
    });
    slide(ground, &mobility);
}

/// Moves material downhill at the mobility of the cell that it leaves. It arrives as sediment.
fn slide(ground: &mut Ground, mobility: &Raster<f32>) {
    let gain_m = exchange(ground, mobility, |upper, _| upper);
    ground.height_m.update_with(&gain_m, |height_m, gain_m| height_m + gain_m);
    ground.sediment_m.update_with(&gain_m, |sediment_m, gain_m| (sediment_m + gain_m).max(0.0));
}

/// What each cell gains when a share of each difference in height crosses between neighbours. `share`
/// is given the mobility of the upper and of the lower one.
fn exchange(
    ground: &Ground,
    mobility: &Raster<f32>,
    share: impl Fn(f32, f32) -> f32 + Sync,
) -> Raster<f32> {
    let last = ground.size().height() - 1;
    let inflow_m = |[own_m, own]: [f32; 2], [other_m, other]: [f32; 2]| {
        (other_m - own_m)
            * select_unpredictable(other_m > own_m, share(other, own), share(own, other))
    };
    let mut gain_m = Raster::filled(ground.size(), 0.0);
    gain_m.update_rows(&|y, row| {
        let width = row.len();
        let [north, here, south] = [y.saturating_sub(1), y, (y + 1).min(last)]
            .map(|y| [&ground.height_m, mobility].map(|it| it.row(y)));
        // The edges are their own neighbours. Each stretch is one loop over slices, which
        // vectorises.
        for (west, x, east, count) in
            [(0, 0, 1, 1), (0, 1, 2, width - 2), (width - 2, width - 1, width - 1, 1)]
        {
            let (own, west, east) =
                (stretch(here, x, count), stretch(here, west, count), stretch(here, east, count));
            let (north, south) = (stretch(north, x, count), stretch(south, x, count));
            let row = &mut row[x..][..count];
            for x in 0..count {
                let from =
                    |side: [&[f32]; 2]| inflow_m([own[0][x], own[1][x]], [side[0][x], side[1][x]]);
                row[x] = (from(west) + from(east)) + (from(north) + from(south));
            }
        }
    });
    gain_m
}

#[inline(always)]
fn stretch([a, b]: [&[f32]; 2], first: usize, count: usize) -> [&[f32]; 2] {
    [&a[first..][..count], &b[first..][..count]]
}

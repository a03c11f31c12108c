//! Sediment: washed off the slopes, carried by rivers, and dropped where they slacken. None is lost
//! on the way, so what the land does not keep reaches an outlet.

use super::{Ground, hillslopes, stream_power::area_factor};
use crate::{
    grid::{Cell, Direction, Raster, noise::white},
    hydro::Drainage,
    seed::Seed,
    terrain::curves::{Linear, Ramp},
};

/// Loads are counted in whole units, so that their sums do not depend on the order of the cells.
const UNITS_PER_M: f32 = 4096.0;
/// A river carries the wash of slopes of 1 if its own steepness is this. So it keeps what it gets in
/// the mountains, and drops it at their foot.
const CARRYING_STEEPNESS: f32 = 0.16;
/// It drops its excess over this distance where it drains 1 km², and over more as the root of that
/// area.
const SETTLING_M: f32 = 500.0;
/// For each round of spreading, a cell may be raised by this share of its side. More would leave a
/// ridge.
const THICKEST_SHARE: f32 = 0.005;
/// By its depth in metres, how far fresh sediment has buried the gullies.
const BURIED: Ramp = Ramp(6.0, 40.0);

/// By the slope around it, the slope of ground built by a stream that drains one square kilometre.
/// Hillsides count as draining this much more, so that sediment does not stand steeply on them.
const ALLUVIUM_SLOPE: Linear = Linear(0.0009, 0.016);
const ALLUVIUM_HILLSLOPE_KM2: f32 = 0.02;
/// By the fourth power of a random number, the factor on that slope, which leaves bars and old banks.
const BARS: Linear = Linear(0.3, 3.5);
/// With the most sediment, a great river rises by this much among slopes of 1, but by no more than
/// a share of its height. One that drains this area rises half as much.
const GRAVEL_M: f32 = 150.0;
const GRAVEL_HEIGHT_SHARE: f32 = 0.3;
const HALF_GRAVEL_KM2: f32 = 12.0;
/// By its catchment in square kilometres, how far a river has then cut into its gravel, of this
/// share of the thickness. The rest stands as a terrace. The cut is spread to its banks by this
/// factor, and over all of a hollow that is deeper than this, since a lake has one level.
const CUTTING: Ramp = Ramp(0.5, 14.0);
const CUT_SHARE: f32 = 0.55;
const BANK_SPREAD: f32 = 1.7;
const POOL_M: f32 = 1.0;

/// Washes `wash_m` off each slope of 1, and less off gentler ones, and carries it downstream. What is
/// dropped spreads for so many rounds into fans and floodplains. Returns what each outlet gets, as a
/// depth on one cell.
pub(in crate::terrain) fn transport(
    ground: &mut Ground,
    drainage: &Drainage,
    wash_m: f32,
    rounds: usize,
) -> Raster<f32> {
    let (size, cell_m, cell_km2) = (ground.size(), ground.cell_m(), ground.cell_km2());
    let (slope, steps_m) = (ground.slope(), ground.steps_m());
    let thickest_m = THICKEST_SHARE * cell_m * rounds as f32;
    let washed = slope.zip_map(&drainage.receiver, |slope, way| {
        if way.is_some() { (wash_m * slope.min(1.0) * UNITS_PER_M) as i32 } else { 0 }
    });
    drop(slope);
    let mut load = washed.map(i64::from);
    let carry_on = |cell, way: Direction, load: &mut i64| {
        let (below, cells) = (size.step(cell, way), drainage.cells[cell] as f32);
        let slope =
            (ground.height_m[cell] - ground.height_m[below]).max(0.0) / steps_m[way.index()];
        let area_km2 = cells * cell_km2;
        let capacity =
            wash_m * UNITS_PER_M * cells * slope / (CARRYING_STEEPNESS * area_factor(area_km2));
        let settling = cell_m / (cell_m + SETTLING_M * area_km2.sqrt());
        let excess = (*load as f32 - capacity).max(0.0);
        let dropped = i64::from((excess * settling).min(thickest_m * UNITS_PER_M) as i32);
        std::mem::replace(load, dropped) - dropped
    };
    drainage.carry(&mut load, carry_on, |below, own| below + own);
    // What is left in each cell is what was dropped there, or what reached it as an outlet.
    let mut gain_m =
        load.zip_map(&washed, |left, washed| (left - i64::from(washed)) as f32 / UNITS_PER_M);
    drop((load, washed));
    let delivered_m =
        gain_m.zip_map(&drainage.receiver, |m, way| if way.is_some() { 0.0 } else { m });
    gain_m.update_with(&delivered_m, |gain_m, delivered_m| gain_m - delivered_m);
    ground.height_m.update_with(&gain_m, |height_m, gain_m| height_m + gain_m);
    ground.sediment_m.update_with(&gain_m, |sediment_m, gain_m| (sediment_m + gain_m).max(0.0));
    drop(gain_m);
    (0..rounds).for_each(|_| hillslopes::spread_sediment(ground));
    ground
        .planed
        .update_with(&ground.sediment_m, |planed, sediment_m| planed.max(BURIED.at(sediment_m)));
    delivered_m
}

/// The land with every hollow silted up to a slope on which its stream can flow, and to above the
/// base level of 0 m. Rivers first rise on their own gravel, which buries the foot of the slopes
/// along a sharp line, and then cut into it. `amount` runs from 0 to 1.
pub(in crate::terrain) fn silted(
    ground: &Ground,
    drainage: &Drainage,
    amount: f32,
    seed: Seed,
) -> Raster<f32> {
    let (size, cell_km2, steps_m) = (ground.size(), ground.cell_km2(), ground.steps_m());
    let around = ground.slope_around();
    let mut own_m = ground.height_m.copied();
    own_m.update(|x, y, height_m| {
        let area_km2 = drainage.cells[(x, y)] as i32 as f32 * cell_km2;
        let thickest_m = (GRAVEL_M * around[(x, y)]).min(GRAVEL_HEIGHT_SHARE * height_m.max(0.0));
        let is_inland = drainage.receiver[(x, y)].is_some();
        *height_m += if is_inland {
            amount * thickest_m * area_km2 / (area_km2 + HALF_GRAVEL_KM2)
        } else {
            0.0
        };
    });
    let bars = white(size, seed);
    let mut rise = around;
    rise.update(|x, y, value| {
        let area_km2 = drainage.cells[(x, y)] as i32 as f32 * cell_km2;
        let slope = ALLUVIUM_SLOPE.at(*value) / (area_km2 + ALLUVIUM_HILLSLOPE_KM2).sqrt();
        *value = slope * BARS.at(bars[(x, y)].powi(4));
    });
    drop(bars);
    let graded = |own_m| {
        drainage.climb(own_m, |cell, way, own_m, below_m| {
            own_m.max(below_m.max(0.0) + rise[cell] * steps_m[way.index()])
        })
    };
    let mut terrace_m = graded(own_m);
    if amount > 0.0 {
        let cut = drainage.cells.map(|cells| CUTTING.at(cells as i32 as f32 * cell_km2));
        let mut share = cut.copied().blurred(1);
        share.update_with(&cut, |banks, own| own.max(BANK_SPREAD * banks).min(1.0));
        drop(cut);
        // Both surfaces fall along the rivers, and so does the blend of them.
        let bed_m = graded(ground.height_m.copied());
        let is_pool = |cell: Cell| bed_m[cell] - ground.height_m[cell] > POOL_M;
        let share =
            drainage.climb(share, |cell, _, own, below| if is_pool(cell) { below } else { own });
        terrace_m.update(|x, y, height_m| {
            *height_m += CUT_SHARE * share[(x, y)] * (bed_m[(x, y)] - *height_m)
        });
    }
    terrace_m
}

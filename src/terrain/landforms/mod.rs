//! What running water alone would not make: drowned coasts, the sea floor, lake basins and sediment.

mod coast;
mod deltas;
mod lake_basins;
mod sediment;

use rayon::prelude::*;

use super::{
    Recipe,
    erosion::{CoarseLand, Relief},
    plan,
};
use crate::grid::{Point, Raster, Size};
use deltas::Delta;
use lake_basins::LakeBasins;

/// Stretching scales low ground by no less and no more than these shares of what it scales the peak
/// by. Within them, low ground keeps its height.
const FOOT_STRETCH_SHARES: [f32; 2] = [0.8, 1.4];
/// Each cell of a placed river's bed has at most this share of the last one's height, so it falls.
const BED_FALL_SHARE: f32 = 0.9999;

/// The finished heights at this size, with the sea at 0 m.
pub(super) fn finish(
    mut relief: Relief,
    coarse: &CoarseLand,
    recipe: &Recipe,
    size: Size,
) -> Raster<f32> {
    let (plan, settings) = (&coarse.plan, recipe.settings);
    let sediment = settings.sediment as f32;
    raise_peaks(&mut relief.height_m, plan.relief_m);
    if plan.shape.has_sea() {
        let deltas = Delta::at_largest_mouths(coarse, sediment);
        coast::drown(&mut relief, coarse, settings.drowning_m as f32, &deltas);
        deltas.iter().for_each(|delta| delta.build(&mut relief));
    } else {
        coast::shape_basin_floors(&mut relief);
    }
    sediment::build_fans(&mut relief, coarse, sediment);
    plan.rivers.iter().rev().for_each(|valley| incise(&mut relief.height_m, valley));
    let basins = LakeBasins::sink(&mut relief, coarse, recipe);
    let mut filled_m = sediment::fill_valleys(&relief, plan, sediment);
    plan.rivers.iter().rev().for_each(|valley| incise(&mut filled_m, valley));
    let mut height_m = basins.dig_out(relief.height_m, &filled_m);
    height_m.update(|_, _, height_m| *height_m += plan.base_m);
    if height_m.size() == size { height_m } else { shrink(&height_m, size, &plan.rivers) }
}

/// Averages the land onto a smaller grid, but keeps the beds of placed rivers as low as they were.
fn shrink(fine_m: &Raster<f32>, size: Size, valleys: &[Vec<Point>]) -> Raster<f32> {
    let (mut height_m, fine) = (fine_m.resampled(size), fine_m.size());
    for bed in valleys.iter().flat_map(|valley| plan::rivers::cells(valley, fine)) {
        let (x, y) = fine.xy(bed);
        let cell = size.cell_at(size.at_share(fine.share(x, y)));
        height_m[cell] = height_m[cell].min(fine_m[bed]);
    }
    height_m
}

/// Stretches the high ground until the highest peak has the planned height. The order of heights,
/// and so the drainage, stays.
fn raise_peaks(height_m: &mut Raster<f32>, relief_m: Option<f32>) {
    let top_m = height_m.range().map(|(_, top_m)| top_m).filter(|&top_m| top_m > 0.0);
    let Some((relief_m, top_m)) = relief_m.zip(top_m) else { return };
    let at_top = relief_m / top_m;
    let at_foot = 1_f32.clamp(FOOT_STRETCH_SHARES[0] * at_top, FOOT_STRETCH_SHARES[1] * at_top);
    height_m.update(|_, _, height_m| *height_m *= at_foot + (at_top - at_foot) * *height_m / top_m);
}

/// Cuts a placed river's bed below all the ground beside it, and lower at every step, so that its
/// water has no other way to go.
fn incise(height_m: &mut Raster<f32>, valley: &[Point]) {
    let size = height_m.size();
    let beside_m = |cell| {
        size.neighbours(cell)
            .map(|(_, other)| height_m[other])
            .filter(|&m| m > 0.0)
            .fold(height_m[cell], f32::min)
    };
    let bed: Vec<_> = plan::rivers::cells(valley, size)
        .into_iter()
        .take_while(|&cell| height_m[cell] > 0.0)
        .map(|cell| (cell, beside_m(cell)))
        .collect();
    let mut bed_m = f32::MAX;
    for (cell, beside_m) in bed {
        bed_m = BED_FALL_SHARE * bed_m.min(beside_m);
        height_m[cell] = bed_m;
    }
}

/// Changes the values in the square around a point, given each one's offset from it.
fn stamp(
    field: &mut Raster<f32>,
    middle: Point,
    radius: f32,
    change: &(dyn Fn(Point, &mut f32) + Sync),
) {
    let size = field.size();
    let (columns, rows) = size.square_span(middle, radius);
    let cells = rows.start() * size.width()..(rows.end() + 1) * size.width();
    let stamp_row = |(down, row): (usize, &mut [f32])| {
        for x in columns.clone() {
            change(
                Point::new(x as f32 + 0.5, (rows.start() + down) as f32 + 0.5) - middle,
                &mut row[x],
            );
        }
    };
    let rows_a_task = 4096 / columns.clone().count() + 1;
    field.values_mut()[cells]
        .par_chunks_mut(size.width())
        .enumerate()
        .with_min_len(rows_a_task)
        .for_each(stamp_row);
}

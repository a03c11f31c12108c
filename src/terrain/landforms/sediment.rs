//! Fans, and the flat floors of valleys.

use super::stamp;
use crate::{
    grid::{Cell, Raster, smoothstep},
    hydro::{Drainage, Land},
    terrain::{
        erosion::{Relief, Survey},
        plan::Plan,
        stream_power::{mend_edge, steps_m},
    },
};

/// The slope of ground built by a stream that drains one square kilometre.
const ALLUVIUM_SLOPE: f32 = 0.002;
/// The uplift at the foot of a range.
const MOUNTAIN_FRONT: f32 = 0.16;
const FAN_SLOPE: f32 = 0.03;

/// Spreads a cone wherever a stream leaves the mountains.
pub(super) fn build_fans(relief: &mut Relief, survey: &Survey, amount: f32) {
    let (coarse, drainage, mountains) = (&survey.relief, &survey.drainage, &survey.plan.mountains);
    let from = coarse.frame.size();
    let (zoom, cell_m) = (
        relief.frame.size().width() as f32 / from.width() as f32,
        relief.frame.cell_size_m()[0] as f32,
    );
    let leaves_mountains = |&cell: &Cell| {
        let is_outside = |next: Cell| mountains[next] < MOUNTAIN_FRONT && coarse.land[next] > 0.0;
        (12..400).contains(&drainage.cells[cell])
            && mountains[cell] >= MOUNTAIN_FRONT
            && drainage.downstream(cell).is_some_and(is_outside)
    };
    let apex = |cell: Cell| {
        let near = relief.frame.size().square_around(from.centre(cell) * zoom, zoom);
        let bed = near.min_by(|&a, &b| relief.height_m[a].total_cmp(&relief.height_m[b]))?;
        Some((
            relief.frame.size().centre(bed),
            relief.height_m[bed],
            amount * (2.0 + 0.45 * (drainage.cells[cell] as f32).sqrt()) * zoom,
        ))
    };
    let fans: Vec<_> = from.cells().filter(leaves_mountains).filter_map(apex).collect();
    for (apex, bed_m, radius) in fans.into_iter().filter(|fan| fan.2 >= 1.0) {
        let rise_m = (0.6 * FAN_SLOPE * radius * cell_m).min(bed_m);
        stamp(&mut relief.height_m, apex, 1.5 * radius, &|off, height_m| {
            let out = off.length() / radius;
            let cone_m = bed_m + rise_m * (1.0 - 1.5 * out + 0.25 * out * out);
            if *height_m > 0.0 {
                *height_m += (cone_m - *height_m).max(0.0) * smoothstep(1.5, 0.8, out);
            }
        });
    }
}

/// The land after each river has risen on its own sediment, and that level has spread up its banks
/// and tributaries. Every pit is filled.
pub(super) fn fill_valleys(relief: &Relief, plan: &Plan, amount: f32) -> Raster<f32> {
    let height_m = &relief.height_m;
    let mut is_outlet = relief.land.map(|land| land <= 0.0);
    if plan.shape.has_sea() {
        // A painted sea may be landlocked, but any other dip behind the coast is to be filled.
        is_outlet = Land::new(&relief.frame, height_m, 0.0).sea();
        is_outlet.update(|x, y, sea| {
            *sea |= plan.is_painted && relief.land[(x, y)] < -0.05 && height_m[(x, y)] <= 0.0
        });
    }
    let drainage = Drainage::route(&relief.frame, height_m, &is_outlet, plan.seed.derive("floors"));
    let (cell_km2, steps_m) = (relief.cell_km2(), steps_m(&relief.frame));
    let laden_km2 = 0.0004 * plan.sheet.side_km * plan.sheet.side_km;
    let lowest_m = if plan.shape.has_sea() { 0.0 } else { f32::MIN };
    // Sediment comes from slopes, so a plain has little to bury its own valleys with.
    let thickest_m = Raster::from_fn(plan.sheet.size, |x, y| {
        (500.0 * plan.lowland[(x, y)] + 300.0 * plan.mountains[(x, y)]).min(130.0)
    })
    .resampled(height_m.size());
    let mut filled_m = drainage.climb(height_m.clone(), |cell, way, own_m, below_m| {
        let area_km2 = drainage.cells[cell] as f32 * cell_km2;
        let thickness_m = amount * area_km2 / (area_km2 + laden_km2)
            * (0.4 * own_m).min(thickest_m[cell]).max(0.0);
        let slope = ALLUVIUM_SLOPE / (area_km2 + 0.1).sqrt();
        (own_m + thickness_m).max(below_m.max(lowest_m) + slope * steps_m[way.index()])
    });
    mend_edge(&mut filled_m, &is_outlet);
    filled_m
}

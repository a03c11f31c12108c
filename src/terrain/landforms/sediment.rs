//! Fans, and the flat floors of valleys.

use std::ops::Range;

use super::stamp;
use crate::{
    grid::{Cell, Point, Raster},
    hydro::{Drainage, Land},
    terrain::{
        curves::{Linear, Ramp},
        erosion::{CoarseLand, Relief},
        plan::Plan,
        stream_power::{extend_to_edge, steps_m},
    },
};

/// The uplift at the foot of a range.
const MOUNTAIN_FRONT: f32 = 0.16;
/// The catchments that build a fan, in plan cells. Less has no load, and more carries it away.
const FAN_CATCHMENT_CELLS: Range<u32> = 12..400;
/// By the root of that catchment, a fan's radius in plan cells, with the most sediment.
const FAN_RADIUS_CELLS: Linear = Linear(2.0, 0.45);
/// The apex rises by this share of what the fan's slope would give over its radius.
const FAN_SLOPE: f32 = 0.03;
const APEX_SHARE: f32 = 0.6;
/// By distance in radii, the cone falls at this rate and flattens by this much, so it is concave.
/// Then it thins to nothing.
const CONE_FALL: f32 = 1.5;
const CONE_FLATTENING: f32 = 0.25;
const FAN_TOE: Ramp = Ramp(1.5, 0.8);

/// The slope of ground built by a stream that drains one square kilometre. Hillsides count as
/// draining this much more, so that sediment does not stand steeply on them.
const ALLUVIUM_SLOPE: f32 = 0.002;
const ALLUVIUM_HILLSLOPE_KM2: f32 = 0.1;
/// A river lays half of the full thickness where it drains this share of the map's side squared.
const HALF_LOAD_SHARE: f32 = 0.0004;
/// Sediment comes from slopes, so a plain has little to bury its own valleys with. The full thickness
/// grows with the steepness and the uplift, up to a limit and to a share of the height above the sea.
const THICKNESS_M_PER_STEEPNESS: f32 = 500.0;
const THICKNESS_M_PER_UPLIFT: f32 = 300.0;
const THICKEST_M: f32 = 130.0;
const THICKEST_HEIGHT_SHARE: f32 = 0.4;
/// Where a sketch's `land` is below this, the sea was painted and is no dip left by noise.
const PAINTED_SEA_LAND: f32 = -0.05;

/// An alluvial fan on the fine grid.
struct Fan {
    apex: Point,
    bed_m: f32,
    radius_cells: f32,
}

/// Spreads a cone wherever a stream leaves the mountains.
pub(super) fn build_fans(relief: &mut Relief, coarse: &CoarseLand, amount: f32) {
    let (land, drainage, mountains) =
        (&coarse.relief.land, &coarse.drainage, &coarse.plan.mountains);
    let (from, size) = (land.size(), relief.frame.size());
    let zoom = size.width() as f32 / from.width() as f32;
    let cell_m = relief.frame.cell_size_m()[0] as f32;
    let leaves_mountains = |&cell: &Cell| {
        let is_outside = |next: Cell| mountains[next] < MOUNTAIN_FRONT && land[next] > 0.0;
        FAN_CATCHMENT_CELLS.contains(&drainage.cells[cell])
            && mountains[cell] >= MOUNTAIN_FRONT
            && drainage.downstream(cell).is_some_and(is_outside)
    };
    let fan_below = |cell: Cell| {
        let near = size.square_around(from.centre(cell) * zoom, zoom);
        let bed = near.min_by(|&a, &b| relief.height_m[a].total_cmp(&relief.height_m[b]))?;
        let radius_cells =
            amount * FAN_RADIUS_CELLS.at((drainage.cells[cell] as f32).sqrt()) * zoom;
        let fan = Fan { apex: size.centre(bed), bed_m: relief.height_m[bed], radius_cells };
        (radius_cells >= 1.0).then_some(fan)
    };
    let fans: Vec<_> = from.cells().filter(leaves_mountains).filter_map(fan_below).collect();
    for Fan { apex, bed_m, radius_cells } in fans {
        let rise_m = (APEX_SHARE * FAN_SLOPE * radius_cells * cell_m).min(bed_m);
        stamp(&mut relief.height_m, apex, FAN_TOE.0 * radius_cells, &|off, height_m| {
            let out = off.length() / radius_cells;
            let cone_m = bed_m + rise_m * (1.0 - CONE_FALL * out + CONE_FLATTENING * out * out);
            if *height_m > 0.0 {
                *height_m += (cone_m - *height_m).max(0.0) * FAN_TOE.at(out);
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
            *sea |=
                plan.is_painted && relief.land[(x, y)] < PAINTED_SEA_LAND && height_m[(x, y)] <= 0.0
        });
    }
    let drainage = Drainage::route(&relief.frame, height_m, &is_outlet, plan.seed.derive("floors"));
    let (cell_km2, steps_m) = (relief.cell_km2(), steps_m(&relief.frame));
    let half_load_km2 = HALF_LOAD_SHARE * plan.grid.side_km * plan.grid.side_km;
    let lowest_m = if plan.shape.has_sea() { 0.0 } else { f32::MIN };
    let thickest_m = plan.lowland.zip_map(&plan.mountains, |steepness, uplift| {
        (THICKNESS_M_PER_STEEPNESS * steepness + THICKNESS_M_PER_UPLIFT * uplift).min(THICKEST_M)
    });
    let thickest_m = thickest_m.resampled(height_m.size());
    let mut filled_m = drainage.climb(height_m.clone(), |cell, way, own_m, below_m| {
        let area_km2 = drainage.cells[cell] as f32 * cell_km2;
        let thickness_m = amount * area_km2 / (area_km2 + half_load_km2)
            * (THICKEST_HEIGHT_SHARE * own_m).min(thickest_m[cell]).max(0.0);
        let slope = ALLUVIUM_SLOPE / (area_km2 + ALLUVIUM_HILLSLOPE_KM2).sqrt();
        (own_m + thickness_m).max(below_m.max(lowest_m) + slope * steps_m[way.index()])
    });
    extend_to_edge(&mut filled_m, &is_outlet);
    filled_m
}

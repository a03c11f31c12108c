//! Which rivers of the layers are wide enough to draw as water between their own banks.

use std::borrow::Cow;

use super::viewport::Viewport;
use crate::{
    grid::{Cell, Point, Raster},
    hydro::{Cover, Mouth},
    world::{
        World,
        waterways::{is_wide_river, section::usual_width_m},
    },
};

/// A narrower river is a line. At this width in pens, a line has opened into two banks of its own,
/// so that the change from one to the other does not show.
const LEAST_PENS: f32 = 4.0;
/// Banks that are fewer cells apart would be lumpy.
const LEAST_CELLS: f32 = 1.6;
/// A tributary is within the river that it joins for up to this many of that river's widths.
const CROSSING_WIDTHS: f32 = 1.0;

/// The width from which a river is water between its own banks.
pub fn least_width_m(viewport: Viewport) -> f32 {
    (LEAST_PENS * viewport.pen_px).max(LEAST_CELLS * viewport.cell_side_px())
        * viewport.metres_per_px
}

/// The cover as a map shows it. Such a river is [`Cover::RiverSide`] from bank to bank, and no
/// other has any.
pub fn cover(world: &World, viewport: Viewport) -> Cow<'_, Raster<Cover>> {
    let (water, size) = (&world.water, world.frame.size());
    if !water.cover.values().contains(&Cover::RiverSide) {
        return Cow::Borrowed(&water.cover);
    }
    let mut cover = Raster::from_fn(size, |x, y| match is_wide_river(water, size.cell(x, y)) {
        true => Cover::RiverSide,
        false => water.cover[(x, y)],
    });
    let mut widths_m: Vec<f32> = Vec::new();
    let is_wide = |width_m: f32| width_m >= least_width_m(viewport);
    for (id, reach) in world.rivers.reaches() {
        // A river that has become an area stays one, however it narrows.
        let own_m = usual_width_m(world, reach);
        let above_m = world.rivers.tributaries(id).map(|above| widths_m[above.0]);
        widths_m.push(if own_m > 0.0 { above_m.fold(own_m, f32::max) } else { 0.0 });
    }
    for (_, reach) in world.rivers.reaches().filter(|(id, _)| !is_wide(widths_m[id.0])) {
        // Its last cells cross the river that it joins, which must keep them.
        let joined = match reach.mouth {
            Mouth::Junction(next) if is_wide(widths_m[next.0]) => Some(next),
            _ => None,
        };
        let crossing_m = joined.map_or(0.0, |next| CROSSING_WIDTHS * widths_m[next.0]);
        let mouth = reach.course[reach.course.len() - 1].at;
        let is_own =
            |&cell: &Cell| world.frame.distance_m(size.centre(cell), mouth) as f32 >= crossing_m;
        let mut to_dry: Vec<_> = reach.cells.iter().copied().filter(is_own).collect();
        while let Some(cell) = to_dry.pop() {
            cover[cell] = Cover::Land;
            let donors = size.neighbours(cell).filter(|&(way, other)| {
                water.cover[other] == Cover::RiverSide
                    && water.receiver[other] == Some(way.opposite())
            });
            to_dry.extend(donors.map(|(_, donor)| donor));
        }
    }
    Cow::Owned(cover)
}

/// Whether a point of the picture lies between such banks.
pub fn hold(cover: &Raster<Cover>, viewport: Viewport, px: Point) -> bool {
    cover[viewport.cell_at(px)] == Cover::RiverSide
}

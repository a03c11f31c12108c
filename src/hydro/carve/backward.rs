//! Tells whether an exit would turn a stream back up its own valley.
//!
//! Behind a high embankment, the cheapest way out may be a long, shallow trench up the valley floor
//! and over a col. No stream could dig that.

use crate::{
    grid::{Cell, Point},
    hydro::{Land, basins::descent::per_metre, visited::Visited},
};

/// A shorter cut crosses a barrier, wherever it leads.
const LEAST_CELLS: f32 = 16.0;
/// A pit lies at the end of a valley if the middle of its catchment, within the length of the cut, is
/// this share of that length away.
const LEAST_OFFSET_SHARE: f32 = 0.25;
/// A cut runs up that valley if it is within about 45° of it.
const LEAST_COSINE: f32 = 0.7;

/// The direction up the valley, if the path from `pit` to `end` takes it.
pub(super) fn up_the_valley(
    land: &Land,
    pit: Cell,
    end: Cell,
    visited: &mut Visited,
) -> Option<Point> {
    let size = land.size();
    let offset = |cell: Cell| size.offset(size.centre(pit), size.centre(cell));
    let length = offset(end).length();
    if length < LEAST_CELLS {
        return None;
    }
    // Cells hardly change their size over the length of a cut.
    let per_metre = per_metre(land.frame, size.xy(pit).1);
    visited.clear();
    visited.insert(pit);
    let (mut front, mut sum, mut count) = (vec![pit], Point::default(), 0.0);
    while let Some(cell) = front.pop() {
        (sum, count) = (sum + offset(cell), count + 1.0);
        for (_, other) in size.neighbours(cell).filter(|it| offset(it.1).length() <= length) {
            if land.height_m[other] >= land.height_m[cell]
                && drains_to(land, per_metre, other, cell)
                && visited.insert(other)
            {
                front.push(other);
            }
        }
    }
    let middle = sum * (1.0 / count);
    let is_along = middle.dot(offset(end)) > LEAST_COSINE * middle.length() * length;
    (middle.length() > LEAST_OFFSET_SHARE * length && is_along).then_some(middle)
}

/// Whether `to` is the steepest neighbour of a cell, or the next along a level trench.
fn drains_to(land: &Land, per_metre: [f32; 8], cell: Cell, to: Cell) -> bool {
    let (size, height_m) = (land.size(), &land.height_m);

    let slopes = size.neighbours(cell).map(|(direction, other)| {
        (other, (height_m[cell] - height_m[other]) * per_metre[direction.index()])
    });
    let (toward, steepest) =
        slopes.fold((f32::NAN, 0.0_f32), |(toward, steepest), (other, slope)| {
            (if other == to { slope } else { toward }, steepest.max(slope))
        });
    let is_trench = height_m[cell] < land.elevation_m[cell];
    land.kind[cell].drains() && toward >= steepest && (toward > 0.0 || is_trench)
}

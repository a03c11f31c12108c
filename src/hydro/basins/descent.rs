//! Each cell's lower neighbours, and the steepest of them.

use std::hint::select_unpredictable;

use multiversion::multiversion;

use crate::{
    grid::{Cell, Direction, Frame, Raster, parallel},
    hydro::{Land, land::CellKind},
};

/// The cells of a row that are done at once. Their weights stay in the first-level cache.
const CHUNK_CELLS: usize = 512;

/// The rows in one parallel task.
const BAND_ROWS: usize = 16;

/// Writes the weights of one direction's slopes, for the cells from a column and row on.
pub(crate) type Weigh<'a> = &'a (dyn Fn(usize, usize, Direction, &mut [f32]) + Sync);

/// The lower neighbours of each cell that drains.
pub(crate) struct Descent {
    /// Ties go to the first direction.
    pub steepest: Raster<Option<Direction>>,
    /// The D8 codes of them all, as bits.
    pub receiver_mask: Raster<u8>,
}

impl Descent {
    pub fn of(land: &Land, height_m: &Raster<f32>) -> Self {
        Self::weighted(land, height_m, &|_, _, _, _| {})
    }

    /// With each slope weighted before the steepest is taken.
    pub fn weighted(land: &Land, height_m: &Raster<f32>, weigh: Weigh) -> Self {
        let size = land.size();
        let (mut steepest, mut receiver_mask) =
            (Raster::filled(size, None), Raster::filled(size, 0));
        let band_cells = BAND_ROWS * size.width();
        let bands = steepest
            .values_mut()
            .chunks_mut(band_cells)
            .zip(receiver_mask.values_mut().chunks_mut(band_cells));
        parallel::for_each(bands.enumerate(), |(band, (steepest, receiver_mask))| {
            let weights = &mut [[1.0; CHUNK_CELLS]; 8];
            let rows =
                steepest.chunks_mut(size.width()).zip(receiver_mask.chunks_mut(size.width()));
            let inner =
                (band * BAND_ROWS..).zip(rows).filter(|(y, _)| (1..size.height() - 1).contains(y));
            for (y, (steepest, receiver_mask)) in inner {
                let per_metre = per_metre(land.frame, y);
                for x in (1..size.width() - 1).step_by(CHUNK_CELLS) {
                    let cells = x..(x + CHUNK_CELLS).min(size.width() - 1);
                    for (direction, weights) in Direction::ALL.into_iter().zip(&mut *weights) {
                        weigh(x, y, direction, &mut weights[..cells.len()]);
                    }
                    let heights_m = [y - 1, y, y + 1].map(|y| &height_m.row(y)[x - 1..]);
                    let (steepest, receiver_mask) =
                        (&mut steepest[cells.clone()], &mut receiver_mask[cells.clone()]);
                    let kinds = &land.kind.row(y)[cells];
                    descend(heights_m, kinds, per_metre, weights, steepest, receiver_mask);
                }
                for x in [0, size.width() - 1].into_iter().filter(|&x| size.is_seam(x)) {
                    (steepest[x], receiver_mask[x]) = descend_one(land, height_m, [x, y], weights);
                }
            }
        });
        Self { steepest, receiver_mask }
    }

    /// Finds the steepest neighbours of a few cells again.
    pub fn update(land: &Land, cells: &[Cell], steepest: &mut Raster<Option<Direction>>) {
        let weights = &[[1.0; CHUNK_CELLS]; 8];
        for &cell in cells {
            let found =
                || descend_one(land, &land.height_m, land.size().xy(cell).into(), weights).0;
            steepest[cell] = land.kind[cell].drains().then(found).flatten();
        }
    }
}

/// [`descend`] for one cell that has all its neighbours, though they may be across the seam.
fn descend_one(
    land: &Land,
    height_m: &Raster<f32>,
    [x, y]: [usize; 2],
    weights: &[[f32; CHUNK_CELLS]; 8],
) -> (Option<Direction>, u8) {
    let columns = [-1, 0, 1].map(|dx| land.size().column(x as isize + dx));
    let around_m = [y - 1, y, y + 1].map(|y| columns.map(|x| height_m[(x, y)]));
    let (heights_m, kinds) = (around_m.each_ref().map(|row| &row[..]), [land.kind[(x, y)]]);
    let (mut steepest, mut receiver_mask) = ([None], [0]);
    descend(
        heights_m,
        &kinds,
        per_metre(land.frame, y),
        weights,
        &mut steepest,
        &mut receiver_mask,
    );
    (steepest[0], receiver_mask[0])
}

/// One over the distance to each neighbour of a cell in row `y`.
pub(crate) fn per_metre(frame: &Frame, y: usize) -> [f32; 8] {
    Direction::ALL.map(|direction| (1.0 / frame.step_m(y, direction)) as f32)
}

/// One chunk. The three rows of heights start a column before it.
#[multiversion(targets("x86_64+avx2"))]
fn descend(
    heights_m: [&[f32]; 3],
    kinds: &[CellKind],
    per_metre: [f32; 8],
    weights: &[[f32; CHUNK_CELLS]; 8],
    steepest: &mut [Option<Direction>],
    receiver_mask: &mut [u8],
) {
    // Slices of one known length let the compiler drop the bounds checks, and vectorise.
    let count = kinds.len().min(CHUNK_CELLS);
    let (steepest, receiver_mask) = (&mut steepest[..count], &mut receiver_mask[..count]);
    let here_m = &heights_m[1][1..][..count];
    let mut around_m = [here_m; 8];
    for direction in Direction::ALL {
        let (dx, dy) = direction.offset();
        around_m[direction.index()] = &heights_m[(1 + dy) as usize][(1 + dx) as usize..][..count];
    }
    // The steepest direction and the codes stay as wide as the heights until the end.
    let mut found = [0; CHUNK_CELLS];
    for x in 0..count {
        let (mut best_slope, mut best, mut codes) = (-1.0, 0, 0);
        for direction in 0..8 {
            let is_lower = around_m[direction][x] < here_m[x];
            let slope =
                (here_m[x] - around_m[direction][x]) * per_metre[direction] * weights[direction][x];
            let is_best = is_lower & (slope > best_slope);
            best_slope = select_unpredictable(is_best, slope, best_slope);
            best = select_unpredictable(is_best, direction as u32, best);
            codes |= u32::from(is_lower) << direction;
        }
        found[x] = best << 8 | codes;
    }
    for x in 0..count {
        let codes = select_unpredictable(kinds[x].drains(), found[x] as u8, 0);
        let best = Direction::nth((found[x] >> 8) as u8);
        (steepest[x], receiver_mask[x]) =
            (select_unpredictable(codes != 0, Some(best), None), codes);
    }
}

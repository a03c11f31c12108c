//! Filling the no-data inside a map.

use super::{Cell, Direction, Raster, Size, seams};

/// Enough to smooth away what the next coarser grid could not show.
const SWEEPS: usize = 48;

/// Interpolates every NaN that lies in a thin seam, or is not joined to the edge by sides or corners,
/// and counts them.
///
/// A hole gets the shape of a membrane stretched over its rim, so it holds no new pit or peak.
pub fn fill_holes(heights: &mut Raster<f32>) -> usize {
    let holes = find_holes(heights);
    let beside = holes.iter().flat_map(|&hole| heights.size().neighbours(hole));
    if let Some(guess) = beside.map(|(_, cell)| heights[cell]).find(|height| !height.is_nan()) {
        stretch(heights, &holes, guess);
    }
    holes.len()
}

/// The cells of seams, and the NaN cells that only seams join to the edge, or nothing. In index order.
fn find_holes(heights: &Raster<f32>) -> Vec<Cell> {
    let size = heights.size();
    if !heights.values().iter().any(|height| height.is_nan()) {
        return Vec::new();
    }
    let mut enclosed = heights.map(f32::is_nan);
    let seams = seams::find(heights);
    seams.iter().for_each(|&cell| enclosed[cell] = false);
    let (right, bottom) = (size.width() - 1, size.height() - 1);
    let rows = (0..=right).flat_map(|x| [(x, 0), (x, bottom)]);
    let columns = (0..=bottom).flat_map(|y| [(0, y), (right, y)]);
    let edge = rows.chain(columns).map(|(x, y)| size.cell(x, y));
    let mut front: Vec<_> = edge.filter(|&cell| std::mem::take(&mut enclosed[cell])).collect();
    while !front.is_empty() {
        let beside = front.iter().flat_map(|&cell| size.neighbours(cell)).map(|(_, cell)| cell);
        front = beside.filter(|&cell| std::mem::take(&mut enclosed[cell])).collect();
    }
    seams.iter().for_each(|&cell| enclosed[cell] = true);
    size.cells().filter(|&cell| enclosed[cell]).collect()
}

/// Solves Laplace's equation in the holes. Starting from the answer on every second row and
/// column keeps the work proportional to the number of cells, however wide a hole is.
fn stretch(heights: &mut Raster<f32>, holes: &[Cell], guess: f32) {
    let size = heights.size();
    let coarse = Size::new(size.width().div_ceil(2), size.height().div_ceil(2)).ok().map(|half| {
        let mut coarse = Raster::from_fn(half, |x, y| heights[(2 * x, 2 * y)]);
        let kept = holes.iter().map(|&cell| size.xy(cell)).filter(|(x, y)| (x | y) % 2 == 0);
        let coarse_holes: Vec<_> = kept.map(|(x, y)| half.cell(x / 2, y / 2)).collect();
        if !coarse_holes.is_empty() {
            stretch(&mut coarse, &coarse_holes, guess);
        }
        coarse
    });
    for &cell in holes {
        let (x, y) = size.xy(cell);
        let between = coarse.as_ref().and_then(|coarse| {
            let east = x.div_ceil(2).min(coarse.size().width() - 1);
            let south = y.div_ceil(2).min(coarse.size().height() - 1);
            let corners = [(x / 2, y / 2), (east, y / 2), (x / 2, south), (east, south)];
            mean(corners.into_iter().map(|corner| coarse[corner]))
        });
        heights[cell] = between.unwrap_or(guess);
    }
    let sides = [Direction::East, Direction::South, Direction::West, Direction::North];
    for _ in 0..SWEEPS {
        for &cell in holes {
            let beside = sides.into_iter().filter_map(|side| size.neighbour(cell, side));
            heights[cell] = mean(beside.map(|cell| heights[cell])).unwrap_or(heights[cell]);
        }
    }
}

/// The mean of the values that are not NaN.
fn mean(values: impl Iterator<Item = f32>) -> Option<f32> {
    let known = values.filter(|value| !value.is_nan());
    let (sum, count) = known.fold((0.0, 0.0), |(sum, n), value| (sum + f64::from(value), n + 1.0));
    (count > 0.0).then(|| (sum / count) as f32)
}

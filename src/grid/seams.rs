//! Thin seams of no-data, such as lie between two tiles of a survey.

use super::{Cell, Raster};

/// A seam is at most this many cells across.
const WIDEST: usize = 3;
/// A thin gap is a seam if it runs dead straight for this many cells. No strait or fjord does.
const LEAST_STRAIGHT: usize = 24;

/// So is one that runs right across a narrower map, of at least this many cells.
const LEAST_ACROSS: usize = 5;

/// The cells of no-data that lie in seams: thin gaps that run along a row or a column, or across
/// half the map in any direction.
pub(super) fn find(heights: &Raster<f32>) -> Vec<Cell> {
    let size = heights.size();
    let (width, height) = (size.width(), size.height());
    let mut is_thin = Raster::filled(size, false);
    let mut seams = Vec::new();
    let mut scan = |lines: usize, length: usize, cell_at: &dyn Fn(usize, usize) -> Cell| {
        // By position along a line: the gap that starts there, and since which line it has.
        let mut open: Vec<(usize, usize, usize)> = Vec::new();
        for line in 0..=lines {
            let gaps = if line < lines {
                thin_gaps(length, |at| heights[cell_at(line, at)].is_nan())
            } else {
                Vec::new()
            };
            for &(start, end) in &gaps {
                (start..end).for_each(|at| is_thin[cell_at(line, at)] = true);
            }
            for &(start, end, since) in &open {
                let has_ended = gaps.binary_search(&(start, end)).is_err();
                if has_ended && line - since >= lines.clamp(LEAST_ACROSS, LEAST_STRAIGHT) {
                    seams.extend(
                        (since..line)
                            .flat_map(|line| (start..end).map(move |at| cell_at(line, at))),
                    );
                }
            }
            let since = |&(start, end): &(usize, usize)| {
                let earlier = open.binary_search_by_key(&(start, end), |gap| (gap.0, gap.1));
                (start, end, earlier.map_or(line, |at| open[at].2))
            };
            open = gaps.iter().map(since).collect();
        }
    };
    scan(height, width, &|y, x| size.cell(x, y));
    scan(width, height, &|x, y| size.cell(x, y));

    for start in size.cells() {
        let mut cells = Vec::from_iter(std::mem::take(&mut is_thin[start]).then_some(start));
        let mut next = 0;
        while let Some(&cell) = cells.get(next) {
            next += 1;
            let beside = size.neighbours(cell).map(|(_, other)| other);
            cells.extend(beside.filter(|&other| std::mem::take(&mut is_thin[other])));
        }
        let extent = |along: fn((usize, usize)) -> usize| {
            let positions = cells.iter().map(|&cell| along(size.xy(cell)));
            positions.clone().max().zip(positions.min()).map_or(0, |(last, first)| last - first)
        };
        if extent(|at| at.0).max(extent(|at| at.1)) >= (width.min(height) / 2).max(LEAST_STRAIGHT) {
            seams.extend(cells);
        }
    }
    seams
}

/// The starts and ends of the short runs of no-data in a line that have data on both sides.
fn thin_gaps(length: usize, is_void: impl Fn(usize) -> bool) -> Vec<(usize, usize)> {
    let (mut gaps, mut last_known) = (Vec::new(), None);
    for at in (0..length).filter(|&at| !is_void(at)) {
        gaps.extend(
            last_known
                .map(|last| (last + 1, at))
                .filter(|gap| (1..=WIDEST).contains(&(gap.1 - gap.0))),
        );
        last_known = Some(at);
    }
    gaps
}

//! Finds the low ground that is joined to given cells, a whole run of a row at a time.

use std::ops::Range;

use crate::grid::{Cell, Raster, parallel};

/// Neighbours in a row that are all low.
struct Run {
    columns: Range<u16>,
    is_flooded: bool,
}

/// Writes `mark` to every cell at or below `level_m` that such cells join to one of `sources`.
pub(super) fn spread<T: Copy + Send + Sync>(
    height_m: &Raster<f32>,
    level_m: f32,
    sources: impl IntoIterator<Item = Cell>,
    marks: &mut Raster<T>,
    mark: T,
) {
    let size = marks.size();
    let width = size.width() as u16;
    let runs_of = |y| low_runs(height_m.row(y), level_m);
    let mut runs: Vec<_> = parallel::map(0..size.height(), runs_of);
    let spans = sources.into_iter().map(|cell| size.xy(cell));
    let mut reached: Vec<_> = spans.map(|(x, y)| (y, x as u16..x as u16 + 1)).collect();
    while let Some((y, span)) = reached.pop() {
        let first = runs[y].partition_point(|run| run.columns.end <= span.start);
        let touching = runs[y][first..].iter_mut().take_while(|run| run.columns.start < span.end);
        for run in touching.filter(|run| !run.is_flooded) {
            run.is_flooded = true;
            let Range { start, end } = run.columns;
            for beside in y.saturating_sub(1)..(y + 2).min(size.height()) {
                // Runs that meet only at a corner are joined too.
                reached.push((beside, start.saturating_sub(1)..end + 1));
                if size.wraps() {
                    reached.extend((start == 0).then_some((beside, width - 1..width)));
                    reached.extend((end == width).then_some((beside, 0..1)));
                }
            }
        }
    }
    marks.update_rows(&|y, row| {
        for run in runs[y].iter().filter(|run| run.is_flooded) {
            row[run.columns.start.into()..run.columns.end.into()].fill(mark);
        }
    });
}

fn low_runs(heights_m: &[f32], level_m: f32) -> Vec<Run> {
    let is_low = |height_m: &f32| *height_m <= level_m;
    let (mut runs, mut end) = (Vec::new(), 0);
    while let Some(start) = heights_m[end..].iter().position(is_low).map(|skipped| end + skipped) {
        end = start + heights_m[start..].iter().take_while(|height_m| is_low(height_m)).count();
        runs.push(Run { columns: start as u16..end as u16, is_flooded: false });
    }
    runs
}

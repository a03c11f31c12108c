//! Finds the low ground that is joined to given cells, a whole run of a row at a time.

use std::ops::Range;

use crate::grid::{Cell, Raster, Size, parallel};

/// A row, and some of its columns.
pub(super) type Span = (usize, Range<u16>);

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
    let mut low = LowGround::new(height_m, level_m, size);
    let spans = sources.into_iter().map(|cell| size.xy(cell));
    low.flood(spans.map(|(x, y)| (y, x as u16..x as u16 + 1)).collect(), &mut |_| {});
    marks.update_rows(&|y, row| {
        for run in low.runs[y].iter().filter(|run| run.is_flooded) {
            row[run.columns.start.into()..run.columns.end.into()].fill(mark);
        }
    });
}

/// The ground at or below a level.
pub(super) struct LowGround {
    size: Size,
    /// By row.
    runs: Vec<Vec<Run>>,
}

impl LowGround {
    /// `size` says whether the grid wraps.
    pub fn new(height_m: &Raster<f32>, level_m: f32, size: Size) -> Self {
        Self { size, runs: parallel::map(0..size.height(), |y| low_runs(height_m.row(y), level_m)) }
    }

    /// Each joined part of it, in the order of its rows.
    pub fn regions(mut self) -> Vec<Vec<Span>> {
        let mut regions = Vec::new();
        for y in 0..self.size.height() {
            for at in 0..self.runs[y].len() {
                let mut region = Vec::new();
                self.flood(vec![(y, self.runs[y][at].columns.clone())], &mut |it| region.push(it));
                region.sort_by_key(|span| span.0);
                regions.extend((!region.is_empty()).then_some(region));
            }
        }
        regions
    }

    /// Floods the runs that are joined to these spans. `found` hears of each that was still dry.
    fn flood(&mut self, mut reached: Vec<Span>, found: &mut dyn FnMut(Span)) {
        let (size, width) = (self.size, self.size.width() as u16);
        while let Some((y, span)) = reached.pop() {
            let runs = &mut self.runs[y];
            let first = runs.partition_point(|run| run.columns.end <= span.start);
            let touching = runs[first..].iter_mut().take_while(|run| run.columns.start < span.end);
            for run in touching.filter(|run| !run.is_flooded) {
                run.is_flooded = true;
                let Range { start, end } = run.columns;
                found((y, start..end));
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
    }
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

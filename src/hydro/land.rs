//! The land as water sees it: heights, the sea, and the places where water leaves.

use std::ops::Range;

use rayon::prelude::*;

use crate::grid::{Cell, Frame, Raster, Size};

/// What a cell is to the water that reaches it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Site {
    #[default]
    Inland,
    /// Next to no-data: water leaves here only if it has no way on.
    BesideVoid,
    /// On the map's edge: water leaves here.
    Edge,
    Sea,
    Void,
}

impl Site {
    /// Whether water moves on from here.
    #[inline]
    pub fn drains(self) -> bool {
        matches!(self, Self::Inland | Self::BesideVoid)
    }

    /// Whether rain runs off it.
    #[inline]
    pub fn is_land(self) -> bool {
        !matches!(self, Self::Sea | Self::Void)
    }
}

/// A heightmap with its sea found.
#[derive(Clone, Debug)]
pub struct Land<'a> {
    pub(crate) frame: &'a Frame,
    /// The heights before any carving.
    pub(crate) elevation_m: &'a Raster<f32>,
    pub(crate) sea_level_m: f32,
    /// The ground as carved so far, but at sea the sea's level.
    pub(crate) height_m: Raster<f32>,
    pub(crate) site: Raster<Site>,
}

impl<'a> Land<'a> {
    /// Finds the sea: the ground at or below its level that is joined to the rim. Heights must be
    /// finite, or NaN for no-data.
    ///
    /// # Panics
    /// If the frame and the heights differ in size.
    pub fn new(frame: &'a Frame, elevation_m: &'a Raster<f32>, sea_level_m: f32) -> Self {
        assert_eq!(frame.size(), elevation_m.size());
        let mut site = rim_sites(elevation_m);
        spread_sea(&mut site, elevation_m, sea_level_m);
        // Adding zero makes -0 the same height as +0 when bits are compared.
        let height_m = site
            .zip_map(elevation_m, |site, m| if site == Site::Sea { sea_level_m } else { m + 0.0 });
        Self { frame, elevation_m, sea_level_m, height_m, site }
    }

    /// Which cells are sea.
    pub fn sea(&self) -> Raster<bool> {
        self.site.map(|site| site == Site::Sea)
    }

    /// The area that is neither sea nor no-data.
    pub fn area_m2(&self) -> f64 {
        let row_area = |y| {
            let cells = self.site.row(y).iter().filter(|site| site.is_land()).count();
            cells as f64 * self.frame.row_cell_area_m2(y)
        };
        (0..self.size().height()).map(row_area).sum()
    }

    #[inline]
    pub(crate) fn size(&self) -> Size {
        self.frame.size()
    }
}

/// Every cell's site, as if there were no sea.
pub(super) fn rim_sites(height_m: &Raster<f32>) -> Raster<Site> {
    let size = height_m.size();
    let has_void = |y| height_m.row(y).iter().fold(false, |found, height| found | height.is_nan());
    let has_void: Vec<bool> = (0..size.height()).into_par_iter().map(has_void).collect();
    let mut sites = Raster::filled(size, Site::Inland);
    sites.update_rows(&|y, row| {
        let is_plain =
            (1..size.height() - 1).contains(&y) && !has_void[y - 1..=y + 1].contains(&true);
        let step = if is_plain { size.width() - 1 } else { 1 };
        for x in (0..size.width()).step_by(step) {
            let is_void = |(_, cell): (_, Cell)| height_m[cell].is_nan();
            if height_m[(x, y)].is_nan() {
                row[x] = Site::Void;
            } else if size.is_edge_at(x, y) {
                row[x] = Site::Edge;
            } else if size.neighbours(size.cell(x, y)).any(is_void) {
                row[x] = Site::BesideVoid;
            }
        }
    });
    sites
}

/// Floods inward from the rim, a whole run of a row at a time.
pub(super) fn spread_sea(site: &mut Raster<Site>, height_m: &Raster<f32>, sea_level_m: f32) {
    let size = site.size();
    let runs_of = |y| low_runs(site.row(y), height_m.row(y), sea_level_m);
    let mut runs: Vec<_> =
        (0..size.height()).into_par_iter().with_min_len(16).map(runs_of).collect();
    let at_rim =
        |y: usize| runs[y].iter().filter(|run| run.is_sea).map(move |run| (y, run.columns.clone()));
    let mut flooded: Vec<_> = (0..size.height()).flat_map(at_rim).collect();
    while let Some((y, columns)) = flooded.pop() {
        for y in [y.wrapping_sub(1), y + 1].into_iter().filter(|&y| y < size.height()) {
            // Runs that meet only at a corner are joined too.
            let first = runs[y].partition_point(|run| run.columns.end < columns.start);
            let touching =
                runs[y][first..].iter_mut().take_while(|run| run.columns.start <= columns.end);
            for run in touching.filter(|run| !run.is_sea) {
                run.is_sea = true;
                flooded.push((y, run.columns.clone()));
            }
        }
    }
    site.update_rows(&|y, row| {
        for run in runs[y].iter().filter(|run| run.is_sea) {
            row[run.columns.start.into()..run.columns.end.into()].fill(Site::Sea);
        }
    });
}

/// Neighbours in a row that are at or below sea level.
struct Run {
    columns: Range<u16>,
    is_sea: bool,
}

/// Those that touch the rim are sea already.
fn low_runs(sites: &[Site], heights_m: &[f32], sea_level_m: f32) -> Vec<Run> {
    let is_low = |height_m: &f32| *height_m <= sea_level_m;
    let (mut runs, mut end) = (Vec::new(), 0);
    while let Some(start) = heights_m[end..].iter().position(is_low).map(|skipped| end + skipped) {
        end = start + heights_m[start..].iter().take_while(|height_m| is_low(height_m)).count();
        let is_sea =
            sites[start..end].iter().any(|site| matches!(site, Site::Edge | Site::BesideVoid));
        runs.push(Run { columns: start as u16..end as u16, is_sea });
    }
    runs
}

//! Finds the dead-level sheets of a heightmap.

use rustc_hash::FxHashSet;

use crate::{
    grid::{Cell, Direction, Raster},
    hydro::{Land, land::CellKind},
};

/// A sheet reaches this many cells from its blocks of 3 × 3. That takes in its corners, and leaves
/// out a line of equal cells, such as its outlet or a contour.
const MARGIN_CELLS: usize = 3;
/// Resampling leaves a moat around a lake of up to this width and depth.
const MOAT_CELLS: usize = 2;
const MOAT_DEPTH_M: f32 = 12.0;
/// If less than this share of the shore is lower than the lake, that is its outlet and no moat.
const LEAST_MOAT: f32 = 0.1;

/// Joined cells of one height, at least three wide.
pub(super) struct Sheet {
    pub level_m: f32,
    pub cells: Vec<Cell>,
}

pub(super) struct Sheets {
    pub all: Vec<Sheet>,
    /// The pairs that are neighbours, by their places in `all`.
    pub touching: FxHashSet<(usize, usize)>,
    /// One more than the place in `all` of each cell's sheet, or 0.
    owner: Raster<u32>,
}

impl Sheets {
    pub fn find(land: &Land) -> Self {
        let (size, height_m) = (land.size(), land.elevation_m);
        let is_core = cores(land);
        let mut sheets = Self {
            all: Vec::new(),
            touching: FxHashSet::default(),
            owner: Raster::filled(size, 0),
        };
        let mut margins = Vec::new();
        let rows = (0..size.height()).filter(|&y| is_core.row(y).contains(&true));
        let cells = rows.flat_map(|y| (0..size.width()).map(move |x| size.cell(x, y)));
        for start in cells.filter(|&cell| is_core[cell]) {
            if sheets.owner[start] != 0 {
                continue;
            }
            let (level_m, number) = (height_m[start], sheets.all.len());
            sheets.owner[start] = number as u32 + 1;
            let mut cells = vec![start];
            margins.clear();
            margins.push(0);
            let mut next = 0;
            while let Some(&cell) = cells.get(next) {
                let margin = if is_core[cell] { 1 } else { margins[next] + 1 };
                next += 1;
                for (_, other) in size.neighbours(cell) {
                    let is_part =
                        height_m[other] == level_m && (margin <= MARGIN_CELLS || is_core[other]);
                    match sheets.owner[other] as usize {
                        0 if is_part => {
                            sheets.owner[other] = number as u32 + 1;
                            cells.push(other);
                            margins.push(margin);
                        }
                        owner if owner != 0 && owner <= number => {
                            sheets.touching.insert((owner - 1, number));
                        }
                        _ => {}
                    }
                }
            }
            sheets.all.push(Sheet { level_m, cells });
        }
        sheets
    }

    /// The cells of a lake with those of its moat, which would otherwise lead the streams around it.
    pub fn with_moat(&self, land: &Land, sheet: &Sheet) -> Vec<Cell> {
        let (mut cells, mut seen) = (sheet.cells.clone(), FxHashSet::default());
        let mut front = 0;
        for ring in 0..MOAT_CELLS {
            let beside = cells[front..].iter().flat_map(|&cell| land.size().neighbours(cell));
            let shore: Vec<_> = (beside.map(|(_, cell)| cell))
                .filter(|&cell| self.owner[cell] == 0 && seen.insert(cell))
                .collect();
            let is_moat = |cell: &&Cell| {
                let depth_m = sheet.level_m - land.height_m[**cell];
                land.kind[**cell] == CellKind::Inland && (0.0..=MOAT_DEPTH_M).contains(&depth_m)
            };
            let is_lower = |cell: &&Cell| land.height_m[**cell] < sheet.level_m;
            if ring == 0
                && (shore.iter().filter(is_lower).count() as f32) < LEAST_MOAT * shore.len() as f32
            {
                break;
            }
            front = cells.len();
            cells.extend(shore.iter().filter(is_moat));
        }
        cells
    }
}

/// The cells of dry land that are as high as all their eight neighbours.
fn cores(land: &Land) -> Raster<bool> {
    let (size, height_m) = (land.size(), land.elevation_m);
    let mut is_core = Raster::filled(size, false);
    is_core.update_rows(&|y, is_core| {
        if y == 0 || y == size.height() - 1 {
            return;
        }
        let count = size.width() - 2;
        let here_m = &height_m.row(y)[1..][..count];
        let three_across = here_m.iter().zip(height_m.row(y).iter().zip(&height_m.row(y)[2..]));
        if !three_across
            .fold(false, |any, (m, (west_m, east_m))| any | (m == west_m) & (m == east_m))
        {
            return;
        }
        let is_core = &mut is_core[1..][..count];
        for (is_core, &kind) in is_core.iter_mut().zip(&land.kind.row(y)[1..]) {
            *is_core = kind == CellKind::Inland;
        }
        for (dx, dy) in Direction::ALL.map(Direction::offset) {
            let beside_m = &height_m.row(y.wrapping_add_signed(dy as isize))[(1 + dx) as usize..];
            for (is_core, (here_m, beside_m)) in is_core.iter_mut().zip(here_m.iter().zip(beside_m))
            {
                *is_core &= here_m == beside_m;
            }
        }
    });
    is_core
}

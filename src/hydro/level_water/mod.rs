//! Lakes and wide rivers that a survey has recorded as dead-level sheets.
//!
//! A sheet is water if the land rises all round it, and if it is not just one of the terraces that
//! rounded heights make. A chain of sheets with small steps between them is a wide river.

mod bed;
mod sheets;
pub(super) mod wide_rivers;

use petgraph::unionfind::UnionFind;

use super::{
    Land,
    carve::{CarveMethod, CarveSettings},
    land::{CellKind, HeldLake},
    visited::Visited,
};
use crate::grid::Cell;
pub(super) use bed::LEAST_DEPTH_M;
use sheets::{Sheet, Sheets};

/// A sheet whose middle is fewer cells from its shore may be level by chance, or a channel.
const LEAST_HALF_WIDTH: f32 = 2.5;
/// A survey often shows a lake's outlet at the height of its bridges or banks, up to this much higher.
const OUTLET_SILL_M: f32 = 5.0;
/// The land around a sheet is examined up to this many cells from its shore, which is beyond the
/// shallow moat that resampling leaves.
const SHORE_RINGS: usize = 4;
/// The share of the land around water that may be lower than it: the valley of its outlet.
const MOST_LOWER: f32 = 0.2;
/// A shore is steep if this share of it rises by more than one step of the file.
const STEEP_SHORE: f32 = 0.45;
/// A terrace has terraces beside it of about its own area. Those beside a lake are this much smaller.
const TERRACES_BESIDE_LAKE: f32 = 0.4;
/// Level ground this far below the sea, or less, has been drained: it is a polder.
const DEEPEST_POLDER_M: f32 = 12.0;
/// Surveys flatten a river in steps of up to this height.
const HIGHEST_RIVER_STEP_M: f32 = 2.0;
/// Two sheets are a river if they are together this many times as long as they are wide. More always are.
const RIVER_LENGTHS: f32 = 5.0;
/// A sheet in a river is a lake if it is this many times as wide as is usual for the river.
const LAKE_WIDTHS: f32 = 3.0;
/// Heights less than this many of the file's steps apart are one step apart, allowing for rounding.
const ONE_STEP_LIMIT: f32 = 1.5;

/// How level ground in a heightmap is read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LevelWater {
    /// The height of one step in a file that rounds its heights, or 0.
    pub step_m: f32,
    /// How the land will be carved. No bed lies deeper under the water than a cut may.
    pub carve: CarveSettings,
}

impl Land<'_> {
    /// Makes water of the dead-level sheets that are lakes and wide rivers, and gives them beds.
    #[must_use]
    pub fn with_level_water(mut self, settings: LevelWater) -> Self {
        let (sheets, max_depth_m) = (Sheets::find(&self), settings.carve.max_depth_m as f32);
        let mut classifier =
            Classifier { land: &self, settings, visited: Visited::new(self.size()) };
        let (mut lakes, mut rivers) = (Vec::new(), Vec::new());
        for chain in classifier.chains(&sheets) {
            if classifier.is_stepped_river(&chain) && classifier.is_in_depression(&chain) {
                let widths: Vec<_> =
                    chain.iter().map(|sheet| bed::half_width(&self, sheet)).collect();
                let mut sorted = widths.clone();
                sorted.sort_by(f32::total_cmp);
                let is_lake = |width: f32| width > LAKE_WIDTHS * sorted[sorted.len() / 2];
                let mut cells = Vec::new();
                for (sheet, width) in chain.into_iter().zip(widths) {
                    if is_lake(width) { lakes.push(sheet) } else { cells.extend(&sheet.cells) }
                }
                rivers.extend(bed::of_river(&self, &cells, max_depth_m));
            } else {
                lakes.extend(chain.into_iter().filter(|sheet| classifier.is_lake(sheet)));
            }
        }
        for sheet in lakes {
            let cells = sheets.with_moat(&self, sheet);
            let bed = bed::of_lake(&self, &cells, sheet.level_m, max_depth_m);
            self.hold(HeldLake { level_m: sheet.level_m, bed, closed_as: None });
        }
        let opens_sills = settings.carve.method == CarveMethod::LeastCost;
        self.prefer_outlets_on_map(if opens_sills { OUTLET_SILL_M.min(max_depth_m) } else { 0.0 });
        for river in &rivers {
            if self.kind[river.cell] == CellKind::Inland {
                self.kind[river.cell] = CellKind::River;
            }
        }
        rivers.sort_by_key(|river| river.cell);
        self.wide_rivers = rivers;
        self
    }
}

/// Tells lakes and wide rivers from other level ground.
struct Classifier<'a> {
    land: &'a Land<'a>,
    settings: LevelWater,
    visited: Visited,
}

impl Classifier<'_> {
    /// Whether two heights are one step of the file apart, as neighbouring terraces are.
    fn is_one_step(&self, a_m: f32, b_m: f32) -> bool {
        a_m != b_m && (a_m - b_m).abs() < ONE_STEP_LIMIT * self.settings.step_m
    }

    /// The sheets in groups that touch by the steps of a river. Most are alone.
    fn chains<'s>(&self, sheets: &'s Sheets) -> Vec<Vec<&'s Sheet>> {
        let mut groups = UnionFind::<usize>::new(sheets.all.len());
        for &(a, b) in &sheets.touching {
            let [a_m, b_m] = [a, b].map(|sheet| sheets.all[sheet].level_m);
            if (a_m - b_m).abs() <= HIGHEST_RIVER_STEP_M && !self.is_one_step(a_m, b_m) {
                groups.union(a, b);
            }
        }
        let mut chains = vec![Vec::new(); sheets.all.len()];
        for (sheet, group) in sheets.all.iter().zip(groups.into_labeling()) {
            chains[group].push(sheet);
        }
        chains
    }

    fn is_stepped_river(&self, sheets: &[&Sheet]) -> bool {
        let [a, b] = sheets else { return sheets.len() > 2 };
        let width = 2.0 * bed::half_width(self.land, a).max(bed::half_width(self.land, b));
        (a.cells.len() + b.cells.len()) as f32 >= RIVER_LENGTHS * width * width
    }

    fn is_lake(&mut self, sheet: &Sheet) -> bool {
        let below_sea_m = self.land.sea_level_m - sheet.level_m;
        let is_polder = (0.0..=DEEPEST_POLDER_M).contains(&below_sea_m);
        sheet.cells.len() as f32 >= (2.0 * LEAST_HALF_WIDTH).powi(2)
            && !is_polder
            && self.is_in_depression(&[sheet])
            && bed::half_width(self.land, sheet) >= LEAST_HALF_WIDTH
            && !self.is_terrace(sheet)
    }

    /// The cells that are one step from a front and not yet visited, each with its sheet's level.
    fn ring_around(&mut self, front: &[(Cell, f32)]) -> Vec<(Cell, f32)> {
        let beside = |&(cell, level_m): &(Cell, f32)| {
            self.land.size().neighbours(cell).map(move |(_, other)| (other, level_m))
        };
        let known =
            front.iter().flat_map(beside).filter(|it| !self.land.elevation_m[it.0].is_nan());
        known.filter(|&(cell, _)| self.visited.insert(cell)).collect()
    }

    fn shore(&mut self, sheets: &[&Sheet]) -> Vec<(Cell, f32)> {
        self.visited.clear();
        let cells = sheets.iter().flat_map(|it| it.cells.iter().map(|&cell| (cell, it.level_m)));
        let cells: Vec<_> = cells.filter(|&(cell, _)| self.visited.insert(cell)).collect();
        self.ring_around(&cells)
    }

    /// Whether nearly every path out of the sheets soon meets higher ground, even a thin dam.
    fn is_in_depression(&mut self, sheets: &[&Sheet]) -> bool {
        let (mut ring, mut higher) = (self.shore(sheets), 0);
        for distance in 1..=SHORE_RINGS {
            let all = ring.len();
            ring.retain(|&(cell, level_m)| self.land.elevation_m[cell] <= level_m);
            higher += all - ring.len();
            if distance < SHORE_RINGS {
                ring = self.ring_around(&ring);
            }
        }
        (ring.len() as f32) < MOST_LOWER * (ring.len() + higher) as f32
    }

    /// Whether a sheet is a floor of a valley or a basin that only the rounding of heights made level.
    fn is_terrace(&mut self, sheet: &Sheet) -> bool {
        let (elevation_m, level_m) = (self.land.elevation_m, sheet.level_m);
        let mut front = self.shore(&[sheet]);
        let shore_cells = front.len() as f32;
        let is_steep = |&&(cell, _): &&(Cell, f32)| {
            elevation_m[cell] > level_m && !self.is_one_step(elevation_m[cell], level_m)
        };
        if front.iter().filter(is_steep).count() as f32 >= STEEP_SHORE * shore_cells {
            return false;
        }
        let mut allowed = TERRACES_BESIDE_LAKE * sheet.cells.len() as f32;
        while allowed > 0.0 && !front.is_empty() {
            front.retain(|&(cell, _)| self.is_one_step(elevation_m[cell], level_m));
            allowed -= front.len() as f32;
            front = self.ring_around(&front);
        }
        allowed <= 0.0
    }
}

//! Gives each river that is wider than a cell a bed, banks and a level surface.
//!
//! The hydrology leaves every river one cell wide. [`cut`] takes them one by one, each before its
//! tributaries:
//!
//! 1. `stems` follows the river's cells from its head to the water that it ends in.
//! 2. `axis` draws a smooth line through them, which meanders where it may.
//! 3. `profile` sets the level of the water along that line, with steps where it is steep.
//! 4. `sections` sets the width, the depth and the banks.
//! 5. `corridor` turns the sections into heights for the cells.
//! 6. `routing` leads those cells' water to the river's line, and writes them to the layers.
//!
//! Then `oxbows` fills the abandoned bends, and `discharge` runs the water over what has changed.
//!
//! No surface is ever raised, so the land around still drains as it did. Apart from one search for
//! the wide rivers, the work is in proportion to the cells that they cover.

mod axis;
mod corridor;
mod discharge;
mod oxbows;
mod ponds;
mod profile;
mod routing;
mod sections;
mod stems;

use super::{Cover, Settings, Water, cell_index::CellIndex, meanders::Node};
use crate::{
    grid::{Cell, Frame, Point, Raster, noise::ValueNoise, smoothstep},
    seed::Seed,
};
use corridor::Corridor;
use stems::Stem;

/// The greatest height and slope of the noise at a node of its lattice.
const NODE_HEIGHT: f32 = 0.8;
const NODE_TILT: f32 = 1.2;

/// Everything that steers the cutting of beds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BedSettings {
    /// The settings that the water was made with.
    pub hydrology: Settings,
    /// The level of the sea.
    pub sea_level_m: f32,
    /// The seed of pools, steps and the unevenness of banks. They depend on it and on the position
    /// in the world, so two windows on one river agree.
    pub seed: Seed,
    /// The seed of meanders. Without one, each river keeps to the way that its water takes.
    pub meander_seed: Option<Seed>,
    /// From this discharge on, the heights hold a river's level, steps and banks already, as those of
    /// a zoom do where its parent had a bed. Such a river is not lowered again.
    pub graded_m3s: Option<f32>,
}

/// Cuts the beds of the wide rivers into water that keeps the laws, and keeps them too.
///
/// It does nothing unless runoff converges, as a river then has no one line to widen.
pub fn cut(frame: &Frame, elevation_m: &Raster<f32>, water: &mut Water, settings: &BedSettings) {
    if !settings.hydrology.runoff.converge || water.cover.size().wraps() {
        return;
    }
    let wide = stems::wide_cells(frame, water);
    if wide.is_empty() {
        return;
    }
    let walls = discharge::walls(frame, water);
    let mut site = Site { frame, elevation_m, water, settings, walls, changed: Vec::new() };
    let (mut index, mut oxbows) = (CellIndex::new(frame.size()), Vec::new());
    for head in stems::heads(&mut site, wide) {
        if let Some(stem) = Stem::follow(&site, head) {
            oxbows.extend(cut_stem(&mut site, &stem, &mut index));
        }
    }
    for oxbow in oxbows {
        oxbows::fill(&mut site, &oxbow, &mut index);
    }
    discharge::update(site, &mut index);
}

/// Cuts the bed of one river, and returns the bends that it has abandoned.
fn cut_stem(site: &mut Site, stem: &Stem, index: &mut CellIndex) -> Vec<axis::Axis> {
    let (axis, oxbows) = axis::draw(site, stem);
    let profile = profile::along(site, stem, &axis);
    let sections = sections::along(site, &axis, &profile);
    let corridor = Corridor::of(site, stem.source_level_m, sections, index);
    routing::lay_river(site, stem, corridor);
    oxbows
}

/// The land and water that are being worked on. Points on it are in metres from the map's
/// north-west corner, east and south.
struct Site<'a> {
    frame: &'a Frame,
    elevation_m: &'a Raster<f32>,
    water: &'a mut Water,
    settings: &'a BedSettings,
    /// The cells of the rim that take no water, in the order of the grid.
    walls: Vec<Cell>,
    /// The cells that have a new surface, cover or receiver. Some are listed twice.
    changed: Vec<Cell>,
}

impl Site<'_> {
    /// The longer side of a cell.
    fn cell_m(&self) -> f32 {
        let [east_m, south_m] = self.frame.cell_size_m();
        east_m.max(south_m) as f32
    }

    fn is_graded(&self, point: &axis::AxisPoint) -> bool {
        self.settings.graded_m3s.is_some_and(|least_m3s| point.discharge_m3s >= least_m3s)
    }

    fn max_depth_m(&self) -> f32 {
        self.settings.hydrology.carve.max_depth_m as f32
    }

    #[inline]
    fn in_metres(&self, cells: Point) -> Point {
        let [east_m, south_m] = self.frame.cell_size_m();
        Point::new(cells.x * east_m as f32, cells.y * south_m as f32)
    }

    #[inline]
    fn in_cells(&self, metres: Point) -> Point {
        let [east_m, south_m] = self.frame.cell_size_m();
        Point::new(metres.x / east_m as f32, metres.y / south_m as f32)
    }

    #[inline]
    fn centre(&self, cell: Cell) -> Point {
        self.in_metres(self.frame.size().centre(cell))
    }

    /// The cell under a point, unless that is off the map.
    #[inline]
    fn cell_at(&self, point: Point) -> Option<Cell> {
        let (size, at) = (self.frame.size(), self.in_cells(point));
        let cell = size.contains(at).then(|| size.cell_at(at));
        cell.filter(|&cell| self.water.cover[cell] != Cover::Outside)
    }

    /// Whether a cell is land or a narrow channel. Nothing else has its surface changed.
    #[inline]
    fn is_dry(&self, cell: Cell) -> bool {
        let cover = self.water.cover[cell];
        cover == Cover::Land || cover.is_channel() && !self.water.is_wide_river(cell)
    }

    fn is_wall(&self, cell: Cell) -> bool {
        self.walls.binary_search(&cell).is_ok()
    }

    /// A random value, mostly from -1 to 1, that changes over about `length_m`. It depends on a point's
    /// coordinates in the world, and not on the window.
    fn noise(&self, purpose: u64, point: Point, length_m: f32) -> f32 {
        let units_per_m = self.frame.placement().step[1] / self.frame.cell_size_m()[1];
        let [x, y] = self.frame.coordinates(self.in_cells(point));
        // Turning by the angle of a 3-4-5 triangle, and tilting each node, hides the lattice.
        let position = [0.8 * x - 0.6 * y, 0.6 * x + 0.8 * y];
        let tilted = |value: f32, away: Point| {
            let [height, east, south] = [1.0, 256.0, 65_536.0].map(|digits| {
                let shifted = value * digits;
                2.0 * (shifted - f32::from(shifted as u16)) - 1.0
            });
            NODE_HEIGHT * height + NODE_TILT * away.dot(Point::new(east, south))
        };
        // Only lattices at powers of two are used, or a slight change of length would move them all.
        let (fraction, octave) = libm::frexp(f64::from(length_m) * units_per_m);
        let [fine, coarse] = [octave - 1, octave].map(|octave| {
            let seed = self.settings.seed.nth(purpose).nth(octave as u64);
            ValueNoise(seed).blend(position.map(|at| libm::scalbn(at, -octave)), tilted)
        });
        let share = smoothstep(0.5, 1.0, fraction as f32);
        fine + (coarse - fine) * share
    }
}

/// The points of a line as nodes that count them.
fn numbered(points: impl Iterator<Item = Point>) -> Vec<Node> {
    points.enumerate().map(|(index, at)| Node { at, along: index as f32 }).collect()
}

//! What each plot of the coarse grid is, and which are joined by rivers.

use std::collections::BTreeMap;

use super::layout::Layout;
use crate::{
    area::Heading,
    climate::Biome,
    grid::{Cell, Direction, Point, Raster, Size},
    hydro::{Hydraulics, LakeId, RiverId},
    world::World,
};

/// The slopes from which land is hills, and mountain.
pub const HILL_SLOPE: f32 = 0.08;
pub const MOUNTAIN_SLOPE: f32 = 0.3;

/// What a plot is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Plot {
    /// No location.
    #[default]
    Absent,
    Dry,
    Sea,
    Lake(LakeId),
    /// It has a [`Channel`].
    River,
}

impl Plot {
    pub fn is_wet(self) -> bool {
        !matches!(self, Self::Absent | Self::Dry)
    }
}

/// The terrain in a plot.
#[derive(Clone, Copy, Debug, Default)]
pub struct Ground {
    /// The mean height of its surface.
    pub height_m: f32,
    /// The mean slope of its land, from cell to cell.
    pub slope: f32,
    /// The mean depth of its lake or sea.
    pub depth_m: f32,
    pub sea_share: f32,
    pub lake_share: f32,
    /// A lake that lies in it, however small.
    pub lake: Option<LakeId>,
    /// The commonest on its land.
    pub biome: Biome,
}

/// A plot of a river.
#[derive(Clone, Copy)]
pub struct Channel {
    pub river: RiverId,
    /// None in the last plot of a river that leaves the area or dries up.
    pub current: Option<Heading>,
    /// The plot that gets its water.
    pub next: Option<Cell>,
    pub discharge_m3s: f32,
    pub hydraulics: Hydraulics,
    pub is_tidal: bool,
    /// The height of its waterfall, if it has one.
    pub fall_m: Option<f32>,
    /// Whether swimmers can leave it only with the current.
    pub blocks: bool,
}

/// A stream that is too small to be locations.
#[derive(Clone, Copy)]
pub struct Brook {
    pub river: RiverId,
    pub direction: Direction,
    pub discharge_m3s: f32,
}

/// What limits the steps of a river or a road.
#[derive(Clone, Copy)]
pub struct StepRules {
    pub diagonals: bool,
    /// Whether the grid is divided into sectors, whose borders a river should seldom cross.
    pub has_sectors: bool,
}

/// A world in plots.
pub struct CoarseGrid<'a> {
    pub world: &'a World,
    pub layout: Layout,
    pub size: Size,
    pub rules: StepRules,
    pub plots: Raster<Plot>,
    pub ground: Raster<Ground>,
    pub channels: BTreeMap<Cell, Channel>,
    /// The steps that rivers take, also into and out of still water.
    pub river_links: Links,
    pub brooks: BTreeMap<Cell, Brook>,
}

impl CoarseGrid<'_> {
    pub fn dry(&self) -> impl Iterator<Item = Cell> {
        self.size.cells().filter(|&plot| self.plots[plot] == Plot::Dry)
    }

    /// The four plots that share a side with this one.
    pub fn beside(&self, plot: Cell) -> impl Iterator<Item = (Direction, Cell)> + use<> {
        self.size.neighbours(plot).filter(|(direction, _)| !direction.is_diagonal())
    }

    /// The steps that a river or a road may take. One through a sector's corner would break its
    /// line on the world map.
    pub fn line_steps(&self, plot: Cell) -> impl Iterator<Item = (Direction, Cell)> {
        self.size.neighbours(plot).filter(move |&(direction, _)| {
            let cuts_corner =
                || self.border_crossed(plot, direction).is_some_and(Heading::is_diagonal);
            !direction.is_diagonal() || self.rules.diagonals && !cuts_corner()
        })
    }

    /// The two plots that a diagonal step passes between.
    pub fn flanks(&self, plot: Cell, direction: Direction) -> Option<[Cell; 2]> {
        let flank = |turn| self.size.step(plot, direction.turned(turn));
        direction.is_diagonal().then(|| [flank(-1), flank(1)])
    }

    /// The border of its sector that a step crosses.
    pub fn border_crossed(&self, plot: Cell, direction: Direction) -> Option<Heading> {
        self.layout.at(plot).border_crossed(heading(direction)).filter(|_| self.rules.has_sectors)
    }

    /// The direction in which one plot lies from another.
    pub fn bearing(&self, from: Cell, to: Cell) -> Direction {
        bearing(self.size.centre(to) - self.size.centre(from))
    }
}

/// The direction nearest to that of a vector.
pub fn bearing(Point { x, y }: Point) -> Direction {
    let eighths = libm::atan2f(y, x) / std::f32::consts::FRAC_PI_4;
    Direction::East.turned(eighths.round() as i32)
}

pub fn heading(direction: Direction) -> Heading {
    Heading::COMPASS[direction.turned(2).index()]
}

/// The length of a step, in plots.
pub fn stride(direction: Direction) -> f32 {
    if direction.is_diagonal() { std::f32::consts::SQRT_2 } else { 1.0 }
}

/// Two-way joins between adjacent plots.
pub struct Links(Raster<u8>);

impl Links {
    pub fn new(size: Size) -> Self {
        Self(Raster::filled(size, 0))
    }

    pub fn has(&self, plot: Cell, direction: Direction) -> bool {
        self.0[plot] & direction.code() != 0
    }

    pub fn directions(&self, plot: Cell) -> impl Iterator<Item = Direction> {
        Direction::ALL.into_iter().filter(move |&direction| self.has(plot, direction))
    }

    pub fn join(&mut self, plot: Cell, direction: Direction) {
        let next = self.0.size().step(plot, direction);
        self.0[plot] |= direction.code();
        self.0[next] |= direction.opposite().code();
    }

    pub fn disconnect(&mut self, plot: Cell, direction: Direction) {
        let next = self.0.size().step(plot, direction);
        self.0[plot] &= !direction.code();
        self.0[next] &= !direction.opposite().code();
    }
}

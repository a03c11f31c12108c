//! What each plot of the coarse grid is, and which are joined by rivers.

use std::collections::{BTreeMap, BTreeSet};

use super::{lattice::Spot, layout::Layout};
use crate::{
    area::Heading,
    climate::Biome,
    grid::{Cell, Direction, Point, Raster, Size},
    hydro::{Hydraulics, LakeId, LakeKind, ReachId, RiverId},
    world::World,
    zoom::LinePoint,
};

/// The slopes from which land is hills, and mountain.
pub const HILL_SLOPE: f32 = 0.08;
pub const MOUNTAIN_SLOPE: f32 = 0.3;
/// A lake that fills no plot still gets one, if it has this share of a plot's area.
const LEAST_LAKE_PLOTS: f64 = 0.2;

/// What a plot is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Plot {
    /// No location.
    #[default]
    Absent,
    Dry,
    Sea,
    Lake(LakeId),
    /// Still water that only a zoom of the world has.
    Pond,
    /// It has a [`Channel`].
    River,
}

impl Plot {
    pub fn is_wet(self) -> bool {
        !matches!(self, Self::Absent | Self::Dry)
    }

    /// Whether rivers end in it.
    pub fn is_lake_or_sea(self) -> bool {
        matches!(self, Self::Lake(_) | Self::Sea)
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
    /// The share that rivers wider than a cell cover, and their mean depth and current.
    pub river_share: f32,
    pub river_depth_m: f32,
    pub velocity_ms: Point,
}

/// A plot of a river.
#[derive(Clone, Copy)]
pub struct Channel {
    pub river: RiverId,
    /// None in slack water, and in the last plot of a river that leaves the world or dries up.
    pub current: Option<Heading>,
    /// The plot that gets its water.
    pub next: Option<Cell>,
    pub discharge_m3s: f32,
    /// The width of the whole river, and the depth and speed in this plot.
    pub hydraulics: Hydraulics,
    /// The direction of the whole river.
    pub downstream: Direction,
    /// Whether the river is more than one plot wide.
    pub is_wide: bool,
    pub is_tidal: bool,
    /// The height of its waterfall, if it has one.
    pub fall_m: Option<f32>,
}

/// A stream that is too small to be locations.
#[derive(Clone, Copy)]
pub struct Brook {
    /// None for one that only a zoom has.
    pub river: Option<RiverId>,
    pub direction: Direction,
    pub discharge_m3s: f32,
}

/// A waterfall, where the survey found it.
#[derive(Clone, Copy)]
pub struct Fall {
    pub height_m: f32,
    pub discharge_m3s: f32,
}

/// A named peak.
#[derive(Clone)]
pub struct Summit {
    pub name: String,
    pub height_m: f32,
}

/// How a world is reduced.
#[derive(Clone, Copy)]
pub struct Rules {
    /// Whether rivers and roads may step diagonally.
    pub diagonals: bool,
    /// Whether the grid is divided into sectors, whose borders a river should seldom cross.
    pub has_sectors: bool,
    /// Whether plots finer than the world's cells come from a zoom, and rivers have their width.
    pub is_detailed: bool,
}

/// A world in plots.
pub struct CoarseGrid<'a> {
    pub world: &'a World,
    pub layout: Layout,
    pub size: Size,
    pub rules: Rules,
    /// The factor of the zoom that was surveyed, or 1 for the world itself.
    pub factor: usize,
    /// The lines of the world's rivers in that zoom.
    pub zoomed_lines: BTreeMap<ReachId, Vec<LinePoint>>,
    /// About how many plots of the whole lattice are land.
    pub land_plots: f64,
    pub plots: Raster<Plot>,
    pub ground: Raster<Ground>,
    pub channels: BTreeMap<Cell, Channel>,
    /// The steps that rivers take, also into and out of still water.
    pub river_links: Links,
    /// The dry plots in the midst of wide rivers.
    pub islands: BTreeSet<Cell>,
    /// The largest stream, the highest waterfall and the most notable peak of each plot.
    pub brooks: BTreeMap<Cell, Brook>,
    pub falls: BTreeMap<Cell, Fall>,
    pub summits: BTreeMap<Cell, Summit>,
}

impl<'a> CoarseGrid<'a> {
    pub(super) fn empty(world: &'a World, layout: Layout, rules: Rules, factor: usize) -> Self {
        let size = layout.size;
        Self {
            world,
            layout,
            size,
            rules,
            factor,
            zoomed_lines: BTreeMap::new(),
            land_plots: 0.0,
            plots: Raster::filled(size, Plot::Absent),
            ground: Raster::filled(size, Ground::default()),
            channels: BTreeMap::new(),
            river_links: Links::new(size),
            islands: BTreeSet::new(),
            brooks: BTreeMap::new(),
            falls: BTreeMap::new(),
            summits: BTreeMap::new(),
        }
    }

    /// Whether a plot has a current.
    pub fn flows(&self, plot: Cell) -> bool {
        self.plots[plot] == Plot::River && self.channels[&plot].current.is_some()
    }

    /// Whether a lake is large enough to be sure of a plot. Rivers run through the others.
    pub(super) fn shows(&self, lake: LakeId) -> bool {
        let lake = &self.world.lakes[lake.0];
        let plots = lake.cells.len() as f64 / self.layout.cells.iter().product::<f64>();
        lake.kind != LakeKind::SaltPan && plots >= LEAST_LAKE_PLOTS
    }

    pub fn dry(&self) -> impl Iterator<Item = Cell> {
        self.size.cells().filter(|&plot| self.plots[plot] == Plot::Dry)
    }

    /// The four plots that share a side with this one.
    pub fn beside(&self, plot: Cell) -> impl Iterator<Item = (Direction, Cell)> + use<> {
        self.size.neighbours(plot).filter(|(direction, _)| !direction.is_diagonal())
    }

    /// Whether a river or a road may take a step. One through a sector's corner would break its
    /// line on the world map.
    pub fn allows_step(&self, spot: Spot, direction: Direction) -> bool {
        let cuts_corner = || self.border_at(spot, direction).is_some_and(Heading::is_diagonal);
        !direction.is_diagonal() || self.rules.diagonals && !cuts_corner()
    }

    /// The steps that a river or a road may take from a plot.
    pub fn line_steps(&self, plot: Cell) -> impl Iterator<Item = (Direction, Cell)> {
        let spot = self.layout.spot(plot);
        self.size.neighbours(plot).filter(move |&(direction, _)| self.allows_step(spot, direction))
    }

    /// The two plots that a diagonal step passes between.
    pub fn flanks(&self, plot: Cell, direction: Direction) -> Option<[Cell; 2]> {
        let flank = |turn| self.size.step(plot, direction.turned(turn));
        direction.is_diagonal().then(|| [flank(-1), flank(1)])
    }

    /// The border of its sector that a step crosses.
    pub fn border_crossed(&self, plot: Cell, direction: Direction) -> Option<Heading> {
        self.border_at(self.layout.spot(plot), direction)
    }

    pub(super) fn border_at(&self, spot: Spot, direction: Direction) -> Option<Heading> {
        let at = self.layout.lattice.at(spot);
        at.border_crossed(heading(direction)).filter(|_| self.rules.has_sectors)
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

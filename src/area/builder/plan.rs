//! The plan of an area: its coarse grid, and what each stage has put on it.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    patches::{Patch, patches},
    settings::Settings,
};
use crate::{
    area::{
        Way,
        coarse::{Channel, CoarseGrid, Links, Plot, layout::position},
    },
    grid::{Cell, Direction, Point, Raster, Region},
    seed::Seed,
    world::TownSize,
};

/// A river's way under the ground, from below its sink to below its spring.
pub struct Cave {
    pub stream: Vec<(Cell, Channel)>,
    /// A dry place beside the stream, and the plot of the stream that it adjoins.
    pub ledge: Option<(Cell, Cell)>,
}

impl Cave {
    pub fn sink(&self) -> Cell {
        self.stream[0].0
    }

    pub fn spring(&self) -> Cell {
        self.stream[self.stream.len() - 1].0
    }
}

pub struct Town {
    pub plot: Cell,
    pub name: String,
    pub size: TownSize,
    /// Whether the world has it, and so its roads too.
    pub is_of_world: bool,
}

/// What people have made of a plot.
#[derive(Clone, PartialEq, Eq)]
pub enum LandUse {
    /// Part of the town with this index.
    Street(usize),
    Farm,
    /// With the name of what stood there.
    Ruin(String),
}

/// How a river is crossed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Deck {
    Ford,
    Low,
    /// Out of reach from the water.
    High,
}

/// One plot of a bridge or a ford.
#[derive(Clone, Copy)]
pub struct Bridge {
    pub deck: Deck,
    pub has_road: bool,
    /// The way to the nearer bank, and the steps to it.
    pub bank: (Direction, usize),
}

/// A road from end to end.
pub struct Route {
    /// The world's name for it. A lane has none, and is called after `to`.
    pub name: Option<String>,
    /// The towns that it leads to.
    pub from: String,
    pub to: String,
}

/// A plot's place on a route.
#[derive(Clone, Copy)]
pub struct Signpost {
    /// An index into [`AreaPlan::routes`].
    pub route: usize,
    /// The ways to its start and to its end.
    pub back: Direction,
    pub on: Direction,
}

/// An area in the making, with a margin all round.
pub struct AreaPlan<'a> {
    pub grid: CoarseGrid<'a>,
    /// The columns and rows of the lattice that become the area.
    pub window: Region,
    pub settings: &'a Settings,
    pub seed: Seed,
    pub patches: Raster<Patch>,
    pub lanes: BTreeSet<Cell>,
    pub caves: Vec<Cave>,
    pub ports: BTreeSet<Cell>,
    /// The most notable first.
    pub towns: Vec<Town>,
    /// The towns of the world that have moved with their rivers, by the [`bits`] of where they were.
    pub town_sites: BTreeMap<[u32; 2], [f64; 2]>,
    pub land_use: BTreeMap<Cell, LandUse>,
    pub roads: Links,
    pub routes: Vec<Route>,
    pub signposts: BTreeMap<Cell, Signpost>,
    /// The decks of bridges and fords that carry no road.
    pub footways: Links,
    pub bridges: BTreeMap<Cell, Bridge>,
}

impl<'a> AreaPlan<'a> {
    pub fn new(grid: CoarseGrid<'a>, window: Region, settings: &'a Settings) -> Self {
        let size = grid.size;
        Self {
            seed: Seed(settings.seed.unwrap_or(grid.world.config.world.seed)).derive("area"),
            patches: patches(&grid),
            grid,
            window,
            settings,
            lanes: BTreeSet::new(),
            caves: Vec::new(),
            ports: BTreeSet::new(),
            towns: Vec::new(),
            town_sites: BTreeMap::new(),
            land_use: BTreeMap::new(),
            roads: Links::new(size),
            routes: Vec::new(),
            signposts: BTreeMap::new(),
            footways: Links::new(size),
            bridges: BTreeMap::new(),
        }
    }

    /// Whether a plot is in the area, and not in the margin.
    pub fn is_inside(&self, plot: Cell) -> bool {
        self.window.contains(self.grid.layout.spot(plot))
    }

    /// The plots of the area, without the margin.
    pub fn inside(&self) -> impl Iterator<Item = Cell> + use<> {
        self.grid.layout.plots_in(self.window)
    }

    /// Where a point of a road or a town of the world lies here, in the world's cells.
    pub fn moved(&self, point: Point) -> [f64; 2] {
        self.town_sites.get(&bits(point)).copied().unwrap_or(position(point))
    }

    pub fn is_dry(&self, plot: Cell) -> bool {
        self.grid.plots[plot] == Plot::Dry
    }

    /// A seed that is fixed for a purpose and a place on the lattice.
    pub fn seed_at(&self, purpose: &str, plot: Cell) -> Seed {
        self.seed.derive(purpose).at(self.grid.layout.at(plot))
    }

    /// A number from 0 up to 1 that is fixed likewise.
    pub fn random(&self, purpose: &str, plot: Cell) -> f32 {
        self.seed_at(purpose, plot).unit()
    }

    /// The exit from a plot. The same rule gives the way back, so exits always come in pairs.
    pub fn way(&self, plot: Cell, direction: Direction) -> Option<Way> {
        let (grid, next) = (&self.grid, self.grid.size.neighbour(plot, direction)?);
        let (here, there) = (grid.plots[plot], grid.plots[next]);
        let flanks = grid.flanks(plot, direction);
        let flanked_by = |test: fn(Plot) -> bool| {
            flanks.is_some_and(|flanks| flanks.iter().all(|&flank| test(grid.plots[flank])))
        };
        match (here, there) {
            (Plot::Absent, _) | (_, Plot::Absent) => None,
            _ if flanks.is_some() && !self.settings.diagonals => None,
            _ if self.roads.has(plot, direction) => Some(Way::Road),
            _ if self.footways.has(plot, direction) => Some(Way::Bridge),
            _ if grid.river_links.has(plot, direction) => Some(Way::Swim),
            (Plot::Dry, Plot::Dry) => (!flanked_by(Plot::is_wet)).then_some(Way::Walk),
            _ if self.is_barred(plot, direction) => None,
            (Plot::Dry, _) | (_, Plot::Dry) => flanks.is_none().then_some(Way::Swim),
            (Plot::River, _) | (_, Plot::River) => {
                // Narrow rivers that run side by side have a bank between them.
                let is_wide = |it| grid.channels.get(it).is_some_and(|channel| channel.is_wide);
                let is_open = flanks.is_none() || flanked_by(Plot::is_wet);
                (is_open && [plot, next].iter().any(is_wide)).then_some(Way::Swim)
            }
            _ => (here == there && !flanked_by(|plot| plot == Plot::River)).then_some(Way::Swim),
        }
    }

    /// Whether a step would cross a sector's border to or from a current, but not along it. The
    /// world map would draw that as an arm of the river.
    pub fn is_barred(&self, plot: Cell, direction: Direction) -> bool {
        let grid = &self.grid;
        grid.border_crossed(plot, direction).is_some()
            && (grid.flows(plot) || grid.flows(grid.size.step(plot, direction)))
    }
}

/// A point as a key.
pub fn bits(point: Point) -> [u32; 2] {
    [point.x.to_bits(), point.y.to_bits()]
}

//! The plan of an area: its coarse grid, and what each stage has put on it.

use std::collections::{BTreeMap, BTreeSet};

use super::settings::Settings;
use crate::{
    area::{
        Way,
        coarse::{Channel, CoarseGrid, Links, Plot},
    },
    grid::{Cell, Direction},
    seed::Seed,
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
    /// Whether it has streets around its centre, and is more than a village.
    pub is_large: bool,
}

/// What people have made of a plot.
#[derive(Clone, PartialEq, Eq)]
pub enum LandUse {
    /// Part of the town with its centre here.
    Street(Cell),
    Farm,
    /// With the name of what stood there.
    Ruin(String),
}

#[derive(Clone, Copy)]
pub struct Bridge {
    pub is_reachable: bool,
    pub has_road: bool,
}

/// For each end of a road, the way to go and the plot of the town.
pub type Signpost = [(Direction, Cell); 2];

/// An area in the making.
pub struct AreaPlan<'a> {
    pub grid: CoarseGrid<'a>,
    pub settings: &'a Settings,
    pub seed: Seed,
    pub lanes: BTreeSet<Cell>,
    pub caves: Vec<Cave>,
    pub ports: BTreeSet<Cell>,
    /// The largest first.
    pub towns: Vec<Town>,
    pub land_use: BTreeMap<Cell, LandUse>,
    pub roads: Links,
    pub signposts: BTreeMap<Cell, Signpost>,
    /// The decks of bridges that carry no road.
    pub footways: Links,
    pub bridges: BTreeMap<Cell, Bridge>,
}

impl<'a> AreaPlan<'a> {
    pub fn new(grid: CoarseGrid<'a>, settings: &'a Settings) -> Self {
        let size = grid.size;
        Self {
            seed: Seed(settings.seed.unwrap_or(grid.world.config.world.seed)).derive("area"),
            grid,
            settings,
            lanes: BTreeSet::new(),
            caves: Vec::new(),
            ports: BTreeSet::new(),
            towns: Vec::new(),
            land_use: BTreeMap::new(),
            roads: Links::new(size),
            signposts: BTreeMap::new(),
            footways: Links::new(size),
            bridges: BTreeMap::new(),
        }
    }

    /// A number from 0 up to 1 that is fixed for a purpose and a plot.
    pub fn random(&self, purpose: &str, plot: Cell) -> f32 {
        self.seed.derive(purpose).nth(plot.index() as u64).unit()
    }

    /// The exit from a plot. The same rule gives the way back, so exits always come in pairs.
    pub fn way(&self, plot: Cell, direction: Direction) -> Option<Way> {
        let next = self.grid.size.neighbour(plot, direction)?;
        let (here, there) = (self.grid.plots[plot], self.grid.plots[next]);
        let flanks = self.grid.flanks(plot, direction);
        let flanked_by = |test: fn(Plot) -> bool| {
            flanks.is_some_and(|flanks| flanks.iter().all(|&flank| test(self.grid.plots[flank])))
        };
        match (here, there) {
            (Plot::Absent, _) | (_, Plot::Absent) => None,
            _ if flanks.is_some() && !self.settings.diagonals => None,
            _ if self.roads.has(plot, direction) => Some(Way::Road),
            _ if self.footways.has(plot, direction) => Some(Way::Bridge),
            _ if self.grid.river_links.has(plot, direction) => Some(Way::Swim),
            (Plot::Dry, Plot::Dry) => (!flanked_by(Plot::is_wet)).then_some(Way::Walk),
            (Plot::Dry, _) | (_, Plot::Dry) => {
                // The world map would draw a way from a current to a bank as an arm of the river.
                let is_false_arm = [here, there].contains(&Plot::River)
                    && self.grid.border_crossed(plot, direction).is_some();
                (flanks.is_none() && !is_false_arm).then_some(Way::Swim)
            }
            (Plot::River, _) => None,
            _ => (here == there && !flanked_by(|plot| plot == Plot::River)).then_some(Way::Swim),
        }
    }
}

//! Gives the cells of a corridor their receivers, and writes them to the layers.
//!
//! A cell changes only once it has a way to the mouth that never rises. It may be left higher than
//! its target to get one, up to the height that it had. So the river's old way is always open, and a
//! cell with no way stays as it was.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Site,
    corridor::{Corridor, Target},
    profile::CUT_SHARE,
    stems::Stem,
};
use crate::{
    grid::{Cell, Direction},
    hydro::{
        Cover, Water,
        cell_index::CellIndex,
        level_water::LEAST_DEPTH_M,
        upstream::{Router, Search, Step},
        visited::small_region,
    },
};

/// The cost of a step that leaves a cell above its target, in cells of length.
const RAISING_COST: f32 = 8.0;
/// The cost of a step of the line over a bank, or of one from the water onto a bank.
const DRY_COST: f32 = 3000.0;
/// Where the line does cross a bank, it runs in a slot one cell wide at about this speed.
const SLOT_SPEED_MS: f32 = 4.0;

/// Lays a river's line down the middle of its corridor, and leads all other cells to it.
pub(super) fn lay_river(site: &mut Site, stem: &Stem, mut corridor: Corridor) {
    let mut end = 0;
    for &cell in stem.cells.iter().chain(&stem.mouth) {
        end = corridor.include(site, cell);
    }
    let mut drains = Drains::new(site, &corridor, stem.mouth);
    let brook = drains.brook_above(stem.cells[0]);
    let head = brook[brook.len() - 1];
    let slot_m = stem.discharge_m3s[stem.cells.len() - 1] / (SLOT_SPEED_MS * site.cell_m());
    drains.slot_depth_m =
        Some(slot_m.min((1.0 - CUT_SHARE) * site.max_depth_m()).max(LEAST_DEPTH_M));
    Search::new(corridor.index).run(&[end], Some(head), &mut drains);
    let line = drains.keep_line(&corridor.targets, head, &brook[1..]);
    drains.lead_to(line, stem.source.into_iter().chain(stem.mouth));
    let plots = drains.plots;
    write(site, corridor.index, &plots);
}

/// Leads the cells of a corridor to the lake that a cell of it belongs to.
pub(super) fn lay_shores(site: &mut Site, lake: Cell, corridor: Corridor) {
    let mut drains = Drains::new(site, &corridor, Some(lake));
    drains.lead_to(Vec::new(), std::iter::once(lake));
    let plots = drains.plots;
    write(site, corridor.index, &plots);
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// Water that is there already, or the way on from the mouth. It keeps its surface and receiver.
    Fixed,
    /// On the rim, where it needs no receiver.
    Rim,
    /// It has no way yet.
    Open,
    Side,
    Line,
}

/// A cell of the corridor.
#[derive(Clone, Copy)]
struct Plot {
    role: Role,
    target: Target,
    direction: Option<Direction>,
}

impl Plot {
    fn is_wet(&self) -> bool {
        self.target.depth_m > 0.0
    }
}

struct Drains<'a> {
    site: &'a Site<'a>,
    index: &'a CellIndex,
    plots: Vec<Plot>,
    /// While the search is for the line: its depth where it has to leave the designed bed.
    slot_depth_m: Option<f32>,
}

impl<'a> Drains<'a> {
    fn new(site: &'a Site, corridor: &'a Corridor, mouth: Option<Cell>) -> Self {
        let (water, index) = (&*site.water, &*corridor.index);
        let plot = |(&cell, &target): (&Cell, &Target)| {
            let role = match water.receiver[cell] {
                _ if !site.is_dry(cell) => Role::Fixed,
                None => Role::Rim,
                Some(_) => Role::Open,
            };
            Plot { role, target, direction: None }
        };
        let mut plots: Vec<_> = index.cells().iter().zip(&corridor.targets).map(plot).collect();
        // What lies beyond the mouth at its level could otherwise be led back into the river.
        for cell in mouth.into_iter().flat_map(|mouth| level_way(water, mouth)) {
            if let Some(number) = index.get(cell) {
                plots[number].role = Role::Fixed;
                plots[number].target.surface_m = water.surface_m[cell];
            }
        }
        Self { site, index, plots, slot_depth_m: None }
    }

    fn is_for_line(&self) -> bool {
        self.slot_depth_m.is_some()
    }

    /// The cells from a river's `head` up the brook that it grows from, to the corridor's edge.
    fn brook_above(&self, head: Cell) -> Vec<usize> {
        let water = &*self.site.water;
        let above = |&cell: &Cell| {
            let donor = water.largest_donor(cell)?;
            let is_main = 2.0 * water.discharge_m3s[donor] > water.discharge_m3s[cell];
            (is_main && self.plots[self.index.get(donor)?].role == Role::Open).then_some(donor)
        };
        std::iter::successors(Some(head), above).filter_map(|cell| self.index.get(cell)).collect()
    }

    /// Keeps the way that the search found from `head`, and forgets all others. Below the `brook`,
    /// all of it has a bed.
    fn keep_line(&mut self, targets: &[Target], head: usize, brook: &[usize]) -> Vec<usize> {
        let size = self.site.frame.size();
        let below = |&number: &usize| {
            self.index.get(size.step(self.index.cells()[number], self.plots[number].direction?))
        };
        let line: Vec<_> = std::iter::successors(Some(head), below).collect();
        let (mut is_wet, slot_depth_m) = (false, self.slot_depth_m.take().unwrap_or(LEAST_DEPTH_M));
        for &number in line.iter() {
            let plot = &mut self.plots[number];
            if plot.role != Role::Fixed {
                is_wet = is_wet || plot.is_wet() || !brook.contains(&number);
                if is_wet && !plot.is_wet() {
                    plot.target.depth_m = slot_depth_m;
                }
                plot.role = Role::Line;
            }
        }
        for (plot, &target) in
            self.plots.iter_mut().zip(targets).filter(|it| it.0.role == Role::Side)
        {
            *plot = Plot { role: Role::Open, target, direction: None };
        }
        line
    }

    /// Finds each cell's shortest way to the line, to another river, to the sea, off the map in the
    /// river, or to the lakes at its `ends`. Any other lake may have no room for more water.
    fn lead_to(&mut self, mut sinks: Vec<usize>, ends: impl Iterator<Item = Cell>) {
        let cover = &self.site.water.cover;
        let is_lake = |cell: &Cell| matches!(cover[*cell], Cover::Lake | Cover::SaltPan);
        let in_corridor = |end: Cell| {
            let belongs = |cell| cover[cell] == cover[end] && self.index.get(cell).is_some();
            small_region(cover.size(), end, usize::MAX, belongs)
        };
        let own_lakes: FxHashSet<_> = ends.filter(is_lake).flat_map(in_corridor).collect();
        sinks.retain(|&number| self.plots[number].role == Role::Line);
        let mut known = FxHashMap::default();
        let is_sink = |&number: &usize| {
            let (cell, plot) = (self.index.cells()[number], &self.plots[number]);
            let is_open = |(_, other): (_, usize)| self.plots[other].role == Role::Open;
            match plot.role {
                Role::Rim => plot.is_wet() && !self.site.is_wall(cell),
                Role::Fixed if is_lake(&cell) && !own_lakes.contains(&cell) => false,
                Role::Fixed if !self.site.is_dry(cell) => {
                    self.index.neighbours(number).any(is_open) && self.leads_away(cell, &mut known)
                }
                _ => false,
            }
        };
        sinks.extend((0..self.plots.len()).filter(is_sink));
        Search::new(self.index).run(&sinks, None, self);
    }

    /// Whether a cell's water falls before it meets any cell that could be led back to it.
    fn leads_away(&self, start: Cell, known: &mut FxHashMap<Cell, bool>) -> bool {
        let mut way = Vec::new();
        let verdict = level_way(self.site.water, start).find_map(|cell| {
            way.push(cell);
            match self.index.get(cell).map(|number| self.plots[number].role) {
                Some(Role::Open) => Some(false),
                Some(Role::Line) => Some(true),
                _ => known.get(&cell).copied(),
            }
        });
        known.extend(way.into_iter().map(|cell| (cell, verdict != Some(false))));
        verdict != Some(false)
    }

    /// Whether a diagonal step would cross a flow that stays.
    fn crosses(&self, cell: Cell, diagonal: Direction, foot_m: f32) -> bool {
        let water = &*self.site.water;
        [-1, 1].into_iter().any(|turn| {
            let corner = water.cover.size().step(cell, diagonal.turned(turn));
            let plot = self.index.get(corner).map(|number| &self.plots[number]);
            let direction = match plot.map(|plot| (plot.role, plot.direction)) {
                Some((Role::Side | Role::Line, direction)) if !self.is_for_line() => direction,
                // It can follow the step, and so will get a new receiver.
                Some((Role::Open | Role::Side, _)) if water.surface_m[corner] >= foot_m => None,
                _ => water.receiver[corner],
            };
            direction == Some(diagonal.turned(-2 * turn))
        })
    }
}

impl Router for Drains<'_> {
    fn cost(&self, Step { from, direction, to }: Step) -> Option<f32> {
        let (cell, above, below) = (self.index.cells()[from], &self.plots[from], &self.plots[to]);
        let foot_m = below.target.surface_m;
        if above.role != Role::Open
            || self.site.water.surface_m[cell] < foot_m
            || direction.is_diagonal() && self.crosses(cell, direction, foot_m)
        {
            return None;
        }
        let raising = if above.target.surface_m < foot_m { RAISING_COST } else { 0.0 };
        Some(match (self.is_for_line(), above.is_wet()) {
            (true, true) => 1.0 + above.target.offset.powi(2),
            (true, false) => DRY_COST + above.target.offset.powi(2),
            (false, true) if !below.is_wet() && below.role != Role::Fixed => DRY_COST,
            (false, _) => 1.0 + raising,
        })
    }

    fn take(&mut self, Step { from, direction, to }: Step) {
        let (below, plot) = (self.plots[to], &mut self.plots[from]);
        (plot.role, plot.direction) = (Role::Side, Some(direction));
        plot.target.surface_m = plot.target.surface_m.max(below.target.surface_m);
        match self.slot_depth_m {
            Some(depth_m) if !plot.is_wet() => {
                let cell = self.index.cells()[from];
                let over_rock_m = self.site.elevation_m[cell] - self.site.max_depth_m() + depth_m;
                let surface_m = over_rock_m.min(self.site.water.surface_m[cell]);
                plot.target.surface_m = plot.target.surface_m.max(surface_m);
            }
            None if !below.is_wet() && below.role != Role::Fixed => plot.target.depth_m = 0.0,
            _ => {}
        }
    }
}

/// The cells that water passes from `start` on, until it falls.
pub(super) fn level_way(water: &Water, start: Cell) -> impl Iterator<Item = Cell> {
    let way = std::iter::successors(Some(start), |&cell| water.downstream(cell));
    way.take_while(move |&cell| water.surface_m[cell] == water.surface_m[start])
}

fn write(site: &mut Site, index: &CellIndex, plots: &[Plot]) {
    for (&cell, plot) in index.cells().iter().zip(plots) {
        let Target { surface_m, depth_m, .. } = plot.target;
        let deepest_m = site.elevation_m[cell] - site.max_depth_m();
        let bed_m = (surface_m - depth_m).max(deepest_m).min(surface_m - LEAST_DEPTH_M);
        let (is_dry, water) = (site.is_dry(cell), &mut *site.water);
        match plot.role {
            Role::Open => {}
            // The bed runs on under the water that the river meets.
            Role::Fixed if plot.is_wet() && !is_dry && water.cover[cell] != Cover::SaltPan => {
                water.ground_m[cell] = water.ground_m[cell].min(bed_m);
            }
            Role::Fixed => {}
            Role::Rim | Role::Side | Role::Line => {
                (water.surface_m[cell], water.receiver[cell]) = (surface_m, plot.direction);
                (water.ground_m[cell], water.cover[cell]) = match plot.role {
                    _ if !plot.is_wet() => (surface_m, water.cover[cell]),
                    Role::Line => (bed_m, Cover::River),
                    _ => (bed_m, Cover::RiverSide),
                };
                site.changed.push(cell);
            }
        }
    }
}

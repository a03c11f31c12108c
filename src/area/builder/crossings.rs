//! Bridges and fords.

use std::collections::BTreeMap;

use super::{
    plan::{AreaPlan, Bridge, Deck},
    settlements::hamlet_gap,
};
use crate::{
    area::{
        Heading,
        coarse::{
            Channel, Plot,
            routes::{local_best, nearest},
        },
    },
    grid::{Cell, Direction},
    world::CrossingKind,
};

/// No bridge has more plots than this.
const MOST_SPANS: usize = 24;
/// It is between these many widths of its river long, and may have a plot more.
const SHORTEST_WIDTHS: f32 = 0.5;
const LONGEST_WIDTHS: f32 = 1.9;
/// The walls of a gorge are sought within this many plots and widths of the river, which reaches past
/// its floor. A lower rise than the last is only a bank.
const GORGE_PLOTS: usize = 3;
const GORGE_WIDTHS: f32 = 1.5;
const LEAST_WALL_M: f32 = 5.0;
/// A river can be waded if it is nowhere deeper or faster than this. Where the world has a ford, its
/// bed is taken to be this many times as kind as a plot's mean.
const FORD_DEPTH_M: f32 = 1.0;
const FORD_SPEED_MS: f32 = 1.6;
const KNOWN_FORD_FACTOR: f32 = 1.5;
/// The share of crossings of narrow rivers that are fords, where they could be.
const FORD_CHANCE: f32 = 0.4;

/// A crossing with no road is the best site within this many times the gap between hamlets.
const FOOTWAY_GAPS: f32 = 1.4;
/// It is this many plots and widths of its river from a road's, as far as that gap goes.
const ROAD_GAP_PLOTS: f32 = 6.0;
const ROAD_GAP_WIDTHS: f32 = 3.0;
/// A gorge's site scores so many times a plain one, and so does a ford over a wide river.
const FAVOURED_SCORE: f32 = 4.0;
/// A footbridge is at most this long.
const LONGEST_FOOTBRIDGE_M: f32 = 80.0;

/// A straight way over a river, from bank to bank.
#[derive(Clone, Copy)]
pub struct Crossing {
    from: Cell,
    direction: Direction,
    /// Its plots of river.
    pub spans: usize,
    pub to: Cell,
}

impl Crossing {
    /// The crossing from a dry plot in a direction, if a bridge could stand there.
    pub fn find(plan: &AreaPlan, from: Cell, direction: Direction) -> Option<Self> {
        let (grid, links) = (&plan.grid, &plan.grid.river_links);
        let (mut to, mut spans) = (grid.size.neighbour(from, direction)?, 0);
        while grid.plots[to] == Plot::River && !direction.is_diagonal() {
            let channel = &grid.channels[&to];
            let passes =
                |turns: [i32; 3]| turns.iter().any(|&n| links.has(to, direction.turned(n)));
            let flows_under = match channel.is_wide {
                true => ![direction, direction.opposite()].contains(&channel.downstream),
                false => passes([1, 2, 3]) && passes([-1, -2, -3]),
            };
            // The deck takes the two exits along it.
            let is_free = !links.has(to, direction) && !links.has(to, direction.opposite());
            let is_calm = channel.fall_m.is_none() && channel.current != Some(Heading::Down);
            let width = channel.hydraulics.width_m / grid.layout.room_m;
            let most = if channel.is_wide { (LONGEST_WIDTHS * width) as usize + 1 } else { 1 };
            spans += 1;
            if !(flows_under && is_free && is_calm) || spans > most.min(MOST_SPANS) {
                return None;
            }
            to = grid.size.neighbour(to, direction)?;
        }
        let crossing = Self { from, direction, spans, to };
        // Anything shorter only cuts off a bend of one bank.
        let is_across = |channel: &Channel| {
            let length_m = spans as f32 * grid.layout.room_m;
            !channel.is_wide || length_m >= SHORTEST_WIDTHS * channel.hydraulics.width_m
        };
        let is_whole = crossing.ends_on_island(plan) || crossing.channels(plan).all(is_across);
        (plan.is_dry(to) && is_whole && crossing.plots(plan).any(|it| grid.flows(it)))
            .then_some(crossing)
    }

    fn ends_on_island(self, plan: &AreaPlan) -> bool {
        [self.from, self.to].iter().any(|end| plan.grid.islands.contains(end))
    }

    pub fn plots(self, plan: &AreaPlan) -> impl Iterator<Item = Cell> + use<> {
        let size = plan.grid.size;
        let onward = move |&plot: &Cell| size.neighbour(plot, self.direction);
        std::iter::successors(Some(self.from), onward).skip(1).take(self.spans)
    }

    fn channels<'a>(self, plan: &'a AreaPlan) -> impl Iterator<Item = &'a Channel> {
        self.plots(plan).map(|plot| &plan.grid.channels[&plot])
    }

    /// The plot that stands for it, from whichever bank it is found.
    pub fn site(self, plan: &AreaPlan) -> Cell {
        self.plots(plan).min().expect("a crossing has a span")
    }

    /// Whether the land rises steeply from both its banks, or is steep in its own plot if the river
    /// is narrow.
    fn is_in_gorge(self, plan: &AreaPlan) -> bool {
        let (grid, water) = (&plan.grid, plan.grid.ground[self.site(plan)]);
        let reach = GORGE_PLOTS + (GORGE_WIDTHS * self.spans as f32) as usize;
        let side = |bank: Cell, away: Direction| {
            let plots = std::iter::successors(Some(bank), |&plot| grid.size.neighbour(plot, away));
            let rises_m = plots.map(|plot| grid.ground[plot].height_m - water.height_m);
            let walls = rises_m.zip(1..=reach).filter(|&(rise_m, _)| rise_m >= LEAST_WALL_M);
            walls
                .map(|(rise_m, steps)| rise_m / (steps as f32 * grid.layout.room_m))
                .fold(0.0, f32::max)
        };
        let sides = side(self.from, self.direction.opposite()).min(side(self.to, self.direction));
        sides.max(if self.spans == 1 { water.slope } else { 0.0 }) >= plan.settings.gorge_slope
    }

    /// How it would be crossed, given how the world's road crosses near here.
    pub fn deck(self, plan: &AreaPlan, known: Option<CrossingKind>) -> Deck {
        let is_wadeable = |factor: f32| {
            self.channels(plan).all(|Channel { hydraulics, is_tidal, .. }| {
                let (depth_m, speed_ms) = (hydraulics.depth_m, hydraulics.velocity_ms);
                depth_m <= factor * FORD_DEPTH_M && speed_ms <= factor * FORD_SPEED_MS && !is_tidal
            })
        };
        let is_ford = match known {
            Some(kind) => kind == CrossingKind::Ford && is_wadeable(KNOWN_FORD_FACTOR),
            None if self.spans > 1 => is_wadeable(1.0),
            None => is_wadeable(1.0) && plan.random("ford", self.site(plan)) < FORD_CHANCE,
        };
        match () {
            () if self.is_in_gorge(plan) => Deck::High,
            () if is_ford => Deck::Ford,
            () => Deck::Low,
        }
    }

    /// Builds it, unless it stands already.
    pub fn build(self, plan: &mut AreaPlan, deck: Deck, has_road: bool) {
        let links = if has_road { &mut plan.roads } else { &mut plan.footways };
        links.join(self.from, self.direction);
        for (index, plot) in self.plots(plan).enumerate() {
            let links = if has_road { &mut plan.roads } else { &mut plan.footways };
            links.join(plot, self.direction);
            let banks =
                [(self.direction.opposite(), index + 1), (self.direction, self.spans - index)];
            let bank = std::cmp::min_by_key(banks[0], banks[1], |&(way, steps)| (steps, way));
            plan.bridges.entry(plot).or_insert(Bridge { deck, has_road, bank });
        }
    }
}

/// Gives footbridges and fords to the rivers that roads leave uncrossed.
pub fn add_footways(plan: &mut AreaPlan) {
    let apart = (FOOTWAY_GAPS * hamlet_gap(plan) as f32) as usize;
    let bridged = nearest(plan.grid.size, plan.bridges.keys().copied(), apart);
    let (mut sites, mut scores) = (BTreeMap::new(), BTreeMap::new());
    for (&plot, channel) in &plan.grid.channels {
        let (layout, width_m) = (&plan.grid.layout, channel.hydraulics.width_m);
        let gap = ROAD_GAP_PLOTS + ROAD_GAP_WIDTHS * width_m / layout.room_m;
        if bridged[plot].is_some_and(|bridge| layout.distance(plot, bridge) <= gap) {
            continue;
        }
        let from_bank = |direction: Direction| {
            let bank = plan.grid.size.neighbour(plot, direction.opposite())?;
            Crossing::find(plan, Some(bank).filter(|&it| plan.is_dry(it))?, direction)
        };
        let found = [Direction::East, Direction::South].into_iter().filter_map(from_bank);
        let Some(crossing) = found.min_by_key(|crossing| crossing.spans) else { continue };
        let deck = crossing.deck(plan, None);
        if deck != Deck::Ford && width_m > LONGEST_FOOTBRIDGE_M || crossing.ends_on_island(plan) {
            continue;
        }
        let is_favoured = deck == Deck::High || deck == Deck::Ford && crossing.spans > 1;
        let weight = if is_favoured { FAVOURED_SCORE } else { 1.0 };
        scores.insert(plot, weight * plan.random("footbridge", plot));
        sites.insert(plot, (crossing, deck));
    }
    for plot in local_best(&plan.grid.layout, &scores, apart) {
        let (crossing, deck) = sites[&plot];
        crossing.build(plan, deck, false);
    }
}

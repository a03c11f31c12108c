//! Decides between the rivers that want one plot.
//!
//! Each claim has an [`Order`], and drains to a plot with a higher one. The highest claim on a plot
//! wins, so the lesser river joins the greater there, and no current can loop.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    courses::{Course, Rank},
    plots::{Channel, CoarseGrid, Plot, bearing, heading},
    routes::local_best,
};
use crate::{grid::Cell, hydro::Hydraulics};

/// A plot that is at least this share river takes its depth and speed from the survey.
pub const WET_SHARE: f32 = 0.5;
/// The units of an [`Order`] in a plot of length.
const ORDER_UNITS: f32 = 1000.0;
/// What is left of a river below the point where another took its water is dropped, unless it has
/// this many plots.
const LEAST_REMAINDER: usize = 12;
/// A waterfall moves up to this many plots to its river, whose discharge is within this factor of
/// its own.
const FALL_REACH: usize = 2;
const FALL_DISCHARGE_RATIO: f32 = 2.0;
/// Two waterfalls are more than this many plots apart, so that there is a pool below each.
const FALL_GAP: usize = 2;
/// A waterfall takes the plots of a wide river that are within this many plots of its lip.
const LIP_PLOTS: f32 = 0.55;

/// How far down the network a plot is.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Order {
    rank: Rank,
    along: i64,
}

impl Order {
    /// This many plots along a course.
    pub fn at(course: &Course, along: f32) -> Self {
        Self { rank: course.rank, along: (along * ORDER_UNITS) as i64 }
    }

    pub fn successor(self) -> Self {
        Self { along: self.along + 1, ..self }
    }

    fn is_abreast(self, other: Self) -> bool {
        self.rank == other.rank
            && self.along.abs_diff(other.along) as f32 <= LIP_PLOTS * ORDER_UNITS
    }
}

/// A river's wish for a plot.
#[derive(Clone, Copy)]
pub struct Claim {
    pub order: Order,
    pub channel: Channel,
    /// Whether its course starts here, or enters the grid.
    pub is_source: bool,
}

impl Claim {
    /// A claim that drains nowhere yet, for a plot near a station.
    pub fn new(grid: &CoarseGrid, course: &Course, index: usize, plot: Cell, order: Order) -> Self {
        let (station, ground) = (course.stations[index], grid.ground[plot]);
        let (way, fall_m) = course.descent(index);
        let slope = fall_m / (way.length() * grid.layout.room_m).max(f32::MIN_POSITIVE);
        let mut hydraulics = Hydraulics::new(station.discharge_m3s, slope);
        let is_wide = grid.rules.is_detailed && station.is_wide();
        if is_wide && ground.river_share >= WET_SHARE {
            hydraulics.depth_m = ground.river_depth_m;
            hydraulics.velocity_ms = ground.velocity_ms.length();
        }
        let channel = Channel {
            river: course.river,
            current: None,
            next: None,
            discharge_m3s: station.discharge_m3s,
            hydraulics,
            downstream: bearing(way),
            is_wide,
            is_tidal: false,
            fall_m: None,
        };
        Self { order, channel, is_source: false }
    }
}

/// The highest claim on each plot.
#[derive(Default)]
pub struct Claims {
    pub plots: BTreeMap<Cell, Claim>,
    /// Each plot that a lake may flow out to, with the lake's own.
    pub outlets: BTreeMap<Cell, Cell>,
}

impl Claims {
    pub fn add(&mut self, plot: Cell, claim: Claim) {
        if self.plots.get(&plot).is_none_or(|other| other.order < claim.order) {
            self.plots.insert(plot, claim);
        }
    }

    /// Where two rivers cross between four plots, the lesser joins the greater.
    pub fn uncross(&mut self, grid: &CoarseGrid) {
        let joined = |(&plot, claim): (&Cell, &Claim)| {
            let [a, b] = grid.flanks(plot, grid.bearing(plot, claim.channel.next?))?;
            let crosses = |&(from, to): &(Cell, Cell)| {
                let other = self.plots.get(&from);
                other.is_some_and(|it| it.channel.next == Some(to) && it.order > claim.order)
            };
            Some((plot, [(a, b), (b, a)].into_iter().find(crosses)?.1))
        };
        for (plot, next) in Vec::from_iter(self.plots.iter().filter_map(joined)) {
            self.plots.entry(plot).and_modify(|claim| claim.channel.next = Some(next));
        }
    }

    /// Drops the last plots of each river that met a greater one, or the sea, before its mouth.
    pub fn drop_cut_off_ends(&mut self) {
        let mut inflows: BTreeMap<Cell, usize> = BTreeMap::new();
        let fed = self.plots.values().filter_map(|claim| claim.channel.next);
        let sources = self.plots.iter().filter(|(_, claim)| claim.is_source).map(|it| *it.0);
        for plot in fed.chain(sources).chain(self.outlets.keys().copied()) {
            *inflows.entry(plot).or_default() += 1;
        }
        let only_fed_from_above = |plot: &Cell| {
            let next = self.plots[plot].channel.next?;
            (self.plots.contains_key(&next) && inflows[&next] == 1).then_some(next)
        };
        let remainder = |&head: &Cell| -> Vec<_> {
            std::iter::successors(Some(head), only_fed_from_above).take(LEAST_REMAINDER).collect()
        };
        let remainders = self.plots.keys().filter(|it| !inflows.contains_key(it)).map(remainder);
        let dropped: BTreeSet<_> =
            remainders.filter(|plots| plots.len() < LEAST_REMAINDER).flatten().collect();
        self.plots.retain(|plot, _| !dropped.contains(plot));
    }

    /// Makes the plots rivers.
    pub fn commit(mut self, grid: &mut CoarseGrid) {
        self.mark_waterfalls(grid);
        for (&plot, &Claim { mut channel, .. }) in &self.plots {
            if let Some(direction) = channel.next.map(|next| grid.bearing(plot, next)) {
                grid.river_links.join(plot, direction);
                channel.current = Some(heading(direction));
            }
            if let Some(&lake) = self.outlets.get(&plot) {
                grid.river_links.join(plot, grid.bearing(plot, lake));
            }
            grid.plots[plot] = Plot::River;
            grid.channels.insert(plot, channel);
        }
    }

    /// Puts each waterfall in the nearest plot of its river, and in those abreast of that.
    fn mark_waterfalls(&mut self, grid: &CoarseGrid) {
        let mut heights_m: BTreeMap<Cell, f32> = BTreeMap::new();
        for (&found, fall) in &grid.falls {
            let is_its_river = |plot: &Cell| {
                self.plots.get(plot).is_some_and(|Claim { channel, .. }| {
                    let ratio = channel.discharge_m3s / fall.discharge_m3s;
                    let is_alike = ratio.max(1.0 / ratio) < FALL_DISCHARGE_RATIO;
                    is_alike && channel.next.is_some() && !channel.is_tidal
                })
            };
            let near = grid.layout.around(found, FALL_REACH).filter(is_its_river);
            if let Some(plot) = near.min_by_key(|&it| grid.layout.distance(it, found).to_bits()) {
                let height_m = heights_m.entry(plot).or_default();
                *height_m = height_m.max(fall.height_m);
            }
        }
        for lip in local_best(&grid.layout, &heights_m, FALL_GAP) {
            let Claim { order, channel, .. } = self.plots[&lip];
            let width = channel.hydraulics.width_m / grid.layout.room_m;
            for plot in grid.layout.around(lip, if channel.is_wide { width as usize } else { 0 }) {
                if let Some(claim) = self.plots.get_mut(&plot)
                    && claim.order.is_abreast(order)
                    && claim.channel.next.is_some()
                {
                    claim.channel.fall_m = Some(heights_m[&lip]);
                }
            }
        }
    }
}

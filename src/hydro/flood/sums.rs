//! Adds up the grid by basin and by depression, on all threads at once.

use std::{
    ops::{Add, Range},
    sync::atomic::{AtomicI64, Ordering::Relaxed},
};

use rayon::prelude::*;

use super::ladder::{Foot, Ladder};
use crate::{
    grid::Raster,
    hydro::{
        Land,
        basins::{Basins, labels::BasinId},
        supply::{Flow, Supply},
    },
};

const BAND_ROWS: usize = 64;
/// Most rows meet far fewer basins than this, and their numbers are close together.
const TALLIES: usize = 1 << 13;

/// Some cells under water.
#[derive(Clone, Copy, Default)]
pub(super) struct Covered {
    /// The water that it takes to keep them so.
    pub demand: Flow,
    /// As the flow of a millimetre a year on them.
    pub area: Flow,
}

impl Add for Covered {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        Self { demand: self.demand + other.demand, area: self.area + other.area }
    }
}

/// A [`Covered`] that all threads add to.
#[derive(Default)]
struct SharedCovered {
    demand: AtomicI64,
    area: AtomicI64,
}

impl SharedCovered {
    #[inline]
    fn add(&self, more: Covered) {
        self.demand.fetch_add(more.demand, Relaxed);
        self.area.fetch_add(more.area, Relaxed);
    }

    fn total(self) -> Covered {
        Covered { demand: self.demand.into_inner(), area: self.area.into_inner() }
    }
}

/// A cell counts toward the smallest depression that covers it.
pub(super) struct Sums {
    ladder: Ladder,
    by_basin: Vec<Account>,
    by_depression: Vec<SharedCovered>,
}

/// Most cells count toward the foot of their basin's ladder. Those sums are kept by basin, because
/// neighbouring basins are neighbours in memory and their depressions are not.
struct Account {
    foot: Foot,
    yields: AtomicI64,
    under_foot: SharedCovered,
}

/// What one thread has yet to enter in a basin's account.
#[derive(Clone, Copy)]
struct Tally {
    basin: BasinId,
    foot: Foot,
    yields: Flow,
    under_foot: Covered,
}

impl Sums {
    pub fn over(land: &Land, supply: &Supply, basins: &Basins) -> Self {
        let (hierarchy, height) = (&basins.hierarchy, land.size().height());
        let (ladder, by_depression) = rayon::join(
            || Ladder::new(hierarchy, !supply.has_losses),
            || hierarchy.depressions.iter().map(|_| SharedCovered::default()).collect(),
        );
        let account = |basin| Account {
            foot: ladder.foot(hierarchy.hollow(BasinId(basin))),
            yields: AtomicI64::new(0),
            under_foot: SharedCovered::default(),
        };
        let by_basin =
            (0..basins.pit.len() as u32).into_par_iter().with_min_len(4096).map(account).collect();
        let sums = Self { ladder, by_basin, by_depression };
        (0..height).into_par_iter().step_by(BAND_ROWS).for_each(|y| {
            sums.add_rows(land, supply, &basins.label, y..(y + BAND_ROWS).min(height));
        });
        sums
    }

    /// By basin, what it yields as dry land; and by depression, what it covers and its halves do not.
    pub fn into_totals(self) -> (Vec<Flow>, Vec<Covered>) {
        let mut covered: Vec<_> =
            self.by_depression.into_iter().map(SharedCovered::total).collect();
        let mut yields = Vec::with_capacity(self.by_basin.len());
        for account in self.by_basin {
            yields.push(account.yields.into_inner());
            let foot = account.foot.depression.index();
            covered[foot] = covered[foot] + account.under_foot.total();
        }
        (yields, covered)
    }

    fn add_rows(&self, land: &Land, supply: &Supply, label: &Raster<BasinId>, rows: Range<usize>) {
        let open = |basin: BasinId| {
            let foot = self.by_basin[basin.index()].foot;
            Tally { basin, foot, yields: 0, under_foot: Covered::default() }
        };
        let mask = TALLIES.min(self.by_basin.len().next_power_of_two()) - 1;
        let mut tallies = vec![open(BasinId::OUTSIDE); mask + 1];
        for y in rows {
            let flow_of = supply.flow_in_row(y);
            let (area, cells) = (flow_of(1.0), label.row(y).iter().zip(land.height_m.row(y)));
            for ((&basin, &height_m), [land_mm, lake_mm]) in cells.zip(supply.row_mm(y)) {
                if basin == BasinId::OUTSIDE {
                    continue;
                }
                let tally = &mut tallies[basin.index() & mask];
                if tally.basin != basin {
                    self.enter(&std::mem::replace(tally, open(basin)));
                }
                let (foot, demand) = (tally.foot, flow_of(land_mm) - flow_of(lake_mm));
                // A product, because a branch would be a coin toss.
                let is_under = Flow::from(height_m < foot.spill_m);
                tally.yields += flow_of(land_mm);
                tally.under_foot =
                    tally.under_foot + Covered { demand: is_under * demand, area: is_under * area };
                if supply.has_losses && (foot.spill_m..foot.brim_m).contains(&height_m) {
                    let id = self.ladder.first_to_cover(foot.depression, height_m);
                    self.by_depression[id.index()].add(Covered { demand, area });
                }
            }
        }
        tallies.iter().for_each(|tally| self.enter(tally));
    }

    #[inline]
    fn enter(&self, tally: &Tally) {
        if tally.basin != BasinId::OUTSIDE {
            let account = &self.by_basin[tally.basin.index()];
            account.yields.fetch_add(tally.yields, Relaxed);
            account.under_foot.add(tally.under_foot);
        }
    }
}

//! Adds up the grid by basin and by depression, on all threads at once.

use std::{
    ops::{Add, Range},
    sync::atomic::{AtomicI64, Ordering::Relaxed},
};

use super::ancestors::{Ancestors, Base};
use crate::{
    grid::{Raster, parallel},
    hydro::{
        Land,
        basins::{Basins, labels::BasinId},
        supply::{Flow, Supply},
    },
};

/// The rows in one parallel task.
const BAND_ROWS: usize = 64;
/// Most rows meet far fewer basins than this, and their numbers are close together.
const CACHED_BASINS: usize = 1 << 13;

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
    ancestors: Ancestors,
    by_basin: Vec<BasinSums>,
    by_depression: Vec<SharedCovered>,
}

/// Most cells count toward the base depression of their basin. Those sums are kept by basin,
/// because neighbouring basins are neighbours in memory and their depressions are not.
struct BasinSums {
    base: Base,
    yields: AtomicI64,
    in_base: SharedCovered,
}

/// What one thread has yet to add to a basin's sums.
#[derive(Clone, Copy)]
struct PartialSums {
    basin: BasinId,
    base: Base,
    yields: Flow,
    in_base: Covered,
}

impl Sums {
    pub fn over(land: &Land, supply: &Supply, basins: &Basins) -> Self {
        let (hierarchy, height) = (&basins.hierarchy, land.size().height());
        let (ancestors, by_depression) = parallel::join(
            || Ancestors::new(hierarchy, !supply.has_losses),
            || hierarchy.depressions.iter().map(|_| SharedCovered::default()).collect(),
        );
        let totals = |basin| BasinSums {
            base: ancestors.base(hierarchy.leaf(BasinId(basin))),
            yields: AtomicI64::new(0),
            in_base: SharedCovered::default(),
        };
        let by_basin = parallel::map(0..basins.pit.len() as u32, totals);
        let sums = Self { ancestors, by_basin, by_depression };
        parallel::for_each((0..height).step_by(BAND_ROWS), |y| {
            sums.add_rows(land, supply, &basins.label, y..(y + BAND_ROWS).min(height));
        });
        sums
    }

    /// By basin, what it yields as dry land; and by depression, what it covers and its children do
    /// not.
    pub fn into_totals(self) -> (Vec<Flow>, Vec<Covered>) {
        let mut covered: Vec<_> =
            self.by_depression.into_iter().map(SharedCovered::total).collect();
        let mut yields = Vec::with_capacity(self.by_basin.len());
        for totals in self.by_basin {
            yields.push(totals.yields.into_inner());
            let base = totals.base.depression.index();
            covered[base] = covered[base] + totals.in_base.total();
        }
        (yields, covered)
    }

    fn add_rows(&self, land: &Land, supply: &Supply, label: &Raster<BasinId>, rows: Range<usize>) {
        let open = |basin: BasinId| {
            let base = self.by_basin[basin.index()].base;
            PartialSums { basin, base, yields: 0, in_base: Covered::default() }
        };
        let mask = CACHED_BASINS.min(self.by_basin.len().next_power_of_two()) - 1;
        let mut partials = vec![open(BasinId::OUTSIDE); mask + 1];
        for y in rows {
            let flow_of = supply.flow_in_row(y);
            let (area, cells) = (flow_of(1.0), label.row(y).iter().zip(land.height_m.row(y)));
            for ((&basin, &height_m), [land_mm, lake_mm]) in cells.zip(supply.row_mm(y)) {
                if basin == BasinId::OUTSIDE {
                    continue;
                }
                let partial = &mut partials[basin.index() & mask];
                if partial.basin != basin {
                    self.flush(&std::mem::replace(partial, open(basin)));
                }
                let (base, demand) = (partial.base, flow_of(land_mm) - flow_of(lake_mm));
                // A product, because a branch would be unpredictable.
                let is_under = Flow::from(height_m < base.spill_m);
                partial.yields += flow_of(land_mm);
                partial.in_base =
                    partial.in_base + Covered { demand: is_under * demand, area: is_under * area };
                if supply.has_losses && (base.spill_m..base.brim_m).contains(&height_m) {
                    let id = self.ancestors.first_to_cover(base.depression, height_m);
                    self.by_depression[id.index()].add(Covered { demand, area });
                }
            }
        }
        partials.iter().for_each(|partial| self.flush(partial));
    }

    #[inline]
    fn flush(&self, partial: &PartialSums) {
        if partial.basin != BasinId::OUTSIDE {
            let totals = &self.by_basin[partial.basin.index()];
            totals.yields.fetch_add(partial.yields, Relaxed);
            totals.in_base.add(partial.in_base);
        }
    }
}

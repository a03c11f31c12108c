//! What each basin yields, and what each depression would cost to keep full.

use std::{
    ops::Range,
    sync::atomic::{AtomicI64, Ordering::Relaxed},
};

use rayon::prelude::*;

use super::ladder::{Foot, Ladder};
use crate::{
    grid::Raster,
    hydro::{
        Land,
        basins::{Basins, hierarchy::DepressionId, labels::BasinId},
        supply::{Flow, Supply},
    },
};

const BAND_ROWS: usize = 64;
/// A row meets far fewer basins than this, and their numbers are close together.
const TALLIES: usize = 1 << 13;
/// The sums over the grid that settling needs.
pub(crate) struct Budget {
    /// By basin: what its cells yield as dry land.
    pub yields: Vec<Flow>,
    /// By depression: the water that it takes to keep it full.
    pub demand: Vec<Flow>,
    /// By depression: whether it is too small for a lake.
    pub silts: Vec<bool>,
}

impl Budget {
    pub(in crate::hydro) fn survey(land: &Land, supply: &Supply, basins: &Basins) -> Self {
        let (hierarchy, height) = (&basins.hierarchy, land.size().height());
        let zeros =
            |count| (0..count).into_par_iter().with_min_len(4096).map(|_| Default::default());
        let count = hierarchy.depressions.len();
        let (ladder, by_depression) =
            rayon::join(|| Ladder::new(hierarchy, !supply.has_losses), || zeros(count).collect());
        let account = |basin| Account {
            foot: ladder.foot(hierarchy.hollow(BasinId(basin))),
            yields: AtomicI64::new(0),
            under_foot: Covered::default(),
        };
        let by_basin =
            (0..basins.pit.len() as u32).into_par_iter().with_min_len(4096).map(account).collect();
        let sums = Sums { ladder, by_basin, by_depression };
        (0..height.div_ceil(BAND_ROWS)).into_par_iter().for_each(|band| {
            sums.add_rows(
                land,
                supply,
                &basins.label,
                band * BAND_ROWS..((band + 1) * BAND_ROWS).min(height),
            );
        });

        let mut covered: Vec<_> = sums.by_depression.into_iter().map(Covered::into_sums).collect();
        let mut yields = Vec::with_capacity(basins.pit.len());
        for account in sums.by_basin {
            yields.push(account.yields.into_inner());
            let ([demand, area], sums) =
                (account.under_foot.into_sums(), &mut covered[account.foot.depression.index()]);
            *sums = [sums[0] + demand, sums[1] + area];
        }
        let (mut demand, mut silts) = (vec![0; count], vec![false; count]);
        for (id, depression) in hierarchy.depressions.iter().enumerate() {
            if let Some([a, b]) = hierarchy.halves(DepressionId(id as u32)) {
                let (a, b) = (a.index(), b.index());
                covered[id] =
                    [0, 1].map(|sum| covered[id][sum] + covered[a][sum] + covered[b][sum]);
                demand[id] = demand[a] + demand[b];
            }
            if depression.is_one_lake() {
                let [gross, area] = covered[id];
                silts[id] = area < supply.min_lake_area && depression.lowest_m > land.sea_level_m;
                demand[id] = if silts[id] { 0 } else { gross };
            }
        }
        Self { yields, demand, silts }
    }
}

/// What all threads add to. A cell counts toward the smallest depression that covers it.
struct Sums {
    ladder: Ladder,
    by_basin: Vec<Account>,
    by_depression: Vec<Covered>,
}

/// Most cells count toward the foot of their basin's ladder. Those sums are kept by basin, because
/// neighbouring basins are neighbours in memory and their depressions are not.
struct Account {
    foot: Foot,
    yields: AtomicI64,
    under_foot: Covered,
}

/// The demand and the area of some cells.
#[derive(Default)]
struct Covered([AtomicI64; 2]);

impl Covered {
    #[inline]
    fn add(&self, demand: Flow, area: Flow) {
        self.0[0].fetch_add(demand, Relaxed);
        self.0[1].fetch_add(area, Relaxed);
    }

    fn into_sums(self) -> [Flow; 2] {
        self.0.map(AtomicI64::into_inner)
    }
}

/// What one thread has yet to enter in a basin's account.
#[derive(Clone, Copy)]
struct Tally {
    basin: BasinId,
    foot: Foot,
    yields: Flow,
    demand: Flow,
    area: Flow,
}

impl Sums {
    fn add_rows(&self, land: &Land, supply: &Supply, label: &Raster<BasinId>, rows: Range<usize>) {
        let open = |basin: BasinId| Tally {
            basin,
            foot: self.by_basin[basin.index()].foot,
            yields: 0,
            demand: 0,
            area: 0,
        };
        let mut tallies =
            vec![open(BasinId::OUTSIDE); TALLIES.min(self.by_basin.len().next_power_of_two())];
        let mask = tallies.len() - 1;
        for y in rows {
            let flow_of = supply.flow_in_row(y);
            let (cell_area, cells) = (flow_of(1.0), label.row(y).iter().zip(land.height_m.row(y)));
            for ((&basin, &height_m), mm) in cells.zip(supply.row_mm(y)) {
                if basin == BasinId::OUTSIDE {
                    continue;
                }
                let tally = &mut tallies[basin.index() & mask];
                if tally.basin != basin {
                    self.enter(&std::mem::replace(tally, open(basin)));
                }
                let (dry, flooded, foot) = (flow_of(mm[0]), flow_of(mm[1]), tally.foot);
                let under_foot = Flow::from(height_m < foot.spill_m);
                tally.yields += dry;
                tally.demand += under_foot * (dry - flooded);
                tally.area += under_foot * cell_area;
                if supply.has_losses && (foot.spill_m..foot.brim_m).contains(&height_m) {
                    let id = self.ladder.first_to_cover(foot.depression, height_m);
                    self.by_depression[id.index()].add(dry - flooded, cell_area);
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
            account.under_foot.add(tally.demand, tally.area);
        }
    }
}

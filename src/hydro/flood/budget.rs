//! What each basin yields, and what each depression would cost to keep full.

use std::{
    hint::select_unpredictable,
    ops::Range,
    sync::atomic::{AtomicI64, Ordering::Relaxed},
};

use rayon::prelude::*;

use super::ladder::{Ladder, Rung};
use crate::hydro::{
    Land,
    basins::{Basins, hierarchy::DepressionId, labels::BasinId},
    supply::{Flow, Supply},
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
        let zeros = |count| {
            (0..count).into_par_iter().with_min_len(4096).map(|_| AtomicI64::new(0)).collect()
        };
        let count = hierarchy.depressions.len();
        let (ladder, (yields, demand, area)) = rayon::join(
            || Ladder::new(hierarchy, !supply.has_losses),
            || (zeros(basins.pit.len()), zeros(count), zeros(count)),
        );
        let sums = Sums { ladder, yields, demand, area };
        (0..height.div_ceil(BAND_ROWS)).into_par_iter().for_each(|band| {
            sums.add_rows(
                land,
                supply,
                basins,
                band * BAND_ROWS..((band + 1) * BAND_ROWS).min(height),
            );
        });

        let [yields, mut gross, mut area] = [sums.yields, sums.demand, sums.area]
            .map(|sums| sums.into_iter().map(AtomicI64::into_inner).collect::<Vec<_>>());
        let (mut demand, mut silts) = (vec![0; count], vec![false; count]);
        for (id, depression) in hierarchy.depressions.iter().enumerate() {
            if let Some([a, b]) = hierarchy.halves(DepressionId(id as u32)) {
                for sums in [&mut gross, &mut area, &mut demand] {
                    sums[id] += sums[a.index()] + sums[b.index()];
                }
            }
            if depression.is_one_lake() {
                silts[id] =
                    area[id] < supply.min_lake_area && depression.lowest_m > land.sea_level_m;
                demand[id] = if silts[id] { 0 } else { gross[id] };
            }
        }
        Self { yields, demand, silts }
    }
}

/// What all threads add to. A cell counts toward the smallest depression that covers it.
struct Sums {
    ladder: Ladder,
    yields: Vec<AtomicI64>,
    demand: Vec<AtomicI64>,
    area: Vec<AtomicI64>,
}

/// One thread's sums for one basin, and for the first depression that matters to it.
#[derive(Clone, Copy)]
struct Tally {
    basin: BasinId,
    first: DepressionId,
    spill_m: f32,
    brim_m: f32,
    yields: Flow,
    demand: Flow,
    area: Flow,
}

impl Sums {
    fn add_rows(&self, land: &Land, supply: &Supply, basins: &Basins, rows: Range<usize>) {
        let open = |basin: BasinId| {
            let (first, Rung { spill_m, brim_m, .. }) =
                self.ladder.foot(basins.hierarchy.hollow(basin));
            Tally { basin, first, spill_m, brim_m, yields: 0, demand: 0, area: 0 }
        };
        let mut tallies =
            vec![open(BasinId::OUTSIDE); TALLIES.min(basins.pit.len().next_power_of_two())];
        let mask = tallies.len() - 1;
        for y in rows {
            let cell_area = supply.flow_of(1.0, y);
            let cells = basins.label.row(y).iter().zip(land.height_m.row(y));
            for ((&basin, &height_m), mm) in cells.zip(supply.row_mm(y)) {
                if basin == BasinId::OUTSIDE {
                    continue;
                }
                let tally = &mut tallies[basin.index() & mask];
                if tally.basin != basin {
                    self.close(&std::mem::replace(tally, open(basin)));
                }
                let [dry, flooded] = mm.map(|mm| supply.flow_of(mm, y));
                tally.yields += dry;
                tally.demand += select_unpredictable(height_m < tally.spill_m, dry - flooded, 0);
                tally.area += select_unpredictable(height_m < tally.spill_m, cell_area, 0);
                if height_m.max(tally.spill_m) < tally.brim_m && height_m >= tally.spill_m {
                    let id = self.ladder.first_to_cover(tally.first, height_m).index();
                    self.demand[id].fetch_add(dry - flooded, Relaxed);
                    self.area[id].fetch_add(cell_area, Relaxed);
                }
            }
        }
        tallies.iter().for_each(|tally| self.close(tally));
    }

    fn close(&self, tally: &Tally) {
        if tally.basin != BasinId::OUTSIDE {
            self.yields[tally.basin.index()].fetch_add(tally.yields, Relaxed);
            self.demand[tally.first.index()].fetch_add(tally.demand, Relaxed);
            self.area[tally.first.index()].fetch_add(tally.area, Relaxed);
        }
    }
}

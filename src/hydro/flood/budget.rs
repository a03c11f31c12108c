//! What each basin yields, and what each depression would cost to keep full.

use super::sums::Sums;
use crate::hydro::{
    Land,
    basins::{Basins, hierarchy::DepressionId},
    supply::{Flow, Supply},
};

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
        let hierarchy = &basins.hierarchy;
        let (yields, mut covered) = Sums::over(land, supply, basins).into_totals();
        let (mut demand, mut silts) = (vec![0; covered.len()], vec![false; covered.len()]);
        for (id, depression) in hierarchy.depressions.iter().enumerate() {
            for half in hierarchy.halves(DepressionId(id as u32)).into_iter().flatten() {
                covered[id] = covered[id] + covered[half.index()];
                demand[id] += demand[half.index()];
            }
            if depression.is_one_lake() {
                silts[id] = covered[id].area < supply.min_lake_area
                    && depression.lowest_m > land.sea_level_m;
                demand[id] = if silts[id] { 0 } else { covered[id].demand };
            }
        }
        Self { yields, demand, silts }
    }
}

//! What each basin yields, and what each depression would cost to keep full.

use super::sums::Sums;
use crate::hydro::{
    Land,
    basins::{Basins, hierarchy::DepressionId},
    land::HeldLake,
    supply::{Flow, Supply},
};

/// The sums over the grid that settling needs.
pub(crate) struct Budget {
    /// By basin: what its cells yield as dry land, and its inflows.
    pub yields: Vec<Flow>,
    /// By depression: the water that it takes to keep it full.
    pub demand: Vec<Flow>,
    /// By depression: whether it is too small for a lake.
    pub silts: Vec<bool>,
}

impl Budget {
    pub(in crate::hydro) fn of(land: &Land, supply: &Supply, basins: &Basins) -> Self {
        let hierarchy = &basins.hierarchy;
        let (mut yields, mut covered) = Sums::over(land, supply, basins).into_totals();
        supply.inflows.iter().for_each(|&(cell, flow)| yields[basins.label[cell].index()] += flow);
        let (mut demand, mut silts) = (vec![0; covered.len()], vec![false; covered.len()]);
        for (id, depression) in hierarchy.depressions.iter().enumerate() {
            for child in hierarchy.children(DepressionId(id as u32)).into_iter().flatten() {
                covered[id] = covered[id] + covered[child.index()];
                demand[id] += demand[child.index()];
            }
            if depression.is_one_lake() {
                let (lowest_m, spill_m) = (depression.lowest_m, depression.spill.height_m);
                // A held lake has yet to get its bed, and lies just under its level.
                let is_held = |lake: &HeldLake| (lowest_m..=spill_m).contains(&lake.level_m);
                let is_shallow = || {
                    spill_m - lowest_m < land.least_lake_depth_m
                        && !land.held_lakes.iter().any(is_held)
                };
                silts[id] = (covered[id].area < supply.min_lake_area || is_shallow())
                    && land.may_stay_dry(lowest_m, spill_m);
                demand[id] = if silts[id] { 0 } else { covered[id].demand };
            }
        }
        Self { yields, demand, silts }
    }
}

//! Fill, spill and merge on the basin graph: decides which depressions are full and which closed.

use std::ops::Range;

use super::budget::Budget;
use crate::hydro::{
    basins::{
        hierarchy::{DepressionId, Hierarchy, Pass},
        labels::BasinId,
    },
    supply::Flow,
};

/// A depression that holds one sheet of water.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pool {
    pub depression: DepressionId,
    /// All that its basins yield as dry land, and all that spills into them.
    pub supply: Flow,
    /// Where it spills. A closed pool has nowhere.
    pub exit: Option<Pass>,
}

/// Where the water stands. Every basin is in exactly one pool.
pub(crate) struct Pools {
    /// A pool comes after those that spill into it.
    pub all: Vec<Pool>,
}

enum Task {
    /// Decide a depression that may overflow by this pass.
    Fill(DepressionId, Pass),
    /// Decide a depression that has too little water to overflow. `around` is the smallest
    /// enclosing one that is one lake, and `pools` how many there were when it was first seen.
    Hold { id: DepressionId, around: Pool, pools: usize },
}

impl Pools {
    /// Settles the depressions from the top down.
    pub fn new(hierarchy: &Hierarchy, budget: &Budget) -> Self {
        let mut supplies = Supplies::new(hierarchy, &budget.yields);
        let demand = |id: DepressionId| budget.demand[id.index()];
        let mut pools = Vec::new();
        let mut tasks: Vec<_> =
            hierarchy.outermost.iter().map(|&id| Task::Fill(id, hierarchy[id].spill)).collect();
        while let Some(task) = tasks.pop() {
            match task {
                Task::Fill(id, exit) if !hierarchy[id].is_one_lake() => {
                    if let Some([near, far]) = hierarchy.children_by(id, exit.out_of) {
                        tasks.extend([
                            Task::Fill(near, exit),
                            Task::Fill(far, hierarchy[far].spill),
                        ]);
                    }
                }
                Task::Fill(id, exit) => {
                    let supply = supplies.within(&hierarchy[id].ranks);
                    if supply >= demand(id) {
                        pools.push(Pool { depression: id, supply, exit: Some(exit) });
                        supplies.add(hierarchy, exit.into, supply - demand(id));
                    } else {
                        let around = Pool { depression: id, supply, exit: None };
                        tasks.push(Task::Hold { id, around, pools: pools.len() });
                    }
                }
                Task::Hold { id, mut around, pools: mut before } => {
                    let supply = supplies.within(&hierarchy[id].ranks);
                    if supply < demand(id) && hierarchy[id].is_one_lake() {
                        (around, before) =
                            (Pool { depression: id, supply, exit: None }, pools.len());
                    }
                    let lacks = |child: &DepressionId| {
                        supplies.within(&hierarchy[*child].ranks) < demand(*child)
                    };
                    let shared = |[a, b]: [DepressionId; 2]| match [a, b].iter().position(lacks) {
                        _ if supply >= demand(a) + demand(b) => None,
                        Some(0) => Some([a, b]),
                        _ => Some([b, a]),
                    };
                    if let Some([sink, other]) =
                        hierarchy.children(id).filter(|_| supply < demand(id)).and_then(shared)
                    {
                        tasks.push(Task::Hold { id: sink, around, pools: before });
                        tasks.push(Task::Fill(other, hierarchy[other].spill));
                    } else {
                        // Mostly `around` is this depression. But where passes tie, the last child
                        // can overflow though the whole does not: then all the children join.
                        pools.truncate(before);
                        pools.push(around);
                    }
                }
            }
        }
        Self { all: pools }
    }
}

/// The water of each basin by rank, as a Fenwick tree: spills add to single basins, and
/// depressions sum ranges.
struct Supplies(Vec<Flow>);

impl Supplies {
    /// The outside has rank 0, so the other ranks are already the tree's indices.
    fn new(hierarchy: &Hierarchy, yields: &[Flow]) -> Self {
        let mut tree = vec![0; yields.len()];
        for leaf in hierarchy.depressions.iter().filter(|depression| depression.ranks.len() == 1) {
            tree[leaf.ranks.start as usize] = yields[leaf.spill.out_of.index()];
        }
        for at in 1..tree.len() {
            let flow = tree[at];
            if let Some(sum) = tree.get_mut(at + (at & at.wrapping_neg())) {
                *sum = sum.wrapping_add(flow);
            }
        }
        Self(tree)
    }

    /// A spill stays counted where it came from too, so the sums may wrap. A range's never does.
    fn add(&mut self, hierarchy: &Hierarchy, basin: BasinId, flow: Flow) {
        let mut at = hierarchy.rank(basin) as usize;
        while (1..self.0.len()).contains(&at) {
            self.0[at] = self.0[at].wrapping_add(flow);
            at += at & at.wrapping_neg();
        }
    }

    fn within(&self, ranks: &Range<u32>) -> Flow {
        let (mut high, mut low, mut sum) =
            (ranks.end as usize - 1, ranks.start as usize - 1, 0 as Flow);
        while high > low {
            sum = sum.wrapping_add(self.0[high]);
            high &= high - 1;
        }
        while low > high {
            sum = sum.wrapping_sub(self.0[low]);
            low &= low - 1;
        }
        sum
    }
}

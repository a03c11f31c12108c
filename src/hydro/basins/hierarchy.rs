//! The depressions that rising water fills, each holding the two that joined to make it (Barnes,
//! Callaghan and Wickert 2021).

use std::ops::{Index, Range};

use super::labels::BasinId;
use crate::grid::{Cell, Direction};

/// The step by which water leaves a depression.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pass {
    /// The higher of the step's two cells.
    pub height_m: f32,
    pub from: Cell,
    pub direction: Direction,
    pub out_of: BasinId,
    pub into: BasinId,
}

/// A depression's place in the [`Hierarchy`]. Each comes right after all that it holds, so that a
/// walk through one lake stays in one stretch of memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct DepressionId(pub u32);

impl DepressionId {
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A leaf, which is one basin's own depression, or two children that rising water has joined.
#[derive(Clone, Debug)]
pub(crate) struct Depression {
    pub spill: Pass,
    /// The level from which it is one sheet of water: that of its pit, or of the inner pass.
    pub floor_m: f32,
    /// The height of its lowest pit.
    pub lowest_m: f32,
    /// Its basins, as ranks in an order that keeps each depression's together.
    pub ranks: Range<u32>,
}

impl Depression {
    /// Whether it is one lake when full. If not, its children only touch at the spill level.
    pub fn is_one_lake(&self) -> bool {
        self.floor_m < self.spill.height_m
    }
}

/// All depressions.
pub(crate) struct Hierarchy {
    pub depressions: Vec<Depression>,
    /// The depressions that are part of no other. Each spills outside or into an earlier one.
    pub outermost: Vec<DepressionId>,
    /// By basin: its own depression. The entry for the outside means nothing.
    pub(super) leaf: Vec<DepressionId>,
}

impl Hierarchy {
    /// A basin's own depression.
    #[inline]
    pub fn leaf(&self, basin: BasinId) -> DepressionId {
        self.leaf[basin.index()]
    }

    /// A basin's rank.
    #[inline]
    pub fn rank(&self, basin: BasinId) -> u32 {
        self[self.leaf(basin)].ranks.start
    }

    /// The two depressions that joined to make one.
    #[inline]
    pub fn children(&self, id: DepressionId) -> Option<[DepressionId; 2]> {
        (self[id].ranks.len() > 1).then(|| {
            let second = DepressionId(id.0 - 1);
            [DepressionId(id.0 - 2 * self[second].ranks.len() as u32), second]
        })
    }

    /// The two children of a depression: the one that holds `basin`, then the other.
    #[inline]
    pub fn children_by(&self, id: DepressionId, basin: BasinId) -> Option<[DepressionId; 2]> {
        let [a, b] = self.children(id)?;
        Some(std::hint::select_unpredictable(self.leaf(basin).0 <= a.0, [a, b], [b, a]))
    }

    /// Visits each basin of a full depression, with its leaf and the pass by which its water flows
    /// to `exit`. A basin comes after all those that spill into it.
    pub fn drain(
        &self,
        id: DepressionId,
        exit: Pass,
        stack: &mut Vec<(DepressionId, Pass)>,
        mut visit: impl FnMut(&Depression, &Pass),
    ) {
        stack.push((id, exit));
        while let Some((mut id, mut exit)) = stack.pop() {
            while let Some([near, far]) = self.children_by(id, exit.out_of) {
                stack.push((near, exit));
                (id, exit) = (far, self[far].spill);
            }
            visit(&self[id], &exit);
        }
    }
}

impl Index<DepressionId> for Hierarchy {
    type Output = Depression;
    #[inline]
    fn index(&self, id: DepressionId) -> &Depression {
        &self.depressions[id.index()]
    }
}

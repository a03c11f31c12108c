//! Climbs from a basin through the depressions around it, in logarithmic time however deeply they
//! nest. Each rung has one long jump, in Myers's skew-binary pattern.

use crate::hydro::basins::hierarchy::{DepressionId, Hierarchy};

/// A rung for each depression.
pub(super) struct Ladder(Vec<Rung>);

/// Where a climb starts.
#[derive(Clone, Copy)]
pub(super) struct Foot {
    pub depression: DepressionId,
    pub spill_m: f32,
    pub brim_m: f32,
}

#[derive(Clone, Copy)]
struct Rung {
    spill_m: f32,
    /// The spill of the outermost depression.
    brim_m: f32,
    foot: u32,
    parent: u32,
    jump: u32,
}

impl Ladder {
    /// Where `all_fill`, only the outermost lakes matter, and every climb starts there.
    pub fn new(hierarchy: &Hierarchy, all_fill: bool) -> Self {
        let mut rungs: Vec<_> = (hierarchy.depressions.iter().zip(0..))
            .map(|(depression, id)| {
                let spill_m = depression.spill.height_m;
                Rung { spill_m, brim_m: spill_m, foot: id, parent: id, jump: id }
            })
            .collect();
        let mut depth = vec![0_u32; rungs.len()];
        for whole in (0..rungs.len()).rev() {
            let Some(halves) = hierarchy.halves(DepressionId(whole as u32)) else { continue };
            let Rung { brim_m, foot, jump: near, .. } = rungs[whole];
            let far = rungs[near as usize].jump;
            let equal_jumps =
                depth[whole] - depth[near as usize] == depth[near as usize] - depth[far as usize];
            let (parent, jump) = (whole as u32, if equal_jumps { far } else { whole as u32 });
            for half in halves.map(DepressionId::index) {
                let spill_m = rungs[half].spill_m;
                rungs[half] = if all_fill && spill_m < brim_m {
                    Rung { spill_m: brim_m, brim_m, foot, parent, jump }
                } else {
                    Rung { brim_m, parent, jump, ..rungs[half] }
                };
                depth[half] = depth[whole] + 1;
            }
        }
        Self(rungs)
    }

    /// Where a climb from a basin's hollow starts.
    #[inline]
    pub fn foot(&self, hollow: DepressionId) -> Foot {
        let Rung { spill_m, brim_m, foot, .. } = self.0[hollow.index()];
        Foot { depression: DepressionId(foot), spill_m, brim_m }
    }

    /// From `foot` up, the first depression that, when full, covers ground under the brim.
    #[inline]
    pub fn first_to_cover(&self, foot: DepressionId, height_m: f32) -> DepressionId {
        let mut at = foot.0;
        while height_m >= self.0[at as usize].spill_m {
            let Rung { parent, jump, .. } = self.0[at as usize];
            at = if height_m >= self.0[jump as usize].spill_m { jump } else { parent };
        }
        DepressionId(at)
    }
}

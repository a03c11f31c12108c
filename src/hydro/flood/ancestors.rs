//! Searches the ancestors of a basin's depression, in logarithmic time however deeply they
//! nest. Each node has one jump pointer, in Myers's skew-binary pattern.

use crate::hydro::basins::hierarchy::{DepressionId, Hierarchy};

/// A node for each depression.
pub(super) struct Ancestors(Vec<Node>);

/// The innermost depression of a basin that matters, from which a search starts.
#[derive(Clone, Copy)]
pub(super) struct Base {
    pub depression: DepressionId,
    pub spill_m: f32,
    pub brim_m: f32,
}

#[derive(Clone, Copy)]
struct Node {
    spill_m: f32,
    /// The spill of the outermost depression.
    brim_m: f32,
    base: u32,
    parent: u32,
    jump: u32,
}

impl Ancestors {
    /// Where `all_fill`, only the outermost lakes matter, and every search starts there.
    pub fn new(hierarchy: &Hierarchy, all_fill: bool) -> Self {
        let mut nodes: Vec<_> = (hierarchy.depressions.iter().zip(0..))
            .map(|(depression, id)| {
                let spill_m = depression.spill.height_m;
                Node { spill_m, brim_m: spill_m, base: id, parent: id, jump: id }
            })
            .collect();
        let mut depth = vec![0_u32; nodes.len()];
        for id in (0..nodes.len()).rev() {
            let Some(children) = hierarchy.children(DepressionId(id as u32)) else { continue };
            let Node { brim_m, base, jump: near, .. } = nodes[id];
            let far = nodes[near as usize].jump;
            let equal_jumps =
                depth[id] - depth[near as usize] == depth[near as usize] - depth[far as usize];
            let (parent, jump) = (id as u32, if equal_jumps { far } else { id as u32 });
            for child in children.map(DepressionId::index) {
                let spill_m = nodes[child].spill_m;
                nodes[child] = if all_fill && spill_m < brim_m {
                    Node { spill_m: brim_m, brim_m, base, parent, jump }
                } else {
                    Node { brim_m, parent, jump, ..nodes[child] }
                };
                depth[child] = depth[id] + 1;
            }
        }
        Self(nodes)
    }

    /// The base of the basin with this leaf depression.
    #[inline]
    pub fn base(&self, leaf: DepressionId) -> Base {
        let Node { spill_m, brim_m, base, .. } = self.0[leaf.index()];
        Base { depression: DepressionId(base), spill_m, brim_m }
    }

    /// From `base` up, the first depression that, when full, covers ground at this height.
    #[inline]
    pub fn first_to_cover(&self, base: DepressionId, height_m: f32) -> DepressionId {
        let mut at = base.0;
        while height_m >= self.0[at as usize].spill_m {
            let Node { parent, jump, .. } = self.0[at as usize];
            at = if height_m >= self.0[jump as usize].spill_m { jump } else { parent };
        }
        DepressionId(at)
    }
}

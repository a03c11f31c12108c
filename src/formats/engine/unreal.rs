//! The sizes that an Unreal landscape can have: whole components, and one more sample.

/// The sides that Epic recommends for a landscape.
pub const SIDES: [usize; 7] = [127, 253, 505, 1009, 2017, 4033, 8129];
/// The quads a side that a section can have.
const SECTION_QUADS: [usize; 6] = [7, 15, 31, 63, 127, 255];
/// Epic recommends at most 32 × 32 components, since each costs a draw call.
const MOST_COMPONENTS: usize = 32;

/// The square piece that a landscape is built of.
#[derive(Clone, Copy, Debug)]
pub struct Component {
    /// The quads on a section's side.
    pub section_quads: usize,
    /// The sections on its own side, 1 or 2.
    pub sections: usize,
}

impl Component {
    /// The one that Epic gives for each of [`SIDES`].
    pub fn recommended(side: usize) -> Self {
        Self {
            section_quads: if side > 4033 { 127 } else { 63 },
            sections: if side > 505 { 2 } else { 1 },
        }
    }

    pub fn quads(self) -> usize {
        self.section_quads * self.sections
    }
}

/// The smallest tiles of at least the `wanted` samples that add up to a landscape, and its
/// component. Unreal puts tiles side by side, so they share no samples and only their sum matters.
pub fn tiles(
    wanted: [usize; 2],
    counts: [usize; 2],
    most_samples: usize,
) -> Option<([usize; 2], Component)> {
    let fit = |component: Component| {
        let quads = component.quads();
        let side = |axis: usize| {
            let mut sides = (wanted[axis].max(2)..).take(quads);
            sides.find(|side| side * counts[axis] % quads == 1)
        };
        let size = [side(0)?, side(1)?];
        let longer = (size[0] * counts[0]).max(size[1] * counts[1]);
        let components = longer / quads;
        let rank = (components.max(MOST_COMPONENTS), size[0] * size[1], components);
        (longer <= most_samples).then_some((rank, (size, component)))
    };
    let components = [1, 2].into_iter().flat_map(|sections| {
        SECTION_QUADS.map(|section_quads| Component { section_quads, sections })
    });
    Some(components.filter_map(fit).min_by_key(|&(rank, _)| rank)?.1)
}

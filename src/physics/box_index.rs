//! Finds the boxes that meet a given one, without looking at all the others.

use rstar::{
    AABB, RTree,
    primitives::{GeomWithData, Rectangle},
};
use smallvec::SmallVec;

use super::Bounds;

/// A list of boxes that do not move.
#[derive(Clone, Debug, Default)]
pub struct BoxIndex(RTree<GeomWithData<Rectangle<[f32; 2]>, usize>>);

impl BoxIndex {
    pub fn new(boxes: impl IntoIterator<Item = Bounds>) -> Self {
        let entry = |(place, bounds)| GeomWithData::new(envelope(bounds).into(), place);
        Self(RTree::bulk_load(boxes.into_iter().enumerate().map(entry).collect()))
    }

    /// The places in the list of the boxes that overlap or touch this one. They are in rising order,
    /// so that sums over them do not depend on the tree.
    pub fn meeting(&self, bounds: Bounds) -> SmallVec<[usize; 32]> {
        let found = self.0.locate_in_envelope_intersecting(envelope(bounds));
        let mut places: SmallVec<[usize; 32]> = found.map(|entry| entry.data).collect();
        places.sort_unstable();
        places
    }
}

fn envelope(bounds: Bounds) -> AABB<[f32; 2]> {
    AABB::from_corners(bounds.min.into(), bounds.max.into())
}

//! What maps, engines and scenes read from the rivers' layers: sections, falls, foam and currents.

pub mod falls;
pub mod foam;
pub mod section;

use std::borrow::Cow;

use super::World;
use crate::{
    grid::{Cell, Point},
    hydro::{Cover, Current, Lake, LakeKind, Water},
};

/// Whether a cell is part of a river that has its bed in the layers.
#[inline]
pub fn is_wide_river(water: &Water, cell: Cell) -> bool {
    water.is_submerged(cell) && !matches!(water.cover[cell], Cover::Lake | Cover::Sea)
}

/// The current in the world's open water. A world that has no wide river stores none, so that of
/// its lakes is solved now.
pub fn current(world: &World) -> Option<Cow<'_, Current>> {
    let solved = || Cow::Owned(Current::of(&world.frame, &world.water, &world.lakes));
    let flows = |lake: &Lake| lake.kind != LakeKind::SaltPan;
    let is_needed =
        || world.lakes.iter().any(flows) || world.water.cover.values().contains(&Cover::RiverSide);
    world.current.as_ref().map(Cow::Borrowed).or_else(|| is_needed().then(solved))
}

impl Current {
    /// The velocity between cell centres, east and south. It is 0 beside no-data.
    #[inline]
    pub(crate) fn velocity_ms(&self, at: Point) -> Point {
        let velocity_ms = Point::new(self.east_ms.sample(at), -self.north_ms.sample(at));
        if velocity_ms.x.is_nan() { Point::default() } else { velocity_ms }
    }
}

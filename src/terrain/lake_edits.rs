//! Removes and moves the lakes that the seed made. This is done to the finished land, so it changes
//! nothing beyond their shores.

use super::{EditError, Feature, Placed, PlacedLake, plan::share_of};
use crate::grid::{Joined, Patch, Raster, patches};

/// A position picks the nearest lake within this share of the map's longer side.
const NEAR: f32 = 0.012;

/// The hollows that hold lakes: where the land lies under the surface of land and lakes.
pub(super) struct Hollows<'a> {
    patches: Vec<Patch>,
    level_m: &'a Raster<f32>,
}

impl<'a> Hollows<'a> {
    pub fn new(height_m: &Raster<f32>, level_m: &'a Raster<f32>) -> Self {
        let is_under = height_m.zip_map(level_m, |bed_m, level_m| bed_m < level_m);
        Self { patches: patches(&is_under, Joined::ByCornersToo), level_m }
    }

    fn at(&self, position: &[f64; 2]) -> Option<&Patch> {
        let size = self.level_m.size();
        let point = size.at_share(share_of(position));
        let distance = |patch: &Patch| {
            patch.cells().map(|cell| (size.centre(cell) - point).length()).fold(f32::MAX, f32::min)
        };
        let near = self.patches.iter().map(|patch| (distance(patch), patch));
        let near = near.filter(|it| it.0 <= (NEAR * size.longer_side() as f32).max(2.0));
        near.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, patch)| patch)
    }

    /// For each lake that is moved, one of the same area at its new place.
    pub fn moved(&self, placed: &Placed, cell_km2: f32) -> Vec<PlacedLake> {
        let lakes = placed.moves(Feature::Lake).filter_map(|(_, it)| {
            let area_km2 = self.at(&it.at)?.count() as f32 * cell_km2;
            Some(PlacedLake { at: it.to, width_km: Some(area_km2.sqrt().into()), name: None })
        });
        lakes.collect()
    }

    /// Silts up each lake that is removed or moved. Returns the first that is not there.
    pub fn fill(&self, height_m: &mut Raster<f32>, placed: &Placed) -> Option<EditError> {
        let mut missing = None;
        for (key, at) in placed.vacated(Feature::Lake) {
            match self.at(at) {
                Some(lake) => lake.cells().for_each(|cell| height_m[cell] = self.level_m[cell]),
                None => _ = missing.get_or_insert(EditError::nothing_at(key, Feature::Lake)),
            }
        }
        missing
    }
}

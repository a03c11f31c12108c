//! How mountainous a place looks at a map's scale.

use crate::{
    grid::{Point, smoothstep},
    render::world::{backdrop::Backdrop, scale::Quantiles},
    world::World,
};

/// A place is compared with a ring of this many pens around it, or of this many cells if larger.
const RING_PENS: f32 = 12.0;
const LEAST_RING_CELLS: f32 = 1.5;
/// How much its rise over the ring's mean counts beside that over its lowest point. It favours
/// crests over even slopes, and leaves valleys open.
const CREST_WEIGHT: f32 = 1.0;
/// This quantile of the world's rises is that of its grandest mountains.
const GRAND_QUANTILE: f32 = 0.985;
/// The share of the rank that comes from height, so that the highest mountains are the largest.
const HEIGHT_WEIGHT: f32 = 0.45;
/// Height counts in full from this share of the grandest rise, and by this share on level
/// ground, so that only the highest plateaus have hills.
const HEIGHT_COUNTS_FROM: f32 = 0.5;
const LEVEL_HEIGHT_SHARE: f32 = 0.5;
/// Land with less relief than this has no mountains of the full size.
const ALPINE_RELIEF_M: f32 = 2400.0;

/// It is decided for the whole world, so that a crop of a plain does not turn into mountains.
pub struct Ruggedness<'w> {
    world: &'w World,
    ring: [Point; 8],
    grand_m: f32,
    land_m: [f32; 2],
}

impl<'w> Ruggedness<'w> {
    pub fn new(&Backdrop { world, viewport, ref relief, .. }: &Backdrop<'w>) -> Self {
        let [across, down] =
            viewport.cell_px.map(|px| (RING_PENS * viewport.pen_px / px).max(LEAST_RING_CELLS));
        let ring = std::array::from_fn(|index| {
            let way = Point::heading(index as f32 / 8.0);
            Point::new(way.x * across, way.y * down)
        });
        let mut ruggedness = Self { world, ring, grand_m: 0.0, land_m: relief.land_m };
        let size = world.frame.size();
        let rises = Quantiles::of_cells(size, |cell| Some(ruggedness.rise_m(size.centre(cell))?.0));
        ruggedness.grand_m = rises.at(GRAND_QUANTILE).max(1.0);
        ruggedness
    }

    /// From 0 on a plain or on water to about 1 on the grandest mountains.
    pub fn at(&self, cells: Point) -> f32 {
        let Some((rise_m, height_m)) = self.rise_m(cells) else { return 0.0 };
        let ([low_m, high_m], rise) = (self.land_m, rise_m / self.grand_m);
        let height = (height_m - low_m) / (high_m - low_m)
            * smoothstep(0.0, HEIGHT_COUNTS_FROM, rise).max(LEVEL_HEIGHT_SHARE);
        let grandeur = ((high_m - low_m) / ALPINE_RELIEF_M).sqrt().min(1.0);
        grandeur * (rise + HEIGHT_WEIGHT * (height - rise))
    }

    /// How far a place on land stands above its surroundings, and its height.
    fn rise_m(&self, cells: Point) -> Option<(f32, f32)> {
        let (water, size) = (&self.world.water, self.world.frame.size());
        let cell = size.cell_at(cells);
        let height_m = water.cover[cell].is_land().then(|| water.surface_m[cell])?;
        let around_m = self.ring.map(|way| {
            let beside_m = water.surface_m[size.cell_at(cells + way)];
            if beside_m.is_nan() { height_m } else { beside_m }
        });
        let lowest_m = around_m.into_iter().fold(height_m, f32::min);
        let mean_m = around_m.into_iter().sum::<f32>() / around_m.len() as f32;
        let crest_m = CREST_WEIGHT * (height_m - mean_m);
        // The dome of an ice sheet is high, but only its crests are mountains.
        Some(match self.world.climate.is_ice_sheet(cell) {
            true => (crest_m, self.land_m[0]),
            false => (height_m - lowest_m + crest_m, height_m),
        })
    }
}

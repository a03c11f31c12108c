//! Hillshading: slopes, their exaggeration, and the light on them.

use multiversion::multiversion;

use super::{
    lattice::{Lattice, Plane, Sample},
    scale::Quantiles,
};
use crate::{
    grid::{Cell, Point, Region},
    hydro::Cover,
    world::World,
};

/// The regional slope is taken on a lattice with this many samples on its longer side.
const BROAD_SIDE: usize = 200;
/// How much the regional slope counts, beside each sample's own slope.
const BROAD_WEIGHT: f32 = 0.8;

/// Toward each light (east, south, up), and its strength: a sun in the north-west, and low
/// lights to either side that model the slopes which the sun only grazes.
const LIGHTS: [([f32; 3], f32); 4] = [
    ([-0.58, -0.58, 0.57], 0.56),
    ([-0.88, 0.24, 0.42], 0.17),
    ([0.15, -0.89, 0.42], 0.17),
    ([0.0, 0.0, 1.0], 0.1),
];

/// The quantile of heights that counts as the top, so that one spike does not stretch the colours.
const HIGHEST_QUANTILE: f32 = 0.999;
/// The quantile of depths that counts as deep sea, so that a trench does not stretch the colours.
const DEEP_QUANTILE: f32 = 0.97;
/// The quantile of slopes that counts as steep land.
const STEEP_QUANTILE: f32 = 0.9;
/// Steep land is taken to have at least this slope, which bounds the exaggeration of a plain.
const LEAST_TYPICAL_SLOPE: f32 = 2e-3;
/// The typical slope is at least this many times the median.
const MEDIAN_SLOPE_FACTOR: f32 = 2.0;
/// Land of this typical slope, or more, is shaded at full contrast.
const FULL_CONTRAST_SLOPE: f32 = 0.5;
/// Below that, contrast follows the slope to this power, so that it falls slowly.
const CONTRAST_EXPONENT: f32 = 0.2;
/// The share of full contrast that even a plain has.
const LEAST_CONTRAST: f32 = 0.6;
/// What the typical slope is exaggerated to at full contrast.
const EXAGGERATED_SLOPE: f32 = 1.25;
/// Sharpening starts at cells of this side, and is at full strength one pixel later.
const SHARPEN_FROM_PX: f32 = 1.2;
/// A slope is lit as if it were about this many times its square root.
const SLOPE_GAIN: f32 = 0.7;
/// Below about this slope the response is linear, so that nearly level ground stays calm.
const SLOPE_KNEE: f32 = 0.05;
/// The share of the darkening that remains once a slope faces away from a light.
const BACK_LIGHT: f32 = 0.4;

/// What is known of the whole world's relief, so that every band and crop is lit alike.
pub struct Relief {
    /// The sea level or else the lowest land, and nearly the highest.
    pub land_m: [f32; 2],
    /// The depth of the deep sea, or 0 if there is none.
    pub deep_m: f32,
    /// The slope of the steeper land, between samples.
    pub steep: f32,
    /// The share of the grid that is land.
    pub land_share: f32,
    /// The metres from one sample to the next.
    spacing_m: Point,
    /// What multiplies a slope, so that plains and ranges, gullies and continents all read.
    exaggeration: f32,
    broad: Lattice,
    broad_slopes: Plane<Point>,
}

impl Relief {
    pub fn new(world: &World, lattice: Lattice) -> Self {
        let (water, size) = (&world.water, world.frame.size());
        let is_land = |cell: Cell| water.cover[cell].is_land();
        let heights =
            Quantiles::of_cells(size, |cell| is_land(cell).then(|| water.surface_m[cell]));
        let depths = Quantiles::of_cells(size, |cell| {
            (water.cover[cell] == Cover::Sea).then(|| water.surface_m[cell] - water.ground_m[cell])
        });
        // One hollow below the sea should not take the colours of the coast away from it.
        let floor_m =
            if depths.share() > 0.0 { world.config.world.sea_level_m as f32 } else { f32::MIN };
        let lowest_m = heights.at(0.0).max(floor_m);
        let broad = Lattice::with_longer_side(size, BROAD_SIDE);
        let mut relief = Self {
            land_m: [lowest_m, heights.at(HIGHEST_QUANTILE).max(lowest_m + 1.0)],
            deep_m: depths.at(DEEP_QUANTILE),
            steep: 0.0,
            land_share: heights.share(),
            spacing_m: spacing_m(world, lattice),
            exaggeration: 1.0,
            broad,
            broad_slopes: smooth_slopes(world, broad),
        };

        let slopes = Quantiles::of(lattice.whole(), |sample| {
            is_land(lattice.cell(sample)).then(|| {
                let own = slope(
                    |sample| lattice.mean(&water.surface_m, sample, |m| m),
                    sample,
                    relief.spacing_m,
                );
                let at = broad.position_on_grid(lattice.centre(sample));
                (own + relief.broad_slopes.interpolate(at) * BROAD_WEIGHT).length()
            })
        });
        // Where all the land is about as steep, half of it would otherwise lie in deep shadow.
        let typical = slopes
            .at(STEEP_QUANTILE)
            .max(MEDIAN_SLOPE_FACTOR * slopes.at(0.5))
            .max(LEAST_TYPICAL_SLOPE);
        // Gentle land is exaggerated more than steep land, but still looks gentler.
        let contrast =
            libm::powf(typical / FULL_CONTRAST_SLOPE, CONTRAST_EXPONENT).clamp(LEAST_CONTRAST, 1.0);
        relief.steep =
            slopes.at(STEEP_QUANTILE).max(LEAST_TYPICAL_SLOPE) / (1.0 + 0.5 * BROAD_WEIGHT);
        relief.exaggeration = EXAGGERATED_SLOPE * contrast / typical;
        relief
    }

    /// The exaggerated rise eastward and southward at each sample of a window.
    pub fn slopes(&self, heights_m: &Plane<f32>, window: Region) -> Plane<Point> {
        let [east, south] =
            [self.spacing_m.x, self.spacing_m.y].map(|apart_m| 0.5 * self.exaggeration / apart_m);
        Plane::from_rows(window, &|y, row| {
            let [north_m, south_m, west_m, east_m] = [(0, -1), (0, 1), (-1, 0), (1, 0)]
                .map(|(dx, dy)| &heights_m.row_from(window.x + dx, y + dy)[..row.len()]);
            for (x, out) in row.iter_mut().enumerate() {
                *out =
                    Point::new((east_m[x] - west_m[x]) * east, (south_m[x] - north_m[x]) * south);
            }
            for (out, x) in row.iter_mut().zip(window.columns()) {
                if (out.x + out.y).is_nan() {
                    *out = slope(|it| heights_m[it], (x, y), self.spacing_m) * self.exaggeration;
                }
            }
        })
    }

    /// The same with the regional slope added, which makes a range read as one mass. Level ground
    /// stays level.
    pub fn land_slopes(
        &self,
        heights_m: &Plane<f32>,
        lattice: Lattice,
        window: Region,
    ) -> Plane<Point> {
        let (own, broad) = (
            self.slopes(heights_m, window),
            self.broad.enlarged(&self.broad_slopes, lattice, window),
        );
        Plane::from_rows(window, &|y, row| {
            for (out, (&own, &broad)) in row.iter_mut().zip(own.row(y).iter().zip(broad.row(y))) {
                *out = own
                    + broad
                        * (BROAD_WEIGHT * self.exaggeration * f32::from(own != Point::default()));
            }
        })
    }
}

/// Heights with their finest shapes made bolder, if cells are so large that those would look soft.
/// It loses the rim.
pub fn sharpened(heights_m: &Plane<f32>, cell_px: f32) -> Option<Plane<f32>> {
    let strength = (cell_px - SHARPEN_FROM_PX).min(1.0);
    let blurred_m = (strength > 0.0).then(|| heights_m.blurred())?;
    Some(Plane::from_fn(blurred_m.window(), |sample| match heights_m[sample] - blurred_m[sample] {
        detail_m if detail_m.is_nan() => heights_m[sample],
        detail_m => heights_m[sample] + strength * detail_m,
    }))
}

fn smooth_slopes(world: &World, lattice: Lattice) -> Plane<Point> {
    let heights_m = lattice.heights(&world.water.surface_m, lattice.whole().grown(3));
    let spacing_m = spacing_m(world, lattice);
    let slope_at = |sample| slope(|sample| heights_m[sample], sample, spacing_m);
    Plane::from_fn(lattice.whole().grown(2), slope_at).blurred().blurred()
}

fn spacing_m(world: &World, lattice: Lattice) -> Point {
    let [width, height] = world.frame.cell_size_m().map(|metres| metres as f32);
    Point::new(width * lattice.step[0] as f32, height * lattice.step[1] as f32)
}

/// The rise per metre eastward and southward. Beside no-data it looks one way only.
#[inline]
pub fn slope(height_m: impl Fn(Sample) -> f32, (x, y): Sample, spacing_m: Point) -> Point {
    let rise = |before: Sample, after: Sample| {
        let (before, after) = (height_m(before), height_m(after));
        if !(after - before).is_nan() {
            return 0.5 * (after - before);
        }
        let here = height_m((x, y));
        [after - here, here - before].into_iter().find(|rise| !rise.is_nan()).unwrap_or(0.0)
    };
    Point::new(
        rise((x - 1, y), (x + 1, y)) / spacing_m.x,
        rise((x, y - 1), (x, y + 1)) / spacing_m.y,
    )
}

/// The light on each exaggerated slope: 0 on the level, toward -1 in shadow, and above 0 in sun.
#[multiversion(targets("x86_64+avx2"))]
pub fn hillshade(slopes: &[Point], lights: &mut [f32]) {
    for (light, &slope) in lights.iter_mut().zip(slopes) {
        *light = light_on(slope);
    }
}

#[inline(always)]
fn light_on(slope: Point) -> f32 {
    // Flattening the steep and steepening the gentle shows the plains, and keeps crests sharp
    // however far the picture is enlarged.
    let slope = slope * (SLOPE_GAIN / (slope.length() + SLOPE_KNEE).sqrt());
    let (mut lit, mut level) = (0.0, 0.0);
    for ([east, south, up], strength) in LIGHTS {
        // A slope that faces away from a light still has shape, as if lit by the sky.
        let facing = up - slope.x * east - slope.y * south;
        lit += strength * facing.max(BACK_LIGHT * facing);
        level += strength * up;
    }
    lit / (level * (1.0 + slope.dot(slope)).sqrt()) - 1.0
}

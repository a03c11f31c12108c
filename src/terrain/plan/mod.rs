//! The plan of a landscape: where land is, and how fast it rises.
//!
//! It is drawn on one small grid whatever the size of the world, so a preview shows the same land.

mod outline;
mod ranges;
pub(super) mod rivers;

use super::{
    Paint, Recipe, Shape, Sketch,
    curves::{Linear, Ramp},
};
use crate::{
    grid::{Frame, Point, Raster, Size, clearance, noise::Spectrum},
    seed::Seed,
};

/// The cells along the plan's longer side.
pub(super) const SIDE: usize = 256;
/// The middle of the map, as shares of its width and height.
pub(super) const MIDDLE: Point = Point::new(0.5, 0.5);

/// From 0 on a plain to 1 in hills, the steepness: the slope of a valley that drains 1 km².
const LOWLAND_STEEPNESS: Linear = Linear(0.0055, 0.042);
/// That suits a map of this side and relief. It would leave a small map level and pile a large one
/// sky-high, so it is scaled by this power of the side, and lowered for less relief.
const REFERENCE_SIDE_KM: f32 = 400.0;
const REFERENCE_RELIEF_M: f32 = 3600.0;
const SIDE_EXPONENT: f32 = 0.3;
/// An inland map's lowest ground is at this share of its peak, as on a continent's high plains.
const INLAND_BASE_SHARE: f64 = 0.11;
/// With less uplift than this a map has only hills, which are not stretched to `peak_m`.
const LEAST_MOUNTAIN_UPLIFT: f32 = 0.3;

/// Hills stand where this noise is high, after a shift by the amount of hills. Noise has its
/// frequency in waves a side. Painted hills take rounds of blur instead, which hide the brush.
const HILL_NOISE: Spectrum = Spectrum::new(4.0, 3, 0.55);
const HILL_SHIFT: Linear = Linear(-0.7, 1.4);
const HILLS: Ramp = Ramp(0.0, 0.75);
const PAINTED_HILL_BLUR: usize = 10;
/// Finer noise makes swells, and by those the factor on the steepness, so that lowland rolls.
const SWELL_NOISE: Spectrum = Spectrum::new(11.0, 3, 0.6);
const SWELLS: Ramp = Ramp(-0.7, 0.8);
const SWELL_STEEPNESS: Linear = Linear(0.35, 1.3);

/// Plateaus stand where this noise is high, after a shift by their amount. They fade out with the
/// last of that amount, and under the uplift of mountains.
const PLATEAU_NOISE: Spectrum = Spectrum::new(2.6, 3, 0.45);
const PLATEAU_SHIFT: Linear = Linear(-0.9, 1.3);
const PLATEAUS: Ramp = Ramp(0.0, 0.4);
const PLATEAU_AMOUNT: Ramp = Ramp(0.0, 0.1);
const PLATEAU_UPLIFT: Ramp = Ramp(0.3, 0.05);
/// Toward a plateau's heart this steepness is added, which gives its canyons their walls.
const CANYONS: Ramp = Ramp(0.3, 0.7);
const CANYON_STEEPNESS: f32 = 0.2;
/// Toward that heart, the caprock's height as a share of the relief, and what a swell adds. Off the
/// plateau it is lifted by this many reliefs, out of reach.
const CAPROCK_SHARE: Linear = Linear(0.12, 0.09);
const CAPROCK_SWELL_SHARE: f32 = 0.02;
const OFF_PLATEAU: Ramp = Ramp(0.3, 0.0);
const CAPROCK_LIFT: f32 = 4.0;

/// By distance in plan cells from a placed river or lake, how freely other landforms may form.
const FREEDOM: Ramp = Ramp(6.0, 24.0);

/// Where land is and how fast it rises: the input of [`erode`](super::erode).
#[derive(Clone)]
pub struct Plan {
    frame: Frame,
    pub(super) seed: Seed,
    pub(super) grid: PlanGrid,
    pub(super) shape: Shape,
    /// Whether the outline comes from a sketch.
    pub(super) is_painted: bool,
    /// How far ice has reshaped the valleys, from 0 to 1.
    pub(super) glaciers: f32,
    /// Above 0 on land. Below, water has arrived: at the sea, a basin's floor or a valley's end.
    pub(super) land: Raster<f32>,
    /// The steepness of plains and hills.
    pub(super) lowland: Raster<f32>,
    /// The uplift of mountains, up to about 1. Erosion finds the steepness that gives `peak_m`.
    pub(super) mountains: Raster<f32>,
    /// The height at which hard rock caps the land. Far from a plateau it is out of reach.
    pub(super) caprock_m: Raster<f32>,
    /// The height of the highest peak over the lowest ground, if there are mountains.
    pub(super) relief_m: Option<f32>,
    /// The height of the lowest ground.
    pub(super) base_m: f32,
    /// The valley of each placed river, from source to sea, as shares of the map.
    pub(super) rivers: Vec<Vec<Point>>,
    /// 0 along placed rivers and around placed lakes, which other landforms must spare; 1 far off.
    pub(super) free: Raster<f32>,
}

/// The plan's grid. Its positions count from the middle of the map, whose longer side is 1.
#[derive(Clone, Copy)]
pub(super) struct PlanGrid {
    pub size: Size,
    /// The map's width and height.
    pub extent: Point,
    /// The length of its longer side.
    pub side_km: f32,
}

impl PlanGrid {
    fn new(frame: &Frame) -> Self {
        let (size, [width_m, height_m]) = (frame.size(), frame.extent_m());
        let side_m = width_m.max(height_m);
        let extent = Point::new((width_m / side_m) as f32, (height_m / side_m) as f32);
        Self { size: size.with_longer_side(SIDE), extent, side_km: (side_m / 1000.0) as f32 }
    }

    /// The position at these shares of the width and height.
    pub fn position(self, share: Point) -> Point {
        Point::new((share.x - 0.5) * self.extent.x, (share.y - 0.5) * self.extent.y)
    }

    pub fn share(self, position: Point) -> Point {
        Point::new(position.x / self.extent.x + 0.5, position.y / self.extent.y + 0.5)
    }

    pub fn field(self, value_at: impl Fn(Point) -> f32 + Sync) -> Raster<f32> {
        Raster::from_fn(self.size, |x, y| value_at(self.position(self.size.share(x, y))))
    }

    /// A field that has no fine detail, computed at a quarter of the resolution.
    pub fn broad_field(self, value_at: impl Fn(Point) -> f32 + Sync) -> Raster<f32> {
        Self { size: self.size.with_longer_side(SIDE / 4), ..self }
            .field(value_at)
            .resampled(self.size)
    }

    /// Where a sketch has this paint or a higher one, from 0 to 1.
    fn painted(self, sketch: &Sketch, least: Paint, blur: usize) -> Raster<f32> {
        sketch.map(|paint| f32::from(paint >= least)).resampled(self.size).blurred(blur)
    }
}

/// A position in the config, as shares of the map.
pub(super) fn share_of(&[x, y]: &[f64; 2]) -> Point {
    Point::new(x as f32, y as f32)
}

impl Plan {
    /// The frame of the land that it plans.
    pub fn frame(&self) -> &Frame {
        &self.frame
    }

    /// Plans the land of a recipe. Only the frame's extent shapes it, and not its size.
    pub fn draw(frame: &Frame, recipe: &Recipe) -> Self {
        let (grid, settings) = (PlanGrid::new(frame), recipe.settings);
        let seed = recipe.seed.derive("terrain").nth(settings.shape as u64);
        let all_land = |sketch: &Sketch| !sketch.values().contains(&Paint::Sea);
        let shape = recipe.sketch.map_or(settings.shape, |sketch| {
            if all_land(sketch) { Shape::Inland } else { Shape::Continent }
        });
        let [land, mountains] = outline::draw(grid, shape, recipe, seed);

        let hills = HILL_NOISE.seeded(seed.derive("hills"));
        let hills = match recipe.sketch {
            Some(sketch) => grid.painted(sketch, Paint::Hills, PAINTED_HILL_BLUR),
            None => grid
                .broad_field(|at| HILLS.at(HILL_SHIFT.shift(hills.at(at), settings.hills as f32))),
        };
        let swells = SWELL_NOISE.seeded(seed.derive("swells"));
        let swells = grid.field(|at| SWELLS.at(swells.at(at)));
        let amount = if recipe.sketch.is_some() { 0.0 } else { settings.plateaus as f32 };
        let plateaus = plateaus(grid, amount, &mountains, seed);
        let base_m =
            if shape.has_sea() { 0.0 } else { (INLAND_BASE_SHARE * settings.peak_m) as f32 };
        let relief_m = settings.peak_m as f32 - base_m;
        let scale = libm::powf(REFERENCE_SIDE_KM / grid.side_km, SIDE_EXPONENT)
            * (relief_m / REFERENCE_RELIEF_M).min(1.0);

        let lowland = Raster::from_fn(grid.size, |x, y| {
            let rolling = LOWLAND_STEEPNESS.at(hills[(x, y)]) * SWELL_STEEPNESS.at(swells[(x, y)]);
            scale * (rolling + CANYON_STEEPNESS * CANYONS.at(plateaus[(x, y)]))
        });
        let caprock_m = plateaus.zip_map(&swells, |plateau, swell| {
            let table_m = relief_m * (CAPROCK_SHARE.at(plateau) + CAPROCK_SWELL_SHARE * swell);
            table_m + CAPROCK_LIFT * relief_m * OFF_PLATEAU.at(plateau)
        });
        let has_mountains = (mountains.values().iter().zip(land.values()))
            .any(|(&uplift, &land)| uplift > LEAST_MOUNTAIN_UPLIFT && land > 0.0);
        let rivers = rivers::valleys(grid, &land, &recipe.placed.river, seed);
        let beds = rivers.iter().flat_map(|valley| rivers::cells(valley, grid.size));
        let lakes = recipe.placed.lake.iter().map(|lake| grid.size.at_share(share_of(&lake.at)));
        let mut is_free = Raster::filled(grid.size, true);
        beds.chain(lakes.map(|at| grid.size.cell_at(at))).for_each(|cell| is_free[cell] = false);
        let free = clearance(&is_free).map(|cells| FREEDOM.at(cells));
        Self {
            frame: frame.clone(),
            free,
            seed,
            grid,
            shape,
            is_painted: recipe.sketch.is_some(),
            glaciers: (settings.glaciers * settings.glaciers) as f32,
            land,
            lowland,
            mountains,
            caprock_m,
            relief_m: has_mountains.then_some(relief_m),
            base_m,
            rivers,
        }
    }
}

/// From 0 to 1 on a plateau.
fn plateaus(grid: PlanGrid, amount: f32, mountains: &Raster<f32>, seed: Seed) -> Raster<f32> {
    let noise = PLATEAU_NOISE.seeded(seed.derive("plateaus"));
    let plateau =
        |at| PLATEAUS.at(PLATEAU_SHIFT.shift(noise.at(at), amount)) * PLATEAU_AMOUNT.at(amount);
    grid.broad_field(plateau)
        .zip_map(mountains, |plateau, uplift| plateau * PLATEAU_UPLIFT.at(uplift))
}

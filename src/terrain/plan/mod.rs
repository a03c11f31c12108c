//! The plan of a landscape: where land is, and how fast it rises.
//!
//! It is drawn on one small grid whatever the size of the world, so a preview shows the same land.

mod outline;
mod ranges;
pub(super) mod rivers;

use super::{Paint, Recipe, Shape, Sketch, fractal::Fractal};
use crate::{
    grid::{Frame, Point, Raster, Size, clearance, smoothstep},
    seed::Seed,
};

/// The cells along the plan's longer side.
pub(super) const SIDE: usize = 256;

/// Steepness is the slope of a valley that drains one square kilometre.
const PLAIN_STEEPNESS: f32 = 0.0055;
const HILL_STEEPNESS: f32 = 0.042;

/// Where land is and how fast it rises: the input of [`erode`](super::erode).
#[derive(Clone)]
pub struct Plan {
    frame: Frame,
    pub(super) seed: Seed,
    pub(super) sheet: Sheet,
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
pub(super) struct Sheet {
    pub size: Size,
    /// The map's width and height.
    pub extent: Point,
    /// The length of its longer side.
    pub side_km: f32,
}

impl Sheet {
    fn new(frame: &Frame) -> Self {
        let (size, [cell_width_m, cell_height_m]) = (frame.size(), frame.cell_size_m());
        let (width_m, height_m) =
            (cell_width_m * size.width() as f64, cell_height_m * size.height() as f64);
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
        let (sheet, settings) = (Sheet::new(frame), recipe.settings);
        let seed = recipe.seed.derive("terrain").nth(settings.shape as u64);
        let all_land = |sketch: &Sketch| !sketch.values().contains(&Paint::Sea);
        let shape = recipe.sketch.map_or(settings.shape, |sketch| {
            if all_land(sketch) { Shape::Inland } else { Shape::Continent }
        });
        let (land, mountains) = outline::draw(sheet, shape, recipe, seed);

        let hills = Fractal::new(seed.derive("hills"), 4.0, 3, 0.55);
        let hills = match recipe.sketch {
            Some(sketch) => sheet.painted(sketch, Paint::Hills, 10),
            None => sheet.broad_field(|at| {
                smoothstep(0.0, 0.75, hills.at(at) + 1.4 * settings.hills as f32 - 0.7)
            }),
        };
        let swells = Fractal::new(seed.derive("swells"), 11.0, 3, 0.6);
        let swells = sheet.field(|at| smoothstep(-0.7, 0.8, swells.at(at)));
        let plateaus = plateaus(
            sheet,
            if recipe.sketch.is_some() { 0.0 } else { settings.plateaus as f32 },
            seed,
        );
        let base_m = if shape.has_sea() { 0.0 } else { (0.11 * settings.peak_m) as f32 };
        let relief_m = settings.peak_m as f32 - base_m;
        // Slopes that suit 400 km would leave a small map level and pile a large one sky-high.
        let scale = libm::powf(400.0 / sheet.side_km, 0.3) * (relief_m / 3600.0).min(1.0);

        let plateau = |x, y| plateaus[(x, y)] * smoothstep(0.3, 0.05, mountains[(x, y)]);
        let lowland = Raster::from_fn(sheet.size, |x, y| {
            let rolling = PLAIN_STEEPNESS + HILL_STEEPNESS * hills[(x, y)];
            scale
                * (rolling * (0.35 + 1.3 * swells[(x, y)])
                    + 0.2 * smoothstep(0.3, 0.7, plateau(x, y)))
        });
        let caprock_m = Raster::from_fn(sheet.size, |x, y| {
            let table_m = relief_m * (0.12 + 0.09 * plateau(x, y) + 0.02 * swells[(x, y)]);
            table_m + 4.0 * relief_m * smoothstep(0.3, 0.0, plateau(x, y))
        });
        let has_mountains = (mountains.values().iter().zip(land.values()))
            .any(|(&uplift, &land)| uplift > 0.3 && land > 0.0);
        let rivers = rivers::valleys(sheet, &land, &recipe.placed.river, seed);
        let lakes = recipe
            .placed
            .lake
            .iter()
            .map(|lake| sheet.size.cell_at(sheet.size.at_share(share_of(&lake.at))));
        let mut is_free = Raster::filled(sheet.size, true);
        rivers
            .iter()
            .flat_map(|valley| rivers::cells(valley, sheet.size))
            .chain(lakes)
            .for_each(|cell| is_free[cell] = false);
        let free = clearance(&is_free).map(|cells| smoothstep(6.0, 24.0, cells));
        Self {
            frame: frame.clone(),
            free,
            seed,
            sheet,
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
fn plateaus(sheet: Sheet, amount: f32, seed: Seed) -> Raster<f32> {
    let noise = Fractal::new(seed.derive("plateaus"), 2.6, 3, 0.45);
    sheet.broad_field(|at| {
        smoothstep(0.0, 0.4, noise.at(at) + 1.3 * amount - 0.9) * smoothstep(0.0, 0.1, amount)
    })
}

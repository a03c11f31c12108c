//! The plan of a landscape: where land is, and how fast it rises.
//!
//! It is drawn on one small grid whatever the size of the world, so a preview shows the same land.

mod outline;
mod provinces;
mod ranges;
pub(super) mod rivers;

use super::{
    Character, Conditions, Deformation, Paint, Recipe, Rock, Shape, Sketch,
    curves::{Linear, Ramp},
    volcanoes::{self, Volcano},
};
use crate::{
    grid::{Frame, Point, Raster, Size, clearance},
    seed::Seed,
};
use provinces::Provinces;

/// The cells along the plan's longer side.
pub(super) const SIDE: usize = 256;
/// Rounds of blur that take the creases out of a field that was drawn coarsely.
const BROAD_BLUR: usize = 4;
/// The middle of the map, as shares of its width and height.
pub(super) const MIDDLE: Point = Point::new(0.5, 0.5);

/// An inland map's relief is at most this share of its side. A higher peak lifts the whole map.
const GREATEST_RELIEF_SHARE: f32 = 0.16;
/// An inland map's lowest ground is at this share of its peak, as on a continent's high plains.
const INLAND_BASE_SHARE: f32 = 0.11;
/// With less uplift than this a map has only hills, which are not stretched to `peak_m`.
const LEAST_MOUNTAIN_UPLIFT: f32 = 0.3;

/// With more plateaus than this, one of them has the peak if no mountain does.
const TABLELAND_AMOUNT: f64 = 0.6;
/// By the square of the amount of volcanoes, the share of the relief that ranges reach.
const RANGES_AMONG_VOLCANOES: Linear = Linear(1.0, -0.55);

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
    /// Above 0 on land. Below, water has arrived: at the sea, a basin's floor or a valley's end.
    pub(super) land: Raster<f32>,
    /// What erosion works with. The uplift is that of plains and hills alone.
    pub(super) conditions: Conditions,
    /// The uplift of mountains, up to about 1. Erosion finds the steepness that gives `peak_m`.
    pub(super) mountains: Raster<f32>,
    pub(super) volcanoes: Vec<Volcano>,
    /// The height to which uplift raises the ranges, if there are any.
    pub(super) mountain_relief_m: Option<f32>,
    /// The height of the highest peak over the lowest ground, if there are mountains or volcanoes.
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
            .blurred(BROAD_BLUR)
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
        let (grid, character) =
            (PlanGrid::new(frame), Character::new(recipe.settings, frame, recipe.seed));
        let seed = recipe.seed.derive("terrain").nth(character.shape as u64);
        let all_land = |sketch: &Sketch| !sketch.values().contains(&Paint::Sea);
        let shape = recipe.sketch.map_or(character.shape, |sketch| {
            if all_land(sketch) { Shape::Inland } else { Shape::Continent }
        });
        let character = Character { shape, ..character };
        let peak_m = character.peak_m as f32;
        let base_m = if shape.has_sea() {
            0.0
        } else {
            (INLAND_BASE_SHARE * peak_m).max(peak_m - GREATEST_RELIEF_SHARE * 1000.0 * grid.side_km)
        };
        let (relief_m, strike) = (peak_m - base_m, ranges::strike(shape, seed).0);

        let [mut land, mut mountains] = outline::draw(grid, &character, recipe, seed);
        let lowered = outline::lower_floors(grid, shape, &land, &mut mountains, recipe, seed);
        let amount = character.volcanoes as f32;
        let volcanoes = volcanoes::site(grid, &land, amount, relief_m, strike, seed);
        if shape.has_sea() {
            let of_cones =
                grid.field(|at| volcanoes.iter().map(|it| it.land_at(at)).fold(f32::MIN, f32::max));
            land.update_with(&of_cones, f32::max);
        }
        let has_mountains = (mountains.values().iter().zip(land.values()))
            .any(|(&uplift, &land)| uplift > LEAST_MOUNTAIN_UPLIFT && land > 0.0);
        let deformation =
            Deformation { strike, folding: character.folding as f32, mountains: &mountains };
        let rock = Rock::layered(frame, deformation, seed.derive("rock"));
        let provinces = Provinces {
            grid,
            character,
            recipe,
            mountains: &mountains,
            has_mountains,
            relief_m,
            seed,
        };
        let rivers = rivers::valleys(grid, &land, &recipe.placed.river, seed);
        Self {
            frame: frame.clone(),
            free: freedom(grid, &rivers, recipe),
            seed,
            grid,
            shape,
            is_painted: recipe.sketch.is_some(),
            conditions: provinces.conditions(rock, &lowered),
            land,
            mountains,
            mountain_relief_m: has_mountains
                .then_some(relief_m * RANGES_AMONG_VOLCANOES.at(amount * amount)),
            relief_m: (has_mountains
                || !volcanoes.is_empty()
                || character.plateaus > TABLELAND_AMOUNT && recipe.sketch.is_none())
            .then_some(relief_m),
            volcanoes,
            base_m,
            rivers,
        }
    }
}

/// How freely landforms may form in each cell, from 0 at a placed river or lake to 1.
fn freedom(grid: PlanGrid, rivers: &[Vec<Point>], recipe: &Recipe) -> Raster<f32> {
    let beds = rivers.iter().flat_map(|valley| rivers::cells(valley, grid.size));
    let lakes = recipe.placed.lake.iter().flat_map(|lake| {
        let radius = 0.5 * lake.width_km_on(grid) / grid.side_km * SIDE as f32;
        grid.size.square_around(grid.size.at_share(share_of(&lake.at)), radius)
    });
    let mut is_free = Raster::filled(grid.size, true);
    beds.chain(lakes).for_each(|cell| is_free[cell] = false);
    clearance(&is_free).map(|cells| FREEDOM.at(cells))
}

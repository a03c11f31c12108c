//! The plan of a landscape: where land is, and how fast it rises.
//!
//! It is drawn on one small grid whatever the size of the world, so a preview shows the same land.

mod massifs;
mod mountains;
mod outline;
mod provinces;
mod ranges;
mod rivers;

use super::{
    Character, Conditions, Deformation, EditError, Paint, Placed, Recipe, Rock, Shape, Sketch,
    curves::{Linear, Ramp},
    drawn_coast::DrawnCoast,
    volcanoes::{self, Volcano},
};
use crate::{
    grid::{Frame, Point, Raster, Size, clearance},
    seed::Seed,
};
pub(super) use massifs::Massif;
use mountains::{Mountains, Ranges};
use provinces::Provinces;
use ranges::{Folds, Range};
pub(super) use rivers::Valley;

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

/// By default, how ragged a sketch's coast is made.
const SKETCH_ROUGHNESS: f32 = 0.15;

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
    /// What erosion works with. The uplift is that of plains, hills and massifs alone.
    pub(super) conditions: Conditions,
    /// The uplift of mountains, up to about 1. Erosion finds the steepness that gives `peak_m` for
    /// those that are no massif.
    pub(super) mountains: Raster<f32>,
    pub(super) volcanoes: Vec<Volcano>,
    /// The height to which uplift raises the ranges, if there are any.
    pub(super) mountain_relief_m: Option<f32>,
    /// The height of the highest peak over the lowest ground, if there are mountains or volcanoes.
    pub(super) relief_m: Option<f32>,
    /// The height of the lowest ground.
    pub(super) base_m: f32,
    /// The valley of each placed river, from source to sea.
    pub(super) rivers: Vec<Valley>,
    /// 0 along placed rivers and around placed lakes, which other landforms must spare; 1 far off.
    pub(super) free: Raster<f32>,
    pub(super) authored: Authored,
}

/// What a plan has from its author's sketch and edits.
#[derive(Clone, Default)]
pub(super) struct Authored {
    pub coast: Option<DrawnCoast>,
    pub massifs: Vec<Massif>,
    /// The plan's `mountains` without the massifs, where that may differ.
    pub tuned: Option<Raster<f32>>,
    /// The plan without the edits. Whatever concerns the whole map is tuned on that one.
    pub unedited: Option<Box<Plan>>,
    /// The first edit that cannot be made.
    pub fault: Option<EditError>,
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
        Raster::from_costly_fn(self.size, &|x, y| value_at(self.position(self.size.share(x, y))))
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

    /// The coast of its sketch, if that has a sea.
    pub(super) fn drawn_coast(&self) -> Option<&DrawnCoast> {
        self.authored.coast.as_ref().filter(|coast| coast.has_sea)
    }

    /// Plans the land of a recipe. Only the frame's extent shapes it, and not its size.
    pub fn draw(frame: &Frame, recipe: &Recipe) -> Self {
        let layout = Layout::new(frame, recipe);
        let mut plan = layout.plan(recipe);
        if recipe.placed.changes_uplift() && plan.relief_m.is_some() {
            let unedited = layout.plan(&Recipe { placed: &Placed::default(), ..*recipe });
            plan.authored.unedited = Some(Box::new(unedited));
        }
        plan
    }
}

/// What the seed and the sketch lay out. Edits change none of it, so they change nothing far away.
struct Layout<'a> {
    frame: &'a Frame,
    grid: PlanGrid,
    character: Character,
    seed: Seed,
    coast: Option<DrawnCoast>,
    /// The sketch, if it says where hills and mountains are.
    painting: Option<&'a Sketch>,
    land: Raster<f32>,
    folds: Folds,
    ranges: Vec<Range>,
    /// The greatest uplift of those ranges on land. It is 0 on a sketch, whose ranges are massifs.
    greatest_uplift: f32,
}

impl<'a> Layout<'a> {
    fn new(frame: &'a Frame, recipe: &Recipe<'a>) -> Self {
        let (grid, settings) = (PlanGrid::new(frame), recipe.settings);
        let mut character = Character::new(settings, frame, recipe.seed);
        let seed = recipe.seed.derive("terrain").nth(character.shape as u64);
        let folds = Folds::new(grid, seed);
        let roughness = settings.sketch_roughness.map_or(SKETCH_ROUGHNESS, |it| it as f32);
        let coast = recipe.sketch.map(|sketch| DrawnCoast::new(grid, sketch, roughness, seed));
        let painting = recipe.sketch.filter(|sketch| Paint::shows_relief(sketch));
        let (land, ranges, greatest_uplift) = if let Some(coast) = &coast {
            character.shape = if coast.has_sea { Shape::Continent } else { Shape::Inland };
            let land =
                if coast.has_sea { coast.land(grid.size) } else { outline::inland(grid, seed) };
            // The seed adds high ground only where its author shows none, or asks for it.
            let share = |chosen: Option<f64>| {
                f64::from(
                    painting.is_none() && (chosen.is_some() || recipe.placed.range.is_empty()),
                )
            };
            character.plateaus *= share(settings.plateaus);
            let amount = (character.mountains * share(settings.mountains)) as f32;
            let ranges = Range::random(grid, character.shape, &land, amount, seed);
            (land, ranges, 0.0)
        } else {
            let (land, ranges) = outline::draw(grid, &character, &folds, seed);
            let uplift = outline::fitted(character.shape, folds.uplift(&ranges));
            let on_land = uplift.zip_map(&land, |uplift, land| uplift * f32::from(land > 0.0));
            (land, ranges, on_land.range().map_or(0.0, |(_, most)| most))
        };
        Self { frame, grid, character, seed, coast, painting, land, folds, ranges, greatest_uplift }
    }

    fn plan(&self, recipe: &Recipe) -> Plan {
        let Self { frame, grid, character, seed, painting, .. } = *self;
        let (shape, peak_m) = (character.shape, character.peak_m as f32);
        let base_m = if shape.has_sea() {
            0.0
        } else {
            (INLAND_BASE_SHARE * peak_m).max(peak_m - GREATEST_RELIEF_SHARE * 1000.0 * grid.side_km)
        };
        let (relief_m, strike) = (peak_m - base_m, ranges::strike(shape, seed).0);
        let amount = character.volcanoes as f32;
        let volcanoes = volcanoes::site(grid, &self.land, amount, relief_m, strike, seed);

        let ranges = Ranges { grid, folds: &self.folds, random: &self.ranges, peak_m, seed };
        let Mountains { tuned, drafts, placed, fault } = ranges.edited(recipe);
        let (land, coast) = self.land_under(&placed, &volcanoes, recipe.placed);
        let mut tuned = outline::fitted(shape, tuned);
        let mut lowered = outline::lower_floors(
            grid,
            shape,
            &land,
            &mut tuned,
            self.greatest_uplift,
            recipe,
            seed,
        );
        let mut mountains = tuned.clone();
        drafts.iter().for_each(|draft| mountains.update_with(&draft.uplift, f32::max));
        let (massifs, mut steepness) = massifs::settle(grid, drafts, base_m);
        let drawn_lakes = coast.as_ref().and_then(|coast| coast.lake_nearness(grid.size));
        if let Some(nearness) = &drawn_lakes {
            for field in [&mut lowered, &mut steepness] {
                field.update_with(nearness, |value, near| value * (1.0 - near * near));
            }
        }

        let has_mountains = self.greatest_uplift > LEAST_MOUNTAIN_UPLIFT;
        let is_tableland = !has_mountains && character.plateaus > TABLELAND_AMOUNT;
        let is_volcanic = !volcanoes.is_empty() && recipe.settings.volcanoes.is_some();
        let has_peak = coast.is_none() && (has_mountains || is_tableland || is_volcanic);
        let deformation =
            Deformation { strike, folding: character.folding as f32, mountains: &mountains };
        let rock = Rock::layered(frame, deformation, seed.derive("rock"));
        let provinces = Provinces {
            grid,
            character,
            painting,
            sediment: recipe.settings.sediment as f32,
            mountains: &mountains,
            is_tableland,
            relief_m,
            seed,
        };
        let mut conditions = provinces.conditions(rock, &lowered);
        conditions.uplift.update_with(&steepness, |lowland, massif| lowland + massif);
        let rivers = rivers::valleys(grid, &land, &recipe.placed.river, seed);
        Plan {
            frame: frame.clone(),
            free: freedom(grid, &rivers, drawn_lakes.as_ref(), recipe),
            seed,
            grid,
            shape,
            is_painted: coast.is_some(),
            conditions,
            land,
            mountains,
            mountain_relief_m: has_mountains
                .then_some(relief_m * RANGES_AMONG_VOLCANOES.at(amount * amount)),
            relief_m: has_peak.then_some(relief_m),
            volcanoes,
            base_m,
            rivers,
            authored: Authored { coast, massifs, tuned: Some(tuned), unedited: None, fault },
        }
    }

    /// The `land` and the drawn coast, with what placed features and volcanoes raise from the sea.
    fn land_under(
        &self,
        ranges: &[Range],
        volcanoes: &[Volcano],
        placed: &Placed,
    ) -> (Raster<f32>, Option<DrawnCoast>) {
        let (grid, shape) = (self.grid, self.character.shape);
        let (mut land, mut coast) = (self.land.clone(), self.coast.clone());
        let raised_by = |ranges: &[Range]| outline::raised_by(&self.folds.uplift(ranges));
        if let Some(coast) = &mut coast {
            // A drawn coast gives way only to a crest that lies in the sea.
            let at_sea = ranges.iter().flat_map(|range| range.stretches(&|at| coast.is_sea(at)));
            let at_sea: Vec<_> = at_sea.collect();
            if !at_sea.is_empty() {
                coast.extend(&raised_by(&at_sea));
                land = coast.land(grid.size);
            }
        } else if shape != Shape::Inland {
            if shape == Shape::Continent {
                outline::raise_under_water_features(grid, &mut land, placed);
            }
            land.update_with(&raised_by(ranges), f32::max);
            if shape.has_sea() {
                let of_cones =
                    |at| volcanoes.iter().map(|it| it.land_at(at)).fold(f32::MIN, f32::max);
                land.update_with(&grid.field(of_cones), f32::max);
            }
        }
        (land, coast)
    }
}

/// How freely landforms may form in each cell, from 0 at a placed river or lake to 1.
fn freedom(
    grid: PlanGrid,
    rivers: &[Valley],
    drawn_lakes: Option<&Raster<f32>>,
    recipe: &Recipe,
) -> Raster<f32> {
    let beds = rivers.iter().flat_map(|valley| valley.cells(grid.size));
    let lakes = recipe.placed.lake.iter().flat_map(|lake| {
        let radius = 0.5 * lake.width_km_on(grid) / grid.side_km * SIDE as f32;
        grid.size.square_around(grid.size.at_share(share_of(&lake.at)), radius)
    });
    let mut is_free =
        Raster::from_fn(grid.size, |x, y| drawn_lakes.is_none_or(|it| it[(x, y)] < 1.0));
    beds.chain(lakes).for_each(|cell| is_free[cell] = false);
    clearance(&is_free).map(|cells| FREEDOM.at(cells))
}

//! The shores of the parent's lakes and sea.
//!
//! Each level carries a field whose sign says where the water is. It starts from the parent's cells,
//! and every level moves it a little: inland up the gullies, and out around the spurs. The heights
//! are then made to agree with it, so that no lake finds a new way out, and no sea a new way in.

use super::{
    level::{Level, Tile, around},
    pyramid::seed_of,
};
use crate::{
    grid::{Cell, Point, Raster, Region, noise::ValueNoise, parallel, smoothstep},
    hydro::{Cover, LakeId, LakeKind, Water},
    world::World,
};

/// The share of a parent's cell in the first field that is the mean of the cells around it. It
/// rounds the steps of a shore that crosses the grid at an angle.
const ROUNDING: f32 = 0.55;
/// The field starts this much lower, so that water which touches only at a corner stays joined.
const WET_BIAS: f32 = 0.06;
/// A level moves the shore by about this many of its own cells, in coves of this length.
const ROUGHNESS_CELLS: f32 = 0.4;
const COVE_CELLS: f64 = 2.6;
/// Waves smooth a shore between these lengths.
const SMOOTHED_M: [f32; 2] = [0.5, 14.0];
/// Water never reaches ground where its cells have less than this weight among the four nearest.
const LEAST_WET_WEIGHT: f32 = 0.2;
/// It always covers ground where they have more than this, so that no arm of a lake is cut off.
const MOST_DRY_WEIGHT: f32 = 0.72;
/// Both limits sway inward by up to this weight, or a shore that met one would follow the grid. They
/// do so over these counts of the parent's cells, each with its share.
const SWAY_WEIGHT: f32 = 0.3;
const SWAY_OCTAVES: [(f64, f32); 3] = [(0.9, 0.58), (0.37, 0.3), (0.15, 0.12)];
/// Two cells that touch only at a corner add this many times the product of their weights.
const CORNER_WEIGHT: f32 = 5.6;
/// While the land is refined, a cell of water lies this share as far down as its shores are up.
const MIRRORED_SHARE: f32 = 0.7;
/// A bed falls to the parent's depth over this many of the parent's cells from the shore.
const SHELF_CELLS: f32 = 0.25;
/// A cell's depth is moved this many times as far as the spline would blur it, the other way, but
/// keeps this share.
const BED_SHARPENING: f32 = 1.5;
const LEAST_DEPTH_SHARE: f32 = 0.25;
/// Water that covers the parent's land is shallow. It has its full depth from this weight on.
const OWN_WEIGHT: f32 = 0.6;
/// Below this weight, the land is less and less bound by the water's level.
const BOUND_WEIGHT: f32 = 0.1;
/// The ground leaves the water's edge at a slope between these, both upward and downward.
const SHORE_SLOPES: [f32; 2] = [0.015, 1.3];
/// The least slope holds only up to this height, and down to this depth.
const BEACH_M: f32 = 0.25;
/// Dry ground is at least this far above the water, and a bed this far below.
pub(super) const FREEBOARD_M: f32 = 0.02;

/// Still water of the parent's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Body(u32);

impl Body {
    pub const DRY: Self = Self(0);
    pub const SEA: Self = Self(1);
    const FIRST_LAKE: u32 = 2;

    pub fn lake(self) -> Option<LakeId> {
        self.0.checked_sub(Self::FIRST_LAKE).map(|id| LakeId(id as usize))
    }

    pub fn is_wet(self) -> bool {
        self != Self::DRY
    }
}

/// The field on the parent's cells.
pub(super) fn of_parent(parent: &World, region: Region) -> Raster<f32> {
    let size = parent.frame.size();
    // Past the map's edge, the shore goes straight on.
    let own = Raster::from_fn(region.size(), |x, y| {
        let point = Point::new(region.x as f32 + x as f32, region.y as f32 + y as f32);
        if is_still(parent.water.cover[size.cell_at(point)]) { -0.5 } else { 0.5 }
    });
    own.clone().blurred(1).zip_map(&own, |mean, own| own + ROUNDING * (mean - own) - WET_BIAS)
}

/// The height that a cell of the parent has while the land is refined. Under still water it mirrors
/// the land beside it, so that slopes run on to the shore. The bed is put in last, since a deep one
/// would raise ridges around itself.
pub(super) fn working_height_m(water: &Water, cell: Cell) -> f32 {
    let level_m = water.surface_m[cell];
    if !is_still(water.cover[cell]) {
        return level_m;
    }
    let beside = water.cover.size().neighbours(cell).map(|(_, other)| other);
    let land = beside.filter(|&it| !is_still(water.cover[it]) && water.cover[it] != Cover::Outside);
    let (sum_m, count) = land.fold((0.0, 0.0_f32), |(sum_m, count), it| {
        (sum_m + (water.surface_m[it] - level_m).max(0.0), count + 1.0)
    });
    level_m - MIRRORED_SHARE * sum_m / count.max(1.0)
}

/// The depth of a cell of still water, as a control point for the spline of its bed. A spline blurs,
/// so the depth is sharpened first, and each cell then keeps more nearly its own mean.
fn control_depth_m(water: &Water, cell: Cell) -> f32 {
    if !is_still(water.cover[cell]) {
        return 0.0;
    }
    let depth_m = |cell: Cell| water.surface_m[cell] - water.ground_m[cell];
    // The mean of the spline over a cell weighs it 16, its sides 4 and its corners 1.
    let (mut excess_m, mut weights) = (0.0, 16.0);
    for (direction, other) in water.cover.size().neighbours(cell) {
        if is_still(water.cover[other]) && water.surface_m[other] == water.surface_m[cell] {
            let weight = if direction.is_diagonal() { 1.0 } else { 4.0 };
            excess_m += weight * (depth_m(cell) - depth_m(other));
            weights += weight;
        }
    }
    (depth_m(cell) + BED_SHARPENING * excess_m / weights).max(LEAST_DEPTH_SHARE * depth_m(cell))
}

fn is_still(cover: Cover) -> bool {
    matches!(cover, Cover::Lake | Cover::Sea | Cover::SaltPan)
}

/// The parent's still water, in a region of its cells.
pub(super) struct Shores<'a> {
    parent: &'a World,
    region: Region,
    body: Raster<Body>,
    /// The [`control_depth_m`] of each cell.
    control_depth_m: Raster<f32>,
    /// The level of the closed lake beside each cell, or else the least of all heights.
    closed_level_m: Raster<f32>,
    sway: ValueNoise,
}

/// The still water that is nearest to a point.
#[derive(Clone, Copy, Default)]
struct Nearest {
    body: Body,
    level_m: f32,
    /// Of all still water among the parent's four nearest cells, from 0 to 1.
    plain_weight: f32,
    /// The same, but greater where two of them touch only at a corner.
    weight: f32,
    /// From 0 where the shore is pushed inland, to 1 where it is pushed out.
    sway: f32,
}

impl<'a> Shores<'a> {
    pub fn new(parent: &'a World, region: Region) -> Self {
        let size = parent.frame.size();
        let mut body = region.raster_of(size, Body::DRY, |cell| match parent.water.cover[cell] {
            Cover::Sea => Body::SEA,
            _ => Body::DRY,
        });
        for (id, lake) in parent.lakes.iter().enumerate() {
            let cells = lake.cells.iter().map(|&cell| size.xy(cell));
            for at in cells.map(|(x, y)| (x as i32, y as i32)).filter(|&at| region.contains(at)) {
                body.values_mut()[region.index(at)] = Body(Body::FIRST_LAKE + id as u32);
            }
        }
        let closed_level_m = Raster::from_fn(region.size(), |x, y| {
            let beside = region.size().neighbours(region.size().cell(x, y));
            let lakes = beside.filter_map(|(_, it)| body[it].lake()).map(|id| &parent.lakes[id.0]);
            let closed = lakes.filter(|lake| !matches!(lake.kind, LakeKind::Fresh { .. }));
            closed.map(|lake| lake.level_m).fold(f32::MIN, f32::max)
        });
        let sway = ValueNoise(seed_of(parent).derive("sway"));
        let control_depth_m =
            region.raster_of(size, 0.0, |cell| control_depth_m(&parent.water, cell));
        Self { parent, region, body, control_depth_m, closed_level_m, sway }
    }

    fn on_map(&self, x: i32, y: i32) -> (i32, i32) {
        let size = self.parent.frame.size();
        (x.clamp(0, size.width() as i32 - 1), y.clamp(0, size.height() as i32 - 1))
    }

    fn body_at(&self, x: i32, y: i32) -> Body {
        let on_map = self.on_map(x, y);
        match self.region.contains(on_map) {
            true => self.body.values()[self.region.index(on_map)],
            false => Body::DRY,
        }
    }

    /// At a cell of a level.
    fn nearest(&self, factor: usize, x: i32, y: i32) -> Nearest {
        // In halves of a fine cell, from the middle of the parent's first.
        let straddle = |at: i32| {
            let (halves, span) = (2 * i64::from(at) + 1 - factor as i64, 2 * factor as i64);
            let share = halves.rem_euclid(span) as f32 / span as f32;
            let before = halves.div_euclid(span) as i32;
            [(before, 1.0 - share), (before + 1, share)]
        };
        let (columns, rows) = (straddle(x), straddle(y));
        let (mut best, mut weights) = ((Body::DRY, 0.0), [0.0; 4]);
        for (corner, weight) in weights.iter_mut().enumerate() {
            let ((x, across), (y, down)) = (columns[corner % 2], rows[corner / 2]);
            let body = self.body_at(x, y);
            if body.is_wet() {
                *weight = across * down;
                best = if *weight > best.1 { (body, *weight) } else { best };
            }
        }
        let weight: f32 = weights.iter().sum();
        let corners = match weights {
            [a, 0.0, 0.0, b] | [0.0, a, b, 0.0] => CORNER_WEIGHT * a * b,
            _ => 0.0,
        };
        let lake = best.0.lake().map(|id| &self.parent.lakes[id.0]);
        Nearest {
            body: best.0,
            level_m: lake.map_or(self.parent.config.world.sea_level_m as f32, |it| it.level_m),
            plain_weight: weight,
            weight: weight + corners,
            sway: if weight > 0.0 && weight < 1.0 { self.sway(factor, x, y) } else { 0.5 },
        }
    }

    fn sway(&self, factor: usize, x: i32, y: i32) -> f32 {
        let [x, y] = [x, y].map(|at| (f64::from(at) + 0.5) / factor as f64);
        // Turning by the angle of a 3-4-5 triangle takes the noise off the parent's grid.
        let turned = [0.8 * x - 0.6 * y, 0.6 * x + 0.8 * y];
        let octave = |(cells, share): (f64, f32)| share * self.sway.at(turned.map(|at| at / cells));
        smoothstep(0.15, 0.85, SWAY_OCTAVES.map(octave).iter().sum())
    }

    /// The still water in a tile, if there is any.
    pub fn near(&self, tile: &Tile) -> Option<Coast> {
        let Tile { factor, region, .. } = *tile;
        let under = region.rescaled(factor, 1).grown(1);
        let is_near = under.rows().any(|y| under.columns().any(|x| self.body_at(x, y).is_wet()));
        is_near.then(|| Coast {
            nearest: Raster::from_fn(tile.size(), |x, y| {
                self.nearest(factor, region.x + x as i32, region.y + y as i32)
            }),
            parent_cell_m: tile.side_m * factor as f32,
        })
    }

    /// Says what covers each cell of the last level, and puts in the beds and the no-data.
    pub fn settle(&self, land: &mut Level) -> Raster<Body> {
        let Level { factor, region, height_m, shore, .. } = land;
        let mut body = Raster::filled(region.size(), Body::DRY);
        parallel::for_each(
            body.rows_mut().zip(height_m.rows_mut()).enumerate(),
            |(row, (body, height_m))| {
                let cells = body.iter_mut().zip(height_m).zip(shore.row(row));
                for (x, ((body, m), &shore)) in region.columns().zip(cells) {
                    (*body, *m) = self.settled(*factor, (x, region.y + row as i32), *m, shore);
                }
            },
        );
        body
    }

    /// The parent's depth of a body of water at a cell of a level. Quadratic B-splines over nine of
    /// the parent's cells leave no creases in the bed.
    fn depth_m(&self, body: Body, factor: usize, (x, y): (i32, i32)) -> f32 {
        let taps = |at: i32| {
            let (own, t) =
                (at / factor as i32, ((at % factor as i32) as f32 + 0.5) / factor as f32);
            [
                (own - 1, 0.5 * (1.0 - t) * (1.0 - t)),
                (own, 0.5 + t * (1.0 - t)),
                (own + 1, 0.5 * t * t),
            ]
        };
        let (columns, mut sum_m, mut weights) = (taps(x), 0.0, 0.0);
        for (y, down) in taps(y) {
            for (x, across) in columns.into_iter().filter(|&(x, _)| self.body_at(x, y) == body) {
                let at = self.region.index(self.on_map(x, y));
                sum_m += across * down * self.control_depth_m.values()[at];
                weights += across * down;
            }
        }
        sum_m / weights
    }

    /// Blending the tiles may have left a cell by a shore on the wrong side of the water's level,
    /// which this mends.
    fn settled(&self, factor: usize, (x, y): (i32, i32), m: f32, shore: f32) -> (Body, f32) {
        let parent_m = self.parent.water.surface_m[(x as usize / factor, y as usize / factor)];
        if parent_m.is_nan() {
            return (Body::DRY, f32::NAN);
        }
        let nearest = self.nearest(factor, x, y);
        let offshore = -nearest.inland(shore);
        if offshore > 0.0 {
            let shelf = (offshore / SHELF_CELLS).min(1.0);
            let full_m = self.depth_m(nearest.body, factor, (x, y));
            let own = smoothstep(LEAST_WET_WEIGHT, OWN_WEIGHT, nearest.plain_weight);
            let depth_m = full_m * own * (shelf * (2.0 - shelf)).max(nearest.open());
            let offshore_m = offshore * self.parent.frame.cell_size_m()[1] as f32;
            let is_pan = nearest.body != Body::SEA && full_m == 0.0;
            let least_m = if is_pan { FREEBOARD_M } else { beach_m(offshore_m) };
            return (nearest.body, nearest.level_m - depth_m.max(least_m));
        }
        // Ground that dips to sea level holds a lake, so dry land must not.
        let sea_level_m = self.parent.config.world.sea_level_m as f32;
        let floor_m = match nearest.weight > BOUND_WEIGHT {
            true => nearest.level_m,
            false if parent_m > sea_level_m => sea_level_m,
            false => f32::MIN,
        };
        // Nor may it dip behind the beach of a closed lake, or a row of ponds would lie there.
        let under = self.region.index((x / factor as i32, y / factor as i32));
        let closed_m = Some(self.closed_level_m.values()[under]).filter(|&it| it <= parent_m);
        let inland_m = match nearest.weight > BOUND_WEIGHT {
            true => -offshore * self.parent.frame.cell_size_m()[1] as f32,
            false => f32::MAX,
        };
        let beach_m = closed_m.map_or(f32::MIN, |level_m| level_m + beach_m(inland_m));
        (Body::DRY, m.max(floor_m + FREEBOARD_M).max(beach_m))
    }
}

/// The least height of the ground above the water, or below it, at a distance from the shore.
fn beach_m(away_m: f32) -> f32 {
    FREEBOARD_M + (SHORE_SLOPES[0] * away_m).min(BEACH_M)
}

impl Nearest {
    /// The field, kept from straying too far from the parent's shore.
    #[inline]
    fn inland(&self, shore: f32) -> f32 {
        let least_wet = LEAST_WET_WEIGHT + SWAY_WEIGHT * self.sway;
        let most_dry = MOST_DRY_WEIGHT - SWAY_WEIGHT * (1.0 - self.sway);
        shore.clamp(least_wet - self.weight, most_dry - self.weight)
    }

    /// From 0 to 1 where the water is open, and the field no longer tells the distance to a shore.
    fn open(&self) -> f32 {
        smoothstep(MOST_DRY_WEIGHT, 1.0, self.weight)
    }
}

/// The still water in one tile.
pub(super) struct Coast {
    nearest: Raster<Nearest>,
    parent_cell_m: f32,
}

impl Coast {
    pub fn is_wet(&self, shore: &Raster<f32>, x: usize, y: usize) -> bool {
        self.nearest[(x, y)].inland(shore[(x, y)]) < 0.0
    }

    /// Moves the shore: by chance, inland where erosion has lowered the land, and out where it has
    /// raised it.
    pub fn roughen(&self, shore: &mut Raster<f32>, change_m: &Raster<f32>, tile: &Tile) {
        let usual_m = around(&change_m.map(f32::abs), 1);
        let grain = change_m.zip_map(&usual_m, |m, usual_m| m / usual_m.max(f32::MIN_POSITIVE));
        let reach = ROUGHNESS_CELLS / tile.factor as f32
            * smoothstep(SMOOTHED_M[0], SMOOTHED_M[1], tile.side_m);
        let (noise, grain) = (tile.noise("shore", COVE_CELLS), grain.blurred(1));
        shore.update(|x, y, it| *it += reach * (noise[(x, y)] + grain[(x, y)].clamp(-1.0, 1.0)));
    }

    /// Puts the ground under the water's level where it is wet, and above where it is dry.
    pub fn fit(&self, land: &mut Level) {
        land.height_m.update(|x, y, m| {
            let nearest = self.nearest[(x, y)];
            let inland_m = nearest.inland(land.shore[(x, y)]) * self.parent_cell_m;
            let bounds_m =
                [beach_m(inland_m.abs()), FREEBOARD_M + SHORE_SLOPES[1] * inland_m.abs()];
            let side = if inland_m < 0.0 { -1.0 } else { 1.0 };
            let fitted_m = nearest.level_m
                + side * (side * (*m - nearest.level_m)).clamp(bounds_m[0], bounds_m[1]);
            *m += smoothstep(0.0, BOUND_WEIGHT, nearest.weight) * (fitted_m - *m);
        });
    }
}

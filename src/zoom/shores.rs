//! The shores of the parent's lakes and sea.
//!
//! Each level carries a field whose sign says where the water is. It starts from the parent's cells,
//! and every level moves it a little: inland up the gullies, and out around the spurs. The heights
//! are then made to agree with it, so that no lake finds a new way out, and no sea a new way in.

use super::level::{Level, Tile};
use crate::{
    grid::{Point, Raster, Region, smoothstep},
    hydro::{Cover, LakeId, LakeKind},
    world::World,
};

/// The share of a parent's cell in the first field that is the mean of the cells around it. It
/// rounds the steps of a shore that crosses the grid at an angle.
const ROUNDING: f32 = 0.55;
/// The field starts this much lower, so that water which touches only at a corner stays joined.
const WET_BIAS: f32 = 0.06;
/// A level moves the shore by about this many of its own cells.
const ROUGHNESS_CELLS: f32 = 0.3;
/// Waves smooth a shore between these lengths.
const SMOOTHED_M: [f32; 2] = [1.0, 30.0];
/// Water never reaches ground where its cells have less than this weight among the four nearest.
const LEAST_WET_WEIGHT: f32 = 0.2;
/// Below this weight, the land is less and less bound by the water's level.
const BOUND_WEIGHT: f32 = 0.1;
/// The ground leaves the water's edge at a slope between these, both upward and downward.
const SHORE_SLOPES: [f32; 2] = [0.015, 1.3];
/// The least slope holds only up to this height, and down to this depth.
const BEACH_M: f32 = 0.4;
/// Dry ground is at least this far above the water, and a bed this far below.
pub(super) const FREEBOARD_M: f32 = 0.02;

/// Still water of the parent's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Body(u32);

impl Body {
    pub const DRY: Self = Self(0);
    pub const SEA: Self = Self(1);
    /// Outside the parent's map.
    const NO_DATA: Self = Self(2);
    const FIRST_LAKE: u32 = 3;

    pub fn lake(self) -> Option<LakeId> {
        self.0.checked_sub(Self::FIRST_LAKE).map(|id| LakeId(id as usize))
    }

    pub fn is_wet(self) -> bool {
        self != Self::DRY && self != Self::NO_DATA
    }
}

/// The field on the parent's cells.
pub(super) fn of_parent(parent: &World, region: Region) -> Raster<f32> {
    let size = parent.frame.size();
    // Past the map's edge, the shore goes straight on.
    let own = Raster::from_fn(region.size(), |x, y| {
        let point = Point::new(region.x as f32 + x as f32, region.y as f32 + y as f32);
        match parent.water.cover[size.cell_at(point)] {
            Cover::Lake | Cover::Sea | Cover::SaltPan => -0.5,
            _ => 0.5,
        }
    });
    own.clone().blurred(1).zip_map(&own, |mean, own| own + ROUNDING * (mean - own) - WET_BIAS)
}

/// The parent's still water, in a region of its cells.
pub(super) struct Shores<'a> {
    parent: &'a World,
    region: Region,
    body: Raster<Body>,
}

/// The still water that is nearest to a point.
#[derive(Clone, Copy, Default)]
struct Nearest {
    body: Body,
    level_m: f32,
    is_pan: bool,
    /// Of all still water among the parent's four nearest cells, from 0 to 1.
    weight: f32,
}

impl<'a> Shores<'a> {
    pub fn new(parent: &'a World, region: Region) -> Self {
        let size = parent.frame.size();
        let mut body = region.raster_of(size, Body::DRY, |cell| match parent.water.cover[cell] {
            Cover::Sea => Body::SEA,
            Cover::Outside => Body::NO_DATA,
            _ => Body::DRY,
        });
        for (id, lake) in parent.lakes.iter().enumerate() {
            let cells = lake.cells.iter().map(|&cell| size.xy(cell));
            for at in cells.map(|(x, y)| (x as i32, y as i32)).filter(|&at| region.contains(at)) {
                body.values_mut()[region.index(at)] = Body(Body::FIRST_LAKE + id as u32);
            }
        }
        Self { parent, region, body }
    }

    fn body_at(&self, x: i32, y: i32) -> Body {
        let size = self.parent.frame.size();
        let on_map = (x.clamp(0, size.width() as i32 - 1), y.clamp(0, size.height() as i32 - 1));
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
        let (mut best, mut weight) = ((Body::DRY, 0.0), 0.0);
        for corner in 0..4 {
            let ((x, across), (y, down)) = (columns[corner % 2], rows[corner / 2]);
            let (body, own) = (self.body_at(x, y), across * down);
            if body.is_wet() {
                weight += own;
                best = if own > best.1 { (body, own) } else { best };
            }
        }
        let lake = best.0.lake().map(|id| &self.parent.lakes[id.0]);
        Nearest {
            body: best.0,
            level_m: lake.map_or(self.parent.config.world.sea_level_m as f32, |it| it.level_m),
            is_pan: lake.is_some_and(|lake| lake.kind == LakeKind::SaltPan),
            weight,
        }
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

    /// Says what covers each cell of the last level, and puts in the no-data. Blending the tiles may
    /// have left a cell by a shore on the wrong side of the water's level, which this mends.
    pub fn settle(&self, land: &mut Level) -> Raster<Body> {
        let Level { factor, region, .. } = *land;
        let sea_level_m = self.parent.config.world.sea_level_m as f32;
        let mut body = Raster::filled(region.size(), Body::DRY);
        let rows = body.par_rows_mut().zip(land.height_m.par_rows_mut());
        rows.for_each(|((row, body), (_, height_m))| {
            let y = region.y + row as i32;
            for (x, (body, (m, &shore))) in region
                .columns()
                .zip(body.iter_mut().zip(height_m.iter_mut().zip(land.shore.row(row))))
            {
                let under = (x / factor as i32, y / factor as i32);
                if self.body_at(under.0, under.1) == Body::NO_DATA {
                    *m = f32::NAN;
                    continue;
                }
                let nearest = self.nearest(factor, x, y);
                if nearest.offshore(shore) < 0.0 {
                    (*body, *m) = (nearest.body, m.min(nearest.level_m - FREEBOARD_M));
                } else if nearest.weight > BOUND_WEIGHT {
                    *m = m.max(nearest.level_m + FREEBOARD_M);
                }
                // Ground that dips to sea level holds a lake, so dry land must not.
                let parent_m = self.parent.water.surface_m[(under.0 as usize, under.1 as usize)];
                if *body == Body::DRY && nearest.level_m >= sea_level_m && parent_m > sea_level_m {
                    *m = m.max(sea_level_m + FREEBOARD_M);
                }
            }
        });
        body
    }
}

use rayon::prelude::*;

impl Nearest {
    /// The field, kept from reaching too far inland.
    #[inline]
    fn offshore(&self, shore: f32) -> f32 {
        shore.max(LEAST_WET_WEIGHT - self.weight)
    }
}

/// The still water in one tile.
pub(super) struct Coast {
    nearest: Raster<Nearest>,
    parent_cell_m: f32,
}

impl Coast {
    pub fn is_wet(&self, shore: &Raster<f32>, x: usize, y: usize) -> bool {
        self.nearest[(x, y)].offshore(shore[(x, y)]) < 0.0
    }

    /// Moves the shore by this level's detail. `grain` is about -1 in gullies and 1 on spurs.
    pub fn roughen(&self, shore: &mut Raster<f32>, grain: &Raster<f32>, tile: &Tile) {
        let reach = ROUGHNESS_CELLS / tile.factor as f32
            * smoothstep(SMOOTHED_M[0], SMOOTHED_M[1], tile.side_m);
        let (noise, grain) = (tile.noise("shore", 2.6), grain.clone().blurred(1));
        shore.update(|x, y, it| *it += reach * (noise[(x, y)] + grain[(x, y)].clamp(-1.0, 1.0)));
    }

    /// Puts the ground under the water's level where it is wet, and above where it is dry.
    pub fn fit(&self, land: &mut Level) {
        land.height_m.update(|x, y, m| {
            let nearest = self.nearest[(x, y)];
            let inland_m = nearest.offshore(land.shore[(x, y)]) * self.parent_cell_m;
            let least_m = FREEBOARD_M + (SHORE_SLOPES[0] * inland_m.abs()).min(BEACH_M);
            let most_m = FREEBOARD_M + SHORE_SLOPES[1] * inland_m.abs();
            let above_m = *m - nearest.level_m;
            if inland_m >= 0.0 {
                let bound = smoothstep(0.0, BOUND_WEIGHT, nearest.weight);
                *m += bound * (above_m.clamp(least_m, most_m) - above_m);
            } else if nearest.is_pan {
                *m = nearest.level_m - FREEBOARD_M;
            } else {
                // The field levels off away from the shore, where it no longer limits the depth.
                let free = smoothstep(1.0 - 2.0 * LEAST_WET_WEIGHT, 1.0, nearest.weight);
                let depth_m = (-above_m).max(least_m);
                *m = nearest.level_m - depth_m + (1.0 - free) * (depth_m - most_m).max(0.0);
            }
        });
    }
}

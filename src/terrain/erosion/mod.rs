//! Erosion as a process, which takes any heights.
//!
//! It runs coarse to fine. Each grid adds the landforms that it is the first to resolve, and its
//! steps are short enough to leave the larger ones standing.

pub(super) mod glaciers;
mod ground;
pub(super) mod hillslopes;
pub(super) mod sediment;
pub(super) mod stream_power;
#[cfg(test)]
mod tests;
pub(super) mod valleys;

pub(super) use ground::{Ground, finer_grids};
use stream_power::StreamPower;

use super::{Rock, curves::Linear};
use crate::{
    grid::{Frame, Raster, Size},
    hydro::Drainage,
    seed::Seed,
};

/// By the amount of sediment, the width of valley floors as a share of the most.
const FLOOR_WIDTH: Linear = Linear(0.1, 0.8);
/// With the most sediment, what a finer grid washes off a slope of 1, as a share of a cell's side,
/// and the rounds for which that spreads.
const WASH_SHARE: f32 = 0.02;
const WASH_ROUNDS: usize = 2;
/// Finer grids add the troughs that are narrower than this many cells each way.
const NEW_TROUGH_CELLS: f32 = 3.0;
/// They also cut the cirques again, which have up to this half width, until cells are smaller than
/// any.
const CIRQUE_M: f32 = 480.0;
const FINEST_ICE_CELL_M: f32 = 100.0;
/// One round cannot move as much soil as creeps on small cells, so there is another under each of
/// these sizes.
const CREEP_CELLS_M: [f32; 3] = [130.0, 25.0, 12.0];
/// The land before erosion is taken to have passed over the highest point in each cell of a
/// grid with this side.
const SUMMIT_SIDE: usize = 48;

/// What erosion works with. Each field covers the whole map, on a grid of any size.
#[derive(Clone, Debug)]
pub struct Conditions {
    /// The rate of uplift, as the slope that it sustains in a valley of one square kilometre: about
    /// 0.01 on a plain, and 0.4 in young mountains.
    pub uplift: Raster<f32>,
    /// The height of an old plain that rivers have only begun to cut, if there is one.
    pub caprock_m: Option<Raster<f32>>,
    /// The rock.
    pub rock: Rock,
    /// The length of hillsides, from about 100 m under cloudbursts to 1,000 m under gentle rain.
    pub hillslope_m: Raster<f32>,
    /// The snow line of the last ice age, if there was ice.
    pub snow_line_m: Option<Raster<f32>>,
    /// How far earlier ice ages have flattened the trunk valleys, from 0 to 1.
    pub ice: f32,
    /// The amount of sediment, from 0 to 1.
    pub sediment: f32,
    /// The random seed.
    pub seed: Seed,
}

impl Conditions {
    pub(super) fn stream_power(&self, size: Size) -> StreamPower {
        StreamPower {
            steepness: self.uplift.resampled(size),
            hillslope_m: self.hillslope_m.resampled(size),
            caprock_m: self.caprock_m.as_ref().map(|it| it.resampled(size)),
            ice: self.ice,
        }
    }

    /// A seed for one purpose on one grid.
    pub(super) fn seed_on(&self, size: Size, purpose: &str) -> Seed {
        self.seed.derive(purpose).nth(size.longer_side() as u64)
    }

    /// Adds the landforms of one grid to land that comes from a coarser one.
    pub(super) fn sculpt(&self, ground: &mut Ground) {
        let (size, cell_m) = (ground.size(), ground.cell_m());
        let seed = |purpose| self.seed_on(size, purpose);
        let (outcrop, rivers) =
            (self.rock.on_grid(&ground.frame), self.stream_power(size).with_uplands(ground));
        hillslopes::weather(ground, &outcrop, &rivers.hillslope_m, seed("joints"));
        let hardness = outcrop.hardness(&ground.height_m);
        drop(outcrop);
        rivers.incise(ground, &hardness, &ground.route(seed("jitter")));

        let drainage = ground.route(seed("jitter"));
        rivers.incise(ground, &hardness, &drainage);
        if let Some(snow_line_m) = self.snow_line_m.as_ref().filter(|_| cell_m > FINEST_ICE_CELL_M)
        {
            glaciers::glaciate(
                ground,
                &drainage,
                &hardness,
                snow_line_m,
                NEW_TROUGH_CELLS.max(CIRQUE_M / cell_m),
                seed("troughs"),
            );
        }
        self.widen_valleys(ground, &drainage, &hardness);
        sediment::transport(ground, &drainage, self.sediment * WASH_SHARE * cell_m, WASH_ROUNDS);
        drop(drainage);

        let drainage = ground.route(seed("jitter"));
        rivers.incise(ground, &hardness, &drainage);
        hillslopes::collapse(ground, &hardness);
        for _ in 0..1 + CREEP_CELLS_M.iter().filter(|&&m| cell_m < m).count() {
            hillslopes::creep(ground, &rivers.hillslope_m, &drainage);
        }
    }

    pub(super) fn widen_valleys(
        &self,
        ground: &mut Ground,
        drainage: &Drainage,
        hardness: &Raster<f32>,
    ) {
        let seed = self.seed_on(ground.size(), "bluffs");
        valleys::widen(ground, drainage, hardness, FLOOR_WIDTH.at(self.sediment), seed);
    }

    /// The hardness of finished land, and the depth of rock that it has lost.
    pub(super) fn bedrock(&self, ground: &Ground) -> [Raster<f32>; 2] {
        let rock_m = ground.rock_m();
        [self.rock.on_grid(&ground.frame).hardness(&rock_m), eroded_depth(&rock_m)]
    }
}

/// One step of erosion on given land: routes the water to the edge, through pits too, and moves the
/// heights halfway to those at which it balances an even uplift. `steepness` is then the slope of a
/// valley that drains one square kilometre. The heights must all be finite.
pub fn erode_once(frame: &Frame, height_m: &mut Raster<f32>, steepness: f32, seed: Seed) {
    /// Hillsides this short matter only on the finest grids.
    const HILLSLOPE_M: f32 = 140.0;
    let size = frame.size();
    let mut ground =
        Ground::new(frame, std::mem::replace(height_m, Raster::filled(Size::SMALLEST, 0.0)));
    ground.is_outlet = Raster::from_fn(size, |x, y| size.is_edge_at(x, y));
    let [steepness, hillslope_m, hardness] =
        [steepness, HILLSLOPE_M, 0.5].map(|it| Raster::filled(size, it));
    let (rivers, drainage) =
        (StreamPower { steepness, hillslope_m, caprock_m: None, ice: 0.0 }, ground.route(seed));
    rivers.settle(&mut ground, &hardness, &drainage);
    hillslopes::creep(&mut ground, &rivers.hillslope_m, &drainage);
    *height_m = ground.height_m;
}

/// How far rock lies under a smooth surface over its summits, which are all that is left of the
/// land that was uplifted.
pub(super) fn eroded_depth(rock_m: &Raster<f32>) -> Raster<f32> {
    let size = rock_m.size();
    let nodes = size.with_longer_side(SUMMIT_SIDE.min(size.longer_side()));
    let span = |at: usize, to: usize, from: usize| at * from / to..((at + 1) * from).div_ceil(to);
    let highest = |x, y| {
        let columns = span(x, nodes.width(), size.width());
        let rows = span(y, nodes.height(), size.height());
        rows.flat_map(|y| &rock_m.row(y)[columns.clone()]).fold(f32::MIN, |a, &b| a.max(b))
    };
    let mut eroded_m = Raster::from_costly_fn(nodes, &highest).blurred(1).enlarged(size);
    eroded_m.update_with(rock_m, |summit_m, rock_m| (summit_m - rock_m).max(0.0));
    eroded_m
}

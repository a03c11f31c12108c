//! The land on one grid, and its passage to a finer one.

use crate::{
    grid::{Direction, Frame, Point, Raster, Size, noise::white},
    hydro::Drainage,
    seed::Seed,
    terrain::curves::Ramp,
};

/// Refining warps the land by up to this many coarse cells, so that straight valleys begin to wind.
const WARP_CELLS: f32 = 0.45;
/// A grid with over this share of the final side would add too little, and is left out.
const FINEST_COARSE_SHARE: f64 = 0.8;

/// Refining makes the edge of planed ground sharp again, and frays it by this much noise.
const PLANED_EDGE: Ramp = Ramp(0.22, 0.85);
const PLANED_FRAYING: f32 = 0.22;
/// The country around a cell is a few cells of a grid with this side.
const AROUND_SIDE: usize = 64;
/// The edge goes on at this share of the slope inside it.
const EDGE_RISE_SHARE: f32 = 0.7;

/// Land that is being eroded.
#[derive(Clone)]
pub(in crate::terrain) struct Ground {
    pub frame: Frame,
    pub height_m: Raster<f32>,
    /// How much of that height is loose sediment.
    pub sediment_m: Raster<f32>,
    /// From 0 to 1: how far ice or a river has lately planed the ground. Gullies have had no time
    /// there.
    pub planed: Raster<f32>,
    /// The cells that take the water, and that erosion leaves alone. The rest of the edge is a wall.
    pub is_outlet: Raster<bool>,
}

impl Ground {
    /// Bare rock over the extent of a frame, with no outlet yet.
    pub fn new(world: &Frame, height_m: Raster<f32>) -> Self {
        let size = height_m.size();
        let [sediment_m, planed] = [0, 1].map(|_| Raster::filled(size, 0.0));
        let (frame, is_outlet) = (plane_frame(world, size), Raster::filled(size, false));
        Self { frame, height_m, sediment_m, planed, is_outlet }
    }

    pub fn size(&self) -> Size {
        self.frame.size()
    }

    /// The side of a square as large as a cell.
    pub fn cell_m(&self) -> f32 {
        self.frame.row_cell_area_m2(0).sqrt() as f32
    }

    pub fn cell_km2(&self) -> f32 {
        (self.frame.row_cell_area_m2(0) / 1e6) as f32
    }

    /// The distance to each neighbour.
    pub fn steps_m(&self) -> [f32; 8] {
        Direction::ALL.map(|way| self.frame.step_m(0, way) as f32)
    }

    pub fn route(&self, jitter: Seed) -> Drainage {
        Drainage::route(&self.frame, &self.height_m, &self.is_outlet, jitter)
    }

    /// The height of the rock under the sediment.
    pub fn rock_m(&self) -> Raster<f32> {
        self.height_m.zip_map(&self.sediment_m, |height_m, sediment_m| height_m - sediment_m)
    }

    /// The heights with every hollow filled to its spill level.
    pub fn filled(&self, drainage: &Drainage) -> Raster<f32> {
        drainage.climb(self.height_m.copied(), |_, _, own_m, below_m| own_m.max(below_m))
    }

    /// The size of the gradient, by central differences.
    pub fn slope(&self) -> Raster<f32> {
        let ([across, down], last) =
            (self.frame.cell_size_m().map(|m| 0.5 / m as f32), self.size().height() - 1);
        let mut slope = Raster::filled(self.size(), 0.0);
        slope.update_rows(&|y, row| {
            let [north, here, south] = [y.saturating_sub(1), y, (y + 1).min(last)]
                .map(|y| &self.height_m.row(y)[..row.len()]);
            for x in 1..row.len() - 1 {
                let (east, south) =
                    ((here[x + 1] - here[x - 1]) * across, (south[x] - north[x]) * down);
                row[x] = (east * east + south * south).sqrt();
            }
            (row[0], row[row.len() - 1]) = (row[1], row[row.len() - 2]);
        });
        slope
    }

    /// The mean slope of the country around each cell.
    pub fn slope_around(&self) -> Raster<f32> {
        let nodes = self.size().with_longer_side(AROUND_SIDE);
        self.slope().resampled(nodes).blurred(2).resampled(self.size())
    }

    /// Takes new heights. What is lost is sediment before it is rock, and what is gained is rock.
    pub fn wear_to(&mut self, height_m: Raster<f32>) {
        self.sediment_m.update_rows(&|y, row| {
            for (sediment_m, (old_m, new_m)) in
                row.iter_mut().zip(self.height_m.row(y).iter().zip(height_m.row(y)))
            {
                *sediment_m = (*sediment_m - (old_m - new_m).max(0.0)).max(0.0);
            }
        });
        self.height_m = height_m;
    }

    /// Gives the edge, which routing treats as a wall, the heights just inside it, or more if the
    /// land rises toward it.
    pub fn extend_to_edge(&mut self) {
        let (width, height) = (self.size().width(), self.size().height());
        let rows = (0..width).flat_map(|x| [(x, 0), (x, height - 1)]);
        for (x, y) in rows.chain((0..height).flat_map(|y| [(0, y), (width - 1, y)])) {
            if !self.is_outlet[(x, y)] {
                let inside = (x.min(width - 2).max(1), y.min(height - 2).max(1));
                let behind =
                    ((2 * inside.0 - x).min(width - 1), (2 * inside.1 - y).min(height - 1));
                let rise_m = (self.height_m[inside] - self.height_m[behind]).max(0.0);
                self.height_m[(x, y)] = self.height_m[inside] + EDGE_RISE_SHARE * rise_m;
            }
        }
    }

    /// The land on a finer grid, warped a little, with no outlet yet.
    pub fn refined(self, size: Size, seed: Seed) -> Self {
        let from = self.size();
        // The warp's nodes are a cell and a half apart, so that they do not line up with the cells.
        let nodes = from.with_longer_side(from.longer_side() * 2 / 3);
        let [mut height_m, warp_y] =
            ["push x", "push y"].map(|name| white(nodes, seed.derive(name)).resampled(size));
        let smooth_m = self.height_m.enlarged(size);
        let reach = WARP_CELLS * size.width() as f32 / from.width() as f32;
        height_m.update(|x, y, value| {
            let warp = Point::new(*value, warp_y[(x, y)]) * reach;
            *value = smooth_m.sample(Point::new(x as f32 + 0.5, y as f32 + 0.5) + warp);
        });
        drop(smooth_m);
        let [sediment_m, mut planed] = [self.sediment_m, self.planed].map(|it| it.resampled(size));
        planed
            .update_with(&warp_y, |planed, noise| PLANED_EDGE.at(planed + PLANED_FRAYING * noise));
        let (frame, is_outlet) = (plane_frame(&self.frame, size), Raster::filled(size, false));
        Self { frame, height_m, sediment_m, planed, is_outlet }
    }
}

/// Equal cells that cover the extent of a frame.
fn plane_frame(world: &Frame, size: Size) -> Frame {
    let [width_m, length_m] = world.extent_m();
    Frame::fictional(size, [width_m / size.width() as f64, length_m / size.height() as f64])
}

/// The grids that follow one with this longer side: each twice as fine as the last, and then `size`.
pub(in crate::terrain) fn finer_grids(side: usize, size: Size) -> Vec<Size> {
    let sides = std::iter::successors(Some(2 * side), |side| Some(side * 2))
        .take_while(|&side| side as f64 <= FINEST_COARSE_SHARE * size.longer_side() as f64);
    let last = (size.longer_side() > side).then_some(size);
    sides.map(|side| size.with_longer_side(side)).chain(last).collect()
}

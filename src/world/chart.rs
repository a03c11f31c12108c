//! A coarse grid over a world, whose cells do not depend on how finely the world is resolved.

use crate::grid::{Cell, Frame, Point, Raster, Size};

/// A mean takes at most this many samples each way in a spot.
const SAMPLES: usize = 4;

/// A coarse grid over a world. Its cells are called spots, to tell them from the world's.
pub(crate) struct Chart {
    pub frame: Frame,
    pub size: Size,
    grid: Size,
}

impl Chart {
    /// A chart whose spots are about this wide in the middle of the map.
    pub fn new(frame: &Frame, spot_m: f64) -> Self {
        let count = |metres: f64| {
            ((metres / spot_m).round() as usize).clamp(Size::MIN_SIDE, Size::MAX_SIDE)
        };
        let [width, height] = frame.extent_m().map(count);
        let size = Size::new(width, height).expect("each side is within the limits");
        let size = size.wrapping(frame.size().wraps());
        Self { frame: frame.resized(size), size, grid: frame.size() }
    }

    /// A chart with this many spots on its longer side.
    pub fn with_longer_side(frame: &Frame, side: usize) -> Self {
        let [width_m, height_m] = frame.extent_m();
        Self::new(frame, width_m.max(height_m) / side as f64)
    }

    /// A point of the world, as a point of the chart.
    pub fn locate(&self, point: Point) -> Point {
        self.size.at_share(self.grid.share_of(point))
    }

    /// The spot that holds a point of the world.
    pub fn spot_at(&self, point: Point) -> Cell {
        self.size.cell_at(self.locate(point))
    }

    /// A point of the chart, as a point of the world.
    pub fn on_world(&self, point: Point) -> Point {
        self.grid.at_share(self.size.share_of(point))
    }

    /// The middle of a spot, as a point of the world.
    pub fn centre(&self, spot: Cell) -> Point {
        self.on_world(self.size.centre(spot))
    }

    /// The mean of a value of the world's cells in each spot. NaN is left out, unless all are.
    pub fn mean(&self, value: &(dyn Fn(Cell) -> f32 + Sync)) -> Raster<f32> {
        let samples = self.grid.longer_side().div_ceil(self.size.longer_side()).min(SAMPLES);
        let taps = |spots: usize, cells: usize| -> Vec<usize> {
            (0..spots * samples).map(|tap| (2 * tap + 1) * cells / (2 * spots * samples)).collect()
        };
        let columns = taps(self.size.width(), self.grid.width());
        let rows = taps(self.size.height(), self.grid.height());
        Raster::from_fn(self.size, |x, y| {
            let (mut sum, mut count) = (0.0, 0.0);
            for &row in &rows[y * samples..][..samples] {
                for &column in &columns[x * samples..][..samples] {
                    let value = value(self.grid.cell(column, row));
                    if !value.is_nan() {
                        (sum, count) = (sum + value, count + 1.0);
                    }
                }
            }
            sum / count
        })
    }
}

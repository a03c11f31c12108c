//! A grid in degrees, and the fields that are drawn on it by distances on the sphere.

use std::f32::consts::{PI, TAU};

use crate::{
    grid::{Frame, Point, Raster, Size, Vector, noise::Spectrum},
    seed::Seed,
};

/// Noise is computed on a grid with this many cells to its shortest wave, and then enlarged.
const CELLS_PER_WAVE: f32 = 3.0;
const LEAST_NOISE_COLUMNS: usize = 96;

/// The cells of a whole sphere.
pub(super) struct Globe {
    pub size: Size,
    /// The cosine and the sine of each column's longitude, and of each row's latitude.
    columns: Vec<Point>,
    rows: Vec<Point>,
}

impl Globe {
    pub fn new(size: Size) -> Self {
        let columns = (0..size.width()).map(|x| Point::heading(size.share(x, 0).x - 0.5));
        let rows = (0..size.height()).map(|y| Point::heading(0.25 - 0.5 * size.share(0, y).y));
        Self { size: size.wrapping(true), columns: columns.collect(), rows: rows.collect() }
    }

    /// One whose cells are square on the equator.
    pub fn with_columns(columns: usize) -> Self {
        Self::new(Size::new(columns, columns / 2).unwrap_or(Size::SMALLEST))
    }

    pub fn frame(&self) -> Frame {
        Frame::planet(self.size, Frame::EARTH_RADIUS_M)
    }

    /// The height of a cell, in radii.
    pub fn cell(&self) -> f32 {
        PI / self.size.height() as f32
    }

    /// The width of a row's cells, as a share of their width on the equator.
    #[inline]
    pub fn narrowing(&self, y: usize) -> f32 {
        self.rows[y].x
    }

    /// The middle of a cell.
    #[inline]
    pub fn at(&self, x: usize, y: usize) -> Vector {
        let (column, row) = (self.columns[x], self.rows[y]);
        Vector::new(row.x * column.x, row.x * column.y, row.y)
    }

    /// Where a position lies among the cells.
    pub fn point(&self, at: Vector) -> Point {
        let [longitude, latitude] = at.degrees().map(|degrees| degrees as f32);
        self.size.at_share(Point::new(0.5 + longitude / 360.0, 0.5 - latitude / 180.0))
    }

    /// A random field, mostly within ±1, whose frequency is in waves a radius.
    pub fn noise(&self, spectrum: Spectrum, seed: Seed) -> Raster<f32> {
        let waves = TAU * spectrum.frequency * (1 << (spectrum.octaves - 1)) as f32;
        let columns = ((CELLS_PER_WAVE * waves) as usize).max(LEAST_NOISE_COLUMNS);
        let noise = spectrum.solid(seed);
        let draw = |globe: &Self| Raster::from_fn(globe.size, |x, y| noise.at(globe.at(x, y)));
        match columns < self.size.width() {
            true => draw(&Self::with_columns(columns)).enlarged(self.size),
            false => draw(self),
        }
    }

    /// Raises a field to a bell of this height around a position, wherever it is lower.
    pub fn stamp(&self, field: &mut Raster<f32>, middle: Vector, radius: f32, height: f32) {
        let (point, rows) = (self.point(middle), radius / self.cell());
        let last = ((point.y + rows) as usize).min(self.size.height() - 1);
        for y in (point.y - rows) as usize..=last {
            let narrowing = self.narrowing(y).min(self.narrowing((point.y as usize).min(last)));
            let reach = (radius / narrowing / TAU).min(0.5) * self.size.width() as f32;
            for x in (point.x - reach - 1.0) as isize..=(point.x + reach) as isize {
                let x = self.size.column(x);
                let apart = self.at(x, y) - middle;
                let inside = (1.0 - apart.dot(apart) / (radius * radius)).max(0.0);
                field[(x, y)] = field[(x, y)].max(height * inside * inside);
            }
        }
    }

    /// The straight distance from each cell to the nearest source, or 2 if there is none.
    ///
    /// Each cell takes over the nearest of its neighbours' sources, in sweeps down and up the rows.
    pub fn distances(&self, is_source: &Raster<bool>) -> Raster<f32> {
        let (width, height) = (self.size.width(), self.size.height());
        let own = |x, y| self.at(x, y) * if is_source[(x, y)] { 1.0 } else { -1.0 };
        let mut nearest = Raster::from_fn(self.size, own);
        for y in (0..height).chain((0..height).rev()) {
            let (above, below) = (y.saturating_sub(1), (y + 1).min(height - 1));
            // A quarter of the row is swept twice, to carry sources across the seam.
            let columns = (0..width).chain(0..width / 4);
            let eastward = columns.clone().map(|x| (x, -1));
            for (x, behind) in eastward.chain(columns.map(|x| (width - 1 - x, 1))) {
                let (here, behind) = (self.at(x, y), self.size.column(x as isize + behind));
                for other in [(behind, y), (x, above), (x, below)] {
                    if here.dot(nearest[other]) > here.dot(nearest[(x, y)]) {
                        nearest[(x, y)] = nearest[other];
                    }
                }
            }
        }
        Raster::from_fn(self.size, |x, y| (nearest[(x, y)] - self.at(x, y)).length())
    }

    /// The distance to the edge of an area, which is negative outside it.
    pub fn depth_within(&self, is_inside: &Raster<bool>) -> Raster<f32> {
        let [to_inside, to_outside] =
            [is_inside, &is_inside.map(|it| !it)].map(|it| self.distances(it));
        let half = 0.5 * self.cell();
        to_outside
            .zip_map(&to_inside, |out, within| (out - half).max(0.0) - (within - half).max(0.0))
    }

    /// The share of the sphere on which something holds.
    pub fn share(&self, holds: &dyn Fn(usize, usize) -> bool) -> f32 {
        let (width, rows) = (self.size.width(), 0..self.size.height());
        let row = |y| self.narrowing(y) * (0..width).filter(|&x| holds(x, y)).count() as f32;
        rows.clone().map(row).sum::<f32>()
            / rows.map(|y| self.narrowing(y) * width as f32).sum::<f32>()
    }

    /// Averages each row over the height of a cell, so that narrow cells hold no finer detail than
    /// others.
    pub fn filter_poles(&self, field: &mut Raster<f32>) {
        field.update_rows(&|y, row| {
            let reach = ((0.5 / self.narrowing(y) - 0.25) as usize).min(row.len() / 2 - 1) as isize;
            if reach > 0 {
                let before = row.to_vec();
                let value = |x: isize| f64::from(before[self.size.column(x)]);
                let mut sum: f64 = (-reach..=reach).map(value).sum();
                for (x, mean) in (0..).zip(row) {
                    *mean = (sum / (2 * reach + 1) as f64) as f32;
                    sum += value(x + reach + 1) - value(x - reach);
                }
            }
        });
    }
}

/// A position that is as likely anywhere on the sphere.
pub(super) fn random_position(seed: Seed) -> Vector {
    let (around, z) = (Point::heading(seed.nth(0).unit()), seed.nth(1).signed());
    let out = (1.0 - z * z).sqrt();
    Vector::new(out * around.x, out * around.y, z)
}

/// The position that lies about this far along a direction.
pub(super) fn moved(from: Vector, direction: Vector, distance: f32) -> Vector {
    (from + direction * distance).unit()
}

/// The direction along the ground that is nearest to a vector.
pub(super) fn tangent(at: Vector, toward: Vector) -> Vector {
    (toward - at * at.dot(toward)).unit()
}

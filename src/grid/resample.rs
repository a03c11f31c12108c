//! Changing a raster's resolution, and blurring it.

use super::{
    Point, Raster, Size,
    filter::{blur_pass, straddle},
};

impl Raster<f32> {
    /// The value at a position given as shares of the width and height.
    #[inline]
    pub fn sample_share(&self, share: Point) -> f32 {
        self.sample(self.size().at_share(share))
    }

    /// The Catmull-Rom value between cell centres. The grid must be four cells or more each way, and
    /// a point is moved to where it has two of them on every side, whether or not the grid wraps.
    #[inline]
    pub(crate) fn sample_cubic(&self, point: Point) -> f32 {
        let taps = |position: f32, side: usize| {
            let ([first, _], t) = straddle(position - 1.5, side - 2);
            let (rest, bend) = (1.0 - t, 0.5 * t * (1.0 - t));
            let inner = [rest + bend * (2.0 - 3.0 * t), t + bend * (3.0 * t - 1.0)];
            (first, [-bend * rest, inner[0], inner[1], -bend * t])
        };
        let (x, across) = taps(point.x, self.size().width());
        let (y, down) = taps(point.y, self.size().height());
        let along = |y: usize| {
            let row = &self.row(y)[x..x + 4];
            (row[0] * across[0] + row[1] * across[1]) + (row[2] * across[2] + row[3] * across[3])
        };
        (along(y) * down[0] + along(y + 1) * down[1])
            + (along(y + 2) * down[2] + along(y + 3) * down[3])
    }

    /// [`Self::sample`] at a point for each cell of a grid. The points' columns and rows must be
    /// straight, so that the work of each can be shared.
    pub(crate) fn sampled(
        &self,
        size: Size,
        point: &(dyn Fn(usize, usize) -> Point + Sync),
    ) -> Self {
        let own = self.size();
        let columns =
            Vec::from_iter((0..size.width()).map(|x| own.straddle_columns(point(x, 0).x - 0.5)));
        let mut values = Self::filled(size, 0.0);
        values.update_rows(&|y, row| {
            let (rows, down) = straddle(point(0, y).y - 0.5, own.height());
            let [north, south] = rows.map(|y| self.row(y));
            for (value, &([west, east], across)) in row.iter_mut().zip(&columns) {
                let along = |row: &[f32]| row[west] + (row[east] - row[west]) * across;
                *value = along(north) + (along(south) - along(north)) * down;
            }
        });
        values
    }

    /// The same field on another grid: interpolated where that is finer, and averaged where it is
    /// coarser. An average leaves out no-data.
    pub fn resampled(&self, size: Size) -> Self {
        let own = self.size();
        if size.width() >= own.width() || size.height() >= own.height() {
            return self.interpolated(size);
        }
        let span =
            |at: usize, to: usize, from: usize| at * from / to..((at + 1) * from).div_ceil(to);
        Self::from_costly_fn(size, &|x, y| {
            let columns = span(x, size.width(), own.width());
            let values =
                span(y, size.height(), own.height()).flat_map(|y| &self.row(y)[columns.clone()]);
            let (sum, count) = values
                .filter(|v| !v.is_nan())
                .fold((0.0, 0.0), |(sum, count), v| (sum + v, count + 1.0));
            sum / count
        })
    }

    /// [`Self::sample`] at every cell of a finer grid, with the work of each row and column shared.
    fn interpolated(&self, size: Size) -> Self {
        let own = self.size();
        let between = |x| own.straddle_columns(position(x, size.width(), own.width()));
        let columns: Vec<_> =
            (0..size.width()).map(between).map(|([west, _], across)| (west, across)).collect();
        let mut finer = Self::filled(size, 0.0);
        finer.update_rows(&|y, row| {
            let (rows, down) = straddle(position(y, size.height(), own.height()), own.height());
            let [north, south] = rows.map(|y| self.row(y));
            // The first column comes again after the last, for the cells on the seam.
            let pairs = north.iter().zip(south).chain([(&north[0], &south[0])]);
            let blend: Vec<_> = pairs.map(|(a, b)| a + (b - a) * down).collect();
            for (value, &(west, across)) in row.iter_mut().zip(&columns) {
                *value = blend[west] + (blend[west + 1] - blend[west]) * across;
            }
        });
        finer
    }

    /// The same field on a finer grid, by monotone cubics, which leave no creases along the old
    /// cells. Each value stays between its neighbours, so a cliff casts no ripple. On a coarser
    /// grid it is averaged.
    pub fn enlarged(&self, size: Size) -> Self {
        let own = self.size();
        if size.width() <= own.width() && size.height() <= own.height() {
            return self.resampled(size);
        }
        let taps = |at: usize, to: usize, from: usize| {
            let ([before, after], t) = straddle(position(at, to, from), from);
            ([before.saturating_sub(1), before, after, (after + 1).min(from - 1)], t)
        };
        let taps_across = |x| own.straddle_columns(position(x, size.width(), own.width()));
        let tangent = |[before, here, after]: [f32; 3]| {
            let (near, far) = (here - before, after - here);
            if near * far > 0.0 { 2.0 * near * far / (near + far) } else { 0.0 }
        };
        let cubic = |[b, c]: [f32; 2], [from, to]: [f32; 2], t: f32| {
            let rise = c - b;
            b + t * (rise + (1.0 - t) * ((from - rise) * (1.0 - t) - (to - rise) * t))
        };
        let columns: Vec<_> = (0..size.width()).map(taps_across).collect();
        let mut wide = Self::filled(Size::new(size.width(), own.height()).unwrap_or(size), 0.0);
        wide.update_rows(&|y, row| {
            let values = self.row(y);
            let around = |x: isize| [x - 1, x, x + 1].map(|x| values[own.column(x)]);
            let tangents = Vec::from_iter((0..own.width() as isize).map(|x| tangent(around(x))));
            for (value, &([west, east], t)) in row.iter_mut().zip(&columns) {
                *value = cubic([values[west], values[east]], [tangents[west], tangents[east]], t);
            }
        });
        let mut finer = Self::filled(size, 0.0);
        finer.update_rows(&|y, row| {
            let (at, t) = taps(y, size.height(), own.height());
            let [a, b, c, d] = at.map(|y| &wide.row(y)[..row.len()]);
            for x in 0..row.len() {
                let tangents = [tangent([a[x], b[x], c[x]]), tangent([b[x], c[x], d[x]])];
                row[x] = cubic([b[x], c[x]], tangents, t);
            }
        });
        finer
    }

    /// Blurred by `rounds` rounds of the 1-2-1 kernel, which is a Gaussian of variance `rounds / 2`.
    pub fn blurred(mut self, rounds: usize) -> Self {
        let (width, height) = (self.size().width(), self.size().height());
        let [west, east] = [-1, width as isize].map(|x| self.size().column(x));
        let mut down = Self::filled(self.size(), 0.0);
        for _ in 0..rounds {
            down.update_rows(&|y, row| {
                let rows = [y.saturating_sub(1), y, (y + 1).min(height - 1)];
                blur_pass(rows.map(|y| self.row(y)), row);
            });
            self.update_rows(&|y, row| {
                let from = down.row(y);
                blur_pass([from, &from[1..], &from[2..]], &mut row[1..]);
                for [end, inside, outside] in [[0, 1, west], [width - 1, width - 2, east]] {
                    row[end] = match outside == end {
                        true => 0.75 * from[end] + 0.25 * from[inside],
                        false => 0.5 * from[end] + 0.25 * (from[inside] + from[outside]),
                    };
                }
            });
        }
        self
    }
}

/// Where the middle of one of `to` cells lies among the middles of `from` cells that cover the same.
fn position(at: usize, to: usize, from: usize) -> f32 {
    (at as f32 + 0.5) / to as f32 * from as f32 - 0.5
}

impl Size {
    /// The middle of a cell, as shares of the width and height.
    #[inline]
    pub fn share(self, x: usize, y: usize) -> Point {
        Point::new((x as f32 + 0.5) / self.width() as f32, (y as f32 + 0.5) / self.height() as f32)
    }

    /// The point at these shares of the width and height.
    #[inline]
    pub fn at_share(self, share: Point) -> Point {
        Point::new(share.x * self.width() as f32, share.y * self.height() as f32)
    }

    /// A grid of the same shape, as nearly as the limits allow, with `side` cells the longer way.
    pub fn with_longer_side(self, side: usize) -> Self {
        let longer = self.longer_side();
        let scaled =
            |own: usize| ((own * side + longer / 2) / longer).clamp(Self::MIN_SIDE, Self::MAX_SIDE);
        Self::new(scaled(self.width()), scaled(self.height()))
            .map_or(self, |it| it.wrapping(self.wraps()))
    }
}

/// 0 up to `from`, 1 from `to` on, and an S between. `to` may be the smaller.
#[inline]
pub fn smoothstep(from: f32, to: f32, value: f32) -> f32 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

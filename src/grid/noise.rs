//! Noise that depends only on a seed and a position in the world, so that any two windows on the
//! same place agree. Give each level of detail its own seed, with [`Seed::nth`].

use noise::{
    core::perlin::perlin_2d,
    permutationtable::{NoiseHasher, PermutationTable},
};

use super::{Point, Raster, Region, Size, Vector, smoothstep};
use crate::seed::Seed;

/// Each octave is shifted by up to this many waves, so that their zeros do not coincide.
const OCTAVE_SHIFT: f32 = 64.0;

/// A random value at each whole position, and smooth blends between them. Positions are `f64`, which
/// still tells cells apart at the deepest zoom.
#[derive(Clone, Copy, Debug)]
pub struct ValueNoise(pub Seed);

impl ValueNoise {
    /// An independent value from 0 to 1 for each column and row. It repeats after 2³² columns.
    #[inline]
    pub fn node(self, column: i64, row: i64) -> f32 {
        Seed(self.0.0 ^ (column as u64) << 32).nth(row as u64).unit()
    }

    /// A value from 0 to 1 that changes smoothly, over about one unit.
    #[inline]
    pub fn at(self, position: [f64; 2]) -> f32 {
        self.blend(position, |value, _| value)
    }

    /// Values from -1 to 1 on a region of a larger grid, with nodes `spacing` cells apart. The nodes
    /// are turned by the angle of a 3-4-5 triangle, so that they do not line up with the cells.
    pub(crate) fn over(self, region: Region, spacing: f64) -> Raster<f32> {
        let (cosine, sine) = (0.8 / spacing, 0.6 / spacing);
        let position = |x: i32, y: i32| {
            let (x, y) = (f64::from(x), f64::from(y));
            [cosine * x - sine * y, sine * x + cosine * y]
        };
        // Each node is drawn once, and the cells count from the first of them.
        let (columns, rows) = (region.columns(), region.rows());
        let first = [position(columns.start, rows.end)[0], position(columns.start, rows.start)[1]]
            .map(|at| at.floor() - 1.0);
        let side = ((cosine + sine) * region.width.max(region.height) as f64) as usize + 4;
        let node = |at: usize| {
            2.0 * self
                .node(first[0] as i64 + (at % side) as i64, first[1] as i64 + (at / side) as i64)
                - 1.0
        };
        let nodes: Vec<_> = (0..side * side).map(node).collect();
        let mut values = Raster::filled(region.size(), 0.0);
        values.update_rows(&|y, row| {
            let start = position(region.x, region.y + y as i32);
            let [mut across, mut down] = [start[0] - first[0], start[1] - first[1]];
            for value in row {
                let (column, line) = (across as u32, down as u32);
                let ease = |t: f32| t * t * (3.0 - 2.0 * t);
                let east = ease((across - f64::from(column)) as f32);
                let south = ease((down - f64::from(line)) as f32);
                let at = line as usize * side + column as usize;
                let along = |at: usize| nodes[at] + (nodes[at + 1] - nodes[at]) * east;
                *value = along(at) + (along(at + side) - along(at)) * south;
                (across, down) = (across + cosine, down + sine);
            }
        });
        values
    }

    /// Blends what `shape` makes of the four nodes around a position, from each node's value and
    /// the way from it.
    #[inline]
    pub fn blend(self, position: [f64; 2], shape: impl Fn(f32, Point) -> f32) -> f32 {
        // This is `floor`, which is a slow call on processors that have no instruction for it.
        let [column, row] = position.map(|at| at as i64 - i64::from(at < (at as i64) as f64));
        let within =
            Point::new((position[0] - column as f64) as f32, (position[1] - row as f64) as f32);
        let corner = |right: i64, down: i64| {
            shape(
                self.node(column + right, row + down),
                within - Point::new(right as f32, down as f32),
            )
        };
        let [east, south] = [within.x, within.y].map(|t| smoothstep(0.0, 1.0, t));
        let along = |down| corner(0, down) * (1.0 - east) + corner(1, down) * east;
        along(0) * (1.0 - south) + along(1) * south
    }
}

/// The octaves of a [`Fractal`]. Each has twice the frequency of the last.
#[derive(Clone, Copy, Debug)]
pub struct Spectrum {
    /// The waves of the first octave in one unit of position.
    pub frequency: f32,
    /// How many there are.
    pub octaves: u64,
    /// The amplitude of each, as a share of the last one's.
    pub persistence: f32,
}

impl Spectrum {
    /// The spectrum with these fields.
    pub const fn new(frequency: f32, octaves: u64, persistence: f32) -> Self {
        Self { frequency, octaves, persistence }
    }

    /// One random field with this spectrum.
    pub fn seeded(self, seed: Seed) -> Fractal {
        let octave = |seed: Seed| {
            let shift = Point::new(seed.nth(0).unit(), seed.nth(1).unit()) * OCTAVE_SHIFT;
            (Permutation::new(seed.0 as u32), shift)
        };
        Fractal {
            octaves: (0..self.octaves).map(|n| octave(seed.nth(n))).collect(),
            spectrum: self,
        }
    }

    /// One random field with this spectrum that fills space, and so has no seam on a sphere.
    pub const fn solid(self, seed: Seed) -> SolidFractal {
        SolidFractal { spectrum: self, seed }
    }
}

/// Fractal Brownian motion: a sum of octaves of Perlin noise, mostly within ±1.
#[derive(Clone, Debug)]
pub struct Fractal {
    octaves: Vec<(Permutation, Point)>,
    spectrum: Spectrum,
}

impl Fractal {
    /// The value at a position.
    pub fn at(&self, position: Point) -> f32 {
        let (mut at, mut amplitude, mut sum) = (position * self.spectrum.frequency, 1.0, 0.0);
        for (permutation, shift) in &self.octaves {
            // Turning each octave by the angle of a 3-4-5 triangle hides the lattice.
            at = Point::new(0.8 * at.x - 0.6 * at.y, 0.6 * at.x + 0.8 * at.y);
            let shifted = [at.x + shift.x, at.y + shift.y].map(f64::from);
            sum += amplitude * perlin_2d(shifted.into(), permutation) as f32;
            (at, amplitude) = (at * 2.0, amplitude * self.spectrum.persistence);
        }
        sum
    }
}

/// A copy of the `noise` crate's table. Unlike that one, it can be read without a call.
#[derive(Clone, Debug)]
struct Permutation([u8; 256]);

impl Permutation {
    fn new(seed: u32) -> Self {
        let table = PermutationTable::new(seed);
        Self(std::array::from_fn(|index| table.hash(&[index as isize]) as u8))
    }
}

impl NoiseHasher for Permutation {
    #[inline(always)]
    fn hash(&self, corner: &[isize]) -> usize {
        corner.iter().fold(0, |hash, &along| self.0[usize::from(hash ^ along as u8)]).into()
    }
}

/// A sum of octaves of gradient noise in three dimensions, mostly within ±1.
#[derive(Clone, Copy, Debug)]
pub struct SolidFractal {
    spectrum: Spectrum,
    seed: Seed,
}

impl SolidFractal {
    /// The value at a position.
    #[inline]
    pub fn at(self, position: Vector) -> f32 {
        let (mut at, mut amplitude, mut sum) = (position * self.spectrum.frequency, 1.0, 0.0);
        for octave in 0..self.spectrum.octaves {
            // Turning each octave hides the lattice.
            let Vector { x, y, z } = at;
            at = Vector::new(
                0.8 * y + 0.6 * z,
                0.36 * y - 0.8 * x - 0.48 * z,
                0.64 * z - 0.6 * x - 0.48 * y,
            );
            sum += amplitude * gradient_noise(at, self.seed.nth(octave));
            (at, amplitude) = (at * 2.0, amplitude * self.spectrum.persistence);
        }
        sum
    }
}

/// Blends a random slope through each corner of the unit cube around a position (Perlin 1985).
#[inline]
fn gradient_noise(at: Vector, seed: Seed) -> f32 {
    /// Each axis steps through the hashes by a large odd number of its own.
    const STRIDES: [u32; 3] = [0x8DA6_B343, 0xD816_3841, 0xCB1A_B31F];
    /// Takes ten bits of a hash to a slope, which gives the sum the spread of [`Fractal`].
    const SLOPE: f32 = 1.65 / 512.0;
    let shifted = [at.x, at.y, at.z].map(|at| at + (seed.0 >> 56) as f32 / 256.0);
    let corner = shifted.map(|at| at as i32 - i32::from(at < (at as i32) as f32));
    let within = [0, 1, 2].map(|axis| shifted[axis] - corner[axis] as f32);
    let first = (0..3).fold(seed.0 as u32, |hash, axis| {
        hash.wrapping_add((corner[axis] as u32).wrapping_mul(STRIDES[axis]))
    });
    let value = |x: u32, y: u32, z: u32| {
        let hash = [x * STRIDES[0], y * STRIDES[1], z * STRIDES[2]]
            .into_iter()
            .fold(first, u32::wrapping_add);
        let hash = (hash ^ hash >> 15).wrapping_mul(0x2C1B_3C6D);
        let hash = (hash ^ hash >> 13).wrapping_mul(0x297A_2D39);
        let slope = |shift: u32| ((hash << shift) as i32 >> 22) as f32;
        slope(0) * (within[0] - x as f32)
            + slope(10) * (within[1] - y as f32)
            + slope(20) * (within[2] - z as f32)
    };
    let ease = within.map(|t| t * t * (3.0 - 2.0 * t));
    let blend = |from: f32, to: f32, axis: usize| from + (to - from) * ease[axis];
    let face = |z| {
        blend(blend(value(0, 0, z), value(1, 0, z), 0), blend(value(0, 1, z), value(1, 1, z), 0), 1)
    };
    SLOPE * blend(face(0), face(1), 2)
}

/// An independent value from -1 to 1 for each cell of a grid that covers the whole world.
pub(crate) fn white(size: Size, seed: Seed) -> Raster<f32> {
    Raster::from_fn(size, |x, y| seed.nth(size.cell(x, y).index() as u64).signed())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_copied_table_gives_the_crates_own_perlin_noise() {
        use noise::{NoiseFn, Perlin};
        let (theirs, ours) = (Perlin::new(7), Permutation::new(7));
        for n in 0..1000 {
            let at = [0, 1].map(|axis| f64::from(600.0 * Seed(n).nth(axis).signed()));
            assert_eq!(perlin_2d(at.into(), &ours), theirs.get(at));
        }
    }

    #[test]
    fn value_noise_passes_through_its_nodes_and_has_no_seam_anywhere() {
        let noise = ValueNoise(Seed(7).nth(3));
        for (column, row) in [(0, 0), (-1, -5), (3, -1), (900_000_000, -700_000_000)] {
            let (x, y) = (column as f64, row as f64);
            let [here, east] = [0, 1].map(|step| noise.node(column + step, row));
            assert_ne!(here, east);
            assert_ne!(here, ValueNoise(Seed(7).nth(4)).node(column, row));
            assert_eq!(noise.at([x, y]), here);
            assert_eq!(noise.at([x + 0.5, y]), 0.5 * here + 0.5 * east);
            assert!((noise.at([x - 1e-3, y - 1e-3]) - here).abs() < 1e-4);
        }
    }
}

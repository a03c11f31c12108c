//! Lobes of level land that great rivers build into the sea.

use std::cmp::Reverse;

use super::stamp;
use crate::{
    grid::{Cell, Point, noise::Spectrum, smoothstep},
    seed::Seed,
    terrain::{
        curves::{Linear, Ramp},
        erosion::{CoarseLand, Relief},
    },
};

/// So many of the largest rivers build one, unless its radius would be too few plan cells to see.
const MOST_DELTAS: usize = 3;
const LEAST_RADIUS_CELLS: f32 = 3.0;
/// With the most sediment, its radius is this share of the root of the catchment's area.
const RADIUS_SHARE: f32 = 0.22;
/// Its middle lies this many radii out from the mouth, so that it is joined to the coast.
const MIDDLE_RADII: f32 = 0.45;
/// By noise that has its frequency in waves a radius, the lobed shore's distance in radii.
const LOBE_NOISE: Spectrum = Spectrum::new(1.8, 5, 0.62);
const SHORE_RADII: Linear = Linear(1.0, 0.3);
/// By distance in radii, the deposit thins to nothing. No shore lies beyond its full thickness.
const DEPOSIT: Ramp = Ramp(1.7, 1.3);
/// The plain rises from its shore about as gently as a real delta's.
const PLAIN_SLOPE: f32 = 0.000_25;
/// A winding groove leads the river out to the tip. By the distance from its axis in half widths,
/// this is the share of the plain's height that is left.
const GROOVE: Linear = Linear(0.1, 0.9);
const GROOVES_PER_RADIUS: f32 = 3.0;
/// The groove swings by this many radii. It reads the lobes' noise more slowly, along a far row.
const GROOVE_SWING_RADII: f32 = 0.25;
const GROOVE_NOISE_RATE: f32 = 0.6;
const GROOVE_NOISE_ROW: f32 = 9.0;
/// Under water the slope steepens from the shore to the delta's front, over this many radii.
const FRONT_SLOPE: Linear = Linear(0.004, 0.04);
const FRONT_RADII: f32 = 0.3;
/// Water deeper than this swallows all the sediment.
const DEEPEST_M: f32 = 1000.0;

/// A delta's site. Lengths are shares of the map's width.
pub(super) struct Delta {
    pub mouth: Point,
    pub radius: f32,
    seaward: Point,
    seed: Seed,
}

impl Delta {
    pub fn at_largest_mouths(coarse: &CoarseLand, amount: f32) -> Vec<Self> {
        let (relief, drainage) = (&coarse.relief, &coarse.drainage);
        let (size, width) = (relief.frame.size(), relief.frame.size().width() as f32);
        let is_mouth =
            |&cell: &Cell| drainage.downstream(cell).is_some_and(|next| relief.land[next] <= 0.0);
        let mut mouths: Vec<_> = size.cells().filter(is_mouth).collect();
        mouths.sort_by_key(|&cell| Reverse(drainage.cells[cell]));
        let site = |&cell: &Cell| {
            let (mouth, radius) =
                (size.centre(cell), RADIUS_SHARE * amount * (drainage.cells[cell] as f32).sqrt());
            let sea = size
                .square_around(mouth, 2.0 * radius + 2.0)
                .filter(|&cell| relief.land[cell] <= 0.0);
            let seaward = sea.fold(Point::default(), |sum, cell| sum + (size.centre(cell) - mouth));
            let seed = coarse.plan.seed.derive("deltas").nth(cell.index() as u64);
            Self {
                mouth: mouth * (1.0 / width),
                radius: radius / width,
                seaward: seaward.unit(),
                seed,
            }
        };
        mouths
            .iter()
            .take(MOST_DELTAS)
            .map(site)
            .filter(|delta| delta.radius * width > LEAST_RADIUS_CELLS)
            .collect()
    }

    pub fn build(&self, relief: &mut Relief) {
        let (width, cell_m) =
            (relief.frame.size().width() as f32, relief.frame.cell_size_m()[0] as f32);
        let (radius, lobes) = (self.radius * width, LOBE_NOISE.seeded(self.seed));
        let across = self.seaward.perpendicular();
        let middle = self.mouth * width + self.seaward * (MIDDLE_RADII * radius);
        stamp(&mut relief.height_m, middle, DEPOSIT.0 * radius, &|off, height_m| {
            let off = off * (1.0 / radius);
            let inland_m =
                (SHORE_RADII.at(lobes.at(off)).min(DEPOSIT.1) - off.length()) * radius * cell_m;
            let built_m = if inland_m > 0.0 {
                let along = off.dot(self.seaward) + MIDDLE_RADII;
                let swing = lobes.at(Point::new(GROOVE_NOISE_RATE * along, GROOVE_NOISE_ROW));
                let off_axis = off.dot(across) - GROOVE_SWING_RADII * along.min(1.0) * swing;
                inland_m * PLAIN_SLOPE * GROOVE.at((GROOVES_PER_RADIUS * off_axis.abs()).min(1.0))
            } else {
                inland_m * FRONT_SLOPE.at(smoothstep(0.0, -FRONT_RADII * radius * cell_m, inland_m))
            };
            let deposit_m = (built_m - *height_m).clamp(0.0, DEEPEST_M);
            *height_m += deposit_m * DEPOSIT.at(off.length());
        });
    }
}

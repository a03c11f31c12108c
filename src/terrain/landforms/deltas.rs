//! Lobes of level land that great rivers build into the sea.

use std::cmp::Reverse;

use super::stamp;
use crate::{
    grid::{Cell, Point, smoothstep},
    seed::Seed,
    terrain::{
        erosion::{Relief, Survey},
        fractal::Fractal,
    },
};

const PLAIN_SLOPE: f32 = 0.000_25;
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
    pub fn at_great_mouths(survey: &Survey, amount: f32) -> Vec<Self> {
        let (coarse, drainage) = (&survey.relief, &survey.drainage);
        let (size, width) = (coarse.frame.size(), coarse.frame.size().width() as f32);
        let is_mouth =
            |&cell: &Cell| drainage.downstream(cell).is_some_and(|next| coarse.land[next] <= 0.0);
        let mut mouths: Vec<_> = size.cells().filter(is_mouth).collect();
        mouths.sort_by_key(|&cell| Reverse(drainage.cells[cell]));
        let site = |&cell: &Cell| {
            let (mouth, radius) =
                (size.centre(cell), 0.22 * amount * (drainage.cells[cell] as f32).sqrt());
            let sea = size
                .square_around(mouth, 2.0 * radius + 2.0)
                .filter(|&cell| coarse.land[cell] <= 0.0);
            let seaward = sea.fold(Point::default(), |sum, cell| sum + (size.centre(cell) - mouth));
            let seed = survey.plan.seed.derive("deltas").nth(cell.index() as u64);
            Self {
                mouth: mouth * (1.0 / width),
                radius: radius / width,
                seaward: seaward * (1.0 / seaward.length().max(1e-6)),
                seed,
            }
        };
        mouths.iter().take(3).map(site).filter(|delta| delta.radius * width > 3.0).collect()
    }

    pub fn build(&self, relief: &mut Relief) {
        let (width, cell_m) =
            (relief.frame.size().width() as f32, relief.frame.cell_size_m()[0] as f32);
        let (radius, lobes) = (self.radius * width, Fractal::new(self.seed, 1.8, 5, 0.62));
        let across = Point::new(-self.seaward.y, self.seaward.x);
        let middle = self.mouth * width + self.seaward * (0.45 * radius);
        stamp(&mut relief.height_m, middle, 1.7 * radius, &|off, height_m| {
            let off = off * (1.0 / radius);
            let inland_m = ((1.0 + 0.3 * lobes.at(off)).min(1.3) - off.length()) * radius * cell_m;
            let built_m = if inland_m > 0.0 {
                // A winding groove leads the river out to the tip.
                let along = off.dot(self.seaward) + 0.45;
                let off_axis = off.dot(across)
                    - 0.25 * along.min(1.0) * lobes.at(Point::new(0.6 * along, 9.0));
                inland_m * PLAIN_SLOPE * (0.1 + 0.9 * (3.0 * off_axis.abs()).min(1.0))
            } else {
                inland_m * (0.004 + 0.04 * smoothstep(0.0, -0.3 * radius * cell_m, inland_m))
            };
            let deposit_m = (built_m - *height_m).clamp(0.0, DEEPEST_M);
            *height_m += deposit_m * smoothstep(1.7, 1.3, off.length());
        });
    }
}

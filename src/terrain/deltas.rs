//! Lobes of level land that great rivers build into the sea.

use super::{
    curves::{Linear, Ramp},
    erosion::Ground,
};
use crate::{
    grid::{Cell, Point, Raster, noise::Spectrum, smoothstep},
    seed::Seed,
};

/// A mouth builds one if none within this many plan cells gets more sediment, from all that arrives
/// within a few.
const RIVAL_CELLS: f32 = 44.0;
const MOUTH_CELLS: f32 = 3.0;
/// Its mean thickness is this share of a plan cell's side, since a wider map has a deeper shelf.
const THICKNESS_SHARE: f32 = 0.016;
/// Waves carry off a smaller one, and currents what would make a larger one.
const LEAST_RADIUS_CELLS: f32 = 3.0;
const GREATEST_RADIUS_CELLS: f32 = 26.0;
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
    /// The deltas of what rivers have delivered to the outlets, which is given as a depth on each
    /// cell.
    pub fn at_largest_mouths(ground: &Ground, delivered_m: &Raster<f32>, seed: Seed) -> Vec<Self> {
        let (size, width) = (ground.size(), ground.size().width() as f32);
        // A river's mouth shifts from flood to flood.
        let nearby_m = |cell: Cell| -> f32 {
            size.square_around(size.centre(cell), MOUTH_CELLS).map(|it| delivered_m[it]).sum()
        };
        let is_greatest = |&cell: &Cell| {
            let is_lesser = |other: Cell| (delivered_m[other], other) <= (delivered_m[cell], cell);
            [MOUTH_CELLS, RIVAL_CELLS]
                .iter()
                .all(|&reach| size.square_around(size.centre(cell), reach).all(is_lesser))
        };
        let mut deltas: Vec<Self> = Vec::new();
        for cell in size.cells().filter(|&cell| delivered_m[cell] > 0.0).filter(is_greatest) {
            let (mouth, area) =
                (size.centre(cell), nearby_m(cell) / THICKNESS_SHARE / ground.cell_m());
            let to_edge =
                mouth.x.min(mouth.y).min(width - mouth.x).min(size.height() as f32 - mouth.y);
            let room = to_edge / (MIDDLE_RADII + DEPOSIT.0);
            let radius = (area / std::f32::consts::PI).sqrt().min(GREATEST_RADIUS_CELLS).min(room);
            if radius > LEAST_RADIUS_CELLS {
                let sea = size
                    .square_around(mouth, 2.0 * radius + 2.0)
                    .filter(|&it| ground.is_outlet[it]);
                let seaward = sea.fold(Point::default(), |sum, it| sum + (size.centre(it) - mouth));
                deltas.push(Self {
                    mouth: mouth * (1.0 / width),
                    radius: radius / width,
                    seaward: seaward.unit(),
                    seed: seed.derive("deltas").nth(cell.index() as u64),
                });
            }
        }
        deltas
    }

    pub fn build(&self, ground: &mut Ground) {
        let (width, cell_m) =
            (ground.frame.size().width() as f32, ground.frame.cell_size_m()[0] as f32);
        let (radius, lobes) = (self.radius * width, LOBE_NOISE.seeded(self.seed));
        let across = self.seaward.perpendicular();
        let middle = self.mouth * width + self.seaward * (MIDDLE_RADII * radius);
        for cell in ground.size().square_around(middle, DEPOSIT.0 * radius) {
            let off = (ground.size().centre(cell) - middle) * (1.0 / radius);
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
            let deposit_m =
                (built_m - ground.height_m[cell]).clamp(0.0, DEEPEST_M) * DEPOSIT.at(off.length());
            ground.height_m[cell] += deposit_m;
            ground.sediment_m[cell] += deposit_m;
        }
    }
}

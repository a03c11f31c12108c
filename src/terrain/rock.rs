//! Rock whose hardness depends on position and height: beds that are tilted, folded and faulted.

use super::curves::{Linear, Ramp};
use crate::{
    grid::{
        Frame, Point, Raster, Size,
        noise::{Spectrum, white},
        parallel, smoothstep,
    },
    seed::Seed,
};

/// The cells on the longer side of the grids that hold the structure, and those that hold noise.
const SIDE: usize = 256;
const NOISE_SIDE: usize = 96;

/// The distance between folds, and between faults. On a wide map they are stretched to these shares
/// of its side, and stand for whole belts of them.
const FOLD_SPACING_M: [f32; 2] = [5_000.0, 12_000.0];
const LEAST_FOLD_SPACING: f32 = 0.03;
const FAULT_SPACING_M: f32 = 9_000.0;
const LEAST_FAULT_SPACING: f32 = 0.07;
/// The steepest dip of fully folded beds, and the dip that all beds have, by slow warping.
const FOLD_DIP: f32 = 0.85;
const REGIONAL_DIP: f32 = 0.012;
/// By the mountains' uplift, the share of the folding. Lowlands are folded only gently.
const FOLDED: Ramp = Ramp(-0.1, 0.35);
/// A fold leans over by this share of a wave, so that one limb is steep and the other gentle.
const FOLD_LEAN: f32 = 0.12;
/// Noise, in waves a fold spacing, that bends folds and faults, and that makes folds rise and plunge.
const BEND_NOISE: Spectrum = Spectrum::new(0.17, 4, 0.42);
const BEND_WAVES: f32 = 1.4;
const PLUNGE_NOISE: Spectrum = Spectrum::new(0.3, 2, 0.5);
const PLUNGE: Linear = Linear(0.8, 0.7);
/// By the folding, how many times longer all these patterns are along the strike than across it.
const ELONGATION: Linear = Linear(1.0, 1.2);
/// Noise, in waves a fold spacing, for provinces of harder rock and of rock without beds.
const PROVINCE_NOISE: Spectrum = Spectrum::new(0.3, 4, 0.62);
const PROVINCE_HARDNESS: Linear = Linear(0.5, 0.22);
const BEDDED: Ramp = Ramp(-0.5, 0.4);
/// At every scale, hardness varies by this much over this many cells.
const PATCHINESS: f32 = 0.12;
const PATCH_CELLS: usize = 4;

/// The two sets of faults lie at these turns from the strike.
const FAULT_BEARINGS: [f32; 2] = [0.02, 0.19];
/// Faults bend by this share of what folds do, and are active where the province noise is high.
const FAULT_BEND_WAVES: f32 = 0.5;
const FAULT_ACTIVE: Ramp = Ramp(-0.15, 0.35);
/// The most that a fault shifts the beds, the width of its shattered zone, and the hardness lost
/// there.
const FAULT_THROW_M: f32 = 250.0;
const FAULT_ZONE_M: f32 = 220.0;
const FAULT_WEAKENING: f32 = 0.4;
/// The beds are back at their own height this many spacings from a fault.
const FAULT_DRAG: f32 = 0.2;

/// The thickest formations. Each is made of beds half as thick, and so on.
const THICKEST_M: f32 = 900.0;
/// The contrast in hardness between the thickest, and the share of it that each thinner order keeps.
const BED_CONTRAST: f32 = 0.42;
const BED_PERSISTENCE: f32 = 0.62;
/// A grid shows beds that are thicker than what this many cells cross on a slope of this size.
const CELLS_PER_BED: f32 = 1.6;
const TYPICAL_SLOPE: f32 = 0.25;
/// The samples of the column of beds, which then repeats, and how many the thinnest bed has.
const COLUMN_SAMPLES: usize = 8192;
const SAMPLES_PER_BED: f32 = 8.0;

/// The rock under a map.
#[derive(Clone, Debug)]
pub struct Rock {
    /// The mean hardness of all beds, from 0 to 1.
    mean: Raster<f32>,
    /// From 0 in massive rock such as granite to 1 where beds differ most.
    bedding: Raster<f32>,
    /// The height of one bed. All others lie parallel to it.
    datum_m: Raster<f32>,
    faults: Vec<FaultSet>,
    /// How much the hardness varies over a few cells of any grid.
    patchiness: f32,
    /// The typical dip of the beds.
    dip: f32,
    seed: Seed,
}

/// Faults that are roughly parallel.
#[derive(Clone, Debug)]
struct FaultSet {
    /// The distance across the set, in spacings. Each whole unit holds one fault.
    across: Raster<f32>,
    activity: Raster<f32>,
    spacing_m: f32,
    seed: Seed,
}

/// How rock was deformed.
#[derive(Clone, Copy, Debug)]
pub struct Deformation<'a> {
    /// The bearing of the folds, in turns clockwise from east.
    pub strike: f32,
    /// From 0 for level beds to 1 for tight folds.
    pub folding: f32,
    /// Where mountains rose, from 0 to 1, on a grid of any size. Folds are tightest there.
    pub mountains: &'a Raster<f32>,
}

impl Rock {
    /// Rock of one hardness, from 0 to 1.
    pub fn uniform(hardness: f32) -> Self {
        let [mean, bedding, datum_m] =
            [hardness, 0.0, 0.0].map(|value| Raster::filled(Size::SMALLEST, value));
        Self {
            mean,
            bedding,
            datum_m,
            faults: Vec::new(),
            patchiness: 0.0,
            dip: 0.0,
            seed: Seed(0),
        }
    }

    /// Random beds, folds and faults at their real sizes. Only the frame's extent matters.
    pub fn layered(frame: &Frame, deformation: Deformation, seed: Seed) -> Self {
        let Deformation { strike, folding, mountains } = deformation;
        let [width_m, height_m] = frame.extent_m().map(|m| m as f32);
        let (side_m, size) = (width_m.max(height_m), frame.size().with_longer_side(SIDE));
        let fold_m = (FOLD_SPACING_M[0] + (FOLD_SPACING_M[1] - FOLD_SPACING_M[0]) * seed.unit())
            .max(LEAST_FOLD_SPACING * side_m);
        let position_m = |share: Point| Point::new(share.x * width_m, share.y * height_m);
        let along = Point::heading(strike);
        let noise = |name: &str, spectrum: Spectrum| {
            let (noise, nodes) =
                (spectrum.seeded(seed.derive(name)), size.with_longer_side(NOISE_SIDE));
            Raster::from_costly_fn(nodes, &|x, y| {
                let at = position_m(nodes.share(x, y)) * (1.0 / fold_m);
                noise.at(Point::new(at.dot(along) / ELONGATION.at(folding), at.cross(along)))
            })
            .enlarged(size)
        };
        let across_m = |bearing: f32| {
            let normal = Point::heading(bearing).perpendicular();
            move |x, y| position_m(size.share(x, y)).dot(normal)
        };

        let (bend, plunge) = (noise("bend", BEND_NOISE), noise("plunge", PLUNGE_NOISE));
        let (province, bedded) = (noise("province", PROVINCE_NOISE), noise("beds", PLUNGE_NOISE));
        let (mountains, across_folds_m) = (mountains.resampled(size), across_m(strike));
        // Stretched folds are no taller than real ones.
        let fold_height_m =
            folding * FOLD_DIP * fold_m.min(FOLD_SPACING_M[1]) / std::f32::consts::TAU;
        let datum_m = Raster::from_fn(size, |x, y| {
            let turns = across_folds_m(x, y) / fold_m + BEND_WAVES * bend[(x, y)];
            let fold = Point::heading(turns + FOLD_LEAN * Point::heading(turns).x).x;
            let height_m = fold_height_m * FOLDED.at(mountains[(x, y)] + 0.3 * folding * folding);
            height_m * (fold * PLUNGE.at(plunge[(x, y)]) + bedded[(x, y)])
                + REGIONAL_DIP * fold_m.min(FOLD_SPACING_M[1]) / BEND_NOISE.frequency * bend[(x, y)]
        });
        let fault_set = |(index, turns): (usize, f32)| {
            let spacing_m = FAULT_SPACING_M.max(LEAST_FAULT_SPACING * side_m);
            let (across_m, sign) = (across_m(strike + turns), [1.0, -1.0][index]);
            let [bend, activity] = [[&bend, &plunge], [&plunge, &bedded]][index];
            let across = |x, y| across_m(x, y) / spacing_m + FAULT_BEND_WAVES * bend[(x, y)];
            FaultSet {
                across: Raster::from_fn(size, across),
                activity: activity.map(|noise| FAULT_ACTIVE.at(sign * noise)),
                spacing_m,
                seed: seed.derive("faults").nth(index as u64),
            }
        };
        Self {
            mean: province.map(|noise| PROVINCE_HARDNESS.at(noise)),
            bedding: bedded.map(|noise| BEDDED.at(noise + folding * folding)),
            datum_m,
            faults: FAULT_BEARINGS.into_iter().enumerate().map(fault_set).collect(),
            patchiness: PATCHINESS,
            dip: folding * fold_height_m / fold_m * std::f32::consts::PI,
            seed: seed.derive("column"),
        }
    }

    /// Makes the beds differ fully where `share` is 1, on a grid of any size.
    pub(super) fn expose_beds(&mut self, share: &Raster<f32>) {
        self.bedding.update_with(&share.resampled(self.bedding.size()), f32::max);
    }

    /// The rock with as much detail as a grid can show.
    pub(super) fn on_grid(&self, frame: &Frame) -> Outcrop {
        let (size, cell_m) = (frame.size(), frame.cell_size_m()[1] as f32);
        let (mut mean, mut datum_m) = (self.mean.resampled(size), self.datum_m.enlarged(size));
        let nodes = size.with_longer_side(size.longer_side() / PATCH_CELLS);
        let patches =
            white(nodes, self.seed.nth(size.longer_side() as u64)).resampled(size).blurred(1);
        mean.update_with(&patches, |mean, patch| mean + self.patchiness * patch);
        for set in &self.faults {
            set.break_up(&mut mean, &mut datum_m, cell_m);
        }
        let thinnest_m = CELLS_PER_BED * cell_m * (TYPICAL_SLOPE + self.dip);
        let column = Column::new(thinnest_m, self.seed);
        Outcrop { mean, bedding: self.bedding.resampled(size), datum_m, column }
    }
}

impl FaultSet {
    /// Shatters the rock along each fault, and lifts the beds on one side of it.
    fn break_up(&self, mean: &mut Raster<f32>, datum_m: &mut Raster<f32>, cell_m: f32) {
        /// The faults of a set repeat after this many.
        const FAULTS: usize = 64;
        let size = mean.size();
        let faults: [_; FAULTS] = std::array::from_fn(|n| {
            let seed = self.seed.nth(n as u64);
            (0.5 + 0.3 * seed.signed(), seed.nth(0).signed())
        });
        let zone = FAULT_ZONE_M.max(cell_m) / self.spacing_m;
        let (across, activity) = (self.across.enlarged(size), self.activity.resampled(size));
        parallel::for_each(
            mean.rows_mut().zip(datum_m.rows_mut()).enumerate(),
            |(y, (mean, datum_m))| {
                let cells =
                    mean.iter_mut().zip(datum_m).zip(across.row(y).iter().zip(activity.row(y)));
                for ((hardness, datum_m), (across, &activity)) in cells {
                    let across = across + (16 * FAULTS) as f32;
                    let (place, strength) = faults[across as u32 as usize % FAULTS];
                    // The way from the nearest fault, in spacings, and that fault's strength from
                    // -1 to 1.
                    let (off, strength) =
                        (across - across as i32 as f32 - place, strength * activity);
                    if strength != 0.0 && off.abs() < zone.max(FAULT_DRAG) {
                        *hardness -=
                            FAULT_WEAKENING * strength.abs() * smoothstep(zone, 0.0, off.abs());
                        let step =
                            (off / zone).clamp(-1.0, 1.0) * smoothstep(FAULT_DRAG, 0.0, off.abs());
                        *datum_m += 0.5 * FAULT_THROW_M * strength * step;
                    }
                }
            },
        );
    }
}

/// The rock on one grid.
pub(super) struct Outcrop {
    mean: Raster<f32>,
    bedding: Raster<f32>,
    datum_m: Raster<f32>,
    column: Column,
}

impl Outcrop {
    /// The hardness, from 0 to 1, of the rock at these heights.
    pub fn hardness(&self, height_m: &Raster<f32>) -> Raster<f32> {
        let mut hardness = self.of_beds(height_m, &self.column.hardness);
        hardness.update_with(&self.mean, |beds, mean| (mean + beds).clamp(0.0, 1.0));
        hardness
    }

    /// How far the thinnest beds that the grid shows stand out from these heights when they
    /// weather. It rises through a hard bed, which makes a cliff, and falls through a soft one,
    /// which makes a bench.
    pub fn ledges_m(&self, height_m: &Raster<f32>) -> Raster<f32> {
        self.of_beds(height_m, &self.column.ledge_m)
    }

    fn of_beds(&self, height_m: &Raster<f32>, samples: &[f32]) -> Raster<f32> {
        let mut values = height_m.zip_map(&self.datum_m, |height_m, datum_m| {
            let at = (height_m - datum_m) / self.column.step_m + (64 * COLUMN_SAMPLES) as f32;
            samples[at as u32 as usize % COLUMN_SAMPLES]
        });
        values.update_with(&self.bedding, |value, bedding| value * bedding);
        values
    }
}

/// The beds from bottom to top, sampled at even steps.
struct Column {
    step_m: f32,
    /// The difference from the mean hardness.
    hardness: Vec<f32>,
    ledge_m: Vec<f32>,
}

impl Column {
    fn new(thinnest_m: f32, seed: Seed) -> Self {
        let step_m = thinnest_m / SAMPLES_PER_BED / 2.0;
        let [mut hardness, mut ledge_m] = [0, 1].map(|_| vec![0.0; COLUMN_SAMPLES]);
        let orders = std::iter::successors(Some((THICKEST_M, BED_CONTRAST)), |(m, contrast)| {
            Some((m / 2.0, contrast * BED_PERSISTENCE))
        });
        for (order, (thickness_m, contrast)) in
            orders.take_while(|it| it.0 >= thinnest_m).enumerate()
        {
            // Hard and soft beds take turns, each with a random contrast.
            let contact = |bed: i64| {
                let sign = if bed % 2 == 0 { 1.0 } else { -1.0 };
                0.5 * sign * (0.15 + 0.85 * seed.nth(order as u64).nth(bed as u64).unit())
            };
            for sample in 0..COLUMN_SAMPLES {
                let signed = (sample + COLUMN_SAMPLES / 2) % COLUMN_SAMPLES;
                let beds = (signed as f32 - (COLUMN_SAMPLES / 2) as f32) * step_m / thickness_m;
                let bed = libm::floorf(beds);
                let [base, top] = [0, 1].map(|up| contact(bed as i64 + up));
                hardness[sample] += contrast * (top - base);
                ledge_m[sample] = thickness_m * (base + (top - base) * (beds - bed));
            }
        }
        Self { step_m, hardness, ledge_m }
    }
}

//! Plains, hills and plateaus, and the climate that erodes them.

use super::PlanGrid;
use crate::{
    grid::{Raster, noise::Spectrum},
    seed::Seed,
    terrain::{
        Character, Conditions, Paint, Rock, Sketch,
        curves::{Linear, Ramp},
    },
};

/// From 0 on a plain to 1 in hills, the steepness: the slope of a valley that drains 1 km².
const LOWLAND_STEEPNESS: Linear = Linear(0.003, 0.024);
/// That suits a map of this side and relief. It would leave a small map level and pile a large one
/// sky-high, so it is scaled by this power of the side, up to a limit, and lowered for less relief.
const REFERENCE_SIDE_KM: f32 = 400.0;
const REFERENCE_RELIEF_M: f32 = 3600.0;
const SIDE_EXPONENT: f32 = 0.3;
const GREATEST_SCALE: f32 = 1.8;

/// Hills stand where this noise is high, after a shift by the amount of hills. Noise has its
/// frequency in waves a side. Painted hills take rounds of blur instead, which hide the brush.
const HILL_NOISE: Spectrum = Spectrum::new(4.0, 3, 0.55);
const HILL_SHIFT: Linear = Linear(-0.7, 1.4);
const HILLS: Ramp = Ramp(0.0, 0.75);
const PAINTED_HILL_BLUR: usize = 10;
/// Finer noise makes swells, and by those the factor on the steepness, so that lowland rolls.
const SWELL_NOISE: Spectrum = Spectrum::new(11.0, 3, 0.6);
const SWELLS: Ramp = Ramp(-0.7, 0.8);
const SWELL_STEEPNESS: Linear = Linear(0.35, 1.3);

/// Plateaus stand where this noise is high, after a shift by their amount. They fade out with the
/// last of that amount, and under the uplift of mountains.
const PLATEAU_NOISE: Spectrum = Spectrum::new(2.6, 4, 0.55);
const PLATEAU_SHIFT: Linear = Linear(-0.9, 1.3);
const PLATEAU_SPREAD: Ramp = Ramp(0.6, 1.0);
const PLATEAUS: Ramp = Ramp(0.0, 0.4);
const PLATEAU_AMOUNT: Ramp = Ramp(0.0, 0.1);
const PLATEAU_UPLIFT: Ramp = Ramp(0.3, 0.05);
/// On a small map, that noise's waves keep this length.
const LEAST_PLATEAU_KM: f32 = 70.0;
/// Toward a plateau's heart this steepness is added, which gives its canyons their walls.
const CANYONS: Ramp = Ramp(0.3, 0.7);
const CANYON_STEEPNESS: f32 = 0.2;
/// Toward that heart, the caprock's height as a share of the relief, and what a swell adds. Off the
/// plateau it is lifted by this many reliefs, out of reach.
const CAPROCK_SHARE: Linear = Linear(0.12, 0.09);
const CAPROCK_SWELL_SHARE: f32 = 0.02;
/// Where there are no mountains, a plateau is this many times as high, and its canyons as much
/// steeper.
const TABLELAND_FACTORS: [f32; 2] = [3.6, 0.8];
const OFF_PLATEAU: Ramp = Ramp(0.3, 0.0);
const CAPROCK_LIFT: f32 = 4.0;

/// Where ice was at its greatest, ranges are what is left of an upland, at this share of the relief.
const GLACIAL_UPLAND: Ramp = Ramp(0.88, 1.0);
const GLACIAL_UPLAND_SHARE: Linear = Linear(0.45, 0.25);

/// The length of hillsides varies over land by this noise, which is a power of 2, up to a limit.
const HILLSLOPE_NOISE: Spectrum = Spectrum::new(4.0, 3, 0.5);
const HILLSLOPE_OCTAVES: f32 = 1.9;
const LONGEST_HILLSLOPE_NOISE: f32 = 0.45;
/// By the uplift of mountains, that length.
const HILLSLOPE_M: Linear = Linear(120.0, 70.0);
/// With hardly any ice the snow line is at this share of the relief. It varies by this share.
const SNOW_LINE_SHARE: f32 = 0.7;
const SNOW_LINE_VARIATION: f32 = 0.06;

/// The floors of basins and of a lone valley keep this share of their uplift.
const LEAST_UPLIFT_SHARE: f32 = 0.15;
/// Painted lowland has low hills by this noise, or it would rise evenly from its coast like a roof.
const UNPAINTED_HILL_NOISE: Spectrum = Spectrum::new(9.0, 2, 0.5);
const UNPAINTED_HILL_SHARE: f32 = 0.75;

/// What the provinces of a plan are drawn from.
pub(super) struct Provinces<'a> {
    pub grid: PlanGrid,
    pub character: Character,
    /// A sketch that says where the hills are.
    pub painting: Option<&'a Sketch>,
    pub sediment: f32,
    pub mountains: &'a Raster<f32>,
    /// Whether a plateau has the peak.
    pub is_tableland: bool,
    pub relief_m: f32,
    pub seed: Seed,
}

impl Provinces<'_> {
    /// What erosion works with, apart from the uplift of the mountains. `lowered` is the share of
    /// the uplift that each cell has.
    pub fn conditions(&self, mut rock: Rock, lowered: &Raster<f32>) -> Conditions {
        let Self { grid, relief_m, .. } = *self;
        let (hills, plateaus) = (self.hills(), self.plateaus());
        let swells = self.noise("swells", SWELL_NOISE, |noise| SWELLS.at(noise));
        let scale = libm::powf(REFERENCE_SIDE_KM / grid.side_km, SIDE_EXPONENT).min(GREATEST_SCALE)
            * (relief_m / REFERENCE_RELIEF_M).min(1.0).sqrt();
        let [table_factor, canyon_factor] =
            if self.is_tableland { TABLELAND_FACTORS } else { [1.0; 2] };
        let uplift = Raster::from_fn(grid.size, |x, y| {
            let rolling = LOWLAND_STEEPNESS.at(hills[(x, y)]) * SWELL_STEEPNESS.at(swells[(x, y)]);
            scale
                * lowered[(x, y)].max(LEAST_UPLIFT_SHARE)
                * (rolling + canyon_factor * CANYON_STEEPNESS * CANYONS.at(plateaus[(x, y)]))
        });
        let glaciers = self.character.glaciers as f32;
        let caprock_m = plateaus.zip_map(&swells, |plateau, swell| {
            let table = table_factor * (CAPROCK_SHARE.at(plateau) + CAPROCK_SWELL_SHARE * swell);
            let upland =
                GLACIAL_UPLAND_SHARE.at(swell) + CAPROCK_LIFT * (1.0 - GLACIAL_UPLAND.at(glaciers));
            relief_m * (table + CAPROCK_LIFT * OFF_PLATEAU.at(plateau)).min(upland)
        });
        rock.expose_beds(&plateaus);
        let snow_line = |noise: f32| {
            relief_m
                * (SNOW_LINE_SHARE * (1.0 - glaciers) * (1.0 - glaciers).sqrt()
                    + SNOW_LINE_VARIATION * noise)
        };
        Conditions {
            uplift,
            caprock_m: Some(caprock_m),
            rock,
            hillslope_m: self.noise("hillslopes", HILLSLOPE_NOISE, |noise| noise).zip_map(
                self.mountains,
                |noise, uplift| {
                    HILLSLOPE_M.at(uplift)
                        * libm::exp2f(HILLSLOPE_OCTAVES * noise.min(LONGEST_HILLSLOPE_NOISE))
                },
            ),
            snow_line_m: (glaciers > 0.0).then(|| self.noise("snow", HILL_NOISE, snow_line)),
            ice: glaciers.powi(3),
            sediment: self.sediment,
            seed: self.seed.derive("erosion"),
        }
    }

    /// What `shape` makes of a noise that has no fine detail.
    fn noise(
        &self,
        purpose: &str,
        spectrum: Spectrum,
        shape: impl Fn(f32) -> f32 + Sync,
    ) -> Raster<f32> {
        let noise = spectrum.seeded(self.seed.derive(purpose));
        self.grid.broad_field(|at| shape(noise.at(at)))
    }

    /// From 0 on a plain to 1 in hills.
    fn hills(&self) -> Raster<f32> {
        let amount = self.character.hills as f32;
        let hills =
            self.noise("hills", HILL_NOISE, |noise| HILLS.at(HILL_SHIFT.shift(noise, amount)));
        let Some(sketch) = self.painting else { return hills };
        let painted = self.grid.painted(sketch, Paint::Hills, PAINTED_HILL_BLUR);
        let swells = self
            .noise("knolls", UNPAINTED_HILL_NOISE, |noise| UNPAINTED_HILL_SHARE * HILLS.at(noise));
        painted.zip_map(&swells, f32::max)
    }

    /// From 0 to 1 on a plateau.
    fn plateaus(&self) -> Raster<f32> {
        let amount = self.character.plateaus as f32;
        let plateau = |noise| {
            PLATEAUS.at(PLATEAU_SHIFT.shift(noise, amount) + 2.0 * PLATEAU_SPREAD.at(amount))
                * PLATEAU_AMOUNT.at(amount)
        };
        let frequency = PLATEAU_NOISE.frequency.min(self.grid.side_km / LEAST_PLATEAU_KM);
        self.noise("plateaus", Spectrum { frequency, ..PLATEAU_NOISE }, plateau)
            .zip_map(self.mountains, |plateau, uplift| plateau * PLATEAU_UPLIFT.at(uplift))
    }
}

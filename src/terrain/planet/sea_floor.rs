//! The floor of a planet's oceans: shelves, slopes, plains that deepen with age, ridges and trenches.

use super::{globe::Globe, margins::Landforms};
use crate::{
    grid::{Raster, noise::Spectrum},
    seed::Seed,
    terrain::curves::{Linear, Ramp},
};

/// The depth at a shelf's edge, and the distance at which it has half of that.
const SHELF_M: f32 = 170.0;
const SHELF_HALF_DEPTH: f32 = 0.02;
/// By this noise, how wide a passive coast's shelf is, and by that its width.
const SHELF_NOISE: Spectrum = Spectrum::new(2.6, 5, 0.6);
const WIDE: Ramp = Ramp(-0.25, 1.1);
const SHELF_WIDTH: Linear = Linear(0.002, 0.11);
/// By the distance past the shelf's edge, the continental slope and the gentler rise below it.
const SLOPE: Ramp = Ramp(-0.006, 0.04);
const RISE: Ramp = Ramp(0.0, 0.13);
const SLOPE_SHARE: f32 = 0.66;
/// The floor sinks as the root of its age (Parsons and Sclater 1977), from the crest of a ridge to an
/// abyssal plain this far from it.
const AGEING_M: Linear = Linear(1700.0, 3700.0);
const OLDEST: f32 = 0.4;
/// Noise for swells and for abyssal hills, and their heights. The hills are higher on young floor.
const SWELL_NOISE: Spectrum = Spectrum::new(3.5, 3, 0.55);
const SWELLS_M: f32 = 520.0;
const HILL_NOISE: Spectrum = Spectrum::new(20.0, 2, 0.7);
const HILLS_M: Linear = Linear(650.0, -480.0);
const TRENCH_M: f32 = 4200.0;
/// By the strength of an arc or a seamount, the share of the depth that it fills.
const SEAMOUNT: Ramp = Ramp(-0.1, 1.0);

/// The depth of the sea, which near a coast is that of the shelf.
pub(super) fn depths(
    globe: &Globe,
    forms: &Landforms,
    inland: &Raster<f32>,
    seed: Seed,
) -> Raster<f32> {
    let [shelves, swells, hills] =
        [(SHELF_NOISE, "shelves"), (SWELL_NOISE, "swells"), (HILL_NOISE, "abyssal hills")]
            .map(|(spectrum, name)| globe.noise(spectrum, seed.derive(name)));
    let from_ridge = globe.distances(&forms.is_ridge).blurred(1);
    // An island in the ocean has no shelf of a continent.
    let continental =
        inland.map(|it| f32::from(it > 0.0)).blurred(24).map(|share| (12.0 * share).min(1.0));
    let [offshore, islands, trenches] =
        [inland, &forms.islands, &forms.trenches].map(|it| it.clone().blurred(1));
    Raster::from_fn(globe.size, |x, y| {
        let (at, out) = ((x, y), (-offshore[(x, y)]).max(0.0));
        let steep = forms.active[at].max(islands[at]).min(1.0);
        let beyond = out
            - SHELF_WIDTH.at(WIDE.at(shelves[at]) * continental[at].sqrt().sqrt()) * (1.0 - steep);
        let deep = SLOPE_SHARE * SLOPE.at(beyond) + (1.0 - SLOPE_SHARE) * RISE.at(beyond);
        let age = (from_ridge[at] / OLDEST).min(1.0).sqrt();
        let floor_m = AGEING_M.at(age) + SWELLS_M * swells[at] + HILLS_M.at(age) * hills[at];
        SHELF_M * out / (out + SHELF_HALF_DEPTH)
            + deep * floor_m * (1.0 - SEAMOUNT.at(islands[at]))
            + TRENCH_M * trenches[at] * SLOPE.at(out)
    })
}

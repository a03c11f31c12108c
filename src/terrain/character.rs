//! The settings of a landscape, with those that were left open chosen by the seed.

use super::{Shape, TerrainSettings};
use crate::{grid::Frame, seed::Seed, wording::significant};

/// A narrower map is too small for an island with mountains, and shows one valley inland.
const LEAST_CONTINENT_KM: f64 = 30.0;
/// The typical peak of a map one kilometre across, and the power of the side by which it grows. The
/// first law is that of one valley's depth, and the second that of ranges. The lower one holds.
const PEAK_LAWS: [(f64, f64); 2] = [(330.0, 0.62), (1150.0, 0.22)];
const HIGHEST_TYPICAL_PEAK_M: f64 = 6500.0;
/// Land that must come down to the sea on every side is lower.
const ISLAND_PEAK_M_PER_KM: f64 = 30.0;

/// The limits within which a seed chooses. That of the peak is a factor on the typical one, and
/// those below 0 leave many seeds with none.
const LAND_SHARE: [f64; 2] = [0.28, 0.54];
const PEAK_FACTOR: [f64; 2] = [0.6, 1.3];
const MOUNTAINS: [f64; 2] = [0.2, 0.5];
const HILLS: [f64; 2] = [0.25, 0.6];
const PLATEAUS: [f64; 2] = [0.0, 0.6];
const GLACIERS: [f64; 2] = [0.05, 0.55];
const FOLDING: [f64; 2] = [0.1, 0.75];
const VOLCANOES: [f64; 2] = [-0.35, 0.35];

/// The same for a planet. Its peak is that on one of the Earth's size, and lower on a smaller one.
const PLANET_LAND_SHARE: [f64; 2] = [0.29, 0.39];
const PLANET_PEAK_M: [f64; 2] = [6500.0, 8500.0];
const PLANET_MOUNTAINS: [f64; 2] = [0.35, 0.55];

/// The keys of [`TerrainSettings`] that a seed may choose, each with its value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Character {
    pub shape: Shape,
    pub land_share: f64,
    pub peak_m: f64,
    pub mountains: f64,
    pub hills: f64,
    pub plateaus: f64,
    pub glaciers: f64,
    pub folding: f64,
    pub volcanoes: f64,
}

impl TerrainSettings {
    /// The shape of a map of this width.
    pub(crate) fn shape_on(&self, width_km: f64) -> Shape {
        // The width of a frame has been rounded, cell by cell.
        let is_small = width_km < LEAST_CONTINENT_KM - 1e-6;
        self.shape.unwrap_or(if is_small { Shape::Inland } else { Shape::Continent })
    }
}

impl Character {
    /// Each choice has a seed of its own, so fixing one key changes no other.
    pub fn new(settings: &TerrainSettings, frame: &Frame, seed: Seed) -> Self {
        let side_km = frame.extent_m().into_iter().fold(0.0, f64::max) / 1000.0;
        let draw = |key: &str, [least, most]: [f64; 2]| {
            least + (most - least) * f64::from(seed.derive("character").derive(key).unit())
        };
        let amount = |given: Option<f64>, key, limits| {
            given.unwrap_or_else(|| (100.0 * draw(key, limits)).round().max(0.0) / 100.0 + 0.0)
        };
        let shape = settings.shape_on(frame.extent_m()[0] / 1000.0);
        let peak_laws = PEAK_LAWS.map(|(unit_m, power)| unit_m * libm::pow(side_km, power));
        let typical_m = peak_laws
            .into_iter()
            .fold(HIGHEST_TYPICAL_PEAK_M, f64::min)
            .min(if shape.has_sea() { ISLAND_PEAK_M_PER_KM * side_km } else { f64::MAX });
        let is_small = side_km < LEAST_CONTINENT_KM;
        // A painter says where the mountains are, and one valley has no room for a cone.
        let volcanoes =
            settings.volcanoes.or((settings.sketch.is_some() || is_small).then_some(0.0));
        let (land_share, peak_m, mountains) = if frame.size().wraps() {
            let scale = (frame.radius_m() / Frame::EARTH_RADIUS_M).sqrt().min(1.0);
            (PLANET_LAND_SHARE, scale * draw("peak", PLANET_PEAK_M), PLANET_MOUNTAINS)
        } else {
            (LAND_SHARE, typical_m * draw("peak", PEAK_FACTOR), MOUNTAINS)
        };
        Self {
            shape,
            land_share: amount(settings.land_share, "land share", land_share),
            peak_m: settings.peak_m.unwrap_or(significant(peak_m, 2)),
            mountains: amount(settings.mountains, "mountains", mountains),
            hills: amount(settings.hills, "hills", HILLS),
            plateaus: amount(settings.plateaus, "plateaus", PLATEAUS),
            glaciers: amount(settings.glaciers, "glaciers", GLACIERS),
            folding: amount(settings.folding, "folding", FOLDING),
            volcanoes: amount(volcanoes, "volcanoes", VOLCANOES),
        }
    }
}

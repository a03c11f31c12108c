//! The keys of a config that other keys leave without effect.

use std::fmt;

use super::Config;
use crate::{climate::ClimateModel, hydro::carve::CarveMethod};

const TERRAIN_KEYS: &str = "world.width_km terrain.shape terrain.land_share terrain.peak_m \
    terrain.mountains terrain.hills terrain.plateaus terrain.glaciers terrain.sediment \
    terrain.folding terrain.volcanoes terrain.lakes terrain.drowning_m";
const OUTLINE_KEYS: &str = "terrain.shape terrain.land_share terrain.drowning_m";
const SKETCH_KEYS: &str = "terrain.sketch_kind terrain.sketch_sea terrain.sketch_roughness";

/// Keys that were set, but have no effect for one reason.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ignored {
    /// Each as `section.key`.
    pub keys: Vec<String>,
    /// Why they have none.
    pub reason: &'static str,
}

impl fmt::Display for Ignored {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verb = if self.keys.len() == 1 { "is" } else { "are" };
        write!(f, "{} {verb} ignored, because {}", self.keys.join(", "), self.reason)
    }
}

impl Config {
    /// The keys without effect, of those that differ from their defaults or that `is_given` picks.
    pub fn ignored(&self, is_given: impl Fn(&str) -> bool) -> Vec<Ignored> {
        let (is_imported, is_sketched) = (self.is_imported(), self.terrain.sketch.is_some());
        let shape = self.terrain.shape_on(self.world.width_km);
        let is_landlocked = !is_imported && !is_sketched && !shape.has_sea();
        let is_uniform = self.climate.model == Some(ClimateModel::Uniform);
        // A heightmap may yet turn out to be a planet, and a zoom keeps the keys of its parent.
        let is_flat = !self.is_planet() && !is_imported && !self.is_zoomed();
        let rules = [
            (is_imported, TERRAIN_KEYS, "the heightmap gives the land and its extent"),
            (
                !is_imported,
                "heightmap.sea heightmap.level_water heightmap.step_m heightmap.erosion",
                "there is no heightmap",
            ),
            (is_sketched, OUTLINE_KEYS, "the sketch says where the sea is"),
            (!is_sketched, SKETCH_KEYS, "there is no sketch"),
            (
                self.is_planet() && !is_imported,
                "world.width_km terrain.folding terrain.sediment terrain.sketch_roughness",
                "the world is a planet, which has world.radius_km, and cells too coarse for the others",
            ),
            (
                self.is_planet(),
                "climate.latitude_deg climate.latitude_span_deg",
                "a planet has its own latitudes",
            ),
            (self.world.planet == Some(false), "world.radius_km", "world.planet is false"),
            (
                is_landlocked,
                "terrain.land_share terrain.drowning_m",
                "this terrain.shape has no sea",
            ),
            (
                is_uniform,
                "climate.wind_from_deg",
                "climate.model is \"uniform\", and not \"winds\"",
            ),
            (
                self.carve.method == CarveMethod::None,
                "carve.max_depth_m",
                "carve.method is \"none\"",
            ),
            (is_flat, "map.projection", "the world is not a planet"),
            (!self.map.legend, "map.title", "map.legend is false, and the title heads the legend"),
        ];
        let [values, defaults] =
            [self, &Self::default()].map(|it| serde_json::to_value(it).unwrap_or_default());
        let is_set = |key: &&str| {
            let pointer = format!("/{}", key.replace('.', "/"));
            is_given(key) || values.pointer(&pointer) != defaults.pointer(&pointer)
        };
        (rules.into_iter().filter(|rule| rule.0))
            .map(|(_, keys, reason)| Ignored {
                keys: keys.split(' ').filter(is_set).map(String::from).collect(),
                reason,
            })
            .filter(|ignored| !ignored.keys.is_empty())
            .collect()
    }
}

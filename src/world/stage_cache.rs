//! Keeps the slow stages of one world, so that the next need not run those whose inputs are the same.

use serde_json::Value;

use super::{Config, ConfigError, Source};
use crate::{climate::Climate, grid::Raster, hydro::Water, terrain::Terrain};

/// The keys of the config that the water does not depend on. Any key that is not listed counts, so a
/// new one can cost time but never leave a stale result. `*` is each entry of a list.
const AFTER_WATER: &str = "rename expect names people pin place.town place.name \
    place.range.*.name place.lake.*.name place.river.*.name";
/// The further keys that the terrain does not depend on.
const AFTER_TERRAIN: &str = "climate runoff carve rivers lakes place.inflow place.climate \
    place.river.*.discharge_m3s derived.rain_mm derived.evaporation_mm derived.wind_from_deg \
    derived.max_depth_m";

/// The results of the slow stages of the last world that was built with it.
///
/// ```
/// use thalweg::world::{Config, Source, StageCache, World};
///
/// let (mut config, mut cache) = (Config::default(), StageCache::default());
/// config.world.size = Some("64".parse()?);
/// World::build_cached(config.clone(), Source::Seed, &mut cache, &mut |_| {})?;
/// config.climate.rain_mm = 400.0;
/// World::build_cached(config, Source::Seed, &mut cache, &mut |_| {})?;
/// assert_eq!(cache.reused(), ["terrain"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Default)]
pub struct StageCache {
    is_off: bool,
    source: Source,
    terrain: Option<(Value, Terrain)>,
    water: Option<(Value, (Climate, Water))>,
    reused: Vec<&'static str>,
}

impl StageCache {
    /// One that keeps nothing, and so takes no memory.
    pub(super) fn off() -> Self {
        Self { is_off: true, ..Self::default() }
    }

    /// The stages that the last build did not have to run: `terrain`, `climate` and `water`.
    pub fn reused(&self) -> &[&'static str] {
        &self.reused
    }

    /// The terrain of a config and a source, from `make` unless it was kept.
    pub(super) fn terrain(
        &mut self,
        config: &Config,
        source: Source,
        make: &mut dyn FnMut(Source) -> Result<Terrain, ConfigError>,
    ) -> Result<Terrain, ConfigError> {
        if self.is_off {
            return make(source);
        }
        if !is_same_source(&self.source, &source) {
            *self = Self { source: source.clone(), ..Self::default() };
        }
        let inputs = inputs(config, &[AFTER_WATER, AFTER_TERRAIN]);
        self.reused.clear();
        let (terrain, is_kept) = kept_or(&mut self.terrain, inputs, || make(source))?;
        self.reused.extend(is_kept.then_some("terrain"));
        Ok(terrain)
    }

    /// The climate and the water on the last [`Self::terrain`], from `make` unless they were kept.
    pub(super) fn water(
        &mut self,
        config: &Config,
        make: &mut dyn FnMut() -> Result<(Climate, Water), ConfigError>,
    ) -> Result<(Climate, Water), ConfigError> {
        if self.is_off {
            return make();
        }
        let (made, is_kept) = kept_or(&mut self.water, inputs(config, &[AFTER_WATER]), make)?;
        self.reused.extend(["climate", "water"].into_iter().filter(|_| is_kept));
        Ok(made)
    }
}

/// What was kept for these inputs, or else what `make` gives, and whether it was the first.
fn kept_or<T: Clone>(
    kept: &mut Option<(Value, T)>,
    inputs: Value,
    make: impl FnOnce() -> Result<T, ConfigError>,
) -> Result<(T, bool), ConfigError> {
    let old = kept.take().filter(|(old, _)| *old == inputs);
    let is_kept = old.is_some();
    let result = old.map_or_else(make, |(_, result)| Ok(result))?;
    *kept = Some((inputs, result.clone()));
    Ok((result, is_kept))
}

/// The config without some lists of keys.
fn inputs(config: &Config, unused: &[&str]) -> Value {
    fn remove(value: &mut Value, key: &str) {
        match (key.split_once('.'), value) {
            (Some(("*", rest)), Value::Array(list)) => {
                list.iter_mut().for_each(|it| remove(it, rest))
            }
            (Some((name, rest)), Value::Object(table)) => {
                table.get_mut(name).into_iter().for_each(|it| remove(it, rest));
                // A section with nothing left in it is as good as none.
                table.retain(|_, it| it.as_object().is_none_or(|it| !it.is_empty()));
            }
            (None, Value::Object(table)) => _ = table.remove(key),
            _ => {}
        }
    }
    let mut config = config.chosen();
    // The source is compared by its contents, and a path need not be valid text.
    for path in [&mut config.heightmap.file, &mut config.terrain.sketch].into_iter().flatten() {
        path.clear();
    }
    config.map = Default::default();
    let mut value = serde_json::to_value(&config).expect("a config without paths is valid JSON");
    // A config leaves this section out until one of its keys differs from the default.
    value["derived"] = serde_json::json!(config.derived);
    unused.iter().flat_map(|keys| keys.split_whitespace()).for_each(|key| remove(&mut value, key));
    value
}

fn is_same_source(one: &Source, other: &Source) -> bool {
    // No-data is NaN, which is not equal to itself.
    let bits = |heights: &'_ Raster<f32>| heights.map(f32::to_bits);
    match (one, other) {
        (Source::Seed, Source::Seed) => true,
        (Source::Sketch(one), Source::Sketch(other)) => one == other,
        (Source::Heightmap(frame, one), Source::Heightmap(other_frame, other))
        | (Source::Picture(frame, one), Source::Picture(other_frame, other)) => {
            frame == other_frame && bits(one) == bits(other)
        }
        _ => false,
    }
}

//! The order in which the sources of a config overrule each other.

use std::path::PathBuf;

use super::ConfigLayers;
use crate::{
    formats::FileError,
    grid::Size,
    world::{Config, ConfigError, config::Ignored, expect},
};

/// Everything that a config can come from. Each field overrules those before it, key by key.
#[derive(Clone, Debug, Default)]
pub struct ConfigSources {
    /// The name of a built-in config.
    pub preset: Option<String>,
    /// A TOML file.
    pub file: Option<PathBuf>,
    /// Each as `section.key=value`.
    pub assignments: Vec<String>,
    /// `world.seed`.
    pub seed: Option<u64>,
    /// `world.size`.
    pub size: Option<Size>,
    /// `heightmap.file`. It brings its own size, in place of that of the preset or the file.
    pub heightmap: Option<PathBuf>,
    /// `terrain.sketch`.
    pub sketch: Option<PathBuf>,
}

/// Which source of a config is at fault.
#[derive(Debug, thiserror::Error)]
pub enum SourceError {
    /// The file cannot be read as a config.
    #[error(transparent)]
    File(#[from] FileError),
    /// One of the assignments is wrong.
    #[error(transparent)]
    Assignment(ConfigError),
    /// There is no such preset, or the values do not agree with each other.
    #[error(transparent)]
    Config(#[from] ConfigError),
}

impl ConfigSources {
    /// The valid config that the sources give together, and the keys in it that have no effect.
    pub fn read(&self) -> Result<(Config, Vec<Ignored>), SourceError> {
        let mut layers = ConfigLayers::default();
        self.preset.iter().try_for_each(|name| layers.preset(name))?;
        let preset = layers.merged.clone();
        self.file.iter().try_for_each(|path| layers.file(path))?;
        let overruled = overruled_preset(&preset, &layers.merged);
        if let Some(toml::Value::Table(world)) = layers.merged.get_mut("world") {
            world.retain(|key, _| key != "size" || self.heightmap.is_none());
        }
        let mut assigned = ConfigLayers::default();
        for assignment in &self.assignments {
            assigned.set(assignment).map_err(SourceError::Assignment)?;
        }
        super::merge(&mut layers.merged, assigned.merged.clone());

        let mut config = layers.finish()?;
        config.world.seed = self.seed.unwrap_or(config.world.seed);
        config.world.size = self.size.or(config.world.size);
        config.heightmap.file = self.heightmap.clone().or(config.heightmap.file);
        config.terrain.sketch = self.sketch.clone().or(config.terrain.sketch);
        config.validate()?;
        expect::check_shares(&config.expect)?;
        let ignored = config.ignored(|key| {
            let value = |(section, key)| assigned.merged.get(section)?.get(key);
            key.split_once('.').and_then(value).is_some()
        });
        Ok((config, overruled.into_iter().chain(ignored).collect()))
    }

    /// The file of pinned names that the sources give, if they can be read. A config no longer tells.
    pub fn pins_file(&self) -> Option<PathBuf> {
        let mut layers = ConfigLayers::default();
        self.file.iter().try_for_each(|path| layers.file(path)).ok()?;
        self.assignments.iter().try_for_each(|it| layers.set(it)).ok()?;
        layers.merged.get("names")?.get("file")?.as_str().map(PathBuf::from)
    }
}

/// A config file is meant to overrule a few of a preset's keys. One that overrules most of them, as a
/// world's own does, leaves the preset without effect.
fn overruled_preset(preset: &toml::Table, merged: &toml::Table) -> Option<Ignored> {
    let keys = preset.iter().flat_map(|(section, keys)| {
        keys.as_table().into_iter().flatten().map(move |(key, value)| (section, key, value))
    });
    let keys: Vec<_> = keys.collect();
    let overruled =
        keys.iter().filter(|&&(section, key, value)| merged[section].get(key) != Some(value));
    let overruled: Vec<_> = overruled.map(|(section, key, _)| format!("{section}.{key}")).collect();
    let reason = "the config file overrules the preset's values";
    (2 * overruled.len() > keys.len()).then_some(Ignored { keys: overruled, reason })
}

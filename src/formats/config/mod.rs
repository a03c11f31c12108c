//! Reading a config in layers: a preset, then a file, then single keys.

mod explain;
mod format_1;
pub mod pins;
mod sources;

use std::path::Path;

use toml::{Table, Value, de::DeTable};

use super::{
    FileError, InFile, font,
    text::{SETTINGS_LIMIT_MIB, fault_at, read_text},
};
use crate::world::{Config, ConfigError, config::PRESETS};
pub use sources::{ConfigSources, SourceError};

/// A config being put together. Each layer overrules those before it, key by key.
#[derive(Clone, Debug, Default)]
pub struct ConfigLayers {
    merged: Table,
}

impl ConfigLayers {
    /// Adds a built-in config.
    pub fn preset(&mut self, name: &str) -> Result<(), ConfigError> {
        let wanted = name.to_lowercase().replace([' ', '_'], "-");
        let Some((_, text)) = PRESETS.iter().find(|(name, _)| *name == wanted) else {
            let names = PRESETS.map(|(name, _)| name).join(", ");
            return Err(ConfigError::new(
                "preset",
                format!("there is no `{name}`: choose one of {names}"),
            ));
        };
        self.add(
            text.parse()
                .map_err(|error: toml::de::Error| ConfigError::new("preset", error.message()))?,
        )
    }

    /// Adds every key of a config.
    pub fn config(&mut self, config: &Config) -> Result<(), ConfigError> {
        self.add(
            Table::try_from(config)
                .map_err(|error| ConfigError::new("config", error.to_string()))?,
        )
    }

    /// Adds a TOML file. Its paths count from its own folder. Of a world's own `world.toml`, it adds
    /// only the values that were chosen, so that the others are worked out again.
    pub fn file(&mut self, path: &Path) -> Result<(), FileError> {
        let (mut table, config) = read_table(path)?;
        let derived = match table.remove("derived") {
            Some(_) => Some(config.derived.clone()),
            None => format_1::derived(path, &config),
        };
        if let Some(derived) = derived {
            let mut config = Config { derived, ..config };
            let chosen = Table::try_from(config.chosen()).in_file(path)?;
            let chooses_carve_depth = config.chooses_carve_depth();
            let defaulted = config.defaulted_keys();
            let defaulted = |name: &str| defaulted.iter().find(|key| key.name == name);
            let is_chosen = |section: &str, key: &str| match defaulted(key) {
                Some(key) => *key.derived != Some(*key.value),
                None if key == "max_depth_m" => chooses_carve_depth,
                None => chosen.get(section).is_some_and(|section| section.get(key).is_some()),
            };
            for (name, section) in table.iter_mut() {
                section
                    .as_table_mut()
                    .into_iter()
                    .for_each(|it| it.retain(|key, _| is_chosen(name, key)));
            }
        }
        merge(&mut self.merged, table);
        Ok(())
    }

    /// Adds one `section.key=value`. A value that is not TOML is a string.
    pub fn set(&mut self, assignment: &str) -> Result<(), ConfigError> {
        let Some((key, value)) =
            assignment.split_once('=').map(|(key, value)| (key.trim(), value.trim()))
        else {
            return Err(ConfigError::new(assignment, "has no value: write section.key=value"));
        };
        // The last of two parts may have dots in it if it is a place's name.
        let parts: Vec<_> =
            key.splitn(if key.starts_with("rename.") { 2 } else { 3 }, '.').collect();
        let layer = |value: Value| {
            let wrap = |value: Value, part: &&str| {
                Table::from_iter([(part.trim_matches('"').into(), value)])
            };
            wrap(parts[1..].iter().rfold(value, |value, part| wrap(value, part).into()), &parts[0])
        };
        match value.parse() {
            // A title or a file name may look like a number.
            Ok(typed) => self
                .add(layer(typed))
                .or_else(|error| self.add(layer(value.into())).map_err(|_| error)),
            Err(_) => self.add(layer(value.into())),
        }
    }

    /// The config, with a default for each key that no layer gave.
    pub fn finish(self) -> Result<Config, ConfigError> {
        let mut config = typed(self.merged)?;
        font::load_all(&mut config.map)?;
        pins::load(&mut config)?;
        Ok(config)
    }

    fn add(&mut self, layer: Table) -> Result<(), ConfigError> {
        typed(layer.clone())?;
        merge(&mut self.merged, layer);
        Ok(())
    }
}

fn merge(old: &mut Table, new: Table) {
    for (name, value) in new {
        match (old.get_mut(&name), value) {
            (Some(Value::Table(old)), Value::Table(new)) => merge(old, new),
            (_, value) => _ = old.insert(name, value),
        }
    }
}

/// Reads one config file as it stands.
pub fn read(path: &Path) -> Result<Config, FileError> {
    let (_, mut config) = read_table(path)?;
    font::load_all(&mut config.map).in_file(path)?;
    pins::load(&mut config).in_file(path)?;
    Ok(config)
}

/// The keys that a file sets, with its paths made whole, and the config that they give.
fn read_table(path: &Path) -> Result<(Table, Config), FileError> {
    let text = read_text(path, SETTINGS_LIMIT_MIB)?;
    let at = |offset: Option<usize>, cause: &dyn std::fmt::Display| match offset {
        Some(offset) => fault_at(path, &text, offset, cause),
        None => FileError::new(path, cause),
    };
    let mut table: Table = text.parse().map_err(|error: toml::de::Error| {
        let offset = error.span().map(|span| span.start);
        let line = offset.and_then(|offset| text.get(..offset)?.rsplit('\n').next());
        let hint = match line {
            Some(line) if line.contains('\\') => ": put a path with backslashes in 'single quotes'",
            _ => "",
        };
        at(offset, &format_args!("{}{hint}", error.message()))
    })?;
    for (section, key) in [("heightmap", "file"), ("terrain", "sketch"), ("names", "file")] {
        if let Some(Value::String(file)) =
            table.get_mut(section).and_then(|section| section.get_mut(key))
            && !file.is_empty()
        {
            *file = path.with_file_name("").join(&*file).to_string_lossy().into_owned();
        }
    }
    font::resolve_paths(&mut table, path);
    let config = typed(table.clone()).map_err(|error| at(offset_of(&text, &error.key), &error))?;
    Ok((table, config))
}

fn typed(table: Table) -> Result<Config, ConfigError> {
    let is_users = !table.contains_key("derived");
    let sets =
        |section: &str, key: &str| table.get(section).is_some_and(|it| it.get(key).is_some());
    let mut config: Config = explain::deserialize(table.clone())?;
    for key in config.defaulted_keys() {
        if is_users && sets(key.section, key.name) {
            *key.derived = None;
        }
    }
    if is_users && sets("carve", "max_depth_m") {
        config.choose_carve_depth();
    }
    config.check_ranges()?;
    Ok(config)
}

/// Where a key such as `place.river[0].path` stands in the text, or the nearest thing around it.
fn offset_of(text: &str, key: &str) -> Option<usize> {
    let root = DeTable::parse(text).ok()?;
    let mut parts = key.split(['.', '[', ']']).filter(|part| !part.is_empty());
    let mut found = root.get_ref().get(parts.next()?)?;
    for part in parts {
        let inner = part.parse::<usize>().ok().and_then(|index| found.get_ref().get(index));
        found = inner.or_else(|| found.get_ref().get(part)).unwrap_or(found);
    }
    Some(found.span().start)
}

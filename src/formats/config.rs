//! Reading a config in layers: a preset, then a file, then single keys.

use std::path::{Path, PathBuf};

use toml::{Table, Value, de::DeTable};

use super::{
    FileError, InFile,
    text::{SETTINGS_LIMIT_MIB, fault_at, read_text},
};
use crate::world::{Config, ConfigError, config::PRESETS};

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

    /// Adds a TOML file. Its paths count from its own folder.
    pub fn file(&mut self, path: &Path) -> Result<(), FileError> {
        let text = read_text(path, SETTINGS_LIMIT_MIB)?;
        let at = |offset: Option<usize>, cause: &dyn std::fmt::Display| match offset {
            Some(offset) => fault_at(path, &text, offset, cause),
            None => FileError::new(path, cause),
        };
        let mut table: Table = text.parse().map_err(|error: toml::de::Error| {
            let is_escape = ["escape", "unicode"].iter().any(|word| error.message().contains(word));
            let hint =
                if is_escape { ": put a path with backslashes in 'single quotes'" } else { "" };
            at(error.span().map(|span| span.start), &format_args!("{}{hint}", error.message()))
        })?;
        for (section, key) in [("heightmap", "file"), ("terrain", "sketch")] {
            if let Some(Value::String(file)) =
                table.get_mut(section).and_then(|section| section.get_mut(key))
                && !file.is_empty()
            {
                *file = path.with_file_name("").join(&*file).to_string_lossy().into_owned();
            }
        }
        self.add(table).map_err(|error| at(offset_of(&text, &error.key), &error))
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
        typed(self.merged)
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

/// Reads one config file.
pub fn read(path: &Path) -> Result<Config, FileError> {
    let mut layers = ConfigLayers::default();
    layers.file(path)?;
    layers.finish().in_file(path)
}

/// The files that a config takes its land from.
pub(super) fn source_path(config: &mut Config) -> Option<&mut PathBuf> {
    config.heightmap.file.as_mut().or(config.terrain.sketch.as_mut())
}

fn typed(table: Table) -> Result<Config, ConfigError> {
    // Serde would fill a section from a list, by position.
    if let Some((name, _)) = table
        .iter()
        .find(|(name, value)| value.is_array() && sections().any(|known| known == **name))
    {
        return Err(ConfigError::new(
            name,
            format!("is one section: head it [{name}], with single brackets"),
        ));
    }
    let config: Config = serde_path_to_error::deserialize(table).map_err(|error| {
        ConfigError::new(error.path().to_string(), explain(error.inner().message()))
    })?;
    config.check_ranges()?;
    Ok(config)
}

fn schema() -> serde_json::Value {
    schemars::schema_for!(Config).to_value()
}

fn sections() -> impl Iterator<Item = String> {
    schema()["properties"]
        .as_object()
        .cloned()
        .unwrap_or_default()
        .into_iter()
        .map(|(name, _)| name)
}

/// The section that has a key of exactly this name.
fn section_with(key: &str) -> Option<String> {
    let schema = schema();
    sections().find(|section| {
        let definition = schema["properties"][section]["$ref"]
            .as_str()
            .and_then(|path| schema.pointer(&path[1..]));
        definition.is_some_and(|definition| definition["properties"].get(key).is_some())
    })
}

/// Serde's message in a user's words. It quotes an unknown name in backticks, then the known ones.
fn explain(message: &str) -> String {
    let mut quoted = message.split('`').skip(1).step_by(2);
    let (Some(unknown), true) = (quoted.next(), message.starts_with("unknown ")) else {
        const PLAINER: [(&str, &str); 5] = [
            ("invalid type: ", "found "),
            ("expected f64", "expected a number"),
            ("found map, expected a sequence", "is a list: head each entry with double brackets"),
            ("found unit variant, expected string only", "expected a word in quotes"),
            ("expected struct ", "expected a section of "),
        ];
        return PLAINER
            .iter()
            .fold(message.to_owned(), |message, (jargon, plain)| message.replace(jargon, plain));
    };
    let known: Vec<_> = quoted.collect();
    let likeness =
        |name: &&&str| (strsim::jaro_winkler(&unknown.to_lowercase(), name) * 1e6) as u32;
    let nearest = known.iter().max_by_key(likeness).unwrap_or(&"");
    match section_with(unknown) {
        _ if message.starts_with("unknown variant") => format!(
            "unknown value `{unknown}`: did you mean `{nearest}`? The choices are {}",
            known.join(", ")
        ),
        Some(section) => format!("unknown key here: did you mean `{section}.{unknown}`?"),
        None => {
            format!("unknown key: did you mean `{nearest}`? The keys here are {}", known.join(", "))
        }
    }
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

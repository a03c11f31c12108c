//! The file of pinned names that `thalweg pin` writes and `names.file` reads. It is a config that has
//! only the key `pin`.

use std::io::{self, Write};

use crate::{
    terrain::PlacedName,
    world::{Config, ConfigError},
};

const HEADING: &str = "\
# Pinned names. To keep them, name this file in a config: [names] file = \"FILE\".
# You can change a name here, or delete its line to have it generated again.";

/// Writes one name a line.
pub fn write(out: &mut impl Write, pins: &[PlacedName]) -> io::Result<()> {
    writeln!(out, "{HEADING}\n\npin = [")?;
    for PlacedName { kind, name, at, path, length_km, height_m } in pins {
        let (kind, name) = (kind.name(), toml::Value::from(name.as_str()));
        write!(out, "  {{ kind = \"{kind}\", name = {name}")?;
        length_km.iter().try_for_each(|km| write!(out, ", length_km = {km}"))?;
        height_m.iter().try_for_each(|m| write!(out, ", height_m = {m}"))?;
        match at {
            Some(at) => writeln!(out, ", at = {at:?} }},")?,
            None => writeln!(out, ", path = {path:?} }},")?,
        }
    }
    writeln!(out, "]")
}

/// Puts the names of `names.file` in place of the config's pins, so that a world's own config needs
/// no other file.
pub(super) fn load(config: &mut Config) -> Result<(), ConfigError> {
    let Some(path) = config.names.file.take() else { return Ok(()) };
    let refuse = |cause: String| ConfigError::new("names.file", cause);
    let (keys, file) = super::read_table(&path).map_err(|error| refuse(error.to_string()))?;
    if !keys.contains_key("pin") {
        return Err(refuse(format!("{} has no pins: make it with `thalweg pin`", path.display())));
    }
    config.pin = file.pin;
    Ok(())
}

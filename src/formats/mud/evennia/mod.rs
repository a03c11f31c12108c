//! Evennia: a Python package with the area as data, a builder, and typeclasses for its water.
//!
//! Users' text is only ever in the JSON file, never in source.

use std::{fs, io::Write};

use super::{ExportError, Instructions, slug};
use crate::{
    area::Area,
    formats::{area_json, output::OutputFolder},
};

/// Writes a package under `world/`, and the instructions.
pub fn write(area: &Area, out: &OutputFolder) -> Result<Instructions, ExportError> {
    // The suffix keeps the name clear of Python's keywords and of Evennia's own modules.
    let package = format!("{}_area", slug(area));
    let batch = format!(
        "#CODE\n\nfrom world.{package}.builder import build\n\ncaller.msg(build())  # noqa: F821\n"
    );
    let sources = [
        ("__init__.py", include_str!("package/__init__.py")),
        ("batch.py", &batch),
        ("builder.py", include_str!("package/builder.py")),
    ];
    for (name, source) in sources {
        out.write(format!("world/{package}/{name}"), |file| file.write_all(source.as_bytes()))?;
    }
    out.write(format!("world/{package}/rooms.json"), |file| area_json::write(area, file))?;
    let mut notes = Vec::new();
    // A game's own rules go into this file, and must outlast an update of the rooms.
    let (name, rules) = (format!("world/{package}/water.py"), include_bytes!("package/water.py"));
    match fs::read(out.destination().join(&name)) {
        Ok(found) if found != rules => notes.push(format!(
            "{name} has been changed, and stays as it is. To get a fresh one, move it away first."
        )),
        _ => out.write(name, |file| file.write_all(rules))?,
    }
    let steps = include_str!("instructions.txt").replace("@PACKAGE@", &package);
    Ok(Instructions::new(steps, notes).beside_others(out, &format!("world/{package}/"), &package))
}

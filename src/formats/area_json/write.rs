//! Writes an area so that each location, item, creature and sector is one line of a diff.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};

use super::{
    FORMAT,
    records::{ItemRecord, LocationRecord, NpcRecord, SeamRecord, SectorRecord},
};
use crate::area::{Area, Item};

/// Writes the area, with its sectors derived afresh.
pub fn write(area: &Area, out: &mut impl Write) -> io::Result<()> {
    write!(out, "{{\n  \"format\": {FORMAT},\n  \"name\": ")?;
    serde_json::to_writer(&mut *out, &area.name)?;
    write!(out, ",\n  \"start\": {}", area.start)?;
    if let Some(recipe) = &area.recipe {
        write!(out, ",\n  \"recipe\": ")?;
        recipe.serialize(&mut Serializer::with_formatter(&mut *out, Spaced))?;
    }
    write_list(out, "locations", area.locations().iter().map(LocationRecord::from))?;
    if !area.items.is_empty() {
        let records = area.items.iter().map(|item| ItemRecord::new(Some(item.at), &item.what));
        write_list(out, "items", records)?;
    }
    if !area.npcs.is_empty() {
        write_list(out, "npcs", area.npcs.iter().map(NpcRecord::from))?;
    }
    if !area.seams.exits.is_empty() {
        write_list(out, "seams", area.seams.exits.iter().map(SeamRecord::new))?;
    }
    if !area.seams.uncut.is_empty() {
        write_list(out, "uncut", area.seams.uncut.iter().map(LocationRecord::from))?;
    }
    write_list(out, "sectors", area.sectors().iter().map(SectorRecord::from))?;
    writeln!(out, "\n}}")
}

/// The list of what a container holds.
pub fn contents_as_json(items: &[Item]) -> String {
    let records = Vec::from_iter(items.iter().map(|item| ItemRecord::new(None, item)));
    serde_json::to_string(&records).expect("items have only text and numbers")
}

fn write_list(
    out: &mut impl Write,
    key: &str,
    records: impl Iterator<Item = impl Serialize>,
) -> io::Result<()> {
    write!(out, ",\n  \"{key}\": [")?;
    for (index, record) in records.enumerate() {
        out.write_all(if index == 0 { b"\n    " } else { b",\n    " })?;
        record.serialize(&mut Serializer::with_formatter(&mut *out, Spaced))?;
    }
    write!(out, "\n  ]")
}

/// One line, with a space after each comma and colon.
struct Spaced;

impl Formatter for Spaced {
    fn begin_array_value<W: Write + ?Sized>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        if first { Ok(()) } else { out.write_all(b", ") }
    }

    fn begin_object_key<W: Write + ?Sized>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        self.begin_array_value(out, first)
    }

    fn begin_object_value<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        out.write_all(b": ")
    }
}

//! Reads an area in two steps: the outline of the file, then its records in parallel. Each
//! record keeps its place in the text, so that every error has its line.

use std::{fmt, path::Path};

use serde::{
    Deserialize, Deserializer,
    de::{Error, SeqAccess, Visitor},
};
use serde_json::value::RawValue;

use super::{
    FILE_NAME, FORMAT,
    records::{
        Coordinates, ItemRecord, LocationRecord, NpcRecord, SeamRecord, SectorRecord, Whole,
    },
};
use crate::{
    area::{Area, Sector, builder::Recipe},
    formats::{FileError, InFile, LineError, output, text},
    grid::parallel,
};

/// Room for a million locations with a paragraph each.
pub const LIMIT_MIB: u64 = 1024;

/// What an area file holds.
#[derive(Clone, Debug)]
pub struct AreaFile {
    /// The area, which may break its laws.
    pub area: Area,
    /// The sectors that the file lists, which an edit may have left stale.
    pub sectors: Option<Vec<Sector>>,
}

/// Reads an area from its folder, or from the file itself.
pub fn read(path: &Path) -> Result<AreaFile, FileError> {
    let file = if path.is_dir() { path.join(FILE_NAME) } else { path.to_owned() };
    output::recover(file.parent().filter(|parent| *parent != "").unwrap_or(".".as_ref()))?;
    if path.is_dir() && !file.exists() {
        let cause = format!("has no {FILE_NAME}: `thalweg area` cuts an area from a world");
        return Err(FileError::new(path, cause));
    }
    parse(&text::read_text(&file, LIMIT_MIB)?).in_file(&file)
}

/// Reads an area from the text of its file.
pub fn parse(text: &str) -> Result<AreaFile, LineError> {
    let outline: Outline =
        serde_json::from_str(text).map_err(|error| explain(text, text, &error))?;
    let locations = outline.locations.convert(text, LocationRecord::into_location)?;
    let mut area = Area::new(outline.name, outline.start.0, locations);
    area.items = outline.items.convert(text, ItemRecord::into_placed)?;
    area.npcs = outline.npcs.convert(text, NpcRecord::into_placed)?;
    area.recipe = outline.recipe;
    area.seams.exits = outline.seams.convert(text, SeamRecord::into_exits)?;
    area.seams.uncut = outline.uncut.convert(text, LocationRecord::into_location)?;
    let sectors = outline.sectors.map(|list| list.convert(text, SectorRecord::into_sector));
    Ok(AreaFile { area, sectors: sectors.transpose()? })
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an area, in braces")]
struct Outline<'a> {
    #[serde(rename = "format", deserialize_with = "known_format")]
    _format: (),
    name: String,
    start: Coordinates,
    recipe: Option<Recipe>,
    #[serde(borrow)]
    locations: List<'a>,
    #[serde(borrow, default)]
    items: List<'a>,
    #[serde(borrow, default)]
    npcs: List<'a>,
    #[serde(borrow, default)]
    seams: List<'a>,
    #[serde(borrow, default)]
    uncut: List<'a>,
    #[serde(borrow)]
    sectors: Option<List<'a>>,
}

fn known_format<'de, D: Deserializer<'de>>(input: D) -> Result<(), D::Error> {
    match Whole::<u32>::deserialize(input)?.0 {
        FORMAT => Ok(()),
        other => Err(Error::custom(format!(
            "this is format {other}, and this release of thalweg reads format {FORMAT}"
        ))),
    }
}

/// Records that are still text.
#[derive(Default)]
struct List<'a>(Vec<&'a RawValue>);

impl<'a> List<'a> {
    fn convert<R: Deserialize<'a>, T: Send>(
        &self,
        file: &str,
        convert: impl Fn(R) -> Result<T, String> + Sync,
    ) -> Result<Vec<T>, LineError> {
        let one = |raw: &&'a RawValue| match serde_json::from_str(raw.get()) {
            Ok(record) => convert(record).map_err(Error::custom),
            Err(error) => Err(error),
        };
        let all: Option<Vec<T>> =
            parallel::map(self.0.iter(), |raw| one(raw).ok()).into_iter().collect();
        // Whichever thread failed, it is the first error in the file that is told.
        all.ok_or_else(|| {
            let told = |raw| one(raw).err().map(|error| explain(file, raw.get(), &error));
            self.0.iter().find_map(told).expect("a record fails again")
        })
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for List<'a> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_seq(List::default())
    }
}

impl<'de: 'a, 'a> Visitor<'de> for List<'a> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list, in square brackets")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut records: A) -> Result<Self, A::Error> {
        while let Some(record) = records.next_element()? {
            if self.0.len() == Area::MAX_LOCATIONS {
                return Err(Error::custom(
                    "a list holds at most a million entries: split the area",
                ));
            }
            self.0.push(record);
        }
        Ok(self)
    }
}

/// Places an error that was found in `part`, a slice of `file`.
fn explain(file: &str, part: &str, error: &serde_json::Error) -> LineError {
    let before = &file[..part.as_ptr().addr() - file.as_ptr().addr()];
    let (line, column) = (error.line(), error.column());
    let indent = if line == 1 { before.rsplit('\n').next().map_or(0, str::len) } else { 0 };
    let hint = if error.is_syntax() { syntax_hint(part, line, column) } else { "" };
    // The error's own position counts from the start of the part.
    let cause = error.to_string().replace(&format!(" at line {line} column {column}"), hint);
    let column = (line > 0).then_some(indent + column);
    LineError { line: before.matches('\n').count() + line.max(1), column, cause }
}

/// The likely slip, from the character at which the JSON stops making sense and the one before it.
fn syntax_hint(text: &str, line: usize, column: usize) -> &'static str {
    let line_start: usize = text.split_inclusive('\n').take(line - 1).map(str::len).sum();
    match text.as_bytes().get(..line_start + column).and_then(<[u8]>::split_last) {
        Some((b'}' | b']', before)) if before.trim_ascii_end().ends_with(b",") => {
            ": leave no comma before this bracket"
        }
        Some((b'"' | b'{' | b'[', _)) => ": a comma may be missing before this",
        Some((..b' ', _)) => ": close the quotes, or write \\n",
        Some((b'/' | b'#' | b'\'' | b'A'..=b'z', before)) if !before.ends_with(b"\\") => {
            ": JSON has no comments, and its names and text go in double quotes"
        }
        _ => "",
    }
}

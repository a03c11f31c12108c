//! `names.json`: each named place with one of its cells.

use std::{
    io::{self, Write},
    path::Path,
};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::{
    formats::{FileError, InFile, text::read_text},
    grid::Point,
    hydro::LakeId,
    terrain::NamedKind,
    world::{Gazetteer, Place, PlaceKind, TownId, World},
};

const LIMIT_MIB: u64 = 1024;

#[derive(Serialize, Deserialize)]
struct Entry {
    kind: NamedKind,
    name: String,
    /// Column and row.
    at: (usize, usize),
    /// In cells from the north-west corner.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    spine: Vec<[f32; 2]>,
}

/// Writes one place a line.
pub(super) fn write(out: &mut impl Write, world: &World) -> io::Result<()> {
    out.write_all(b"[")?;
    for (index, place) in world.names.places().iter().enumerate() {
        let entry = Entry {
            kind: place.kind.named(),
            name: place.name.clone(),
            at: world.frame.size().xy(place.cell),
            spine: place.spine.iter().map(|point| [point.x, point.y]).collect(),
        };
        out.write_all(if index == 0 { b"\n" } else { b",\n" })?;
        serde_json::to_writer(&mut *out, &entry)?;
    }
    out.write_all(b"\n]\n")
}

/// The names of a world that has its rivers, lakes and towns.
pub(super) fn read(path: &Path, world: &World) -> Result<Gazetteer, FileError> {
    let entries: Vec<Entry> = serde_json::from_str(&read_text(path, LIMIT_MIB)?).in_file(path)?;
    let size = world.frame.size();
    let reaches = world.rivers.reaches().map(|(_, reach)| reach);
    let river_at: FxHashMap<_, _> =
        reaches.filter_map(|reach| Some((*reach.cells.last()?, reach.river))).collect();
    let lake_at: FxHashMap<_, _> =
        world.lakes.iter().enumerate().map(|(id, lake)| (lake.cells[0], LakeId(id))).collect();
    let towns = world.people.towns.iter().enumerate();
    let town_at: FxHashMap<_, _> =
        towns.map(|(id, it)| (size.cell_at(it.at), TownId(id))).collect();
    let place = |Entry { kind, name, at: (x, y), spine }| {
        let spine: Vec<_> = spine.into_iter().map(|[x, y]| Point::new(x, y)).collect();
        let has_spine =
            spine.len() > 1 && spine.iter().all(|&it| size.wrapping(false).contains(it));
        let cell = (x < size.width() && y < size.height()).then(|| size.cell(x, y));
        let found = cell.and_then(|cell| match kind {
            NamedKind::Range => has_spine.then_some(PlaceKind::Range),
            NamedKind::Region => has_spine.then_some(PlaceKind::Region),
            _ if !spine.is_empty() => None,
            NamedKind::River => Some(PlaceKind::River(*river_at.get(&cell)?)),
            NamedKind::Lake => Some(PlaceKind::Lake(*lake_at.get(&cell)?)),
            NamedKind::Town => Some(PlaceKind::Town(*town_at.get(&cell)?)),
            NamedKind::Peak => Some(PlaceKind::Peak),
            NamedKind::Sea => Some(PlaceKind::Sea),
        });
        match found.zip(cell) {
            Some((kind, cell)) => Ok(Place { kind, name, cell, spine }),
            None => Err(FileError::new(
                path,
                format!(
                    "the layers have no `{name}` at column {x}, row {y}: generate the world again"
                ),
            )),
        }
    };
    entries.into_iter().map(place).collect::<Result<_, _>>().map(Gazetteer::new)
}

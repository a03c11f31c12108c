//! `names.json`: each named place with one of its cells.

use std::{
    io::{self, Write},
    path::Path,
};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::{
    formats::{FileError, InFile, text::read_text},
    grid::Size,
    hydro::{Lake, LakeId, RiverNetwork},
    world::{Gazetteer, Place, PlaceKind, World},
};

const LIMIT_MIB: u64 = 1024;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    River,
    Lake,
    Peak,
    Sea,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    kind: Kind,
    name: String,
    /// Column and row.
    at: (usize, usize),
}

/// Writes one place a line.
pub(super) fn write(out: &mut impl Write, world: &World) -> io::Result<()> {
    out.write_all(b"[")?;
    for (index, place) in world.names.places().iter().enumerate() {
        let kind = match place.kind {
            PlaceKind::River(_) => Kind::River,
            PlaceKind::Lake(_) => Kind::Lake,
            PlaceKind::Peak => Kind::Peak,
            PlaceKind::Sea => Kind::Sea,
            PlaceKind::Town(_) | PlaceKind::Range | PlaceKind::Region => continue,
        };
        out.write_all(if index == 0 { b"\n" } else { b",\n" })?;
        serde_json::to_writer(
            &mut *out,
            &Entry { kind, name: place.name.clone(), at: world.frame.size().xy(place.cell) },
        )?;
    }
    out.write_all(b"\n]\n")
}

pub(super) fn read(
    path: &Path,
    size: Size,
    lakes: &[Lake],
    rivers: &RiverNetwork,
) -> Result<Gazetteer, FileError> {
    let entries: Vec<Entry> = serde_json::from_str(&read_text(path, LIMIT_MIB)?).in_file(path)?;
    let river_at: FxHashMap<_, _> = rivers
        .reaches()
        .filter_map(|(_, reach)| Some((*reach.cells.last()?, reach.river)))
        .collect();
    let lake_at: FxHashMap<_, _> =
        lakes.iter().enumerate().map(|(id, lake)| (lake.cells[0], LakeId(id))).collect();
    let place = |Entry { kind, name, at: (x, y) }| {
        let cell = (x < size.width() && y < size.height()).then(|| size.cell(x, y));
        let found = cell.and_then(|cell| match kind {
            Kind::River => Some(PlaceKind::River(*river_at.get(&cell)?)),
            Kind::Lake => Some(PlaceKind::Lake(*lake_at.get(&cell)?)),
            Kind::Peak => Some(PlaceKind::Peak),
            Kind::Sea => Some(PlaceKind::Sea),
        });
        match found.zip(cell) {
            Some((kind, cell)) => Ok(Place::new(kind, name, cell)),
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

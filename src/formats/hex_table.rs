//! Writing the table of a map's hexes as CSV (RFC 4180).

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
};

use super::{
    FileError,
    output::{Listing, OutputFolder, Overwrite},
};
use crate::render::world::{HexRecord, HexSide};

const HEADER: &str = "hex,column,row,cell_x,cell_y,terrain,biome,land_percent,lowest_m,mean_m,\
    highest_m,river_sides,rivers,road_sides,roads,places";

/// Where the table of a picture goes: beside it, ending in `.csv`.
pub fn path_beside(picture: &Path) -> Result<PathBuf, FileError> {
    match picture.extension() {
        Some(_) => Ok(picture.with_extension("csv")),
        None => Err(FileError::new(
            picture,
            "has no place beside it for the table of hexes: name a file",
        )),
    }
}

/// Saves a table. CSV has no room for a checksum, so the folder's manifest of tables has it. An
/// earlier table that was changed is kept as `NAME.edited-N`, with a warning through the `log` crate.
pub fn save(path: &Path, hexes: &[HexRecord]) -> Result<(), FileError> {
    let name = path.file_name().ok_or_else(|| FileError::new(path, "is not a file name"))?;
    let folder = path.parent().filter(|it| *it != Path::new("")).unwrap_or(Path::new("."));
    let listing = Listing { is_shared: true, ..Listing::single("hexes") };
    let folder = OutputFolder::listed(folder, Overwrite::Anything, listing)?;
    folder.write(name, |out| write(out, hexes))?;
    folder.commit(name)
}

/// Writes a table, with a row for each hex.
pub fn write(out: &mut dyn Write, hexes: &[HexRecord]) -> io::Result<()> {
    write!(out, "{HEADER}\r\n")?;
    let sides =
        |sides: &[HexSide]| Vec::from_iter(sides.iter().map(|side| side.letters())).join(" ");
    for hex in hexes {
        let HexRecord { number, column_and_row: [column, row], cell: (x, y), terrain, .. } = hex;
        let (biome, land) = (hex.biome.map_or("", |biome| biome.name()), 100.0 * hex.land_share);
        write!(out, "{number},{column},{row},{x},{y},{terrain},{biome},{land:.0},")?;
        let heights = hex.heights_m.map(|heights| heights.map(|m| (m.round() as i32).to_string()));
        let [rivers, roads, places] = [&hex.rivers, &hex.roads, &hex.places].map(|it| field(it));
        let (river_sides, road_sides) = (sides(&hex.river_sides), sides(&hex.road_sides));
        let heights = heights.unwrap_or_default().join(",");
        write!(out, "{heights},{river_sides},{rivers},{road_sides},{roads},{places}\r\n")?;
    }
    Ok(())
}

/// A list of names as one field. An apostrophe keeps a spreadsheet from running it as a formula.
fn field(names: &[String]) -> String {
    let text = names.join("; ").replace(char::is_control, " ");
    let text =
        if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text };
    if text.contains([',', '"', ';']) { format!("\"{}\"", text.replace('"', "\"\"")) } else { text }
}

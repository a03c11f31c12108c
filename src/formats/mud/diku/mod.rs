//! tbaMUD and ROM 2.4, which share the room format of their ancestor, DikuMUD.

mod doors;
mod text;

use std::{
    collections::BTreeSet,
    io::{self, Write},
};

use super::{ExportError, population_note, slug, write_instructions};
use crate::{
    area::{Area, Heading, Kind, Location, Terrain},
    formats::output::OutputFolder,
};
use doors::Doors;

/// The headings by door number. The last four are tbaMUD's, with `diagonal_dirs` on.
const DOOR_HEADINGS: [Heading; 10] = {
    use Heading::*;
    [North, East, South, West, Up, Down, Northwest, Northeast, Southeast, Southwest]
};
/// By custom, tbaMUD's zone N starts at room N × 100.
const ROOMS_A_ZONE: usize = 100;

/// Which MUD to write for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// tbaMUD: a `.wld` and a `.zon` file.
    Tba {
        /// Whether the MUD has `diagonal_dirs` on. Otherwise a diagonal exit stops its boot.
        diagonals: bool,
    },
    /// ROM 2.4: an `.are` file.
    Rom,
}

impl Dialect {
    /// The first and last room number of the largest range that the stock world leaves free,
    /// and the highest of all.
    const fn vnums(self) -> [usize; 3] {
        match self {
            Self::Tba { .. } => [34_700, 55_499, 65_534],
            Self::Rom => [11_000, 32_767, 32_767],
        }
    }

    /// The first and last room number for `count` rooms.
    fn number(self, count: usize, first: Option<usize>) -> Result<(usize, usize), String> {
        let [stock_first, stock_last, highest] = self.vnums();
        let (first, limit) = first.map_or((stock_first, stock_last), |first| (first, highest));
        if first == 0 {
            return Err("--first-vnum must be above 0".into());
        }
        if self != Self::Rom && !first.is_multiple_of(ROOMS_A_ZONE) {
            return Err(format!("--first-vnum {first} must end in 00, as a tbaMUD zone starts"));
        }
        let last = first.saturating_add(count) - 1;
        if last <= limit {
            return Ok((first, last));
        }
        let lower = match highest.saturating_sub(count) / ROOMS_A_ZONE * ROOMS_A_ZONE {
            0 => String::new(),
            fits => {
                format!(", or give --first-vnum {fits} or lower in a MUD with those rooms free")
            }
        };
        Err(format!(
            "{count} rooms do not fit the numbers from {first} to {limit}: cut a smaller area with \
             `thalweg area --size`{lower}"
        ))
    }
}

/// Writes the area's files and the instructions. Rooms are numbered from `first_vnum`, or else
/// from a number that the stock world leaves free.
pub fn write(
    area: &Area,
    dialect: Dialect,
    first_vnum: Option<usize>,
    out: &OutputFolder,
) -> Result<Vec<String>, ExportError> {
    let count = area.locations().len();
    let (first, last) = dialect.number(count, first_vnum).map_err(ExportError::Unfit)?;
    let doors = Doors::new(area, dialect == Dialect::Tba { diagonals: true });
    let rooms = Rooms { area, dialect, first, doors: doors.map_err(ExportError::Unfit)? };
    let (name, file_name) = (text::title(&area.name, dialect), format!("{}.are", slug(area)));
    let zone = first / ROOMS_A_ZONE;
    let steps = if dialect == Dialect::Rom {
        out.write(&file_name, |file| {
            write!(file, "#AREA\n{file_name}~\n{name}~\n{{ All }} thalweg {name}~\n")?;
            write!(file, "{first} {last}\n\n#ROOMS\n")?;
            rooms.write(file)?;
            write!(file, "#0\n\n#$\n")
        })?;
        include_str!("rom.txt")
    } else {
        out.write(format!("wld/{zone}.wld"), |file| rooms.write(file).and(writeln!(file, "$~")))?;
        out.write(format!("zon/{zone}.zon"), |file| {
            write!(file, "#{zone}\nthalweg~\n{name}~\n{first} {last} 30 2 0 0 0 0 -1 -1\nS\n$\n")
        })?;
        include_str!("tbamud.txt")
    };
    let start = first + area.find(area.start).map_or(0, |id| id.index());
    let steps = steps
        .replace("@FILE@", &file_name)
        .replace("@ZONE@", &zone.to_string())
        .replace("@VNUMS@", &format!("{first} to {last}"))
        .replace("@START@", &start.to_string());
    let notes = rooms.notes();
    write_instructions(out, &steps, &notes)?;
    Ok(notes)
}

struct Rooms<'a> {
    area: &'a Area,
    dialect: Dialect,
    first: usize,
    doors: Doors,
}

impl Rooms<'_> {
    fn write(&self, out: &mut impl Write) -> io::Result<()> {
        for (id, location) in self.area.iter() {
            writeln!(out, "#{}", self.first + id.index())?;
            writeln!(out, "{}~", text::title(&location.name, self.dialect))?;
            writeln!(out, "{}~", text::paragraph(&location.description, self.dialect))?;
            let sector = sector_type(location, self.dialect);
            match self.dialect {
                Dialect::Tba { .. } => {
                    writeln!(out, "{} 0 0 0 0 {sector}", self.first / ROOMS_A_ZONE)?
                }
                Dialect::Rom => writeln!(out, "0 0 {sector}")?,
            }
            for (door, &heading) in DOOR_HEADINGS.iter().enumerate() {
                if let Some(to) = self.doors.get(id, heading) {
                    writeln!(out, "D{door}\n~\n~\n0 -1 {}", self.first + to.index())?;
                }
            }
            writeln!(out, "S")?;
        }
        Ok(())
    }

    fn notes(&self) -> Vec<String> {
        let locations = self.area.locations();
        let mut notes = Vec::from_iter(self.doors.note());
        if locations.iter().any(|location| location.kind.is_wet()) {
            notes.push(
                "Currents and the height of bridges are dropped: all water is of the swimmable \
                 type, and is walked both ways."
                    .into(),
            );
        }
        let is_cut = |location: &&Location| text::is_cut(location, self.dialect);
        match locations.iter().filter(is_cut).count() {
            0 => {}
            cut => notes.push(format!("Rooms whose name or description was cut to fit: {cut}.")),
        }
        if self.dialect == Dialect::Rom {
            let texts = locations.iter().flat_map(|room| [&room.name, &room.description]);
            let bytes: usize = BTreeSet::from_iter(texts).iter().map(|text| text.len() + 16).sum();
            notes.push(format!(
                "The text takes about {bytes} bytes of ROM's string pool: raise MAX_STRING in db.c \
                 by as much."
            ));
        }
        notes.extend(population_note(self.area));
        notes
    }
}

/// Water that needs a boat (7) is never used, as it would cut off whatever lies beyond.
fn sector_type(location: &Location, dialect: Dialect) -> u8 {
    match location.terrain {
        _ if matches!(location.kind, Kind::Water(_)) => 6,
        Terrain::Cave => 0,
        Terrain::City => 1,
        Terrain::Forest | Terrain::Taiga | Terrain::Jungle => 3,
        Terrain::Hills => 4,
        Terrain::Mountain | Terrain::Glacier => 5,
        Terrain::Desert if dialect == Dialect::Rom => 10,
        _ => 2,
    }
}

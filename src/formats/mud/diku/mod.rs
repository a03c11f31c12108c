//! tbaMUD and ROM 2.4, which share the room format of their ancestor, DikuMUD.

mod directions;
mod doors;
mod population;
mod text;
mod vnums;

use std::{
    collections::BTreeSet,
    io::{self, Write},
};

use super::{ExportError, Instructions, slug};
use crate::{
    area::{Area, Heading, Kind, Location, Terrain},
    formats::output::OutputFolder,
};
use directions::Directions;
use doors::Doors;
use population::Population;
use text::RoomText;

/// The headings by door number. The last four are tbaMUD's, with `diagonal_dirs` on.
const DOOR_HEADINGS: [Heading; 10] = {
    use Heading::*;
    [North, East, South, West, Up, Down, Northwest, Northeast, Southeast, Southwest]
};
/// The most that the three strings of an area's header take of ROM's string pool.
const HEADER_POOL_BYTES: usize = 400;

/// An area is still the same one if this share of its descriptions is unchanged. Two that are cut
/// apart have hardly any in common.
const LEAST_KEPT_SHARE: f32 = 0.25;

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

/// Writes the area's files and the instructions. Rooms are numbered from `first_vnum`, or else
/// from a number that the stock world and the folder's other areas leave free.
pub fn write(
    area: &Area,
    dialect: Dialect,
    first_vnum: Option<usize>,
    out: &OutputFolder,
) -> Result<Instructions, ExportError> {
    let doors = Doors::new(area, dialect == Dialect::Tba { diagonals: true }).map_err(|at| {
        ExportError::Unfit(format!("{at} has too many diagonal exits to be joined without them"))
    })?;
    let (name, rooms) = (text::title(&area.name, dialect), Rooms::new(area, dialect, doors));
    let credit = match dialect {
        Dialect::Tba { .. } => format!("thalweg~\n{name}~\n"),
        Dialect::Rom => format!("{name}~\n{{ All }} thalweg {name}~\n"),
    };
    let is_same = |text: &str| text.contains(&credit) && rooms.resemble(text);
    let existing = vnums::existing(dialect, out.destination(), is_same)?;
    let population = Population::new(area, dialect);
    let count = rooms.texts.len().max(population.numbers_needed());
    let (first, last) = vnums::choose(dialect, count, first_vnum, &existing)?.into_inner();
    let (stem, zone) = (file_stem(area, &existing), first / vnums::ROOMS_PER_ZONE);
    let file_name = format!("{stem}.are");
    let steps = if dialect == Dialect::Rom {
        out.write(&file_name, |file| {
            write!(file, "#AREA\n{file_name}~\n{credit}{first} {last}\n\n#MOBILES\n")?;
            population.write_mobiles(file, first)?;
            write!(file, "#0\n\n#OBJECTS\n")?;
            population.write_objects(file, first)?;
            write!(file, "#0\n\n#ROOMS\n")?;
            rooms.write(file, first)?;
            write!(file, "#0\n\n#RESETS\n")?;
            population.write_resets(file, first)?;
            write!(file, "S\n\n#$\n")
        })?;
        include_str!("rom.txt").replace("@BYTES@", &rooms.pool_bytes(&population).to_string())
    } else {
        out.write(format!("wld/{zone}.wld"), |file| {
            rooms.write(file, first).and(writeln!(file, "$~"))
        })?;
        out.write(format!("mob/{zone}.mob"), |file| {
            population.write_mobiles(file, first).and(writeln!(file, "$"))
        })?;
        out.write(format!("obj/{zone}.obj"), |file| {
            population.write_objects(file, first).and(writeln!(file, "$~"))
        })?;
        out.write(format!("zon/{zone}.zon"), |file| {
            writeln!(file, "#{zone}\n{credit}{first} {last} 30 2 0 0 0 0 -1 -1")?;
            population.write_resets(file, first).and(write!(file, "S\n$\n"))
        })?;
        include_str!("tbamud.txt").to_owned()
    };
    let start = first + area.find(area.start).map_or(0, |id| id.index());
    let steps = steps
        .replace("@FILE@", &file_name)
        .replace("@ZONE@", &zone.to_string())
        .replace("@VNUMS@", &format!("{first} to {last}"))
        .replace("@START@", &start.to_string());
    let notes = rooms.notes();
    let (mark, name) = match dialect {
        Dialect::Tba { .. } => (format!("Copy wld/{zone}.wld"), zone.to_string()),
        Dialect::Rom => (format!("Copy {file_name}"), stem),
    };
    Ok(Instructions::new(steps, notes).beside_others(out, &mark, &name))
}

/// The name of ROM's file: that of the area's earlier export, or else one that no other area has.
fn file_stem(area: &Area, existing: &[vnums::Existing]) -> String {
    let numbered = (2..existing.len() + 2).map(|number| format!("{}_{number}", slug(area)));
    let rank = |stem: &String| match existing.iter().find(|it| it.file == format!("{stem}.are")) {
        Some(found) => (!found.is_same, true),
        None => (true, false),
    };
    std::iter::once(slug(area)).chain(numbered).min_by_key(rank).unwrap_or_default()
}

struct Rooms<'a> {
    area: &'a Area,
    dialect: Dialect,
    doors: Doors<'a>,
    texts: Vec<RoomText>,
}

impl<'a> Rooms<'a> {
    fn new(area: &'a Area, dialect: Dialect, doors: Doors<'a>) -> Self {
        let text = |(id, _)| RoomText::new(&Directions { area, doors: &doors, id }, dialect);
        let texts = area.iter().map(text).collect();
        Self { area, dialect, doors, texts }
    }

    fn write(&self, out: &mut impl Write, first: usize) -> io::Result<()> {
        for ((id, location), text) in self.area.iter().zip(&self.texts) {
            writeln!(out, "#{}\n{}~\n{}~", first + id.index(), text.title, text.description)?;
            let sector = sector_type(location, self.dialect);
            match self.dialect {
                Dialect::Tba { .. } => {
                    writeln!(out, "{} 0 0 0 0 {sector}", first / vnums::ROOMS_PER_ZONE)?
                }
                Dialect::Rom => writeln!(out, "0 0 {sector}")?,
            }
            for (number, &heading) in DOOR_HEADINGS.iter().enumerate() {
                if let Some(door) = self.doors.get(id, heading) {
                    writeln!(out, "D{number}\n~\n~\n0 -1 {}", first + door.exit.to.index())?;
                }
            }
            writeln!(out, "S")?;
        }
        Ok(())
    }

    /// Whether a file holds an earlier form of these rooms. The name alone does not tell: two areas
    /// along one river are both named after it.
    fn resemble(&self, file: &str) -> bool {
        let words = |text: &str| Vec::from_iter(text.split_whitespace()).join(" ");
        let earlier = BTreeSet::from_iter(file.split('~').map(words));
        let kept = self.texts.iter().filter(|text| earlier.contains(&words(&text.description)));
        kept.count() as f32 >= LEAST_KEPT_SHARE * self.texts.len() as f32
    }

    /// What the area takes of ROM's string pool, where equal strings are stored once. Each has a
    /// pointer before it and a zero after it, and each line break takes two bytes.
    fn pool_bytes(&self, population: &Population) -> usize {
        let texts = self.texts.iter().flat_map(|text| [&text.title, &text.description]);
        let texts = texts.chain(population.strings());
        let stored = |text: &String| size_of::<u64>() + text.len() + text.matches('\n').count() + 1;
        let rooms: usize = BTreeSet::from_iter(texts).into_iter().map(stored).sum();
        (rooms + HEADER_POOL_BYTES).next_multiple_of(1000)
    }

    fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        let [turned, dropped] = self.doors.changes();
        if turned + dropped > 0 {
            notes.push(format!(
                "This MUD has no diagonals. Links turned to another direction, to keep rivers, \
                 roads and land joined: {turned}. Links dropped: {dropped}."
            ));
        }
        let left_out: usize = self.texts.iter().map(|text| text.sentences_left_out).sum();
        if left_out > 0 {
            notes.push(format!("Sentences left out, as they point to no exit: {left_out}."));
        }
        if self.area.locations().iter().any(|location| location.kind.is_wet()) {
            notes.push(
                "Currents and the height of bridges are dropped: all water is of the swimmable \
                 type, and is walked both ways."
                    .into(),
            );
        }
        match self.texts.iter().filter(|text| text.is_cut).count() {
            0 => {}
            cut => notes.push(format!("Rooms whose name or description was cut to fit: {cut}.")),
        }
        if self.area.npcs.iter().any(|npc| npc.what.wanders) {
            notes.push(
                "This MUD has no habitats: fish stay in their rooms, and other creatures may wander \
                 into the water."
                    .into(),
            );
        }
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

//! Hexagon: an LPC room file for each location, and an importer that turns them into the
//! locations of its world map.

mod components;
mod lpc;
mod neighbours;
mod population;
mod room;

use std::{
    collections::BTreeMap,
    io::{self, Write},
};

use super::{ExportError, Instructions, slug};
use crate::{
    area::{Area, At, SECTOR_SIDE},
    formats::output::OutputFolder,
    grid::parallel,
};
use components::Components;
pub use neighbours::Neighbour;
use neighbours::Surroundings;
use population::Population;
use room::Room;

/// The cells in one of the importer's lists, well within the driver's 10,000 array elements.
const CELLS_A_LIST: usize = 500;
/// Hexagon keeps each folder of rooms in one object, so a larger area is split into blocks.
const ROOMS_A_FOLDER: usize = 5000;
/// The locations along a block's side.
const BLOCK_SIDE: i32 = 50;

/// Where in a Hexagon MUD the area goes.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// `/games/<game>/areas/<area>`. By default the game is `mygame`, and the area has its name.
    pub game_path: Option<String>,
    /// The map that holds the area. By default it has one of its own, and so displaces nothing.
    /// Areas with neighbours share one that is named after the game.
    pub map_name: Option<String>,
    /// Where `[0, 0, 0]` goes on that map. By default high enough for every cave.
    pub origin: Option<At>,
    /// The areas that its exits lead into. Each needs an export of its own, which names this one.
    pub neighbours: Vec<Neighbour>,
}

/// The settings, checked and with their defaults.
struct Layout {
    path: String,
    save_path: String,
    map_name: String,
    origin: At,
    in_blocks: bool,
}

impl Layout {
    fn new(area: &Area, game_path: Option<&String>, settings: &Settings) -> Result<Self, String> {
        let is_word = |word: &str| {
            let is_plain = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
            (1..=64).contains(&word.len()) && word.chars().all(is_plain)
        };
        let default_path = format!("/games/mygame/areas/{}", slug(area));
        let path = game_path.unwrap_or(&default_path).trim_end_matches('/');
        let (game, save_path) = match path.splitn(5, '/').collect::<Vec<_>>()[..] {
            ["", "games", game, "areas", rest]
                if path.len() < 200 && path[1..].split('/').all(is_word) =>
            {
                (game, format!("/save/games/{game}/locations/areas/{rest}"))
            }
            _ => return Err(format!("the game path {path:?} is not like {default_path}")),
        };
        let usual_map = || if settings.neighbours.is_empty() { slug(area) } else { game.into() };
        let map_name = settings.map_name.clone().unwrap_or_else(usual_map);
        if !is_word(&map_name) {
            return Err(format!("the map name {map_name:?} is not one word of letters and digits"));
        }
        let in_blocks = area.locations().len() > ROOMS_A_FOLDER;
        let origin = origin(area, settings)?;
        Ok(Self { path: path.to_owned(), save_path, map_name, origin, in_blocks })
    }

    /// The block whose folder holds a room, if there are blocks.
    fn block(&self, at: At) -> Option<(i32, i32)> {
        self.in_blocks.then_some((at.x / BLOCK_SIDE, at.y / BLOCK_SIDE))
    }

    /// A room's file in `rooms/`, without its extension.
    fn room_name(&self, at @ At { x, y, z }: At) -> String {
        let block = self.block(at).map(|(x, y)| format!("b{x}_{y}/")).unwrap_or_default();
        match z {
            0 => format!("{block}c{x}_{y}"),
            ..0 => format!("{block}c{x}_{y}_down{}", -z),
            _ => format!("{block}c{x}_{y}_up{z}"),
        }
    }
}

/// Hexagon's sectors match ours only from a multiple of 10, and it misplaces negative coordinates.
fn origin(area: &Area, settings: &Settings) -> Result<At, String> {
    let areas = [area].into_iter().chain(settings.neighbours.iter().map(|it| &it.area));
    let depth = areas.flat_map(Area::locations).map(|location| -location.at.z).max().unwrap_or(0);
    let lowest_z = (depth.max(1) + SECTOR_SIDE - 1) / SECTOR_SIDE * SECTOR_SIDE;
    let Some(At { x, y, z }) = settings.origin else { return Ok(At::new(0, 0, lowest_z)) };
    if [x, y, z].iter().any(|&axis| axis < 0 || axis % SECTOR_SIDE != 0) || z < depth {
        let [x, y] = [x, y].map(|axis| axis.max(0) / SECTOR_SIDE * SECTOR_SIDE);
        return Err(format!(
            "the origin must be multiples of {SECTOR_SIDE} that leave no coordinate below 0, such \
             as {x},{y},{lowest_z}"
        ));
    }
    Ok(At::new(x, y, z))
}

/// Writes `rooms/`, `items/`, `npcs/`, `import.c`, its cell lists in `import/`, and the instructions.
pub fn write(
    area: &Area,
    settings: &Settings,
    out: &OutputFolder,
) -> Result<Instructions, ExportError> {
    let layout =
        Layout::new(area, settings.game_path.as_ref(), settings).map_err(ExportError::Unfit)?;
    let surroundings = Surroundings::new(area, &layout, settings).map_err(ExportError::Unfit)?;
    let (population, start) = (Population::new(area, &layout.path), area.start);
    let area = surroundings.as_ref().map_or(area, |it| &it.joined);
    let owner = |at| surroundings.as_ref()?.owner(at);
    let rooms = Vec::from_iter(area.iter().filter(|(_, location)| owner(location.at).is_none()));
    let components = Components::new(area);
    let lists = rooms.chunks(CELLS_A_LIST);
    let fill = |template: &str| {
        template
            .replace("@PATH@", &layout.path)
            .replace("@SAVE_PATH@", &layout.save_path)
            .replace("@MAP_NAME@", &layout.map_name)
            .replace("@LISTS@", &lists.len().to_string())
            .replace("@START@", &layout.room_name(start))
    };
    out.write("import.c", |file| file.write_all(fill(include_str!("import.c")).as_bytes()))?;
    let mut steps = fill(include_str!("instructions.txt"));
    steps.extend(surroundings.as_ref().map(Surroundings::steps));
    for (index, list) in lists.enumerate() {
        out.write(format!("import/cells{index}.c"), |file| {
            let cells = list.iter().map(|(_, location)| (location.at, components.of(location)));
            write_cells(file, &layout, cells)
        })?;
    }
    for (source, name) in &population.files {
        out.write_bytes(name, source.clone().into_bytes())?;
    }
    // A folder takes one new file at a time, so threads that shared one would only wait.
    let mut folders: BTreeMap<_, Vec<_>> = BTreeMap::new();
    rooms.iter().for_each(|&(id, it)| folders.entry(layout.block(it.at)).or_default().push(id));
    parallel::try_for_each(&Vec::from_iter(folders.values()), |ids| {
        ids.iter().try_for_each(|&id| {
            let (at, mut source) = (area[id].at, Vec::new());
            let clones = population.clones.get(&at);
            let room = Room { area, id, layout: &layout, owner: &owner, clones };
            room.write(&mut source).expect("memory takes any text");
            out.write_bytes(format!("rooms/{}.c", layout.room_name(at)), source)
        })
    })?;

    let mut notes = Vec::from_iter(components.note(&mut rooms.iter().map(|it| it.1)));
    let texts = rooms.iter().flat_map(|(_, location)| [&location.name, &location.description]);
    let cut = texts.filter(|text| text.len() > lpc::LONGEST_STRING).count();
    if cut > 0 {
        notes
            .push(format!("Texts cut to {} bytes, to fit the driver: {cut}.", lpc::LONGEST_STRING));
    }
    Ok(Instructions::new(steps, notes))
}

fn write_cells(
    out: &mut impl Write,
    layout: &Layout,
    cells: impl Iterator<Item = (At, Option<&'static str>)>,
) -> io::Result<()> {
    writeln!(out, "/* For import.c: room, x, y, z, terrain component. */\n")?;
    writeln!(out, "mixed *query_cells()\n{{\n  return ({{")?;
    for (at, component) in cells {
        let (name, origin) = (layout.room_name(at), layout.origin);
        let (x, y, z) = (at.x + origin.x, at.y + origin.y, at.z + origin.z);
        let component = component.map_or("nil".into(), lpc::string);
        writeln!(out, "    ({{ \"{name}\", {x}, {y}, {z}, {component} }}),")?;
    }
    writeln!(out, "  }});\n}}")
}

//! Small areas, drawn as text.

use thalweg::{
    area::{
        Area, At, Coast, Depth, Exits, Habitat, Heading, Item, Kind, Location, Npc, Placed,
        Terrain, Upstream, Water, Way,
    },
    formats::area_json,
};

use crate::common::Sandbox;

/// Text that is markup, or an escape, in one format or another.
pub const HOSTILE: &str = "\"a\" \\ %%^^RED%^ ~ <script> ../ |r @r {R */ $~ é\u{1b}[2J\n#0\n$";

pub const fn at(x: i32, y: i32) -> At {
    At::new(x, y, 0)
}

/// An area with `corner` in the south-west, whose exits join each pair of side neighbours.
///
/// `.` is land, `T` forest, `#` road and `|` a cliff with no way into the water. `~` is still
/// water, `v^<>` flows that way, and `=` is a bridge over water that flows south.
pub fn sketch(corner: At, rows: &[&str]) -> Area {
    let symbol = |at: At| {
        let row = rows.iter().rev().nth(usize::try_from(at.y - corner.y).ok()?)?;
        row.chars().nth(usize::try_from(at.x - corner.x).ok()?).filter(|&symbol| symbol != ' ')
    };
    let location = |at: At| {
        let here = symbol(at)?;
        let sides = Heading::COMPASS.iter().filter(|heading| !heading.is_diagonal());
        let exit = |&heading| Some((heading, way(here, symbol(at.step(heading))?)?));
        let exits: Exits = sides.filter_map(exit).collect();
        let kind = kind(here, exits.iter().any(|(_, way)| way == Way::Swim));
        let terrain = match here {
            'T' => Terrain::Forest,
            '~' => Terrain::Lake,
            _ if kind.is_wet() => Terrain::River,
            _ => Terrain::Plains,
        };
        let name = format!("{} {},{}", kind.word(), at.x, at.y).into();
        Some(Location { at, kind, terrain, name, description: "Nothing of note.".into(), exits })
    };
    let width = rows.iter().map(|row| row.len()).max().unwrap() as i32;
    let cells = (0..width).flat_map(|x| (0..rows.len() as i32).map(move |y| (x, y)));
    let locations: Vec<_> =
        cells.filter_map(|(x, y)| location(at(corner.x + x, corner.y + y))).collect();
    Area::new("Test vale", locations[0].at, locations)
}

fn way(one: char, other: char) -> Option<Way> {
    let count =
        |symbols: &str| [one, other].iter().filter(|&&symbol| symbols.contains(symbol)).count();
    match (count("~v^<>"), count("|"), count("="), count("#")) {
        (1, 1, ..) => None,
        (1.., ..) => Some(Way::Swim),
        (_, _, 1, 0) => Some(Way::Bridge),
        (_, _, decks, roads) if decks + roads == 2 => Some(Way::Road),
        _ => Some(Way::Walk),
    }
}

fn kind(symbol: char, by_water: bool) -> Kind {
    let flowing = |current| Water::flowing(current, 1, Upstream::Free, Depth::Shallow);
    match symbol {
        '~' => Kind::Water(Water::still(Depth::Shallow)),
        'v' => Kind::Water(flowing(Heading::South)),
        '^' => Kind::Water(flowing(Heading::North)),
        '<' => Kind::Water(flowing(Heading::West)),
        '>' => Kind::Water(flowing(Heading::East)),
        '=' => Kind::Bridge { water: flowing(Heading::South), reachable: true, ford: false },
        '|' => Kind::Coast(Coast::Cliff),
        _ if by_water => Kind::Coast(Coast::Bank),
        _ => Kind::Land,
    }
}

/// Edits to an area, by coordinates.
pub trait Edits {
    fn change(&mut self, at: At, change: impl FnOnce(&mut Location));

    fn change_water(&mut self, at: At, change: impl FnOnce(&mut Water)) {
        self.change(at, |location| match &mut location.kind {
            Kind::Water(water) | Kind::Bridge { water, .. } => change(water),
            _ => panic!("{at} is dry"),
        });
    }

    /// Sets an exit on both sides.
    fn link(&mut self, at: At, heading: Heading, way: Option<Way>) {
        self.change(at, |location| location.exits.set(heading, way));
        self.change(at.step(heading), |location| location.exits.set(heading.opposite(), way));
    }

    fn raise_bridge(&mut self, at: At) {
        self.change(at, |bridge| {
            bridge.kind =
                Kind::Bridge { water: bridge.kind.water().unwrap(), reachable: false, ford: false };
        });
    }
}

impl Edits for Area {
    fn change(&mut self, at: At, change: impl FnOnce(&mut Location)) {
        self.edit(self.find(at).unwrap(), change);
    }
}

/// A sound area over four sectors, with something of everything that a file can say.
pub fn vale() -> Area {
    let rows = [
        "TTTT.v..", // y = 12
        "TTTT.v..", // 11
        "TTTT.v..", // 10
        "#####=##", // 9
        "....|v|.", // 8
        ".....~..", // 7
    ];
    let surface = sketch(at(7, 7), &rows);
    let mut locations = surface.locations().to_vec();
    let cave = At::new(12, 7, -1);
    let pool = Kind::Water(Water::still(Depth::Deep));
    locations.push(Location {
        at: cave,
        kind: pool,
        terrain: Terrain::Cave,
        exits: Exits::default(),
        ..locations[0].clone()
    });
    let mut area = Area::new(surface.name, at(7, 9), locations);
    area.link(cave, Heading::Up, Some(Way::Swim));
    area.link(at(7, 7), Heading::Northeast, Some(Way::Walk));
    area.change_water(at(12, 8), |water| (water.strength, water.upstream) = (3, Upstream::Block));
    area.change_water(at(12, 11), |water| {
        (water.upstream, water.depth) = (Upstream::Hard, Depth::Deep)
    });
    area.change_water(at(12, 12), |water| water.swept_to = Some(Heading::East));
    let crown = Item { unique: true, armour: Some(1), ..Item::new("crown", "Tin.", 1) };
    let chest = Item { contents: Some(vec![crown]), coins: 3, ..Item::new("chest", "Oak.", 9) };
    area.items.push(Placed { at: at(8, 9), what: chest });
    area.npcs.push(Placed { at: at(12, 7), what: Npc::new("pike", "Green.", Habitat::Water) });
    area
}

/// The vale, with hostile text wherever a user can put it.
pub fn hostile_vale() -> Area {
    let mut area = vale();
    area.name = HOSTILE.into();
    area.change(at(7, 9), |location| {
        (location.name, location.description) = (HOSTILE.into(), HOSTILE.into());
        location.terrain = Terrain::from_word(HOSTILE);
    });
    area.items.push(Placed { at: at(7, 9), what: Item::new(HOSTILE, HOSTILE, u16::MAX) });
    area.npcs.push(Placed { at: at(7, 9), what: Npc::new(HOSTILE, HOSTILE, Habitat::Land) });
    area.change(at(8, 9), |location| location.description = "\\\"é~ ".repeat(20_000).into());
    area
}

pub fn json(area: &Area) -> String {
    let mut bytes = vec![];
    area_json::write(area, &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

/// A sandbox with the area in the folder `area`.
pub fn sandbox_with(area: &Area) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("area/area.json", json(area));
    sandbox
}

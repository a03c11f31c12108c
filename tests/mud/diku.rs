//! The tbaMUD and ROM exports, read by those MUDs' rules.

use std::collections::{BTreeMap, BTreeSet};

use thalweg::area::{Area, Habitat, Heading, Item, Keyword, Kind, Location, Way};

use crate::sketch::{Edits, at, hostile_vale, json, sandbox_with, sketch, vale};

/// The headings by door number.
const DOORS: [Heading; 6] =
    [Heading::North, Heading::East, Heading::South, Heading::West, Heading::Up, Heading::Down];

struct Room {
    name: String,
    description: String,
    sector: u8,
    doors: BTreeMap<u8, usize>,
}

/// Stricter than either MUD: any `~` ends a string, and must end its line.
struct Reader<'a>(&'a str);

impl<'a> Reader<'a> {
    fn line(&mut self) -> &'a str {
        let (line, rest) = self.0.trim_start_matches('\n').split_once('\n').unwrap();
        self.0 = rest;
        line
    }

    fn string(&mut self, longest: usize) -> &'a str {
        let (text, rest) = self.0.split_once('~').unwrap();
        self.0 = rest.strip_prefix('\n').unwrap();
        assert!(text.len() <= longest);
        assert!(text.bytes().all(|byte| byte == b'\n' || (b' '..b'~').contains(&byte)));
        assert!(text.lines().all(|line| !line.starts_with('#')));
        text
    }

    fn numbers(&mut self) -> Vec<i64> {
        self.line().split(' ').map(|number| number.parse().unwrap()).collect()
    }

    /// The records numbered from `first` up to the line `end`: the first string of each, which has
    /// its keywords, and what `rest` reads of the others.
    fn records<T>(&mut self, first: i64, end: &str, rest: fn(&mut Self) -> T) -> Vec<(&'a str, T)> {
        let mut records = vec![];
        while let Some(line) = Some(self.line()).filter(|&line| line != end) {
            assert_eq!(line, format!("#{}", first + records.len() as i64));
            let strings = [0; 3].map(|_| self.string(200));
            assert!(strings.iter().all(|text| !text.trim().is_empty()), "tbaMUD would crash");
            self.string(2048);
            records.push((strings[0], rest(self)));
        }
        records
    }

    fn words(&mut self, count: usize) -> Vec<&'a str> {
        let words = Vec::from_iter(self.line().split(' '));
        assert_eq!(words.len(), count, "{words:?}");
        words
    }

    fn extra_description(&mut self) {
        assert_eq!(self.line(), "E");
        assert!(!self.string(200).is_empty() && !self.string(2048).is_empty());
    }

    /// Each reset's letter and numbers, up to the line `S`.
    fn resets(&mut self) -> Vec<(&'a str, Vec<i64>)> {
        let lines = std::iter::from_fn(|| self.line().split_once(' '));
        lines
            .map(|(letter, rest)| (letter, rest.split(' ').map(|it| it.parse().unwrap()).collect()))
            .collect()
    }

    /// Rooms numbered from `first`, up to the line `end`. Their numbers start with `flags`.
    fn rooms(&mut self, first: usize, flags: &[i64], end: &str) -> Vec<Room> {
        let mut rooms = vec![];
        while let Some(line) = Some(self.line()).filter(|&line| line != end) {
            assert_eq!(line, format!("#{}", first + rooms.len()));
            let name = self.string(150).to_owned();
            let description = self.string(2048).to_owned();
            assert!(description.lines().all(|line| line.len() <= 79));
            let numbers = self.numbers();
            let &[sector @ 0..=10] = numbers.strip_prefix(flags).unwrap() else {
                panic!("{numbers:?}")
            };
            let mut doors = BTreeMap::new();
            while let Some(line) = Some(self.line()).filter(|&line| line != "S") {
                let door = line.strip_prefix('D').unwrap().parse().unwrap();
                assert_eq!([self.string(0), self.string(0)], ["", ""]);
                let [0, -1, to] = self.numbers()[..] else { panic!("a bad exit") };
                assert_eq!(doors.insert(door, to as usize - first), None);
            }
            rooms.push(Room { name, description, sector: sector as u8, doors });
        }
        rooms
    }
}

/// A mobile's flags and its hit dice.
type Mobile<'a> = (&'a str, (&'a str, &'a str));
/// An object's type and its wear flags.
type Object<'a> = (&'a str, (&'a str, &'a str));

/// Runs the resets, and compares what they load with the area.
fn assert_populated(
    area: &Area,
    first: i64,
    (mobiles, objects): (Vec<Mobile>, Vec<Object>),
    resets: Vec<(&str, Vec<i64>)>,
) {
    fn flatten<'a>(
        item: &'a Item,
        holder: (&'static str, usize),
        all: &mut Vec<(&'a Item, (&'static str, usize))>,
    ) {
        let inside = ("P", all.len());
        all.push((item, holder));
        item.contents.iter().flatten().for_each(|inner| flatten(inner, inside, all));
    }
    let room = |at| area.find(at).unwrap().index();
    let is_named = |keywords: &str, name: &str| {
        !name.is_ascii()
            || keywords.ends_with(&name.rsplit([' ', '-']).next().unwrap().to_lowercase())
    };
    let mut resets = resets.into_iter().map(|(letter, numbers)| {
        assert!(numbers[2..].iter().step_by(2).all(|&limit| limit == 1));
        ((numbers[1] - first) as usize, (letter, (numbers[3] - first) as usize))
    });
    assert_eq!(mobiles.len(), area.npcs.len());
    for (index, (npc, (keywords, (flags, dice)))) in area.npcs.iter().zip(mobiles).enumerate() {
        assert_eq!(resets.next(), Some((index, ("M", room(npc.at)))));
        let (npc, flags) = (&npc.what, flags.parse::<u32>().unwrap());
        let stays = !npc.wanders || npc.habitat == Habitat::Water;
        assert_eq!([flags & 2 > 0, flags & 32 > 0], [stays, npc.aggressive]);
        assert!(is_named(keywords, &npc.name) && dice == format!("1d1+{}", npc.life - 1));
    }
    let mut items = vec![];
    area.items.iter().for_each(|it| flatten(&it.what, ("O", room(it.at)), &mut items));
    assert_eq!(objects.len(), items.len());
    for (index, ((item, holder), (keywords, (kind, wear)))) in
        items.into_iter().zip(objects).enumerate()
    {
        assert_eq!(resets.next(), Some((index, holder)));
        assert_eq!(["15", "container"].contains(&kind), item.contents.is_some());
        assert!(
            is_named(keywords, &item.name) && wear == if item.armour.is_some() { "9" } else { "1" }
        );
    }
    assert_eq!(resets.next(), None);
}

fn tbamud(area: &Area, options: &str) -> Vec<Room> {
    let sandbox = sandbox_with(area);
    sandbox.run(&format!("export area --to tbamud -o out {options}"));
    let (zone, world) = (sandbox.read("out/zon/347.zon"), sandbox.read("out/wld/347.wld"));
    assert!(!zone.contains('@') && !world.contains('@'), "a colour code");
    let (mut zone, mut world) = (Reader(&zone), Reader(&world));
    let rooms = world.rooms(34_700, &[347, 0, 0, 0, 0], "$~");
    assert!(rooms.iter().all(|room| room.description.starts_with("   ")), "zcheck wants an indent");
    assert_eq!((zone.line(), zone.string(150)), ("#347", "thalweg"));
    zone.string(150);
    assert_eq!(zone.numbers(), [34_700, 34_699 + rooms.len() as i64, 30, 2, 0, 0, 0, 0, -1, -1]);
    let (mobiles, objects) = (sandbox.read("out/mob/347.mob"), sandbox.read("out/obj/347.obj"));
    assert!(!mobiles.contains('@') && !objects.contains('@'), "a colour code");
    let mobiles = Reader(&mobiles).records(34_700, "$", |file| {
        let (flags, dice) = (file.words(10), file.words(5)[3]);
        assert_eq!((flags[9], file.numbers().len(), file.numbers()), ("S", 2, vec![8, 8, 0]));
        (flags[0], dice)
    });
    let objects = Reader(&objects).records(34_700, "$~", |file| {
        let flags = file.words(13);
        assert_eq!([file.numbers().len(), file.numbers().len()], [4, 5]);
        file.extra_description();
        (flags[0], flags[5])
    });
    let resets = zone.resets();
    assert!(resets.iter().all(|(_, numbers)| numbers.len() == 4));
    assert_populated(area, 34_700, (mobiles, objects), resets);
    assert_eq!((zone.0, world.0), ("$\n", ""));
    rooms
}

fn rom(area: &Area) -> Vec<Room> {
    let sandbox = sandbox_with(area);
    sandbox.run("export area --to rom -o out");
    let instructions = sandbox.read("out/README.txt");
    let name = instructions.split_whitespace().find(|word| word.ends_with(".are")).unwrap();
    let file = sandbox.read(&format!("out/{name}"));
    let mut file = Reader(&file);
    assert_eq!((file.line(), file.string(100)), ("#AREA", name));
    assert!(!file.string(150).contains('{') && file.string(200).starts_with("{ All }"));
    let range = file.numbers();
    assert_eq!(file.line(), "#MOBILES");
    let population = file.0;
    let mobiles = file.records(11_000, "#0", |file| {
        file.string(20);
        let found = (file.words(4)[0], file.words(6)[2]);
        (0..4).for_each(|_| _ = file.words(4));
        found
    });
    assert_eq!(file.line(), "#OBJECTS");
    let objects = file.records(11_000, "#0", |file| {
        let flags = file.words(3);
        assert_eq!((file.numbers().len(), file.words(4)[3]), (5, "P"));
        file.extra_description();
        (flags[0], flags[2])
    });
    let population_bytes = population.len() - file.0.len();
    assert_eq!(file.line(), "#ROOMS");
    let rooms = file.rooms(11_000, &[0, 0], "#0");
    assert_eq!(file.line(), "#RESETS");
    let resets = file.resets();
    assert!(
        resets.iter().all(|(letter, numbers)| numbers.len() == 4 + usize::from(*letter != "O"))
    );
    let pool_of_population: usize =
        BTreeSet::from_iter(mobiles.iter().chain(&objects).map(|it| it.0))
            .iter()
            .map(|it| it.len())
            .sum();
    assert_populated(area, 11_000, (mobiles, objects), resets);
    let strings = BTreeSet::from_iter(rooms.iter().flat_map(|it| [&it.name, &it.description]));
    let pool: usize = strings.iter().map(|text| 8 + text.replace('\n', "\n\r").len() + 1).sum();
    let (_, step) = instructions.split_once("3. In src/db.c, add ").unwrap();
    let added: usize = step.split(' ').next().unwrap().parse().unwrap();
    assert!(
        (pool + pool_of_population..pool + population_bytes + 2000).contains(&added)
            && step.contains("4. Recompile"),
        "{step}"
    );
    assert_eq!((range, file.line(), file.0), (vec![11_000, 10_999 + rooms.len() as i64], "#$", ""));
    rooms
}

fn reached(rooms: &[Room], start: usize, passable: impl Fn(&Room) -> bool) -> usize {
    let (mut seen, mut todo) = (BTreeSet::from([start]), vec![start]);
    while let Some(room) = todo.pop() {
        todo.extend(
            rooms[room].doors.values().filter(|&&to| passable(&rooms[to]) && seen.insert(to)),
        );
    }
    seen.len()
}

pub fn assert_boots_and_is_joined(area: &Area) {
    for rooms in [tbamud(area, ""), rom(area)] {
        assert_eq!(reached(&rooms, 0, |_| true), area.locations().len());
        for (index, (room, location)) in rooms.iter().zip(area.locations()).enumerate() {
            assert_eq!(room.sector == 6, matches!(location.kind, Kind::Water(_)));
            for (&door, &to) in &room.doors {
                assert!(door < 6 && rooms[to].doors.values().any(|&back| back == index));
                let (door, there) = (DOORS[usize::from(door)].offset(), area.locations()[to].at);
                let step =
                    (there.x - location.at.x, there.y - location.at.y, there.z - location.at.z);
                let along = door.0 * step.0 + door.1 * step.1 + door.2 * step.2;
                assert!(along > 0, "{} has an exit that leads another way", location.at);
            }
            for word in room.description.split(|c: char| !c.is_alphabetic()) {
                let has_exit =
                    room.doors.keys().any(|&door| DOORS[usize::from(door)].word() == word);
                let is_direction = Heading::COMPASS.iter().any(|heading| heading.word() == word);
                assert!(has_exit || !is_direction, "{}: {}", location.at, room.description);
            }
            let lines = location
                .exits
                .iter()
                .filter(|&(heading, way)| way == Way::Road || location.current() == Some(heading));
            for (heading, way) in lines {
                let next = area.find(location.at.step(heading)).unwrap().index();
                // A bridge over a confluence has too few directions, so one river passes it. So has
                // a fork whose roads leave east, southeast and south: one joins the next.
                let is_on_line = |past: &Location| match way {
                    Way::Road => [location.at, area.locations()[next].at].iter().any(|&end| {
                        past.at.towards(end).and_then(|it| past.exits.get(it)) == Some(Way::Road)
                    }),
                    _ => past.kind.is_wet(),
                };
                let is_near = |&to: &usize| {
                    let is_beyond = rooms[next].doors.values().any(|&it| it == to);
                    to == next || is_beyond && is_on_line(&area.locations()[to])
                };
                assert!(room.doors.values().any(is_near), "{} lost a line", location.at);
            }
        }
    }
}

#[test]
fn rooms_keep_their_names_and_directions() {
    let rooms = tbamud(&vale(), "");
    let bridge = rooms.iter().find(|room| room.name == "bridge 12,9").unwrap();
    let beyond = Vec::from_iter(bridge.doors.iter().map(|(&door, &to)| (door, &*rooms[to].name)));
    assert_eq!(beyond, [(0, "water 12,10"), (1, "land 13,9"), (2, "water 12,8"), (3, "land 11,9")]);
    assert_boots_and_is_joined(&vale());
}

#[test]
fn hostile_text_stays_text() {
    assert_boots_and_is_joined(&hostile_vale());
}

#[test]
fn a_diagonal_river_stays_one_river() {
    let mut area = sketch(at(0, 0), &["v...", ".v..", "..~.", "...."]);
    for place in [at(0, 3), at(1, 2)] {
        area.link(place, Heading::Southeast, Some(Way::Swim));
        area.change_water(place, |water| water.current = Some(Heading::Southeast));
    }
    assert_boots_and_is_joined(&area);
    let source = area.find(at(0, 3)).unwrap().index();
    assert_eq!(reached(&rom(&area), source, |room| room.sector == 6), 3);
    assert!(tbamud(&area, "--diagonals")[source].doors.contains_key(&8));
}

#[test]
fn a_diagonal_road_over_open_ground_stays_level_and_is_told_as_it_runs() {
    let mut area = sketch(at(0, 0), &["....."; 5]);
    for step in 1..3 {
        area.link(at(step, step), Heading::Northeast, Some(Way::Road));
    }
    let text = "A road runs northeast. North Tower is near. Southwest of here it is rutted.";
    area.change(at(2, 2), |location| location.description = text.into());
    area.change(at(4, 0), |location| location.description = "Grass. A path leads east.".into());
    assert_boots_and_is_joined(&area);
    let (rooms, index) = (rom(&area), |x, y| area.find(at(x, y)).unwrap().index());
    let word = |to| {
        let (&door, _) = rooms[index(2, 2)].doors.iter().find(|(_, it)| **it == to).unwrap();
        DOORS[usize::from(door)].word()
    };
    let (on, back) = (word(index(3, 3)), word(index(1, 1)));
    let expected = format!("a road runs {on}. north tower is near. {back} of here it is rutted.\n");
    assert_eq!(rooms[index(2, 2)].description.to_lowercase(), expected);
    assert_eq!(rooms[index(4, 0)].description, "Grass.\n");
}

#[test]
fn areas_share_a_folder_with_their_own_rooms_and_instructions() {
    let sandbox = sandbox_with(&vale());
    let mut moor = sketch(at(0, 0), &["..", ".."]);
    moor.name = "Moor".into();
    sandbox.write("moor/area.json", json(&moor));
    for (format, first, second, name) in [
        ("tbamud", "rooms 34700 to 34748", "rooms 35000 to 35003", "350"),
        ("rom", "rooms 11000 to 11048", "rooms 12000 to 12003", "moor"),
        ("evennia", "world/test_vale_area/", "world/moor_area/", "moor_area"),
    ] {
        // Each keeps its place when it is exported again, in any order.
        for area in ["area", "moor", "moor", "area"] {
            sandbox.run(&format!("export {area} --to {format} -o {format}"));
        }
        assert!(sandbox.read(&format!("{format}/README.txt")).contains(first));
        assert!(sandbox.read(&format!("{format}/README-{name}.txt")).contains(second));
    }
    assert!(sandbox.read("tbamud/zon/347.zon").contains("Test vale~\n34700 34748 "));
    assert!(sandbox.read("tbamud/wld/350.wld").starts_with("#35000\n"));
    assert!(sandbox.read("rom/test_vale.are").contains("\n#11000\n"));
    let refusal = sandbox.refusal("export moor --to rom -o rom --first-vnum 11040 --force");
    assert!(refusal.contains("test_vale.are, 11000 to 11048"), "{refusal}");

    sandbox.write("olc/old.are", "#AREADATA\r\nName 1 2~\r\nVNUMs 10900 13099\r\nEnd\r\n");
    sandbox.write("olc/README.txt", "Mine.");
    sandbox.run("export moor --to rom -o olc");
    assert!(sandbox.read("olc/README-moor.txt").contains("rooms 14000 to 14003"));
}

#[test]
fn another_area_of_the_same_name_does_not_replace_the_first() {
    let sandbox = sandbox_with(&vale());
    let mut other = sketch(at(0, 0), &["."]);
    other.change(at(0, 0), |location| location.description = "Somewhere else.".into());
    sandbox.write("other/area.json", json(&other));
    let mut edited = vale();
    edited.change(at(7, 7), |location| location.description = "Rewritten.".into());
    sandbox.write("edited/area.json", json(&edited));
    for area in ["area", "other", "edited", "other"] {
        sandbox.run(&format!("export {area} --to rom -o rom"));
        sandbox.run(&format!("export {area} --to tbamud -o tba"));
    }
    for (file, vnum, text) in [
        ("rom/test_vale.are", "#11000", "Rewritten."),
        ("rom/test_vale_2.are", "#12000", "Somewhere else."),
        ("tba/wld/347.wld", "#34700", "Rewritten."),
        ("tba/wld/350.wld", "#35000", "Somewhere else."),
    ] {
        assert!([vnum, text].iter().all(|it| sandbox.read(file).contains(it)), "{file}");
    }
    assert!(sandbox.read("rom/README-test_vale_2.txt").contains("Copy test_vale_2.are"));
}

#[test]
fn too_many_rooms_are_refused_with_a_way_out() {
    let message = sandbox_with(&vale()).refusal("export area --to rom -o out --first-vnum 32760");
    assert!(message.contains("at 32700 or lower") && message.contains("--first-vnum"), "{message}");
}

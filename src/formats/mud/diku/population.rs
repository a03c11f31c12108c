//! Items and creatures, as objects, mobiles and the resets that load them.
//!
//! Each has a number of its own, with a limit of one. Resets count what exists by its number, so
//! with a shared one, a slain creature would come back in the first room that has its kind.

use std::io::{self, Write};

use super::{Dialect, text};
use crate::{
    area::{Area, At, Item, Npc},
    formats::mud::{keywords, level, wanders},
    wording::{capitalised, definite, indefinite},
};

/// A mobile's flags, which both MUDs have from DikuMUD.
const SENTINEL: u32 = 2;
const AGGRESSIVE: u32 = 32;
/// Keeps a wanderer in its zone.
const STAY_ZONE: u32 = 64;
/// An object's wear flags, likewise.
const TAKE: u32 = 1;
const WEAR_BODY: u32 = 8;

const POUNDS_A_KG: f32 = 2.2;
/// The least that a container holds.
const CAPACITY_KG: u32 = 25;
/// Both MUDs keep hit points, and ROM also weights, in 16 bits.
const LARGEST_NUMBER: u32 = 30_000;

/// The four strings that mobiles and objects start with.
struct Strings {
    keywords: String,
    short: String,
    /// The line that a room shows.
    long: String,
    description: String,
}

impl Strings {
    fn new(name: &str, description: &str, is_unique: bool, verb: &str, dialect: Dialect) -> Self {
        let name = text::title(name, dialect);
        let words = keywords(&name);
        let (name, keywords) = match words.is_empty() {
            true => ("thing".into(), "thing".into()),
            false => (name, words.join(" ")),
        };
        let short = if is_unique { definite(&name) } else { indefinite(&name) };
        let long = format!("{} {verb} here.", capitalised(&short));
        let description = if description.trim().is_empty() { &long } else { description };
        Self { description: text::paragraph(description, dialect), keywords, short, long }
    }
}

/// Where a reset puts an object.
#[derive(Clone, Copy)]
enum Place {
    Room(usize),
    Container(usize),
}

/// Rooms, objects and mobiles are each numbered from the area's first number, by their index.
pub struct Population<'a> {
    dialect: Dialect,
    objects: Vec<(&'a Item, Strings, Place)>,
    mobiles: Vec<(&'a Npc, Strings, usize)>,
}

impl<'a> Population<'a> {
    pub fn new(area: &'a Area, dialect: Dialect) -> Self {
        let room = |at: At| area.find(at).expect("the law \"placed\" holds").index();
        let mobiles = area.npcs.iter().map(|npc| {
            let Npc { name, description, .. } = &npc.what;
            (&npc.what, Strings::new(name, description, false, "is", dialect), room(npc.at))
        });
        let mut population = Self { dialect, objects: Vec::new(), mobiles: mobiles.collect() };
        for item in &area.items {
            population.add(&item.what, Place::Room(room(item.at)));
        }
        population
    }

    fn add(&mut self, item: &'a Item, place: Place) {
        let is_plural = indefinite(&item.name).starts_with("some ") && item.name.ends_with('s');
        let verb = if is_plural { "lie" } else { "lies" };
        let strings = Strings::new(&item.name, &item.description, item.unique, verb, self.dialect);
        let inside = Place::Container(self.objects.len());
        self.objects.push((item, strings, place));
        item.contents.iter().flatten().for_each(|inner| self.add(inner, inside));
    }

    pub fn numbers_needed(&self) -> usize {
        self.objects.len().max(self.mobiles.len())
    }

    pub fn strings(&self) -> impl Iterator<Item = &String> {
        let all = self.objects.iter().map(|it| &it.1).chain(self.mobiles.iter().map(|it| &it.1));
        all.flat_map(|it| [&it.keywords, &it.short, &it.long, &it.description])
    }

    pub fn write_mobiles(&self, out: &mut impl Write, first: usize) -> io::Result<()> {
        for (vnum, (npc, strings, _)) in (first..).zip(&self.mobiles) {
            let Strings { keywords, short, long, description } = strings;
            writeln!(out, "#{vnum}\n{keywords}~\n{short}~\n{long}\n~\n{description}~")?;
            let flags = if wanders(npc) { STAY_ZONE } else { SENTINEL }
                + if npc.aggressive { AGGRESSIVE } else { 0 };
            let (level, life) = (level(npc), u32::from(npc.life).clamp(1, LARGEST_NUMBER));
            let (hit_dice, damage_dice) = (format!("1d1+{}", life - 1), "1d6+0");
            match self.dialect {
                Dialect::Tba { .. } => {
                    // To hit, armour class; gold, experience; standing twice, and neuter.
                    writeln!(out, "{flags} 0 0 0 0 0 0 0 0 S")?;
                    let (to_hit, experience) = (20 - level.min(19), 100 * u32::from(level));
                    writeln!(out, "{level} {to_hit} 10 {hit_dice} {damage_dice}")?;
                    writeln!(out, "0 {experience}\n8 8 0")?;
                }
                Dialect::Rom => {
                    // The race that adds nothing; mana; four armour classes; no further flags.
                    writeln!(out, "unique~\n{flags} 0 0 0")?;
                    writeln!(out, "{level} 0 {hit_dice} 1d1+99 {damage_dice} none")?;
                    writeln!(out, "10 10 10 10\n0 0 0 0\nstand stand none 0\n0 0 medium unknown")?;
                }
            }
        }
        Ok(())
    }

    pub fn write_objects(&self, out: &mut impl Write, first: usize) -> io::Result<()> {
        for (vnum, (item, strings, _)) in (first..).zip(&self.objects) {
            let Strings { keywords, short, long, description } = strings;
            writeln!(out, "#{vnum}\n{keywords}~\n{short}~\n{long}~")?;
            let wear = TAKE + if item.armour.is_some() { WEAR_BODY } else { 0 };
            let (kind, values) = type_and_values(item, self.dialect);
            let (kg, cost) = (u32::from(item.weight_kg), item.coins.min(i32::MAX as u32));
            match self.dialect {
                Dialect::Tba { .. } => {
                    let weight = pounds(kg);
                    writeln!(out, "~\n{kind} 0 0 0 0 {wear} 0 0 0 0 0 0 0\n{values}")?;
                    writeln!(out, "{weight} {cost} 0 0 0")?;
                }
                Dialect::Rom => {
                    let tenths = pounds(10 * kg);
                    writeln!(out, "unknown~\n{kind} 0 {wear}\n{values}\n0 {tenths} {cost} P")?;
                }
            }
            writeln!(out, "E\n{keywords}~\n{description}~")?;
        }
        Ok(())
    }

    pub fn write_resets(&self, out: &mut impl Write, first: usize) -> io::Result<()> {
        // ROM also takes the most that the room or the container may hold.
        let local_limit = if self.dialect == Dialect::Rom { " 1" } else { "" };
        for (vnum, (.., room)) in (first..).zip(&self.mobiles) {
            writeln!(out, "M 0 {vnum} 1 {}{local_limit}", first + room)?;
        }
        for (vnum, &(.., place)) in (first..).zip(&self.objects) {
            match place {
                Place::Room(room) => writeln!(out, "O 0 {vnum} 1 {}", first + room)?,
                Place::Container(it) => writeln!(out, "P 1 {vnum} 1 {}{local_limit}", first + it)?,
            }
        }
        Ok(())
    }
}

fn pounds(kg: u32) -> u32 {
    ((kg as f32 * POUNDS_A_KG).round() as u32).min(LARGEST_NUMBER)
}

fn contents_kg(item: &Item) -> u32 {
    let whole = |inner: &Item| contents_kg(inner).saturating_add(inner.weight_kg.into());
    item.contents.iter().flatten().map(whole).fold(0, u32::saturating_add)
}

/// An object's type, and the values whose meaning depends on it.
fn type_and_values(item: &Item, dialect: Dialect) -> (&'static str, String) {
    let (tba, rom) = match *item {
        Item { contents: Some(_), .. } => {
            let most = pounds(contents_kg(item).max(CAPACITY_KG));
            (("15", format!("{most} 0 -1 0")), ("container", format!("{most} 0 0 {most} 100")))
        }
        // What hinders a swimmer more also protects more.
        Item { armour: Some(ac), .. } => {
            (("9", format!("{ac} 0 0 0")), ("armor", format!("{ac} {ac} {ac} 0 0")))
        }
        // Money vanishes into a player's purse, which a unique item must not.
        Item { unique: true, .. } => (("8", "0 0 0 0".into()), ("treasure", "0 0 0 0 0".into())),
        Item { coins: coins @ 1.., .. } => {
            let coins = coins.min(i32::MAX as u32);
            (("20", format!("{coins} 0 0 0")), ("money", format!("{coins} 0 0 0 0")))
        }
        _ => (("12", "0 0 0 0".into()), ("trash", "0 0 0 0 0".into())),
    };
    if dialect == Dialect::Rom { rom } else { tba }
}

//! Areas as the files of other MUDs. Each exporter takes an area whose laws hold, writes into a
//! folder and returns the instructions for loading it.

pub mod diku;
pub mod evennia;
pub mod hexagon;
pub mod mudlet;

use std::{collections::BTreeMap, fs, io::Write};

use super::{FileError, export::error::ExportError, output::OutputFolder};
use crate::area::{Area, At, Habitat, Npc, Placed};

/// The instructions that come with every export. It is the last file to appear.
const INSTRUCTIONS: &str = "README.txt";

const LIFE_A_LEVEL: u16 = 10;
/// The highest level of a mortal in tbaMUD, which has the fewest.
const HIGHEST_LEVEL: u16 = 30;

/// The area's name as one lower-case word, which is safe as a file name and as an identifier.
fn slug(area: &Area) -> String {
    let ascii = deunicode::deunicode(&area.name).to_ascii_lowercase();
    let words = ascii.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut slug = words.collect::<Vec<_>>().join("_");
    slug.truncate(32);
    if slug.starts_with(|c: char| c.is_ascii_lowercase()) { slug } else { format!("area{slug}") }
}

/// The words by which players can name an item or a creature, in lower case.
fn keywords(name: &str) -> Vec<String> {
    let words = name.split(|c: char| !c.is_alphanumeric()).map(str::to_lowercase);
    words.filter(|word| word.len() > 1 && !["an", "the", "of"].contains(&word.as_str())).collect()
}

/// Items or creatures by the location where they start.
fn by_location<T>(placed: &[Placed<T>]) -> BTreeMap<At, Vec<&T>> {
    let mut found: BTreeMap<At, Vec<&T>> = BTreeMap::new();
    placed.iter().for_each(|Placed { at, what }| found.entry(*at).or_default().push(what));
    found
}

/// A creature's level in a MUD that has levels, where a new character of 100 life would be 10.
fn level(npc: &Npc) -> u16 {
    (npc.life / LIFE_A_LEVEL).clamp(1, HIGHEST_LEVEL)
}

/// No MUD keeps a wandering fish in its water, so fish stay where they are.
fn wanders(npc: &Npc) -> bool {
    npc.wanders && npc.habitat != Habitat::Water
}

/// How to load an export, and what it could not carry over.
pub struct Instructions {
    pub file: String,
    steps: String,
    pub notes: Vec<String>,
}

impl Instructions {
    fn new(steps: String, notes: Vec<String>) -> Self {
        Self { file: INSTRUCTIONS.into(), steps, notes }
    }

    /// For a folder that areas share. These go to `README-NAME.txt` if `README.txt` is about
    /// something else, which shows in that it lacks the words `mark`.
    fn beside_others(mut self, out: &OutputFolder, mark: &str, name: &str) -> Self {
        let (folder, own) = (out.destination(), format!("README-{name}.txt"));
        let is_taken = |bytes: Vec<u8>| !String::from_utf8_lossy(&bytes).contains(mark);
        if folder.join(&own).exists() || fs::read(folder.join(INSTRUCTIONS)).is_ok_and(is_taken) {
            self.file = own;
        }
        self
    }

    pub fn write(&self, out: &OutputFolder) -> Result<(), FileError> {
        let Self { file, steps, notes } = self;
        out.write(file, |file| {
            file.write_all(steps.as_bytes())?;
            if !notes.is_empty() {
                writeln!(file, "\nNotes on this area")?;
            }
            let bullet = textwrap::Options::new(79).initial_indent("- ").subsequent_indent("  ");
            notes.iter().try_for_each(|note| writeln!(file, "{}", textwrap::fill(note, &bullet)))
        })
    }
}

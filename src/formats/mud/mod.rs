//! Areas as the files of other MUDs. Each exporter takes an area whose laws hold, writes into a
//! folder and returns the instructions for loading it.

pub mod diku;
pub mod evennia;
pub mod hexagon;
pub mod mudlet;

use std::{fs, io::Write};

use super::{FileError, export::error::ExportError, output::OutputFolder};
use crate::area::Area;

/// The instructions that come with every export. It is the last file to appear.
const INSTRUCTIONS: &str = "README.txt";

/// The area's name as one lower-case word, which is safe as a file name and as an identifier.
fn slug(area: &Area) -> String {
    let ascii = deunicode::deunicode(&area.name).to_ascii_lowercase();
    let words = ascii.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut slug = words.collect::<Vec<_>>().join("_");
    slug.truncate(32);
    if slug.starts_with(|c: char| c.is_ascii_lowercase()) { slug } else { format!("area{slug}") }
}

/// The note for a format that takes rooms alone, if the area has more.
fn population_note(area: &Area) -> Option<String> {
    let (items, npcs) = (area.items.len(), area.npcs.len());
    (items + npcs > 0).then(|| format!("Items ({items}) and creatures ({npcs}) are left out."))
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

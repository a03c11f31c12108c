//! Areas as the files of other MUDs. Each exporter takes an area whose laws hold, writes into a
//! folder with a `README.txt` of instructions, and returns notes on what it could not carry over.

pub mod diku;
pub mod evennia;
pub mod hexagon;
pub mod mudlet;

use std::io::Write;

use super::{FileError, export::ExportError, output::OutputFolder};
use crate::area::Area;

/// The instructions that come with every export. It is the last file to appear.
pub const INSTRUCTIONS: &str = "README.txt";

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

fn write_instructions(out: &OutputFolder, steps: &str, notes: &[String]) -> Result<(), FileError> {
    out.write(INSTRUCTIONS, |file| {
        file.write_all(steps.as_bytes())?;
        if !notes.is_empty() {
            writeln!(file, "\nNotes on this area")?;
        }
        let bullet = textwrap::Options::new(79).initial_indent("- ").subsequent_indent("  ");
        notes.iter().try_for_each(|note| writeln!(file, "{}", textwrap::fill(note, &bullet)))
    })
}

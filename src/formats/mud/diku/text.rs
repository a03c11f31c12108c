//! Users' text as Diku strings: ASCII, with no `~` to end them and no colour codes.

use super::{Dialect, directions::Directions};

/// The limits of tbaMUD's editor in bytes, less room for the line ends that it doubles.
const LONGEST_TITLE: usize = 140;
const LONGEST_DESCRIPTION: usize = 1900;
/// The columns of a line, which with the space before a `#` still fits a terminal of 80.
const LINE_WIDTH: usize = 78;

/// A room's strings, as they are written.
pub struct RoomText {
    pub title: String,
    /// Wrapped, and ending in a line break.
    pub description: String,
    pub sentences_left_out: usize,
    pub is_cut: bool,
}

impl RoomText {
    pub fn new(room: &Directions, dialect: Dialect) -> Self {
        let location = &room.area[room.id];
        let (title, _) = room.rewrite(&plain(&location.name, dialect));
        let (description, sentences_left_out) =
            room.rewrite(&plain(&location.description, dialect));
        let is_cut = title.len() > LONGEST_TITLE || description.len() > LONGEST_DESCRIPTION;
        let description = wrapped(description, dialect);
        Self { title: cut(title, LONGEST_TITLE), description, sentences_left_out, is_cut }
    }
}

pub fn title(text: &str, dialect: Dialect) -> String {
    cut(plain(text, dialect), LONGEST_TITLE)
}

/// Wrapped, and ending in a line break.
pub fn paragraph(text: &str, dialect: Dialect) -> String {
    wrapped(plain(text, dialect), dialect)
}

fn wrapped(ascii: String, dialect: Dialect) -> String {
    // tbaMUD's `zcheck` wants the first line indented. ROM would skip the spaces.
    let indent = if dialect == Dialect::Rom { "" } else { "   " };
    let wrapping = textwrap::Options::new(LINE_WIDTH).initial_indent(indent);
    let lines = textwrap::fill(&cut(ascii, LONGEST_DESCRIPTION), wrapping);
    // tbaMUD counts the lines that start with `#` as records.
    lines.replace("\n#", "\n #") + "\n"
}

fn plain(text: &str, dialect: Dialect) -> String {
    let ascii = deunicode::deunicode(&text.replace(char::is_control, " "));
    let line = ascii.split_whitespace().collect::<Vec<_>>().join(" ").replace('~', "-");
    let line = line.strip_prefix('#').map_or_else(|| line.clone(), |rest| format!("No.{rest}"));
    match dialect {
        // A break between the two characters of the escape `@@` would make a code of each.
        Dialect::Tba { .. } => line.replace('@', "(at)"),
        // Stock ROM has no colour, and so no escape for the `{` of its common patch.
        Dialect::Rom => line.replace('{', "(").replace('}', ")"),
    }
}

fn cut(mut ascii: String, longest: usize) -> String {
    ascii.truncate(longest);
    ascii
}

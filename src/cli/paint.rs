//! Tinted text on standard output.

use std::{
    env,
    io::{self, IsTerminal},
};

use crate::area::{Tint, Tinted};

/// The text as it is printed: in colour on a terminal, unless `NO_COLOR` is set.
pub fn paint(text: &Tinted) -> String {
    let is_refused = env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
    let in_colour = io::stdout().is_terminal() && !is_refused;
    let stretch = |(tint, text): (Tint, &str)| {
        // An area's text must not steer the terminal.
        let text = text.replace(|c: char| c.is_control() && c != '\n', " ");
        match colour_code(tint).filter(|_| in_colour) {
            Some(code) => format!("\x1b[{code}m{text}\x1b[0m"),
            None => text,
        }
    };
    text.stretches().map(stretch).collect()
}

const fn colour_code(tint: Tint) -> Option<u8> {
    match tint {
        Tint::Plain => None,
        Tint::Bold => Some(1),
        Tint::Dim => Some(2),
        Tint::Red => Some(91),
        Tint::Green => Some(32),
        Tint::Yellow => Some(33),
        Tint::Blue => Some(94),
        Tint::Cyan => Some(36),
    }
}

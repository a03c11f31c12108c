//! Errors and warnings that point into a text.

use std::fmt::Display;

/// Something wrong at a place in a text.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}, column {column}: {cause}")]
pub struct Problem {
    /// The line, from 1.
    pub line: usize,
    /// The character in the line, from 1.
    pub column: usize,
    /// What is wrong, in words for the user.
    pub cause: String,
}

impl Problem {
    /// The problem at a byte of `text`.
    pub(crate) fn at(text: &str, offset: usize, cause: impl Display) -> Self {
        let before = &text[..offset];
        let line = 1 + before.matches(['\n', '\r']).count() - before.matches("\r\n").count();
        let column = 1 + before.chars().rev().take_while(|c| !matches!(c, '\n' | '\r')).count();
        Self { line, column, cause: cause.to_string() }
    }
}

/// As much of the user's text as a message should quote, with nothing that a terminal acts on.
pub fn excerpt(text: &str) -> String {
    const LONGEST: usize = 40;
    let shown = text.chars().take(LONGEST).map(|c| if c.is_control() { '\u{fffd}' } else { c });
    shown.chain(text.chars().nth(LONGEST).map(|_| '…')).collect()
}

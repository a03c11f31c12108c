//! Text with colours, for a terminal to show.

use std::fmt;

/// The colour of a stretch of text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "colours")]
pub enum Tint {
    Plain,
    Bold,
    Dim,
    Blue,
    Cyan,
    Green,
    Yellow,
    Red,
}

/// Text in stretches of one colour. It displays without them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tinted(Vec<(Tint, String)>);

impl Tinted {
    /// Text in one colour.
    pub fn new(tint: Tint, text: impl Into<String>) -> Self {
        Self(vec![(tint, text.into())])
    }

    /// Adds text at the end.
    pub fn push(&mut self, tint: Tint, text: impl AsRef<str>) -> &mut Self {
        match self.0.last_mut() {
            Some((last, stretch)) if *last == tint => stretch.push_str(text.as_ref()),
            _ => self.0.push((tint, text.as_ref().to_owned())),
        }
        self
    }

    /// Adds other text, on a line of its own.
    pub(crate) fn push_line(&mut self, other: Self) {
        if !self.is_empty() && !other.is_empty() {
            self.push(Tint::Plain, "\n");
        }
        self.0.extend(other.0);
    }

    /// Whether there is no text.
    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|(_, text)| text.is_empty())
    }

    /// The stretches in order.
    pub fn stretches(&self) -> impl Iterator<Item = (Tint, &str)> {
        self.0.iter().map(|(tint, text)| (*tint, text.as_str()))
    }
}

impl fmt::Display for Tinted {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.stretches().try_for_each(|(_, text)| f.write_str(text))
    }
}

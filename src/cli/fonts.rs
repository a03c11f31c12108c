//! The `--font` option of the commands that draw the user's text.

use std::path::PathBuf;

use anyhow::{Error, Result, anyhow};

use crate::{formats::font, render::text::TextError, world::FontFile};

#[derive(clap::Args)]
pub struct FontArgs {
    /// Write in this .ttf, .otf or .ttc font; repeat it for text in several scripts
    #[arg(long, value_name = "FILE")]
    font: Vec<PathBuf>,
}

impl FontArgs {
    /// The fonts that the user gave, followed by those of a world.
    pub fn before(&self, of_world: &[FontFile]) -> Result<Vec<FontFile>> {
        let given = self.font.iter().map(|name| Ok(font::read(name)?));
        given.chain(of_world.iter().cloned().map(Ok)).collect()
    }

    pub fn paths(&self) -> &[PathBuf] {
        &self.font
    }

    pub fn is_given(&self) -> bool {
        !self.font.is_empty()
    }
}

/// Adds the option that would mend a missing character.
pub fn with_hint(error: TextError) -> Error {
    match error {
        TextError::MissingCharacter { .. } => anyhow!("{error}, or give one with --font"),
        other => other.into(),
    }
}

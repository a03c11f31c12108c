//! The files that an area's recipe names. Their paths start from the area's folder, so that the two
//! can move together.

use std::path::{self, Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::{Console, open_world::read_flat_world};
use crate::{
    area::builder::{Phrasebook, Recipe},
    formats::{font, phrases},
    render::text::Fonts,
    world::World,
};

/// What an area is cut from.
#[derive(Clone, Default)]
pub struct Sources {
    pub world: PathBuf,
    pub phrases: Option<PathBuf>,
    pub fonts: Vec<PathBuf>,
}

impl Sources {
    /// Those of the recipe of an area, which is given as its folder or its file.
    pub fn of(recipe: &Recipe, area: &Path) -> Self {
        let folder = if area.is_file() { area.parent().unwrap_or(area) } else { area };
        let found = |path: &String| folder.join(path);
        Self {
            world: found(&recipe.world),
            phrases: recipe.phrases.as_ref().map(found),
            fonts: recipe.fonts.iter().map(found).collect(),
        }
    }

    /// Writes their paths into the recipe of an area in `folder`.
    pub fn record(&self, recipe: &mut Recipe, folder: &Path) -> Result<()> {
        let relative = |path: &PathBuf| relative(path, folder);
        recipe.world = relative(&self.world)?;
        recipe.phrases = self.phrases.as_ref().map(relative).transpose()?;
        recipe.fonts = self.fonts.iter().map(relative).collect::<Result<_>>()?;
        Ok(())
    }

    pub fn read_phrases(&self, console: &Console) -> Result<Phrasebook> {
        let Some(path) = &self.phrases else { return Ok(Phrasebook::default()) };
        let phrases = phrases::read(path)?;
        if let Some(first) = phrases.unreplaced().next() {
            let count = phrases.unreplaced().count();
            console.note(format_args!("note: keys left in English: {count}, such as {first}"));
        }
        Ok(phrases)
    }

    /// The world, and the fonts that were given followed by its own.
    pub fn read_world(&self) -> Result<(World, Fonts)> {
        let world = read_flat_world(&self.world, "an area")?;
        let mut fonts =
            self.fonts.iter().map(|it| font::read(it)).collect::<Result<Vec<_>, _>>()?;
        fonts.extend(world.config.map.font.iter().cloned());
        Ok((world, Fonts::new(&fonts)?))
    }
}

/// The path from a folder to a file, with forward slashes. Neither need exist yet.
fn relative(file: &Path, folder: &Path) -> Result<String> {
    let [file, folder] = [resolved(file)?, resolved(folder)?];
    let shared = file.components().zip(folder.components()).take_while(|(a, b)| a == b).count();
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    // On Windows no path leads from one drive to another.
    let path: PathBuf =
        if shared == 0 { file.clone() } else { up.chain(file.components().skip(shared)).collect() };
    let text = path.to_string_lossy().replace(path::MAIN_SEPARATOR, "/");
    ensure!(!text.is_empty(), "{} cannot be the area's own folder", file.display());
    Ok(text)
}

/// An absolute path without links, as far as it exists.
fn resolved(path: &Path) -> Result<PathBuf> {
    let whole = path::absolute(path).with_context(|| path.display().to_string())?;
    let real = |head: &Path| Some(head.canonicalize().ok()?.join(whole.strip_prefix(head).ok()?));
    Ok(whole.ancestors().find_map(real).unwrap_or_else(|| whole.clone()))
}

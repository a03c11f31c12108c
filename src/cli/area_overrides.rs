//! The options of `thalweg area --update` that change an area's recipe.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::{ArgMatches, Command, FromArgMatches, parser::ValueSource};
use serde_json::Value;

use super::area_recipe::Sources;
use crate::{
    area::builder::{BuildError, Extent, Part, Recipe, Settings, Window},
    world::World,
};

/// The names of the options that the user typed. An option's value cannot tell, since they may type
/// the default to go back to it.
pub struct Typed(Vec<String>);

impl FromArgMatches for Typed {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let names = matches.ids().map(|id| id.as_str());
        let typed = names.filter(|id| matches.value_source(id) == Some(ValueSource::CommandLine));
        Ok(Self(typed.map(String::from).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|typed| *self = typed)
    }
}

impl clap::Args for Typed {
    fn augment_args(command: Command) -> Command {
        command
    }

    fn augment_args_for_update(command: Command) -> Command {
        command
    }
}

impl Typed {
    /// Whether the option for a field of [`Settings`] was typed.
    fn has(&self, field: &str) -> bool {
        self.0.iter().any(|option| option.strip_prefix("no_").unwrap_or(option) == field)
    }

    /// Copies the fields whose options were typed.
    fn copy(&self, from: &Value, to: &mut Value) {
        for (field, value) in from.as_object().into_iter().flatten() {
            if value.is_object() {
                self.copy(value, &mut to[field]);
            } else if self.has(field) {
                to[field] = value.clone();
            }
        }
    }
}

pub struct Overrides<'a> {
    pub typed: &'a Typed,
    /// As the options give them, with their defaults.
    pub settings: Settings,
    pub world: Option<&'a Path>,
    pub phrases: Option<&'a Path>,
    pub fonts: &'a [PathBuf],
}

impl Overrides<'_> {
    pub fn sources(&self, recorded: Sources) -> Sources {
        Sources {
            world: self.world.map_or(recorded.world, PathBuf::from),
            phrases: self.phrases.map(PathBuf::from).or(recorded.phrases),
            fonts: if self.fonts.is_empty() { recorded.fonts } else { self.fonts.to_vec() },
        }
    }

    /// The recipe with the typed settings. Its lattice stays, so every location keeps its place.
    pub fn recipe(&self, recorded: &Recipe, world: &World) -> Result<Recipe> {
        recorded.check()?;
        let (mut recipe, given) = (recorded.clone(), serde_json::to_value(&self.settings)?);
        for part in &mut recipe.parts {
            let mut settings = serde_json::to_value(&part.settings)?;
            self.typed.copy(&given, &mut settings);
            part.settings = serde_json::from_value(settings)?;
        }
        if let Some(window) = self.window(recorded, world)? {
            recipe.parts = vec![Part { window, settings: recipe.parts[0].settings.clone() }];
        }
        Ok(recipe)
    }

    fn window(&self, recipe: &Recipe, world: &World) -> Result<Option<Window>> {
        let cells = world.frame.size();
        if let Some(region) = self.settings.region {
            ensure!(
                !self.typed.has("size"),
                "locations keep their size in an update, so give only one of --region and --size"
            );
            ensure!(region.lies_within(cells), BuildError::OutsideWorld(region, cells));
            return Ok(Some(recipe.lattice.window_of(cells, region)));
        }
        if !self.typed.has("size") {
            return Ok(None);
        }
        let old = recipe.bounds();
        let (width, height) = match self.settings.extent {
            Extent::Exact(size) => (size.width(), size.height()),
            Extent::LongerSide(side) => {
                let scaled = |count: usize| (count * side).div_ceil(old.width.max(old.height));
                (scaled(old.width), scaled(old.height))
            }
        };
        let centred = |first: i32, old: usize, new: usize| first + (old as i32 - new as i32) / 2;
        let (x, y) = (centred(old.x, old.width, width), centred(old.y, old.height, height));
        let window = recipe.lattice.clip(Window { x, y, width, height });
        window.context("--size leaves fewer than 2 locations on a side").map(Some)
    }
}

//! The sections `[names]` and `[people]`, and the checks of placed towns and names.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Config, ConfigError, validate::within};
use crate::terrain::{NamedKind, PlacedName};

/// More pins than this could make a world's own config too large to read.
pub(crate) const MOST_PINS: usize = 50_000;
/// The most placed towns, the most placed names, and the most points on a name's path.
const MOST_PLACED: usize = 4096;

/// How places get their names.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct NameSettings {
    /// The sound of the invented names: "celtic", "norse", "romance", "finnic", "polynesian",
    /// "persian" or "slavic". By default the seed chooses.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub language: Option<LanguageFamily>,
    /// Any whole number, which gives the same land other names.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub variant: Option<u32>,
    /// A file that `thalweg pin` wrote. Reading the config puts its names into `[[pin]]`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<PathBuf>,
}

/// The real languages that a world's invented one resembles in sound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "the families' own names")]
pub enum LanguageFamily {
    Celtic,
    Norse,
    Romance,
    Finnic,
    Polynesian,
    Persian,
    Slavic,
}

/// Towns and roads.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct PeopleSettings {
    /// Whether to generate towns besides those that are placed. Unset, only invented land has them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub towns: Option<bool>,
    /// Whether to join the towns by roads.
    pub roads: bool,
    /// The least distance between generated settlements. By default 20 on a map of 400 km, and more
    /// on a larger one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spacing_km: Option<f64>,
}

impl Default for PeopleSettings {
    fn default() -> Self {
        Self { towns: None, roads: true, spacing_km: None }
    }
}

pub(super) fn is_default<T: Default + PartialEq>(section: &T) -> bool {
    *section == T::default()
}

impl Config {
    /// Whether towns are generated. On real land they would mislead.
    pub(crate) fn generates_towns(&self) -> bool {
        self.people.towns.unwrap_or(!self.terms().is_part)
    }

    pub(super) fn check_people(&self) -> Result<(), ConfigError> {
        within("people.spacing_km", self.people.spacing_km, 0.1..=10_000.0)?;
        let lists = [
            ("place.town", self.place.town.len(), MOST_PLACED),
            ("place.name", self.place.name.len(), MOST_PLACED),
            ("pin", self.pin.len(), MOST_PINS),
        ];
        if let Some((key, _, most)) = lists.into_iter().find(|(_, count, most)| count > most) {
            return Err(ConfigError::new(key, format!("may have at most {most} entries")));
        }
        for (index, town) in self.place.town.iter().enumerate() {
            let key = format!("place.town[{index}]");
            check_positions(&format!("{key}.at"), &[town.at])?;
            town.name.iter().try_for_each(|name| check_text(&key, name))?;
        }
        for (list, names) in [("place.name", &self.place.name), ("pin", &self.pin)] {
            for (index, name) in names.iter().enumerate() {
                check_name(&format!("{list}[{index}]"), name)?;
            }
        }
        Ok(())
    }
}

fn check_positions(key: &str, positions: &[[f64; 2]]) -> Result<(), ConfigError> {
    positions.as_flattened().iter().try_for_each(|&share| within(key, Some(share), 0.0..=1.0))
}

fn check_text(key: &str, name: &str) -> Result<(), ConfigError> {
    match name.trim() {
        "" => Err(ConfigError::new(format!("{key}.name"), "is empty: write a name")),
        _ => Ok(()),
    }
}

fn check_name(key: &str, placed: &PlacedName) -> Result<(), ConfigError> {
    let PlacedName { kind, name, at, path, length_km, height_m } = placed;
    let refuse = |field: &str, cause: &str| Err(ConfigError::new(format!("{key}{field}"), cause));
    let is_line = matches!(kind, NamedKind::River | NamedKind::Range | NamedKind::Region);
    match (at, path.len()) {
        (None, 0) => return refuse("", "needs a position, as in `at = [0.4, 0.6]`"),
        (Some(_), 1..) => return refuse("", "has both `at` and `path`: choose one"),
        (_, 1..) if !is_line => {
            return refuse(".path", "is for rivers, ranges and regions: use `at`");
        }
        (None, points) if !(2..=MOST_PLACED).contains(&points) => {
            return refuse(".path", &format!("needs 2 to {MOST_PLACED} points"));
        }
        _ if length_km.is_some() && *kind != NamedKind::River => {
            return refuse(".length_km", "is only for rivers");
        }
        _ if height_m.is_some() && *kind != NamedKind::Peak => {
            return refuse(".height_m", "is only for peaks");
        }
        _ => {}
    }
    check_text(key, name)?;
    check_positions(&format!("{key}.at"), at.as_slice())?;
    check_positions(&format!("{key}.path"), path)?;
    within(&format!("{key}.length_km"), *length_km, 0.0..=1e6)?;
    within(&format!("{key}.height_m"), *height_m, -1e5..=1e5)
}

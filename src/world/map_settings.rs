//! The `[map]` section of the config: how `map.png` is drawn.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, de::Error};

use super::{Config, FontFile};

/// The look of a map.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
pub enum MapStyle {
    /// Shaded relief in natural colours, as in a physical atlas.
    #[default]
    Atlas,
    /// Brown ink on old paper.
    Parchment,
    /// Contours and woods, as on a survey sheet.
    Topographic,
}

/// How a whole planet is laid flat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
pub enum Projection {
    /// A rounded map on which all areas are true.
    EqualEarth,
    /// A rectangle in which each cell is a square, as in the layers.
    Equirectangular,
    /// One half of the planet, as seen from space.
    Globe,
}

/// How the map is drawn.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct MapSettings {
    /// The look of the map.
    pub style: MapStyle,
    /// Whether to write the names of places. Unset, only invented land has them: on real land
    /// they would mislead.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub labels: Option<bool>,
    /// Whether to draw towns, roads and bridges.
    pub towns: bool,
    /// How a planet is laid flat. Unset, it is Equal Earth. Other worlds need no projection.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub projection: Option<Projection>,
    /// Whether to draw the legend and the scale bar.
    pub legend: bool,
    /// Whether to draw grid lines and a border.
    pub grid: bool,
    /// A heading for the legend.
    pub title: String,
    /// A .ttf, .otf or .ttc file to write in, or a list of them. Text is set in the first that has
    /// its letters, or else in the built-in font.
    #[serde(deserialize_with = "read_fonts", skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "FontNames")]
    pub font: Vec<FontFile>,
}

/// One font file, or several.
#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected the name of a font file, or a list of names")]
enum FontNames {
    One(PathBuf),
    Several(Vec<PathBuf>),
}

fn read_fonts<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<FontFile>, D::Error> {
    let names = match FontNames::deserialize(from)? {
        FontNames::One(name) => vec![name],
        FontNames::Several(names) => names,
    };
    if names.contains(&PathBuf::new()) {
        return Err(D::Error::custom("is empty: name a font file, or write [] for none"));
    }
    Ok(names.iter().map(|name| FontFile::named(name)).collect())
}

impl MapSettings {
    /// The same map covering exactly the grid, with no legend, grid lines or lettering.
    pub fn unlettered(self) -> Self {
        let projection = Some(Projection::Equirectangular);
        Self { projection, labels: Some(false), legend: false, grid: false, ..self }
    }

    /// Whether a world's invented names are shown. On real land they would mislead.
    pub(crate) fn shows_names(&self, config: &Config) -> bool {
        self.labels.unwrap_or(!config.is_imported())
    }
}

impl Default for MapSettings {
    fn default() -> Self {
        Self {
            style: MapStyle::Atlas,
            labels: None,
            towns: true,
            projection: None,
            legend: true,
            grid: true,
            title: String::new(),
            font: Vec::new(),
        }
    }
}

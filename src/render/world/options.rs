//! What to draw, and how large.

use std::str::FromStr;

use super::{Centre, viewport::Viewport};
use crate::{
    grid::{Frame, Region, Size},
    render::text::TextError,
    world::{MapSettings, Projection, World},
};

/// The most characters of a title. More would crowd the legend off the map.
pub const LONGEST_TITLE: usize = 120;

/// What a picture shows of a world.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum View {
    /// The finished map.
    #[default]
    Map,
    /// Heights and depths alone.
    Terrain,
    /// The discharge of every cell, on a log scale.
    Flow,
    /// The water available in each cell.
    Wetness,
    /// The land that drains to each mouth.
    Basins,
    /// What was cut, silted and flooded.
    Carving,
    /// The rain and snow of a year.
    Rain,
    /// The mean temperature.
    Temperature,
    /// What grows where.
    Biome,
}

impl View {
    /// Every view.
    pub const ALL: [Self; 9] = [
        Self::Map,
        Self::Terrain,
        Self::Flow,
        Self::Wetness,
        Self::Basins,
        Self::Carving,
        Self::Rain,
        Self::Temperature,
        Self::Biome,
    ];
}

/// A picture's size in pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PictureSize {
    /// A pixel for each cell, enlarged or reduced to bring the longer side within 1024 to 4096.
    #[default]
    Natural,
    /// This many on the longer side.
    LongerSide(u32),
    /// This width and height. What is drawn fits inside, and its surroundings fill the rest.
    Exact(u32, u32),
}

/// Everything about a picture but the world.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    /// What it shows.
    pub view: View,
    /// Its style, labels and legend.
    pub map: MapSettings,
    /// Its size.
    pub size: PictureSize,
    /// The part of the world to draw, if not all. That of a planet may cross the seam, and is
    /// always drawn as a rectangle.
    pub crop: Option<Region>,
    /// The middle of a whole planet's map. By default a globe faces the land, Equal Earth is cut
    /// at sea, and an equirectangular map covers the grid as it is stored.
    pub centre: Option<Centre>,
    /// Lays a numbered grid of hexes over the map, each this many kilometres from side to side.
    pub hex_km: Option<f64>,
    /// The unit of line widths and lettering. By default it is one pixel in a picture of
    /// 1024 × 1024, and grows less than the picture, so that a larger one shows more.
    pub pen_px: Option<f32>,
}

impl Options {
    /// A view of the whole world at its natural size, as its config asks.
    pub fn of(world: &World, view: View) -> Self {
        Self { view, map: world.config.map.clone(), ..Self::default() }
    }

    /// The width and height of the picture that these options make of a world.
    pub(crate) fn dimensions(&self, world: &World) -> Result<(u32, u32), OptionError> {
        Viewport::new(world, self).map(|it| (it.width, it.height))
    }

    /// The projection in which these options draw a world. Only a whole planet has a choice.
    pub fn projection(&self, world: &World) -> Projection {
        match is_whole_planet(&world.frame) && self.crop.is_none() {
            true => self.map.projection.unwrap_or(Projection::EqualEarth),
            false => Projection::Equirectangular,
        }
    }
}

/// Whether a map goes all round a planet, and from pole to pole within two rows.
fn is_whole_planet(frame: &Frame) -> bool {
    let (size, step) = (frame.size(), frame.placement().step[1]);
    size.wraps() && step * (size.height() + 2) as f64 >= 180.0
}

/// Why options were refused.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum OptionError {
    /// The text is not a picture size within the limits.
    #[error("`{0}` is not a picture size: give 1 to 32768 pixels, as in 2048 or 1920x1080")]
    Size(String),
    /// The crop is empty or reaches past the world.
    #[error("the crop {0} does not lie within the world's {1} cells")]
    CropOutside(Region, Size),
    /// The text is not a place on a planet.
    #[error("`{0}` is not a place: give a latitude and a longitude, as in 40N,100W or 40,-100")]
    Centre(String),
    /// A centre was given for a flat world or for a crop.
    #[error("only the map of a whole planet has a centre to choose")]
    CentreUnused,
    /// The hexes would be too small to read, too many, or larger than the map.
    #[error("hexes of {0} km do not suit a picture of this size and extent: give {1} to {2} km")]
    HexSize(f64, f64, f64),
    /// Hexes were asked for on a map whose scale varies.
    #[error("hexes need one scale, and this map spans too many degrees: crop it, or zoom into it")]
    HexScale,
    /// The pen is too fine or too broad for the picture.
    #[error("a pen of {0} pixels does not suit a picture of this size: give {1} to {2}")]
    Pen(f32, f32, f32),
    /// The title has too many characters.
    #[error("map.title takes up to {LONGEST_TITLE} characters")]
    LongTitle,
    /// A title or a name cannot be drawn.
    #[error(transparent)]
    Text(#[from] TextError),
}

impl PictureSize {
    /// The most pixels on a side.
    pub const MAX_SIDE: u32 = 32_768;

    /// Fails unless it is within the limits.
    pub(crate) fn check(self) -> Result<(), OptionError> {
        self.is_allowed().then_some(()).ok_or_else(|| OptionError::Size(format!("{self:?}")))
    }

    fn is_allowed(self) -> bool {
        let allowed = |side| (1..=Self::MAX_SIDE).contains(&side);
        match self {
            Self::Natural => true,
            Self::LongerSide(side) => allowed(side),
            Self::Exact(width, height) => allowed(width) && allowed(height),
        }
    }
}

impl FromStr for PictureSize {
    type Err = OptionError;

    /// Reads `N` or `WxH`.
    fn from_str(text: &str) -> Result<Self, OptionError> {
        let exact = || {
            let (width, height) = text.split_once(['x', 'X', '×'])?;
            Some(Self::Exact(width.trim().parse().ok()?, height.trim().parse().ok()?))
        };
        let size = text.trim().parse().ok().map(Self::LongerSide).or_else(exact);
        size.filter(|size| size.is_allowed()).ok_or_else(|| OptionError::Size(text.to_owned()))
    }
}

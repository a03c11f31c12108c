//! Where the camera and the sun stand.

use std::{fmt, str::FromStr};

use crate::{
    grid::{Point, Region, Size},
    render::world::{OptionError, PictureSize},
    world::World,
};

/// The picture's size by default, and its shape when only a side is given.
const NATURAL_SIZE: (u32, u32) = (1600, 900);
/// The whole picture is in memory, for the water to reflect.
const MOST_PIXELS: u64 = 1 << 26;

/// The default sun stands this far to the left of the camera's bearing, so that its light rakes
/// across the view, and this high.
const SUN_TO_THE_LEFT_DEG: f32 = 105.0;
const SUN_HEIGHT_DEG: f32 = 27.0;

/// Everything about a perspective but the world. What is `None` is chosen to show the main river.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    /// The picture's size: 1600 × 900 by default, and of that shape unless it is exact.
    pub size: PictureSize,
    /// What lies in the middle of the picture.
    pub target: Option<Target>,
    /// The cells to fit in the picture. The land around them is drawn too.
    pub crop: Option<Region>,
    /// From the camera to the target.
    pub distance_m: Option<f32>,
    /// The way that the camera looks, clockwise from north.
    pub bearing_deg: Option<f32>,
    /// How far it looks down, from 0 for level to 90.
    pub pitch_deg: Option<f32>,
    /// What multiplies the heights.
    pub exaggeration: Option<f32>,
    /// Where the light comes from.
    pub sun: Option<Sun>,
    /// Whether to leave out trees, bushes and boulders.
    pub is_bare: bool,
}

/// What the camera looks at.
#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    /// A position in cells from the north-west corner.
    Cell(Point),
    /// A named river, lake, peak or sea.
    Place(String),
}

/// Where the sun stands in the sky.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sun {
    /// Clockwise from north.
    pub bearing_deg: f32,
    /// Above the horizon.
    pub height_deg: f32,
}

/// Why options were refused.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ObliqueError {
    /// The size or the crop is one that no picture can have.
    #[error(transparent)]
    Picture(#[from] OptionError),
    /// The picture would not fit in memory.
    #[error("a perspective of {0}x{1} pixels is too large: it can have as many as 8192x8192")]
    TooLarge(u32, u32),
    /// A number is out of its range.
    #[error("the {0} cannot be {1}: give {2} to {3}")]
    OutOfRange(&'static str, f32, f32, f32),
    /// The target is off the map.
    #[error("the target {},{} does not lie within the world's {} cells", .0.x, .0.y, .1)]
    TargetOutside(Point, Size),
    /// The target names no place. The second field is the nearest name, if there are any.
    #[error("the world has no place named `{}`: give a column and row, as in 400,520, or a name{}",
        .0, .1.as_ref().map_or(String::new(), |name| format!(", such as `{name}`")))]
    UnknownPlace(String, Option<String>),
    /// The text does not say where the sun is.
    #[error(
        "`{0}` is not a place for the sun: give its bearing and height in degrees, as in 250,20"
    )]
    UnreadableSun(String),
}

impl Options {
    /// The picture's width and height, if every option is within its limits.
    pub(crate) fn checked_dimensions(&self, world: &World) -> Result<(u32, u32), ObliqueError> {
        for (name, value, range) in [
            ("distance in metres", self.distance_m, 1.0..=1e8),
            ("bearing", self.bearing_deg, -360.0..=360.0),
            ("pitch", self.pitch_deg, 0.0..=90.0),
            ("exaggeration", self.exaggeration, 0.1..=200.0),
            ("sun's bearing", self.sun.map(|sun| sun.bearing_deg), -360.0..=360.0),
            ("sun's height", self.sun.map(|sun| sun.height_deg), 1.0..=90.0),
        ] {
            if let Some(value) = value.filter(|value| !range.contains(value)) {
                return Err(ObliqueError::OutOfRange(name, value, *range.start(), *range.end()));
            }
        }
        if let Some(crop) = self.crop.filter(|crop| !crop.lies_within(world.frame.size())) {
            return Err(OptionError::CropOutside(crop, world.frame.size()).into());
        }
        self.size.check()?;
        let (width, height) = match self.size {
            PictureSize::Natural => NATURAL_SIZE,
            PictureSize::LongerSide(px) => (px, (px * NATURAL_SIZE.1).div_ceil(NATURAL_SIZE.0)),
            PictureSize::Exact(width, height) => (width, height),
        };
        if u64::from(width) * u64::from(height) > MOST_PIXELS {
            return Err(ObliqueError::TooLarge(width, height));
        }
        Ok((width, height))
    }
}

impl Sun {
    /// The default sun for a camera with this bearing.
    pub(super) fn beside(bearing_deg: f32) -> Self {
        let bearing_deg = (bearing_deg - SUN_TO_THE_LEFT_DEG).rem_euclid(360.0);
        Self { bearing_deg, height_deg: SUN_HEIGHT_DEG }
    }
}

impl FromStr for Sun {
    type Err = ObliqueError;

    /// Reads `BEARING,HEIGHT`.
    fn from_str(text: &str) -> Result<Self, ObliqueError> {
        let sun =
            two_numbers(text).map(|[bearing_deg, height_deg]| Self { bearing_deg, height_deg });
        sun.ok_or_else(|| ObliqueError::UnreadableSun(text.to_owned()))
    }
}

impl fmt::Display for Sun {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:.0},{:.0}", self.bearing_deg, self.height_deg)
    }
}

impl From<&str> for Target {
    /// Reads `X,Y`, and takes any other text as a name.
    fn from(text: &str) -> Self {
        match two_numbers(text) {
            Some([x, y]) => Self::Cell(Point::new(x, y)),
            None => Self::Place(text.to_owned()),
        }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Cell(Point { x, y }) => write!(f, "{x:.0},{y:.0}"),
            Self::Place(name) => f.write_str(name),
        }
    }
}

fn two_numbers(text: &str) -> Option<[f32; 2]> {
    let (first, second) = text.split_once(',')?;
    Some([first.trim().parse().ok()?, second.trim().parse().ok()?])
}

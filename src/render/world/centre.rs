//! The place in the middle of a planet's map.

use std::str::FromStr;

use super::OptionError;
use crate::{
    grid::{Point, Region, Vector},
    world::World,
};

/// A globe is tilted by at most this many degrees, unless that is asked for.
const MOST_TILT: f64 = 35.0;
/// The land is sampled at about this many cells to a side.
const SAMPLE_SIDE: usize = 180;
/// A world map's central meridian is a multiple of this many degrees, unless that is asked for.
const MERIDIAN_STEP: usize = 10;

/// A place on a planet, in degrees.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Centre {
    /// North of the equator. Only a globe uses it, and without it faces the equator.
    pub latitude: Option<f64>,
    /// East of the prime meridian.
    pub longitude: f64,
}

impl Centre {
    /// The middle of the planet's land, so that a globe shows much of it.
    pub(super) fn of_land(world: &World) -> Self {
        let weighted = |degrees: [f64; 2]| {
            Vector::from_degrees(degrees) * libm::cos(degrees[1].to_radians()) as f32
        };
        // It starts with a little of 0°, 0°, for a planet that has no land.
        let sum = land(world)
            .map(weighted)
            .fold(Vector::from_degrees([0.0; 2]) * 1e-3, |sum, it| sum + it);
        let [longitude, latitude] = sum.unit().degrees().map(f64::round);
        Self { latitude: Some(latitude.clamp(-MOST_TILT, MOST_TILT)), longitude }
    }

    /// The meridian opposite the one with least land around it, so that a world map is cut at sea.
    pub(super) fn opposite_the_sea(world: &World) -> Self {
        let step = MERIDIAN_STEP as f64;
        let mut cut = [0.0; 360 / MERIDIAN_STEP];
        for [longitude, latitude] in land(world) {
            let opposite = ((longitude + 180.0) / step).round() as isize;
            cut[opposite.rem_euclid(cut.len() as isize) as usize] +=
                libm::cos(latitude.to_radians());
        }
        let least = (0..cut.len()).min_by(|&a, &b| cut[a].total_cmp(&cut[b])).unwrap_or(0);
        Self { latitude: None, longitude: least as f64 * step }
    }

    /// Fails unless it is on a planet.
    pub(super) fn check(self) -> Result<Self, OptionError> {
        let is_allowed =
            self.latitude.unwrap_or(0.0).abs() <= 90.0 && self.longitude.abs() <= 360.0;
        is_allowed.then_some(self).ok_or_else(|| OptionError::Centre(format!("{self:?}")))
    }
}

/// The longitudes and latitudes of an even sample of the land's cells.
fn land(world: &World) -> impl Iterator<Item = [f64; 2]> {
    let sample = Region::whole(world.frame.size()).spread(SAMPLE_SIDE);
    sample
        .filter(|&(x, y)| world.water.cover[(x as usize, y as usize)].is_land())
        .map(|(x, y)| world.frame.coordinates(Point::new(x as f32 + 0.5, y as f32 + 0.5)))
}

impl FromStr for Centre {
    type Err = OptionError;

    /// Reads `LAT,LON` or `LON`, with signs or with the letters of the hemispheres.
    fn from_str(text: &str) -> Result<Self, OptionError> {
        let degrees = |part: &str, [positive, negative]: [char; 2]| {
            let part = part.trim().to_uppercase().replace('−', "-").replace('°', "");
            let (number, sign) = match part.strip_suffix(negative) {
                Some(number) => (number, -1.0),
                None => (part.strip_suffix(positive).unwrap_or(&part), 1.0),
            };
            Some(sign * number.trim().parse::<f64>().ok()?)
        };
        let pair = |north, east| {
            let latitude = Some(degrees(north, ['N', 'S'])?);
            Some(Self { latitude, longitude: degrees(east, ['E', 'W'])? })
        };
        let centre = match text.split_once(',') {
            Some((first, second)) => {
                let has_letters = first.contains(['E', 'W', 'e', 'w']);
                if has_letters { pair(second, first) } else { pair(first, second) }
            }
            None => degrees(text, ['E', 'W']).map(|longitude| Self { latitude: None, longitude }),
        };
        centre.and_then(|it| it.check().ok()).ok_or_else(|| OptionError::Centre(text.to_owned()))
    }
}

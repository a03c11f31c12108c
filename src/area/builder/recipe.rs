//! The record of how an area was cut.

use serde::{Deserialize, Serialize};

use super::{Around, BuildError, Extent, Lattice, Settings, Window, view};
use crate::{
    area::{Area, Heading},
    grid::{Region, Size},
    seed::Seed,
    wording::significant,
    world::World,
};

/// Finer locations would show nothing that a zoom has.
const LEAST_ROOM_M: f64 = 1.0;
/// A world is known by its heights at up to this many columns and rows.
const ID_SAMPLES: usize = 256;

/// All that it takes to cut an area again, with [`cut`](super::cut).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a recipe, in braces")]
pub struct Recipe {
    /// The world's folder. Paths start from the area's own folder, and the library ignores them.
    #[serde(default)]
    pub world: String,
    /// The phrase file, if there was one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub phrases: Option<String>,
    /// The fonts that were given for the picture.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub fonts: Vec<String>,
    /// A hash of the world's land and water. Only areas that share it can be joined.
    pub world_id: String,
    /// The size of the locations.
    pub lattice: Lattice,
    /// The windows that were cut. An area that was joined has several.
    pub parts: Vec<Part>,
}

/// One window of a [`Recipe`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a part, in braces")]
pub struct Part {
    /// Where it lies on the lattice.
    pub window: Window,
    /// How it is filled. The settings that chose the window have their defaults.
    pub settings: Settings,
}

impl Recipe {
    /// The locations that cutting looks at: those of each window, and a margin around it.
    pub(crate) fn surveyed_locations(&self) -> usize {
        let padded = |side: usize| side + 2 * super::MARGIN as usize;
        self.parts.iter().map(|part| padded(part.window.width) * padded(part.window.height)).sum()
    }

    /// Finds the lattice and the window that some settings ask for.
    pub fn new(world: &World, settings: &Settings) -> Result<Self, BuildError> {
        settings.check()?;
        let (lattice, window) = choose_window(world, settings)?;
        let Settings { extent, region, around, room_m, .. } = Settings::default();
        let settings = Settings { extent, region, around, room_m, ..settings.clone() };
        Ok(Self {
            world: String::new(),
            phrases: None,
            fonts: Vec::new(),
            world_id: world_id(world),
            lattice,
            parts: vec![Part { window, settings }],
        })
    }

    /// The recipe of the next area on one side, with the settings of this one's first part. It is as
    /// large as this one, or `depth` locations across.
    pub fn beside(&self, side: Heading, depth: Option<usize>) -> Result<Self, BuildError> {
        self.check()?;
        let Window { x, y, width, height } = self.bounds();
        let (east, north, _) = side.offset();
        let span = |first: i32, count: usize, step: i32| {
            let depth = depth.unwrap_or(count).min(Size::MAX_SIDE);
            match step {
                0 => (first, count),
                1.. => (first + count as i32, depth),
                _ => (first - depth as i32, depth),
            }
        };
        let ((x, width), (y, height)) = (span(x, width, east), span(y, height, north));
        let window = self.lattice.clip(Window { x, y, width, height });
        let window = window.ok_or(BuildError::BeyondWorld(side))?;
        let settings = Settings { name: None, ..self.parts[0].settings.clone() };
        Ok(Self { parts: vec![Part { window, settings }], ..self.clone() })
    }

    /// The least window that holds all its parts.
    ///
    /// # Panics
    /// If it has none.
    pub fn bounds(&self) -> Window {
        let both = |a: Window, b: Window| {
            let (x, y) = (a.x.min(b.x), a.y.min(b.y));
            let east = (a.x + a.width as i32).max(b.x + b.width as i32);
            let north = (a.y + a.height as i32).max(b.y + b.height as i32);
            Window { x, y, width: (east - x) as usize, height: (north - y) as usize }
        };
        self.parts.iter().map(|part| part.window).reduce(both).expect("a recipe has a part")
    }

    /// Refuses a recipe that is too large, or that an edit has broken.
    pub(crate) fn check(&self) -> Result<(), BuildError> {
        let sides = self.lattice.sides();
        let is_lattice = sides.iter().all(|&side| side as f64 <= Lattice::MOST_ACROSS);
        for Part { window, settings } in &self.parts {
            settings.check()?;
            let fits = |first: i32, count: usize, side: usize| {
                first >= 0
                    && count >= Size::MIN_SIDE
                    && count.saturating_add(first as usize) <= side
            };
            let Window { x, y, width, height } = *window;
            if !(is_lattice && fits(x, width, sides[0]) && fits(y, height, sides[1])) {
                return Err(BuildError::BrokenRecipe);
            }
            if width * height > Area::MAX_LOCATIONS || width.max(height) > super::LONGEST_SIDE {
                return Err(BuildError::TooLarge(width, height));
            }
        }
        if self.parts.is_empty() { Err(BuildError::BrokenRecipe) } else { Ok(()) }
    }
}

fn choose_window(world: &World, settings: &Settings) -> Result<(Lattice, Window), BuildError> {
    let (frame, size) = (&world.frame, world.frame.size());
    let region = settings.region.unwrap_or(Region::whole(size));
    if !region.lies_within(size) {
        return Err(BuildError::OutsideWorld(region, size));
    }
    let [width_m, height_m] = frame.extent_m();
    let least_m = LEAST_ROOM_M.max(width_m.max(height_m) / Lattice::MOST_ACROSS);
    let most_m = width_m.min(height_m) / Size::MIN_SIDE as f64;
    let [least_m, most_m] = [least_m.ceil(), most_m.floor()];
    if settings.room_m.is_some_and(|room_m| !(least_m..=most_m).contains(&room_m)) {
        return Err(BuildError::RoomSize(least_m, most_m));
    }
    if settings.around.is_none() && (settings.room_m.is_none() || settings.region.is_some()) {
        let of_rooms = settings.room_m.map(|room_m| Lattice::of_rooms(frame, room_m));
        let lattice = of_rooms.unwrap_or_else(|| settings.extent.lattice(frame, region));
        if lattice.sides().iter().any(|&side| side as f64 > Lattice::MOST_ACROSS) {
            return Err(BuildError::RoomSize(least_m, most_m));
        }
        return Ok((lattice, lattice.window_of(size, region)));
    }
    let subject = view::Subject::find(world, settings.around.as_ref().unwrap_or(&Around::Best))?;
    let usual_m = || significant(subject.room_m(world), 1).min(most_m).max(least_m);
    let lattice = Lattice::of_rooms(frame, settings.room_m.unwrap_or_else(usual_m));
    let locations = match settings.extent {
        Extent::Exact(size) => size,
        Extent::LongerSide(side) => Size::SMALLEST.with_longer_side(side),
    };
    let centre = subject.centre(world, lattice, locations);
    Ok((lattice, lattice.window_around(size, centre, locations)))
}

pub(super) fn world_id(world: &World) -> String {
    let (size, water) = (world.frame.size(), &world.water);
    let cells =
        Region::whole(size).spread(ID_SAMPLES).map(|(x, y)| size.cell(x as usize, y as usize));
    let known = cells.filter(|&cell| !water.surface_m[cell].is_nan());
    let values = known.flat_map(|cell| [water.surface_m[cell], water.discharge_m3s[cell]]);
    let seed = Seed(world.config.world.seed).nth(size.count() as u64);
    format!("{:016x}", values.fold(seed, |hash, value| hash.nth(value.to_bits().into())).0)
}

//! Areas that are exported apart, and whose rooms lead into each other.

use std::collections::BTreeMap;

use super::{Layout, Settings};
use crate::area::{Area, At, join};

/// An area that is exported by itself, on the same map and with the same origin.
#[derive(Clone, Debug)]
pub struct Neighbour {
    /// The area, which was cut from the same world at the same scale.
    pub area: Area,
    /// Its folder in the MUD.
    pub game_path: String,
}

/// An area among its neighbours.
pub struct Surroundings {
    /// All of them as one, where exits, currents and bridges cross their borders.
    pub joined: Area,
    layouts: Vec<Layout>,
    /// The neighbour that has each room that is not the area's own.
    owners: BTreeMap<At, usize>,
}

impl Surroundings {
    /// `None` for an area that has no neighbours.
    pub fn new(area: &Area, own: &Layout, settings: &Settings) -> Result<Option<Self>, String> {
        if settings.neighbours.is_empty() {
            return Ok(None);
        }
        let (mut layouts, mut owners) = (Vec::<Layout>::new(), BTreeMap::new());
        let areas = [area].into_iter().chain(settings.neighbours.iter().map(|it| &it.area));
        let joined = join(&Vec::from_iter(areas.cloned())).map_err(|error| match error.area() {
            Some(0) | None => format!("the area cannot have neighbours: {error}"),
            Some(index) => format!("{}: {error}", settings.neighbours[index - 1].game_path),
        })?;
        for (index, Neighbour { area: other, game_path }) in settings.neighbours.iter().enumerate()
        {
            let layout = Layout::new(other, Some(game_path), settings)?;
            if layouts.iter().chain([own]).any(|it| it.path == layout.path) {
                return Err(format!("two areas would share the folder {game_path} in the MUD"));
            }
            // Land that an area has no way to by itself is still its own to export.
            let left_out = other.seams.uncut.iter().filter(|it| other.find(it.at).is_none());
            for at in other.locations().iter().chain(left_out).map(|location| location.at) {
                if area.find(at).is_some() || owners.insert(at, index).is_some() {
                    return Err(format!(
                        "{game_path} overlaps another area at {at}, where their rooms would displace \
                         each other: join them and export the whole"
                    ));
                }
            }
            layouts.push(layout);
        }
        Ok(Some(Self { joined: joined.area, layouts, owners }))
    }

    /// The neighbour that has a room, unless it is the area's own.
    pub fn owner(&self, at: At) -> Option<&Layout> {
        self.owners.get(&at).map(|&index| &self.layouts[index])
    }

    pub fn steps(&self) -> String {
        let paths = String::from_iter(self.layouts.iter().map(|it| format!("  {}\n", it.path)));
        format!(
            "\nExits lead from this area into its neighbours, which must be at\n{paths}\
             Export each of them with this one as a neighbour, and with the same map name\n\
             and origin. Copy them all in before you import any. An exit becomes a link\n\
             between locations only once both ends are imported, so when the last area has\n\
             finished, call start() again in each of the others.\n"
        )
    }
}

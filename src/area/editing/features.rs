//! Placing and removing towns, bridges, fords and ports, with both ends of every exit.

use super::{EditError, crossings, lawful, link, location_at, nearest, towns, unsuitable};
use crate::{
    area::{
        Area, At, Coast, Exit, Heading, Kind, Location, LocationId, Terrain, Way,
        keyword::keywords, landmarks,
    },
    wording::capitalised,
};

keywords! {
    /// What can be placed and removed.
    Feature {
        Town = "town",
        Bridge = "bridge",
        Ford = "ford",
        Port = "port",
    }
}

/// A feature to place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Placement {
    /// What it is.
    pub feature: Feature,
    /// A town's centre, a port's shore, or any location of the water that a crossing spans.
    pub at: At,
    /// Its title, which a town needs. The others have one in English by default.
    pub name: Option<String>,
    /// Its description, which by default is a plain one in English.
    pub description: Option<String>,
    /// For a bridge: whether it is out of reach from the water.
    pub is_high: bool,
    /// For a bridge or a ford: the direction of its deck. By default, the shortest way across.
    pub across: Option<Heading>,
    /// For a town: how many locations it has, as far as there is land around its centre.
    pub locations: usize,
}

impl Placement {
    /// A feature with the usual settings.
    pub const fn new(feature: Feature, at: At) -> Self {
        let (name, description) = (None, None);
        Self { feature, at, name, description, is_high: false, across: None, locations: 5 }
    }

    /// The designer's title and description, or else these.
    pub(super) fn text(&self, name: String, description: String) -> Text {
        let name = self.name.clone().unwrap_or_else(|| capitalised(&name));
        Text { name, description: self.description.clone().unwrap_or(capitalised(&description)) }
    }
}

/// A location's title and description.
pub(super) struct Text {
    pub name: String,
    pub description: String,
}

impl Text {
    pub fn of(location: &Location) -> Self {
        Self { name: location.name.to_string(), description: location.description.to_string() }
    }

    pub fn write(&self, location: &mut Location) {
        (location.name, location.description) = ((*self.name).into(), (*self.description).into());
    }
}

/// The area with a new feature. It is refused if it would break a law.
pub fn place(area: &Area, placement: &Placement) -> Result<Area, EditError> {
    let id = find(area, placement.at)?;
    match placement.feature {
        Feature::Town => lawful(area, towns::place(area, id, placement)?),
        Feature::Bridge | Feature::Ford => crossings::place(area, id, placement),
        Feature::Port => lawful(area, place_port(area, id, placement)?),
    }
}

/// The area without the feature that has a location at `at`. It is refused if it would break a law.
/// With `as_cut`, a feature that was placed later gives way to what the cut had there.
pub fn remove(
    area: &Area,
    as_cut: Option<&Area>,
    feature: Feature,
    at: At,
) -> Result<Area, EditError> {
    let id = find(area, at)?;
    if !feature.is_at(&area[id]) {
        let hint = match nearest(area, at, &|location| feature.is_at(location)) {
            Some(other) => format!("the nearest is at {other}"),
            None => "the area has none".into(),
        };
        return Err(unsuitable(at, format!("has no {feature}: {hint}")));
    }
    let changed = match feature {
        Feature::Town => towns::remove(area, as_cut, id),
        Feature::Bridge | Feature::Ford => crossings::remove(area, as_cut, id),
        Feature::Port => remove_port(area, as_cut, id),
    };
    lawful(area, changed)
}

impl Feature {
    fn is_at(self, location: &Location) -> bool {
        match (self, location.kind) {
            (Self::Town, _) => location.terrain == Terrain::City,
            (Self::Bridge, Kind::Bridge { ford, .. }) => !ford,
            (Self::Ford, Kind::Bridge { ford, .. }) => ford,
            (Self::Port, kind) => kind == Kind::Coast(Coast::Port),
            _ => false,
        }
    }
}

fn find(area: &Area, at: At) -> Result<LocationId, EditError> {
    area.find(at).ok_or_else(|| {
        let hint = nearest(area, at, &|_| true).map(|it| format!(": the nearest is at {it}"));
        unsuitable(at, format!("is no location{}", hint.unwrap_or_default()))
    })
}

/// The way from a dry location into open water: an exit that it has, or one that it could have.
fn way_into_water(area: &Area, id: LocationId) -> Option<Exit> {
    let exit = |&heading: &Heading| {
        let to = area.neighbour(id, heading).filter(|&to| !area[to].kind.has_footing())?;
        let back = Exit { heading: heading.opposite(), way: Way::Swim, to: id };
        let is_open = area[id].exits.get(heading).is_some();
        let could_open = !heading.is_diagonal() && !area.is_false_arm(to, back);
        (is_open || could_open).then_some((!is_open, Exit { heading, way: Way::Swim, to }))
    };
    let exits = Heading::COMPASS.iter().filter(|_| !area[id].kind.is_wet()).filter_map(exit);
    let best = exits.min_by_key(|&(is_new, exit)| (area[exit.to].terrain != Terrain::Sea, is_new));
    best.map(|(_, exit)| exit)
}

fn place_port(area: &Area, id: LocationId, placement: &Placement) -> Result<Area, EditError> {
    let Some(Exit { heading, to, .. }) = way_into_water(area, id) else {
        let shore = nearest(area, placement.at, &|it| matches!(it.kind, Kind::Coast(_)));
        let hint = shore.map(|at| format!(": the nearest shore is at {at}")).unwrap_or_default();
        return Err(unsuitable(placement.at, format!("is not dry land by open water{hint}")));
    };
    let water = landmarks::water_name(area, to).unwrap_or("the water");
    let text = placement.text(
        format!("a harbour on {water}"),
        format!("boats lie along a quay, and steps lead {heading} down to {water}."),
    );
    let mut area = area.clone();
    link(&mut area, id, heading, Some(Way::Swim));
    area.edit(id, |location| {
        location.kind = Kind::Coast(Coast::Port);
        // A town's title is what makes it the town.
        if location.terrain != Terrain::City || placement.name.is_some() {
            location.name = (*text.name).into();
        }
        location.description = text.description.into();
    });
    Ok(area)
}

fn remove_port(area: &Area, as_cut: Option<&Area>, id: LocationId) -> Area {
    let earlier = as_cut.and_then(|cut| location_at(cut, area[id].at));
    let earlier =
        earlier.filter(|it| matches!(it.kind, Kind::Coast(coast) if coast != Coast::Port));
    let water = way_into_water(area, id).map(|exit| exit.to);
    let is_sea = water.is_some_and(|water| area[water].terrain == Terrain::Sea);
    let name = water.and_then(|water| landmarks::water_name(area, water)).unwrap_or("the water");
    let mut text = earlier.map(Text::of).unwrap_or_else(|| Text {
        name: format!("Beside {name}"),
        description: format!("The shore slopes down to {name}."),
    });
    if area[id].terrain == Terrain::City {
        text.name = area[id].name.to_string();
    }
    let plain = Kind::Coast(if is_sea { Coast::Beach } else { Coast::Bank });
    let mut area = area.clone();
    area.edit(id, |location| {
        location.kind = earlier.map_or(plain, |it| it.kind);
        text.write(location);
    });
    area
}

//! Terrain components, chosen so that Hexagon's world map shows the rivers.

use std::collections::BTreeSet;

use crate::area::{Area, Location, SectorAt, Terrain};

/// Hexagon draws a sector with enough of one of these over its river.
const HIDING: [&str; 5] = ["forest", "taiga", "mountain", "swamp", "ruins"];

pub struct Components {
    river_sectors: BTreeSet<SectorAt>,
}

impl Components {
    pub fn new(area: &Area) -> Self {
        Self { river_sectors: area.flowing_sectors() }
    }

    /// The component that the importer attaches.
    pub fn of(&self, location: &Location) -> Option<&'static str> {
        let by_river = location.at.z == 0 && self.river_sectors.contains(&location.at.sector());
        natural(location).filter(|component| !(by_river && HIDING.contains(component)))
    }

    pub fn note(&self, rooms: &mut dyn Iterator<Item = &Location>) -> Option<String> {
        let withheld = rooms.filter(|it| self.of(it) != natural(it)).count();
        (withheld > 0).then(|| {
            format!(
                "Rooms left without their forest, taiga, mountain, swamp or ruins component, which \
                 would hide a river on Hexagon's world map: {withheld}."
            )
        })
    }
}

fn natural(location: &Location) -> Option<&'static str> {
    match location.terrain {
        _ if location.kind.is_wet() => None,
        Terrain::City => Some("city"),
        Terrain::Ruins => Some("ruins"),
        Terrain::Farm => Some("farm"),
        Terrain::Mountain | Terrain::Glacier => Some("mountain"),
        Terrain::Forest | Terrain::Jungle => Some("forest"),
        Terrain::Taiga => Some("taiga"),
        Terrain::Swamp => Some("swamp"),
        Terrain::Plains | Terrain::Hills | Terrain::Tundra | Terrain::Desert => Some("plains"),
        Terrain::Cave | Terrain::River | Terrain::Lake | Terrain::Sea | Terrain::Other(_) => None,
    }
}

//! The country that a course runs through, and what grows there.

use std::{collections::BTreeMap, iter::successors};

use super::Station;
use crate::{
    area::{Area, At, Heading, LocationId, Terrain},
    climate,
    grid::{Direction, Point},
    physics::{
        Vec2, Vec3,
        scene::{Biome, Style},
    },
    seed::Seed,
    world::World,
};

/// Where the year's mean is colder than this, broadleaf trees stand in for palms,
const COLDEST_PALM_C: f32 = 16.0;
/// and conifers for broadleaf trees.
const COLDEST_BROADLEAF_C: f32 = 5.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Setting {
    pub biome: Biome,
    /// An area has none.
    temperature_c: Option<f32>,
}

/// Something that stands on the land.
pub struct Plant {
    pub style: Style,
    /// From the side, in scene units.
    pub size: Vec2,
}

impl Setting {
    /// The commonest biome of the first land in each direction from each station.
    pub fn in_world(world: &World, stations: &[Station]) -> Self {
        let (size, [width_m, height_m]) = (world.frame.size(), world.frame.cell_size_m());
        let cells = stations.iter().map(|Station { at_m, .. }| {
            size.cell_at(Point::new(at_m.x / width_m as f32, -at_m.y / height_m as f32))
        });
        let shore = |start, direction| {
            let ray = successors(Some(start), |&cell| size.neighbour(cell, direction));
            ray.skip(1).take(size.longer_side()).find_map(|cell| of_cell(world.biome[cell]))
        };
        let shores = cells.clone().flat_map(|cell| Direction::ALL.map(|way| shore(cell, way)));
        let temperatures = cells.map(|cell| world.climate.temperature_c[cell]);
        let temperature_c = temperatures.filter(|it| it.is_finite()).reduce(f32::min);
        Self { biome: commonest(shores.flatten()), temperature_c }
    }

    /// The same for an area's terrain, unless the water is all underground.
    pub fn in_area(area: &Area, run: &[LocationId]) -> Self {
        if run.iter().all(|&id| is_underground(area, id)) {
            return Self { biome: Biome::Cave, temperature_c: None };
        }
        let shore = |id: LocationId, heading: Heading| {
            let start = area.find(At { z: 0, ..area[id].at });
            let mut ray = successors(start, |&id| area.neighbour(id, heading));
            ray.find_map(|id| of_terrain(&area[id].terrain))
        };
        let shores = run.iter().flat_map(|&id| Heading::COMPASS.iter().map(move |&it| (id, it)));
        let biome = commonest(shores.filter_map(|(id, heading)| shore(id, heading)));
        Self { biome, temperature_c: None }
    }

    /// What stands at one spot, if anything does.
    pub fn plant(&self, seed: Seed) -> Option<Plant> {
        let mut luck = seed.derive("kind").unit();
        let &(mut style, _) = flora(self.biome).iter().find(|(_, chance)| {
            luck -= chance;
            luck < 0.0
        })?;
        let is_colder_than = |least_c| self.temperature_c.is_some_and(|it| it < least_c);
        if style == Style::Palm && is_colder_than(COLDEST_PALM_C) {
            style = Style::Tree;
        }
        if style == Style::Tree && is_colder_than(COLDEST_BROADLEAF_C) {
            style = Style::Conifer;
        }
        let usual_size = match style {
            Style::Tree => Vec2::new(130.0, 160.0),
            Style::Conifer => Vec2::new(95.0, 190.0),
            Style::Palm => Vec2::new(160.0, 200.0),
            Style::Acacia => Vec2::new(180.0, 140.0),
            Style::Cactus => Vec2::new(60.0, 105.0),
            Style::Reeds => Vec2::new(75.0, 75.0),
            _ => Vec2::new(58.0, 38.0),
        };
        Some(Plant { style, size: usual_size * (0.75 + 0.6 * seed.derive("size").unit()) })
    }

    /// The `color` and `depth_color` of water, where they are not the usual ones.
    pub fn water_colors(&self, is_underground: bool) -> Option<[Vec3; 2]> {
        let colors = match self.biome {
            _ if is_underground => [(0.03, 0.26, 0.36), (0.01, 0.04, 0.1)],
            // Rock flour from the ice.
            Biome::Snow | Biome::Rock => [(0.3, 0.72, 0.8), (0.05, 0.24, 0.4)],
            Biome::Taiga | Biome::Tundra => [(0.1, 0.46, 0.6), (0.02, 0.1, 0.22)],
            // Peat, algae and silt.
            Biome::Marsh => [(0.22, 0.53, 0.45), (0.06, 0.17, 0.15)],
            Biome::Rainforest => [(0.12, 0.55, 0.48), (0.03, 0.17, 0.17)],
            Biome::Savanna => [(0.18, 0.6, 0.62), (0.07, 0.2, 0.25)],
            _ => return None,
        };
        Some(colors.map(Vec3::from))
    }

    /// Whether weed grows on the bed.
    pub fn has_weed(&self) -> bool {
        !matches!(self.biome, Biome::Snow | Biome::Rock | Biome::Cave)
    }
}

pub fn is_underground(area: &Area, id: LocationId) -> bool {
    area[id].at.z < 0 || area[id].terrain == Terrain::Cave
}

/// What may stand at a spot, each with its chance.
fn flora(biome: Biome) -> &'static [(Style, f32)] {
    use Style::*;
    match biome {
        Biome::Grassland => &[(Tree, 0.12), (Shrub, 0.14)],
        Biome::Forest => &[(Tree, 0.55), (Conifer, 0.08), (Shrub, 0.14)],
        Biome::Rainforest => &[(Tree, 0.4), (Palm, 0.36), (Shrub, 0.2)],
        Biome::Marsh => &[(Reeds, 0.62), (Tree, 0.05), (Shrub, 0.08)],
        Biome::Taiga => &[(Conifer, 0.66), (Rock, 0.08), (Shrub, 0.04)],
        Biome::Tundra => &[(Shrub, 0.18), (Rock, 0.16)],
        Biome::Rock | Biome::Cave => &[(Rock, 0.3)],
        Biome::Snow => &[(Rock, 0.12), (Conifer, 0.06)],
        Biome::Shrubland => &[(Shrub, 0.42), (Rock, 0.08)],
        Biome::Savanna => &[(Acacia, 0.16), (Shrub, 0.1)],
        Biome::Desert => &[(Cactus, 0.17), (Rock, 0.12)],
        Biome::Oasis => &[(Palm, 0.42), (Reeds, 0.12), (Shrub, 0.08)],
    }
}

fn commonest(biomes: impl Iterator<Item = Biome>) -> Biome {
    let mut counts = BTreeMap::new();
    biomes.for_each(|biome| *counts.entry(biome).or_insert(0) += 1);
    counts.into_iter().max_by_key(|&(_, count)| count).unwrap_or_default().0
}

fn of_cell(biome: climate::Biome) -> Option<Biome> {
    use climate::Biome::*;
    Some(match biome {
        Water | Outside => return None,
        Snow => Biome::Snow,
        Rock => Biome::Rock,
        Tundra => Biome::Tundra,
        Taiga => Biome::Taiga,
        Forest => Biome::Forest,
        Rainforest => Biome::Rainforest,
        Grassland => Biome::Grassland,
        Savanna => Biome::Savanna,
        Shrubland => Biome::Shrubland,
        Desert | SaltFlat => Biome::Desert,
        Marsh => Biome::Marsh,
        Oasis => Biome::Oasis,
    })
}

/// Water and what people have built say nothing of the country.
fn of_terrain(terrain: &Terrain) -> Option<Biome> {
    use Terrain::*;
    Some(match terrain {
        River | Lake | Sea | Cave | City | Ruins => return None,
        Plains | Hills | Farm => Biome::Grassland,
        Mountain => Biome::Rock,
        Glacier => Biome::Snow,
        Forest => Biome::Forest,
        Taiga => Biome::Taiga,
        Jungle => Biome::Rainforest,
        Swamp => Biome::Marsh,
        Desert => Biome::Desert,
        Tundra => Biome::Tundra,
        Other(word) => Biome::WORDS.iter().find(|it| it.0.eq_ignore_ascii_case(word))?.1,
    })
}

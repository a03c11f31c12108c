//! Turns the finished plan into locations.

use super::{
    Phrasebook,
    coasts::coast,
    plan::{AreaPlan, Cave, LandUse},
    prose::{Narrator, Text},
};
use crate::{
    area::{
        Area, At, Coast, Exits, Heading, Kind, Location, Terrain, Way,
        coarse::{HILL_SLOPE, MOUNTAIN_SLOPE, Plot, heading},
    },
    climate::Biome,
    grid::{Cell, Direction, parallel},
};

/// The area, unless no land is left to start on.
pub fn area(plan: &AreaPlan, phrases: &Phrasebook) -> Option<Area> {
    let start = plan.towns.first().map(|town| town.plot).or_else(|| plan.grid.dry().next())?;
    let narrator = Narrator::new(plan, phrases);
    // Column by column from the south is the order of an area, which saves it a sort.
    let (width, height) = (plan.grid.size.width(), plan.grid.size.height());
    let plots: Vec<Cell> = (0..width)
        .flat_map(|x| (0..height).rev().map(move |y| plan.grid.size.cell(x, y)))
        .filter(|&plot| plan.grid.plots[plot] != Plot::Absent)
        .collect();
    let mut locations: Vec<_> =
        plan.caves.iter().flat_map(|cave| below(plan, &narrator, cave)).collect();
    locations.extend(parallel::map(plots.iter(), |&plot| surface(plan, &narrator, plot)));

    let name = plan.settings.name.clone().unwrap_or_else(|| narrator.area_name());
    let mut area = Area::new(name, plan.grid.layout.at(start), locations);
    for shaft in plan.caves.iter().flat_map(|cave| [cave.sink(), cave.spring()]) {
        let id = area.find(plan.grid.layout.at(shaft))?;
        area.edit(id, |location| location.exits.set(Heading::Down, Some(Way::Swim)));
    }
    Some(area)
}

fn location(at: At, kind: Kind, terrain: Terrain, exits: Exits, text: Text) -> Location {
    let (name, description) = (text.name.into(), text.description.into());
    Location { at, kind, terrain, name, description, exits }
}

fn surface(plan: &AreaPlan, narrator: &Narrator, plot: Cell) -> Location {
    let settings = &plan.settings.water;
    let still = || Kind::Water(settings.still(plan.grid.ground[plot].depth_m));
    let (kind, terrain) = match plan.grid.plots[plot] {
        Plot::Sea => (still(), Terrain::Sea),
        Plot::Lake(_) => (still(), Terrain::Lake),
        Plot::River => {
            let water = settings.of(&plan.grid.channels[&plot]);
            let kind = match plan.bridges.get(&plot) {
                Some(bridge) => Kind::Bridge { water, reachable: bridge.is_reachable },
                None => Kind::Water(water),
            };
            (kind, Terrain::River)
        }
        _ => (coast(plan, plot).map_or(Kind::Land, Kind::Coast), dry_terrain(plan, plot)),
    };
    let exit = |direction| Some((heading(direction), plan.way(plot, direction)?));
    let exits = Direction::ALL.into_iter().filter_map(exit).collect();
    location(plan.grid.layout.at(plot), kind, terrain, exits, narrator.surface(plot, kind))
}

fn dry_terrain(plan: &AreaPlan, plot: Cell) -> Terrain {
    let ground = plan.grid.ground[plot];
    match (plan.land_use.get(&plot), ground.biome) {
        (Some(LandUse::Street(_)), _) => Terrain::City,
        (Some(LandUse::Farm), _) => Terrain::Farm,
        (Some(LandUse::Ruin(_)), _) => Terrain::Ruins,
        (_, Biome::Snow) => Terrain::Glacier,
        (_, Biome::Rock) => Terrain::Mountain,
        _ if ground.slope >= MOUNTAIN_SLOPE => Terrain::Mountain,
        (_, Biome::Forest | Biome::Oasis) => Terrain::Forest,
        (_, Biome::Taiga) => Terrain::Taiga,
        (_, Biome::Rainforest) => Terrain::Jungle,
        (_, Biome::Marsh) => Terrain::Swamp,
        (_, Biome::Tundra) => Terrain::Tundra,
        (_, Biome::Desert | Biome::SaltFlat) => Terrain::Desert,
        _ if ground.slope >= HILL_SLOPE => Terrain::Hills,
        _ => Terrain::Plains,
    }
}

/// The locations of a cave.
fn below(plan: &AreaPlan, narrator: &Narrator, cave: &Cave) -> Vec<Location> {
    let at = |plot| plan.grid.layout.at(plot).step(Heading::Down);
    let swim = |from, to| (heading(plan.grid.bearing(from, to)), Way::Swim);
    let mut locations = Vec::new();
    for (index, &(plot, channel)) in cave.stream.iter().enumerate() {
        let ends = [index.checked_sub(1), Some(index + 1)].map(|end| cave.stream.get(end?));
        let along = ends.map(|end| end.map_or((Heading::Up, Way::Swim), |end| swim(plot, end.0)));
        let ledge = cave.ledge.filter(|&(_, beside)| beside == plot);
        let exits = along.into_iter().chain(ledge.map(|(ledge, _)| swim(plot, ledge))).collect();
        let kind = Kind::Water(plan.settings.water.of(&channel));
        locations.push(location(at(plot), kind, Terrain::Cave, exits, narrator.cave(cave, index)));
    }
    locations.extend(cave.ledge.map(|(ledge, stream)| {
        let exits = [swim(ledge, stream)].into_iter().collect();
        let text = narrator.ledge(cave, ledge, stream);
        location(at(ledge), Kind::Coast(Coast::Bank), Terrain::Cave, exits, text)
    }));
    locations
}

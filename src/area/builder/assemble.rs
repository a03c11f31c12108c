//! Turns the finished plan into locations.

use super::{
    Dropped, Phrasebook,
    coasts::coast,
    plan::{AreaPlan, Cave, Deck, LandUse},
    prose::Narrator,
};
use crate::{
    area::{
        Area, At, Coast, Depth, Exits, Heading, Kind, Location, Terrain, Water, Way,
        coarse::{HILL_SLOPE, MOUNTAIN_SLOPE, Plot, heading},
        seams::{Text, close},
    },
    climate::Biome,
    grid::{Cell, Direction, Region, parallel},
};

/// The area, with no things yet, and the land that it leaves out. None if no land is left.
pub fn area(plan: &AreaPlan, phrases: &Phrasebook) -> Option<(Area, Vec<Dropped>)> {
    let (narrator, layout) = (Narrator::new(plan, phrases), &plan.grid.layout);
    let mut plots: Vec<_> =
        plan.inside().filter(|&it| plan.grid.plots[it] != Plot::Absent).collect();
    // This is the order of an area, and plots are quicker to sort than locations.
    plots.sort_by_cached_key(|&plot| layout.at(plot));
    let mut locations = parallel::map(&plots, |&plot| surface(plan, &narrator, plot));
    let caves = plan.caves.iter().flat_map(|cave| below(plan, &narrator, cave));
    locations.extend(caves.filter(|it| layout.plot_at(it.at).is_some_and(|it| plan.is_inside(it))));

    let in_water = |at| Some(narrator.under_bridge(layout.plot_at(at)?));
    let (mut area, dropped) = close(locations, None, &in_water);
    let is_kept = |plot: &Cell| area.find(layout.at(*plot)).is_some();
    let town = plan.towns.iter().find(|town| is_kept(&town.plot));
    let start = town
        .map(|town| town.plot)
        .or_else(|| start_in_wilds(plan, plots.into_iter().filter(is_kept)))?;
    let rivers = plan.grid.channels.iter().filter(|(plot, _)| is_kept(plot)).map(|it| it.1);
    let river = rivers.max_by_key(|channel| channel.discharge_m3s.to_bits()).map(|it| it.river);
    area.name = plan.settings.name.clone().unwrap_or_else(|| narrator.area_name(river, town));
    area.start = layout.at(start);
    Some((area, dropped))
}

/// The dry plot nearest to the middle, on a road or a shore if there is one.
fn start_in_wilds(plan: &AreaPlan, plots: impl Iterator<Item = Cell>) -> Option<Cell> {
    let Region { x, y, width, height } = plan.window;
    let middle = plan.grid.layout.plot((x + width as i32 / 2, y + height as i32 / 2))?;
    plots.filter(|&plot| plan.is_dry(plot)).min_by_key(|&plot| {
        let is_plain = !plan.signposts.contains_key(&plot) && coast(plan, plot).is_none();
        (is_plain, plan.grid.layout.distance(middle, plot).to_bits())
    })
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
        Plot::Lake(_) | Plot::Pond => (still(), Terrain::Lake),
        Plot::River => {
            let water = settings.of(&plan.grid.channels[&plot]);
            let kind = match plan.bridges.get(&plot).map(|bridge| bridge.deck) {
                Some(Deck::Ford) => {
                    let water = Water { depth: Depth::Shallow, ..water };
                    Kind::Bridge { water, reachable: true, ford: true }
                }
                Some(deck) => Kind::Bridge { water, reachable: deck == Deck::Low, ford: false },
                None => Kind::Water(water),
            };
            (kind, Terrain::River)
        }
        _ => (coast(plan, plot).map_or(Kind::Land, Kind::Coast), dry_terrain(plan, plot)),
    };
    let exit = |direction| Some((heading(direction), plan.way(plot, direction)?));
    let is_shaft = kind.is_wet() && narrator.is_over_cave(plot);
    let shaft = is_shaft.then_some((Heading::Down, Way::Swim));
    let exits = Direction::ALL.into_iter().filter_map(exit).chain(shaft).collect();
    location(plan.grid.layout.at(plot), kind, terrain, exits, narrator.surface(plot, kind))
}

fn dry_terrain(plan: &AreaPlan, plot: Cell) -> Terrain {
    let ground = plan.patches[plot];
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

//! Builds a playable [`Area`] from a [`World`].
//!
//! A [`Lattice`] divides the whole world into plots, one for each surface location. Each stage adds to
//! a plan of the plots in and around a [`Window`]. What it makes of a plot depends on the world and
//! on the plots near it, and not on the window, so areas that are cut apart [join](super::join).

mod assemble;
mod caves;
mod coasts;
mod crossings;
mod currents;
mod patches;
mod plan;
mod populate;
mod prose;
mod recipe;
mod report;
mod riverside;
mod roads;
mod sea;
mod settings;
mod settlements;
mod view;

use super::{
    Area, At, Heading, JoinError,
    coarse::{CoarseGrid, Rules},
    join,
};
pub use super::{
    coarse::{Extent, Lattice, Layout, Window},
    seams::Dropped,
};
pub use crate::grid::Region;
use crate::{grid::Size, world::World, zoom::ZoomError};
use plan::AreaPlan;
pub use prose::{PhraseError, Phrasebook};
pub use recipe::{Part, Recipe};
pub use report::{Report, Settlement};
pub use settings::{Around, Settings, WaterSettings};
pub use view::Stretch;

/// Rivers take `RIVER_FACTOR × land^RIVER_EXPONENT` of the lattice's plots of land, within
/// `RIVER_SHARES`. A coarse one gets the larger share, for play. On a fine one it would fill the
/// world map.
const RIVER_FACTOR: f64 = 2.2;
const RIVER_EXPONENT: f64 = -0.42;
const RIVER_SHARES: [f64; 2] = [0.05, 0.17];
/// The plots around a window that are planned with it. The longest chain of causes is a lane, the
/// hamlet at its far end, and that hamlet's rivals.
const MARGIN: i32 = 60;
/// The most locations on a side, which leaves a grid room for the margin.
const LONGEST_SIDE: usize = Size::MAX_SIDE - 4 * MARGIN as usize;

/// An area, and how it was built.
#[derive(Clone, Debug)]
pub struct BuiltArea {
    /// The area, which keeps every law.
    pub area: Area,
    /// Where its locations lie in the world. Of a joined area, it is the first part's.
    pub layout: Layout,
    /// The discharge from which a stream became locations. Smaller ones are only described.
    pub least_river_m3s: f32,
    /// The settlements by name, the largest first.
    pub settlements: Vec<(String, At)>,
    /// The number of underground streams.
    pub caves: usize,
    /// The land that could not be joined to the rest, the largest first.
    pub dropped: Vec<Dropped>,
}

/// Why no area could be built.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum BuildError {
    /// [`WaterSettings::strong_ms`] is above [`WaterSettings::rapids_ms`].
    #[error("strength 2 would start at {0} m/s, above strength 3 at {1}")]
    StrengthOrder(f32, f32),
    /// The name is given, but empty.
    #[error("the name is empty: give one, or leave it out")]
    EmptyName,
    /// The region is not within the world.
    #[error("the region {0} does not fit in the world's {1} cells: X,Y is its north-west cell")]
    OutsideWorld(Region, Size),
    /// The area would be too large.
    #[error(
        "{0}x{1} is too large: an area holds a million locations, and {LONGEST_SIDE} on a side"
    )]
    TooLarge(usize, usize),
    /// The locations would be too small or too large for the world.
    #[error("a location in this world can be from {0} to {1} m wide")]
    RoomSize(f64, f64),
    /// The world is a planet, on which no lattice is even.
    #[error("a planet is not flat: cut the area from a zoom of it")]
    Planet,
    /// A setting is negative, or is not finite.
    #[error("a setting is {0}, but must be a number from 0")]
    BadNumber(f32),
    /// The middle of the area is not in the world.
    #[error(transparent)]
    NoSuchPlace(#[from] ZoomError),
    /// A neighbour was asked for where the world ends.
    #[error("the world ends to the {0} of that area")]
    BeyondWorld(Heading),
    /// The recipe is not one that thalweg wrote.
    #[error("the recipe has no window, or one that is off its lattice: cut the area anew")]
    BrokenRecipe,
    /// The parts of a joined area no longer meet.
    #[error("a part of this joined area cannot be joined again")]
    Parts(#[from] JoinError),
    /// No location would be dry.
    #[error("no location would be dry: choose a region with land, or a larger size")]
    NoLand,
}

/// Builds an area. The same world, settings and phrases always give the same one.
///
/// ```
/// use thalweg::area::{builder, laws};
/// use thalweg::world::{Config, World};
///
/// let mut config = Config::default();
/// config.world.size = Some("96".parse()?);
/// let world = World::generate(config)?;
/// let built = builder::build(&world, &Default::default(), &Default::default())?;
/// assert_eq!(laws::first_breach(&built.area), None);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn build(
    world: &World,
    settings: &Settings,
    phrases: &Phrasebook,
) -> Result<BuiltArea, BuildError> {
    cut(world, &Recipe::new(world, settings)?, phrases)
}

/// Builds the area of a recipe, which may have been made for an earlier state of the world.
pub fn cut(world: &World, recipe: &Recipe, phrases: &Phrasebook) -> Result<BuiltArea, BuildError> {
    recipe.check()?;
    if world.frame.size().wraps() {
        return Err(BuildError::Planet);
    }
    let recipe = Recipe { world_id: recipe::world_id(world), ..recipe.clone() };
    let mut built = cut_part(world, &recipe, &recipe.parts[0], phrases)?;
    if recipe.parts.len() > 1 {
        let mut areas = vec![built.area];
        for part in &recipe.parts[1..] {
            let BuiltArea { area, settlements, caves, dropped, .. } =
                cut_part(world, &recipe, part, phrases)?;
            areas.push(area);
            built.settlements.extend(settlements);
            built.caves += caves;
            built.dropped.extend(dropped);
        }
        built.area = join(&areas)?.area;
        built.dropped.retain(|land| built.area.find(land.at).is_none());
    }
    Ok(built)
}

fn cut_part(
    world: &World,
    recipe: &Recipe,
    part @ Part { window, settings }: &Part,
    phrases: &Phrasebook,
) -> Result<BuiltArea, BuildError> {
    let lattice = recipe.lattice;
    let layout_of = |window| Layout::new(&world.frame, lattice, lattice.spots(window));
    let rules = Rules { diagonals: settings.diagonals, has_sectors: true, is_detailed: true };
    let mut grid = CoarseGrid::new(world, layout_of(lattice.padded(*window, MARGIN)), rules);
    let share = RIVER_FACTOR * libm::pow(grid.land_plots, RIVER_EXPONENT);
    let length = share.clamp(RIVER_SHARES[0], RIVER_SHARES[1]) * grid.land_plots;
    let least_river_m3s = grid.add_rivers(length, settings.rivers);

    let mut plan = AreaPlan::new(grid, lattice.spots(*window), settings);
    sea::remove_open_sea(&mut plan);
    caves::place(&mut plan);
    coasts::find_ports(&mut plan);
    settlements::place(&mut plan);
    roads::build(&mut plan);
    crossings::add_footways(&mut plan);
    let (mut area, dropped) = assemble::area(&plan, phrases).ok_or(BuildError::NoLand)?;
    populate::populate(&mut area, plan.seed.derive("population"), phrases);
    area.recipe = Some(Recipe { parts: vec![part.clone()], ..recipe.clone() });

    let kept = |plot| Some(plan.grid.layout.at(plot)).filter(|&at| area.find(at).is_some());
    let settlements = plan.towns.iter().filter_map(|it| Some((it.name.clone(), kept(it.plot)?)));
    let settlements = settlements.collect();
    let caves = plan.caves.iter().filter_map(|cave| kept(cave.sink())).count();
    Ok(BuiltArea { area, layout: layout_of(*window), least_river_m3s, settlements, caves, dropped })
}

//! Builds a playable [`Area`] from a [`World`].
//!
//! The world is divided into plots, one for each surface location. Each stage adds to an `AreaPlan` of
//! those plots, and can only add what the [area laws](super::laws) allow, so nothing is repaired
//! afterwards.

mod assemble;
mod caves;
mod coasts;
mod currents;
mod passages;
mod plan;
mod populate;
mod prose;
mod report;
mod roads;
mod sea;
mod settings;
mod settlements;

pub use super::coarse::{Extent, Layout};
use super::{
    Area, At,
    coarse::{CoarseGrid, StepRules},
};
pub use crate::grid::Region;
use crate::world::World;
use plan::AreaPlan;
pub use prose::{PhraseError, Phrasebook};
pub use report::{Report, Settlement};
pub use settings::{Settings, WaterSettings};

/// Rivers take `RIVER_FACTOR × land^RIVER_EXPONENT` of the plots of land, within `RIVER_SHARES`.
/// Small areas get the larger share, for play. In large ones it would fill the world map.
const RIVER_FACTOR: f32 = 2.2;
const RIVER_EXPONENT: f32 = -0.42;
const RIVER_SHARES: [f32; 2] = [0.025, 0.17];

/// An area, and how it was built.
#[derive(Clone, Debug)]
pub struct BuiltArea {
    /// The area, which keeps every law.
    pub area: Area,
    /// Where its locations lie in the world.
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

/// A piece of land that was left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Dropped {
    /// Where one of its locations would have been.
    pub at: At,
    /// How many dry locations it would have had.
    pub locations: usize,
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
    OutsideWorld(Region, crate::grid::Size),
    /// The area would be too large.
    #[error("{0} is more than the million locations that an area may hold")]
    TooLarge(crate::grid::Size),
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
    settings.check()?;
    let region = settings.region.unwrap_or(Region::whole(world.frame.size()));
    let layout = Layout::new(&world.frame, region, settings.extent)
        .ok_or(BuildError::OutsideWorld(region, world.frame.size()))?;
    if layout.size.count() > Area::MAX_LOCATIONS {
        return Err(BuildError::TooLarge(layout.size));
    }
    let rules = StepRules { diagonals: settings.diagonals, has_sectors: true };
    let mut grid = CoarseGrid::new(world, layout, rules);
    let land = grid.dry().count() as f32;
    if land == 0.0 {
        return Err(BuildError::NoLand);
    }
    let share = RIVER_FACTOR * libm::powf(land, RIVER_EXPONENT);
    let share = share.clamp(RIVER_SHARES[0], RIVER_SHARES[1]);
    let least_river_m3s = grid.add_rivers(settings.rivers * share * land);
    let mut plan = AreaPlan::new(grid, settings);
    sea::remove_open_sea(&mut plan);
    caves::place(&mut plan);
    coasts::find_ports(&mut plan);
    settlements::place(&mut plan);
    roads::build(&mut plan);
    let dropped = passages::ensure_reachable(&mut plan);
    let mut area = assemble::area(&plan, phrases).ok_or(BuildError::NoLand)?;
    populate::populate(&mut area, plan.seed.derive("population"), phrases);

    let settlements =
        plan.towns.iter().map(|town| (town.name.clone(), layout.at(town.plot))).collect();
    Ok(BuiltArea { area, layout, least_river_m3s, settlements, caves: plan.caves.len(), dropped })
}

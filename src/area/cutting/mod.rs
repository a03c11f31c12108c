//! Cuts a playable [`Area`] from a [`World`].
//!
//! The world is divided into plots, one for each surface location. Each stage adds to a `Plan` of
//! those plots, and can only add what the [area laws](super::laws) allow, so nothing is repaired
//! afterwards.

mod assemble;
mod caves;
mod coasts;
mod courses;
mod currents;
mod layout;
mod passages;
mod plan;
mod populate;
mod prose;
mod rivers;
mod roads;
mod routes;
mod sea;
mod settings;
mod settlements;
mod shores;
mod survey;

use super::{Area, At};
use crate::world::World;
pub use layout::{Extent, Layout, Region};
use plan::Plan;
pub use prose::{PhraseError, Phrasebook};
pub use settings::{Settings, WaterSettings};

/// An area, and how it was cut.
#[derive(Clone, Debug)]
pub struct Cut {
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
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dropped {
    /// Where one of its locations would have been.
    pub at: At,
    /// How many dry locations it would have had.
    pub locations: usize,
}

/// Why no area could be cut.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CutError {
    /// The settings make no sense.
    #[error("{0}")]
    Settings(String),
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

/// Cuts an area. The same world, settings and phrases always give the same one.
///
/// ```
/// use thalweg::area::{cutting, laws};
/// use thalweg::world::{Config, World};
///
/// let mut config = Config::default();
/// config.world.size = Some("96".parse()?);
/// let world = World::generate(config)?;
/// let cut = cutting::cut(&world, &Default::default(), &Default::default())?;
/// assert_eq!(laws::first_breach(&cut.area), None);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn cut(world: &World, settings: &Settings, phrases: &Phrasebook) -> Result<Cut, CutError> {
    settings.check()?;
    let layout = Layout::new(&world.frame, settings.region, settings.extent)?;
    let mut plan = Plan::new(world, settings, layout);
    shores::tidy(&mut plan);
    if plan.dry().next().is_none() {
        return Err(CutError::NoLand);
    }
    let (courses, least_river_m3s) = courses::choose(&mut plan);
    rivers::trace(&mut plan, &courses);
    sea::trim(&mut plan);
    caves::dig(&mut plan);
    coasts::find_ports(&mut plan);
    settlements::found(&mut plan);
    roads::build(&mut plan);
    let dropped = passages::settle(&mut plan);
    let mut area = assemble::area(&plan, phrases).ok_or(CutError::NoLand)?;
    populate::populate(&mut area, plan.seed.derive("population"), phrases);

    let settlements =
        plan.towns.iter().map(|town| (town.name.clone(), layout.at(town.plot))).collect();
    Ok(Cut { area, layout, least_river_m3s, settlements, caves: plan.caves.len(), dropped })
}

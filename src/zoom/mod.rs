//! A finer world of a part of another, with the same water.
//!
//! The parent decides what is large, and erosion adds what is small. The heights at a place depend
//! only on the parent and the factor, never on the [`Window`], so windows that touch or overlap agree.
//!
//! ```
//! use thalweg::{world::{Config, World}, zoom::{Window, zoom}};
//!
//! let mut config = Config::default();
//! config.world.size = Some("128".parse()?);
//! let world = World::generate(config)?;
//!
//! let window = Window::of_region(&world.frame, "50,60,24x16".parse()?, 8)?;
//! let kingdom = zoom(&world, window, &mut |_| {})?;
//! assert_eq!(kingdom.frame.size().to_string(), "192x128");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod courses;
mod crossings;
mod erosion;
mod find;
mod floors;
mod inherit;
mod interpolate;
mod lakes;
mod land;
mod level;
mod names;
mod people;
mod planet;
mod profiles;
mod pyramid;
mod refine;
mod rim;
mod shores;
mod weathering;
mod window;

use crate::{
    hydro::{self, Phase, Weather},
    terrain::{Origin, Terrain},
    world::{Config, Stage, World, config::ResolvedConfig, names::Geography, stages},
};
pub use find::find_place;
pub(crate) use find::named_place;
pub(crate) use land::{LinePoint, ZoomedLand, river_line};
use planet::Flattened;
pub use window::{Window, ZoomError};

/// The world in a window on `parent`. `enter` hears of each stage as it starts.
///
/// It fails if the window was made for another world, or holds only no-data.
pub fn zoom(
    parent: &World,
    window: Window,
    enter: &mut dyn FnMut(Stage),
) -> Result<World, ZoomError> {
    zoom_with(parent, window, &config(parent, window), enter)
}

/// The config of a zoom: the parent's, without what it placed, and with thresholds that are physical.
pub fn config(parent: &World, window: Window) -> Config {
    let mut config = inherit::config(parent, window);
    if parent.frame.size().wraps() {
        planet::make_flat(&mut config, parent, window);
    }
    config
}

/// The sections of a zoom's config that may be changed. All else is the parent's to decide.
pub const OWN_SECTIONS: [&str; 8] =
    ["runoff", "carve", "rivers", "lakes", "people", "rename", "map", "expect"];

/// The same, with the [`OWN_SECTIONS`] of `own` in place of those of [`config`].
pub fn zoom_with(
    parent: &World,
    window: Window,
    own: &Config,
    enter: &mut dyn FnMut(Stage),
) -> Result<World, ZoomError> {
    let inherited = config(parent, window);
    let flat = parent.frame.size().wraps().then(|| Flattened::of(parent, window)).transpose()?;
    let (parent, window) =
        flat.as_ref().map_or((parent, window), |(flat, window)| (&flat.world, *window));
    window.check(parent)?;
    let Config { runoff, carve, rivers, lakes, people, rename, map, expect, .. } = own.clone();
    let config = Config { runoff, carve, rivers, lakes, people, rename, map, expect, ..inherited };
    config.validate()?;
    enter(Stage::Terrain(0.0));
    let relief = pyramid::refine(parent, window, &mut |done| enter(Stage::Terrain(done)));
    let (mut world, paths, lakes) = with_water(parent, window, &config, relief, enter);
    let places = |it: &Geography| names::inherit(parent, window, &world, it, &paths, &lakes);
    (world.names, world.people) = people::inherit(parent, window, &world, &places)?;
    Ok(world)
}

/// The world of a window's relief, with no names yet, and where the parent's rivers and lakes lie in it.
fn with_water(
    parent: &World,
    window: Window,
    config: &Config,
    relief: pyramid::Relief,
    enter: &mut dyn FnMut(Stage),
) -> (World, Vec<crossings::Path>, lakes::Lakes) {
    let pyramid::Relief { elevation_m, area_m2, body, lines } = relief;
    let frame = window.frame(&parent.frame);
    let geology = inherit::geology(parent, window, &elevation_m);
    let terrain = Terrain { frame, elevation_m, origin: Origin::Generated, geology };
    let config = ResolvedConfig::new(config, &terrain);

    enter(Stage::Climate);
    let climate = inherit::climate(parent, window, &terrain.elevation_m);

    enter(Stage::Water(Phase::Runoff));
    let lakes = lakes::Lakes::find(parent, &body);
    let site = rim::Site { parent, window, terrain: &terrain, body: &body, area_m2: &area_m2 };
    let (land, paths) = site.land(&config, &climate, &lines, &lakes);
    drop((area_m2, body));
    let evaporation_mm = lakes.evaporation_mm(&climate);
    let weather = Weather {
        land_runoff_mm: climate.land_runoff_mm(&config.climate),
        rain_mm: &climate.rain_mm,
        evaporation_mm: &evaporation_mm,
    };
    let enter_phase = &mut |phase| enter(Stage::Water(phase));
    let (mut water, _) = hydro::run(land, weather, &config.hydrology(), enter_phase);
    drop(evaporation_mm);
    crate::world::freeze_lakes(&config, &terrain.frame, &climate, &mut water);
    enter_phase(Phase::Carve);
    stages::river_beds(&config, &terrain, &mut water);

    let mut world = World::unnamed(config, terrain, climate, water, enter);
    lakes.show_as_surveyed(parent, &mut world);
    (world, paths, lakes)
}

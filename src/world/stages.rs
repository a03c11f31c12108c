//! The stages of the pipeline, which [`World::build`](super::World::build) runs in turn.
//!
//! Each is a function of its inputs alone. So a program can keep what one gives, change it or the
//! config, and run again from there.
//!
//! ```
//! use thalweg::world::{Config, config::ResolvedConfig, stages};
//!
//! let mut config = Config::default();
//! config.world.size = Some("96".parse()?);
//! let plan = stages::plan(&config, None);
//! let terrain = stages::erosion(&config, plan, &mut |_| {});
//!
//! // The same land, in a dry climate and in a wet one.
//! let mut rivers = Vec::new();
//! for rain_mm in [400.0, 2000.0] {
//!     config.climate.rain_mm = rain_mm;
//!     let config = ResolvedConfig::new(&config, &terrain);
//!     let (climate, runoff_mm) = stages::climate(&config, &terrain);
//!     let water = stages::water(&config, &terrain, &climate, runoff_mm, &mut |_| {})?;
//!     let (_lakes, network) = stages::rivers(&config, &terrain.frame, &water);
//!     rivers.push(network.rivers().len());
//! }
//! assert!(rivers[0] < rivers[1]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use super::{
    Config, ConfigError, Gazetteer, People, Source, TownSize, World,
    config::ResolvedConfig,
    freeze_lakes, inflows,
    names::{Fingerprint, Geography, Namer, given},
    people::{Country, towns},
    placed_water,
};
use crate::{
    climate::{self, Biome, Climate, Wetting},
    grid::{Frame, Raster},
    hydro::{
        self, Cover, Lake, Land, LevelWater, Phase, RiverNetwork, Water, Weather, beds::BedSettings,
    },
    seed::Seed,
    terrain::{self, HeightmapErosion, Origin, Plan, Recipe, Sketch, Terrain},
};

/// The land of any source: [`plan`] and [`erosion`], or [`planet`], or [`heightmap_erosion`].
pub fn terrain(config: &Config, source: Source, progress: &mut dyn FnMut(f32)) -> Terrain {
    match source {
        Source::Seed if config.is_planet() => planet(config, None, progress),
        Source::Sketch(sketch) if config.is_planet() => planet(config, Some(&sketch), progress),
        Source::Seed => erosion(config, plan(config, None), progress),
        Source::Sketch(sketch) => erosion(config, plan(config, Some(&sketch)), progress),
        Source::Heightmap(frame, elevation_m) => {
            let (frame, elevation_m) = config.wrap(frame, elevation_m);
            let given = Terrain { frame, elevation_m, origin: Origin::Heightmap, geology: None };
            heightmap_erosion(config, given, progress)
        }
        Source::Picture(frame, elevation_m) => {
            let (frame, elevation_m) = config.wrap(frame, elevation_m);
            let given = Terrain { frame, elevation_m, origin: Origin::Picture, geology: None };
            heightmap_erosion(config, given, progress)
        }
    }
}

/// The same as [`terrain`], but it fails if an edit of the land cannot be made.
pub fn checked_terrain(
    config: &Config,
    source: Source,
    progress: &mut dyn FnMut(f32),
) -> Result<Terrain, ConfigError> {
    let plan = match source {
        Source::Seed if !config.is_planet() => plan(config, None),
        Source::Sketch(sketch) if !config.is_planet() => plan(config, Some(&sketch)),
        other => return Ok(terrain(config, other, progress)),
    };
    match terrain::erode_reporting(&plan, &recipe(config, None), progress) {
        (_, Some(fault)) => Err(ConfigError::new(fault.key, fault.cause)),
        (terrain, None) => Ok(terrain),
    }
}

/// The land of a whole globe, by chance or after a sketch. `progress` hears what share is done.
pub fn planet(config: &Config, sketch: Option<&Sketch>, progress: &mut dyn FnMut(f32)) -> Terrain {
    let frame = Frame::planet(config.generated_size(sketch), config.radius_m());
    terrain::planet::generate(&frame, &recipe(&config.chosen(), sketch), progress)
}

/// Erodes given land as far as `heightmap.erosion` asks, at the config's size. By default it stays
/// as it is.
pub fn heightmap_erosion(
    config: &Config,
    given: Terrain,
    progress: &mut dyn FnMut(f32),
) -> Terrain {
    let Some(amount) = config.heightmap.erosion_amount() else { return given };
    let (resolved, elevation_m) = (ResolvedConfig::new(config, &given), &given.elevation_m);
    let frame = given.frame.resized(config.imported_size(given.frame.size()));
    let erosion = HeightmapErosion {
        frame: &frame,
        elevation_m,
        is_sea: &Land::within(
            &given.frame,
            elevation_m,
            &resolved.boundary(&given.frame, elevation_m),
        )
        .sea(),
        sea_level_m: resolved.world.sea_level_m as f32,
        amount,
    };
    let seed = Seed(config.world.seed).derive("erosion");
    if frame.size().wraps() {
        let elevation_m = terrain::planet::erode_heights(&erosion, seed);
        return Terrain { frame, elevation_m, ..given };
    }
    let (elevation_m, geology) = erosion.run(&erosion.conditions(seed), progress);
    Terrain { frame, elevation_m, geology: Some(geology), ..given }
}

/// Decides where land is and how fast it rises, by chance or after a sketch.
pub fn plan(config: &Config, sketch: Option<&Sketch>) -> Plan {
    let size = config.generated_size(sketch).wrapping(false);
    let frame = Frame::fictional(size, [config.world.width_km * 1000.0 / size.width() as f64; 2]);
    Plan::draw(&frame, &recipe(&config.chosen(), sketch))
}

/// Raises and erodes the land of a plan. `progress` hears what share is done.
pub fn erosion(config: &Config, plan: Plan, progress: &mut dyn FnMut(f32)) -> Terrain {
    terrain::erode(&plan, &recipe(config, None), progress)
}

fn recipe<'a>(config: &'a Config, sketch: Option<&'a Sketch>) -> Recipe<'a> {
    Recipe {
        seed: Seed(config.world.seed),
        settings: &config.terrain,
        sketch,
        placed: &config.place,
    }
}

/// The weather, and the runoff of each cell as dry land, in millimetres a year.
pub fn climate(config: &ResolvedConfig, terrain: &Terrain) -> (Climate, Raster<f32>) {
    let sea_level_m = config.world.sea_level_m as f32;
    let recipe = config.climate_recipe(&terrain.frame);
    let climate = Climate::new(&terrain.frame, &terrain.elevation_m, sea_level_m, &recipe);
    let runoff_mm = climate.land_runoff_mm(&config.climate);
    (climate, runoff_mm)
}

/// Carves and floods the land, and runs the rain and the inflows over it.
pub fn water(
    config: &ResolvedConfig,
    terrain: &Terrain,
    climate: &Climate,
    land_runoff_mm: Raster<f32>,
    enter: &mut dyn FnMut(Phase),
) -> Result<Water, ConfigError> {
    enter(Phase::Runoff);
    let Terrain { frame, elevation_m, .. } = terrain;
    if frame.size().wraps() {
        let mut water =
            super::planet::water(config, frame, elevation_m, (climate, land_runoff_mm), enter)?;
        freeze_lakes(config, frame, climate, &mut water);
        return Ok(water);
    }
    let mut water =
        placed_water::with_springs(config, land_runoff_mm, &mut |runoff_mm, springs| {
            let land = land(config, frame, elevation_m)?.with_inflows(springs);
            Ok(hydro::run(land, weather(climate, runoff_mm), &config.hydrology(), enter).0)
        })?;
    freeze_lakes(config, frame, climate, &mut water);
    inflows::confirm(config, &water)?;
    placed_water::confirm(config, &water)?;
    enter(Phase::Carve);
    river_beds(config, terrain, &mut water);
    Ok(water)
}

/// Gives each river that is wider than a cell its bed and its banks. [`water`] ends with this.
pub(crate) fn river_beds(config: &ResolvedConfig, terrain: &Terrain, water: &mut Water) {
    let settings = BedSettings {
        hydrology: config.hydrology(),
        sea_level_m: config.world.sea_level_m as f32,
        seed: Seed(config.world.seed).derive("river beds"),
        // The bends of a zoomed river are in its heights already.
        meander_seed: config.meander_seed().filter(|_| !config.is_zoomed()),
        // These are the rivers that were wider than a cell of the parent.
        graded_m3s: config.zoom.map(|zoom| {
            hydro::Hydraulics::least_wide_m3s(&terrain.frame) * (zoom.factor as f32).powi(2)
        }),
    };
    hydro::beds::cut(&terrain.frame, &terrain.elevation_m, water, &settings);
}

pub(super) fn land<'a>(
    config: &ResolvedConfig,
    frame: &'a Frame,
    elevation_m: &'a Raster<f32>,
) -> Result<Land<'a>, ConfigError> {
    let (survey, boundary) = (&config.heightmap, config.boundary(frame, elevation_m));
    let step_m = survey.step_m.unwrap_or(0.0) as f32;
    let mut land = inflows::land_with_inflows(config, frame, elevation_m, boundary)?;
    if survey.sea.is_some() {
        land = land.into_part();
    }
    // The walls of a gorge are far narrower than a planet's cells.
    if !frame.size().wraps() && (!config.terms().is_part || survey.erosion_amount().is_some()) {
        land = land.with_gorges();
    }
    if step_m > 0.0 {
        land = land.with_terraces(Seed(config.world.seed).derive("terraces"));
    }
    if survey.level_water == Some(true) {
        land = land.with_level_water(LevelWater { step_m, carve: config.carve });
    }
    Ok(land)
}

pub(super) fn weather(climate: &Climate, land_runoff_mm: Raster<f32>) -> Weather<'_> {
    Weather { land_runoff_mm, rain_mm: &climate.rain_mm, evaporation_mm: &climate.evaporation_mm }
}

/// What grows on each cell, from the weather and from the water that is there.
pub fn biomes(frame: &Frame, climate: &Climate, water: &Water) -> Raster<Biome> {
    let is_beside_land =
        |cell| frame.size().neighbours(cell).any(|(_, other)| water.cover[other] == Cover::Land);
    climate::biomes(frame, climate, &water.surface_m, |cell| match water.cover[cell] {
        Cover::Land | Cover::Outside => Wetting::Rain,
        Cover::Lake | Cover::Sea => Wetting::Flooded,
        _ if water.is_wide_river(cell) && is_beside_land(cell) => Wetting::RiverEdge,
        Cover::Stream | Cover::River if water.is_wide_river(cell) => Wetting::Flooded,
        Cover::Stream => Wetting::Stream,
        Cover::River => Wetting::River,
        Cover::RiverSide => Wetting::Flooded,
        Cover::SaltPan => Wetting::Brine,
    })
}

/// The lakes and the river network that follow from the water's layers.
pub fn rivers(config: &ResolvedConfig, frame: &Frame, water: &Water) -> (Vec<Lake>, RiverNetwork) {
    let lakes = hydro::find_lakes(frame, water);
    let mut rivers = RiverNetwork::trace(frame, water, &lakes, config.meander_seed());
    if let Some(step_m) = config.heightmap.step_m.filter(|&step_m| step_m > 0.0) {
        rivers.discount_terraces(frame, water, step_m as f32);
    }
    placed_water::mark_waterfalls(config, water, &mut rivers);
    (lakes, rivers)
}

/// Names the rivers, lakes, peaks and seas alone, for a program that needs no more. It fails if
/// something that the config places, names or renames is not among them.
pub fn places(
    config: &ResolvedConfig,
    frame: &Frame,
    water: &Water,
    lakes: &[Lake],
    rivers: &RiverNetwork,
) -> Result<Gazetteer, ConfigError> {
    named(config, &Geography::of_water(frame, water, lakes, rivers), &Fingerprint::default())
}

/// Places the towns, names every place, and lays the roads. The names and the people that `world`
/// has already are not looked at. It fails if something that the config places, names or renames is
/// not there.
pub fn people(world: &World, source: &Fingerprint) -> Result<(Gazetteer, People), ConfigError> {
    let country = Country::new(world);
    let towns = towns::settle(&country, towns::placed(&country)?, TownSize::City);
    let names = named(&world.config, &Geography::new(&country, &towns), source)?;
    let people = People::new(&country, towns, &names);
    Ok((names, people))
}

fn named(
    config: &Config,
    geography: &Geography,
    source: &Fingerprint,
) -> Result<Gazetteer, ConfigError> {
    let mut namer = Namer::new(config);
    let generated = namer.by_markers(geography, source);
    given::apply(config, geography, generated, namer)
}

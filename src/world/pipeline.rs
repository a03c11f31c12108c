//! From a config to a [`World`]: terrain, climate, hydrology, rivers, biomes, names and people.

use super::{
    Config, ConfigError, Gazetteer, People, Source, StageCache, World, config::ResolvedConfig,
    names::Fingerprint, stages,
};
use crate::{
    climate::Climate,
    grid::{Cell, Frame},
    hydro::{
        self, Boundary, Cover, Current, Edge, Lake, Land, Phase, RiverNetwork, Water, Weather,
        carve::Incision,
    },
    terrain::{Geology, Terrain},
};

/// The work that the pipeline is at.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stage {
    /// Making the land, of which this share is done.
    Terrain(f32),
    /// Weather, or biomes.
    Climate,
    /// A phase of the hydrology. They take turns.
    Water(Phase),
    /// Lakes, rivers, names, towns and roads.
    Rivers,
}

impl World {
    /// The world of a config's seed.
    ///
    /// ```
    /// use thalweg::world::{Config, World};
    ///
    /// let mut config = Config::default();
    /// config.world.size = Some("96x64".parse()?);
    /// let world = World::generate(config)?;
    /// assert!(world.rivers.rivers()[0].length_km > 50.0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn generate(config: Config) -> Result<Self, ConfigError> {
        Self::build(config, Source::Seed, &mut |_| {})
    }

    /// The world of a config and a source of land. `enter` hears of each stage as it starts.
    ///
    /// It only runs the [`stages`] in turn.
    pub fn build(
        config: Config,
        source: Source,
        enter: &mut dyn FnMut(Stage),
    ) -> Result<Self, ConfigError> {
        Self::build_cached(config, source, &mut StageCache::off(), enter)
    }

    /// The same world, without running the stages that `cache` has kept for the same inputs.
    pub fn build_cached(
        config: Config,
        source: Source,
        cache: &mut StageCache,
        enter: &mut dyn FnMut(Stage),
    ) -> Result<Self, ConfigError> {
        config.validate()?;
        if config.is_zoomed() {
            let cause = "this is the config of a zoom, whose land only its parent world can give";
            return Err(ConfigError::new("zoom", cause));
        }
        enter(Stage::Terrain(0.0));
        let fingerprint = Fingerprint::of(&source);
        let terrain = cache.terrain(&config, source, &mut |source| {
            stages::checked_terrain(&config, source, &mut |done| enter(Stage::Terrain(done)))
        })?;
        let resolved = ResolvedConfig::new(&config, &terrain);
        let (climate, water) = cache.water(&config, &mut || {
            enter(Stage::Climate);
            let (climate, runoff_mm) = stages::climate(&resolved, &terrain);
            let enter_phase = &mut |phase| enter(Stage::Water(phase));
            let water = stages::water(&resolved, &terrain, &climate, runoff_mm, enter_phase)?;
            Ok((climate, water))
        })?;
        let mut world = Self::unnamed(resolved, terrain, climate, water, enter);
        world.inhabit(&fingerprint)?;
        Ok(world)
    }

    /// Runs the last stage, which gives the world its names, towns and roads.
    pub(crate) fn inhabit(&mut self, source: &Fingerprint) -> Result<(), ConfigError> {
        (self.names, self.people) = stages::people(self, source)?;
        Ok(())
    }

    /// Runs the stages that follow the hydrology, apart from the last.
    pub(crate) fn unnamed(
        config: ResolvedConfig,
        Terrain { frame, elevation_m, geology, .. }: Terrain,
        climate: Climate,
        water: Water,
        enter: &mut dyn FnMut(Stage),
    ) -> Self {
        enter(Stage::Climate);
        let biome = stages::biomes(&frame, &climate, &water);

        enter(Stage::Rivers);
        let (lakes, rivers) = stages::rivers(&config, &frame, &water);
        let current = Current::solve(&frame, &water, &lakes);
        Self {
            config: config.recording(&frame, &elevation_m, &climate),
            frame,
            elevation_m,
            geology: geology.map(Geology::rounded),
            climate,
            water,
            current,
            lakes,
            rivers,
            biome,
            names: Gazetteer::default(),
            people: People::default(),
        }
    }

    /// Carves the world again, and returns the incisions of each round. Applied in turn to
    /// `elevation_m`, they give the ground as it was before flooding.
    pub fn replay(&self) -> Vec<Vec<Incision>> {
        let carve = |land: Land, weather: Weather, settings| {
            hydro::run(land, weather, &settings, &mut |_| {}).1
        };
        // It fails only if the config was edited after the world was made.
        self.run_hydrology(carve).unwrap_or_default()
    }

    /// The water, lakes and rivers as they would be if carving stopped after these incisions, with
    /// every hollow full.
    pub(crate) fn flooded_after(
        &self,
        incisions: &[Incision],
    ) -> Result<(Water, Vec<Lake>, RiverNetwork), ConfigError> {
        let water = self.run_hydrology(|land, weather, settings| {
            let settings = hydro::Settings { min_lake_km2: 0.0, ..settings };
            hydro::flood(land.with_incisions(incisions), weather, &settings)
        })?;
        let (lakes, rivers) = lakes_and_rivers(&self.config, &self.frame, &water);
        Ok((water, lakes, rivers))
    }

    /// Gives `run` the inputs that this world's hydrology had.
    fn run_hydrology<T>(
        &self,
        run: impl FnOnce(Land, Weather, hydro::Settings) -> T,
    ) -> Result<T, ConfigError> {
        let (config, frame) = (ResolvedConfig(self.config.clone()), &self.frame);
        let runoff_mm = self.climate.land_runoff_mm(&config.climate);
        let land = match config.is_zoomed() {
            true => self.land_as_found(),
            false => stages::land(&config, frame, &self.elevation_m)?
                .with_only_inflows(&self.water.inflows),
        };
        Ok(run(land, stages::weather(&self.climate, runoff_mm), config.hydrology()))
    }

    /// The land within the boundary that its own water shows, for a world whose parent is not at hand.
    fn land_as_found(&self) -> Land<'_> {
        let (size, water) = (self.frame.size(), &self.water);
        let boundary =
            Boundary::new(&self.elevation_m, self.config.world.sea_level_m as f32, |cell| {
                let is_fed = |(_, other): (_, Cell)| water.downstream(other) == Some(cell);
                match water.cover[cell] {
                    Cover::Sea => Edge::Sea,
                    _ if size.neighbours(cell).any(is_fed) => Edge::Outlet,
                    _ => Edge::Wall,
                }
            });
        let mut land = Land::within(&self.frame, &self.elevation_m, &boundary);
        for lake in &self.lakes {
            let is_under = |&cell: &Cell| self.elevation_m[cell] < lake.level_m;
            let cells: Vec<_> = lake.cells.iter().copied().filter(is_under).collect();
            land = land.with_lake(&cells, lake.level_m, lake.kind);
        }
        land.with_inflows(&water.inflows).into_part()
    }
}

/// The lakes and rivers that follow from a finished world's config and layers.
pub(crate) fn lakes_and_rivers(
    config: &Config,
    frame: &Frame,
    water: &Water,
) -> (Vec<Lake>, RiverNetwork) {
    stages::rivers(&ResolvedConfig(config.clone()), frame, water)
}

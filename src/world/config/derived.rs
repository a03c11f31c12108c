//! The values that are worked out from the land, and how they are told from those that were chosen.

use std::ops::Deref;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    Config, SeaExtent,
    sections::{Written, read_size},
};
use crate::{
    climate::{ClimateModel, ClimateSettings},
    grid::{Size, parallel},
    hydro::{self, YEAR_S, carve::CarveSettings, coast},
    seed::Seed,
    terrain::{Character, Origin, Shape, Terrain},
    wording::significant,
};

/// The default thresholds ignore the climate, so that dry country has few streams. They assume this
/// much runoff in a year.
const TEMPERATE_RUNOFF_M: f64 = 0.4;
/// By default a stream drains this fraction of the land, which gives some hundreds of rivers.
const LAND_PER_STREAM: f64 = 2500.0;
/// Fewer cells than this cannot gather a channel.
const LEAST_STREAM_CELLS: f64 = 8.0;
/// Generated land has hillsides of a real length, on which a smaller catchment has no brook.
const LEAST_GENERATED_STREAM_M2: f64 = 150_000.0;
/// A river is about two Strahler orders above a stream.
const STREAMS_PER_RIVER: f64 = 16.0;
/// By default a lake covers at least this fraction of the land: a dot on a map of the whole.
const LAND_PER_LAKE: f64 = 25_000.0;
/// A pit of one cell is noise.
const LEAST_LAKE_CELLS: f64 = 1.5;
/// A planet has several continents, each of which is to show a network.
const CONTINENTS: f64 = 5.0;
/// The gorges of great rivers are narrower than the cells of a planet's heightmap, which close them.
/// By default a cut may be this deep on cells of one kilometre, and deeper as the root of their side.
const GORGE_M: f64 = 100.0;

/// The values of a world's config that were worked out, and not chosen. A key that still has its
/// value from here is worked out again in each run, so change the key itself to choose it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Derived {
    /// Of `world.size`.
    #[serde(deserialize_with = "read_size")]
    #[schemars(with = "Option<Written>")]
    pub size: Option<Size>,
    /// Of `world.sea_level_m`. In a default config it is 0, since that level was not chosen either.
    #[serde(default)]
    pub sea_level_m: Option<f64>,
    /// Of `heightmap.sea`.
    pub sea: Option<SeaExtent>,
    /// Of `heightmap.level_water`.
    pub level_water: Option<bool>,
    /// Of `heightmap.step_m`.
    pub step_m: Option<f64>,
    /// Of `terrain.shape`.
    pub shape: Option<Shape>,
    /// Of `terrain.land_share`.
    pub land_share: Option<f64>,
    /// Of `terrain.peak_m`.
    pub peak_m: Option<f64>,
    /// Of `terrain.mountains`.
    pub mountains: Option<f64>,
    /// Of `terrain.hills`.
    pub hills: Option<f64>,
    /// Of `terrain.plateaus`.
    pub plateaus: Option<f64>,
    /// Of `terrain.glaciers`.
    pub glaciers: Option<f64>,
    /// Of `terrain.folding`.
    pub folding: Option<f64>,
    /// Of `terrain.volcanoes`.
    pub volcanoes: Option<f64>,
    /// Of `climate.model`.
    pub model: Option<ClimateModel>,
    /// Of `climate.rain_mm`. Like the next two, it has the key's default in a default config.
    #[serde(default)]
    pub rain_mm: Option<f64>,
    /// Of `climate.evaporation_mm`.
    #[serde(default)]
    pub evaporation_mm: Option<f64>,
    /// Of `climate.wind_from_deg`.
    #[serde(default)]
    pub wind_from_deg: Option<f64>,
    /// Of `climate.latitude_deg`.
    pub latitude_deg: Option<f64>,
    /// Of `climate.latitude_span_deg`.
    pub latitude_span_deg: Option<f64>,
    /// Of `carve.max_depth_m`, which is worked out only for the heightmap of a planet.
    #[serde(skip_serializing_if = "is_usual_depth")]
    pub max_depth_m: Option<f64>,
    /// Of `rivers.stream_m3s`.
    pub stream_m3s: Option<f64>,
    /// Of `rivers.river_m3s`.
    pub river_m3s: Option<f64>,
    /// Of `rivers.meanders`.
    pub meanders: Option<bool>,
    /// Of `lakes.min_area_km2`.
    pub min_area_km2: Option<f64>,
}

impl Default for Derived {
    fn default() -> Self {
        Self {
            size: None,
            sea_level_m: Some(0.0),
            sea: None,
            level_water: None,
            step_m: None,
            shape: None,
            land_share: None,
            peak_m: None,
            mountains: None,
            hills: None,
            plateaus: None,
            glaciers: None,
            folding: None,
            volcanoes: None,
            model: None,
            rain_mm: Some(ClimateSettings::DEFAULT.rain_mm),
            evaporation_mm: Some(ClimateSettings::DEFAULT.evaporation_mm),
            wind_from_deg: Some(ClimateSettings::DEFAULT.wind_from_deg),
            latitude_deg: None,
            latitude_span_deg: None,
            max_depth_m: Some(CarveSettings::default().max_depth_m),
            stream_m3s: None,
            river_m3s: None,
            meanders: None,
            min_area_km2: None,
        }
    }
}

fn is_usual_depth(depth_m: &Option<f64>) -> bool {
    *depth_m == Derived::default().max_depth_m
}

impl Derived {
    pub(super) fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// The defaults that follow from the land's area and a cell's, so that a gully and a continent
    /// both show a network, and from whether the land is generated.
    pub(crate) fn for_land(
        config: &Config,
        land_m2: f64,
        cell_m2: f64,
        is_generated: bool,
    ) -> Self {
        let catchment_m2 = (land_m2 / LAND_PER_STREAM)
            .max(LEAST_STREAM_CELLS * cell_m2)
            .max(if is_generated { LEAST_GENERATED_STREAM_M2 } else { 0.0 });
        let stream_m3s = significant(catchment_m2 * TEMPERATE_RUNOFF_M / YEAR_S, 2)
            .min(config.rivers.river_m3s.unwrap_or(f64::MAX));
        let river_m3s = STREAMS_PER_RIVER * config.rivers.stream_m3s.unwrap_or(stream_m3s);
        let lake_m2 = (land_m2 / LAND_PER_LAKE).max(LEAST_LAKE_CELLS * cell_m2);
        Self {
            model: Some(if is_generated { ClimateModel::Winds } else { ClimateModel::Uniform }),
            stream_m3s: Some(stream_m3s),
            river_m3s: Some(significant(river_m3s, 2)),
            meanders: Some(is_generated),
            min_area_km2: Some(significant(lake_m2 / 1e6, 2)),
            ..Self::default()
        }
    }

    /// With what a seed has chosen.
    pub(crate) fn with_character(self, character: Character) -> Self {
        Self {
            shape: Some(character.shape),
            land_share: Some(character.land_share),
            peak_m: Some(character.peak_m),
            mountains: Some(character.mountains),
            hills: Some(character.hills),
            plateaus: Some(character.plateaus),
            glaciers: Some(character.glaciers),
            folding: Some(character.folding),
            volcanoes: Some(character.volcanoes),
            ..self
        }
    }

    /// The same where the land is not known. The least stream and the least lake then count as
    /// derived if they are in a proportion that some land would give them.
    pub(crate) fn for_unknown_land(config: &Config, is_generated: bool) -> Self {
        /// Two figures of two digits each can be this far out of proportion.
        const ROUNDING: f64 = 1.1;
        let (stream_m3s, lake_km2) = (config.rivers.stream_m3s, config.lakes.min_area_km2);
        let share = stream_m3s
            .zip(lake_km2)
            .map(|(m3s, km2)| km2 * 1e6 * TEMPERATE_RUNOFF_M / (m3s * YEAR_S));
        let shares = LAND_PER_STREAM / LAND_PER_LAKE / ROUNDING
            ..LEAST_LAKE_CELLS / LEAST_STREAM_CELLS * ROUNDING;
        let are_derived = share.is_some_and(|share| shares.contains(&share));
        Self {
            stream_m3s: stream_m3s.filter(|_| are_derived),
            min_area_km2: lake_km2.filter(|_| are_derived),
            ..Self::for_land(config, 0.0, 0.0, is_generated)
        }
    }
}

/// What to do with one key and its derived value.
trait Rule {
    fn apply<T: Copy + PartialEq>(key: &mut Option<T>, derived: &mut Option<T>);
}

/// Unsets a key that has its derived value.
struct Forget;

impl Rule for Forget {
    fn apply<T: Copy + PartialEq>(key: &mut Option<T>, derived: &mut Option<T>) {
        if *key == derived.take() {
            *key = None;
        }
    }
}

/// Gives an unset key its derived value.
struct Fill;

impl Rule for Fill {
    fn apply<T: Copy + PartialEq>(key: &mut Option<T>, derived: &mut Option<T>) {
        *derived = derived.filter(|_| key.is_none());
        *key = key.or(*derived);
    }
}

/// A key that always has a value, so that only its record tells whether it was chosen.
pub(crate) struct DefaultedKey<'a> {
    pub section: &'static str,
    pub name: &'static str,
    pub value: &'a mut f64,
    pub derived: &'a mut Option<f64>,
}

impl Config {
    /// The config without the values that were worked out for an earlier world.
    #[must_use]
    pub fn chosen(&self) -> Self {
        let (mut chosen, mut default) = (self.clone().under::<Forget>(), Self::default());
        for (key, default) in chosen.defaulted_keys().into_iter().zip(default.defaulted_keys()) {
            if key.derived.take() == Some(*key.value) {
                (*key.value, *key.derived) = (*default.value, *default.derived);
            }
        }
        if !self.chooses_carve_depth() {
            chosen.carve.max_depth_m = CarveSettings::default().max_depth_m;
        }
        chosen.derived.max_depth_m = Derived::default().max_depth_m;
        if self.chooses_carve_depth() {
            chosen.choose_carve_depth();
        }
        chosen
    }

    pub(crate) fn chooses_carve_depth(&self) -> bool {
        self.derived.max_depth_m != Some(self.carve.max_depth_m)
    }

    /// Marks `carve.max_depth_m` as chosen, even if it has the usual value.
    pub(crate) fn choose_carve_depth(&mut self) {
        self.derived.max_depth_m.take_if(|&mut depth_m| depth_m == self.carve.max_depth_m);
    }

    pub(crate) fn defaulted_keys(&mut self) -> [DefaultedKey<'_>; 4] {
        let Self { world, climate, derived, .. } = self;
        [
            ("world", "sea_level_m", &mut world.sea_level_m, &mut derived.sea_level_m),
            ("climate", "rain_mm", &mut climate.rain_mm, &mut derived.rain_mm),
            ("climate", "evaporation_mm", &mut climate.evaporation_mm, &mut derived.evaporation_mm),
            ("climate", "wind_from_deg", &mut climate.wind_from_deg, &mut derived.wind_from_deg),
        ]
        .map(|(section, name, value, derived)| DefaultedKey {
            section,
            name,
            value,
            derived,
        })
    }

    pub(crate) fn chooses_sea_level(&self) -> bool {
        self.derived.sea_level_m != Some(self.world.sea_level_m)
    }

    fn under<R: Rule>(mut self) -> Self {
        let derived = &mut self.derived;
        R::apply(&mut self.world.size, &mut derived.size);
        R::apply(&mut self.heightmap.sea, &mut derived.sea);
        R::apply(&mut self.heightmap.level_water, &mut derived.level_water);
        R::apply(&mut self.heightmap.step_m, &mut derived.step_m);
        R::apply(&mut self.terrain.shape, &mut derived.shape);
        R::apply(&mut self.terrain.land_share, &mut derived.land_share);
        R::apply(&mut self.terrain.peak_m, &mut derived.peak_m);
        R::apply(&mut self.terrain.mountains, &mut derived.mountains);
        R::apply(&mut self.terrain.hills, &mut derived.hills);
        R::apply(&mut self.terrain.plateaus, &mut derived.plateaus);
        R::apply(&mut self.terrain.glaciers, &mut derived.glaciers);
        R::apply(&mut self.terrain.folding, &mut derived.folding);
        R::apply(&mut self.terrain.volcanoes, &mut derived.volcanoes);
        R::apply(&mut self.climate.model, &mut derived.model);
        R::apply(&mut self.climate.latitude_deg, &mut derived.latitude_deg);
        R::apply(&mut self.climate.latitude_span_deg, &mut derived.latitude_span_deg);
        R::apply(&mut self.rivers.stream_m3s, &mut derived.stream_m3s);
        R::apply(&mut self.rivers.river_m3s, &mut derived.river_m3s);
        R::apply(&mut self.rivers.meanders, &mut derived.meanders);
        R::apply(&mut self.lakes.min_area_km2, &mut derived.min_area_km2);
        self
    }
}

/// A config in which every default is worked out for one terrain. It cannot be changed.
#[derive(Clone, Debug, PartialEq)]
pub struct ResolvedConfig(pub(in crate::world) Config);

impl ResolvedConfig {
    /// Works out every value that the config does not choose.
    pub fn new(config: &Config, terrain: &Terrain) -> Self {
        let Terrain { frame, elevation_m, origin, .. } = terrain;
        let config = match origin {
            Origin::Generated => config.chosen(),
            _ => with_survey_read(config.chosen(), terrain),
        };
        let is_planet = frame.size().wraps();
        let land_m2 = config.boundary(frame, elevation_m).land_area_m2(frame, elevation_m)
            / if is_planet { CONTINENTS } else { 1.0 };
        let cell_m2 = frame.cell_size_m().iter().product();
        let Derived { sea_level_m, sea, level_water, step_m, .. } = config.derived;
        let Derived { rain_mm, evaporation_mm, wind_from_deg, .. } = config.derived;
        let latitudes = config.climate.latitudes(frame);
        let derived = Derived {
            size: Some(frame.size().wrapping(false)),
            rain_mm,
            evaporation_mm,
            wind_from_deg,
            latitude_deg: Some(latitudes.middle_deg),
            latitude_span_deg: Some(latitudes.span_deg),
            ..Derived::for_land(&config, land_m2, cell_m2, *origin == Origin::Generated)
        };
        let derived = match origin {
            Origin::Generated => derived.with_character(Character::new(
                &config.terrain,
                frame,
                Seed(config.world.seed),
            )),
            _ => Derived { model: Some(ClimateModel::for_heightmap(frame)), ..derived },
        };
        // Bends that could be seen among a planet's cells would be hundreds of kilometres long.
        let derived = Derived { meanders: derived.meanders.map(|it| it && !is_planet), ..derived };
        let chooses_carve_depth = config.chooses_carve_depth();
        let mut config = Config { derived, ..config }.under::<Fill>();
        if is_planet && *origin != Origin::Generated {
            let depth_m = significant(GORGE_M * (frame.cell_size_m()[1] / 1000.0).sqrt(), 2);
            config.derived.max_depth_m = Some(depth_m);
            if !chooses_carve_depth {
                config.carve.max_depth_m = depth_m;
            }
        }
        let derived = Derived { sea_level_m, sea, level_water, step_m, ..config.derived };
        Self(Config { derived, ..config })
    }

    /// The settings of the hydrology.
    pub fn hydrology(&self) -> hydro::Settings {
        hydro::Settings {
            runoff: self.runoff,
            carve: self.carve,
            // Only a stored config that was edited by hand can lack these.
            stream_m3s: self.rivers.stream_m3s.unwrap_or(f64::MAX),
            river_m3s: self.rivers.river_m3s.unwrap_or(f64::MAX),
            min_lake_km2: self.lakes.min_area_km2.unwrap_or(0.0),
        }
    }

    /// The seed of meanders and delta arms, if rivers have them.
    pub fn meander_seed(&self) -> Option<Seed> {
        (self.rivers.meanders == Some(true)).then(|| Seed(self.world.seed).derive("meanders"))
    }
}

/// The config with what a heightmap shows of its sea and its steps, which the other defaults depend
/// on.
fn with_survey_read(mut config: Config, Terrain { elevation_m, origin, .. }: &Terrain) -> Config {
    let may_move_sea = !config.chooses_sea_level() && config.heightmap.sea != Some(SeaExtent::None);
    if *origin == Origin::Picture && may_move_sea {
        config.world.sea_level_m = coast::surrounding_level_m(elevation_m).unwrap_or(0.0).into();
        config.derived.sea_level_m = Some(config.world.sea_level_m);
    }
    let (sea, step_m) = parallel::join(
        || coast::sea_extent(elevation_m, config.world.sea_level_m as f32),
        || significant(hydro::height_step_m(elevation_m).into(), 4),
    );
    // Among a planet's cells, level ground is far more often a plain in coarse contours than a lake.
    let level_water = Some(!elevation_m.size().wraps());
    let derived = Derived { sea: Some(sea), level_water, step_m: Some(step_m), ..config.derived };
    Config { derived, ..config }.under::<Fill>()
}

impl Deref for ResolvedConfig {
    type Target = Config;
    fn deref(&self) -> &Config {
        &self.0
    }
}

impl From<ResolvedConfig> for Config {
    fn from(resolved: ResolvedConfig) -> Self {
        resolved.0
    }
}

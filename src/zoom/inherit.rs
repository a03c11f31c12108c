//! What a zoomed world takes over from its parent: the config, the climate and the rock.

use super::Window;
use crate::{
    climate::{Climate, LAPSE_C_PER_M},
    grid::{Point, Raster},
    hydro::{SeaExtent, YEAR_S},
    terrain::Geology,
    wording::significant,
    world::{
        Config, MapSettings, World,
        config::{HeightmapSettings, LakeSettings, PeopleSettings, RiverSettings},
    },
};

/// The least brook that flows all year: what about a quarter of a square kilometre gives in a
/// temperate climate. It is a third of a metre wide.
const BROOK_M3S: f64 = 0.003;
/// On coarse cells a stream also drains at least so many, with this much runoff in a year.
const LEAST_STREAM_CELLS: f64 = 400.0;
const TEMPERATE_RUNOFF_M: f64 = 0.4;
/// A river is at least three metres wide, and carries at least this many streams.
const RIVER_M3S: f64 = 0.25;
const STREAMS_PER_RIVER: f64 = 16.0;
/// A pond covers at least this area, and this many cells.
const POND_M2: f64 = 600.0;
const LEAST_POND_CELLS: f64 = 40.0;

/// The config of a zoom: the parent's, without what it placed, and with thresholds that are
/// physical. Whatever was a stream, a river or a lake in the parent still is.
pub fn config(parent: &World, window: Window) -> Config {
    let old = &parent.config;
    let cell_m2 =
        parent.frame.cell_size_m().iter().product::<f64>() / (window.factor as f64).powi(2);
    let at_most =
        |parent: Option<f64>, own: f64| significant(own, 2).min(parent.unwrap_or(f64::MAX));
    let gathered_m3s = LEAST_STREAM_CELLS * cell_m2 * TEMPERATE_RUNOFF_M / YEAR_S;
    let stream_m3s = at_most(old.rivers.stream_m3s, BROOK_M3S.max(gathered_m3s));
    let river_m3s = at_most(old.rivers.river_m3s, RIVER_M3S.max(STREAMS_PER_RIVER * stream_m3s));
    let pond_km2 = at_most(old.lakes.min_area_km2, POND_M2.max(LEAST_POND_CELLS * cell_m2) / 1e6);

    let [_, y, _, height] = window.settings().region;
    let latitudes = old.climate.latitudes(&parent.frame);

    let mut config = Config {
        zoom: Some(window.settings()),
        world: old.world.clone(),
        heightmap: HeightmapSettings {
            sea: old.heightmap.sea.filter(|&sea| sea == SeaExtent::NoData),
            level_water: old.heightmap.level_water,
            ..Default::default()
        },
        climate: old.climate.clone(),
        runoff: old.runoff,
        carve: old.carve,
        // The meanders are in the cells now.
        rivers: RiverSettings {
            stream_m3s: Some(stream_m3s),
            river_m3s: Some(river_m3s),
            meanders: Some(false),
        },
        lakes: LakeSettings { min_area_km2: Some(pond_km2) },
        people: PeopleSettings {
            towns: Some(old.generates_towns() && !parent.people.towns.is_empty()),
            roads: old.people.roads,
            spacing_km: None,
        },
        names: old.names.clone(),
        map: MapSettings { labels: Some(old.map.shows_names(old)), ..old.map.clone() },
        terrain: old.terrain.clone(),
        ..Config::default()
    };
    (config.terrain.sketch, config.terrain.sketch_kind) = (None, None);
    (config.terrain.sketch_sea, config.terrain.sketch_roughness) = (None, None);
    config.world.size = Some(window.size());
    config.climate.latitude_deg = Some(significant(latitudes.at(y + height / 2.0), 4));
    config.climate.latitude_span_deg =
        Some(significant(latitudes.at(y) - latitudes.at(y + height), 4));
    config
}

/// A value of the parent's between its cells. No-data among them is left out.
#[inline]
pub(super) fn sample(layer: &Raster<f32>, at: Point) -> f32 {
    let value = layer.sample(at);
    if !value.is_nan() {
        return value;
    }
    let known = layer.size().cells_around(at).into_iter().filter(|it| !layer[it.0].is_nan());
    let (sum, weights) = known
        .fold((0.0, 0.0), |(sum, all), (cell, weight)| (sum + layer[cell] * weight, all + weight));
    sum / weights
}

/// A layer of the parent's on the window, as [`sample`] gives it, with no-data where the window
/// has.
fn carried(layer: &Raster<f32>, window: Window, elevation_m: &Raster<f32>) -> Raster<f32> {
    let mut values = layer.sampled(window.size(), &|x, y| window.on_parent(x, y));
    values.update_rows(&|y, row| {
        for (x, (value, m)) in row.iter_mut().zip(elevation_m.row(y)).enumerate() {
            if m.is_nan() {
                *value = f32::NAN;
            } else if value.is_nan() {
                *value = sample(layer, window.on_parent(x, y));
            }
        }
    });
    values
}

/// The parent's weather, with the temperature of each cell's own height.
pub(super) fn climate(parent: &World, window: Window, elevation_m: &Raster<f32>) -> Climate {
    let (old, sea_level_m) = (&parent.climate, parent.config.world.sea_level_m as f32);
    let cooling_c = |m: f32| LAPSE_C_PER_M * (m - sea_level_m).max(0.0);
    let lapsed = |layer: &Raster<f32>| {
        let lowland_c = layer.zip_map(&parent.elevation_m, |celsius, m| celsius + cooling_c(m));
        let mut celsius = carried(&lowland_c, window, elevation_m);
        celsius.update_with(elevation_m, |celsius, m| celsius - cooling_c(m));
        celsius
    };
    Climate {
        temperature_c: lapsed(&old.temperature_c),
        summer_c: lapsed(&old.summer_c),
        rain_mm: carried(&old.rain_mm, window, elevation_m),
        evaporation_mm: carried(&old.evaporation_mm, window, elevation_m),
    }
}

/// The parent's rock. What the zoom cut away came out of the sediment first, and what it raised is
/// sediment where there was some already.
pub(super) fn geology(
    parent: &World,
    window: Window,
    elevation_m: &Raster<f32>,
) -> Option<Geology> {
    let old = parent.geology.as_ref()?;
    let [mut cut_m, mut sediment_m, mut eroded_m] =
        [&parent.elevation_m, &old.sediment_m, &old.eroded_m]
            .map(|it| carried(it, window, elevation_m));
    cut_m.update_with(elevation_m, |old_m, m| old_m - m);
    sediment_m.update_with(&cut_m, |m, cut_m| (m - cut_m).clamp(0.0, 2.0 * m.max(0.0)));
    eroded_m.update_with(&cut_m, |m, cut_m| (m + cut_m).max(0.0));
    // `max` has made 0 of no-data.
    eroded_m.update_with(elevation_m, |eroded_m, m| if m.is_nan() { f32::NAN } else { eroded_m });
    drop(cut_m);
    Some(Geology { hardness: carried(&old.hardness, window, elevation_m), sediment_m, eroded_m })
}

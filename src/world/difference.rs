//! How two worlds differ.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use serde_json::Value;

use super::{Config, Report, Town, World, figure::Figure};
use crate::grid::{Cell, Point, parallel};

/// What changed from one world to another. Each list holds only what did.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Difference {
    /// Keys of the config. These alone do not make worlds differ: some shape only the map.
    pub settings: Vec<Change<Value>>,
    /// The size and the position of the grid.
    pub grid: Vec<Change<String>>,
    /// Figures of the report.
    pub figures: Vec<Change<f64>>,
    /// Layers, if the grids are of one size.
    pub layers: Vec<LayerChange>,
    /// The names that only the first world has, and those that only the second has.
    pub names: [Vec<String>; 2],
    /// The towns of both worlds that have another size, or lie elsewhere by more than a cell.
    pub towns: Vec<String>,
    /// The roads of both worlds that have another line, if the grids are of one size.
    pub roads: Vec<String>,
}

/// Something with another value.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Change<T> {
    /// What it is.
    pub name: String,
    /// In the first world.
    pub before: T,
    /// In the second.
    pub after: T,
}

/// A layer with other values.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct LayerChange {
    /// Its name in the world folder.
    pub name: &'static str,
    /// The unit of its values, unless they are codes.
    pub unit: Option<&'static str>,
    /// How many cells differ.
    pub cells: usize,
    /// The column and row of the largest change, or of the first code that differs.
    pub at: (usize, usize),
    /// The values there. NaN is no-data.
    pub values: [f32; 2],
}

type Reading = fn(&World, Cell) -> f32;

const LAYERS: [(&str, Option<&str>, Reading); 12] = [
    ("elevation", Some("m"), |w, cell| w.elevation_m[cell]),
    ("ground", Some("m"), |w, cell| w.water.ground_m[cell]),
    ("surface", Some("m"), |w, cell| w.water.surface_m[cell]),
    ("temperature", Some("°C"), |w, cell| w.climate.temperature_c[cell]),
    ("rain", Some("mm"), |w, cell| w.climate.rain_mm[cell]),
    ("evaporation", Some("mm"), |w, cell| w.climate.evaporation_mm[cell]),
    ("runoff", Some("mm"), |w, cell| w.water.runoff_mm[cell]),
    ("discharge", Some("m³/s"), |w, cell| w.water.discharge_m3s[cell]),
    ("inflow", Some("m³/s"), |w, cell| w.water.inflow_m3s(cell)),
    ("receiver", None, |w, cell| w.water.receiver[cell].map_or(0, |to| to.code()).into()),
    ("water", None, |w, cell| (w.water.cover[cell] as u8).into()),
    ("biome", None, |w, cell| (w.biome[cell] as u8).into()),
];

impl Difference {
    /// Compares two worlds exactly.
    pub fn between(before: &World, after: &World) -> Self {
        let worlds = [before, after];
        let [old_keys, new_keys] = worlds.map(|world| keys(&world.config));
        let all_keys: BTreeSet<_> = old_keys.keys().chain(new_keys.keys()).collect();
        let settings = all_keys.into_iter().filter_map(|key| {
            change(
                key,
                [&old_keys, &new_keys].map(|keys| keys.get(key).cloned().unwrap_or_default()),
            )
        });
        let reports = worlds.map(Report::of);
        let figures = Figure::ALL
            .iter()
            .filter_map(|it| change(it.name, reports.each_ref().map(|r| it.of(r))));
        let layers = if before.frame.size() == after.frame.size() { &LAYERS[..] } else { &[] };
        let names = worlds.map(|world| {
            world.names.places().iter().map(|place| &place.name).collect::<BTreeSet<_>>()
        });
        Self {
            settings: settings.collect(),
            grid: grid_changes(worlds),
            figures: figures.collect(),
            layers: parallel::flat_map(layers, |&(name, unit, read)| {
                layer_change(name, unit, worlds, read)
            }),
            names: [0, 1].map(|own| {
                names[own].difference(&names[1 - own]).map(|&name| name.clone()).collect()
            }),
            towns: changed_towns(worlds),
            roads: changed_roads(worlds),
        }
    }

    /// Whether the grid, every layer, every figure, name, town and road is the same.
    pub fn is_same_world(&self) -> bool {
        *self == Self { settings: self.settings.clone(), ..Self::default() }
    }
}

fn change<T: PartialEq>(name: &str, [before, after]: [T; 2]) -> Option<Change<T>> {
    (before != after).then(|| Change { name: name.to_owned(), before, after })
}

/// Each value by its `section.key`. A world's config points at a copy of its source.
fn keys(config: &Config) -> BTreeMap<String, Value> {
    let mut config = Config { derived: Default::default(), ..config.clone() };
    for path in [&mut config.heightmap.file, &mut config.terrain.sketch].into_iter().flatten() {
        *path = path.file_name().unwrap_or_default().into();
    }
    let entries = |value: Value| {
        if let Value::Object(entries) = value { entries } else { Default::default() }
    };
    let sections = entries(serde_json::to_value(config).unwrap_or_default()).into_iter();
    let keys = sections.flat_map(|(section, keys)| {
        entries(keys).into_iter().map(move |(key, value)| (format!("{section}.{key}"), value))
    });
    keys.collect()
}

fn changed_towns([before, after]: [&World; 2]) -> Vec<String> {
    let [old_size, new_size] = [before, after].map(|world| world.frame.size());
    let cell = 1.0 / old_size.longer_side().min(new_size.longer_side()) as f32;
    let mut new: BTreeMap<_, Vec<_>> = BTreeMap::new();
    after.people.towns.iter().for_each(|town| new.entry(&town.name).or_default().push(town));
    let changed = before.people.towns.iter().filter(|old| {
        let is_same = |new: &&Town| {
            let apart = old_size.share_of(old.at) - new_size.share_of(new.at);
            old.size == new.size && apart.length() <= cell
        };
        new.get(&old.name).is_some_and(|namesakes| !namesakes.iter().any(is_same))
    });
    changed.map(|town| town.name.clone()).collect()
}

fn changed_roads(worlds: [&World; 2]) -> Vec<String> {
    let [old, new] = worlds.map(|world| {
        let mut lines: BTreeMap<_, Vec<_>> = BTreeMap::new();
        world.people.roads.iter().for_each(|it| lines.entry(&it.name).or_default().push(&it.line));
        lines
    });
    let changed =
        old.iter().filter(|(name, lines)| new.get(*name).is_some_and(|new| new != *lines));
    let is_comparable = worlds[0].frame.size() == worlds[1].frame.size();
    changed.filter(|_| is_comparable).map(|(&name, _)| name.clone()).collect()
}

fn grid_changes(worlds: [&World; 2]) -> Vec<Change<String>> {
    let frames = worlds.map(|world| &world.frame);
    let pair = |[x, y]: [f64; 2]| format!("{x}, {y}");
    let is_one_system = frames[0].placement().crs == frames[1].placement().crs;
    let changes = [
        change("size", frames.map(|frame| frame.size().to_string())),
        change("cell_size_m", frames.map(|frame| pair(frame.cell_size_m()))),
        change("north_west", frames.map(|frame| pair(frame.coordinates(Point::default())))),
        change("coordinate_system", ["one", "another"].map(String::from))
            .filter(|_| !is_one_system),
    ];
    changes.into_iter().flatten().collect()
}

fn layer_change(
    name: &'static str,
    unit: Option<&'static str>,
    worlds: [&World; 2],
    read: Reading,
) -> Option<LayerChange> {
    let size = worlds[0].frame.size();
    let (mut cells, mut largest) = (0, None);
    for cell in size.cells() {
        let values @ [before, after] = worlds.map(|world| read(world, cell));
        if before != after && !(before.is_nan() && after.is_nan()) {
            cells += 1;
            let step = unit.map_or(0.0, |_| (after - before).abs().max(0.0));
            if largest.is_none_or(|(most, _, _)| step > most) {
                largest = Some((step, cell, values));
            }
        }
    }
    largest.map(|(_, cell, values)| LayerChange { name, unit, cells, at: size.xy(cell), values })
}

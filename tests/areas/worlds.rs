//! Worlds to cut, and ways to look at what was cut.

use std::sync::LazyLock;

use thalweg::{
    area::{
        Area, Location, LocationId,
        builder::{self, Around, BuiltArea, Phrasebook, Recipe, Settings},
        laws,
    },
    formats::config::ConfigLayers,
    grid::{Frame, Raster, Size},
    world::{Config, Source, World, config::PRESETS},
};

/// A small world of each flat preset.
pub static GENERATED: LazyLock<Vec<World>> = LazyLock::new(|| {
    let world = |name: &str| {
        let mut layers = ConfigLayers::default();
        layers.preset(name).unwrap();
        layers.set("world.size=160").unwrap();
        World::generate(layers.finish().unwrap()).unwrap()
    };
    PRESETS.iter().filter(|(name, _)| *name != "planet").map(|(name, _)| world(name)).collect()
});

/// The world of 120 × 120 cells of 100 m with these heights, by column and row.
pub fn modelled(height_m: impl Fn(f32, f32) -> f32 + Sync) -> World {
    modelled_with(Config::default(), height_m)
}

fn modelled_with(mut config: Config, height_m: impl Fn(f32, f32) -> f32 + Sync) -> World {
    let size = Size::new(120, 120).unwrap();
    let heights = Raster::from_fn(size, |x, y| height_m(x as f32, y as f32));
    let source = Source::Heightmap(Frame::fictional(size, [100.0; 2]), heights);
    config.climate.model = Some(thalweg::climate::ClimateModel::Uniform);
    World::build(config, source, &mut |_| {}).unwrap()
}

/// A straight valley with these slopes, down which a river runs south.
pub fn with_river(discharge_m3s: f32, slope: f32, side_slope: f32) -> World {
    let mut layers = ConfigLayers::default();
    let inflow = format!("place.inflow=[{{at=[0.504, 0.0], discharge_m3s={discharge_m3s}}}]");
    layers.set(&inflow).unwrap();
    layers.set("rivers.stream_m3s=1").unwrap();
    layers.set("rivers.river_m3s=1").unwrap();
    let height_m = |x: f32, y: f32| 200.0 + 100.0 * (side_slope * (x - 60.0).abs() - slope * y);
    modelled_with(layers.finish().unwrap(), height_m)
}

/// A river of 60 m, and an area of it with locations of 10 m.
pub static WIDE_RIVER: LazyLock<(World, Recipe, Area)> = LazyLock::new(|| {
    let world = with_river(100.0, 0.001, 0.03);
    let around = Some(Around::Position([60.0, 56.0]));
    let area = cut(&world, &Settings { around, room_m: Some(10.0), ..sized("40x100") }).area;
    (world, area.recipe.clone().unwrap(), area)
});

pub fn sized(size: &str) -> Settings {
    Settings { extent: size.parse().unwrap(), ..Settings::default() }
}

/// An area that must keep every law.
pub fn cut(world: &World, settings: &Settings) -> BuiltArea {
    let cut = builder::build(world, settings, &Phrasebook::default()).unwrap();
    assert_eq!(laws::first_breach(&cut.area), None, "{settings:?}");
    cut
}

pub fn flowing(area: &Area) -> impl Iterator<Item = (LocationId, &Location)> {
    area.iter().filter(|(_, location)| location.current().is_some())
}

/// The still water that a location's current ends in.
pub fn end_of(area: &Area, id: LocationId) -> LocationId {
    std::iter::successors(Some(id), |&id| area.downstream(id)).last().unwrap()
}

//! Names, pictures of worlds, and the search for seeds.

mod atlas;
#[path = "../common/canal.rs"]
mod canal;
mod commands;
#[path = "../common/mod.rs"]
mod common;
mod hexes;
mod ignored;
mod lettering;
mod names;
mod oblique;
mod pictures;
mod planets;
mod svg;
mod wide_rivers;

use std::sync::LazyLock;

use thalweg::{
    grid::{Frame, Raster, Size},
    render::world::{Options, PictureSize, View},
    world::{Config, MapSettings, Source, World},
};

static CONTINENT: LazyLock<World> = LazyLock::new(|| generated(3));

fn generated(seed: u64) -> World {
    let mut config = Config::default();
    (config.world.seed, config.world.size) = (seed, Some("200x150".parse().unwrap()));
    World::generate(config).unwrap()
}

/// The world on given heights, which are asked for at each cell's centre.
fn imported(size: &str, cell_m: [f64; 2], height_m: impl Fn(f32, f32) -> f32 + Sync) -> World {
    let size: Size = size.parse().unwrap();
    let heights = Raster::from_fn(size, |x, y| height_m(x as f32 + 0.5, y as f32 + 0.5));
    let mut config = Config::default();
    config.heightmap.file = Some("heights.tif".into());
    let source = Source::Heightmap(Frame::fictional(size, cell_m), heights);
    World::build(config, source, &mut |_| {}).unwrap()
}

/// A cone 1,000 m high, whose shore is 20 cells of 100 m from the middle of 64 × 64.
fn cone() -> World {
    imported("64", [100.0; 2], |x, y| 1000.0 - 50.0 * (x - 32.0).hypot(y - 32.0))
}

/// A view with nothing written on it.
fn bare(view: View, longer_side: u32) -> Options {
    let map =
        MapSettings { labels: Some(false), legend: false, grid: false, ..MapSettings::default() };
    Options { view, map, size: PictureSize::LongerSide(longer_side), ..Options::default() }
}

//! The hydrology: awkward cases, the laws on random land, and plain reference versions.

mod beds;
mod boundaries;
mod cases;
mod current;
mod laws;
mod lines;
mod properties;
mod reference;
mod rivers;
mod surveys;

use thalweg::{
    climate::ClimateModel,
    grid::{Cell, Frame, Raster, Size},
    hydro::{YEAR_S, carve::CarveMethod, laws::Examiner},
    seed::Seed,
    world::{Config, Source, World},
};

const CELL_M: f64 = 100.0;
const METHODS: [CarveMethod; 3] =
    [CarveMethod::LeastCost, CarveMethod::Stepwise, CarveMethod::None];
/// What one cell of land yields: 40 % of the default 1000 mm.
const CELL_M3S: f64 = 0.4 * CELL_M * CELL_M / YEAR_S;

fn grid(
    width: usize,
    height: usize,
    height_at: impl Fn(usize, usize) -> f32 + Sync,
) -> Raster<f32> {
    Raster::from_fn(Size::new(width, height).unwrap(), height_at)
}

/// How many random cases to try. `THALWEG_TRIALS` asks for a longer search.
fn trials(usual: u64) -> u64 {
    std::env::var("THALWEG_TRIALS").map_or(usual, |count| count.parse().unwrap())
}

fn chance(seed: u64, x: usize, y: usize) -> f32 {
    Seed(seed).nth(x as u64).nth(y as u64).unit()
}

/// Bumps at every scale, from about 0 to 100 m.
fn rough(seed: u64, width: usize, height: usize) -> Raster<f32> {
    let size = Size::new(width, height).unwrap();
    let octaves = [3, 6, 12, 24, 48].map(|n| {
        (grid(n, n, |x, y| chance(seed * 100 + n as u64, x, y)).resampled(size), 160.0 / n as f32)
    });
    grid(width, height, |x, y| {
        octaves.iter().map(|(field, m)| field[(x, y)] * m).sum::<f32>() + chance(seed, x, y)
    })
}

/// A uniform climate in which a lake yields as land does, and no sea.
fn config(method: CarveMethod) -> Config {
    let mut config = Config::default();
    config.world.sea_level_m = -1000.0;
    config.climate.model = Some(ClimateModel::Uniform);
    config.climate.evaporation_mm = 600.0;
    config.carve.method = method;
    config
}

fn breach(world: &World) -> Option<String> {
    let examiner =
        Examiner::new(&world.frame, &world.elevation_m, &world.water, world.config.terms());
    examiner.first_breach().map(|(law, breach)| format!("{law}: {breach}"))
}

fn build(heights: &Raster<f32>, config: Config) -> World {
    let frame = Frame::fictional(heights.size(), [CELL_M; 2]);
    World::build(config, Source::Heightmap(frame, heights.clone()), &mut |_| {}).unwrap()
}

/// A world that keeps every law.
#[track_caller]
fn world(heights: &Raster<f32>, config: Config) -> World {
    let world = build(heights, config);
    assert_eq!(breach(&world), None);
    world
}

/// The columns and rows that water passes from a cell on.
fn way_from(world: &World, x: usize, y: usize) -> Vec<(usize, usize)> {
    let size = world.frame.size();
    let cells =
        std::iter::successors(Some(size.cell(x, y)), |&cell: &Cell| world.water.downstream(cell));
    cells.map(|cell| size.xy(cell)).collect()
}

#[track_caller]
fn assert_near(found: impl Into<f64>, expected: f64, share: f64) {
    let found = found.into();
    assert!((found - expected).abs() <= share * expected.abs(), "{found} is not {expected}");
}

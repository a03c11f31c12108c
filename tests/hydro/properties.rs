//! The laws on seeded random land.

use rayon::prelude::*;
use thalweg::{grid::fill_holes, hydro::Cover};

use super::*;

/// Random, terraced and flat land, some of it clipped.
pub fn land(seed: u64) -> Raster<f32> {
    let pick = |n: u64, of: usize| (Seed(seed).derive("land").nth(n).0 % of as u64) as usize;
    let (width, height) = (2 + pick(0, 45), 2 + pick(1, 30));
    let mut heights = match pick(2, 7) {
        0 => grid(16, 9, |x, y| (3.0 * chance(seed, x, y)).floor()),
        1 => grid(width, height, |x, y| 100.0 * chance(seed, x, y)),
        2 => grid(width, height, |x, y| (5.0 * chance(seed, x / 2, y / 2)).floor() * 30.0),
        3 => grid(width, height, |x, y| if chance(seed, x, y) < 0.06 { 5.0 } else { 7.0 }),
        4 => rough(seed, width, height).map(|m| (m / 6.0).floor()),
        5 => grid(width, height, |x, y| {
            (3.0 * chance(seed, x, y)).floor() + 9.0 * f32::from(x % 16 == 0 || y % 11 == 0)
        }),
        _ => rough(seed, width, height),
    };
    if pick(3, 3) == 0 {
        heights.update(|x, y, m| {
            *m = if chance(seed + 1, x / 3, y / 2) < 0.3 && x + y > 0 { f32::NAN } else { *m }
        });
        fill_holes(&mut heights);
    }
    heights
}

/// Wet to arid, with and without sea, small ponds and convergence.
pub fn weather(seed: u64, method: CarveMethod) -> Config {
    let pick =
        |n: u64, of: &[f64]| of[(Seed(seed).derive("config").nth(n).0 % of.len() as u64) as usize];
    let mut config = config(method);
    config.world.sea_level_m = pick(0, &[-1000.0, -1000.0, 0.0, 6.0, 40.0]);
    config.climate.rain_mm = pick(1, &[1000.0, 1000.0, 300.0, 20.0]);
    config.climate.evaporation_mm = pick(2, &[0.0, 700.0, 1100.0, 1500.0, 2500.0, 5000.0]);
    config.climate.model = (pick(3, &[0.0, 0.0, 1.0]) == 1.0).then_some(ClimateModel::Winds);
    config.runoff.converge = pick(4, &[0.0, 1.0, 1.0]) == 1.0;
    config.runoff.exponent = pick(5, &[1.1, 1.1, 0.0, 100.0]);
    config.carve.max_depth_m = pick(6, &[0.0, 1.0, 40.0]);
    config.lakes.min_area_km2 = Some(pick(7, &[0.0, 0.015, 0.1]));
    config
}

fn for_random_worlds(count: u64, check: impl Fn(u64, &World) + Sync) {
    for method in METHODS {
        (0..count)
            .into_par_iter()
            .for_each(|seed| check(seed, &build(&land(seed), weather(seed, method))));
    }
}

#[test]
fn the_laws_hold() {
    for_random_worlds(trials(1000), |seed, world| {
        assert_eq!(breach(world), None, "seed {seed}, {:?}", world.config.carve.method);
    });
}

#[test]
fn no_lake_loses_more_than_the_climate_takes() {
    for_random_worlds(300, |seed, world| {
        for &cell in world.lakes.iter().flat_map(|lake| &lake.cells) {
            let most_mm =
                (world.climate.evaporation_mm[cell] - world.climate.rain_mm[cell]).max(0.0);
            assert!(-world.water.runoff_mm[cell] <= most_mm * 1.0001, "seed {seed}");
        }
    });
}

#[test]
fn carving_never_lets_the_sea_in() {
    for_random_worlds(200, |seed, world| {
        for cell in world
            .frame
            .size()
            .cells()
            .filter(|&cell| world.water.ground_m[cell] < world.elevation_m[cell])
        {
            assert!(
                f64::from(world.water.ground_m[cell]) > world.config.world.sea_level_m,
                "seed {seed}"
            );
        }
    });
}

#[test]
fn reaches_cover_the_channels_once_and_join_end_to_start() {
    for_random_worlds(200, |seed, world| {
        let mut cells: Vec<_> =
            world.rivers.reaches().flat_map(|(_, reach)| reach.cells.clone()).collect();
        cells.sort();
        let is_channel =
            |&cell: &Cell| matches!(world.water.cover[cell], Cover::Stream | Cover::River);
        assert_eq!(
            cells,
            world.frame.size().cells().filter(is_channel).collect::<Vec<_>>(),
            "seed {seed}"
        );
        for (id, reach) in world.rivers.reaches() {
            assert!(
                world
                    .rivers
                    .next(id)
                    .is_none_or(|next| next > id && world.rivers[next].order >= reach.order)
            );
            assert!(
                reach.course.windows(2).all(|pair| pair[1].surface_m <= pair[0].surface_m),
                "seed {seed}"
            );
            if let thalweg::hydro::Mouth::Junction(next) = reach.mouth {
                assert_eq!(
                    reach.course.last().unwrap().at,
                    world.rivers[next].course[0].at,
                    "seed {seed}"
                );
            }
        }
    });
}

#[test]
fn threads_change_nothing() {
    // Tall enough for water to cross between several bands of rows.
    let heights = rough(5, 90, 400);
    for seed in 0..3 {
        let on = |threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let water =
                pool.install(|| world(&heights, weather(seed, METHODS[seed as usize]))).water;
            (water.ground_m, water.discharge_m3s, water.runoff_mm, water.receiver)
        };
        assert!(on(1) == on(5));
    }
}

#[test]
fn replayed_cuts_give_the_carved_ground() {
    for method in [CarveMethod::LeastCost, CarveMethod::Stepwise] {
        let world = world(&rough(3, 60, 50), config(method));
        let mut ground_m = world.elevation_m.clone();
        world.replay().iter().flatten().for_each(|cut| ground_m[cut.cell] = cut.height_m);
        let cut: Vec<_> = world
            .frame
            .size()
            .cells()
            .filter(|&cell| world.water.ground_m[cell] < world.elevation_m[cell])
            .collect();
        let unsilted =
            cut.iter().filter(|&&cell| world.water.ground_m[cell] == ground_m[cell]).count();
        assert!(
            unsilted > 20 && cut.iter().all(|&cell| ground_m[cell] <= world.water.ground_m[cell])
        );
    }
}

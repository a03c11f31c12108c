//! Rivers that are wider than a cell: their beds, their levels, and the laws around them.

use rayon::prelude::*;
use thalweg::{
    climate::Biome,
    grid::{Crs, Placement, Point},
    hydro::{Cover, DropKind, Mouth},
    terrain::PlacedInflow,
    world::ConfigError,
};

use super::{lines::assert_lines_are_lawful, *};

/// The discharge of a river that is so many metres wide.
pub fn discharge_m3s(width_m: f64) -> f64 {
    (width_m / 6.0).powi(2)
}

/// A world with inflows, each given as a position in shares of the map and a width in metres.
pub fn with_rivers(
    frame: Frame,
    heights: Raster<f32>,
    mut config: Config,
    rivers: &[([f64; 2], f64)],
) -> Result<World, ConfigError> {
    let inflow = |&(at, width_m)| PlacedInflow { at, discharge_m3s: discharge_m3s(width_m) };
    config.place.inflow = rivers.iter().map(inflow).collect();
    World::build(config, Source::Heightmap(frame, heights), &mut |_| {})
}

/// A lawful world of metre cells, with a river that enters in the middle of its western edge.
#[track_caller]
pub fn valley(heights: Raster<f32>, width_m: f64, config: Config) -> World {
    let frame = Frame::fictional(heights.size(), [1.0; 2]);
    let world = with_rivers(frame, heights, config, &[([0.0, 0.5], width_m)]).unwrap();
    assert_eq!(breach(&world), None);
    assert_lines_are_lawful(&world, "valley");
    world
}

/// A straight valley that runs east along row 40, with this height by column.
pub fn straight(length: usize, floor_m: impl Fn(f32) -> f32 + Sync) -> Raster<f32> {
    grid(length, 81, |x, y| floor_m(x as f32) + 0.03 * (y as f32 - 40.0).abs())
}

/// A valley whose line is a sine wave, for the part of the world from this column on.
pub fn winding(first_column: usize, length: usize) -> Raster<f32> {
    grid(length, 141, |x, y| {
        let x = (x + first_column) as f32;
        let middle = 70.0 + 28.0 * (x * std::f32::consts::TAU / 160.0).sin();
        50.0 - 0.002 * x + 0.04 * (y as f32 - middle).abs()
    })
}

pub fn depth_m(world: &World, at: (usize, usize)) -> f32 {
    world.water.surface_m[at] - world.water.ground_m[at]
}

/// The rows of a column that are under water.
pub fn wet_rows(world: &World, x: usize) -> Vec<usize> {
    (0..world.frame.size().height()).filter(|&y| depth_m(world, (x, y)) > 0.0).collect()
}

/// The cells that the first inflow passes.
pub fn main_line(world: &World) -> Vec<(usize, usize)> {
    let (x, y) = world.frame.size().xy(world.water.inflows[0].cell);
    way_from(world, x, y)
}

#[test]
fn a_wide_river_is_level_across_falls_along_and_has_sloping_banks() {
    let heights = straight(400, |x| 50.0 - 0.002 * x);
    let world = valley(heights.clone(), 24.0, config(CarveMethod::LeastCost));
    assert_eq!(world.elevation_m, heights);
    let (water, mut area_m2, mut width_m) = (&world.water, 0.0, 0.0);
    // From the first column to the last, so the river crosses the rim at its full width.
    for x in 0..400 {
        let rows = wet_rows(&world, x);
        let (north, south) = (rows[0], rows[rows.len() - 1]);
        assert!(rows.len() > 16 && south - north < rows.len() + 2, "column {x}");
        for &y in &rows {
            assert!((water.surface_m[(x, y)] - water.surface_m[(x, 40)]).abs() < 0.02);
            assert!(matches!(water.cover[(x, y)], Cover::River | Cover::RiverSide));
            area_m2 += depth_m(&world, (x, y)) / 400.0;
        }
        width_m += rows.len() as f32 / 400.0;
        for y in 1..81 {
            assert!((water.ground_m[(x, y)] - water.ground_m[(x, y - 1)]).abs() < 0.9, "{x}, {y}");
        }
        assert!(water.ground_m[(x, north - 2)] > water.surface_m[(x, north)]);
        assert!(water.ground_m[(x, south + 2)] > water.surface_m[(x, south)]);
    }
    // Manning's formula, for 16 m³/s in 24 m at a slope of 0.002 and a roughness of 0.04.
    assert_near(width_m, 24.0, 0.12);
    assert_near(area_m2 / width_m, (0.04 * 16.0 / 24.0 / 0.002_f64.sqrt()).powf(0.6), 0.2);
    assert_near(water.surface_m[(50, 40)] - water.surface_m[(350, 40)], 0.6, 0.15);
    for (x, y) in main_line(&world) {
        assert!(water.cover[(x, y)] == Cover::River && y.abs_diff(40) <= 2);
        assert_near(water.discharge_m3s[(x, y)], 16.0, 1e-3);
    }
}

#[test]
fn a_river_narrower_than_a_cell_and_a_half_has_no_bed() {
    let world = |width_m| valley(straight(60, |x| 50.0 - 0.002 * x), width_m, config(METHODS[0]));
    let narrow = world(1.45);
    assert_eq!(narrow.water.ground_m, narrow.elevation_m);
    assert!(narrow.current.is_none());
    let wide = world(1.55);
    assert!(main_line(&wide).iter().all(|&at| depth_m(&wide, at) > 0.0));
}

#[test]
fn bends_are_deep_on_the_outside_with_riffles_between() {
    let world = valley(winding(0, 640), 14.0, config(CarveMethod::LeastCost));
    // How far the water's centroid lies south of the middle, and the greatest depth.
    let section = |x| {
        let rows = wet_rows(&world, x);
        let middle = (rows[0] + rows[rows.len() - 1]) as f32 / 2.0;
        let depths_m = || rows.iter().map(|&y| (y as f32 - middle, depth_m(&world, (x, y))));
        let moment: f32 = depths_m().map(|(offset, m)| offset * m).sum();
        let area_m2: f32 = depths_m().map(|(_, m)| m).sum();
        (moment / area_m2, depths_m().map(|(_, m)| m).fold(0.0, f32::max))
    };
    for bend in 1..7 {
        // Even bends reach south.
        let (apex, outward) = (45 + 80 * bend, if bend % 2 == 0 { 1.0 } else { -1.0 });
        let (offset, pool_m) = section(apex);
        assert!(offset * outward > 0.5, "bend {bend}: {offset}");
        let riffle_m = (apex + 20..apex + 60).map(|x| section(x).1).fold(f32::MAX, f32::min);
        assert!(pool_m > 1.5 * riffle_m, "bend {bend}: {pool_m} and {riffle_m}");
    }
}

#[test]
fn a_cliff_makes_one_waterfall_with_a_plunge_pool() {
    let cliff = straight(300, |x| 50.0 - 0.002 * x - (x - 150.0).clamp(0.0, 8.0));
    let world = valley(cliff, 16.0, config(CarveMethod::LeastCost));
    let reaches = world.rivers.reaches().map(|(_, it)| it).filter(|it| it.discharge_m3s > 1.0);
    let drops: Vec<_> =
        reaches.flat_map(|reach| reach.drops.iter().map(move |it| (reach, it))).collect();
    let [(reach, fall)] = drops[..] else { panic!("{} drops", drops.len()) };
    assert!(fall.kind == DropKind::Waterfall && fall.steps.len() <= 2);
    assert_near(fall.height_m, 8.0, 0.1);
    let (x, y) = world.frame.size().xy(reach.cells[fall.steps.start]);
    assert!(depth_m(&world, (x + 6, y)) > 3.0 * depth_m(&world, (x - 6, y)));
}

#[test]
fn a_steep_reach_is_steps_and_pools_and_counts_as_rapids() {
    let world = valley(straight(400, |x| 90.0 - 0.06 * x), 10.0, config(CarveMethod::LeastCost));
    let levels_m: Vec<_> = main_line(&world).iter().map(|&at| world.water.surface_m[at]).collect();
    let falls_m = levels_m.windows(2).map(|pair| pair[0] - pair[1]);
    let steps_m: Vec<_> = falls_m.filter(|&fall_m| fall_m > 0.2).collect();
    assert!((10..45).contains(&steps_m.len()), "{} steps", steps_m.len());
    assert!(steps_m.iter().sum::<f32>() > 0.8 * 0.06 * 400.0);

    let mut config = config(CarveMethod::LeastCost);
    config.rivers.stream_m3s = Some(0.1);
    let world = valley(straight(400, |x| 90.0 - 0.06 * x), 10.0, config);
    let drops: Vec<_> = world.rivers.reaches().flat_map(|(_, reach)| &reach.drops).collect();
    assert!(drops.len() < 5 && drops.iter().all(|drop| drop.kind == DropKind::Rapids), "{drops:?}");
    assert!(drops.iter().map(|drop| drop.height_m).sum::<f32>() > 15.0);
}

#[test]
fn a_river_keeps_its_width_into_and_out_of_a_lake_and_sweeps_a_pond_away() {
    let hollow = |x: usize, y: usize, middle: f32, radius: f32| {
        let distance = Point::new(x as f32 - middle, y as f32 - 40.0).length();
        6.0 * (1.0 - distance / radius).max(0.0)
    };
    let mut heights = straight(400, |x| 50.0 - 0.002 * x);
    heights.update(|x, y, m| *m -= hollow(x, y, 80.0, 5.0) + hollow(x, y, 250.0, 36.0));
    let world = valley(heights, 14.0, config(CarveMethod::None));
    let [lake] = &world.lakes[..] else { panic!("{} lakes", world.lakes.len()) };
    assert_near(lake.level_m, 50.0 - 0.002 * 286.0, 1e-4);
    assert_near(lake.outflow_m3s, discharge_m3s(14.0), 1e-3);
    assert!((0..400).all(|x| wet_rows(&world, x).len() >= 10));
    let river = &world.rivers.rivers()[0].reaches;
    assert_eq!(world.rivers[river[river.len() - 1]].mouth, Mouth::Rim);
    assert!(world.rivers.rivers()[0].length_km > 0.39);
}

#[test]
fn a_river_meanders_over_a_plain_only_if_asked_and_its_line_stays_in_the_water() {
    let run = |meanders| {
        let mut config = config(CarveMethod::LeastCost);
        config.rivers.meanders = Some(meanders);
        let plain =
            grid(1200, 121, |x, y| 50.0 - 0.001 * x as f32 + 0.004 * (y as f32 - 60.0).abs());
        valley(plain, 5.0, config)
    };
    assert!(main_line(&run(false)).len() < 1210);
    let world = run(true);
    assert!(main_line(&world).len() > 1700, "{}", main_line(&world).len());
    let size = world.frame.size();
    for (_, reach) in world.rivers.reaches().filter(|(_, reach)| reach.discharge_m3s > 0.5) {
        assert!(
            reach.course.iter().all(|vertex| world.water.is_wide_river(size.cell_at(vertex.at)))
        );
    }
    assert!(!world.lakes.is_empty(), "there is no oxbow");
}

#[test]
fn only_the_land_beside_a_wide_river_has_a_biome() {
    let mut config = config(CarveMethod::LeastCost);
    (config.climate.rain_mm, config.climate.evaporation_mm) = (80.0, 2000.0);
    let world = valley(straight(100, |x| 50.0 - 0.002 * x), 24.0, config);
    let rows = wet_rows(&world, 50);
    assert!(rows.iter().all(|&y| world.biome[(50, y)] == Biome::Water));
    // Roots reach 900 m from a river and 12 m above it, however many cells that is.
    let above_m = world.water.surface_m[(50, 2)] - world.water.surface_m[(50, rows[0])];
    assert!(above_m < 12.0 && rows[0] > 20, "{above_m}");
    assert_eq!([rows[0] - 4, 2].map(|y| world.biome[(50, y)]), [Biome::Oasis; 2]);
}

#[test]
fn two_windows_on_one_river_agree() {
    let window = |first_column: usize| {
        let heights = winding(first_column, 480);
        let placement = Placement {
            crs: Crs::Fictional,
            west: first_column as f64,
            north: 0.0,
            step: [1.0; 2],
        };
        let frame = Frame::new(heights.size(), placement);
        with_rivers(frame, heights, config(METHODS[0]), &[([0.0, 0.5], 12.0)]).unwrap()
    };
    let (west, east) = (window(0), window(160));
    let overlap = (60..260).flat_map(|x| (0..141).map(move |y| (x, y)));
    let apart_m =
        overlap.map(|(x, y)| west.water.ground_m[(x + 160, y)] - east.water.ground_m[(x, y)]);
    let most_m = apart_m.map(f32::abs).fold(0.0, f32::max);
    assert!(most_m < 0.1, "{most_m}");
}

/// Awkward land and weather in small cells, or a larger tilted plain, with a few wide rivers.
pub fn random_world(seed: u64) -> Option<World> {
    let random = |n: u64| Seed(seed).derive("rivers").nth(n);
    let pick = |n: u64, of: &[f64]| of[(random(n).0 % of.len() as u64) as usize];
    let mut config = properties::weather(seed, METHODS[seed as usize % 3]);
    let cell_m = pick(0, &[0.5, 3.0, 30.0]);
    let heights = if seed.is_multiple_of(4) {
        let (mut heights, relief) = (rough(seed, 120, 70), pick(1, &[0.002, 0.02, 0.2]) * cell_m);
        heights.update(|x, _, m| *m = (*m + 200.0 - 2.0 * x as f32) * relief as f32 - 1.0);
        heights
    } else {
        properties::land(seed).map(|m| m * pick(1, &[1.0, 1.0, 0.05]) as f32)
    };
    config.runoff.converge = true;
    config.carve.max_depth_m = pick(2, &[0.0, 1.0, 40.0, 40.0]);
    config.rivers.meanders = Some(pick(3, &[0.0, 1.0]) == 1.0);
    config.lakes.min_area_km2 = Some(pick(4, &[0.0, 1.5, 10.0]) * cell_m * cell_m / 1e6);
    let river = |n: u64| {
        let at = [10, 20].map(|axis| f64::from(random(axis + n).unit() * 1.1 - 0.1).max(0.0));
        (at, pick(30 + n, &[1.6, 2.5, 5.0, 12.0]) * cell_m)
    };
    let rivers: Vec<_> = (0..pick(5, &[1.0, 2.0, 4.0]) as u64).map(river).collect();
    let frame = Frame::fictional(heights.size(), [cell_m * pick(6, &[1.0, 1.0, 0.7]), cell_m]);
    with_rivers(frame, heights, config, &rivers).ok()
}

#[test]
fn the_laws_hold_around_wide_rivers() {
    let has_wide_river = |seed| {
        let world = random_world(seed)?;
        assert_eq!(breach(&world), None, "seed {seed}");
        assert_lines_are_lawful(&world, &format!("seed {seed}"));
        // Walls once sealed land off between gaps of no-data, and it flooded to their height.
        assert!(world.water.surface_m.range()?.1 < 1e6, "seed {seed}");
        let current = world.current.as_ref()?;
        for cell in world.frame.size().cells() {
            let speed_ms = current.east_ms[cell].hypot(current.north_ms[cell]);
            match world.water.cover[cell] {
                Cover::Outside => assert!(speed_ms.is_nan(), "seed {seed}"),
                Cover::Land | Cover::SaltPan => assert_eq!(speed_ms, 0.0, "seed {seed}"),
                _ => assert!(speed_ms.is_finite(), "seed {seed}"),
            }
        }
        Some(())
    };
    let count = trials(500);
    assert!((0..count).into_par_iter().filter_map(has_wide_river).count() as u64 > count / 4);
}

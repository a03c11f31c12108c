//! The current: against channels with known answers, and through sections of real beds.

use thalweg::{
    grid::{Direction, Point},
    hydro::{Cover, Current, Inflow, Water},
};

use super::{beds::*, *};

/// Water at a height of 10 m over a bed, with its line running east along one row.
fn flume(depth_m: &Raster<f32>, row: usize, discharge_m3s: f32) -> Water {
    let size = depth_m.size();
    let cover = |x, y| match depth_m[(x, y)] {
        0.0 => Cover::Land,
        _ if y == row => Cover::River,
        _ => Cover::RiverSide,
    };
    Water {
        ground_m: depth_m.map(|m| 10.0 - m),
        surface_m: Raster::filled(size, 10.0),
        runoff_mm: Raster::filled(size, 0.0),
        discharge_m3s: Raster::from_fn(size, |_, y| if y == row { discharge_m3s } else { 0.0 }),
        receiver: Raster::from_fn(size, |x, y| {
            (y == row && x + 1 < size.width()).then_some(Direction::East)
        }),
        cover: Raster::from_fn(size, cover),
        inflows: vec![Inflow { cell: size.cell(0, row), discharge_m3s }],
    }
}

/// The velocity in a cell, east and south.
fn velocity_ms(current: &Current, at: (usize, usize)) -> Point {
    Point::new(current.east_ms[at], -current.north_ms[at])
}

#[test]
fn a_straight_channel_follows_mannings_formula() {
    // Wide enough for blocks in its middle, and with cells that are not square.
    let depth_m =
        grid(300, 101, |_, y| (3.0 * (1.0 - ((y as f32 - 50.0) / 48.0).powi(2))).max(0.0));
    let frame = Frame::fictional(depth_m.size(), [1.5, 1.0]);
    let current = Current::of(&frame, &flume(&depth_m, 50, 200.0), &[]);
    let conveyance: f32 = (0..101).map(|y| depth_m[(0, y)].powf(5.0 / 3.0)).sum();
    for at in (0..300).flat_map(|x| (0..101).map(move |y| (x, y))) {
        let expected = Point::new(200.0 / conveyance * depth_m[at].powf(2.0 / 3.0), 0.0);
        let found = velocity_ms(&current, at);
        assert!(
            (found - expected).length() <= 0.02 * expected.x,
            "{at:?}: {found:?}, {expected:?}"
        );
    }
}

#[test]
fn water_parts_around_an_island_as_around_a_cylinder() {
    let from_island = |x: usize, y: usize| Point::new(x as f32 - 200.0, y as f32 - 150.0);
    let depth_m = grid(401, 301, |x, y| {
        f32::from(from_island(x, y).length() > 15.0 && (1..300).contains(&y))
    });
    let frame = Frame::fictional(depth_m.size(), [1.0; 2]);
    let current = Current::of(&frame, &flume(&depth_m, 20, 299.0), &[]);
    for at in [(200, 130), (200, 175), (178, 150), (220, 170), (160, 120), (300, 200)] {
        // Potential flow at 1 m/s: u − iv = U (1 − R² / z²).
        let z = from_island(at.0, at.1);
        let square =
            Point::new(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) * (225.0 / z.dot(z).powi(2));
        let expected = Point::new(1.0 - square.x, -square.y);
        let found = velocity_ms(&current, at);
        assert!((found - expected).length() < 0.06, "{at:?}: {found:?}, {expected:?}");
    }
}

/// Checks that the water of each column in turn sums to the discharge, which holds at any angle.
#[track_caller]
fn assert_columns_carry(world: &World, columns: std::ops::Range<usize>, discharge_m3s: f64) {
    let current = world.current.as_ref().unwrap();
    for x in columns {
        let flows = wet_rows(world, x)
            .into_iter()
            .map(|y| depth_m(world, (x, y)) * current.east_ms[(x, y)]);
        let found = f64::from(flows.sum::<f32>());
        assert!(
            (found / discharge_m3s - 1.0).abs() < 0.1,
            "column {x}: {found} of {discharge_m3s}"
        );
    }
}

#[test]
fn every_section_carries_the_discharge_and_nothing_runs_upstream_or_ashore() {
    for width_m in [1.6, 3.0, 7.0, 30.0] {
        let world = valley(winding(0, 480), width_m, config(CarveMethod::LeastCost));
        assert_columns_carry(&world, 0..480, discharge_m3s(width_m));
        let (current, line) = (world.current.as_ref().unwrap(), main_line(&world));
        let point = |(x, y): (usize, usize)| Point::new(x as f32, y as f32);
        for at in (4..476).flat_map(|x| wet_rows(&world, x).into_iter().map(move |y| (x, y))) {
            let way = velocity_ms(current, at).unit();
            let distance = |&index: &usize| (point(line[index]) - point(at)).length().to_bits();
            let nearest = (3..line.len() - 3).min_by_key(distance).unwrap();
            let downstream = (point(line[nearest + 3]) - point(line[nearest - 3])).unit();
            assert!(way.dot(downstream) >= 0.0, "{width_m} m, upstream at {at:?}");
            let around =
                (at.0 - 2..=at.0 + 2).flat_map(|x| (at.1 - 2..=at.1 + 2).map(move |y| (x, y)));
            let dry = around.filter(|&other| depth_m(&world, other) == 0.0);
            let ashore =
                dry.fold(Point::default(), |sum, other| sum + (point(other) - point(at)).unit());
            // A brook of two or three cells has to step sideways from one to the next.
            let most = if width_m <= 3.0 { 0.9 } else { 0.55 };
            assert!(
                ashore.length() < 3.0 || way.dot(ashore.unit()) < most,
                "{width_m} m, ashore at {at:?}"
            );
        }
    }
}

#[test]
fn the_current_takes_in_a_tributary_crosses_a_lake_and_fades_at_sea() {
    let heights = grid(600, 121, |x, y| {
        let (x, y) = (x as f32, y as f32);
        let across =
            if y < 60.0 { (60.0 - y).min((x - 100.0).abs() + 0.3 * (60.0 - y)) } else { y - 60.0 };
        let lake = (1.0 - Point::new(x - 280.0, y - 60.0).length() / 45.0).max(0.0);
        1.0 - 0.002 * x + 0.05 * across - 9.0 * lake - 0.5 * (x - 420.0).clamp(0.0, 20.0)
    });
    let mut config = config(CarveMethod::None);
    config.world.sea_level_m = 0.0;
    let frame = Frame::fictional(heights.size(), [1.0; 2]);
    let rivers = [([0.0, 0.5], 12.0), ([100.5 / 600.0, 0.0], 9.0)];
    let world = with_rivers(frame, heights, config, &rivers).unwrap();
    assert_eq!(breach(&world), None);
    assert_eq!(world.water.cover[(280, 60)], Cover::Lake);
    assert_columns_carry(&world, 0..85, 4.0);
    assert_columns_carry(&world, 120..420, 6.25);
    let speed_ms = |x| world.current.as_ref().unwrap().east_ms[(x, 60)];
    assert!(speed_ms(280) < speed_ms(180) / 10.0);
    assert!(speed_ms(400) > speed_ms(450) && speed_ms(450) > speed_ms(520) && speed_ms(520) > 0.0);
    assert_eq!(speed_ms(595), 0.0);
}

#[test]
fn beds_and_currents_are_the_same_on_any_number_of_threads() {
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let world = pool.install(|| valley(winding(0, 480), 30.0, config(CarveMethod::LeastCost)));
        let Current { east_ms, north_ms } = world.current.unwrap();
        [world.water.ground_m, world.water.discharge_m3s, east_ms, north_ms]
    };
    assert!(on(1) == on(5));
}

#[test]
fn a_river_crosses_the_rim_at_full_speed_even_if_its_inflow_lies_a_little_inside() {
    let heights = straight(200, |x| 50.0 - 0.002 * x);
    let frame = Frame::fictional(heights.size(), [1.0; 2]);
    let world = with_rivers(frame, heights, config(METHODS[0]), &[([0.03, 0.5], 24.0)]).unwrap();
    assert_columns_carry(&world, 0..200, 16.0);
}

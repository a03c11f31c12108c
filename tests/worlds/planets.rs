//! Planets from given heights: grids that wrap, their oceans, and their files.

use std::f64::consts::PI;

use serde_json::Value;
use thalweg::{
    formats::{geojson, world_folder},
    grid::{Frame, Placement, Point, Raster, Size, Vector, clearance},
    hydro::{
        Cover,
        laws::{Balance, Examiner},
    },
    seed::Seed,
    world::{Config, Source, World},
    zoom::{Window, zoom},
};

use crate::{common::Sandbox, preset};

fn globe(width: usize) -> Frame {
    Frame::planet(Size::new(width, width / 2).unwrap(), Frame::EARTH_RADIUS_M)
}

/// Heights by position on the sphere, as a file would give them: on a grid that does not wrap yet.
fn import(frame: &Frame, config: Config, height_m: impl Fn(Vector) -> f32 + Sync) -> World {
    let size = frame.size().wrapping(false);
    let at = |x, y| Vector::from_degrees(frame.coordinates(size.centre(size.cell(x, y))));
    let heights = Raster::from_fn(size, |x, y| height_m(at(x, y)));
    lawful(World::build(
        config,
        Source::Heightmap(frame.clone().wrapping(false), heights),
        &mut |_| {},
    ))
}

pub fn lawful(world: Result<World, impl std::fmt::Debug>) -> World {
    let world = world.unwrap();
    let examiner =
        Examiner::new(&world.frame, &world.elevation_m, &world.water, world.config.terms());
    assert_eq!(examiner.first_breach(), None);
    world
}

/// A rough continent over the date line and the north pole, in whole tens of metres so that many
/// heights tie, with a deep lake on the date line.
fn over_the_date_line(at: Vector) -> f32 {
    let from = |degrees| at.angle_to(Vector::from_degrees(degrees));
    let bumps = Seed(at.x.to_bits().into()).nth(at.z.to_bits().into()).unit();
    let lake_m = if from([180.0, 10.0]) < 0.09 { 1000.0 } else { 0.0 };
    ((2500.0 * (1.25 - from([165.0, 30.0])) + 220.0 * bumps - lake_m) / 10.0).round() * 10.0
}

fn wet() -> Config {
    preset(
        "continent",
        &["climate.model=uniform", "climate.evaporation_mm=300", "carve.max_depth_m=40"],
    )
}

#[test]
fn filters_and_samples_do_not_see_the_seam() {
    let size = globe(24).size();
    let field = Raster::from_fn(size, |x, y| Seed(5).nth((y * 24 + x) as u64).unit());
    let finer = size.with_longer_side(48);
    let filters: [&dyn Fn(Raster<f32>) -> Raster<f32>; 4] =
        [&|it| it.blurred(3), &|it| it.resampled(finer), &|it| it.enlarged(finer), &|it| {
            clearance(&it.map(|value| value > 0.03))
        }];
    for (number, filter) in filters.into_iter().enumerate() {
        let [plain, turned] = [0, 6].map(|by| filter(field.clone().turned(by)));
        let plain = plain.turned(turned.size().width() / 4);
        let apart = plain.values().iter().zip(turned.values()).map(|(a, b)| (a - b).abs());
        assert!(apart.fold(0.0, f32::max) < 1e-4, "filter {number}");
    }
    for x in [0.0, 24.0, -24.0] {
        assert!(
            (field.sample(Point::new(x, 3.5)) - 0.5 * (field[(0, 3)] + field[(23, 3)])).abs()
                < 1e-6
        );
    }
    let columns = size.square_around(Point::new(0.5, 3.5), 1.0).map(|cell| size.xy(cell).0);
    assert_eq!(Vec::from_iter(columns.take(3)), [23, 0, 1]);
    let across_m = globe(360).distance_m(Point::new(359.5, 90.0), Point::new(0.5, 90.0));
    assert!((across_m / (PI * Frame::EARTH_RADIUS_M / 180.0) - 1.0).abs() < 1e-3);
}

#[test]
fn water_crosses_the_seam_and_none_leaves_at_a_pole() {
    let world = import(&globe(180), wet(), over_the_date_line);
    let (size, water) = (world.frame.size(), &world.water);
    assert!(size.wraps() && water.cover[(0, 0)] == Cover::Land);
    let crosses =
        |cell| water.downstream(cell).is_some_and(|to| size.xy(to).0.abs_diff(size.xy(cell).0) > 1);
    assert!(size.cells().any(|cell| water.cover[cell].is_channel() && crosses(cell)));
    assert!([0, 179].iter().all(|&x| world.lakes[0].cells.contains(&size.cell(x, 40))));
    assert_eq!(Balance::of(&world.frame, water).to_rim_m3s, 0.0);

    let mut flat = wet();
    flat.world.planet = Some(false);
    assert!(!import(&globe(180), flat, over_the_date_line).frame.size().wraps());
}

#[test]
fn turning_the_heights_only_turns_the_water() {
    let world = import(&globe(180), wet(), over_the_date_line);
    for by in [90, 37] {
        let source = Source::Heightmap(globe(180), world.elevation_m.clone().turned(by));
        let turned = lawful(World::build(wet(), source, &mut |_| {}));
        let [old, new] = [&world.water, &turned.water];
        assert!(old.receiver.clone().turned(by) == new.receiver);
        assert!(old.discharge_m3s.clone().turned(by) == new.discharge_m3s);
        assert!(old.ground_m.clone().turned(by) == new.ground_m);
        let length_km = |world: &World| world.rivers.rivers()[0].length_km;
        assert!((length_km(&world) / length_km(&turned) - 1.0).abs() < 1e-4);
    }
}

#[test]
fn the_sea_is_the_oceans_and_the_great_basins_beside_them() {
    // No ocean touches a pole. One basin lies behind a narrow isthmus, and one far inland.
    let world = import(&globe(720), wet(), |at| {
        let within =
            |degrees, radius: f32| at.angle_to(Vector::from_degrees(degrees)) < radius.to_radians();
        let is_low =
            within([0.0, 0.0], 30.0) || within([33.5, 0.0], 3.0) || within([90.0, 0.0], 3.0);
        if is_low { -500.0 } else { 300.0 - 200.0 * at.x + 10.0 * at.y }
    });
    let cover = |longitude| {
        world.water.cover[world.frame.size().cell_at(world.frame.point_at([longitude, 0.0]))]
    };
    assert_eq!([0.0, 33.5, 90.0].map(cover), [Cover::Sea, Cover::Sea, Cover::Lake]);

    // A flat map can show that only with a strait.
    let centre = world.frame.point_at([33.5, 0.0]);
    let window =
        Window::around(&world.frame, [centre.x.into(), centre.y.into()], "96".parse().unwrap(), 4);
    assert_eq!(
        lawful(zoom(&world, window.unwrap(), &mut |_| {})).water.cover[(48, 48)],
        Cover::Sea
    );
}

#[test]
fn vectors_are_cut_at_the_antimeridian_wherever_the_map_starts() {
    for west in [-180.0, 0.0, -181.0] {
        let frame = globe(180);
        let frame = Frame::new(frame.size(), Placement { west, ..frame.placement().clone() });
        let mut config = wet();
        config.rivers.meanders = Some(true);
        let world = import(&frame, config, over_the_date_line);
        let features = |write: fn(&mut Vec<u8>, &World) -> std::io::Result<()>| {
            let mut text = Vec::new();
            write(&mut text, &world).unwrap();
            serde_json::from_slice::<Value>(&text).unwrap()["features"].as_array().unwrap().clone()
        };
        let mut cut = 0;
        for river in features(geojson::write_rivers) {
            let line = river["geometry"]["coordinates"].clone();
            let parts: Vec<Vec<[f64; 2]>> = serde_json::from_value(line.clone())
                .unwrap_or_else(|_| vec![serde_json::from_value(line).unwrap()]);
            cut += parts.len() - 1;
            for step in parts.iter().flat_map(|part| part.windows(2)) {
                assert!(
                    step[1][0].abs() <= 180.0 && (step[1][0] - step[0][0]).abs() < 10.0,
                    "{step:?}"
                );
            }
        }
        assert!(cut > 0);

        let lake = features(geojson::write_lakes)[0]["geometry"]["coordinates"].clone();
        let parts: Vec<Vec<Vec<[f64; 2]>>> = serde_json::from_value(lake).unwrap();
        let steps = parts.iter().flatten().flat_map(|ring| ring.windows(2));
        let square_degrees: f64 =
            steps.map(|it| (it[0][0] * it[1][1] - it[1][0] * it[0][1]) / 2.0).sum();
        assert!(
            (square_degrees - 4.0 * world.lakes[0].cells.len() as f64).abs() < 1e-6,
            "from {west}"
        );

        let sandbox = Sandbox::new();
        world_folder::write(&sandbox.path("w"), &world).unwrap();
        sandbox.run("check w");
    }
}

#[test]
fn a_planets_folder_reads_back_and_generates_again() {
    let sandbox = Sandbox::new();
    // A grid of points, whose last column repeats the first.
    let height = |x: i32, y: i32| {
        over_the_date_line(Vector::from_degrees([4 * (x % 90) - 180, 90 - 4 * y].map(f64::from)))
    };
    let row = |y| Vec::from_iter((0..=90).map(|x| height(x, y).to_string())).join(" ");
    let rows = Vec::from_iter((0..=45).map(row)).join("\n");
    sandbox.write(
        "points.asc",
        format!("ncols 91\nnrows 46\nxllcenter -180\nyllcenter -90\ncellsize 4\n{rows}\n"),
    );
    sandbox.write("points.prj", "+proj=longlat +datum=WGS84");
    let report: Value =
        serde_json::from_str(&sandbox.run("generate --heightmap points.asc --json -o w")).unwrap();
    assert_eq!((&report["wraps"], &report["width"]), (&true.into(), &90.into()));
    let world = world_folder::read(&sandbox.path("w")).unwrap();
    assert!(world.frame.size().wraps() && world.climate.rain_mm.size().wraps());
    assert!(world.config.carve.max_depth_m > 1000.0);
    sandbox.run("generate w/world.toml -o again");
    sandbox.run("diff w again");

    // The usual depth stays if it is asked for.
    sandbox.run("generate --heightmap points.asc --set carve.max_depth_m=40 -o shallow");
    sandbox.run("generate shallow/world.toml --set world.radius_km=3000 -o small");
    let small = world_folder::read(&sandbox.path("small")).unwrap();
    assert_eq!((small.config.carve.max_depth_m, small.frame.radius_m().round()), (40.0, 3e6));
}

#[test]
fn a_zoom_keeps_a_lake_from_the_sea_where_the_land_between_is_a_sliver() {
    // At 75°, the one column between them is a quarter of a square cell wide.
    let frame = globe(360);
    let heights = Raster::from_fn(frame.size(), |x, y| match (x, y) {
        (..=179, _) => -500.0,
        (181..184, 13..18) => -200.0,
        _ => 100.0 + (x - 180) as f32 + 0.1 * y as f32,
    });
    let world = lawful(World::build(wet(), Source::Heightmap(frame, heights), &mut |_| {}));
    let window = Window::around(&world.frame, [181.0, 15.0], "96".parse().unwrap(), 8);
    lawful(zoom(&world, window.unwrap(), &mut |_| {}));
}

//! A wide river's bed, current, foam and falls reach the engines as the layers have them.

use thalweg::formats::export::{self, Engine, EngineOptions, WorldFormat};

use crate::{
    canal::*,
    common::Sandbox,
    gltf::{area, triangles},
    worlds::{json, list, number, world_of},
};

/// A sandbox whose folder `out` has one sample for each cell, or fewer.
fn for_godot(side: usize) -> Sandbox {
    let (sandbox, options) =
        (Sandbox::new(), EngineOptions { side: Some(side), ..Default::default() });
    let format = WorldFormat::Engine(Engine::Godot, options);
    export::world(&CANAL, &format, &sandbox.path("out"), false).unwrap();
    sandbox
}

fn heights_m(sandbox: &Sandbox, what: &str) -> Vec<f32> {
    let figures = json(sandbox, "out/terrain.json");
    let [low, high] = ["min_m", "max_m"].map(|key| number(&figures[key]) as f32);
    let name = figures["tiles"][0][what].as_str().unwrap();
    let bytes = std::fs::read(sandbox.path(&format!("out/{name}"))).unwrap();
    let shares =
        bytes.as_chunks().0.iter().map(|&pair| f32::from(u16::from_le_bytes(pair)) / 65535.0);
    shares.map(|share| low + share * (high - low)).collect()
}

/// The velocity east and south at each sample, decoded as the note says.
fn flow_ms(sandbox: &Sandbox) -> Vec<[f32; 2]> {
    let top_ms = number(&json(sandbox, "out/terrain.json")["flow_top_speed_ms"]) as f32;
    let flow = image::open(sandbox.path("out/flow.png")).unwrap().into_rgb32f();
    flow.pixels().map(|it| [it[0], it[1]].map(|c| (255.0 * c - 128.0) / 127.0 * top_ms)).collect()
}

fn grey(sandbox: &Sandbox, name: &str) -> image::GrayImage {
    image::open(sandbox.path(&format!("out/{name}.png"))).unwrap().into_luma8()
}

#[test]
fn the_bed_the_surface_and_the_current_are_those_of_the_layers() {
    let sandbox = for_godot(SIZE[0]);
    let (ground, water) = (heights_m(&sandbox, "height"), heights_m(&sandbox, "water"));
    let (flow, wet) = (flow_ms(&sandbox), grey(&sandbox, "wet"));
    assert_eq!(ground.len(), SIZE[0] * SIZE[1]);
    for (index, (x, y)) in (0..ground.len()).map(|it| (it, (it % SIZE[0], it / SIZE[0]))) {
        let is_wet = depth_m(x, y) > 0.0;
        assert!((ground[index] - level_m(x) + depth_m(x, y)).abs() < 1e-3, "bed at {x}, {y}");
        assert_eq!(wet.as_raw()[index] == 255, is_wet);
        assert!(!is_wet || (water[index] - level_m(x)).abs() < 1e-3, "surface at {x}, {y}");
        let [east, south] = flow[index];
        assert!((east - speed_ms(x, y)).abs() < 2e-3 && south.abs() < 1e-3, "current at {x}, {y}");
    }
}

#[test]
fn a_river_that_falls_between_the_samples_still_has_an_unbroken_bed() {
    // The river lies halfway between the second and the third row.
    let sandbox = for_godot(13);
    let (wet, flow) = (grey(&sandbox, "wet"), flow_ms(&sandbox));
    for x in 0..wet.width() {
        let rows = || (0..wet.height()).filter(|&y| wet[(x, y)].0 == [255]);
        assert!(rows().any(|y| flow[(y * wet.width() + x) as usize][0] > 0.3), "column {x}");
    }
}

#[test]
fn the_water_is_white_at_the_fall_and_clears_downstream_of_it() {
    let foam = grey(&for_godot(SIZE[0]), "foam");
    let at = |x: usize| foam[(x as u32, ROW as u32)].0[0];
    assert!(at(LIP) == 255 && at(LIP + 1) == 255);
    assert!(at(LIP + 3) > 100 && at(LIP + 3) > at(LIP + 6), "the current carries it");
    assert!((0..LIP - 2).chain(LIP + 30..SIZE[0]).all(|x| at(x) < 16));
    assert_eq!(foam[(LIP as u32, 5)].0, [0]);
}

#[test]
fn the_splines_have_the_measured_section_and_mark_the_fall() {
    let rivers = json(&for_godot(SIZE[0]), "out/rivers.json");
    let [river] = list(&rivers["rivers"]) else { panic!("{rivers}") };
    for point in list(&river["points"]) {
        let [x, width, depth] = ["x", "width", "depth"].map(|key| number(&point[key]) as f32);
        let deepest_m = depth_m(((x / CELL_M).round() as usize).min(SIZE[0] - 1), ROW);
        assert!((width - 2.0 * HALF_WIDTH * CELL_M).abs() < 1.5, "{point}");
        assert!((depth / deepest_m - 2.0 / 3.0).abs() < 0.05, "{point}");
    }
    let [fall] = list(&river["falls"]) else { panic!("{river}") };
    assert_eq!(fall["kind"], "waterfall");
    let near = |value, expected: f32| (number(value) as f32 - expected).abs() < 0.05;
    assert!(near(&fall["height"], FALL_M), "{fall}");
    for (end, x) in [(&fall["lip"], LIP), (&fall["foot"], LIP + 1)] {
        assert!(near(&end["x"], x as f32 * CELL_M) && near(&end["y"], level_m(x)), "{fall}");
        assert!(near(&end["z"], ROW as f32 * CELL_M), "{fall}");
    }
}

#[test]
fn the_masks_of_the_geology_decode_to_its_layers() {
    let sandbox = for_godot(SIZE[0]);
    let share = |name, at| f32::from(grey(&sandbox, name)[at].0[0]) / 255.0;
    assert!((share("hardness", (64, 9)) - 0.25).abs() < 0.01);
    for (name, half_m, expected_m) in [("sediment", 5.0, 9.0), ("erosion", 100.0, 300.0)] {
        let share = share(name, (64, 9));
        assert!((half_m * share / (1.0 - share) / expected_m - 1.0).abs() < 0.02, "{name}");
        assert!(sandbox.read("out/import.txt").contains(&format!("(depth + {half_m} m)")));
    }
}

#[test]
fn a_model_has_one_sheet_of_water_between_the_banks() {
    let (sandbox, format) = (Sandbox::new(), WorldFormat::Gltf { side: None, scale: 1.0 });
    export::world(&CANAL, &format, &sandbox.path("out"), false).unwrap();
    let rivers = triangles(&sandbox, "rivers");
    // It reaches from the first dry sample on one side to that on the other.
    let expected_m2 = f64::from(256.0 * CELL_M * (2.0 * HALF_WIDTH + 1.0) * CELL_M);
    assert!((rivers.iter().map(area).sum::<f64>() / expected_m2 - 1.0).abs() < 1e-4);
    for &[x, y, _] in rivers.iter().flatten() {
        let column = (x as f32 / CELL_M + 128.0).round() as usize;
        assert!(column.abs_diff(LIP) < 2 || (y as f32 - level_m(column)).abs() < 0.01);
    }
}

#[test]
fn a_lake_flows_from_its_inlet_to_its_outlet() {
    let hollow = |x: f64, y: f64| (2.0 - 0.2 * (x - 32.0).hypot(y - 16.0)).max(0.0);
    let uncut = "--set carve.method=none --set lakes.min_area_km2=0";
    let sandbox =
        world_of([65, 33], uncut, |x, y| 40.0 - 0.02 * x + 0.1 * (y - 16.0).abs() - hollow(x, y));
    sandbox.write("c.toml", "[[place.inflow]]\nat = [0, 0.5]\ndischarge_m3s = 1");
    sandbox.run(&format!("generate c.toml --heightmap land.asc -o fed {uncut}"));
    sandbox.run("export fed --to godot --size 65 -o out");
    let (flow, ground, water) =
        (flow_ms(&sandbox), heights_m(&sandbox, "height"), heights_m(&sandbox, "water"));
    let column = (0..33).map(|y| y * 65 + 32);
    let passing_m3s: f32 =
        column.map(|it| flow[it][0] * (water[it] - ground[it]).max(0.0) * 10.0).sum();
    assert!((passing_m3s - 1.0).abs() < 0.25, "{passing_m3s}");
}

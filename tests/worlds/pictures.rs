//! Where the sea of a picture is put, and what is said of it.

use image::{GrayImage, ImageBuffer, Luma};
use serde_json::Value;

use crate::common::Sandbox;

/// How far an island rises above its surround, from 0 to 1.
fn island(x: u32, y: u32) -> f32 {
    (1.0 - (x as f32 - 32.0).hypot(y as f32 - 24.0) / 20.0).max(0.0)
}

fn report(sandbox: &Sandbox, flags: &str) -> Value {
    serde_json::from_str(&sandbox.run(&format!("generate {flags} --preview --json -o w"))).unwrap()
}

#[test]
fn a_flat_grey_around_the_land_is_the_sea() {
    let sandbox = Sandbox::new();
    let grey = GrayImage::from_fn(64, 48, |x, y| Luma([51 + (150.0 * island(x, y)).ceil() as u8]));
    grey.save(sandbox.path("8.png")).unwrap();
    let deep =
        ImageBuffer::from_fn(64, 48, |x, y| Luma([32768 + (3e4 * island(x, y)).ceil() as u16]));
    deep.save(sandbox.path("16.png")).unwrap();
    let land = grey.pixels().filter(|pixel| pixel[0] > 51).count() as f64 / (64.0 * 48.0);
    for (flags, said) in [
        ("8.png", "shade 51, which is 400 m"),
        ("16.png", "shade 32768"),
        ("8.png --set heightmap.min_m=-500 --set heightmap.max_m=2000", "at or below 0 m"),
    ] {
        let report = report(&sandbox, &format!("--heightmap {flags}"));
        assert!((report["land_share"].as_f64().unwrap() - land).abs() < 1e-5, "{flags}");
        assert!(report["assumed"].to_string().contains(said), "{}", report["assumed"]);
    }

    // A level that the user gives is kept, even if it is the default.
    let chosen = report(&sandbox, "--heightmap 8.png --set world.sea_level_m=0");
    assert_eq!((&chosen["sea_level_m"], &chosen["land_share"]), (&0.0.into(), &1.0.into()));
    // One that was worked out follows the heights.
    sandbox.run("generate --heightmap 8.png -o whole");
    assert_eq!(
        report(&sandbox, "whole/world.toml --set heightmap.max_m=1000")["sea_level_m"],
        200.0
    );
}

#[test]
fn a_picture_with_no_flat_surround_says_where_its_sea_was_put() {
    let sandbox = Sandbox::new();
    GrayImage::from_fn(64, 48, |x, y| Luma([(x * 3 + y) as u8]))
        .save(sandbox.path("slope.png"))
        .unwrap();
    let said = report(&sandbox, "--heightmap slope.png")["assumed"].to_string();
    assert!(said.contains("shade 0") && said.contains("world.sea_level_m"), "{said}");
}

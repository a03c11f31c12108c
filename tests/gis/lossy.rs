//! The ringing of a lossy picture must not become lakes or islets.

use image::{ImageEncoder, codecs::jpeg::JpegEncoder};
use thalweg::{formats::world_folder, grid::Raster};

use crate::{common::Sandbox, samples::*};

const SEA: u8 = 51;

/// The distance inland from the coast of a five-armed island, in cells.
fn inland(x: usize, y: usize) -> f32 {
    let (east, south) = (x as f32 - 82.0, y as f32 - 70.0);
    50.0 - east.hypot(south) * (1.0 + 0.15 * (5.0 * south.atan2(east)).sin())
}

fn island(profile: fn(f32) -> f32) -> Raster<u8> {
    Raster::from_fn("160x140".parse().unwrap(), |x, y| match inland(x, y) {
        ..=0.0 => SEA,
        distance => SEA + profile(distance) as u8,
    })
}

fn jpeg(shades: &Raster<u8>, quality: u8) -> Vec<u8> {
    let mut file = Vec::new();
    grey_picture(shades)
        .write_with_encoder(JpegEncoder::new_with_quality(&mut file, quality))
        .unwrap();
    file
}

#[test]
fn the_sea_around_a_jpeg_island_is_dead_level_and_its_land_has_no_pits() {
    let profiles: [fn(f32) -> f32; 3] =
        [|inland| 70.0 + inland, |inland| 2.0 * inland, |inland| 30.0 * (inland / 12.0).ceil()];
    for (profile, quality) in
        profiles.into_iter().flat_map(|profile| [30, 50, 75, 95].map(|q| (profile, q)))
    {
        let map =
            read_with_keys(&[("a.jpg", &jpeg(&island(profile), quality))], "unit_m = 1").unwrap();
        let (shades, size) = (&map.elevation_m, map.frame.size());
        let sea = shades[(0, 0)];
        assert!((sea - f32::from(SEA)).abs() <= 2.0);
        for cell in size.cells() {
            let (x, y) = size.xy(cell);
            let place = format!("quality {quality}, column {x}, row {y}: {}", shades[cell]);
            assert!(inland(x, y) > -4.0 || shades[cell] == sea, "{place}");
            assert!(inland(x, y) < 6.0 || shades[cell] > sea, "{place}");
            assert!(size.neighbours(cell).any(|(_, next)| shades[next] <= shades[cell]), "{place}");
        }
    }
}

#[test]
fn a_jpeg_has_the_lake_that_was_painted_and_no_other() {
    let sandbox = Sandbox::new();
    let with_crater = island(|inland| if inland < 38.0 { 70.0 + 2.0 * inland } else { 100.0 });
    sandbox.write("a.jpg", jpeg(&with_crater, 60));
    sandbox.run(
        "generate --heightmap a.jpg --set heightmap.min_m=-510 --set heightmap.max_m=1990 \
         --set carve.method=none --set lakes.min_area_km2=0 --set climate.evaporation_mm=0 -o w",
    );
    let world = world_folder::read(&sandbox.path("w")).unwrap();
    assert_eq!(world.lakes.len(), 1);
    assert!(world.lakes.iter().all(|lake| lake.cells.contains(&world.frame.size().cell(82, 70))));
}

#[test]
fn a_jpeg_is_turned_as_its_exif_data_says() {
    // A little-endian directory whose one entry is an orientation of 6: a quarter turn clockwise.
    let exif = b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x06\0\0\0\0\0\0\0";
    let brighter_east = Raster::from_fn("32x16".parse().unwrap(), |x, _| 7 * x as u8);
    let mut file = Vec::new();
    let mut encoder = JpegEncoder::new_with_quality(&mut file, 95);
    encoder.set_exif_metadata(exif.to_vec()).unwrap();
    grey_picture(&brighter_east).write_with_encoder(encoder).unwrap();
    let heights = read("a.jpg", file).elevation_m;
    assert_eq!(heights.size().to_string(), "16x32");
    assert!(heights[(8, 31)] > heights[(8, 0)] + 1500.0);
}

#[test]
fn a_jpeg_that_is_cut_short_is_refused_and_not_filled_with_grey() {
    let file = jpeg(&island(|inland| 70.0 + inland), 75);
    assert_refused("a.jpg", &file[..file.len() * 2 / 3], "cut short");
}

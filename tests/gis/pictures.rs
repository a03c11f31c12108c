//! PNG, `.r16` and `.hgt`.

use png::{BitDepth::*, ColorType::*};
use thalweg::{
    formats::{heightmap::Scale, world_folder},
    grid::Frame,
};

use crate::{common::Sandbox, samples::*};

#[test]
fn black_and_white_take_the_given_heights() {
    let scale = Scale { cell_size_m: Some([5.0, 7.0]), min_m: Some(-100.0), max_m: Some(400.0) };
    let fifths = [0_u8, 51, 102, 153, 204, 255];
    let files = [
        png(3, Grayscale, Eight, &fifths),
        png(3, Grayscale, Sixteen, fifths.map(|v| [v, v]).as_flattened()),
        png(3, Rgb, Eight, fifths.map(|v| [v; 3]).as_flattened()),
        png(3, Rgba, Eight, fifths.map(|v| [v, v, v, 255]).as_flattened()),
    ];
    for file in files {
        let map = read_with(&[("a.png", &file)], scale).unwrap();
        assert_heights(&map, &[-100.0, 0.0, 100.0, 200.0, 300.0, 400.0]);
        assert_eq!(map.frame, Frame::fictional("3x2".parse().unwrap(), [5.0, 7.0]));
        assert!(map.assumed.is_empty());
    }
}

#[test]
fn an_assumed_scale_is_told_with_its_keys() {
    let map = read("a.png", png(2, Grayscale, Sixteen, &[0, 0, 0, 1, 1, 0, 255, 255]));
    assert_heights(&map, &[0.0, 1.0, 256.0, 65535.0].map(|shade| shade / 65535.0 * 2000.0));
    let told = map.assumed.concat();
    assert!(["30 m", "2000 m", "cell_size_m", "min_m", "max_m"].iter().all(|s| told.contains(s)));
}

#[test]
fn a_shade_that_stands_for_a_whole_height_gives_it_exactly() {
    let scale = Scale { min_m: Some(-500.0), max_m: Some(2000.0), ..Scale::default() };
    let file = png(2, Grayscale, Eight, &[0, 51, 102, 255]);
    let map = read_with(&[("a.png", &file)], scale).unwrap();
    assert_eq!(map.elevation_m.values(), [-500.0, 0.0, 500.0, 2000.0]);
    assert!(!map.is_zero_assumed && read("a.png", file).is_zero_assumed);
}

#[test]
fn a_16_bit_picture_of_metres_is_read_with_one_key() {
    let metres = [0, 1, 777, 8848_u16];
    let sandbox = Sandbox::new();
    sandbox.write("a.png", png(2, Grayscale, Sixteen, metres.map(u16::to_be_bytes).as_flattened()));
    sandbox.run("generate --heightmap a.png --set heightmap.max_m=65535 -o w");
    let world = world_folder::read(&sandbox.path("w")).unwrap();
    assert_eq!(world.elevation_m.values(), metres.map(f32::from));
}

#[test]
fn transparency_is_no_data() {
    let map = read("a.png", png(2, GrayscaleAlpha, Eight, &[9, 0, 0, 255, 0, 9, 255, 255]));
    assert_heights(&map, &[f32::NAN, 0.0, 0.0, 2000.0]);
}

#[test]
fn a_world_file_places_a_picture() {
    let picture = png(2, Grayscale, Eight, &[0; 4]);
    let files = [("a.png", &picture[..]), ("a.pgw", b"4\n0\n0\n-6\n1002\n4997\n")];
    let map = read_with(&files, Scale::default()).unwrap();
    let placement = map.frame.placement();
    assert_eq!((placement.west, placement.north, placement.step), (1000.0, 5000.0, [4.0, 6.0]));
}

#[test]
fn raw_is_read_in_the_byte_order_that_is_land() {
    let shades: Vec<u16> = (0..256).map(|cell| 20_000 + 77 * (cell % 16) + cell / 16).collect();
    let metres: Vec<_> = shades.iter().map(|&shade| f32::from(shade) / 65535.0 * 2000.0).collect();
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        let bytes: Vec<_> = shades.iter().copied().flat_map(order).collect();
        assert_heights(&read("a.R16", bytes), &metres);
    }
}

#[test]
fn an_srtm_tile_is_placed_by_its_name() {
    let samples = [i16::MIN, 2, 3, 4, i16::MIN, 6, 7, 8, -9].map(i16::to_be_bytes);
    let map = read("s02w003.SRTMGL1.hgt", samples.as_flattened());
    assert_heights(&map, &[f32::NAN, 2.0, 3.0, 4.0, f32::NAN, 6.0, 7.0, 8.0, -9.0]);
    let placement = map.frame.placement();
    assert_eq!((placement.west, placement.north, placement.step), (-3.25, -0.75, [0.5; 2]));
}

#[test]
fn what_is_not_a_heightmap_is_refused() {
    let grey = png(2, Grayscale, Eight, &[1, 2, 3, 4]);
    assert_refused("a.png", png(2, Rgb, Eight, &[0, 0, 200].repeat(4)), "in colour");
    assert_refused("a.png", &grey[..grey.len() - 20], "cut short");
    assert_refused("a.png", &png(3000, Grayscale, Eight, &vec![0; 9_000_000])[..100], "too short");
    assert_refused("a.png", png(1, Grayscale, Eight, &[0; 4]), "outside the limits");
    assert_refused("a.raw", [0; 20], "not a square");
    assert_refused("a.hgt", [], "empty");
    assert_refused("a.tif", b"PK\x03\x04", "archive");
    assert_refused("a.jpg", [0xff, 0xd8, 0xff], "not a PNG");
    let upside_down = Scale { min_m: Some(9.0), max_m: Some(1.0), ..Scale::default() };
    assert!(read_with(&[("a.png", &grey)], upside_down).unwrap_err().contains("min_m below"));
}

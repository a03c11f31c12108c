//! Pictures without loss, web tiles and `.hgt`.

use image::{DynamicImage, ImageFormat, RgbImage};
use png::{BitDepth::*, ColorType::*};
use thalweg::{
    formats::{heightmap::Scale, world_folder},
    grid::{Frame, Raster},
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
    assert_eq!(map.assumed_shades, None);
    let assumed = read("a.png", file).assumed_shades.unwrap();
    assert_eq!((assumed.black_m, assumed.step_m), (0.0, 2000.0 / 255.0));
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
fn an_srtm_tile_is_placed_by_its_name() {
    let samples = [i16::MIN, 2, 3, 4, i16::MIN, 6, 7, 8, -9].map(i16::to_be_bytes);
    let map = read("s02w003.SRTMGL1.hgt", samples.as_flattened());
    assert_heights(&map, &[f32::NAN, 2.0, 3.0, 4.0, f32::NAN, 6.0, 7.0, 8.0, -9.0]);
    let placement = map.frame.placement();
    assert_eq!((placement.west, placement.north, placement.step), (-3.25, -0.75, [0.5; 2]));
}

#[test]
fn an_srtm_tile_near_the_pole_has_half_as_many_columns() {
    let samples: Vec<_> =
        (0..601 * 1201).flat_map(|cell| ((cell / 601) as i16).to_be_bytes()).collect();
    let map = read("N60E010.hgt", samples);
    assert_eq!(map.frame.size().to_string(), "601x1201");
    assert_eq!(map.frame.placement().step, [1.0 / 600.0, 1.0 / 1200.0]);
    assert_eq!((map.elevation_m[(600, 0)], map.elevation_m[(0, 1200)]), (0.0, 1200.0));
}

#[test]
fn every_lossless_format_gives_the_same_heights() {
    let grey = grey_picture(&hills("37x20").map(|height| (height * 255.0) as u8));
    let expected = read("a.png", encoded(&grey, ImageFormat::Png)).elevation_m;
    let mut unused_alpha = grey.to_rgba8();
    unused_alpha.pixels_mut().for_each(|pixel| pixel[3] = 0);
    for picture in [grey.to_rgb8().into(), grey.to_rgba8().into(), unused_alpha.into(), grey] {
        for format in [ImageFormat::Bmp, ImageFormat::Tga, ImageFormat::WebP] {
            let name = format!("a.{}", format.extensions_str()[0]);
            let (file, half) = (encoded(&picture, format), encoded(&picture, format).len() / 2);
            assert_eq!(read(&name, &file).elevation_m, expected, "{name}");
            assert_refused(&name, &file[..half], "cut short");
        }
    }
}

#[test]
fn an_exr_holds_metres_unless_its_values_run_from_black_to_white() {
    let metres = [-3.5, 0.25, 900.0, 1.0, 2.0, 4000.5];
    let rgb = exr((3, 2), &[("R", &metres), ("G", &metres), ("B", &metres)]);
    assert_heights(&read("a.exr", &rgb), &metres);
    assert_refused("a.exr", &rgb[..rgb.len() - 9], "cut short");
    let shades = exr((2, 2), &[("A", &[1.0; 4]), ("Y", &[0.0, 0.25, 0.5, 1.005])]);
    assert_heights(&read("a.exr", shades), &[0.0, 500.0, 1000.0, 2010.0]);
}

/// A picture whose three bytes are one number for each height.
fn tile(heights: &Raster<f32>, number: fn(f32) -> f32) -> DynamicImage {
    let (width, height) = (heights.size().width() as u32, heights.size().height() as u32);
    let picture = RgbImage::from_fn(width, height, |x, y| {
        let [_, red, green, blue] =
            (number(heights[(x as usize, y as usize)]) as u32).to_be_bytes();
        [red, green, blue].into()
    });
    picture.into()
}

const TERRAIN_RGB: fn(f32) -> f32 = |metres| (metres + 10_000.0) * 10.0;
const TERRARIUM: fn(f32) -> f32 = |metres| (metres + 32_768.0) * 256.0;

#[test]
fn web_tiles_are_recognised_and_decoded() {
    for (low, relief) in [(-300.0, 4100.0), (3.0, 40.0)] {
        let heights = hills("64x64").map(|height| ((low + height * relief) * 2.0).round() / 2.0);
        for (number, name) in [(TERRAIN_RGB, "Terrain-RGB"), (TERRARIUM, "Terrarium")] {
            for format in [ImageFormat::Png, ImageFormat::WebP] {
                let map = read("a", encoded(&tile(&heights, number), format));
                assert_eq!(map.elevation_m, heights);
                assert!(map.assumed[0].contains(name) && map.assumed_shades.is_none());
            }
        }
    }
}

#[test]
fn a_tile_is_placed_by_the_numbers_in_its_name() {
    let picture = tile(&hills("64x64").map(|height| height * 3000.0), TERRAIN_RGB);
    let frame = read("fuji-10-906-404.png", encoded(&picture, ImageFormat::Png)).frame;
    // The tile's middle is at 35.317° N, and the equator is 40,075,017 m long.
    let expected_m = 40_075_017.0 / 1024.0 / 64.0 * 35.317_f64.to_radians().cos();
    assert!((frame.cell_size_m()[0] / expected_m - 1.0).abs() < 1e-4, "{frame:?}");
    assert_eq!((frame.placement().west / 1000.0).round(), 15_419.0);
}

#[test]
fn a_painting_is_not_taken_for_a_tile_but_a_key_can_read_it() {
    // Its reds are all within the range of Terrarium.
    let earthy = RgbImage::from_fn(30, 2, |x, _| [100 + x as u8, 60 + 2 * x as u8, 20].into());
    let file = encoded(&earthy.into(), ImageFormat::Png);
    assert_refused("a.png", &file, "heightmap.encoding");
    let first_m = |keys| read_with_keys(&[("a.png", &file)], keys).unwrap().elevation_m[(0, 0)];
    assert_eq!(first_m("encoding = 'grey'\nunit_m = 1"), 67.0);
    assert_eq!(first_m("encoding = 'terrarium'"), 25_600.0 + 60.0 + 20.0 / 256.0 - 32_768.0);
}

#[test]
fn another_format_gets_a_command_that_overwrites_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("my dem.img", "EHFA_HEADER_TAG");
    sandbox.write("my dem-converted.tif", "the user's");
    let refusal = sandbox.command("generate -o w --heightmap").arg("my dem.img").assert().code(2);
    let message = String::from_utf8_lossy(&refusal.get_output().stderr);
    let command = "`gdal_translate -b 1 -ot Float32 'my dem.img' 'my dem-converted-2.tif'`";
    assert!(message.contains(command), "{message}");
}

#[test]
fn what_is_not_a_heightmap_is_refused() {
    let grey = png(2, Grayscale, Eight, &[1, 2, 3, 4]);
    assert_refused("a.png", png(2, Rgb, Eight, &[0, 0, 200].repeat(4)), "in colour");
    assert_refused("a.png", &grey[..grey.len() - 20], "cut short");
    assert_refused("a.png", &png(3000, Grayscale, Eight, &vec![0; 9_000_000])[..100], "too short");
    assert_refused("a.png", png(1, Grayscale, Eight, &[0; 4]), "outside the limits");
    assert_refused("a.hgt", [], "empty");
    assert_refused("a.tif", b"PK\x03\x04", "archive");
    assert_refused("a.jpg", [0xff, 0xd8, 0xff], "cut short");
    assert_refused("a.hgt", vec![0; 1201 * 1200 * 2], "not a tile");
    let upside_down = Scale { min_m: Some(9.0), max_m: Some(1.0), ..Scale::default() };
    assert!(read_with(&[("a.png", &grey)], upside_down).unwrap_err().contains("min_m below"));
}

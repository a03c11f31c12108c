use std::io::Cursor;

use tiff::{
    encoder::{
        TiffEncoder,
        colortype::*,
        compression::{CompressionAlgorithm, Lzw},
    },
    tags::Tag,
};

use crate::samples::*;

const RAMP: [f32; 6] = [1.0, 2.0, 3.0, 4.0, 5.0, 6.0];

fn in_utm(tags: &mut Tags) {
    place(tags, [3e5, 5e6], 10.0, UTM);
}

/// A square of floats whose one strip, or one tile of the given side, is these bytes.
fn handwritten(side: u32, tile: Option<u32>, compression: u16, bytes: &[u8]) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new(&mut file).unwrap();
    let mut tags = encoder.image_directory().unwrap();
    let (offset, length) = (tags.write_data(bytes).unwrap() as u32, bytes.len() as u32);
    let layout = match tile {
        None => vec![(Tag::StripOffsets, offset), (Tag::StripByteCounts, length)],
        Some(tile) => vec![
            (Tag::TileOffsets, offset),
            (Tag::TileByteCounts, length),
            (Tag::TileWidth, tile),
            (Tag::TileLength, tile),
        ],
    };
    for (tag, value) in
        layout.into_iter().chain([(Tag::ImageWidth, side), (Tag::ImageLength, side)])
    {
        tags.write_tag(tag, value).unwrap();
    }
    tags.write_tag(Tag::BitsPerSample, 32_u16).unwrap();
    tags.write_tag(Tag::SampleFormat, 3_u16).unwrap();
    tags.write_tag(Tag::PhotometricInterpretation, 1_u16).unwrap();
    tags.write_tag(Tag::Compression, compression).unwrap();
    tags.finish().unwrap();
    file.into_inner()
}

#[test]
fn an_lzw_tile_that_overhangs_the_edge_is_read_at_every_width() {
    for side in 2..32 {
        let height = |x: u32, y: u32| if x < side { (2 + (x * 7 + y * y) % 5) as f32 } else { 0.0 };
        let tile: Vec<_> =
            (0..32 * 32).flat_map(|i| height(i % 32, i / 32).to_ne_bytes()).collect();
        let mut packed = Vec::new();
        Lzw.write_to(&mut packed, &tile).unwrap();
        let expected: Vec<_> = (0..side * side).map(|i| height(i % side, i / side)).collect();
        assert_heights(&read("a.tif", handwritten(side, Some(32), 5, &packed)), &expected);
    }
}

#[test]
fn integers_and_floats_give_the_same_heights() {
    for file in [
        tiff::<Gray8>(3, &RAMP.map(|v| v as u8), in_utm),
        tiff::<GrayI16>(3, &RAMP.map(|v| v as i16), in_utm),
        tiff::<Gray16>(3, &RAMP.map(|v| v as u16), in_utm),
        tiff::<GrayI32>(3, &RAMP.map(|v| v as i32), in_utm),
        tiff::<Gray32Float>(3, &RAMP, in_utm),
        tiff::<Gray64Float>(3, &RAMP.map(f64::from), in_utm),
    ] {
        let map = read("a.tif", file);
        assert_heights(&map, &RAMP);
        assert!(map.assumed.is_empty());
    }
}

#[test]
fn no_data_is_found_declared_or_not() {
    let cases = [
        (f32::NAN, ""),
        (0.0, "0"),
        (f32::MIN, "-3.40282e+38"),
        (-9999.0, ""),
        (-32767.0, "-9999"),
    ];
    for (code, declared) in cases {
        let file = tiff::<Gray32Float>(3, &[code, 2.0, 3.0, 4.0, 5.0, code], |tags| {
            in_utm(tags);
            tags.write_tag(Tag::GdalNodata, declared).unwrap();
        });
        assert_heights(&read("a.tif", file), &[f32::NAN, 2.0, 3.0, 4.0, 5.0, f32::NAN]);
    }
}

#[test]
fn a_plain_tiff_is_a_picture_only_if_its_values_are_not_metres() {
    assert_heights(&read("a.tif", tiff::<Gray16>(2, &[0, 1, 2, 900], |_| ())), &[0., 1., 2., 900.]);
    for picture in [
        tiff::<Gray16>(2, &[0, 0, 0, 65535], |_| ()),
        tiff::<Gray32Float>(2, &[0.0, 0.0, 0.0, 1.0], |_| ()),
        tiff::<RGB8>(2, [[0; 3], [0; 3], [0; 3], [255; 3]].as_flattened(), |_| ()),
    ] {
        assert_heights(&read("a.tif", picture), &[0.0, 0.0, 0.0, 2000.0]);
    }
}

#[test]
fn scale_offset_and_feet_are_applied() {
    let metadata = r#"<GDALMetadata><Item name="OFFSET" sample="0" role="offset">100</Item>
        <Item name="SCALE" sample="0" role="scale">0.5</Item></GDALMetadata>"#;
    let file = tiff::<Gray32Float>(3, &RAMP, |tags| {
        place(tags, [3e5, 5e6], 10.0, &[[1024, 1], [3072, 32619], [4099, 9002]]);
        tags.write_tag(Tag::Unknown(42112), metadata).unwrap();
    });
    assert_heights(&read("a.tif", file), &RAMP.map(|v| (v * 0.5 + 100.0) * 0.3048));
}

#[test]
fn with_a_vertical_system_the_scale_and_offset_are_in_the_z_of_the_tags() {
    let scaled = |keys: &[[u16; 2]]| {
        tiff::<Gray32Float>(3, &RAMP, |tags| {
            place(tags, [0.0; 2], 1.0, keys);
            tags.write_tag(Tag::ModelPixelScaleTag, &[30.0, 30.0, 0.1][..]).unwrap();
            tags.write_tag(Tag::ModelTiepointTag, &[0.0, 0.0, 0.0, 5e5, 5e6, 100.0][..]).unwrap();
        })
    };
    let map = read("a.tif", scaled(&[[1024, 1], [3072, 32618], [4096, 5773]]));
    assert_heights(&map, &RAMP.map(|value| value * 0.1 + 100.0));
    assert_heights(&read("a.tif", scaled(UTM)), &RAMP);
}

#[test]
fn white_is_zero_turns_over_a_picture_but_not_heights() {
    let white_is_zero =
        |tags: &mut Tags| tags.write_tag(Tag::PhotometricInterpretation, 0_u16).unwrap();
    let placed = |tags: &mut Tags| (in_utm(tags), white_is_zero(tags)).0;
    assert_heights(&read("a.tif", tiff::<Gray32Float>(3, &RAMP, placed)), &RAMP);
    assert_heights(&read("a.tif", tiff::<GrayI16>(3, &RAMP.map(|v| v as i16), placed)), &RAMP);
    let picture = tiff::<Gray8>(2, &[0, 51, 255, 255], white_is_zero);
    assert_heights(&read("a.tif", picture), &[2000.0, 1600.0, 0.0, 0.0]);
}

#[test]
fn a_palette_of_greys_is_read_and_one_of_colours_gets_advice() {
    let with_palette = |blue_share: u16| {
        let greys = (0..256).map(|index| (255 - index) * 257);
        let blues = greys.clone().map(|grey| grey / blue_share);
        let palette: Vec<u16> = greys.clone().chain(greys).chain(blues).collect();
        tiff::<Gray8>(2, &[0, 1, 2, 250], |tags| {
            in_utm(tags);
            tags.write_tag(Tag::PhotometricInterpretation, 3_u16).unwrap();
            tags.write_tag(Tag::ColorMap, &palette[..]).unwrap();
        })
    };
    assert_heights(&read("a.tif", with_palette(1)), &[255.0, 254.0, 253.0, 5.0]);
    assert_refused("a.tif", with_palette(2), "gdal_translate -expand gray");
}

#[test]
fn pixel_is_point_moves_the_corner_half_a_cell() {
    let keys = [[1024, 1], [1025, 2], [3072, 32619]];
    let map = read("a.tif", tiff::<Gray32Float>(3, &RAMP, |t| place(t, [105., 195.], 10., &keys)));
    assert_eq!((map.frame.placement().west, map.frame.placement().north), (100.0, 200.0));
}

#[test]
fn web_mercator_cells_are_half_their_stated_size_at_sixty_degrees() {
    let keys = [[1024, 1], [3072, 3857]];
    let file = tiff::<Gray32Float>(3, &RAMP, |t| place(t, [0.0, 8_399_748.0], 10.0, &keys));
    assert!((read("a.tif", file).frame.cell_size_m()[0] - 5.0).abs() < 1e-4);
}

#[test]
fn flipped_grids_are_turned_and_rotated_ones_refused() {
    let with_matrix = |[a, b, d, e]: [f64; 4]| {
        let matrix = [[a, b, 0.0, 900.0], [d, e, 0.0, 500.0], [0.0; 4], [0.0, 0.0, 0.0, 1.0]];
        tiff::<Gray32Float>(3, &RAMP, |tags| {
            tags.write_tag(Tag::ModelTransformationTag, matrix.as_flattened()).unwrap()
        })
    };
    let south_up = read("a.tif", with_matrix([10.0, 0.0, 0.0, 10.0]));
    assert_heights(&south_up, &[4.0, 5.0, 6.0, 1.0, 2.0, 3.0]);
    assert_eq!(south_up.frame.placement().north, 520.0);
    let mirrored = read("a.tif", with_matrix([-10.0, 0.0, 0.0, -10.0]));
    assert_heights(&mirrored, &[3.0, 2.0, 1.0, 6.0, 5.0, 4.0]);
    assert_eq!(mirrored.frame.placement().west, 870.0);
    assert_refused("a.tif", with_matrix([10.0, 1.0, 1.0, -10.0]), "rotated");
}

#[test]
fn what_the_decoder_would_misread_is_refused_by_name() {
    assert_refused("a.tif", handwritten(2, None, 34887, &[0; 16]), "LERC");
    assert_refused("a.tif", handwritten(2, None, 1, &[]), "sparse");
    assert_refused("a.tif", handwritten(2, None, 1, &[0; 15]), "too few");
    assert_refused("a.tif", handwritten(30_000, None, 8, &[0; 999]), "too few");
    assert_refused("a.tif", handwritten(40_000, None, 8, &[0; 999]), "outside the limits");
    assert_refused("a.tif", handwritten(2, None, 8, &[7; 16]), "damaged");
    assert_refused("a.tif", tiff::<RGB8>(2, &[0, 0, 99].repeat(4), in_utm), "in colour");
}

#[test]
fn one_compressed_strip_past_the_decoders_default_limit_loads() {
    const SIDE: usize = 8200;
    // In PackBits these two bytes stand for 128 times 0x44.
    let strip = [0x81, 0x44].repeat(SIDE * SIDE * 4 / 128);
    let map = read("a.tif", handwritten(SIDE as u32, None, 32773, &strip));
    let height = f32::from_bits(0x4444_4444);
    assert_eq!(map.frame.size().count(), SIDE * SIDE);
    assert_eq!(map.elevation_m.range(), Some((height, height)));
}

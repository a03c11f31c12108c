//! Raw files, whose layout is inferred or given by keys.

use thalweg::grid::Raster;

use crate::samples::*;

fn bytes<const N: usize>(land: &Raster<f32>, encode: impl Fn(f32) -> [u8; N]) -> Vec<u8> {
    land.values().iter().flat_map(|&height| encode(height)).collect()
}

fn shade(height: f32) -> u16 {
    (height * 65535.0).round() as u16
}

#[track_caller]
fn assert_land(
    found: &Raster<f32>,
    land: &Raster<f32>,
    metres: impl Fn(f32) -> f32,
    within_m: f32,
) {
    assert_eq!(found.size(), land.size());
    let mut pairs = found.values().iter().zip(land.values());
    assert!(pairs.all(|(found, &height)| (found - metres(height)).abs() <= within_m));
}

#[test]
fn the_width_the_type_and_the_byte_order_are_inferred() {
    // 256 × 64 has as many samples as a square of 128.
    for size in ["256x64", "64x256", "65x65", "101x37", "128x64"] {
        let land = hills(size);
        let [shades, metres]: [fn(f32) -> f32; 2] = [|h| h * 2000.0, |h| h * 900.0 - 300.0];
        for (file, expected, within_m) in [
            (bytes(&land, |h| shade(h).to_le_bytes()), shades, 0.02),
            (bytes(&land, |h| shade(h).to_be_bytes()), shades, 0.02),
            (bytes(&land, |h| [(h * 255.0).round() as u8]), shades, 4.0),
            (bytes(&land, |h| [(h * 255.0).round() as u8; 2]), shades, 4.0),
            (bytes(&land, f32::to_le_bytes), shades, 0.001),
            (bytes(&land, |h| metres(h).to_be_bytes()), metres, 0.0),
            (bytes(&land, |h| metres(h).round().to_be_bytes()), metres, 0.5),
            (bytes(&land, |h| (metres(h).round() as i16).to_le_bytes()), metres, 0.5),
        ] {
            let map = read("a.RAW", file);
            assert!(
                map.assumed[0].contains(size) && map.assumed[1].contains("first_row"),
                "{size}: {:?}",
                map.assumed
            );
            assert_land(&map.elevation_m, &land, expected, within_m);
        }
    }
}

#[test]
fn keys_give_a_layout_that_cannot_be_inferred() {
    let file = [1_i16, 2, 3, -4, 5, 6].map(i16::to_be_bytes).concat();
    let keys =
        "width = 2\nsample_type = 'i16'\nbyte_order = 'big'\nfirst_row = 'south'\ncell_size_m = 5";
    let map = read_with_keys(&[("a.bin", &file)], keys).unwrap();
    assert_heights(&map, &[5.0, 6.0, 3.0, -4.0, 1.0, 2.0]);
    assert!(map.assumed.is_empty());
    let refusal = |name, file: &[u8], keys| read_with_keys(&[(name, file)], keys).unwrap_err();
    assert!(refusal("a.raw", &file, "").contains("heightmap.width"));
    assert!(refusal("a.raw", &file, "width = 4").contains("not whole rows of 4"));
    assert!(refusal("a.asc", GRID.as_bytes(), "width = 3").contains("no use for heightmap.width"));
    assert!(
        refusal("a.asc", GRID.as_bytes(), "first_row = 'south'")
            .contains("delete heightmap.first_row")
    );
}

#[test]
fn a_file_that_is_cut_short_within_a_row_is_never_read_sheared() {
    let file = bytes(&hills("65x65"), |height| shade(height).to_le_bytes());
    for samples in
        (3000..65 * 65_usize).filter(|count| count % 65 != 0 && count.isqrt().pow(2) != *count)
    {
        assert_refused("a.r16", &file[..2 * samples], "not whole rows of 65");
    }
}

#[test]
fn the_name_may_give_the_size_and_the_range() {
    let file = [0_u16, 13107, 65535, 0, 0, 0].map(u16::to_le_bytes).concat();
    let map = read("height_3x2_-12.5_to_50.r16", file);
    assert_heights(&map, &[-12.5, 0.0, 50.0, -12.5, -12.5, -12.5]);
    assert!(map.frame.size().width() == 3 && map.assumed_shades.is_none());
}

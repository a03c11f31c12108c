//! One land gives one world, however its file spells it.

use std::fs;

use thalweg::formats::world_folder;
use tiff::{
    encoder::colortype::{Gray32Float, GrayI16},
    tags::Tag,
};

use crate::{common::Sandbox, samples::*};

/// Makes the world `name` from a file, and returns its rivers and the layers that they come from.
fn water(sandbox: &Sandbox, name: &str, file: Vec<u8>) -> [Vec<u8>; 4] {
    sandbox.write(&format!("{name}.tif"), file);
    sandbox.run(&format!("generate --heightmap {name}.tif -o {name}"));
    assert!(sandbox.read(&format!("{name}/rivers.geojson")).contains("LineString"));
    ["rivers.geojson", "layers/ground.tif", "layers/discharge.tif", "layers/receiver.tif"]
        .map(|file| fs::read(sandbox.path(name).join(file)).unwrap())
}

fn in_utm(tags: &mut Tags) {
    place(tags, [300_000.0, 5_000_000.0], 30.0, UTM);
}

#[test]
fn integers_and_floats_give_the_same_rivers() {
    let height = |cell: i16| 90 - cell % 24 + (cell / 24 - 7).abs() + cell * 7 % 3;
    let whole: Vec<_> = (0..24 * 15).map(height).collect();
    let floats: Vec<_> = whole.iter().copied().map(f32::from).collect();
    let sandbox = Sandbox::new();
    assert!(
        water(&sandbox, "whole", tiff::<GrayI16>(24, &whole, in_utm))
            == water(&sandbox, "floats", tiff::<Gray32Float>(24, &floats, in_utm))
    );
}

#[test]
fn no_data_as_nan_and_as_a_code_gives_one_world_with_no_flow_through_it() {
    let is_corner = |x: usize, y: usize| x.min(11 - x) + y.min(7 - y) < 2;
    let slope = |no_data: f32, declared: &'static str| {
        let height = |(x, y): (usize, usize)| match is_corner(x, y) {
            true => no_data,
            false => (50 - x + 2 * y.abs_diff(4)) as f32,
        };
        let heights: Vec<_> = (0..12 * 8).map(|cell| height((cell % 12, cell / 12))).collect();
        tiff::<Gray32Float>(12, &heights, |tags| {
            in_utm(tags);
            tags.write_tag(Tag::GdalNodata, declared).unwrap();
        })
    };
    let sandbox = Sandbox::new();
    assert!(
        water(&sandbox, "nan", slope(f32::NAN, "nan"))
            == water(&sandbox, "code", slope(-9999.0, "-9999"))
    );

    let world = world_folder::read(&sandbox.path("code")).unwrap();
    let size = world.frame.size();
    for cell in size.cells() {
        let (x, y) = size.xy(cell);
        assert_eq!(world.water.ground_m[cell].is_nan(), is_corner(x, y));
        assert_eq!(world.water.discharge_m3s[cell].is_nan(), is_corner(x, y));
        let next = world.water.downstream(cell).map(|next| size.xy(next));
        assert!(next.is_none_or(|(x, y)| !is_corner(x, y)));
    }
}

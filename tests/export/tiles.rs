//! Tiled terrain, put together as each engine's importer does it.

use std::{collections::BTreeMap, fs};

use crate::{common::Sandbox, worlds::*};

/// A plane, so that a sample in the wrong place has the wrong height.
fn slope(size: [usize; 2]) -> Sandbox {
    world_of(size, UNCUT, |x, y| 10.0 + x + 3.0 * y)
}

fn slope_height_m(east_m: f64, south_m: f64) -> f64 {
    10.0 + (east_m + 3.0 * south_m) / CELL_M
}

/// The numbers of a line in the note.
fn field(note: &str, name: &str) -> Vec<f64> {
    let line = note.lines().find_map(|line| line.strip_prefix(&format!("  {name}  ")));
    line.expect(name).split([' ', ',', 'x']).filter_map(|word| word.parse().ok()).collect()
}

#[test]
fn unreals_tiles_side_by_side_are_a_valid_landscape() {
    let sandbox = slope([81, 41]);
    for (side, across, down) in [(127, 2, 2), (127, 3, 2), (253, 1, 4), (127, 7, 3), (1009, 2, 1)] {
        let folder = format!("{side}-{across}x{down}");
        sandbox.run(&format!(
            "export w --to unreal -o {folder} --size {side} --tiles {across}x{down}"
        ));
        let note = sandbox.read(&format!("{folder}/import.txt"));
        let [section, sections, components, scale, location] =
            ["Section Size", "Sections Per Component", "Number of Components", "Scale", "Location"]
                .map(|name| field(&note, name));
        assert!([7.0, 15.0, 31.0, 63.0, 127.0, 255.0].contains(&section[0]) && sections[0] <= 2.0);
        assert!(components[0] * components[1] <= 1024.0);
        let valid = [0, 1].map(|axis| (components[axis] * sections[0] * section[0]) as u32 + 1);
        for (column, row) in (0..across).flat_map(|x| (0..down).map(move |y| (x, y))) {
            let path = sandbox.path(&format!("{folder}/height_x{column}_y{row}.png"));
            let tile = image::open(path).unwrap().into_luma16();
            let (width, height) = tile.dimensions();
            assert_eq!([width * across, height * down], valid, "{folder}");
            assert!(width.max(height) >= side);
            for (x, y, value) in tile.enumerate_pixels() {
                let [east_cm, south_cm] = [(0, column * width + x), (1, row * height + y)]
                    .map(|(axis, sample)| f64::from(sample) * scale[axis]);
                let z_cm = location[2] + (f64::from(value[0]) - 32768.0) / 128.0 * scale[2];
                let expected_m = slope_height_m(east_cm / 100.0, south_cm / 100.0);
                assert!((z_cm / 100.0 - expected_m).abs() < 0.01, "{folder} at {x}, {y}");
            }
        }
    }
}

#[test]
fn no_tile_replaces_anothers_regions_in_terrain3d() {
    let cases = [
        ([33, 33], 65, 16, 16),
        ([125, 5], 65, 31, 1),
        ([161, 3], 257, 20, 1),
        ([9, 17], 65, 1, 2),
    ];
    for (cells, side, across, down) in cases {
        let sandbox = slope(cells);
        sandbox.run(&format!("export w --to godot -o g --size {side} --tiles {across}x{down}"));
        let (note, figures) = (sandbox.read("g/import.txt"), json(&sandbox, "g/terrain.json"));
        let [region, range, size, spacing] =
            ["Region Size", "R16 Range", "R16 Size", "Vertex Spacing"].map(|it| field(&note, it));
        let (region, width) = (region[0] as i32, size[0] as i32);
        let mut regions = BTreeMap::new();
        for tile in list(&figures["tiles"]) {
            let name = format!("Import Position of height_x{}_y{}", tile["column"], tile["row"]);
            let corner = [0, 1].map(|axis| (field(&note, &name)[axis] as i32).div_euclid(region));
            let path = sandbox.path(&format!("g/{}", tile["height"].as_str().unwrap()));
            let mut imported = BTreeMap::new();
            for (index, &pair) in (0..).zip(fs::read(path).unwrap().as_chunks().0) {
                let (x, y) = (index % width, index / width);
                let at = [corner[0] + x / region, corner[1] + y / region];
                assert!(at.iter().all(|index| (-16..16).contains(index)), "{name} is off the map");
                let heights =
                    imported.entry(at).or_insert_with(|| vec![0.0; region.pow(2) as usize]);
                let share = f64::from(u16::from_le_bytes(pair)) / 65535.0;
                heights[(y % region * region + x % region) as usize] =
                    range[0] + share * (range[1] - range[0]);
            }
            regions.extend(imported);
        }
        let first = list(&figures["north_west_position"]);
        for (x, y) in (0..cells[0]).flat_map(|x| (0..cells[1]).map(move |y| (x, y))) {
            let [(x, east_m), (z, south_m)] = [(x, 0), (y, 2)].map(|(cell, axis)| {
                let steps = (cell as f64 * CELL_M / spacing[0]).floor();
                ((steps + (number(&first[axis]) / spacing[0]).round()) as i32, steps * spacing[0])
            });
            let heights = &regions[&[x.div_euclid(region), z.div_euclid(region)]];
            let found_m = heights[(z.rem_euclid(region) * region + x.rem_euclid(region)) as usize];
            assert!(
                (found_m - slope_height_m(east_m, south_m)).abs() < 0.01,
                "{cells:?}: {x}, {z}"
            );
        }
        let colour = image::open(sandbox.path("g/colour_x0_y0.png")).unwrap().into_rgba8();
        assert!(colour.pixels().all(|pixel| pixel[3] == 128), "the alpha is roughness");
    }
}

#[test]
fn unitys_splat_maps_are_a_power_of_two_and_lie_on_their_tiles() {
    let sandbox = valley();
    sandbox.run("export w --to unity -o u --size 65 --tiles 2x1");
    let open = |name: &str| image::open(sandbox.path(&format!("u/{name}.png"))).unwrap();
    let [west, east] = ["splat0_0_0", "splat0_1_0"].map(|name| open(name).into_rgba8());
    assert_eq!([west.dimensions(), east.dimensions()], [(64, 64); 2]);
    assert!((0..64).all(|y| west[(63, y)] == east[(0, y)]), "a seam");
    // Water is the first layer, and a pixel lies between the same four samples in any image.
    let wet = open("wet_1_0").into_luma8();
    let is_wet =
        |x, y| [(0, 0), (0, 1), (1, 0), (1, 1)].iter().all(|it| wet[(x + it.0, y + it.1)][0] > 0);
    let water: Vec<_> = east.enumerate_pixels().filter(|&(x, y, _)| is_wet(x, y)).collect();
    assert!(!water.is_empty() && water.iter().all(|(.., pixel)| pixel[0] == 255));
    assert_eq!(east[(0, 0)][0], 0);
    let note = sandbox.read("u/import.txt");
    assert!(note.contains("splat0  water, ") && note.contains("Apply to Terrain"), "{note}");
}

//! Our own exports for game engines come back as the same land, the same way up.

use std::fs;

use thalweg::{
    formats::{heightmap, world_folder},
    grid::{Point, Raster},
};
use tiff::encoder::colortype::Gray32Float;

use crate::{common::Sandbox, samples::*};

/// A slope of 256 × 64 cells, highest in the north-west and partly under the sea.
fn slope_m(Point { x, y }: Point) -> f32 {
    1500.0 - 5.0 * x - 7.0 * y
}

#[test]
fn every_height_file_of_an_export_is_read_back() {
    let sandbox = Sandbox::new();
    let is_outside = |x: f32, y: f32| x > 200.0 && y < 10.0;
    let size = "256x64".parse().unwrap();
    let land = Raster::from_fn(size, |x, y| {
        let at = size.centre(size.cell(x, y));
        if is_outside(at.x, at.y) { f32::NAN } else { slope_m(at) }
    });
    sandbox.write(
        "a.tif",
        tiff::<Gray32Float>(256, land.values(), |tags| place(tags, [5e5, 5e6], 30.0, UTM)),
    );
    sandbox.run("generate --heightmap a.tif --set rivers.stream_m3s=1000 -o w");

    let mut files_read = Vec::new();
    for engine in ["unity", "unreal", "godot"] {
        sandbox.run(&format!("export w --to {engine} -o {engine}"));
        for entry in fs::read_dir(sandbox.path(engine)).unwrap() {
            let path = entry.unwrap().path();
            if !path.file_name().unwrap().to_string_lossy().starts_with("height") {
                continue;
            }
            let map = heightmap::read(&path, &Default::default(), &|_| Ok(())).unwrap();
            assert!(map.assumed.is_empty(), "{path:?}: {:?}", map.assumed);
            let [east, south] = map.frame.cell_size_m().map(|spacing_m| spacing_m as f32 / 30.0);
            for cell in map.frame.size().cells() {
                let (x, y) = map.frame.size().xy(cell);
                let at = Point::new(0.5 + x as f32 * east, 0.5 + y as f32 * south);
                let found_m = map.elevation_m[cell];
                if is_outside(at.x - 2.0, at.y + 2.0) {
                    assert!(found_m.is_nan(), "{path:?} at {at:?}");
                } else if !is_outside(at.x + 2.0, at.y - 2.0) && at.x < 255.6 && at.y < 63.6 {
                    assert!((found_m - slope_m(at)).abs() < 0.05, "{path:?}: {found_m} at {at:?}");
                }
            }
            files_read.push(path.extension().unwrap().to_owned());
        }
    }
    files_read.sort();
    assert_eq!(files_read, ["exr", "png", "r16", "raw"]);

    // The world keeps all that it needs to be made again.
    sandbox.run("generate --heightmap unity/height.raw -o back");
    sandbox.run("generate back/world.toml -o again");
    let bits =
        |name| world_folder::read(&sandbox.path(name)).unwrap().elevation_m.map(f32::to_bits);
    assert!(bits("back") == bits("again"));
}

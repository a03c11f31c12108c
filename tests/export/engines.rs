use std::fs;

use crate::{common::Sandbox, worlds::*};

const ENGINES: [&str; 3] = ["unity", "unreal", "godot"];

/// Heights in metres, north first, as the engine makes them from a file and the note's numbers.
struct Imported {
    width: usize,
    heights: Vec<f64>,
    spacing_m: [f64; 2],
    step_m: f64,
}

impl Imported {
    fn new(sandbox: &Sandbox, engine: &str, stem: &str) -> Self {
        let note = sandbox.read(&format!("{engine}/import.txt"));
        let field = |name: &str| -> Vec<f64> {
            let line = note.lines().find_map(|line| line.strip_prefix("  ")?.strip_prefix(name));
            let numbers = line.unwrap().rsplit("  ").next().unwrap();
            numbers.split(", ").map(|number| number.parse().unwrap()).collect()
        };
        let raw = |name: String| -> Vec<f64> {
            let bytes = fs::read(sandbox.path(&format!("{engine}/{name}"))).unwrap();
            bytes.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair).into()).collect()
        };
        let (width, values, spacing_m, zero_m, step_m) = match engine {
            "unity" => {
                let (values, size) = (raw(format!("{stem}.raw")), field("Terrain Size"));
                let side = values.len().isqrt();
                assert!(side * side == values.len() && (side - 1).is_power_of_two() && side >= 33);
                let north_first = values.rchunks(side).flatten().copied().collect();
                let spacing_m = [size[0], size[2]].map(|m| m / (side - 1) as f64);
                (side, north_first, spacing_m, field("Position")[1], size[1] / 65536.0)
            }
            "unreal" => {
                let image = image::open(sandbox.path(&format!("unreal/{stem}.png"))).unwrap();
                let (image, scale) = (image.as_luma16().unwrap(), field("Scale"));
                assert!((image.width() - 1) % 63 == 0 && (image.height() - 1) % 63 == 0);
                let values = image.iter().map(|&value| f64::from(value) - 32768.0).collect();
                let spacing_m = [scale[0] / 100.0, scale[1] / 100.0];
                (
                    image.width() as usize,
                    values,
                    spacing_m,
                    field("Location")[2] / 100.0,
                    scale[2] / 12800.0,
                )
            }
            _ => {
                let (range, size) = (field("R16 Range"), field("R16 Size"));
                let values =
                    raw(format!("{stem}_{}x{}_{}_to_{}.r16", size[0], size[1], range[0], range[1]));
                assert_eq!(values.len() as f64, size[0] * size[1]);
                let spacing_m = [field("Vertex Spacing")[0]; 2];
                (size[0] as usize, values, spacing_m, range[0], (range[1] - range[0]) / 65535.0)
            }
        };
        let heights = values.iter().map(|value: &f64| zero_m + value * step_m).collect();
        Self { width, heights, spacing_m, step_m }
    }

    /// The sample nearest to a cell of the world.
    fn index(&self, x: f64, y: f64) -> usize {
        let [x, y] = [x / self.spacing_m[0], y / self.spacing_m[1]].map(|n| (n * CELL_M).round());
        y as usize * self.width + x as usize
    }

    fn at(&self, x: f64, y: f64) -> f64 {
        self.heights[self.index(x, y)]
    }
}

fn export(sandbox: &Sandbox, engine: &str, options: &str) {
    sandbox.run(&format!("export w --to {engine} -o {engine} --force {options}"));
}

#[test]
fn a_long_ramp_has_no_terraces() {
    let sandbox = world_of([1025, 4], UNCUT, |x, _| x * 3000.0 / 1024.0);
    for engine in ENGINES {
        export(&sandbox, engine, "");
        let land = Imported::new(&sandbox, engine, "height");
        for (index, height) in land.heights.iter().enumerate() {
            let expected = (index % land.width) as f64 * 3000.0 / (land.width - 1) as f64;
            assert!((height - expected).abs() < 3000.0 / 65535.0 + 1e-3, "{engine} {index}");
        }
    }
}

#[test]
fn both_peaks_are_in_place() {
    let sandbox = two_peaks();
    for (engine, side) in ENGINES.into_iter().zip([257, 253, 256]) {
        export(&sandbox, engine, &format!("--size {side}"));
        let land = Imported::new(&sandbox, engine, "height");
        for (x, y, expected) in [(20.0, 10.0, 900.0), (60.0, 10.0, 400.0), (20.0, 30.0, 20.0)] {
            assert!((land.at(x, y) / expected - 1.0).abs() < 0.03, "{engine} at {x}, {y}");
        }
    }
    let land = Imported::new(&sandbox, "godot", "height");
    let file = fs::read(sandbox.path("godot/height.exr")).unwrap();
    let (row_bytes, rows) = (8 + 256 * 3 * 4, land.heights.len() / 256);
    let reds =
        file[file.len() - rows * row_bytes..].chunks(row_bytes).map(|row| &row[8 + 256 * 8..]);
    let metres: Vec<_> = reds
        .flat_map(|row| row.as_chunks().0)
        .map(|&bytes| f64::from(f32::from_le_bytes(bytes)))
        .collect();
    assert_eq!(metres.len(), land.heights.len());
    assert!(metres.iter().zip(&land.heights).all(|(a, b)| (a - b).abs() < land.step_m));
}

#[test]
fn a_river_lies_in_its_bed_and_all_files_agree_where() {
    let sandbox = valley();
    for engine in ENGINES {
        export(&sandbox, engine, "");
        let [ground, water] = ["height", "water"].map(|stem| Imported::new(&sandbox, engine, stem));
        let png = |name: &str| image::open(sandbox.path(&format!("{engine}/{name}.png"))).unwrap();
        let (wet, flow) = (png("wet").into_luma8().into_raw(), png("flow").into_rgb8().into_raw());
        let rivers = json(&sandbox, &format!("{engine}/rivers.json"));
        let mut on_floor = 0;
        for point in list(&rivers["rivers"]).iter().flat_map(|river| list(&river["points"])) {
            let [x, y, z, depth] = ["x", "y", "z", "depth"].map(|key| number(&point[key]));
            let (east, south, level, depth) = match engine {
                "unity" => (x, 32.0 * CELL_M - z, y, depth),
                "unreal" => (x / 100.0, y / 100.0, z / 100.0, depth / 100.0),
                _ => (x, z, y, depth),
            };
            let (x, y) = (east / CELL_M, south / CELL_M);
            if (y - 16.0).abs() < 0.2 && (20.0..50.0).contains(&x) {
                on_floor += 1;
                let index = ground.index(x, y);
                assert!((water.heights[index] - level).abs() < 0.6, "{engine} at {x}");
                let cut = water.heights[index] - ground.heights[index];
                assert!(wet[index] == 255 && cut > depth * 0.5 - ground.step_m, "{engine} at {x}");
            }
        }
        assert!(on_floor > 10);
        let eastward: i32 = flow.chunks(3).map(|pixel| i32::from(pixel[0]) - 128).sum();
        assert!(eastward > 500 && flow[..2] == [128, 128] && wet[0] == 0);
        assert!(water.at(63.0, 16.0).abs() <= water.step_m, "the sea is at 0 m");

        let files = fs::read_dir(sandbox.path(engine)).unwrap().map(|file| file.unwrap().path());
        let mut sums =
            vec![0; if engine == "unity" { (ground.width - 1).pow(2) } else { wet.len() }];
        for file in files.filter(|file| {
            ["/splat", "/weight"]
                .iter()
                .any(|s| file.to_string_lossy().replace('\\', "/").contains(s))
        }) {
            let bytes = image::open(file).unwrap().into_bytes();
            let pixels = bytes.chunks(bytes.len() / sums.len());
            for (sum, pixel) in sums.iter_mut().zip(pixels) {
                *sum += pixel.iter().map(|&share| u32::from(share)).sum::<u32>();
            }
        }
        assert!(sums.iter().all(|&sum| sum == 255), "{engine}");
    }
}

#[test]
fn green_follows_each_engines_v_axis() {
    let sandbox = world_of([17, 33], "", |x, y| 50.0 - y + (x - 8.0).abs() * 0.5);
    for (engine, options, sign) in
        [("unity", "", -1), ("unity", "--flip-green", 1), ("godot", "", 1)]
    {
        export(&sandbox, engine, options);
        let flow = image::open(sandbox.path(&format!("{engine}/flow.png"))).unwrap().into_rgb8();
        let green: i32 = flow.pixels().map(|pixel| i32::from(pixel[1]) - 128).sum();
        assert_eq!(green.signum(), sign);
    }
}

#[test]
fn tiles_that_meet_in_a_lake_share_their_edges_and_its_level() {
    let sandbox =
        world_of([41, 41], UNCUT, |x, y| 100.0 + (x - 20.0).hypot(y - 20.0).min(15.0) + y * 0.01);
    for engine in ["unity", "godot"] {
        export(&sandbox, engine, "--tiles 2");
        let names = if engine == "unity" {
            ["0_1", "1_1", "0_0", "1_0"]
        } else {
            ["x0_y0", "x1_y0", "x0_y1", "x1_y1"]
        };
        let tiles =
            |what| names.map(|name| Imported::new(&sandbox, engine, &format!("{what}_{name}")));
        let (ground, water) = (tiles("height"), tiles("water"));
        for [nw, ne, sw, se] in [&ground, &water] {
            let side = nw.width;
            for i in 0..side {
                assert_eq!(nw.heights[i * side + side - 1], ne.heights[i * side]);
                assert_eq!(sw.heights[i * side + side - 1], se.heights[i * side]);
                assert_eq!(nw.heights[side * (side - 1) + i], sw.heights[i]);
                assert_eq!(ne.heights[side * (side - 1) + i], se.heights[i]);
            }
        }
        assert!((ground[3].heights[0] - 100.2).abs() < 0.01);
        assert!(water[3].heights[0] > 114.0 && water[3].heights[0] == water[0].at(15.0, 15.0));
    }
}

#[test]
fn no_data_does_not_widen_the_range() {
    let inside = |at: f64| (2.0..13.0).contains(&at);
    let sandbox =
        world_of([15, 15], UNCUT, |x, y| if inside(x) && inside(y) { 1998.0 + x } else { -9999.0 });
    export(&sandbox, "unity", "");
    let figures = json(&sandbox, "unity/terrain.json");
    assert_eq!((number(&figures["min_m"]), number(&figures["max_m"])), (2000.0, 2010.0));
    assert_eq!(Imported::new(&sandbox, "unity", "height").heights[0], 2000.0);
    assert_eq!(image::open(sandbox.path("unity/outside.png")).unwrap().as_bytes()[0], 255);
}

#[test]
fn a_world_too_large_for_the_engine_is_scaled_to_fit() {
    let sandbox = world_of([9, 9], "--set heightmap.cell_size_m=20000", |x, _| x + 1.0);
    export(&sandbox, "unity", "");
    assert_eq!(Imported::new(&sandbox, "unity", "height").spacing_m[0] * 32.0, 80_000.0);
    assert!(
        sandbox
            .refusal("export w --to unity -o u --scale 1")
            .contains("but can at 0.5. Give another --scale")
    );
}

#[test]
fn narrow_maps_pass_through_every_format() {
    for size in [[7, 3], [3, 7]] {
        let sandbox = world_of(size, "", |x, y| 5.0 + x + y * 2.0);
        for format in ["unity", "unreal", "godot", "gltf", "tiled", "html"] {
            export(&sandbox, format, "");
        }
        let [east, south] = Imported::new(&sandbox, "unity", "height").spacing_m.map(|m| m * 32.0);
        assert_eq!([east, south], size.map(|cells| (cells - 1) as f64 * CELL_M));
    }
}

#[test]
fn bad_options_and_files_in_the_way_are_refused() {
    let sandbox = valley();
    for (options, cause) in [
        ("--to unity --size 1024", "1025"),
        ("--to unreal --size 8129 --tiles 4", "over 16385 samples a side. Give another --size"),
        ("--to godot --tiles 0", "--tiles"),
        ("--to unreal --scale=-1", "--scale"),
        ("--to gltf --size 99999", "--size"),
        ("--to html --tiles 2", "--tiles"),
    ] {
        assert!(
            sandbox.refusal(&format!("export w -o out {options}")).contains(cause),
            "{options}"
        );
    }
    assert!(!sandbox.path("out").exists());
    sandbox.write("out/flow.png", "edited");
    assert!(sandbox.refusal("export w --to unity -o out").contains("flow.png"));
    assert_eq!(fs::read_dir(sandbox.path("out")).unwrap().count(), 1);
}

#[test]
fn every_format_gives_the_same_bytes_on_any_number_of_threads() {
    let sandbox = Sandbox::new();
    sandbox.run("generate --size 96x80 -o w");
    for format in ["godot", "gltf", "tiled", "html"] {
        for threads in [1, 5] {
            sandbox
                .run(&format!("export w --to {format} -o {format}{threads} --threads {threads}"));
        }
        for file in fs::read_dir(sandbox.path(&format!("{format}1"))).unwrap().map(Result::unwrap) {
            let twin = sandbox.path(&format!("{format}5")).join(file.file_name());
            assert!(fs::read(file.path()).unwrap() == fs::read(twin).unwrap(), "{file:?}");
        }
    }
}

#[test]
fn a_dam_is_cut_or_holds_a_lake_and_the_water_never_rises_downstream() {
    let dammed =
        |x: f64, y: f64| 20.0 - x + (y - 2.0).abs() * 9.0 + if x == 5.0 { 3.0 } else { 0.0 };
    for (method, is_cut) in [("least-cost", true), ("none", false)] {
        let options = format!("--set carve.method={method} --set lakes.min_area_km2=0");
        let sandbox = world_of([9, 5], &options, dammed);
        for engine in ENGINES {
            export(&sandbox, engine, "");
            let [ground, water] = ["height", "water"].map(|it| Imported::new(&sandbox, engine, it));
            assert_eq!(ground.at(5.0, 2.0) < 16.1, is_cut, "{engine} with {method}");
            assert!(is_cut || (water.at(4.0, 2.0) - 18.0).abs() < 0.01, "{engine}");
            let top = |x: u8| ground.at(x.into(), 2.0).max(water.at(x.into(), 2.0));
            let tops = [1, 2, 3, 4, 5, 6, 7, 8].map(top);
            assert!(tops.is_sorted_by(|a, b| b - a < 0.02), "{engine} with {method}: {tops:?}");
        }
    }
}

#[test]
fn a_forced_export_removes_the_earlier_tiles_and_nothing_else() {
    let sandbox = valley();
    export(&sandbox, "unity", "--tiles 2");
    sandbox.write("unity/height_old.raw", "mine");
    sandbox.write("unity/height_1_1.raw", "edited");
    // An empty file's checksum is 0.
    sandbox.write("kept.txt", "");
    #[cfg(unix)]
    std::os::unix::fs::symlink("..", sandbox.path("unity/link")).unwrap();
    let foreign = "00000000 ../kept.txt\n00000000 link/kept.txt\n00000000 height_old.raw\n";
    sandbox.write("unity/.terrain-files", foreign);
    export(&sandbox, "unity", "");
    let names = fs::read_dir(sandbox.path("unity")).unwrap().map(|file| file.unwrap().file_name());
    let mut heights: Vec<_> =
        names.filter(|it| it.to_string_lossy().starts_with("height")).collect();
    heights.sort();
    assert_eq!(heights, ["height.raw", "height_1_1.raw", "height_old.raw"]);
    assert!(sandbox.path("kept.txt").exists());
    assert!(sandbox.refusal("export w --to unity -o w --force").contains("holds a world"));
}

#[test]
fn a_forced_export_keeps_each_edited_file_that_it_replaces() {
    let sandbox = valley();
    for (format, name) in [("unity", "height.raw"), ("tiled", "map.tmj")] {
        let (again, path) =
            (format!("export w --to {format} -o {format} --force"), format!("{format}/{name}"));
        sandbox.run(&again);
        let fresh = fs::read(sandbox.path(&path)).unwrap();
        for edit in ["first", "second"] {
            sandbox.write(&path, edit);
            sandbox.run(&again);
        }
        sandbox.run(&again);
        assert!(fs::read(sandbox.path(&path)).unwrap() == fresh);
        assert_eq!(
            [1, 2].map(|n| sandbox.read(&format!("{path}.edited-{n}"))),
            ["first", "second"]
        );
        assert!(!sandbox.path(&format!("{path}.edited-3")).exists());
    }
}

/// How far each point of Godot's splines is above the ground, and the ground's finest step.
fn clearances_m(sandbox: &Sandbox) -> (Vec<f64>, f64) {
    let land = Imported::new(sandbox, "godot", "height");
    let scale = number(&json(sandbox, "godot/terrain.json")["scale"]);
    let rivers = json(sandbox, "godot/rivers.json");
    let above = |point: &serde_json::Value| {
        let split = |key: &str, samples: usize| {
            let at =
                (number(&point[key]) / land.spacing_m[0]).clamp(0.0, samples as f64 - 1.000_001);
            (at as usize, at.fract())
        };
        let ((x, across), (y, down)) =
            (split("x", land.width), split("z", land.heights.len() / land.width));
        let row = |y: usize| {
            land.heights[y * land.width + x] * (1.0 - across)
                + land.heights[y * land.width + x + 1] * across
        };
        number(&point["y"]) / scale - row(y) * (1.0 - down) - row(y + 1) * down
    };
    (
        list(&rivers["rivers"])
            .iter()
            .flat_map(|river| list(&river["points"]))
            .map(above)
            .collect(),
        land.step_m,
    )
}

#[test]
fn a_torrent_lies_on_its_bed() {
    // It falls 8 m a cell, and is a few centimetres deep.
    let sandbox = world_of([40, 9], "--set rivers.stream_m3s=0.00003", |x, y| {
        400.0 - 8.0 * x + (y - 4.0).abs() * 30.0
    });
    export(&sandbox, "godot", "--size 50");
    let (clearances_m, _) = clearances_m(&sandbox);
    let on_bed = clearances_m.iter().filter(|m| (-0.02..0.2).contains(*m)).count();
    assert!(on_bed > 50 && on_bed + 4 >= clearances_m.len(), "{clearances_m:?}");
}

#[test]
fn no_spline_is_buried_in_the_mountains() {
    let sandbox = Sandbox::new();
    sandbox.run("generate --preset alpine --size 128 -o w");
    for side in [64, 128, 300] {
        export(&sandbox, "godot", &format!("--size {side}"));
        let (clearances_m, step_m) = clearances_m(&sandbox);
        let lowest_m = clearances_m.iter().copied().reduce(f64::min).unwrap();
        assert!(lowest_m > -2.0 * step_m, "{lowest_m} m at {side}");
    }
}

#[test]
fn the_padding_of_godots_tiles_is_outside() {
    let sandbox = world_of([129, 41], UNCUT, |x, y| 10.0 + x + y);
    export(&sandbox, "godot", "--tiles 2x1 --size 65");
    let outside = image::open(sandbox.path("godot/outside_x1_y0.png")).unwrap().into_luma8();
    let land = Imported::new(&sandbox, "godot", "height_x1_y0");
    assert_eq!([40, 41, 64].map(|y| outside[(64, y)].0), [[0], [255], [255]]);
    assert_eq!([40.0, 41.0].map(|y| land.at(64.0, y).round()), [178.0, 10.0]);
}

#[test]
fn real_land_gets_no_invented_names_unless_they_are_asked_for() {
    for (options, is_named) in [("", false), ("--set map.labels=true", true)] {
        let sandbox = world_of([65, 33], options, |x, y| 27.75 - x * 0.5 + (y - 16.0).abs() * 2.0);
        export(&sandbox, "unity", "");
        export(&sandbox, "tiled", "");
        let rivers = json(&sandbox, "unity/rivers.json");
        assert_eq!(list(&rivers["rivers"]).iter().any(|river| river["name"] != ""), is_named);
        assert_eq!(sandbox.read("tiled/map.tmj").contains(r#""point":true"#), is_named);
    }
}
